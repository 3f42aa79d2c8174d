//! Which blocks must stay together, when a layer is cut into chunks for threads, the disk or ranks.
//!
//! Steps are linear, so a layer may be cut anyhow, stepped chunk by chunk and added up. If the cut follows
//! high items that those stages do not touch, the chunks never meet, and no state is made twice. A poor cut
//! costs time and never correctness.
//!
//! The join is not linear. Its cut follows pairs of items that the half turn swaps, without regard to which
//! half of a pair is which, and so keeps each state with its partners.

use super::layer::hash_of;
use super::layout::Field;
use super::plan::{BEYOND, Kind};
use super::sweeper::Progress;
use crate::search::sort::SharedSort;

/// A pass ends before its chunks are expected to grow by more than this many bits of entropy.
const MOST_GROWTH_BITS: f32 = 2.0;

const MOST_STAGES: u32 = 64;

#[derive(Clone, PartialEq)]
pub(super) struct Cut {
    /// High bits that no stage before `until` touches.
    mask: Vec<u64>,
    /// Before a join, these instead.
    pairs: Vec<[Field; 2]>,
    pub until: u32,
}

impl Cut {
    /// The cut that lasts longest, from one stage up to `most_stages`, and keeps `bits` bits.
    pub fn new(progress: &Progress, bits: u32, most_stages: u32) -> Self {
        let Progress { stage, ref plan, ref layout, .. } = *progress;
        let mut mask = vec![0; layout.words()];
        if progress.awaits_a_join() {
            let pairs = swapped_pairs(progress).into_iter();
            let pairs = pairs.map(|pair| pair.map(|item| layout.field(item)));
            let pairs = pairs.filter(|pair| !pair.iter().any(|field| field.is_low())).take(64);
            return Self { mask: mask.split_off(1), pairs: pairs.collect(), until: stage };
        }
        layout.fields().iter().for_each(|(_, field)| mask[field.word] |= field.mask());
        let highest = plan.entropy_before(stage) + MOST_GROWTH_BITS;
        let mut until = stage;
        while until < plan.stage_count().min(stage + most_stages) {
            let mut narrower = mask.clone();
            let held = plan.options[until].iter().flat_map(|&option| plan.component.items(option));
            for at in held
                .chain(plan.leaving[until].iter().copied())
                .filter_map(|item| layout.position(item))
            {
                let (_, field) = layout.fields()[at];
                narrower[field.word] &= !field.mask();
            }
            let is_spent = ones(&narrower[1..]) < bits || plan.entropy[until as usize] > highest;
            if until > stage && is_spent {
                break;
            }
            (mask, until) = (narrower, until + 1);
        }
        Self { mask: mask.split_off(1), pairs: Vec::new(), until }
    }

    /// The same for as long as it can be. Without `bits` it is for one stage, and cuts between all blocks, so
    /// that some states will be made twice.
    pub fn lasting(progress: &Progress, bits: Option<u32>) -> Self {
        let mut cut = Self::new(progress, bits.unwrap_or(u32::MAX), MOST_STAGES);
        if bits.is_none() {
            cut.mask.fill(u64::MAX);
        }
        cut
    }

    /// Whether it has bits enough to tell so many `parts` apart, or must not be cut otherwise.
    pub fn serves(&self, parts: u32, progress: &Progress) -> bool {
        parts == 1 || self.until != progress.stage + 1 || ones(&self.mask) >= parts.ilog2() + 2
    }

    /// Equal for the high words of blocks that must stay together.
    pub fn hash(&self, high: &[u64]) -> u64 {
        let side = |side: usize| {
            let bit = |field: Field| (high[field.word - 1] >> field.shift & 1) ^ side as u64;
            self.pairs.iter().fold(0, |bits, pair| bits << 1 | bit(pair[side]))
        };
        let masked = high.iter().zip(&self.mask).map(|(word, mask)| word & mask);
        hash_of(masked.chain([side(0).min(side(1)), side(0).max(side(1))]))
    }
}

fn ones(words: &[u64]) -> u32 {
    words.iter().map(|word| word.count_ones()).sum()
}

/// The low items that should become high, at most `most` of them, for the join's cut to have `bits` bits.
pub(super) fn items_to_make_high(progress: &Progress, bits: u32, most: u32) -> Vec<u32> {
    let items = swapped_pairs(progress)
        .into_iter()
        .flat_map(|[item, image]| [item].into_iter().chain((image != item).then_some(image)));
    let wanted = items.take((bits as usize + 1).next_multiple_of(2));
    wanted.filter(|&item| progress.layout.field(item).is_low()).take(most as usize).collect()
}

/// The pairs of the last frontier of which a state covers just what its partner leaves open, since no middle
/// option holds them. An item on a mirror's axis is its own pair. Those that both halves are as likely to
/// cover come first.
fn swapped_pairs(Progress { plan, layout, .. }: &Progress) -> Vec<[u32; 2]> {
    let (Some(turn), component) = (&plan.turn, &plan.component) else { return Vec::new() };
    let is_plain = |item: u32| {
        let holds = |&option: &u32| component.items(option).any(|other| other == item);
        component.kind(item) == Kind::NEEDED && !turn.middle.iter().any(holds)
    };
    let pairs = layout.fields().iter().map(|&(item, _)| [item, turn.items[item as usize]]);
    let mut pairs = Vec::from_iter(pairs.filter(|&[item, image]| item <= image && is_plain(item)));
    pairs.shared_sort_by_key(|&[item, _]| {
        let holders = &component.holders[item];
        let swept = holders.iter().filter(|&&option| plan.stage_of[option as usize] != BEYOND);
        (2 * swept.count()).abs_diff(holders.len()) * 1000 / holders.len()
    });
    pairs
}
