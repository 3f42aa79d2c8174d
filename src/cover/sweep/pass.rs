//! Several stages at once. Where it pays, a layer goes through them in chunks, each of which has a thread
//! and its cache to itself.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::cut::{Cut, items_to_make_high};
use super::layer::{Layer, Pattern, Size};
use super::layout::Side;
use super::plan::power_of_two;
use super::prune::{dead_patterns, sample};
use super::step::Step;
use super::sweeper::{Progress, Sweeper};
use super::tuning::Tuning;
use crate::search::{Run, Stop};

/// The bits of a cut into chunks, beyond those that number them.
const SPARE_BITS: u32 = 4;

/// The steps that every part of a layer takes.
pub(super) struct Pass {
    /// Of the whole layer.
    size: Size,
    /// The progress before each stage, and after the last.
    places: Vec<Progress>,
    /// The stages, and then any steps that move items.
    steps: Vec<Step>,
    /// For each stage, found by the first chunk to get there. With equal patterns, chunks keep equal key sets.
    dead: Vec<OnceLock<Result<Vec<Pattern>, Stop>>>,
    keys_merged: AtomicU64,
    /// The progress after all steps.
    pub progress: Progress,
    /// How many times larger a chunk is expected to get.
    pub growth: f64,
}

impl Pass {
    /// The stages from `progress` to `until`, for a layer of `size`.
    pub fn new(mut progress: Progress, until: u32, size: Size) -> Self {
        let entropy = |progress: &Progress| progress.plan.entropy_before(progress.stage);
        let (mut places, mut steps, mut rise) = (vec![progress.clone()], Vec::new(), 0.0);
        while progress.stage < until {
            steps.push(progress.next_stage(size));
            places.push(progress.clone());
            rise = f32::max(rise, entropy(&progress) - entropy(&places[0]));
        }
        let (dead, keys_merged) = (vec![OnceLock::new(); steps.len()], progress.keys_merged.into());
        let growth = 1.2 * power_of_two(rise.clamp(0.0, 8.0).into());
        Self { size, places, steps, dead, keys_merged, progress, growth }
    }

    /// Adds a last step that makes blocks smaller, and says whether there is one.
    pub fn split_blocks(&mut self) -> bool {
        self.progress.shift(Side::High).map(|step| self.steps.push(step)).is_some()
    }

    /// If a join comes next, adds the steps after which its cut has `bits` bits.
    pub fn prepare_the_join(&mut self, bits: u32) {
        if self.progress.awaits_a_join() {
            // Each item that becomes high halves the blocks.
            let least = self.size.blocks * self.progress.tuning().smallest_block / 8;
            let most = (self.size.states / least.max(1)).max(1).ilog2();
            for items in items_to_make_high(&self.progress, bits, most).chunks(3) {
                let layout = &mut self.progress.layout;
                let moves =
                    Vec::from_iter(items.iter().filter_map(|&it| layout.relocate(it, Side::High)));
                self.steps.push(Step::of_moves(layout.words(), &moves));
            }
        }
    }

    pub fn finish(self) -> Progress {
        let mut progress = self.progress;
        progress.keys_merged = self.keys_merged.into_inner();
        progress
    }

    /// What the steps make of `part`, which may be the whole layer, and its most bytes on the way.
    pub fn apply(&self, mut part: Layer, run: &Run) -> Result<(Layer, u64), Stop> {
        let (mut peak, mut done, tuning) = (part.bytes(), 0, self.progress.tuning());
        while done < self.steps.len() {
            let stages = self.dead.len().saturating_sub(done) as u32;
            let chunks = chunks(&part, self.keys_merged.load(Relaxed), tuning, run);
            let cut = (chunks > 1 && stages > 1).then(|| {
                // The bits that tell this part from the others cannot cut it.
                let spent = (self.size.states / part.size.states.max(1)).max(1).ilog2();
                Cut::new(&self.places[done], spent + chunks.ilog2() + SPARE_BITS, stages)
            });
            let end = cut.as_ref().map_or(0, |cut| (cut.until - self.places[0].stage) as usize);
            (part, done) = match cut {
                Some(cut) if end > done + 1 => {
                    (self.in_chunks(part, done..end, &cut, chunks, run)?, end)
                }
                _ => (self.take(part, done..done + 1, tuning.grain, run)?, done + 1),
            };
            self.learn_from(&part);
            peak = peak.max(part.bytes());
        }
        Ok((part, peak))
    }

