//! Lesson 3: the commonest mistake in counting. Cover a board with L-trominoes, first wrongly.
//!
//! `cargo run --example 3_trominoes`

use std::error::Error;

use wantam::search::{MistakeKind, Problem, Run, Search, audit};

/// Three cells of a board of at most 64, as bits in reading order.
type Piece = u64;

#[derive(Clone, Debug, PartialEq)]
struct Board {
    placements: Vec<Piece>,
    empty: u64,
    first_cell_only: bool,
}

impl Board {
    fn new(rows: u32, columns: u32, first_cell_only: bool) -> Self {
        // An L-tromino is a square of four cells without one of them.
        let square = [0, 1, columns, columns + 1].map(|cell| 1 << cell);
        let shapes = square.map(|missing| square.iter().sum::<u64>() - missing);
        let corners = (0..(rows - 1) * columns).filter(|cell| cell % columns < columns - 1);
        let placements = corners.flat_map(|corner| shapes.map(|shape| shape << corner)).collect();
        Self { placements, empty: u64::MAX >> (64 - rows * columns), first_cell_only }
    }
}

impl Problem for Board {
    type Choice = Piece;

    fn choices(&self) -> impl Iterator<Item = Piece> {
        // The cure is this line. Some piece must cover the first empty cell, so ask only which.
        let target = if self.first_cell_only { self.empty & self.empty.wrapping_neg() } else { !0 };
        let open = move |piece: &Piece| piece & !self.empty == 0 && piece & target != 0;
        self.placements.iter().copied().filter(open)
    }

    fn make(&mut self, piece: Piece) {
        self.empty &= !piece;
    }

    fn undo(&mut self, piece: Piece) {
        self.empty |= piece;
    }

    fn is_answer(&self) -> bool {
        self.empty == 0
    }

    fn describe(&self, piece: &Piece) -> String {
        format!("cover {:?}", Vec::from_iter((0..64).filter(|cell| piece >> cell & 1 == 1)))
    }
}

/// A tiling is its pieces, in whatever order they were placed.
fn tiling(_: &Board, pieces: &[Piece]) -> Vec<Piece> {
    let mut pieces = pieces.to_vec();
    pieces.sort_unstable();
    pieces
}

pub fn main() -> Result<(), Box<dyn Error>> {
    let run = Run::new();

    // Placing any piece that fits counts each tiling of four pieces 4! = 24 times.
    assert_eq!(Board::new(3, 4, false).count(&run)?, 96u32.into());
    let mistake = audit(&Board::new(2, 3, false))?.once(tiling).unwrap_err();
    assert_eq!(mistake.kind, MistakeKind::Duplicate);
    println!("{mistake}");

    // Always covering the first empty cell leaves one order for each tiling.
    audit(&Board::new(4, 6, true))?.once(tiling)?.key(|board| board.empty)?;
    assert_eq!(Board::new(3, 4, true).count(&run)?, 4u32.into());
    let count = Board::new(6, 8, true).count_by_key(&run, |board| board.empty)?;
    assert_eq!(count, 1514u32.into());
    println!("a 6x8 board has {count} tilings");
    Ok(())
}
