//! The course of a hunt: try inputs until one fails or the budget ends, then make the failure small.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::format::Format;
use super::program::Program;
use super::race::{self, IsWanted};
use super::schedule::{Coverage, Job, Listing, Schedule, sampled_pack};
use super::shrink::Shrinker;
use super::tape::Tape;
use super::trial::{Examiner, Failure, Terms, with_stderr};
use super::{Hunt, Stage, excerpt, process::Ending};
use crate::search::{Run, Stop};

/// The listed packs that may be tried after a failure, to show that no smaller one exists.
const PACKS_TO_PROVE: usize = 128;
/// The further seeds that a generator is given after a failure, in the hope of a shorter one.
const SEEDS_TO_SHORTEN: u64 = 100;
/// The sampled packs tried for a first valid case, when listing finds none.
const PACKS_TO_START: u64 = 3;

pub(super) struct Chase<'a> {
    pub hunt: &'a Hunt,
    pub run: &'a Run,
    pub examiner: &'a Examiner<'a>,
    pub notify: &'a (dyn Fn(Stage) + Sync),
    pub start: Instant,
}

pub(super) enum Finding {
    Pass(Pass),
    Failure(Box<Counterexample>),
}

#[derive(Default)]
pub(super) struct Pass {
    pub listed: Coverage,
    pub sampled: u64,
    /// The bytes of the longest input.
    pub longest: u64,
    pub is_packed: bool,
    pub is_generated: bool,
}

pub(super) struct Counterexample {
    pub failure: Failure,
    pub cases: usize,
    pub smallness: Smallness,
    /// Whether the same input failed when it was run once more.
    pub is_repeatable: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Smallness {
    /// The program is right on every smaller input.
    Least,
    /// No single part can be removed.
    Minimal,
    /// Shrinking ran out of time.
    Shrunk,
    /// As the generator made it from this seed.
    Generated(u64),
}

impl Chase<'_> {
    /// The first job is always tried, however small the budget.
    fn within_budget<T>(&self, jobs: impl Iterator<Item = T>) -> impl Iterator<Item = T> {
        let (mut jobs, mut is_first, start, budget) = (jobs, true, self.start, self.hunt.budget);
        std::iter::from_fn(move || {
            (std::mem::take(&mut is_first) || start.elapsed() < budget).then(|| jobs.next())?
        })
    }

    /// Shrinking has time of its own, so that a late failure is still made small.
    fn shrinking_deadline(&self, failure: &Failure) -> Instant {
        (self.notify)(Stage::Shrinking);
        let time = self.hunt.budget.max(Duration::from_secs(5));
        Instant::now() + if failure.is_slow() { time } else { 3 * time }
    }

    pub fn with_spec(&self, format: &Format) -> Result<Finding, Stop> {
        let mut schedule = Schedule::new(format);
        let first = schedule.next_job()?;
        if !matches!(first, Some(Job::Listed(_))) {
            let mut packs =
                (0..PACKS_TO_START).map(|number| sampled_pack(format, self.hunt.seed, number));
            if first.is_none() || packs.all(|pack| pack.is_ok_and(|cases| cases.is_empty())) {
                return Err(schedule.listing.no_input());
            }
        }
        let [tried, sampled, longest] = [(); 3].map(|()| AtomicU64::new(0));
        // Each job comes with the number of listed packs before it.
        let later =
            std::iter::from_fn(|| Some((schedule.listed, schedule.next_job().transpose()?)));
        let mut jobs = self.within_budget(first.map(|job| (0, Ok(job))).into_iter().chain(later));
        let found =
            race::first(self.run.thread_count(), &mut jobs, &|(listed, job), is_wanted| {
                let (cases, terms) = match job? {
                    Job::Listed(cases) => (cases, Terms::SMALL),
                    Job::Sampled(number) => {
                        (sampled_pack(format, self.hunt.seed, number)?, Terms::LARGE)
                    }
                };
                if cases.is_empty() {
                    return Ok(None);
                }
                let (input, count) = (format.pack(&cases), cases.len() as u64);
                longest.fetch_max(input.len() as u64, Relaxed);
                sampled.fetch_add(if terms.may_be_large { count } else { 0 }, Relaxed);
                (self.notify)(Stage::Trying { cases: tried.fetch_add(count, Relaxed) });
                Ok(self
                    .examiner
                    .trial(input.into(), terms, is_wanted)?
                    .map(|failure| (listed, cases, failure)))
            })?;
        drop(jobs);
        let Some((_, (listed, cases, failure))) = found else {
            return Ok(Finding::Pass(Pass {
                listed: Coverage {
                    is_total: schedule.listing.is_done(),
                    ..schedule.listing.coverage
                },
                sampled: sampled.into_inner(),
                longest: longest.into_inner(),
                is_packed: format.most_cases > 1,
                is_generated: false,
            }));
        };
        self.minimise(format, listed, cases, failure)
    }

