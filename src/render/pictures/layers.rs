use crate::search::{Cell, Grid};

/// One layer of a grid.
#[derive(Clone, Copy)]
pub(super) struct Layer<'a> {
    pub cells: &'a [Cell],
    pub columns: usize,
    /// The index of its first cell in the grid.
    pub start: usize,
}

impl<'a> Layer<'a> {
    pub fn all(grid: &'a Grid) -> Vec<Self> {
        let (columns, area) = (grid.columns.max(1), (grid.rows * grid.columns).max(1));
        let layers = grid.cells.chunks(area).zip((0..).step_by(area));
        layers.map(|(cells, start)| Self { cells, columns, start }).collect()
    }

    /// The column and row of the layer's cell `index`.
    pub fn position(self, index: usize) -> [i64; 2] {
        [(index % self.columns) as i64, (index / self.columns) as i64]
    }

    pub fn index(self, [column, row]: [i64; 2]) -> Option<usize> {
        let column = usize::try_from(column).ok().filter(|&column| column < self.columns)?;
        Some(usize::try_from(row).ok()? * self.columns + column).filter(|&i| i < self.cells.len())
    }

    pub fn piece_at(self, position: [i64; 2]) -> Option<usize> {
        piece(&self.cells[self.index(position)?])
    }
}

pub(super) fn piece(cell: &Cell) -> Option<usize> {
    match *cell {
        Cell::Piece(number, _) => Some(number),
        _ => None,
    }
}
