//! The inner loop: each set's row is a vector of path ends times the graph's matrix.

use std::ops::{Add, BitAnd, Not};

use super::{MAX_COUPLES, members};
use crate::graph::Graph;
use crate::graph::colex::{self, BINOMIALS};
use crate::search::run::Threshold;
use crate::search::vector::Isa;
use crate::search::{Run, Stop};

/// Vertices are handled this many at a time, in vector registers.
const LANES: usize = 16;

/// The sets that a thread takes at once.
const CHUNK: Threshold<usize> = Threshold { full: 2048, miniature: 16 };

pub(super) trait Word:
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

/// For each block of vertices, then for each vertex: all ones in the lanes of its neighbours.
pub(super) fn masks<W: Word>(graph: &Graph) -> Vec<Vec<[W; LANES]>> {
    let mut masks = vec![vec![[W::default(); LANES]; graph.len()]; graph.len().div_ceil(LANES)];
    for vertex in graph.vertices() {
        for neighbour in graph.neighbours(vertex).iter().map(|&neighbour| neighbour as usize) {
            masks[neighbour / LANES][vertex as usize][neighbour % LANES] = !W::default();
        }
    }
    masks
}

/// The making of one layer from the last.
pub(super) struct Transition<'a> {
    pub anchor: usize,
    pub size: usize,
    pub closed: &'a [u128],
    pub isa: Isa,
}

impl Transition<'_> {
    pub fn width(&self) -> usize {
        2 * (self.anchor + 1 - self.size)
    }

    pub fn run<V: Word, W: Word + From<V>>(
        &self,
        last: &[V],
        masks: &[Vec<[W; LANES]>],
        run: &Run,
    ) -> Result<Vec<W>, Stop> {
        let (sets, chunk) = (BINOMIALS[self.anchor][self.size], CHUNK.at(run.scale()));
        let mut layer = vec![W::default(); sets * self.width()];
        let fill = |(index, rows): (usize, &mut [W])| {
            self.isa.run(
                #[inline(always)]
                || self.fill(index * chunk, rows, last, masks),
            );
            run.spend((rows.len() / self.width()) as u64)
        };
        run.map_in_parallel(layer.chunks_mut(chunk * self.width()).enumerate().collect(), fill)?;
        Ok(layer)
    }

    /// Fills the rows of the sets from place `first` on.
    #[inline(always)]
    fn fill<V: Word, W: Word + From<V>>(
        &self,
        first: usize,
        rows: &mut [W],
        last: &[V],
        masks: &[Vec<[W; LANES]>],
    ) {
        let (mut set, last_width) = (colex::unrank(self.size, first), self.width() + 2);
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
            set = colex::next(set);
        }
    }
}
