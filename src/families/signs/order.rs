//! The sequences in lexicographic order.
//!
//! Invariant: the prefix sums chosen so far keep to the closure of the bounds, so every value in
//! the next window leads to an answer.

use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::bounds::{Bounds, Closure, Range};
use super::climb::count;
use super::count_within;
use crate::search::ranked::Ranked;
use crate::search::run::Threshold;
use crate::search::{Run, Stop};

pub(super) struct InOrder<'a>(pub &'a Bounds, pub Range);

impl Ranked for InOrder<'_> {
    type Answer = [i64];

    const NEAR: Threshold<u64> = Threshold { full: 1 << 20, miniature: 1 };

    fn count(&self, run: &Run) -> Result<BigUint, Stop> {
        count_within(self.0, self.1, run)
    }

    fn walk(
        &self,
        rank: &BigUint,
        run: &Run,
        mut visit: impl FnMut(&[i64]) -> ControlFlow<()>,
    ) -> Result<(), Stop> {
        let (bounds, closure) = (self.0, self.0.closure(run)?);
        let mut values = match rank {
            _ if *rank == BigUint::ZERO => bounds.least(),
            _ if *rank >= self.count(run)? => return Ok(()),
            _ => unrank(bounds, &closure, rank.clone(), run)?,
        };
        let window = |before: &[i64]| next_window(bounds, &closure, before);
        let mut highest: Vec<i64> =
            (0..values.len()).map(|at| window(&values[..at]).high).collect();
        while visit(&values).is_continue() {
            let Some(raised) = (0..values.len()).rfind(|&at| values[at] < highest[at]) else {
                break;
            };
            values[raised] += 1;
            for at in raised + 1..values.len() {
                Range { low: values[at], high: highest[at] } = window(&values[..at]);
            }
        }
        Ok(())
    }
}

/// The values that may follow `before`.
fn next_window(bounds: &Bounds, closure: &Closure, before: &[i64]) -> Range {
    let (levels, next) = (bounds.levels(), before.len() + 1);
    let mut window = closure.rise(levels[next - 1], levels[next]);
    let mut sum = 0;
    for (from, value) in before.iter().enumerate().rev() {
        sum += value;
        let rise = closure.rise(levels[from], levels[next]);
        window =
            Range { low: window.low.max(rise.low - sum), high: window.high.min(rise.high - sum) };
    }
    window
}

/// The answer that `rank` others come before. Each value is found by bisection on counts.
fn unrank(
    bounds: &Bounds,
    closure: &Closure,
    mut rank: BigUint,
    run: &Run,
) -> Result<Vec<i64>, Stop> {
    let mut ranges = bounds.ranges().to_vec();
    let mut values = Vec::new();
    for at in 0..ranges.len() {
        let Range { mut low, mut high } = next_window(bounds, closure, &values);
        while low < high {
            let middle = low + (high - low) / 2;
            ranges[at] = Range { low, high: middle };
            let lower = Bounds::new(bounds.levels(), ranges.clone());
            let lower = lower.map_or(Ok(BigUint::ZERO), |lower| count(&lower, run))?;
            if rank < lower {
                high = middle;
            } else {
                rank -= lower;
                low = middle + 1;
            }
        }
        ranges[at] = Range { low, high };
        values.push(low);
    }
    Ok(values)
}
