//! The formulas and the draws that several kinds share.

use std::f64::consts::LOG2_E;

use num_bigint::BigUint;
use rustc_hash::FxHashSet;

use crate::search::{Random, Run, Stop};

/// The size of the largest count: a little over ten million digits.
const MAX_BITS: usize = 33_300_000;

pub(super) fn refuse_past_limit(bits: usize) -> Result<(), Stop> {
    if bits > MAX_BITS {
        return Err(Stop::Refused("the count is past the limit of ten million digits".into()));
    }
    Ok(())
}

/// Multiplies in a balanced tree, where fast multiplication pays. No factor may be 0.
pub(super) fn product(
    factors: impl IntoIterator<Item = usize>,
    run: &Run,
) -> Result<BigUint, Stop> {
    let (mut level, mut word, mut bits) = (Vec::new(), 1u64, 0);
    for factor in factors {
        word = word.checked_mul(factor as u64).unwrap_or_else(|| {
            bits += word.ilog2() as usize;
            level.push(BigUint::from(word));
            factor as u64
        });
        refuse_past_limit(bits)?;
    }
    level.push(word.into());
    while level.len() > 1 {
        let multiply = |pair: &[BigUint]| run.spend(1).map(|()| pair.iter().product());
        level = level.chunks(2).map(multiply).collect::<Result<_, _>>()?;
    }
    Ok(level.swap_remove(0))
}

/// `n` choose `k`. The denominator is cancelled prime by prime, so nothing large is divided.
pub(super) fn binomial(n: usize, k: usize, run: &Run) -> Result<BigUint, Stop> {
    let Some(rest) = n.checked_sub(k) else { return Ok(BigUint::ZERO) };
    let k = k.min(rest);
    if k == 0 {
        return Ok(1u32.into());
    }
    // The result is at least (n/k)^k (n/(n-k))^(n-k) / (n+1), and n+1 is at most 2^64.
    let (few, many) = (k as f64, (n - k) as f64);
    let bits = (few * (many / few).ln_1p() + many * (few / many).ln_1p()) * LOG2_E - 64.0;
    refuse_past_limit(bits as usize)?;
    let _claim = run.reserve(k as u64 * (size_of::<usize>() as u64 + 1))?;
    let mut factors: Vec<usize> = (0..k).map(|below| n - below).collect();
    let mut composite = vec![false; k + 1];
    for prime in 2..=k {
        if composite[prime] {
            continue;
        }
        composite[prime..].iter_mut().step_by(prime).for_each(|multiple| *multiple = true);
        let quotients = std::iter::successors(Some(k / prime), |&left| Some(left / prime));
        let mut owed: usize = quotients.take_while(|&left| left > 0).sum();
        for factor in factors[n % prime..].iter_mut().step_by(prime) {
            while owed > 0 && factor.is_multiple_of(prime) {
                (*factor, owed) = (*factor / prime, owed - 1);
            }
        }
    }
    product(factors, run)
}

/// A uniform choice of `k` numbers below `n`, in increasing order, by Floyd's algorithm.
pub(in crate::families) fn random_combination(n: u64, k: u64, random: &mut Random) -> Vec<u64> {
    let mut picked = FxHashSet::with_capacity_and_hasher(k as usize, Default::default());
    for top in n - k..n {
        if !picked.insert(random.below(top + 1)) {
            picked.insert(top);
        }
    }
    let mut picked: Vec<u64> = picked.into_iter().collect();
    picked.sort_unstable();
    picked
}

/// The digits of `number` in a mixed base, most significant first, or `None` if it does not fit.
pub(super) fn mixed_digits(
    mut number: BigUint,
    bases: impl DoubleEndedIterator<Item = usize> + ExactSizeIterator,
    run: &Run,
) -> Result<Option<Vec<usize>>, Stop> {
    let mut digits = vec![0; bases.len()];
    for (digit, base) in digits.iter_mut().zip(bases).rev() {
        if number == BigUint::ZERO {
            break;
        }
        run.spend(1)?;
        *digit = usize::try_from(&number % base).expect("less than the base");
        number /= base;
    }
    Ok((number == BigUint::ZERO).then_some(digits))
}
