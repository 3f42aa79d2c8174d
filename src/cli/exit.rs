//! How a command ends: its message and its exit status.

use std::fmt;
use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use wantam::search::Stop;
use wantam::text::{InputError, harmless};

pub(super) type Outcome = Result<Done, Failure>;

/// A command that ran to its end.
pub(super) enum Done {
    /// Status 0.
    Success,
    /// Status 1: there is no answer, or the program under test failed.
    Negative,
}

pub(super) enum Failure {
    Input(InputError),
    Stopped(Stop),
    Output(io::Error),
}

impl From<InputError> for Failure {
    fn from(error: InputError) -> Self {
        Self::Input(error)
    }
}

impl From<Stop> for Failure {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        error.downcast().map_or_else(Self::Output, Self::Stopped)
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Input(error) => write!(f, "{error:#}"),
            Self::Stopped(stop @ Stop::Memory { .. }) => {
                write!(f, "{stop}\nAllow more with --memory.")
            }
            Self::Stopped(stop) => stop.fmt(f),
            Self::Output(error) => write!(f, "cannot write the output: {error}"),
        }
    }
}

pub(super) const INTERRUPTED: u8 = 130;

pub(super) fn report(outcome: Outcome) -> ExitCode {
    let failure = match outcome {
        Ok(Done::Success) => return ExitCode::SUCCESS,
        Ok(Done::Negative) => return ExitCode::from(1),
        Err(failure) => failure,
    };
    let status = match &failure {
        Failure::Output(error) if error.kind() == io::ErrorKind::BrokenPipe => {
            return ExitCode::SUCCESS;
        }
        Failure::Input(_) | Failure::Stopped(Stop::Refused(_)) => 2,
        Failure::Stopped(Stop::Cancelled) => INTERRUPTED,
        Failure::Stopped(_) | Failure::Output(_) => 3,
    };
    say(&format!("wantam: {failure}"));
    ExitCode::from(status)
}

/// Whether this process leaves all output to another.
pub(super) static IS_SILENT: AtomicBool = AtomicBool::new(false);

/// Writes a line to stderr. Messages quote users' text, which must not drive the terminal.
pub(super) fn say(message: &str) {
    if IS_SILENT.load(Relaxed) {
        return;
    }
    let lines: Vec<String> = message.split('\n').map(harmless).collect();
    // With stderr closed there is nobody left to tell.
    let _ = writeln!(io::stderr(), "{}", lines.join("\n"));
}

pub(super) fn warn(message: &str) {
    say(&format!("wantam: warning: {message}"));
}
