use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use clap::{ArgGroup, Args, value_parser};
use indicatif::ProgressBar;

use crate::exit::{Done, Outcome, say};
use crate::output::canvas;
use crate::signals;
use wantam::contest::{Hunt, Stage};
use wantam::families::inputs::{Cap, Inputs};
use wantam::search::Run;
use wantam::text::{InputError, Source, parse_size, parse_time};

/// Find the smallest input on which a program is wrong
///
/// The program is your own code, and runs with all your rights: it is not sandboxed.
#[derive(Args)]
#[command(after_help = "Examples:\n  wantam stress boardcover -- main.cpp\n  \
    wantam stress --input problem.spec --reference slow.py -- ./main")]
#[command(group(ArgGroup::new("inputs").args(["problem", "input", "generator"]).required(true).multiple(true)))]
#[command(group(ArgGroup::new("narrowing").arg("max").requires("input")))]
pub(crate) struct Stress {
    /// boggle, picnic, boardcover or guess
    #[arg(conflicts_with_all = ["input", "generator", "reference", "checker", "tolerance", "max"])]
    problem: Option<String>,

    /// The program to test, or its source file: .c, .cpp, .java, .py or .rs
    #[arg(last = true, required = true)]
    command: Vec<OsString>,

    /// A file that describes the problem's input
    #[arg(long, value_name = "SPEC")]
    input: Option<PathBuf>,

    /// Narrow the spec's ranges to -K..K: all of them, or the one called NAME
    #[arg(long, value_name = "[NAME=]K", value_delimiter = ',')]
    max: Vec<Cap>,

    /// Prints an input, given a seed as its last argument or in place of {seed}
    #[arg(long, value_name = "COMMAND")]
    generator: Option<String>,

    /// A program that is right, however slow; or its source file
    #[arg(long, value_name = "COMMAND")]
    reference: Option<String>,

    /// Judges an output, as testlib's checkers do: COMMAND input output answer
    #[arg(long, value_name = "COMMAND")]
    checker: Option<String>,

    /// Accept numbers with at most this absolute or relative error
    #[arg(long, value_name = "ERROR", conflicts_with = "checker", value_parser = parse_tolerance)]
    tolerance: Option<f64>,

    /// How long to hunt, such as 30, 500ms or 2m
    #[arg(long, value_name = "TIME", default_value = "10", value_parser = parse_limit)]
    budget: Duration,

    /// How long one run of the program may take
    #[arg(long, value_name = "TIME", default_value = "2", value_parser = parse_limit)]
    time_limit: Duration,

    /// The memory that the program may use, such as 256M [default: its share of what is free]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    memory: Option<u64>,

    /// Compile C and C++ with the address and undefined-behaviour sanitizers
    #[arg(long, alias = "sanitise")]
    sanitize: bool,

    /// Try other random inputs
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,

    /// Programs to run at once [default: all cores]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,

    /// Write the failing input to FILE
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,

    /// Print the report as one JSON object
    #[arg(long)]
    json: bool,

    /// Say on stderr how many runs the hunt took, and how long
    #[arg(long)]
    stats: bool,
}

impl Stress {
    pub fn run(self) -> Outcome {
        let hunt = self.hunt()?;
        let run = self.threads.map_or_else(Run::new, |threads| Run::new().threads(threads.into()));
        signals::cancel_only(&run.canceller())?;
        let bar = ProgressBar::new_spinner();
        let report = hunt.run(&run, |stage| match stage {
            Stage::Building => bar.set_message("building"),
            Stage::Trying { cases, .. } => bar.set_message(format!("{cases} cases tried")),
            Stage::Shrinking => bar.set_message("found a failure; shrinking it"),
            _ => bar.tick(),
        });
        bar.finish_and_clear();
        let report = report?;

        let (draw, mut out) = canvas();
        let text = if self.json { report.json() } else { report.text(draw) };
        let printed = out.write_all(text.as_bytes());
        if self.stats {
            say(&format!("runs: {}\nseconds: {:.3}", report.runs(), report.time().as_secs_f64()));
        }
        let Some(input) = report.failing_input() else {
            return Ok(printed.map(|()| Done::Success)?);
        };
        if let Some(path) = &self.save {
            std::fs::write(path, input).map_err(|error| {
                InputError::new(format!("cannot write {}: {error}", path.display()))
            })?;
        }
        match printed {
            // A closed pipe must not turn a failure into status 0.
            Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error.into()),
            _ => Ok(Done::Negative),
        }
    }

    fn hunt(&self) -> Result<Hunt, InputError> {
        let mut hunt = Hunt::new(&self.command)
            .budget(self.budget)
            .time_limit(self.time_limit)
            .sanitize(self.sanitize)
            .seed(self.seed);
        if let Some(bytes) = self.memory {
            hunt = hunt.memory_limit(bytes);
        }
        if let Some(name) = &self.problem {
            return Ok(hunt.judge(name.parse()?));
        }
        if self.reference.is_none() && self.checker.is_none() {
            return Err(InputError::new("name a right program with --reference, or a --checker"));
        }
        if let Some(spec) = &self.input {
            hunt = hunt.inputs(Inputs::read_capped(&Source::open(spec)?, &self.max)?);
        }
        hunt = self.generator.iter().fold(hunt, Hunt::generator);
        hunt = self.reference.iter().fold(hunt, Hunt::reference);
        hunt = self.checker.iter().fold(hunt, Hunt::checker);
        Ok(self.tolerance.into_iter().fold(hunt, Hunt::tolerance))
    }
}

fn parse_limit(text: &str) -> Result<Duration, &'static str> {
    parse_time(text, f64::MIN_POSITIVE..=1e9)
        .ok_or("expected a time above 0, such as 2, 500ms or 1m")
}

fn parse_tolerance(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|error: &f64| error.is_finite() && *error >= 0.0)
        .ok_or("expected a number such as 1e-6")
}
