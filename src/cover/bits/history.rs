//! How large subtrees have been, by their number of live options.
//!
//! Repacking and the counting kernels all cost something to set up. Whether they pay depends on
//! the subtree to come, and the best guide to that is its like so far. This changes only the
//! speed, never the tree.

/// The effort spent in a subtree.
#[derive(Clone, Copy, Default)]
pub(super) struct Effort {
    /// The passes over the open items made on frames.
    pub on_frames: f32,
    /// Those, and the steps of the counting kernels.
    pub in_all: f32,
}

pub(super) struct History {
    /// A moving mean of the effort for each branch, in eight classes for each doubling of options.
    per_branch: [Option<Effort>; 256],
    /// The number of subtrees that were the first on their path to fit in one word, and their steps.
    narrow: (f32, f32),
}

impl History {
    pub fn new() -> Self {
        Self { per_branch: [None; 256], narrow: (0.0, 0.0) }
    }

    fn class(live: u32) -> usize {
        ((live as f32).to_bits() >> 20).wrapping_sub(1f32.to_bits() >> 20) as usize % 256
    }

    pub fn expect(&self, live: u32, branches: u32) -> Option<Effort> {
        let Effort { on_frames, in_all } = self.per_branch[Self::class(live)]?;
        Some(Effort { on_frames: on_frames * branches as f32, in_all: in_all * branches as f32 })
    }

    pub fn record(&mut self, live: u32, branches: u32, effort: Effort) {
        let share = 1.0 / branches as f32;
        let new = Effort { on_frames: effort.on_frames * share, in_all: effort.in_all * share };
        let mean = self.per_branch[Self::class(live)].get_or_insert(new);
        mean.on_frames += (new.on_frames - mean.on_frames) / 8.0;
        mean.in_all += (new.in_all - mean.in_all) / 8.0;
    }

    pub fn record_narrow(&mut self, effort: Effort) {
        self.narrow = (self.narrow.0 + 1.0, self.narrow.1 + effort.in_all);
    }

    /// The mean steps below the node at which the live options first fit in one word.
    pub fn narrow_steps(&self) -> f32 {
        self.narrow.1 / self.narrow.0.max(1.0)
    }
}
