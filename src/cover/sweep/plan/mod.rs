//! What is settled before the first state: islands, the order of the items, and symmetry.

pub(super) mod colouring;
mod half_turn;
mod island;
mod order;
mod stages;

pub(super) use half_turn::HalfTurn;
pub(super) use island::{Island, Kind, islands, open_options};
pub(super) use stages::{Plan, logarithm, power_of_two};

use crate::cover::Cover;

/// An island with the plans that sweep it.
pub(super) struct Route {
    pub island: Island,
    /// The best plan that sweeps all of it.
    pub whole: Plan,
    /// A cheaper plan that stops halfway, for counting.
    pub half: Option<Plan>,
}

impl Route {
    /// Tries more orders only while the sweep looks dearer than the trying.
    pub fn new(cover: &Cover, island: Island) -> Self {
        let positions = island.positions(cover);
        let effort = island.options.total() as f64;
        let priced = |order| Plan::new(&island, order, None);
        let mut plans = vec![priced(order::straight(&island, &positions))];
        let add = |plans: &mut Vec<Plan>, orders: Vec<Vec<u32>>| {
            for order in orders {
                plans.push(priced(order));
                plans.sort_by(|a, b| a.cost.total_cmp(&b.cost));
                plans.truncate(3);
            }
        };
        if island.tuning.at_stake(&plans[0]) > 20.0 * effort {
            add(&mut plans, order::slanted(&island, &positions));
        }
        let graph_effort = order::Neighbours::cost(&island);
        if island.tuning.at_stake(&plans[0]) > 30.0 * graph_effort && graph_effort < 1e8 {
            add(&mut plans, order::Neighbours::new(&island, positions.len()).orders());
        }

        let mut half = None;
        if island.tuning.at_stake(&plans[0]) > 15.0 * effort && plans[0].cost < 1e20 {
            let turns = HalfTurn::all(cover, &island);
            let halves = turns.iter().flat_map(|turn| {
                plans.iter().filter_map(|plan| turn.plan(&island, plan.order.clone()))
            });
            half = halves.min_by(|a, b| a.cost.total_cmp(&b.cost));
        }
        let whole = plans.swap_remove(0);
        let half = half.filter(|half| half.cost < whole.cost * island.tuning.planning_zeal);
        Self { island, whole, half }
    }

    /// The plan that counting follows.
    pub fn counting(&self) -> &Plan {
        self.half.as_ref().unwrap_or(&self.whole)
    }

    /// The whole sweep from the other end: the items in the opposite order.
    pub fn backwards(&self) -> Plan {
        let Self { island, whole, .. } = self;
        let mut order = whole.order.clone();
        order.reverse();
        // Items that span most of the sweep, such as a piece's supply, stay last.
        let span = |item: u32| {
            let stages = island.holders[item].iter().map(|&option| whole.stage_of[option as usize]);
            stages.clone().max().unwrap_or(0) - stages.min().unwrap_or(0)
        };
        let is_pivot = |item: u32| {
            let is_first = |&option: &u32| {
                island
                    .items(option)
                    .all(|other| whole.ranks[other as usize] >= whole.ranks[item as usize])
            };
            island.holders[item].iter().any(is_first)
        };
        order.sort_by_cached_key(|&item| {
            !is_pivot(item) && 4 * span(item) > 3 * whole.stage_count()
        });
        Plan::new(island, order, None)
    }
}
