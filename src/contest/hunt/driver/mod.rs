//! The course of a hunt: run the stored tests, try inputs until one fails or the budget ends, then
//! make the failure small.

mod by_spec;
mod corpus;
mod explorer;
mod generator;
mod varied;

use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::Stage;
use super::excerpt;
use super::parallel;
use super::schedule::Coverage;
use super::setup::Setup;
use super::shrink::lenient;
use super::trial::{Answer, Failure, Outcome, Tester, Timing};
use crate::contest::package::Test;
use crate::search::{Run, Stop, lock};
pub(super) use explorer::Explorer;

const UNSEEN_BYTES: &str = "the failure depends on tabs, carriage returns, spaces at line ends or \
    other bytes that do not show; --save FILE keeps them";

pub(super) struct Driver<'a> {
    pub setup: &'a Setup<'a>,
    pub tester: &'a Tester<'a>,
    pub explorer: Option<&'a Explorer<'a>>,
    run: &'a Run,
    notify: &'a (dyn Fn(Stage) + Sync),
    /// When the budget began, had there been no shrinking meanwhile.
    pub start: Instant,
}

enum Finding {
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
    pub origin: Origin,
    /// The limits of the spec that no input reached.
    pub missed: Vec<String>,
}

/// Where the inputs came from.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Origin {
    #[default]
    Spec,
    Generator,
    Tests,
}

pub(super) struct Counterexample {
    pub failure: Failure,
    pub cases: usize,
    pub minimality: Minimality,
    /// Whether the same input failed when it was run once more.
    pub is_repeatable: bool,
    /// The stored test that it is, or was shrunk from.
    pub test: Option<String>,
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
    /// A stored test, as it is.
    Stored,
}

type Shrink<'a> = &'a dyn Fn(Instant) -> Result<(Failure, Minimality), Stop>;

impl<'a> Driver<'a> {
    pub fn new(
        setup: &'a Setup,
        tester: &'a Tester,
        explorer: Option<&'a Explorer<'a>>,
        notify: &'a (dyn Fn(Stage) + Sync),
    ) -> Self {
        Self { setup, tester, explorer, run: setup.run, notify, start: Instant::now() }
    }

    /// The failures that it finds; or, if there is none, what it has tried.
    pub fn hunt(&mut self, runs_tests: bool) -> Result<(Vec<Counterexample>, Pass), Stop> {
        let (begun, mut found) = (self.start, Vec::<Counterexample>::new());
        let mut tests = if runs_tests { &self.setup.tests[..] } else { &[] };
        let mut spent = Duration::ZERO;
        let pass = loop {
            let failed = self.first_failed(tests, &|_| true)?;
            self.start = Instant::now().checked_sub(spent).unwrap_or(begun);
            let finding = match failed {
                Some((index, failure)) => {
                    let name = tests[index].name.clone();
                    tests = &tests[index + 1..];
                    (self.shrink_stored(failure)?, Some(name))
                }
                None => {
                    tests = &[];
                    (self.find()?, None)
                }
            };
            let (mut counterexample, test) = match finding {
                (Finding::Pass(pass), _) => break pass,
                (Finding::Failure(counterexample), test) => (*counterexample, test),
            };
            // Among the inputs that were set aside, there may well be a smaller one.
            if self.tester.tally.set_aside.load(Relaxed) > 0
                && counterexample.minimality == Minimality::Least
            {
                counterexample.minimality = Minimality::Minimal;
            }
            lock(&self.tester.known).push(counterexample.failure.kind());
            found.push(Counterexample { test, ..counterexample });
            spent = lock(&self.tester.found_at).saturating_duration_since(self.start);
            if found.len() == self.setup.hunt.failures || spent >= self.setup.hunt.budget {
                break Pass::default();
            }
        };
        Ok((found, pass))
    }

    fn find(&self) -> Result<Finding, Stop> {
        let format = self.setup.format();
        match (&self.setup.generator, self.explorer, format) {
            (Some(generator), _, format) => self.with_generator(generator, format.as_ref()),
            (_, Some(explorer), _) => self.with_explorer(explorer),
            (_, _, Some(format)) => self.with_spec(&format),
            _ => {
                self.tester.jury.note("no new inputs were tried: the tests are too long to be varied, or are not text");
                Ok(Finding::Pass(Pass { origin: Origin::Tests, ..Pass::default() }))
            }
        }
    }

