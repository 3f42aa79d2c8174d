//! Ways to choose the values of an array, and to arrange them.

use rustc_hash::FxHashSet;

use super::{any_magnitude, below, one_in};
use crate::families::inputs::domain::{Rule, Sequence, Span, distinct_offsets, up_to};
use crate::search::Random;

#[derive(Clone, Copy)]
pub(in crate::contest::hunt) enum Distribution {
    Uniform,
    Lowest,
    Highest,
    /// Among the simplest, up to this rank.
    Simplest(u64),
    /// The simplest, but for this many in a hundred.
    Sparse(u64),
    /// At or next to either end of the range.
    Ends,
    AnyMagnitude,
    /// At or next to a power of two.
    Binary,
    /// A few values from anywhere, which this number fixes.
    Few(u64),
    /// An earlier value, or the sum of two.
    Earlier,
}

#[derive(Clone, Copy)]
pub(in crate::contest::hunt) enum Pattern {
    None,
    Rising,
    Falling,
    Equal,
    /// All equal but one.
    OddOneOut,
    Mirrored,
    Periodic,
    Runs,
    /// A few runs, however long the whole is.
    LongRuns,
    /// The rows of a grid are mostly copies of earlier ones.
    RepeatedRows,
}

/// The largest cases that are always tried.
pub(super) const EXTREMES: [(Distribution, Pattern); 11] = [
    (Distribution::Highest, Pattern::None),
    (Distribution::Lowest, Pattern::None),
    (Distribution::Uniform, Pattern::None),
    (Distribution::Uniform, Pattern::Rising),
    (Distribution::Uniform, Pattern::Falling),
    (Distribution::Ends, Pattern::None),
    (Distribution::Simplest(0), Pattern::OddOneOut),
    (Distribution::Simplest(1), Pattern::None),
    (Distribution::Uniform, Pattern::Equal),
    (Distribution::Simplest(2), Pattern::Periodic),
    (Distribution::Simplest(1), Pattern::LongRuns),
];

impl Distribution {
    pub fn any(random: &mut Random) -> Self {
        match random.below(20) {
            0..=2 => Self::Uniform,
            3 => Self::Lowest,
            4 => Self::Highest,
            5..=7 => Self::Simplest(1 + random.below(3)),
            8..=10 => Self::Simplest(4 + any_magnitude(100, random)),
            11..=13 => Self::Sparse(5 + random.below(91)),
            14 => Self::Ends,
            15 => Self::AnyMagnitude,
            16 => Self::Binary,
            17 => Self::Few(random.word()),
            _ => Self::Earlier,
        }
    }

    pub fn value(self, span: Span, earlier: &[i64], random: &mut Random) -> i64 {
        let last = span.last();
        match self {
            Self::Uniform => span.uniform(random),
            Self::Lowest => span.low,
            Self::Highest => span.high,
            Self::Simplest(rank) => span.with_rank(up_to(rank.min(last), random)),
            Self::Sparse(share) if last == 0 || random.below(100) >= share => span.with_rank(0),
            Self::Sparse(_) => span.with_rank(1 + random.below(last)),
            Self::Ends => {
                let inward = i64::from(one_in(4, random));
                let low = one_in(2, random);
                span.clamp(if low {
                    span.low.saturating_add(inward)
                } else {
                    span.high.saturating_sub(inward)
                })
            }
            Self::AnyMagnitude => span.with_rank(any_magnitude(last, random)),
            Self::Binary => {
                let near = span.with_rank(any_magnitude(last, random));
                let power = near.signum() << near.unsigned_abs().max(1).ilog2();
                span.clamp(power.saturating_add(random.below(3) as i64 - 1))
            }
            Self::Few(seed) => {
                let mixed = seed.rotate_left(16 * random.below(2 + seed % 3) as u32);
                span.with_rank(((u128::from(mixed) * span.width()) >> 64) as u64)
            }
            Self::Earlier if earlier.is_empty() => Self::Simplest(20).value(span, earlier, random),
            Self::Earlier => {
                let [first, second] = [(); 2].map(|()| earlier[below(earlier.len(), random)]);
                span.clamp(if one_in(3, random) { first.saturating_add(second) } else { first })
            }
        }
    }
}

