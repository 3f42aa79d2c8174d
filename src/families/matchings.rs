//! A graph's matchings: the sets of edges of which no two share a vertex.

use super::{Describe, Job, Signature, Value, graph_argument, subgraph};
use crate::cover::{Bounds, Cover, Names, textbook_tree};
use crate::graph::{Edge, Graph};
use crate::search::run::Fingerprint;
use crate::search::{Order, Picture, Run, Stop, Textbook};
use crate::text::InputError;

/// Each vertex of a frontier doubles the states.
const MOST_WIDTH: usize = 44;

pub(super) const SIGNATURE: Signature = Signature {
    name: "matchings",
    about: "A graph's sets of edges of which no two share a vertex",
    examples: "Examples:\n  wantam count matchings grid:12x12\n  \
               wantam best matchings offers.txt --most",
    parameters: graph_argument::PARAMETERS,
    read: |arguments| Ok(Box::new(Matchings::from(graph_argument::read(arguments)?))),
};

/// A graph's sets of edges of which no two share a vertex, the empty one too.
///
/// ```
/// use wantam::families::{Family, matchings::Matchings};
/// use wantam::{graph::Graph, search::Run};
///
/// assert_eq!(Matchings::from(Graph::parse("complete:4")?).count(&Run::new())?, 10u32.into());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Matchings {
    graph: Graph,
    edges: Vec<Edge>,
    /// An item for each vertex, and an option for each edge.
    cover: Cover,
    warnings: Vec<InputError>,
}

impl From<Graph> for Matchings {
    fn from(graph: Graph) -> Self {
        let mut cover = Cover::with_items(vec![Bounds::AT_MOST_ONCE; graph.len()], 0);
        graph.edges().for_each(|edge| cover.push(edge));
        cover.costs = graph.costs().unwrap_or_default().into();
        Self { edges: graph.edges().collect(), cover, warnings: subgraph::warnings(&graph), graph }
    }
}

impl Matchings {
    fn edges(&self, options: &[u32]) -> Vec<Edge> {
        options.iter().map(|&option| self.edges[option as usize]).collect()
    }
}

impl Describe for Matchings {
    type Answer = [u32];

    fn describe(&self, job: Job<[u32]>) -> Result<(), Stop> {
        subgraph::costs(&self.graph, &job)?;
        subgraph::check_reach(&self.graph, MOST_WIDTH, &job)?;
        job.packing(&self.cover, self)
    }

    fn fingerprint(&self) -> Fingerprint {
        subgraph::fingerprint(&self.graph, "matchings")
    }

    fn tree(&self, order: Order, run: &Run) -> Textbook<'_> {
        textbook_tree(&self.cover, self, order, run)
    }

    fn input_warnings(&self) -> &[InputError] {
        &self.warnings
    }

    fn write_text(&self, options: &[u32], out: &mut Vec<u8>) {
        subgraph::write_edges(&self.graph, &self.edges(options), out);
    }

    fn value(&self, options: &[u32]) -> Value {
        Value::Edges { edges: subgraph::named(&self.graph, &self.edges(options)) }
    }

    fn picture(&self, options: &[u32]) -> Option<Picture> {
        Some(self.draw(options))
    }
}

impl Names for Matchings {
    fn item(&self, vertex: u32) -> String {
        self.graph.name(vertex)
    }

    fn option(&self, edge: u32) -> String {
        let [a, b] = self.edges[edge as usize].map(|vertex| self.graph.name(vertex));
        format!("the edge {a} {b}")
    }

    fn draw(&self, options: &[u32]) -> Picture {
        self.graph.picture(&self.edges(options), Vec::new())
    }
}
