//! From lines of cells to grids.

use super::grid::{Boxes, Grid, SIZES, Symbols};
use super::lines::{Line, is_blank, lines};
use crate::text::figures::counted;
use crate::text::{InputError, Source, compatible};

/// The first lines of a file, which show how its grids are laid out.
const HEAD: usize = 32;

/// The value of a cell's number, or of its character as a digit of base 36.
fn value(cell: &str) -> Option<u8> {
    match cell.as_bytes() {
        &[byte] => char::from(byte).to_digit(36).map(|value| value as u8),
        _ => compatible(cell).parse().ok(),
    }
}

/// The lines of each grid: 1, or the cells of a row. The file has `all` lines, and starts with `head`.
fn height(head: &[Line], all: usize, boxes: Option<Boxes>) -> usize {
    let alike = |line: &&Line| head.iter().filter(|it| it.cells.len() == line.cells.len()).count();
    let width = head.iter().rev().max_by_key(alike).map_or(0, |line| line.cells.len());
    let highest = |line: &Line| {
        let digits = line.cells.iter().filter(|cell| !cell.eq_ignore_ascii_case("x"));
        digits.filter_map(|cell| value(cell)).max().unwrap_or(0)
    };
    // Sixteen cells are a row, or a grid of 4x4.
    let is_small = || match boxes {
        Some(boxes) => boxes.rows.saturating_mul(boxes.columns) == 4,
        None if all == 1 => true,
        None if head.iter().any(|line| highest(line) > 4) => false,
        None => !all.is_multiple_of(16) || head.iter().all(|line| highest(line) > 0),
    };
    if width > *SIZES.end() || (width == 16 && is_small()) { 1 } else { width.max(1) }
}

/// Where each grid of the file ends, but the last.
pub(super) fn ends(source: &Source, boxes: Option<Boxes>) -> Vec<usize> {
    let (mut head, mut ends) = (Vec::new(), Vec::new());
    for line in lines(source.text()) {
        ends.push(source.bytes_of(line.text).end + 1);
        head.extend((head.len() < HEAD).then_some(line));
    }
    let height = height(&head, ends.len(), boxes);
    if ends.len().is_multiple_of(height) && ends.pop().is_some() {
        return ends.into_iter().skip(height - 1).step_by(height).collect();
    }
    Vec::new()
}

/// Drops the empty column or rows that a spreadsheet has saved, if the rest is then square.
fn trim(rows: &mut Vec<Line>) {
    let is_empty = |row: &Line| row.cells.iter().all(|cell| cell.is_empty());
    let (width, filled) = (rows[0].cells.len(), rows.iter().filter(|row| !is_empty(row)).count());
    if rows.len() > width && filled == width {
        rows.retain(|row| !is_empty(row));
    } else if rows.len() + 1 == width && rows.iter().all(|row| row.cells.last() == Some(&"")) {
        rows.iter_mut().for_each(|row| _ = row.cells.pop());
    }
}

/// The one grid of `source`, with any warnings.
pub(super) fn grid(
    source: &Source,
    boxes: Option<Boxes>,
) -> Result<(Grid, Vec<InputError>), InputError> {
    let mut rest = lines(source.text());
    let mut rows = Vec::from_iter(rest.by_ref().take(HEAD));
    let Some(first) = rows.first().map(|line| line.text) else {
        return Err(source.error_at_end("no grid: write its digits, with . or 0 for a blank"));
    };
    let later = rest.count();
    if later == 0 {
        trim(&mut rows);
    }
    let all = rows.len() + later;
    let height = height(&rows, all, boxes);
    if let Some(odd) = rows.iter().find(|row| height > 1 && row.cells.len() != height) {
        let cells = counted(odd.cells.len() as u64, "cell");
        let cause = format!("this row has {cells}, but others have {height}; a blank is . or 0");
        return Err(source.error_at(odd.text, cause));
    }
    if all > height && all.is_multiple_of(height) {
        let cause = format!("a second grid, of {}; this takes one at a time", all / height);
        return Err(source.error_at(rows[height.min(rows.len() - 1)].text, cause));
    }
    if all != height {
        let cause = format!(
            "a grid is square, but this has {} of {height} cells",
            counted(all as u64, "row")
        );
        return Err(source.error_at(rows[height.min(rows.len() - 1)].text, cause));
    }
    let cells = match height {
        1 => rows.swap_remove(0).cells,
        _ => rows.into_iter().flat_map(|row| row.cells).collect(),
    };
    let size = cells.len().isqrt();
    if size * size != cells.len() {
        let cause = format!("{} cells do not make a square, as the 81 of 9x9 do", cells.len());
        return Err(source.error_at(first, cause));
    }
    let boxes = Boxes::of(size, boxes).map_err(|cause| source.error_at(first, cause))?;
    let (symbols, mut warnings) = (symbols(&cells, size), Vec::new());
    let mut grid = Grid { boxes, cells: Vec::new(), symbols, is_one_line: height == 1 };
    let (Symbols::Characters { first: least } | Symbols::Numbers { first: least }) = symbols;
    let digit = |&cell: &&str| match value(cell) {
        Some(value) if (least..least + size as u8).contains(&value) => Ok(value - least + 1),
        Some(0) => Ok(0),
        _ if is_blank(cell) || cell.eq_ignore_ascii_case("x") => Ok(0),
        _ => {
            let [low, high] = [1, size as u8].map(|digit| grid.symbol(digit));
            let cause = format!("`{cell}` is not from {low} to {high}, nor a blank such as .");
            Err(source.error_at(cell, cause))
        }
    };
    grid.cells = cells.iter().map(digit).collect::<Result<_, _>>()?;
    if let Some(zero) = cells.iter().find(|cell| least == 0 && value(cell) == Some(0)) {
        warnings.push(
            source.error_at(zero, "took 0 for a digit, since the blanks are written otherwise"),
        );
    }
    if height == 16 && (1..=4).contains(grid.cells.iter().max().unwrap_or(&0)) {
        let cause = "read as one grid of 16x16; for a grid of 4x4 on each line, give --box 2x2";
        warnings.push(source.error_at(first, cause));
    }
    Ok((grid, warnings))
}

/// A large grid may count from 0, if it has another mark for its blanks, or be all in letters.
fn symbols(cells: &[&str], size: usize) -> Symbols {
    if size <= 9 {
        return Symbols::Characters { first: 1 };
    }
    let has = |values: std::ops::RangeInclusive<usize>| {
        cells.iter().any(|cell| value(cell).is_some_and(|value| values.contains(&value.into())))
    };
    let is_from_zero = has(0..=0) && !has(size..=size) && cells.iter().any(|cell| is_blank(cell));
    let first = u8::from(!is_from_zero);
    if cells.iter().any(|cell| cell.len() == 2 && value(cell).is_some()) {
        return Symbols::Numbers { first };
    }
    let is_lettered =
        !has(1..=9) && has(10..=9 + size) && (!is_from_zero || has(size + 1..=9 + size));
    Symbols::Characters { first: if is_lettered { 10 } else { first } }
}
