//! Which routes are answers, and what they cost.
//!
//! Invariant: a route is its vertices in order, in one form. A path starts at `from` and ends at `to`.
//! If it has neither, and is undirected, it starts at its lower end. A cycle starts at its lowest
//! vertex, which it does not repeat, and if it is undirected goes towards the lower neighbour.

use std::ops::{Bound, RangeBounds, RangeInclusive};

use crate::cover::unknown_statistic;
use crate::graph::{Edge, Graph};
use crate::search::{Costs, Stop};
use crate::text::InputError;

#[derive(Clone, Debug)]
pub(super) struct Rules {
    pub graph: Graph,
    pub shape: Shape,
    pub is_hamiltonian: bool,
    /// In edges, and only those that a route of this shape and so many vertices can have. It may be
    /// empty.
    pub lengths: RangeInclusive<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    Cycle,
    /// The two ends differ.
    Path {
        from: Option<u32>,
        to: Option<u32>,
    },
}

impl Shape {
    /// The vertices that a route must start and end at.
    pub fn ends(self) -> [Option<u32>; 2] {
        if let Self::Path { from, to } = self { [from, to] } else { [None; 2] }
    }

    /// The lengths that the number of vertices allows.
    pub fn lengths_in(self, graph: &Graph) -> RangeInclusive<usize> {
        match self {
            Self::Cycle => 3 - usize::from(graph.is_directed())..=graph.len(),
            Self::Path { .. } => 1..=graph.len().saturating_sub(1),
        }
    }
}

impl Rules {
    /// Every route of that shape.
    pub fn new(graph: Graph, shape: Shape) -> Self {
        Self { lengths: shape.lengths_in(&graph), graph, shape, is_hamiltonian: false }
    }

    /// For paths.
    pub fn set_ends(&mut self, from: Option<usize>, to: Option<usize>) -> Result<(), InputError> {
        let vertices = self.graph.len();
        if let Some(stray) = from.max(to).filter(|&end| end >= vertices) {
            return Err(InputError::new(format!("there is no vertex {stray} among {vertices}")));
        }
        let [from, to] = [from, to].map(|end| end.map(|end| end as u32));
        if let Some(both) = from.filter(|_| from == to) {
            return Err(InputError::new(format!(
                "a path cannot both start and end at {}: a route that comes back is one of the cycles",
                self.graph.name(both)
            )));
        }
        self.shape = Shape::Path { from, to };
        Ok(())
    }

    pub fn make_hamiltonian(&mut self) {
        self.keep_lengths(self.length_of(self.graph.len().max(1))..);
        self.is_hamiltonian = true;
    }

    pub fn keep_lengths(&mut self, kept: impl RangeBounds<usize>) {
        let least = match kept.start_bound() {
            Bound::Included(&least) => least,
            Bound::Excluded(below) => below.saturating_add(1),
            Bound::Unbounded => 0,
        };
        // No route has no edge, so a range that ends before 0 may as well end at it.
        let most = match kept.end_bound() {
            Bound::Included(&most) => most,
            Bound::Excluded(above) => above.saturating_sub(1),
            Bound::Unbounded => usize::MAX,
        };
        self.lengths = least.max(*self.lengths.start())..=most.min(*self.lengths.end());
        self.is_hamiltonian |= *self.lengths.start() >= self.length_of(self.graph.len().max(1));
    }

    pub fn is_closed(&self) -> bool {
        self.shape == Shape::Cycle
    }

    /// The edges of a route that has so many vertices.
    pub fn length_of(&self, vertices: usize) -> usize {
        vertices - usize::from(!self.is_closed())
    }

    /// A route's steps, in order.
    pub fn steps(&self, route: &[u32]) -> impl Iterator<Item = Edge> {
        let next = route.iter().skip(1).chain(route.first().filter(|_| self.is_closed()));
        route.iter().zip(next).map(|(&a, &b)| [a, b])
    }

    /// Turns a route, which may start anywhere on a cycle and if undirected run either way.
    pub fn put_in_form(&self, route: &mut [u32]) {
        let (may_turn, last) = (!self.graph.is_directed(), route.len() - 1);
        let turned = match self.shape {
            Shape::Cycle => {
                route.rotate_left((0..=last).min_by_key(|&at| route[at]).unwrap_or(0));
                (route[1] > route[last]).then_some(1)
            }
            Shape::Path { from: Some(from), .. } => (route[0] != from).then_some(0),
            Shape::Path { to: Some(to), .. } => (route[last] != to).then_some(0),
            Shape::Path { .. } => (route[0] > route[last]).then_some(0),
        };
        turned.filter(|_| may_turn).into_iter().for_each(|start| route[start..].reverse());
    }

    /// Each step's cost, which is 1 if the graph gives none.
    pub fn costs(&self) -> Result<StepCosts<'_>, Stop> {
        let graph = &self.graph;
        let given = graph.link_costs().map_err(|fault| Stop::Refused(format!("{fault:#}")))?;
        let Costs { units, decimals } =
            Costs::new(given.iter().copied(), *self.lengths.end()).map_err(Stop::Refused)?;
        Ok(StepCosts { graph, by_dart: graph.by_dart(&units), decimals })
    }

    /// What each step adds to the statistic `what`.
    pub fn scores(&self, what: &str) -> Result<StepCosts<'_>, Stop> {
        match what {
            "size" => Ok(StepCosts { graph: &self.graph, by_dart: Vec::new(), decimals: 0 }),
            "cost" => self.costs(),
            _ => Err(unknown_statistic(what, "size or cost", ["size", "cost"].into_iter())),
        }
    }
}

/// In whole units. No route's total passes [`Costs::MOST`] either way.
pub(super) struct StepCosts<'a> {
    graph: &'a Graph,
    /// Empty if each step costs 1.
    by_dart: Vec<i64>,
    pub decimals: u32,
}

impl StepCosts<'_> {
    /// The graph must have that arc.
    pub fn of(&self, from: u32, to: u32) -> i64 {
        match self.is_size() {
            true => 1,
            false => self.by_dart[self.graph.dart([from, to]) as usize],
        }
    }

    /// Whether each step costs 1.
    pub fn is_size(&self) -> bool {
        self.by_dart.is_empty()
    }

    pub fn total(&self, steps: impl Iterator<Item = Edge>) -> i64 {
        steps.map(|[from, to]| self.of(from, to)).sum()
    }
}
