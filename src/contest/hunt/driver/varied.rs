//! A hunt through variations of the stored tests, and the shrinking of an input that has no spec.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_64;

use super::corpus::Entry;
use super::explorer::{Explorer, Turn};
use super::{Driver, Finding, Minimality, Origin, Pass};
use crate::contest::hunt::Stage;
use crate::contest::hunt::format::Format;
use crate::contest::hunt::parallel::{self, IsWanted};
use crate::contest::hunt::sample::Reached;
use crate::contest::hunt::schedule::Listing;
use crate::contest::hunt::shape::simpler_texts;
use crate::contest::hunt::shrink::{Shrinker, TIME_MARGIN, lenient};
use crate::contest::hunt::trial::{Answer, Failure, Outcome, Slowness, Timing};
use crate::search::{Stop, lock};

/// In a longer input, not every part is tried.
const THOROUGH_BYTES: usize = 600;
/// The nth input of a class becomes a parent with a chance of this in n.
const NEW_MEMBERS: u64 = 10;

/// The microseconds that short inputs have taken.
#[derive(Default)]
struct Costs {
    reference: AtomicU64,
    program: AtomicU64,
}

impl Driver<'_> {
    pub(super) fn with_explorer(&self, explorer: &Explorer) -> Result<Finding, Stop> {
        explorer.start_over();
        let format = self.setup.format();
        let listing = Mutex::new(format.as_ref().map(Listing::new));
        let [tried, longest] = [(); 2].map(|()| AtomicU64::new(0));
        let (costs, reached) = (Costs::default(), Reached::default());
        let attempt = |turn: &mut Turn, is_wanted: IsWanted| {
            let is_in_time = || is_wanted() && self.start.elapsed() < self.setup.hunt.budget;
            let solve = |input: &str| {
                let answer = is_in_time()
                    .then(|| self.tester.answer(input.as_bytes(), Timing::SHORT, &is_in_time))
                    .transpose()?;
                Ok(answer.and_then(|answer| answer.text().map(Into::into)))
            };
            let Some(mut entry) = explorer.produce(turn, &listing, &solve, &is_in_time)? else {
                return Ok(None);
            };
            if !entry.is_valid && explorer.is_doubtful(&entry.input, turn) {
                entry.is_valid = explorer.validate(&entry.input, Some(turn), &is_in_time)?;
                if !entry.is_valid {
                    return Ok(None);
                }
            }
            let (input, bytes) = (entry.input.clone(), entry.input.len() as u64);
            let outcome = self.try_entry(explorer, entry, turn, &costs, is_wanted)?;
            if outcome.is_some() {
                if longest.fetch_max(bytes, Relaxed) < 2 * bytes
                    && let Some(format) = &format
                {
                    reached.note(format, &format.unpack(&input).unwrap_or_default());
                }
                (self.notify)(Stage::Trying { cases: tried.fetch_add(1, Relaxed) });
            }
            Ok(outcome)
        };
        let mut turns = self.within_budget(std::iter::from_fn(|| explorer.next_turn()));
        // Whichever thread finds a failure ends the hunt, so that nobody waits for a large input.
        let found = Mutex::new(None);
        parallel::find_first(self.run.thread_count(), &mut turns, &|mut turn, _| {
            let start = Instant::now();
            let outcome = attempt(&mut turn, &|| lock(&found).is_none());
            explorer.end_turn(&turn, start.elapsed());
            Ok(outcome?
                .and_then(Outcome::failure)
                .map(|failure| _ = lock(&found).get_or_insert(failure)))
        })?;

        let Some(failure) = lock(&found).take() else {
            let (sampled, longest) = (tried.load(Relaxed), longest.load(Relaxed));
            return Ok(Finding::Pass(Pass {
                sampled,
                longest,
                origin: Origin::Tests,
                missed: format.iter().flat_map(|format| reached.missed(format)).collect(),
                ..Pass::default()
            }));
        };
        let (failure, minimality) = self
            .shrunk(&failure, &|deadline| self.shrink_text(explorer, failure.clone(), deadline))?;
        lock(&explorer.state).corpus.keep_failing(&failure.input);
        self.conclude(failure, 1, minimality)
    }

    /// `None` if the program is not run on the input after all.
    fn try_entry(
        &self,
        explorer: &Explorer,
        mut entry: Entry,
        turn: &mut Turn,
        costs: &Costs,
        is_wanted: IsWanted,
    ) -> Result<Option<Outcome>, Stop> {
        let (tester, input) = (self.tester, entry.input.clone());
        let is_usual = tester.references.first().map(|first| &first.role)
            == self.setup.references.first().map(|first| &first.program.role);
        let (start, mut met) = (Instant::now(), 0);
        let answer = match entry.answer.take().filter(|_| is_usual) {
            Some(answer) => Answer::Computed(answer.to_vec()),
            None => {
                let answer = tester.answer(input.as_bytes(), Timing::SHORT, is_wanted)?;
                // An input that defeats the reference would have children like it.
                if answer.text().is_some() || tester.references.is_empty() {
                    let text = answer.text().unwrap_or_default();
                    met = lock(&explorer.state).corpus.meet(&input, text);
                    // An unusual answer is often that of an invalid input, and validators let
                    // some of those through.
                    let is_unusual = (1..=2).contains(&met);
                    if is_unusual
                        && !entry.is_valid
                        && !explorer.validate(&input, None, is_wanted)?
                    {
                        return Ok(None);
                    }
                    entry.is_valid |= is_unusual;
                    let needs_second = met == 1 || !lock(&tester.jury.disputes).is_empty();
                    if met > 0
                        && turn.random.below(met) < NEW_MEMBERS
                        && (!needs_second
                            || tester.is_seconded(input.as_bytes(), text, is_wanted)?)
                    {
                        lock(&explorer.state).corpus.add_parent(&input, text, &mut turn.random);
                    }
                }
                answer
            }
        };
        if let Some(text) = answer.text().filter(|_| self.setup.hunt.command.is_empty()) {
            lock(&explorer.state)
                .corpus
                .keep(Entry { answer: is_usual.then(|| text.into()), ..entry });
        }
        // A program that is slow to start is saved for the inputs whose answers are unusual.
        let spent = |total: &AtomicU64, since: Instant| {
            total.fetch_add(since.elapsed().as_micros() as u64 * u64::from(met > 0), Relaxed)
        };
        let is_dear = costs.program.load(Relaxed) > 4 * spent(&costs.reference, start);
        if is_dear && met > 0 && turn.random.below(met) > 1 {
            turn.has_yielded = true;
            return Ok(None);
        }
        let start = Instant::now();
        // Where slowness is no failure, a short input is not worth a long wait.
        let is_impatient = matches!(tester.slowness, Slowness::Excused) && input.len() < 10_000;
        let timing = Timing { time_factor: if is_impatient { 0.2 } else { 1.0 }, ..Timing::STRICT };
        let outcome =
            tester.judge(&tester.program, input.as_bytes().into(), &answer, timing, is_wanted)?;
        spent(&costs.program, start);
        turn.has_yielded = matches!(outcome, Outcome::Passed) || tester.references.is_empty();
        Ok(Some(outcome))
    }

    /// A smaller input needs an answer of its own, so with no reference a wrong answer stays as it is.
    pub(super) fn shrink_stored(&self, failure: Failure) -> Result<Finding, Stop> {
        // Whoever names a generator has not asked for guesses at what is valid.
        let may_guess = self.setup.generator.is_none() || self.setup.can_validate();
        let Some(explorer) = self.explorer.filter(|_| may_guess) else {
            self.shrinking_deadline();
            return self.conclude(failure, 1, Minimality::Stored);
        };
        let (small, minimality) = self
            .shrunk(&failure, &|deadline| self.shrink_text(explorer, failure.clone(), deadline))?;
        let minimality = if small.input == failure.input { Minimality::Stored } else { minimality };
        self.conclude(small, 1, minimality)
    }

    /// Shrinks by the shape, and by a spec that fits: only that can take a vertex out of a graph.
    fn shrink_text(
        &self,
        explorer: &Explorer,
        mut failure: Failure,
        deadline: Instant,
    ) -> Result<(Failure, Minimality), Stop> {
        explorer.finish_learning()?;
        let inferred = explorer.inferred();
        let format = self
            .setup
            .format()
            .or_else(|| inferred.as_ref().map(|inputs| Format::new(&inputs.spec, None, self.run)));
        let mut passed = FxHashSet::default();
        failure = self.simplify(explorer, failure, &mut passed, deadline)?;
        if let Some(format) = &format
            && let Ok(cases) = format.unpack(&String::from_utf8_lossy(&failure.input))
            && (self.setup.can_validate() || self.setup.inputs.is_some())
        {
            let mut shrinker = Shrinker::new(format, self.tester, deadline, cases, failure.clone());
            shrinker.shrink()?;
            if shrinker.failure.input.len() < failure.input.len() {
                failure = self.simplify(explorer, shrinker.failure, &mut passed, deadline)?;
            }
        }
        let is_thorough = self.setup.can_validate()
            && Instant::now() < deadline
            && failure.input.len() <= THOROUGH_BYTES;
        Ok((failure, if is_thorough { Minimality::Minimal } else { Minimality::Shrunk }))
    }

    /// Takes simpler texts that fail, going on from the last success, until a whole round has none.
    fn simplify(
        &self,
        explorer: &Explorer,
        mut failure: Failure,
        passed: &mut FxHashSet<u64>,
        deadline: Instant,
    ) -> Result<Failure, Stop> {
        let (shape, was_slow) = (lock(&explorer.state).shape.clone(), failure.is_slow());
        let timing =
            Timing { time_factor: if was_slow { TIME_MARGIN } else { 1.0 }, ..Timing::SHORT };
        let (passed, mut resume) = (Mutex::new(passed), 0);
        while Instant::now() < deadline {
            let text = String::from_utf8_lossy(&failure.input).into_owned();
            let mut candidates: Vec<_> =
                simpler_texts(shape.as_deref(), &text).into_iter().enumerate().collect();
            let start = resume.min(candidates.len());
            candidates.rotate_left(start);
            let mut candidates = candidates.into_iter().take_while(|_| Instant::now() < deadline);
            let found = parallel::find_first(
                self.run.thread_count(),
                &mut candidates,
                &|(index, make), is_wanted| {
                    let is_simpler = |new: &String| {
                        (new.len(), new) < (text.len(), &text) && explorer.may_try(new)
                    };
                    let Some(new) = make().filter(is_simpler) else { return Ok(None) };
                    let (hash, is_wanted) =
                        (xxh3_64(new.as_bytes()), || is_wanted() && Instant::now() < deadline);
                    if lock(&passed).contains(&hash) {
                        return Ok(None);
                    }
                    // A quick failure is never traded for a slow one.
                    let failure = lenient(self.tester.trial(new.into(), timing, &is_wanted))?
                        .filter(|new| was_slow || !new.is_slow());
                    if failure.is_none() && is_wanted() {
                        lock(&passed).insert(hash);
                    }
                    Ok(failure.map(|failure| (index, failure)))
                },
            )?;
            let Some((_, (index, simpler))) = found else { break };
            // After a cut there is far less to try, and the next cut may be possible at once.
            resume = if 4 * simpler.input.len() < 3 * text.len() { 0 } else { index };
            failure = simpler;
        }
        Ok(failure)
    }
}
