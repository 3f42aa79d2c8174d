//! Progress on a terminal: one line on stderr, after the first second.

use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use terminal_size::{Width, terminal_size_of};

use crate::search::Run;
use crate::search::estimate::words::{duration, grouped, number};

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

#[derive(Clone, Copy, Default)]
struct Reading {
    seconds: f64,
    nodes: u64,
    answers: u64,
    fraction: f64,
}

fn watch(run: &Run, ended: &Receiver<()>) {
    let (start, mut line) = (Instant::now(), Line::default());
    // Rates are measured from `base`, so that setting up or resuming does not count as speed.
    let (mut base, mut last) = (Reading::default(), Reading::default());
    while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
        let now = Reading {
            seconds: start.elapsed().as_secs_f64(),
            nodes: run.nodes(),
            answers: run.meter().answers(),
            fraction: run.meter().fraction(),
        };
        let is_idle = now.nodes == 0 && now.answers == 0 && now.fraction == 0.0;
        let is_new_phase =
            now.fraction < last.fraction || (last.fraction == 0.0 && now.fraction > 0.0);
        if is_idle || is_new_phase {
            base = now;
        }
        last = now;
        // While nothing moves, a person may be typing the problem in.
        if start.elapsed() >= QUIET && !(is_idle && io::stdin().is_terminal()) {
            line.show(&describe(base, now));
        }
    }
    line.show("");
}

/// "42.1%, 3.2 minutes left, 1,514 answers, 25,100,000 nodes/s, 2.3 minutes so far".
fn describe(base: Reading, now: Reading) -> String {
    let seconds = now.seconds - base.seconds;
    let mut parts = Vec::new();
    if now.fraction > 0.0 {
        parts.push(format!("{:.1}%", (100.0 * now.fraction).min(99.9)));
    }
    if now.fraction > base.fraction && now.fraction < 1.0 {
        let left = seconds * (1.0 - now.fraction) / (now.fraction - base.fraction);
        parts.push(format!("{} left", duration(left.max(1.0).ln())));
    }
    if now.answers > 0 {
        parts.push(format!("{} answers", grouped(now.answers)));
    }
    if now.nodes > base.nodes {
        parts.push(format!("{} nodes/s", number(((now.nodes - base.nodes) as f64 / seconds).ln())));
    }
    parts.push(format!("{} so far", duration(now.seconds.ln())));
    parts.join(", ")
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

#[cfg(test)]
mod tests {
    use super::{Reading, describe};

    #[test]
    fn the_time_left_ignores_what_was_done_before_the_base() {
        let base = Reading { seconds: 2.0, nodes: 9_000_000, answers: 0, fraction: 0.5 };
        let now = Reading { seconds: 62.0, nodes: 9_120_000, answers: 1514, fraction: 0.6 };
        let line = "60.0%, 4.0 minutes left, 1,514 answers, 2,000 nodes/s, 62 seconds so far";
        assert_eq!(describe(base, now), line);
    }
}
