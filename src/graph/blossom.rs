//! Edmonds' blossom algorithm: one pairing in polynomial time, and repairs to it.
//!
//! Invariant: between calls `mate` pairs every vertex, and a settled vertex's mate is settled too. A
//! search grows alternating paths from an unpaired root. Vertices at an even distance could be left
//! unpaired in the root's stead; an odd cycle of them is shrunk into its base. A repair knows both ends of
//! its path, and grows a tree from each: in a random graph they meet after about √n vertices.

use super::{Edge, Graph};
use crate::search::run::Pace;
use crate::search::{Run, Stop};

/// Stands for no vertex.
const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq)]
enum Label {
    Unreached,
    Even,
    Odd,
}

/// Why there is no pairing: taking out the `barrier` leaves one more odd component than it has
/// vertices (Tutte).
pub(crate) struct Obstacle {
    pub barrier: Vec<u32>,
    /// The vertices of those components.
    pub stranded: Vec<u32>,
}

#[derive(Clone)]
pub(crate) struct Matching<'a> {
    graph: &'a Graph,
    mate: Vec<u32>,
    /// Searches go round these vertices.
    settled: Vec<bool>,
    label: Vec<Label>,
    /// The step towards the root that does not use `mate`.
    link: Vec<u32>,
    /// A union-find forest of the shrunk cycles.
    base: Vec<u32>,
    /// When each base was last passed on the way to a common ancestor.
    passed: Vec<u64>,
    clock: u64,
    /// Which of the two trees each reached vertex is in, and the even vertices of each.
    tree: Vec<u8>,
    evens: [Vec<u32>; 2],
    odds: Vec<u32>,
    pace: Pace<'a>,
}

impl<'a> Matching<'a> {
    pub fn find(graph: &'a Graph, run: &'a Run) -> Result<Result<Self, Obstacle>, Stop> {
        let vertices = graph.len();
        let mut matching = Self {
            graph,
            mate: greedy_mates(graph),
            settled: vec![false; vertices],
            label: vec![Label::Unreached; vertices],
            link: vec![NONE; vertices],
            base: graph.vertices().collect(),
            passed: vec![0; vertices],
            clock: 0,
            tree: vec![0; vertices],
            evens: Default::default(),
            odds: Vec::new(),
            pace: Pace::new(run),
        };
        for root in graph.vertices() {
            if matching.mate(root) == NONE && !matching.search(&[root])? {
                let Self { mut odds, evens: [evens, _], label, .. } = matching;
                odds.retain(|&vertex| label[vertex as usize] == Label::Odd);
                return Ok(Err(Obstacle { barrier: odds, stranded: evens }));
            }
        }
        Ok(Ok(matching))
    }

    pub fn mate(&self, vertex: u32) -> u32 {
        self.mate[vertex as usize]
    }

    /// In increasing order, each with its lower vertex first.
    pub fn pairs(&self) -> impl Iterator<Item = Edge> {
        self.graph.vertices().map(|vertex| [vertex, self.mate(vertex)]).filter(|[a, b]| a < b)
    }

    pub fn is_settled(&self, vertex: u32) -> bool {
        self.settled[vertex as usize]
    }

    /// Pairs two unsettled neighbours for good, if the rest can still be paired.
    pub fn settle(&mut self, pair @ [a, b]: Edge) -> Result<bool, Stop> {
        self.pace.spend(1)?;
        self.set_settled(pair, true);
        let left @ [x, y] = [self.mate(a), self.mate(b)];
        if x == b {
            return Ok(true);
        }
        if self.graph.has_edge(x, y) {
            self.join(left);
        } else {
            left.into_iter().for_each(|vertex| self.mate[vertex as usize] = NONE);
            if !self.search(&left)? {
                self.join([a, x]);
                self.join([b, y]);
                self.set_settled(pair, false);
                return Ok(false);
            }
        }
        self.join(pair);
        Ok(true)
    }

    pub fn set_settled(&mut self, pair: Edge, settled: bool) {
        pair.into_iter().for_each(|vertex| self.settled[vertex as usize] = settled);
    }

    /// The neighbours that `settle` would accept for `vertex`.
    pub fn partners(&mut self, vertex: u32) -> Result<Vec<u32>, Stop> {
        let mate = self.mate(vertex);
        (self.settled[vertex as usize], self.mate[mate as usize]) = (true, NONE);
        self.search(&[mate])?;
        (self.settled[vertex as usize], self.mate[mate as usize]) = (false, vertex);
        let neighbours = self.graph.neighbours(vertex).iter().copied();
        Ok(neighbours.filter(|&neighbour| self.label[neighbour as usize] == Label::Even).collect())
    }

    fn join(&mut self, [a, b]: Edge) {
        (self.mate[a as usize], self.mate[b as usize]) = (b, a);
    }

