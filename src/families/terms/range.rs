//! The values of n.

use std::fmt::Display;
use std::str::FromStr;

use super::size::Size;
use crate::text::InputError;

/// The greatest n, and the greatest length of a strip.
pub(super) const MAX_N: u64 = 1_000_000_000_000_000_000;

/// The values of n from one to another, both included. It also parses from `LO..HI` or one number,
/// each of which may be a sum such as `10^12+5`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TermRange {
    pub(super) first: u64,
    pub(super) last: u64,
}

impl TermRange {
    /// Refuses a range that runs backwards, or past 10^18.
    pub fn new(first: u64, last: u64) -> Result<Self, InputError> {
        Self::checked(first.into(), last.into(), &format_args!("{first}..{last}"))
    }

    fn checked(first: i128, last: i128, typed: &dyn Display) -> Result<Self, InputError> {
        let fault = match () {
            () if first.min(last) < 0 => "is negative: n starts at 0",
            () if first > last => "runs backwards",
            () if last > MAX_N.into() => "is past the limit of 10^18",
            () => return Ok(Self { first: first as u64, last: last as u64 }),
        };
        Err(InputError::new(format!("the range `{typed}` {fault}")))
    }
}

impl FromStr for TermRange {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        let number = |end| Size::parse(end).filter(|size| !size.has_n())?.at(0);
        match crate::text::range_ends(text).map(|end| end.and_then(number)) {
            // `1-5` is a range that was written with a dash.
            [Some(first), Some(last)]
                if first >= 0 || text.starts_with('-') || text.contains("..") =>
            {
                Self::checked(first, last, &text)
            }
            _ => Err(InputError::new(format!(
                "the range `{text}` is not LO..HI in whole numbers, such as 1..20"
            ))),
        }
    }
}
