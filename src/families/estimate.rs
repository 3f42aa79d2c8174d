//! The estimate of any family: from a trial of its count, and probes of what that count searches.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use num_bigint::BigUint;

use super::Solver;
use crate::cover::sweep::{Forecast, Sweep};
use crate::cover::{self, Cover, Outlook};
use crate::search::estimate::{
    COUNT_SHARE, LIST_SHARE, Method, PROBE_SHARE, Size, Trial, mean, probe, repeat,
};
use crate::search::{Estimate, Figure, Order, Random, Run, Stop};

/// What a sweep's probes may always overrun by, since a step that is cut short is lost.
const GRACE: Duration = Duration::from_millis(200);
/// How far the work that a count reports as done may be from its share of the whole.
const FRACTION_ERROR: f64 = 1.6;

pub(crate) fn estimate(
    family: &(impl Solver + ?Sized),
    run: &Run,
    time: Duration,
    method: Method,
    seed: u64,
) -> Result<Estimate, Stop> {
    let count = Trial::of(run, time.mul_f64(COUNT_SHARE), |run| family.count_answers(run))?;
    let mut estimate = Estimate::after(&count, run);
    if count.result.is_none() {
        let mut prober = Prober { run, method, random: Random::new(seed), sweeps: Vec::new() };
        prober.fill_in(&mut estimate, family, &count, time.mul_f64(PROBE_SHARE))?;
    }
    estimate.list_seconds = list_seconds(family, run, time.mul_f64(LIST_SHARE), &estimate)?;
    Ok(estimate)
}

struct Prober<'a> {
    run: &'a Run,
    method: Method,
    random: Random,
    sweeps: Vec<Forecast>,
}

impl Prober<'_> {
    fn fill_in(
        &mut self,
        estimate: &mut Estimate,
        family: &(impl Solver + ?Sized),
        count: &Trial<BigUint>,
        time: Duration,
    ) -> Result<(), Stop> {
        match self.covers(family, time) {
            Ok(Some(size)) => {
                estimate.learn(count, size);
                self.describe_sweeps(estimate);
                return Ok(());
            }
            Ok(None) | Err(Stop::Budget | Stop::Memory { .. } | Stop::Limit(_)) => {}
            Err(stop) => return Err(stop),
        }
        // Its count is no walk of its tree, so only the answers can come from there.
        if let Some(mut tree) = family.tree(Order::Canonical) {
            let size = probe(&mut *tree, self.run, time, self.method, &mut self.random)?;
            estimate.learn_answers(count, &size.answers);
        }
        let whole = Figure::about(1.0, 1.0);
        if let Some(seconds) = count.seconds_until(|at| at.fraction, &whole) {
            estimate.seconds = seconds;
            estimate.nodes = Figure::about(count.end.nodes / count.end.fraction, FRACTION_ERROR);
        }
        Ok(())
    }

    fn describe_sweeps(&self, estimate: &mut Estimate) {
        let largest = self.sweeps.iter().max_by(|a, b| a.peak_bytes.total_cmp(&b.peak_bytes));
        let Some(largest) = largest else { return };
        estimate.peak_states = Some(extrapolated(largest.peak_states, largest));
        let bytes = extrapolated(largest.peak_bytes, largest);
        estimate.peak_bytes = Some(bytes.times(&Figure::about(1.0, 1.5)));
        let work = self.sweeps.iter().map(|sweep| sweep.work).sum::<f64>() * 1e-9;
        self.run.meter().note("work", work);
        if estimate.seconds.is_unbounded() {
            // The trial never got as far as sweeping, so there is no pace but a typical machine's.
            let seconds = extrapolated(work / estimate.threads as f64, largest);
            let spent = Figure::about(estimate.seconds.low(), 1.0);
            estimate.seconds = seconds.times(&Figure::about(1.0, 3.0)).plus(&spent);
        }
    }

    /// The size of the family's covers together, if it counts by covers.
    fn covers(
        &mut self,
        family: &(impl Solver + ?Sized),
        time: Duration,
    ) -> Result<Option<Size>, Stop> {
        // Without a plan there is nothing to say, so planning may overrun.
        let (start, planning) = (Instant::now(), self.run.aside().time_budget(4 * time));
        let covers = family.weighted_covers(&planning)?;
        let mut outlooks = Vec::new();
        for (cover, weight) in &covers {
            let parts = cover::outlook(cover, family.engine(), &planning)?;
            outlooks.push((cover.option_count(), *weight, parts));
        }
        // Small covers first: they leave the time that they do not need to the large ones.
        outlooks.sort_by_key(|&(options, ..)| options);
        let claim = |options: usize| (options as f64 + 1.0).powi(3);
        let mut claims: f64 =
            outlooks.iter().map(|(options, _, parts)| claim(*options) * parts.len() as f64).sum();
        let end = Instant::now() + time.saturating_sub(start.elapsed()).max(time / 2);

        let mut total = Size { nodes: Figure::exactly(0u32), answers: Figure::exactly(0u32) };
        for (options, weight, parts) in outlooks {
            let mut answers = Figure::about(weight, 1.0);
            for part in parts {
                let share = (claim(options) / claims).clamp(0.1, 1.0);
                let time = end.saturating_duration_since(Instant::now()).mul_f64(share);
                claims = (claims - claim(options)).max(1.0);
                let size = match part {
                    Outlook::Sweep(cover) => self.sweep(&cover, time)?,
                    Outlook::Walk(mut tree) => {
                        probe(&mut *tree, self.run, time, self.method, &mut self.random)?
                    }
                };
                total.nodes = total.nodes.plus(&size.nodes);
                answers = answers.times(&size.answers);
            }
            total.answers = total.answers.plus(&answers);
        }
        Ok((!covers.is_empty()).then_some(total))
    }

    fn sweep(&mut self, cover: &Cover, time: Duration) -> Result<Size, Stop> {
        let (sweep, run) = (Sweep::new(cover), self.run.aside().time_budget(8 * time + GRACE));
        let sizes = if self.method == Method::Knuth { [1, 1] } else { [16, usize::MAX] };
        let probe = |beam| sweep.probe_answers(&run, beam, &mut self.random);
        let answers = mean(repeat(time / 2, sizes, probe, |_| false)?.into_iter());
        let forecast = sweep.probe_states(&run, time / 2, answers.ln_value)?;
        self.sweeps.push(forecast);
        Ok(Size { nodes: extrapolated(forecast.states, &forecast), answers })
    }
}

