//! What a problem's judge does: it says which inputs are valid, runs a program on one, and says
//! whether the output is right.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::sync::Mutex;
use std::time::Duration;

use tempfile::TempDir;

use super::checker::{Checking, Score};
use super::compare::{Comparison, Difference, number};
use super::{helper_fault, with_stderr};
use crate::contest::Judge;
use crate::contest::hunt::parallel::IsWanted;
use crate::contest::hunt::process::{Ending, Limits, Party, Ran, Runner, Speaker, setup_error};
use crate::contest::hunt::program::{CHECKER, Program};
use crate::contest::hunt::{builtin, excerpt};
use crate::contest::package::Fault;
use crate::search::{Run, Stop, lock};

/// For references, validators, checkers and generators.
const HELPER_OUTPUT_BYTES: u64 = 256 << 20;
const HELPER_TIME: Duration = Duration::from_secs(5);
const MAX_DISPUTES: usize = 5;
/// A new input must be valid for the group with the full limits, or for that of the samples.
pub(in crate::contest::hunt) const USUAL_GROUPS: usize = 2;

pub(in crate::contest::hunt) struct Jury<'a> {
    pub runner: &'a Runner<'a>,
    /// A problem whose answers we work out ourselves.
    pub judge: Option<Judge>,
    /// Each with its arguments for each group of tests.
    pub validators: Vec<(Program, Vec<Vec<String>>)>,
    pub comparison: Comparison,
    pub checking: Checking,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    /// Whether each run gets a working directory of its own. It does if there is either file.
    pub is_isolated: bool,
    pub time_limit: Duration,
    pub memory_limit: u64,
    /// For the helpers, which the user's limit does not bind.
    pub memory_share: u64,
    /// For the built-in judges: one thread, and remarks that nobody reads.
    pub oracle_run: Run,
    /// What the report should mention, each thing once.
    pub notes: Mutex<Vec<String>>,
    pub disputes: Mutex<Vec<Dispute>>,
    /// For each kind of dispute, the roles of which one must be at fault.
    pub suspects: Mutex<BTreeSet<Vec<String>>>,
}

/// One run of a program, and what was wrong with it, if anything.
#[derive(Clone)]
pub(in crate::contest::hunt) struct Attempt {
    /// It exited with status 0 if its output was judged.
    pub ran: Ran,
    pub difference: Option<Difference>,
    /// What a checker or an interactor said.
    pub rejection: Option<String>,
    pub dialogue: Option<Vec<(Speaker, Vec<u8>)>>,
    pub is_deadlock: bool,
}

/// An input on which the jury's own programs are at odds.
#[derive(Clone)]
pub(in crate::contest::hunt) struct Dispute {
    pub summary: String,
    pub input: Vec<u8>,
    /// Who printed what.
    pub outputs: Vec<(String, Vec<u8>)>,
}

impl Attempt {
    pub fn new(ran: Ran) -> Self {
        Self { ran, difference: None, rejection: None, dialogue: None, is_deadlock: false }
    }

    /// Notes what a checker or an interactor has said against it.
    pub(super) fn reject(&mut self, role: &str, said: &str) {
        self.rejection =
            Some(format!("{role} rejects it: {said}").trim_end_matches([':', ' ']).into());
    }

    pub fn is_slow(&self) -> bool {
        self.ran.ending == Ending::OutOfTime && !self.is_deadlock
    }

    pub fn fault(&self) -> Option<Fault> {
        match self.ran.ending {
            Ending::Exited(0) if self.difference.is_none() && self.rejection.is_none() => None,
            Ending::Exited(0) => Some(Fault::WrongAnswer),
            Ending::OutOfTime | Ending::Abandoned => Some(Fault::TimeLimit),
            _ => Some(Fault::Crash),
        }
    }

    pub fn says(&self, phrase: &str) -> bool {
        contains(&self.ran.stderr, phrase)
    }

    /// What went wrong, to follow the program's name.
    pub fn describe(&self) -> String {
        match (self.ran.ending, &self.rejection) {
            _ if self.is_deadlock => "is in a deadlock with the interactor".into(),
            (Ending::Exited(0), Some(rejection)) => format!("is wrong ({rejection})"),
            (Ending::Exited(0), None) => "gives another answer".into(),
            (ending, _) => ending.describe(),
        }
    }

