//! Counts by size, as a *series* for each state: a count for each size in its block's span.
//!
//! The sizes of one high part often go in twos, as in a bipartite graph. So a size's lowest bit is part
//! of the high part, and the rest of it is the *lane*. Each lane of a state counts as a state.

use super::sums::{Semiring, Targets};

/// The sizes that a series can hold are below this.
pub(super) const SIZES: u64 = 1 << 21;

/// The lanes of a block.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub first: u32,
    pub lanes: u32,
}

impl Span {
    /// That of a block which is no series.
    pub const ONE: Self = Self { first: 0, lanes: 1 };

    pub fn covering(self, other: Self) -> Self {
        let (first, end) =
            (self.first.min(other.first), (self.first + self.lanes).max(other.first + other.lanes));
        Self { first, lanes: end - first }
    }
}

/// How an old block's lanes go into a new one's. It takes the place of an arc's cost.
#[derive(Clone, Copy)]
pub(super) struct Shift {
    /// Where they go. Before they are added, `first` gives way to the lanes of the new block.
    pub span: Span,
    /// Those of the old block. There may be more than go.
    pub old_lanes: u32,
}

impl Shift {
    /// The old `span`, with its lowest bit and a choice's size making `step`. `None` if all its sizes
    /// then pass `most`.
    #[inline]
    pub fn new(span: Span, step: u64, most: u64) -> Option<Self> {
        let first = u64::from(span.first) + step / 2;
        let room = most.checked_sub(2 * first + step % 2)? / 2 + 1;
        Some(Self {
            span: Span { first: first as u32, lanes: span.lanes.min(room as u32) },
            old_lanes: span.lanes,
        })
    }

    #[inline]
    pub fn pack(self) -> u64 {
        u64::from(self.span.first) << 42
            | u64::from(self.span.lanes) << 21
            | u64::from(self.old_lanes)
    }

    #[inline]
    pub fn unpack(word: u64) -> Self {
        let [first, lanes, old_lanes] = [42, 21, 0].map(|shift| ((word >> shift) % SIZES) as u32);
        Self { span: Span { first, lanes }, old_lanes }
    }

    /// As [`Semiring::add`], where `new` starts at the first lane that is added to.
    #[inline(never)]
    pub fn add(self, semiring: Semiring, new: &mut [u64], old: &[u64], targets: Targets) -> u64 {
        let [new_words, moved, old_words] = [self.span.first, self.span.lanes, self.old_lanes]
            .map(|lanes| lanes as usize * semiring.words());
        let in_place = Targets { pairs: None, places: None };
        targets.each(old.len() / old_words).fold(0, |tops, [from, to]| {
            tops | semiring.add(
                &mut new[to * new_words..],
                &old[from * old_words..][..moved],
                in_place,
                0,
            )
        })
    }
}
