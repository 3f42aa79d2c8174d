//! Listing and sampling: one cover is searched, and each of its answers stands for some tilings.

use std::ops::ControlFlow;

use super::answer::Tiling;
use super::lettering::Lettering;
use super::model::Model;
use super::puzzle::Placement;
use super::search::Search;
use super::symmetry::{Classes, Fold};
use crate::cover;
use crate::families::Visit;
use crate::search::run::Shard;
use crate::search::{Random, Stop};

impl Search<'_> {
    /// Lists all the tilings, or one shard of them.
    pub fn list(self, shard: Option<Shard>, visit: Visit) -> Result<(), Stop> {
        let Some(mut placements) = self.placements(true)? else { return Ok(()) };
        let (model, fold) = self.folded_model(std::mem::take(&mut placements.list));
        let mut unfolding = Unfolding::new(self, &model, fold.as_ref());
        let lettering = &Lettering::new(self.puzzle, self.supply);
        let relay: cover::Visit = &mut |options| {
            let mut tilings = unfolding.tilings(options).iter();
            tilings.try_for_each(|placements| visit(&Tiling { lettering, placements }))
        };
        match shard {
            Some(shard) => cover::list_shard(&model.cover, self.engine, self.run, shard, relay),
            None => cover::list(&model.cover, self.engine, self.run, relay),
        }
    }

    /// Draws answers of the cover, and one of `most` places in what each stands for. An empty
    /// place is drawn again, so every tiling has the same chance.
    pub fn sample(self, draws: u64, random: &mut Random, visit: Visit) -> Result<(), Stop> {
        let Some(mut placements) = self.placements(true)? else { return Ok(()) };
        let (model, fold) = self.folded_model(std::mem::take(&mut placements.list));
        let mut unfolding = Unfolding::new(self, &model, fold.as_ref());
        let lettering = &Lettering::new(self.puzzle, self.supply);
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
                if let Some(placements) =
                    unfolding.tilings(options).get(places.below(most) as usize)
                {
                    let flow = visit(&Tiling { lettering, placements });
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

    fn folded_model(&self, placements: Vec<Placement>) -> (Model, Option<Fold<'_>>) {
        match self.fold(&placements, self.group()) {
            Some(fold) => (self.model(fold.restrict(&placements, |_| true), true), Some(fold)),
            None => (self.model(placements, false), None),
        }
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
                let Some(canonical) = classes.canonical_if_elected(tiling, is_met) else {
                    return &[];
                };
                *tiling = canonical;
                1
            }
            (None, Some(fold)) => 1 + fold.unfold(tiling, images),
            (None, None) => 1,
        };
        &self.tilings[..count]
    }
}
