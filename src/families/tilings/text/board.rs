//! A board's picture, and what may stand around it: titles, and a line that gives its size.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::legend::{Cells, Legend, squares};
use super::staggered::{FIRST_POINTS_UP, Mark, is_upside_down, read_marks};
use super::{is_rule, read_number, symbols};
use crate::families::tilings::Board;
use crate::families::tilings::lattice::Point;
use crate::families::tilings::placed::Letters;
use crate::search::Lattice;
use crate::text::figures::counted;
use crate::text::{InputError, Source};

pub(in crate::families::tilings) fn read_board(
    lattice: Lattice,
    source: &Source,
    cells: Option<&str>,
) -> Result<Board, InputError> {
    let lines: Vec<&str> = source.text().lines().skip_while(|l| l.trim().is_empty()).collect();
    if lines.is_empty() {
        return Err(source.error("it is empty: expected a picture of the board"));
    }
    let (before, picture, after) = without_prose(lattice, Cells(cells), &lines);
    // A table whose corner is blank has its rows' labels in the first column.
    let is_labelled = before.last().is_some_and(|header| {
        header.starts_with([',', ';', '\t']) && header[1..].starts_with(char::is_alphanumeric)
    });
    let unlabelled = |&line: &&'_ str| {
        line.find([',', ';', '\t']).filter(|_| is_labelled).map_or(0, |at| at + 1)
    };
    let picture: Vec<&str> = picture.iter().map(|line| &line[unlabelled(line)..]).collect();
    let mut board = match lattice {
        Lattice::Square => read_sized(source, cells, &picture)?,
        _ => read_staggered(lattice, source, cells, &picture)?,
    };
    let titles = before.iter().chain(after).filter(|line| !line.trim().is_empty());
    let cause =
        "took this line for a title; if it is a row, start the file with a line ROWS COLUMNS";
    board.warnings.extend(titles.map(|title| source.error_at(title, cause)));
    Ok(board)
}

/// The lines of words before the picture, the picture, and those after it. A picture that has many
/// kinds of blocked square could be words itself, and is left whole.
fn without_prose<'l, 'a>(
    lattice: Lattice,
    cells: Cells,
    lines: &'l [&'a str],
) -> (&'l [&'a str], &'l [&'a str], &'l [&'a str]) {
    let is_filled = |line: &str| !line.trim().is_empty() && !line.starts_with("```");
    let is_plain = |line: &str| is_filled(line) && !cells.is_prose(line);
    let model = lines.iter().rfind(|line| is_plain(line) && !is_rule(line)).map(|line| width(line));
    let is_drawn = |&at: &usize| {
        let is_even =
            || lattice != Lattice::Square || model.is_none_or(|it| it == width(lines[at]));
        is_plain(lines[at])
            || (cells.0.is_none() && is_filled(lines[at]) && has_pieces(lines, at, is_even()))
    };
    let whole = (&lines[..0], lines, &lines[..0]);
    let (Some(start), Some(last)) =
        ((0..lines.len()).find(is_drawn), (0..lines.len()).rfind(is_drawn))
    else {
        return whole;
    };
    let is_sized = read_header(lines[0]).is_some() && lines[0].split([' ', 'x', '×']).count() > 1;
    if lines[..start].iter().chain(&lines[last + 1..]).all(|line| line.trim().is_empty())
        || (is_sized && cells.0.is_some())
    {
        return whole;
    }
    let picture = &lines[start..=last];
    let mut blocked = Vec::new();
    for (symbol, _) in picture.iter().filter(|line| !is_rule(line)).flat_map(|line| symbols(line)) {
        if symbol.starts_with(char::is_alphabetic)
            && cells.0.is_some()
            && !cells.has(symbol)
            && !blocked.contains(&symbol)
            && blocked.len() < 2
        {
            blocked.push(symbol);
        }
    }
    let is_lettered = lines.iter().all(|line| line.trim().chars().all(char::is_uppercase));
    match blocked.len() + usize::from(is_lettered) > 1 {
        true => whole,
        false => (&lines[..start], picture, &lines[last + 1..]),
    }
}

fn width(line: &str) -> usize {
    squares(line).count()
}

/// Whether a line that is mostly letters is a row of placed pieces, and not words. The cells of a piece
/// lie together, and a title seldom `is_even` with the picture.
fn has_pieces(lines: &[&str], at: usize, is_even: bool) -> bool {
    let row = Vec::from_iter(squares(lines[at]));
    let is_letter = |symbol: &str| symbol.starts_with(char::is_alphabetic);
    let near = [at.wrapping_sub(1), at + 1].map(|at| lines.get(at).copied().unwrap_or(""));
    let near = near.map(|line| BTreeSet::from_iter(squares(line)));
    let is_joined = |&i: &usize| {
        [i.wrapping_sub(1), i + 1].iter().any(|&beside| row.get(beside) == Some(&row[i]))
            || near.iter().any(|line| line.contains(row[i]) && line.iter().any(|it| !is_letter(it)))
    };
    let is_small = row.iter().any(|symbol| symbol.starts_with(char::is_lowercase));
    let is_spaced = lines[at].trim().contains(' ') && lines[at].split(' ').any(|it| width(it) > 1);
    row.iter().all(|&symbol| is_letter(symbol) || ".#".contains(symbol))
        && (2 * (0..row.len()).filter(is_joined).count() > row.len()
            || (is_even && !is_spaced && (at > 0 || !is_small)))
}