    /// The same for failures that look alike: one way of ending, with the same last words but for
    /// their numbers, or answers that are wrong in the same direction.
    pub fn kind(&self, expected: &[u8]) -> String {
        let plain = |text: &str| {
            text.split_whitespace()
                .filter(|word| !word.contains(|c: char| c.is_ascii_digit()))
                .collect::<String>()
        };
        let class = |word: &[u8]| match number(word) {
            Some(number) => ["negative", "number"][usize::from(number >= 0.0)].into(),
            None if word.len() <= 12 => String::from_utf8_lossy(word).into_owned(),
            None => "text".into(),
        };
        let detail = match (&self.difference, &self.rejection) {
            (Some(at), _) => {
                let (wanted, got) =
                    (&expected[at.expected.clone()], &self.ran.stdout[at.got.clone()]);
                format!(
                    "{} {} {:?}",
                    class(wanted),
                    class(got),
                    number(wanted).zip(number(got)).map(|(wanted, got)| got > wanted)
                )
            }
            (_, Some(rejection)) => plain(rejection),
            _ => plain(&String::from_utf8_lossy(
                excerpt::lines(&self.ran.stderr).last().unwrap_or_default(),
            )),
        };
        format!("{:?} {} {detail}", self.ran.ending, self.is_deadlock)
    }
}

