//! Running somebody's program within limits.
//!
//! Its three streams are files, as on a judge, so nothing it does or leaves undone can block us.
//! When a run ends, for whatever reason, every process that it started is ended too.

#[cfg(unix)]
mod linux;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(not(unix), path = "portable.rs")]
mod system;

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::process::Command;
use std::time::{Duration, Instant};

use super::program::Program;
use crate::search::{Run, Stop};
pub(super) use system::signal_name;

/// How often a running program is looked at.
const TICK: Duration = Duration::from_millis(20);
/// Only the end of a longer stderr is kept. Debugging output is no fault.
const STDERR_BYTES: u64 = 1 << 20;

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

pub(super) struct Ran {
    pub ending: Ending,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

pub(super) struct Runner<'a> {
    run: &'a Run,
    supervisor: system::Supervisor,
}

impl<'a> Runner<'a> {
    pub fn new(run: &'a Run) -> Result<Self, Stop> {
        Ok(Self { run, supervisor: system::Supervisor::new().map_err(setup_error)? })
    }

    /// Runs `program` with more `arguments` on `input`, until it ends or `is_wanted` says no.
    pub fn run(
        &self,
        program: &Program,
        arguments: &[&std::ffi::OsStr],
        input: &[u8],
        limits: Limits,
        is_wanted: &dyn Fn() -> bool,
    ) -> Result<Ran, Stop> {
        self.run.spend(0)?;
        let mut command = program.command();
        let (stdout, stderr) = attach(command.args(arguments), input).map_err(setup_error)?;
        let mut child =
            self.supervisor.spawn(&mut command).map_err(|error| program.cannot_start(&error))?;
        let start = Instant::now();
        let length = |file: &File| file.metadata().map_or(0, |metadata| metadata.len());
        let cut_short = loop {
            if child.has_ended_within(TICK) {
                break None;
            }
            self.run.spend(0)?;
            if length(&stderr) > STDERR_BYTES {
                // The program's own position in the file is shared with ours.
                stderr.set_len(0).and_then(|()| (&stderr).rewind()).map_err(setup_error)?;
            }
            // Time spent waiting for a busy machine's cores is forgiven, up to a point.
            let overtime = start.elapsed().saturating_sub(limits.time);
            if length(&stdout) > limits.output {
                break Some(Ending::TooMuchOutput);
            } else if child.memory() > limits.memory {
                break Some(Ending::OutOfMemory);
            } else if !overtime.is_zero()
                && (overtime > child.time_queued() || overtime / 4 > limits.time)
            {
                break Some(Ending::OutOfTime);
            } else if !is_wanted() {
                break Some(Ending::Abandoned);
            }
        };
        let (ending, peak_memory) = child.end();
        let ending = match cut_short {
            Some(ending) => ending,
            None if length(&stdout) > limits.output => Ending::TooMuchOutput,
            None if peak_memory > limits.memory => Ending::OutOfMemory,
            None => ending,
        };
        let stdout = read_back(&stdout, 0, limits.output).map_err(setup_error)?;
        let skipped = length(&stderr).saturating_sub(STDERR_BYTES);
        let stderr = read_back(&stderr, skipped, STDERR_BYTES).map_err(setup_error)?;
        Ok(Ran { ending, stdout, stderr })
    }
}

/// Gives the command its streams, and returns its stdout and stderr.
fn attach(command: &mut Command, input: &[u8]) -> io::Result<(File, File)> {
    let (mut stdin, stdout, stderr) = (system::file()?, system::file()?, system::file()?);
    stdin.write_all(input)?;
    stdin.rewind()?;
    command.stdin(stdin).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
    Ok((stdout, stderr))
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
