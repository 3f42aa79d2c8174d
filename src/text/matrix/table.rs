//! A table's matrix: what is left without its titles, its columns' names and its rows' labels.

use rustc_hash::FxHashSet;

use super::cells::{self, Row};
use super::{Entry, Matrix, Values};
use crate::text::{InputError, Source};

pub(super) fn read(source: &Source, values: Values) -> Result<Matrix<'_>, InputError> {
    let (mut rows, mut matrix) = (cells::rows(source), Matrix::default());
    let mut header = take_heading(source, &mut rows, values, &mut matrix.warnings);
    if rows.is_empty() {
        return Err(source.error_at_end("the matrix has no rows"));
    }
    let cells = || rows.iter().flat_map(|row| &row.cells);
    let blanks_are_zeros =
        cells().any(|cell| cell.is_empty()) && cells().all(|cell| values.of(cell) != Some(0.0));
    let widest = rows.iter().chain(&header).map(|row| row.cells.len()).max().unwrap_or(0);
    if blanks_are_zeros && widest * rows.len() <= 16 * source.text().len() {
        rows.iter_mut().for_each(|row| row.cells.resize(widest, &row.line[row.line.len()..]));
    }
    let bar = take_bar(&mut header, &mut rows);
    if let (Some(column), true) = (drop_blank_columns(&mut header, &mut rows), blanks_are_zeros) {
        let cause = format!("column {} is blank throughout, and was left out", column + 1);
        matrix.warnings.push(source.error(cause));
    }
    let width = rows[0].cells.len();
    if let Some(row) = rows.iter().find(|row| row.cells.len() != width) {
        let cause = format!("this row has {} columns; the first has {width}", row.cells.len());
        return Err(source.error_at(row.line.trim(), cause));
    }
    if let Some(header) = header.as_mut().filter(|header| header.cells.len() == width) {
        let notes = set_words_apart(header, &mut rows).into_iter();
        let cause = "this column holds words, and was left out";
        matrix.warnings.extend(notes.map(|name| source.error_at(name, cause)));
    }
    let (width, is_labelled) = (rows[0].cells.len(), has_labels(header.as_ref(), &rows, values));
    matrix.columns = width - usize::from(is_labelled);
    match header {
        Some(Row { cells, .. }) if (matrix.columns..=width).contains(&cells.len()) => {
            matrix.column_names = cells[cells.len() - matrix.columns..].to_vec();
        }
        Some(title) => matrix.warnings.push(taken_for_a_title(source, &title)),
        None => {}
    }
    if is_labelled {
        matrix.row_labels = rows.iter_mut().map(|row| row.cells.remove(0)).collect();
        if matrix.column_names.is_empty() || values.of(matrix.row_labels[0]).is_some() {
            let cause = "took the first column for the rows' labels";
            matrix.warnings.push(source.error_at(matrix.row_labels[0], cause));
        }
    }
    matrix.bar = bar.map(|after| matrix.columns.saturating_sub(after));
    for (Row { line, cells }, row) in rows.into_iter().zip(0..) {
        for (text, column) in cells.into_iter().zip(0..) {
            if text.is_empty() && !blanks_are_zeros {
                return Err(source.error_at(text, "a blank cell, though other zeros are written"));
            }
            if !text.is_empty() && values.read(source, text)? != 0.0 {
                matrix.entries.push(Entry { row, column, text });
            }
        }
        matrix.lines.push(line.trim());
    }
    Ok(Matrix { rows: matrix.lines.len(), ..matrix })
}

fn taken_for_a_title(source: &Source, row: &Row) -> InputError {
    source.error_at(row.line.trim(), "took this line for a title")
}

/// Takes the rows above the matrix, and returns the one that may name the columns.
fn take_heading<'a>(
    source: &Source,
    rows: &mut Vec<Row<'a>>,
    values: Values,
    warnings: &mut Vec<InputError>,
) -> Option<Row<'a>> {
    let width = rows.last()?.cells.len();
    let filled = |row: &Row| row.cells.iter().filter(|cell| !cell.is_empty()).count();
    let is_heading = |(at, row): &(usize, &Row)| {
        let held = row.cells.iter().filter(|cell| values.of(cell).is_some()).count();
        let is_word = |cell: &&str| !cell.is_empty() && Values::Numbers.of(cell).is_none();
        let is_prose = held == 0 || (row.cells.len() != width && 2 * held < filled(row));
        let numbers = &row.cells[usize::from(Values::Numbers.of(row.cells[0]).is_none())..];
        let is_numbering = counts_up(numbers.iter().copied())
            && (row.cells[0].is_empty() || numbers.iter().any(|cell| values.of(cell).is_none()));
        let size = [rows.len() - at - 1, width].map(|side| side.to_string());
        let is_size =
            (row.cells == size || row.cells.iter().rev().eq(&size) || row.cells == size[..1])
                && (row.cells.len() != width || held < width);
        (row.cells.iter().any(is_word) && is_prose) || is_numbering || is_size
    };
    let heading = rows.iter().enumerate().take_while(is_heading).count();
    let names_columns =
        |at: &usize| 2 * filled(&rows[*at]) > width && rows[*at].cells.len() + 1 >= width;
    let is_plain =
        |at: &usize| rows[*at].cells.len() <= width + 1 || rows[heading - 1].cells.contains(&"");
    let header = (0..heading).rev().filter(is_plain).find(names_columns);
    let titles = rows.drain(..header.unwrap_or(heading));
    warnings.extend(titles.map(|title| taken_for_a_title(source, &title)));
    header.map(|_| rows.remove(0))
}

