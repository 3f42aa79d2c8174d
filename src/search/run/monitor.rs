//! Progress, as figures and in words.

use super::Instant;
use super::Run;
use crate::search::Cost;
use crate::text::figures::{duration, grouped, number};

/// How far a search has got.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// The nodes visited.
    pub nodes: u64,
    /// The answers met one by one. It may lag.
    pub answers: u64,
    /// The share of the present phase's work that is done, where that is known.
    pub fraction: Option<f64>,
    /// In a search for the best, the cost of the best answer so far.
    pub best: Option<Cost>,
    /// In a search for the best, a cost that no answer can better.
    pub bound: Option<Cost>,
}

/// Follows a run and puts its progress into words.
#[derive(Debug)]
pub struct Monitor {
    run: Run,
    start: Instant,
    /// Rates are measured from here, so that setting up or resuming does not count as speed.
    base: Reading,
    last: Reading,
}

#[derive(Clone, Copy, Debug, Default)]
struct Reading {
    seconds: f64,
    nodes: u64,
    answers: u64,
    fraction: f64,
}

impl Monitor {
    /// Starts the clock.
    pub fn new(run: &Run) -> Self {
        let (base, last) = Default::default();
        Self { run: run.clone(), start: Instant::now(), base, last }
    }

    /// Such as "42.1%, 3.2 minutes left, 1,514 answers, 25,100,000 nodes/s, 2.3 minutes so far". Ask
    /// a few times a second, so that it sees where the search's phases begin.
    pub fn line(&mut self) -> String {
        let (progress, seconds) = (self.run.progress(), self.start.elapsed().as_secs_f64());
        let Progress { nodes, answers, fraction, best, bound } = progress;
        let now = Reading { seconds, nodes, answers, fraction: fraction.unwrap_or(0.0) };
        let last = std::mem::replace(&mut self.last, now).fraction;
        let is_new_phase = now.fraction < last || (last == 0.0 && now.fraction > 0.0);
        if progress == Progress::default() || is_new_phase {
            self.base = now;
        }
        let best = best.map(|best| format!("best {best}, ")).unwrap_or_default();
        let bound = bound.map(|bound| format!("bound {bound}, ")).unwrap_or_default();
        best + &bound + &describe(self.base, now)
    }
}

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
