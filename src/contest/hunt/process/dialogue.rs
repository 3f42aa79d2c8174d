//! A program and its interactor, each reading what the other writes.
//!
//! The verdict depends on which ended first, since the other often fails for that very reason. So
//! neither sees the end of file until the other's end has been noted.

use std::ffi::OsStr;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::relay::{Record, Relay};
use super::running::Running;
use super::waiting::{self, Sleep};
use super::{Ending, Limits, Ran, Runner, TICK, setup_error, system};
use crate::contest::hunt::program::Program;
use crate::search::{Stop, lock};

/// How long one party is given to end by itself once the verdict hardly depends on it.
const GRACE: Duration = Duration::from_millis(250);

/// A program, and how to run it once.
pub(in crate::contest::hunt) struct Party<'a> {
    pub program: &'a Program,
    pub arguments: &'a [&'a OsStr],
    /// Its working directory, if not ours.
    pub folder: Option<&'a Path>,
    pub limits: Limits,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::contest::hunt) enum Speaker {
    Program,
    Interactor,
}

#[derive(Clone)]
pub(in crate::contest::hunt) struct Dialogue {
    pub program: Ran,
    pub interactor: Ran,
    /// Without their line ends. A long dialogue loses its middle, and a long line its end.
    pub lines: Vec<(Speaker, Vec<u8>)>,
    /// If the program crashes but the interactor ends without missing it, that is the interactor.
    pub first_to_end: Speaker,
    /// Each waited for the other. The program is then the first to end, and out of time.
    pub is_deadlock: bool,
}

const PROGRAM: usize = Speaker::Program as usize;
const INTERACTOR: usize = Speaker::Interactor as usize;

/// A dialogue under way. The arrays are indexed by [`Speaker`].
struct Conversation<'a> {
    running: [Option<Running<'a>>; 2],
    ran: [Option<Ran>; 2],
    relays: [Relay; 2],
    record: Arc<Mutex<Record>>,
    first_to_end: Option<Speaker>,
    is_deadlock: bool,
    last_look: Instant,
    /// How everyone slept at the last look, if nobody was awake.
    standstill: Option<Vec<Sleep>>,
    /// When to stop a program that the interactor has rejected.
    deadline: Option<Instant>,
}

impl Runner<'_> {
    /// Runs both until both have ended, or `is_wanted` says no.
    pub fn converse(
        &self,
        program: Party,
        interactor: Party,
        is_wanted: &dyn Fn() -> bool,
    ) -> Result<Dialogue, Stop> {
        let mut conversation = Conversation::start(self, &program, &interactor)?;
        while conversation.running.iter().any(Option::is_some) {
            if let Some(party) = conversation.next_to_end() {
                conversation.end(party, None)?;
                continue;
            }
            self.run.spend(0)?;
            conversation.look()?;
            if !is_wanted() {
                conversation.end(PROGRAM, Some(Ending::Abandoned))?;
                conversation.end(INTERACTOR, Some(Ending::Abandoned))?;
            }
        }
        Ok(conversation.into_dialogue([program.limits, interactor.limits]))
    }
}

impl<'a> Conversation<'a> {
    fn start(runner: &'a Runner, program: &Party, interactor: &Party) -> Result<Self, Stop> {
        let record = Record::starting_now();
        let relay = |speaker, party: &Party| {
            Relay::start(speaker, party.limits.output, &record).map_err(setup_error)
        };
        let (questions, programs_stdout, interactors_stdin) = relay(Speaker::Program, program)?;
        let (answers, interactors_stdout, programs_stdin) = relay(Speaker::Interactor, interactor)?;
        let interactor = Running::start(runner, interactor, interactors_stdin, interactors_stdout)?;
        let program = Running::start(runner, program, programs_stdin, programs_stdout)?;
        Ok(Self {
            running: [Some(program), Some(interactor)],
            ran: [None, None],
            relays: [questions, answers],
            record,
            first_to_end: None,
            is_deadlock: false,
            last_look: Instant::now(),
            standstill: None,
            deadline: None,
        })
    }

    /// Waits a tick at most. Of two that have ended, the interactor counts as the first.
    fn next_to_end(&mut self) -> Option<usize> {
        let alive = self.running.iter_mut().enumerate().rev();
        let (parties, mut children): (Vec<_>, Vec<_>) =
            alive.filter_map(|(party, it)| Some((party, &mut it.as_mut()?.child))).unzip();
        system::first_to_end(&mut children, TICK).map(|index| parties[index])
    }