    /// The first of the tests that the program fails in a way that `matters`, with its index.
    pub fn first_failed(
        &self,
        tests: &[Test],
        matters: &(dyn Fn(&Failure) -> bool + Sync),
    ) -> Result<Option<(usize, Failure)>, Stop> {
        let tester = self.tester;
        parallel::find_first(self.run.thread_count(), &mut tests.iter(), &|test, is_wanted| {
            let (input, stored) = self.setup.read(test)?;
            let answer = match stored {
                Some(answer) if tester.jury.checking.interactor.is_none() => Answer::Stored(answer),
                _ => tester.answer(&input, Timing::SHORT, is_wanted)?,
            };
            let failure =
                tester.judge(&tester.program, input, &answer, Timing::STRICT, is_wanted)?.failure();
            let Some(failure) = failure.filter(matters) else { return Ok(None) };
            self.setup.require_valid(test, &failure.input)?;
            Ok(Some(failure))
        })
    }

    /// The first job is always tried, however small the budget.
    fn within_budget<T>(&self, jobs: impl Iterator<Item = T>) -> impl Iterator<Item = T> {
        let (mut jobs, mut is_first, start, budget) =
            (jobs, true, self.start, self.setup.hunt.budget);
        std::iter::from_fn(move || {
            (std::mem::take(&mut is_first) || start.elapsed() < budget).then(|| jobs.next())?
        })
    }

    /// Shrinking has time of its own, so that a late failure is still made small.
    fn shrinking_deadline(&self) -> Instant {
        (self.notify)(Stage::Shrinking);
        *lock(&self.tester.found_at) = Instant::now();
        Instant::now() + 3 * self.setup.hunt.budget.max(Duration::from_secs(5))
    }

    /// Shrinks by the first reference alone, which is quick. If the others do not bear the result
    /// out, it starts again and asks them at every step.
    fn shrunk(&self, failure: &Failure, shrink: Shrink) -> Result<(Failure, Minimality), Stop> {
        let (tester, deadline) = (self.tester, self.shrinking_deadline());
        if tester.references.len() < 2 || failure.is_slow() {
            return shrink(deadline);
        }
        tester.asks_first_only.store(true, Relaxed);
        let unconfirmed = shrink(deadline);
        tester.asks_first_only.store(false, Relaxed);
        let (small, minimality) = unconfirmed?;
        if small.input == failure.input
            || lenient(tester.trial(small.input.clone(), Timing::SHORT, &|| true))?.is_some()
        {
            return Ok((small, minimality));
        }
        shrink(deadline.max(Instant::now() + Duration::from_secs(5)))
    }

    /// Runs the failure once more as the report will show it, in a process that starts from nothing.
    fn conclude(
        &self,
        mut failure: Failure,
        cases: usize,
        minimality: Minimality,
    ) -> Result<Finding, Stop> {
        let (tester, cold) = (self.tester, self.tester.program.cold());
        let again = |input: Vec<u8>, answer: &Answer| {
            tester.judge(&cold, input, answer, Timing::STRICT, &|| true)
        };
        let shown = excerpt::as_shown(&failure.input);
        if shown != failure.input {
            match tester.trial(shown, Timing::SHORT, &|| true) {
                Ok(Outcome::Failed(typed)) => failure = *typed,
                Ok(Outcome::Passed) => tester.jury.note(UNSEEN_BYTES),
                Ok(_) | Err(Stop::Refused(_)) => {}
                Err(stop) => return Err(stop),
            }
        }
        let answer = failure.expected.clone().map_or(Answer::Needless, Answer::Stored);
        let is_repeatable = failure.is_slow()
            || (failure.expected.is_none() && !tester.references.is_empty())
            || again(failure.input.clone(), &answer)
                .map_or(true, |again| again.failure().is_some());
        self.run.spend(0)?;
        Ok(Finding::Failure(Box::new(Counterexample {
            failure,
            cases,
            minimality,
            is_repeatable,
            test: None,
        })))
    }
}
