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

mod answer;
mod board;
mod catalogue;
mod kinds;
mod model;
mod pieces;
mod puzzle;
mod shape;
mod supply;
mod text;

use std::sync::OnceLock;

use num_bigint::BigUint;

pub use board::Board;
pub use pieces::{Pieces, Turning};

use super::{Solver, Visit};
use crate::cover::{self, Bounds, Cover, Engine};
use crate::search::{Order, Random, Run, Stop, Tree};
use answer::Lettering;
use model::{Model, Placements};
use puzzle::Puzzle;

/// The tilings of a board: every cell covered by exactly one piece.
#[derive(Clone, Debug)]
pub struct Tilings {
    puzzle: Puzzle,
    engine: Engine,
    cover: OnceLock<Option<Cover>>,
}

impl Tilings {
    /// The tilings of `board` by `pieces`.
    pub fn new(board: Board, pieces: &Pieces) -> Self {
        Self { puzzle: Puzzle::new(board, pieces), engine: Engine::Auto, cover: OnceLock::new() }
    }

    /// Forces an engine.
    #[must_use]
    pub fn engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// The supply of pieces, or `None` if it plainly allows no tiling. `run` is told why.
    fn supply(&self, run: &Run) -> Option<&[Bounds]> {
        self.puzzle.warnings.iter().for_each(|warning| run.meter().remark(warning));
        self.puzzle.supply.as_deref().inspect_err(|&cause| run.meter().remark(cause)).ok()
    }

    fn answers(
        &self,
        run: &Run,
        visit: Visit,
        search: impl FnOnce(&Cover, cover::Visit) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let Some(supply) = self.supply(run) else { return Ok(()) };
        let placements = Placements::new(&self.puzzle, supply, run)?;
        let model = Model::new(&self.puzzle, supply, placements.list);
        let (lettering, mut tiling) = (Lettering::new(&self.puzzle, supply), Vec::new());
        search(&model.cover, &mut |options| {
            model.read_answer(options, &mut tiling);
            visit(&lettering.tiling(&tiling))
        })
    }
}

impl Solver for Tilings {
    fn count_answers(&self, run: &Run) -> Result<BigUint, Stop> {
        let Some(supply) = self.supply(run) else { return Ok(BigUint::ZERO) };
        let placements = Placements::new(&self.puzzle, supply, run)?;
        cover::count(&Model::new(&self.puzzle, supply, placements.list).cover, self.engine, run)
    }

    fn list_answers(&self, run: &Run, visit: Visit) -> Result<(), Stop> {
        self.answers(run, visit, |cover, visit| cover::list(cover, self.engine, run, visit))
    }

    fn sample_answers(
        &self,
        run: &Run,
        draws: u64,
        random: &mut Random,
        visit: Visit,
    ) -> Result<(), Stop> {
        self.answers(run, visit, |cover, visit| {
            cover::sample(cover, self.engine, run, draws, random, visit)
        })
    }

    fn tree(&self, _: Order) -> Option<Box<dyn Tree + '_>> {
        None
    }

    fn cover(&self) -> Option<&Cover> {
        let build = || {
            let supply = self.puzzle.supply.as_ref().ok()?;
            let placements = Placements::new(&self.puzzle, supply, &Run::new()).ok()?;
            Some(Model::new(&self.puzzle, supply, placements.list).cover)
        };
        self.cover.get_or_init(build).as_ref()
    }
}
