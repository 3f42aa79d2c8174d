//! The number of partitions by the series of Hardy, Ramanujan and Rademacher, in Selberg's form:
//!
//! p(n) = 4/(24n-1) Σ_k (cosh x - sinh x / x) Σ_l (-1)^l cos((6l+1)π/6k),
//!
//! where x = π√(24n-1)/6k, and l < 2k runs over the solutions of (3l²+l)/2 ≡ -n (mod k).
//! The terms left out add up to under 1/4 by Rademacher's bound, and each term is computed to
//! far more places than it needs, so the nearest integer is exact.

use std::f64::consts::{LOG2_E, PI};

use num_bigint::{BigInt, BigUint};

use crate::search::{Run, Stop};

/// Below this the recurrence is quicker.
pub(super) const LEAST: usize = 500;

/// The binary places of the sum.
const PLACES: u64 = 96;

pub(super) fn partitions(n: u64, run: &Run) -> Result<BigUint, Stop> {
    let whole_bits = |k: u64| (PI * (24.0 * n as f64).sqrt() / 6.0 / k as f64 * LOG2_E) as u64;
    let most_places = whole_bits(1) + PLACES;
    let pi = pi(most_places);
    let root = (BigInt::from(24 * n - 1) << (2 * most_places)).sqrt();
    let first_x: BigInt = ((&pi * root) >> most_places) / 6;
    let mut sum = BigInt::ZERO;
    for k in (1..).take_while(|&k| k == 1 || remainder_bound(n, k - 1) > 0.24) {
        run.spend(k)?;
        let places = whole_bits(k) + PLACES;
        let (pi, mut cosines) = (&pi >> (most_places - places), BigInt::ZERO);
        for l in (0..2 * k).filter(|l| ((3 * l * l + l) / 2 + n).is_multiple_of(k)) {
            let cosine = even_series(&(&pi * (6 * l + 1) / (6 * k)), places, -1);
            cosines += if l % 2 == 0 { cosine } else { -cosine };
        }
        if cosines != BigInt::ZERO {
            let x: BigInt = (&first_x >> (most_places - places)) / k;
            let cosh = even_series(&x, places, 1);
            let sinh = (&cosh * &cosh - (BigInt::from(1) << (2 * places))).sqrt();
            sum += ((cosh - (sinh << places) / x) * cosines) >> (2 * places - PLACES);
        }
    }
    let rounded: BigInt = (sum * 4 / (24 * n - 1) + (BigInt::from(1) << (PLACES - 1))) >> PLACES;
    Ok(rounded.into_parts().1)
}

/// Rademacher's bound on all the terms after the first `terms`.
fn remainder_bound(n: u64, terms: u64) -> f64 {
    let (n, terms) = (n as f64, terms as f64);
    let growth = (PI / terms * (2.0 * n / 3.0).sqrt()).sinh();
    44.0 * PI * PI / (225.0 * (3.0 * terms).sqrt())
        + PI / 75.0 * (2.0 * terms / (n - 1.0)).sqrt() * growth
}

/// cosh x if `sign` is 1, or cos x if it is -1, to about `places` significant bits. Sums the
/// series at a small fraction of x, then doubles the angle back.
fn even_series(x: &BigInt, places: u64, sign: i32) -> BigInt {
    let halvings = places.isqrt() / 2 + x.bits().saturating_sub(places);
    let guard = 2 * halvings + 32;
    let (working, small) = (places + guard, x << (guard - halvings));
    let one = BigInt::from(1) << working;
    let (square, mut term, mut sum) = ((&small * &small) >> working, one.clone(), one.clone());
    for order in 1u64.. {
        term = ((term * &square) >> working) * sign / (2 * order * (2 * order - 1));
        if term.bits() == 0 {
            break;
        }
        sum += &term;
    }
    (0..halvings).fold(sum, |half, _| ((&half * &half) >> (working - 1)) - &one) >> guard
}

/// By Machin's formula.
fn pi(places: u64) -> BigInt {
    let arccot = |x: u32| {
        let (mut power, mut sum) = ((BigInt::from(1) << (places + 32)) / x, BigInt::ZERO);
        for odd in (1u32..).step_by(2) {
            if power.bits() == 0 {
                break;
            }
            sum += &power / odd;
            power = -power / (x * x);
        }
        sum
    };
    (arccot(5) * 16 - arccot(239) * 4) >> 32u32
}
