//! Counts a subtree whose live options fit in one word.
//!
//! A node is that word and a bit for each open item. Each item has one byte of a vector, so a
//! node's counts are a sum of sixteen vectors, looked up by the word's nibbles. Nodes are taken a
//! batch at a time and with no branch that depends on one, so the processor overlaps many.
//!
//! Invariant: no item may be taken twice, so an item that is not open has no live option.

use super::{Counted, Subtree};
use crate::search::ones;
use crate::search::vector::{Block, Kernel, Vector};

pub(super) const MAX_ITEMS: usize = 128;

const BATCH: usize = 64;

/// The nodes that may wait. A subtree that needs more is given up.
const STACK: usize = 2048;

/// As `std::array::from_fn`, but surely inlined: vector code left in a call is many times slower.
macro_rules! each {
    ($i:ident => $value:expr) => {{
        let $i = 0;
        let mut values = [$value; N];
        for $i in 1..N {
            values[$i] = $value;
        }
        values
    }};
}

/// A cache line does not split a vector.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Aligned(Block);

/// The kernel's memory, for up to `32 * N` open items.
pub(super) struct Tables<const N: usize> {
    /// For each nibble of the live options and each value of it, the options each item has there.
    counts: [[Aligned; N]; 16 * 16],
    /// For each option, the options it leaves live and the items it leaves open. An empty mask has
    /// its first one at 64, and that entry leaves everything.
    leaves: [State<N>; 65],
    /// The options of each item, and none for the item after the last.
    holders: [u64; MAX_ITEMS + 1],
    stack: [State<N>; STACK],
    /// The counts of each node of the batch.
    sums: [[Aligned; N]; BATCH],
    /// The nodes of the batch that have forced options, then those that branch, each with the items
    /// that have the fewest options.
    going: [(State<N>, [u32; N]); 2 * BATCH],
}

#[derive(Clone, Copy)]
struct State<const N: usize> {
    live: u64,
    open: [u32; N],
}

impl<const N: usize> State<N> {
    const EMPTY: Self = Self { live: 0, open: [0; N] };

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        Self { live: self.live & other.live, open: each!(i => self.open[i] & other.open[i]) }
    }
}

impl<const N: usize> Tables<N> {
    pub fn new() -> Box<Self> {
        Box::new(Self {
            counts: [[Aligned::default(); N]; 16 * 16],
            leaves: [State { live: u64::MAX, open: [u32::MAX; N] }; 65],
            holders: [0; MAX_ITEMS + 1],
            stack: [State::EMPTY; STACK],
            sums: [[Aligned::default(); N]; BATCH],
            going: [(State::EMPTY, [0; N]); 2 * BATCH],
        })
    }
}

/// The first item of a set, or [`MAX_ITEMS`] if it is empty.
#[inline(always)]
fn first<const N: usize>(items: [u32; N]) -> usize {
    let all = (0..N).fold(0, |all, i| all | u128::from(items[i]) << (32 * i));
    all.trailing_zeros() as usize
}

pub(super) struct FewOptions<'a, const N: usize>(pub Subtree<'a>, pub &'a mut Tables<N>);

impl<const N: usize> Kernel for FewOptions<'_, N> {
    type Output = Option<Counted>;

    #[inline(always)]
    fn run<V: Vector>(self) -> Option<Counted> {
        let Self(mut subtree, tables) = self;
        let root = tables.fill::<V>(&mut subtree);
        tables.count::<V>(root, !subtree.rules.has_optional_items, subtree.max_steps)
    }
}

impl<const N: usize> Tables<N> {
    #[inline(always)]
    fn fill<V: Vector>(&mut self, subtree: &mut Subtree) -> State<N> {
        let Subtree { rules, options, .. } = *subtree;
        let columns = &mut *subtree.scratch;
        for (number, &option) in options.iter().enumerate() {
            for &slot in &rules.rows[option] {
                columns[slot as usize] |= 1 << number;
                if slot as usize >= rules.item_count {
                    columns[rules.item_of[slot as usize] as usize] |= 1 << number;
                }
            }
        }
        let mut root = State { live: u64::MAX >> (64 - options.len()), open: [0; N] };
        for (lane, &item) in subtree.open.iter().enumerate() {
            self.holders[lane] = columns[item as usize];
            root.open[lane / 32] |= 1 << (lane % 32);
            subtree.lanes[item as usize] = 1 << lane;
        }
        for (leaves, &option) in self.leaves.iter_mut().zip(options) {
            let (mut clashes, mut lanes) = (0, 0);
            for &slot in &rules.rows[option] {
                let mut column = columns[slot as usize];
                if slot as usize >= rules.item_count {
                    column ^= columns[rules.item_of[slot as usize] as usize];
                }
                clashes |= column;
                lanes |= subtree.lanes[slot as usize];
            }
            *leaves = State { live: !clashes, open: each!(i => !((lanes >> (32 * i)) as u32)) };
        }
        subtree.clear_scratch();

        // Nibbles past the last option are always zero, and so is their first entry.
        let nibbles =
            self.counts.as_chunks_mut::<16>().0.iter_mut().zip(self.leaves.as_chunks::<4>().0);
        for (counts, four) in nibbles.take(options.len().div_ceil(4)) {
            #[expect(clippy::needless_range_loop, reason = "`i` is the inner index of two tables")]
            for i in 0..N {
                let mut sums = [V::splat(0); 16];
                for (bit, leaves) in four.iter().enumerate() {
                    let row = V::spread(!leaves.open[i]);
                    for value in 0..1 << bit {
                        sums[value | 1 << bit] = sums[value].add_bytes(row);
                        counts[value | 1 << bit][i].0 = sums[value | 1 << bit].store();
                    }
                }
            }
        }
        root
    }

