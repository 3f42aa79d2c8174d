//! Ranges too wide to climb through one height at a time.
//!
//! The answers within `-a+1..b-1` are the inner lattice points of a polytope whose corners are
//! lattice points. By Ehrhart's and McMullen's theorems their number is a polynomial in `a` and
//! `b` wherever the polytope keeps its shape, so counts at narrow ranges give it at any range.

use num_bigint::{BigInt, BigUint};

use super::bounds::{Bounds, Range};
use super::gaps::Gaps;
use crate::families::choices::random_combination;
use crate::search::{Random, Run, Stop};

/// The count by extrapolation, or `None` if the range is narrow enough to count directly.
pub(super) fn count(levels: &[usize], range: Range, run: &Run) -> Result<Option<BigUint>, Stop> {
    if !range.contains(0) {
        return Ok(None);
    }
    let degree = levels.iter().copied().max().unwrap_or(0) as i64;
    let [(u, s), (v, t)] = cone(levels, [1 - range.low, 1 + range.high]);
    if s + t <= 2 * degree + 2 {
        return Ok(None);
    }
    let count_at = |i: i64, j: i64| -> Result<BigInt, Stop> {
        let [a, b] = [0, 1].map(|side| (i + s.min(1)) * u[side] + (j + t.min(1)) * v[side]);
        let narrow = Bounds::new(levels, vec![Range { low: 1 - a, high: b - 1 }; levels.len() - 1]);
        narrow.map_or(Ok(BigUint::ZERO), |narrow| Gaps::count(&narrow, run)).map(BigInt::from)
    };
    // Newton's series in two variables. It has no term above the degree, or past the target.
    let (far_i, far_j) = ((s - 1).max(0), (t - 1).max(0));
    let mut rows = Vec::new();
    for i in 0..=far_i.min(degree) {
        let row = (0..=far_j.min(degree - i)).map(|j| count_at(i, j));
        rows.push(differences(row.collect::<Result<_, _>>()?));
    }
    let column = |j: usize| rows.iter().filter_map(|row| row.get(j).cloned()).collect();
    let by_j: Vec<_> = (0..rows[0].len()).map(|j| series(&differences(column(j)), far_i)).collect();
    run.meter().note("method", "extrapolation from narrow ranges");
    Ok(Some(series(&by_j, far_j).into_parts().1))
}

/// Writes `target` as `s * u + t * v`, where the polytope has one shape between `u` and `v`.
///
/// The shape changes only where some rises balance some falls, so the Stern-Brocot descent
/// towards `target` can stop once it needs more of either than the sequence has.
fn cone(levels: &[usize], target: [i64; 2]) -> [([i64; 2], i64); 2] {
    let rises = levels.windows(2).filter(|step| step[0] < step[1]).count().max(1) as i64;
    let falls = levels.windows(2).filter(|step| step[0] > step[1]).count().max(1) as i64;
    let ([mut u, mut v], [mut s, mut t]) = ([[1, 0], [0, 1]], target);
    while s > 0 && t > 0 && u[0] + v[0] <= rises && u[1] + v[1] <= falls {
        let mediant = [u[0] + v[0], u[1] + v[1]];
        if s >= t {
            (v, s) = (mediant, s - t);
        } else {
            (u, t) = (mediant, t - s);
        }
    }
    [(u, s), (v, t)]
}

/// The first value, its first difference, its second, and so on.
fn differences(mut values: Vec<BigInt>) -> Vec<BigInt> {
    for order in 1..values.len() {
        for at in (order..values.len()).rev() {
            values[at] = &values[at] - &values[at - 1];
        }
    }
    values
}

fn series(differences: &[BigInt], at: i64) -> BigInt {
    let (mut sum, mut binomial) = (BigInt::ZERO, BigInt::from(1));
    for (order, difference) in (0..).zip(differences) {
        sum += difference * &binomial;
        binomial = binomial * (at - order) / (order + 1i64);
    }
    sum
}

/// Draws by rejection: guesses heights that keep some of the bounds, until they keep them all.
pub(super) struct Guesser<'a> {
    bounds: &'a Bounds,
    /// Runs of successive levels: how many, and how far the last may be above the one before them.
    blocks: Vec<(usize, i64)>,
}

impl<'a> Guesser<'a> {
    /// Cuts the levels into the blocks that leave the fewest guesses. `None` for a narrow range.
    pub fn new(bounds: &'a Bounds, range: Range, run: &Run) -> Result<Option<Self>, Stop> {
        if !range.contains(0) || range.high - range.low <= 64 {
            return Ok(None);
        }
        let (closure, count) = (bounds.closure(run)?, bounds.level_count());
        // Whole bits, not logarithms, so that every machine cuts alike.
        let mut best = vec![(0i64, 0usize); count];
        for from in (0..count - 1).rev() {
            let bits = |to: usize| -> i64 {
                let span = closure.rise(from, to).high;
                let ways = |step: i64| (span - step + 1).ilog2() as i64 - step.ilog2() as i64;
                (1..=(to - from) as i64).map(ways).sum::<i64>() + best[to].0
            };
            let ends = (from + 1..count).take(64).rev();
            best[from] = ends.map(|to| (bits(to), to)).min_by_key(|cut| cut.0).expect("a level");
        }
        let starts = std::iter::successors(Some(0), |&from| Some(best[from].1));
        let block = |from: usize| (best[from].1 - from, closure.rise(from, best[from].1).high);
        let blocks = starts.take_while(|&from| from + 1 < count).map(block).collect();
        Ok(Some(Self { bounds, blocks }))
    }

    /// A uniform answer, or `None` if guessing proves hopeless.
    pub fn draw(&self, random: &mut Random, run: &Run) -> Result<Option<Vec<i64>>, Stop> {
        for _ in 0..(1 << 24) / self.bounds.levels().len() {
            run.spend(1)?;
            let mut heights = vec![0];
            for &(levels, span) in &self.blocks {
                let base = heights[heights.len() - 1] + 1;
                let above = random_combination(span as u64, levels as u64, random);
                heights.extend(above.into_iter().map(|above| base + above as i64));
            }
            let values = self.bounds.values(&heights);
            if values.iter().zip(self.bounds.ranges()).all(|(&value, range)| range.contains(value))
            {
                return Ok(Some(values));
            }
        }
        Ok(None)
    }
}
