use std::fmt;

use super::is_harmful;

/// Bad input: its place and its cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InputError {
    cause: String,
    origin: Option<String>,
    place: Option<Box<Place>>,
}

/// The faulty stretch of one line. Lines and columns count from 1; columns count characters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Place {
    pub line: usize,
    pub column: usize,
    pub width: usize,
    pub line_text: String,
}

impl InputError {
    /// A fault that belongs to no file.
    pub fn new(cause: impl Into<String>) -> Self {
        Self { cause: cause.into(), origin: None, place: None }
    }

    pub(super) fn within(origin: &str, place: Option<Place>, cause: impl Into<String>) -> Self {
        Self { cause: cause.into(), origin: Some(origin.into()), place: place.map(Box::new) }
    }

    /// Puts `context`, such as "case 3", before the cause.
    pub(crate) fn context(mut self, context: impl fmt::Display) -> Self {
        self.cause = format!("{context}: {}", self.cause);
        self
    }

    /// What is wrong.
    pub fn cause(&self) -> &str {
        &self.cause
    }

    /// The line it is on, from 1.
    pub fn line(&self) -> Option<usize> {
        self.place.as_ref().map(|place| place.line)
    }

    /// The character of that line it starts at, from 1.
    pub fn column(&self) -> Option<usize> {
        self.place.as_ref().map(|place| place.column)
    }

    /// The faulty line, or the part of a long one around the fault, over a row of carets.
    fn excerpt(place: &Place) -> String {
        const MARGIN: usize = 50;
        let columns = |text: &str| unicode_width::UnicodeWidthStr::width(text);
        let mut line = place.line_text.chars().map(|c| if is_harmful(c) { ' ' } else { c });
        let hidden = (place.column - 1).saturating_sub(MARGIN);
        let before: String = line.by_ref().take(place.column - 1).skip(hidden).collect();
        let fault: String = line.by_ref().take(place.width.min(MARGIN)).collect();
        let after: String = line.take(MARGIN).collect();
        let (indent, carets) = (" ".repeat(columns(&before)), "^".repeat(columns(&fault).max(1)));
        format!("\n  | {before}{fault}{after}\n  | {indent}{carets}")
    }
}

/// `file:line:column: cause`. The alternate form, `{:#}`, adds the line with the fault marked.
impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.origin, &self.place) {
            (Some(origin), Some(place)) => write!(f, "{origin}:{}:{}: ", place.line, place.column)?,
            (Some(origin), None) => write!(f, "{origin}: ")?,
            (None, _) => {}
        }
        f.write_str(&self.cause)?;
        match &self.place {
            Some(place) if f.alternate() => f.write_str(&Self::excerpt(place)),
            _ => Ok(()),
        }
    }
}

impl std::error::Error for InputError {}
