//! Matrices as people and programs write them, for the readers of covers, graphs and boards.

mod cells;
mod market;
mod table;

pub(crate) use cells::{Row, delimited, delimiter};

use super::{InputError, Source};

/// Where a matrix is not zero.
#[derive(Debug, Default)]
pub(crate) struct Matrix<'a> {
    pub rows: usize,
    pub columns: usize,
    /// In reading order.
    pub entries: Vec<Entry<'a>>,
    /// Each of these three is empty where the file has none.
    pub column_names: Vec<&'a str>,
    pub row_labels: Vec<&'a str>,
    pub lines: Vec<&'a str>,
    /// The columns before a dividing `|`.
    pub bar: Option<usize>,
    /// What was left out, or assumed.
    pub warnings: Vec<InputError>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry<'a> {
    pub row: u32,
    pub column: u32,
    /// As it is written.
    pub text: &'a str,
}

/// What the cells may hold.
#[derive(Clone, Copy)]
pub(crate) enum Values {
    Bits,
    Numbers,
}

impl Values {
    /// Also as spreadsheets and numerical programs save them: `TRUE`, `1,0` and `0.000e+00`.
    pub fn of(self, cell: &str) -> Option<f64> {
        let value = match cell.as_bytes() {
            b"0" | b"false" | b"False" | b"FALSE" => 0.0,
            b"1" | b"true" | b"True" | b"TRUE" => 1.0,
            // A row without separators is no number.
            [b'0', b'0'..=b'9', ..] => return None,
            _ => cell.replace(',', ".").parse().ok().filter(|value: &f64| value.is_finite())?,
        };
        (matches!(self, Self::Numbers) || value == 0.0 || value == 1.0).then_some(value)
    }

    fn read(self, source: &Source, cell: &str) -> Result<f64, InputError> {
        let expected = if matches!(self, Self::Bits) { "0 or 1" } else { "a number" };
        self.of(cell).ok_or_else(|| source.error_at(cell, format!("expected {expected}")))
    }
}

impl<'a> Matrix<'a> {
    /// Reads a Matrix Market file, a table or a nested list.
    pub fn read(source: &'a Source, values: Values) -> Result<Self, InputError> {
        match Self::has_banner(source) {
            true => market::read(source, values),
            false => table::read(source, values),
        }
    }

    /// Whether it says that it is a Matrix Market file.
    pub fn has_banner(source: &Source) -> bool {
        market::banner(source).is_some()
    }

    /// Whether most of what `source` holds is `values`, so that it was meant as a matrix.
    pub fn is_likely(source: &Source, values: Values) -> bool {
        let rows = cells::rows(source);
        let cells = rows.iter().flat_map(|row| &row.cells);
        let is_value = |cell: &&&str| cell.is_empty() || values.of(cell).is_some();
        let has_columns = rows.iter().any(|row| row.cells.len() > 1);
        has_columns && 2 * cells.clone().filter(is_value).count() >= cells.count()
    }
}
