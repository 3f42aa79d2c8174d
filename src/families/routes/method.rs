//! Hands a job to the method that suits it.
//!
//! A sweep's work can be forecast from the graph, and that of subsets is known. A walk's is not, since it
//! remembers what it has seen. So a count is a `race`. The other verbs must choose alike on every machine,
//! and go by the forecasts alone.

use num_bigint::BigUint;

use super::frontier::{Forecast, Sweep};
use super::model::Rules;
use super::{obstacles, race, rotations, salesman, subsets, walk};
use crate::cover::Engine;
use crate::families::Job;
use crate::families::describe::Foretold;
use crate::graph::separation::MAX_WIDTH;
use crate::search::run::{Part, Threshold, format_bytes};
use crate::search::{Rule, Run, Stop};

/// A sweep of up to so many nanoseconds is taken without a look at the others.
pub(super) const BRIEF: f64 = 3e8;

/// Tests shrink it, so that tiny problems meet the other methods.
const UNRIVALLED: Threshold<f64> = Threshold { full: BRIEF, miniature: 0.0 };

/// A sweep of up to so many is worth it where the walk may be lost among dead ends.
pub(super) const BEARABLE: f64 = 2e10;

/// The most that a second count may take, where the first was not by a sweep.
const LONGEST_CHECK: f64 = 1e14;

/// The nanoseconds of a walk's node, and the most nodes that are not out of reach.
pub(super) const NODE_WORK: f64 = 30.0;
const MOST_NODES: f64 = 1e19;

/// A longer search for an order is not expected to save more than this factor.
pub(super) const BETTER_ORDER: u64 = 20;

/// The most memory of the subsets' tables for a sample.
const SAMPLE_BYTES: u64 = 1 << 30;

pub(super) fn describe(rules: &Rules, job: Job<[u32]>) -> Result<(), Stop> {
    let run = job.run;
    // A fault in what was asked is told even where there is no answer.
    let what = job.statistic().or(job.is_best().then_some("cost"));
    let scores = what.map(|what| rules.scores(what)).transpose()?;
    if let Some(why) = obstacles::why_none(rules, run)? {
        run.meter().remark(why);
        return Ok(());
    }
    match job.engine {
        _ if job.is_export() => return Ok(()),
        _ if job.is_survey() => return survey(rules, job),
        Engine::Auto => {}
        Engine::Sweep => {
            let sweep = Sweep::new(rules, f64::MAX, run)?;
            let cause =
                || format!("no order was found whose frontiers have at most {MAX_WIDTH} vertices");
            return by_sweep(sweep.ok_or_else(|| Stop::Limit(cause()))?, job);
        }
        _ => return by_walk(rules, job),
    }
    let job = job.guessed_by(|random, visit| {
        Ok(rotations::find(rules, random, run)?.map(|route| visit(&route)).is_some())
    })?;
    let job = job.counted_by(|shard| {
        shard.is_none().then(|| Ok(Part::new(race::count(rules, run)?, "race"))).transpose()
    })?;
    if job.is_done() {
        return Ok(());
    }
    let (mut sweep, subsets) = (Sweep::new(rules, BRIEF, run)?, subsets::work(rules));
    if let Some(sweep) = sweep.take_if(|sweep| sweep.forecast.work <= UNRIVALLED.at(run.scale())) {
        return by_sweep(sweep, job);
    }
    if let Some(goal) = job.wanted_best() {
        // Bounds are at their best for a tour of a dense graph, and for a shortest route.
        let is_sparse = rules.graph.edge_count() <= 3 * rules.graph.len();
        let mut costs = rules.graph.links().filter_map(|[a, b]| Some(scores.as_ref()?.of(a, b)));
        if rules.is_hamiltonian {
            return match sweep.filter(|sweep| is_sparse && sweep.forecast.work <= BEARABLE) {
                Some(sweep) => by_sweep(sweep, job),
                None => salesman::best(rules, goal, job),
            };
        } else if costs.all(|cost| cost * goal.sign() >= 0) {
            return by_walk(rules, job);
        }
    }
    let nodes = walk::nodes(rules, run)?;
    let is_by_size = job.statistic().is_some() && scores.is_some_and(|scores| scores.is_size());
    let subsets =
        subsets.filter(|work| is_by_size || (job.is_sample() && work.sample_bytes <= SAMPLE_BYTES));
    let subsets = subsets.map_or(f64::MAX, |work| work.nanoseconds as f64);
    let rival = subsets.min(if is_walkable(nodes) { NODE_WORK * nodes } else { f64::MAX });
    // A walk gives its first answers at once, and a sweep only at its end.
    let is_lazy = job.is_ordered() || job.is_any();
    let patience = if !is_lazy {
        f64::MAX
    } else if rules.is_hamiltonian {
        BEARABLE
    } else {
        BEARABLE / 4.0
    };
    let rival = rival.min(patience);
    let may_win = |sweep: &Sweep| {
        sweep.forecast.work / (BETTER_ORDER as f64) < rival
            && is_in_reach(sweep, BETTER_ORDER << 40)
    };
    if rival > BRIEF && sweep.as_ref().is_some_and(may_win) {
        sweep = Sweep::new(rules, rival, run)?;
    }
    let is_better = |sweep: &mut Sweep| sweep.forecast.work < rival && is_in_reach(sweep, 1 << 40);
    if let Some(sweep) = sweep.take_if(is_better) {
        return by_sweep(sweep, job);
    }
    if subsets < NODE_WORK * nodes {
        run.meter().note("method", "subsets");
        if is_by_size {
            job.give_rows(Rule::WHOLE.rows(subsets::count_by_size(rules, run)?));
            return Ok(());
        }
        let job = job.drawn_by(|_, random, visit| subsets::sample(rules, random, run, visit))?;
        return if job.is_done() { Ok(()) } else { by_walk(rules, job) };
    }
    if !is_walkable(nodes) && !is_lazy && !job.is_best() {
        return Err(out_of_reach(sweep.as_ref()));
    }
    by_walk(rules, job)
}

