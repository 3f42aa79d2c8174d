//! The left-right planarity test of de Fraysseix and Rosenstiehl, in Brandes's formulation.
//!
//! A depth-first search directs tree edges away from the root, and back edges towards it. The graph is
//! planar if each back edge can pass on the left or the right of the tree so that none cross.

use super::NONE;
use crate::graph::Graph;
use crate::search::run::Pace;
use crate::search::{Rows, Run, Stop};

/// The order of the edges round each vertex, in a drawing where none cross.
pub(crate) struct Embedding {
    /// For each dart: the same edge the other way, and the next dart that leaves the same vertex.
    pub(super) twin: Vec<u32>,
    pub(super) next: Vec<u32>,
    /// The darts of a spanning forest.
    pub(super) tree: Vec<u32>,
}

impl Embedding {
    /// `None` if the graph is not planar.
    pub fn new(graph: &Graph, run: &Run) -> Result<Option<Self>, Stop> {
        if graph.edge_count() > 3 * graph.len() {
            return Ok(None);
        }
        let _memory = run.reserve_for_problem(56 * graph.len() + 112 * graph.edge_count())?;
        let palm = Palm::new(graph, run)?;
        let Some(is_left) = super::sides::choose(&palm, run)? else { return Ok(None) };
        let next = palm.rotations(&is_left);
        let tree = palm.parent.into_iter().filter(|&dart| dart != NONE).collect();
        Ok(Some(Self { twin: palm.twin, next, tree }))
    }

    /// The neighbours of `vertex`, in the order in which they lie round it.
    pub fn round(&self, graph: &Graph, vertex: u32) -> Vec<u32> {
        let darts = graph.darts(vertex);
        std::iter::successors(Some(darts.start), |&dart| Some(*self.next.get(dart)? as usize))
            .take(darts.len())
            .map(|dart| graph.neighbours[dart])
            .collect()
    }
}

/// A depth-first forest with its back edges.
pub(super) struct Palm<'a> {
    graph: &'a Graph,
    pub twin: Vec<u32>,
    /// For each vertex: its distance from its root, and the dart that first reached it.
    pub height: Vec<u32>,
    pub parent: Vec<u32>,
    /// For each dart that the search took, the two least heights that back edges reach from it.
    pub low: Vec<[u32; 2]>,
}

/// A moment of a walk through the forest.
pub(super) enum Event {
    Enter(u32),
    /// Everything beyond the dart has been walked.
    Leave(u32),
}

impl<'a> Palm<'a> {
    fn new(graph: &'a Graph, run: &Run) -> Result<Self, Stop> {
        // Lists of neighbours are sorted, so the darts into a vertex come in the order of its own.
        let mut unseen = graph.starts.clone();
        let mut take = |vertex: u32| {
            unseen[vertex as usize] += 1;
            unseen[vertex as usize] as u32 - 1
        };
        let twin: Vec<u32> = graph.neighbours.iter().map(|&head| take(head)).collect();
        let (height, low) = (vec![NONE; graph.len()], vec![[NONE; 2]; twin.len()]);
        let mut palm = Self { graph, twin, parent: height.clone(), height, low };
        let (mut path, mut pace) = (Vec::new(), Pace::new(run));
        for root in graph.vertices() {
            if palm.height[root as usize] == NONE {
                palm.height[root as usize] = 0;
                path.push((root, graph.darts(root)));
            }
            while let Some((vertex, darts)) = path.last_mut() {
                pace.spend(1)?;
                let (vertex, height) = (*vertex as usize, palm.height[*vertex as usize]);
                let Some(dart) = darts.next() else {
                    path.pop();
                    palm.hand_up(palm.parent[vertex]);
                    continue;
                };
                let head = graph.neighbours[dart];
                if palm.height[head as usize] == NONE {
                    palm.height[head as usize] = height + 1;
                    (palm.parent[head as usize], palm.low[dart]) = (dart as u32, [height; 2]);
                    path.push((head, graph.darts(head)));
                } else if palm.height[head as usize] + 1 < height {
                    palm.low[dart] = [palm.height[head as usize], height];
                    palm.hand_up(dart as u32);
                }
            }
        }
        Ok(palm)
    }

