//! Graphs: the model, its readers, the named graphs, and orders of the vertices.

mod arcs;
pub(crate) mod blossom;
mod cliques;
pub(crate) mod colex;
mod costs;
mod named;
mod order;
mod picture;
pub(crate) mod planar;
mod read;
pub(crate) mod separation;
#[cfg(test)]
mod tests;
mod wording;

use std::ops::Range;

use crate::search::run::Fingerprint;
use crate::search::{Cost, Rows};
use crate::text::{InputError, push_decimal};
use arcs::Arcs;
pub(crate) use cliques::Cliques;
pub(crate) use named::is_picture;
pub use read::FirstLine;
pub(crate) use read::{Direction, Format, Question, Reading};
pub(crate) use wording::Wording;

pub(crate) const MAX_VERTICES: usize = 5_000_000;
const MAX_EDGES: usize = 50_000_000;

pub(crate) type Edge = [u32; 2];

/// A graph with no loops or repeated edges, for a family to search. It is undirected, unless it was
/// made by [`directed`](Self::directed).
///
/// One that was read from a file keeps the names of its vertices, the costs of its edges, and the
/// reader's remarks.
///
/// ```
/// use wantam::families::{Family, pairings::Pairings};
/// use wantam::graph::{FirstLine, Graph};
/// use wantam::{search::Run, text::Source};
///
/// let file = Source::new("square", "a b\nb c\nc d\nd a\n");
/// for square in [
///     Graph::new(4, [(0, 1), (1, 2), (2, 3), (3, 0)])?,
///     Graph::parse("grid:2x2")?,
///     Graph::read(&file, FirstLine::Auto)?,
/// ] {
///     assert_eq!(Pairings::from(square).count(&Run::new())?, 2u32.into());
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Graph {
    /// Vertex `v`'s neighbours, sorted, are `neighbours[starts[v]..starts[v + 1]]`.
    starts: Vec<usize>,
    neighbours: Vec<u32>,
    names: Vec<String>,
    remarks: Vec<String>,
    costs: Result<Vec<Cost>, InputError>,
    /// If it is directed. The fields above then hold the graph that underlies it.
    arcs: Option<Box<Arcs>>,
    /// The rows and columns, if the vertices are the cells of a board.
    board: Option<[usize; 2]>,
    question: Question,
}

impl Graph {
    /// Vertices numbered from 0, and the edges between them. An edge named twice counts once.
    pub fn new(
        vertices: usize,
        edges: impl IntoIterator<Item = (usize, usize)>,
    ) -> Result<Self, InputError> {
        check_size(vertices, 0).map_err(InputError::new)?;
        let check = |(a, b): (usize, usize)| match a.max(b) {
            last if last >= vertices => Err(format!("there is no person {last} among {vertices}")),
            _ if a == b => Err(format!("{a} is paired with itself")),
            _ => Ok([a as u32, b as u32]),
        };
        let edges: Result<Vec<_>, _> = edges.into_iter().take(MAX_EDGES + 1).map(check).collect();
        let edges = edges.map_err(InputError::new)?;
        check_size(vertices, edges.len()).map_err(InputError::new)?;
        Ok(Self::from_edges(vertices, edges.iter().copied()))
    }

    /// As [`new`](Self::new), with a name for each vertex, by which answers and messages call it.
    pub fn with_names(
        names: Vec<String>,
        edges: impl IntoIterator<Item = (usize, usize)>,
    ) -> Result<Self, InputError> {
        let edges = Vec::from_iter(edges);
        if let Some(name) = edges.iter().find(|(a, b)| a == b).and_then(|edge| names.get(edge.0)) {
            return Err(InputError::new(format!("{name} is paired with itself")));
        }
        let graph = Self::new(names.len(), edges)?;
        Ok(Self { names, ..graph })
    }

    /// Each edge must join two different vertices, and may come more than once.
    pub(crate) fn from_edges(vertices: usize, edges: impl Iterator<Item = Edge> + Clone) -> Self {
        let rows = Rows::grouped(vertices, edges.flat_map(|[a, b]| [(a, b), (b, a)]));
        let (mut starts, mut neighbours) = (rows.starts().to_vec(), rows.into_values());
        let mut kept = 0;
        for vertex in 0..vertices {
            let (start, end) = (std::mem::replace(&mut starts[vertex], kept), starts[vertex + 1]);
            neighbours[start..end].sort_unstable();
            for at in start..end {
                neighbours[kept] = neighbours[at];
                kept += usize::from(at + 1 == end || neighbours[at] != neighbours[at + 1]);
            }
        }
        starts[vertices] = kept;
        neighbours.truncate(kept);
        Self::unnamed(starts, neighbours)
    }

    fn complete(vertices: usize) -> Self {
        Self::from_edges(vertices, (0..vertices as u32).flat_map(|a| (0..a).map(move |b| [a, b])))
    }

    fn unnamed(starts: Vec<usize>, neighbours: Vec<u32>) -> Self {
        let (names, remarks, costs) = (Vec::new(), Vec::new(), Ok(Vec::new()));
        Self {
            starts,
            neighbours,
            names,
            remarks,
            costs,
            arcs: None,
            board: None,
            question: Question::default(),
        }
    }

    fn numbered_from_one(self) -> Self {
        Self { names: (1..=self.len()).map(|number| number.to_string()).collect(), ..self }
    }

