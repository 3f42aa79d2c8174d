use std::hash::{BuildHasher, RandomState};

use super::Random;

/// A fresh random prime of 44 bits, for checking a count by its remainder. A wrong count of `b`
/// bits has the right remainder for at most `b / 43` of the 290 billion such primes.
pub(super) fn random_prime() -> u64 {
    let mut random = Random::new(RandomState::new().hash_one(0));
    loop {
        let candidate = random.below(1 << 43) | 1 << 43 | 1;
        if is_prime(candidate as i64) {
            return candidate;
        }
    }
}

/// Miller and Rabin's test. With these bases it is exact for all 64-bit numbers.
pub(crate) fn is_prime(number: i64) -> bool {
    const BASES: [i64; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];
    if number < 2 || BASES.iter().any(|base| number % base == 0) {
        return BASES.contains(&number);
    }
    let twos = (number - 1).trailing_zeros();
    let modulus = number as u128;
    let times = |a: u128, b: u128| a * b % modulus;
    BASES.iter().all(|&base| {
        let square_in = |power, bit: u32| match (number - 1) >> bit & 1 {
            0 => times(power, power),
            _ => times(times(power, power), base as u128),
        };
        let power = (twos..=number.ilog2()).rev().fold(1, square_in);
        let squares = std::iter::successors(Some(power), |&power| Some(times(power, power)));
        power == 1 || squares.take(twos as usize).any(|power| power == modulus - 1)
    })
}
