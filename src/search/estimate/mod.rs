//! What a search will cost and find, without running it to its end.

mod figure;
mod interval;
mod population;
mod prober;
#[cfg(test)]
mod tests;
mod trial;

use std::fmt;
use std::time::Duration;

pub use figure::Figure;
pub(crate) use figure::FigureJson;
pub(crate) use interval::mean;
use num_bigint::BigUint;
pub(crate) use prober::{Method, Prober, Size};
use serde::Serialize;
pub(crate) use trial::Trial;

use super::Run;
use super::run::format_bytes;
use crate::text::{figures, to_json};

/// The parts of an estimate's time. The trial of `count` is first, so a cheap count is exact.
pub(crate) const COUNT_SHARE: f64 = 0.3;
pub(crate) const PROBE_SHARE: f64 = 0.6;
pub(crate) const LIST_SHARE: f64 = 0.1;

/// How far the answers of a node in one corner of a tree may be from those of the whole.
const CORNER_ERROR: f64 = 3.0;

/// A count is out of reach if it takes more than a year, or more memory than this.
pub(crate) const REACH_SECONDS: f64 = 365.25 * 86_400.0;
const REACH_BYTES: f64 = (64u64 << 40) as f64;

/// Fitted to `docs/speed/ranks.md`: a rank's memory over its even share; and the part of a stage's memory that is
/// exchanged for it, which grows as this power of the ranks until every stage has an exchange.
const HEAVIEST_PART: f64 = 1.2;
const EXCHANGED: f64 = 0.028;
const MORE_OFTEN: f64 = 0.3;
const MOST_EXCHANGED: f64 = 0.5;

/// How to make an estimate.
#[derive(Clone, Copy, Debug)]
pub struct Probing {
    pub(crate) time: Duration,
    pub(crate) method: Method,
    pub(crate) seed: u64,
}

impl Probing {
    /// In about `time`.
    pub fn new(time: Duration) -> Self {
        Self { time, method: Method::Population, seed: 0 }
    }

    /// Seeds the probes.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Follows one random path at a time, as Knuth did. It is less exact, and is there to compare.
    #[must_use]
    pub fn knuth(self) -> Self {
        Self { method: Method::Knuth, ..self }
    }
}

/// What a search will find and cost on this machine. It displays as a short report for people.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Estimate {
    /// The answers. If the probes saw none, its value is 0 and its upper end is not.
    pub answers: Figure,
    /// The nodes that `count` visits.
    pub nodes: Figure,
    /// The seconds that `count` takes.
    pub seconds: Figure,
    /// The seconds it takes to visit every answer.
    pub list_seconds: Figure,
    /// For a sweep, the most states it holds at once.
    pub peak_states: Option<Figure>,
    /// For a sweep, the most bytes it holds at once.
    pub peak_bytes: Option<Figure>,
    /// For a sweep, the ranks that would hold it if each had the run's memory.
    pub ranks: Option<Figure>,
    /// The bytes that those ranks would send each other, all told.
    pub sent_bytes: Option<Figure>,
    /// The run's memory.
    rank_bytes: u64,
    /// The threads that the seconds are for.
    pub threads: usize,
    /// The limit at which `count` stops, if it does.
    limit: Option<String>,
}

impl Estimate {
    /// Whether `count` would take more than a year or 64 TB, or would stop at one of its limits.
    pub fn is_out_of_reach(&self) -> bool {
        let is_too_large = self.peak_bytes.as_ref().is_some_and(|peak| peak.value() > REACH_BYTES);
        self.limit.is_some() || is_too_large || self.seconds.value() > REACH_SECONDS
    }

    /// One JSON object, in which each figure is `{"value", "low", "high", "exact"}`.
    pub fn json(&self) -> String {
        #[derive(Serialize)]
        struct Json {
            answers: FigureJson,
            nodes: FigureJson,
            seconds: FigureJson,
            list_seconds: FigureJson,
            #[serde(skip_serializing_if = "Option::is_none")]
            peak_states: Option<FigureJson>,
            #[serde(skip_serializing_if = "Option::is_none")]
            peak_bytes: Option<FigureJson>,
            #[serde(skip_serializing_if = "Option::is_none")]
            ranks: Option<FigureJson>,
            #[serde(skip_serializing_if = "Option::is_none")]
            sent_bytes: Option<FigureJson>,
            threads: usize,
            answer_seen: bool,
            out_of_reach: bool,
        }
        to_json(&Json {
            answers: self.answers.json(),
            nodes: self.nodes.json(),
            seconds: self.seconds.json(),
            list_seconds: self.list_seconds.json(),
            peak_states: self.peak_states.as_ref().map(Figure::json),
            peak_bytes: self.peak_bytes.as_ref().map(Figure::json),
            ranks: self.ranks.as_ref().map(Figure::json),
            sent_bytes: self.sent_bytes.as_ref().map(Figure::json),
            threads: self.threads,
            answer_seen: self.answers.value() > 0.0,
            out_of_reach: self.is_out_of_reach(),
        })
    }

