//! A puzzle as an exact cover.
//!
//! The cells are the first items. Each kind in limited supply adds one, with its bounds. Each
//! placement is an option.

use super::puzzle::{Placement, Puzzle};
use super::supply::{NONE, is_limited};
use crate::cover::{Bounds, Cover};
use crate::search::run::Reservation;
use crate::search::{Run, Stop};

/// The most cells of all placements together.
const MAX_ENTRIES: u64 = 1 << 30;

/// A cover, and the placement that each of its options stands for.
#[derive(Debug)]
pub(super) struct Model {
    pub cover: Cover,
    pub placements: Vec<Placement>,
}

/// All the placements of a supply, in reading order.
pub(super) struct Placements {
    pub list: Vec<Placement>,
    /// Covers the list, and one model made of it.
    _memory: Reservation,
}

impl Placements {
    pub fn new(puzzle: &Puzzle, supply: &[Bounds], run: &Run) -> Result<Self, Stop> {
        let (mut list, mut memory) = (Vec::new(), run.reserve(0)?);
        let (mut entries, mut claimed) = (0, 0);
        for anchor in 0..puzzle.board.area() as u32 {
            for placement in puzzle.placements_at(anchor, supply) {
                entries += puzzle.sizes[puzzle.kind(placement)] as u64 + 1;
                list.push(placement);
            }
            if entries > MAX_ENTRIES {
                let cause = format!("the placements are past the limit of {MAX_ENTRIES} cells");
                return Err(Stop::Refused(cause));
            }
            if entries > claimed + (1 << 16) {
                claimed = entries;
                memory.resize(8 * entries + 24 * list.len() as u64)?;
                run.spend(0)?;
            }
        }
        Ok(Self { list, _memory: memory })
    }
}

impl Model {
    /// The cover whose answers are the tilings by `placements` within `supply`.
    pub fn new(puzzle: &Puzzle, supply: &[Bounds], placements: Vec<Placement>) -> Self {
        let area = puzzle.board.area();
        let mut bounds = vec![Bounds::ONCE; area];
        let mut item_of_kind = vec![None; supply.len()];
        for (kind, &copies) in supply.iter().enumerate().filter(|&(_, &c)| is_limited(c)) {
            item_of_kind[kind] = Some(bounds.len() as u32);
            bounds.push(copies);
        }
        let mut cover = Cover::with_items(bounds, 0);
        for &placement in &placements {
            debug_assert!(supply[puzzle.kind(placement)] != NONE);
            cover.push(puzzle.cells(placement).chain(item_of_kind[puzzle.kind(placement)]));
        }
        cover.hints.positions = puzzle.board.points().to_vec();
        for symmetry in puzzle.symmetries[1..].iter().filter(|symmetry| symmetry.keeps(supply)) {
            let cells = (0..area as u32).map(|cell| puzzle.move_cell(symmetry, cell));
            let kinds = symmetry.kinds.iter().filter_map(|&image| item_of_kind[image]);
            cover.hints.symmetries.push(cells.chain(kinds).collect());
        }
        Self { cover, placements }
    }

    /// Replaces `tiling` with the placements of an answer, in reading order.
    pub fn read_answer(&self, options: &[u32], tiling: &mut Vec<Placement>) {
        tiling.clear();
        tiling.extend(options.iter().map(|&option| self.placements[option as usize]));
        tiling.sort_unstable();
    }
}
