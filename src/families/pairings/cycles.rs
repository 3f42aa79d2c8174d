//! Counts the pairings of any graph of 2h people in about 2^h h² additions (Cygan and Pilipczuk).
//!
//! Tie the people into couples, 2i with 2i + 1. A pairing and the couples together make cycles.
//! Build those in the order of their highest couple, the anchor, starting at its second member.
//!
//! Invariant: for an anchor, a set of lower couples and a person outside the set, the table holds
//! the ways to use up the set in whole cycles and one open path that ends by pairing that person.
//! When the person is the anchor's first member, the path closes.

use std::ops::{Add, BitAnd, Not};

use num_bigint::BigUint;
use rayon::prelude::*;

use super::graph::{Graph, Pair};
use crate::search::run::Reservation;
use crate::search::{Random, Run, Stop};

/// An entry for a set of s couples is at most (2s+1)!!, so 128 bits hold any of this many.
pub(super) const MAX_COUPLES: usize = 28;

/// The largest set whose entries fit 64 bits.
const NARROW_SET: usize = if cfg!(test) { 3 } else { 16 };

/// People are handled this many at a time, in vector registers.
const LANES: usize = 16;

/// The sets of one task.
const CHUNK: usize = if cfg!(test) { 16 } else { 2048 };

trait Word:
    Copy
    + Default
    + Send
    + Sync
    + Add<Output = Self>
    + BitAnd<Output = Self>
    + Not<Output = Self>
    + TryFrom<u128>
{
}

impl Word for u64 {}
impl Word for u128 {}

/// One anchor's entries for all sets of one size, in colexicographic order. A set's row has two
/// entries for each couple outside it, the anchor included.
enum Layer {
    Narrow(Vec<u64>),
    Wide(Vec<u128>),
}

impl Layer {
    fn get(&self, index: usize) -> u128 {
        match self {
            Self::Narrow(entries) => entries[index].into(),
            Self::Wide(entries) => entries[index],
        }
    }
}

/// `BINOMIALS[n][k]` is n choose k.
static BINOMIALS: [[usize; 32]; 32] = {
    let (mut table, mut at) = ([[0; 32]; 32], 0);
    while at < 32 * 32 {
        let (n, k) = (at / 32, at % 32);
        table[n][k] = match (n, k) {
            (_, 0) => 1,
            (0, _) => 0,
            _ => table[n - 1][k - 1] + table[n - 1][k],
        };
        at += 1;
    }
    table
};

pub(super) struct Cycles<'a> {
    graph: &'a Graph,
    /// By size and place: the pairings of each set of couples among themselves.
    closed: Vec<Vec<u128>>,
    /// By anchor and size, if they are kept for `draw`.
    layers: Vec<Vec<Layer>>,
    _claim: Reservation,
}

impl<'a> Cycles<'a> {
    pub fn new(graph: &'a Graph, for_draws: bool, run: &Run) -> Result<Self, Stop> {
        let couples = graph.len() / 2;
        let _claim = run.reserve(peak_bytes(couples, for_draws))?;
        let narrow = masks::<u64>(graph);
        let wide = if couples > NARROW_SET + 1 { masks::<u128>(graph) } else { Vec::new() };
        let (mut closed, mut layers, mut done) = (vec![Vec::new(); couples + 1], Vec::new(), 0);
        closed[0].push(1);
        for anchor in 0..couples {
            let mut kept = vec![Layer::Narrow(Vec::new())];
            for size in 0..=anchor {
                let task = Task { anchor, size, closed: &closed[size] };
                let layer = match &kept[kept.len() - 1] {
                    Layer::Narrow(last) if size <= NARROW_SET => {
                        Layer::Narrow(task.run(last, &narrow, run)?)
                    }
                    Layer::Narrow(last) => Layer::Wide(task.run(last, &wide, run)?),
                    Layer::Wide(last) => Layer::Wide(task.run(last, &wide, run)?),
                };
                let (sets, width) = (BINOMIALS[anchor][size], task.width());
                if anchor + 1 < couples || size == anchor || for_draws {
                    closed[size + 1].reserve_exact(sets);
                    closed[size + 1].extend((1..=sets).map(|row| layer.get(row * width - 2)));
                }
                kept.retain(|_| for_draws);
                kept.push(layer);
                done += sets;
                run.meter().set_fraction(done as f64 / (1u64 << couples) as f64);
            }
            layers.push(kept.split_off(1));
        }
        Ok(Self { graph, closed, layers, _claim })
    }

