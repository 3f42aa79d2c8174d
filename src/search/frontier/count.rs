//! The pass from the first layer to the last, which keeps two at a time.

use num_bigint::BigUint;

use super::layer::Layer;
use super::step::{Score, Stepper};
use super::sums::Semiring;
use super::{Description, Halves, join, ranks, saved, series};
use crate::search::run::wire::from_limbs;
use crate::search::run::{Fingerprint, Slot, Threshold};
use crate::search::{Histogram, Run, Stop, histogram_bytes};

/// Sizes below this are counted in series.
const SERIES: Threshold<u64> = Threshold { full: series::SIZES, miniature: 7 };

/// Another way to count, which has a turn after each step. It is told the step's blocks and states, and
/// may end the count with its own.
pub(crate) type Rival<'a> = &'a mut dyn FnMut(usize, usize) -> Result<Option<BigUint>, Stop>;

/// The number of answers, or under the run's modulus a number that is congruent to it.
pub(crate) fn count(description: &dyn Description, run: &Run) -> Result<BigUint, Stop> {
    count_beside(description, &mut |_, _| Ok(None), run)
}

pub(crate) fn count_beside(
    description: &dyn Description,
    rival: Rival,
    run: &Run,
) -> Result<BigUint, Stop> {
    let name = || description.name().numbers(run.modulus());
    run.shared_job(name, |slot| {
        let mut pass = Pass::new(description, None, slot, run)?;
        let halves = description.halves().filter(|_| run.takes_shortcuts());
        if let Some(halves) = halves.filter(|halves| pass.layer.level <= halves.levels()[1]) {
            let [earlier, later] = halves.levels();
            pass.keeps = Some(earlier);
            if let Some(count) = pass.advance_to(later, description.progress(later), rival)? {
                return Ok(count);
            }
            match run.together(|| Fingerprint::new("join"), || pass.join(&*halves)) {
                Ok(Some(count)) => return Ok(count),
                Ok(None) | Err(Stop::Memory { .. }) => {}
                Err(stop) => return pass.save().and(Err(stop)),
            }
            (pass.keeps, pass.kept) = (None, None);
        }
        match pass.advance_to(description.levels() + 1, 1.0, rival)? {
            Some(count) => Ok(count),
            None => run.sum_counts(totals(&pass.layer, run)?.into_values().sum()),
        }
    })
}

/// The answers of each size up to `most`. It is exact, whatever the run's modulus.
pub(crate) fn count_by_size(
    description: &dyn Description,
    most: u64,
    run: &Run,
) -> Result<Histogram, Stop> {
    let fits = most < SERIES.at(run.scale());
    let mut counts = tally(description, if fits { Score::Series(most) } else { Score::Size }, run)?;
    counts.retain(|size, count| *size <= most.into() && count.bits() > 0);
    Ok(counts)
}

/// The same for each cost.
pub(crate) fn count_by_cost(description: &dyn Description, run: &Run) -> Result<Histogram, Stop> {
    tally(description, Score::Cost, run)
}

fn tally(description: &dyn Description, score: Score, run: &Run) -> Result<Histogram, Stop> {
    let run = &run.exactly();
    run.divided(
        || description.name().text("tally"),
        || {
            let slot = Slot::none(run);
            let mut pass = Pass::new(description, Some(score), &slot, run)?;
            pass.advance_to(description.levels() + 1, 1.0, &mut |_, _| Ok(None))?;
            run.sum_histograms(totals(&pass.layer, run)?)
        },
    )
}

/// The count of each state of the last layer, by its score.
pub(super) fn totals(last: &Layer, run: &Run) -> Result<Histogram, Stop> {
    let (mut totals, mut spare, mut claim) = (Histogram::new(), Vec::new(), run.reserve(0)?);
    for block in last.blocks() {
        let counts = last.sums(block.part, block.states, &mut spare)?;
        for (count, lane) in counts.chunks(last.semiring.words()).zip(i64::from(block.span.first)..)
        {
            let score = block.high[last.words - 1] as i64 + 2 * lane;
            // A layer that was saved by several ranks has a block from each.
            *totals.entry(score.into()).or_default() += from_limbs(count);
        }
        claim.resize(histogram_bytes(&totals))?;
    }
    Ok(totals)
}