/// A second count, modulo `prime`, by another method or in another order than the first.
pub(super) fn recount(
    rules: &Rules,
    prime: u64,
    run: &Run,
) -> Result<Option<(BigUint, &'static str)>, Stop> {
    let was_by = |method: &str| run.statistics().contains(&("method", method.into()));
    if rules.lengths.is_empty() || was_by("subsets") {
        return Ok(Some((walk::count(rules, run)?, "a walk")));
    }
    let rival = if was_by("sweep") { f64::MAX } else { BRIEF };
    let sweep =
        Sweep::new(rules, rival, run)?.map(|sweep| sweep.reversed(run)).transpose()?.flatten();
    let walking = if was_by("sweep") { f64::MAX } else { NODE_WORK * walk::nodes(rules, run)? };
    let patience = if was_by("sweep") { f64::MAX } else { walking.clamp(BEARABLE, LONGEST_CHECK) };
    let Some(sweep) = sweep.filter(|sweep| sweep.forecast.work <= patience) else {
        let cause = "cannot verify the count: no second method is within reach";
        return if walking <= LONGEST_CHECK { Ok(None) } else { Err(Stop::Limit(cause.into())) };
    };
    Ok(Some((sweep.count(&run.working_modulo(prime))?, "a sweep from the far end")))
}

/// What a count would take, where a sweep's forecast is worth telling.
fn survey(rules: &Rules, job: Job<[u32]>) -> Result<(), Stop> {
    let (sweep, nodes) = (Sweep::new(rules, 10.0 * BRIEF, job.run)?, walk::nodes(rules, job.run)?);
    let subsets = subsets::work(rules).map_or(f64::MAX, |work| work.nanoseconds as f64);
    match sweep.as_ref().map(|sweep| &sweep.forecast) {
        Some(forecast)
            if forecast.doubt <= 1e5
                && (forecast.work < subsets.min(NODE_WORK * nodes) || !is_walkable(nodes)) =>
        {
            let Forecast { work, states, peak_states, doubt, .. } = *forecast;
            job.foretell(Foretold::Bounds {
                work,
                peak_states,
                peak_bytes: STATE_BYTES * peak_states,
                layers: states / peak_states,
                doubt,
            });
        }
        None if !is_walkable(nodes) => {
            job.foretell(Foretold::Limit(out_of_reach(None).to_string()))
        }
        _ => {}
    }
    Ok(())
}

fn by_sweep(sweep: Sweep, job: Job<[u32]>) -> Result<(), Stop> {
    note_sweep(&sweep, job.run);
    sweep.describe(job.without_an_engine())
}

fn by_walk(rules: &Rules, job: Job<[u32]>) -> Result<(), Stop> {
    job.run.meter().note("method", "walk");
    walk::describe(rules, job.without_an_engine())
}

pub(super) fn note_sweep(sweep: &Sweep, run: &Run) {
    run.meter().note("method", "sweep");
    run.meter().note("frontier vertices", sweep.forecast.width);
}

/// The bytes for each state of a large sweep's largest layer.
const STATE_BYTES: f64 = 32.0;

/// Whether there is any chance that `sweep` fits in so many `bytes`.
pub(super) fn is_in_reach(sweep: &Sweep, bytes: u64) -> bool {
    STATE_BYTES * sweep.forecast.peak_states / sweep.forecast.doubt <= bytes as f64
}

pub(super) fn is_walkable(nodes: f64) -> bool {
    nodes <= MOST_NODES
}

pub(super) fn out_of_reach(sweep: Option<&Sweep>) -> Stop {
    let frontier = match sweep.map(|sweep| &sweep.forecast) {
        None => format!("more than {MAX_WIDTH} vertices"),
        Some(forecast) => format!(
            "{} vertices, and so up to {:.0e} states{}",
            forecast.width,
            forecast.peak_states,
            match STATE_BYTES * forecast.peak_states {
                bytes @ ..1e18 => format!(" in {}", format_bytes(bytes as u64)),
                _ => String::new(),
            }
        ),
    };
    Stop::Limit(format!(
        "out of reach: the narrowest frontier found has {frontier}, and there are too many routes to walk; \
         limit --length, or force a method with --engine sweep or --engine cells"
    ))
}
