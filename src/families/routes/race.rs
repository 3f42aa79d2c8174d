//! A count by whichever method ends first. All give the same number, so the choice may depend on memory.
//!
//! The walk has a share of the work beside a sweep, and keeps its table from turn to turn. It goes on
//! alone if the sweep runs out of room.

use num_bigint::BigUint;

use super::frontier::Sweep;
use super::method::{
    BEARABLE, BETTER_ORDER, BRIEF, NODE_WORK, is_in_reach, is_walkable, note_sweep, out_of_reach,
};
use super::model::Rules;
use super::subsets;
use super::walk::{self, Trials};
use crate::search::frontier::Description;
use crate::search::run::Threshold;
use crate::search::{Run, Stop, frontier};

/// The nanoseconds of the walk's shortest turn, which must be many slices, and of its last before a
/// problem is called out of reach.
const SHORTEST_TURN: Threshold<f64> = Threshold { full: 3e7, miniature: 1e3 };
const LAST_CHANCE: f64 = 3e8;

/// The walk stands in for a sweep that lacks memory only if it may be at most so many times slower.
const SLOWER: f64 = 1000.0;

/// Up to this much work, a first order is good enough.
const ROUGH: f64 = 2.0 * BRIEF;

pub(super) fn count(rules: &Rules, run: &Run) -> Result<BigUint, Stop> {
    if walk::has_begun(rules, run) {
        // An earlier run may have walked for want of memory. Its progress stays, unless a sweep soon ends.
        let sweep =
            Sweep::new(rules, BEARABLE, run)?.filter(|sweep| sweep.forecast.work <= BEARABLE);
        return match sweep
            .inspect(|sweep| note_sweep(sweep, run))
            .map(|sweep| sweep.count(&run.unsaved()))
        {
            None | Some(Err(Stop::Memory { .. } | Stop::Limit(_))) => alone(rules, run),
            Some(outcome) => outcome,
        };
    }
    let mut trials = Trials::new(rules, run)?;
    let room = if run.scratch_folder().is_some() { 1 << 42 } else { run.common_memory_left()? };
    let subsets = subsets::work(rules).map(|work| (work.nanoseconds as f64, work.bytes));
    let rival = subsets.map_or(f64::MAX, |(work, _)| work);
    let mut sweep = Sweep::new(rules, rival.min(ROUGH), run)?;
    let work = |sweep: &Option<Sweep>| sweep.as_ref().map_or(f64::MAX, |sweep| sweep.forecast.work);
    if work(&sweep).min(rival) > ROUGH {
        if let Some(count) = trials.go_on(ROUGH * sweep.as_ref().map_or(0.25, share).min(0.25))? {
            return Ok(count);
        }
        if sweep.as_ref().is_some_and(|sweep| is_in_reach(sweep, room.saturating_mul(BETTER_ORDER)))
        {
            sweep = Sweep::new(rules, rival, run)?;
        }
    }
    let free = run.common_memory_left()?;
    if subsets.is_some_and(|(_, bytes)| bytes <= free) && rival < work(&sweep) {
        if let Some(count) = trials.go_on(rival / 8.0)? {
            return Ok(count);
        }
        drop(trials);
        run.meter().note("method", "subsets");
        return subsets::count(rules, run);
    }
    let (mut failure, patience) =
        (out_of_reach(sweep.as_ref()), (SLOWER * work(&sweep)).max(BEARABLE));
    if let Some(sweep) =
        sweep.filter(|sweep| sweep.forecast.work <= ROUGH || is_in_reach(sweep, room))
    {
        note_sweep(&sweep, run);
        let (mut owed, share) = (0.0, share(&sweep));
        let (mut levels_left, mut series) = (sweep.levels() as f64, sweep.series_work());
        let walk = &mut |blocks, states| {
            let step = sweep.forecast.work_of(blocks, states);
            levels_left -= 1.0;
            // Under a limit on the length, the later layers are smaller.
            if 0.6 * step * levels_left > series && !run.has_checkpoint() {
                series = f64::INFINITY;
                if let Some(count) = sweep.count_by_series(run)? {
                    return Ok(Some(count));
                }
            }
            // Every rank walks alone, but has only a part of the sweep.
            owed += share * step / f64::from(run.place().count);
            // Each turn must first find its way back, so none is much shorter than those before.
            let is_due = owed > SHORTEST_TURN.at(run.scale()) + trials.spent / 4.0;
            if is_due { trials.go_on(std::mem::take(&mut owed)) } else { Ok(None) }
        };
        failure = match frontier::count_beside(&sweep, walk, run) {
            Err(stop @ (Stop::Memory { .. } | Stop::Limit(_))) => stop,
            outcome => return outcome,
        };
    } else if let Some(count) = trials.go_on(LAST_CHANCE)? {
        return Ok(count);
    }
    drop(trials);
    let nodes = walk::nodes(rules, run)?;
    if is_walkable(nodes) && NODE_WORK * nodes <= patience {
        alone(rules, run)
    } else {
        Err(failure)
    }
}

/// The walk's work for each nanosecond of the sweep's. It is the more, the less sure the sweep is to end.
fn share(sweep: &Sweep) -> f64 {
    match (sweep.forecast.is_planar, sweep.forecast.work) {
        (true, _) if sweep.forecast.doubt < 1e3 => 0.005,
        (true, _) | (false, ..1e10) => 0.08,
        (false, ..1e12) => 1.0,
        _ => 4.0,
    }
}

fn alone(rules: &Rules, run: &Run) -> Result<BigUint, Stop> {
    run.meter().note("method", "walk");
    walk::count(rules, run)
}
