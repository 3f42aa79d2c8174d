//! NIST's Matrix Market format, which SciPy's `mmwrite` saves: a banner, `%` comments, the sizes, and
//! then either each entry's coordinates from 1, or all the entries by columns.

use super::{Entry, Matrix, Values};
use crate::text::{InputError, Source};

const MAX_SIDE: usize = 50_000_000;

pub(super) fn banner(source: &Source) -> Option<&str> {
    let mut lines = source.text().lines().map(str::trim).filter(|line| !line.is_empty()).take(5);
    let name = |line: &str| line.trim_start_matches('%').get(..12).map(str::to_lowercase);
    lines.find(|line| line.starts_with('%') && name(line).as_deref() == Some("matrixmarket"))
}

pub(super) fn read(source: &Source, values: Values) -> Result<Matrix<'_>, InputError> {
    let banner = banner(source).unwrap_or_default();
    let kind = banner.to_lowercase();
    let [
        _,
        "matrix",
        layout @ ("coordinate" | "array"),
        field @ ("real" | "double" | "integer" | "unsigned-integer" | "pattern"),
        symmetry @ ("general" | "symmetric"),
    ] = words(&kind)[..]
    else {
        let cause =
            "expected a coordinate or array matrix; real, integer or pattern; general or symmetric";
        return Err(source.error_at(banner, cause));
    };
    let (is_sparse, is_symmetric) = (layout == "coordinate", symmetry == "symmetric");
    let lines = source.text().lines().map(str::trim).skip_while(|&line| line != banner);
    let mut lines = lines.filter(|line| !line.starts_with(['%', '#']) && !words(line).is_empty());
    let sizes = lines.next().ok_or_else(|| source.error_at_end("expected the matrix's sizes"))?;
    let numbers: Option<Vec<usize>> = words(sizes).iter().map(|word| word.parse().ok()).collect();
    let (rows, columns, promised) = match numbers.as_deref() {
        Some(&[rows, columns, ..]) if rows.max(columns) > MAX_SIDE => {
            Err(format!("the matrix is past the limit of {MAX_SIDE} rows or columns"))
        }
        Some(&[rows, columns, ..]) if is_symmetric && rows != columns => {
            Err("a symmetric matrix must be square".into())
        }
        Some(&[rows, columns, entries]) if is_sparse => Ok((rows, columns, entries)),
        Some(&[rows, columns]) if !is_sparse => {
            let triangle = rows.saturating_mul(rows + 1) / 2;
            Ok((rows, columns, if is_symmetric { triangle } else { rows.saturating_mul(columns) }))
        }
        _ => Err(format!(
            "expected the rows, columns{}",
            if is_sparse { " and entries" } else { "" }
        )),
    }
    .map_err(|cause| source.error_at(sizes, cause))?;

    // Of a symmetric matrix, only the lower triangle is written.
    let top = |column| if is_symmetric { column } else { 0 };
    let mut places =
        (0..columns as u32).flat_map(|at| (top(at)..rows as u32).map(move |row| (row, at)));
    let index = |word: &str, most: usize| match word.parse() {
        Ok(index) if (1..=most).contains(&index) => Ok(index as u32 - 1),
        _ => Err(source.error_at(word, format!("expected a number from 1 to {most}"))),
    };
    let (mut entries, mut found) = (Vec::new(), 0);
    for line in lines {
        let ((row, column), value) = match (&words(line)[..], is_sparse, field == "pattern") {
            (&[row, at], true, true) => ((index(row, rows)?, index(at, columns)?), "1"),
            (&[row, at, value], true, false) => ((index(row, rows)?, index(at, columns)?), value),
            (&[value], false, _) => (places.next().unwrap_or_default(), value),
            _ => {
                return Err(source
                    .error_at(line, format!("expected one entry of a {layout} {field} matrix")));
            }
        };
        found += 1;
        if values.read(source, value)? != 0.0 {
            entries.push(Entry { row, column, text: line });
            entries.extend((is_symmetric && row != column).then_some(Entry {
                row: column,
                column: row,
                text: line,
            }));
        }
    }
    if found != promised {
        return Err(source
            .error_at(sizes, format!("this promises {promised} entries, but there are {found}")));
    }
    entries.sort_by_key(|entry| (entry.row, entry.column));
    let is_repeat =
        |pair: &&[Entry]| (pair[0].row, pair[0].column) == (pair[1].row, pair[1].column);
    if let (Some(pair), Values::Bits) = (entries.windows(2).find(is_repeat), values) {
        return Err(source.error_at(pair[1].text, "this entry is given twice"));
    }
    Ok(Matrix { rows, columns, entries, ..Matrix::default() })
}

fn words(line: &str) -> Vec<&str> {
    line.split([' ', '\t', ',', ';']).filter(|word| !word.is_empty()).collect()
}
