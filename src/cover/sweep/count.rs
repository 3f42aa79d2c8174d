//! Counting: each island's sweep, and their product.

use num_bigint::BigUint;

use super::front::Front;
use super::join::Complement;
use super::plan::{Plan, Route, power_of_two};
use crate::search::run::wire::from_limbs;
use crate::search::{Run, Stop};

pub(super) fn count_modulo(
    cover: &crate::cover::Cover,
    routes: &[Route],
    run: &Run,
    modulus: u64,
) -> Result<u64, Stop> {
    Ok(u64::try_from(count(cover, routes, run)? % modulus).expect("a remainder"))
}

pub(super) fn count(_: &crate::cover::Cover, routes: &[Route], run: &Run) -> Result<BigUint, Stop> {
    let weight = |plan: &Plan, stage: u32| {
        power_of_two(f64::from(plan.entropy[stage as usize]).clamp(0.0, 900.0))
    };
    let all: f64 = routes.iter().map(|route| route.counting().cost).sum();
    let (mut done, mut peak, mut limbs) = (0.0, 0, 1);
    let mut product = BigUint::from(1u32);
    for route in routes {
        let plan = route.counting();
        let mut front = Front::start(true, run)?;
        while !front.is_finished(plan) {
            let stage = front.course.stage;
            front = front.advance(&route.island, plan, run)?.0;
            peak = peak.max(front.layer.size.states);
            limbs = limbs.max(
                front
                    .layer
                    .blocks
                    .iter()
                    .filter_map(|b| Some(b.ways.as_ref()?.limbs()))
                    .max()
                    .unwrap_or(0),
            );
            if front.course.stage > stage {
                done += weight(plan, stage);
                run.meter().set_fraction(done / all);
            }
        }
        let t = std::time::Instant::now();
        product *= match (&route.half, &plan.middle) {
            _ if front.layer.size.states == 0 => BigUint::ZERO,
            (Some((_, turn)), Some(middle)) => {
                Complement::new(&route.island, turn, middle, &front.course.layout)
                    .join(&front.layer, run)?
            }
            _ => from_limbs(front.layer.ways(0).get(0)),
        };
        if super::tune("V", 0) > 0 {
            eprintln!("join {:?} {:?}", t.elapsed(), &plan.order[..plan.order.len().min(20)]);
        }
        if product == BigUint::ZERO {
            break;
        }
    }
    run.meter().note("peak states", peak);
    run.meter().note("count bytes", 8 * limbs);
    Ok(product)
}
