//! The states of a wide board's sweep, from sweeps of narrow strips of it.
//!
//! Distant parts of a frontier hardly constrain each other. So its states are about the product of
//! those of some overlapping strips, over the product of those of the overlaps. An option that
//! leaves a strip is cut off at its edge; what that distorts, it distorts alike in the overlap.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::plan::{Component, Plan, Plans, logarithm};
use super::sweeper::Sweeper;
use super::tuning::Tuning;
use crate::cover::{Bounds, Cover};
use crate::search::{Run, Stop};

/// The entropy of a strip's frontier. Wider strips take longer, and predict no better.
const STRIP_BITS: f64 = 9.0;
const NARROWEST: i32 = 4;

struct Strip {
    plan: Arc<Plan>,
    /// The rank that each item has in the sweep of the whole board.
    ranks: Vec<u32>,
    is_overlap: bool,
}

/// About the binary logarithm of the states after each stage, for as many stages as `run` allows.
/// None unless the items lie in space, and the frontier is long enough to cut.
pub(super) fn bits_by_stage(cover: &Cover, plans: &Plans, run: &Run) -> Vec<f64> {
    let mut bits = Vec::new();
    // Meeting a limit only leaves fewer stages.
    let _ = cut(cover, plans, run).and_then(|strips| sweep(&strips, plans, run, &mut bits));
    bits
}

/// Strips of equal width, evenly spaced from edge to edge, and their overlaps.
fn cut(cover: &Cover, plans: &Plans, run: &Run) -> Result<Vec<Strip>, Stop> {
    let (plan, positions) = (plans.counting(), plans.whole.component.positions(cover));
    let widest = (1..).zip(&plan.entropy).max_by(|a, b| a.1.total_cmp(b.1));
    let Some((stage, &entropy)) = widest else { return Ok(Vec::new()) };
    let frontier = plan.frontier(stage);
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
        run.check().map(|()| Strip::new(cover, plans, &places, within, is_overlap))
    };
    wholes.chain(overlaps).map(strip).collect()
}

/// Sweeps the strips side by side, and adds to `bits` after each stage of the whole board.
fn sweep(strips: &[Strip], plans: &Plans, run: &Run, bits: &mut Vec<f64>) -> Result<(), Stop> {
    let (plan, mut rank) = (plans.counting(), 0);
    let mut sweepers: Vec<Sweeper> = strips
        .iter()
        .map(|strip| Sweeper::start(&strip.plan, false, run))
        .collect::<Result<_, _>>()?;
    for stage in (0..plan.stage_count()).take_while(|_| !strips.is_empty()) {
        rank = pivot(plan, &plan.ranks, stage).unwrap_or(rank);
        let advance = |(strip, sweeper): (&Strip, _)| strip.advance(sweeper, rank, run);
        sweepers = strips.iter().zip(sweepers).map(advance).collect::<Result<_, _>>()?;
        let own = |(strip, sweeper): (&Strip, &Sweeper)| {
            let bits = logarithm(sweeper.layer.size.states.max(1) as f64);
            if strip.is_overlap { -bits } else { bits }
        };
        bits.push(strips.iter().zip(&sweepers).map(own).sum());
    }
    Ok(())
}

fn span(values: impl Iterator<Item = i32> + Clone) -> Range<i32> {
    values.clone().min().unwrap_or(0)..values.max().map_or(0, |most| most + 1)
}

/// The rank of the item that `stage` decides, if it decides one.
fn pivot(plan: &Plan, ranks: &[u32], stage: u32) -> Option<u32> {
    plan.component.items(*plan.options[stage].first()?).map(|item| ranks[item as usize]).min()
}

impl Strip {
    /// The items whose `places` are `within`, and as much as they need of any piece's supply.
    fn new(
        cover: &Cover,
        plans: &Plans,
        places: &[i32],
        within: Range<i32>,
        is_overlap: bool,
    ) -> Self {
        let board = &plans.whole.component;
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
        let component = Component::new(&part, options.collect(), &mut numbers, tuning);
        let rank = |&item: &u32| plans.counting().ranks[item as usize];
        let ranks: Vec<u32> = component.cover_items.iter().map(rank).collect();
        let mut order: Vec<u32> = (0..ranks.len() as u32).collect();
        order.sort_unstable_by_key(|&item| ranks[item as usize]);
        let plan = Arc::new(Plan::new(&Arc::new(component), order, None));
        Self { plan, ranks, is_overlap }
    }

    /// The sweeper once the items up to `rank` are decided.
    fn advance(&self, mut sweeper: Sweeper, rank: u32, run: &Run) -> Result<Sweeper, Stop> {
        let Self { plan, ranks, .. } = self;
        while !sweeper.is_finished()
            && pivot(plan, ranks, sweeper.progress.stage).is_none_or(|next| next <= rank)
        {
            sweeper = sweeper.advance(run)?.0;
        }
        Ok(sweeper)
    }
}
