//! Edge lists from ranks: for each edge, one end, the other, and the weight.
//!
//! Invariant: the edges so far can be completed. Any acyclic graph extends to a full one, and a
//! graph that must be connected joins two parts with each edge once it has none to spare. The
//! work follows the edges so far, and not the number of vertices.

use std::collections::{BTreeMap, BTreeSet};

use super::{Edges, Ranks};
use crate::families::inputs::effort::{Effort, Halt};

struct Growing<'e> {
    edges: &'e Edges,
    /// For each vertex with an edge: the other ends, and whether the edge leads there.
    touching: BTreeMap<usize, Vec<(usize, bool)>>,
    must_join: bool,
}

pub(super) fn by_ranks(
    edges: &Edges,
    ranks: &mut dyn Ranks,
    effort: &mut Effort,
    out: &mut Vec<i64>,
) -> Result<(), Halt> {
    let mut graph = Growing { edges, touching: BTreeMap::new(), must_join: false };
    let mut parts = edges.vertices;
    // A vertex from `first` on that is not among `barred`.
    let pick = |ranks: &mut dyn Ranks, first: usize, barred: BTreeSet<usize>| {
        let rank = ranks.pick((edges.vertices - first - barred.len() - 1) as u64, u64::MAX)?;
        Ok(barred.iter().fold(first + rank as usize, |vertex, &skipped| {
            vertex + usize::from(skipped <= vertex)
        }))
    };
    for left in (0..edges.count).rev() {
        effort.spend(30 + 10 * (edges.count - left) as u64)?;
        graph.must_join = edges.kind.connected && left + 1 < parts;
        let from = pick(ranks, 0, graph.full_vertices(effort)?)?;
        let to = pick(ranks, graph.first_partner(from), graph.barred(from))?;
        let weight = edges.weights.with_rank(ranks.pick(edges.weights.last(), u64::MAX)?);
        out.extend([from as i64, to as i64, weight]);
        parts -= usize::from(edges.kind.connected && !graph.reach(from, true).contains(&to));
        graph.touching.entry(from).or_default().push((to, true));
        graph.touching.entry(to).or_default().push((from, false));
    }
    Ok(())
}

impl Growing<'_> {
    fn first_partner(&self, from: usize) -> usize {
        if self.edges.kind.ascending { from } else { 0 }
    }

    /// The vertices with a path to `start`; with `either_way`, whatever its edges' directions.
    fn reach(&self, start: usize, either_way: bool) -> BTreeSet<usize> {
        let (mut seen, mut open) = (BTreeSet::from([start]), vec![start]);
        while let Some(vertex) = open.pop() {
            let ends = self.touching.get(&vertex).into_iter().flatten();
            open.extend(
                ends.filter(|&&(end, leads)| (either_way || !leads) && seen.insert(end))
                    .map(|end| end.0),
            );
        }
        seen
    }

    /// The vertices, from the first partner on, that the next edge from `from` may not lead to.
    fn barred(&self, from: usize) -> BTreeSet<usize> {
        let kind = self.edges.kind;
        let mut barred = if self.must_join || kind.acyclic {
            self.reach(from, self.must_join)
        } else {
            BTreeSet::new()
        };
        barred.extend((!kind.loops).then_some(from));
        let ends = self.touching.get(&from).into_iter().flatten();
        barred.extend(
            ends.filter(|&&(_, leads)| !kind.multi && (leads || !kind.directed)).map(|end| end.0),
        );
        barred.split_off(&self.first_partner(from))
    }

    /// The vertices that no further edge may start at.
    fn full_vertices(&self, effort: &mut Effort) -> Result<BTreeSet<usize>, Halt> {
        let (vertices, touched) = (self.edges.vertices, self.touching.len());
        let mut full = BTreeSet::new();
        // Only itself and vertices with edges can be barred to a vertex.
        for &vertex in self.touching.keys().chain([&(vertices - 1)]) {
            let partners = vertices - self.first_partner(vertex);
            if partners <= touched.max(1) {
                effort.spend(5 * touched as u64)?;
                full.extend((self.barred(vertex).len() == partners).then_some(vertex));
            }
        }
        Ok(full)
    }
}
