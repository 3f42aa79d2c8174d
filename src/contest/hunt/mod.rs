//! The hunt for the smallest input on which a program is wrong.
//!
//! `setup` builds each `program` and doubts the references. `driver` leads the hunt. With a spec,
//! `schedule` says what to try: listed cases, those that `sample` draws, and those that a `builtin`
//! problem plants. With stored tests, their `shape` is worked out and they are varied. `trial` runs
//! programs, each as a `process`, and gives a verdict, on all cores through `parallel`. A failure is
//! `parsed` by its spec so that `shrink` can make it small, and `report` puts the result into words.
//! `survey` does all that for each submission of a package.

mod builtin;
mod driver;
mod excerpt;
mod format;
mod parallel;
mod parsed;
mod process;
mod program;
mod report;
mod sample;
mod schedule;
mod setup;
mod shape;
mod shrink;
mod survey;
mod test_set;
#[cfg(test)]
mod tests;
mod trial;

use std::ffi::OsString;
use std::time::Duration;

use super::{Convention, Judge, Package, Tests};
use crate::families::inputs::Inputs;
use crate::search::{Run, Stop};
use driver::{Driver, Explorer};
use process::Runner;
pub use report::{Report, Verdict};
use setup::Setup;
pub use survey::Survey;
pub use test_set::TestSet;

/// A search for the smallest input on which a program is wrong, as `wantam stress` makes it.
///
/// It needs a [`judge`](Self::judge), a [`package`](Self::package) or [`tests`](Self::tests).
/// Failing those, it needs [`inputs`](Self::inputs) or a [`generator`](Self::generator), and a
/// [`reference`](Self::reference), a [`checker`](Self::checker) or an
/// [`interactor`](Self::interactor). Any program may be a source file, which is
/// compiled once.
///
/// ```
/// use wantam::contest::{Hunt, Verdict};
/// use wantam::{families::inputs::Inputs, search::Run, text::Source};
///
/// # if cfg!(unix) {
/// let inputs = Inputs::read(&Source::new("spec", "n in 1..1000"))?;
/// let hunt = Hunt::new(["cut", "-c", "1"]).inputs(inputs).reference("cat");
/// let report = hunt.run(&Run::new(), |_| ())?;
/// assert_eq!(report.verdict(), Verdict::WrongAnswer);
/// assert_eq!(report.failing_input(), Some(&b"10\n"[..]));
/// # }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Hunt {
    command: Vec<OsString>,
    judge: Option<Judge>,
    inputs: Option<Inputs>,
    generator: Option<String>,
    package: Option<Package>,
    tests: Option<Tests>,
    validator: Option<String>,
    references: Vec<String>,
    checker: Option<String>,
    interactor: Option<String>,
    convention: Convention,
    files: [Option<String>; 2],
    standards: Vec<String>,
    failures: usize,
    only: Option<String>,
    tolerance: Option<f64>,
    budget: Duration,
    time_limit: Option<Duration>,
    memory_limit: Option<u64>,
    sanitize: bool,
    seed: u64,
}

/// What a [`Hunt`] is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// Compiling the programs.
    Building,
    /// Looking for a failure.
    #[non_exhaustive]
    Trying {
        /// The cases tried so far.
        cases: u64,
    },
    /// Making a failure small.
    Shrinking,
    /// Turning to the next of a package's submissions.
    #[non_exhaustive]
    Surveying {
        /// Those that are done.
        done: usize,
        /// All that there are.
        total: usize,
    },
}

/// Decades: as good as no limit, and still safe to multiply and to add to the clock.
const LONGEST: Duration = Duration::from_secs(1_000_000_000);

impl Hunt {
    /// A hunt in the program that `command` starts, given in words or as one line.
    pub fn new(command: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        Self {
            command: command.into_iter().map(Into::into).collect(),
            judge: None,
            inputs: None,
            generator: None,
            package: None,
            tests: None,
            validator: None,
            references: Vec::new(),
            checker: None,
            interactor: None,
            convention: Convention::Testlib,
            files: [None, None],
            standards: Vec::new(),
            failures: 1,
            only: None,
            tolerance: None,
            budget: Duration::from_secs(10),
            time_limit: None,
            memory_limit: None,
            sanitize: false,
            seed: 0,
        }
    }

    /// A hunt in a package's own submissions, for [`survey`](Self::survey).
    pub fn in_submissions(package: Package) -> Self {
        Self::new([""; 0]).package(package)
    }

    /// Takes the inputs and the right answers from a judge's problem.
    pub fn judge(self, judge: Judge) -> Self {
        Self { judge: Some(judge), ..self }
    }

    /// The valid inputs. With a generator too, they serve only to shrink its failures.
    pub fn inputs(self, inputs: Inputs) -> Self {
        Self { inputs: Some(inputs), ..self }
    }

