//! Which rank owns which blocks of a layer.
//!
//! Blocks that may meet before the next exchange have the same hash. Hashes are far from equally heavy, so
//! they fall into many more buckets than there are ranks, and the buckets are assigned by their weights.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::search::sort::SharedSort;
use crate::search::{Run, Stop};

/// The buckets of a rank.
const BUCKETS: usize = 64;

/// The bits that a hash should depend on, beyond those that number the ranks. Real bits are far from even, so
/// more are tried until a partition is even, though ranks must then exchange sooner.
const SPARE_BITS: [u32; 4] = [5, 7, 10, 15];

/// The largest part over the mean: of an even partition, and of one that is worse than making some states twice.
const EVEN: f64 = 1.15;
const LOPSIDED: f64 = 1.5;

/// The weight that one rank has in each bucket.
pub(crate) struct Loads(Vec<u64>);

pub(crate) struct Partition {
    /// Of each bucket.
    owners: Vec<u32>,
    /// The weight of the heaviest part times the ranks, and that of all parts.
    pub(super) weights: [u64; 2],
}

/// The cut that keeps so many bits for as long as it can, or else all bits. It is the same on all ranks.
pub(crate) type CutOf<'a, C> = &'a dyn Fn(Option<u32>) -> C;

/// Adds each block to the loads, by its hash under a cut.
pub(crate) type Weigh<'a, C> = &'a dyn Fn(&C, &mut Loads);

fn bucket(hash: u64, buckets: usize) -> usize {
    (((hash >> 32) * buckets as u64) >> 32) as usize
}

impl Run {
    /// The bits of a state that its hash should depend on, for a partition to be even.
    pub(crate) fn partition_bits(&self) -> u32 {
        if self.has_company() { bits_for(self.place().count) + SPARE_BITS[0] } else { 0 }
    }
}

fn bits_for(ranks: u32) -> u32 {
    ranks.next_power_of_two().ilog2()
}

impl Loads {
    pub fn new(run: &Run) -> Self {
        Self::of(run.place().count as usize)
    }

    fn of(ranks: usize) -> Self {
        Self(vec![0; BUCKETS * ranks])
    }

    #[inline]
    pub fn add(&mut self, hash: u64, weight: u64) {
        let at = bucket(hash, self.0.len());
        self.0[at] += weight;
    }

    pub fn partition(&self, run: &Run) -> Result<Partition, Stop> {
        Ok(Partition::of(&self.of_all_ranks(run)?).noted(run))
    }

    /// Each rank adds up a stretch of the buckets, so that none needs the loads of all.
    fn of_all_ranks(&self, run: &Run) -> Result<Self, Stop> {
        let bytes = Vec::from_iter(self.0.iter().flat_map(|load| load.to_le_bytes()));
        let mut stretch = [0; BUCKETS];
        for loads in run.swap(&Vec::from_iter(bytes.chunks(8 * BUCKETS)))? {
            let loads = stretch.iter_mut().zip(loads.as_chunks().0);
            loads.for_each(|(sum, &load)| *sum += u64::from_le_bytes(load));
        }
        Ok(Self(run.gather(&stretch)?.concat()))
    }
}

impl Partition {
    fn of(Loads(loads): &Loads) -> Self {
        let ranks = loads.len() / BUCKETS;
        let (owners, heaviest) = balance(loads, ranks);
        Self { owners, weights: [heaviest * ranks as u64, loads.iter().sum()] }
    }

    /// An even partition that lasts long, with its cut.
    pub fn even<C: PartialEq>(
        cut_of: CutOf<C>,
        weigh: Weigh<C>,
        run: &Run,
    ) -> Result<(Self, C), Stop> {
        let (partition, cut) =
            Self::among(run.place().count, cut_of, weigh, &|it| it.of_all_ranks(run))?;
        Ok((partition.noted(run), cut))
    }

    pub(super) fn among<C: PartialEq>(
        ranks: u32,
        cut_of: CutOf<C>,
        weigh: Weigh<C>,
        of_all_ranks: &dyn Fn(Loads) -> Result<Loads, Stop>,
    ) -> Result<(Self, C), Stop> {
        // More bits often give the same cut again.
        let partition_by = |cut: C, last: Option<(Self, C)>| {
            if let Some(same) = last.filter(|last| last.1 == cut) {
                return Ok(same);
            }
            let mut loads = Loads::of(ranks as usize);
            weigh(&cut, &mut loads);
            Ok((Self::of(&of_all_ranks(loads)?), cut))
        };
        let mut last = None;
        for (spare, most) in SPARE_BITS.into_iter().zip([EVEN, EVEN, EVEN, LOPSIDED]) {
            let (partition, cut) = partition_by(cut_of(Some(bits_for(ranks) + spare)), last)?;
            if partition.weights[0] as f64 <= most * partition.weights[1] as f64 {
                return Ok((partition, cut));
            }
            last = Some((partition, cut));
        }
        partition_by(cut_of(None), last)
    }

    fn noted(self, run: &Run) -> Self {
        let (meter, [heaviest, all]) = (run.meter(), self.weights);
        let [heaviest, all] = [meter.add_to("heaviest", heaviest), meter.add_to("all", all).max(1)];
        meter.note("largest part / mean", format!("{:.3}", heaviest as f64 / all as f64));
        meter.note("exchanges", meter.add_to("exchanges", 1));
        self
    }

    #[inline]
    pub fn owner(&self, hash: u64) -> usize {
        self.owners[bucket(hash, self.owners.len())] as usize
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
