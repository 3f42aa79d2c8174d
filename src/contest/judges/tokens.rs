//! A judge's input as words between any whitespace.

use std::fmt::Display;

use crate::text::{InputError, Source};

pub(super) struct Tokens<'a> {
    pub source: &'a Source,
    rest: &'a str,
}

fn is_gap(c: char) -> bool {
    c.is_whitespace() || c == ',' || c == ';'
}

impl<'a> Tokens<'a> {
    /// Every input starts with a number, so a first line of words is a title, such as "Input".
    pub fn new(source: &'a Source) -> Self {
        let text = source.text().trim_start_matches(is_gap);
        let is_title = text.starts_with(|c: char| c.is_alphabetic() || c == '#');
        let below = text.split_once('\n').map(|(_, below)| below.trim_start_matches(is_gap));
        let below =
            below.filter(|below| is_title && below.starts_with(|c: char| c.is_ascii_digit()));
        Self { source, rest: below.unwrap_or(text) }
    }

    pub fn next(&mut self) -> Option<&'a str> {
        let rest = self.rest.trim_start_matches(is_gap);
        let token;
        (token, self.rest) = rest.split_at(rest.find(is_gap).unwrap_or(rest.len()));
        Some(token).filter(|token| !token.is_empty())
    }

    pub fn expect(&mut self, what: impl Display) -> Result<&'a str, InputError> {
        self.next().ok_or_else(|| self.source.error_at_end(format!("the input ends before {what}")))
    }

    /// The number, and its text for pointing at.
    pub fn number(&mut self, what: impl Display) -> Result<(usize, &'a str), InputError> {
        let token = self.expect(&what)?;
        let number = token.parse().map_err(|_| self.unexpected(token, what))?;
        Ok((number, token))
    }

    pub fn unexpected(&self, token: &str, what: impl Display) -> InputError {
        let shown: String = token.chars().take(30).collect();
        self.source.error_at(token, format!("expected {what}, not {shown:?}"))
    }

    /// Row `number` of a board, whose cells may also be set apart by spaces.
    pub fn row(
        &mut self,
        number: usize,
        width: usize,
        cells: &str,
        is_cell: fn(char) -> bool,
    ) -> Result<String, InputError> {
        let first = self.expect(format_args!("row {number}"))?;
        let (mut row, mut length, mut token) = (String::new(), 0, first);
        loop {
            if let Some(stray) = token.matches(|c| !is_cell(c)).next() {
                return Err(self.unexpected(stray, format_args!("{cells} in row {number}")));
            }
            row += token;
            length += token.chars().count();
            let ends_line = self.rest.chars().take_while(|&c| is_gap(c)).any(|c| c == '\n');
            let goes_on = length < width && first.chars().count() == 1 && !ends_line;
            match goes_on.then(|| self.next()).flatten() {
                Some(next) => token = next,
                None if length == width => return Ok(row),
                None => {
                    return Err(self
                        .source
                        .error_at(first, format!("row {number} has {length} cells, not {width}")));
                }
            }
        }
    }
}