impl Jury<'_> {
    pub fn helper_limits(&self) -> Limits {
        let memory = self.memory_share.max(self.memory_limit);
        Limits { time: self.time_limit.max(HELPER_TIME), memory, output: HELPER_OUTPUT_BYTES }
    }

    /// For a reference that the hunt can do without.
    pub fn short_time(&self) -> Duration {
        self.time_limit.max(Duration::from_secs(1))
    }

    pub fn note(&self, note: impl Into<String>) {
        let (note, mut notes) = (note.into(), lock(&self.notes));
        if !notes.contains(&note) {
            notes.push(note);
        }
    }

    /// Keeps the shortest input for each summary.
    pub fn record(&self, dispute: Dispute, suspects: &[&str]) {
        lock(&self.suspects).insert(suspects.iter().map(|&role| role.into()).collect());
        let mut disputes = lock(&self.disputes);
        match disputes.iter_mut().find(|old| old.summary == dispute.summary) {
            Some(old) if dispute.input.len() < old.input.len() => *old = dispute,
            Some(_) => {}
            None => {
                disputes.push(dispute);
                disputes.sort_by_key(|dispute| dispute.input.len());
                disputes.truncate(MAX_DISPUTES);
            }
        }
    }

    /// Whether the jury's programs are at odds over something that no fault of `role` explains.
    pub fn has_dispute_without(&self, role: &str) -> bool {
        lock(&self.suspects).iter().any(|suspects| suspects.iter().all(|suspect| suspect != role))
    }

    /// Why the input is valid for none of the first `groups` groups of tests, if that is so.
    pub fn objection(
        &self,
        input: &[u8],
        groups: usize,
        is_wanted: IsWanted,
    ) -> Result<Option<String>, Stop> {
        for (validator, arguments) in &self.validators {
            let mut objection = None;
            for (group, words) in arguments.iter().enumerate().take(groups) {
                if arguments[..group].contains(words) {
                    continue;
                }
                let words: Vec<&OsStr> = words.iter().map(AsRef::as_ref).collect();
                let ran =
                    self.runner.run(validator, &words, input, self.helper_limits(), is_wanted)?;
                objection = match ran.ending {
                    Ending::Exited(42) => None,
                    Ending::Exited(0) if !self.checking.is_kattis_package => None,
                    ending => {
                        self.refuse_unstarted(validator, &ran)?;
                        let summary = format!("{} {}", validator.role, ending.describe());
                        objection.or(Some(with_stderr(summary, &[ran.stdout, ran.stderr].concat())))
                    }
                };
                if objection.is_none() {
                    break;
                }
            }
            if objection.is_some() {
                return Ok(objection);
            }
        }
        Ok(None)
    }

    pub fn admits(&self, input: &[u8], is_wanted: IsWanted) -> Result<bool, Stop> {
        Ok(self.objection(input, USUAL_GROUPS, is_wanted)?.is_none())
    }

    /// Runs a program as the problem wants it run. Only an interactor judges it meanwhile. A
    /// reference may also use the streams where the problem has files.
    pub fn execute(
        &self,
        program: &Program,
        is_reference: bool,
        input: &[u8],
        limits: Limits,
        is_wanted: IsWanted,
    ) -> Result<Attempt, Stop> {
        let folder = self.is_isolated.then(tempfile::tempdir).transpose().map_err(setup_error)?;
        let party =
            Party { program, arguments: &[], folder: folder.as_ref().map(TempDir::path), limits };
        let mut attempt = match &self.checking.interactor {
            Some(interactor) => self.converse(party, interactor, input, is_wanted)?,
            None => self.run_alone(party, is_reference, input, is_wanted)?,
        };
        self.refuse_unstarted(program, &attempt.ran)?;
        if attempt.fault() == Some(Fault::Crash) && attempt.says("java.lang.OutOfMemoryError") {
            attempt.ran.ending = Ending::OutOfMemory;
        }
        Ok(attempt)
    }

    /// Gives the input and takes the output through the problem's files, or else the streams.
    fn run_alone(
        &self,
        party @ Party { folder, limits, .. }: Party,
        is_reference: bool,
        input: &[u8],
        is_wanted: IsWanted,
    ) -> Result<Attempt, Stop> {
        if let Some((folder, name)) = folder.zip(self.input_file.as_ref()) {
            std::fs::write(folder.join(name), input).map_err(setup_error)?;
        }
        let stdin = if self.input_file.is_none() || is_reference { input } else { &[] };
        let mut attempt = Attempt::new(self.runner.run_party(party, stdin, is_wanted)?);
        if let Some((folder, name)) = folder.zip(self.output_file.as_ref())
            && attempt.ran.ending == Ending::Exited(0)
        {
            let path = folder.join(name);
            match path.metadata() {
                Ok(file) if file.len() > limits.output => {
                    attempt.ran.ending = Ending::TooMuchOutput
                }
                Ok(file) if file.is_file() => {
                    attempt.ran.stdout = std::fs::read(path).map_err(setup_error)?
                }
                _ if is_reference => {}
                _ => attempt.rejection = Some(format!("it wrote no file {name}")),
            }
        }
        Ok(attempt)
    }

    /// Refuses if a shell, the loader or Java gave up before any of the program's code ran.
    fn refuse_unstarted(&self, program: &Program, ran: &Ran) -> Result<(), Stop> {
        let phrases: &[&str] = match ran.ending {
            Ending::Exited(126 | 127) => &["not found", "No such file", "Permission denied"],
            Ending::Exited(1) => &["Could not find or load main class", "Unable to access jarfile"],
            _ => &[],
        };
        if ran.stdout.is_empty() && phrases.iter().any(|phrase| contains(&ran.stderr, phrase)) {
            let summary = format!("cannot start {}", program.role);
            return Err(Stop::Refused(with_stderr(summary, &ran.stderr)));
        }
        Ok(())
    }

    /// Judges the output of a run that has gone well so far. With no answer, only a checker can, and
    /// not every one: returns whether it could.
    pub fn assess(
        &self,
        attempt: &mut Attempt,
        input: &[u8],
        answer: Option<&[u8]>,
    ) -> Result<bool, Stop> {
        let (got, right) = (&attempt.ran.stdout, answer.unwrap_or_default());
        if self.judge == Some(Judge::Guess) {
            attempt.rejection = builtin::guess::rejection(input, got);
        } else if self.checking.checkers.is_empty() && self.checking.interactor.is_none() {
            attempt.difference = self.comparison.first_difference(right, got);
        }
        for checker in &self.checking.checkers {
            let (score, said) = self.check(checker, [input, got, right])?;
            let is_right = match (score, answer) {
                (Score::Full, _) => true,
                // Full marks are what the reference gets.
                (Score::Partial(_) | Score::Points(_), Some(_)) => {
                    score.matches(self.check(checker, [input, right, right])?.0)
                }
                (Score::Points(points), None) => {
                    self.note(
                        "the checker gives points; with no reference, only 0 counts as wrong",
                    );
                    points > 0.0
                }
                (_, None)
                    if !got.trim_ascii().is_empty()
                        && self.check(checker, [input, got, got])?.0 == Score::Full =>
                {
                    return Ok(false);
                }
                _ => false,
            };
            if !is_right {
                attempt.reject(CHECKER, &said);
                break;
            }
        }
        Ok(true)
    }

    /// Refuses if a checker rejects the answer itself. One that merely crashes also exits with 1.
    pub fn trust_checkers(&self, input: &[u8], answer: &[u8]) -> Result<(), Stop> {
        for checker in &self.checking.checkers {
            if let (Score::Nothing, said) = self.check(checker, [input, answer, answer])? {
                let fault = "rejects the reference's own output";
                return Err(helper_fault(checker, fault, input, said.as_bytes()));
            }
        }
        Ok(())
    }
}

fn contains(text: &[u8], phrase: &str) -> bool {
    text.windows(phrase.len()).any(|window| window == phrase.as_bytes())
}
