//! The walk from the state of all answers back to the first, for many answers at once.
//!
//! A *tail* is the choices from some level to the end. Every state of a layer was reached from the
//! start, so no tail is a dead end, and what a state carries says which of its predecessors to take.

use std::ops::ControlFlow;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::history::{History, Predecessors};
use crate::search::run::Reservation;
use crate::search::run::wire::from_limbs;
use crate::search::sort::SharedSort;
use crate::search::{Rows, Run, Stop};

/// Answers, in order.
pub(super) struct Tails {
    /// From the last level to the first: each tail's choice, and the shorter tail that it extends.
    levels: Vec<Vec<[u32; 2]>>,
    _claim: Reservation,
}

/// Some consecutive ranks among the ways to reach a state.
pub(super) struct Stretch {
    pub skip: BigUint,
    pub take: u64,
}

/// A tail that is one choice longer than `shorter`.
struct Longer<T> {
    shorter: usize,
    arc: [u32; 2],
    value: T,
}

/// The answers of each of the `stretches` in turn.
pub(super) fn ranked(
    history: &mut History,
    stretches: Vec<Stretch>,
    run: &Run,
) -> Result<Tails, Stop> {
    let extend = |_, predecessors: &Predecessors, tails: Vec<(u32, Stretch)>| {
        let counts = Vec::from_iter(predecessors.sums.iter().map(from_limbs));
        let mut longer = Vec::new();
        for (shorter, (state, Stretch { mut skip, mut take })) in tails.into_iter().enumerate() {
            for &arc in &predecessors.arcs[state as usize] {
                let count = &counts[arc[0] as usize];
                if take == 0 {
                    break;
                } else if skip >= *count {
                    skip -= count;
                    continue;
                }
                let left = if skip.bits() == 0 { count.to_u64() } else { (count - &skip).to_u64() };
                let value = Stretch {
                    skip: std::mem::take(&mut skip),
                    take: take.min(left.unwrap_or(take)),
                };
                take -= value.take;
                longer.push(Longer { shorter, arc, value });
            }
        }
        longer
    };
    Ok(trace(history, stretches, extend, run)?.0)
}

/// The `wanted` cheapest answers, with their costs times `sign`, in a history of least costs.
pub(super) fn cheapest(
    history: &mut History,
    wanted: usize,
    sign: i64,
    run: &Run,
) -> Result<(Tails, Vec<i64>), Stop> {
    let description = history.description;
    let extend = |level, predecessors: &Predecessors, tails: Vec<(u32, i64)>| {
        let cost = |choice| {
            if level < description.levels() { sign * description.cost(level, choice) } else { 0 }
        };
        let mut longer = Vec::new();
        let trim = |longer: &mut Vec<Longer<i64>>| {
            // The cheapest answer with a tail costs this much, so the best answers end in the best tails.
            longer.shared_sort_by_key(|tail| predecessors.sums[tail.arc[0]][0] as i64 + tail.value);
            longer.truncate(wanted);
        };
        for (shorter, (state, spent)) in tails.into_iter().enumerate() {
            let arcs = predecessors.arcs[state as usize].iter();
            longer.extend(arcs.map(|&arc| Longer { shorter, arc, value: spent + cost(arc[1]) }));
            if longer.len() / 2 > wanted {
                trim(&mut longer);
            }
        }
        trim(&mut longer);
        longer
    };
    trace(history, vec![0], extend, run)
}

/// Starts an empty tail with each of the `values`, and lets `extend` lengthen them level by level.
fn trace<T>(
    history: &mut History,
    values: Vec<T>,
    extend: impl Fn(usize, &Predecessors, Vec<(u32, T)>) -> Vec<Longer<T>>,
    run: &Run,
) -> Result<(Tails, Vec<T>), Stop> {
    let (mut states, mut levels, mut claim) = (Rows::new(), Vec::new(), run.reserve(0)?);
    states.push(history.end());
    let mut tails = Vec::from_iter(values.into_iter().map(|value| (0, value)));
    for level in (0..=history.description.levels()).rev() {
        let predecessors = history.predecessors(level, &Vec::from_iter(states.iter()))?;
        let _tails =
            run.reserve(256 * tails.len() as u64 + 16 * predecessors.sums.total() as u64)?;
        let longer = extend(level, &predecessors, tails);
        claim.resize(claim.bytes() + 64 + 8 * longer.len() as u64)?;
        levels.push(Vec::from_iter(longer.iter().map(|tail| [tail.arc[1], tail.shorter as u32])));
        let mut numbers = vec![None; predecessors.states.len()];
        states.clear();
        let renumber = |Longer { arc: [predecessor, _], value, .. }: Longer<T>| {
            let number = numbers[predecessor as usize].get_or_insert_with(|| {
                states.push(predecessors.states[predecessor].iter().copied());
                states.len() as u32 - 1
            });
            (*number, value)
        };
        tails = longer.into_iter().map(renumber).collect();
    }
    Ok((Tails { levels, _claim: claim }, tails.into_iter().map(|(_, value)| value).collect()))
}

impl Tails {
    pub fn visit(&self, visit: &mut dyn FnMut(&[u32]) -> ControlFlow<()>) -> ControlFlow<()> {
        let levels = self.levels.len() - 1;
        let (mut choices, mut tails) = (vec![0; levels], vec![u32::MAX; levels]);
        (0..self.levels[levels].len() as u32).try_for_each(|mut tail| {
            // An answer shares most of its tail with the one before.
            for level in 0..levels {
                if std::mem::replace(&mut tails[level], tail) == tail {
                    break;
                }
                [choices[level], tail] = self.levels[levels - level][tail as usize];
            }
            visit(&choices)
        })
    }
}
