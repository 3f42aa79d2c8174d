//! A hunt through the inputs of a spec, in the order of the schedule.

use std::cell::Cell;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use super::{Driver, Finding, Minimality, Origin, Pass};
use crate::contest::hunt::Stage;
use crate::contest::hunt::format::Format;
use crate::contest::hunt::parallel::{self, IsWanted};
use crate::contest::hunt::sample::Reached;
use crate::contest::hunt::schedule::{Coverage, Job, Listing, Schedule, sampled_pack};
use crate::contest::hunt::shrink::Shrinker;
use crate::contest::hunt::trial::{Failure, Outcome, ReferenceTime, Timing};
use crate::search::{Stop, lock};

/// The listed packs that may be tried after a failure, to show that no smaller one exists.
const PACKS_TO_PROVE: usize = 128;
/// A reference that is too slow for one of the first this many cases is at fault.
const EASY_CASES: u64 = 10;
/// The sampled packs tried for a first valid case, when listing finds none.
const PACKS_TO_START: u64 = 3;
/// A hunt that will have fewer runs than this must make each count.
const FEW_RUNS: f64 = 1000.0;

impl Driver<'_> {
    fn is_hurried(&self) -> bool {
        let (spent, budget) =
            (self.start.elapsed().as_secs_f64(), self.setup.hunt.budget.as_secs_f64());
        let runs = self.tester.tally.runs.load(Relaxed) as f64;
        spent > budget / 20.0 && runs * budget < FEW_RUNS * spent
    }

    /// With few runs, or a reference that large inputs defeat, many packs come from narrow ranges.
    fn sampled_pack(&self, format: &Format, number: u64) -> Result<Vec<String>, Stop> {
        let (seed, is_outgrown) =
            (self.setup.hunt.seed, self.tester.tally.unchecked.load(Relaxed) > 0);
        // The extremes have even numbers.
        if (number % 2 == 1 && self.is_hurried()) || (is_outgrown && number % 8 != 2) {
            let cases = self.setup.narrow_pack(format, number);
            if !cases.is_empty() {
                return Ok(cases);
            }
        }
        sampled_pack(format, seed, number)
    }

    pub(super) fn with_spec(&self, format: &Format) -> Result<Finding, Stop> {
        let mut schedule = Schedule::new(format);
        let first = schedule.next_job()?;
        if !matches!(first, Some(Job::Listed(..))) {
            let mut packs = (0..PACKS_TO_START)
                .map(|number| sampled_pack(format, self.setup.hunt.seed, number));
            if first.is_none() || packs.all(|pack| pack.is_ok_and(|cases| cases.is_empty())) {
                return Err(schedule.listing.no_input());
            }
        }
        let [tried, sampled, longest] = [(); 3].map(|()| AtomicU64::new(0));
        // The first listed pack that was not judged, and what came before it.
        let gap = Mutex::new(None::<(usize, Coverage)>);
        let (reached, is_outgrown) = (Reached::default(), AtomicBool::new(false));
        let first_gap = || lock(&gap);
        // Each job comes with the number of listed packs before it.
        let later = std::iter::from_fn(|| {
            schedule.is_listing_dropped = is_outgrown.load(Relaxed);
            schedule.is_hurried = self.is_hurried();
            Some((schedule.listed, schedule.next_job().transpose()?))
        });
        let mut jobs = self.within_budget(first.map(|job| (0, Ok(job))).into_iter().chain(later));
        let attempt = |(listed, job): (usize, Result<Job, Stop>), is_wanted: IsWanted| {
            let (cases, before) = match job? {
                Job::Listed(cases, before) => (cases, Some(before)),
                Job::Sampled(number) => (self.sampled_pack(format, number)?, None),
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
            // The limits are reached by the first inputs of their length, if by any.
            if longest.fetch_max(input.len() as u64, Relaxed) < 2 * input.len() as u64
                && format.builtin.is_none()
            {
                reached.note(format, &cases);
            }
            sampled.fetch_add(if before.is_none() { count } else { 0 }, Relaxed);
            (self.notify)(Stage::Trying { cases: tried.fetch_add(count, Relaxed) });
            let outcome =
                self.tester.trial(input.into(), Timing::new(reference_time, &cases), is_wanted)?;
            is_outgrown
                .fetch_or(before.is_some() && matches!(outcome, Outcome::Unchecked), Relaxed);
            let is_gap = matches!(outcome, Outcome::Unchecked | Outcome::SetAside)
                || (matches!(outcome, Outcome::Invalid) && count > 1);
            if let (true, Some(before)) = (is_gap, before) {
                let mut gap = first_gap();
                *gap = gap.filter(|&(earlier, _)| earlier < listed).or(Some((listed, before)));
            }
            Ok(outcome.failure().map(|failure| (listed, cases, failure)))
        };
        let found = parallel::find_first(self.run.thread_count(), &mut jobs, &attempt)?;
        drop(jobs);
        let whole = Coverage { is_total: schedule.listing.is_done(), ..schedule.listing.coverage };
        let (checked, mut coverage) = first_gap().unwrap_or((schedule.listed, whole));
        if coverage.is_total && format.most_cases == 1 {
            coverage.cases = coverage.cases.saturating_sub(self.tester.tally.invalid.load(Relaxed));
        }
        match found {
            Some((_, (listed, cases, failure))) => {
                self.minimise(format, listed.min(checked), cases, failure)
            }
            None => Ok(Finding::Pass(Pass {
                listed: coverage,
                sampled: sampled.into_inner(),
                longest: longest.into_inner(),
                is_packed: format.most_cases > 1,
                missed: if coverage.is_total { Vec::new() } else { reached.missed(format) },
                origin: Origin::Spec,
            })),
        }
    }

    /// Shrinks a failure that was found after `passed` listed packs.
    pub(super) fn minimise(
        &self,
        format: &Format,
        passed: usize,
        cases: Vec<String>,
        failure: Failure,
    ) -> Result<Finding, Stop> {
        let count = Cell::new(cases.len());
        let shrink = |deadline| {
            let (shrinker, minimality) =
                self.shrink_cases(format, passed, cases.clone(), failure.clone(), deadline)?;
            count.set(shrinker.cases.len());
            Ok((shrinker.failure, minimality))
        };
        let (failure, minimality) = self.shrunk(&failure, &shrink)?;
        self.conclude(failure, count.get(), minimality)
    }

    fn shrink_cases<'s>(
        &'s self,
        format: &'s Format,
        mut passed: usize,
        cases: Vec<String>,
        failure: Failure,
        deadline: Instant,
    ) -> Result<(Shrinker<'s>, Minimality), Stop> {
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
        Ok((shrinker, minimality))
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
