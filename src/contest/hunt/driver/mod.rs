//! The course of a hunt: try inputs until one fails or the budget ends, then make the failure small.

mod generator;

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::format::Format;
use super::parallel::{self, IsWanted};
use super::schedule::{Coverage, Job, Listing, Schedule, sampled_pack};
use super::shrink::Shrinker;
use super::trial::{Failure, Outcome, ReferenceTime, Tester, Timing};
use super::{Hunt, Stage};
use crate::search::{Run, Stop, lock};

/// The listed packs that may be tried after a failure, to show that no smaller one exists.
const PACKS_TO_PROVE: usize = 128;
/// A reference that is too slow for one of the first this many cases is at fault.
const EASY_CASES: u64 = 10;
/// The sampled packs tried for a first valid case, when listing finds none.
const PACKS_TO_START: u64 = 3;

pub(super) struct Driver<'a> {
    pub hunt: &'a Hunt,
    pub run: &'a Run,
    pub tester: &'a Tester<'a>,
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
    pub minimality: Minimality,
    /// Whether the same input failed when it was run once more.
    pub is_repeatable: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Minimality {
    /// The program is right on every smaller input.
    Least,
    /// No single part can be removed.
    Minimal,
    /// Shrinking ran out of time.
    Shrunk,
    /// As the generator made it from this seed.
    Generated(u64),
}

impl Driver<'_> {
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
        if !matches!(first, Some(Job::Listed(..))) {
            let mut packs =
                (0..PACKS_TO_START).map(|number| sampled_pack(format, self.hunt.seed, number));
            if first.is_none() || packs.all(|pack| pack.is_ok_and(|cases| cases.is_empty())) {
                return Err(schedule.listing.no_input());
            }
        }
        let [tried, sampled, longest] = [(); 3].map(|()| AtomicU64::new(0));
        // The first listed pack that was too much for the reference, and what came before it.
        let gap = Mutex::new(None::<(usize, Coverage)>);
        let first_gap = || lock(&gap);
        // Each job comes with the number of listed packs before it.
        let later = std::iter::from_fn(|| {
            schedule.is_listing_dropped = first_gap().is_some();
            Some((schedule.listed, schedule.next_job().transpose()?))
        });
        let mut jobs = self.within_budget(first.map(|job| (0, Ok(job))).into_iter().chain(later));
        let attempt = |(listed, job): (usize, Result<Job, Stop>), is_wanted: IsWanted| {
            let (cases, before) = match job? {
                Job::Listed(cases, before) => (cases, Some(before)),
                Job::Sampled(number) => (sampled_pack(format, self.hunt.seed, number)?, None),
            };
            if cases.is_empty() {
                return Ok(None);
            }
            let reference_time = match before {
                Some(before) if before.cases < EASY_CASES => ReferenceTime::Strict,
                Some(_) => ReferenceTime::Long,
                None => ReferenceTime::Short,
            };
            let (input, count) = (format.pack(&cases), cases.len() as u64);
            longest.fetch_max(input.len() as u64, Relaxed);
            sampled.fetch_add(if before.is_none() { count } else { 0 }, Relaxed);
            (self.notify)(Stage::Trying { cases: tried.fetch_add(count, Relaxed) });
            let outcome =
                self.tester.trial(input.into(), Timing::new(reference_time, &cases), is_wanted)?;
            if let (Outcome::Unchecked, Some(before)) = (&outcome, before) {
                let mut gap = first_gap();
                *gap = gap.filter(|&(earlier, _)| earlier < listed).or(Some((listed, before)));
            }
            Ok(outcome.failure().map(|failure| (listed, cases, failure)))
        };
        let found = parallel::find_first(self.run.thread_count(), &mut jobs, &attempt)?;
        drop(jobs);
        let whole = Coverage { is_total: schedule.listing.is_done(), ..schedule.listing.coverage };
        let (checked, coverage) = first_gap().unwrap_or((schedule.listed, whole));
        match found {
            Some((_, (listed, cases, failure))) => {
                self.minimise(format, listed.min(checked), cases, failure)
            }
            None => Ok(Finding::Pass(Pass {
                listed: coverage,
                sampled: sampled.into_inner(),
                longest: longest.into_inner(),
                is_packed: format.most_cases > 1,
                is_generated: false,
            })),
        }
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
        let mut shrinker = Shrinker::new(format, self.tester, deadline, cases, failure);
        let minimality = loop {
            shrinker.shrink()?;
            let so_far =
                if shrinker.is_thorough { Minimality::Minimal } else { Minimality::Shrunk };
            let Some(smaller) = untried_before(format, passed, &shrinker.cases)? else {
                break so_far;
            };
            let mut packs = smaller.into_iter().take_while(|_| Instant::now() < deadline);
            let found =
                parallel::find_first(self.run.thread_count(), &mut packs, &|cases, is_wanted| {
                    let failure = self
                        .tester
                        .trial(format.pack(&cases).into(), Timing::STRICT, is_wanted)?
                        .failure();
                    Ok(failure.map(|failure| (cases, failure)))
                });
            match found {
                _ if Instant::now() >= deadline => break so_far,
                Ok(None) => break Minimality::Least,
                Ok(Some((index, (cases, failure)))) => {
                    let mut next = Shrinker::new(format, self.tester, deadline, cases, failure);
                    next.shrink()?;
                    // What fails only in company may lead back to where we are.
                    if next.cases.len() > 1 || next.cases == shrinker.cases {
                        break so_far;
                    }
                    (passed, shrinker) = (passed + index, next);
                }
                Err(Stop::Refused(_)) => break so_far,
                Err(stop) => return Err(stop),
            }
        };
        self.conclude(shrinker.failure, shrinker.cases.len(), minimality)
    }

    fn conclude(
        &self,
        failure: Failure,
        cases: usize,
        minimality: Minimality,
    ) -> Result<Finding, Stop> {
        let again = || {
            self.tester.trial(failure.input.clone(), Timing::STRICT, &|| true).map(Outcome::failure)
        };
        let is_repeatable = failure.is_slow()
            || failure.expected.is_none()
            || again().map_or(true, |again| again.is_some());
        self.run.spend(0)?;
        Ok(Finding::Failure(Box::new(Counterexample { failure, cases, minimality, is_repeatable })))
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
