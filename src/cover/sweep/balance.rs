//! Which items are low and which high.
//!
//! Any split is right. A good one cuts the frontier in two where few options cross, so that
//! blocks share their key sets, and makes blocks large enough to pay for their bookkeeping.

use super::layer::Size;
use super::layout::{Field, Layout, Side};
use super::plan::Component;
use crate::search::sort::SharedSort;

/// A step that moves fields has a rule for each of their values.
const MOST_BITS_MOVED: u32 = 4;
/// How far the mean block may stray from its ideal size before items change sides.
const SLACK: u64 = 2;

/// The work on key sets grows with the block and the work on blocks shrinks with it.
fn ideal_block(component: &Component, size: Size) -> u64 {
    (size.states.isqrt() / 2).clamp(component.tuning.smallest_block, 16_384)
}

/// Gives a new item a field, beside the item it shares most options with.
pub(super) fn place(component: &Component, layout: &mut Layout, size: Size, item: u32, rank: u32) {
    let bits = component.kind(item).bits();
    let blocks_are_small = size.states * 4 * SLACK < size.blocks * ideal_block(component, size);
    let low = blocks_are_small || !layout.has_high_fields() || {
        // Of equally close items, the earliest lies across the frontier from the new one.
        let closeness = closeness(component, layout, item);
        let close = 0.75 * closeness.iter().copied().fold(0.0, f32::max);
        let near =
            layout.fields().iter().zip(closeness).filter(|&(_, closeness)| closeness >= close);
        near.min_by_key(|((_, field), _)| field.rank).is_none_or(|((_, field), _)| field.is_low())
    };
    let field = layout.low_room(bits).filter(|_| low).unwrap_or_else(|| layout.high_room(bits));
    layout.assign(item, Field { rank, ..field });
}

/// The side that needs more items, if one does.
pub(super) fn short_side(component: &Component, size: Size) -> Option<Side> {
    let ideal = size.blocks * ideal_block(component, size);
    if size.states > SLACK * ideal {
        Some(Side::High)
    } else {
        (size.blocks > 1 && SLACK * size.states < ideal).then_some(Side::Low)
    }
}

/// Reassigns a few items nearest to `side` to it, and returns their old and new fields.
pub(super) fn shift(component: &Component, layout: &mut Layout, side: Side) -> Vec<(Field, Field)> {
    let movable = |field: Field| {
        field.is_low() == (side == Side::High) && (1..=MOST_BITS_MOVED).contains(&field.bits)
    };
    let full = side == Side::Low && layout.low_room(1).is_none();
    if full || !layout.fields().iter().any(|&(_, field)| movable(field)) {
        return Vec::new();
    }
    let mut ranked: Vec<_> =
        layout.fields().iter().copied().zip(heights(component, layout)).collect();
    ranked.retain(|&((_, field), _)| movable(field));
    ranked.shared_sort_by(
        |(_, a), (_, b)| if side == Side::High { b.total_cmp(a) } else { a.total_cmp(b) },
    );
    let (mut moves, mut bits) = (Vec::new(), 0);
    for ((item, from), _) in ranked {
        if bits < 2
            && bits + from.bits <= MOST_BITS_MOVED
            && let Some(fields) = layout.relocate(item, side)
        {
            moves.push(fields);
            bits += from.bits;
        }
    }
    moves
}

/// For each field, the share of options that its item has in common with `item`.
fn closeness(component: &Component, layout: &Layout, item: u32) -> Vec<f32> {
    const ENOUGH_OPTIONS: usize = 1024;
    let mut shared = vec![0.0; layout.fields().len()];
    let holders = &component.holders[item];
    for other in holders.iter().take(ENOUGH_OPTIONS).flat_map(|&option| component.items(option)) {
        if let Some(at) = layout.position(other).filter(|_| other != item) {
            shared[at] += 1.0 / holders.len().max(component.holders[other].len()) as f32;
        }
    }
    shared
}

/// How deep each field lies in the high side: the sides, blurred over the items' closeness. With
/// one side empty, an end of the frontier stands in for it.
fn heights(component: &Component, layout: &Layout) -> Vec<f32> {
    let fields = layout.fields();
    let close = |&(item, _): &(u32, Field)| -> Vec<(usize, f32)> {
        let all = closeness(component, layout, item).into_iter().enumerate();
        all.filter(|&(_, closeness)| closeness > 0.0).collect()
    };
    let graph: Vec<_> = fields.iter().map(close).collect();
    let blur = |mut heights: Vec<f32>, rounds: usize| {
        for _ in 0..rounds {
            let mean = |(near, own): (&Vec<(usize, f32)>, &f32)| {
                let sum: f32 = near.iter().map(|&(at, weight)| weight * heights[at]).sum();
                (own + sum) / (1.0 + near.iter().map(|&(_, weight)| weight).sum::<f32>())
            };
            heights = graph.iter().zip(&heights).map(mean).collect();
        }
        heights
    };
    let sides: Vec<f32> = fields.iter().map(|(_, field)| f32::from(!field.is_low())).collect();
    if sides.iter().any(|&side| side != sides[0]) {
        return blur(sides, 6);
    }
    let around =
        |centre: usize| blur((0..fields.len()).map(|at| f32::from(at == centre)).collect(), 12);
    let from_first = around(0);
    around((0..fields.len()).min_by(|&a, &b| from_first[a].total_cmp(&from_first[b])).unwrap_or(0))
}
