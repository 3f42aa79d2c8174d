use std::hash::{BuildHasher, RandomState};

use super::Random;

/// A fresh random prime of 44 bits, for checking a count by its remainder. A wrong count of `b`
/// bits has the right remainder for at most `b / 43` of the 290 billion such primes.
pub(super) fn random_prime() -> u64 {
    let mut random = Random::new(RandomState::new().hash_one(0));
    loop {
        let candidate = random.below(1 << 43) | 1 << 43 | 1;
        if (3..=candidate.isqrt()).step_by(2).all(|divisor| !candidate.is_multiple_of(divisor)) {
            return candidate;
        }
    }
}