/// `value`, with the error measured for a forecast that saw as much of its sweep.
fn extrapolated(value: f64, forecast: &Forecast) -> Figure {
    if forecast.exact {
        return Figure::about(value, 1.0);
    }
    let unseen = (forecast.states / forecast.states_seen.max(1.0)).ln();
    let (below, above) = (0.3 + 0.25 * unseen.min(8.0), 0.2 + 0.25 * unseen.min(12.0));
    Figure::from_logarithms(value.ln(), value.ln() - below, value.ln() + above)
}

/// The seconds of `list`, from a trial of it that writes each answer's text to nowhere.
fn list_seconds(
    family: &(impl Solver + ?Sized),
    run: &Run,
    time: Duration,
    estimate: &Estimate,
) -> Result<Figure, Stop> {
    let (mut text, mut first, mut answers) = (Vec::new(), None, 0u64);
    let start = Instant::now();
    let list = Trial::of(run, time, |run| {
        family.list_answers(run, &mut |answer| {
            text.clear();
            answer.write_text(&mut text);
            first.get_or_insert_with(|| start.elapsed().as_secs_f64());
            answers += 1;
            ControlFlow::Continue(())
        })
    });
    let list = match list {
        Err(Stop::Refused(_)) => return Ok(Figure::at_least(0.0)),
        list => list?,
    };
    if list.result.is_some() {
        return Ok(list.seconds());
    }
    let spent = Figure::about(list.end.seconds, 1.0);
    Ok(match first.filter(|_| answers >= 20) {
        Some(first) => {
            let each = Figure::about((list.end.seconds - first) / answers as f64, 3.0);
            estimate.answers.times(&each).plus(&Figure::about(first, 1.0)).not_below(&spent)
        }
        // Too few to time. A list searches no less than a count, and then writes every answer.
        None => {
            let searching = estimate.seconds.times(&Figure::about(3.0, 3.0));
            estimate.answers.times(&Figure::about(1e-6, 10.0)).plus(&searching).not_below(&spent)
        }
    })
}
