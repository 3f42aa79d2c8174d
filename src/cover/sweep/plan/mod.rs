//! What is settled before the first state: components, the order of the items, and symmetry.

pub(super) mod colouring;
mod component;
mod half_turn;
mod order;
mod stages;

use std::sync::Arc;

use component::open_options;
pub(super) use component::{Component, Kind, options_by_component};
pub(super) use half_turn::HalfTurn;
pub(super) use stages::{BEYOND, Plan};
pub(in crate::cover) use stages::{logarithm, power_of_two};

use super::tuning::Tuning;
use crate::cover::Cover;
use crate::search::sort::SharedSort;

/// The plans that sweep one component.
pub(super) struct Plans {
    /// The best plan that sweeps all of it.
    pub whole: Arc<Plan>,
    /// A cheaper plan that stops halfway, for counting.
    half: Option<Arc<Plan>>,
}

impl Plans {
    /// Tries more orders only while the sweep looks dearer than the trying.
    pub fn new(cover: &Cover, component: Component) -> Self {
        let (positions, component) = (component.positions(cover), Arc::new(component));
        let effort = component.options.total() as f64;
        let priced = |order| Plan::new(&component, order, None);
        let mut plans = vec![priced(order::straight(&component, &positions))];
        let add = |plans: &mut Vec<Plan>, orders: Vec<Vec<u32>>| {
            for order in orders {
                plans.push(priced(order));
                plans.shared_sort_by(|a, b| a.cost.total_cmp(&b.cost));
                plans.truncate(3);
            }
        };
        if component.tuning.most_saved(&plans[0]) > 20.0 * effort {
            add(&mut plans, order::slanted(&component, &positions));
        }
        let graph_effort = order::Neighbours::cost(&component);
        if component.tuning.most_saved(&plans[0]) > 30.0 * graph_effort && graph_effort < 1e8 {
            add(&mut plans, order::Neighbours::new(&component, positions.len()).orders());
        }

        let mut half = None;
        if component.tuning.most_saved(&plans[0]) > 15.0 * effort && plans[0].cost < 1e20 {
            let turns = HalfTurn::all(cover, &component);
            let halves = turns.iter().flat_map(|turn| {
                plans.iter().filter_map(|plan| turn.plan(&component, plan.order.clone()))
            });
            half = halves.min_by(|a, b| a.cost.total_cmp(&b.cost));
        }
        let whole = plans.swap_remove(0);
        let half = half.filter(|half| half.cost < whole.cost * component.tuning.planning_effort);
        Self { whole: Arc::new(whole), half: half.map(Arc::new) }
    }

    /// The plan that counting follows.
    pub fn counting(&self) -> &Arc<Plan> {
        self.half.as_ref().unwrap_or(&self.whole)
    }

    /// The whole sweep from the other end: the items in the opposite order.
    pub fn backwards(&self) -> Arc<Plan> {
        let (whole, component) = (&self.whole, &self.whole.component);
        let mut order = whole.order.clone();
        order.reverse();
        // Items that span most of the sweep, such as a piece's supply, stay last.
        let span = |item: u32| {
            let stages =
                component.holders[item].iter().map(|&option| whole.stage_of[option as usize]);
            stages.clone().max().unwrap_or(0) - stages.min().unwrap_or(0)
        };
        let is_pivot = |item: u32| {
            let is_first = |&option: &u32| {
                component
                    .items(option)
                    .all(|other| whole.ranks[other as usize] >= whole.ranks[item as usize])
            };
            component.holders[item].iter().any(is_first)
        };
        order.sort_by_cached_key(|&item| {
            !is_pivot(item) && 4 * span(item) > 3 * whole.stage_count()
        });
        Arc::new(Plan::new(component, order, None))
    }
}

/// One plan for all the `components` of `cover`, each after the other.
pub(super) fn joined(cover: &Cover, components: &[Plans], tuning: Tuning) -> Arc<Plan> {
    if let [only] = components {
        return Arc::clone(&only.whole);
    }
    let (mut numbers, mut order) = (vec![u32::MAX; cover.item_count()], Vec::new());
    let all = Arc::new(Component::new(cover, open_options(cover), &mut numbers, tuning));
    for Plans { whole, .. } in components {
        let cover_items =
            whole.order.iter().map(|&item| whole.component.cover_items[item as usize]);
        order.extend(cover_items.map(|item| numbers[item as usize]));
    }
    Arc::new(Plan::new(&all, order, None))
}
