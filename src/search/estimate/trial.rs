//! The real search, cut short: it gives the exact figures if it ends, and its pace if it does not.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use super::Figure;
use crate::search::run::Instant;
use crate::search::{Run, Stop};

/// How far a measured time may be off when the search is run again.
const REPEATABILITY: f64 = 1.5;
/// How far the pace of a search's start may be from that of the whole.
const STEADINESS: f64 = 1.8;
/// How far the work that a count reports as done may be from its share of the whole.
const FRACTION_ERROR: f64 = 1.6;
/// Nodes that grow with a higher power of the fraction than this are taken to grow in step with it.
const STEADY_POWER: f64 = 0.85;
/// Past this power the work is still growing from level to level, and nothing shows where it will stop.
const RUNAWAY_POWER: f64 = 2.0;
/// The least power believed, and the most that the nodes are taken to fall behind the fraction.
const LEAST_POWER: f64 = 0.45;
const MOST_SAVING: f64 = 30.0;

pub(crate) struct Trial<T> {
    /// None if it was cut short.
    pub result: Option<T>,
    /// The limit that it met, which more time would not lift.
    pub limit: Option<String>,
    /// Late enough that setting up is over.
    midway: Reading,
    pub end: Reading,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Reading {
    pub seconds: f64,
    pub nodes: f64,
    pub answers: f64,
    pub fraction: f64,
}

impl<T> Trial<T> {
    /// Gives `search` `time` at most, on a run whose figures are its own.
    pub fn of(
        run: &Run,
        time: Duration,
        search: impl FnOnce(&Run) -> Result<T, Stop>,
    ) -> Result<Self, Stop> {
        let (aside, start) = (run.aside().time_budget(time), Instant::now());
        let watched = aside.clone();
        let read = move || Reading {
            seconds: start.elapsed().as_secs_f64(),
            nodes: watched.nodes() as f64,
            answers: watched.meter().answers() as f64,
            fraction: watched.meter().fraction(),
        };
        let midway = Arc::new(OnceLock::new());
        let look = {
            let (midway, read) = (Arc::clone(&midway), read.clone());
            move || _ = midway.get_or_init(&read)
        };
        let (outcome, end) = (search(&aside.clone().watch(time / 2, look)), read());
        // A search that is slow to look leaves too little after its reading to show a pace.
        let is_early = |reading: &Reading| reading.seconds < 0.8 * end.seconds;
        let midway = midway.get().copied().filter(is_early).unwrap_or_default();
        let (result, limit) = match outcome {
            Ok(result) => (Some(result), None),
            Err(stop @ (Stop::Cancelled | Stop::Refused(_))) => return Err(stop),
            Err(Stop::Limit(cause)) => (None, Some(cause)),
            Err(_) => (None, None),
        };
        if result.is_some() {
            aside.meter().remarks().into_iter().for_each(|remark| run.meter().remark(remark));
        }
        Ok(Self { result, limit, midway, end })
    }

    /// The seconds it took, or at least would have.
    pub fn seconds(&self) -> Figure {
        match self.result {
            Some(_) => Figure::about(self.end.seconds, REPEATABILITY),
            None => Figure::at_least(self.end.seconds),
        }
    }

    /// The nodes of the whole search, from the share of its work that it reported as done.
    pub fn nodes_by_fraction(&self) -> Option<Figure> {
        nodes_by_fraction(self.midway, self.end)
    }

    /// The seconds until `reading` reaches `total`, at the pace of the trial's second half.
    pub fn seconds_until(&self, reading: fn(&Reading) -> f64, total: &Figure) -> Option<Figure> {
        let (midway, end) = (reading(&self.midway), reading(&self.end));
        let (since, done) =
            if end > midway { (self.midway.seconds, end - midway) } else { (0.0, end) };
        if done <= 0.0 {
            return None;
        }
        let each = (self.end.seconds - since) / done;
        let setting_up = Figure::about((self.end.seconds - end * each).max(0.0), 1.0);
        let seconds = total.scaled(each, STEADINESS).plus(&setting_up);
        Some(seconds.not_below(&Figure::about(self.end.seconds, 1.0)))
    }
}

/// A count that remembers what it has seen gets cheaper as it goes: its nodes grow as a power of the
/// fraction done, which two readings give.
fn nodes_by_fraction(midway: Reading, end: Reading) -> Option<Figure> {
    if end.fraction <= 0.0 || end.nodes <= 0.0 {
        return None;
    }
    let steady = Figure::about(end.nodes / end.fraction, FRACTION_ERROR);
    let power = (end.nodes / midway.nodes).ln() / (end.fraction / midway.fraction).ln();
    if power > RUNAWAY_POWER {
        return Some(Figure::at_least(steady.low()));
    }
    if !(power > 0.0 && power < STEADY_POWER) {
        return Some(steady);
    }
    let saving = end.fraction.powf(power.max(LEAST_POWER) - 1.0).min(MOST_SAVING);
    let nodes = steady.scaled(1.0 / saving, saving.powf(0.6));
    Some(Figure::from_logarithms(nodes.ln_value, nodes.ln_low, nodes.ln_high.max(steady.ln_value)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nodes_follow_the_power_of_the_fraction_that_the_readings_show() {
        for power in [0.5, 0.7, 1.0] {
            let at = |fraction: f64| Reading {
                fraction,
                nodes: 1e6 * fraction.powf(power),
                ..Reading::default()
            };
            let nodes = nodes_by_fraction(at(0.004), at(0.01)).unwrap();
            assert!((nodes.value() / 1e6 - 1.0).abs() < 1e-9, "{power}: {nodes}");
            assert!(nodes.high() > 0.99 * at(0.01).nodes / 0.01, "{power}: {nodes}");
        }
        let at = |fraction, nodes| Reading { fraction, nodes, ..Reading::default() };
        assert!(nodes_by_fraction(at(0.02, 1e3), at(0.03, 1e5)).unwrap().is_unbounded());
        assert_eq!(nodes_by_fraction(Reading::default(), Reading::default()), None);
    }
}
