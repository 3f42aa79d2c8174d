//! A tiling as text, as JSON and as a picture.

use super::lettering::Lettering;
use super::puzzle::Placement;
use crate::families::Answer;
use crate::search::{Cell, Grid, Picture};

/// The answer that some placements make. Only its picture can show a part of one.
pub(super) struct Tiling<'a> {
    pub lettering: &'a Lettering<'a>,
    pub placements: &'a [Placement],
}

impl Answer for Tiling<'_> {
    fn write_text(&self, out: &mut Vec<u8>) {
        let [layers, height, _] = self.lettering.puzzle.board.size();
        let lettered = self.lettering.letter(self.placements);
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

    fn json(&self) -> String {
        let puzzle = self.lettering.puzzle;
        let axes = puzzle.board.named_axes();
        let describe = |(&placement, letter): (&Placement, char)| {
            let point = |cell: u32| &puzzle.board.points()[cell as usize][axes.clone()];
            let cells: Vec<&[i32]> = puzzle.cells(placement).map(point).collect();
            let name = &puzzle.labels[puzzle.kind(placement)].name;
            serde_json::json!({ "name": name, "letter": letter, "cells": cells })
        };
        let letters = self.lettering.letter(self.placements).letters.into_iter().skip(1);
        let pieces: Vec<_> = self.placements.iter().zip(letters).map(describe).collect();
        let text = self.text();
        let grid: Vec<&str> = text.trim_end().lines().collect();
        serde_json::json!({ "grid": grid, "pieces": pieces }).to_string()
    }

    fn picture(&self) -> Option<Picture> {
        let board = &self.lettering.puzzle.board;
        let lettered = self.lettering.letter(self.placements);
        let draw = |(is_cell, &piece): (bool, &u32)| match piece as usize {
            0 if is_cell => Cell::Empty,
            0 => Cell::Blocked,
            piece => Cell::Piece(piece - 1, lettered.letters[piece]),
        };
        let [_, rows, columns] = board.size();
        let cells = board.squares().zip(lettered.rows().flatten()).map(draw).collect();
        Some(Picture::Grid(Grid::new(rows, columns, cells)))
    }
}
