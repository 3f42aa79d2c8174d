//! Counting by a score, in one sweep of each component.

use std::sync::Arc;

use super::count;
use super::layer::Layer;
use super::plan::{Plan, Plans, power_of_two};
use super::stored::Stored;
use super::sweeper::Progress;
use super::weights::{Carry, Weights};
use crate::search::run::Threshold;
use crate::search::run::wire::from_limbs;
use crate::search::{Histogram, Rule, Run, Scores, Stop, histogram_bytes};

/// With larger weights than this, most of a series may be zeros.
const SMALL_WEIGHT: Threshold<i64> = Threshold { full: 64, miniature: 2 };

pub(super) fn tally(components: &[Plans], scores: &Scores, run: &Run) -> Result<Histogram, Stop> {
    let Scores { values, rule } = scores;
    let are_small = values.iter().all(|value| value.abs() <= SMALL_WEIGHT.at(run.scale()));
    let weights = |carry| Arc::new(Weights { values: values.clone(), carry });
    let series = (are_small && matches!(rule, Rule::Sum { .. })).then(|| weights(Carry::Series));
    let in_key = weights(Carry::InKey(rule.clone()));
    let finish = |progress: &Progress, stored: &Stored| histogram(progress, stored, rule, run);
    let mut product = Histogram::from([(0.into(), 1u32.into())]);
    for plans in components {
        let by_series =
            |series: &Arc<Weights>| count::weighted(plan(plans, series), series, run, &finish);
        let may_spill = run.scratch_folder().is_some();
        let own = match series.as_ref().map(by_series) {
            Some(own) if !(may_spill && matches!(own, Err(Stop::Memory { .. }))) => own?,
            _ => count::weighted(&plans.whole, &in_key, run, &finish)?,
        };
        product = rule.product(&product, &run.sum_histograms(own)?, run)?;
        if product.is_empty() {
            break;
        }
    }
    Ok(product)
}

/// Half a sweep, if its two halves weigh alike and multiplying their series costs less than the other half.
fn plan<'a>(plans: &'a Plans, weights: &Weights) -> &'a Arc<Plan> {
    /// The stages that make a count one limb longer, and the products that cost as one addition of series.
    const STAGES_OF_A_LIMB: f64 = 160.0;
    const PRODUCTS: f64 = 12.0;

    let (whole, half) = (&plans.whole, plans.counting());
    let (component, stages) = (&whole.component, f64::from(whole.stage_count()));
    if !half.turn.as_ref().is_some_and(|turn| weights.are_kept_by(turn, component)) {
        return whole;
    }
    let options = 0..component.options.len() as u32;
    let heaviest = options.map(|option| weights.of(component, option).abs()).max().unwrap_or(0);
    let size = component.options.total() as f64 / component.options.len() as f64;
    let sums = heaviest as f64 * stages / size;
    let last = power_of_two(half.entropy_before(half.stage_count()).into());
    let join = last * sums * (1.0 + stages / STAGES_OF_A_LIMB) / PRODUCTS;
    if half.cost + join < whole.cost || sums < PRODUCTS { half } else { whole }
}

fn histogram(
    progress: &Progress,
    stored: &Stored,
    rule: &Rule,
    run: &Run,
) -> Result<Histogram, Stop> {
    if let Some(products) = stored.join(progress, run)? {
        return Ok(products.histogram());
    }
    let (mut histogram, mut memory) = (Histogram::new(), run.reserve(0)?);
    let key_words = progress.weights.as_ref().map_or(0, |weights| weights.key_words());
    let mut add = |layer: &Layer| {
        for (at, block) in layer.blocks.iter().enumerate() {
            let counts = layer.counts(at);
            let in_key =
                if key_words > 0 { rule.score(&layer.high(at)[..key_words]) } else { 0.into() };
            for (first, series) in (0..layer.lows(at).len()).map(|place| counts.series(place)) {
                let numbers =
                    (block.shift + first..).zip(series.chunks(counts.limbs()).map(from_limbs));
                for (sum, count) in numbers.filter(|(_, count)| count.bits() > 0) {
                    *histogram.entry(&in_key + sum).or_default() += count;
                }
            }
            memory.resize(histogram_bytes(&histogram))?;
        }
        Ok(())
    };
    stored.for_each::<Stop>(run, &mut add)?;
    Ok(histogram)
}
