//! A board's picture, and what may stand around it: titles, and a line that gives its size.

use super::legend::{Cells, Legend};
use super::{is_rule, read_number, symbols};
use crate::families::tilings::Board;
use crate::search::estimate::words::counted;
use crate::text::{InputError, Source};

pub(in crate::families::tilings) fn read_board(
    source: &Source,
    cells: Option<&str>,
) -> Result<Board, InputError> {
    let lines: Vec<&str> = source.text().lines().skip_while(|l| l.trim().is_empty()).collect();
    if lines.is_empty() {
        return Err(source.error("it is empty: expected a picture of the board"));
    }
    let (before, picture, after) = without_prose(Cells(cells), &lines);
    // A table whose corner is blank has its rows' labels in the first column.
    let is_labelled = before.last().is_some_and(|header| {
        header.starts_with([',', ';', '\t']) && header[1..].starts_with(char::is_alphanumeric)
    });
    let unlabelled = |&line: &&'_ str| {
        line.find([',', ';', '\t']).filter(|_| is_labelled).map_or(0, |at| at + 1)
    };
    let picture: Vec<&str> = picture.iter().map(|line| &line[unlabelled(line)..]).collect();
    let mut board = read_sized(source, cells, &picture)?;
    let titles = before.iter().chain(after).filter(|line| !line.trim().is_empty());
    let cause =
        "took this line for a title; if it is a row, start the file with a line ROWS COLUMNS";
    board.warnings.extend(titles.map(|title| source.error_at(title, cause)));
    Ok(board)
}

/// The lines of words before the picture, the picture, and those after it. A picture that has many
/// kinds of blocked square could be words itself, and is left whole.
fn without_prose<'l, 'a>(
    cells: Cells,
    lines: &'l [&'a str],
) -> (&'l [&'a str], &'l [&'a str], &'l [&'a str]) {
    let is_drawn =
        |line: &&str| !line.trim().is_empty() && !line.starts_with("```") && !cells.is_prose(line);
    let whole = (&lines[..0], lines, &lines[..0]);
    let (Some(start), Some(last)) =
        (lines.iter().position(is_drawn), lines.iter().rposition(is_drawn))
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
    let (mut rows, mut columns) = (0, 0);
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
            let row = legend.read_row(source, line)?;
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
    let mut board = Board::new([layers.len(), rows, columns], layers.len() > 1, is_cell)?;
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
