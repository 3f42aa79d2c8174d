//! The driver of a tree: depth-first search, on any number of threads and machines.
//!
//! The unit of work is a `task`, a stretch of the tree in depth-first order. A `cursor` walks one a
//! slice at a time, `threads` and `ranks` share them out, `saved` writes them to a checkpoint, and
//! `cut` deals them to shards.
//! A `keyed` tree has a `memo` of its subtrees' counts, and `sum` makes a tree of a long sum.

mod cursor;
mod cut;
mod keyed;
mod memo;
mod probes;
mod ranks;
mod sample;
mod saved;
mod sum;
mod tally;
mod task;
mod threads;
mod tour;
mod verbs;
mod wander;

pub(crate) use cursor::{Counting, Cursor, Observer, SLICE};
pub(crate) use cut::{Cutter, count_plainly};
pub(crate) use keyed::Keyed;
pub(crate) use memo::{Lookup, Memo, Table, by_key};
pub(crate) use probes::{ENDLESS, LONGEST_BEAM, Probes};
pub(crate) use sample::sample;
pub(crate) use sum::{Terms, add_up};
pub(crate) use tally::tally;
pub(crate) use task::{Level, Start, Task};
pub(crate) use threads::share;
pub(crate) use tour::{Move, Tour};
pub(crate) use verbs::{count, count_within, find, gather, list, perform};
pub(crate) use wander::{Wandered, wander};

use std::io::{self, Read};

use super::{Count, Picture, Random, Run, Stop};

/// A search, one node at a time. It starts at the root, and a node's branches are numbered from 0,
/// the same way on every visit.
pub(crate) trait Tree {
    /// The number of branches here.
    fn branches(&mut self) -> usize;

    fn descend(&mut self, branch: usize);

    /// Takes back the last `descend`.
    fn ascend(&mut self);

    /// Whether this node is an answer. It may still have branches.
    fn is_answer(&self) -> bool;

    /// For traces: the last choice made, in the family's words, such as "pair 민준 with 서연".
    fn last_choice(&self) -> String {
        String::new()
    }

    /// For traces: why this node, which is no answer, has no branches.
    fn dead_end(&self) -> String {
        String::new()
    }

    /// For traces: the state here.
    fn picture(&self) -> Picture {
        Picture::Text(String::new())
    }

    /// For a page: the state with what helps to follow it, where a log would only repeat that.
    fn full_picture(&self) -> Picture {
        self.picture()
    }

    /// For a page: the cells or vertices of the picture that this dead end fails at.
    fn stuck(&self) -> Vec<usize> {
        Vec::new()
    }

    /// For a page: what tells the last choice from all others, whichever were made before it.
    fn choice_identity(&self) -> String {
        self.last_choice()
    }

    /// Equal for two nodes only if the same continuations lead to answers from both.
    fn key(&self) -> Option<Vec<u64>> {
        None
    }

    /// Comes to the root afresh, as `descend` comes to any other node.
    fn enter_root(&mut self) {}

    /// Roughly the nanoseconds that coming here took, reckoned from steps and never by a clock.
    fn work(&self) -> u64 {
        NODE_WORK
    }

    /// A number that falls along every path, and is higher for a larger subtree.
    fn size(&self) -> Option<u32> {
        None
    }

    /// Passes the node just entered and those below it, with `most` answers at most, if there is a
    /// quicker way than descending. If it stops halfway, it pushes the levels that it is within.
    /// It may also pass later branches of the last level.
    fn dive(&mut self, _most: u64, _levels: &mut Vec<Level>) -> Option<Tally> {
        None
    }

    /// Ends a slice: claims the memory it took, and gives up the answers that no tally has.
    fn settle(&mut self, _run: &Run) -> Result<Count, Stop> {
        Ok(Count::default())
    }
}

/// The nanoseconds of a node, where its tree does not say.
pub(crate) const NODE_WORK: u64 = 64;

/// A [`Tree`] of which each thread can have its own.
pub(crate) trait Walk {
    type Tree: Tree + Send;
    /// An answer is a list of these.
    type Choice: Clone + Send;
    /// What a thread must tell another, for both to number the branches on its path alike.
    type Numbering: Clone + Default + Send;

    fn tree(&self) -> Self::Tree;

    /// The answer that `tree` is at.
    fn chosen(tree: &Self::Tree) -> impl Iterator<Item = Self::Choice>;

    /// The memory of a tree, beside what it claims as it grows.
    fn tree_bytes(&self) -> u64 {
        0
    }

    /// A thread's buffers, of a few megabytes at most. Those of the first count as the program's own.
    fn workspace(&self) -> u64 {
        0
    }

    fn numbering(_tree: &Self::Tree) -> Self::Numbering {
        Self::Numbering::default()
    }

    /// The memory of a copy of it.
    fn numbering_bytes(_numbering: &Self::Numbering) -> usize {
        0
    }

    /// Takes the numbering of the first `nodes` of a path. `tree` is at one of them.
    fn adopt(_tree: &mut Self::Tree, _numbering: Self::Numbering, _nodes: usize) {}

    /// A uniform rank. Seeded samples stay the same only while this does.
    fn draw(random: &mut Random, total: u64) -> u64 {
        u64::try_from(random.big_below(&total.into())).expect("below the total")
    }

    /// What is left of `start`, by a checkpoint of format version 1.
    fn read_version_1(&self, input: &mut dyn Read, _start: Start) -> io::Result<Start> {
        saved::read_version_1(input, self)
    }
}

/// A search as a person would write it, if a problem has one in the order asked for.
pub(crate) type Textbook<'a> = Result<Option<Box<dyn Tree + 'a>>, Stop>;

/// Where a [`Tree`] makes its next choice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Order {
    /// At one fixed place, so that each answer is reached once.
    Canonical,
    /// Anywhere, so that an answer is reached once for each order of its choices.
    Every,
}

/// The yield and the cost of some walking. Answers are met one by one, so 64 bits hold them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tally {
    pub answers: u64,
    pub nodes: u64,
    pub work: u64,
}

impl std::ops::AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.answers += other.answers;
        self.nodes += other.nodes;
        self.work += other.work;
    }
}
