//! Routes by frontier search, a vertex at a time. Each vertex in turn chooses its edges to later ones.
//!
//! Invariant: the edges chosen so far make disjoint paths, whose *ends* are all in the frontier: the
//! vertices that wait, and have a neighbour that does not. The high part of a state says how many edges
//! each of those has. The low part is the `links`, which say how the ends are paired.
//!
//! Every route is sought as a cycle. A path is closed by an edge between its two ends, which is there
//! from the start. An end that may be anywhere is an added vertex, the *apex*, next to all others.

mod assemble;
mod decide;
mod forecast;
mod halves;
mod links;
mod stages;
#[cfg(test)]
mod tests;

use assemble::Assembler;
pub(super) use forecast::Forecast;
use num_bigint::{BigInt, BigUint};
use stages::{Stage, Stages};

use super::model::{Rules, Shape, StepCosts};
use crate::families::Job;
use crate::graph::planar::Embedding;
use crate::graph::{Edge, Graph};
use crate::search::frontier::{self, Change, Decisions, Description, Halves};
use crate::search::run::Fingerprint;
use crate::search::{Run, Stop};

/// The nanoseconds for each of the states that the search for an order reckons with.
const SPARSE_PLANAR_PACE: f64 = 0.08;
const PLANAR_PACE: f64 = 1.0;
const PACE: f64 = 4.0;

pub(super) struct Sweep<'a> {
    rules: &'a Rules,
    /// Without the vertices that no route has.
    order: Vec<u32>,
    stages: Stages,
    pub forecast: Forecast,
    /// Whether it is a second count, which must not rest on what the first does.
    is_a_check: bool,
    costs: Option<StepCosts<'a>>,
}

impl<'a> Sweep<'a> {
    /// `None` if no order is narrow enough. It plans only as long as is worth it beside a `rival` method
    /// of so many nanoseconds.
    pub fn new(rules: &'a Rules, rival: f64, run: &Run) -> Result<Option<Self>, Stop> {
        let _memory =
            run.reserve_for_problem(64 * rules.graph.len() + 8 * rules.graph.edge_count())?;
        let members = useful_vertices(rules);
        let graph = rules.graph.induced(&members);
        let is_planar = Embedding::new(&graph, run)?.is_some();
        let is_like_a_grid = is_planar && graph.edge_count() <= 2 * graph.len();
        let pace = if is_like_a_grid {
            SPARSE_PLANAR_PACE
        } else if is_planar {
            PLANAR_PACE
        } else {
            PACE
        };
        let Some(order) = graph.frontier_order(pace, rival, run)? else { return Ok(None) };
        Self::in_order(
            rules,
            order.iter().map(|&at| members[at as usize]).collect(),
            is_planar,
            run,
        )
    }

    fn in_order(
        rules: &'a Rules,
        order: Vec<u32>,
        is_planar: bool,
        run: &Run,
    ) -> Result<Option<Self>, Stop> {
        let stages = Stages::new(rules, &order, run)?;
        Ok(stages.map(|stages| {
            let forecast = Forecast::new(rules, &stages, is_planar);
            Self { rules, order, stages, forecast, is_a_check: false, costs: None }
        }))
    }

    /// The same routes by other states, for a second count: the graph is entered from its other end.
    pub fn reversed(&self, run: &Run) -> Result<Option<Self>, Stop> {
        // A vertex is taken when its last neighbour was, which keeps the frontier as narrow as it was.
        let graph = &self.rules.graph;
        let (mut is_left, mut order) = (vec![false; graph.len()], Vec::new());
        self.order.iter().for_each(|&vertex| is_left[vertex as usize] = true);
        for vertex in &self.order {
            let around = [vertex].into_iter().chain(graph.neighbours(*vertex));
            order.extend(around.filter(|&&it| std::mem::take(&mut is_left[it as usize])));
        }
        order.reverse();
        let both = [order, self.order.iter().rev().copied().collect()];
        let [first, second] =
            both.map(|order| Self::in_order(self.rules, order, self.forecast.is_planar, run));
        let sweeps = [first?, second?].into_iter().flatten();
        let cheaper = sweeps.min_by(|a, b| a.forecast.work.total_cmp(&b.forecast.work));
        Ok(cheaper.map(|sweep| Self { is_a_check: true, ..sweep }))
    }

    pub fn count(&self, run: &Run) -> Result<BigUint, Stop> {
        frontier::count(self, run)
    }

    /// The same count, as a sum over the lengths of all routes. Blocks are not told apart by length
    /// then, and not pruned by it either. `None` if that takes more memory than there is.
    pub fn count_by_series(&self, run: &Run) -> Result<Option<BigUint>, Stop> {
        let (lengths, Forecast { peak_states, .. }) = (&self.rules.lengths, &self.forecast);
        let is_large = 2.0 * peak_states * *lengths.end() as f64 > run.common_memory_left()? as f64;
        if is_large {
            return Ok(None);
        }
        let any_length = Rules::new(self.rules.graph.clone(), self.rules.shape);
        let Some(sweep) =
            Sweep::in_order(&any_length, self.order.clone(), self.forecast.is_planar, run)?
        else {
            return Ok(None);
        };
        let counts = match frontier::count_by_size(&sweep, self.largest(), run) {
            Err(Stop::Memory { .. }) => return Ok(None),
            counts => counts?,
        };
        Ok(Some(counts.range(BigInt::from(*lengths.start())..).map(|(_, count)| count).sum()))
    }

