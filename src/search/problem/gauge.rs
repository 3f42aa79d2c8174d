/// The most nodes of a dive.
const SLICE: u64 = 1 << 12;

/// The most frames that a dive may have.
const FRAMES: u64 = 1 << 8;

/// The bits below the count of nodes.
const SHIFT: u32 = 16;

/// A dive's count of nodes and its depth, in one word that stays in a register and whose two
/// limits take one test.
#[derive(Clone, Copy)]
pub struct Gauge(u64);

impl Gauge {
    /// Stays suspended through [`shallower`](Self::shallower).
    pub(super) const SUSPENDED: Self = Self(u64::MAX);

    /// Leaves room for about 64 KB of frames that hold choices of type `C`.
    pub(super) fn new<C>() -> Self {
        let room = (64 << 10) / (512 + 16 * size_of::<C>() as u64);
        Self(FRAMES - room)
    }

    pub(super) fn nodes(self) -> u64 {
        self.0 >> SHIFT
    }

    #[inline(always)]
    pub(super) fn count_node(self) -> Self {
        Self(self.0 + (1 << SHIFT))
    }

    #[inline(always)]
    pub(super) fn deeper(self) -> Self {
        Self(self.0 + 1)
    }

    #[inline(always)]
    pub(super) fn shallower(self) -> Self {
        Self(self.0 - 1)
    }

    /// Whether the slice is over or there is no room for another frame.
    #[inline(always)]
    pub(super) fn is_spent(self) -> bool {
        self.0 & (!((SLICE << SHIFT) - 1) | FRAMES) != 0
    }

    #[inline(always)]
    pub(super) fn is_suspended(self) -> bool {
        self.0.cast_signed() < 0
    }
}