    /// Shrinks a failure that was found after `passed` listed packs.
    fn minimise(
        &self,
        format: &Format,
        mut passed: usize,
        cases: Vec<String>,
        failure: Failure,
    ) -> Result<Finding, Stop> {
        let deadline = self.shrinking_deadline(&failure);
        let mut shrinker = Shrinker::new(format, self.examiner, deadline, cases, failure);
        let smallness = loop {
            shrinker.shrink()?;
            let so_far = if shrinker.is_thorough { Smallness::Minimal } else { Smallness::Shrunk };
            let Some(smaller) = untried_before(format, passed, &shrinker.cases)? else {
                break so_far;
            };
            let mut packs = smaller.into_iter().take_while(|_| Instant::now() < deadline);
            let found = race::first(self.run.thread_count(), &mut packs, &|cases, is_wanted| {
                let failure =
                    self.examiner.trial(format.pack(&cases).into(), Terms::SMALL, is_wanted)?;
                Ok(failure.map(|failure| (cases, failure)))
            });
            match found {
                _ if Instant::now() >= deadline => break so_far,
                Ok(None) => break Smallness::Least,
                // What fails only in company would lead back to where we are.
                Ok(Some((index, (cases, failure)))) => {
                    let mut next = Shrinker::new(format, self.examiner, deadline, cases, failure);
                    next.shrink()?;
                    if next.cases.len() > 1 || next.cases == shrinker.cases {
                        break so_far;
                    }
                    (passed, shrinker) = (passed + index, next);
                }
                Err(Stop::Refused(_)) => break so_far,
                Err(stop) => return Err(stop),
            }
        };
        self.conclude(shrinker.failure, shrinker.cases.len(), smallness)
    }

    fn conclude(
        &self,
        failure: Failure,
        cases: usize,
        smallness: Smallness,
    ) -> Result<Finding, Stop> {
        let again = || self.examiner.trial(failure.input.clone(), Terms::SMALL, &|| true);
        let is_repeatable = failure.is_slow()
            || failure.expected.is_none()
            || again().map_or(true, |again| again.is_some());
        self.run.spend(0)?;
        Ok(Finding::Failure(Box::new(Counterexample { failure, cases, smallness, is_repeatable })))
    }

    /// Returns the generator's own seed for job `number`, and its output; `None` if abandoned.
    fn generate(
        &self,
        generator: &Program,
        number: u64,
        is_wanted: IsWanted,
    ) -> Result<Option<(u64, Vec<u8>)>, Stop> {
        // Generators often read their seed into an int.
        let seed = self.hunt.seed.wrapping_mul(1_000_000).wrapping_add(number + 1) % (1 << 31);
        let (word, limits) = (seed.to_string(), self.examiner.helper_limits());
        let ran = match generator.filled("{seed}", &word) {
            Some(filled) => self.examiner.runner.run(&filled, &[], &[], limits, is_wanted)?,
            None => {
                self.examiner.runner.run(generator, &[word.as_ref()], &[], limits, is_wanted)?
            }
        };
        match ran.ending {
            Ending::Exited(0) => Ok(Some((seed, ran.stdout))),
            Ending::Abandoned => Ok(None),
            ending => Err(Stop::Refused(with_stderr(
                format!("the generator {} on seed {seed}", ending.describe()),
                &ran,
            ))),
        }
    }