    /// What a finished dart reaches, the dart before it reaches too.
    fn hand_up(&mut self, dart: u32) {
        let Some(&reached) = self.low.get(dart as usize) else { return };
        let before = self.before(dart);
        let Some(low) = self.low.get_mut(before as usize) else { return };
        for height in reached {
            if height < low[0] {
                *low = [height, low[0]];
            } else if height > low[0] {
                low[1] = low[1].min(height);
            }
        }
    }

    pub fn head(&self, dart: u32) -> u32 {
        self.graph.neighbours[dart as usize]
    }

    pub fn tail(&self, dart: u32) -> u32 {
        self.head(self.twin[dart as usize])
    }

    /// The tree dart into the tail of `dart`.
    pub fn before(&self, dart: u32) -> u32 {
        self.parent[self.tail(dart) as usize]
    }

    pub fn is_tree(&self, dart: u32) -> bool {
        self.parent[self.head(dart) as usize] == dart
    }

    /// The darts taken from each vertex: those on the left from the inside out, and then the others
    /// from the outside in. The lower a dart returns, the further out it lies.
    pub fn nested(&self, is_left: &dyn Fn(usize) -> bool) -> Rows<u32> {
        let (mut rows, mut keys) = (Rows::new(), Vec::new());
        for vertex in self.graph.vertices() {
            keys.clear();
            for dart in self.graph.darts(vertex).filter(|&dart| self.low[dart][0] != NONE) {
                let [lowest, second] = self.low[dart];
                let depth = 2 * lowest + u32::from(second < self.height[vertex as usize]);
                let place = if is_left(dart) { (1 << 31) - 1 - depth } else { (1 << 31) + depth };
                keys.push(u64::from(place) << 32 | dart as u64);
            }
            keys.sort_unstable();
            rows.push(keys.iter().map(|&key| key as u32));
        }
        rows
    }

    /// The forest again, with the darts of each vertex in the order `nested`.
    pub fn walk<'b>(&'b self, nested: &'b Rows<u32>) -> impl Iterator<Item = Event> + 'b {
        let mut roots = self.graph.vertices().filter(|&vertex| self.height[vertex as usize] == 0);
        let mut path: Vec<(u32, &[u32])> = Vec::new();
        std::iter::from_fn(move || {
            loop {
                match path.pop() {
                    None => path.push((NONE, &nested[roots.next()?])),
                    Some((NONE, [])) => {}
                    Some((dart, [])) => return Some(Event::Leave(dart)),
                    Some((dart, &[next, ref rest @ ..])) => {
                        let beyond = self.is_tree(next).then(|| &nested[self.head(next)]);
                        path.extend([(dart, rest), (next, beyond.unwrap_or_default())]);
                        return Some(Event::Enter(next));
                    }
                }
            }
        })
    }

    /// The next dart round its tail, for each dart.
    fn rotations(&self, is_left: &[bool]) -> Vec<u32> {
        let nested = self.nested(&|dart| is_left[dart]);
        let mut next: Vec<u32> = (0..self.twin.len() as u32).collect();
        let mut previous = next.clone();
        let mut insert = |new: u32, beside: u32, is_before: bool| {
            let first = if is_before { previous[beside as usize] } else { beside };
            let last = std::mem::replace(&mut next[first as usize], new);
            (previous[new as usize], next[new as usize]) = (first, last);
            previous[last as usize] = new;
        };
        for (darts, &parent) in nested.iter().zip(&self.parent) {
            let up = self.twin.get(parent as usize);
            if let Some((&first, rest)) = darts.split_first() {
                rest.iter().chain(up).for_each(|&dart| insert(dart, first, true));
            }
        }
        // At each vertex of the path: the leftmost back edge yet, and the dart that the path takes.
        let mut beside = vec![[NONE; 2]; self.graph.len()];
        for event in self.walk(&nested) {
            let Event::Enter(dart) = event else { continue };
            let (arrival, [left, right]) =
                (self.twin[dart as usize], &mut beside[self.head(dart) as usize]);
            if self.is_tree(dart) {
                beside[self.tail(dart) as usize] = [dart; 2];
            } else if is_left[dart as usize] {
                insert(arrival, std::mem::replace(left, arrival), true);
            } else {
                insert(arrival, *right, false);
            }
        }
        next
    }
}
