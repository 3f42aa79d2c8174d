//! Cuts a table into rows of cells: at its delimiter, at its brackets, or at spaces.

use crate::text::Source;

/// Its cells are slices of the source, without their quotes. A blank one is empty.
#[derive(Debug)]
pub(crate) struct Row<'a> {
    pub line: &'a str,
    pub cells: Vec<&'a str>,
}

const OPENING: [char; 3] = ['[', '{', '('];
const CLOSING: [char; 3] = [']', '}', ')'];

/// `#N/A` is a bad cell, not a comment. Excel may name its separator on a line.
fn is_data(line: &&str) -> bool {
    let line = line.trim();
    let is_comment = ["# ", "%", "//", "|", "sep=", "```"].iter().any(|it| line.starts_with(it));
    !line.is_empty() && line != "#" && !is_comment
}

/// The rows that hold something.
pub(super) fn rows(source: &Source) -> Vec<Row<'_>> {
    let lines: Vec<&str> = source.text().lines().filter(is_data).collect();
    let is_packed = |line: &&&str| {
        line.trim().len() > 1 && line.trim().bytes().all(|byte| matches!(byte, b'0' | b'1'))
    };
    let is_packed = 2 * lines.iter().filter(is_packed).count() >= lines.len();
    let mut rows = match (lines.iter().position(|line| opens_a_list(line)), delimiter(&lines)) {
        (Some(start), _) => {
            lines[..start].iter().map(|line| loose(line)).chain(nested(&lines[start..])).collect()
        }
        (None, Some(delimiter)) => delimited(&lines, delimiter),
        (None, None) => lines.iter().map(|line| loose(line)).collect(),
    };
    for row in &mut rows {
        match row.cells[..] {
            [digits] if is_packed && digits.bytes().all(|byte| byte.is_ascii_digit()) => {
                row.cells = digits.split_inclusive(|_| true).collect();
            }
            [_] => *row = loose(row.line),
            _ => {}
        }
    }
    rows.retain(|row| row.cells.iter().any(|cell| !cell.is_empty()));
    rows
}

fn loose(line: &str) -> Row<'_> {
    let cells = line.split(|c: char| c.is_whitespace() || ",;\"".contains(c));
    let cells = cells.filter(|cell| !cell.is_empty());
    Row { line, cells: cells.take_while(|&cell| cell != "#" && !cell.starts_with("//")).collect() }
}

/// What stands between the cells of most lines, unless only spaces do.
pub(crate) fn delimiter(lines: &[&str]) -> Option<u8> {
    let divides = |&delimiter: &u8| {
        let has = |line: &&&str| line.as_bytes().contains(&delimiter);
        let mut lines_with = lines.iter().filter(has);
        let is_within = |line: &&str| line.as_bytes()[..line.len() - 1].contains(&delimiter);
        2 * lines_with.clone().count() >= lines.len() && lines_with.any(is_within)
    };
    // A comma may also be a decimal point, and a tab an indent.
    let is_indent = || lines.iter().any(|line| line.trim().contains([',', ';']));
    let has_inner_tab = lines.iter().any(|line| line.trim().contains('\t'));
    let first = usize::from(!has_inner_tab && is_indent());
    b"\t;,"[first..].iter().copied().find(divides)
}

/// Each line as a record of CSV.
pub(crate) fn delimited<'a>(lines: &[&'a str], delimiter: u8) -> Vec<Row<'a>> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true).trim(csv::Trim::All);
    let text = lines.join("\n");
    let (mut reader, mut rows) = (builder.from_reader(text.as_bytes()), Vec::new());
    for record in reader.records().flatten() {
        let line = lines[record.position().map_or(0, |at| at.line() as usize - 1)];
        let mut rest = line;
        let locate = |cell: &str| {
            let Some(at) = rest.find(cell.trim_matches('"')) else { return rest };
            let (found, after) = rest[at..].split_at(cell.trim_matches('"').len());
            rest = after.split_once(char::from(delimiter)).map_or(after, |(_, next)| next);
            found
        };
        rows.push(Row { line, cells: record.iter().map(locate).collect() });
    }
    rows
}

/// `[[1, 0]`, `A = {` or `np.array([`, but not `Rota (week 1)`.
fn opens_a_list(line: &str) -> bool {
    without_sizes(line).split_once(OPENING).is_some_and(|(before, after)| {
        let is_code = before.trim().is_empty() || before.contains('=') || after.starts_with('[');
        let first = after.trim_start_matches(|c| c == ' ' || OPENING.contains(&c));
        is_code && !first.starts_with(|c: char| c.is_alphabetic() && !"tTfF".contains(c))
    })
}

/// C gives an array's sizes in brackets too.
fn without_sizes(line: &str) -> &str {
    line.split_once("] =").map_or(line, |(_, list)| list)
}

/// Each innermost list is a row, over however many lines. A lone one has its rows on lines or between
/// semicolons, as in MATLAB.
fn nested<'a>(lines: &[&'a str]) -> Vec<Row<'a>> {
    let (mut lists, mut open) = (Vec::new(), None::<Vec<&str>>);
    let is_bracket = |c| OPENING.contains(&c) || CLOSING.contains(&c);
    for line in lines {
        for part in without_sizes(line).split_inclusive(is_bracket) {
            let text = part.trim_end_matches(is_bracket);
            match &mut open {
                _ if part.ends_with(OPENING) => open = Some(Vec::new()),
                Some(parts) => parts.push(text),
                // A row that lost its bracket must not be lost with it.
                None if text.contains(['0', '1']) && !text.contains(char::is_alphabetic) => {
                    lists.push(vec![text]);
                }
                None => {}
            }
            lists.extend(open.take_if(|_| part.ends_with(CLOSING)));
        }
    }
    lists.extend(open);
    if let [parts] = &lists[..] {
        return parts.iter().flat_map(|part| part.split(';')).map(loose).collect();
    }
    let row = |parts: &Vec<&'a str>| {
        let cells: Vec<&str> = parts.iter().flat_map(|part| loose(part).cells).collect();
        Some(Row { line: parts.iter().find(|part| !part.trim().is_empty())?, cells })
    };
    lists.iter().filter_map(row).collect()
}