fn read_staggered(
    lattice: Lattice,
    source: &Source,
    cells: Option<&str>,
    lines: &[&str],
) -> Result<Board, InputError> {
    let is_drawn = |line: &&str| !line.trim().is_empty();
    let lines = &lines[..lines.iter().rposition(is_drawn).map_or(0, |last| last + 1)];
    if let Some(line) = lines.iter().find(|line| !is_drawn(line) || is_rule(line)) {
        let cause = "a break inside the picture: only squares have layers, and a row with no cell is drawn as '#'";
        return Err(source.error_at(line, cause));
    }
    let (marks, legend) = (read_marks(lattice, source, lines, "")?, Cells(cells));
    let (period, named) = (lattice.period() as usize, legend.named());
    let columns = marks.iter().map(|mark| mark.point[2] as usize / period + 1).max().unwrap_or(0);
    let size = [1, lines.len(), columns * period];
    let squares = Board::check_size(size).map_err(|error| source.error(error.cause()))?;
    let (mut is_cell, mut letters) = (vec![false; squares], Vec::new());
    for Mark { point, symbol, place } in marks {
        is_cell[point[1] as usize * size[2] + point[2] as usize] =
            legend.read(source, &named, (symbol, place))?;
        letters.extend(legend.letter(symbol).map(|letter| (point, letter, source.bytes_of(place))));
    }
    let board = Board::new(lattice, size, false, |[_, row, at]| is_cell[row * size[2] + at])?;
    let warnings = is_upside_down(lattice, board.points()).then(|| {
        source.error_at(lines[0], format!(
        "the board is in parts, since {FIRST_POINTS_UP}; if it points down, put a '#' before it"
    ))
    });
    finish(source, cells, board, letters, Vec::from_iter(warnings))
}

fn read_sized(source: &Source, cells: Option<&str>, lines: &[&str]) -> Result<Board, InputError> {
    let (first, rest) = (lines[0], &lines[1..]);
    let Some(stated) = read_header(first) else {
        return read_picture(source, cells, lines);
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
    let is_row = first.split([' ', '\t', ',']).all(|word| word.len() <= 1);
    checked.or_else(|error| match digits_are_cells && is_row {
        true => read_picture(source, cells, lines).map_err(|_| error),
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
    let is_break = |line: &&str| is_rule(line) && !Cells(cells).has("-");
    let drawn = lines.iter().copied().filter(|line| !is_break(line) && !line.trim().is_empty());
    let mut warnings = Vec::new();
    let mut legend = Legend::new(source, Cells(cells), &Vec::from_iter(drawn), &mut warnings);
    let mut layers: Vec<Vec<Vec<bool>>> = Vec::new();
    let (mut rows, mut columns, mut letters) = (0, 0, Vec::new());
    for part in lines.split(is_break) {
        let is_drawn = |line: &&str| !legend.is_blank(line);
        let Some(start) = part.iter().position(is_drawn) else { continue };
        let part = &part[start..=part.iter().rposition(is_drawn).unwrap_or(start)];
        let mut layer = Vec::new();
        for line in part {
            if legend.skips_blanks() && legend.is_blank(line) {
                let cause = "left out this blank row (a line of --- separates layers)";
                warnings.push(source.error_at(line, cause));
                continue;
            }
            let row = legend.read_row(source, line, &mut |column, letter, place| {
                let point = [layers.len(), layer.len(), column].map(|at| at as i32);
                letters.push((point, letter, source.bytes_of(place)));
            })?;
            if row.is_empty() && legend.has_gaps() {
                warnings.push(source.error_at(line, "took this blank row for blocked squares"));
            }
            if !legend.has_gaps() && row.is_empty() {
                let cause = "a blank line inside the picture (a line of --- separates layers)";
                return Err(source.error_at(line, cause));
            }
            if !legend.has_gaps() && columns > 0 && row.len() != columns {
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
    let size = [layers.len(), rows, columns];
    let board = Board::new(Lattice::Square, size, layers.len() > 1, is_cell)?;
    finish(source, cells, board, letters, warnings)
}

fn finish(
    source: &Source,
    cells: Option<&str>,
    mut board: Board,
    letters: Vec<(Point, char, Range<usize>)>,
    mut warnings: Vec<InputError>,
) -> Result<Board, InputError> {
    let mut on_cells = BTreeMap::new();
    for (point, letter, bytes) in letters {
        on_cells.extend(board.cell_at(point).map(|cell| (cell, (letter, bytes))));
    }
    board.letters =
        (!on_cells.is_empty()).then(|| Letters { source: source.clone().into(), on_cells });
    match cells.filter(|_| board.area() == 0) {
        Some(cells) => {
            return Err(
                source.error(format!("the picture has none of the cell characters {cells:?}"))
            );
        }
        None if board.area() == 0 => {
            let cause = "the board has no cell, since '#' is blocked; if it is drawn in '#', give --cells '#'";
            warnings.push(source.error(cause));
        }
        None => {}
    }
    board.warnings = warnings;
    Ok(board)
}
