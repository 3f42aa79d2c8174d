//! McKay's graph6: the number of vertices, then the upper triangle by columns, six bits a character.

use super::fields::is_comment;
use crate::graph::{Graph, check_size};
use crate::text::{InputError, Source};

const MARK: &str = ">>graph6<<";

/// `None` if neither the file's name nor its text says graph6.
pub(super) fn read(source: &Source) -> Option<Result<Graph, InputError>> {
    let lines = source.text().lines().map(str::trim);
    let mut lines = lines.filter(|line| !line.is_empty() && !is_comment(line) && *line != MARK);
    let (first, second) = (lines.next()?, lines.next());
    let name = source.name().to_lowercase();
    let is_declared =
        name.ends_with(".g6") || name.ends_with(".graph6") || source.text().contains(MARK);
    let is_sparse6 = first.starts_with(">>sparse6<<")
        || (first.starts_with(':') && !first.contains(' ') && second.is_none());
    if is_sparse6 {
        return Some(Err(source.error_at(first, "this is sparse6: convert it to graph6")));
    }
    match (decode(source, first.strip_prefix(MARK).unwrap_or(first)), second) {
        (Ok(_), Some(second)) if is_declared || decode(source, second).is_ok() => {
            Some(Err(source.error_at(second, "a second graph: give one at a time")))
        }
        (Ok(graph), None) => Some(Ok(graph)),
        // On its own, a long word with graph6's odd characters is no vertex's name.
        (Err(error), None)
            if first.len() > 3
                && first.contains(['?', '@', '~', '`'])
                && !first.contains([' ', ',', ';', '\t']) =>
        {
            Some(Err(error))
        }
        (Err(error), _) if is_declared => Some(Err(error)),
        _ => None,
    }
}

fn decode(source: &Source, line: &str) -> Result<Graph, InputError> {
    if let Some(stray) = line.matches(|c| !('?'..='~').contains(&c)).next() {
        return Err(source.error_at(stray, "graph6 has only the characters from ? to ~"));
    }
    let sixes: Vec<usize> = line.bytes().map(|byte| usize::from(byte - b'?')).collect();
    let (size, bits) = match sixes[..] {
        [63, 63, ..] => sixes[2..].split_at_checked(6),
        [63, ..] => sixes[1..].split_at_checked(3),
        _ => sixes.split_at_checked(1),
    }
    .ok_or_else(|| source.error_at(line, "the graph's size is cut short"))?;
    let vertices = size.iter().fold(0usize, |vertices, six| vertices.saturating_mul(64) | six);
    let edge_count = bits.iter().map(|six| six.count_ones() as usize).sum();
    check_size(vertices, edge_count).map_err(|cause| source.error_at(line, cause))?;
    let needed = (vertices as u64 * vertices.saturating_sub(1) as u64 / 2).div_ceil(6);
    if bits.len() as u64 != needed {
        let cause = format!(
            "{vertices} people take {needed} characters after the size, not {}",
            bits.len()
        );
        return Err(source.error_at(line, cause));
    }
    let triangle = (0..vertices as u32).flat_map(|b| (0..b).map(move |a| [a, b])).enumerate();
    let edges =
        triangle.filter(|(at, _)| bits[at / 6] >> (5 - at % 6) & 1 == 1).map(|(_, edge)| edge);
    let graph = Graph::from_edges(vertices, edges);
    if graph.edge_count() != edge_count {
        return Err(source.error_at(line, "the last character has bits past the graph's end"));
    }
    Ok(graph)
}
