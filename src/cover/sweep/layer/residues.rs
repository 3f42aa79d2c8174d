//! Counts modulo M, each in the fewest bytes that hold M - 1: one, two, four or eight.

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use num_traits::{AsPrimitive, WrappingAdd, WrappingSub};

use super::counts::{Mapping, Next};
use crate::search::vector::Isa;

/// Does `$work` with `$lane` as the type of the residues of `$modulus`.
macro_rules! with_lane {
    ($modulus:expr, $lane:ident => $work:expr) => {
        match $modulus {
            ..=0x100 => {
                type $lane = u8;
                $work
            }
            ..=0x1_0000 => {
                type $lane = u16;
                $work
            }
            ..=0x1_0000_0000 => {
                type $lane = u32;
                $work
            }
            _ => {
                type $lane = u64;
                $work
            }
        }
    };
}

pub(in crate::cover::sweep) fn residue_bytes(modulus: u64) -> usize {
    with_lane!(modulus, Lane => size_of::<Lane>())
}

/// The words that hold `len` residues.
pub(super) fn words(modulus: u64, len: usize) -> usize {
    len.div_ceil(8 / residue_bytes(modulus))
}

#[inline]
pub(super) fn get(modulus: u64, words: &[u64], at: usize) -> u64 {
    with_lane!(modulus, Lane => cast_slice::<u64, Lane>(words)[at].as_())
}

/// The residues of `numbers`, each given as its limbs.
pub(super) fn reduce<'a>(
    modulus: u64,
    numbers: impl ExactSizeIterator<Item = &'a [u64]>,
) -> Vec<u64> {
    let mut packed = vec![0; words(modulus, numbers.len())];
    for (at, number) in numbers.enumerate() {
        let carry = |high: u64, &limb| {
            ((u128::from(high) << 64 | u128::from(limb)) % u128::from(modulus)) as u64
        };
        let residue = match *number {
            [small] if small < modulus => small,
            _ => number.iter().rev().fold(0, carry),
        };
        with_lane!(modulus, Lane => cast_slice_mut::<u64, Lane>(&mut packed)[at] = residue.as_());
    }
    packed
}

pub(super) fn add(
    isa: Isa,
    modulus: u64,
    sums: &mut [u64],
    terms: &[u64],
    mapping: Mapping,
    next: Next,
) {
    with_lane!(modulus, Lane => {
        add_lanes::<Lane>(isa, modulus.as_(), cast_slice_mut(sums), cast_slice(terms), mapping, next)
    })
}

/// A modulus that is one past the lane's largest number has wrapped to 0, and still works.
fn add_lanes<L>(isa: Isa, modulus: L, sums: &mut [L], terms: &[L], mapping: Mapping, next: Next)
where
    L: Pod + Ord + WrappingAdd + WrappingSub,
{
    #[inline(always)]
    fn add<L: Pod + Ord + WrappingAdd + WrappingSub>(sum: &mut L, term: L, modulus: L) {
        let gap = modulus.wrapping_sub(&term);
        let back = std::hint::select_unpredictable(*sum < gap, modulus, L::zeroed());
        *sum = sum.wrapping_sub(&gap).wrapping_add(&back);
    }
    match mapping {
        Mapping::Identity => isa.run(
            #[inline(always)]
            || sums.iter_mut().zip(terms).for_each(|(sum, &term)| add(sum, term, modulus)),
        ),
        Mapping::Pairs { from, to } => {
            for (&from, &to) in from.iter().zip(to) {
                next.fetch::<L>(from as usize, to as usize);
                add(&mut sums[to as usize], terms[from as usize], modulus);
            }
        }
    }
}

#[test]
fn residues_add_at_the_edges_of_every_lane() {
    let edges =
        [8, 16, 32, 63].into_iter().flat_map(|bits| [(1 << bits) - 1, 1 << bits, (1 << bits) + 1]);
    for modulus in edges.chain([2, 3, 1_000_000_007]).filter(|&modulus: &u64| modulus <= 1 << 63) {
        let few = [0, 1, modulus / 2, modulus - 2, modulus - 1];
        let (left, right): (Vec<u64>, Vec<u64>) =
            few.iter().flat_map(|&a| few.map(|b| (a, b))).unzip();
        let places: Vec<u32> = (0..25).collect();
        for mapping in [Mapping::Identity, Mapping::Pairs { from: &places, to: &places }] {
            for isa in Isa::available() {
                let mut sums = reduce(modulus, left.chunks(1));
                add(
                    isa,
                    modulus,
                    &mut sums,
                    &reduce(modulus, right.chunks(1)),
                    mapping,
                    Next::new(&left, &right),
                );
                let expected = |at: usize| (left[at] + right[at]) % modulus;
                assert!((0..25).all(|at| get(modulus, &sums, at) == expected(at)), "{modulus}");
            }
        }
    }
}
