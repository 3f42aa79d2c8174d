//! Settles what stands above a list of edges: a title, the columns' names, or sizes.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::FirstLine;
use super::fields::Row;
use crate::graph::check_size;
use crate::text::{InputError, Source};

/// What a column of names is called, without any number or letter that tells two apart.
const COLUMN_WORDS: [&str; 36] = [
    "source",
    "target",
    "src",
    "dst",
    "dest",
    "destination",
    "from",
    "to",
    "left",
    "right",
    "first",
    "second",
    "start",
    "end",
    "head",
    "tail",
    "node",
    "vertex",
    "name",
    "person",
    "student",
    "friend",
    "partner",
    "player",
    "member",
    "user",
    "id",
    "column",
    "col",
    "이름",
    "학생",
    "친구",
    "사람",
    "짝",
    "mentor",
    "mentee",
];

const FLAGS: &str = "give --header to skip it, or --no-header if it is data";

#[derive(Default)]
pub(super) struct Heading {
    /// How many rows it takes.
    pub rows: usize,
    /// The number of vertices it promises.
    pub vertices: Option<usize>,
    /// Where the names are, if it names more columns than two.
    pub columns: Option<Range<usize>>,
    pub remarks: Vec<String>,
}

impl Heading {
    pub fn read(source: &Source, rows: &[Row], first_line: FirstLine) -> Result<Self, InputError> {
        let mut heading = Self::default();
        if first_line == FirstLine::Data {
            return Ok(heading);
        }
        while let [first, rest @ ..] = &rows[heading.rows..] {
            let is_told = first_line == FirstLine::Header && heading.rows == 0;
            let fault = |cause| source.error_at(first.line, cause);
            if let Some(numbers @ ([_] | [_, _])) = first.numbers().as_deref() {
                if is_sizes(numbers, rest, is_told).map_err(fault)? {
                    check_size(numbers[0], 0).map_err(fault)?;
                    let counts_edges = *numbers == [rest.len()] && numbers[0] != names(rest).len();
                    (heading.rows, heading.vertices) =
                        (heading.rows + 1, (!counts_edges).then_some(numbers[0]));
                }
                break;
            }
            let known = names(rest);
            let is_new = first.names.iter().all(|name| !known.contains(&**name));
            if is_new && names_columns(first, rest, &known) {
                // A table's own row numbers stand under no name.
                let skipped = usize::from(
                    first.line.starts_with([',', ';'])
                        || rest.iter().all(|row| row.names.len() == first.names.len() + 1),
                );
                heading.columns = (skipped + first.names.len() > 2).then_some(skipped..skipped + 2);
                heading.rows += 1;
                break;
            }
            if !is_told
                && (heading.rows > 5
                    || !heading.is_title(first, rest, is_new, &known).map_err(fault)?)
            {
                break;
            }
            heading.rows += 1;
        }
        Ok(heading)
    }

    fn is_title(
        &mut self,
        first: &Row,
        rest: &[Row],
        is_new: bool,
        known: &FxHashSet<&str>,
    ) -> Result<bool, String> {
        let Some(second) = rest.first() else { return Ok(false) };
        let is_marked = first.line.ends_with(':')
            || (first.is_set_apart
                && rest[1..].iter().rev().skip(1).all(|row| !row.is_set_apart)
                && rest.len() > 1);
        let is_over_heading = || {
            let others = names(&rest[1..])
                .into_iter()
                .chain(first.names.iter().map(|name| &**name))
                .collect();
            names_columns(second, &rest[1..], &others)
                && second.names.iter().all(|name| !others.contains(&**name))
        };
        let is_over_numbers = rest.iter().all(|row| row.numbers().is_some());
        let is_title = match first.names.len() {
            _ if known.contains(first.line) => false,
            3.. => {
                is_new
                    || is_marked
                    || first.names.iter().filter(|name| !known.contains(&***name)).count() > 2
            }
            _ if !is_new => false,
            _ if first.is_loose && first.names.len() == 2 => true,
            1 if rest.iter().any(|row| row.names.len() == 1) && !is_marked => false,
            _ if is_marked || is_over_numbers || is_over_heading() => true,
            1 => return Err(format!("this could be a title, or a person in no pair: {FLAGS}")),
            _ => {
                // The count is the same either way, and a list of disjoint edges has many such lines.
                if known.len() < 2 * rest.len() {
                    let names = first.names.join(" and ");
                    self.remarks.push(format!(
                        "{names} occur only on the first line; if that is a header, give --header"
                    ));
                }
                false
            }
        };
        if is_title {
            self.remarks.push(format!(
                "took {:?} for a title; if it is data, give --no-header",
                first.line
            ));
        }
        Ok(is_title)
    }
}

