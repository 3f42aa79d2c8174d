//! Which rows of a count by a statistic to keep.

use std::str::FromStr;

use num_bigint::BigUint;

use crate::text::{InputError, range_ends};

/// The counts whose rows [`count_by_having`](super::Family::count_by_having) keeps. It is read from `N`
/// or `LO..HI`, where either end may be left out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Having {
    least: BigUint,
    most: Option<BigUint>,
}

impl Having {
    pub(super) fn keeps(&self, count: &BigUint) -> bool {
        self.least <= *count && self.most.as_ref().is_none_or(|most| count <= most)
    }
}

impl FromStr for Having {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        let fault = |cause| InputError::new(format!("the count to keep, `{text}`, {cause}"));
        let number =
            |typed: &str| typed.parse().map_err(|_| fault("is not a whole number or LO..HI"));
        let [least, most] = range_ends(text).map(|end| end.map(number).transpose());
        let having = Self { least: least?.unwrap_or_default(), most: most? };
        match &having.most {
            Some(most) if *most < having.least => Err(fault("ends before it starts")),
            Some(most) if most.bits() == 0 => {
                Err(fault("is in no row: only values that occur have one"))
            }
            _ => Ok(having),
        }
    }
}
