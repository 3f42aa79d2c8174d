//! A strip's count at any length: by sweeping on from the last, or by a recurrence,
//! whichever takes fewer steps.

use num_bigint::BigUint;

use super::Strip;
use crate::search::recurrence::{self, NthTerm};
use crate::search::run::{Engine, Part, Shard, Threshold};
use crate::search::transfer::{Sweep, Transfer};
use crate::search::{Run, Stop};

/// A shorter way is swept without a thought.
const FAR: Threshold<u64> = Threshold { full: 2048, miniature: 8 };
/// The least length at which one count comes this way: modulo M, and exactly.
const LONG: Threshold<[u64; 2]> = Threshold { full: [256, 8192], miniature: [16, 64] };
/// What one count spends on a transfer matrix, in nodes for each cell.
const NODES_PER_CELL: u64 = 64;

pub(crate) struct Lengths {
    transfer: Transfer,
    modulus: Option<u64>,
    sweep: Option<Sweep>,
    /// With the recurrence's length.
    proven: Option<(Box<dyn NthTerm>, usize)>,
    /// The steps in which no recurrence was proven.
    wasted: u64,
    uses_proven: bool,
}

impl Lengths {
    pub fn new(transfer: Transfer, modulus: Option<u64>) -> Self {
        Self { transfer, modulus, sweep: None, proven: None, wasted: 0, uses_proven: false }
    }

    /// After an error there is no more to be had.
    pub fn count(&mut self, length: u64, run: &Run) -> Result<BigUint, Stop> {
        self.sweep.take_if(|sweep| sweep.length() > length);
        let gap = length - self.sweep.as_ref().map_or(0, Sweep::length);
        if gap >= FAR.at(run.scale())
            && gap / 2 > self.transfer.states() as u64
            && !self.uses_proven
        {
            self.uses_proven = self.recurrence_pays(gap, length, run)?;
        }
        if let Some((proven, order)) = self.proven.as_mut().filter(|_| self.uses_proven) {
            run.meter().note("engine", "recurrence");
            run.meter().note("order", order);
            return proven.term(length, run);
        }
        run.meter().note("engine", "transfer matrix");
        let sweep = match &mut self.sweep {
            Some(sweep) => sweep,
            none => none.insert(Sweep::new(&self.transfer, self.modulus, run)?),
        };
        sweep.term(&self.transfer, length, run)
    }

    /// Seeks the recurrence for as many steps as it could save.
    fn recurrence_pays(&mut self, gap: u64, length: u64, run: &Run) -> Result<bool, Stop> {
        // Exact counts grow by a few bits a column.
        let words = if self.modulus.is_some() { 1 } else { length / 32 + 1 };
        let sweeping = gap.saturating_mul(self.transfer.step_cost()).saturating_mul(words / 8 + 1);
        if self.proven.is_none() && sweeping / 2 > self.wasted {
            match recurrence::nth_term(&self.transfer, self.modulus, &run.within_nodes(sweeping)) {
                Ok(proven) => self.proven = Some(proven),
                Err(Stop::Budget) => self.wasted = run.spend(0).map(|()| sweeping)?,
                Err(stop) => return Err(stop),
            }
        }
        Ok(self.proven.as_ref().is_some_and(|&(_, order)| {
            let products = (order as u64).pow(2);
            let each = match self.modulus {
                Some(_) => u64::from(length.ilog2()) / 2,
                None => words * words.isqrt(),
            };
            products.saturating_mul(each) < sweeping
        }))
    }
}

impl Strip {
    /// Whether one count of this length should try [`Self::count`] before a sweep.
    pub fn is_long(length: u64, shard: Option<Shard>, engine: Engine, run: &Run) -> bool {
        // Shards and a second route are the sweep's, and a stored exact sweep must resume as one.
        let is_resumable = run.modulus().is_none() && run.has_checkpoint();
        let least = LONG.at(run.scale())[usize::from(run.modulus().is_none())];
        let is_free = shard.is_none() && engine == Engine::Auto && !run.must_verify();
        length >= least && is_free && !is_resumable
    }

    /// The count, or `None` if its transfer matrix would cost more than it saves.
    pub fn count(&self, length: u64, run: &Run) -> Result<Option<Part>, Stop> {
        let most = NODES_PER_CELL * length * self.section() as u64;
        let transfer = self.transfer(most, run);
        match transfer.and_then(|transfer| Lengths::new(transfer, run.modulus()).count(length, run))
        {
            Ok(count) => Ok(Some(Part::new(count, "strip"))),
            Err(Stop::Limit(_) | Stop::Memory { .. }) => Ok(None),
            Err(stop) => Err(stop),
        }
    }
}
