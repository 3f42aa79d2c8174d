//! Exact cover: the model, its text format, the engines, and the choice among them.

pub(crate) mod format;
mod model;
pub(crate) mod plain;
pub(crate) mod sweep;

pub use model::Cover;
pub(crate) use model::{Bounds, Entry, Hints, Visit};

use num_bigint::BigUint;

use crate::search::{Random, Run, Stop};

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

pub(crate) fn count(cover: &Cover, engine: Engine, run: &Run) -> Result<BigUint, Stop> {
    match engine {
        Engine::Plain => plain::count(cover, run),
        _ => sweep::Sweep::new(cover).count(run),
    }
}

pub(crate) fn list(cover: &Cover, engine: Engine, run: &Run, visit: Visit) -> Result<(), Stop> {
    match engine {
        Engine::Plain => plain::list(cover, run, visit),
        _ => sweep::Sweep::new(cover).list(run, visit),
    }
}

/// Visits `draws` independent, exactly uniform answers, or none if there are none.
pub(crate) fn sample(
    cover: &Cover,
    _engine: Engine,
    run: &Run,
    draws: u64,
    random: &mut Random,
    visit: Visit,
) -> Result<(), Stop> {
    sweep::Sweep::new(cover).sample(run, draws, random, visit)
}
