//! Cutting a layer into chunks by its high words, and putting chunks together.

use super::{Block, Layer, LayerBuilder};
use crate::search::cluster::balance;
use crate::search::{Run, Stop};

impl Layer {
    /// About equal chunks, with blocks whose high words have one `hash` together.
    pub fn split(
        self,
        hash: &dyn Fn(&[u64]) -> u64,
        count: usize,
        run: &Run,
    ) -> Result<Vec<Self>, Stop> {
        let mut sizes = vec![0; 64 * count];
        let bucket = |high| (hash(high) % sizes.len() as u64) as usize;
        let buckets = Vec::from_iter(self.highs.chunks_exact(self.high_words).map(bucket));
        for (block, &bucket) in buckets.iter().enumerate() {
            sizes[bucket] += self.lows(block).len() as u64;
        }
        let (chunk_of, _) = balance(&sizes, count);

        let Self { high_words, highs, blocks, key_sets, held, .. } = self;
        drop(held);
        let mut chunks = vec![(Vec::new(), Vec::new(), Vec::new()); count];
        let mut numbers = rustc_hash::FxHashMap::default();
        for ((high, Block { key_set, counts, shift }), bucket) in
            highs.chunks_exact(high_words).zip(blocks).zip(buckets)
        {
            let (highs, blocks, used) = &mut chunks[chunk_of[bucket] as usize];
            let key_set = *numbers.entry((chunk_of[bucket], key_set)).or_insert_with(|| {
                used.push(key_sets[key_set as usize].clone());
                used.len() as u32 - 1
            });
            highs.extend_from_slice(high);
            blocks.push(Block { key_set, counts, shift });
        }
        let chunks = chunks.into_iter().filter(|(_, blocks, _)| !blocks.is_empty());
        chunks
            .map(|(highs, blocks, key_sets)| {
                Self::new(high_words, highs, blocks, key_sets, run.reserve(0)?)
            })
            .collect()
    }

    /// The layer of all the `chunks`, of which there is at least one.
    pub fn unite(chunks: Vec<Self>, run: &Run) -> Result<Self, Stop> {
        let mut builder = LayerBuilder::new(chunks[0].high_words, run)?;
        let keys_merged = chunks.iter().map(|chunk| chunk.keys_merged).max().unwrap_or(0);
        for Self { highs, blocks, key_sets, held, .. } in chunks {
            drop(held);
            let numbers: Vec<u32> = key_sets
                .into_iter()
                .map(|key_set| builder.add_key_set(key_set))
                .collect::<Result<_, _>>()?;
            let renumber =
                |block: Block| Block { key_set: numbers[block.key_set as usize], ..block };
            builder.extend(&highs, blocks.into_iter().map(renumber));
        }
        Ok(Self { keys_merged, ..builder.finish()? })
    }
}
