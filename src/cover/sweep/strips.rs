//! The states of a wide board's sweep, from sweeps of narrow strips of it.
//!
//! Distant parts of a frontier hardly constrain each other. So its states are about the product of
//! those of some overlapping strips, over the product of those of the overlaps. An option that
//! leaves a strip is cut off at its edge; what that distorts, it distorts alike in the overlap.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::front::Front;
use super::plan::{Island, Plan, Route, logarithm};
use super::tuning::Tuning;
use crate::cover::{Bounds, Cover};
use crate::search::{Run, Stop};

/// The entropy of a strip's frontier. Wider strips take longer, and predict no better.
const STRIP_BITS: f64 = 9.0;
const NARROWEST: i32 = 4;

struct Strip {
    island: Island,
    plan: Plan,
    /// The rank that each item has in the sweep of the whole board.
    ranks: Vec<u32>,
    is_overlap: bool,
}

/// About the binary logarithm of the states after each stage, for as many stages as `run` allows.
/// None unless the items lie in space, and the frontier is long enough to cut.
pub(super) fn bits_by_stage(cover: &Cover, route: &Route, run: &Run) -> Vec<f64> {
    let mut bits = Vec::new();
    // Meeting a limit only leaves fewer stages.
    let _ = cut(cover, route, run).and_then(|strips| sweep(&strips, route, run, &mut bits));
    bits
}

/// Strips of equal width, evenly spaced from edge to edge, and their overlaps.
fn cut(cover: &Cover, route: &Route, run: &Run) -> Result<Vec<Strip>, Stop> {
    let (plan, positions) = (route.counting(), route.island.positions(cover));
    let widest = (1..).zip(&plan.entropy).max_by(|a, b| a.1.total_cmp(b.1));
    let Some((stage, &entropy)) = widest else { return Ok(Vec::new()) };
    let frontier = plan.frontier(&route.island, stage);
    let frontier = frontier.iter().filter_map(|&item| positions.get(item as usize));
    let length = |&axis: &usize| span(frontier.clone().map(|at| at[axis])).len();
    let axis = (0..3).max_by_key(length).unwrap_or(0);
    let places: Vec<i32> = positions.iter().map(|at| at[axis]).collect();
    let across = span(places.iter().copied());
    let width = (length(&axis) as f64 * STRIP_BITS / f64::from(entropy.max(1.0))) as i32;
    let width = width.max(NARROWEST);
    let slack = across.len() as i64 - i64::from(width);
    if slack <= 1 {
        return Ok(Vec::new());
    }
    let steps = (slack - 1) / i64::from(width / 2) + 1;
    let start = |step: i64| across.start + (step * slack / steps) as i32;
    let wholes = (0..=steps).map(|step| (start(step)..start(step) + width, false));
    let overlaps = (0..steps).map(|step| (start(step + 1)..start(step) + width, true));
    let strip = |(within, is_overlap)| {
        run.check().map(|()| Strip::new(cover, route, &places, within, is_overlap))
    };
    wholes.chain(overlaps).map(strip).collect()
}

/// Sweeps the strips side by side, and adds to `bits` after each stage of the whole board.
fn sweep(strips: &[Strip], route: &Route, run: &Run, bits: &mut Vec<f64>) -> Result<(), Stop> {
    let (plan, mut rank) = (route.counting(), 0);
    let mut fronts: Vec<Front> =
        strips.iter().map(|_| Front::start(false, run)).collect::<Result<_, _>>()?;
    for stage in (0..plan.stage_count()).take_while(|_| !strips.is_empty()) {
        rank = pivot(&route.island, plan, &plan.ranks, stage).unwrap_or(rank);
        let advance = |(strip, front): (&Strip, _)| strip.advance(front, rank, run);
        fronts = strips.iter().zip(fronts).map(advance).collect::<Result<_, _>>()?;
        let own = |(strip, front): (&Strip, &Front)| {
            let bits = logarithm(front.layer.size.states.max(1) as f64);
            if strip.is_overlap { -bits } else { bits }
        };
        bits.push(strips.iter().zip(&fronts).map(own).sum());
    }
    Ok(())
}

fn span(values: impl Iterator<Item = i32> + Clone) -> Range<i32> {
    values.clone().min().unwrap_or(0)..values.max().map_or(0, |most| most + 1)
}

/// The rank of the item that `stage` decides, if it decides one.
fn pivot(island: &Island, plan: &Plan, ranks: &[u32], stage: u32) -> Option<u32> {
    island.items(*plan.options[stage].first()?).map(|item| ranks[item as usize]).min()
}

impl Strip {
    /// The items whose `places` are `within`, and as much as they need of any piece's supply.
    fn new(
        cover: &Cover,
        route: &Route,
        places: &[i32],
        within: Range<i32>,
        is_overlap: bool,
    ) -> Self {
        let board = &route.island;
        let bounds = (0..board.primary_count).map(|item| {
            let bounds = cover.bounds()[board.cover_items[item] as usize];
            if item < places.len() { bounds } else { Bounds { low: 0, ..bounds } }
        });
        let mut part = Cover::with_items(bounds.collect(), 0);
        let is_cell = |item: u32| places.get(item as usize).is_some_and(|at| within.contains(at));
        let is_supply = |item: u32| (places.len()..board.primary_count).contains(&(item as usize));
        let mut seen = FxHashSet::default();
        for option in (0..board.options.len() as u32).filter(|&at| board.items(at).any(is_cell)) {
            let kept: Vec<u32> =
                board.items(option).filter(|&item| is_cell(item) || is_supply(item)).collect();
            if !seen.contains(&kept) {
                part.push(kept.iter().copied());
                seen.insert(kept);
            }
        }
        let (options, mut numbers) =
            (0..part.option_count() as u32, vec![u32::MAX; part.item_count()]);
        // A strip and its overlap would learn different dead states.
        let tuning = Tuning { prune_from: u64::MAX, ..board.tuning };
        let island = Island::new(&part, options.collect(), &mut numbers, tuning);
        let rank = |&item: &u32| route.counting().ranks[item as usize];
        let ranks: Vec<u32> = island.cover_items.iter().map(rank).collect();
        let mut order: Vec<u32> = (0..ranks.len() as u32).collect();
        order.sort_unstable_by_key(|&item| ranks[item as usize]);
        let plan = Plan::new(&island, order, None);
        Self { island, plan, ranks, is_overlap }
    }

    /// The front once the items up to `rank` are decided.
    fn advance(&self, mut front: Front, rank: u32, run: &Run) -> Result<Front, Stop> {
        let Self { island, plan, ranks, .. } = self;
        while !front.is_finished(plan)
            && pivot(island, plan, ranks, front.course.stage).is_none_or(|next| next <= rank)
        {
            front = front.advance(island, plan, run)?.0;
        }
        Ok(front)
    }
}
