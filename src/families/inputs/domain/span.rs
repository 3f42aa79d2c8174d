use crate::search::Random;

/// The integers from `low` to `high`; never empty. They are ranked from the simplest, which is
/// the nearest to zero: 0, 1, -1, 2, -2 and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Span {
    pub low: i64,
    pub high: i64,
}

impl Span {
    pub fn new(low: i64, high: i64) -> Option<Self> {
        (low <= high).then_some(Self { low, high })
    }

    /// The highest rank: one less than the width, so that it always fits.
    pub fn last(self) -> u64 {
        self.high.abs_diff(self.low)
    }

    pub fn width(self) -> u128 {
        u128::from(self.last()) + 1
    }

    pub fn clamp(self, value: i64) -> i64 {
        value.clamp(self.low, self.high)
    }

    pub fn with_rank(self, rank: u64) -> i64 {
        let simplest = self.clamp(0);
        let (below, above) = (simplest.abs_diff(self.low), simplest.abs_diff(self.high));
        let paired = below.min(above);
        if rank <= 2 * paired && rank.is_multiple_of(2) {
            simplest.wrapping_sub_unsigned(rank / 2)
        } else if rank <= 2 * paired {
            simplest.wrapping_add_unsigned(rank / 2 + 1)
        } else if above > below {
            simplest.wrapping_add_unsigned(rank - paired)
        } else {
            simplest.wrapping_sub_unsigned(rank - paired)
        }
    }

    pub fn uniform(self, random: &mut Random) -> i64 {
        self.low.wrapping_add_unsigned(up_to(self.last(), random))
    }
}

/// Exactly uniform in `0..=last`.
pub(crate) fn up_to(last: u64, random: &mut Random) -> u64 {
    match last.checked_add(1) {
        Some(bound) => random.below(bound),
        None => random.word(),
    }
}

/// `count` different offsets in `0..=last`, in uniform order.
pub(crate) fn distinct_offsets(count: usize, last: u128, random: &mut Random) -> Vec<u128> {
    // A shuffle of the whole range that remembers only the places it has disturbed.
    let mut moved = rustc_hash::FxHashMap::default();
    let mut draw = |index: u128| {
        let offset = match u64::try_from(last - index) {
            Ok(last) => up_to(last, random).into(),
            Err(_) => u128::try_from(random.big_below(&(last - index + 1).into())).unwrap_or(0),
        };
        let displaced = moved.remove(&index).unwrap_or(index);
        if offset == 0 {
            return displaced;
        }
        moved.insert(index + offset, displaced).unwrap_or(index + offset)
    };
    (0..count as u128).map(&mut draw).collect()
}
