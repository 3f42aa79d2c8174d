//! Cliques that between them hold every vertex and every edge.
//!
//! "No two neighbours" is then "at most one of each clique". That takes far fewer items than one for
//! each edge, and gives `best` a tighter bound.

use super::Graph;
use crate::search::Rows;

/// The steps spent on growing cliques, for each edge. After that, each edge left is a clique.
const EFFORT: usize = 200;

#[derive(Clone, Debug)]
pub(crate) struct Cliques {
    /// The vertices of each clique.
    pub members: Rows<u32>,
    /// The cliques of each vertex, in increasing order.
    pub holding: Rows<u32>,
}

impl Cliques {
    pub fn new(graph: &Graph) -> Self {
        let dart = |a: u32, &b: &u32| graph.dart([a, b]) as usize;
        let (mut members, mut is_held) = (Rows::new(), vec![false; graph.dart_count()]);
        let mut steps = EFFORT * graph.edge_count();
        for [a, b] in graph.edges() {
            if is_held[dart(a, &b)] {
                continue;
            }
            let (mut clique, mut candidates) = (vec![a, b], Vec::new());
            if steps > 0 {
                let [few, many] = if graph.degree(a) < graph.degree(b) { [a, b] } else { [b, a] };
                candidates
                    .extend(graph.neighbours(few).iter().filter(|&&c| graph.has_edge(many, c)));
                steps = steps.saturating_sub(graph.degree(few));
            }
            while let Some(first) = candidates.first() {
                let &next = candidates.iter().find(|c| !is_held[dart(a, c)]).unwrap_or(first);
                steps = steps.saturating_sub(candidates.len() + clique.len());
                candidates.retain(|&c| graph.has_edge(next, c));
                clique.push(next);
            }
            for &one in &clique {
                let others = clique.iter().filter(|&&other| other != one);
                others.for_each(|other| is_held[dart(one, other)] = true);
            }
            clique.sort_unstable();
            members.push(clique);
        }
        graph.vertices().filter(|&it| graph.degree(it) == 0).for_each(|it| members.push([it]));
        let pairs = (0..).zip(members.iter()).flat_map(|(at, it)| it.iter().map(move |&v| (v, at)));
        Self { holding: Rows::grouped(graph.len(), pairs), members }
    }

    pub fn largest(&self) -> &[u32] {
        self.members.iter().max_by_key(|clique| clique.len()).unwrap_or_default()
    }

    /// Its vertices' names, joined by hyphens.
    pub fn name(&self, clique: u32, graph: &Graph) -> String {
        Vec::from_iter(self.members[clique].iter().map(|&vertex| graph.name(vertex))).join("-")
    }
}
