//! Directions. A *dart* is an edge with a direction, and goes by its place in the graph's lists of
//! neighbours. A directed graph is the undirected one that underlies it, and a mark on each dart that
//! is an arc.

use std::ops::Range;

use super::{Edge, Graph};
use crate::search::Cost;
use crate::text::InputError;

/// What a family that knows no directions says of a directed graph.
pub(super) const UNDIRECTED: &str = "the arcs were taken as edges, without their directions";

#[derive(Clone, Debug)]
pub(super) struct Arcs {
    /// For each dart.
    is_arc: Vec<bool>,
    /// As a graph's own, in the order of its links.
    pub costs: Result<Vec<Cost>, InputError>,
}

impl Graph {
    /// The same vertices, joined by these arcs alone, each from its first vertex to its second. An
    /// arc named twice counts once. Only paths and cycles heed directions.
    ///
    /// ```
    /// use wantam::families::{Family, routes::Cycles};
    /// use wantam::{graph::Graph, search::Run};
    ///
    /// let graph = Graph::new(3, [])?.directed([(0, 1), (1, 0), (1, 2), (2, 0)])?;
    /// assert_eq!(Cycles::from(graph).count(&Run::new())?, 2u32.into());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn directed(
        self,
        arcs: impl IntoIterator<Item = (usize, usize)>,
    ) -> Result<Self, InputError> {
        let (arcs, vertices) = (Vec::from_iter(arcs), self.len());
        if let Some(&(a, b)) = arcs.iter().find(|&&(a, b)| a == b || a.max(b) >= vertices) {
            return Err(InputError::new(match a.max(b) {
                last if last >= vertices => format!("there is no vertex {last} among {vertices}"),
                _ => format!("an arc leads from {} to itself", self.name(a as u32)),
            }));
        }
        super::check_size(vertices, arcs.len()).map_err(InputError::new)?;
        let arcs = Vec::from_iter(arcs.into_iter().map(|(a, b)| [a as u32, b as u32]));
        let underlying = Self::from_edges(vertices, arcs.iter().copied());
        let remarks = vec![UNDIRECTED.into()];
        Ok(Self { names: self.names, board: self.board, remarks, ..underlying }.oriented(&arcs))
    }

    /// Each of `arcs` must be an edge, and each edge must be among them.
    pub(super) fn oriented(self, arcs: &[Edge]) -> Self {
        let mut is_arc = vec![false; self.dart_count()];
        arcs.iter().for_each(|&arc| is_arc[self.dart(arc) as usize] = true);
        Self { arcs: Some(Box::new(Arcs { is_arc, costs: Ok(Vec::new()) })), ..self }
    }

    /// Makes each edge of an undirected graph two arcs, which cost what it did.
    pub(crate) fn both_ways(self) -> Self {
        if self.is_directed() {
            return self;
        }
        let costs = self.costs.as_ref().map(|costs| self.by_dart(costs)).map_err(Clone::clone);
        Self { arcs: Some(Box::new(Arcs { is_arc: vec![true; self.dart_count()], costs })), ..self }
    }

    pub(crate) fn is_directed(&self) -> bool {
        self.arcs.is_some()
    }

    /// The remarks, for a family that heeds directions.
    pub(crate) fn directed_remarks(&self) -> impl Iterator<Item = &String> {
        self.remarks.iter().filter(|&remark| remark != UNDIRECTED)
    }

    pub(crate) fn dart_count(&self) -> usize {
        self.neighbours.len()
    }

    /// Those that leave `vertex`.
    pub(super) fn darts(&self, vertex: u32) -> Range<usize> {
        self.starts[vertex as usize]..self.starts[vertex as usize + 1]
    }

    /// The dart from a vertex to its neighbour.
    pub(crate) fn dart(&self, edge: Edge) -> u32 {
        self.find_dart(edge).expect("they are neighbours") as u32
    }

    /// Gives each dart the value of its link. `values` is empty, or in the order of [`links`](Self::links).
    pub(crate) fn by_dart<T: Copy + Default>(&self, values: &[T]) -> Vec<T> {
        let mut by_dart = vec![T::default(); if values.is_empty() { 0 } else { self.dart_count() }];
        for ([a, b], &value) in self.links().zip(values) {
            by_dart[self.dart([a, b]) as usize] = value;
            if !self.is_directed() {
                by_dart[self.dart([b, a]) as usize] = value;
            }
        }
        by_dart
    }

    fn find_dart(&self, [a, b]: Edge) -> Option<usize> {
        let place = match self.neighbours(a) {
            all if all.len() + 1 == self.len() && a != b && b as usize <= all.len() => {
                (b - u32::from(b > a)) as usize
            }
            some => some.binary_search(&b).ok()?,
        };
        Some(self.starts[a as usize] + place)
    }

    /// Whether one may step from `a` to `b`. An undirected edge is an arc each way.
    pub(crate) fn has_arc(&self, a: u32, b: u32) -> bool {
        self.find_dart([a, b]).is_some_and(|dart| self.is_arc(dart))
    }

    fn is_arc(&self, dart: usize) -> bool {
        self.arcs.as_ref().is_none_or(|arcs| arcs.is_arc[dart])
    }

    /// Where one may step from `vertex`, in increasing order.
    pub(crate) fn successors(&self, vertex: u32) -> impl Iterator<Item = u32> + Clone {
        let darts = self.neighbours(vertex).iter().zip(self.starts[vertex as usize]..);
        darts.filter(|&(_, dart)| self.is_arc(dart)).map(|(&next, _)| next)
    }

    /// The arcs of a directed graph, or else the edges: each once, in lexicographic order.
    pub(crate) fn links(&self) -> impl Iterator<Item = Edge> + Clone {
        let from = move |a| {
            self.successors(a).filter(move |&b| self.is_directed() || a < b).map(move |b| [a, b])
        };
        self.vertices().flat_map(from)
    }
}
