//! A count as a weighted sum of the counts of exact covers.

use num_bigint::{BigInt, BigUint};

use super::model::Placements;
use super::packer;
use super::search::Search;
use super::symmetry::{burnside_terms, fixed_tilings};
use crate::cover::{self, Cover, Engine};
use crate::search::Stop;
use crate::search::run::{Part, Shard};

/// One cover of the sum.
pub(super) struct Term {
    pub cover: Cover,
    pub weight: i64,
    /// Whether one piece has been left few placements, so that a search should start with it.
    has_pivot: bool,
}

type VisitTerm<'a> = &'a mut dyn FnMut(Term) -> Result<(), Stop>;

impl Search<'_> {
    pub fn count(self) -> Result<BigUint, Stop> {
        let sum = self.sum(|term| {
            // The engines can check their own counts.
            let may_pack = self.engine == Engine::Auto && !self.run.is_verifying();
            if may_pack && let Some(count) = packer::count(&term.cover, term.has_pivot, self.run)? {
                return Ok(count.into());
            }
            cover::count(&term.cover, self.engine, self.run)
        })?;
        debug_assert_eq!(&sum % self.divisor(), BigInt::ZERO);
        Ok(sum.magnitude() / self.divisor())
    }

    /// The same sum over this shard's part of each cover.
    pub fn count_shard(self, shard: Shard) -> Result<Part, Stop> {
        let Self { puzzle, supply, engine, run, .. } = self;
        // With a term to subtract, one shard's part could be less than nothing.
        if self.distinct && burnside_terms(puzzle, supply, run)?.iter().any(|term| term.2 < 0) {
            run.meter().remark("this count does not divide, so every shard does all of it");
            let ranks = shard.ranks(&self.count()?);
            return Ok(Part::new(ranks.end - ranks.start, "ranks"));
        }
        let mut cut = String::new();
        let sum = self.sum(|term| {
            let part = cover::count_shard(&term.cover, engine, run, shard)?;
            cut += &format!("{:x} {};", term.cover.fingerprint("term").value(), part.cut);
            Ok(part.count)
        })?;
        Ok(Part { count: sum.into_parts().1, divisor: self.divisor(), cut })
    }

    /// What the sum has to be divided by.
    pub fn divisor(self) -> u64 {
        if self.distinct { self.puzzle.symmetries.len() as u64 } else { 1 }
    }

    fn sum(self, mut count: impl FnMut(&Term) -> Result<BigUint, Stop>) -> Result<BigInt, Stop> {
        let (mut sum, mut figures, meter) = (BigInt::ZERO, None, self.run.meter());
        self.each_term(&mut |term| {
            sum += BigInt::from(count(&term)?) * term.weight;
            figures.get_or_insert_with(|| meter.notes());
            Ok(())
        })?;
        figures.into_iter().flatten().for_each(|(name, value)| meter.note(name, value));
        Ok(sum)
    }

    /// The largest comes first. Its figures are the ones reported, and its progress is a fair guide
    /// to the whole.
    pub fn each_term(self, visit: VisitTerm) -> Result<(), Stop> {
        let Self { puzzle, run, .. } = self;
        if !self.distinct {
            return self.each_part(1, true, visit);
        }
        for (symmetry, supply, weight) in burnside_terms(puzzle, self.supply, run)? {
            if symmetry == 0 {
                Search { supply: &supply, ..self }.each_part(
                    weight,
                    supply == self.supply,
                    visit,
                )?;
                continue;
            }
            let placements = Placements::new(puzzle, &supply, run)?;
            let fixed =
                fixed_tilings(puzzle, &supply, &puzzle.symmetries[symmetry], &placements.list);
            fixed.map_or(Ok(()), |cover| visit(Term { cover, weight, has_pivot: false }))?;
        }
        Ok(())
    }

    /// The terms of `times` the number of all tilings, with the symmetry broken as far as it can be.
    fn each_part(self, times: i64, explain: bool, visit: VisitTerm) -> Result<(), Stop> {
        let Some(mut placements) = self.placements(explain)? else { return Ok(()) };
        let mut parts = vec![(std::mem::take(&mut placements.list), self.group(), 1)];
        while let Some((placements, group, copies)) = parts.pop() {
            let Some(fold) = self.fold(&placements, group) else {
                let has_pivot = copies > 1;
                let cover = self.model(placements, has_pivot).cover;
                visit(Term { cover, weight: times * copies as i64, has_pivot })?;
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
