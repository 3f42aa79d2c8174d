//! A stretch of the tree in depth-first order: the unit of work for threads, shards and
//! checkpoints alike.
//!
//! Invariant: a task is a search's stack. It stands for the branches `next..end` of its last
//! level, then those of the level before, and so on. Every level but the last leads to the
//! following one by its branch `next - 1`. The first level is above the root, which is its one
//! branch.

use crate::search::{Count, Run};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Level {
    pub next: usize,
    pub end: usize,
    /// All the branches of this level's node.
    pub branches: usize,
}

impl Level {
    pub fn whole(branches: usize) -> Self {
        Self { next: 0, end: branches, branches }
    }

    /// A level that has just taken `branch`.
    pub fn taking(branch: usize, branches: usize) -> Self {
        Self { next: branch + 1, ..Self::whole(branches) }
    }
}

/// About one slice of work: this many branches of the level at this depth.
#[derive(Clone, Copy, Debug)]
pub(super) struct Grain {
    pub depth: usize,
    pub branches: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct Task {
    pub levels: Vec<Level>,
    /// Known once a slice of the task has been walked.
    pub(super) grain: Option<Grain>,
}

impl Task {
    pub fn new(levels: Vec<Level>) -> Self {
        Self { levels, grain: None }
    }

    pub fn whole_tree() -> Self {
        Self::new(vec![Level::whole(1)])
    }

    /// The subtree that a search's stack has just entered.
    pub fn only_the_last_branch_taken(stack: &[Level]) -> Self {
        let mut levels: Vec<_> =
            stack.iter().map(|&level| Level { end: level.next, ..level }).collect();
        levels.last_mut().expect("a stack has its root").next -= 1;
        Self::new(levels)
    }

    /// Drops finished levels, so that the last one has a branch left unless the task is done.
    pub fn trim(&mut self) {
        while self.levels.pop_if(|level| level.next == level.end).is_some() {}
    }

    pub fn is_done(&self) -> bool {
        self.levels.is_empty()
    }

    /// The task from the same start to the end of the tree.
    pub fn to_the_end(&self) -> Self {
        Self::new(self.levels.iter().map(|&level| Level { end: level.branches, ..level }).collect())
    }

    /// Keeps about one slice of work, and returns what comes after it.
    pub fn split(&mut self) -> Option<Self> {
        let last = self.levels.len() - 1;
        let Grain { depth, branches } = match self.grain.take()? {
            grain if grain.depth <= last => grain,
            _ => Grain { depth: last, branches: 1 },
        };
        let mut rest = Self::new(self.levels[..=depth].to_vec());
        let level = &mut self.levels[depth];
        level.end = level.end.min(level.next.saturating_add(branches));
        rest.levels[depth].next = level.end;
        self.levels[..depth].iter_mut().for_each(|level| level.end = level.next);
        // Too large a piece is soon split again; too small a one would go unnoticed.
        rest.grain = Some(Grain { depth, branches: branches.saturating_mul(2) });
        rest.trim();
        (!rest.is_done()).then_some(rest)
    }

    /// Gives away the later half of the branches that are nearest to the root, and keeps at least one.
    pub fn halve(&mut self) -> Option<Self> {
        let last = self.levels.len() - 1;
        let spare = |depth: usize| {
            let Level { next, end, .. } = self.levels[depth];
            (end - next + usize::from(depth < last)) / 2
        };
        let (depth, given) = (0..=last).map(|depth| (depth, spare(depth))).find(|it| it.1 > 0)?;
        let mut half = Self::new(self.levels[..=depth].to_vec());
        self.levels[depth].end -= given;
        half.levels[depth].next = self.levels[depth].end;
        Some(half)
    }

    /// Its share of the tree, were all branches of a node the same size.
    pub fn share(&self) -> f64 {
        self.levels.iter().rev().fold(0.0, |below, level| {
            (below + (level.end - level.next) as f64) / level.branches as f64
        })
    }
}

/// Where a walk begins: at the root, with a shard's pieces, or after what has been counted.
#[derive(Clone)]
pub(crate) struct Start {
    pub answers: Count,
    pub tasks: Vec<Task>,
}

impl Start {
    pub fn with(tasks: Vec<Task>) -> Self {
        Self { answers: Count::default(), tasks }
    }

    pub fn at_the_root() -> Self {
        Self::with(vec![Task::whole_tree()])
    }

    /// The other ranks start with nothing.
    pub(super) fn on_the_first_rank(self, run: &Run) -> Self {
        if run.place().index == 0 { self } else { Self::with(Vec::new()) }
    }
}
