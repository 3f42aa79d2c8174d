//! Counting: each component's sweep, in memory or on disk, alone or among ranks, and their product.

use std::sync::Arc;

use num_bigint::BigUint;
use rustc_hash::FxHashSet;

use super::checkpoint;
use super::layer::{LayerBuilder, Size, residue_bytes};
use super::plan::{Plan, Plans, power_of_two};
use super::spill::Spilled;
use super::stored::Stored;
use super::sweeper::{Progress, Sweeper};
use super::weights::{Carry, Weights};
use crate::cover::Cover;
use crate::search::run::{Fingerprint, Slot, Threshold, format_bytes};
use crate::search::{Run, Stop};

/// Where there is a scratch folder, tests spill any layer of more bytes.
const MOST_IN_MEMORY: Threshold<u64> = Threshold { full: u64::MAX, miniature: 700 };

/// The components that are counted.
pub(super) struct Finished {
    pub names: Vec<u32>,
    pub product: BigUint,
}

pub(super) fn count(cover: &Cover, components: &[Plans], run: &Run) -> Result<BigUint, Stop> {
    let plans: Vec<_> = components.iter().map(Plans::counting).cloned().collect();
    run.shared_job(|| cover.fingerprint("sweep"), |slot| CountJob::new(&plans, slot, run).count())
}

/// The count modulo `modulus`, sweeping each component whole and backwards.
pub(super) fn count_modulo(
    cover: &Cover,
    components: &[Plans],
    run: &Run,
    modulus: u64,
) -> Result<u64, Stop> {
    let plans: Vec<_> = components.iter().map(Plans::backwards).collect();
    let job = || cover.fingerprint("sweep for a remainder").number(modulus);
    let (run, notes) = (&run.working_modulo(modulus), run.statistics());
    let count = run.shared_job(job, |slot| CountJob::new(&plans, slot, run).count())?;
    notes.into_iter().for_each(|(name, value)| run.meter().note(name, value));
    Ok(u64::try_from(count % modulus).expect("it is less than the modulus"))
}

/// Makes something of this rank's part of a component whose stages or states have run out.
pub(super) type Finish<'a, T> = &'a dyn Fn(&Progress, &Stored) -> Result<T, Stop>;

/// What `finish` makes of the sweep of one component with `weights`. It keeps no checkpoint.
pub(super) fn weighted<T>(
    plan: &Arc<Plan>,
    weights: &Arc<Weights>,
    run: &Run,
    finish: Finish<T>,
) -> Result<T, Stop> {
    let (run, plans) = (&run.unsaved(), std::slice::from_ref(plan));
    let nothing = Finished { names: Vec::new(), product: BigUint::ZERO };
    let attempt = |job: &mut CountJob| {
        let Sweeper { progress, layer } =
            on_the_first_rank(Sweeper::weighted(plan, weights, run)?, run)?;
        job.sweep(progress, Stored::Memory(layer), &nothing, finish)
    };
    let name = || Fingerprint::new("weighted sweep");
    let slot = Slot::none(run);
    let mut job = CountJob::new(plans, &slot, run);
    // One block of series may itself be too large for the memory of a sweep that has to spill.
    job.may_spill &= !matches!(weights.carry, Carry::Series);
    run.divided(name, || job.retrying(attempt))
}

/// The other ranks start with no state.
fn on_the_first_rank(mut sweeper: Sweeper, run: &Run) -> Result<Sweeper, Stop> {
    if run.place().index > 0 {
        sweeper.layer = LayerBuilder::new(sweeper.layer.high_words(), run)?.finish()?;
    }
    Ok(sweeper)
}

struct CountJob<'a> {
    plans: &'a [Arc<Plan>],
    slot: &'a Slot<'a>,
    run: &'a Run,
    may_spill: bool,
    /// The component and the stage last begun in memory, and those found not to fit there.
    last_in_memory: Option<(u32, u32)>,
    too_large: Vec<(u32, u32)>,
    /// The plans' cost, and the part of it that is behind.
    cost: f64,
    done: f64,
    peak_states: u64,
    peak_limbs: usize,
}

impl<'a> CountJob<'a> {
    fn new(plans: &'a [Arc<Plan>], slot: &'a Slot, run: &'a Run) -> Self {
        Self {
            plans,
            slot,
            run,
            may_spill: run.scratch_folder().is_some(),
            last_in_memory: None,
            too_large: Vec::new(),
            cost: plans.iter().map(|plan| plan.cost).sum(),
            done: 0.0,
            peak_states: 0,
            peak_limbs: 0,
        }
    }

