//! The verbs, written once over all the kinds.

use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::remainder::count_modulo;
use super::text::{Lines, Picked};
use super::tree::PickTree;
use super::{Choices, Kind, Subsets};
use crate::families::pace::Pace;
use crate::families::{Solver, Visit};
use crate::search::run::Fingerprint;
use crate::search::{Order, Random, Run, Stop, Tree};

impl Solver for Choices {
    fn count_answers(&self, run: &Run) -> Result<BigUint, Stop> {
        let count = self.kind.numbering().count(run)?;
        if run.is_verifying() {
            let prime = run.prime();
            let remainder = count_modulo(&self.kind, prime, run)?;
            run.compare(&count, remainder, prime, "modular arithmetic")?;
        }
        Ok(count)
    }

    fn list_answers(&self, run: &Run, visit: Visit) -> Result<(), Stop> {
        self.list_from(run, &BigUint::ZERO, visit)
    }

    fn list_from(&self, run: &Run, skip: &BigUint, visit: Visit) -> Result<(), Stop> {
        let Some(first) = self.unrank(skip, run)? else { return Ok(()) };
        let (mut pace, mut outcome) = (Pace::new(run), Ok(()));
        let _ = self.kind.walk(first, |numbers, _| {
            visit(&Picked { numbers, names: &self.names })?;
            outcome = pace.answer(numbers.len());
            go_on(outcome.is_ok())
        });
        outcome
    }

    fn write_in_bulk(
        &self,
        run: &Run,
        skip: &BigUint,
        limit: Option<u64>,
        write: &mut dyn FnMut(&[u8]) -> ControlFlow<()>,
    ) -> Result<bool, Stop> {
        let first = self.unrank(skip, run)?.filter(|_| limit != Some(0));
        let (Some(first), Some(longest)) = (first, self.kind.numbering().longest()) else {
            return Ok(true);
        };
        let (mut lines, limit) = (Lines::new(&self.names, longest), limit.unwrap_or(u64::MAX));
        let (mut written, mut reported, mut outcome) = (0, 0, Ok(true));
        let mut flush = |lines: &mut Lines, written: u64| {
            let flow = write(lines.take());
            let answers = written - std::mem::replace(&mut reported, written);
            run.meter().add_answers(answers);
            outcome = run.spend(answers).map(|()| true);
            go_on(flow.is_continue() && outcome.is_ok())
        };
        let _ = self.kind.walk(first, |numbers, kept| {
            lines.push(numbers, kept);
            written += 1;
            if lines.is_full() {
                flush(&mut lines, written)?;
            }
            go_on(written < limit)
        });
        if !lines.is_empty() {
            let _ = flush(&mut lines, written);
        }
        outcome
    }

    fn sample_answers(
        &self,
        run: &Run,
        mut draws: u64,
        random: &mut Random,
        visit: Visit,
    ) -> Result<(), Stop> {
        if draws == 0 || !self.can_answer()? {
            return Ok(());
        }
        let mut outcome = Ok(());
        self.kind.numbering().draw(run, random, &mut |numbers| {
            visit(&Picked { numbers, names: &self.names })?;
            (draws, outcome) = (draws - 1, run.spend(numbers.len() as u64));
            go_on(draws > 0 && outcome.is_ok())
        })?;
        outcome
    }

    fn fingerprint(&self) -> Fingerprint {
        let (name, sizes): (_, &[&[usize]]) = match &self.kind {
            Kind::Combinations(kind) => ("combinations", &[&[kind.n, kind.k]]),
            Kind::Permutations(kind) => ("permutations", &[&[kind.n, kind.k]]),
            Kind::BagCombinations(kind) => ("combinations", &[&kind.bag.0, &[kind.k]]),
            Kind::BagPermutations(kind) => ("permutations", &[&kind.bag.0, &[kind.k]]),
            Kind::Subsets(Subsets::Distinct(n)) => ("subsets", &[&[*n]]),
            Kind::Subsets(Subsets::Of(bag)) => ("subsets", &[&bag.0, &[]]),
            Kind::Products(kind) => ("products", &[&kind.0]),
            Kind::Partitions(kind) => ("partitions", &[&[kind.0]]),
        };
        let sized = sizes.iter().fold(Fingerprint::new(name), |print, sizes| {
            print.numbers(sizes.iter().map(|&size| size as u64))
        });
        self.names.0.iter().flatten().fold(sized, |print, name| print.text(name))
    }

    fn tree(&self, order: Order) -> Option<Box<dyn Tree + '_>> {
        let has_order = order == Order::Canonical || self.kind.numbering().unpicked(&[]).is_some();
        has_order.then(|| Box::new(PickTree::new(self, order)) as _)
    }
}

fn go_on(wanted: bool) -> ControlFlow<()> {
    if wanted { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
}
