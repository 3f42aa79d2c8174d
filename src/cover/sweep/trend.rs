//! The states of the stages that a probe did not reach.
//!
//! The plan's entropy gives the shape of the curve. The states differ from it by an *excess*, in
//! bits, which drifts until every way the frontier can look has been reached and then stays put.
//! The constants were fitted to boards and covers swept in full.

use super::plan::{Plan, logarithm, power_of_two};

/// The excess is averaged over windows of this share of the stages seen.
const WINDOWS: usize = 10;
/// The share of a window's rise that the next one repeats.
const PERSISTENCE: f64 = 0.66;
/// Where the excess of a board typically ends, and the most it has been seen to rise unannounced.
const USUAL_EXCESS: f64 = 1.0;
const MOST_LATE_RISE: f64 = 3.0;

/// The states after each stage past those `seen`, which must not be empty.
pub(super) fn extrapolate(plan: &Plan, seen: &[f64]) -> Vec<f64> {
    let (now, stages) = (seen.len(), plan.stage_count() as usize);
    let window = (now / WINDOWS).max(1);
    let excess_until = |end: usize| {
        let stages = end.saturating_sub(window)..end.max(1);
        let excess = |at: usize| logarithm(seen[at].max(1.0)) - f64::from(plan.entropy[at]);
        stages.clone().map(excess).sum::<f64>() / stages.len() as f64
    };
    let excess = excess_until(now);
    let rise = (excess - excess_until(now - window)).max(0.0);

    let lifetime = lifetime(plan, now as u32);
    let turns_over = 3 * lifetime < 2 * stages;
    let (mut drift, mut pace) =
        (rise * (window - 1) as f64 / (2 * window) as f64, rise / window as f64);
    // A frontier that never turns over fills up evenly, and slows down as it does.
    let fading = match turns_over {
        true => 1.0 - (1.0 - PERSISTENCE) / window as f64,
        false => 1.0 - (6.0 / stages as f64).min(0.5),
    };
    // Rare states only appear once the frontier has turned over, so an early probe sees no rise.
    let unsettled =
        if turns_over { (1.0 - now as f64 / lifetime as f64 / 1.5).max(0.0) } else { 0.0 };
    let late_rise = (1.5 * unsettled).min(1.0) * (USUAL_EXCESS - excess).clamp(0.0, MOST_LATE_RISE);

    let states = |stage: usize| {
        pace *= fading;
        drift += pace;
        let arrived = ((stage + 1 - now) as f64 / lifetime as f64).min(1.0);
        let bits = f64::from(plan.entropy[stage]) + excess + drift.max(arrived * late_rise);
        power_of_two(bits.clamp(0.0, 900.0))
    };
    (now..stages).map(states).collect()
}

/// The median of the stages spent in the frontier, among the items that are in it before `stage`.
fn lifetime(plan: &Plan, stage: u32) -> usize {
    let items = plan.ranks.len();
    let (mut entered, mut left) = (vec![u32::MAX; items], vec![plan.stage_count(); items]);
    for at in 0..plan.stage_count() {
        plan.entering[at].iter().for_each(|&item| entered[item as usize] = at);
        plan.leaving[at].iter().for_each(|&item| left[item as usize] = at);
    }
    let spans = entered.into_iter().zip(left).filter(|&(from, to)| from < stage && stage <= to);
    let mut spans: Vec<u32> = spans.map(|(from, to)| to - from).collect();
    spans.sort_unstable();
    spans.get(spans.len() / 2).map_or(1, |&span| span as usize)
}
