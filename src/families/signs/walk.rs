//! The sequences in lexicographic order.
//!
//! Invariant: the prefix sums chosen so far keep to the closure of the bounds, so every value in
//! the next window leads to an answer.

use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::bounds::{Bounds, Closure, Range};
use super::count::count;
use crate::families::pace::Pace;
use crate::search::{Run, Stop};

/// Visits the answer `values` and all that follow it.
pub(super) fn from(
    bounds: &Bounds,
    mut values: Vec<i64>,
    run: &Run,
    visit: &mut dyn FnMut(&[i64]) -> ControlFlow<()>,
) -> Result<(), Stop> {
    let closure = bounds.closure(run)?;
    let window = |before: &[i64]| next_window(bounds, &closure, before);
    let mut highest: Vec<i64> = (0..values.len()).map(|at| window(&values[..at]).high).collect();
    let mut pace = Pace::new(run);
    while visit(&values).is_continue() {
        let Some(raised) = (0..values.len()).rfind(|&at| values[at] < highest[at]) else { break };
        values[raised] += 1;
        for at in raised + 1..values.len() {
            Range { low: values[at], high: highest[at] } = window(&values[..at]);
        }
        pace.answer(values.len() - raised)?;
    }
    Ok(())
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
pub(super) fn unrank(bounds: &Bounds, mut rank: BigUint, run: &Run) -> Result<Vec<i64>, Stop> {
    let closure = bounds.closure(run)?;
    let mut ranges = bounds.ranges().to_vec();
    let mut values = Vec::new();
    for at in 0..ranges.len() {
        let Range { mut low, mut high } = next_window(bounds, &closure, &values);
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
