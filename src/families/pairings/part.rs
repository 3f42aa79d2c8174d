//! One part of a plan, and its count: resumable, in shards, and checked if asked.

use num_bigint::BigUint;

use super::complement::Complement;
use super::contraction::Contraction;
use super::cycles::Cycles;
use super::permanent::Permanent;
use super::plan::as_a_sum;
use crate::cover::{self, Cover, Engine, determinant};
use crate::graph::Graph;
use crate::search::run::{self, Fingerprint, Shard};
use crate::search::tree::{Terms, add_up};
use crate::search::{Run, Stop};

/// Up to here the table of `Cycles` takes a second at most. Stored files name the method that this picks.
const TABLED_COUPLES: usize = 21;

/// A sum of up to about three hours is one that would finish.
const LONGEST_FALLBACK: f64 = 1e13;

/// The nanoseconds for each pair of a sweep that no determinant would beat.
const NARROW_WORK: f64 = 256.0;

pub(super) enum Method {
    Complement(Complement),
    Cycles,
    Contraction,
    Permanent([Vec<u32>; 2]),
    Cover(Cover, Engine),
    Hopeless,
}

impl Method {
    pub fn for_any_graph(couples: usize) -> Self {
        if couples <= TABLED_COUPLES { Self::Cycles } else { Self::Contraction }
    }

    /// For `--stats`, and part of a job's name in a checkpoint.
    fn name(&self) -> &'static str {
        match self {
            Self::Complement(_) => "inclusion and exclusion over the forbidden pairs",
            Self::Cycles => "cycles through couples",
            Self::Contraction => "contraction of couples",
            Self::Permanent(_) => "Ryser's permanent",
            Self::Cover(..) => "exact cover",
            Self::Hopeless => "none",
        }
    }
}

/// A connected subgraph that pairs off among itself.
pub(super) struct Part {
    /// Each member's number in the whole graph.
    pub members: Vec<u32>,
    pub graph: Graph,
    pub method: Method,
    /// What the count is expected to cost.
    pub work: f64,
}

impl Part {
    /// A method whose tables do not fit gives way to a sum, which has none.
    pub fn count(&self, run: &Run) -> Result<BigUint, Stop> {
        let is_begun =
            |sum: &Self| run.has_begun(|| sum.name("part").numbers(Shard::WHOLE.numbers()));
        if let Some(sum) = run.has_checkpoint().then(|| self.as_sum()).flatten().filter(is_begun) {
            return sum.count_as_planned(run);
        }
        match self.count_as_planned(run) {
            Err(stop @ Stop::Memory { .. }) => self.as_sum().ok_or(stop)?.count_as_planned(run),
            count => count,
        }
    }

    /// The same part as a sum of terms, if it is not one yet and that would finish.
    pub fn as_sum(&self) -> Option<Self> {
        let is_connected = self.graph.components(vec![true; self.graph.len()]).len() == 1;
        let (method, work) =
            as_a_sum(&self.graph, is_connected.then(|| self.graph.bipartition()).flatten())?;
        let is_another = work <= LONGEST_FALLBACK && method.name() != self.method.name();
        is_another.then(|| Self { members: Vec::new(), graph: self.graph.clone(), method, work })
    }

    fn count_as_planned(&self, run: &Run) -> Result<BigUint, Stop> {
        match &self.method {
            Method::Cover(cover, Engine::Auto) => return cover::count(cover, Engine::Auto, run),
            Method::Cover(cover, engine) => {
                if self.work > NARROW_WORK * self.graph.edge_count() as f64
                    && let Some(count) = determinant::count(cover, Engine::Auto, run)?
                {
                    return Ok(count);
                }
                let count = cover::count(cover, *engine, run);
                return count.inspect(|_| run.meter().note("why", "the graph is sparse"));
            }
            method => run.meter().note("method", method.name()),
        }
        let count = self.sum("part", Shard::WHOLE, run)?;
        if run.is_verifying() {
            let again = self.renumbered().sum("renumbered part", Shard::WHOLE, run)?;
            run.confirm(&count, &again, "a count with the people renumbered")?;
        }
        Ok(count)
    }

    pub fn count_shard(&self, shard: Shard, run: &Run) -> Result<run::Part, Stop> {
        let share = match (&self.method, self.terms(run)) {
            (Method::Cover(cover, Engine::Auto), _) => {
                cover::count_shard(cover, Engine::Auto, run, shard)?
            }
            (method, Some(_)) => {
                run.meter().note("method", method.name());
                let again = || self.renumbered().shard_of_sum("renumbered part", shard, run);
                self.shard_of_sum("part", shard, run)?
                    .seconded(run.is_verifying().then(again).transpose()?)
            }
            _ => run::Part::left_to_the_first(shard, run, || self.count(run))?,
        };
        let cut = format!("{} of {:x}", share.cut, self.name("part").value());
        Ok(run::Part { cut, ..share })
    }

    fn shard_of_sum(&self, kind: &str, shard: Shard, run: &Run) -> Result<run::Part, Stop> {
        let sum = || self.sum(kind, shard, run);
        match self.terms(run) {
            Some(terms) => Ok(run::Part::new(sum()?, "bundles").modulo(terms.modulus())),
            // Only a second count comes here. The first does divide, so no remark may say otherwise.
            None => run::Part::left_to_the_first(shard, &run.aside(), sum),
        }
    }

    fn name(&self, kind: &str) -> Fingerprint {
        self.graph.fingerprint(kind).text(self.method.name())
    }

    fn terms(&self, run: &Run) -> Option<Box<dyn Terms + '_>> {
        match &self.method {
            Method::Contraction => Some(Box::new(Contraction::new(&self.graph, run.scale()))),
            Method::Permanent(sides) => {
                Some(Box::new(Permanent::new(&self.graph, sides, run.scale())))
            }
            _ => None,
        }
    }

    /// Counts by one of the family's own methods. Only those with `terms` take a shard.
    fn sum(&self, kind: &str, shard: Shard, run: &Run) -> Result<BigUint, Stop> {
        let job = || self.name(kind).numbers(shard.numbers());
        if let Some(terms) = self.terms(run) {
            return add_up(&*terms, shard, job, run);
        }
        run.resumable(job, |slot| match &self.method {
            Method::Complement(complement) => complement.count(slot, run),
            Method::Cycles => Ok(Cycles::new(&self.graph, false, run)?.count()),
            _ => Err(Stop::Limit(format!(
                "a group of {} people with {} allowed pairs is too tangled to count exactly",
                self.graph.len(),
                self.graph.edge_count()
            ))),
        })
    }

    /// The same problem with other couples, sides and orders, so that no step repeats.
    fn renumbered(&self) -> Self {
        let vertices = self.graph.len() as u32;
        let pairs =
            self.graph.edges().map(|pair| pair.map(|vertex| (vertices - vertex) % vertices));
        let graph = Graph::from_edges(self.graph.len(), pairs);
        let method = match (&self.method, graph.bipartition()) {
            _ if graph.len() <= 36 => Method::Cycles,
            (Method::Permanent(_), Some([left, right])) => Method::Permanent([right, left]),
            (Method::Complement(_), sides) => {
                Complement::new(&graph, sides.as_ref()).map_or(Method::Hopeless, Method::Complement)
            }
            _ => Method::for_any_graph(graph.len() / 2),
        };
        Self { members: Vec::new(), graph, method, work: self.work }
    }
}
