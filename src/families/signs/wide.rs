//! Ranges too wide to climb through one height at a time.
//!
//! The answers within `-a+1..b-1` are the inner lattice points of a polytope whose corners are
//! lattice points. By Ehrhart's and McMullen's theorems their number is a polynomial in `a` and
//! `b` wherever the polytope keeps its shape, so counts at narrow ranges give it at any range.

use num_bigint::BigUint;
use num_integer::binomial;

use super::bounds::{Bounds, Range};
use super::climb::count;
use crate::search::run::{Part, Shard};
use crate::search::{Run, Stop};

/// The shard's part of the count by extrapolation, or `None` if the range is narrow enough to
/// count directly. The narrow ranges are dealt out, the widest first.
pub(super) fn extrapolate(
    levels: &[usize],
    range: Range,
    shard: Shard,
    run: &Run,
) -> Result<Option<Part>, Stop> {
    if !range.contains(0) {
        return Ok(None);
    }
    let degree = levels.iter().copied().max().unwrap_or(0) as i64;
    let [(u, s), (v, t)] = cone(levels, [1 - range.low, 1 + range.high]);
    if s + t <= 2 * degree + 2 {
        return Ok(None);
    }
    run.meter().note("method", "extrapolation from narrow ranges");
    let count_at = |i: i64, j: i64| {
        let [a, b] = [0, 1].map(|side| (i + s.min(1)) * u[side] + (j + t.min(1)) * v[side]);
        let narrow = Bounds::new(levels, vec![Range { low: 1 - a, high: b - 1 }; levels.len() - 1]);
        narrow.map_or(Ok(BigUint::ZERO), |narrow| count(&narrow, run))
    };
    // Lagrange's formula on a triangle of points. Those past the target have no weight.
    let (far_i, far_j) = ((s - 1).max(0), (t - 1).max(0));
    let diagonal = |sum: i64| ((sum - far_j).max(0)..=sum.min(far_i)).map(move |i| (i, sum - i));
    let points = (0..=degree).rev().flat_map(diagonal).zip(0..);
    let choose = |n: i64, k: i64| binomial(BigUint::from(n as u64), (k as u64).into());
    let mut sums = [BigUint::ZERO, BigUint::ZERO];
    for ((i, j), _) in points.filter(|&(_, number)| shard.holds(number)) {
        run.check()?;
        let rest = degree - i - j;
        let weight = choose(far_i, i) * choose(far_j, j) * choose(far_i + far_j - i - j - 1, rest);
        sums[rest as usize % 2] += weight * count_at(i, j)?;
    }
    // The values that first reach each level settle the others.
    let modulus = BigUint::from(range.high.abs_diff(range.low) + 1).pow(degree as u32) + 1u32;
    let [added, taken] = sums;
    let count = (added + &modulus - taken % &modulus) % &modulus;
    Ok(Some(Part::new(count, "narrow ranges").modulo(modulus)))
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
