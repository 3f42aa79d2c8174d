//! The hunt for the smallest input on which a program is wrong.
//!
//! `chase` leads it. `schedule` says what to try: listed cases, `varied` ones, and those that a
//! `builtin` problem plants. `trial` runs each `program` as a `process` and gives a verdict, and
//! `race` does so on all cores. `shrink` reads the first failure back into a `tape` and makes it
//! small, and `report` puts the result into words.

mod builtin;
mod chase;
mod excerpt;
mod format;
mod process;
mod program;
mod race;
mod report;
mod schedule;
mod shrink;
mod tape;
#[cfg(test)]
mod tests;
mod trial;
mod varied;

use std::ffi::OsString;
use std::time::{Duration, Instant};

use super::judges::Judge;
use crate::families::inputs::Inputs;
use crate::search::{Run, Stop};
use crate::text::Source;
use chase::Chase;
use format::Format;
use process::Runner;
use program::{Builder, CHECKER, GENERATOR};
pub(crate) use report::Report;
use trial::{Examiner, Tally, Truth};

pub(crate) struct Hunt {
    pub problem: Problem,
    /// The program under test: a command in words, or a source file.
    pub command: Vec<OsString>,
    pub budget: Duration,
    pub time_limit: Duration,
    pub memory_limit: Option<u64>,
    pub sanitize: bool,
    pub seed: u64,
}

pub(crate) enum Problem {
    Builtin(Judge),
    /// It has inputs or a generator, and a reference or a checker.
    Described {
        inputs: Option<Box<Inputs>>,
        generator: Option<String>,
        reference: Option<String>,
        checker: Option<String>,
        tolerance: Option<f64>,
    },
}

/// What the hunt is doing.
#[derive(Clone, Copy)]
pub(crate) enum Stage {
    Building,
    Trying { cases: u64 },
    Shrinking,
}

impl Hunt {
    pub fn run(&self, run: &Run, notify: &(dyn Fn(Stage) + Sync)) -> Result<Report, Stop> {
        notify(Stage::Building);
        let runner = &Runner::new(run)?;
        let for_helpers = Builder { runner, sanitize: false, memory: None };
        let builder = Builder { sanitize: self.sanitize, memory: self.memory_limit, ..for_helpers };
        let program = match &self.command[..] {
            [line] if line.to_str().is_some_and(|line| line.contains(' ')) => {
                builder.line("the program", &line.to_string_lossy())?
            }
            words => builder.words("the program", words.to_vec())?,
        };
        let helper = |role, line: &Option<String>| {
            line.as_ref().map(|line| for_helpers.line(role, line)).transpose()
        };
        let own_inputs;
        let (inputs, builtin, generator, truth) = match &self.problem {
            &Problem::Builtin(judge) => {
                let builtin = builtin::of(judge);
                own_inputs =
                    Inputs::read(&Source::new(judge.name(), builtin.spec)).expect("a valid spec");
                (Some(&own_inputs), Some(builtin), None, Truth::Judge(judge))
            }
            Problem::Described { inputs, generator, reference, checker, tolerance } => {
                let (reference, checker) =
                    (helper("the reference", reference)?, helper(CHECKER, checker)?);
                let truth = Truth::Programs { reference, checker, tolerance: *tolerance };
                (inputs.as_deref(), None, helper(GENERATOR, generator)?, truth)
            }
        };
        let memory_share = (run.memory_left() / run.thread_count() as u64).max(256 << 20);
        let examiner = &Examiner {
            runner,
            program,
            truth,
            time_limit: self.time_limit,
            memory_limit: self.memory_limit.unwrap_or(memory_share),
            memory_share,
            oracle_run: Run::new().threads(1),
            tally: Tally::default(),
        };
        let format = inputs.map(|inputs| Format::new(&inputs.spec, builtin, run));
        let chase = Chase { hunt: self, run, examiner, notify, start: Instant::now() };
        let finding = match (&generator, &format) {
            (Some(generator), format) => chase.with_generator(generator, format.as_ref())?,
            (None, Some(format)) => chase.with_spec(format)?,
            (None, None) => return Err(Stop::Refused("there is no source of inputs".into())),
        };
        Report::new(finding, &chase)
    }
}
