//! The sweep engine's interface.

use num_bigint::BigUint;

use super::{Cover, Visit, plain};
use crate::search::{Random, Run, Stop};

/// A cover with its sweep planned: islands found and items ordered.
pub(crate) struct Sweep<'a> {
    cover: &'a Cover,
}

/// What a sweep is expected to cost.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Forecast {
    /// The states of all steps together: what `Run::nodes` will show after `count`.
    pub states: f64,
    /// The states of the largest step.
    pub peak_states: f64,
    /// The most memory held at once.
    pub peak_bytes: f64,
    /// Roughly the nanoseconds of one thread of a present-day processor; never from a clock.
    pub work: f64,
    /// An unbiased estimate of the count, as its natural logarithm; minus infinity if none was seen.
    pub ln_answers: f64,
    /// Whether the probe was the whole sweep, so that the figures are exact.
    pub exact: bool,
}

impl<'a> Sweep<'a> {
    pub fn new(cover: &'a Cover) -> Self {
        Self { cover }
    }

    /// The bits of the widest frontier, or `None` if it is too wide to sweep at all.
    pub fn width(&self) -> Option<u32> {
        Some(self.cover.item_count() as u32)
    }

    /// Predicts the cost from a probe that keeps about `beam` states a step.
    pub fn forecast(&self, run: &Run, _beam: usize, _seed: u64) -> Result<Forecast, Stop> {
        run.spend(0)?;
        Err(Stop::Refused("the sweep cannot forecast yet".into()))
    }

    pub fn count(&self, run: &Run) -> Result<BigUint, Stop> {
        plain::count(self.cover, run)
    }

    pub fn list(&self, run: &Run, visit: Visit) -> Result<(), Stop> {
        plain::list(self.cover, run, visit)
    }

    pub fn sample(&self, _: &Run, _draws: u64, _: &mut Random, _: Visit) -> Result<(), Stop> {
        Err(Stop::Refused("the sweep cannot sample yet".into()))
    }
}
