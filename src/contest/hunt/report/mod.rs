//! The result of a hunt, as text for people and as JSON.

mod columns;
mod json;

use std::fmt::{self, Write};
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::driver::{Counterexample, Driver, Finding, Minimality, Pass};
use super::process::Ending;
use super::trial::Oracle;
use super::{builtin, excerpt};
use crate::search::estimate::words::{counted, grouped};
use crate::search::run::format_bytes;
use crate::search::{Picture, Stop};
use columns::side_by_side;

/// What a [`Hunt`](super::Hunt) found.
pub struct Report {
    finding: Finding,
    pictures: Vec<Picture>,
    has_more_pictures: bool,
    time_limit: Duration,
    memory_limit: u64,
    seed: u64,
    unchecked: u64,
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
}

impl Report {
    pub(super) fn new(finding: Finding, driver: &Driver) -> Result<Self, Stop> {
        let tester = driver.tester;
        let (pictures, has_more_pictures) = match (&finding, &tester.oracle) {
            (Finding::Failure(found), &Oracle::Judge(judge)) => {
                builtin::pictures(judge, &found.failure.input, &tester.oracle_run)?
            }
            _ => (Vec::new(), false),
        };
        Ok(Self {
            finding,
            pictures,
            has_more_pictures,
            time_limit: tester.time_limit,
            memory_limit: tester.memory_limit,
            seed: driver.hunt.seed,
            unchecked: tester.tally.unchecked.load(Relaxed),
            runs: tester.tally.runs.load(Relaxed),
            time: driver.start.elapsed(),
        })
    }

    /// How the program fared.
    pub fn verdict(&self) -> Verdict {
        let Finding::Failure(found) = &self.finding else { return Verdict::Pass };
        match found.failure.ran.ending {
            Ending::Exited(0) => Verdict::WrongAnswer,
            Ending::Exited(_) | Ending::Signalled(_) => Verdict::Crash,
            Ending::OutOfTime | Ending::Abandoned => Verdict::TimeLimit,
            Ending::OutOfMemory => Verdict::MemoryLimit,
            Ending::TooMuchOutput => Verdict::OutputLimit,
        }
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
        match &self.finding {
            Finding::Failure(found) => Some(&found.failure.input),
            Finding::Pass(_) => None,
        }
    }

    /// The report for people. `draw` draws right answers, as
    /// [`pictures::plain`](crate::render::pictures::plain) does.
    pub fn text(&self, draw: impl Fn(&Picture) -> String) -> String {
        match &self.finding {
            Finding::Pass(pass) => self.pass_text(pass),
            Finding::Failure(found) => self.failure_text(found, draw),
        }
    }

    fn pass_text(&self, pass: &Pass) -> String {
        let noun = if pass.is_packed { "case" } else { "input" };
        let (listed, longest) = (pass.listed, format_bytes(pass.longest));
        let mut text = String::from("passed\n");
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
            let kind = if pass.is_generated { "generated" } else { "random and extreme" };
            let sampled = counted(pass.sampled, &format!("{kind} {noun}"));
            let _ = writeln!(text, "only sampled: {sampled}; the longest input had {longest}");
        }
        if !listed.is_total && complete > 0 {
            text += "(size adds up how far each value is from its simplest)\n";
        }
        if self.unchecked > 0 {
            let inputs = counted(self.unchecked, "input");
            let _ = writeln!(
                text,
                "unchecked: the answers to {inputs}, too large for the reference; --max narrows the ranges"
            );
        }
        text
    }

    fn failure_text(&self, found: &Counterexample, draw: impl Fn(&Picture) -> String) -> String {
        let failure = &found.failure;
        let detail = match failure.ran.ending {
            Ending::Exited(0) => failure.rejection.clone(),
            Ending::OutOfTime => {
                Some(format!("still running after {} s", self.time_limit.as_secs_f64()))
            }
            Ending::OutOfMemory => {
                Some(format!("it needs more than {}", format_bytes(self.memory_limit)))
            }
            Ending::TooMuchOutput => Some(format!(
                "it wrote more than {}",
                format_bytes(failure.ran.stdout.len() as u64)
            )),
            ending => Some(format!("it {}", ending.describe())),
        };
        let detail = detail.map(|detail| format!(": {detail}")).unwrap_or_default();
        let mut text = format!("{}{detail}\n", self.verdict());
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
        let _ = write!(text, "\n{}", side_by_side(failure));
        if !failure.ran.stderr.trim_ascii().is_empty() {
            let _ = write!(text, "\nstderr:\n{}", excerpt::block(&failure.ran.stderr));
        }
        if !self.pictures.is_empty() {
            let some = if self.has_more_pictures { "some " } else { "" };
            let which = if found.cases > 1 { " of the last case" } else { "" };
            let pictures: Vec<String> = self
                .pictures
                .iter()
                .map(|picture| draw(picture).trim_end().to_owned() + "\n")
                .collect();
            let _ = write!(text, "\n{some}right answers{which}:\n{}", pictures.join("\n"));
        }
        text
    }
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
        })
    }
}
