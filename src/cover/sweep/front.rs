//! A sweep under way: how far it has come, its layout and its layer.
//!
//! Each step depends on the front alone, never on the threads or the clock, so a front that is
//! copied or restored takes the same steps again.

use super::balance::{self, Side};
use super::layer::{Layer, Pattern, Size};
use super::layout::Layout;
use super::plan::{Island, Plan};
use super::prune::dead_patterns;
use super::step::Step;
use crate::search::{Run, Stop};

/// The most steps between two stages that only move items.
const MOST_SHIFTS: u32 = 3;

/// A front without its states.
#[derive(Clone, Debug)]
pub(super) struct Course {
    /// The next stage.
    pub stage: u32,
    pub layout: Layout,
    /// The side that items have moved to since the last stage, and in how many steps. They do not
    /// move back before the next.
    filling: Option<(Side, u32)>,
    /// Stages in a row at which no dead state was found.
    fruitless: u32,
    /// A running mean of the keys merged in a step.
    pub keys_merged: u64,
}

pub(super) struct Front {
    pub course: Course,
    pub layer: Layer,
}

impl Course {
    pub fn new(stage: u32, layout: Layout) -> Self {
        Self { stage, layout, filling: None, fruitless: 0, keys_merged: 0 }
    }

    /// The side that items should move to before the next stage, if any.
    fn wanting(&self, island: &Island, size: Size) -> Option<Side> {
        let allowed = |&side: &Side| {
            self.filling.is_none_or(|(filling, shifts)| filling == side && shifts < MOST_SHIFTS)
        };
        balance::wanting(island, size).filter(allowed)
    }

    pub fn would_rebalance(&self, island: &Island, size: Size) -> bool {
        self.wanting(island, size).is_some()
    }

    fn rebalance(&mut self, island: &Island, size: Size) -> Option<Step> {
        let side = self.wanting(island, size)?;
        self.filling.get_or_insert((side, 0)).1 += 1;
        self.shift(island, side)
    }

    /// The step that moves a few items to `side`, if any can go.
    pub fn shift(&mut self, island: &Island, side: Side) -> Option<Step> {
        let moves = balance::shift(island, &mut self.layout, side);
        (!moves.is_empty()).then(|| Step::of_moves(self.layout.words(), &moves))
    }

    /// The step of the next stage.
    pub fn next_stage(&mut self, island: &Island, plan: &Plan, size: Size) -> Step {
        for &item in &plan.entering[self.stage] {
            balance::place(island, &mut self.layout, size, item, plan.ranks[item as usize]);
        }
        let step = Step::of_stage(island, plan, self.stage, &self.layout);
        plan.leaving[self.stage].iter().for_each(|&item| self.layout.remove(item));
        self.stage += 1;
        self.filling = None;
        step
    }

    /// Patterns of dead results of the stage just compiled into `step`.
    fn dead(&mut self, island: &Island, plan: &Plan, layer: &Layer, step: &Step) -> Vec<Pattern> {
        let resting = !self.stage.is_multiple_of(1 + self.fruitless / 2);
        if layer.size.states < island.tuning.prune_from || resting {
            return Vec::new();
        }
        let dead = dead_patterns(island, plan, self, layer.size, layer, step);
        self.fruitless = if dead.is_empty() { (self.fruitless + 1).min(14) } else { 0 };
        dead
    }
}

impl Front {
    pub fn start(counted: bool, run: &Run) -> Result<Self, Stop> {
        Ok(Self { course: Course::new(0, Layout::new()), layer: Layer::start(counted, run)? })
    }

    pub fn share(&self, run: &Run) -> Result<Self, Stop> {
        Ok(Self { course: self.course.clone(), layer: self.layer.share(run)? })
    }

    /// Whether the stages or the states have run out.
    pub fn is_finished(&self, plan: &Plan) -> bool {
        self.course.stage == plan.stage_count() || self.layer.size.states == 0
    }

    /// Takes one step, and returns it as well.
    pub fn advance(self, island: &Island, plan: &Plan, run: &Run) -> Result<(Self, Step), Stop> {
        let Self { mut course, layer } = self;
        let (step, dead) = match course.rebalance(island, layer.size) {
            Some(step) => (step, Vec::new()),
            None => {
                run.spend(layer.size.states)?;
                let step = course.next_stage(island, plan, layer.size);
                let dead = course.dead(island, plan, &layer, &step);
                (step, dead)
            }
        };
        let layer = layer.advance(&step, &dead, island.tuning.grain, run)?;
        course.keys_merged = (7 * course.keys_merged + layer.keys_merged) / 8;
        Ok((Self { course, layer }, step))
    }
}
