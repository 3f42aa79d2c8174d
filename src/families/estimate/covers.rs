//! Probes of the covers that a family counts, each as the engine that would count it sees it.

use std::time::{Duration, Instant};

use num_bigint::BigUint;

use crate::cover::sweep::{Forecast, Sweep};
use crate::cover::{self, Cover, Outlook};
use crate::families::Solver;
use crate::search::estimate::{Prober, Size, Trial, mean};
use crate::search::{Estimate, Figure, Stop};

/// What planning and a sweep's steps may always overrun by, since one that is cut short is lost.
const GRACE: Duration = Duration::from_millis(200);

pub(super) struct Survey {
    /// How long it took to choose the engines.
    pub planning: Duration,
    size: Size,
    /// The weight of the largest cover, which `count` begins with.
    weight: f64,
    sweeps: Vec<Forecast>,
}

impl Survey {
    /// None if the family does not count by covers.
    pub fn of(
        family: &(impl Solver + ?Sized),
        prober: &mut Prober,
        time: Duration,
    ) -> Result<Option<Self>, Stop> {
        let (start, run) = (Instant::now(), prober.run.aside().time_budget(4 * time + GRACE));
        let mut outlooks = Vec::new();
        for (cover, weight) in family.weighted_covers(&run)? {
            // A guess at the time that each of its parts deserves.
            let claim = (cover.option_count() as f64 + 1.0).powi(3);
            outlooks.push((claim, weight, cover::outlook(&cover, family.engine(), &run)?));
        }
        // Small covers first: they leave the time that they do not need to the large ones.
        outlooks.sort_by(|a, b| a.0.total_cmp(&b.0));
        let Some(&(_, weight, _)) = outlooks.last() else { return Ok(None) };
        let size = Size { nodes: Figure::exactly(0u32), answers: Figure::exactly(0u32) };
        let mut survey = Self { planning: start.elapsed(), size, weight, sweeps: Vec::new() };

        let end = Instant::now() + time.saturating_sub(survey.planning).max(time * 2 / 3);
        let mut claims: f64 =
            outlooks.iter().map(|(claim, _, parts)| claim * parts.len() as f64).sum();
        for (claim, weight, parts) in outlooks {
            let mut answers = Figure::about(weight, 1.0);
            for part in parts {
                let share = (claim / claims.max(claim)).max(0.1);
                let time = end.saturating_duration_since(Instant::now()).mul_f64(share);
                claims -= claim;
                let size = match part {
                    Outlook::Sweep(cover) => survey.sweep(&cover, prober, time)?,
                    Outlook::Walk(mut tree) => prober.probe(&mut *tree, time)?,
                };
                survey.size.nodes = survey.size.nodes.plus(&size.nodes);
                answers = answers.times(&size.answers);
            }
            survey.size.answers = survey.size.answers.plus(&answers);
        }
        Ok(Some(survey))
    }

    fn sweep(&mut self, cover: &Cover, prober: &mut Prober, time: Duration) -> Result<Size, Stop> {
        let (sweep, start) = (Sweep::new(cover), Instant::now());
        let run = prober.run.aside().time_budget(4 * time + GRACE);
        // The states need only a rough count, for the width of its numbers.
        let rough = sweep.probe_answers(&run, 32, &mut prober.random)?;
        let forecast = sweep.probe_states(&run, time / 2, rough)?;
        let time = time.saturating_sub(start.elapsed()).max(time / 3);
        let probes = prober.repeat(
            time,
            32,
            |beam, random| sweep.probe_answers(&run, beam, random),
            |_| false,
        )?;
        self.sweeps.push(forecast);
        Ok(Size {
            nodes: extrapolated(forecast.states, &forecast),
            answers: mean(probes.into_iter()),
        })
    }

    pub fn has_sweeps(&self) -> bool {
        !self.sweeps.is_empty()
    }

    /// Fills in `estimate`, given the trial that was cut short.
    pub fn report(self, estimate: &mut Estimate, count: &Trial<BigUint>) {
        estimate.learn(count, self.size, self.weight);
        let largest = self.sweeps.iter().max_by(|a, b| a.peak_bytes.total_cmp(&b.peak_bytes));
        let Some(largest) = largest else { return };
        estimate.peak_states = Some(extrapolated(largest.peak_states, largest));
        estimate.peak_bytes = Some(extrapolated(largest.peak_bytes, largest).scaled(1.0, 1.5));
        if count.end.nodes < largest.states_seen / 20.0 || estimate.seconds.is_unbounded() {
            // The trial hardly swept, so there is no pace but a typical machine's.
            let work = self.sweeps.iter().map(|sweep| sweep.work).sum::<f64>() * 1e-9;
            let seconds = extrapolated(work, largest).scaled(2.0 / estimate.threads as f64, 3.0);
            estimate.seconds = seconds.plus(&Figure::about(count.end.seconds, 1.0));
        }
    }
}

/// `value`, with the error measured for forecasts that saw as much of their sweeps.
fn extrapolated(value: f64, forecast: &Forecast) -> Figure {
    let unseen = (forecast.states / forecast.states_seen.max(1.0)).ln();
    let error = if forecast.exact { 0.02 } else { 0.3 + 0.25 * unseen.min(12.0) };
    Figure::from_logarithms(value.ln(), value.ln() - error, value.ln() + error)
}
