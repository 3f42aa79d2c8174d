//! A tiling as a grid of letters.
//!
//! Invariant: pieces that share a side have different letters, and the letters depend on the
//! tiling alone.

use super::puzzle::{Placement, Puzzle};
use super::shape::{Point, STEPS, add};
use crate::cover::Bounds;
use crate::families::Answer;
use crate::search::{Cell, Grid, Picture};

const ALPHABET: &[u8; 52] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

const CORNERS: [Point; 4] = [[0, -1, -1], [0, -1, 1], [0, 1, -1], [0, 1, 1]];

const UNCOVERED: usize = usize::MAX;

/// Gives the tilings of one puzzle their letters.
pub(super) struct Lettering<'a> {
    puzzle: &'a Puzzle,
    /// The letter of each kind, if no kind is used twice and the alphabet is long enough.
    of_kind: Option<Vec<char>>,
}

impl<'a> Lettering<'a> {
    pub fn new(puzzle: &'a Puzzle, supply: &[Bounds]) -> Self {
        Self { puzzle, of_kind: letters_of_kinds(puzzle, supply) }
    }

    /// The answer, or the part of one, that these placements make.
    pub fn tiling(&'a self, placements: &'a [Placement]) -> Tiling<'a> {
        Tiling { lettering: self, placements }
    }
}

fn letters_of_kinds(puzzle: &Puzzle, supply: &[Bounds]) -> Option<Vec<char>> {
    if supply.iter().any(|copies| copies.high > 1) {
        return None;
    }
    let mut free: Vec<char> = ALPHABET.iter().map(|&letter| letter.into()).collect();
    let mut letters = vec![None; supply.len()];
    // Kinds that are known by a letter choose first.
    for takes_any in [false, true] {
        for kind in (0..supply.len()).filter(|&kind| supply[kind].high > 0) {
            let wish = if takes_any { free.first().copied() } else { puzzle.labels[kind].letter };
            if letters[kind].is_none() {
                letters[kind] =
                    free.iter().position(|&l| Some(l) == wish).map(|at| free.remove(at));
            }
        }
    }
    let unused = |copies: &Bounds| (copies.high == 0).then_some('?');
    letters.iter().zip(supply).map(|(letter, copies)| letter.or(unused(copies))).collect()
}

pub(super) struct Tiling<'a> {
    lettering: &'a Lettering<'a>,
    placements: &'a [Placement],
}

impl Tiling<'_> {
    /// The piece on each cell, and the letter of each piece.
    fn letter(&self) -> (Vec<usize>, Vec<char>) {
        let puzzle = self.lettering.puzzle;
        let mut owners = vec![UNCOVERED; puzzle.board.area()];
        for (piece, &placement) in self.placements.iter().enumerate() {
            puzzle.cells(placement).for_each(|cell| owners[cell as usize] = piece);
        }
        let letters = match &self.lettering.of_kind {
            Some(letters) => self.placements.iter().map(|&at| letters[puzzle.kind(at)]).collect(),
            None => self.letters_in_turn(&owners),
        };
        (owners, letters)
    }

    /// Goes round the alphabet, skipping the letters of the pieces that each one touches.
    fn letters_in_turn(&self, owners: &[usize]) -> Vec<char> {
        let mut numbers: Vec<usize> = Vec::with_capacity(self.placements.len());
        let mut next = 0;
        for piece in 0..self.placements.len() {
            let mut taken = 0u64;
            // The first round of the alphabet repeats nothing.
            if piece >= ALPHABET.len() {
                let earlier = self.earlier_neighbours(piece, owners);
                earlier.for_each(|other| taken |= 1 << numbers[other]);
            }
            let mut round = (next..ALPHABET.len()).chain(0..next);
            let Some(number) = round.find(|number| taken >> number & 1 == 0) else {
                return self.fewest_letters(owners);
            };
            numbers.push(number);
            next = number + 1;
        }
        numbers.into_iter().map(nth_letter).collect()
    }

    /// For a piece that touches the whole alphabet: each takes the first letter that it can.
    fn fewest_letters(&self, owners: &[usize]) -> Vec<char> {
        let mut numbers: Vec<usize> = Vec::new();
        for piece in 0..self.placements.len() {
            let mut taken: Vec<usize> =
                self.earlier_neighbours(piece, owners).map(|other| numbers[other]).collect();
            taken.sort_unstable();
            taken.dedup();
            numbers.push(taken.iter().zip(0..).take_while(|&(&taken, at)| taken == at).count());
        }
        numbers.into_iter().map(nth_letter).collect()
    }

    fn earlier_neighbours(&self, piece: usize, owners: &[usize]) -> impl Iterator<Item = usize> {
        let puzzle = self.lettering.puzzle;
        let around = move |cell: u32| {
            let at = puzzle.board.points()[cell as usize];
            STEPS.iter().chain(&CORNERS).filter_map(move |&to| puzzle.board.cell_at(add(at, to)))
        };
        let cells = puzzle.cells(self.placements[piece]).flat_map(around);
        cells.map(|cell| owners[cell as usize]).filter(move |&other| other < piece)
    }
}

/// Only an intricate solid can need more than the alphabet. It gets Hangul syllables.
fn nth_letter(number: usize) -> char {
    match ALPHABET.get(number) {
        Some(&letter) => letter.into(),
        None => ('가'..).nth(number - ALPHABET.len()).expect("fewer than a million neighbours"),
    }
}

impl Answer for Tiling<'_> {
    fn write_text(&self, out: &mut Vec<u8>) {
        let board = &self.lettering.puzzle.board;
        let [layers, rows, columns] = board.size();
        let (owners, letters) = self.letter();
        let mut squares = board.squares();
        for layer in 0..layers {
            if layer > 0 {
                out.extend_from_slice(b"---\n");
            }
            for _ in 0..rows {
                for square in squares.by_ref().take(columns) {
                    match square.map_or('#', |cell| letters[owners[cell as usize]]) {
                        letter if letter.is_ascii() => out.push(letter as u8),
                        letter => out.extend_from_slice(letter.encode_utf8(&mut [0; 4]).as_bytes()),
                    }
                }
                out.push(b'\n');
            }
        }
        out.push(b'\n');
    }

    fn json(&self) -> String {
        let puzzle = self.lettering.puzzle;
        let axes = usize::from(!puzzle.board.is_solid())..3;
        let describe = |(&placement, letter): (&Placement, char)| {
            let point = |cell: u32| &puzzle.board.points()[cell as usize][axes.clone()];
            let cells: Vec<&[i32]> = puzzle.cells(placement).map(point).collect();
            let name = &puzzle.labels[puzzle.kind(placement)].name;
            serde_json::json!({ "name": name, "letter": letter, "cells": cells })
        };
        let pieces: Vec<_> = self.placements.iter().zip(self.letter().1).map(describe).collect();
        let text = self.text();
        let grid: Vec<&str> = text.trim_end().lines().collect();
        serde_json::json!({ "grid": grid, "pieces": pieces }).to_string()
    }

    fn picture(&self) -> Option<Picture> {
        let board = &self.lettering.puzzle.board;
        let (owners, letters) = self.letter();
        let draw = |square: Option<u32>| match square.map(|cell| owners[cell as usize]) {
            None => Cell::Blocked,
            Some(UNCOVERED) => Cell::Empty,
            Some(piece) => Cell::Piece(piece, letters[piece]),
        };
        let [_, rows, columns] = board.size();
        Some(Picture::Grid(Grid::new(rows, columns, board.squares().map(draw).collect())))
    }
}
