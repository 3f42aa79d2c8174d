//! A count as a weighted sum of the counts of exact covers.

use super::costs::Statistic;
use super::model::Placements;
use super::puzzle::Placement;
use super::search::Search;
use super::symmetry::{Group, Unchanged, Union, burnside_terms, fixed_tilings};
use crate::cover::{self, Outlook, Sharing, Term, WeightedSum};
use crate::search::{Rule, Scores, Shard, Stop};

type VisitTerm<'a> = &'a mut dyn FnMut(Term) -> Result<(), Stop>;

impl WeightedSum for Search<'_> {
    fn divisor(&self) -> u64 {
        if self.distinct { self.puzzle.symmetries.len() as u64 } else { 1 }
    }

    fn each_term(&self, sharing: Option<&Sharing>, visit: VisitTerm) -> Result<(), Stop> {
        let Self { puzzle, run, .. } = *self;
        let union =
            if sharing.is_some() && self.subtracts()? { Union::Disjoint } else { Union::Signed };
        for Unchanged { symmetry, supply, weight } in self.supplies(union)? {
            if symmetry == 0 {
                let is_given = supply == self.supply;
                Search { supply: &supply, ..*self }.each_part(weight, is_given, sharing, visit)?;
                continue;
            }
            let placements = Placements::new(puzzle, &supply, run)?;
            let fixed =
                fixed_tilings(puzzle, &supply, &puzzle.symmetries[symmetry], &placements.list);
            if let Some((cover, pieces)) = fixed {
                visit(Term {
                    cover,
                    weight,
                    scores: self.scores_of(pieces.into_iter()),
                    team: None,
                })?;
            }
        }
        Ok(())
    }

    /// Disjoint supplies have more copies to keep count of, which costs a sweep dearly.
    fn divides(&self) -> Result<bool, Stop> {
        Ok(!self.subtracts()? || self.is_walked()?)
    }
}

impl Search<'_> {
    /// The scores of options that each place so many pieces of a kind.
    fn scores_of(self, options: impl Iterator<Item = (usize, u32)>) -> Vec<i64> {
        let Some(Statistic::OfKinds(Scores { values, rule })) = self.scores else {
            return Vec::new();
        };
        let most = if matches!(rule, Rule::Union(_)) { 1 } else { u32::MAX };
        options.map(|(kind, pieces)| values[kind] * i64::from(pieces.min(most))).collect()
    }

    fn subtracts(self) -> Result<bool, Stop> {
        Ok(self.supplies(Union::Signed)?.iter().any(|term| term.weight < 0))
    }

    /// Whether a count of all the tilings would be more than sweeps.
    fn is_walked(self) -> Result<bool, Stop> {
        let (run, mut is_walked) = (&self.run.aside(), false);
        let is_walk = |outlook: &Outlook| matches!(outlook, Outlook::Walk(_));
        Search { run, ..self }.each_part(1, false, None, &mut |Term { cover, .. }| {
            is_walked = is_walked || cover::outlook(&cover, self.engine, run)?.iter().any(is_walk);
            Ok(())
        })?;
        Ok(is_walked)
    }

    /// The sum, before each of its terms is made into covers.
    fn supplies(self, union: Union) -> Result<Vec<Unchanged>, Stop> {
        if self.distinct {
            return burnside_terms(self.puzzle, self.supply, union, self.run);
        }
        Ok(vec![Unchanged { symmetry: 0, supply: self.supply.to_vec(), weight: 1 }])
    }

    /// The terms of `times` the number of all tilings, with the symmetry broken as far as it can be.
    fn each_part(
        self,
        times: i64,
        explain: bool,
        sharing: Option<&Sharing>,
        visit: VisitTerm,
    ) -> Result<(), Stop> {
        let Some(mut placements) = self.placements(explain)? else { return Ok(()) };
        let (team, placements) =
            (sharing.map(|sharing| sharing.shard), std::mem::take(&mut placements.list));
        let whole = Branch { placements, group: self.group(), copies: 1, share: 1.0, team };
        self.each_branch(whole, times, sharing, visit)
    }

    fn each_branch(
        self,
        branch: Branch,
        times: i64,
        sharing: Option<&Sharing>,
        visit: VisitTerm,
    ) -> Result<(), Stop> {
        let Branch { placements, group, copies, share, team } = branch;
        let Some(fold) = self.fold(&placements, &group) else {
            let score =
                |it: &Statistic| placements.iter().map(|&at| it.of(self.puzzle, at)).collect();
            let scores = self.scores.map_or(Vec::new(), score);
            let cover = self.model(placements, copies > 1).cover;
            return visit(Term { cover, weight: times * copies as i64, scores, team });
        };
        let mut next = 0;
        for group in fold.stabilisers() {
            let share = share * fold.share(&group);
            let team =
                sharing.zip(team).map(|(sharing, among)| sharing.team(share, among, &mut next));
            if team == Some(None) {
                continue;
            }
            let placements = fold.restrict(&placements, |of_pivot| *of_pivot == group);
            let (copies, team) = (copies * fold.group.len() / group.len(), team.flatten());
            self.each_branch(
                Branch { placements, group, copies, share, team },
                times,
                sharing,
                visit,
            )?;
        }
        Ok(())
    }
}

/// The tilings by some `placements`, which are closed under `group`, and each of which stands for `copies`.
struct Branch {
    placements: Vec<Placement>,
    group: Group,
    copies: usize,
    /// Roughly its part of the whole work, and this shard's place among those that do it.
    share: f64,
    team: Option<Shard>,
}
