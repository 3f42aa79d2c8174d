//! One trial: a valid input, the right output, the program's, and a verdict.
//!
//! The first reference gives the right output. The others are asked only before an accusation, and
//! it stands only if they agree.

mod checker;
pub(super) mod compare;
mod jury;

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::parallel::IsWanted;
use super::process::{Ending, Limits};
use super::program::Program;
use super::{builtin, excerpt};
use crate::contest::package::Fault;
use crate::search::{Stop, lock};
pub(super) use checker::Checking;
use jury::Dispute;
pub(super) use jury::{Attempt, Jury, USUAL_GROUPS};

/// The program may write this much, or four times the right output if that is more.
const OUTPUT_BYTES: u64 = 8 << 20;

/// The trials of one program.
pub(super) struct Tester<'a> {
    pub jury: &'a Jury<'a>,
    pub program: Program,
    pub references: Vec<&'a Program>,
    /// The references that must agree on an input before a failure on it counts.
    pub witnesses: usize,
    pub slowness: Slowness<'a>,
    /// Whether the hunt goes on when a reference or a checker fails.
    pub is_forgiving: bool,
    /// While it is set, the first reference's word is enough.
    pub asks_first_only: AtomicBool,
    /// The kinds of failure that are reported already.
    pub known: Mutex<Vec<String>>,
    /// When the latest was found.
    pub found_at: Mutex<Instant>,
    pub tally: Tally,
}

/// When running out of time is a failure.
pub(super) enum Slowness<'a> {
    /// If each of these needs at most half the time. A package's limits are for another machine.
    Beside(Vec<&'a Program>),
    Excused,
}

#[derive(Default)]
pub(super) struct Tally {
    pub runs: AtomicU64,
    pub passed: AtomicU64,
    /// The runs that passed with some output.
    pub spoke: AtomicU64,
    pub invalid: AtomicU64,
    pub first_objection: Mutex<Option<String>>,
    /// The runs whose output was not checked, for want of an answer.
    pub unchecked: AtomicU64,
    /// The runs that were out of time and excused.
    pub excused: AtomicU64,
    pub set_aside: AtomicU64,
    /// The bytes of the longest case that the reference has finished.
    longest_finished: AtomicUsize,
    /// The bytes of the shortest that it has not, or 0.
    shortest_unfinished: AtomicUsize,
}

#[derive(Clone)]
pub(super) struct Failure {
    pub input: Vec<u8>,
    pub expected: Option<Vec<u8>>,
    pub attempt: Attempt,
}

/// How long the programs of one trial may take.
#[derive(Clone, Copy)]
pub(super) struct Timing {
    pub reference_time: ReferenceTime,
    /// The bytes of the longest case, which foretell a slow reference's time better than all do.
    pub longest_case: usize,
    /// Scales the time limit.
    pub time_factor: f64,
}

/// What becomes of a reference that is slow.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum ReferenceTime {
    /// It gets a long time, and is at fault if that is not enough.
    Strict,
    /// It gets a long time, and then the output goes unchecked.
    Long,
    /// It gets a short time, or none if it has failed on a case of this length.
    Short,
}

impl Timing {
    pub const STRICT: Self =
        Self { reference_time: ReferenceTime::Strict, longest_case: 0, time_factor: 1.0 };
    /// For an input whose length says nothing of its difficulty.
    pub const SHORT: Self = Self { reference_time: ReferenceTime::Short, ..Self::STRICT };

    pub fn new(reference_time: ReferenceTime, cases: &[String]) -> Self {
        Self {
            reference_time,
            longest_case: cases.iter().map(String::len).max().unwrap_or(0),
            ..Self::STRICT
        }
    }
}

/// What is known of the right output.
#[derive(Clone)]
pub(super) enum Answer {
    /// From the first reference, or a built-in judge.
    Computed(Vec<u8>),
    Stored(Vec<u8>),
    /// A checker or an interactor does without.
    Needless,
    /// The reference was too slow, or there is none.
    Unknown,
    /// The reference failed, so the input is not to be used.
    Spoilt,
}

pub(super) enum Outcome {
    Passed,
    /// It ran well, but the right output is not known.
    Unchecked,
    /// A failure that does not count, or an input on which the jury fails.
    SetAside,
    Invalid,
    Failed(Box<Failure>),
}

