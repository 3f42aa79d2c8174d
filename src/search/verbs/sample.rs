//! Uniform answers: count them, draw ranks, and fetch the answers that have those ranks in
//! depth-first order.

use std::hash::Hash;

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};
use rayon::prelude::*;

use super::Found;
use super::depth_first::count_parts;
use super::memo::Memo;
use crate::search::run::Reservation;
use crate::search::walk::{Halt, Verdict};
use crate::search::{Problem, Random, Run, Stop, Walk};

pub(super) fn by_walking<P>(
    problem: P,
    run: &Run,
    draws: usize,
    seed: u64,
) -> Result<Vec<Found<P>>, Stop>
where
    P: Problem<Choice: Send> + Clone + Send,
{
    let _claim = claim_draws::<P>(run, draws)?;
    let parts = count_parts(problem, run, Walk::fork)?;
    let total = BigUint::from(parts.iter().map(|&(_, count)| count).sum::<u128>());
    let ranks = ranks(&total, draws, seed).filter_map(|rank| rank.to_u128());
    let mut wanted: Vec<(u128, usize)> = ranks.zip(0..).collect();
    wanted.sort_unstable();

    let (mut errands, mut rest, mut first) = (Vec::new(), &wanted[..], 0);
    for (walk, count) in parts {
        let (inside, after) = rest.split_at(rest.partition_point(|draw| draw.0 < first + count));
        errands.push((walk, first, inside));
        (rest, first) = (after, first + count);
    }
    let fetch = |(walk, first, wanted)| fetch(walk, run, first, wanted);
    let fetched: Result<Vec<_>, Stop> = match errands.len() {
        1 => errands.into_iter().map(fetch).collect(),
        _ => run.pool()?.install(|| errands.into_par_iter().with_max_len(1).map(fetch).collect()),
    };
    let mut drawn: Vec<_> = fetched?.into_iter().flatten().collect();
    drawn.sort_unstable_by_key(|&(draw, _)| draw);
    Ok(drawn.into_iter().map(|(_, found)| found).collect())
}

/// The answers `wanted`, as sorted (rank, draw), from a walk whose next answer has the rank `next`.
fn fetch<P: Problem + Clone>(
    mut walk: Walk<P>,
    run: &Run,
    mut next: u128,
    wanted: &[(u128, usize)],
) -> Result<Vec<(usize, Found<P>)>, Stop> {
    let mut fetched = Vec::with_capacity(wanted.len());
    for &(rank, draw) in wanted {
        while next <= rank {
            let halt = walk.resume(run, |node| {
                next += u128::from(node.is_answer());
                if next > rank { Verdict::Pause } else { Verdict::Expand }
            })?;
            assert!(halt != Halt::Done, "the problem gave fewer answers on a second walk");
        }
        fetched.push((draw, Found::at(&walk)));
    }
    Ok(fetched)
}

pub(super) fn by_key<P, K: Hash + Eq + Send>(
    problem: &P,
    run: &Run,
    draws: usize,
    seed: u64,
    key: impl Fn(&P) -> K + Sync,
) -> Result<Vec<Found<P>>, Stop>
where
    P: Problem<Choice: Send> + Clone + Send,
{
    let _claim = claim_draws::<P>(run, draws)?;
    let memo = Memo::new(run, key)?;
    let total = memo.count(problem)?;
    let descend = |mut rank: BigUint| {
        let (mut state, mut choices, mut open) = (problem.clone(), Vec::new(), Vec::new());
        while !(state.is_answer() && rank.is_zero()) {
            rank -= u32::from(state.is_answer());
            open.extend(state.choices());
            run.spend(open.len() as u64)?;
            let taken = open.drain(..).find(|choice| {
                state.make(choice.clone());
                let below = memo.counted(&state);
                let inside = rank < below;
                if !inside {
                    rank -= below;
                    state.undo(choice.clone());
                }
                inside
            });
            choices.push(taken.ok_or_else(|| Stop::Refused(BAD_KEY.into()))?);
        }
        Ok(Found { state, choices })
    };
    ranks(&total, draws, seed).map(descend).collect()
}

const BAD_KEY: &str = "the key merges states with different futures; `audit` can show which";

fn ranks(total: &BigUint, draws: usize, seed: u64) -> impl Iterator<Item = BigUint> {
    let mut random = Random::new(seed);
    (0..if total.is_zero() { 0 } else { draws }).map(move |_| random.big_below(total))
}

fn claim_draws<P: Problem>(run: &Run, draws: usize) -> Result<Reservation, Stop> {
    run.reserve((draws as u64).saturating_mul(2 * size_of::<Found<P>>() as u64 + 64))
}
