//! The states after a step, each with its count: the number of ways to reach it.
//!
//! States with equal high words form a *block*. The sorted low words of a block are its *key set*.
//! The two ends of a frontier hardly constrain each other, so few key sets occur: each is stored
//! once, and keys are merged once for each combination of key sets. What remains for each state is
//! an addition.

mod advance;
mod builder;
mod chunks;
mod codec;
mod counts;
mod keys;
mod merge;
mod merge_plan;
mod reservation;
mod residues;
mod schedule;
mod wide;

use std::sync::{Arc, OnceLock};

use num_bigint::BigUint;

pub(super) use builder::{LayerBuilder, OwnedBlock};
pub(super) use codec::Codec;
pub(super) use counts::{Counts, Form};
pub(super) use keys::{KeyTable, hash, hash_of};
pub(super) use residues::residue_bytes;

use crate::search::run::Reservation;
use crate::search::run::wire::from_limbs;
use crate::search::{Run, Stop};

/// A test of one word of a key.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Pattern {
    pub mask: u64,
    pub value: u64,
}

impl Pattern {
    #[inline(always)]
    pub fn matches(self, word: u64) -> bool {
        word & self.mask == self.value
    }
}

/// A sorted set of low words, not empty.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct KeySet {
    pub keys: Box<[u64]>,
    /// The bits set in every key, and in some key.
    always: u64,
    ever: u64,
}

impl KeySet {
    pub fn new(keys: &[u64]) -> Self {
        let (always, ever) =
            keys.iter().fold((u64::MAX, 0), |(and, or), key| (and & key, or | key));
        Self { keys: keys.into(), always, ever }
    }

    pub fn digest(keys: &[u64]) -> u64 {
        xxhash_rust::xxh3::xxh3_64(bytemuck::cast_slice(keys))
    }

    pub fn bytes(&self) -> u64 {
        8 * self.keys.len() as u64 + 96
    }
}

#[derive(Clone, Debug)]
pub(super) struct Block {
    /// An index into the layer's key sets.
    pub key_set: u32,
    /// `None` in a sweep that only asks which states are reached.
    pub counts: Option<Arc<Counts>>,
    /// What is added to each of its least costs, or to the sums of its series.
    pub shift: i64,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Size {
    pub states: u64,
    pub blocks: u64,
}

#[derive(Debug)]
pub(super) struct Layer {
    high_words: usize,
    /// The high words of each block.
    highs: Vec<u64>,
    pub blocks: Vec<Block>,
    pub key_sets: Vec<Arc<KeySet>>,
    pub size: Size,
    /// The keys that were handled in making it.
    pub keys_merged: u64,
    index: OnceLock<KeyTable>,
    held: Reservation,
}

/// The memory of a block, apart from its key set.
fn block_bytes(counts: Option<&Counts>, high_words: usize) -> u64 {
    /// Its entries in the tables and the allocator's headers, apart from its high words.
    const OVERHEAD: u64 = 144;
    counts.map_or(0, Counts::bytes) + OVERHEAD + 16 * high_words as u64
}

impl Layer {
    /// The grain that keeps a step on one thread.
    pub const ONE_THREAD: usize = usize::MAX / 8;

    /// The one state before the first step. Without a `form`, states have no numbers.
    pub fn start(high_words: usize, form: Option<Form>, run: &Run) -> Result<Self, Stop> {
        let block = Block { key_set: 0, counts: form.map(Counts::start).map(Arc::new), shift: 0 };
        Self::new(
            high_words,
            vec![0; high_words],
            vec![block],
            vec![Arc::new(KeySet::new(&[0]))],
            run.reserve(0)?,
        )
    }

    /// `held` becomes the claim on the layer's memory.
    pub fn new(
        high_words: usize,
        highs: Vec<u64>,
        blocks: Vec<Block>,
        key_sets: Vec<Arc<KeySet>>,
        held: Reservation,
    ) -> Result<Self, Stop> {
        let states =
            blocks.iter().map(|block| key_sets[block.key_set as usize].keys.len() as u64).sum();
        let size = Size { states, blocks: blocks.len() as u64 };
        let index = OnceLock::new();
        let mut layer =
            Self { high_words, highs, blocks, key_sets, size, keys_merged: 0, index, held };
        let blocks: u64 = (0..layer.blocks.len()).map(|block| layer.block_bytes(block)).sum();
        layer
            .held
            .resize(blocks + layer.key_sets.iter().map(|key_set| key_set.bytes()).sum::<u64>())?;
        Ok(layer)
    }

    /// A second handle on the same states, with its own claim on memory.
    pub fn share(&self, run: &Run) -> Result<Self, Stop> {
        let held = run.reserve(self.bytes())?;
        Self::new(
            self.high_words,
            self.highs.clone(),
            self.blocks.clone(),
            self.key_sets.clone(),
            held,
        )
    }

    pub fn bytes(&self) -> u64 {
        self.held.bytes()
    }

    pub fn block_bytes(&self, block: usize) -> u64 {
        block_bytes(self.blocks[block].counts.as_deref(), self.high_words)
    }

    pub fn high_words(&self) -> usize {
        self.high_words
    }

    pub fn high(&self, block: usize) -> &[u64] {
        &self.highs[block * self.high_words..][..self.high_words]
    }

    pub fn lows(&self, block: usize) -> &[u64] {
        &self.key_sets[self.blocks[block].key_set as usize].keys
    }

    /// The counts of a block, in a layer that is counted.
    pub fn counts(&self, block: usize) -> &Counts {
        self.blocks[block].counts.as_ref().expect("the layer is counted")
    }

    /// The sum of all counts.
    pub fn total(&self) -> BigUint {
        let counts = self.blocks.iter().filter_map(|block| block.counts.as_deref());
        let total = |counts: &Counts| {
            counts.values().chunks_exact(counts.limbs()).map(from_limbs).sum::<BigUint>()
        };
        counts.map(|counts| total(&counts.unpacked())).sum()
    }

    /// The limbs of the widest count.
    pub fn limbs(&self) -> usize {
        self.blocks
            .iter()
            .filter_map(|block| Some(block.counts.as_ref()?.limbs()))
            .max()
            .unwrap_or(0)
    }

    /// The block with these high words.
    #[inline]
    pub fn find(&self, high: &[u64]) -> Option<usize> {
        let index = self.index.get_or_init(|| {
            let mut index = KeyTable::new(self.high_words, self.blocks.len());
            for high in self.highs.chunks_exact(self.high_words) {
                index.insert(high);
            }
            index
        });
        index.find(high)
    }
}