    /// Flips a path between two `roots`, or from a lone one to any unpaired vertex, if there is one.
    fn search(&mut self, roots: &[u32]) -> Result<bool, Stop> {
        let [first, second] = &mut self.evens;
        for vertex in first.drain(..).chain(second.drain(..)).chain(self.odds.drain(..)) {
            (self.label[vertex as usize], self.base[vertex as usize]) = (Label::Unreached, vertex);
        }
        roots.iter().zip(0..).for_each(|(&root, tree)| self.make_even(root, tree));
        // A tree that has stopped growing rules a path out, unless the other one stood in its way.
        let (mut explored, mut is_blocked) = ([0; 2], [false, roots.len() == 1]);
        loop {
            let waiting = [0, 1].map(|tree| self.evens[tree].len() - explored[tree]);
            let tree = match (waiting, is_blocked) {
                ([0, 0], _) | ([0, _], [false, _]) | ([_, 0], [_, false]) => return Ok(false),
                ([first, second], _) => usize::from(first == 0 || (1..first).contains(&second)),
            };
            let vertex = self.evens[tree][explored[tree]];
            explored[tree] += 1;
            self.pace.spend(self.graph.degree(vertex))?;
            for &neighbour in self.graph.neighbours(vertex) {
                let is_own =
                    |matching: &Self| usize::from(matching.tree[neighbour as usize]) == tree;
                match self.label[neighbour as usize] {
                    _ if self.is_settled(neighbour) => {}
                    Label::Unreached => {
                        self.link[neighbour as usize] = vertex;
                        if self.mate(neighbour) == NONE {
                            self.flip(neighbour);
                            return Ok(true);
                        }
                        (self.label[neighbour as usize], self.tree[neighbour as usize]) =
                            (Label::Odd, tree as u8);
                        self.odds.push(neighbour);
                        self.make_even(self.mate(neighbour), tree as u8);
                    }
                    Label::Even if !is_own(self) => {
                        [vertex, neighbour].into_iter().for_each(|end| self.flip(self.mate(end)));
                        self.join([vertex, neighbour]);
                        return Ok(true);
                    }
                    Label::Even => {
                        if self.base_of(vertex) == self.base_of(neighbour) {
                            continue;
                        }
                        let base = self.common_base([vertex, neighbour]);
                        self.shrink(vertex, neighbour, base);
                        self.shrink(neighbour, vertex, base);
                    }
                    Label::Odd => is_blocked[tree] |= !is_own(self),
                }
            }
        }
    }

    fn make_even(&mut self, vertex: u32, tree: u8) {
        (self.label[vertex as usize], self.tree[vertex as usize]) = (Label::Even, tree);
        self.evens[usize::from(tree)].push(vertex);
    }

    fn flip(&mut self, mut end: u32) {
        while end != NONE {
            let inner = self.link[end as usize];
            let next = self.mate(inner);
            self.join([end, inner]);
            end = next;
        }
    }

    fn base_of(&mut self, mut vertex: u32) -> u32 {
        while self.base[vertex as usize] != vertex {
            self.base[vertex as usize] = self.base[self.base[vertex as usize] as usize];
            vertex = self.base[vertex as usize];
        }
        vertex
    }

    /// Climbs from both vertices in turn, until one reaches a base that the other has passed.
    fn common_base(&mut self, mut tips: Edge) -> u32 {
        self.clock += 1;
        loop {
            tips.reverse();
            if tips[0] != NONE {
                let base = self.base_of(tips[0]);
                if std::mem::replace(&mut self.passed[base as usize], self.clock) == self.clock {
                    return base;
                }
                tips[0] = self.link.get(self.mate(base) as usize).copied().unwrap_or(NONE);
            }
        }
    }

    /// Merges the path from `vertex` into `base`, linking it the other way round the cycle.
    fn shrink(&mut self, mut vertex: u32, mut across: u32, base: u32) {
        while self.base_of(vertex) != base {
            self.link[vertex as usize] = across;
            across = self.mate(vertex);
            if self.label[across as usize] == Label::Odd {
                self.make_even(across, self.tree[across as usize]);
            }
            for member in [vertex, across] {
                if self.base[member as usize] == member {
                    self.base[member as usize] = base;
                }
            }
            vertex = self.link[across as usize];
        }
    }
}

/// Karp and Sipser's start: pairs a vertex with one neighbour left, or else the next in order.
fn greedy_mates(graph: &Graph) -> Vec<u32> {
    let mut mate = vec![NONE; graph.len()];
    let mut left: Vec<usize> = graph.vertices().map(|vertex| graph.degree(vertex)).collect();
    let mut urgent: Vec<u32> =
        graph.vertices().filter(|&vertex| left[vertex as usize] == 1).collect();
    let mut in_order = graph.vertices();
    while let Some(vertex) = urgent.pop().or_else(|| in_order.next()) {
        if mate[vertex as usize] != NONE {
            continue;
        }
        let free =
            graph.neighbours(vertex).iter().filter(|&&neighbour| mate[neighbour as usize] == NONE);
        let Some(&partner) = free.min_by_key(|&&neighbour| left[neighbour as usize]) else {
            continue;
        };
        (mate[vertex as usize], mate[partner as usize]) = (partner, vertex);
        for &neighbour in graph.neighbours(vertex).iter().chain(graph.neighbours(partner)) {
            left[neighbour as usize] -= 1;
            urgent.extend((left[neighbour as usize] == 1).then_some(neighbour));
        }
    }
    mate
}