    pub fn count(&self) -> BigUint {
        self.closed[self.graph.len() / 2][0].into()
    }

    /// Adds a uniform pairing to `pairs`, by following one term of each sum backwards.
    pub fn draw(&self, random: &mut Random, pairs: &mut Vec<Pair>) {
        let mut rank = u128::try_from(random.big_below(&self.count())).expect("below the count");
        let mut set = (1u32 << (self.graph.len() / 2)) - 1;
        while let Some(anchor) = set.checked_ilog2() {
            set ^= 1 << anchor;
            let mut end = 2 * anchor;
            'path: loop {
                for &friend in
                    self.graph.friends(end).iter().filter(|&&friend| set >> (friend / 2) & 1 == 1)
                {
                    let rest = set ^ (1 << (friend / 2));
                    let ways = self.entry(anchor, rest, friend ^ 1);
                    if rank < ways {
                        pairs.push([friend, end]);
                        (set, end) = (rest, friend ^ 1);
                        continue 'path;
                    }
                    rank -= ways;
                }
                pairs.push([end, 2 * anchor + 1]);
                break;
            }
        }
    }

    fn entry(&self, anchor: u32, set: u32, person: u32) -> u128 {
        let (anchor, size) = (anchor as usize, set.count_ones() as usize);
        let place: usize = members(set).zip(1..).map(|(couple, k)| BINOMIALS[couple][k]).sum();
        let column = person - 2 * (set & ((1 << (person / 2)) - 1)).count_ones();
        self.layers[anchor][size].get(place * 2 * (anchor + 1 - size) + column as usize)
    }
}

/// The most memory held at once.
pub(super) fn peak_bytes(couples: usize, for_draws: bool) -> u64 {
    let layer = |anchor: usize, size: usize| {
        BINOMIALS[anchor][size] as u64
            * (anchor + 1 - size) as u64
            * if size <= NARROW_SET { 16 } else { 32 }
    };
    let top = couples.saturating_sub(1);
    if for_draws {
        let layers =
            (0..couples).flat_map(|anchor| (0..=anchor).map(move |size| layer(anchor, size)));
        return layers.sum::<u64>() + (16 << couples);
    }
    (0..top).map(|size| layer(top, size) + layer(top, size + 1)).max().unwrap_or(0) + (16 << top)
}

/// For each block of people, then for each person: all ones in the lanes of their friends.
fn masks<W: Word>(graph: &Graph) -> Vec<Vec<[W; LANES]>> {
    let mut masks = vec![vec![[W::default(); LANES]; graph.len()]; graph.len().div_ceil(LANES)];
    for person in graph.people() {
        for friend in graph.friends(person).iter().map(|&friend| friend as usize) {
            masks[friend / LANES][person as usize][friend % LANES] = !W::default();
        }
    }
    masks
}

fn members(set: u32) -> impl Iterator<Item = usize> {
    let rest = std::iter::successors(Some(set), |set| Some(set & set.wrapping_sub(1)));
    rest.take_while(|&set| set != 0).map(|set| set.trailing_zeros() as usize)
}

/// The making of one layer from the last.
struct Task<'a> {
    anchor: usize,
    size: usize,
    closed: &'a [u128],
}

