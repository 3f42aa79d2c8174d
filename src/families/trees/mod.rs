//! A graph's spanning trees.
//!
//! `parents` describes them. The shortcuts are `kirchhoff` to count, `wilson` to sample,
//! `cheapest` for the best, and `forests` to count by cost.

mod cheapest;
mod forests;
mod kirchhoff;
mod parents;
mod wilson;

use num_bigint::BigUint;

use super::{Describe, Job, Measure, Signature, Value, graph_argument, subgraph};
use crate::cover::unknown_statistic;
use crate::graph::{Edge, Graph};
use crate::search::run::{Fingerprint, Part, Shard};
use crate::search::{Costs, Order, Picture, Podium, ProblemTree, Root, Rule, Run, Stop, Textbook};
use crate::text::InputError;
use parents::Parents;

pub(super) const SIGNATURE: Signature = Signature {
    name: "trees",
    about: "A graph's spanning trees",
    examples: "Examples:\n  wantam count trees grid:50x50\n  wantam best trees roads.txt -n 3",
    parameters: graph_argument::PARAMETERS,
    read: |arguments| Ok(Box::new(Trees::from(graph_argument::read(arguments)?))),
};

/// A graph's spanning trees.
///
/// ```
/// use wantam::families::{Family, trees::Trees};
/// use wantam::{graph::Graph, search::Run};
///
/// assert_eq!(Trees::from(Graph::parse("complete:5")?).count(&Run::new())?, 125u32.into());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Trees {
    graph: Graph,
    /// The vertices that vertex 0 is joined to, the nearest first.
    reached: Vec<u32>,
    warnings: Vec<InputError>,
}

impl From<Graph> for Trees {
    fn from(graph: Graph) -> Self {
        let reached = match graph.len() {
            0 => Vec::new(),
            vertices => graph.breadth_first(0, &mut vec![true; vertices]),
        };
        Self { reached, warnings: subgraph::warnings(&graph), graph }
    }
}

impl Trees {
    /// Why there is no tree, if there is none.
    fn obstacle(&self) -> Option<String> {
        if self.reached.len() == self.graph.len() {
            return self.reached.is_empty().then(|| "the graph has no vertex".into());
        }
        let parts = self.graph.components(vec![true; self.graph.len()]);
        let [a, b] = [0, 1].map(|part| self.graph.name(parts[part][0]));
        Some(format!("the graph is in {} parts: no path joins {a} and {b}", parts.len()))
    }
}

impl Describe for Trees {
    /// Sorted, each with its lower end first.
    type Answer = [Edge];

    fn describe(&self, job: Job<[Edge]>) -> Result<(), Stop> {
        let (graph, run) = (&self.graph, job.run);
        let given = subgraph::costs(graph, &job)?;
        if let Some(what) = job.statistic().filter(|&what| what != "cost") {
            return Err(unknown_statistic(what, "size or cost", ["size", "cost"].into_iter()));
        }
        if let Some(obstacle) = self.obstacle() {
            run.meter().remark(obstacle);
            return Ok(());
        }
        if job.is_best() || job.statistic().is_some() {
            let _memory = run.reserve_for_problem(16 * given.len())?;
            let costs = Costs::new(given.iter().copied(), graph.len()).map_err(Stop::Refused)?;
            let Some(goal) = job.wanted_best() else {
                job.give_rows(Rule::Sum { decimals: costs.decimals }.rows(forests::tally(
                    graph,
                    &costs.units,
                    run,
                )?));
                return Ok(());
            };
            let mut podium = Podium::new(goal, costs.decimals, run)?;
            let signed = costs.units.iter().map(|cost| cost * goal.sign()).collect();
            let outcome = cheapest::best(graph, signed, &mut podium, run);
            return job.give_best(podium, outcome);
        }
        // A walk is at its full depth before it first claims anything.
        let _memory = run.reserve_for_problem(graph.len() * (128 + 8 * run.thread_count()))?;
        let count = || kirchhoff::count(graph, run);
        let (mut sorted, parents) = (Vec::new(), Parents::new(self));
        job.map(
            |edges: &[Edge], visit| {
                sorted.clear();
                sorted.extend(edges.iter().map(|&[a, b]| [a.min(b), a.max(b)]));
                sorted.sort_unstable();
                visit(&sorted)
            },
            |job| {
                job.counted_by(|shard| {
                    Part::left_to_the_first(shard.unwrap_or(Shard::WHOLE), run, count).map(Some)
                })?
                .forecast_by(|| kirchhoff::forecast(graph, run))?
                .drawn_by(|_, random, visit| wilson::sample(graph, random, run, visit))?
                .tree(&Root(&parents))
            },
        )
    }

    fn measure(&self) -> Measure<'_, Self> {
        let size = self.graph.len().saturating_sub(1);
        if matches!(self.graph.costs(), Ok([])) {
            Measure::Fixed(size)
        } else {
            Measure::Priced(size)
        }
    }

    fn recount(&self, prime: u64, run: &Run) -> Result<Option<(BigUint, &'static str)>, Stop> {
        let count = self.obstacle().is_none().then(|| kirchhoff::recount(&self.graph, prime, run));
        Ok(count.transpose()?.map(|count| (count, "the determinant of another minor")))
    }

    fn fingerprint(&self) -> Fingerprint {
        subgraph::fingerprint(&self.graph, "trees")
    }

    fn tree(&self, order: Order, _: &Run) -> Textbook<'_> {
        Ok((order == Order::Canonical).then(|| Box::new(ProblemTree::new(Parents::new(self))) as _))
    }

    fn input_warnings(&self) -> &[InputError] {
        &self.warnings
    }

    fn write_text(&self, edges: &[Edge], out: &mut Vec<u8>) {
        subgraph::write_edges(&self.graph, edges, out);
    }

    fn value(&self, edges: &[Edge]) -> Value {
        Value::Edges { edges: subgraph::named(&self.graph, edges) }
    }

    fn picture(&self, edges: &[Edge]) -> Option<Picture> {
        Some(self.graph.picture(edges, Vec::new()))
    }
}