    /// The patterns of a stage, which `chunk` is about to take. Each rank must ask for each in turn.
    fn dead(&self, stage: usize, chunk: &Layer, run: &Run) -> Result<&[Pattern], Stop> {
        let is_of_use = chunk.size.states > 0 || run.has_company();
        if !is_of_use || self.size.states < self.progress.tuning().prune_from {
            return Ok(&[]);
        }
        let step = &self.steps[stage];
        // Ranks pool their samples, and so find the same patterns.
        let learn = || {
            let samples = run.gather(&sample(chunk, step, self.size, run.place().count))?;
            Ok(dead_patterns(&self.places[stage + 1], &samples.concat(), step))
        };
        self.dead[stage].get_or_init(learn).as_deref().map_err(Stop::clone)
    }

    fn learn_from(&self, made: &Layer) {
        self.keys_merged.store((self.keys_merged.load(Relaxed) + made.keys_merged) / 2, Relaxed);
    }

    fn in_chunks(
        &self,
        layer: Layer,
        steps: Range<usize>,
        cut: &Cut,
        chunks: usize,
        run: &Run,
    ) -> Result<Layer, Stop> {
        let is_shared = chunks < run.thread_count();
        let grain = if is_shared { self.progress.tuning().grain } else { Layer::ONE_THREAD };
        let chunks = layer.split(&|high| cut.hash(high), chunks, run)?;
        let take = |chunk| self.take(chunk, steps.clone(), grain, run);
        Layer::unite(run.map_in_parallel(chunks, take)?, run)
    }

    fn take(
        &self,
        mut chunk: Layer,
        steps: Range<usize>,
        grain: usize,
        run: &Run,
    ) -> Result<Layer, Stop> {
        let mut keys_merged = 0;
        for at in steps.clone() {
            let is_stage = at < self.dead.len();
            run.spend(if is_stage { chunk.size.states } else { 0 })?;
            let dead = if is_stage { self.dead(at, &chunk, run)? } else { &[] };
            chunk = chunk.advance(&self.steps[at], dead, grain, run)?;
            keys_merged += chunk.keys_merged;
        }
        chunk.keys_merged = keys_merged / steps.len() as u64;
        Ok(chunk)
    }
}

impl Sweeper {
    /// Takes one step, or a whole pass where chunks pay.
    pub fn step_or_pass(self, run: &Run) -> Result<Self, Stop> {
        let Self { progress, layer } = &self;
        // A pass cannot be saved halfway, so it should not take more than some seconds.
        let most_stages = (2_000_000_000 / layer.size.states).clamp(3, 64) as u32;
        let chunks = chunks(layer, progress.keys_merged, progress.tuning(), run);
        let cut = (chunks > 1 && progress.short_side(layer.size).is_none())
            .then(|| Cut::new(progress, chunks.ilog2() + SPARE_BITS, most_stages));
        let Some(cut) = cut.filter(|cut| cut.until > progress.stage + 1) else {
            return Ok(self.advance(run)?.0);
        };
        let pass = Pass::new(self.progress, cut.until, self.layer.size);
        let layer = pass.in_chunks(self.layer, 0..pass.steps.len(), &cut, chunks, run)?;
        pass.learn_from(&layer);
        Ok(Self { progress: pass.finish(), layer })
    }
}

/// Enough chunks for each to stay in the cache, and at least one for each thread; but each
/// repeats the work on key sets, which must stay a small share of the whole.
fn chunks(layer: &Layer, keys_merged: u64, tuning: &Tuning, run: &Run) -> usize {
    if layer.size.states < 8 * tuning.grain as u64 {
        return 1;
    }
    let threads = run.thread_count();
    let affordable =
        (tuning.chunks_per_sharing * layer.size.states / (100 * keys_merged.max(1))) as usize;
    let wanted = (layer.bytes().div_ceil(tuning.chunk_bytes) as usize).next_multiple_of(threads);
    if affordable < threads {
        affordable.min(threads / 2)
    } else {
        wanted.min(affordable / threads * threads)
    }
}