    /// Roughly the nanoseconds of that, if lengths are limited at all.
    pub fn series_work(&self) -> f64 {
        let lanes = self
            .stages
            .lengths
            .as_ref()
            .map_or(f64::INFINITY, |lengths| *lengths.end() as f64 / 2.0);
        self.forecast.work * (1.0 + lanes / 7.0)
    }

    pub fn describe(mut self, job: Job<[u32]>) -> Result<(), Stop> {
        if job.needs_costs() {
            self.costs = Some(self.rules.costs()?);
        }
        let (decimals, mut edges) =
            (self.costs.as_ref().map_or(0, |costs| costs.decimals), Vec::new());
        let mut assembler = Assembler::new(self.rules);
        job.map(
            |choices: &[u32], visit| {
                edges.clear();
                for (stage, &choice) in self.stages.all.iter().zip(choices) {
                    stage.edges(choice).for_each(|edge| edges.push(edge));
                }
                visit(assembler.route(&edges))
            },
            |job| job.frontier(&self, decimals),
        )
    }

    /// The graph's own edges that a choice takes.
    fn edges(&self, level: usize, choice: u32) -> impl Iterator<Item = Edge> {
        self.stages.all.get(level).into_iter().flat_map(move |stage: &Stage| stage.edges(choice))
    }
}

impl Description for Sweep<'_> {
    fn name(&self) -> Fingerprint {
        Fingerprint::new("routes by vertices")
            .number(self.is_a_check.into())
            .numbers(self.order.iter().map(|&vertex| vertex.into()))
    }

    /// The last one drops the states that have no route.
    fn levels(&self) -> usize {
        self.stages.all.len() + 1
    }

    fn start(&self) -> (Vec<u64>, u64) {
        self.stages.start()
    }

    fn decide(&self, level: usize, high: &[u64], decisions: &mut Decisions) -> Result<(), Stop> {
        self.stages.decide(level, high, decisions)
    }

    fn change(&self, change: Change, lows: &mut [u64]) {
        links::change(change, lows);
    }

    fn size(&self, level: usize, choice: u32) -> i64 {
        self.edges(level, choice).count() as i64
    }

    fn largest(&self) -> u64 {
        *self.rules.lengths.end() as u64
    }

    fn cost(&self, level: usize, choice: u32) -> i64 {
        self.costs.as_ref().map_or(0, |costs| costs.total(self.edges(level, choice)))
    }

    fn progress(&self, level: usize) -> f64 {
        self.forecast.work_before.get(level).map_or(1.0, |work| work / self.forecast.work)
    }

    fn cut(&self, level: usize, bits: u32) -> Option<(Vec<u64>, usize)> {
        self.stages.cut(level, bits)
    }

    fn halves(&self) -> Option<Box<dyn Halves + '_>> {
        Some(Box::new(Some(self).filter(|_| !self.is_a_check).and_then(halves::Mirror::new)?))
    }
}

/// The vertices that are neither too far from the ends, nor on a branch that leads nowhere.
fn useful_vertices(rules: &Rules) -> Vec<u32> {
    let graph: &Graph = &rules.graph;
    if rules.is_hamiltonian {
        return graph.vertices().collect();
    }
    let (ends, has_loose_end) = match rules.shape {
        Shape::Cycle => (Vec::new(), graph.is_directed()),
        Shape::Path { from, to } => {
            (Vec::from_iter(from.into_iter().chain(to)), from.and(to).is_none())
        }
    };
    let distances = Vec::from_iter(ends.iter().map(|&end| graph.distances(&[end])));
    let detour =
        |vertex: u32| distances.iter().map(|from| u64::from(from[vertex as usize])).sum::<u64>();
    let mut degrees = Vec::from_iter(graph.vertices().map(|vertex| Some(graph.degree(vertex))));
    let mut doubtful = Vec::from_iter(graph.vertices());
    while let Some(vertex) = doubtful.pop() {
        let Some(degree) = degrees[vertex as usize].filter(|_| !ends.contains(&vertex)) else {
            continue;
        };
        if degree + usize::from(has_loose_end) < 2 || detour(vertex) > *rules.lengths.end() as u64 {
            degrees[vertex as usize] = None;
            for &next in graph.neighbours(vertex) {
                degrees[next as usize].iter_mut().for_each(|degree| *degree -= 1);
                doubtful.push(next);
            }
        }
    }
    graph.vertices().filter(|&vertex| degrees[vertex as usize].is_some()).collect()
}
