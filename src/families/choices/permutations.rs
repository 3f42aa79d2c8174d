//! Arranging `k` of `n` distinct things.

use std::ops::ControlFlow;

use num_bigint::BigUint;
use rustc_hash::FxHashSet;

use super::Combinations;
use super::arithmetic::{mixed_digits, product};
use super::kind::{Numbering, Numbers, Visitor};
use crate::search::{Random, Run, Stop, Visit};

#[derive(Clone, Debug)]
pub(super) struct Permutations {
    pub n: usize,
    pub k: usize,
}

impl Permutations {
    #[inline]
    pub fn walk(&self, mut row: Vec<usize>, visit: impl Visitor) -> ControlFlow<()> {
        let used: FxHashSet<usize> = row.iter().copied().collect();
        if self.n - self.k > self.k + (1 << 20) {
            return self.walk_sparsely(row, used, visit);
        }
        row.extend((0..self.n).filter(|number| !used.contains(number)));
        walk_arrangements(&mut row, self.k, visit)
    }

    /// For when the unused numbers are too many to hold.
    fn walk_sparsely(
        &self,
        mut row: Vec<usize>,
        mut used: FxHashSet<usize>,
        mut visit: impl Visitor,
    ) -> ControlFlow<()> {
        let mut kept = 0;
        loop {
            visit(&row, kept)?;
            let raised = loop {
                let Some(last) = row.pop() else { return ControlFlow::Continue(()) };
                used.remove(&last);
                if let Some(raised) = (last + 1..self.n).find(|&number| used.insert(number)) {
                    break raised;
                }
            };
            kept = row.len();
            row.push(raised);
            row.extend((0..self.n).filter(|&number| used.insert(number)).take(self.k - row.len()));
        }
    }

    /// The choices at each position.
    fn bases(&self) -> impl DoubleEndedIterator<Item = usize> + ExactSizeIterator {
        (0..self.k).map(|at| self.n - at)
    }
}

/// Visits the first `k` of `row`, and each later arrangement of `k` of its numbers, which may
/// repeat. The numbers past the first `k` must be in increasing order, and are kept so.
#[inline]
pub(super) fn walk_arrangements(
    row: &mut [usize],
    k: usize,
    mut visit: impl Visitor,
) -> ControlFlow<()> {
    let (last, mut kept) = (k - 1, 0);
    loop {
        visit(&row[..k], kept)?;
        // Without spare numbers there is no inner loop, so three distinct last ones make one.
        if let [.., a, b, c] = *row
            && row.len() == k
            && a < b
            && b < c
        {
            for (tail, moved) in
                [([a, c, b], 2), ([b, a, c], 3), ([b, c, a], 2), ([c, a, b], 3), ([c, b, a], 2)]
            {
                row[k - 3..].copy_from_slice(&tail);
                visit(row, k - moved)?;
            }
        }
        for spare in k..row.len() {
            if row[spare] > row[last] {
                row.swap(last, spare);
                visit(&row[..k], last)?;
            }
        }
        row[k..].reverse();
        let Some(rising) = (0..last).rfind(|&at| row[at] < row[at + 1]) else {
            return ControlFlow::Continue(());
        };
        kept = rising;
        let (head, tail) = row.split_at_mut(rising + 1);
        tail.reverse();
        if let Some(next) = tail.iter_mut().find(|number| **number > head[rising]) {
            std::mem::swap(&mut head[rising], next);
        }
    }
}

impl Numbering for Permutations {
    fn longest(&self) -> Option<usize> {
        (self.k <= self.n).then_some(self.k)
    }

    fn count(&self, run: &Run) -> Result<BigUint, Stop> {
        if self.k > self.n { Ok(BigUint::ZERO) } else { product(self.bases(), run) }
    }

    fn contains(&self, answer: &[usize]) -> bool {
        let mut used = FxHashSet::default();
        answer.len() == self.k
            && answer.iter().all(|&number| number < self.n && used.insert(number))
    }

    fn rank(&self, answer: &[usize], run: &Run) -> Result<BigUint, Stop> {
        let (mut rank, mut used) = (BigUint::ZERO, Vec::new());
        for (&number, base) in answer.iter().zip(self.bases()) {
            run.spend(1)?;
            let lower = used.partition_point(|&other| other < number);
            used.insert(lower, number);
            rank = rank * base + (number - lower);
        }
        Ok(rank)
    }

    fn unrank(&self, rank: BigUint, run: &Run) -> Result<Option<Vec<usize>>, Stop> {
        let Some(mut row) = mixed_digits(rank, self.bases(), run)? else { return Ok(None) };
        // Leading zeros take the least numbers. Each later digit counts those still unused.
        let unmoved = row.iter().take_while(|&&digit| digit == 0).count();
        for at in (unmoved..self.k).rev() {
            run.spend(1)?;
            let digit = row[at];
            row[at + 1..].iter_mut().for_each(|later| *later += usize::from(*later >= digit));
        }
        row.iter_mut().enumerate().for_each(|(at, number)| *number += at.min(unmoved));
        Ok(Some(row))
    }

    fn draw(&self, _: &Run, random: &mut Random, drawn: Visit<[usize]>) -> Result<(), Stop> {
        let (n, k) = (self.n, self.k);
        loop {
            let mut row =
                if k == n { (0..n).collect() } else { Combinations { n, k }.random(random) };
            random.shuffle(&mut row);
            if drawn(&row).is_break() {
                return Ok(());
            }
        }
    }

    fn next_numbers(&self, prefix: &[usize]) -> Numbers {
        let is_open = prefix.len() < self.k && self.k <= self.n;
        Numbers::within(0..self.n).except(prefix.iter().copied()).when(is_open)
    }
}
