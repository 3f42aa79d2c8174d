//! Blocks outside any layer, and making a layer of them.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Block, Counts, KeySet, Layer, block_bytes};
use crate::search::run::Reservation;
use crate::search::{Run, Stop};

/// A block of a counted layer, with all that it needs.
pub(in crate::cover::sweep) struct OwnedBlock {
    pub high: Box<[u64]>,
    pub key_set: Arc<KeySet>,
    pub counts: Arc<Counts>,
    pub shift: i64,
}

impl OwnedBlock {
    /// Its memory in a layer, apart from its key set.
    pub fn bytes(&self) -> u64 {
        block_bytes(Some(&self.counts), self.high.len())
    }
}

impl Layer {
    pub fn owned_block(&self, block: usize) -> OwnedBlock {
        let Block { key_set, ref counts, shift } = self.blocks[block];
        let counts = counts.clone().expect("the layer is counted");
        let key_set = Arc::clone(&self.key_sets[key_set as usize]);
        OwnedBlock { high: self.high(block).into(), key_set, counts, shift }
    }

    /// Its blocks, with those of one key set together.
    pub(super) fn by_key_set(&self) -> Vec<usize> {
        let mut blocks = Vec::from_iter(0..self.blocks.len());
        blocks.sort_by_key(|&block| self.blocks[block].key_set);
        blocks
    }

    /// The same, giving up each one's memory in turn.
    pub fn into_blocks(mut self) -> impl Iterator<Item = OwnedBlock> {
        self.by_key_set().into_iter().map(move |block| {
            let owned = self.owned_block(block);
            self.blocks[block].counts = None;
            self.held.release(owned.bytes());
            owned
        })
    }
}

/// A layer being put together. Several of its blocks may have the same high words; any step merges them.
pub(in crate::cover::sweep) struct LayerBuilder {
    high_words: usize,
    highs: Vec<u64>,
    blocks: Vec<Block>,
    key_sets: Vec<Arc<KeySet>>,
    numbers: FxHashMap<u64, u32>,
    /// The key set of the last block that was pushed, and its number.
    last: Option<(Arc<KeySet>, u32)>,
    held: Reservation,
}

impl LayerBuilder {
    pub fn new(high_words: usize, run: &Run) -> Result<Self, Stop> {
        let (highs, blocks, key_sets, numbers, last) = Default::default();
        Ok(Self { high_words, highs, blocks, key_sets, numbers, last, held: run.reserve(0)? })
    }

    pub fn bytes(&self) -> u64 {
        self.held.bytes()
    }

    /// Returns its number.
    pub fn add_key_set(&mut self, key_set: Arc<KeySet>) -> Result<u32, Stop> {
        let fresh = self.key_sets.len() as u32;
        let known = *self.numbers.entry(KeySet::digest(&key_set.keys)).or_insert(fresh);
        if self.key_sets.get(known as usize) == Some(&key_set) {
            return Ok(known);
        }
        self.held.resize(self.held.bytes() + key_set.bytes())?;
        self.key_sets.push(key_set);
        Ok(fresh)
    }

    pub fn push(&mut self, block: OwnedBlock) -> Result<(), Stop> {
        let key_set = match &self.last {
            Some((last, number)) if Arc::ptr_eq(last, &block.key_set) => *number,
            _ => self.add_key_set(Arc::clone(&block.key_set))?,
        };
        self.last = Some((Arc::clone(&block.key_set), key_set));
        self.push_as(block, key_set)
    }

    /// For a block whose key set has been added, as `key_set`.
    pub fn push_as(&mut self, block: OwnedBlock, key_set: u32) -> Result<(), Stop> {
        self.held.resize(self.held.bytes() + block.bytes())?;
        let OwnedBlock { high, counts, shift, .. } = block;
        self.extend(&high, [Block { key_set, counts: Some(counts), shift }].into_iter());
        Ok(())
    }

    pub(super) fn extend(&mut self, highs: &[u64], blocks: impl Iterator<Item = Block>) {
        self.highs.extend_from_slice(highs);
        self.blocks.extend(blocks);
    }

    /// The layer so far. It leaves none.
    pub fn take(&mut self, run: &Run) -> Result<Layer, Stop> {
        std::mem::replace(self, Self::new(self.high_words, run)?).finish()
    }

    pub fn finish(self) -> Result<Layer, Stop> {
        Layer::new(self.high_words, self.highs, self.blocks, self.key_sets, self.held)
    }
}
