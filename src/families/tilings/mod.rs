//! The ways to cover a board with pieces.
//!
//! ```
//! use wantam::families::Family;
//! use wantam::families::tilings::{Board, Pieces, Tilings};
//! use wantam::search::Run;
//!
//! let tilings = Tilings::new(Board::rectangle(6, 8)?, &Pieces::parse("L3")?);
//! assert_eq!(tilings.count(&Run::new())?, 1514u32.into());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// A `Board` and `Pieces` make a `Puzzle`. A piece, however many copies it has, is a *kind*; one
// of its orientations is a *form*; a form on the board is a *placement*; and the copies allowed of
// each kind are a *supply*. A `Search` prunes the placements, breaks their symmetry and models
// them as exact covers, for `counting` and `listing`.

mod answer;
mod board;
mod catalogue;
mod counting;
#[cfg(feature = "cli")]
mod export;
mod kinds;
mod lettering;
mod listing;
mod model;
mod pieces;
mod pruning;
mod puzzle;
mod search;
mod shape;
mod supply;
mod symmetry;
#[cfg(test)]
mod tests;
mod text;
mod tree;

use std::borrow::Cow;

use num_bigint::BigUint;

pub use board::Board;
pub use pieces::{Pieces, Turning};

use super::{Solver, Terms, Visit};
use crate::cover::Engine;
use crate::search::run::{Fingerprint, Part, Shard};
use crate::search::{Order, ProblemTree, Random, Run, Stop, Tree};
use puzzle::Puzzle;
use search::Search;
use symmetry::Union;
use tree::Partial;

/// The tilings of a board: every cell covered by exactly one piece.
#[derive(Clone, Debug)]
pub struct Tilings {
    puzzle: Puzzle,
    distinct: bool,
    engine: Engine,
}

impl Tilings {
    /// The tilings of `board` by `pieces`.
    pub fn new(board: Board, pieces: &Pieces) -> Self {
        let puzzle = Puzzle::new(board, pieces);
        Self { puzzle, distinct: false, engine: Engine::Auto }
    }

    /// Takes tilings as one when a turn or reflection of the board maps one to the other.
    #[must_use]
    pub fn distinct(self) -> Self {
        Self { distinct: true, ..self }
    }

    /// Forces an engine.
    #[must_use]
    pub fn engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// `None` if there is plainly no tiling. `run` is told why.
    fn search<'a>(&'a self, run: &'a Run) -> Option<Search<'a>> {
        let Self { ref puzzle, distinct, engine, .. } = *self;
        puzzle.warnings.iter().for_each(|warning| run.meter().remark(warning));
        let supply = puzzle.supply.as_ref().inspect_err(|&why| run.meter().remark(why)).ok()?;
        Some(Search { puzzle, supply, distinct, engine, run })
    }
}

impl Solver for Tilings {
    fn count_answers(&self, run: &Run) -> Result<BigUint, Stop> {
        self.search(run).map_or(Ok(BigUint::ZERO), |search| search.count())
    }

    fn list_answers(&self, run: &Run, visit: Visit) -> Result<(), Stop> {
        self.search(run).map_or(Ok(()), |search| search.list(None, visit))
    }

    fn count_shard(&self, run: &Run, shard: Shard) -> Result<Part, Stop> {
        let nothing = Part::new(BigUint::ZERO, "nothing");
        self.search(run).map_or(Ok(nothing), |search| search.count_shard(shard))
    }

    fn list_shard(&self, run: &Run, shard: Shard, visit: Visit) -> Result<(), Stop> {
        self.search(run).map_or(Ok(()), |search| search.list(Some(shard), visit))
    }

    fn sample_answers(
        &self,
        run: &Run,
        draws: u64,
        random: &mut Random,
        visit: Visit,
    ) -> Result<(), Stop> {
        self.search(run).map_or(Ok(()), |search| search.sample(draws, random, visit))
    }

    fn tree(&self, order: Order) -> Option<Box<dyn Tree + '_>> {
        let tree = ProblemTree::new(Partial::new(&self.puzzle, order, self.distinct));
        // Whether a tiling stands for its class depends on all of it, not only on what is left.
        Some(Box::new(if self.distinct { tree } else { tree.keyed(Partial::key) }))
    }

    fn engine(&self) -> Engine {
        self.engine
    }

    fn terms(&self, run: &Run) -> Result<Terms<'_>, Stop> {
        let (mut terms, mut subtracts) = (Terms::default(), false);
        if let Some(search) = self.search(run) {
            search.each_term(Union::Signed, &mut |term| {
                let weight = term.weight as f64 / search.divisor() as f64;
                subtracts |= weight < 0.0;
                terms.covers.push((Cow::Owned(term.cover), weight));
                Ok(())
            })?;
        }
        // A difference of estimates says little, so then the tree is probed instead.
        Ok(if subtracts { Terms::default() } else { terms })
    }

    fn fingerprint(&self) -> Fingerprint {
        self.puzzle.fingerprint().number(self.distinct.into())
    }
}
