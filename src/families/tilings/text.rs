//! The readers of sizes, pictures of boards, and pictures of pieces.

use super::Board;
use super::shape::{Point, Shape};
use crate::search::estimate::words::counted;
use crate::text::{InputError, Source};

/// The most cells of one piece.
pub(super) const MAX_PIECE: usize = 1 << 16;

/// Reads `6x8` or `3x4x5` as layers, rows and columns, and says whether it had three numbers.
pub(super) fn read_size(text: &str) -> Option<([usize; 3], bool)> {
    let sides: Option<Vec<usize>> = text.split(['x', 'X', '×', '*']).map(read_number).collect();
    match sides?[..] {
        [rows, columns] => Some(([1, rows, columns], false)),
        [layers, rows, columns] => Some(([layers, rows, columns], true)),
        _ => None,
    }
}

/// A number too large to hold reads as the largest, which is past every limit.
pub(super) fn read_number(text: &str) -> Option<usize> {
    let digits = text.trim();
    let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then(|| digits.parse().unwrap_or(usize::MAX))
}

/// Whether `line` separates layers. Word processors turn `---` into a long dash.
fn is_rule(line: &str) -> bool {
    matches!(line.trim(), "---" | "—" | "–-" | "—-")
}

/// A line's characters, each with its place. Word processors turn `...` into one character.
fn symbols(line: &str) -> impl Iterator<Item = (char, &str)> {
    line.char_indices().flat_map(|(at, symbol)| {
        let (read, times) = if symbol == '…' { ('.', 3) } else { (symbol, 1) };
        std::iter::repeat_n((read, &line[at..at + symbol.len_utf8()]), times)
    })
}

/// What the characters of a board's picture mean.
struct Legend<'a> {
    cells: Option<&'a str>,
    /// Whether a space takes up a square, so that rows may also end early.
    has_gaps: bool,
}

impl<'a> Legend<'a> {
    fn new(cells: Option<&'a str>, lines: &[&str]) -> Self {
        let rows = || lines.iter().filter(|line| !is_rule(line) && !line.trim().is_empty());
        let has_gaps = cells.is_some_and(|cells| {
            let only_cells =
                rows().all(|row| row.chars().all(|symbol| symbol == ' ' || cells.contains(symbol)));
            let mut outlines = rows().map(|row| row.trim_end().chars().map(|symbol| symbol == ' '));
            let first: Vec<bool> = outlines.next().into_iter().flatten().collect();
            // The same gaps in every row are separators.
            let is_table = outlines.all(|outline| outline.eq(first.iter().copied()));
            cells.contains(' ') || (only_cells && !is_table)
        });
        Self { cells, has_gaps }
    }

    fn read_row(&self, source: &Source, line: &str) -> Result<Vec<bool>, InputError> {
        let squares = symbols(line).filter(|(symbol, _)| self.has_gaps || !symbol.is_whitespace());
        let is_cell = |(symbol, place): (char, &str)| match (self.cells, symbol) {
            (Some(cells), _) => Ok(cells.contains(symbol)),
            (None, '.' | '#') => Ok(symbol == '.'),
            (None, _) => Err(source.error_at(
                place,
                format!(
                    "stray {symbol:?}: '.' is a cell and '#' is blocked (--cells names other \
                     cell characters)"
                ),
            )),
        };
        squares.map(is_cell).collect()
    }
}

pub(super) fn read_board(source: &Source, cells: Option<&str>) -> Result<Board, InputError> {
    let lines: Vec<&str> = source.text().lines().skip_while(|l| l.trim().is_empty()).collect();
    let Some((first, rest)) = lines.split_first() else {
        return Err(source.error("it is empty: expected a picture of the board"));
    };
    let Some(stated) = read_header(first) else {
        return read_picture(source, cells, &lines);
    };
    let checked = read_picture(source, cells, rest).and_then(|board| {
        let found = &board.size()[3 - stated.len()..];
        if stated == found {
            return Ok(board);
        }
        let (stated, found) = (describe_size(&stated), describe_size(found));
        let cause = format!("the header says {stated}, but the picture has {found}");
        Err(source.error_at(first.trim(), cause))
    });
    // Where cells are digits, the first row can look like a header.
    let digits_are_cells = cells.is_some_and(|cells| cells.contains(|c: char| c.is_ascii_digit()));
    let is_row = first.split_whitespace().all(|word| word.len() == 1);
    checked.or_else(|error| match digits_are_cells && is_row {
        true => read_picture(source, cells, &lines).map_err(|_| error),
        false => Err(error),
    })
}

fn read_header(line: &str) -> Option<Vec<usize>> {
    let words = line.split([' ', '\t', ',', 'x', 'X', '×']).filter(|word| !word.is_empty());
    let sides: Vec<usize> = words.map(read_number).collect::<Option<_>>()?;
    matches!(sides.len(), 2 | 3).then_some(sides)
}

