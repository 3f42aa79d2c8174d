//! Counting, listing and sampling: placements are pruned, symmetry is broken, and the covers
//! that remain go to the engines.

use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::answer::Lettering;
use super::model::{Model, Placements};
use super::pruning;
use super::puzzle::{Placement, Puzzle};
use super::symmetry::{self, Classes, Fold, Group};
use crate::cover::{self, Bounds, Cover, Engine};
use crate::families::Visit;
use crate::search::{Random, Run, Stop};

#[derive(Clone, Copy)]
pub(super) struct Search<'a> {
    pub puzzle: &'a Puzzle,
    pub supply: &'a [Bounds],
    pub distinct: bool,
    pub engine: Engine,
    pub run: &'a Run,
}

impl Search<'_> {
    /// The largest cover is counted first, so that early progress is a fair guide to the whole.
    /// Its figures are the ones reported.
    pub fn count(self) -> Result<BigUint, Stop> {
        let Self { puzzle, engine, run, .. } = self;
        let mut figures = None;
        let mut count_cover = |cover: &Cover| {
            let count = cover::count(cover, engine, run)?;
            figures.get_or_insert_with(|| run.meter().notes());
            Ok(count)
        };
        let mut count_fixed = |supply: &[Bounds], symmetry: usize| {
            if symmetry == 0 {
                return Search { supply, ..self }
                    .count_all(supply == self.supply, &mut count_cover);
            }
            let placements = Placements::new(puzzle, supply, run)?;
            let symmetry = &puzzle.symmetries[symmetry];
            let cover = symmetry::fixed_tilings(puzzle, supply, symmetry, &placements.list);
            cover.map_or(Ok(BigUint::ZERO), |cover| count_cover(&cover))
        };
        let count = match self.distinct {
            true => symmetry::count_classes(puzzle, self.supply, run, &mut count_fixed),
            false => count_fixed(self.supply, 0),
        };
        figures.into_iter().flatten().for_each(|(name, value)| run.meter().note(name, value));
        count
    }

    /// Counts the tilings, symmetric copies included.
    fn count_all(
        self,
        explain: bool,
        count_cover: &mut dyn FnMut(&Cover) -> Result<BigUint, Stop>,
    ) -> Result<BigUint, Stop> {
        let Some(mut placements) = self.placements(explain)? else { return Ok(BigUint::ZERO) };
        let mut parts = vec![(std::mem::take(&mut placements.list), self.group(), 1)];
        let mut count = BigUint::ZERO;
        while let Some((placements, group, weight)) = parts.pop() {
            let Some(fold) = self.fold(&placements, group) else {
                count += count_cover(&self.model(placements, weight > 1).cover)? * weight;
                continue;
            };
            for stabiliser in fold.stabilisers().into_iter().rev() {
                let part = fold.restrict(&placements, |of_pivot| of_pivot == stabiliser);
                parts.push((part, stabiliser, weight * fold.group.len() / stabiliser.len()));
            }
        }
        Ok(count)
    }

    /// The cover that `count` solves, if it solves just one and takes its count as it is.
    pub fn only_cover(self) -> Option<Cover> {
        let placements = self.placements(false).ok()??;
        let is_plain = (!self.distinct || self.puzzle.symmetries.len() == 1)
            && Fold::choose(self.puzzle, self.supply, &placements.list, self.group()).is_none();
        is_plain.then(|| self.model(placements.list, false).cover)
    }

    pub fn list(self, visit: Visit) -> Result<(), Stop> {
        let Some(mut placements) = self.placements(true)? else { return Ok(()) };
        let (model, fold) = self.folded_model(std::mem::take(&mut placements.list));
        let mut unfolding = Unfolding::new(self, &model, fold.as_ref());
        let lettering = Lettering::new(self.puzzle, self.supply);
        cover::list(&model.cover, self.engine, self.run, &mut |options| {
            unfolding
                .tilings(options)
                .iter()
                .try_for_each(|tiling| visit(&lettering.tiling(tiling)))
        })
    }

    /// Draws answers of the cover, and one of `most` places in what each stands for. An empty
    /// place is drawn again, so every tiling has the same chance.
    pub fn sample(self, draws: u64, random: &mut Random, visit: Visit) -> Result<(), Stop> {
        let Some(mut placements) = self.placements(true)? else { return Ok(()) };
        let (model, fold) = self.folded_model(std::mem::take(&mut placements.list));
        let mut unfolding = Unfolding::new(self, &model, fold.as_ref());
        let lettering = Lettering::new(self.puzzle, self.supply);
        let folds = fold.as_ref().map_or(1, |fold| fold.group.len()) as u64;
        let most = if self.distinct { 1 } else { folds };
        let copies = if self.distinct { self.puzzle.symmetries.len() as u64 / folds } else { 1 };
        let (mut places, mut left) = (Random::new(random.word()), draws);
        // Each batch costs the engine a whole count, so the first should nearly always be enough.
        let mut batch = match (folds, copies) {
            (1, 1) => draws,
            _ => draws.saturating_add(draws / 4 + 4).saturating_mul(copies),
        };
        while left > 0 {
            let mut has_answers = false;
            cover::sample(&model.cover, self.engine, self.run, batch, random, &mut |options| {
                has_answers = true;
                if let Some(tiling) = unfolding.tilings(options).get(places.below(most) as usize) {
                    let flow = visit(&lettering.tiling(tiling));
                    left = if flow.is_break() { 0 } else { left - 1 };
                }
                if left == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            })?;
            if !has_answers {
                break;
            }
            batch = left.saturating_add(8).saturating_mul(folds * copies);
        }
        Ok(())
    }

    /// The placements that pruning leaves, or `None` if it shows that there is no tiling.
    fn placements(self, explain: bool) -> Result<Option<Placements>, Stop> {
        let mut placements = Placements::new(self.puzzle, self.supply, self.run)?;
        match pruning::prune(self.puzzle, self.supply, &mut placements.list) {
            Ok(()) => return Ok(Some(placements)),
            Err(cause) if explain => self.run.meter().remark(cause),
            Err(_) => {}
        }
        Ok(None)
    }

    fn group(self) -> Group {
        Group::all(self.puzzle).filter(|at| self.puzzle.symmetries[at].keeps(self.supply))
    }

    fn fold(&self, placements: &[Placement], group: Group) -> Option<Fold<'_>> {
        let fold = Fold::choose(self.puzzle, self.supply, placements, group)?;
        if group == self.group() {
            self.run.meter().note("symmetry", fold.describe());
        }
        Some(fold)
    }

    fn folded_model(&self, placements: Vec<Placement>) -> (Model, Option<Fold<'_>>) {
        match self.fold(&placements, self.group()) {
            Some(fold) => (self.model(fold.restrict(&placements, |_| true), true), Some(fold)),
            None => (self.model(placements, false), None),
        }
    }

    fn model(self, placements: Vec<Placement>, is_folded: bool) -> Model {
        let mut model = Model::new(self.puzzle, self.supply, placements);
        if is_folded {
            model.cover.hints.symmetries.clear();
        }
        model
    }
}

