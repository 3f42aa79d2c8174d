//! Symmetries that let a sweep stop halfway.
//!
//! A symmetry of order two pairs the options up, but for a few in the middle that it leaves in
//! place. Sweeping one option of each pair counts the ways to reach each state; the ways to
//! finish from it are the ways to reach its turned complement.

use super::{Island, Plan};
use crate::cover::{Cover, Entry};

/// Each way to choose among the middle options costs a pass over the last layer.
const MAX_MIDDLE_OPTIONS: usize = 64;

/// A symmetry of an island that is its own inverse.
pub(in crate::cover::sweep) struct HalfTurn {
    pub items: Vec<u32>,
    pub options: Vec<u32>,
}

impl HalfTurn {
    /// The cover's hinted symmetries that really are such symmetries of `island`.
    pub fn all(cover: &Cover, island: &Island) -> Vec<Self> {
        let hinted = cover.hints.symmetries.iter();
        let maps: Vec<Vec<u32>> = hinted.filter_map(|hint| item_map(island, hint)).collect();
        if maps.is_empty() || island.options.values().iter().any(|entry| entry.colour != 0) {
            return Vec::new();
        }
        maps.into_iter().filter_map(|items| Self::checked(island, items)).collect()
    }

    fn checked(island: &Island, items: Vec<u32>) -> Option<Self> {
        let mut options = vec![u32::MAX; island.options.len()];
        let (mut image, mut middle) = (Vec::new(), 0);
        for option in 0..options.len() as u32 {
            if options[option as usize] != u32::MAX {
                continue;
            }
            image.clear();
            image.extend(island.items(option).map(|item| Entry::from(items[item as usize])));
            image.sort_unstable();
            let holders = image.iter().map(|entry| &island.holders[entry.item]);
            let is_image = |&&other: &&u32| {
                options[other as usize] == u32::MAX && island.options[other] == image[..]
            };
            let &partner = holders.min_by_key(|holders| holders.len())?.iter().find(is_image)?;
            (options[option as usize], options[partner as usize]) = (partner, option);
            middle += usize::from(partner == option);
            if middle > MAX_MIDDLE_OPTIONS {
                return None;
            }
        }
        Some(Self { items, options })
    }

    /// The half of a sweep in `order`, if its last states determine their complements.
    pub fn plan(&self, island: &Island, order: Vec<u32>) -> Option<Plan> {
        let mut plan = Plan::new(island, order, Some(self));
        let exact = |&item: &u32| island.kind(item).exactly().is_some();
        if !plan.last_frontier(island).iter().all(exact) {
            return None;
        }
        // The join costs about as much as a few stages for each choice in the middle.
        let choices = middle_choices(island, plan.middle.as_ref()?)?.len() as f64;
        let last = super::power_of_two(f64::from(*plan.entropy.last()?).clamp(0.0, 900.0));
        plan.cost += (3.0 + choices / 2.0) * last;
        Some(plan)
    }
}

fn item_map(island: &Island, hint: &[u32]) -> Option<Vec<u32>> {
    let image =
        |&item: &u32| Some(island.cover_items.binary_search(hint.get(item as usize)?).ok()? as u32);
    let map: Vec<u32> = island.cover_items.iter().map(image).collect::<Option<_>>()?;
    let swaps = |(item, &image): (u32, &u32)| {
        map[image as usize] == item && island.kind(image) == island.kind(item)
    };
    (0..).zip(&map).all(swaps).then_some(map)
}

/// The sets of `middle` options that overfill no item, unless there are too many.
pub(in crate::cover::sweep) fn middle_choices(
    island: &Island,
    middle: &[u32],
) -> Option<Vec<Vec<u32>>> {
    let mut choices = vec![Vec::new()];
    for &option in middle {
        for earlier in 0..choices.len() {
            let uses = |item| {
                choices[earlier]
                    .iter()
                    .filter(|&&other| island.items(other).any(|i| i == item))
                    .count()
            };
            if island
                .items(option)
                .all(|item| Some(uses(item) as u32) < island.kind(item).exactly())
            {
                choices.push([&choices[earlier][..], &[option]].concat());
            }
        }
        if choices.len() > 2 * MAX_MIDDLE_OPTIONS {
            return None;
        }
    }
    Some(choices)
}
