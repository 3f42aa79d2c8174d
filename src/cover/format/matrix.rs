//! A 0/1 matrix: a row is an option and a column is a primary item.

use super::{Written, lines};
use crate::cover::{Bounds, Cover};
use crate::text::{InputError, Source};

/// A line's cells. Spreadsheets add quotes, and array printers add brackets.
fn cells(line: &str) -> impl Iterator<Item = &str> + Clone {
    line.split(|c: char| c.is_whitespace() || ",;[]\"".contains(c)).filter(|cell| !cell.is_empty())
}

fn bit(cell: &str) -> Option<bool> {
    match cell {
        "0" => Some(false),
        "1" => Some(true),
        // As numerical programs save them: `1.0`, `0.000e+00`.
        _ if cell.contains(['.', 'e', 'E']) => {
            cell.parse::<f64>().ok().filter(|&value| value == 0.0 || value == 1.0).map(|v| v == 1.0)
        }
        _ => None,
    }
}

pub(super) fn is_row(line: &str) -> bool {
    cells(line).all(|cell| bit(cell).is_some())
}

/// NumPy's comments, and Excel's line that names the separator. `#N/A` is a bad cell, not a comment.
fn is_remark(line: &str) -> bool {
    line == "#" || line.starts_with("# ") || line.starts_with("sep=")
}

/// Whether `line` is a row without separators, such as `0010110`.
fn is_packed(line: &str) -> bool {
    line.len() > 1 && line.bytes().all(|byte| matches!(byte, b'0' | b'1'))
}

/// Whether a text that starts with no row, and is not in Knuth's format, is meant as a matrix.
pub(super) fn is_likely(source: &Source) -> bool {
    let mut lines = lines(source).filter(|line| !is_remark(line));
    let (Some(first), Some(second)) = (lines.next(), lines.next()) else { return false };
    let width = cells(first).count();
    is_packed(first) || (width > 1 && is_row(second) && cells(second).count() == width)
}

pub(super) fn read(source: &Source) -> Result<Written, InputError> {
    let mut lines =
        lines(source).filter(|line| !is_remark(line) && cells(line).next().is_some()).peekable();
    let Some(&first) = lines.peek() else {
        return Err(source.error_at_end("the matrix has no rows"));
    };
    let packed = is_packed(first);
    let split = |line| -> Vec<&str> {
        if packed { str::split_inclusive(line, |_| true).collect() } else { cells(line).collect() }
    };
    let top = split(first);
    // A row with a slip in it is no heading.
    let is_heading = top.iter().any(|cell| cell.parse::<f64>().is_err())
        && top.iter().all(|cell| bit(cell).is_none());
    let names = if is_heading {
        lines.next();
        top.iter().map(|&name| name.into()).collect()
    } else {
        (1..=top.len()).map(|column| format!("column {column}")).collect()
    };
    let mut written = Written::new(Cover::with_items(vec![Bounds::ONCE; top.len()], 0), names);
    let mut ignored = Vec::new();
    for line in lines {
        let read = |cell| bit(cell).ok_or_else(|| source.error_at(cell, "expected 0 or 1"));
        let row = split(line).into_iter().map(read).collect::<Result<Vec<_>, _>>()?;
        if row.len() != top.len() {
            let cause = format!("this row has {} columns; the first has {}", row.len(), top.len());
            return Err(source.error_at(line, cause));
        }
        if !row.contains(&true) {
            ignored.push(line);
        }
        written.cover.push((0..row.len() as u32).filter(|&column| row[column as usize]));
        written.record(row.iter().map(|&bit| if bit { "1" } else { "0" }));
    }
    written.warn_of_ignored(source, &ignored);
    Ok(written)
}
