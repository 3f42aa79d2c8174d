//! What is settled before the first state: islands, the order of the items, and symmetry.

pub(super) mod colouring;
mod half_turn;
mod island;
mod order;
mod stages;

pub(super) use half_turn::{HalfTurn, middle_choices};
pub(super) use island::{Island, Kind, islands, open_options};
pub(super) use stages::{Plan, logarithm, power_of_two};

use crate::cover::Cover;

/// An island with the plans that sweep it.
pub(super) struct Route {
    pub island: Island,
    /// The best plan that sweeps all of it.
    pub whole: Plan,
    /// A cheaper plan that stops halfway, for counting.
    pub half: Option<(Plan, HalfTurn)>,
}

impl Route {
    /// Tries more orders only while the sweep looks dearer than the trying.
    pub fn new(cover: &Cover, island: Island) -> Self {
        let positions = island.positions(cover);
        let effort = island.options.values().len() as f64;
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

        let mut half: Option<(Plan, HalfTurn)> = None;
        if island.tuning.at_stake(&plans[0]) > 15.0 * effort && plans[0].cost < 1e20 {
            for turn in HalfTurn::all(cover, &island) {
                let best = half.as_ref().map_or(plans[0].cost, |(plan, _)| plan.cost);
                let halves = plans.iter().filter_map(|plan| turn.plan(&island, plan.order.clone()));
                match halves.min_by(|a, b| a.cost.total_cmp(&b.cost)) {
                    Some(plan) if plan.cost < best * island.tuning.planning_zeal => {
                        half = Some((plan, turn))
                    }
                    _ => {}
                }
            }
        }
        let whole = plans.swap_remove(0);
        Self { island, whole, half }
    }

    /// The plan that counting follows.
    pub fn counting(&self) -> &Plan {
        self.half.as_ref().map_or(&self.whole, |(plan, _)| plan)
    }
}
