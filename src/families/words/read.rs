//! Reads a board: rows on lines or joined by slashes, their cells run together or set apart.

use unicode_segmentation::UnicodeSegmentation;

use super::Board;
use crate::text::{InputError, Source, is_harmful};

/// The most letters on a board.
const MAX_LETTERS: usize = 1 << 22;

impl Board {
    /// Reads rows that stand on lines or are joined by slashes, such as `CAT/ORE`.
    ///
    /// A cell is one character as a reader sees it, or `Qu`. In a row with spaces, tabs, commas or
    /// semicolons between its cells, a cell may hold any letters.
    pub fn read(source: &Source) -> Result<Self, InputError> {
        let text = source.text();
        if text.chars().filter(|&c| !is_separator(c)).count() > MAX_LETTERS {
            return Err(
                source.error(format!("the board is past the limit of {MAX_LETTERS} letters"))
            );
        }
        if let Some(stray) = text.matches(|c: char| is_harmful(c) && !c.is_whitespace()).next() {
            return Err(source.error_at(stray, "a control character"));
        }
        // Spreadsheets and chat programs add these lines.
        let is_wrapping = |line: &str| line.starts_with("sep=") || line.starts_with("```");
        let mut lines: Vec<&str> =
            text.lines().map(str::trim).filter(|line| !is_wrapping(line)).collect();
        drop_title(&mut lines);
        let is_row = |row: &&str| fields(row).next().is_some();
        let lines = lines.into_iter().filter(|line| !is_comment(line));
        let mut rows: Vec<&str> = lines.flat_map(|line| line.split('/')).filter(is_row).collect();
        let header = rows.first().and_then(|first| size_header(first, rows.get(1)?));
        let header = header.map(|size| (rows.remove(0), size));
        if rows.is_empty() {
            return Err(source.error("the board has no cells"));
        }
        let cells = split_rows(source, &rows)?;
        let size = [cells.len(), cells[0].len()];
        if let Some((line, [rows, columns])) = header.filter(|&(_, promised)| promised != size) {
            let [real_rows, real_columns] = size;
            let cause = format!(
                "the header says {rows}x{columns}, but the board is {real_rows}x{real_columns}"
            );
            return Err(source.error_at(line, cause));
        }
        Ok(Self::new(size[1], cells.into_iter().flatten().map(String::from).collect()))
    }
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || [',', ';', '|', '"'].contains(&c)
}

fn fields(row: &str) -> impl Iterator<Item = &str> {
    row.split(is_separator).filter(|field| !field.is_empty())
}

/// `#` is also used for a blocked cell, so a comment needs a word after it.
fn is_comment(line: &str) -> bool {
    let rest = line.strip_prefix("# ").or(line.strip_prefix("//"));
    rest.is_some_and(|rest| fields(rest).any(|field| field.chars().count() > 2) || line.len() < 3)
}

/// Drops the lines above the board that cannot be rows of it: those that end with a colon, and
/// those set apart by a blank line from several rows.
fn drop_title(lines: &mut Vec<&str>) {
    let is_blank = |line: &str| fields(line).next().is_none();
    let start = lines.iter().take_while(|line| is_blank(line)).count();
    lines.drain(..start);
    let blocks: Vec<&[&str]> =
        lines.split(|line| is_blank(line)).filter(|b| !b.is_empty()).collect();
    let shape = |row: &str| (fields(row).count(), fields(row).flat_map(str::chars).count());
    let title = match blocks[..] {
        [title @ ([_] | [_, _]), [row, _, ..]] if shape(title[0]) != shape(row) => title.len(),
        [[first, second, ..], ..] if is_prose(first) && !is_prose(second) => 1,
        [[first, ..], ..] => usize::from(first.ends_with(':')),
        _ => 0,
    };
    lines.drain(..title);
}

fn is_prose(line: &str) -> bool {
    line.contains(' ') && !line.contains('/') && fields(line).any(|field| field.chars().count() > 3)
}

/// The size that `first` gives, as `4 5` or `4x5`, unless it is a row of a board of digits.
fn size_header(first: &str, second: &str) -> Option<[usize; 2]> {
    let numbers = fields(first).flat_map(|field| field.split(['x', 'X', '×']));
    let numbers: Option<Vec<usize>> =
        numbers.filter(|number| !number.is_empty()).map(|number| number.parse().ok()).collect();
    numbers?.try_into().ok().filter(|_| !second.contains(|c: char| c.is_ascii_digit()))
}

/// Each row's cells, equally many in all.
fn split_rows<'a>(source: &Source, rows: &[&'a str]) -> Result<Vec<Vec<&'a str>>, InputError> {
    let split =
        |is_qu: fn(&str) -> bool| -> Vec<_> { rows.iter().map(|row| cells(row, is_qu)).collect() };
    let ragged = |rows: &[Vec<&str>]| rows.iter().position(|row| row.len() != rows[0].len());
    // Among capitals, `Qu` can only be one cell. Otherwise it is one where the shape needs it.
    let has_capitals_only = |row: &&str| !row.replace("Qu", "").contains(char::is_lowercase);
    let is_styled = rows.iter().all(has_capitals_only);
    let first_reading = split(if is_styled { |pair| pair == "Qu" } else { |_| false });
    let Some(fault) = ragged(&first_reading) else { return Ok(first_reading) };
    let others: [fn(&str) -> bool; 2] =
        [|pair| pair == "Qu", |pair| pair.eq_ignore_ascii_case("qu")];
    others.into_iter().map(split).find(|reading| ragged(reading).is_none()).ok_or_else(|| {
        let (width, expected) = (first_reading[fault].len(), first_reading[0].len());
        let cause = format!("row {} has {width} cells, but row 1 has {expected}", fault + 1);
        source.error_at(rows[fault], cause)
    })
}

fn cells(row: &str, is_qu: fn(&str) -> bool) -> Vec<&str> {
    let mut cells: Vec<&str> = fields(row).collect();
    if let [mut rest] = cells[..] {
        cells.clear();
        while let Some(letter) = rest.graphemes(true).next() {
            let cell = rest.get(..2).filter(|&pair| is_qu(pair)).unwrap_or(letter);
            cells.push(cell);
            rest = &rest[cell.len()..];
        }
    }
    cells
}