    /// A command that prints an input, given a seed as its last argument or in place of `{seed}`.
    pub fn generator(self, command: impl Into<String>) -> Self {
        Self { generator: Some(command.into()), ..self }
    }

    /// A command that prints the right output, however slowly.
    pub fn reference(self, command: impl Into<String>) -> Self {
        self.references([command])
    }

    /// Several references, in place of a package's. An input counts only where they agree.
    pub fn references(self, commands: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { references: commands.into_iter().map(Into::into).collect(), ..self }
    }

    /// Takes the tests, validators, checker, interactor, limits and references from a package.
    /// Whatever else is given replaces the package's own; tests are added to them.
    pub fn package(self, package: Package) -> Self {
        Self { package: Some(package), ..self }
    }

    /// Stored tests. They are run first, and then varied.
    pub fn tests(self, tests: Tests) -> Self {
        Self { tests: Some(tests), ..self }
    }

    /// A command that reads an input, and exits with status 0 or 42 if it is valid.
    pub fn validator(self, command: impl Into<String>) -> Self {
        Self { validator: Some(command.into()), ..self }
    }

    /// A command that talks with the program, and judges it: `COMMAND input output answer`.
    pub fn interactor(self, command: impl Into<String>) -> Self {
        Self { interactor: Some(command.into()), ..self }
    }

    /// How the checker and the interactor are called. The default is testlib's way.
    pub fn convention(self, convention: Convention) -> Self {
        Self { convention, ..self }
    }

    /// The files that the program reads and writes in its working directory; `None` for a stream.
    pub fn files(self, input: Option<&str>, output: Option<&str>) -> Self {
        Self { files: [input, output].map(|name| name.map(Into::into)), ..self }
    }

    /// Adds the standard for one language, such as `c++17` or `java11`.
    pub fn standard(mut self, standard: impl Into<String>) -> Self {
        self.standards.push(standard.into());
        self
    }

    /// Goes on past a failure, until it has this many of different kinds. The default is 1.
    pub fn failures(self, most: usize) -> Self {
        Self { failures: most.max(1), ..self }
    }

    /// Keeps a [`survey`](Self::survey) to the submissions that have `text` in their paths, or as
    /// their tag.
    pub fn only(self, text: impl Into<String>) -> Self {
        Self { only: Some(text.into()), ..self }
    }

    /// A command that judges an output as testlib's checkers do: `COMMAND input output answer`.
    pub fn checker(self, command: impl Into<String>) -> Self {
        Self { checker: Some(command.into()), ..self }
    }

    /// Without a checker, accepts numbers within this absolute or relative error of the reference's.
    pub fn tolerance(self, error: f64) -> Self {
        Self { tolerance: Some(error), ..self }
    }

    /// How long to look for a failure: 10 seconds by default. Building and shrinking come on top.
    pub fn budget(self, time: Duration) -> Self {
        Self { budget: time.min(LONGEST), ..self }
    }

    /// How long one run of the program may take: by default the problem's limit, or 2 seconds.
    pub fn time_limit(self, time: Duration) -> Self {
        Self { time_limit: Some(time.min(LONGEST)), ..self }
    }

    /// The bytes that the program may use: by default the problem's limit, or a thread's share of
    /// the run's memory.
    pub fn memory_limit(self, bytes: u64) -> Self {
        Self { memory_limit: Some(bytes), ..self }
    }

    /// Whether to compile with sanitizers (C and C++) or overflow checks (Rust).
    pub fn sanitize(self, sanitize: bool) -> Self {
        Self { sanitize, ..self }
    }

    /// Chooses the random inputs. The default is 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Hunts with a program on each of the run's threads, and tells `notify` how it goes. A fault of
    /// anything but the program under test is a [`Stop::Refused`].
    ///
    /// The programs are not sandboxed. On Unix a hunt changes this process for good: its children
    /// get 256 MB of stack and leave no core files, and `SIGCHLD` has its default action. On Linux
    /// it also adopts orphans, and takes for one, and kills, any child that the main thread gains
    /// meanwhile. So run one hunt at a time, and start no other process while it runs.
    pub fn run(&self, run: &Run, notify: impl Fn(Stage) + Sync) -> Result<Report, Stop> {
        let runner = Runner::new(run)?;
        let setup = Setup::new(self, &runner, run, &notify)?;
        let tester = setup.tester_of_command()?;
        let explorer = Explorer::new(&setup)?;
        Report::of(Driver::new(&setup, &tester, explorer.as_ref(), &notify), true)
    }

    /// Runs each of the package's submissions on its tests, and hunts in those that pass them, with
    /// the budget for each. All that [`run`](Self::run) says of this process holds here too.
    pub fn survey(&self, run: &Run, notify: impl Fn(Stage) + Sync) -> Result<Survey, Stop> {
        let runner = Runner::new(run)?;
        Survey::new(&Setup::new(self, &runner, run, &notify)?, &notify)
    }
}
