//! An estimate of the count, from a sweep that drops most of its states.
//!
//! Invariant: a state's expected weight is its share of the ways, whichever states were dropped.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::layer::{KeyTable, Size};
use super::plan::{Kind, Plan, power_of_two};
use super::step::apply;
use super::sweeper::Progress;
use crate::search::{Random, Run, Stop};

/// The binary logarithm of an unbiased estimate of the count, from a sweep that keeps about `beam`
/// states. A light state survives with a chance proportional to its importance, and is made heavier.
pub(super) fn log_answers(
    plan: &Arc<Plan>,
    run: &Run,
    beam: usize,
    random: &mut Random,
) -> Result<f64, Stop> {
    let mut progress = Progress::start(plan);
    let (mut keys, mut weights) = (KeyTable::new(1, 1), vec![1.0]);
    keys.insert(&[0]);
    let mut logarithm_so_far = 0.0;
    while progress.stage < plan.stage_count() {
        run.check()?;
        let (importances, light) = if weights.len() > beam {
            let importances = importances(&progress, logarithm_so_far, &keys, &weights);
            let light = importances.iter().sum::<f64>() / beam as f64;
            (importances, light)
        } else {
            (weights.clone(), 0.0)
        };
        let step = progress.next_stage(Size::default());
        let (mut next_keys, mut next_weights) =
            (KeyTable::new(step.words, weights.len()), Vec::new());
        let mut result = vec![0; step.words];
        let mut turn = random.unit() * light;
        for (number, (&weight, importance)) in weights.iter().zip(importances).enumerate() {
            if importance < light {
                turn -= importance;
                if turn >= 0.0 {
                    continue;
                }
                turn += light;
            }
            let weight = if importance < light { weight * light / importance } else { weight };
            for rule in step.rules() {
                if apply(rule, keys.key(number), &mut result) {
                    let next = next_keys.insert(&result);
                    next_weights.resize(next_keys.len(), 0.0);
                    next_weights[next] += weight;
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

/// Guesses what each state will add to the count. A bad guess costs precision, and never bias.
fn importances(progress: &Progress, log_ways: f64, keys: &KeyTable, weights: &[f64]) -> Vec<f64> {
    let mut counters = vec![0; progress.layout.words()];
    for &(item, field) in progress.layout.fields() {
        if matches!(progress.plan.component.kind(item), Kind::Counter(_)) {
            counters[field.word] |= field.mask();
        }
    }
    let words = |number| keys.key(number).iter().zip(&counters);
    // A state that has covered more items ahead has more ways behind it, and fewer before it.
    let covered =
        |number| words(number).map(|(word, mask)| (word & !mask).count_ones()).sum::<u32>();
    let fewest = (0..weights.len()).map(covered).min().unwrap_or(0);
    let bits_per_stage = (log_ways / f64::from(progress.stage.max(1))).clamp(0.0, 1.5);
    let cost =
        |number| power_of_two((bits_per_stage * f64::from(covered(number) - fewest)).min(40.0));
    let mut importances: Vec<f64> =
        weights.iter().enumerate().map(|(at, weight)| weight / cost(at)).collect();
    if counters.iter().all(|&mask| mask == 0) {
        return importances;
    }
    // Spending a supply early gives the most ways so far and few later, so each state of the
    // counters keeps a share of the beam.
    let supply =
        |number| words(number).fold(0u64, |all, (word, mask)| all.rotate_left(29) ^ word & mask);
    let mut totals: FxHashMap<u64, f64> = FxHashMap::default();
    for (at, importance) in importances.iter().enumerate() {
        *totals.entry(supply(at)).or_default() += importance;
    }
    for (at, importance) in importances.iter_mut().enumerate() {
        let root = totals[&supply(at)].max(f64::MIN_POSITIVE).sqrt();
        *importance /= root * root.sqrt();
    }
    importances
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
