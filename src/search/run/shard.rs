use std::ops::Range;

use num_bigint::BigUint;

/// One of several parts of a search, which together reach every answer once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shard {
    pub index: u32,
    pub count: u32,
}

impl Shard {
    /// This shard's even share of `0..total`.
    pub fn ranks(self, total: &BigUint) -> Range<BigUint> {
        total * self.index / self.count..total * (self.index + 1) / self.count
    }
}

/// A shard's part of a count. The parts of all the shards add up to `divisor` times the count.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Part {
    pub count: BigUint,
    /// More than 1 where the count is an average, as in Burnside's lemma.
    pub divisor: u64,
    /// Names how the search was cut. Only parts of one cut may be added up, so it must differ
    /// whenever the cut does; a family that adds up several parts joins their names.
    pub cut: String,
}

impl Part {
    pub fn new(count: BigUint, cut: impl Into<String>) -> Self {
        Self { count, divisor: 1, cut: cut.into() }
    }
}