    fn end(&mut self, party: usize, cut_short: Option<Ending>) -> Result<(), Stop> {
        let Some(running) = self.running[party].take() else { return Ok(()) };
        let ending = self.ran[party].insert(running.end(cut_short)?).ending;
        self.relays[1 - party].stand_in_for_listener();
        if self.first_to_end.is_none() {
            // A program often crashes on the reply that rejects it, before the interactor is gone.
            let has_crashed = cut_short.is_none() && ending != Ending::Exited(0);
            let is_program =
                party == PROGRAM && !(has_crashed && self.interactor_ends_unprompted());
            self.first_to_end =
                Some(if is_program { Speaker::Program } else { Speaker::Interactor });
        }
        // The rejections of testlib and of Kattis. Many programs then loop on the end of file.
        if party == INTERACTOR && matches!(ending, Ending::Exited(1 | 2 | 43)) {
            self.deadline = Some(Instant::now() + GRACE);
        }
        self.relays[party].allow_end_of_file();
        Ok(())
    }

    /// Whether the interactor ends, rather than waiting for more from a program that has ended.
    fn interactor_ends_unprompted(&mut self) -> bool {
        let Some(Running { child, .. }) = &mut self.running[INTERACTOR] else { return false };
        let start = Instant::now();
        while start.elapsed() < GRACE {
            if system::first_to_end(&mut [child], Duration::from_millis(1)).is_some() {
                return true;
            } else if self.relays[PROGRAM].is_finished() && waiting::on_pipe(child.id()).is_some() {
                break;
            }
        }
        false
    }

    /// Keeps the clocks, and ends a party that has broken a limit or is in a deadlock.
    fn look(&mut self) -> Result<(), Stop> {
        let since_last = std::mem::replace(&mut self.last_look, Instant::now()).elapsed();
        let sleeps = self.running.each_ref().map(|it| waiting::on_pipe(it.as_ref()?.child.id()));
        let is_other_alive = [INTERACTOR, PROGRAM].map(|other| self.running[other].is_some());
        for party in [PROGRAM, INTERACTOR] {
            let Some(running) = &mut self.running[party] else { continue };
            if !waiting::can_be_seen() {
                running.waited = lock(&self.record).silences[1 - party];
            } else if sleeps[party].is_some() && is_other_alive[party] {
                running.waited += since_last;
            }
            let output = lock(&self.record).outputs[party].1;
            let is_late = self.deadline.is_some_and(|deadline| deadline < Instant::now());
            if let Some(ending) =
                running.broken_limit(output)?.or(is_late.then_some(Ending::OutOfTime))
            {
                return self.end(party, Some(ending));
            }
        }
        if !waiting::can_be_seen() {
            self.pass_on_closed_outputs();
        } else if self.stands_still(sleeps) && !self.pass_on_closed_outputs() {
            self.is_deadlock = true;
            self.end(PROGRAM, Some(Ending::OutOfTime))?;
        }
        Ok(())
    }

    /// Whether both parties and both relays have slept without a break since the last look.
    fn stands_still(&mut self, parties: [Option<Sleep>; 2]) -> bool {
        let at_work = self.relays.iter().filter(|relay| !relay.is_finished());
        let relays = at_work.map(|relay| relay.thread()?.on_pipe());
        let now: Option<Vec<_>> = parties.into_iter().chain(relays).collect();
        let before = std::mem::replace(&mut self.standstill, now);
        before.is_some() && before == self.standstill
    }

    /// Lets a party see that the other has closed its stdout. Returns whether that is news.
    fn pass_on_closed_outputs(&mut self) -> bool {
        self.relays.iter_mut().any(|relay| relay.is_finished() && relay.allow_end_of_file())
    }

    fn into_dialogue(mut self, limits: [Limits; 2]) -> Dialogue {
        self.relays.into_iter().for_each(Relay::finish);
        let mut record = lock(&self.record);
        let [program, interactor] = [PROGRAM, INTERACTOR].map(|party| {
            let mut ran = self.ran[party].take().expect("both have ended");
            let length;
            (ran.stdout, length) = std::mem::take(&mut record.outputs[party]);
            if length > limits[party].output && matches!(ran.ending, Ending::Exited(_)) {
                ran.ending = Ending::TooMuchOutput;
            }
            ran
        });
        let first_to_end = self.first_to_end.expect("both have ended");
        let lines = record.take_lines();
        Dialogue { program, interactor, lines, first_to_end, is_deadlock: self.is_deadlock }
    }
}
