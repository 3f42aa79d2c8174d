//! Running somebody's program within limits.
//!
//! Its three streams are files, as on a judge, so nothing it does or leaves undone can block us.
//! Only in a `dialogue` are two of them pipes.
//! When a run ends, for whatever reason, every process that it started is ended too.

mod dialogue;
#[cfg(unix)]
mod fork_server;
#[cfg(unix)]
mod linux;
mod relay;
mod running;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(not(unix), path = "portable.rs")]
mod system;
#[cfg(all(test, unix))]
pub(super) mod tests;
#[cfg_attr(not(target_os = "linux"), path = "waiting_unseen.rs")]
mod waiting;

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use super::program::Program;
use crate::search::{Run, Stop};
pub(super) use dialogue::{Dialogue, Party, Speaker};
use running::Running;
pub(super) use system::signal_name;

/// How often a running program is looked at.
const TICK: Duration = Duration::from_millis(20);

#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub time: Duration,
    pub memory: u64,
    pub output: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ending {
    Exited(i32),
    #[cfg_attr(not(unix), expect(dead_code))]
    Signalled(i32),
    OutOfTime,
    OutOfMemory,
    TooMuchOutput,
    /// Its result was no longer wanted.
    Abandoned,
}

#[derive(Clone)]
pub(super) struct Ran {
    pub ending: Ending,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    /// By the clock, less what it spent waiting for a core or for the other party of a dialogue.
    pub time: Duration,
}

/// What to start for one run.
pub(super) struct Launch<'a> {
    pub words: Vec<OsString>,
    /// How many of the words start a Python script, if the run may be forked.
    #[cfg_attr(not(unix), expect(dead_code))]
    pub python_words: Option<usize>,
    pub folder: Option<&'a Path>,
}

pub(super) struct Runner<'a> {
    run: &'a Run,
    supervisor: system::Supervisor,
}

impl<'a> Runner<'a> {
    pub fn new(run: &'a Run) -> Result<Self, Stop> {
        Ok(Self {
            run,
            supervisor: system::Supervisor::new(run.thread_count()).map_err(setup_error)?,
        })
    }

    /// Runs `program` with more `arguments` on `input`, until it ends or `is_wanted` says no.
    pub fn run(
        &self,
        program: &Program,
        arguments: &[&OsStr],
        input: &[u8],
        limits: Limits,
        is_wanted: &dyn Fn() -> bool,
    ) -> Result<Ran, Stop> {
        self.run_party(Party { program, arguments, folder: None, limits }, input, is_wanted)
    }

    /// The same for a program that may have a working directory of its own.
    pub fn run_party(
        &self,
        party: Party,
        input: &[u8],
        is_wanted: &dyn Fn() -> bool,
    ) -> Result<Ran, Stop> {
        let (stdin, stdout) = (file_with(input)?, file_with(&[])?);
        let its_stdout = stdout.try_clone().map_err(setup_error)?;
        let mut running = Running::start(self, &party, stdin.into(), its_stdout.into())?;
        let cut_short = loop {
            if system::first_to_end(&mut [&mut running.child], TICK).is_some() {
                break None;
            }
            self.run.spend(0)?;
            if let Some(ending) = running.broken_limit(length(&stdout))? {
                break Some(ending);
            } else if !is_wanted() {
                break Some(Ending::Abandoned);
            }
        };
        let mut ran = running.end(cut_short)?;
        if cut_short.is_none() && length(&stdout) > party.limits.output {
            ran.ending = Ending::TooMuchOutput;
        }
        ran.stdout = read_back(&stdout, 0, party.limits.output).map_err(setup_error)?;
        Ok(ran)
    }
}

impl Launch<'_> {
    fn command(&self, streams: &[system::Stream; 3]) -> io::Result<Command> {
        let [stdin, stdout, stderr] = streams.each_ref().map(system::Stream::try_clone);
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]).stdin(stdin?).stdout(stdout?).stderr(stderr?);
        if let Some(folder) = self.folder {
            command.current_dir(folder);
        }
        Ok(command)
    }
}

fn file_with(bytes: &[u8]) -> Result<File, Stop> {
    let mut file = system::file().map_err(setup_error)?;
    file.write_all(bytes).and_then(|()| file.rewind()).map_err(setup_error)?;
    Ok(file)
}

fn length(file: &File) -> u64 {
    file.metadata().map_or(0, |metadata| metadata.len())
}

fn read_back(mut file: &File, from: u64, most: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.seek(io::SeekFrom::Start(from))?;
    file.take(most).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub(super) fn setup_error(error: io::Error) -> Stop {
    Stop::Limit(format!("cannot set up a run: {error}"))
}

impl Ending {
    /// What a program did, to follow its name.
    pub fn describe(self) -> String {
        match self {
            Self::Exited(status) => format!("exited with status {status}"),
            Self::Signalled(signal) => format!("was killed by {}", signal_name(signal)),
            Self::OutOfTime | Self::Abandoned => "ran out of time".into(),
            Self::OutOfMemory => "ran out of memory".into(),
            Self::TooMuchOutput => "wrote too much".into(),
        }
    }
}
