//! The labels of a board's cells: a line of words for each row.

use std::collections::BTreeSet;

use super::is_rule;
use crate::families::tilings::Board;
use crate::text::figures::counted;
use crate::text::{InputError, Source};

/// One for each cell, which is empty if it has none.
pub(in crate::families::tilings) fn read_labels(
    source: &Source,
    board: &Board,
) -> Result<Vec<String>, InputError> {
    let mut rows = board.points().chunk_by(|a, b| a[..2] == b[..2]);
    let (mut labels, mut seen) = (Vec::new(), BTreeSet::new());
    for line in source.text().lines().filter(|line| !is_rule(line) && !line.starts_with("```")) {
        let words = line.split(|c: char| c.is_whitespace() || ",;\"".contains(c));
        let words = Vec::from_iter(words.filter(|word| !["", "#"].contains(word)));
        if words.is_empty() {
            continue;
        }
        let Some(row) = rows.next() else {
            return Err(source.error_at(line, "the board has no row left for these labels"));
        };
        if words.len() != row.len() {
            return Err(source.error_at(line, format!(
                "this line has {}, but the board's row has {} (a label is one word, and . is none)",
                counted(words.len() as u64, "label"),
                counted(row.len() as u64, "cell"),
            )));
        }
        for word in words {
            if word != "." && !seen.insert(word) {
                return Err(source.error_at(word, "two cells have this label"));
            }
            labels.push(if word == "." { "" } else { word }.to_owned());
        }
    }
    match rows.next() {
        Some(_) => Err(source.error_at_end("expected labels for the board's next row")),
        None => Ok(labels),
    }
}
