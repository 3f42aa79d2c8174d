//! Counts the pairings of a bipartite graph with h vertices a side, by Ryser's formula: 2^h products, and
//! no table. The terms wrap around at 128 bits, which is harmless because the total fits.

use std::ops::Range;

use num_bigint::BigUint;

use crate::graph::Graph;
use crate::search::run::{Scale, Threshold};
use crate::search::tree::Terms;
use crate::search::{Run, Stop};

/// 34! is below 2^128.
pub(super) const MAX_SIDE: usize = 34;

/// A bundle goes through all the subsets of this many vertices.
const INNER: Threshold<usize> = Threshold { full: 14, miniature: 3 };

const BATCH: Threshold<u64> = Threshold { full: 32, miniature: 3 };

/// For each vertex of the second side, a number of neighbours; 1 in the lanes past the last.
type Sums = [u8; 36];

pub(super) struct Permanent {
    /// For each vertex of the first side: 1 in the lanes of its neighbours.
    inner: Vec<Sums>,
    /// The same for the vertices that the bits of a bundle's number choose.
    outer: Vec<Sums>,
    scale: Scale,
}

impl Permanent {
    /// The sides must be of one size.
    pub fn new(graph: &Graph, [left, right]: &[Vec<u32>; 2], scale: Scale) -> Self {
        let row = |&vertex: &u32| -> Sums {
            std::array::from_fn(|at| {
                right.get(at).is_some_and(|&other| graph.has_edge(vertex, other)).into()
            })
        };
        let mut inner: Vec<Sums> = left.iter().map(row).collect();
        let outer = inner.split_off(left.len().min(INNER.at(scale)));
        Self { inner, outer, scale }
    }

    fn bundle(&self, chosen: u64) -> u128 {
        let side = self.inner.len() + self.outer.len();
        let mut sums: Sums = std::array::from_fn(|at| (at >= side).into());
        for (_, row) in self.outer.iter().enumerate().filter(|(at, _)| chosen >> at & 1 == 1) {
            sums.iter_mut().zip(row).for_each(|(sum, neighbour)| *sum += neighbour);
        }
        let total = alternating_sum(sums, &self.inner);
        let is_even = (side + chosen.count_ones() as usize).is_multiple_of(2);
        if is_even { total } else { total.wrapping_neg() }
    }
}

impl Terms for Permanent {
    fn count(&self) -> u64 {
        1 << self.outer.len()
    }

    fn batch(&self) -> u64 {
        BATCH.at(self.scale)
    }

    fn modulus(&self) -> BigUint {
        BigUint::from(u128::MAX) + 1u32
    }

    fn nodes(&self) -> u64 {
        1 << self.inner.len()
    }

    fn sum(&self, bundles: Range<u64>, _: &Run) -> Result<BigUint, Stop> {
        Ok(bundles.map(|chosen| self.bundle(chosen)).fold(0, u128::wrapping_add).into())
    }
}

/// Over the subsets of `rows`, in Gray code order: the product of the sums, negated if it is odd.
fn alternating_sum(mut sums: Sums, rows: &[Sums]) -> u128 {
    let mut total = product(&sums);
    for step in 1u32..1 << rows.len() {
        let changed = step.trailing_zeros();
        let sign = if step >> changed & 2 == 0 { 1 } else { u8::MAX };
        for (sum, neighbour) in sums.iter_mut().zip(&rows[changed as usize]) {
            *sum = sum.wrapping_add(neighbour.wrapping_neg() & sign);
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
