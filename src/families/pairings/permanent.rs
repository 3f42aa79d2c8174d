//! Counts the pairings across two sides of h people each, by Ryser's formula: 2^h products, and
//! no table. The terms wrap around at 128 bits, which is harmless because the total fits.

use num_bigint::BigUint;
use rayon::prelude::*;

use super::graph::Graph;
use crate::search::{Run, Stop};

/// 34! is below 2^128.
pub(super) const MAX_SIDE: usize = 34;

/// A task goes through all the subsets of this many people.
const INNER: usize = if cfg!(test) { 3 } else { 14 };

/// For each person of the second side, a number of friends; 1 in the lanes past the last.
type Sums = [u8; 36];

pub(super) fn count(
    graph: &Graph,
    [left, right]: &[Vec<u32>; 2],
    run: &Run,
) -> Result<BigUint, Stop> {
    let row = |&person: &u32| -> Sums {
        std::array::from_fn(|at| {
            right.get(at).is_some_and(|&other| graph.allows(person, other)).into()
        })
    };
    let rows: Vec<Sums> = left.iter().map(row).collect();
    let (inner, outer) = rows.split_at(rows.len().min(INNER));
    let task = |chosen: u32| {
        let mut sums: Sums = std::array::from_fn(|at| (at >= right.len()).into());
        for (_, row) in outer.iter().enumerate().filter(|(at, _)| chosen >> at & 1 == 1) {
            sums.iter_mut().zip(row).for_each(|(sum, friend)| *sum += friend);
        }
        let total = alternating_sum(sums, inner);
        let is_even = (rows.len() + chosen.count_ones() as usize).is_multiple_of(2);
        run.spend(1 << inner.len()).map(|()| if is_even { total } else { total.wrapping_neg() })
    };
    let (tasks, mut total) = (1u32 << outer.len(), 0u128);
    for batch in (0..tasks).step_by(256).map(|first| first..tasks.min(first + 256)) {
        run.meter().set_fraction(f64::from(batch.start) / f64::from(tasks));
        let terms: Result<Vec<u128>, Stop> = if tasks > 8 && run.thread_count() > 1 {
            run.pool()?.install(|| batch.into_par_iter().map(task).collect())
        } else {
            batch.map(task).collect()
        };
        total = terms?.into_iter().fold(total, u128::wrapping_add);
    }
    Ok(total.into())
}

/// Over the subsets of `rows`, in Gray code order: the product of the sums, negated if it is odd.
fn alternating_sum(mut sums: Sums, rows: &[Sums]) -> u128 {
    let mut total = product(&sums);
    for step in 1u32..1 << rows.len() {
        let changed = step.trailing_zeros();
        let sign = if step >> changed & 2 == 0 { 1 } else { u8::MAX };
        for (sum, friend) in sums.iter_mut().zip(&rows[changed as usize]) {
            *sum = sum.wrapping_add(friend.wrapping_neg() & sign);
        }
        total = product(&sums).wrapping_sub(total);
    }
    // The first term has been negated an odd number of times, unless it stands alone.
    if rows.is_empty() { total } else { total.wrapping_neg() }
}

#[inline]
fn product(sums: &Sums) -> u128 {
    // Twelve sums fit 64 bits.
    let dozens =
        sums.chunks_exact(12).map(|dozen| dozen.iter().map(|&sum| u64::from(sum)).product::<u64>());
    dozens.fold(1, |product: u128, dozen| product.wrapping_mul(dozen.into()))
}