    /// `is_exact` says that options clash only over open items. Then a node whose items all have
    /// one option leads straight to an answer.
    #[inline(always)]
    fn count<V: Vector>(
        &mut self,
        root: State<N>,
        is_exact: bool,
        max_steps: u64,
    ) -> Option<Counted> {
        let mut counted = Counted::default();
        self.stack[0] = root;
        let mut waiting = 1usize;
        // Several short loops, because a processor overlaps their rounds better than a long one's.
        while waiting > 0 {
            let batch = &self.stack[waiting.saturating_sub(BATCH)..waiting];
            waiting -= batch.len();
            counted.steps += batch.len() as u64;
            for (sums, state) in self.sums.iter_mut().zip(batch) {
                *sums = sum::<V, N>(&self.counts, state.live);
            }

            let (mut forcing, mut branching) = (0, 0);
            for (sums, &state) in self.sums.iter().zip(batch) {
                let sums: [V; N] = each!(i => V::load(&sums[i].0));
                let least = V::least_nonzero_byte(&sums);
                let fewest: [u32; N] = each!(i => sums[i].equal_bytes(least));
                let (mut starved, mut others, mut open) = (0, 0, 0);
                for i in 0..N {
                    starved |= sums[i].equal_bytes(V::splat(0)) & state.open[i];
                    others |= fewest[i] ^ state.open[i];
                    open |= state.open[i];
                }
                let is_forced = least.store()[0] as u8 == 1;
                let is_answer = (open == 0) | (is_exact & is_forced & (others == 0));
                counted.answers += u64::from(is_answer);
                let goes_on = (starved == 0) & !is_answer;
                self.going[forcing % BATCH] = (state, fewest);
                self.going[BATCH + branching % BATCH] = (state, fewest);
                forcing += usize::from(goes_on & is_forced);
                branching += usize::from(goes_on & !is_forced);
            }

            let forced = &mut self.stack[waiting..waiting + forcing];
            for (place, &(mut state, single)) in forced.iter_mut().zip(&self.going) {
                // The dearer a count, the more forced options are taken before the next.
                for _ in 0..=N {
                    let item = first::<N>(each!(i => single[i] & state.open[i]));
                    let option = (self.holders[item] & state.live).trailing_zeros();
                    state = state.and(self.leaves[option as usize]);
                }
                *place = state;
            }
            waiting += forcing;

            for &(state, fewest) in &self.going[BATCH..][..branching] {
                let children: &mut [_; 64] = self.stack[waiting..].first_chunk_mut()?;
                let candidates = self.holders[first(fewest)] & state.live;
                // Few nodes have more than three branches, so three are written regardless.
                let mut rest = candidates;
                for place in &mut children[..3] {
                    *place = state.and(self.leaves[rest.trailing_zeros() as usize]);
                    rest &= rest.wrapping_sub(1);
                }
                for (number, option) in ones(rest).enumerate() {
                    children[(3 + number) % 64] = state.and(self.leaves[option as usize]);
                }
                waiting += candidates.count_ones() as usize;
                counted.nodes += u64::from(candidates.count_ones());
            }
            if counted.steps > max_steps {
                return None;
            }
        }
        Some(counted)
    }
}

/// Each item's number of options among `live`.
#[inline(always)]
fn sum<V: Vector, const N: usize>(counts: &[[Aligned; N]; 256], live: u64) -> [Aligned; N] {
    let mut halves = [[V::splat(0); N]; 2];
    for nibble in 0..16 {
        let entry = &counts[16 * nibble + (live >> (4 * nibble)) as usize % 16];
        for (half, count) in halves[nibble % 2].iter_mut().zip(entry) {
            *half = half.add_bytes(V::load(&count.0));
        }
    }
    each!(i => Aligned(halves[0][i].add_bytes(halves[1][i]).store()))
}
