//! Children where there are no process groups. Memory is not measured.

use std::fs::File;
use std::io;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use super::Ending;

pub(super) struct Supervisor;

pub(super) struct Child(std::process::Child);

impl Supervisor {
    pub fn new() -> io::Result<Self> {
        Ok(Self)
    }

    pub fn spawn(&self, command: &mut Command) -> io::Result<Child> {
        command.spawn().map(Child)
    }
}

impl Child {
    pub fn has_ended_within(&mut self, time: Duration) -> bool {
        let start = Instant::now();
        while matches!(self.0.try_wait(), Ok(None)) {
            if start.elapsed() > time {
                return false;
            }
            std::thread::sleep(Duration::from_millis(1));
        }
        true
    }

    pub fn memory(&self) -> u64 {
        0
    }

    pub fn time_queued(&self) -> Duration {
        Duration::ZERO
    }

    pub fn end(&mut self) -> (Ending, u64) {
        if matches!(self.0.try_wait(), Ok(None)) {
            // Windows ends a whole tree of processes only through this program.
            let mut tree = Command::new("taskkill");
            tree.args(["/F", "/T", "/PID", &self.0.id().to_string()]);
            let _ = tree.stdout(Stdio::null()).stderr(Stdio::null()).status();
            let _ = self.0.kill();
        }
        (Ending::Exited(self.0.wait().ok().and_then(|status| status.code()).unwrap_or(-1)), 0)
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.end();
    }
}

pub(super) fn file() -> io::Result<File> {
    tempfile::tempfile()
}

pub fn signal_name(signal: i32) -> String {
    format!("signal {signal}")
}