    fn count(self) -> Result<BigUint, Stop> {
        self.retrying(Self::attempt)
    }

    /// Repeats `attempt` until it spills in time.
    fn retrying<T>(mut self, attempt: impl Fn(&mut Self) -> Result<T, Stop>) -> Result<T, Stop> {
        // A sweep that may spill fills its memory for hours, so it leaves some for the program
        // itself, for buffers and for the allocator's waste.
        let spare = self.may_spill.then(|| self.run.memory_left());
        let _spare =
            self.run.reserve(spare.map_or(0, |free| free / 16 + (free / 8).min(8 << 20)))?;
        let Self { run, plans, .. } = self;
        loop {
            self.done = 0.0;
            let counted = run.together(|| name(plans), || attempt(&mut self));
            if self.peak_states > 0 {
                self.run.meter().note("peak states", self.peak_states);
                let bytes = self.run.modulus().map_or(8 * self.peak_limbs, residue_bytes);
                self.run.meter().note("count bytes", bytes);
            }
            // A step that outgrows memory has consumed its layer: start again, and spill in time.
            match (&counted, self.last_in_memory.take()) {
                (Err(Stop::Memory { .. }), Some(place)) if self.may_spill => {
                    self.too_large.push(place);
                }
                _ => return counted,
            }
        }
    }

    fn attempt(&mut self) -> Result<BigUint, Stop> {
        let mut finished = Finished { names: Vec::new(), product: 1u32.into() };
        if let Some(resumed) = checkpoint::load(self.slot, self.plans, self.run)? {
            finished = resumed.finished;
            self.count_component(resumed.progress, resumed.stored, &mut finished)?;
        }
        let resumed: FxHashSet<u32> = finished.names.iter().copied().collect();
        for plan in self.plans.iter().filter(|plan| !resumed.contains(&plan.component.name())) {
            if finished.product == BigUint::ZERO {
                break;
            }
            let Sweeper { progress, layer } =
                on_the_first_rank(Sweeper::start(plan, true, self.run)?, self.run)?;
            self.count_component(progress, Stored::Memory(layer), &mut finished)?;
        }
        Ok(finished.product)
    }

    /// Sweeps the rest of a component, and adds it to `finished`.
    fn count_component(
        &mut self,
        progress: Progress,
        stored: Stored,
        finished: &mut Finished,
    ) -> Result<(), Stop> {
        let (run, name) = (self.run, progress.plan.component.name());
        let count = self
            .sweep(progress, stored, finished, &|progress, stored| total(progress, stored, run))?;
        finished.names.push(name);
        finished.product = run.reduced(run.sum_counts(count)? * &finished.product);
        Ok(())
    }

