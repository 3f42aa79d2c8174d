//! Routes as a family, and an answer's forms.

use num_bigint::BigUint;

use super::model::{Rules, Shape};
use super::textbook::Partial;
use super::{Cycles, Paths, method};
use crate::families::{Describe, Job, Measure, Value, subgraph};
use crate::graph::Graph;
use crate::search::run::Fingerprint;
use crate::search::{Cell, Grid, Order, Picture, ProblemTree, Run, Stop, Textbook};
use crate::text::InputError;

/// Both families, so that a client holds one copy of their verbs.
#[derive(Clone, Debug)]
pub(super) struct Routes {
    pub rules: Rules,
    pub warnings: Vec<InputError>,
}

impl Routes {
    pub fn new(graph: Graph, shape: Shape) -> Self {
        let warnings = graph.directed_remarks().map(InputError::new).collect();
        Self { rules: Rules::new(graph, shape), warnings }
    }
}

impl Rules {
    /// The graph with `route` on it, which may be only the start of one.
    pub fn draw(&self, route: &[u32], is_closed: bool) -> Picture {
        let graph = &self.graph;
        let back = route.first().filter(|_| is_closed);
        let route = Vec::from_iter(route.iter().chain(back).copied());
        let Some([rows, columns]) = graph.board() else {
            let steps = Vec::from_iter(route.windows(2).map(|step| [step[0], step[1]]));
            return graph.picture(&steps, Vec::new());
        };
        let mut cells = vec![Cell::Blocked; rows * columns];
        graph.vertices().for_each(|vertex| cells[graph.cell(vertex)] = Cell::Empty);
        let path = route.into_iter().map(|vertex| graph.cell(vertex)).collect();
        Picture::Grid(Grid { path, ..Grid::new(rows, columns, cells) })
    }

    fn measure<F: Describe>(&self) -> Measure<'_, F> {
        let (&least, &most) = (self.lengths.start(), self.lengths.end());
        match self.graph.link_costs() {
            _ if least != most => Measure::Options,
            Ok([]) => Measure::Fixed(least),
            _ => Measure::Priced(least),
        }
    }

    pub fn fingerprint(&self) -> Fingerprint {
        let graph = &self.graph;
        let print = Fingerprint::new(if self.is_closed() { "cycles" } else { "paths" })
            .numbers([graph.len() as u64, graph.is_directed().into()])
            .numbers(graph.links().flatten().map(u64::from))
            .numbers(self.shape.ends().map(|end| end.map_or(u64::MAX, u64::from)))
            .numbers([self.lengths.start(), self.lengths.end()].map(|&length| length as u64));
        graph.names().iter().fold(print, |print, name| print.text(name))
    }

    fn value(&self, route: &[u32]) -> Value {
        Value::Route {
            route: route.iter().map(|&vertex| self.graph.name(vertex)).collect(),
            vertices: route.iter().map(|&vertex| vertex as usize).collect(),
            is_closed: self.is_closed(),
        }
    }
}

/// For the routes, and for each type that holds them in a field.
macro_rules! describe {
    ($($family:ident $(.$field:tt)?),*) => {$(
        impl Describe for $family {
            type Answer = [u32];

            fn describe(&self, job: Job<[u32]>) -> Result<(), Stop> {
                method::describe(&self$(.$field)?.rules, job)
            }

            fn fingerprint(&self) -> Fingerprint {
                self$(.$field)?.rules.fingerprint()
            }

            fn tree(&self, order: Order, _: &Run) -> Textbook<'_> {
                let tree = ProblemTree::new(Partial::new(&self$(.$field)?.rules));
                let tree = tree.keyed(Partial::key).stuck_at(Partial::head);
                Ok((order == Order::Canonical).then(|| Box::new(tree) as _))
            }

            fn recount(&self, prime: u64, run: &Run) -> Result<Option<(BigUint, &'static str)>, Stop> {
                method::recount(&self$(.$field)?.rules, prime, run)
            }

            fn write_text(&self, route: &[u32], out: &mut Vec<u8>) {
                subgraph::write_vertices(&self$(.$field)?.rules.graph, route, out);
            }

            fn value(&self, route: &[u32]) -> Value {
                self$(.$field)?.rules.value(route)
            }

            fn picture(&self, route: &[u32]) -> Option<Picture> {
                let rules = &self$(.$field)?.rules;
                Some(rules.draw(route, rules.is_closed()))
            }

            fn measure(&self) -> Measure<'_, Self> {
                self$(.$field)?.rules.measure()
            }

            fn input_warnings(&self) -> &[InputError] {
                &self$(.$field)?.warnings
            }
        }
    )*};
}

describe!(Routes, Paths.0, Cycles.0);