    /// What a trial of `count` shows by itself: everything if it ended, or else lower bounds.
    pub(crate) fn after(count: &Trial<BigUint>, run: &Run) -> Self {
        let (answers, nodes) = match &count.result {
            Some(answers) => {
                (Figure::exactly(answers.clone()), Figure::exactly(count.end.nodes as u64))
            }
            None => (Figure::at_least(count.end.answers), Figure::at_least(count.end.nodes)),
        };
        Self {
            answers,
            nodes,
            seconds: count.seconds(),
            list_seconds: Figure::at_least(0.0),
            peak_states: None,
            peak_bytes: None,
            ranks: None,
            sent_bytes: None,
            rank_bytes: run.memory_left(),
            threads: run.thread_count(),
            limit: count.limit.clone(),
        }
    }

    /// Takes in a sweep's largest layer. All its layers together are `layers` times as large.
    pub(crate) fn learn_peak(&mut self, states: Figure, bytes: Figure, layers: f64) {
        let ranks = |ln_bytes: f64| {
            let ln = ln_bytes + HEAVIEST_PART.ln() - (self.rank_bytes.max(1) as f64).ln();
            if ln < 40.0 { ln.exp().ceil().max(1.0).ln() } else { ln }
        };
        let [value, low, high] = [bytes.ln_value, bytes.ln_low, bytes.ln_high].map(ranks);
        // More ranks keep less at home, and must exchange sooner.
        let exchanges = layers * (EXCHANGED * (MORE_OFTEN * value).exp()).min(MOST_EXCHANGED);
        self.sent_bytes = Some(match 1.0 - (-value).exp() {
            0.0 => Figure::exactly(0u32),
            away => bytes.scaled(exchanges * away, 3.0),
        });
        self.ranks = Some(Figure::from_logarithms(value, low, high));
        (self.peak_states, self.peak_bytes) = (Some(states), Some(bytes));
    }

    /// Takes in the nodes of the search that `count` began, and times them at its pace.
    pub(crate) fn learn_nodes(&mut self, count: &Trial<BigUint>, nodes: &Figure) {
        self.nodes = nodes.not_below(&Figure::about(count.end.nodes, 1.0));
        if let Some(seconds) = count.seconds_until(|at| at.nodes, &self.nodes) {
            self.seconds = seconds;
        }
    }

    /// Takes in the size of the search that `count` began. Each answer it met stands for `weight`.
    pub(crate) fn learn(&mut self, count: &Trial<BigUint>, size: Size, weight: f64) {
        self.learn_nodes(count, &size.nodes);
        // The trial meets far more nodes than the probes, though all in one corner of the tree.
        let (met, spread) = (count.end.answers, size.answers.ln_high - size.answers.ln_low);
        self.answers =
            if met >= 10.0 && count.end.nodes > 0.0 && spread > 2.0 * CORNER_ERROR.ln() {
                self.nodes.scaled(weight * met / count.end.nodes, CORNER_ERROR)
            } else {
                size.answers
            }
            .not_below(&Figure::about(weight * met, 1.0));
    }

    /// "Counting takes about 40 minutes on 2 cores, 3.0 GB."
    fn sentence(&self) -> String {
        let hedge = if self.seconds.is_unbounded() { "at least" } else { "about" };
        let time = figures::duration(self.seconds.ln_value);
        let cores = if self.threads == 1 { "core" } else { "cores" };
        let memory = self.peak_bytes.as_ref().map(|peak| format!(", {}", bytes(peak.ln_value)));
        let memory = memory.unwrap_or_default();
        let verdict = if self.is_out_of_reach() { " That is out of reach." } else { "" };
        match &self.limit {
            Some(limit) => format!("Counting is out of reach: {limit}."),
            None => format!(
                "Counting takes {hedge} {time} on {} {cores}{memory}.{verdict}",
                self.threads
            ),
        }
    }
}

fn bytes(ln: f64) -> String {
    match ln.exp() {
        bytes if bytes < 1e19 => format_bytes(bytes as u64),
        _ => format!("{} bytes", figures::number(ln)),
    }
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.sentence())?;
        if self.answers.is_unseen() {
            writeln!(f, "The probes saw no answer. That does not show that there is none.")?;
        }
        let exactly = |figure: &Figure| match figure.exact() {
            Some(count) if count.bits() <= 200 => format!("exactly {figure}"),
            Some(_) => format!("{figure} (rounded from the exact count)"),
            None => figure.to_string(),
        };
        let nodes = if self.nodes.is_unseen() { "unknown".into() } else { exactly(&self.nodes) };
        let many =
            self.ranks.as_ref().filter(|ranks| ranks.ln_value > 0.0 && !self.is_out_of_reach());
        let each = |ranks: &Figure| {
            format!(
                "{} of {} each, with --mpi",
                ranks.interval(figures::number),
                format_bytes(self.rank_bytes)
            )
        };
        let rows = [
            ("answers", Some(exactly(&self.answers))),
            ("nodes", Some(nodes)),
            ("count", Some(self.seconds.interval(figures::duration))),
            ("list", Some(self.list_seconds.interval(figures::duration))),
            ("peak states", self.peak_states.as_ref().map(exactly)),
            ("memory", self.peak_bytes.as_ref().map(|peak| peak.interval(bytes))),
            ("ranks", many.map(each)),
            ("they send", many.and(self.sent_bytes.as_ref()).map(|sent| sent.interval(bytes))),
        ];
        rows.into_iter().try_for_each(|(name, text)| match text {
            Some(text) => write!(f, "\n{name:<12} {text}"),
            None => Ok(()),
        })
    }
}
