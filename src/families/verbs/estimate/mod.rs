//! The estimate of any family: from a trial of its count, and probes of what that count searches.

mod covers;

use std::ops::ControlFlow;
use std::time::Duration;

use covers::Survey;
use num_bigint::BigUint;

use super::{Erased, Selection, count};
use crate::families::Answer;
use crate::families::describe::{Foretold, Searched};
use crate::search::estimate::{COUNT_SHARE, LIST_SHARE, PROBE_SHARE, Prober, Trial};
use crate::search::run::{Instant, format_bytes};
use crate::search::{Estimate, Figure, Order, Probing, Run, Stop};

pub(super) fn estimate(
    family: &dyn Erased,
    run: &Run,
    Probing { time, method, seed }: Probing,
) -> Result<Estimate, Stop> {
    let count = try_count(family, run, time.mul_f64(COUNT_SHARE))?;
    let mut estimate = match count.result {
        Some(_) => Estimate::after(&count, run),
        None => {
            predict(family, count, &mut Prober::new(run, method, seed), time.mul_f64(PROBE_SHARE))?
        }
    };
    let is_large = |peak: &Figure| peak.value() > run.memory_left() as f64;
    if estimate.peak_bytes.as_ref().is_some_and(is_large) && !estimate.is_out_of_reach() {
        run.meter().remark(format!(
            "the sweep may use only {} of memory; past that it is slower than estimated, or stops",
            format_bytes(run.memory_left())
        ));
    }
    estimate.list_seconds = list_seconds(family, run, time.mul_f64(LIST_SHARE), &estimate)?;
    Ok(estimate)
}

fn try_count(family: &dyn Erased, run: &Run, time: Duration) -> Result<Trial<BigUint>, Stop> {
    Trial::of(run, time, |run| count::unchecked(family, run))
}

fn predict(
    family: &dyn Erased,
    mut count: Trial<BigUint>,
    prober: &mut Prober,
    time: Duration,
) -> Result<Estimate, Stop> {
    let (run, start) = (prober.run, Instant::now());
    let mut searched = Searched::default();
    match Survey::of(family, &mut searched, prober, time) {
        Ok(Some(survey)) => {
            if count.end.nodes == 0.0 && !survey.is_swept() {
                // The trial ended before its plan did, so it showed no pace.
                count = try_count(family, run, survey.planning.mul_f64(1.25) + time / 4)?;
            }
            let mut estimate = Estimate::after(&count, run);
            if count.result.is_none() {
                survey.report(&mut estimate, &count);
            }
            return Ok(estimate);
        }
        Ok(None) | Err(Stop::Budget | Stop::Memory { .. } | Stop::Limit(_)) => {}
        Err(stop) => return Err(stop),
    }
    if let Some(Foretold::Limit(cause)) = &searched.foretold {
        count.limit = Some(cause.clone());
    }
    let mut estimate = Estimate::after(&count, run);
    if let Some(mut tree) = family.textbook_tree(Order::Canonical, run)? {
        let size = prober.probe(&mut *tree, time.saturating_sub(start.elapsed()).max(time / 2))?;
        if searched.is_whole_tree {
            estimate.learn(&count, size, 1.0);
            return Ok(estimate);
        }
        // The count is no walk of this tree, so only the answers can come from there.
        estimate.answers = size.answers.not_below(&Figure::about(count.end.answers, 1.0));
    }
    if searched.foretold.is_some() {
        // Probes of so deep a tree miss nearly all of its answers.
        estimate.answers = estimate.answers.as_floor();
    }
    if let Some(Foretold::Bounds { work, peak_states, peak_bytes, layers, doubt }) =
        searched.foretold
    {
        let below = |bound: f64| {
            let (bound, doubt) = (bound.ln(), doubt.ln());
            Figure::from_logarithms(bound - doubt / 5.0, bound - doubt, bound + 1.0)
        };
        let spent = Figure::about(count.end.seconds, 1.0);
        estimate.seconds = below(work * 1e-9 / estimate.threads as f64).not_below(&spent);
        estimate.learn_peak(below(peak_states), below(peak_bytes), layers);
    } else if let Some(nodes) = count.nodes_by_fraction() {
        estimate.learn_nodes(&count, &nodes);
    } else if let Some(seconds) = count.seconds_until(|at| at.fraction, &Figure::about(1.0, 1.0)) {
        estimate.seconds = seconds;
    }
    Ok(estimate)
}

/// The seconds of `list`, from a trial of it that writes each answer's text to nowhere.
fn list_seconds(
    family: &dyn Erased,
    run: &Run,
    time: Duration,
    estimate: &Estimate,
) -> Result<Figure, Stop> {
    let (mut text, mut first, mut answers) = (Vec::new(), None, 0u64);
    let start = Instant::now();
    let list = Trial::of(run, time, |run| {
        family.select(run, &Selection::all(), &mut |answer: &dyn Answer| {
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
            let each = (list.end.seconds - first) / answers as f64;
            estimate.answers.scaled(each, 3.0).plus(&Figure::about(first, 1.0)).not_below(&spent)
        }
        // Too few to time. A list searches no less than a count, and then writes every answer.
        None => {
            let searching = estimate.seconds.scaled(3.0, 3.0);
            estimate.answers.scaled(1e-6, 10.0).plus(&searching).not_below(&spent)
        }
    })
}
