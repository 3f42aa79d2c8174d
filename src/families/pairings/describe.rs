//! The pairings as a ranked set or as a cover, and an answer's forms.

use std::ops::ControlFlow;

use super::blossom::{Matching, Obstacle};
use super::part::{Method, Part};
use super::plan::Plan;
use super::tree::Partial;
use super::walk::InOrder;
use super::{Pair, Pairings, as_cover, sample, shuffled};
use crate::cover::{Engine, Names};
use crate::families::{Describe, Job, Measure, Value, subgraph};
use crate::search::run::Fingerprint;
use crate::search::{Order, Picture, ProblemTree, Run, Stop, Textbook, Visit};
use crate::text::InputError;

impl Pairings {
    /// A pairing, or `None` with the reason remarked.
    fn matching<'a>(&'a self, run: &'a Run) -> Result<Option<Matching<'a>>, Stop> {
        let loner = self.graph.vertices().find(|&vertex| self.graph.neighbours(vertex).is_empty());
        let reason = match loner {
            Some(loner) => format!("{} is in no allowed pair", self.graph.name(loner)),
            None if self.graph.len() % 2 == 1 => {
                format!("{} people are an odd number", self.graph.len())
            }
            None => match Matching::find(&self.graph, run)? {
                Ok(matching) => return Ok(Some(matching)),
                Err(obstacle) => self.explain(obstacle),
            },
        };
        run.meter().remark(reason);
        Ok(None)
    }

    fn explain(&self, Obstacle { barrier, stranded }: Obstacle) -> String {
        let list = |mut vertices: Vec<u32>| {
            vertices.sort_unstable();
            let names: Vec<String> =
                vertices.iter().take(6).map(|&vertex| self.graph.name(vertex)).collect();
            let more = vertices.len() - names.len();
            names.join(", ") + &if more > 0 { format!(" and {more} more") } else { String::new() }
        };
        match barrier.len() {
            0 => format!("{} are an odd group with no friend outside it", list(stranded)),
            few => format!(
                "{} need {} partners from outside, and have only {}",
                list(stranded),
                few + 1,
                list(barrier)
            ),
        }
    }

    fn describe_cover(&self, job: Job<[Pair]>) -> Result<(), Stop> {
        let costs = self.graph.costs().unwrap_or_default();
        let _memory =
            job.run.reserve_for_problem(48 * self.graph.edge_count() + size_of_val(costs))?;
        let mut cover = as_cover(&self.graph);
        if job.needs_costs() || job.is_export() {
            cover.costs = costs.into();
        }
        let edges: Vec<Pair> = self.graph.edges().collect();
        let pairs = |options: &[u32]| Vec::from_iter(options.iter().map(|&at| edges[at as usize]));
        job.map(|options, visit| visit(&pairs(options)), |job| job.cover(&cover, self))
    }

    /// Whether a count is mostly that of covers.
    fn is_swept(&self, run: &Run) -> Result<bool, Stop> {
        let is_swept = |part: &Part| matches!(part.method, Method::Cover(..));
        let parts = Plan::new(&self.graph, run)?.parts;
        Ok(parts.iter().any(is_swept)
            && parts.iter().all(|part| is_swept(part) || part.graph.len() <= 16))
    }

    pub(super) fn draw(&self, chosen: &[Pair]) -> Picture {
        let mut picture = self.graph.picture(chosen, Vec::new());
        // As released, even a board's people stand on a circle.
        if let Picture::Graph { places, .. } = &mut picture {
            places.clear();
        }
        picture
    }
}

/// Visits `pairs`, put in order.
fn in_order(pairs: &mut [Pair], visit: Visit<[Pair]>) -> ControlFlow<()> {
    pairs.iter_mut().for_each(|pair| pair.sort_unstable());
    pairs.sort_unstable();
    visit(pairs)
}

impl Names for Pairings {
    fn item(&self, vertex: u32) -> String {
        self.graph.name(vertex)
    }
}

impl Describe for Pairings {
    type Answer = [Pair];

    fn describe(&self, job: Job<[Pair]>) -> Result<(), Stop> {
        let (graph, run) = (&self.graph, job.run);
        subgraph::costs(graph, &job)?;
        if job.is_export() {
            return self.describe_cover(job);
        }
        let Some(matching) = self.matching(run)? else { return Ok(()) };
        let engine = job.engine;
        let job = job.counted_by(|shard| super::strip::count(graph, shard, engine, run))?;
        let is_forced = job.engine != Engine::Auto && !job.is_ordered();
        let is_scored = job.is_best() || job.statistic().is_some();
        if is_forced || is_scored || (job.is_survey() && self.is_swept(run)?) {
            return self.describe_cover(job);
        }
        job.found_by(|visit| visit(&Vec::from_iter(matching.pairs())))
            .found_at_random_by(|random, visit| {
                Ok(in_order(&mut shuffled::any(graph, random, run)?, visit))
            })?
            .drawn_by(|draws, random, visit| {
                sample::sample(graph, draws, random, run, &mut |pairs| in_order(pairs, visit))
            })?
            .ranked(&InOrder(graph, &matching))
    }

    fn measure(&self) -> Measure<'_, Self> {
        match self.graph.costs() {
            Ok([]) => Measure::Fixed(self.graph.len() / 2),
            _ => Measure::Priced(self.graph.len() / 2),
        }
    }

    fn fingerprint(&self) -> Fingerprint {
        subgraph::fingerprint(&self.graph, "pairings")
    }

    fn tree(&self, order: Order, _: &Run) -> Textbook<'_> {
        Ok(Some(Box::new(
            ProblemTree::new(Partial::new(self, order))
                .keyed(Partial::key)
                .stuck_at(Partial::first_unpaired),
        )))
    }

    fn input_warnings(&self) -> &[InputError] {
        &self.warnings
    }

    fn own_engine(&self) -> Engine {
        self.engine
    }

    fn write_text(&self, pairs: &[Pair], out: &mut Vec<u8>) {
        subgraph::write_edges(&self.graph, pairs, out);
    }

    fn value(&self, pairs: &[Pair]) -> Value {
        Value::Pairs {
            pairs: subgraph::named(&self.graph, pairs),
            vertices: pairs.iter().map(|pair| pair.map(|vertex| vertex as usize)).collect(),
        }
    }

    fn picture(&self, pairs: &[Pair]) -> Option<Picture> {
        Some(self.draw(pairs))
    }
}
