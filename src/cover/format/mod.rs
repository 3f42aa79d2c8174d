//! Exact cover as text: the format of Knuth's DLX programs, and 0/1 matrices.

mod knuth;
mod matrix;
#[cfg(test)]
mod tests;
mod write;

pub(crate) use write::write;

use std::ops::Range;

use super::Cover;
use crate::text::{InputError, Source, is_harmful};

/// A problem as its file gave it.
#[derive(Clone, Debug)]
pub(crate) struct Written {
    pub cover: Cover,
    pub item_names: Vec<String>,
    /// The words of all options, single-spaced and in the file's order.
    words: String,
    spans: Vec<Range<usize>>,
    pub warnings: Vec<InputError>,
}

impl Written {
    fn new(cover: Cover, item_names: Vec<String>) -> Self {
        Self { cover, item_names, words: String::new(), spans: Vec::new(), warnings: Vec::new() }
    }

    /// Records how the next option was written.
    fn record<'a>(&mut self, words: impl Iterator<Item = &'a str>) {
        let start = self.words.len();
        for word in words {
            self.words.push_str(word);
            self.words.push(' ');
        }
        self.spans.push(start..start.max(self.words.len().saturating_sub(1)));
    }

    pub fn option_text(&self, option: u32) -> &str {
        &self.words[self.spans[option as usize].clone()]
    }

    /// Warns once of all the options that can be in no answer, at the first of them.
    fn warn_of_ignored(&mut self, source: &Source, lines: &[&str]) {
        let cause = match lines.len() {
            0 => return,
            1 => "option ignored: it has no primary item".into(),
            all => format!("option ignored, like {} more: it has no primary item", all - 1),
        };
        self.warnings.push(source.error_at(lines[0], cause));
    }
}

/// Reads either format, telling them apart by their content.
pub(crate) fn read(source: &Source) -> Result<Written, InputError> {
    let Some(first) = lines(source).next() else {
        return Err(source.error_at_end("no items: the first line should name them"));
    };
    let is_stray = |c: char| is_harmful(c) && !c.is_ascii_whitespace();
    if let Some(stray) = lines(source).find_map(|line| line.matches(is_stray).next()) {
        return Err(source.error_at(stray, "a control character"));
    }
    let as_knuth = knuth::read(source);
    if !matrix::is_row(first) {
        // Rows under a line of column names, or rows written without separators.
        return as_knuth.or_else(|error| {
            if matrix::is_likely(source) { matrix::read(source) } else { Err(error) }
        });
    }
    // Items may be named 0 and 1, so both readings can hold.
    match (matrix::read(source), as_knuth) {
        (Err(_), Ok(written)) => Ok(written),
        (Ok(mut written), Ok(other)) if written.cover.item_count() == other.cover.item_count() => {
            let cause = "read as a matrix; if this line names items, end it with `|`";
            written.warnings.push(source.error_at(first, cause));
            Ok(written)
        }
        (as_matrix, _) => as_matrix,
    }
}

/// The lines that are neither blank nor comments, trimmed.
fn lines(source: &Source) -> impl Iterator<Item = &str> + Clone {
    source.text().lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('|'))
}
