//! A sweep under way: how far it has come, its layout and its layer.
//!
//! Each step depends on the sweeper alone, never on the threads or the clock, so a sweeper that is
//! copied or restored takes the same steps again.

use std::sync::Arc;

use super::balance;
use super::layer::{Codec, Form, Layer, Pattern, Size};
use super::layout::{Layout, Side};
use super::plan::Plan;
use super::prune::{dead_patterns, sample};
use super::step::Step;
use super::tuning::Tuning;
use super::weights::Weights;
use crate::search::{Run, Stop};

/// The most steps between two stages that only move items.
const MOST_SHIFTS: u32 = 3;

/// A sweeper without its states.
#[derive(Clone)]
pub(super) struct Progress {
    pub plan: Arc<Plan>,
    /// The next stage.
    pub stage: u32,
    pub layout: Layout,
    pub weights: Option<Arc<Weights>>,
    /// The side that items have moved to since the last stage, and in how many steps. They do not
    /// move back before the next.
    shifting: Option<(Side, u32)>,
    /// Stages in a row at which no dead state was found.
    misses: u32,
    /// A running mean of the keys merged in a step.
    pub keys_merged: u64,
}

pub(super) struct Sweeper {
    pub progress: Progress,
    pub layer: Layer,
}

impl Progress {
    pub fn start(plan: &Arc<Plan>) -> Self {
        Self::new(Arc::clone(plan), 0, Layout::new(0))
    }

    pub fn new(plan: Arc<Plan>, stage: u32, layout: Layout) -> Self {
        Self { plan, stage, layout, weights: None, shifting: None, misses: 0, keys_merged: 0 }
    }

    pub fn tuning(&self) -> &Tuning {
        &self.plan.component.tuning
    }

    /// Whether it has come to the end of half a sweep.
    pub fn awaits_a_join(&self) -> bool {
        self.plan.turn.is_some() && self.stage == self.plan.stage_count()
    }

    /// What each state has, in a sweep that counts.
    fn form(&self, run: &Run) -> Form {
        let plain = run.modulus().map_or(Form::Whole, |modulus| Form::Residue { modulus, len: 1 });
        self.weights.as_ref().map_or(plain, |weights| weights.form())
    }

    pub fn codec(&self, run: &Run) -> Codec {
        Codec { high_words: self.layout.words() - 1, form: self.form(run) }
    }

    /// The side that items should move to before the next stage, if any.
    pub fn short_side(&self, size: Size) -> Option<Side> {
        let allowed = |&side: &Side| {
            self.shifting.is_none_or(|(shifting, shifts)| shifting == side && shifts < MOST_SHIFTS)
        };
        balance::short_side(&self.plan.component, size).filter(allowed)
    }

    pub fn rebalance(&mut self, size: Size) -> Option<Step> {
        let side = self.short_side(size)?;
        self.shifting.get_or_insert((side, 0)).1 += 1;
        self.shift(side)
    }

    /// The step that moves a few items to `side`, if any can go.
    pub fn shift(&mut self, side: Side) -> Option<Step> {
        let moves = balance::shift(&self.plan.component, &mut self.layout, side);
        (!moves.is_empty()).then(|| Step::of_moves(self.layout.words(), &moves))
    }

    /// The step of the next stage.
    pub fn next_stage(&mut self, size: Size) -> Step {
        let plan = &self.plan;
        for &item in &plan.entering[self.stage] {
            balance::place(
                &plan.component,
                &mut self.layout,
                size,
                item,
                plan.ranks[item as usize],
            );
        }
        let mut step = Step::of_stage(plan, self.stage, &self.layout);
        self.weights.iter().for_each(|weights| weights.attach(&plan.component, &mut step));
        plan.leaving[self.stage].iter().for_each(|&item| self.layout.remove(item));
        self.stage += 1;
        self.shifting = None;
        step
    }

    /// Patterns of dead results of the stage just compiled into `step`.
    fn dead(&mut self, layer: &Layer, step: &Step) -> Vec<Pattern> {
        let skipped = !self.stage.is_multiple_of(1 + self.misses / 2);
        if layer.size.states < self.tuning().prune_from || skipped {
            return Vec::new();
        }
        let dead = dead_patterns(self, &sample(layer, step, layer.size, 1), step);
        self.misses = if dead.is_empty() { (self.misses + 1).min(14) } else { 0 };
        dead
    }
}

impl Sweeper {
    /// If it is `counted`, its counts are modulo the run's modulus.
    pub fn start(plan: &Arc<Plan>, counted: bool, run: &Run) -> Result<Self, Stop> {
        let progress = Progress::start(plan);
        Ok(Self { layer: Layer::start(1, counted.then(|| progress.form(run)), run)?, progress })
    }

    pub fn weighted(plan: &Arc<Plan>, weights: &Arc<Weights>, run: &Run) -> Result<Self, Stop> {
        let progress = Progress::new(Arc::clone(plan), 0, Layout::new(weights.key_words()));
        let progress = Progress { weights: Some(Arc::clone(weights)), ..progress };
        Ok(Self {
            progress,
            layer: Layer::start(1 + weights.key_words(), Some(weights.form()), run)?,
        })
    }

    pub fn share(&self, run: &Run) -> Result<Self, Stop> {
        Ok(Self { progress: self.progress.clone(), layer: self.layer.share(run)? })
    }

    /// Whether the stages or the states have run out.
    pub fn is_finished(&self) -> bool {
        self.progress.stage == self.progress.plan.stage_count() || self.layer.size.states == 0
    }

    /// Takes one step, and returns it as well.
    pub fn advance(self, run: &Run) -> Result<(Self, Step), Stop> {
        let Self { mut progress, layer } = self;
        let (step, dead) = match progress.rebalance(layer.size) {
            Some(step) => (step, Vec::new()),
            None => {
                run.spend(layer.size.states)?;
                let step = progress.next_stage(layer.size);
                let dead = progress.dead(&layer, &step);
                (step, dead)
            }
        };
        let layer = layer.advance(&step, &dead, progress.tuning().grain, run)?;
        progress.keys_merged = (7 * progress.keys_merged + layer.keys_merged) / 8;
        Ok((Self { progress, layer }, step))
    }
}
