//! The result of a hunt, as text for people and as JSON.

mod columns;
mod json;
mod remarks;

use std::fmt::{self, Write};
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::driver::{Counterexample, Driver, Minimality, Origin, Pass};
use super::process::{Ending, Speaker};
use super::trial::Attempt;
use super::{builtin, excerpt};
use crate::search::run::format_bytes;
use crate::search::{Picture, Stop};
use crate::text::figures::{counted, grouped};
use crate::text::harmless;
use columns::side_by_side;
pub(super) use json::json_line;
pub(super) use remarks::Remarks;

/// What a [`Hunt`](super::Hunt) found.
pub struct Report {
    /// Each of another kind.
    found: Vec<Counterexample>,
    /// What was tried, if nothing was found.
    pass: Pass,
    remarks: Remarks,
    /// Of the first failure.
    pictures: Vec<Picture>,
    has_more_pictures: bool,
    tests: usize,
    time_limit: Duration,
    memory_limit: u64,
    seed: u64,
    unchecked: u64,
    has_reference: bool,
    /// Whether the program is one of a package's accepted submissions.
    is_accepted: bool,
    runs: u64,
    time: Duration,
}

/// How the program fared. It displays as a judge would word it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// No failure was found within the budget.
    Pass,
    /// Its output differs from the right one, or the checker rejects it.
    WrongAnswer,
    /// A signal ended it, or its status was not 0.
    Crash,
    /// It ran past the time limit.
    TimeLimit,
    /// It used more than the memory limit.
    MemoryLimit,
    /// It wrote far more than the right output.
    OutputLimit,
    /// It and the interactor each waited for the other.
    Deadlock,
}

impl Verdict {
    /// Of a run that has failed.
    pub(super) fn of(attempt: &Attempt) -> Self {
        match attempt.ran.ending {
            _ if attempt.is_deadlock => Self::Deadlock,
            Ending::Exited(0) => Self::WrongAnswer,
            Ending::Exited(_) | Ending::Signalled(_) => Self::Crash,
            Ending::OutOfTime | Ending::Abandoned => Self::TimeLimit,
            Ending::OutOfMemory => Self::MemoryLimit,
            Ending::TooMuchOutput => Self::OutputLimit,
        }
    }
}

impl Report {
    /// Makes the hunt.
    pub(super) fn of(mut driver: Driver, runs_tests: bool) -> Result<Self, Stop> {
        let start = driver.start;
        let (found, pass) = driver.hunt(runs_tests)?;
        let time = start.elapsed();
        let (setup, tester, jury) = (driver.setup, driver.tester, driver.tester.jury);
        let (pictures, has_more_pictures) = match (found.first(), jury.judge) {
            (Some(found), Some(judge)) => {
                builtin::pictures(judge, &found.failure.input, &jury.oracle_run)?
            }
            _ => (Vec::new(), false),
        };
        let notes = remarks::on_the_program(&driver, &found)?;
        Ok(Self {
            remarks: Remarks::new(setup, driver.explorer, notes),
            found,
            pass,
            pictures,
            has_more_pictures,
            tests: setup.tests.len(),
            time_limit: jury.time_limit,
            memory_limit: jury.memory_limit,
            seed: setup.hunt.seed,
            unchecked: tester.tally.unchecked.load(Relaxed),
            has_reference: !tester.references.is_empty(),
            is_accepted: tester.witnesses > 1,
            runs: tester.tally.runs.load(Relaxed),
            time,
        })
    }

    /// Whether nothing could judge the answers to new inputs.
    pub(super) fn is_unchecked(&self) -> bool {
        self.unchecked > 0 && !self.has_reference
    }

    /// A survey makes them, and gives its advice on the validator, once for all its hunts.
    pub(super) fn without_remarks(self) -> Self {
        Self { remarks: Remarks::default(), is_accepted: false, ..self }
    }

    /// How the program fared, in the first failure if there are several.
    pub fn verdict(&self) -> Verdict {
        self.found.first().map_or(Verdict::Pass, |found| Verdict::of(&found.failure.attempt))
    }

    /// How often the program was run.
    pub fn runs(&self) -> u64 {
        self.runs
    }

    /// How long the hunt took, once the programs were built.
    pub fn time(&self) -> Duration {
        self.time
    }

    /// The input on which the program fails, if one was found.
    pub fn failing_input(&self) -> Option<&[u8]> {
        self.failures().next().map(|(input, _)| input)
    }

    /// Each failure's input, and the right output if that is known.
    pub fn failures(&self) -> impl Iterator<Item = (&[u8], Option<&[u8]>)> {
        self.found.iter().map(|found| (&found.failure.input[..], found.failure.expected.as_deref()))
    }

    /// The report for people. `draw` draws right answers, as
    /// [`pictures::plain`](crate::render::pictures::plain) does.
    pub fn text(&self, draw: impl Fn(&Picture) -> String) -> String {
        let mut text =
            if self.found.is_empty() { self.pass_text(&self.pass) } else { String::new() };
        for (index, found) in self.found.iter().enumerate() {
            if index > 0 {
                let _ = write!(text, "\n== failure {}: ", index + 1);
            }
            text += &self.failure_text(found);
            if self.is_accepted && found.test.is_none() {
                text += "\nThis submission is accepted. If the statement rules the input out, mend the validator instead.\n";
            }
            if index == 0 && !self.pictures.is_empty() {
                let some = if self.has_more_pictures { "some " } else { "" };
                let which = if found.cases > 1 { " of the last case" } else { "" };
                let pictures: Vec<String> = self
                    .pictures
                    .iter()
                    .map(|picture| draw(picture).trim_end().to_owned() + "\n")
                    .collect();
                let _ = write!(text, "\n{some}right answers{which}:\n{}", pictures.join("\n"));
            }
        }
        text + &self.remarks.text()
    }

