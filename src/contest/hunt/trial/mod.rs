//! One trial: the right output, the program's, and a verdict.

pub(super) mod compare;

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use super::builtin;
use super::excerpt;
use super::parallel::IsWanted;
use super::process::{Ending, Limits, Ran, Runner, setup_error};
use super::program::Program;
use crate::contest::judges::Judge;
use crate::search::{Run, Stop};
use compare::{Difference, first_difference};

/// The program may write this much, or four times the right output if that is more.
const OUTPUT_BYTES: u64 = 8 << 20;
/// For references, checkers and generators.
const HELPER_OUTPUT_BYTES: u64 = 256 << 20;
const HELPER_TIME: Duration = Duration::from_secs(5);

/// Who knows the right answers.
pub(super) enum Oracle {
    Judge(Judge),
    Programs { reference: Option<Program>, checker: Option<Program>, tolerance: Option<f64> },
}

pub(super) struct Tester<'a> {
    pub runner: &'a Runner<'a>,
    pub program: Program,
    pub oracle: Oracle,
    pub time_limit: Duration,
    pub memory_limit: u64,
    /// For the helpers, which the user's limit does not bind.
    pub memory_share: u64,
    /// For the oracles: one thread, and remarks that nobody reads.
    pub oracle_run: Run,
    pub tally: Tally,
}

#[derive(Default)]
pub(super) struct Tally {
    pub runs: AtomicU64,
    /// The runs whose output was not checked, because the reference was too slow.
    pub unchecked: AtomicU64,
    /// The bytes of the longest case that the reference has finished.
    longest_finished: AtomicUsize,
    /// The bytes of the shortest that it has not, or 0.
    shortest_unfinished: AtomicUsize,
}

pub(super) struct Failure {
    pub input: Vec<u8>,
    pub expected: Option<Vec<u8>>,
    /// It exited with status 0 if the answer was wrong.
    pub ran: Ran,
    pub difference: Option<Difference>,
    /// What a checker said.
    pub rejection: Option<String>,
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

    pub fn new(reference_time: ReferenceTime, cases: &[String]) -> Self {
        Self {
            reference_time,
            longest_case: cases.iter().map(String::len).max().unwrap_or(0),
            ..Self::STRICT
        }
    }
}

pub(super) enum Outcome {
    Passed,
    /// It ran well, but the right output is not known.
    Unchecked,
    Failed(Failure),
}

impl Outcome {
    pub fn failure(self) -> Option<Failure> {
        if let Self::Failed(failure) = self { Some(failure) } else { None }
    }
}

impl Failure {
    pub fn is_slow(&self) -> bool {
        self.ran.ending == Ending::OutOfTime
    }
}