    /// With a spec too, a failure is shrunk. Without one, no change is known to keep it valid.
    pub fn with_generator(
        &self,
        generator: &Program,
        format: Option<&Format>,
    ) -> Result<Finding, Stop> {
        let (threads, [tried, longest]) =
            (self.run.thread_count(), [(); 2].map(|()| AtomicU64::new(0)));
        let attempt = |number: u64, shorter_than: usize, is_wanted: IsWanted| {
            let generated = self.generate(generator, number, is_wanted)?;
            let Some((seed, input)) = generated.filter(|(_, input)| input.len() < shorter_than)
            else {
                return Ok(None);
            };
            longest.fetch_max(input.len() as u64, Relaxed);
            Ok(self
                .examiner
                .trial(input, Terms::SMALL, is_wanted)?
                .map(|failure| (number, seed, failure)))
        };
        let found = race::first(threads, &mut self.within_budget(0..), &|number, is_wanted| {
            (self.notify)(Stage::Trying { cases: tried.fetch_add(1, Relaxed) });
            attempt(number, usize::MAX, is_wanted)
        })?;
        let Some((_, (mut number, mut seed, mut failure))) = found else {
            let (sampled, longest) = (tried.load(Relaxed), longest.load(Relaxed));
            return Ok(Finding::Pass(Pass {
                sampled,
                longest,
                is_generated: true,
                ..Pass::default()
            }));
        };
        if let Some(format) = format {
            return self.minimise(format, 0, split(format, &failure.input, seed)?, failure);
        }
        let (deadline, last) = (self.shrinking_deadline(&failure), number + SEEDS_TO_SHORTEN);
        loop {
            let (mut later, length) = (
                (number + 1..=last).take_while(|_| Instant::now() < deadline),
                failure.input.len(),
            );
            match race::first(threads, &mut later, &|number, is_wanted| {
                attempt(number, length, is_wanted)
            }) {
                Ok(Some((_, shorter))) => (number, seed, failure) = shorter,
                Ok(None) | Err(Stop::Refused(_)) => {
                    return self.conclude(failure, 1, Smallness::Generated(seed));
                }
                Err(stop) => return Err(stop),
            }
        }
    }
}

/// The listed packs between the first `passed` and the one case given, if they are few.
fn untried_before(
    format: &Format,
    passed: usize,
    cases: &[String],
) -> Result<Option<Vec<Vec<String>>>, Stop> {
    let [_] = cases else { return Ok(None) };
    let (input, mut listing, mut packs) = (format.pack(cases), Listing::new(format), Vec::new());
    for number in 0..passed + PACKS_TO_PROVE {
        let Some(mut pack) = listing.next_pack()? else { break };
        let place = pack.chunks(1).position(|case| format.pack(case) == input);
        pack.truncate(place.unwrap_or(pack.len()));
        if number >= passed && format.fit_together(&pack) {
            packs.push(pack);
        }
        if place.is_some() {
            // If it is in a pack that passed, then passing among others shows nothing.
            return Ok((number >= passed).then_some(packs));
        }
    }
    Ok(None)
}

/// The cases of a generator's output.
fn split(format: &Format, input: &[u8], seed: u64) -> Result<Vec<String>, Stop> {
    let (spec, text) = (format.spec, String::from_utf8_lossy(input));
    let tape = Tape::read(spec, &spec.steps, &text, format.run).map_err(|step| {
        let cause = format!("the generator's input for seed {seed}");
        let error = match step {
            Some(step) => spec.error(&step.at, format!("{cause} does not fit this")),
            None => spec.source.error(format!("{cause} goes on past the end")),
        };
        Stop::Refused(format!("{error:#}\nthe input:\n{}", excerpt::block(input).trim_end()))
    })?;
    if !spec.has_cases || tape.outer_rows.is_empty() {
        return Ok(vec![text.into()]);
    }
    Ok(tape.outer_rows.iter().map(|bytes| text[bytes.clone()].into()).collect())
}