    fn pass_text(&self, pass: &Pass) -> String {
        let noun = if pass.is_packed { "case" } else { "input" };
        let (listed, longest) = (pass.listed, format_bytes(pass.longest));
        let mut text = String::from("passed\n");
        if self.tests > 0 {
            let _ = writeln!(text, "stored: {}", counted(self.tests as u64, "test"));
        }
        let (size, complete) = listed.complete.unwrap_or_default();
        let _ = match complete {
            _ if listed.is_total => {
                writeln!(text, "exhaustive: every valid {noun} ({})", grouped(listed.cases))
            }
            0 => writeln!(text, "exhaustive: nothing"),
            _ => {
                writeln!(text, "exhaustive: every {noun} up to size {size} ({})", grouped(complete))
            }
        };
        if !listed.is_total && listed.cases > complete {
            let _ = writeln!(
                text,
                "in part: the next size ({})",
                counted(listed.cases - complete, noun)
            );
        }
        if pass.sampled > 0 {
            let kind = match pass.origin {
                Origin::Spec => "random and extreme",
                Origin::Generator => "generated",
                Origin::Tests => "varied and random",
            };
            let sampled = counted(pass.sampled, &format!("{kind} {noun}"));
            let _ = writeln!(text, "only sampled: {sampled}; the longest input had {longest}");
        }
        if !listed.is_total && complete > 0 {
            text += "(size adds up how far each value is from its simplest)\n";
        }
        if !pass.missed.is_empty() {
            let _ = writeln!(text, "short of the limits: {}", harmless(&pass.missed.join(", ")));
        }
        let inputs = counted(self.unchecked, "input");
        if self.is_unchecked() {
            let _ = writeln!(text, "unchecked: the answers to {inputs}, for want of a --reference");
        } else if self.unchecked > 0 {
            let _ = writeln!(
                text,
                "unchecked: the answers to {inputs}, too large for the reference; --max narrows the ranges"
            );
        }
        text
    }

    fn failure_text(&self, found: &Counterexample) -> String {
        let failure = &found.failure;
        let detail = match failure.attempt.ran.ending {
            _ if failure.attempt.is_deadlock => {
                Some("it and the interactor each wait for the other; is a flush missing?".into())
            }
            Ending::Exited(0) => failure.attempt.rejection.clone(),
            Ending::OutOfTime => {
                Some(format!("still running after {} s", self.time_limit.as_secs_f64()))
            }
            Ending::OutOfMemory => {
                Some(format!("it needs more than {}", format_bytes(self.memory_limit)))
            }
            Ending::TooMuchOutput => Some(format!(
                "it wrote more than {}",
                format_bytes(failure.attempt.ran.stdout.len() as u64)
            )),
            ending => Some(format!("it {}", ending.describe())),
        };
        let detail = detail.map(|detail| format!(": {detail}")).unwrap_or_default();
        let mut text = format!("{}{detail}\n", Verdict::of(&failure.attempt));
        if let Some(test) = found.test.as_ref().filter(|_| found.minimality != Minimality::Stored) {
            let _ = writeln!(text, "It fails {}, from which this input is shrunk.", harmless(test));
        }
        if !found.is_repeatable {
            text += "It passed a second run on this input: it may read uninitialised memory.\n";
        } else if found.cases > 1 && found.minimality == Minimality::Minimal && !failure.is_slow() {
            text +=
                "It passes if any case is taken away: something is left over from case to case.\n";
        }
        let minimality = match found.minimality {
            Minimality::Least => "the smallest that fails".into(),
            Minimality::Minimal => "nothing can be removed".into(),
            Minimality::Shrunk => "shrunk, perhaps not fully".into(),
            Minimality::Stored => harmless(found.test.as_deref().unwrap_or_default()),
            Minimality::Generated(seed) => {
                format!("from seed {seed}; with --input SPEC it would be shrunk")
            }
        };
        let _ = write!(text, "\ninput ({minimality}):\n{}", excerpt::block(&failure.input));
        if excerpt::is_long(&failure.input) {
            let _ = writeln!(
                text,
                "(--save FILE writes all {})",
                format_bytes(failure.input.len() as u64)
            );
        }
        let _ = match &failure.attempt.dialogue {
            Some(lines) => write!(
                text,
                "\ndialogue (> from the program, < to it):\n{}",
                excerpt::block(&transcript(lines))
            ),
            None => write!(text, "\n{}", side_by_side(failure)),
        };
        if !failure.attempt.ran.stderr.trim_ascii().is_empty() {
            let _ = write!(text, "\nstderr:\n{}", excerpt::block(&failure.attempt.ran.stderr));
        }
        text
    }
}

/// A dialogue as Kattis writes its samples.
fn transcript(lines: &[(Speaker, Vec<u8>)]) -> Vec<u8> {
    let mark = |speaker: &Speaker| if *speaker == Speaker::Program { b"> " } else { b"< " };
    lines.iter().flat_map(|(speaker, line)| [mark(speaker), &line[..], b"\n"].concat()).collect()
}

impl fmt::Debug for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Report").field("verdict", &self.verdict()).finish_non_exhaustive()
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Pass => "pass",
            Self::WrongAnswer => "wrong answer",
            Self::Crash => "crash",
            Self::TimeLimit => "time limit",
            Self::MemoryLimit => "memory limit",
            Self::OutputLimit => "output limit",
            Self::Deadlock => "deadlock",
        })
    }
}
