//! Progress on a terminal: one line on stderr, after the first second.

use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use terminal_size::{Width, terminal_size_of};

use wantam::search::{Monitor, Progress, Run};

const QUIET: Duration = Duration::from_secs(1);
const TICK: Duration = Duration::from_millis(250);

/// Does `work`, showing the run's progress meanwhile.
pub(super) fn showing<T>(run: &Run, work: impl FnOnce() -> T) -> T {
    if !io::stderr().is_terminal() {
        return work();
    }
    std::thread::scope(|scope| {
        let (_working, ended) = channel();
        // Without a thread to spare, the run goes on without progress.
        let _ = std::thread::Builder::new().spawn_scoped(scope, move || watch(run, &ended));
        work()
    })
}

fn watch(run: &Run, ended: &Receiver<()>) {
    let (start, mut monitor, mut line) = (Instant::now(), Monitor::new(run), Line::default());
    while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
        let text = monitor.line();
        // While nothing moves, a person may be typing the problem in.
        let is_typing = run.progress() == Progress::default() && io::stdin().is_terminal();
        if start.elapsed() >= QUIET && !is_typing {
            line.show(&text);
        }
    }
    line.show("");
}

/// The progress line. It needs no escape codes, and leaves the cursor at its start.
#[derive(Default)]
struct Line {
    width: usize,
}

impl Line {
    fn show(&mut self, text: &str) {
        if text.is_empty() && self.width == 0 {
            return;
        }
        let columns =
            terminal_size_of(io::stderr()).map_or(80, |(Width(columns), _)| columns.into());
        let mut text = text;
        while text.len() >= columns {
            text = text.rsplit_once(", ").map_or("", |(start, _)| start);
        }
        let width = self.width.min(columns.saturating_sub(1));
        self.width = text.len();
        let line = format!("\r{text:<width$}\r");
        // A terminal that cannot be written to is no reason to stop the search.
        if !io::stdout().is_terminal() {
            let _ = io::stderr().write_all(line.as_bytes());
            return;
        }
        // Stdout is line-buffered. Blanks left in its buffer go out just before the next answer,
        // whoever prints it, so no answer is ever written over the line.
        let mut out = io::stdout().lock();
        let _ = out.flush();
        let _ = io::stderr().write_all(line.as_bytes());
        if self.width > 0 {
            let _ = write!(out, "{:width$}\r", "", width = self.width);
        }
    }
}
