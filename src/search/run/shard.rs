use std::ops::Range;
use std::str::FromStr;

use num_bigint::BigUint;

use super::{Run, Stop};
use crate::text::InputError;

/// One of several parts of a search, which together reach every answer once. It also parses from
/// `I/N`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    pub(crate) index: u32,
    pub(crate) count: u32,
}

impl FromStr for Shard {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        let numbers = text.split_once('/').and_then(|(index, count)| {
            Some((index.trim().parse().ok()?, count.trim().parse().ok()?))
        });
        let (index, count) = numbers.ok_or_else(|| InputError::new("expected I/N, such as 0/8"))?;
        Self::new(index, count)
    }
}

impl Shard {
    pub(crate) const WHOLE: Self = Self { index: 0, count: 1 };

    /// Part `index` of `count`, counted from 0. There may be up to a million.
    pub fn new(index: u32, count: u32) -> Result<Self, InputError> {
        const MOST: u32 = 1_000_000;
        match count {
            0..=MOST if index < count => Ok(Self { index, count }),
            0..=MOST => Err(InputError::new("shards count from 0, so I must be less than N")),
            _ => Err(InputError::new(format!("past the limit of {MOST} shards"))),
        }
    }

    /// As a fingerprint takes it.
    pub(crate) fn numbers(self) -> [u64; 2] {
        [self.index.into(), self.count.into()]
    }

    /// This shard's even share of `0..total`.
    pub(crate) fn ranks(self, total: &BigUint) -> Range<BigUint> {
        total * self.index / self.count..total * (self.index + 1) / self.count
    }

    /// The same for a total that fits a word.
    pub(crate) fn stretch(self, total: u64) -> Range<u64> {
        let end = |index: u32| u128::from(total) * u128::from(index) / u128::from(self.count);
        end(self.index) as u64..end(self.index + 1) as u64
    }

    /// This shard's numbers, when 0, 1, 2, … are dealt out for work of uneven cost. Each round
    /// starts at another shard, so that no shard gets all the even numbers.
    pub(crate) fn hand(self) -> impl Iterator<Item = u64> {
        (0..).map(move |round| round * u64::from(self.count) + self.seat(round))
    }

    /// Whether `number` is in this shard's `hand`.
    pub(crate) fn holds(self, number: u64) -> bool {
        let count = u64::from(self.count);
        number % count == self.seat(number / count)
    }

    fn seat(self, round: u64) -> u64 {
        let spread = round.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (u64::from(self.index) + (spread >> 32)) % u64::from(self.count)
    }
}

/// A shard's part of a count. The parts of all the shards add up to `divisor` times the count.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Part {
    pub count: BigUint,
    /// More than 1 where the count is an average, as in Burnside's lemma.
    pub divisor: u64,
    /// Where terms are signed or wrap around, the parts add up only modulo this. It is more than
    /// their true sum.
    pub modulus: Option<BigUint>,
    /// Names how the search was cut. Only parts of one cut may be added up, so it must differ
    /// whenever the cut does; a family that adds up several parts joins their names.
    pub cut: String,
    pub origin: Origin,
    /// The shard's part of a second count by another route, where an engine has made one.
    pub second: Option<Box<Part>>,
}

/// What a shard has done for its part. For a sum it is the last of these that any term has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Origin {
    /// The whole search, like every other shard.
    Repeated,
    /// The whole search if it is the first shard, and else nothing.
    First,
    /// Its own piece of the search.
    Piece,
    /// The same, where that takes hardly longer than preparing it.
    ShortPiece,
}

impl Part {
    pub fn new(count: BigUint, cut: impl Into<String>) -> Self {
        Self {
            count,
            divisor: 1,
            modulus: None,
            cut: cut.into(),
            origin: Origin::Piece,
            second: None,
        }
    }

    /// An even share of a count that is so short that every shard repeats it.
    pub fn even_share(shard: Shard, count: &BigUint) -> Self {
        let ranks = shard.ranks(count);
        Self { origin: Origin::Repeated, ..Self::new(ranks.end - ranks.start, "ranks") }
    }

    /// For a count that may be long and cannot be cut: the first shard does all of it.
    pub fn left_to_the_first(
        shard: Shard,
        run: &Run,
        count: impl FnOnce() -> Result<BigUint, Stop>,
    ) -> Result<Self, Stop> {
        if shard.count > 1 {
            run.meter().remark("this count does not divide, so shard 0 does all of it");
        }
        let count = (shard.index == 0).then(count).transpose()?.unwrap_or_default();
        Ok(Self { origin: Origin::First, ..Self::new(count, "first") })
    }

    pub fn seconded(self, second: Option<Self>) -> Self {
        Self { second: second.map(Box::new), ..self }
    }

    pub fn modulo(self, modulus: BigUint) -> Self {
        Self { modulus: Some(modulus), ..self }
    }

    /// The same shard's part of a count that is `factor` times as large.
    pub fn times(self, factor: &BigUint) -> Self {
        let modulus = self.modulus.filter(|_| factor.bits() > 0).map(|modulus| modulus * factor);
        let second = self.second.map(|second| Box::new(second.times(factor)));
        Self { count: self.count * factor, modulus, second, ..self }
    }

    /// The count that all the `parts` of one cut make, unless it is no whole number.
    pub fn total<'a>(parts: impl Iterator<Item = &'a Self> + Clone) -> Option<BigUint> {
        let Self { divisor, modulus, .. } = parts.clone().next()?;
        let mut sum: BigUint = parts.map(|part| &part.count).sum();
        if let Some(modulus) = modulus {
            sum %= modulus;
        }
        (&sum % divisor == BigUint::ZERO).then(|| sum / divisor)
    }
}

#[test]
fn each_number_is_dealt_to_one_shard() {
    for count in [1, 2, 7, 64] {
        let mut dealt = Vec::new();
        for shard in (0..count).map(|index| Shard { index, count }) {
            let hand: Vec<u64> = shard.hand().take_while(|&number| number < 6400).collect();
            assert!(hand.iter().copied().eq((0..6400).filter(|&number| shard.holds(number))));
            let odd = hand.iter().filter(|&number| number % 2 == 1).count();
            assert!(odd.abs_diff(hand.len() / 2) < hand.len() / 8, "{shard:?}");
            dealt.extend(hand);
        }
        dealt.sort_unstable();
        assert!(dealt.into_iter().eq(0..6400));
    }
}
