//! One step: from a layer to the next, on all threads.

use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::merge_plan::{MergePlan, ROOM_PER_STATE};
use super::reservation::LocalReservation;
use super::schedule::{Batch, schedule};
use super::{Block, Counts, KeySet, Layer, Pattern};
use crate::cover::sweep::step::Step;
use crate::search::run::Reservation;
use crate::search::vector::{Isa, prefetch};
use crate::search::{Run, Stop, lock};

/// What a batch yields.
struct NewBlocks {
    key_set: Arc<KeySet>,
    blocks: Vec<u32>,
    /// With their shifts.
    counts: Vec<(Arc<Counts>, i64)>,
}

/// What the threads of a step share.
struct Shared<'a> {
    run: &'a Run,
    parallel: bool,
    grain: usize,
    held: &'a Mutex<Reservation>,
    /// The new key sets, by the hash of their keys.
    key_sets: Mutex<FxHashMap<u64, Arc<KeySet>>>,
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
        let (highs, batches) = schedule(&self, step, dead, &mut LocalReservation::new(&held))?;
        let parallel = self.size.states > 4 * grain as u64 && run.thread_count() > 1;
        drop(self);

        let keys_merged = batches.iter().map(|batch| batch.source_states() as u64).sum();
        let shared = Shared { run, parallel, grain, held: &held, key_sets: Mutex::default() };
        let workspace =
            || (MergePlan::new(Isa::fastest(), run.scale()), LocalReservation::new(&held));
        let make = |(plan, memory): &mut (MergePlan, LocalReservation), batch| {
            shared.make(batch, plan, memory)
        };
        let made: Vec<Option<NewBlocks>> = if parallel {
            run.in_parallel(|| {
                batches.into_par_iter().map_init(workspace, make).collect::<Result<_, _>>()
            })??
        } else {
            let mut workspace = workspace();
            batches
                .into_iter()
                .map(|batch| make(&mut workspace, batch))
                .collect::<Result<_, _>>()?
        };
        drop(shared);

        let (mut key_sets, mut numbers) = (Vec::new(), FxHashMap::default());
        let (mut blocks, mut kept_highs) = (Vec::with_capacity(highs.len()), Vec::new());
        for made in made.into_iter().flatten() {
            let key_set = *numbers.entry(Arc::as_ptr(&made.key_set)).or_insert_with(|| {
                key_sets.push(made.key_set);
                key_sets.len() as u32 - 1
            });
            let mut counts = made.counts.into_iter();
            for block in made.blocks {
                kept_highs.extend_from_slice(highs.key(block as usize));
                let (counts, shift) = counts.next().unzip();
                blocks.push(Block { key_set, counts, shift: shift.unwrap_or(0) });
            }
        }
        let held = held.into_inner().unwrap_or_else(PoisonError::into_inner);
        Ok(Self { keys_merged, ..Self::new(step.words - 1, kept_highs, blocks, key_sets, held)? })
    }

    /// The same states, with blocks of equal high words made one.
    pub fn merged(self, run: &Run) -> Result<Self, Stop> {
        let step = Step::identity(self.high_words + 1);
        self.advance(&step, &[], Self::ONE_THREAD, run)
    }
}

impl Batch {
    fn source_states(&self) -> usize {
        self.sources.iter().map(|(key_set, _)| key_set.keys.len()).sum()
    }
}

impl Shared<'_> {
    /// `None` if no state survives.
    fn make(
        &self,
        batch: Batch,
        plan: &mut MergePlan,
        memory: &mut LocalReservation,
    ) -> Result<Option<NewBlocks>, Stop> {
        self.run.check()?;
        let room = ROOM_PER_STATE * batch.source_states() as u64;
        memory.reserve(room)?;
        let Batch { sources, dead, blocks, counts, shifts } = batch;
        plan.build(&sources, &dead, !counts.is_empty());
        let source_count = sources.len();
        for (key_set, _) in sources {
            memory.release(Arc::into_inner(key_set).map_or(0, |key_set| key_set.bytes()));
        }
        let made = if plan.keys.is_empty() {
            counts
                .into_iter()
                .filter_map(Arc::into_inner)
                .for_each(|counts| memory.release(counts.bytes()));
            None
        } else {
            let counts = self.apply(plan, counts, &shifts, source_count, memory)?;
            Some(NewBlocks { key_set: self.intern(&plan.keys, memory)?, blocks, counts })
        };
        memory.release(room);
        Ok(made)
    }

    /// Makes one block from each `source_count` of `counts`.
    fn apply(
        &self,
        plan: &MergePlan,
        mut counts: Vec<Arc<Counts>>,
        shifts: &[i64],
        source_count: usize,
        memory: &mut LocalReservation,
    ) -> Result<Vec<(Arc<Counts>, i64)>, Stop> {
        let block_count = counts.len() / source_count;
        if self.parallel && block_count > 1 && counts.len() * plan.keys.len() > 8 * self.grain {
            let later = counts.split_off(block_count / 2 * source_count);
            let shifts = shifts.split_at_checked(counts.len()).unwrap_or_default();
            let (earlier, later) = rayon::join(
                || self.apply(plan, counts, shifts.0, source_count, memory),
                || {
                    self.apply(
                        plan,
                        later,
                        shifts.1,
                        source_count,
                        &mut LocalReservation::new(self.held),
                    )
                },
            );
            return Ok(earlier?.into_iter().chain(later?).collect());
        }
        let mut counts = counts.into_iter();
        let mut sources = Vec::with_capacity(source_count);
        let mut shifts = shifts.chunks(source_count);
        let make = |_| {
            sources.extend(counts.by_ref().take(source_count));
            let (next, later) =
                counts.as_slice().split_at_checked(source_count).unwrap_or_default();
            later.iter().take(source_count).for_each(|counts| prefetch(Arc::as_ptr(counts)));
            let shifts = shifts.next().unwrap_or_default();
            let shape = plan.shape(&sources, shifts);
            let most = shape.bytes(plan.keys.len());
            memory.reserve(most)?;
            let (sum, shift, freed) = plan.apply(&mut sources, shifts, &shape, next);
            memory.release(most + freed - sum.bytes());
            Ok((sum, shift))
        };
        (0..block_count).map(make).collect()
    }

    /// The one key set with these keys.
    fn intern(&self, keys: &[u64], memory: &mut LocalReservation) -> Result<Arc<KeySet>, Stop> {
        let key_sets = || lock(&self.key_sets);
        let hash = KeySet::digest(keys);
        let known = key_sets().get(&hash).cloned();
        if let Some(known) = known.filter(|known| *known.keys == *keys) {
            return Ok(known);
        }
        let new = Arc::new(KeySet::new(keys));
        memory.reserve(new.bytes())?;
        let first = Arc::clone(key_sets().entry(hash).or_insert_with(|| Arc::clone(&new)));
        // Another thread may have come first; and two key sets may share a hash.
        Ok(if Arc::ptr_eq(&first, &new) || first == new { first } else { new })
    }
}