    fn sweep<T>(
        &mut self,
        mut progress: Progress,
        mut stored: Stored,
        finished: &Finished,
        finish: Finish<T>,
    ) -> Result<T, Stop> {
        let (run, plan) = (self.run, Arc::clone(&progress.plan));
        // A step in memory consumes its layer, so with a checkpoint it must not be cut short.
        let steady = if self.slot.is_kept() { &run.uninterrupted() } else { run };
        let save = |progress: &Progress, stored: &Stored| {
            self.slot.save_share(|out| checkpoint::write(out, finished, progress, stored, run))
        };
        // Whether the ranks' parts are as the next pass on disk, or the join, needs them.
        let (mut reported, mut is_partitioned) = (0, false);
        loop {
            let place = (plan.component.name(), progress.stage);
            let Status { size, is_due, must_spill } = self.status(&stored, place)?;
            if is_due {
                save(&progress, &stored)?;
                run.check()?;
            }
            let entropies = &plan.entropy[reported..progress.stage as usize];
            self.done += entropies.iter().map(|&bits| power_of_two(bits.into())).sum::<f64>();
            reported = progress.stage as usize;
            run.meter().set_fraction((self.done / self.cost).min(1.0));
            self.peak_states = self.peak_states.max(size.states);
            let is_over = progress.stage == plan.stage_count() || size.states == 0;
            let must_exchange =
                run.has_company() && !is_partitioned && (!is_over || progress.awaits_a_join());
            self.last_in_memory = matches!(stored, Stored::Memory(_)).then_some(place);

            let name = || Fingerprint::new("stage").number(progress.stage.into());
            let stopped = match stored {
                Stored::Memory(layer) if must_spill => {
                    let [room] = run.least([run.memory_left() + layer.bytes()])?;
                    let mut spilled =
                        Spilled::new(&progress, run.most([layer.bytes()])?[0], room, run)?;
                    spilled.add(&layer, run)?;
                    run.meter().note("spilled at stage", progress.stage);
                    stored = Stored::Disk(spilled);
                    continue;
                }
                _ if is_over && !must_exchange => {
                    match run.together(name, || finish(&progress, &stored)) {
                        Ok(result) => return Ok(result),
                        Err(stop) => stop,
                    }
                }
                Stored::Memory(layer) => {
                    let (stage, bytes, sweeper) =
                        (progress.stage, layer.bytes(), Sweeper { progress, layer });
                    let sweeper = match (must_exchange, is_over) {
                        (false, _) => sweeper.step_or_pass(steady),
                        (true, false) => sweeper.step_among_ranks(size, steady),
                        (true, true) => sweeper.partition_for_the_join(size, steady),
                    };
                    let sweeper =
                        sweeper.inspect_err(|stop| note_need(stop, &plan, stage, bytes, run))?;
                    self.peak_limbs = self.peak_limbs.max(sweeper.layer.limbs());
                    (progress, stored, is_partitioned) =
                        (sweeper.progress, Stored::Memory(sweeper.layer), is_over);
                    continue;
                }
                Stored::Disk(ref spilled) if must_exchange => {
                    (stored, is_partitioned) = (Stored::Disk(spilled.exchanged(steady)?), true);
                    continue;
                }
                Stored::Disk(ref spilled) => match spilled.pass(&progress, size, run) {
                    Ok((next, spilled)) => {
                        (progress, stored, is_partitioned) = (next, Stored::Disk(spilled), false);
                        continue;
                    }
                    Err(stop) => stop,
                },
            };
            if stopped == Stop::Cancelled {
                save(&progress, &stored)?;
            }
            return Err(stopped);
        }
    }

    fn status(&self, stored: &Stored, place: (u32, u32)) -> Result<Status, Stop> {
        // A step takes about half as much again as its layer, more while layers grow.
        let must_spill = self.may_spill
            && matches!(stored, Stored::Memory(layer)
                if layer.bytes() > self.run.memory_left().min(MOST_IN_MEMORY.at(self.run.scale())) || self.too_large.contains(&place));
        let Size { states, blocks } = stored.size();
        let [states, blocks, due, spilling] =
            self.run.sum([states, blocks, self.slot.is_due().into(), must_spill.into()])?;
        Ok(Status { size: Size { states, blocks }, is_due: due > 0, must_spill: spilling > 0 })
    }
}

/// What all ranks know before a step.
struct Status {
    size: Size,
    is_due: bool,
    must_spill: bool,
}

/// Ranks must have planned alike.
fn name(plans: &[Arc<Plan>]) -> Fingerprint {
    let stages = plans.iter().flat_map(|plan| &plan.stage_of);
    Fingerprint::new("plans").numbers(stages.map(|&stage| stage.into()))
}

/// Says how much memory the whole sweep might take, if a step from a layer of `bytes` ran out.
fn note_need(stop: &Stop, plan: &Plan, stage: u32, bytes: u64, run: &Run) {
    let (&Stop::Memory { needed, .. }, None) = (stop, run.scratch_folder()) else { return };
    let highest = plan.entropy[stage as usize..].iter().copied().fold(0.0, f32::max);
    let rise = f64::from(highest - plan.entropy_before(stage)).clamp(0.0, 64.0);
    let whole = (2.0 * bytes as f64 * power_of_two(rise)).max(needed as f64);
    let whole = if whole < 1e18 {
        format!("roughly {}", format_bytes(whole as u64))
    } else {
        "more than any machine has".into()
    };
    let (stages, each) = (plan.stage_count(), if run.has_company() { " on each rank" } else { "" });
    run.meter().remark(format!(
        "the sweep ran out of memory at stage {stage} of {stages}; to finish it may need {whole}{each}, \
         or room to spill in --scratch DIR"
    ));
}

/// The answers of a component whose stages or states have run out.
fn total(progress: &Progress, stored: &Stored, run: &Run) -> Result<BigUint, Stop> {
    if let Some(products) = stored.join(progress, run)? {
        return Ok(products.total());
    }
    let mut total = BigUint::ZERO;
    stored.for_each::<Stop>(run, &mut |layer| {
        total += layer.total();
        Ok(())
    })?;
    Ok(total)
}