impl Pattern {
    pub fn any(cells: usize, random: &mut Random) -> Self {
        // Long sequences are few, and only they can hold long runs.
        if cells >= 32 && one_in(6, random) {
            return Self::LongRuns;
        }
        use Pattern::{
            Equal, Falling, LongRuns, Mirrored, OddOneOut, Periodic, RepeatedRows, Rising, Runs,
        };
        let patterns =
            [Rising, Falling, Equal, OddOneOut, Mirrored, Periodic, Runs, LongRuns, RepeatedRows];
        patterns.get(below(22, random)).copied().unwrap_or(Self::None)
    }

    /// Rearranges values within the sequence's span, and makes them obey its rule.
    pub fn impose(self, sequence: &Sequence, values: &mut [i64], random: &mut Random) {
        let Some(last) = values.len().checked_sub(1) else { return };
        let period = 2 + any_magnitude(last as u64 / 2, random) as usize;
        for index in 0..=last {
            values[index] = values[match self {
                Self::Equal | Self::OddOneOut => 0,
                Self::Mirrored => index.min(last - index),
                Self::Periodic => index % period,
                Self::Runs if !one_in(period as u64, random) => index.saturating_sub(1),
                _ => index,
            }];
        }
        match self {
            Self::LongRuns => long_runs(sequence.span, values, random),
            Self::RepeatedRows => repeat_rows(sequence.columns, values, random),
            _ => {}
        }
        if let Self::OddOneOut = self {
            let place = [0, last, last, up_to(last as u64, random) as usize][below(4, random)];
            values[place] = sequence.span.with_rank(
                sequence.span.last().min(1 + any_magnitude(sequence.span.last(), random) / 2),
            );
        }
        if let Rule::Distinct | Rule::Sorted { strict: true, .. } = sequence.rule {
            separate(sequence.span, values, random);
        }
        match self {
            Self::Rising => values.sort_unstable(),
            Self::Falling => values.sort_unstable_by(|a, b| b.cmp(a)),
            _ => {}
        }
        sequence.place_marks(random, values);
        sequence.arrange(values);
    }
}

/// Neighbouring runs differ, and a value often comes back after one other.
fn long_runs(span: Span, values: &mut [i64], random: &mut Random) {
    let mut ends = vec![values.len()];
    for _ in 0..2 + random.below(5) {
        // Some runs are of one value, between two long ones.
        let end = below(values.len(), random);
        ends.extend([end, end + usize::from(one_in(4, random))]);
    }
    ends.sort_unstable();
    ends.dedup();
    let (mut start, mut earlier) = (0, [None; 2]);
    for end in ends.into_iter().filter(|&end| end > 0) {
        let mut value = earlier[0].filter(|_| one_in(2, random)).unwrap_or(values[start]);
        if earlier[1] == Some(value) {
            value = if value < span.high { value + 1 } else { span.clamp(value.saturating_sub(1)) };
        }
        values[start..end].fill(value);
        (start, earlier) = (end, [earlier[1], Some(value)]);
    }
}

/// One copy in three keeps one cell of its own.
fn repeat_rows(columns: usize, values: &mut [i64], random: &mut Random) {
    for row in 1..values.len() / columns {
        let source = below(row + 1, random) * columns;
        let cell = row * columns + below(columns, random);
        let own = values[cell];
        values.copy_within(source..source + columns, row * columns);
        if one_in(3, random) {
            values[cell] = own;
        }
    }
}

/// Moves equal values apart as little as it can, keeping the order of unequal ones.
fn separate(span: Span, values: &mut [i64], random: &mut Random) {
    if values.iter().collect::<FxHashSet<_>>().len() == values.len() {
        return;
    }
    let count = values.len();
    let mut places: Vec<usize> = distinct_offsets(count, count as u128 - 1, random)
        .into_iter()
        .map(|place| place as usize)
        .collect();
    places.sort_by_key(|&place| values[place]);
    let mut floor = span.low;
    for (done, place) in places.into_iter().enumerate() {
        values[place] = values[place].clamp(floor, span.high - (count - 1 - done) as i64);
        floor = values[place].saturating_add(1);
    }
}
