//! Probes of the covers that a family counts, each as the engine that would count it sees it.

use std::time::Duration;

use num_bigint::BigUint;

use crate::cover::sweep::{Forecast, Sweep};
use crate::cover::{self, Cover, Outlook};
use crate::families::describe::{Request, Searched};
use crate::families::verbs::Erased;
use crate::graph::planar;
use crate::search::estimate::{Prober, Size, Trial, mean};
use crate::search::run::Instant;
use crate::search::sort::SharedSort;
use crate::search::{Estimate, Figure, Stop};

/// What planning and a sweep's steps may always overrun by, since one that is cut short is lost.
const GRACE: Duration = Duration::from_millis(200);

pub(super) struct Survey {
    /// How long it took to choose the engines.
    pub planning: Duration,
    size: Size,
    /// The weight of the largest cover, which `count` begins with.
    weight: f64,
    /// Each with its states and work step by step.
    sweeps: Vec<(Forecast, Vec<[f64; 2]>)>,
    /// The nanoseconds of the determinants.
    determinants: f64,
}

impl Survey {
    /// None if the family does not count by covers, or by a determinant.
    pub fn of(
        family: &dyn Erased,
        searched: &mut Searched,
        prober: &mut Prober,
        time: Duration,
    ) -> Result<Option<Self>, Stop> {
        let (start, run) = (Instant::now(), prober.run.aside().time_budget(4 * time + GRACE));
        family.perform(Request::Survey(searched), &run)?;
        let determinant = searched.determinant.take().map(Outlook::Determinant);
        let mut outlooks = Vec::from_iter(determinant.map(|outlook| (1.0, 1.0, vec![outlook])));
        for (cover, weight) in searched.covers.drain(..) {
            // A guess at the time that each of its parts deserves.
            let claim = (cover.option_count() as f64 + 1.0).powi(3);
            outlooks.push((claim, weight, cover::outlook(&cover, family.engine(&run), &run)?));
        }
        // Small covers first: they leave the time that they do not need to the large ones.
        outlooks.shared_sort_by(|a, b| a.0.total_cmp(&b.0));
        let Some(&(_, weight, _)) = outlooks.last() else { return Ok(None) };
        let size = Size { nodes: Figure::exactly(0u32), answers: Figure::exactly(0u32) };
        let planning = start.elapsed();
        let mut survey = Self { planning, size, weight, sweeps: Vec::new(), determinants: 0.0 };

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
                    Outlook::Determinant(planar::Forecast { work, nodes, answers }) => {
                        survey.determinants += work;
                        Size { nodes: Figure::about(nodes, 1.5), answers }
                    }
                };
                survey.size.nodes = survey.size.nodes.plus(&size.nodes);
                answers = answers.times(&size.answers);
            }
            survey.size.answers = survey.size.answers.plus(&answers);
        }
        Ok(Some(survey))
    }

    fn sweep(&mut self, cover: &Cover, prober: &mut Prober, time: Duration) -> Result<Size, Stop> {
        let (sweep, start) = (Sweep::new(cover, prober.run)?, Instant::now());
        let run = prober.run.aside().time_budget(4 * time + GRACE);
        // The states need only a rough count, for the width of its numbers.
        let rough = sweep.probe_answers(&run, 32, &mut prober.random)?;
        let (forecast, steps) = sweep.probe_states(&run, time / 2, rough)?;
        let nodes = extrapolated(forecast.states, &forecast);
        self.sweeps.push((forecast, steps));
        let left = || time.saturating_sub(start.elapsed()).max(time / 3);
        if forecast.exact && 4.0 * forecast.work * 1e-9 < (left() + GRACE / 10).as_secs_f64() {
            return Ok(Size { nodes, answers: Figure::exactly(sweep.count(&run)?) });
        }
        let probe = |beam, random: &mut _| sweep.probe_answers(&run, beam, random);
        Ok(Size { nodes, answers: mean(prober.repeat(left(), 32, probe, |_| false)?.into_iter()) })
    }

    /// Whether most of the nodes are a sweep's.
    pub fn is_swept(&self) -> bool {
        2.0 * self.sweeps.iter().map(|(sweep, _)| sweep.states).sum::<f64>()
            > self.size.nodes.value()
    }

    /// Fills in `estimate`, given the trial that was cut short.
    pub fn report(self, estimate: &mut Estimate, count: &Trial<BigUint>) {
        let largest = self.sweeps.iter().max_by(|a, b| a.0.work.total_cmp(&b.0.work));
        let largest = largest.filter(|_| self.is_swept());
        estimate.learn(count, self.size, self.weight);
        if self.determinants > 0.0 && largest.is_none() {
            // The trial may have timed only the planning, whose nodes are far slower.
            let seconds = Figure::about(self.determinants * 1e-9 / estimate.threads as f64, 2.5);
            estimate.seconds = seconds.plus(&Figure::about(count.end.seconds, 1.0));
        }
        let Some((largest, steps)) = largest else { return };
        let [states, bytes] =
            [largest.peak_states, largest.peak_bytes].map(|it| extrapolated(it, largest));
        estimate.learn_peak(states, bytes.scaled(1.0, 1.5), largest.states / largest.peak_states);

        let spent = Figure::about(count.end.seconds, 1.0);
        estimate.seconds = if count.end.nodes < largest.states_seen / 20.0
            || estimate.seconds.is_unbounded()
        {
            // The trial hardly swept, so there is no pace but a typical machine's.
            let work = self.sweeps.iter().map(|(sweep, _)| sweep.work).sum::<f64>() * 1e-9;
            extrapolated(work, largest).scaled(2.0 / estimate.threads as f64, 3.0).plus(&spent)
        } else {
            estimate.seconds.scaled(slowing(largest, steps, count.end.nodes), 1.3).not_below(&spent)
        };
    }
}

/// How much more work a state takes over the whole sweep than among its `first` states. Counts get
/// wider, but states share more of their shapes.
fn slowing(forecast: &Forecast, steps: &[[f64; 2]], first: f64) -> f64 {
    let step = steps.iter().find(|[states, _]| *states >= first).or(steps.last());
    let slowing =
        step.map_or(1.0, |[states, work]| forecast.work / forecast.states * states / work);
    if slowing.is_finite() { slowing.clamp(0.6, 4.0) } else { 1.0 }
}

/// `value`, with the error measured for forecasts that saw as much of their sweeps.
fn extrapolated(value: f64, forecast: &Forecast) -> Figure {
    let unseen = (forecast.states / forecast.states_seen.max(1.0)).ln();
    let error = if forecast.exact { 0.02 } else { 0.3 + 0.25 * unseen };
    Figure::from_logarithms(value.ln(), value.ln() - error, value.ln() + error)
}
