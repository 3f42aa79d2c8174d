//! Which rank owns which blocks of a layer.
//!
//! Blocks that may meet before the next exchange have the same hash. Hashes are far from equally heavy, so
//! they fall into many more buckets than there are ranks, and the buckets are dealt by their weights.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::search::sort::SharedSort;
use crate::search::{Run, Stop};

/// The buckets of a rank.
const BUCKETS: usize = 64;

/// The bits that a hash should depend on, beyond those that number the ranks. Real bits are not even.
const SPARE_BITS: u32 = 5;

/// The weight that one rank has in each bucket.
pub(crate) struct Loads(pub(super) Vec<u64>);

/// The owner of each bucket.
pub(crate) struct Deal(Vec<u32>);

fn bucket(hash: u64, buckets: usize) -> usize {
    (((hash >> 32) * buckets as u64) >> 32) as usize
}

impl Run {
    /// The bits of a state that its hash should depend on, for a deal to be even.
    pub(crate) fn bits_for_a_deal(&self) -> u32 {
        if self.has_company() { bits_for(self.place().count) } else { 0 }
    }
}

pub(super) fn bits_for(ranks: u32) -> u32 {
    ranks.next_power_of_two().ilog2() + SPARE_BITS
}

impl Loads {
    pub fn new(run: &Run) -> Self {
        Self::of(run.place().count as usize)
    }

    pub(super) fn of(ranks: usize) -> Self {
        Self(vec![0; BUCKETS * ranks])
    }

    #[inline]
    pub fn add(&mut self, hash: u64, weight: u64) {
        let at = bucket(hash, self.0.len());
        self.0[at] += weight;
    }

    /// Each rank adds up a stretch of the buckets, so that none needs the loads of all.
    pub fn deal(&self, run: &Run) -> Result<Deal, Stop> {
        let bytes = Vec::from_iter(self.0.iter().flat_map(|load| load.to_le_bytes()));
        let mut stretch = [0; BUCKETS];
        for loads in run.swap(&Vec::from_iter(bytes.chunks(8 * BUCKETS)))? {
            let loads = stretch.iter_mut().zip(loads.as_chunks().0);
            loads.for_each(|(sum, &load)| *sum += u64::from_le_bytes(load));
        }
        let (weights, ranks) = (run.gather(&stretch)?.concat(), run.place().count as usize);
        let (owners, heaviest) = balance(&weights, ranks);
        let meter = run.meter();
        let [heaviest, all] = [("heaviest", heaviest), ("all", weights.iter().sum())]
            .map(|(name, weight)| meter.add_to(name, weight) as f64);
        meter.note("largest part / mean", format!("{:.3}", heaviest * ranks as f64 / all.max(1.0)));
        meter.note("exchanges", meter.add_to("exchanges", 1));
        Ok(Deal(owners))
    }
}

impl Deal {
    #[inline]
    pub fn owner(&self, hash: u64) -> usize {
        self.0[bucket(hash, self.0.len())] as usize
    }
}

/// Gives each of the `weights` to one of so many `parts`, the heaviest first and to the lightest. Also
/// returns the weight of the heaviest part.
pub(crate) fn balance(weights: &[u64], parts: usize) -> (Vec<u32>, u64) {
    let mut order = Vec::from_iter(0..weights.len());
    order.shared_sort_by_key(|&at| Reverse(weights[at]));
    let mut loads = BinaryHeap::from_iter((0..parts as u32).map(|part| Reverse((0, part))));
    let mut owners = vec![0; weights.len()];
    for at in order {
        let Reverse((load, part)) = &mut *loads.peek_mut().expect("there is a part");
        (owners[at], *load) = (*part, *load + weights[at]);
    }
    (owners, loads.into_iter().map(|Reverse((load, _))| load).max().unwrap_or(0))
}
