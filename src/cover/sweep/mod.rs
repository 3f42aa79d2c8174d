//! The sweep, a transfer-matrix method: pass over the items in order, keeping each state of the
//! frontier with the number of ways to get there. `docs/sweep.md` has an example and a glossary.
//!
//! Invariant: after a stage, the layer holds every state that lies on the way to some answer, with
//! the exact number of sets of swept options that lead to it. It may also hold dead states.

mod balance;
mod beam;
mod checkpoint;
mod count;
mod cut;
mod forecast;
mod history;
mod join;
mod layer;
mod layout;
mod least;
mod pass;
mod plan;
mod products;
mod prune;
mod ranks;
mod spill;
mod step;
mod stored;
mod strips;
mod sweeper;
mod tally;
#[cfg(test)]
mod tests;
mod traceback;
mod trend;
mod tuning;
mod weights;

use std::sync::{Arc, OnceLock};

pub(crate) use forecast::Forecast;
use history::History;
use num_bigint::BigUint;
use plan::{Component, Plan, Plans, colouring};
pub(super) use plan::{logarithm, power_of_two};
use sweeper::Sweeper;
use tuning::Tuning;
use weights::{Carry, Weights};

use super::{Cover, Visit};
use crate::search::run::{Reservation, Shard};
use crate::search::sort::SharedSort;
use crate::search::{Histogram, Podium, Random, Run, Scores, Stop};

/// The nanoseconds of a state, in a sweep of middling size.
const STATE_WORK: f64 = 10.0;

/// The widest frontier, in bits.
const MAX_WIDTH: u32 = 4096;

/// The bytes for each entry, option and item: while orders are compared, and once one is chosen.
const PLANNING_BYTES: [usize; 3] = [24, 64, 200];
const PLAN_BYTES: [usize; 3] = [16, 32, 100];
/// The bytes of even the smallest component's tables.
const COMPONENT_BYTES: usize = 1800;

/// A cover with its sweep planned: components found and items ordered.
pub(crate) struct Sweep<'a> {
    cover: &'a Cover,
    /// Cheapest first, to meet one with no cover early. `None` if an item lacks options.
    components: Option<Vec<Plans>>,
    tuning: Tuning,
    refuted: OnceLock<bool>,
    _memory: Reservation,
}

impl<'a> Sweep<'a> {
    pub fn new(cover: &'a Cover, run: &Run) -> Result<Self, Stop> {
        Self::tuned(cover, Tuning::MEASURED, run)
    }

    /// The memory of the plans of `cover`, if it has that many components.
    pub fn bytes(cover: &Cover, components: usize) -> usize {
        cover.bytes_at(PLAN_BYTES) + components * COMPONENT_BYTES
    }

    /// As `new`, with no more planning than is worth it beside a search of `rival` nanoseconds.
    pub fn rivalling(cover: &'a Cover, rival: f64, run: &Run) -> Result<Self, Stop> {
        Self::tuned(cover, Tuning { rival_cost: rival / STATE_WORK, ..Tuning::MEASURED }, run)
    }

    /// Roughly the nanoseconds of `count`, from the plan alone. It may be far off.
    pub fn rough_work(&self) -> f64 {
        self.components.iter().flatten().map(|plans| STATE_WORK * plans.counting().cost).sum()
    }

    fn tuned(cover: &'a Cover, tuning: Tuning, run: &Run) -> Result<Self, Stop> {
        let planning = run.reserve_for_problem(cover.bytes_at(PLANNING_BYTES))?;
        let options = plan::options_by_component(cover);
        let count = options.as_ref().map_or(0, |options| options.len());
        let tables = run.reserve_for_problem(count * COMPONENT_BYTES)?;
        let components = options.map(|options| {
            let mut numbers = vec![u32::MAX; cover.item_count()];
            let plans = |options: &[u32]| {
                Plans::new(cover, Component::new(cover, options.to_vec(), &mut numbers, tuning))
            };
            let mut components: Vec<Plans> = options.iter().map(plans).collect();
            components.shared_sort_by(|a, b| a.whole.cost.total_cmp(&b.whole.cost));
            components
        });
        drop((planning, tables));
        let _memory = run.reserve_for_problem(Self::bytes(cover, count))?;
        Ok(Self { cover, components, tuning, refuted: OnceLock::new(), _memory })
    }

    /// The bits of the widest frontier, or `None` if it is too wide to sweep at all.
    pub fn width(&self) -> Option<u32> {
        let widths = self.components.iter().flatten().map(|plans| plans.whole.width);
        Some(widths.max().unwrap_or(0)).filter(|&width| width <= MAX_WIDTH)
    }

