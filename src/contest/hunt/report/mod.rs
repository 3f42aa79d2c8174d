//! The result of a hunt, as text for people and as JSON.

mod columns;

use std::fmt::Write;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use serde_json::{Value, json};

use super::chase::{Chase, Counterexample, Finding, Pass, Smallness};
use super::process::{Ending, signal_name};
use super::trial::{Failure, Truth};
use super::{builtin, excerpt};
use crate::search::estimate::words::{counted, grouped};
use crate::search::run::format_bytes;
use crate::search::{Picture, Stop};
use crate::text::is_harmful;
use columns::side_by_side;

/// JSON holds this much of the output of a program that was stopped.
const STOPPED_OUTPUT_BYTES: usize = 1 << 16;

pub(crate) struct Report {
    finding: Finding,
    pictures: Vec<Picture>,
    has_more_pictures: bool,
    time_limit: Duration,
    memory_limit: u64,
    seed: u64,
    unchecked: u64,
    pub runs: u64,
    pub time: Duration,
}

impl Report {
    pub(super) fn new(finding: Finding, chase: &Chase) -> Result<Self, Stop> {
        let examiner = chase.examiner;
        let (pictures, has_more_pictures) = match (&finding, &examiner.truth) {
            (Finding::Failure(found), &Truth::Judge(judge)) => {
                builtin::pictures(judge, &found.failure.input, &examiner.oracle_run)?
            }
            _ => (Vec::new(), false),
        };
        Ok(Self {
            finding,
            pictures,
            has_more_pictures,
            time_limit: examiner.time_limit,
            memory_limit: examiner.memory_limit,
            seed: chase.hunt.seed,
            unchecked: examiner.tally.unchecked.load(Relaxed),
            runs: examiner.tally.runs.load(Relaxed),
            time: chase.start.elapsed(),
        })
    }

    /// The input on which the program fails, if one was found.
    pub fn failing_input(&self) -> Option<&[u8]> {
        match &self.finding {
            Finding::Failure(found) => Some(&found.failure.input),
            Finding::Pass(_) => None,
        }
    }

    pub fn text(&self, draw: fn(&Picture) -> String) -> String {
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

    fn failure_text(&self, found: &Counterexample, draw: fn(&Picture) -> String) -> String {
        let failure = &found.failure;
        let detail = match failure.ran.ending {
            Ending::Exited(0) => failure.objection.clone(),
            Ending::OutOfTime => {
                Some(format!("still running after {} s", self.time_limit.as_secs_f64()))
            }
            Ending::OutOfMemory => {
                Some(format!("it needs more than {}", format_bytes(self.memory_limit)))
            }
            Ending::Flooded => Some(format!(
                "it wrote more than {}",
                format_bytes(failure.ran.stdout.len() as u64)
            )),
            ending => Some(format!("it {}", ending.describe())),
        };
        let detail = detail.map(|detail| format!(": {detail}")).unwrap_or_default();
        let mut text = format!("{}{detail}\n", verdict(failure));
        if !found.is_repeatable {
            text += "It passed a second run on this input: it may read uninitialised memory.\n";
        } else if found.cases > 1 && found.smallness == Smallness::Minimal && !failure.is_slow() {
            text +=
                "It passes if any case is taken away: something is left over from case to case.\n";
        }
        let smallness = match found.smallness {
            Smallness::Least => "the smallest that fails".into(),
            Smallness::Minimal => "nothing can be removed".into(),
            Smallness::Shrunk => "shrunk, perhaps not fully".into(),
            Smallness::Generated(seed) => {
                format!("from seed {seed}; with --input SPEC it would be shrunk")
            }
        };
        let _ = write!(text, "\ninput ({smallness}):\n{}", excerpt::block(&failure.input));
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

    pub fn json(&self) -> String {
        let text = |bytes: &[u8]| Value::from(String::from_utf8_lossy(bytes));
        let object = match &self.finding {
            Finding::Pass(pass) => json!({
                "verdict": "pass", "input": null, "expected": null, "got": null, "seed": self.seed,
                "exhaustive": {
                    "size": pass.listed.complete.map(|(size, _)| size),
                    "cases": pass.listed.complete.map_or(0, |(_, cases)| cases),
                    "all": pass.listed.is_total,
                },
                "cases": pass.listed.cases + pass.sampled,
                "sampled": pass.sampled,
                "unchecked": self.unchecked,
                "runs": self.runs,
                "seconds": self.time.as_secs_f64(),
            }),
            Finding::Failure(found) => {
                let Failure { input, expected, ran, objection, .. } = &found.failure;
                let kept = if let Ending::Exited(_) = ran.ending {
                    usize::MAX
                } else {
                    STOPPED_OUTPUT_BYTES
                };
                json!({
                    "verdict": verdict(&found.failure),
                    "input": text(input),
                    "expected": expected.as_deref().map(text),
                    "got": text(&ran.stdout[..ran.stdout.len().min(kept)]),
                    "stderr": text(&ran.stderr[ran.stderr.len().saturating_sub(STOPPED_OUTPUT_BYTES)..]),
                    "status": if let Ending::Exited(status) = ran.ending { Some(status) } else { None },
                    "signal": if let Ending::Signalled(signal) = ran.ending { Some(signal_name(signal)) } else { None },
                    "reason": objection,
                    "shrunk": match found.smallness {
                        Smallness::Least => "least",
                        Smallness::Minimal => "minimal",
                        Smallness::Shrunk => "partly",
                        Smallness::Generated(_) => "no",
                    },
                    "seed": self.seed,
                })
            }
        };
        // JSON lets some control characters stand unescaped.
        let escape = |c: char| {
            if is_harmful(c) { format!("\\u{:04x}", u32::from(c)) } else { c.into() }
        };
        object.to_string().chars().map(escape).collect::<String>() + "\n"
    }
}

fn verdict(failure: &Failure) -> &'static str {
    match failure.ran.ending {
        Ending::Exited(0) => "wrong answer",
        Ending::Exited(_) | Ending::Signalled(_) => "crash",
        Ending::OutOfTime | Ending::Abandoned => "time limit",
        Ending::OutOfMemory => "memory limit",
        Ending::Flooded => "output limit",
    }
}
