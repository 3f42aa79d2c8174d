//! Trees and graphs, as lists of edges. The order of the edges and of each edge's ends is part of
//! the input. Values come in threes: two ends, counted from 0, and a weight.

use rustc_hash::FxHashSet;

use super::Span;
use crate::cover::Groups;
use crate::families::inputs::effort::{Effort, Halt};
use crate::search::Random;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Edges {
    /// What the first vertex is called.
    pub first: i64,
    pub vertices: usize,
    pub count: usize,
    pub kind: GraphKind,
    /// `0..0` for a graph with no weights.
    pub weights: Span,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct GraphKind {
    pub directed: bool,
    /// Connected when directions are ignored.
    pub connected: bool,
    /// Only with `directed`, and never with `loops` or `ascending`.
    pub acyclic: bool,
    pub loops: bool,
    /// An edge may be there more than once.
    pub multi: bool,
    /// The lower end comes first. Never with `directed`: the text is the same.
    pub ascending: bool,
}

impl GraphKind {
    /// The most different edges that a graph on `vertices` can have.
    pub fn capacity(self, vertices: usize) -> u128 {
        let vertices = vertices as u128;
        let pairs = vertices * vertices.saturating_sub(1) / 2;
        let ways = if self.directed && !self.acyclic { 2 } else { 1 };
        pairs * ways + if self.loops { vertices } else { 0 }
    }

    /// Equal for two ways of writing one edge.
    pub fn identity(self, from: usize, to: usize) -> (usize, usize) {
        if self.directed { (from, to) } else { (from.min(to), from.max(to)) }
    }

    fn allows(self, from: usize, to: usize) -> bool {
        (self.loops || from != to) && (!self.ascending || from <= to)
    }
}

impl Edges {
    pub fn is_possible(&self) -> bool {
        let capacity = self.kind.capacity(self.vertices);
        (self.count as u128 <= capacity || (self.kind.multi && capacity > 0))
            && (!self.kind.connected || self.count + 1 >= self.vertices)
    }

    pub(super) fn is_tree(&self) -> bool {
        self.kind.connected && self.count + 1 == self.vertices
    }

    /// Whether these `count` edges, whose ends are in range, make a graph of this kind.
    pub fn admits(&self, values: &[i64]) -> bool {
        let kind = self.kind;
        let ends = || values.chunks(3).map(|edge| (edge[0] as usize, edge[1] as usize));
        let mut seen = FxHashSet::default();
        let mut parts = Groups::new(self.vertices);
        ends().all(|(from, to)| {
            parts.join(from as u32, to as u32);
            kind.allows(from, to) && (kind.multi || seen.insert(kind.identity(from, to)))
        }) && (!kind.connected || (0..self.vertices as u32).all(|vertex| parts.of(vertex) == 0))
            && (!kind.acyclic || is_acyclic(self.vertices, ends()))
    }

    /// Draws lists with no regard to connection or cycles until one fits.
    pub(super) fn uniform(
        &self,
        random: &mut Random,
        effort: &mut Effort,
        out: &mut Vec<i64>,
    ) -> Result<(), Halt> {
        loop {
            effort.spend(8 * (self.count + self.vertices) as u64 + 30)?;
            let ends = if self.is_tree() { self.any_tree(random) } else { self.any_list(random) };
            out.clear();
            for (from, to) in ends {
                out.extend([from as i64, to as i64, self.weights.uniform(random)]);
            }
            if out.len() == 3 * self.count && self.admits(out) {
                return Ok(());
            }
        }
    }

    /// A uniform list of edges; or, now and then, too few.
    fn any_list(&self, random: &mut Random) -> Vec<(usize, usize)> {
        let kind = self.kind;
        // An undirected loop has one spelling where other edges have two. Drawing again after a
        // repeat would then favour some lists, so the whole list is given up.
        let uneven = kind.loops && !kind.directed && !kind.ascending;
        let mut seen = FxHashSet::default();
        let mut ends = Vec::new();
        while ends.len() < self.count {
            let [from, to] = [(); 2].map(|()| random.below(self.vertices as u64) as usize);
            if !kind.allows(from, to) {
                continue;
            }
            if kind.multi || seen.insert(kind.identity(from, to)) {
                ends.push((from, to));
            } else if uneven {
                break;
            }
        }
        ends
    }

    /// A uniform tree, by Aldous and Broder's walk on the complete graph.
    fn any_tree(&self, random: &mut Random) -> Vec<(usize, usize)> {
        let mut visited = vec![false; self.vertices];
        let mut ends = Vec::new();
        let mut here = 0;
        while ends.len() < self.count {
            visited[here] = true;
            let next = random.below(self.vertices as u64) as usize;
            if !visited[next] {
                let flip = if self.kind.ascending { here > next } else { random.below(2) == 0 };
                ends.push(if flip { (next, here) } else { (here, next) });
            }
            here = next;
        }
        random.shuffle(&mut ends);
        ends
    }
}

fn is_acyclic(vertices: usize, edges: impl Iterator<Item = (usize, usize)>) -> bool {
    let (mut after, mut waiting) = (vec![Vec::new(); vertices], vec![0; vertices]);
    for (from, to) in edges {
        after[from].push(to);
        waiting[to] += 1;
    }
    let mut free: Vec<usize> = (0..vertices).filter(|&vertex| waiting[vertex] == 0).collect();
    while let Some(vertex) = free.pop() {
        for &next in &after[vertex] {
            waiting[next] -= 1;
            if waiting[next] == 0 {
                free.push(next);
            }
        }
    }
    waiting.iter().all(|&edges| edges == 0)
}
