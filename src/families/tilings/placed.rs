//! Pieces that the board's picture has already placed, as letters.
//!
//! They stay in the puzzle, each as the only placement that may cover its cells. So they have their
//! share of every supply, cost and statistic.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use super::Board;
use super::puzzle::{Placement, Puzzle};
use super::supply::NONE;
use crate::cover::Bounds;
use crate::text::figures::counted;
use crate::text::{InputError, Source};

/// The letters of a board's picture.
#[derive(Clone, Debug)]
pub(super) struct Letters {
    pub source: Arc<Source>,
    /// The cells that have one, each with its bytes in the source.
    pub on_cells: BTreeMap<u32, (char, Range<usize>)>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Placed {
    /// Each with the letter that it was drawn in.
    pub pieces: BTreeMap<Placement, char>,
    /// Whether each cell is under one, if there are any.
    is_taken: Vec<bool>,
    /// The copies of each kind, if there are any.
    pub copies: Vec<u32>,
}

impl Placed {
    pub fn new(puzzle: &Puzzle) -> Result<Self, InputError> {
        let Some(Letters { source, on_cells }) = &puzzle.board.letters else {
            return Ok(Self::default());
        };
        let mut placed = Self {
            pieces: BTreeMap::new(),
            is_taken: vec![false; puzzle.board.area()],
            copies: vec![0; puzzle.labels.len()],
        };
        let mut of_letter: BTreeMap<char, Vec<u32>> = BTreeMap::new();
        if !puzzle.is_connected {
            on_cells.iter().for_each(|(&cell, it)| of_letter.entry(it.0).or_default().push(cell));
        }
        for (&first, &(letter, ref bytes)) in on_cells {
            if placed.is_taken[first as usize] {
                continue;
            }
            let fault = |cause| Err(source.error_at(&source.text()[bytes.clone()], cause));
            // A piece in parts is all the cells of its letter.
            let whole = of_letter.remove(&letter).unwrap_or_default();
            let mut found = placements_on(puzzle, &whole);
            let is_same = |cell| on_cells.get(&cell).is_some_and(|other| other.0 == letter);
            let cells = joined(&puzzle.board, first, is_same);
            if found.is_empty() {
                found = placements_on(puzzle, &cells);
            }
            let label = |&at: &Placement| &puzzle.labels[puzzle.kind(at)];
            if found.iter().any(|at| label(at).letter == Some(letter)) {
                found.retain(|at| label(at).letter == Some(letter));
            }
            let placement = match found[..] {
                [placement] => placement,
                [] => {
                    return fault(format!(
                        "the piece '{letter}', of {}, is not in the supply (a letter is a piece that is \
                         already placed, pieces that touch need different letters, and --cells names \
                         other cell characters)",
                        counted(cells.len() as u64, "cell")
                    ));
                }
                [one, other, ..] => {
                    let [one, other] = [one, other].map(|at| &label(&at).name);
                    return fault(format!("the piece '{letter}' could be {one} or {other}"));
                }
            };
            let (kind, name) = (puzzle.kind(placement), &label(&placement).name);
            placed.copies[kind] += 1;
            let most = puzzle.stated[kind].high;
            if placed.copies[kind] > most {
                return fault(format!(
                    "the piece '{letter}' is one {name} too many: the supply has {most}"
                ));
            }
            puzzle.cells(placement).for_each(|cell| placed.is_taken[cell as usize] = true);
            placed.pieces.insert(placement, letter);
        }
        Ok(placed)
    }

    /// Whether a tiling within `supply` may have `placement` beside them.
    #[inline]
    pub fn allow(&self, puzzle: &Puzzle, placement: Placement, supply: &[Bounds]) -> bool {
        self.pieces.is_empty() || self.pieces.contains_key(&placement) || {
            let kind = puzzle.kind(placement);
            self.copies[kind] < supply[kind].high
                && puzzle.cells(placement).all(|cell| !self.is_taken[cell as usize])
        }
    }
}

/// The cells that `first` reaches through those that `is_in`, sorted.
fn joined(board: &Board, first: u32, is_in: impl Fn(u32) -> bool) -> Vec<u32> {
    let (mut seen, mut pending) = (std::collections::BTreeSet::from([first]), vec![first]);
    while let Some(cell) = pending.pop() {
        pending.extend(board.neighbours(cell).filter(|&next| is_in(next) && seen.insert(next)));
    }
    seen.into_iter().collect()
}

/// The placements that cover just `cells`, which are sorted. Only round a narrow torus can two kinds.
fn placements_on(puzzle: &Puzzle, cells: &[u32]) -> Vec<Placement> {
    let anchors =
        &cells[..if puzzle.board.is_wrapped() { cells.len() } else { cells.len().min(1) }];
    let forms = (0..puzzle.forms.len()).filter(|&form| {
        let kind = puzzle.forms[form].kind;
        puzzle.sizes[kind] == cells.len()
            && puzzle.stated[kind] != NONE
            && !puzzle.labels[kind].is_hole
    });
    let all =
        forms.flat_map(|form| anchors.iter().filter_map(move |&at| puzzle.place(form, 0, at)));
    all.filter(|&at| puzzle.cells(at).all(|cell| cells.binary_search(&cell).is_ok())).collect()
}
