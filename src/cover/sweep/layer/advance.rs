//! One step: from a layer to the next, on all threads.

use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::purse::Purse;
use super::recipe::{ROOM_PER_STATE, Recipe};
use super::schedule::{Batch, schedule};
use super::{Block, Layer, Pattern, Shape, Ways};
use crate::cover::sweep::step::Step;
use crate::search::run::Reservation;
use crate::search::vector::Isa;
use crate::search::{Run, Stop, lock};

/// The blocks of a batch, made.
struct Made {
    shape: Arc<Shape>,
    blocks: Vec<u32>,
    ways: Vec<Arc<Ways>>,
}

/// What the threads of a step share.
struct Workshop<'a> {
    run: &'a Run,
    parallel: bool,
    grain: usize,
    held: &'a Mutex<Reservation>,
    /// The new shapes, by the hash of their keys.
    shapes: Mutex<FxHashMap<u64, Arc<Shape>>>,
}

impl Layer {
    /// The layer that `step` makes of this one, without the keys that match a `dead` pattern. Each
    /// old block is freed once the blocks it feeds are made.
    pub fn advance(
        mut self,
        step: &Step,
        dead: &[Pattern],
        grain: usize,
        run: &Run,
    ) -> Result<Self, Stop> {
        let held = Mutex::new(std::mem::replace(&mut self.held, run.reserve(0)?));
        let (highs, batches) = schedule(&self, step, dead, &mut Purse::new(&held))?;
        let parallel = self.size.states > 4 * grain as u64 && run.thread_count() > 1;
        drop(self);

        let keys_merged = batches.iter().map(|batch| batch.source_states() as u64).sum();
        let workshop = Workshop { run, parallel, grain, held: &held, shapes: Mutex::default() };
        let bench = || (Recipe::new(Isa::fastest()), Purse::new(&held));
        let make =
            |(recipe, purse): &mut (Recipe, Purse), batch| workshop.make(batch, recipe, purse);
        let made: Vec<Option<Made>> = if parallel {
            run.pool()?.install(|| {
                batches.into_par_iter().map_init(bench, make).collect::<Result<_, _>>()
            })?
        } else {
            let mut bench = bench();
            batches.into_iter().map(|batch| make(&mut bench, batch)).collect::<Result<_, _>>()?
        };
        drop(workshop);

        let (mut shapes, mut numbers) = (Vec::new(), FxHashMap::default());
        let (mut blocks, mut kept_highs) = (Vec::with_capacity(highs.len()), Vec::new());
        for made in made.into_iter().flatten() {
            let shape = *numbers.entry(Arc::as_ptr(&made.shape)).or_insert_with(|| {
                shapes.push(made.shape);
                shapes.len() as u32 - 1
            });
            let mut ways = made.ways.into_iter();
            for block in made.blocks {
                kept_highs.extend_from_slice(highs.key(block as usize));
                blocks.push(Block { shape, ways: ways.next() });
            }
        }
        let held = held.into_inner().unwrap_or_else(PoisonError::into_inner);
        Ok(Self { keys_merged, ..Self::new(step.words - 1, kept_highs, blocks, shapes, held)? })
    }
}

impl Layer {
    /// The same states, with blocks of equal high words made one.
    pub fn merged(self, run: &Run) -> Result<Self, Stop> {
        let step = Step::identity(self.high_words + 1);
        self.advance(&step, &[], Self::ONE_THREAD, run)
    }
}

impl Batch {
    fn source_states(&self) -> usize {
        self.sources.iter().map(|(shape, _)| shape.keys.len()).sum()
    }
}

impl Workshop<'_> {
    /// `None` if no state survives.
    fn make(
        &self,
        batch: Batch,
        recipe: &mut Recipe,
        purse: &mut Purse,
    ) -> Result<Option<Made>, Stop> {
        self.run.check()?;
        let room = ROOM_PER_STATE * batch.source_states() as u64;
        purse.take(room)?;
        let Batch { sources, dead, blocks, ways } = batch;
        recipe.work_out(&sources, &dead, !ways.is_empty());
        let source_count = sources.len();
        for (shape, _) in sources {
            purse.give_back(Arc::into_inner(shape).map_or(0, |shape| shape.bytes()));
        }
        let made = if recipe.keys.is_empty() {
            ways.into_iter()
                .filter_map(Arc::into_inner)
                .for_each(|ways| purse.give_back(ways.bytes()));
            None
        } else {
            let ways = self.follow(recipe, ways, source_count, purse)?;
            Some(Made { shape: self.intern(&recipe.keys, purse)?, blocks, ways })
        };
        purse.give_back(room);
        Ok(made)
    }

    /// Makes one block from each `source_count` of `ways`.
    fn follow(
        &self,
        recipe: &Recipe,
        mut ways: Vec<Arc<Ways>>,
        source_count: usize,
        purse: &mut Purse,
    ) -> Result<Vec<Arc<Ways>>, Stop> {
        let block_count = ways.len() / source_count;
        if self.parallel && block_count > 1 && ways.len() * recipe.keys.len() > 8 * self.grain {
            let later = ways.split_off(block_count / 2 * source_count);
            let (earlier, later) = rayon::join(
                || self.follow(recipe, ways, source_count, purse),
                || self.follow(recipe, later, source_count, &mut Purse::new(self.held)),
            );
            return Ok(earlier?.into_iter().chain(later?).collect());
        }
        let mut ways = ways.into_iter();
        let mut sources = Vec::with_capacity(source_count);
        let make = |_| {
            sources.extend(ways.by_ref().take(source_count));
            let most = (8 * recipe.limbs(&sources) * recipe.keys.len()) as u64;
            purse.take(most)?;
            let (sum, freed) = recipe.follow(&mut sources);
            purse.give_back(most + freed - sum.bytes());
            Ok(sum)
        };
        (0..block_count).map(make).collect()
    }

    /// The one shape with these keys.
    fn intern(&self, keys: &[u64], purse: &mut Purse) -> Result<Arc<Shape>, Stop> {
        let shapes = || lock(&self.shapes);
        let hash = Shape::digest(keys);
        let mut known = shapes().get(&hash).cloned();
        if known.as_ref().is_none_or(|known| *known.keys != *keys) {
            let shape = Arc::new(Shape::new(keys));
            purse.take(shape.bytes())?;
            let first = Arc::clone(shapes().entry(hash).or_insert_with(|| Arc::clone(&shape)));
            // Another thread may have come first; and two shapes may share a hash.
            known = Some(if Arc::ptr_eq(&first, &shape) || first == shape { first } else { shape });
        }
        Ok(known.expect("set above"))
    }
}
