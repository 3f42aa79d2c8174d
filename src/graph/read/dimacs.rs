//! DIMACS: `c` comments, `p edge VERTICES EDGES`, then `e A B` for each edge, numbered from 1.

use super::fields::is_comment;
use crate::graph::{Graph, check_size};
use crate::text::{InputError, Source};

fn words(line: &str) -> Vec<&str> {
    line.split([' ', '\t', ',', ';']).filter(|word| !word.is_empty()).collect()
}

/// `None` if the file has no problem line ahead of its edges.
pub(super) fn read(source: &Source) -> Option<Result<Graph, InputError>> {
    let is_remark =
        |line: &str| is_comment(line) || matches!(words(line)[..], [] | ["c" | "C", ..]);
    let mut lines = source.text().lines().map(str::trim).filter(|line| !is_remark(line));
    // A title may come first.
    let (header, vertices, promised) =
        lines.by_ref().take(3).find_map(|line| match words(line)[..] {
            ["p" | "P", _, vertices, edges] => {
                Some((line, vertices.parse().ok()?, edges.parse().ok()?))
            }
            _ => None,
        })?;
    Some(read_edges(source, header, vertices, promised, lines))
}

fn read_edges<'a>(
    source: &Source,
    header: &str,
    vertices: usize,
    promised: usize,
    lines: impl Iterator<Item = &'a str>,
) -> Result<Graph, InputError> {
    check_size(vertices, promised).map_err(|cause| source.error_at(header, cause))?;
    let vertex = |word: &str| match word.parse::<usize>() {
        Ok(number) if (1..=vertices).contains(&number) => Ok(number as u32 - 1),
        _ => Err(source.error_at(word, format!("expected a person from 1 to {vertices}"))),
    };
    let mut edges = Vec::new();
    for line in lines {
        let edge = match words(line)[..] {
            ["n" | "N", ..] => continue,
            ["e" | "E" | "a" | "A", a, b] | ["e" | "E" | "a" | "A", a, b, _] | [a, b] => {
                [vertex(a)?, vertex(b)?]
            }
            _ => return Err(source.error_at(line, "expected a pair, such as e 1 2")),
        };
        if edge[0] == edge[1] {
            return Err(source.error_at(line, format!("{} is paired with itself", edge[0] + 1)));
        }
        edges.push(edge);
    }
    let graph = Graph::from_edges(vertices, edges.iter().copied());
    // Published files count an edge that they list both ways either once or twice.
    if ![edges.len(), graph.edge_count()].contains(&promised) {
        let cause = format!("the header promises {promised} pairs, but there are {}", edges.len());
        return Err(source.error_at(header, cause));
    }
    Ok(Graph { names: (1..=vertices).map(|number| number.to_string()).collect(), ..graph })
}