    /// The number of vertices.
    pub(crate) fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub(crate) fn vertices(&self) -> Range<u32> {
        0..self.len() as u32
    }

    /// Empty if the vertices go by their numbers.
    pub(crate) fn names(&self) -> &[String] {
        &self.names
    }

    pub(crate) fn name(&self, vertex: u32) -> String {
        self.names.get(vertex as usize).cloned().unwrap_or_else(|| vertex.to_string())
    }

    /// Appends the name as an answer has it: in quotes, if it could be taken for two.
    pub(crate) fn write_name(&self, vertex: u32, out: &mut Vec<u8>) {
        match self.names.get(vertex as usize) {
            None => push_decimal(out, vertex.into()),
            Some(name) if name.bytes().any(|byte| b" ,\"".contains(&byte)) => {
                out.extend_from_slice(format!("\"{}\"", name.replace('"', "\"\"")).as_bytes());
            }
            Some(name) => out.extend_from_slice(name.as_bytes()),
        }
    }

    /// The rows and columns, if the vertices are [cells](Self::cell) of a board, row by row.
    pub(crate) fn board(&self) -> Option<[usize; 2]> {
        self.board
    }

    /// The number of a vertex's cell. Where a board has blocked cells, that is its name.
    pub(crate) fn cell(&self, vertex: u32) -> usize {
        let named = self.names.get(vertex as usize).and_then(|name| name.parse().ok());
        named.unwrap_or(vertex as usize)
    }

    /// What the reader had to assume.
    pub(crate) fn remarks(&self) -> &[String] {
        &self.remarks
    }

    /// In increasing order.
    pub(crate) fn neighbours(&self, vertex: u32) -> &[u32] {
        &self.neighbours[self.starts[vertex as usize]..self.starts[vertex as usize + 1]]
    }

    pub(crate) fn degree(&self, vertex: u32) -> usize {
        self.neighbours(vertex).len()
    }

    pub(crate) fn has_edge(&self, a: u32, b: u32) -> bool {
        self.neighbours(a).binary_search(&b).is_ok()
    }

    pub(crate) fn edge_count(&self) -> usize {
        self.neighbours.len() / 2
    }

    /// Each edge once, in lexicographic order.
    pub(crate) fn edges(&self) -> impl Iterator<Item = Edge> + Clone {
        let from = |a| self.neighbours(a).iter().filter(move |&&b| a < b).map(move |&b| [a, b]);
        self.vertices().flat_map(from)
    }

    /// Takes `first` and all that it is joined to out of those that are `present`, the nearest first.
    pub(crate) fn breadth_first(&self, first: u32, present: &mut [bool]) -> Vec<u32> {
        let mut take = |vertex: u32| std::mem::take(&mut present[vertex as usize]);
        let (mut reached, mut explored) = (Vec::from_iter(take(first).then_some(first)), 0);
        while let Some(&vertex) = reached.get(explored) {
            reached.extend(self.neighbours(vertex).iter().filter(|&&next| take(next)));
            explored += 1;
        }
        reached
    }

    /// The connected components among the vertices that are `present`, each sorted.
    pub(crate) fn components(&self, mut present: Vec<bool>) -> Vec<Vec<u32>> {
        let reached = self.vertices().map(|first| self.breadth_first(first, &mut present));
        let mut components = Vec::from_iter(reached.filter(|members| !members.is_empty()));
        components.iter_mut().for_each(|members| members.sort_unstable());
        components
    }

    /// The subgraph induced by the sorted `members`, which go by their places in that list.
    pub(crate) fn induced(&self, members: &[u32]) -> Self {
        if members.len() == self.len() {
            return Self::unnamed(self.starts.clone(), self.neighbours.clone());
        }
        let place = |vertex| Some(members.binary_search(vertex).ok()? as u32);
        let (mut starts, mut neighbours) = (vec![0], Vec::new());
        for &member in members {
            neighbours.extend(self.neighbours(member).iter().filter_map(place));
            starts.push(neighbours.len());
        }
        Self::unnamed(starts, neighbours)
    }

    /// The two sides of a connected graph, if it is bipartite. Vertex 0 is on the first.
    pub(crate) fn bipartition(&self) -> Option<[Vec<u32>; 2]> {
        let mut side_of = vec![None; self.len()];
        let mut waiting = vec![(0, false)];
        side_of[0] = Some(false);
        while let Some((vertex, side)) = waiting.pop() {
            for &neighbour in self.neighbours(vertex) {
                match side_of[neighbour as usize].replace(!side) {
                    None => waiting.push((neighbour, !side)),
                    Some(known) if known == side => return None,
                    Some(_) => {}
                }
            }
        }
        let members = |side| self.vertices().filter(|&v| side_of[v as usize] == side).collect();
        Some([Some(false), Some(true)].map(members))
    }

    /// Of the edges, and not of the names or the costs.
    pub(crate) fn fingerprint(&self, kind: &str) -> Fingerprint {
        Fingerprint::new(kind)
            .number(self.len() as u64)
            .numbers(self.edges().flatten().map(u64::from))
    }
}

fn check_size(vertices: usize, edges: usize) -> Result<(), String> {
    Wording::PEOPLE.check_size(vertices, edges)
}
