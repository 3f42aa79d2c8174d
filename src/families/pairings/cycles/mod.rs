//! Counts the pairings of any graph of 2h vertices in about 2^h h² additions (Cygan and Pilipczuk).
//!
//! Tie the vertices into couples, 2i with 2i + 1. A pairing and the couples together make cycles.
//! Build those in the order of their highest couple, the anchor, starting at its second member.
//!
//! Invariant: for an anchor, a set of lower couples and a vertex outside the set, the table holds
//! the ways to use up the set in whole cycles and one open path that ends by pairing that vertex.
//! When the vertex is the anchor's first member, the path closes.
//!
//! A count by `contraction` is about as quick, but leaves no table to draw from. Among 40 people, a
//! thousand draws from this one take half a second, and counting a way to one rank takes two. It is
//! also the second method of `--verify`, and checkpoints and shard results name their jobs by it.

mod transition;

use num_bigint::BigUint;

use super::Pair;
use crate::graph::Graph;
use crate::graph::colex::{self, BINOMIALS};
use crate::search::run::{Reservation, Threshold};
use crate::search::vector::Isa;
use crate::search::{Random, Run, Stop, ones};
use transition::{Transition, masks};

/// The most couples whose tables, if all are kept, take under 2 GB.
pub(super) const MAX_COUPLES: usize = 23;

/// The largest set whose entries fit 64 bits. One for s couples is at most (2s+1)!!.
const NARROW_SET: Threshold<usize> = Threshold { full: 16, miniature: 3 };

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

pub(super) struct Cycles<'a> {
    graph: &'a Graph,
    /// By size and place: the pairings of each set of couples among themselves.
    closed: Vec<Vec<u128>>,
    /// By anchor and size, if they are kept for `draw`.
    layers: Vec<Vec<Layer>>,
    _reservation: Reservation,
}

impl<'a> Cycles<'a> {
    pub fn new(graph: &'a Graph, for_draws: bool, run: &Run) -> Result<Self, Stop> {
        Self::with_isa(graph, for_draws, Isa::fastest(), run)
    }

    pub fn with_isa(graph: &'a Graph, for_draws: bool, isa: Isa, run: &Run) -> Result<Self, Stop> {
        let (couples, narrow_set) = (graph.len() / 2, NARROW_SET.at(run.scale()));
        let _reservation = run.reserve(peak_bytes(couples, narrow_set, for_draws))?;
        let narrow = masks::<u64>(graph);
        let wide = if couples > narrow_set + 1 { masks::<u128>(graph) } else { Vec::new() };
        let (mut closed, mut layers, mut done) = (vec![Vec::new(); couples + 1], Vec::new(), 0);
        closed[0].push(1);
        for (anchor, sets_by_size) in BINOMIALS[..couples].iter().enumerate() {
            let mut kept = vec![Layer::Narrow(Vec::new())];
            for (size, &sets) in sets_by_size[..=anchor].iter().enumerate() {
                let step = Transition { anchor, size, closed: &closed[size], isa };
                let layer = match &kept[kept.len() - 1] {
                    Layer::Narrow(last) if size <= narrow_set => {
                        Layer::Narrow(step.run(last, &narrow, run)?)
                    }
                    Layer::Narrow(last) => Layer::Wide(step.run(last, &wide, run)?),
                    Layer::Wide(last) => Layer::Wide(step.run(last, &wide, run)?),
                };
                let width = step.width();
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
        Ok(Self { graph, closed, layers, _reservation })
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
                for &neighbour in self
                    .graph
                    .neighbours(end)
                    .iter()
                    .filter(|&&neighbour| set >> (neighbour / 2) & 1 == 1)
                {
                    let rest = set ^ (1 << (neighbour / 2));
                    let ways = self.entry(anchor, rest, neighbour ^ 1);
                    if rank < ways {
                        pairs.push([neighbour, end]);
                        (set, end) = (rest, neighbour ^ 1);
                        continue 'path;
                    }
                    rank -= ways;
                }
                pairs.push([end, 2 * anchor + 1]);
                break;
            }
        }
    }

    fn entry(&self, anchor: u32, set: u32, vertex: u32) -> u128 {
        let (anchor, size) = (anchor as usize, set.count_ones() as usize);
        let column = vertex - 2 * (set & ((1 << (vertex / 2)) - 1)).count_ones();
        self.layers[anchor][size].get(colex::rank(set) * 2 * (anchor + 1 - size) + column as usize)
    }
}

/// The most memory held at once.
fn peak_bytes(couples: usize, narrow_set: usize, for_draws: bool) -> u64 {
    let layer = |anchor: usize, size: usize| {
        BINOMIALS[anchor][size] as u64
            * (anchor + 1 - size) as u64
            * if size <= narrow_set { 16 } else { 32 }
    };
    let top = couples.saturating_sub(1);
    if for_draws {
        let layers =
            (0..couples).flat_map(|anchor| (0..=anchor).map(move |size| layer(anchor, size)));
        return layers.sum::<u64>() + (16 << couples);
    }
    (0..top).map(|size| layer(top, size) + layer(top, size + 1)).max().unwrap_or(0) + (16 << top)
}

fn members(set: u32) -> impl Iterator<Item = usize> {
    ones(set).map(|couple| couple as usize)
}