impl Tester<'_> {
    pub fn helper_limits(&self) -> Limits {
        let memory = self.memory_share.max(self.memory_limit);
        Limits { time: self.time_limit.max(HELPER_TIME), memory, output: HELPER_OUTPUT_BYTES }
    }

    pub fn trial(
        &self,
        input: Vec<u8>,
        timing: Timing,
        is_wanted: IsWanted,
    ) -> Result<Outcome, Stop> {
        let (expected, is_checked) = match &self.oracle {
            Oracle::Judge(judge) => {
                (Some(builtin::right_output(*judge, &input, &self.oracle_run)?), true)
            }
            Oracle::Programs { reference: None, .. } => (None, true),
            Oracle::Programs { reference: Some(reference), .. } => {
                let expected = self.run_reference(reference, &input, timing, is_wanted)?;
                let is_checked = expected.is_some();
                (expected, is_checked)
            }
        };
        let limits = Limits {
            time: self.time_limit.mul_f64(timing.time_factor),
            memory: self.memory_limit,
            output: expected
                .as_ref()
                .map_or(8 * OUTPUT_BYTES, |right| OUTPUT_BYTES.max(4 * right.len() as u64)),
        };
        let ran = self.runner.run(&self.program, &[], &input, limits, is_wanted)?;
        self.tally.runs.fetch_add(1, Relaxed);
        let mut failure = Failure { input, expected, ran, difference: None, rejection: None };
        let is_wrong = match failure.ran.ending {
            Ending::Abandoned => false,
            Ending::Exited(0) if is_checked => self.is_wrong(&mut failure)?,
            Ending::Exited(0) => {
                self.tally.unchecked.fetch_add(1, Relaxed);
                return Ok(Outcome::Unchecked);
            }
            Ending::Exited(_) if contains(&failure.ran.stderr, "java.lang.OutOfMemoryError") => {
                failure.ran.ending = Ending::OutOfMemory;
                true
            }
            Ending::Exited(status) if never_started(status, &failure.ran) => {
                let message = format!("cannot start {}", self.program.role);
                return Err(Stop::Refused(with_stderr(message, &failure.ran)));
            }
            _ => true,
        };
        Ok(if is_wrong { Outcome::Failed(failure) } else { Outcome::Passed })
    }

    /// The reference's output, or `None` if the input is too large for it.
    fn run_reference(
        &self,
        reference: &Program,
        input: &[u8],
        timing: Timing,
        is_wanted: IsWanted,
    ) -> Result<Option<Vec<u8>>, Stop> {
        let Tally { longest_finished, shortest_unfinished, .. } = &self.tally;
        let mut limits = self.helper_limits();
        let length = timing.longest_case;
        if timing.reference_time == ReferenceTime::Short {
            // Each failure costs seconds, so after one the reference is led upward in small steps.
            let (finished, unfinished) =
                (longest_finished.load(Relaxed), shortest_unfinished.load(Relaxed));
            if unfinished > 0 && length > (unfinished * 3 / 4).min(finished * 5 / 4) {
                return Ok(None);
            }
            limits.time = self.time_limit.max(Duration::from_secs(1));
        }
        let ran = self.runner.run(reference, &[], input, limits, is_wanted)?;
        match ran.ending {
            Ending::Exited(0) => {
                longest_finished.fetch_max(length, Relaxed);
                Ok(Some(ran.stdout))
            }
            Ending::Abandoned => Ok(None),
            Ending::OutOfTime | Ending::OutOfMemory
                if timing.reference_time != ReferenceTime::Strict =>
            {
                let lower = |old| (old == 0 || length < old).then_some(length);
                let _ = shortest_unfinished.fetch_update(Relaxed, Relaxed, lower);
                Ok(None)
            }
            ending => Err(helper_fault(reference, &ending.describe(), input, &ran)),
        }
    }

    /// Judges the output of a run that ended well, and notes what is wrong with it.
    fn is_wrong(&self, failure: &mut Failure) -> Result<bool, Stop> {
        let (input, got) = (&failure.input, &failure.ran.stdout);
        let expected = failure.expected.as_deref();
        let right = expected.unwrap_or_default();
        match &self.oracle {
            Oracle::Judge(Judge::Guess) => {
                failure.rejection = builtin::guess::rejection(input, got)
            }
            Oracle::Judge(_) => failure.difference = first_difference(right, got, None),
            Oracle::Programs { checker: None, tolerance, .. } => {
                failure.difference = first_difference(right, got, *tolerance);
            }
            Oracle::Programs { checker: Some(checker), .. } => {
                let Some(rejected) = self.check(checker, [input, got, right])? else {
                    return Ok(false);
                };
                // A checker that merely crashes also exits with status 1.
                if expected.is_some()
                    && let Some(ran) = self.check(checker, [input, right, right])?
                {
                    return Err(helper_fault(
                        checker,
                        "rejects the reference's own output",
                        input,
                        &ran,
                    ));
                }
                let said = excerpt::block(&[rejected.stdout, rejected.stderr].concat());
                failure.rejection = Some(
                    format!("the checker rejects it: {said}")
                        .trim_end_matches([':', ' ', '\n'])
                        .into(),
                );
            }
        }
        Ok(failure.difference.is_some() || failure.rejection.is_some())
    }

    /// Calls a checker as testlib's are called. Returns its run if it rejects the output.
    fn check(&self, checker: &Program, texts: [&[u8]; 3]) -> Result<Option<Ran>, Stop> {
        let folder = tempfile::tempdir().map_err(setup_error)?;
        let paths = ["input", "output", "answer"].map(|name| folder.path().join(name));
        for (path, text) in paths.iter().zip(texts) {
            std::fs::write(path, text).map_err(setup_error)?;
        }
        let arguments = paths.each_ref().map(|path| path.as_os_str());
        let ran = self.runner.run(checker, &arguments, &[], self.helper_limits(), &|| true)?;
        match ran.ending {
            Ending::Exited(0) => Ok(None),
            // Wrong answer, wrong form, extra output, partial points, output ends early.
            Ending::Exited(1 | 2 | 4 | 7 | 8) => Ok(Some(ran)),
            ending => Err(helper_fault(checker, &ending.describe(), texts[0], &ran)),
        }
    }
}

/// Whether a shell, the loader or Java gave up before any of the program's code ran.
fn never_started(status: i32, ran: &Ran) -> bool {
    let phrases: &[&str] = match status {
        126 | 127 => &["not found", "No such file", "Permission denied"],
        1 => &["Could not find or load main class", "Unable to access jarfile"],
        _ => &[],
    };
    ran.stdout.is_empty() && phrases.iter().any(|phrase| contains(&ran.stderr, phrase))
}

fn contains(text: &[u8], phrase: &str) -> bool {
    text.windows(phrase.len()).any(|window| window == phrase.as_bytes())
}

/// A fault of the reference or the checker, which is no counterexample.
fn helper_fault(helper: &Program, fault: &str, input: &[u8], ran: &Ran) -> Stop {
    let message = format!("{} {fault} on this input:\n{}", helper.role, excerpt::block(input));
    Stop::Refused(with_stderr(message, ran))
}

pub(super) fn with_stderr(message: String, ran: &Ran) -> String {
    let stderr = if ran.stderr.is_empty() { "" } else { "\nits stderr:\n" };
    format!("{}{stderr}{}", message.trim_end(), excerpt::block(&ran.stderr).trim_end())
}
