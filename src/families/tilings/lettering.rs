//! Which piece lies on each square, and the letter of each piece.
//!
//! Invariant: pieces that share a side have different letters, and the letters depend on the
//! tiling alone.
//!
//! The squares are laid out with a spare one after each row and a spare row after each layer. A
//! form's cells and neighbours are then at fixed distances from its first, even at an edge.

use super::puzzle::{Placement, Puzzle};
use super::shape::{Point, STEPS, Shape};
use crate::cover::Bounds;

const ALPHABET: &[u8; 52] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

const CORNERS: [Point; 4] = [[0, -1, -1], [0, -1, 1], [0, 1, -1], [0, 1, 1]];

/// Gives the tilings of one puzzle their letters.
#[derive(Clone, Debug)]
pub(super) struct Lettering {
    /// The letter of each kind, if no kind is used twice and the alphabet is long enough.
    of_kind: Option<Vec<char>>,
    /// The distances between layers, rows and columns.
    strides: [isize; 3],
    /// One for each form.
    footprints: Vec<Footprint>,
}

/// Distances from a form's first cell.
#[derive(Clone, Debug)]
struct Footprint {
    cells: Vec<isize>,
    /// The squares that share a side with it, or a corner within a layer.
    around: Vec<isize>,
}

/// A tiling, or a part of one, with its letters. Its pieces are numbered from 1.
pub(super) struct Lettered {
    size: [usize; 3],
    /// The piece on each square of the layout, or 0.
    owners: Vec<u32>,
    /// `#`, and then the letter of each piece.
    pub letters: Vec<char>,
}

impl Lettered {
    /// The piece on each square of a row, or 0, for the rows of all layers in reading order.
    pub fn rows(&self) -> impl Iterator<Item = &[u32]> {
        let [_, rows, columns] = self.size;
        let layers = self.owners.chunks((rows + 1) * (columns + 1));
        layers.flat_map(move |layer| {
            layer.chunks(columns + 1).take(rows).map(move |row| &row[..columns])
        })
    }
}

impl Lettering {
    pub fn new(puzzle: &Puzzle) -> Self {
        let supply = puzzle.supply.as_ref().unwrap_or(&puzzle.stated);
        let [_, rows, columns] = puzzle.board.size().map(|side| side as isize + 1);
        let strides = [rows * columns, columns, 1];
        let footprints =
            puzzle.forms.iter().map(|form| Footprint::new(&form.shape, strides)).collect();
        Self { of_kind: letters_of_kinds(puzzle, supply), strides, footprints }
    }

    pub fn letter(&self, puzzle: &Puzzle, placements: &[Placement]) -> Lettered {
        let size = puzzle.board.size();
        let mut owners = vec![0; size[0] * self.strides[0] as usize];
        for (&placement, piece) in placements.iter().zip(1..) {
            let (first, footprint) = self.locate(puzzle, placement);
            footprint.cells.iter().for_each(|&by| owners[(first + by) as usize] = piece);
        }
        let mut letters = Vec::with_capacity(1 + placements.len());
        letters.push('#');
        if let Some(of_kind) = &self.of_kind {
            letters.extend(placements.iter().map(|&at| of_kind[puzzle.kind(at)]));
        } else {
            let numbers = self.letters_in_turn(puzzle, placements, &owners);
            let numbers =
                numbers.unwrap_or_else(|| self.fewest_letters(puzzle, placements, &owners));
            letters.extend(numbers.into_iter().map(nth_letter));
        }
        Lettered { size, owners, letters }
    }

    /// Goes round the alphabet, skipping the letters of the pieces that each one touches. `None`
    /// if one touches them all.
    fn letters_in_turn(
        &self,
        puzzle: &Puzzle,
        placements: &[Placement],
        owners: &[u32],
    ) -> Option<Vec<usize>> {
        let (mut numbers, mut next) = (Vec::with_capacity(placements.len()), 0);
        // The letter of each piece that has one so far, as a bit.
        let mut bits = vec![0u64; 1 + placements.len()];
        for (earlier, &placement) in placements.iter().enumerate() {
            let mut taken = 0;
            // The first round of the alphabet repeats nothing.
            if earlier >= ALPHABET.len() {
                self.neighbours(puzzle, placement, owners).for_each(|piece| taken |= bits[piece]);
            }
            let mut round = (next..ALPHABET.len()).chain(0..next);
            let number = round.find(|number| taken >> number & 1 == 0)?;
            numbers.push(number);
            (bits[1 + earlier], next) = (1 << number, number + 1);
        }
        Some(numbers)
    }

    /// Each piece takes the first letter that it can.
    fn fewest_letters(
        &self,
        puzzle: &Puzzle,
        placements: &[Placement],
        owners: &[u32],
    ) -> Vec<usize> {
        let mut numbers: Vec<usize> = Vec::new();
        for &placement in placements {
            let number = |piece: usize| numbers.get(piece.checked_sub(1)?).copied();
            let mut taken: Vec<usize> =
                self.neighbours(puzzle, placement, owners).filter_map(number).collect();
            taken.sort_unstable();
            taken.dedup();
            numbers.push(taken.iter().zip(0..).take_while(|&(&taken, at)| taken == at).count());
        }
        numbers
    }

    /// The piece on each square around `placement`, or 0.
    fn neighbours(
        &self,
        puzzle: &Puzzle,
        placement: Placement,
        owners: &[u32],
    ) -> impl Iterator<Item = usize> {
        let (first, footprint) = self.locate(puzzle, placement);
        // A place before the first square wraps to one past the last.
        let owner =
            move |&by: &isize| owners.get((first + by) as usize).map_or(0, |&at| at as usize);
        footprint.around.iter().map(owner)
    }

    fn locate(&self, puzzle: &Puzzle, placement: Placement) -> (isize, &Footprint) {
        let first = puzzle.board.points()[placement.anchor as usize];
        (distance(first, self.strides), &self.footprints[placement.form as usize])
    }
}

impl Footprint {
    fn new(shape: &Shape, strides: [isize; 3]) -> Self {
        let cells: Vec<isize> = shape.points().iter().map(|&at| distance(at, strides)).collect();
        let steps = STEPS.iter().chain(&CORNERS).map(|&step| distance(step, strides));
        let near = steps.flat_map(|step| cells.iter().map(move |cell| cell + step));
        let mut around: Vec<isize> = near.filter(|at| cells.binary_search(at).is_err()).collect();
        around.sort_unstable();
        around.dedup();
        Self { cells, around }
    }
}

fn distance(point: Point, strides: [isize; 3]) -> isize {
    (0..3).map(|axis| point[axis] as isize * strides[axis]).sum()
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

/// Only an intricate solid can need more than the alphabet. It gets Hangul syllables.
fn nth_letter(number: usize) -> char {
    match ALPHABET.get(number) {
        Some(&letter) => letter.into(),
        None => ('가'..).nth(number - ALPHABET.len()).expect("fewer than a million neighbours"),
    }
}
