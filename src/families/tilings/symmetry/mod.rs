//! The board's symmetries: breaking them before a search, and taking symmetric tilings as one.

mod breaking;
mod burnside;
mod classes;
mod fixed;

pub(super) use breaking::Fold;
pub(super) use burnside::{Unchanged, Union, burnside_terms};
pub(super) use classes::Classes;
pub(super) use fixed::fixed_tilings;

use super::puzzle::Puzzle;

/// Some of a puzzle's symmetries, as a set of their indices.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Group(u64);

impl Group {
    pub fn all(puzzle: &Puzzle) -> Self {
        Self((1 << puzzle.symmetries.len()) - 1)
    }

    pub fn members(self) -> impl Iterator<Item = usize> {
        (0..=self.0.ilog2() as usize).filter(move |at| self.0 >> at & 1 == 1)
    }

    pub fn filter(self, mut keep: impl FnMut(usize) -> bool) -> Self {
        Self(self.members().filter(|&at| keep(at)).map(|at| 1 << at).sum())
    }

    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }
}
