use itertools::Itertools;

use super::oracle::Cells;
use super::{pieces_of, puzzle};
use crate::families::tilings::puzzle::Placement;
use crate::families::tilings::{Board, Pieces, Tilings};
use crate::families::{Family, Selection};
use crate::search::Run;

#[test]
fn letters_go_round_the_alphabet_and_skip_those_of_earlier_neighbours() {
    let alphabet = ('A'..='Z').chain('a'..='z').collect_vec();
    let touch = |a: &[i32; 3], b: &[i32; 3]| {
        let [layers, rows, columns] = [0, 1, 2].map(|axis| a[axis].abs_diff(b[axis]));
        layers + rows.max(columns) == 1
    };
    let holed = Board::from_fn(4, 53, |row, column| (row + column) % 9 > 0).unwrap();
    // Rows and layers of about 52 pieces bring equal letters together.
    for tilings in [
        puzzle("3x51", "monomino"),
        puzzle("3x53", "monomino"),
        puzzle("3x1x52", "monomino"),
        puzzle("3x4x13", "monomino,1x1x13"),
        puzzle("4x54", "L3,monomino"),
        Tilings::new(holed, &Pieces::parse("monomino,domino").unwrap()),
    ] {
        let answers =
            tilings.answers(&Run::new(), Selection::all().limit(5)).flatten().collect_vec();
        assert!(!answers.is_empty());
        for answer in answers {
            let pieces = pieces_of(answer.picture().unwrap()).into_iter().collect_vec();
            let (mut round, mut letters) = (alphabet.iter().copied().cycle(), Vec::<char>::new());
            for piece in &pieces {
                let is_near =
                    |other: &Cells| piece.iter().cartesian_product(other).any(|(a, b)| touch(a, b));
                let earlier = pieces.iter().zip(&letters).filter(|&(other, _)| is_near(other));
                let taken = earlier.map(|(_, &letter)| letter).collect_vec();
                letters.extend(round.find(|letter| !taken.contains(letter)));
            }
            let cells = pieces
                .iter()
                .zip(letters)
                .flat_map(|(piece, letter)| piece.iter().map(move |cell| (cell, letter)));
            let written = answer.text().replace(['#', '-', '\n'], "");
            assert_eq!(written, String::from_iter(cells.sorted().map(|(_, letter)| letter)));
        }
    }
}

#[test]
fn a_piece_that_touches_the_whole_alphabet_still_has_a_letter_of_its_own() {
    let board = Board::rectangle(2, 60).unwrap();
    let tilings = Tilings::new(board, &Pieces::parse("monomino:60,1x60:1").unwrap());
    let mut placements = (0..60).map(|anchor| Placement { anchor, form: 0 }).collect_vec();
    placements.push(Placement { anchor: 60, form: 1 });
    assert_eq!(pieces_of(tilings.draw(&placements)).len(), 61);
}
