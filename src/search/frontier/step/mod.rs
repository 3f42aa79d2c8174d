//! From one layer to the next.
//!
//! The threads `post` the decisions of the old blocks, each to the new part that its high part's hash
//! picks. Then each part is made by one thread, which can so `merge` without a lock. The order of a
//! layer's blocks depends on the threads, and so nothing else may depend on it.

mod merge;
mod post;
mod shuffle;

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use merge::Merger;
use post::Outbox;

use super::Description;
use super::layer::{Layer, Part, SetTable};
use super::store::Store;
use super::sums::Semiring;
use crate::search::run::Threshold;
use crate::search::{Run, Stop, lock};

/// A part has about so many words of sums, if a block counts as `BLOCK_WORDS` more.
const PART_WORDS: Threshold<usize> = Threshold { full: 1 << 15, miniature: 32 };
const BLOCK_WORDS: usize = 16;
const MAX_PARTS: usize = 4096;

/// What the states are told apart by, in one more word at the end of their high parts.
#[derive(Clone, Copy)]
pub(super) enum Score {
    Cost,
    Size,
    /// The lowest bit of the size, whose rest is a lane of a `series`. Sizes above this one are dropped.
    Series(u64),
}

pub(super) struct Stepper<'a> {
    description: &'a dyn Description,
    score: Option<Score>,
    outboxes: Vec<Outbox>,
    mergers: Vec<Merger>,
    pub store: Store,
    run: &'a Run,
}

/// What the threads share in one step.
#[derive(Clone, Copy)]
struct Step<'a> {
    description: &'a dyn Description,
    score: Option<Score>,
    old: &'a Layer,
    /// Of the new layer.
    parts: usize,
    semiring: Semiring,
    run: &'a Run,
}

impl<'a> Stepper<'a> {
    pub fn new(description: &'a dyn Description, score: Option<Score>, run: &'a Run) -> Self {
        let (outboxes, mergers) = Default::default();
        Self { description, score, outboxes, mergers, store: Store::new(run), run }
    }

    /// The layer after `old`. It spends no nodes.
    pub fn step(&mut self, old: &Layer) -> Result<Layer, Stop> {
        let Self { description, score, run, .. } = *self;
        if old.parts.len() + MAX_PARTS > post::PART_NUMBERS {
            return Err(Stop::Limit("a rank's layer is past the limit of a million parts".into()));
        }
        let words = old.states() * old.semiring.words() + BLOCK_WORDS * old.block_count();
        let parts = words.div_ceil(PART_WORDS.at(run.scale())).clamp(1, MAX_PARTS);
        let threads = run.thread_count().min(parts);
        let parts = parts.next_multiple_of(threads);
        while self.mergers.len() < threads {
            self.outboxes.push(Outbox::new(run)?);
            self.mergers.push(Merger::new(run)?);
        }
        let mut step = Step { description, score, old, parts, semiring: old.semiring, run };
        let outboxes = Vec::from_iter(self.outboxes[..threads].iter_mut().enumerate());
        let next = AtomicUsize::new(0);
        run.map_in_parallel(outboxes, |(thread, outbox)| {
            outbox.post(step, thread, turns(&next, old.parts.len()))
        })?;
        loop {
            let merged = self.merge(step, threads);
            self.store.close();
            match merged? {
                Some(layer) => {
                    self.outboxes.iter_mut().for_each(|outbox| outbox.shuffle = None);
                    return Ok(layer);
                }
                None => step.semiring = Semiring::Exact(step.semiring.words() + 1),
            }
        }
    }

    /// `None` if the counts need another limb.
    fn merge(&mut self, step: Step, threads: usize) -> Result<Option<Layer>, Stop> {
        let Step { old, semiring, run, .. } = step;
        let (outboxes, store, next) = (&self.outboxes[..threads], &self.store, AtomicUsize::new(0));
        let mut tables = (0..threads).map(|_| SetTable::new(run)).collect::<Result<Vec<_>, _>>()?;
        let mergers = Vec::from_iter(self.mergers.iter_mut().zip(&mut tables).enumerate());
        let parts: Mutex<Option<Vec<Part>>> = Mutex::new(Some(Vec::new()));
        // Where no set recurs, plans are of no use, and are best kept within the cache.
        let room = (old.bytes() / 4).clamp(16 << 20, 1 << 30).min(run.memory_left() / 8);
        run.map_in_parallel(mergers, |(thread, (merger, table))| {
            merger.plans.begin_step();
            for number in turns(&next, step.parts) {
                if merger.plans.bytes() > room / threads.min(4) as u64 {
                    merger.plans.clear();
                }
                let part = merger.merge(step, outboxes, number, (thread, table), store)?;
                match (&mut *lock(&parts), part) {
                    (Some(parts), Some(part)) => parts.push(part),
                    (spoilt, _) => {
                        *spoilt = None;
                        break;
                    }
                }
            }
            Ok(())
        })?;
        let (level, words, parts) = (old.level + 1, old.words, lock(&parts).take());
        Ok(parts.map(|parts| Layer { level, words, semiring, parts, tables }))
    }
}

/// The numbers below `end` that no other thread has taken.
pub(super) fn turns(next: &AtomicUsize, end: usize) -> impl Iterator<Item = usize> {
    std::iter::repeat_with(|| next.fetch_add(1, Relaxed)).take_while(move |&number| number < end)
}

/// The top half picks a part, and the bottom half a place in its table.
#[inline(always)]
pub(super) fn hash(high: &[u64]) -> u64 {
    high.iter().fold(0, |hash: u64, &word| {
        let mixed = (hash ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (mixed ^ mixed >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93)
    })
}

fn too_large() -> Stop {
    Stop::Limit("a part of a layer is past the limit of 2^28 states".into())
}
