use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{ArgGroup, Args, ValueEnum, value_parser};
use indicatif::ProgressBar;

use crate::exit::{Done, Outcome, say};
use crate::output::canvas;
use crate::signals;
use wantam::contest::{Convention, Hunt, Package, Report, Stage, Survey, Tests};
use wantam::families::inputs::{Cap, Inputs};
use wantam::search::Run;
use wantam::text::{InputError, Source, parse_size, parse_time};

/// Find the smallest input on which a program is wrong
///
/// Your program and a package's programs run with all your rights: they are not sandboxed.
#[derive(Args)]
#[command(after_help = "Examples:\n  wantam stress boardcover -- main.cpp\n  \
    wantam stress --package problems/sums -- main.cpp\n  \
    wantam stress --tests test --reference slow.py -- main.cpp\n  \
    wantam stress --input problem.spec --reference slow.py -- ./main")]
#[command(group(ArgGroup::new("inputs").args(["problem", "input", "generator", "package", "tests"]).required(true).multiple(true)))]
#[command(group(ArgGroup::new("narrowing").arg("max").requires("input")))]
pub(crate) struct Stress {
    /// boggle, picnic, boardcover or guess
    #[arg(conflicts_with_all = ["input", "generator", "reference", "checker", "tolerance", "max"])]
    #[arg(conflicts_with_all = ["package", "tests", "validator", "interactor", "checker_kind"])]
    problem: Option<String>,

    /// The program to test, or its source file: .c, .cpp, .go, .java, .kt, .py or .rs
    #[arg(last = true, required_unless_present = "package")]
    command: Vec<OsString>,

    /// A Kattis or Polygon problem package; with no program, hunt in all its submissions
    #[arg(long, value_name = "DIR")]
    package: Option<PathBuf>,

    /// Hunt only in the submissions that have TEXT in their paths, or as their tag
    #[arg(long, value_name = "TEXT", requires = "package", conflicts_with = "command")]
    only: Option<String>,

    /// Stored tests, to run first and then to vary: a file, or a folder of X.in with X.ans or X.out
    #[arg(long, value_name = "PATH")]
    tests: Option<PathBuf>,

    /// Reads an input, and exits with status 0 or 42 if it is valid
    #[arg(long, value_name = "COMMAND")]
    validator: Option<String>,

    /// A file that describes the problem's input
    #[arg(long, value_name = "SPEC")]
    input: Option<PathBuf>,

    /// Narrow the spec's ranges to -K..K: all of them, or the one called NAME
    #[arg(long, value_name = "[NAME=]K", value_delimiter = ',')]
    max: Vec<Cap>,

    /// Prints an input, given a seed as its last argument or in place of {seed}
    #[arg(long, value_name = "COMMAND")]
    generator: Option<String>,

    /// A program that is right, however slow; or its source file. If there are several, they must agree
    #[arg(long, value_name = "COMMAND")]
    reference: Vec<String>,

    /// Judges an output, as testlib's checkers do: COMMAND input output answer
    #[arg(long, value_name = "COMMAND")]
    checker: Option<String>,

    /// Talks with the program, as testlib's interactors do: COMMAND input output answer
    #[arg(long, value_name = "COMMAND", conflicts_with = "files")]
    interactor: Option<String>,

    /// How the checker and the interactor are called [default: testlib]
    #[arg(long, value_name = "KIND")]
    checker_kind: Option<CheckerKind>,

    /// The program reads and writes these files, not stdin and stdout; - is the stream
    #[arg(long, value_name = "IN,OUT", value_parser = parse_files)]
    files: Option<[Option<String>; 2]>,

    /// A language standard, such as c++17 or java11
    #[arg(long, value_name = "STANDARD", value_delimiter = ',')]
    std: Vec<String>,

    /// Go on until there are N failures of different kinds
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..))]
    failures: u16,

    /// Accept numbers with at most this absolute or relative error
    #[arg(long, value_name = "ERROR", conflicts_with = "checker", value_parser = parse_tolerance)]
    tolerance: Option<f64>,

    /// How long to hunt, such as 30, 500ms or 2m
    #[arg(long, value_name = "TIME", default_value = "10", value_parser = parse_limit)]
    budget: Duration,

    /// How long one run of the program may take [default: the problem's limit, or 2]
    #[arg(long, value_name = "TIME", value_parser = parse_limit)]
    time_limit: Option<Duration>,

    /// The memory that the program may use, such as 256M [default: its share of what is free]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    memory: Option<u64>,

    /// Compile C and C++ with the address and undefined-behaviour sanitizers, and Rust with overflow checks
    #[arg(long, alias = "sanitise")]
    sanitize: bool,

    /// Try other random inputs
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,

    /// Programs to run at once [default: all cores]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,

    /// Write the failing input to FILE; with no program, the tests to add into this folder
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,

    /// Print the report as one JSON object
    #[arg(long)]
    json: bool,

    /// Say on stderr how many runs the hunt took, and how long
    #[arg(long)]
    stats: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum CheckerKind {
    Testlib,
    Kattis,
}

