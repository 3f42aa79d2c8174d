//! The states of the stages that a probe did not reach. The constants were fitted to boards and
//! covers swept in full.

use super::plan::{Kind, Plan, Plans, logarithm, power_of_two};

/// A trend is averaged over windows of this share of the stages seen.
const WINDOWS: usize = 16;
/// The share of a window's rise in the excess that the next one repeats.
const PERSISTENCE: f64 = 0.62;
/// Where the excess of a board typically ends, and the most it may rise unannounced.
const USUAL_EXCESS: f64 = 0.7;
const MOST_LATE_RISE: f64 = 2.5;
/// An excess below this shows that the entropy is no guide.
const LEAST_EXCESS: f64 = -4.5;
/// The share of the stages by which a frontier that never turns over has its most states: if
/// every item is needed, and if some may stay uncovered.
const LATEST_PEAK: [f64; 2] = [0.6, 0.7];
/// The most bits by which strips may outbid the trend: usually, and if the states are so far below
/// their entropy that the pieces must lock each other from afar, which strips cannot see.
const MOST_OUTBID: [f64; 2] = [5.0, 1.25];
const LOCKED_SHARE: f64 = 0.6;

/// The states after each stage past those `seen`, which must not be empty. `strips` has the bits
/// that [strips](super::strips) give for the first stages.
pub(super) fn extrapolate(plans: &Plans, seen: &[f64], strips: &[f64]) -> Vec<f64> {
    let plan = plans.counting();
    let mut bits: Vec<f64> = seen.iter().map(|&states| logarithm(states.max(1.0))).collect();
    if strips.len() > seen.len() {
        let is_locked =
            bits[seen.len() - 1] < LOCKED_SHARE * f64::from(plan.entropy[seen.len() - 1]);
        let most = |trend: f64| trend + MOST_OUTBID[usize::from(is_locked)];
        let both = like_strips(&bits, strips).into_iter().zip(trend(plans, &bits));
        bits.extend(both.map(|(by_strips, trend)| by_strips.min(most(trend))));
    }
    bits.extend(trend(plans, &bits));
    bits[seen.len()..].iter().map(|&bits| power_of_two(bits.min(plan.width.into()))).collect()
}

/// Strips miss what binds the whole frontier, such as the area covered. So the bits rise by a share
/// of the strips' rise: the share they have lately risen by.
fn like_strips(seen: &[f64], strips: &[f64]) -> Vec<f64> {
    let (now, window) = (seen.len(), (seen.len() / 8).max(1));
    let means_from = |start: usize| {
        [seen, strips].map(|bits| bits[start..][..window].iter().sum::<f64>() / window as f64)
    };
    let [bits, strip_bits] = means_from(now - window);
    let [earlier, strips_earlier] = means_from(now.div_ceil(2).saturating_sub(window));
    // One more bit at the share over all stages steadies it where the strips have hardly risen.
    let rise = bits - earlier + bits / strip_bits.max(1.0);
    let share = (rise / ((strip_bits - strips_earlier).max(0.0) + 1.0)).clamp(0.0, 1.0);
    let follow = |change: f64| bits + change.min(share * change);
    strips[now..].iter().map(|later| follow(later - strip_bits)).collect()
}

/// The bits of each later stage, from the plan's entropy and the bits `seen` alone.
fn trend(plans: &Plans, seen: &[f64]) -> Vec<f64> {
    let (plan, whole) = (plans.counting(), plans.whole.stage_count() as usize);
    let lifetime = lifetime(&plans.whole, seen.len() as u32);
    let excess = seen[seen.len() - 1] - f64::from(plan.entropy[seen.len() - 1]);
    match 2 * lifetime >= whole && excess < LEAST_EXCESS {
        true => filling(plans, seen),
        false => rolling(plan, seen, lifetime),
    }
}

/// A frontier that rolls along, as on a board. Its bits follow the plan's entropy, with an *excess*
/// that drifts until every way the frontier can look has been reached.
fn rolling(plan: &Plan, seen: &[f64], lifetime: usize) -> Vec<f64> {
    let (now, window) = (seen.len(), (seen.len() / WINDOWS).max(1));
    let excess_until = |end: usize| {
        let stages = end.saturating_sub(window)..end.max(1);
        let excess = |at: usize| seen[at] - f64::from(plan.entropy[at]);
        stages.clone().map(excess).sum::<f64>() / stages.len() as f64
    };
    let excess = excess_until(now);
    let mut pace = (excess - excess_until(now - window)).max(0.0) / window as f64;
    let mut drift = pace * (window - 1) as f64 / 2.0;
    // Rare states only appear once the frontier has turned over, so an early probe sees no rise.
    let unsettled = (1.75 - 3.5 * now as f64 / lifetime as f64).clamp(0.0, 1.0);
    let late_rise = unsettled * (USUAL_EXCESS - excess).clamp(0.0, MOST_LATE_RISE);

    let bits = |stage: usize| {
        pace *= 1.0 - (1.0 - PERSISTENCE) / window as f64;
        drift += pace;
        let arrived = ((stage + 1 - now) as f64 / lifetime as f64).min(1.0);
        f64::from(plan.entropy[stage]) + excess + drift.max(arrived * late_rise)
    };
    (now..plan.stage_count() as usize).map(bits).collect()
}

/// A frontier that holds most items most of the time, as for queens. Its bits follow a parabola,
/// like those of a binomial coefficient, but still rise wherever the plan's entropy does.
fn filling(plans: &Plans, seen: &[f64]) -> Vec<f64> {
    let (plan, component) = (plans.counting(), &plans.whole.component);
    let has_slack =
        (0..component.item_count() as u32).any(|item| component.kind(item) != Kind::NEEDED);
    let latest_peak = LATEST_PEAK[usize::from(has_slack)] * f64::from(plans.whole.stage_count());
    let (now, half) = (seen.len(), seen.len() / 2);
    let (last, middle) = (seen[now - 1], half.checked_sub(1).map_or(0.0, |at| seen[at]));
    let (early, late) = (middle / half.max(1) as f64, (last - middle) / (now - half) as f64);
    // `late` is the growth at this stage, and `early` half of the stages seen before it.
    let centre = (now + half) as f64 / 2.0;
    let least_bend = late / (latest_peak - centre).max(2.0);
    let bend = (2.0 * (early - late) / now as f64).max(least_bend).max(0.0);
    let mut bits = last;
    let next = |stage: usize| {
        bits += late - bend * (stage as f64 + 0.5 - centre);
        let by_plan = last + f64::from(plan.entropy[stage] - plan.entropy[now - 1]);
        bits.max(by_plan).min(2.0 * f64::from(plan.entropy[stage]))
    };
    (now..plan.stage_count() as usize).map(next).collect()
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
