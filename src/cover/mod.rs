//! Exact cover: the model, its text format, the engines, and the choice among them.

mod beam;
mod best;
mod bits;
mod builder;
mod cells;
mod dimers;
pub(crate) mod format;
mod groups;
mod model;
mod names;
mod node;
pub(crate) mod plain;
mod progression;
mod reduce;
mod rules;
mod solve;
mod statistics;
pub(crate) mod strip;
mod sum;
pub(crate) mod sweep;
#[cfg(test)]
mod tests;
mod textbook;
mod walk;
#[cfg(test)]
mod weighted_tests;

pub(crate) use best::{Pause, branch_and_bound};
pub use builder::{BuildError, Builder};
pub(crate) use groups::Groups;
pub use model::Cover;
pub(crate) use model::{Bounds, Entry, Visit};
pub(crate) use names::Names;
pub(crate) use reduce::why_no_answer;
pub(crate) use solve::{Completions, determinant};
pub(crate) use solve::{Outlook, best, count, count_shard, find, outlook, perform, sample, tally};
pub(crate) use statistics::unknown_statistic;
pub(crate) use sum::{Sharing, Term, WeightedSum, add_up, add_up_by};
pub(crate) use textbook::textbook_tree;
pub(crate) use walk::first_answers;

pub use crate::search::run::Engine;
