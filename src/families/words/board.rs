//! A board as a graph of slots, one for each letter.
//!
//! Slot `i` is the first letter of cell `i`. The later letters of a cell such as `Qu` have slots
//! past the cells, and are reached only from the letter before. So no search knows about `Qu`.

use super::letters::{fold, fold_into};
use crate::search::run::Fingerprint;
use crate::search::{Cell, Grid, Picture};

/// A rectangle of cells, each with one letter or several. Letter case does not matter.
#[derive(Clone, Debug)]
pub struct Board {
    pub(super) rows: usize,
    pub(super) columns: usize,
    labels: Vec<String>,
    /// Each slot's letter.
    pub(super) letters: Vec<char>,
    /// Each pair of successive slots within a cell, in the order of the second.
    pub(super) joints: Vec<(usize, usize)>,
    /// Each slot's cell, and the next slot within it; empty if there are no joints.
    inner: Vec<(usize, Option<usize>)>,
}

impl Board {
    /// A board of these cells, row by row. None may be empty.
    pub(super) fn new(columns: usize, labels: Vec<String>) -> Self {
        let (mut letters, mut joints) = (vec![' '; labels.len()], Vec::new());
        let mut inner: Vec<_> = (0..labels.len()).map(|cell| (cell, None)).collect();
        let mut folded = Vec::new();
        for (cell, label) in labels.iter().enumerate() {
            folded.clear();
            fold_into(&mut folded, label);
            letters[cell] = folded[0];
            folded[1..].iter().fold(cell, |before, &letter| {
                let slot = letters.len();
                letters.push(letter);
                inner.push((cell, None));
                inner[before].1 = Some(slot);
                joints.push((before, slot));
                slot
            });
        }
        if joints.is_empty() {
            inner = Vec::new();
        }
        Self { rows: labels.len() / columns, columns, labels, letters, joints, inner }
    }

    pub(super) fn cells(&self) -> usize {
        self.labels.len()
    }

    pub(super) fn cell(&self, slot: usize) -> usize {
        self.inner.get(slot).map_or(slot, |inner| inner.0)
    }

    pub(super) fn label(&self, cell: usize) -> &str {
        &self.labels[cell]
    }

    /// A cell's row and column, from 0.
    pub(super) fn place(&self, cell: usize) -> [usize; 2] {
        [cell / self.columns, cell % self.columns]
    }

    fn next_within(&self, slot: usize) -> Option<usize> {
        self.inner.get(slot)?.1
    }

    pub(super) fn ends_cell(&self, slot: usize) -> bool {
        self.next_within(slot).is_none()
    }

    /// The cells a king's move away, in increasing order.
    pub(super) fn neighbours(&self, cell: usize) -> Slots {
        let ([row, column], mut around) = (self.place(cell), Slots::default());
        for near_row in row.saturating_sub(1)..(row + 2).min(self.rows) {
            for near_column in column.saturating_sub(1)..(column + 2).min(self.columns) {
                if (near_row, near_column) != (row, column) {
                    around.push(near_row * self.columns + near_column);
                }
            }
        }
        around
    }

    /// The slots that may follow `slot` in a word, in increasing order.
    pub(super) fn successors(&self, slot: usize) -> Slots {
        self.next_within(slot).map_or_else(|| self.neighbours(self.cell(slot)), Slots::only)
    }

    pub(super) fn predecessors(&self, slot: usize) -> Slots {
        if let Some(joint) = slot.checked_sub(self.cells()) {
            return Slots::only(self.joints[joint].0);
        }
        let mut around = self.neighbours(slot);
        for near in &mut around.slots[..around.end] {
            while let Some(next) = self.next_within(*near) {
                *near = next;
            }
        }
        around
    }

    /// The cells that a path of slots passes through.
    pub(super) fn cells_of(&self, path: &[usize]) -> Vec<usize> {
        path.iter().copied().filter(|&slot| slot < self.cells()).collect()
    }

    /// A problem of this `kind` on this board.
    pub(super) fn fingerprint(&self, kind: &str, reuse: bool) -> Fingerprint {
        let start = Fingerprint::new(kind).numbers([self.columns as u64, reuse.into()]);
        self.labels
            .iter()
            .fold(start, |print, label| print.numbers(fold(label).into_iter().map(u64::from)))
    }

    pub(super) fn picture(&self, path: &[usize]) -> Picture {
        let cells = self.labels.iter().cloned().map(Cell::Label).collect();
        let mut grid = Grid::new(self.rows, self.columns, cells);
        grid.path = self.cells_of(path);
        Picture::Grid(grid)
    }
}

/// Up to eight slots.
#[derive(Clone, Default)]
pub(super) struct Slots {
    slots: [usize; 8],
    start: usize,
    end: usize,
}

impl Slots {
    fn only(slot: usize) -> Self {
        Self { slots: [slot; 8], start: 0, end: 1 }
    }

    fn push(&mut self, slot: usize) {
        self.slots[self.end] = slot;
        self.end += 1;
    }
}

impl Iterator for Slots {
    type Item = usize;

    fn next(&mut self) -> Option<usize> {
        let slot = *self.slots[..self.end].get(self.start)?;
        self.start += 1;
        Some(slot)
    }
}
