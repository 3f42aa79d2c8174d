//! How large a sweep may get, from the shape of its frontiers alone.

use super::stages::Stages;
use crate::families::routes::model::Rules;

/// The nanoseconds for each choice of a block, and for each choice of a state.
const BLOCK_WORK: f64 = 40.0;
const PLANAR_STATE_WORK: f64 = 1.0;
const STATE_WORK: f64 = 15.0;

/// Each figure is a rough upper bound. Where few states lead to a route it may be far too high.
pub(in crate::families::routes) struct Forecast {
    /// The vertices of the widest frontier.
    pub width: usize,
    /// Of all layers, and of the largest.
    pub states: f64,
    pub peak_states: f64,
    /// In nanoseconds.
    pub work: f64,
    /// The same before each level.
    pub(super) work_before: Vec<f64>,
    /// By how many times the figures may be too high.
    pub doubt: f64,
    pub is_planar: bool,
}

impl Forecast {
    pub(super) fn new(rules: &Rules, stages: &Stages, is_planar: bool) -> Self {
        let (graph, mut work_before) = (&rules.graph, Vec::with_capacity(stages.all.len()));
        let mut taken = vec![0u32; graph.len()];
        let (mut all_states, mut peak_states, mut work, mut choices) = (1.0, 1.0f64, 0.0, 1.0);
        // A route of so many edges is taken to have no more pieces behind the frontier than a third of them.
        let longest = *rules.lengths.end();
        for (level, stage) in stages.all.iter().enumerate() {
            graph.neighbours(stage.vertex).iter().for_each(|&next| taken[next as usize] += 1);
            // The high parts that have each number of ends.
            let mut highs = vec![0.0; stage.list.len() + 1];
            highs[0] = 1.0;
            for &vertex in &stage.list {
                let inside = taken.get(vertex as usize).map_or(2, |&inside| inside as usize);
                let outside =
                    taken.get(vertex as usize).map_or(2, |_| graph.degree(vertex) - inside);
                let others = if inside >= 2 && outside >= 2 { 2.0 } else { 1.0 };
                let ends =
                    f64::from(u8::from(outside > 0)) * if stages.is_directed { 1.4 } else { 1.0 };
                for count in (0..highs.len()).rev() {
                    highs[count] = highs[count] * others
                        + if count > 0 { highs[count - 1] * ends } else { 0.0 };
                }
            }
            let (mut links, mut blocks, mut states) = (1.0, 0.0, 0.0);
            for (pairs, highs) in
                highs.iter().step_by(2).enumerate().take(2 + (longest / 3).min(level + 1))
            {
                (blocks, states) = (blocks + highs, states + highs * links);
                let ways = (2 * pairs + 1) as f64;
                links *= if is_planar { 2.0 * ways / (pairs + 2) as f64 } else { ways };
            }
            let later = f64::from(stage.heads.count_ones());
            choices = (choices + 1.0 + later * (later + 1.0) / 6.0) / 2.0;
            let each = if is_planar { PLANAR_STATE_WORK } else { STATE_WORK };
            (all_states, peak_states) = (all_states + states, peak_states.max(states));
            work_before.push(work);
            work += choices * (BLOCK_WORK * blocks + each * states);
        }
        let doubt = match (is_planar, rules.is_hamiltonian) {
            _ if stages.lengths.is_some() => 1e9,
            _ if stages.is_directed => 1e6,
            (true, false) => 10.0,
            (true, true) => 30.0,
            (false, false) => 1e3,
            (false, true) => 1e5,
        };
        Self {
            width: stages.width,
            states: all_states,
            peak_states,
            work,
            work_before,
            doubt,
            is_planar,
        }
    }

    /// The nanoseconds that a step took, from its blocks and states.
    pub fn work_of(&self, blocks: usize, states: usize) -> f64 {
        let each = if self.is_planar { PLANAR_STATE_WORK } else { STATE_WORK };
        2.5 * (BLOCK_WORK * blocks as f64 + each * states as f64)
    }
}