impl Answer {
    pub fn text(&self) -> Option<&[u8]> {
        if let Self::Computed(text) | Self::Stored(text) = self { Some(text) } else { None }
    }
}

impl Outcome {
    pub fn failure(self) -> Option<Failure> {
        if let Self::Failed(failure) = self { Some(*failure) } else { None }
    }
}

impl Failure {
    pub fn is_slow(&self) -> bool {
        self.attempt.is_slow()
    }

    pub fn kind(&self) -> String {
        self.attempt.kind(self.expected.as_deref().unwrap_or_default())
    }
}

impl Tester<'_> {
    pub fn trial(
        &self,
        input: Vec<u8>,
        timing: Timing,
        is_wanted: IsWanted,
    ) -> Result<Outcome, Stop> {
        if let Some(objection) = self.jury.objection(&input, USUAL_GROUPS, is_wanted)? {
            lock(&self.tally.first_objection).get_or_insert(objection);
            self.tally.invalid.fetch_add(1, Relaxed);
            return Ok(Outcome::Invalid);
        }
        let answer = self.answer(&input, timing, is_wanted)?;
        self.judge(&self.program, input, &answer, timing, is_wanted)
    }

    /// How long the program takes, up to `most`.
    pub fn time_of(
        &self,
        input: &[u8],
        most: Duration,
        is_wanted: IsWanted,
    ) -> Result<Duration, Stop> {
        let limits = Limits { time: most, ..self.jury.helper_limits() };
        let attempt = self.jury.execute(&self.program, false, input, limits, is_wanted)?;
        Ok(if attempt.is_slow() { most } else { attempt.ran.time })
    }

    pub fn answer(
        &self,
        input: &[u8],
        timing: Timing,
        is_wanted: IsWanted,
    ) -> Result<Answer, Stop> {
        let jury = self.jury;
        if let Some(judge) = jury.judge {
            return Ok(Answer::Computed(builtin::right_output(judge, input, &jury.oracle_run)?));
        }
        let Some(reference) = self.references.first() else {
            let has_judge =
                !jury.checking.checkers.is_empty() || jury.checking.interactor.is_some();
            // A package's checker counts on an answer.
            let has_judge = has_judge && self.witnesses == 1;
            return Ok(if has_judge { Answer::Needless } else { Answer::Unknown });
        };
        let Tally { longest_finished, shortest_unfinished, .. } = &self.tally;
        let (mut limits, length) = (jury.helper_limits(), timing.longest_case);
        if timing.reference_time == ReferenceTime::Short {
            // Each failure costs seconds, so after one the reference is led upward in small steps.
            let (finished, unfinished) =
                (longest_finished.load(Relaxed), shortest_unfinished.load(Relaxed));
            if unfinished > 0 && length > (unfinished * 3 / 4).min(finished * 5 / 4) {
                return Ok(Answer::Unknown);
            }
            limits.time = jury.short_time();
        }
        let attempt = jury.execute(reference, true, input, limits, is_wanted)?;
        let is_too_large = attempt.is_slow() || attempt.ran.ending == Ending::OutOfMemory;
        if attempt.fault().is_none() {
            longest_finished.fetch_max(length, Relaxed);
            Ok(Answer::Computed(attempt.ran.stdout))
        } else if attempt.ran.ending == Ending::Abandoned {
            Ok(Answer::Spoilt)
        } else if is_too_large
            && (timing.reference_time != ReferenceTime::Strict || self.is_forgiving)
        {
            let lower = |old| (length > 0 && (old == 0 || length < old)).then_some(length);
            let _ = shortest_unfinished.fetch_update(Relaxed, Relaxed, lower);
            Ok(Answer::Unknown)
        } else {
            let fault = helper_fault(reference, &attempt.describe(), input, &attempt.ran.stderr);
            self.forgive(fault, input, &[&reference.role])?;
            Ok(Answer::Spoilt)
        }
    }

    /// Records a helper's fault where the hunt can go on without this input.
    fn forgive(&self, fault: Stop, input: &[u8], suspects: &[&str]) -> Result<(), Stop> {
        let Stop::Refused(message) = &fault else { return Err(fault) };
        let Some((summary, rest)) = message.split_once(ON_THIS_INPUT).filter(|_| self.is_forgiving)
        else {
            return Err(fault);
        };
        if !self.jury.admits(input, &|| true)? {
            return Ok(());
        }
        let stderr =
            rest.split_once(ITS_STDERR).map(|(_, stderr)| ("stderr".into(), stderr.into()));
        self.jury.record(
            Dispute {
                summary: summary.into(),
                input: input.into(),
                outputs: stderr.into_iter().collect(),
            },
            suspects,
        );
        Ok(())
    }

    /// Runs `program`, which is the one under test or a twin of it, on a valid input.
    pub fn judge(
        &self,
        program: &Program,
        input: Vec<u8>,
        answer: &Answer,
        timing: Timing,
        is_wanted: IsWanted,
    ) -> Result<Outcome, Stop> {
        let verdict = || -> Result<Outcome, Stop> {
            let (jury, tally, expected) = (self.jury, &self.tally, answer.text());
            let limits = Limits {
                time: jury.time_limit.mul_f64(timing.time_factor),
                memory: jury.memory_limit,
                output: expected
                    .map_or(8 * OUTPUT_BYTES, |right| OUTPUT_BYTES.max(4 * right.len() as u64)),
            };
            let mut attempt = jury.execute(program, false, &input, limits, is_wanted)?;
            tally.runs.fetch_add(1, Relaxed);
            if attempt.ran.ending == Ending::Abandoned {
                return Ok(Outcome::Passed);
            } else if attempt.fault().is_none() {
                let is_judged = !matches!(answer, Answer::Unknown)
                    && jury.assess(&mut attempt, &input, expected)?;
                if !is_judged && matches!(answer, Answer::Needless) && !self.is_forgiving {
                    return Err(Stop::Refused(
                        "the checker compares outputs with an answer, so it needs a --reference"
                            .into(),
                    ));
                } else if !is_judged {
                    tally.unchecked.fetch_add(1, Relaxed);
                    return Ok(Outcome::Unchecked);
                }
            }
            if attempt.fault().is_none() {
                tally.passed.fetch_add(1, Relaxed);
                tally
                    .spoke
                    .fetch_add(u64::from(!attempt.ran.stdout.trim_ascii().is_empty()), Relaxed);
                return Ok(Outcome::Passed);
            }
            let failure =
                Failure { input: input.clone(), expected: expected.map(Into::into), attempt };
            let stands = !lock(&self.known).contains(&failure.kind())
                && self.stands(&failure, answer, is_wanted)?;
            Ok(if stands { Outcome::Failed(failure.into()) } else { Outcome::SetAside })
        };
        let outcome = match answer {
            Answer::Spoilt => Outcome::SetAside,
            Answer::Stored(_) => verdict()?,
            _ => verdict()
                .or_else(|fault| self.forgive(fault, &input, &[]).map(|()| Outcome::SetAside))?,
        };
        self.tally
            .set_aside
            .fetch_add(u64::from(matches!(outcome, Outcome::SetAside) && is_wanted()), Relaxed);
        Ok(outcome)
    }

    /// Whether the second reference, if there is one, has nothing against the first one's answer.
    pub fn is_seconded(
        &self,
        input: &[u8],
        answer: &[u8],
        is_wanted: IsWanted,
    ) -> Result<bool, Stop> {
        let Some(second) = self.references.get(1) else { return Ok(true) };
        match self.opinion(second, input, answer, is_wanted) {
            Err(Stop::Refused(_)) => Ok(false),
            attempt => Ok(attempt?.fault().is_none()),
        }
    }

    fn opinion(
        &self,
        reference: &Program,
        input: &[u8],
        answer: &[u8],
        is_wanted: IsWanted,
    ) -> Result<Attempt, Stop> {
        let limits = Limits { time: self.jury.short_time(), ..self.jury.helper_limits() };
        let mut attempt = self.jury.execute(reference, true, input, limits, is_wanted)?;
        if attempt.fault().is_none() {
            self.jury.assess(&mut attempt, input, Some(answer))?;
        }
        Ok(attempt)
    }

    /// Whether the failure is the program's own, for all that the jury's programs can tell.
    fn stands(
        &self,
        failure: &Failure,
        answer: &Answer,
        is_wanted: IsWanted,
    ) -> Result<bool, Stop> {
        let (jury, input) = (self.jury, &failure.input[..]);
        // An input may have been taken on trust so far.
        if !matches!(answer, Answer::Stored(_))
            && !self.asks_first_only.load(Relaxed)
            && !jury.admits(input, is_wanted)?
        {
            return Ok(false);
        }
        if failure.is_slow() {
            let Slowness::Beside(baselines) = &self.slowness else {
                self.tally.excused.fetch_add(1, Relaxed);
                return Ok(false);
            };
            let limits = Limits { time: jury.time_limit / 2, ..jury.helper_limits() };
            // A program that has yet to finish anything gets no benefit of the doubt.
            let needed = if self.tally.passed.load(Relaxed) == 0 {
                baselines.len().min(1)
            } else {
                baselines.len()
            };
            let mut quick = 0;
            for (index, baseline) in baselines.iter().enumerate() {
                if quick < needed && quick + baselines.len() - index >= needed {
                    quick += usize::from(
                        jury.execute(baseline, true, input, limits, is_wanted)?.fault().is_none(),
                    );
                }
            }
            self.tally.excused.fetch_add(u64::from(quick < needed), Relaxed);
            return Ok(quick >= needed);
        }
        let Answer::Computed(right) = answer else {
            return Ok(self.witnesses == 1 || matches!(answer, Answer::Stored(_)));
        };
        if self.asks_first_only.load(Relaxed) {
            return Ok(true);
        }
        if failure.attempt.fault() == Some(Fault::WrongAnswer) {
            jury.trust_checkers(input, right)?;
        }
        let dispute = |role: &str, attempt: &Attempt, witnesses: usize| {
            let first = &self.references[0].role;
            // The first is in the clear if another has borne it out.
            let suspects: &[&str] = if witnesses > 1 { &[role] } else { &[role, first] };
            let outputs =
                vec![(first.clone(), right.clone()), (role.into(), attempt.ran.stdout.clone())];
            jury.record(
                Dispute {
                    summary: format!("beside {first}, {role} {}", attempt.describe()),
                    input: input.into(),
                    outputs,
                },
                suspects,
            );
            Ok(false)
        };
        let (mut witnesses, mut spent) = (1, Duration::ZERO);

        for other in self.references.iter().skip(1) {
            let attempt = self.opinion(other, input, right, is_wanted)?;
            match attempt.fault() {
                None => witnesses += 1,
                _ if attempt.ran.ending == Ending::Abandoned => return Ok(false),
                // One that cannot finish has no opinion.
                _ if attempt.is_slow() || attempt.ran.ending == Ending::OutOfMemory => {}
                Some(_) => return dispute(&other.role, &attempt, witnesses),
            }
            spent += attempt.ran.time;
            if witnesses >= 2 && spent > 2 * jury.short_time() {
                break;
            }
        }
        // An accepted submission that asserts, or whose peers differ too, more likely shows a lax validator.
        let is_doubted = self.witnesses > 1
            && (failure.attempt.says("Assertion") || jury.has_dispute_without(&self.program.role));
        if witnesses < self.witnesses || is_doubted {
            return dispute(&self.program.role, &failure.attempt, witnesses);
        }
        Ok(true)
    }
}

const ON_THIS_INPUT: &str = " on this input:\n";
const ITS_STDERR: &str = "\nits stderr:\n";

/// A fault of the reference or the checker, which is no counterexample.
fn helper_fault(helper: &Program, fault: &str, input: &[u8], stderr: &[u8]) -> Stop {
    let message = format!("{} {fault}{ON_THIS_INPUT}{}", helper.role, excerpt::block(input));
    Stop::Refused(with_stderr(message, stderr))
}

pub(super) fn with_stderr(message: String, stderr: &[u8]) -> String {
    let heading = if stderr.is_empty() { "" } else { ITS_STDERR };
    format!("{}{heading}{}", message.trim_end(), excerpt::block(stderr).trim_end())
}
