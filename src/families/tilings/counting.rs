//! A count as a weighted sum of the counts of exact covers.

use num_bigint::{BigInt, BigUint};

use super::model::Placements;
use super::search::Search;
use super::symmetry::{Unchanged, Union, burnside_terms, fixed_tilings};
use crate::cover::{self, Cover, Outlook};
use crate::search::Stop;
use crate::search::run::{Part, Shard};

/// One cover of the sum.
pub(super) struct Term {
    pub cover: Cover,
    pub weight: i64,
}

type VisitTerm<'a> = &'a mut dyn FnMut(Term) -> Result<(), Stop>;

impl Search<'_> {
    pub fn count(self) -> Result<BigUint, Stop> {
        let sum =
            self.sum(Union::Signed, |term| cover::count(&term.cover, self.engine, self.run))?;
        debug_assert_eq!(&sum % self.divisor(), BigUint::ZERO);
        Ok(sum / self.divisor())
    }

    /// The same sum over this shard's part of each cover. Were a term subtracted, a shard's part
    /// could be less than nothing, so the terms are of disjoint supplies.
    pub fn count_shard(self, shard: Shard) -> Result<Part, Stop> {
        let Self { engine, run, .. } = self;
        let subtracts = self.supplies(Union::Signed)?.iter().any(|term| term.weight < 0);
        // Disjoint supplies have more copies to keep count of, which costs a sweep dearly.
        if subtracts && !self.is_walked()? {
            return Part::left_to_the_first(shard, run, || self.count());
        }
        let mut cut = String::new();
        let count = self.sum(if subtracts { Union::Disjoint } else { Union::Signed }, |term| {
            let part = cover::count_shard(&term.cover, engine, run, shard)?;
            cut += &format!("{:x} {};", term.cover.fingerprint("term").value(), part.cut);
            Ok(part.count)
        })?;
        Ok(Part { divisor: self.divisor(), ..Part::new(count, cut) })
    }

    /// Whether a count of all the tilings would be more than sweeps.
    fn is_walked(self) -> Result<bool, Stop> {
        let (run, mut is_walked) = (&self.run.aside(), false);
        let is_walk = |outlook: &Outlook| matches!(outlook, Outlook::Walk(_));
        Search { run, ..self }.each_part(1, false, &mut |term| {
            is_walked =
                is_walked || cover::outlook(&term.cover, self.engine, run)?.iter().any(is_walk);
            Ok(())
        })?;
        Ok(is_walked)
    }

    /// What the sum has to be divided by.
    pub fn divisor(self) -> u64 {
        if self.distinct { self.puzzle.symmetries.len() as u64 } else { 1 }
    }

    fn sum(
        self,
        union: Union,
        mut count: impl FnMut(&Term) -> Result<BigUint, Stop>,
    ) -> Result<BigUint, Stop> {
        let (mut sum, mut figures, meter) = (BigInt::ZERO, None, self.run.meter());
        self.each_term(union, &mut |term| {
            sum += BigInt::from(count(&term)?) * term.weight;
            figures.get_or_insert_with(|| meter.notes());
            Ok(())
        })?;
        figures.into_iter().flatten().for_each(|(name, value)| meter.note(name, value));
        Ok(sum.try_into().expect("a count, or a sum with nothing subtracted"))
    }

    /// The largest comes first. Its figures are the ones reported, and its progress is a fair guide
    /// to the whole.
    pub fn each_term(self, union: Union, visit: VisitTerm) -> Result<(), Stop> {
        let Self { puzzle, run, .. } = self;
        for Unchanged { symmetry, supply, weight } in self.supplies(union)? {
            if symmetry == 0 {
                let is_given = supply == self.supply;
                Search { supply: &supply, ..self }.each_part(weight, is_given, visit)?;
                continue;
            }
            let placements = Placements::new(puzzle, &supply, run)?;
            let fixed =
                fixed_tilings(puzzle, &supply, &puzzle.symmetries[symmetry], &placements.list);
            fixed.map_or(Ok(()), |cover| visit(Term { cover, weight }))?;
        }
        Ok(())
    }

    /// The sum, before each of its terms is made into covers.
    fn supplies(self, union: Union) -> Result<Vec<Unchanged>, Stop> {
        if self.distinct {
            return burnside_terms(self.puzzle, self.supply, union, self.run);
        }
        Ok(vec![Unchanged { symmetry: 0, supply: self.supply.to_vec(), weight: 1 }])
    }

    /// The terms of `times` the number of all tilings, with the symmetry broken as far as it can be.
    fn each_part(self, times: i64, explain: bool, visit: VisitTerm) -> Result<(), Stop> {
        let Some(mut placements) = self.placements(explain)? else { return Ok(()) };
        let mut parts = vec![(std::mem::take(&mut placements.list), self.group(), 1)];
        while let Some((placements, group, copies)) = parts.pop() {
            let Some(fold) = self.fold(&placements, group) else {
                let cover = self.model(placements, copies > 1).cover;
                visit(Term { cover, weight: times * copies as i64 })?;
                continue;
            };
            for stabiliser in fold.stabilisers().into_iter().rev() {
                let part = fold.restrict(&placements, |of_pivot| of_pivot == stabiliser);
                parts.push((part, stabiliser, copies * fold.group.len() / stabiliser.len()));
            }
        }
        Ok(())
    }
}
