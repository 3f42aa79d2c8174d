//! What a sweep will cost, and roughly what it will find.
//!
//! Finding which states are reached is far cheaper than counting the ways to reach them, so a
//! probe does that for as long as its effort lasts. The rest is extrapolated along the plan's
//! entropy, at the slope the probe saw.

use super::front::{Course, Front};
use super::layer::{KeyTable, Size};
use super::layout::Layout;
use super::plan::{Island, Plan, Route, logarithm, power_of_two};
use super::step::apply;
use crate::search::{Random, Run, Stop};

/// What a sweep is expected to cost.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Forecast {
    /// The states of all stages together: what `Run::nodes` will show after `count`.
    pub states: f64,
    /// The states of the largest step.
    pub peak_states: f64,
    /// The most memory held at once.
    pub peak_bytes: f64,
    /// Roughly the nanoseconds of one thread of a present-day processor; never from a clock.
    pub work: f64,
    /// An unbiased estimate of the count, as its natural logarithm; minus infinity if none was seen.
    pub ln_answers: f64,
    /// Whether the probe was the whole sweep, so that the states are exact.
    pub exact: bool,
}

/// Nanoseconds for each stage, each key merged, each block, and each limb of each state.
const STAGE_WORK: f64 = 1500.0;
const KEY_WORK: f64 = 4.0;
const BLOCK_WORK: f64 = 400.0;
const LIMB_WORK: f64 = 1.3;

impl Forecast {
    /// The forecast of a sweep with nothing to do.
    pub(super) const NOTHING: Self = Self {
        states: 0.0,
        peak_states: 0.0,
        peak_bytes: 0.0,
        work: 0.0,
        ln_answers: 0.0,
        exact: true,
    };

    /// Adds an island.
    pub(super) fn add(
        &mut self,
        route: &Route,
        run: &Run,
        beam: usize,
        random: &mut Random,
    ) -> Result<(), Stop> {
        let log_answers = log_answers(&route.island, &route.whole, run, beam, random)?;
        self.ln_answers += log_answers * std::f64::consts::LN_2;
        let plan = route.counting();
        let bits_per_stage = log_answers.max(0.0) / f64::from(route.whole.stage_count());
        let limbs = |stage: u32| (bits_per_stage * f64::from(stage) / 64.0).floor() + 1.0;
        let effort = 50.0 * beam as f64 * f64::from(route.whole.stage_count());

        let mut front = Front::start(false, run)?;
        let (mut spent, mut seen) = (0.0, Vec::new());
        while !front.is_finished(plan) && (spent < effort || seen.is_empty()) {
            let (stage, before) = (front.course.stage, front.layer.size.states as f64);
            if front.layer.bytes() > 64 << 20 {
                break;
            }
            front = front.advance(&route.island, plan, run)?.0;
            let layer = &front.layer;
            let probing =
                KEY_WORK * layer.keys_merged as f64 + BLOCK_WORK * layer.size.blocks as f64;
            spent += probing;
            self.include(layer.size.states as f64, probing, layer.bytes() as f64, limbs(stage));
            if front.course.stage > stage {
                self.states += before;
                seen.push(Seen {
                    states: layer.size.states as f64,
                    probing,
                    bytes: layer.bytes() as f64,
                });
            }
        }
        if front.is_finished(plan) {
            return Ok(());
        }

        self.exact = false;
        let recent = seen.len().saturating_sub(8)..seen.len();
        let mean = |figure: &dyn Fn(usize) -> f64| {
            recent.clone().map(figure).sum::<f64>() / recent.len() as f64
        };
        let (log_states, entropy) =
            (mean(&|at| logarithm(seen[at].states)), mean(&|at| plan.entropy[at].into()));
        let slope = (log_states / entropy.max(1.0)).clamp(0.3, 1.3);
        let (states_seen, probing, bytes) =
            (power_of_two(log_states), mean(&|at| seen[at].probing), mean(&|at| seen[at].bytes));
        for stage in front.course.stage..plan.stage_count() {
            let exponent = log_states + slope * (f64::from(plan.entropy[stage as usize]) - entropy);
            let states = power_of_two(exponent.clamp(0.0, 900.0));
            // Shapes and blocks grow more slowly than the states.
            let growth =
                power_of_two((0.85 * logarithm(states / states_seen) + 64.0).clamp(0.0, 900.0))
                    / power_of_two(64.0);
            self.states += states;
            self.include(states, probing * growth, bytes * growth, limbs(stage));
        }
        Ok(())
    }

    fn include(&mut self, states: f64, probing: f64, shape_bytes: f64, limbs: f64) {
        self.peak_states = self.peak_states.max(states);
        self.peak_bytes = self.peak_bytes.max(1.5 * (shape_bytes + 8.0 * limbs * states));
        self.work += STAGE_WORK + probing + LIMB_WORK * limbs * states;
    }
}

/// What the probe saw after a stage.
struct Seen {
    states: f64,
    probing: f64,
    bytes: f64,
}

/// The binary logarithm of an unbiased estimate of the count, from a sweep that keeps about `beam`
/// states. A light state survives with a chance in proportion to its ways, and is made heavier.
fn log_answers(
    island: &Island,
    plan: &Plan,
    run: &Run,
    beam: usize,
    random: &mut Random,
) -> Result<f64, Stop> {
    let mut course = Course::new(0, Layout::new());
    let (mut keys, mut weights) = (KeyTable::new(1, 1), vec![1.0]);
    keys.insert(&[0]);
    let mut logarithm_so_far = 0.0;
    while course.stage < plan.stage_count() {
        run.check()?;
        let step = course.next_stage(island, plan, Size::default());
        let (mut next_keys, mut next_weights) =
            (KeyTable::new(step.words, weights.len()), Vec::new());
        let mut result = vec![0; step.words];
        let light = if weights.len() > beam { 1.0 / beam as f64 } else { 0.0 };
        let mut turn = random.unit() * light;
        for (number, &weight) in weights.iter().enumerate() {
            if weight < light {
                turn -= weight;
                if turn >= 0.0 {
                    continue;
                }
                turn += light;
            }
            for rule in step.rules() {
                if apply(rule, keys.key(number), &mut result) {
                    let next = next_keys.insert(&result);
                    next_weights.resize(next_keys.len(), 0.0);
                    next_weights[next] += f64::max(weight, light);
                }
            }
        }
        let total: f64 = next_weights.iter().sum();
        if total == 0.0 {
            return Ok(f64::NEG_INFINITY);
        }
        next_weights.iter_mut().for_each(|weight| *weight /= total);
        logarithm_so_far += exact_logarithm(total);
        (keys, weights) = (next_keys, next_weights);
    }
    Ok(logarithm_so_far)
}

/// `log2(value)` by repeated squaring, which every machine rounds alike.
fn exact_logarithm(value: f64) -> f64 {
    let mut whole = (value.to_bits() >> 52) as f64 - 1023.0;
    let mut rest = f64::from_bits(value.to_bits() << 12 >> 12 | 1023 << 52);
    let mut digit = 1.0;
    for _ in 0..50 {
        (rest, digit) = (rest * rest, digit / 2.0);
        if rest >= 2.0 {
            (rest, whole) = (rest / 2.0, whole + digit);
        }
    }
    whole
}