/// Whether they are 0, 1, 2 and so on, or 1, 2, 3.
fn counts_up<'a>(cells: impl ExactSizeIterator<Item = &'a str> + Clone) -> bool {
    let from = |first: usize| cells.clone().zip(first..).all(|(cell, at)| cell.parse() == Ok(at));
    cells.len() > 1 && (from(0) || from(1))
}

/// Takes out the cells `|`, and returns the columns after them.
fn take_bar<'a>(header: &mut Option<Row<'a>>, rows: &mut [Row<'a>]) -> Option<usize> {
    let first = header.iter().chain(&*rows).find(|row| row.cells.contains(&"|"))?;
    let after =
        first.cells.iter().rev().position(|&cell| cell == "|").filter(|&after| after > 0)?;
    for row in header.iter_mut().chain(rows) {
        let at = row.cells.len().checked_sub(after + 1);
        if let Some(at) = at.filter(|&at| matches!(row.cells[at], "|" | "")) {
            row.cells.remove(at);
        }
    }
    Some(after)
}

/// A spreadsheet's margins. Returns the first.
fn drop_blank_columns<'a>(header: &mut Option<Row<'a>>, rows: &mut [Row<'a>]) -> Option<usize> {
    let all = || header.iter().chain(&*rows);
    let mut is_used = vec![false; all().map(|row| row.cells.len()).max()?];
    for row in all() {
        is_used.iter_mut().zip(&row.cells).for_each(|(is_used, cell)| *is_used |= !cell.is_empty());
    }
    for row in header.iter_mut().chain(rows) {
        let mut is_used = is_used.iter();
        row.cells.retain(|_| is_used.next() == Some(&true));
    }
    is_used.iter().position(|is_used| !is_used)
}

/// Moves the first column of labels to the front, and takes out other columns of words. Returns their
/// names. Marks such as `x` or `yes` may be meant as ones, so they stay, and are refused.
fn set_words_apart<'a>(header: &mut Row<'a>, rows: &mut [Row<'a>]) -> Vec<&'a str> {
    let (mut order, mut notes) = (Vec::new(), Vec::new());
    let mut has_labels = false;
    for (column, &name) in header.cells.iter().enumerate() {
        let cells = || rows.iter().map(|row| row.cells[column]);
        let is_worded = cells().all(|cell| Values::Numbers.of(cell).is_none());
        let are_labels =
            is_worded && rows.len() > 2 && cells().collect::<FxHashSet<_>>().len() == rows.len();
        if (are_labels || (is_worded && column == 0)) && !has_labels {
            order.insert(0, column);
            has_labels = true;
        } else if is_worded && cells().any(|cell| cell.chars().count() > 3) {
            notes.push(name);
        } else {
            order.push(column);
        }
    }
    for row in std::iter::once(header).chain(rows) {
        row.cells = order.iter().map(|&column| row.cells[column]).collect();
    }
    notes
}

fn has_labels(header: Option<&Row>, rows: &[Row], values: Values) -> bool {
    let (firsts, width) =
        (rows.iter().map(|row| row.cells.first().copied().unwrap_or("")), rows[0].cells.len());
    let is_word = |cell: &str| !cell.is_empty() && Values::Numbers.of(cell).is_none();
    let is_label = |cell: &str| !cell.is_empty() && values.of(cell).is_none();
    let has_corner = header.is_some_and(|header| header.cells.first() == Some(&""));
    let is_indented = header.is_some_and(|header| header.cells.len() + 1 == width);
    let is_numbered = counts_up(firsts.clone()) && (is_indented || firsts.clone().any(is_label));
    let are_labels = firsts.clone().all(if header.is_some() {
        &is_label as &dyn Fn(&str) -> bool
    } else {
        &is_word
    });
    width > 1 && (has_corner || is_numbered || are_labels)
}