    /// Whether area or a colouring shows that there is no answer. It takes a small share of the
    /// time that sweeping would, and at most about a second.
    pub fn is_refuted(&self, run: &Run) -> bool {
        let Some(components) = &self.components else { return true };
        let refutes = |Plans { whole, .. }: &Plans| {
            let component = &whole.component;
            let passes = 100.0 * component.options.total() as f64;
            let effort = (self.tuning.most_saved(whole) / 16.0).min(passes + 3e6);
            colouring::refutes(component, &component.positions(self.cover), effort)
        };
        let refuted = *self.refuted.get_or_init(|| components.iter().any(refutes));
        if refuted {
            run.meter().note("sweep", "not needed: a colouring shows that there is no answer");
        }
        refuted
    }

    pub fn count(&self, run: &Run) -> Result<BigUint, Stop> {
        self.open_components(run)?
            .map_or(Ok(BigUint::ZERO), |components| count::count(self.cover, components, run))
    }

    /// The count's remainder, by a method that shares little with `count`: the items in the
    /// opposite order, no symmetry, no colouring, and no wide counts.
    pub fn count_modulo(&self, run: &Run, modulus: u64) -> Result<u64, Stop> {
        self.components
            .as_deref()
            .map_or(Ok(0), |components| count::count_modulo(self.cover, components, run, modulus))
    }

    /// The answers of each score. It is exact, whatever the run's modulus.
    pub fn tally(&self, scores: &Scores, run: &Run) -> Result<Histogram, Stop> {
        let Some(components) = self.open_components(run)? else { return Ok(Histogram::new()) };
        tally::tally(components, scores, &run.exactly())
    }

    /// Fills an empty `podium` with the cheapest answers, unless that takes over `patience` nanoseconds.
    pub fn best(
        &self,
        costs: &[i64],
        patience: f64,
        podium: &mut Podium<Vec<u32>>,
        run: &Run,
    ) -> Result<(), Stop> {
        let weights = Arc::new(Weights { values: costs.into(), carry: Carry::Least });
        let start = |plan: &Arc<Plan>| Sweeper::weighted(plan, &weights, run);
        self.walk_back_from(start, patience, run, |history| {
            least::cheapest(history, &weights, podium, run)
        })
    }

    pub fn list(&self, run: &Run, visit: Visit) -> Result<(), Stop> {
        self.walk_back(false, run, |history| traceback::list(history, run, None, visit))
    }

    /// Lists the stretch `shard.ranks(count)` of the answers, going straight to its start.
    pub fn list_shard(&self, run: &Run, shard: Shard, visit: Visit) -> Result<(), Stop> {
        self.walk_back(true, run, |history| traceback::list(history, run, Some(shard), visit))
    }

    pub fn sample(
        &self,
        run: &Run,
        draws: u64,
        random: &mut Random,
        visit: Visit,
    ) -> Result<(), Stop> {
        self.walk_back(true, run, |history| traceback::sample(history, run, draws, random, visit))
    }

    /// The components to sweep, or `None` if there is plainly no answer.
    fn open_components(&self, run: &Run) -> Result<Option<&[Plans]>, Stop> {
        let Some(components) = self.components.as_deref().filter(|_| !self.is_refuted(run)) else {
            return Ok(None);
        };
        let Some(width) = self.width() else {
            return Err(Stop::Limit(format!(
                "the frontier is wider than a sweep's limit of {MAX_WIDTH} bits"
            )));
        };
        run.meter().note("islands", components.len());
        run.meter().note("frontier bits", width);
        Ok(Some(components))
    }

    fn walk_back(
        &self,
        counted: bool,
        run: &Run,
        walk: impl FnOnce(&mut History) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let start = |plan: &Arc<Plan>| Sweeper::start(plan, counted, &run.exactly());
        self.walk_back_from(start, f64::INFINITY, run, walk)
    }

    /// Sweeps all components as one, and lets `walk` trace back the layers if there is an answer.
    fn walk_back_from(
        &self,
        start: impl FnOnce(&Arc<Plan>) -> Result<Sweeper, Stop>,
        patience: f64,
        run: &Run,
        walk: impl FnOnce(&mut History) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let Some(components) = self.open_components(run)? else { return Ok(()) };
        let is_joined = usize::from(components.len() > 1);
        let _memory = run.reserve_for_problem(is_joined * self.cover.bytes_at(PLANNING_BYTES))?;
        let plan = plan::joined(self.cover, components, self.tuning);
        History::new(start(&plan)?, patience, run)?.map_or(Ok(()), |mut history| walk(&mut history))
    }
}
