//! The readers of sizes, labels, and pictures of boards and pieces.

mod board;
mod labels;
mod legend;
mod named;
mod pieces;
mod staggered;

use std::path::Path;

pub(super) use board::read_board;
pub(super) use labels::read_labels;
pub(super) use named::read_named;
pub(super) use pieces::{Drawing, read_drawings};
pub(super) use staggered::write_rows;
use unicode_segmentation::UnicodeSegmentation;

use crate::search::Lattice;
use crate::text::Source;

/// The most cells of one piece.
pub(super) const MAX_PIECE: usize = 1 << 16;

/// Reads `6x8` or `3x4x5` as layers, rows and columns, and says whether it had three numbers.
pub(super) fn read_size(text: &str) -> Option<([usize; 3], bool)> {
    let sides: Option<Vec<usize>> = text.split(['x', 'X', '×', '*']).map(read_number).collect();
    match sides?[..] {
        [rows, columns] => Some(([1, rows, columns], false)),
        [layers, rows, columns] => Some(([layers, rows, columns], true)),
        _ => None,
    }
}

/// A picture typed as one word, such as `##/#.`: `/` ends a row, and `|` a layer. A file of that name
/// comes first.
pub(super) fn typed_picture(name: &str, word: &str) -> Option<Source> {
    typed_with(name, word, &|_| false)
}

/// A board in one word may also have the spaces of its lattice, and capitals if it has several rows.
pub(super) fn typed_board(lattice: Lattice, word: &str) -> Option<Source> {
    let (is_staggered, mut rows) =
        (lattice != Lattice::Square, word.split(['/', '|']).map(str::len));
    let is_card = rows
        .next()
        .zip(rows.clone().next())
        .is_some_and(|(first, _)| is_staggered || rows.all(|length| length == first));
    typed_with("BOARD", word, &|c| {
        (is_staggered && c == ' ') || (is_card && c.is_ascii_uppercase())
    })
}

fn typed_with(name: &str, word: &str, is_extra: &dyn Fn(char) -> bool) -> Option<Source> {
    let is_cell = |c: char| "#.".contains(c) || (c != ' ' && is_extra(c));
    let is_picture =
        word.contains(is_cell) && word.chars().all(|c| "#./|".contains(c) || is_extra(c));
    let lines = || word.replace('/', "\n").replace('|', "\n---\n");
    (is_picture && !Path::new(word).is_file()).then(|| Source::new(name, &lines()))
}

/// A number too large to hold reads as the largest, which is past every limit.
pub(super) fn read_number(text: &str) -> Option<usize> {
    let digits = text.trim();
    let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then(|| digits.parse().unwrap_or(usize::MAX))
}

/// Whether `line` separates layers. Word processors turn `---` into a long dash.
fn is_rule(line: &str) -> bool {
    matches!(line.trim(), "---" | "—" | "–-" | "—-")
}

/// A line's characters as a person sees them, each with its place. An emoji is the same with or without
/// its variation selector, a digit at any width, and word processors turn `...` into one character.
fn symbols(line: &str) -> impl Iterator<Item = (&str, &str)> + Clone {
    // Segmenting is slow, and a large board is ASCII.
    let (plain, other) = if line.is_ascii() { (line, "") } else { ("", line) };
    plain.split_inclusive(|_| true).chain(other.graphemes(true)).flat_map(|place| {
        let symbol = place.trim_end_matches(['\u{fe0e}', '\u{fe0f}']);
        let (symbol, times) = match symbol {
            "…" => (".", 3),
            "０" => ("0", 1),
            "１" => ("1", 1),
            _ => (symbol, 1),
        };
        std::iter::repeat_n((symbol, place), times)
    })
}
