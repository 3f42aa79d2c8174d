//! Counts the pairings of any graph of 2h vertices as a sum of 2^(h-3) terms, with no table
//! (Björklund's contraction, with Glynn's signs).
//!
//! To *contract* a couple a, b is to take it out and let others pair through it: the entry of i
//! and j gains x t (ai bj + bi aj), and a common factor is multiplied by 1 + x t ab. The count is
//! then the coefficient of x t. After k contractions, each with its own x, it is the coefficient
//! of t^k that has every x once; and that is a signed average over the choices of ±1 for them.
//!
//! Terms are worked out modulo a few primes, whose product is more than the count can be.

mod kernel;
#[cfg(test)]
mod tests;

use std::ops::{Range, RangeInclusive};

use num_bigint::BigUint;

use crate::graph::Graph;
use crate::search::run::{Scale, Threshold};
use crate::search::tree::Terms;
use crate::search::vector::Isa;
use crate::search::{Run, Stop};
use kernel::{Kernel, LANES};

/// The numbers of couples that it takes.
pub(super) const COUPLES: RangeInclusive<usize> = 5..=28;

/// The largest primes below 2^24; enough for the most couples.
const PRIMES: [u32; 6] = [16_777_213, 16_777_199, 16_777_183, 16_777_153, 16_777_141, 16_777_139];

pub(super) struct Contraction<'a> {
    graph: &'a Graph,
    /// Each prime, and what a sum modulo it is multiplied by to give its part of the count.
    weights: Vec<(u32, BigUint)>,
    modulus: BigUint,
    scale: Scale,
}

impl<'a> Contraction<'a> {
    pub fn new(graph: &'a Graph, scale: Scale) -> Self {
        let (most, mut modulus, mut used) = (most_pairings(graph), BigUint::from(1u32), 0);
        while modulus <= most {
            modulus *= PRIMES[used];
            used += 1;
        }
        // The Chinese remainder theorem, with the division by the number of terms folded in.
        let weight = |&prime: &u32| {
            let others = &modulus / prime;
            let inverse = (&others << (graph.len() / 2 - 3)).modinv(&prime.into());
            (prime, others * inverse.expect("the primes are odd and differ"))
        };
        Self { graph, weights: PRIMES[..used].iter().map(weight).collect(), modulus, scale }
    }
}

impl Terms for Contraction<'_> {
    fn count(&self) -> u64 {
        (1 << (self.graph.len() / 2 - 3)) / LANES as u64
    }

    /// A batch starts by contracting the whole graph, which costs as much as some 500 bundles.
    fn batch(&self) -> u64 {
        Threshold { full: 1 << 13, miniature: 7.max(self.count() / 8) }.at(self.scale)
    }

    fn modulus(&self) -> BigUint {
        self.modulus.clone()
    }

    fn nodes(&self) -> u64 {
        (LANES * self.weights.len()) as u64
    }

    fn workspace(&self) -> u64 {
        Kernel::bytes(self.graph.len() / 2)
    }

    fn sum(&self, bundles: Range<u64>, run: &Run) -> Result<BigUint, Stop> {
        let has_edge = |a: usize, b: usize| self.graph.has_edge(a as u32, b as u32);
        let part = |(prime, weight): &(u32, BigUint)| {
            run.check()?;
            let mut kernel = Kernel::new(self.graph.len() / 2, *prime, has_edge);
            Ok(weight * kernel.sum(bundles.clone(), Isa::fastest()))
        };
        self.weights.iter().map(part).sum()
    }
}

/// Alon and Friedland's bound: the product of (d!)^(1/2d) over each vertex's d neighbours.
fn most_pairings(graph: &Graph) -> BigUint {
    // Sixteen times (d!)^(1/d), rounded up.
    let factor = |vertex| {
        let neighbours = graph.degree(vertex).max(1) as u32;
        (1..=neighbours).map(|k| BigUint::from(16 * k)).product::<BigUint>().nth_root(neighbours)
            + 1u32
    };
    (graph.vertices().map(factor).product::<BigUint>().sqrt() >> (2 * graph.len())) + 1u32
}