struct Pass<'a> {
    description: &'a dyn Description,
    stepper: Stepper<'a>,
    layer: Layer,
    /// The level of a layer to keep for later, and then that layer.
    keeps: Option<usize>,
    kept: Option<Layer>,
    /// The level at which the ranks next exchange their states.
    cut_until: usize,
    /// Of all the layers so far, and of the largest.
    states: u64,
    peak: u64,
    slot: &'a Slot<'a>,
    run: &'a Run,
}

impl<'a> Pass<'a> {
    fn new(
        description: &'a dyn Description,
        score: Option<Score>,
        slot: &'a Slot,
        run: &'a Run,
    ) -> Result<Self, Stop> {
        let stepper = Stepper::new(description, score, run);
        let semiring = run.modulus().map_or(Semiring::Exact(1), Semiring::Modulo);
        let first = Layer::first(description, semiring, score.is_some(), run)?;
        let saved = saved::load(slot, &first, &stepper.store, run)?;
        let first = if run.place().index == 0 { first } else { first.emptied(1) };
        let (states, layer, kept) = saved.unwrap_or((0, first, None));
        let (keeps, cut_until, peak) = Default::default();
        Ok(Self { description, stepper, layer, keeps, kept, cut_until, states, peak, slot, run })
    }

    /// `work` is the description's progress at which the pass is expected to end. It gives the
    /// `rival`'s count, if that came first.
    fn advance_to(
        &mut self,
        level: usize,
        work: f64,
        rival: Rival,
    ) -> Result<Option<BigUint>, Stop> {
        let meter = self.run.meter();
        while self.layer.level < level {
            meter.set_fraction((self.description.progress(self.layer.level) / work).min(1.0));
            let spent = self.step().and_then(|[states, blocks]| {
                if states > self.peak {
                    self.peak = states;
                    meter.note("peak states", states);
                    meter.note("peak blocks", blocks);
                }
                self.states += states;
                self.run.together(name, || {
                    self.run.spend(self.layer.states() as u64)?;
                    rival(blocks as usize, states as usize)
                })
            });
            if spent.is_err() || self.run.on_any_rank(self.slot.is_due())? {
                self.save()?;
            }
            if let Some(count) = spent? {
                return Ok(Some(count));
            }
        }
        meter.note("count bytes", 8 * self.layer.semiring.words());
        Ok(None)
    }

    /// Returns the states and the blocks of all ranks' new layer. If it fails, all have the old one.
    fn step(&mut self) -> Result<[u64; 2], Stop> {
        let Self { description, run, .. } = *self;
        if run.has_company() && self.layer.level >= self.cut_until {
            let exchange =
                || ranks::repartition(description, &self.layer, &self.stepper.store, run);
            let (own, until) = run.together(name, exchange)?;
            self.stepper.store.recycle(std::mem::replace(&mut self.layer, own));
            self.cut_until = until;
        }
        let new = run.together(name, || self.stepper.step(&self.layer))?;
        let old = std::mem::replace(&mut self.layer, new);
        match self.keeps == Some(old.level) {
            true => self.kept = Some(old),
            false => self.stepper.store.recycle(old),
        }
        run.sum([self.layer.states(), self.layer.block_count()].map(|size| size as u64))
    }

    /// The count, unless going on is better.
    fn join(&mut self, halves: &dyn Halves) -> Result<Option<BigUint>, Stop> {
        let (store, [earlier, later]) = (&self.stepper.store, halves.levels());
        store.close();
        // A checkpoint from a run that did not join may lack it.
        let earlier = if earlier == later { Some(&self.layer) } else { self.kept.as_ref() };
        let Some(mut layers) = earlier.map(|earlier| [earlier, &self.layer]) else {
            return Ok(None);
        };
        let own;
        if self.run.has_company() {
            own = ranks::partition_for_the_join(halves, layers, store, self.run)?;
            layers = own.each_ref();
        }
        join::join(halves, layers, self.states, self.run)
    }

    fn save(&self) -> Result<(), Stop> {
        saved::save(self.slot, self.states, &self.layer, self.kept.as_ref(), self.run)
    }
}

fn name() -> Fingerprint {
    Fingerprint::new("level")
}
