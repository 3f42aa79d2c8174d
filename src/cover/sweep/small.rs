//! The sweep of a small island, where setting up blocks and shapes would take longer than the
//! counting: one list of states, merged through a table with a place for every key.

use super::plan::{Island, Kind, Plan};

const MOST_BITS: u32 = 14;

/// The count and the states of all stages. `None` if the plan is not small, if an item needs more
/// than a bit, or if a count passes 64 bits.
pub(super) fn count(island: &Island, plan: &Plan) -> Option<(u64, u64)> {
    let only_flags = island.kinds.iter().all(|kind| matches!(kind, Kind::Flag { .. }));
    if plan.cost > island.tuning.small_cost
        || plan.width > MOST_BITS
        || plan.turn.is_some()
        || !only_flags
    {
        return None;
    }
    let (mut bits, mut used) = (vec![0u16; island.item_count()], 0u16);
    let mut sums = vec![0u64; 1 << plan.width];
    let (mut states, mut keys) = (vec![(0u16, 1u64)], vec![0u16; sums.len() + 1]);
    let mut visited = 0;
    for stage in 0..plan.stage_count() {
        for &item in &plan.entering[stage] {
            bits[item as usize] = 1 << used.trailing_ones();
            used |= bits[item as usize];
        }
        let mut needed = 0;
        for &item in &plan.leaving[stage] {
            used &= !bits[item as usize];
            needed |= if island.kind(item) == Kind::NEEDED { bits[item as usize] } else { 0 };
        }
        let mask =
            |&option: &u32| island.items(option).fold(0, |mask, item| mask | bits[item as usize]);
        let mut count = 0;
        for mask in plan.options[stage].iter().map(mask).chain([0]) {
            for &(key, ways) in &states {
                // Without a branch: a state that does not fit adds nothing.
                let ways = ways * u64::from(key & (mask | needed) == needed & !mask);
                let next = (key | mask) & used;
                let sum = &mut sums[usize::from(next)];
                keys[count] = next;
                count += usize::from((*sum == 0) & (ways != 0));
                *sum = sum.checked_add(ways)?;
            }
        }
        visited += states.len() as u64;
        states.clear();
        states.extend(
            keys[..count].iter().map(|&key| (key, std::mem::take(&mut sums[usize::from(key)]))),
        );
    }
    Some((states.first().map_or(0, |&(_, ways)| ways), visited))
}
