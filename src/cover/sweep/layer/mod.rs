//! The states after a step, each with the ways to reach it.
//!
//! States with equal high words form a *block*. The sorted low words of a block are its *shape*.
//! The two ends of a frontier hardly constrain each other, so few shapes occur: each is stored
//! once, and keys are merged once for each combination of shapes. What remains for each state is
//! an addition.

mod advance;
mod codec;
mod keys;
mod merge;
mod pieces;
mod purse;
mod recipe;
mod schedule;
mod ways;

use std::sync::{Arc, OnceLock};

use num_bigint::BigUint;

pub(super) use codec::Gathering;
pub(super) use keys::{KeyTable, hash};
pub(super) use ways::Ways;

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
pub(super) struct Shape {
    pub keys: Box<[u64]>,
    /// The bits set in every key, and in some key.
    always: u64,
    ever: u64,
}

impl Shape {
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
    /// An index into the layer's shapes.
    pub shape: u32,
    /// `None` in a sweep that only asks which states are reached.
    pub ways: Option<Arc<Ways>>,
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
    pub shapes: Vec<Arc<Shape>>,
    pub size: Size,
    /// The keys that were handled in making it.
    pub keys_merged: u64,
    index: OnceLock<KeyTable>,
    held: Reservation,
}

/// A block's entries in the tables and the allocator's headers, apart from its high words.
const BLOCK_BYTES: u64 = 128;

impl Layer {
    /// The grain that keeps a step on one thread.
    pub const ONE_THREAD: usize = usize::MAX / 8;

    /// The one state before the first step.
    pub fn start(counted: bool, run: &Run) -> Result<Self, Stop> {
        let block = Block { shape: 0, ways: counted.then(|| Arc::new(Ways::new(1, vec![1]))) };
        Self::new(1, vec![0], vec![block], vec![Arc::new(Shape::new(&[0]))], run.reserve(0)?)
    }

    /// `held` becomes the claim on the layer's memory.
    pub fn new(
        high_words: usize,
        highs: Vec<u64>,
        blocks: Vec<Block>,
        shapes: Vec<Arc<Shape>>,
        held: Reservation,
    ) -> Result<Self, Stop> {
        let states =
            blocks.iter().map(|block| shapes[block.shape as usize].keys.len() as u64).sum();
        let size = Size { states, blocks: blocks.len() as u64 };
        let index = OnceLock::new();
        let mut layer =
            Self { high_words, highs, blocks, shapes, size, keys_merged: 0, index, held };
        let blocks: u64 = (0..layer.blocks.len()).map(|block| layer.block_bytes(block)).sum();
        layer.held.resize(blocks + layer.shapes.iter().map(|shape| shape.bytes()).sum::<u64>())?;
        Ok(layer)
    }

    /// A second handle on the same states, with its own claim on memory.
    pub fn share(&self, run: &Run) -> Result<Self, Stop> {
        let held = run.reserve(self.bytes())?;
        Self::new(
            self.high_words,
            self.highs.clone(),
            self.blocks.clone(),
            self.shapes.clone(),
            held,
        )
    }

    pub fn bytes(&self) -> u64 {
        self.held.bytes()
    }

    /// The memory of a block, apart from its shape.
    pub fn block_bytes(&self, block: usize) -> u64 {
        let ways = self.blocks[block].ways.as_ref().map_or(0, |ways| ways.bytes());
        ways + BLOCK_BYTES + 16 * self.high_words as u64
    }

    pub fn high_words(&self) -> usize {
        self.high_words
    }

    pub fn high(&self, block: usize) -> &[u64] {
        &self.highs[block * self.high_words..][..self.high_words]
    }

    pub fn lows(&self, block: usize) -> &[u64] {
        &self.shapes[self.blocks[block].shape as usize].keys
    }

    /// The ways of a block, in a layer that is counted.
    pub fn ways(&self, block: usize) -> &Ways {
        self.blocks[block].ways.as_ref().expect("the layer is counted")
    }

    /// The ways of all states together.
    pub fn total(&self) -> BigUint {
        let ways = self.blocks.iter().filter_map(|block| block.ways.as_deref());
        ways.flat_map(|ways| ways.values().chunks_exact(ways.limbs())).map(from_limbs).sum()
    }

    /// The limbs of the widest count.
    pub fn limbs(&self) -> usize {
        self.blocks.iter().filter_map(|block| Some(block.ways.as_ref()?.limbs())).max().unwrap_or(0)
    }

    /// Replaces counts that are about to need a second limb by their remainders.
    pub fn reduce(&mut self, modulus: Option<u64>) {
        let Some(modulus) = modulus else { return };
        for ways in self.blocks.iter_mut().filter_map(|block| block.ways.as_mut()) {
            if let Some(reduced) = ways.reduced(modulus) {
                *ways = Arc::new(reduced);
            }
        }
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