fn names<'a>(rows: &'a [Row]) -> FxHashSet<&'a str> {
    rows.iter().flat_map(|row| &row.names).map(|name| &**name).collect()
}

/// "student" for "Student 1", "student_a" or "studentB".
fn stem(name: &str) -> String {
    let name = name.to_lowercase();
    let bare = name.trim_end_matches(|c: char| c.is_ascii_digit() || " _-.".contains(c));
    let first_word = bare.split([' ', '_', '-', '.']).next().unwrap_or(bare);
    let unlettered = first_word.strip_suffix(['a', 'b']).filter(|stem| COLUMN_WORDS.contains(stem));
    unlettered.unwrap_or(first_word).into()
}

/// Whether `first`, whose names are new, names the columns.
fn names_columns(first: &Row, rest: &[Row], known: &FxHashSet<&str>) -> bool {
    let [a, b, ..] = &first.names[..] else { return false };
    let stems = [stem(a), stem(b)];
    let fits = rest.first().is_some_and(|row| row.names.len() >= first.names.len());
    let are_words = || {
        stems.iter().all(|stem| COLUMN_WORDS.contains(&&**stem))
            && !known.iter().any(|name| stems.contains(&stem(name)))
    };
    let is_over_numbers =
        || first.names.len() == 2 && known.iter().all(|name| name.parse::<usize>().is_ok());
    fits && (are_words() || is_over_numbers())
}

/// Whether `numbers` are the vertices and the edges, as in a contest's input.
fn is_sizes(numbers: &[usize], rest: &[Row], is_told: bool) -> Result<bool, String> {
    let (known, vertices) = (names(rest), numbers[0]);
    let edges = rest.iter().filter(|row| row.names.len() > 1).count();
    let numbered: Option<FxHashSet<usize>> = known.iter().map(|name| name.parse().ok()).collect();
    let (has_zero, highest) = (known.contains("0"), numbered.iter().flatten().copied().max());
    let stray = highest.filter(|&highest| highest.saturating_add(has_zero.into()) > vertices);
    let disagreement = match (numbers, stray) {
        (&[_, promised], _) if promised != edges => {
            Some(format!("it promises {promised} pairs, but there are {edges}"))
        }
        (_, Some(stray)) => Some(format!("there is no person {stray} among {vertices}")),
        _ => (known.len() > vertices)
            .then(|| format!("it promises {vertices} people, but there are {}", known.len())),
    };
    let (&[a, b], false) = (numbers, is_told) else {
        return match disagreement.filter(|_| *numbers != [edges]) {
            Some(_)
                if !is_told && numbered.is_some_and(|numbered| numbered.contains(&vertices)) =>
            {
                Ok(false)
            }
            Some(cause) => Err(format!("the header is wrong: {cause}")),
            None => Ok(true),
        };
    };
    // As an edge it would be new, and leave an even number of vertices numbered without a gap.
    let is_natural_edge = numbered.as_ref().is_some_and(|numbered| {
        let all: FxHashSet<usize> = numbered.iter().copied().chain([a, b]).collect();
        let first = usize::from(!all.contains(&0));
        let is_repeat = rest
            .iter()
            .any(|row| row.numbers().is_some_and(|edge| edge == [a, b] || edge == [b, a]));
        let is_gapless = (first..first + all.len()).all(|number| all.contains(&number));
        is_gapless
            && a != b
            && (disagreement.is_some() || (!is_repeat && all.len().is_multiple_of(2)))
    });
    let is_near_miss = highest
        .is_some_and(|highest| (b == edges) != (stray.is_none() && highest + 1 >= vertices))
        && (b == edges || !known.contains(&*b.to_string()));
    match disagreement {
        None if is_natural_edge => {
            Err(format!("this could be a pair, or the numbers of people and pairs: {FLAGS}"))
        }
        None => Ok(true),
        Some(cause) if is_near_miss && !is_natural_edge => {
            Err(format!("as a header this is wrong: {cause}; if it is a pair, give --no-header"))
        }
        Some(_) => Ok(false),
    }
}
