//! Counts a subtree whose live options fit in one word.
//!
//! A node is that word and a bit for each open item. Each item has one byte of a vector, so a
//! node's counts are a sum of sixteen vectors, looked up by the word's nibbles. Nodes are taken a
//! batch at a time and with no branch that depends on one, so the processor overlaps many.
//!
//! Invariant: no item may be taken twice, so an item that is not open has no live option.

use std::array::from_fn;

use super::vector::{Block, Kernel, Vector};
use super::{Counted, Subtree};
use crate::cover::walk::ones;

pub(super) const MAX_ITEMS: usize = 128;

const BATCH: usize = 64;

/// The nodes that may wait. A subtree that needs more is given up.
const STACK: usize = 2048;

/// A cache line does not split a vector.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Aligned(Block);

/// The kernel's memory, for up to `32 * N` open items.
pub(super) struct Tables<const N: usize> {
    /// For each nibble of the live options and each value of it, the options each item has there.
    counts: [[[Aligned; N]; 16]; 16],
    /// For each option, the options it leaves live and the items it leaves open. Masks that are
    /// empty have their first one at 64, so that entry may be read.
    leaves: [State<N>; 65],
    /// The options of each item.
    holders: [u64; MAX_ITEMS],
    stack: [State<N>; STACK],
    /// The nodes of the batch that go on, with the options they branch on.
    branching: [(State<N>, u64); BATCH],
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
        Self { live: self.live & other.live, open: from_fn(|i| self.open[i] & other.open[i]) }
    }
}

impl<const N: usize> Tables<N> {
    pub fn new() -> Box<Self> {
        Box::new(Self {
            counts: [[[Aligned::default(); N]; 16]; 16],
            leaves: [State::EMPTY; 65],
            holders: [0; MAX_ITEMS],
            stack: [State::EMPTY; STACK],
            branching: [(State::EMPTY, 0); BATCH],
        })
    }
}

pub(super) struct FewOptions<'a, const N: usize>(pub Subtree<'a>, pub &'a mut Tables<N>);

impl<const N: usize> Kernel for FewOptions<'_, N> {
    type Output = Option<Counted>;

    #[inline(always)]
    fn run<V: Vector>(self) -> Option<Counted> {
        let Self(mut subtree, tables) = self;
        let root = tables.fill::<V>(&mut subtree);
        tables.count::<V>(root, subtree.max_steps)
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
            *leaves = State { live: !clashes, open: from_fn(|i| !((lanes >> (32 * i)) as u32)) };
        }
        subtree.clear_scratch();

        // Nibbles past the last option are always zero, and so is their first entry.
        let nibbles = self.counts.iter_mut().zip(self.leaves.as_chunks::<4>().0);
        for (counts, four) in nibbles.take(options.len().div_ceil(4)) {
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

    #[inline(always)]
    fn count<V: Vector>(&mut self, root: State<N>, max_steps: u64) -> Option<Counted> {
        let mut counted = Counted::default();
        self.stack[0] = root;
        let mut waiting = 1usize;
        while waiting > 0 {
            let batch = waiting.saturating_sub(BATCH)..waiting;
            waiting = batch.start;
            counted.steps += batch.len() as u64;
            let mut going = 0;
            for &state in &self.stack[batch] {
                let candidates = self.candidates::<V>(state);
                counted.answers += u64::from(state.open == [0; N]);
                self.branching[going % BATCH] = (state, candidates);
                going += usize::from(candidates != 0);
            }
            for &(state, candidates) in &self.branching[..going] {
                let children: &mut [_; 64] = self.stack[waiting..].first_chunk_mut()?;
                let child = |rest: u64| state.and(self.leaves[rest.trailing_zeros() as usize]);
                let branches = candidates.count_ones() as usize;
                // Few nodes have more than three branches, so three are written regardless.
                let mut rest = candidates;
                for place in &mut children[..3] {
                    *place = child(rest);
                    rest &= rest.wrapping_sub(1);
                }
                for (number, option) in ones(rest).enumerate() {
                    children[(3 + number) % 64] = child(1 << option);
                }
                waiting += branches;
                counted.nodes += if branches > 1 { branches as u64 } else { 0 };
            }
            if counted.steps > max_steps {
                return None;
            }
        }
        Some(counted)
    }

    /// The live options of the first item with the fewest; none at an answer or a dead end.
    #[inline(always)]
    fn candidates<V: Vector>(&self, state: State<N>) -> u64 {
        let mut counts = [V::splat(0); N];
        for (nibble, table) in self.counts.iter().enumerate() {
            let entry = &table[(state.live >> (4 * nibble)) as usize % 16];
            for i in 0..N {
                counts[i] = counts[i].add_bytes(V::load(&entry[i].0));
            }
        }
        let least = V::least_nonzero_byte(&counts);
        let (mut starved, mut best) = (0, 0u128);
        for i in 0..N {
            starved |= counts[i].bytes_equal(0) & state.open[i];
            best |= u128::from(counts[i].bytes_equal(least)) << (32 * i);
        }
        let lane = if N > 2 { best.trailing_zeros() } else { (best as u64).trailing_zeros() };
        let is_alive = u64::from(starved == 0).wrapping_neg();
        self.holders[lane as usize % MAX_ITEMS] & state.live & is_alive
    }
}
