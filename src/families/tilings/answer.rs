//! A tiling as text, as JSON and as a picture.

use super::Tilings;
use super::lettering::{Lettered, Lettering};
use super::puzzle::Placement;
use crate::families::{Piece, Value};
use crate::search::{Cell, Grid, Picture};

impl Tilings {
    pub(super) fn letter(&self, placements: &[Placement]) -> Lettered {
        self.lettering.get_or_init(|| Lettering::new(&self.puzzle)).letter(&self.puzzle, placements)
    }

    pub(super) fn write_grid(&self, placements: &[Placement], out: &mut Vec<u8>) {
        let [layers, height, _] = self.puzzle.board.size();
        let lettered = self.letter(placements);
        let is_ascii = lettered.letters.iter().all(char::is_ascii);
        let mut rows = lettered.rows();
        for layer in 0..layers {
            if layer > 0 {
                out.extend_from_slice(b"---\n");
            }
            for row in rows.by_ref().take(height) {
                let letters = row.iter().map(|&piece| lettered.letters[piece as usize]);
                if is_ascii {
                    out.extend(letters.map(|letter| letter as u8));
                } else {
                    out.extend_from_slice(String::from_iter(letters).as_bytes());
                }
                out.push(b'\n');
            }
        }
        out.push(b'\n');
    }

    pub(super) fn pieces(&self, placements: &[Placement]) -> Value {
        let (puzzle, axes, mut text) = (&self.puzzle, self.puzzle.board.named_axes(), Vec::new());
        let piece = |(&placement, letter): (&Placement, char)| {
            let point = |cell: u32| puzzle.board.points()[cell as usize][axes.clone()].to_vec();
            let name = puzzle.labels[puzzle.kind(placement)].name.clone();
            Piece { cells: puzzle.cells(placement).map(point).collect(), letter, name }
        };
        let letters = self.letter(placements).letters.into_iter().skip(1);
        self.write_grid(placements, &mut text);
        let grid = String::from_utf8_lossy(&text).trim_end().lines().map(String::from).collect();
        Value::Tiling { grid, pieces: placements.iter().zip(letters).map(piece).collect() }
    }

    /// Unlike the text, it can show a part of a tiling.
    pub(super) fn draw(&self, placements: &[Placement]) -> Picture {
        let (board, lettered) = (&self.puzzle.board, self.letter(placements));
        let draw = |(is_cell, &piece): (bool, &u32)| match piece as usize {
            0 if is_cell => Cell::Empty,
            0 => Cell::Blocked,
            piece => Cell::Piece(piece - 1, lettered.letters[piece]),
        };
        let [_, rows, columns] = board.size();
        let cells = board.squares().zip(lettered.rows().flatten()).map(draw).collect();
        Picture::Grid(Grid::new(rows, columns, cells))
    }
}