impl Task<'_> {
    fn width(&self) -> usize {
        2 * (self.anchor + 1 - self.size)
    }

    fn run<V: Word, W: Word + From<V>>(
        &self,
        last: &[V],
        masks: &[Vec<[W; LANES]>],
        run: &Run,
    ) -> Result<Vec<W>, Stop> {
        let (sets, chunk) = (BINOMIALS[self.anchor][self.size], CHUNK * self.width());
        let mut layer = vec![W::default(); sets * self.width()];
        let fill = |(index, rows): (usize, &mut [W])| {
            self.fill(index * CHUNK, rows, last, masks);
            run.spend((rows.len() / self.width()) as u64)
        };
        if sets > 4 * CHUNK && run.thread_count() > 1 {
            run.pool()?.install(|| layer.par_chunks_mut(chunk).enumerate().try_for_each(fill))?;
        } else {
            layer.chunks_mut(chunk).enumerate().try_for_each(fill)?;
        }
        Ok(layer)
    }

    fn fill<V: Word, W: Word + From<V>>(
        &self,
        first: usize,
        rows: &mut [W],
        last: &[V],
        masks: &[Vec<[W; LANES]>],
    ) {
        #[cfg(target_arch = "x86_64")]
        // Tests send every other chunk the portable way.
        if is_x86_feature_detected!("avx2") && !(cfg!(test) && first / CHUNK % 2 == 1) {
            // SAFETY: the processor has AVX2, as just checked.
            return unsafe { self.fill_with_avx2(first, rows, last, masks) };
        }
        self.fill_portably(first, rows, last, masks);
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2")]
    fn fill_with_avx2<V: Word, W: Word + From<V>>(
        &self,
        first: usize,
        rows: &mut [W],
        last: &[V],
        masks: &[Vec<[W; LANES]>],
    ) {
        self.fill_portably(first, rows, last, masks);
    }

    /// Fills the rows of the sets from place `first` on.
    #[inline(always)]
    fn fill_portably<V: Word, W: Word + From<V>>(
        &self,
        first: usize,
        rows: &mut [W],
        last: &[V],
        masks: &[Vec<[W; LANES]>],
    ) {
        let (mut set, last_width) = (self.set_at(first), self.width() + 2);
        let (mut ends, mut sums) =
            ([(0, W::default()); 2 * MAX_COUPLES], [[W::default(); LANES]; 4]);
        for (place, row) in (first..).zip(rows.chunks_exact_mut(self.width())) {
            // A path that entered a couple at one member goes on from the other.
            let mut before =
                members(set).zip(0..).map(|(couple, k)| BINOMIALS[couple][k]).sum::<usize>();
            for (k, couple) in members(set).enumerate() {
                before -= BINOMIALS[couple][k];
                let entered = &last[before * last_width + 2 * (couple - k)..][..2];
                ends[2 * k] = (2 * couple + 1, entered[0].into());
                ends[2 * k + 1] = (2 * couple, entered[1].into());
                before += BINOMIALS[couple][k + 1];
            }
            let closed = W::try_from(self.closed[place]).ok().expect("no more than an entry");
            ends[2 * self.size] = (2 * self.anchor + 1, closed);
            for (sums, masks) in sums.iter_mut().zip(masks).take(2 * self.anchor / LANES + 1) {
                let mut lanes = [W::default(); LANES];
                for &(end, ways) in &ends[..=2 * self.size] {
                    lanes
                        .iter_mut()
                        .zip(&masks[end])
                        .for_each(|(lane, &mask)| *lane = *lane + (ways & mask));
                }
                *sums = lanes;
            }
            for (entries, couple) in row.chunks_exact_mut(2).zip(members(!set)) {
                entries.copy_from_slice(&sums.as_flattened()[2 * couple..][..2]);
            }
            // Gosper's step to the next set of this size.
            let carried = set + (set & set.wrapping_neg());
            set = carried | ((set ^ carried) >> 2).unbounded_shr(set.trailing_zeros());
        }
    }

    fn set_at(&self, mut place: usize) -> u32 {
        (1..=self.size).rev().fold(0, |set, k| {
            let couple = BINOMIALS.partition_point(|row| row[k] <= place) - 1;
            place -= BINOMIALS[couple][k];
            set | 1 << couple
        })
    }
}
