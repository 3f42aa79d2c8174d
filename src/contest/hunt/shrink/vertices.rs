use rustc_hash::FxHashSet;

use super::edits::{Cut, CutKind};
use crate::families::inputs::domain::Edges;

/// The edges that are left when the cut takes vertices away.
pub(super) fn without_vertices(edges: &Edges, values: &[i64], cut: Cut) -> Vec<i64> {
    let (before, kind) = (edges.vertices, edges.kind);
    let mut names = vec![None; before];
    for name in 0..before - cut.by.0 {
        names[cut.source(name, before, before - cut.by.0)] = Some(name);
    }
    let mut is_spent = vec![false; edges.count];
    if cut.kind != CutKind::Plain {
        // Each lost vertex is contracted into the nearest that stays, which uses up one edge.
        let mut touching = vec![Vec::new(); before];
        for (index, edge) in values.chunks(3).enumerate() {
            touching[edge[0] as usize].push((index, edge[1] as usize));
            touching[edge[1] as usize].push((index, edge[0] as usize));
        }
        let mut reached: Vec<usize> =
            (0..before).filter(|&vertex| names[vertex].is_some()).collect();
        while let Some(vertex) = reached.pop() {
            for &(index, other) in &touching[vertex] {
                if names[other].is_none() {
                    (names[other], is_spent[index]) = (names[vertex], true);
                    reached.push(other);
                }
            }
        }
    }
    let (mut seen, mut left) = (FxHashSet::default(), Vec::new());
    for (edge, _) in values.chunks(3).zip(is_spent).filter(|(_, is_spent)| !is_spent) {
        if let (Some(from), Some(to)) = (names[edge[0] as usize], names[edge[1] as usize])
            && (kind.loops || from != to)
            && (kind.multi || seen.insert(kind.identity(from, to)))
        {
            let (from, to) = if kind.ascending { kind.identity(from, to) } else { (from, to) };
            left.extend([from as i64, to as i64, edge[2]]);
        }
    }
    left
}
