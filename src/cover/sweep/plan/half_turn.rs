//! Symmetries that let a sweep stop halfway.
//!
//! A symmetry of order two pairs the options up, but for a few in the middle that it leaves in
//! place. Sweeping one option of each pair counts the ways to reach each state; the ways to
//! finish from it are the ways to reach its turned complement.

use std::sync::Arc;

use super::{Component, Kind, Plan};
use crate::cover::{Cover, Entry};

/// Each way to choose among the middle options costs a pass over the last layer.
const MAX_MIDDLE_OPTIONS: usize = 64;

/// A symmetry of a component that is its own inverse.
#[derive(Clone)]
pub(in crate::cover::sweep) struct HalfTurn {
    pub items: Vec<u32>,
    pub options: Vec<u32>,
    /// The options it leaves in place.
    pub middle: Vec<u32>,
}

impl HalfTurn {
    /// The cover's hinted symmetries that really are such symmetries of `component`.
    pub fn all(cover: &Cover, component: &Component) -> Vec<Self> {
        let within = |hint: &Vec<u32>| {
            let image =
                |&item: &u32| component.cover_items.binary_search(hint.get(item as usize)?).ok();
            Self::new(
                component,
                component
                    .cover_items
                    .iter()
                    .map(|item| Some(image(item)? as u32))
                    .collect::<Option<_>>()?,
            )
        };
        cover.hints.symmetries.iter().filter_map(within).collect()
    }

    /// `None` unless mapping each item to `items[item]` is such a symmetry.
    pub fn new(component: &Component, items: Vec<u32>) -> Option<Self> {
        let swaps = |(item, &image): (u32, &u32)| {
            items.get(image as usize) == Some(&item)
                && component.kind(image) == component.kind(item)
        };
        let coloured = component.kinds.iter().any(|kind| matches!(kind, Kind::Colours(_)));
        if coloured || items.len() != component.item_count() || !(0..).zip(&items).all(swaps) {
            return None;
        }
        let mut options = vec![u32::MAX; component.options.len()];
        let (mut image, mut middle) = (Vec::new(), Vec::new());
        for option in 0..options.len() as u32 {
            if options[option as usize] != u32::MAX {
                continue;
            }
            image.clear();
            image.extend(component.items(option).map(|item| Entry::from(items[item as usize])));
            image.sort_unstable();
            let holders = image.iter().map(|entry| &component.holders[entry.item]);
            let is_image = |&&other: &&u32| {
                options[other as usize] == u32::MAX && component.options[other] == image[..]
            };
            let &partner = holders.min_by_key(|holders| holders.len())?.iter().find(is_image)?;
            (options[option as usize], options[partner as usize]) = (partner, option);
            middle.extend((partner == option).then_some(option));
            if middle.len() > MAX_MIDDLE_OPTIONS {
                return None;
            }
        }
        Some(Self { items, options, middle })
    }

    /// The half of a sweep in `order`, if its last states determine their complements.
    pub fn plan(&self, component: &Arc<Component>, order: Vec<u32>) -> Option<Plan> {
        let choices = self.middle_choices(component)?.len() as f64;
        let mut plan = Plan::new(component, order, Some(self));
        let exact = |&item: &u32| component.kind(item).exactly().is_some();
        if !plan.frontier(plan.stage_count()).iter().all(exact) {
            return None;
        }
        // The join costs about as much as a few stages for each choice in the middle.
        let last = super::power_of_two(f64::from(*plan.entropy.last()?));
        plan.cost += (3.0 + choices / 2.0) * last;
        Some(plan)
    }

    /// The sets of middle options that overfill no item, unless there are too many.
    pub fn middle_choices(&self, component: &Component) -> Option<Vec<Vec<u32>>> {
        let mut choices = vec![Vec::new()];
        for &option in &self.middle {
            for earlier in 0..choices.len() {
                let held = choices[earlier].iter().flat_map(|&other| component.items(other));
                let uses = |item| held.clone().filter(|&other| other == item).count() as u32;
                if component
                    .items(option)
                    .all(|item| Some(uses(item)) < component.kind(item).exactly())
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
}
