//! The terms and the recurrence of a strip whose length alone depends on n.

use num_bigint::BigUint;

use super::long::MAX_NODES;
use super::outline::Outline;
use super::range::{MAX_N, TermRange};
use super::size::Size;
use super::template::Template;
use crate::cover::strip::{Lengths, MAX_SECTION, Strip};
use crate::families::Family;
use crate::search::run::Threshold;
use crate::search::{Recurrence, Run, Stop};
use crate::text::InputError;

/// The nodes that are spent on a transfer matrix before any term has shown what it costs.
const FIRST_TRY: Threshold<u64> = Threshold { full: 1 << 16, miniature: 1 << 5 };
/// A transfer matrix's node takes about as long as this many of a sweep's.
const NODE_COST: u64 = 16;
/// The most for the length's step, and for the first n or the first length, in a recurrence.
const MAX_STRIDE: i128 = 10_000;

pub(super) struct StripTerms {
    strip: Strip,
    length: Size,
    /// The most cells for an exact count.
    most_cells: u64,
    pub warnings: Vec<InputError>,
    lengths: Option<Lengths>,
    /// The nodes in which no transfer matrix was made.
    tried: u64,
    /// The most nodes of a term that was counted by itself.
    pub dearest: u64,
}

impl StripTerms {
    /// The strip, or why this is none.
    pub fn new(template: &Template) -> Result<Result<Self, String>, InputError> {
        let Some(outline) = Outline::of(&template.arguments) else {
            return Ok(Err(
                "it is not a strip of tilings or pairings, such as `tilings 4xn` or `pairings grid:4xn`".into()
            ));
        };
        let with_n =
            |(axis, side): (_, &&str)| Some((axis, Size::parse(side).filter(Size::has_n)?));
        let along = outline.sides.iter().enumerate().find_map(with_n);
        let Some((axis, length)) = along.filter(|_| template.sizes == 1) else {
            return Ok(Err(
                "it is not a strip, where one side and nothing else depends on n".into()
            ));
        };
        Ok(outline.strip(axis)?.map(|(strip, warnings)| {
            let most_cells = outline.limit().0;
            Self { strip, length, most_cells, warnings, lengths: None, tried: 0, dearest: 0 }
        }))
    }

    pub fn is_swept(&self) -> bool {
        self.lengths.is_some()
    }

    /// The first term of `left`, or `None` if it is better counted, or refused, by itself.
    pub fn count(&mut self, left: TermRange, run: &Run) -> Result<Option<BigUint>, Stop> {
        let length = self.length.at(left.first).and_then(|length| u64::try_from(length).ok());
        let Some(length) =
            length.filter(|&length| length <= MAX_N && !self.strip.is_exceptional(length))
        else {
            return Ok(None);
        };
        let is_long = length.saturating_mul(self.strip.section().max(1) as u64) > self.most_cells;
        if is_long && run.modulus().is_none() {
            return Ok(None);
        }
        // A range may be far longer than anyone will wait for, so only its near part counts.
        let terms = (left.last - left.first + 1).min(16 + 4 * length);
        let worth = FIRST_TRY.at(run.scale()).max(self.dearest.saturating_mul(terms) / NODE_COST);
        let mut count = || {
            if self.lengths.is_none() && (is_long || worth / 4 > self.tried) {
                self.tried = if is_long { MAX_NODES } else { worth };
                let longest = self.length.at(left.last).filter(|_| self.length.is_linear());
                let longest = longest.and_then(|it| u64::try_from(it).ok()).unwrap_or(u64::MAX);
                let transfer =
                    self.strip.clone().up_to(longest.max(length)).transfer(self.tried, run);
                self.lengths = Some(Lengths::new(transfer?, run.modulus()));
            }
            self.lengths.as_mut().map(|lengths| lengths.count(length, run)).transpose()
        };
        match count() {
            Err(Stop::Limit(_)) if !is_long => Ok(None),
            Err(Stop::Memory { .. }) if !is_long => {
                (self.lengths, self.tried) = (None, u64::MAX);
                Ok(None)
            }
            counted => counted,
        }
    }

    /// Or why there is none to be had.
    pub fn recurrence(
        &self,
        template: &Template,
        run: &Run,
    ) -> Result<Result<Recurrence, String>, Stop> {
        let line = self.length.at(0).zip(self.length.at(1)).filter(|_| self.length.is_linear());
        let Some((base, next)) = line.filter(|(base, next)| base < next) else {
            return Ok(Err("its length does not rise by even steps, as n and 2n+1 do".into()));
        };
        if base.unsigned_abs().max(next.abs_diff(base)) > MAX_STRIDE as u128 {
            return Ok(Err(format!(
                "its length is a*n+b with a or b past the limit of {MAX_STRIDE}"
            )));
        }
        let stride = next - base;
        let start = (-base.div_euclid(stride)).max(0);
        let lengths = [(base + start * stride) as u64, stride as u64];
        let transfer = self.strip.transfer(MAX_NODES, run)?;
        let mut exceptions = Vec::new();
        for (n, length) in
            (start as u64..).zip((lengths[0]..=MAX_SECTION as u64).step_by(stride as usize))
        {
            if self.strip.is_exceptional(length) {
                exceptions.push((n, template.read(n)?.count(&run.aside())?));
            }
        }
        Recurrence::prove(&transfer, lengths, start as u64, exceptions, run).map(Ok)
    }
}
