//! The report as one JSON object, with its keys in alphabetical order.

use std::borrow::Cow;

use serde::Serialize;

use super::Report;
use crate::contest::hunt::driver::{Finding, Minimality};
use crate::contest::hunt::process::{Ending, signal_name};
use crate::text::is_harmful;

/// The most that is kept of stderr, and of the output of a program that was stopped.
const KEPT_BYTES: usize = 1 << 16;

#[derive(Serialize)]
struct Passed {
    cases: u64,
    exhaustive: Exhaustive,
    expected: (),
    got: (),
    input: (),
    runs: u64,
    sampled: u64,
    seconds: f64,
    seed: u64,
    unchecked: u64,
    verdict: String,
}

#[derive(Serialize)]
struct Exhaustive {
    all: bool,
    cases: u64,
    size: Option<u64>,
}

#[derive(Serialize)]
struct Failed<'a> {
    expected: Option<Cow<'a, str>>,
    got: Cow<'a, str>,
    input: Cow<'a, str>,
    reason: Option<&'a str>,
    seed: u64,
    shrunk: &'a str,
    signal: Option<String>,
    status: Option<i32>,
    stderr: Cow<'a, str>,
    verdict: String,
}

impl Report {
    /// The report as a line of JSON, as `wantam stress --json` prints it.
    pub fn json(&self) -> String {
        let (verdict, seed, text) =
            (self.verdict().to_string(), self.seed, String::from_utf8_lossy);
        let object = match &self.finding {
            Finding::Pass(pass) => {
                let (size, cases) = pass.listed.complete.unzip();
                serde_json::to_string(&Passed {
                    cases: pass.listed.cases + pass.sampled,
                    exhaustive: Exhaustive {
                        all: pass.listed.is_total,
                        cases: cases.unwrap_or(0),
                        size,
                    },
                    expected: (),
                    got: (),
                    input: (),
                    runs: self.runs,
                    sampled: pass.sampled,
                    seconds: self.time.as_secs_f64(),
                    seed,
                    unchecked: self.unchecked,
                    verdict,
                })
            }
            Finding::Failure(found) => {
                let (failure, ran) = (&found.failure, &found.failure.ran);
                let (status, signal, kept) = match ran.ending {
                    Ending::Exited(status) => (Some(status), None, usize::MAX),
                    Ending::Signalled(signal) => (None, Some(signal_name(signal)), KEPT_BYTES),
                    _ => (None, None, KEPT_BYTES),
                };
                serde_json::to_string(&Failed {
                    expected: failure.expected.as_deref().map(text),
                    got: text(&ran.stdout[..ran.stdout.len().min(kept)]),
                    input: text(&failure.input),
                    reason: failure.rejection.as_deref(),
                    seed,
                    shrunk: match found.minimality {
                        Minimality::Least => "least",
                        Minimality::Minimal => "minimal",
                        Minimality::Shrunk => "partly",
                        Minimality::Generated(_) => "no",
                    },
                    signal,
                    status,
                    stderr: text(&ran.stderr[ran.stderr.len().saturating_sub(KEPT_BYTES)..]),
                    verdict,
                })
            }
        };
        // JSON lets some control characters stand unescaped.
        let escape = |c: char| {
            if is_harmful(c) { format!("\\u{:04x}", u32::from(c)) } else { c.into() }
        };
        object.expect("plain data").chars().map(escape).collect::<String>() + "\n"
    }
}