impl Stress {
    pub fn run(self) -> Outcome {
        let hunt = self.hunt()?;
        let run = self.threads.map_or_else(Run::new, |threads| Run::new().threads(threads.into()));
        signals::cancel_only(&run.canceller())?;
        let bar = ProgressBar::new_spinner();
        let notify = |stage| match stage {
            Stage::Building => bar.set_message("building"),
            Stage::Trying { cases, .. } => {
                bar.set_message(format!("{}{cases} cases tried", bar.prefix()))
            }
            Stage::Shrinking => bar.set_message(bar.prefix() + "found a failure; shrinking it"),
            Stage::Surveying { done, total, .. } => {
                bar.set_prefix(format!("submission {} of {total}: ", done + 1))
            }
            _ => bar.tick(),
        };
        let (draw, mut out) = canvas();
        let (printed, has_failed) = if self.command.is_empty() {
            let survey = hunt.survey(&run, notify);
            bar.finish_and_clear();
            let survey = survey?;
            let printed =
                out.write_all(if self.json { survey.json() } else { survey.text() }.as_bytes());
            let reports = || survey.hunts().map(|(_, report)| report);
            self.say_stats(reports().map(Report::runs).sum(), reports().map(Report::time).sum());
            self.save.as_ref().map_or(Ok(()), |folder| save_tests(&survey, folder))?;
            (printed, survey.belying().next().is_some())
        } else {
            let report = hunt.run(&run, notify);
            bar.finish_and_clear();
            let report = report?;
            let printed =
                out.write_all(if self.json { report.json() } else { report.text(draw) }.as_bytes());
            self.say_stats(report.runs(), report.time());
            for ((input, _), number) in report.failures().zip(1..) {
                let Some(path) = &self.save else { break };
                let mut name = path.clone().into_os_string();
                name.extend((number > 1).then(|| OsString::from(format!(".{number}"))));
                save(name.as_ref(), input)?;
            }
            (printed, report.failing_input().is_some())
        };
        match printed {
            // A closed pipe must not turn a failure into status 0.
            Err(error) if !has_failed || error.kind() != std::io::ErrorKind::BrokenPipe => {
                Err(error.into())
            }
            _ => Ok(if has_failed { Done::Negative } else { Done::Success }),
        }
    }

    fn say_stats(&self, runs: u64, time: Duration) {
        if self.stats {
            say(&format!("runs: {runs}\nseconds: {:.3}", time.as_secs_f64()));
        }
    }

    fn hunt(&self) -> Result<Hunt, InputError> {
        let [input, output] = self.files.clone().unwrap_or_default();
        let mut hunt = Hunt::new(&self.command)
            .budget(self.budget)
            .sanitize(self.sanitize)
            .seed(self.seed)
            .files(input.as_deref(), output.as_deref())
            .failures(self.failures.into());
        hunt = self.time_limit.into_iter().fold(hunt, Hunt::time_limit);
        hunt = self.memory.into_iter().fold(hunt, Hunt::memory_limit);
        hunt = self.std.iter().fold(hunt, Hunt::standard);
        if let Some(name) = &self.problem {
            return Ok(hunt.judge(name.parse()?));
        }
        let has_answers =
            self.package.is_some() || self.tests.is_some() || self.interactor.is_some();
        if !has_answers && self.reference.is_empty() && self.checker.is_none() {
            return Err(InputError::new("name a right program with --reference, or a --checker"));
        }
        if let Some(spec) = &self.input {
            hunt = hunt.inputs(Inputs::read_capped(&Source::open(spec)?, &self.max)?);
        }
        if let Some(CheckerKind::Kattis) = self.checker_kind {
            hunt = hunt.convention(Convention::Kattis);
        }
        if let Some(folder) = &self.package {
            hunt = hunt.package(Package::open(folder)?);
        }
        if let Some(path) = &self.tests {
            hunt = hunt.tests(Tests::open(path)?);
        }
        hunt = self.only.iter().fold(hunt, Hunt::only);
        hunt = self.generator.iter().fold(hunt, Hunt::generator);
        hunt = self.validator.iter().fold(hunt, Hunt::validator);
        hunt = self.checker.iter().fold(hunt, Hunt::checker);
        hunt = self.interactor.iter().fold(hunt, Hunt::interactor);
        Ok(self.tolerance.into_iter().fold(hunt, Hunt::tolerance).references(&self.reference))
    }
}

fn save(path: &Path, text: &[u8]) -> Result<(), InputError> {
    std::fs::write(path, text)
        .map_err(|error| InputError::new(format!("cannot write {}: {error}", path.display())))
}

/// Each new test once, named after a submission that fails it. No file is overwritten.
fn save_tests(survey: &Survey, folder: &Path) -> Result<(), InputError> {
    let mut saved = Vec::new();
    for (name, report) in survey.hunts() {
        let name = name
            .trim_start_matches("submissions/")
            .replace(|c: char| !c.is_alphanumeric() && c != '_', "-");
        for (input, answer) in report.failures() {
            if saved.contains(&input) {
                continue;
            }
            saved.push(input);
            // If this fails, so does the writing, with a message.
            let _ = std::fs::create_dir_all(folder);
            let mut paths = (1..).map(|number| folder.join(format!("{name}-{number}.in")));
            let path = paths
                .find(|path| !path.exists() && !path.with_extension("ans").exists())
                .unwrap_or_default();
            save(&path, input)?;
            answer.map_or(Ok(()), |answer| save(&path.with_extension("ans"), answer))?;
        }
    }
    Ok(())
}

fn parse_files(text: &str) -> Result<[Option<String>; 2], &'static str> {
    let names = text.split_once(',').filter(|(_, output)| !output.contains(','));
    let names: [&str; 2] = names.ok_or("expected two names, such as input.txt,output.txt")?.into();
    Ok(names.map(|name| {
        Some(name.trim()).filter(|name| !["-", "stdin", "stdout"].contains(name)).map(Into::into)
    }))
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
