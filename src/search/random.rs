use num_bigint::BigUint;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

/// Seeded randomness that is the same on every machine and in every version.
#[derive(Clone, Debug)]
pub(crate) struct Random(ChaCha8Rng);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self::stream(seed, 0)
    }

    /// One of the seed's independent streams, so that parallel work need not share a generator.
    pub fn stream(seed: u64, stream: u64) -> Self {
        let mut generator = ChaCha8Rng::seed_from_u64(seed);
        generator.set_stream(stream);
        Self(generator)
    }

    pub fn word(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// Uniform in `[0, 1)`.
    pub fn unit(&mut self) -> f64 {
        (self.word() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// Exactly uniform in `0..bound`, which must not be empty.
    pub fn below(&mut self, bound: u64) -> u64 {
        assert!(bound > 0, "nothing to draw from");
        let mask = u64::MAX.checked_shr((bound - 1).leading_zeros()).unwrap_or(0);
        loop {
            let drawn = self.word() & mask;
            if drawn < bound {
                return drawn;
            }
        }
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for index in 1..items.len() {
            items.swap(index, self.below(index as u64 + 1) as usize);
        }
    }

    /// Exactly uniform in `0..bound`, which must not be empty.
    pub fn big_below(&mut self, bound: &BigUint) -> BigUint {
        assert!(bound.bits() > 0, "nothing to draw from");
        let digits = bound.bits().div_ceil(32);
        loop {
            let drawn = BigUint::new((0..digits).map(|_| self.0.next_u32()).collect());
            let drawn = drawn >> (digits * 32 - bound.bits());
            if drawn < *bound {
                return drawn;
            }
        }
    }
}
