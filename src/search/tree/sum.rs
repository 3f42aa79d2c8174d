//! A long sum as a tree of one level, so that it has a tree's threads and checkpoint.

use std::io::{self, Read};
use std::ops::Range;

use num_bigint::BigUint;

use super::{Level, Start, Tally, Task, Tree, Walk, count};
use crate::search::run::wire::{ReadWire, nonsense};
use crate::search::run::{Fingerprint, Shard};
use crate::search::{Count, Run, Stop};

/// Numbered terms, each of the same cost. Only their whole sum is a count.
pub(crate) trait Terms: Sync {
    fn count(&self) -> u64;

    /// The most terms to add in one call: a fraction of a second's work.
    fn batch(&self) -> u64;

    /// Sums are right only modulo this, which is more than the count.
    fn modulus(&self) -> BigUint;

    /// The nodes that each term counts as.
    fn nodes(&self) -> u64;

    /// The bytes that a call of `sum` takes.
    fn workspace(&self) -> u64 {
        0
    }

    fn sum(&self, terms: Range<u64>, run: &Run) -> Result<BigUint, Stop>;
}

/// The sum of the shard's even stretch of the terms.
pub(crate) fn add_up(
    terms: &dyn Terms,
    shard: Shard,
    job: impl FnOnce() -> Fingerprint,
    run: &Run,
) -> Result<BigUint, Stop> {
    let Range { start, end } = shard.stretch(terms.count());
    let sum = Sum { terms, start, end, run };
    Ok(count(&sum, Start::at_the_root(), job, run)? % terms.modulus())
}

#[derive(Clone, Copy)]
struct Sum<'a> {
    terms: &'a dyn Terms,
    start: u64,
    end: u64,
    run: &'a Run,
}

impl<'a> Walk for Sum<'a> {
    type Tree = Batches<'a>;
    type Choice = ();
    type Numbering = ();

    fn tree(&self) -> Batches<'a> {
        // The first batches are short, so that threads start soon and an estimate sees the pace.
        let batch = self.terms.batch().div_ceil(4) as usize;
        Batches { sum: *self, batch, added: Ok(BigUint::ZERO) }
    }

    fn workspace(&self) -> u64 {
        self.terms.workspace()
    }

    fn chosen(_: &Batches) -> impl Iterator<Item = ()> {
        std::iter::empty()
    }

    /// It holds the next term, and the sum before it.
    fn read_version_1(&self, input: &mut dyn Read, _: Start) -> io::Result<Start> {
        let (next, before) = (input.read_number()?, input.read_big()?);
        if !(self.start..self.end).contains(&next) {
            return Err(nonsense());
        }
        let [next, all] = [next, self.end].map(|term| (term - self.start) as usize);
        let rest = Task::new(vec![Level::taking(0, 1), Level { next, ..Level::whole(all) }]);
        Ok(Start { answers: before.into(), tasks: vec![rest] })
    }
}

struct Batches<'a> {
    sum: Sum<'a>,
    batch: usize,
    added: Result<BigUint, Stop>,
}

impl Tree for Batches<'_> {
    fn branches(&mut self) -> usize {
        (self.sum.end - self.sum.start) as usize
    }

    fn descend(&mut self, _: usize) {}

    fn ascend(&mut self) {}

    fn is_answer(&self) -> bool {
        false
    }

    /// Passes the next few terms too. They make a whole slice.
    fn dive(&mut self, _: u64, levels: &mut Vec<Level>) -> Option<Tally> {
        let (Sum { terms, start, run, .. }, level) = (self.sum, levels.get_mut(1)?);
        let first = level.next - 1;
        level.next = level.end.min(first + self.batch);
        self.added = terms.sum(start + first as u64..start + level.next as u64, run);
        self.batch = (2 * self.batch).min(terms.batch() as usize);
        let nodes = (level.next - first) as u64 * terms.nodes();
        Some(Tally { answers: 0, nodes, work: super::SLICE.full })
    }

    fn settle(&mut self, _: &Run) -> Result<Count, Stop> {
        std::mem::replace(&mut self.added, Ok(BigUint::ZERO)).map(Count::from)
    }
}
