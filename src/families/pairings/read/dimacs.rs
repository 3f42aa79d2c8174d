//! DIMACS: `c` comments, `p edge PEOPLE PAIRS`, then `e A B` for each pair, numbered from 1.

use super::fields::is_comment;
use crate::families::pairings::graph::Graph;
use crate::families::pairings::{Pairings, check_size};
use crate::text::{InputError, Source};

fn words(line: &str) -> Vec<&str> {
    line.split([' ', '\t', ',', ';']).filter(|word| !word.is_empty()).collect()
}

/// `None` if the file has no problem line ahead of its pairs.
pub(super) fn read(source: &Source) -> Option<Result<Pairings, InputError>> {
    let is_remark =
        |line: &str| is_comment(line) || matches!(words(line)[..], [] | ["c" | "C", ..]);
    let mut lines = source.text().lines().map(str::trim).filter(|line| !is_remark(line));
    // A title may come first.
    let (header, people, promised) =
        lines.by_ref().take(3).find_map(|line| match words(line)[..] {
            ["p" | "P", _, people, pairs] => {
                Some((line, people.parse().ok()?, pairs.parse().ok()?))
            }
            _ => None,
        })?;
    Some(read_pairs(source, header, people, promised, lines))
}

fn read_pairs<'a>(
    source: &Source,
    header: &str,
    people: usize,
    promised: usize,
    lines: impl Iterator<Item = &'a str>,
) -> Result<Pairings, InputError> {
    check_size(people, promised).map_err(|cause| source.error_at(header, cause))?;
    let person = |word: &str| match word.parse::<usize>() {
        Ok(number) if (1..=people).contains(&number) => Ok(number as u32 - 1),
        _ => Err(source.error_at(word, format!("expected a person from 1 to {people}"))),
    };
    let mut pairs = Vec::new();
    for line in lines {
        let pair = match words(line)[..] {
            ["n" | "N", ..] => continue,
            ["e" | "E" | "a" | "A", a, b] | ["e" | "E" | "a" | "A", a, b, _] | [a, b] => {
                [person(a)?, person(b)?]
            }
            _ => return Err(source.error_at(line, "expected a pair, such as e 1 2")),
        };
        if pair[0] == pair[1] {
            return Err(source.error_at(line, format!("{} is paired with itself", pair[0] + 1)));
        }
        pairs.push(pair);
    }
    let graph = Graph::new(people, pairs.iter().copied());
    // Published files count a pair that they list both ways either once or twice.
    if ![pairs.len(), graph.pair_count()].contains(&promised) {
        let cause = format!("the header promises {promised} pairs, but there are {}", pairs.len());
        return Err(source.error_at(header, cause));
    }
    Ok(Pairings::of(graph, (1..=people).map(|number| number.to_string()).collect()))
}
