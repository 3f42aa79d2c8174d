//! Exact cover: the model, its text format, the engines, and the choice among them.

mod bits;
mod builder;
mod cells;
pub(crate) mod format;
mod groups;
mod model;
pub(crate) mod plain;
mod reduce;
mod rows;
mod solve;
pub(crate) mod sweep;
#[cfg(test)]
mod tests;
mod verbs;
mod walk;

pub use builder::{BuildError, Builder};
pub use model::Cover;
pub(crate) use model::{Bounds, Entry, Visit};
pub(crate) use solve::{Outlook, count, count_shard, list, list_shard, outlook, sample};
pub(crate) use walk::{Narrator, WalkTree};

/// A way to solve a [`Cover`]. All give the same answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// Whichever suits the problem.
    #[default]
    Auto,
    /// The textbook recursion.
    Plain,
    /// A pass over the items that merges equal frontiers.
    Sweep,
    /// A walk over bit sets, for dense problems.
    Bits,
    /// A walk over sparse sets, for large sparse problems, colours and multiplicities.
    Cells,
}