/// Turns each answer of a cover into the tilings that it stands for.
struct Unfolding<'a> {
    model: &'a Model,
    fold: Option<&'a Fold<'a>>,
    classes: Option<Classes<'a>>,
    tilings: Vec<Vec<Placement>>,
}

impl<'a> Unfolding<'a> {
    fn new(search: Search<'a>, model: &'a Model, fold: Option<&'a Fold<'a>>) -> Self {
        let classes = search.distinct.then(|| Classes::new(search.puzzle, search.supply));
        Self { model, fold, classes, tilings: vec![Vec::new(); search.puzzle.symmetries.len()] }
    }

    fn tilings(&mut self, options: &[u32]) -> &[Vec<Placement>] {
        let (tiling, images) = self.tilings.split_first_mut().expect("there is the identity");
        self.model.read_answer(options, tiling);
        let count = match (&self.classes, self.fold) {
            (Some(classes), fold) => {
                let is_met = |image: &[Placement]| fold.is_none_or(|fold| fold.holds(image));
                classes
                    .canonical_if_elected(tiling, is_met)
                    .map(|first| *tiling = first)
                    .iter()
                    .count()
            }
            (None, Some(fold)) => 1 + fold.unfold(tiling, images),
            (None, None) => 1,
        };
        &self.tilings[..count]
    }
}
