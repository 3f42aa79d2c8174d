//! Adding arrays of exact integers, each of some 64-bit limbs, the least significant first.

use std::ops::Range;

use super::counts::{Mapping, Next};
use crate::search::vector::Isa;

/// Adds numbers of `terms` to those of `sums`, which are no narrower. The sums must fit.
pub(super) fn add(
    (sums, limbs): (&mut [u64], usize),
    (terms, fewer): (&[u64], usize),
    mapping: Mapping,
    next: Next,
) {
    match (limbs, fewer) {
        (1, 1) => add_fixed::<1, 1>(sums, terms, mapping, next),
        (2, 1) => add_fixed::<2, 1>(sums, terms, mapping, next),
        (2, 2) => add_fixed::<2, 2>(sums, terms, mapping, next),
        (3, 2) => add_fixed::<3, 2>(sums, terms, mapping, next),
        (3, 3) => add_fixed::<3, 3>(sums, terms, mapping, next),
        (4, 3) => add_fixed::<4, 3>(sums, terms, mapping, next),
        (4, 4) => add_fixed::<4, 4>(sums, terms, mapping, next),
        _ => mapping.for_each(terms.len() / fewer, |from, to| {
            add_number(&mut sums[to * limbs..][..limbs], &terms[from * fewer..][..fewer])
        }),
    }
}

/// A stretch of each state's row of numbers.
pub(super) struct Columns {
    pub limbs: usize,
    /// The numbers of a whole row.
    pub span: usize,
    pub range: Range<usize>,
}

impl Columns {
    #[inline(always)]
    pub fn of(&self, state: usize) -> Range<usize> {
        let start = (state * self.span + self.range.start) * self.limbs;
        start..start + self.range.len() * self.limbs
    }
}

/// As `add`, where each state has a row of numbers.
pub(super) fn add_rows(
    isa: Isa,
    (sums, into): (&mut [u64], Columns),
    (terms, out_of): (&[u64], Columns),
    mapping: Mapping,
) {
    let states = terms.len() / (out_of.span * out_of.limbs);
    match (into.limbs, out_of.limbs) {
        (1, 1) => isa.run(
            #[inline(always)]
            || {
                mapping.for_each(
                    states,
                    #[inline(always)]
                    |from, to| {
                        let pairs = sums[into.of(to)].iter_mut().zip(&terms[out_of.of(from)]);
                        pairs.for_each(|(sum, term)| *sum += term);
                    },
                )
            },
        ),
        // No carry leaves a number, so a row adds as one long number. Short ones add faster side by side.
        (limbs @ 5.., fewer) if limbs == fewer => mapping.for_each(states, |from, to| {
            add_number(&mut sums[into.of(to)], &terms[out_of.of(from)])
        }),
        (limbs, fewer) => mapping.for_each(states, |from, to| {
            add(
                (&mut sums[into.of(to)], limbs),
                (&terms[out_of.of(from)], fewer),
                Mapping::Identity,
                Next::new(terms, terms),
            )
        }),
    }
}

fn add_fixed<const SUM: usize, const TERM: usize>(
    sums: &mut [u64],
    terms: &[u64],
    mapping: Mapping,
    next: Next,
) {
    let (sums, terms) = (sums.as_chunks_mut::<SUM>().0, terms.as_chunks::<TERM>().0);
    match mapping {
        Mapping::Identity => {
            for (at, (sums, terms)) in (0..).step_by(8).zip(sums.chunks_mut(8).zip(terms.chunks(8)))
            {
                (0..SUM)
                    .for_each(|line| next.fetch::<u64>(at * TERM + 8 * line, at * SUM + 8 * line));
                sums.iter_mut().zip(terms).for_each(|(sum, term)| add_number(sum, term));
            }
        }
        Mapping::Pairs { from, to } => {
            for (&from, &to) in from.iter().zip(to) {
                next.fetch::<u64>(from as usize * TERM, to as usize * SUM);
                add_number(&mut sums[to as usize], &terms[from as usize]);
            }
        }
    }
}

#[inline(always)]
fn add_number(sum: &mut [u64], term: &[u64]) {
    let (low, high) = sum.split_at_mut(term.len());
    let mut carry = false;
    let mut add = |limb: &mut u64, term: u64| {
        let (partial, first) = limb.overflowing_add(term);
        let (total, second) = partial.overflowing_add(carry.into());
        (*limb, carry) = (total, first | second);
    };
    // Four at a time, so that the carry can stay in the processor's flag.
    let ((fours, rest), (term_fours, term_rest)) =
        (low.as_chunks_mut::<4>(), term.as_chunks::<4>());
    for (four, terms) in fours.iter_mut().zip(term_fours) {
        (0..4).for_each(|at| add(&mut four[at], terms[at]));
    }
    rest.iter_mut().zip(term_rest).for_each(|(limb, &term)| add(limb, term));
    high.iter_mut().for_each(|limb| add(limb, 0));
    debug_assert!(!carry, "the sum was given too few limbs");
}