fn describe_size(sides: &[usize]) -> String {
    let units = &["layer", "row", "column"][3 - sides.len()..];
    let parts: Vec<String> =
        sides.iter().zip(units).map(|(&n, unit)| counted(n as u64, unit)).collect();
    parts.join(" of ")
}

fn read_picture(source: &Source, cells: Option<&str>, lines: &[&str]) -> Result<Board, InputError> {
    let legend = Legend::new(cells, lines);
    let dashes_are_cells = cells.is_some_and(|cells| cells.contains('-'));
    let mut layers: Vec<Vec<Vec<bool>>> = Vec::new();
    let (mut rows, mut columns) = (0, 0);
    for part in lines.split(|line| !dashes_are_cells && is_rule(line)) {
        let is_drawn = |line: &&str| !line.trim().is_empty();
        let Some(start) = part.iter().position(is_drawn) else { continue };
        let part = &part[start..=part.iter().rposition(is_drawn).unwrap_or(start)];
        let mut layer = Vec::new();
        for line in part {
            let row = legend.read_row(source, line)?;
            if !legend.has_gaps && row.is_empty() {
                let cause = "a blank line inside the picture (a line of --- separates layers)";
                return Err(source.error_at(line, cause));
            }
            if !legend.has_gaps && columns > 0 && row.len() != columns {
                let found = counted(row.len() as u64, "square");
                let cause = format!("this row has {found}, but the first row has {columns}");
                return Err(source.error_at(line, cause));
            }
            columns = columns.max(row.len());
            layer.push(row);
            Board::check_size([layers.len() + 1, rows.max(layer.len()), columns])
                .map_err(|error| source.error_at(line, error.cause()))?;
        }
        if rows > 0 && layer.len() != rows {
            let found = counted(layer.len() as u64, "row");
            let cause = format!("this layer has {found}, but the first layer has {rows}");
            return Err(source.error_at(part[0], cause));
        }
        rows = layer.len();
        layers.push(layer);
    }
    if layers.is_empty() {
        return Err(source.error_at_end("expected a picture of the board"));
    }
    let is_cell = |[layer, row, at]: [usize; 3]| layers[layer][row].get(at) == Some(&true);
    let board = Board::new([layers.len(), rows, columns], layers.len() > 1, is_cell)?;
    match cells {
        Some(cells) if board.area() == 0 => {
            Err(source.error(format!("the picture has none of the cell characters {cells:?}")))
        }
        _ => Ok(board),
    }
}

/// One picture of a file of pieces.
#[derive(Clone, Debug)]
pub(super) struct Drawing {
    pub shape: Shape,
    /// The letter it is drawn with, if it is drawn with one.
    pub letter: Option<char>,
    /// Its file and first line.
    pub place: String,
}

pub(super) fn read_drawings(source: &Source) -> Result<Vec<Drawing>, InputError> {
    let lines: Vec<(usize, &str)> = (1..).zip(source.text().lines()).collect();
    let pictures = lines.split(|(_, line)| line.trim().is_empty()).filter(|part| !part.is_empty());
    let drawings: Vec<Drawing> =
        pictures.map(|lines| read_drawing(source, lines)).collect::<Result<_, _>>()?;
    if drawings.is_empty() {
        return Err(source.error("it is empty: expected pictures of pieces"));
    }
    Ok(drawings)
}

fn read_drawing(source: &Source, lines: &[(usize, &str)]) -> Result<Drawing, InputError> {
    let (number, first_line) = lines[0];
    let (mut points, mut marks): (Vec<Point>, Vec<char>) = (Vec::new(), Vec::new());
    for (part, layer) in lines.split(|(_, line)| is_rule(line)).zip(0..) {
        for ((_, line), row) in part.iter().zip(0..) {
            for ((symbol, place), column) in symbols(line.trim_end()).zip(0..) {
                if symbol == '#' || symbol.is_alphabetic() {
                    points.push([layer, row, column]);
                    marks.push(symbol);
                } else if symbol != '.' && symbol != ' ' {
                    let legend = "'#' or a letter is a cell, and '.' or a space is a gap";
                    return Err(source.error_at(place, format!("stray {symbol:?}: {legend}")));
                }
                if points.len() > MAX_PIECE || layer.max(row).max(column) as usize > MAX_PIECE {
                    let cause = format!("the piece is past the limit of {MAX_PIECE} cells");
                    return Err(source.error_at(place, cause));
                }
            }
        }
    }
    marks.dedup();
    let letter = match marks[..] {
        [] => return Err(source.error_at(first_line, "this piece has no '#' and no letter")),
        [letter] if letter.is_ascii_alphabetic() => Some(letter),
        _ => None,
    };
    Ok(Drawing { shape: Shape::new(points), letter, place: format!("{}:{number}", source.name()) })
}
