//! Cutting a layer into pieces by its high words, and putting pieces together.

use std::cmp::Reverse;

use super::{Block, Gathering, Layer, hash};
use crate::search::{Run, Stop};

impl Layer {
    /// The bucket of each block: equal for blocks that agree under `mask`.
    pub fn buckets(&self, mask: &[u64], count: usize) -> impl Iterator<Item = usize> {
        let mut masked = mask.to_vec();
        self.highs.chunks_exact(self.high_words).map(move |high| {
            masked
                .iter_mut()
                .zip(high.iter().zip(mask))
                .for_each(|(out, (word, mask))| *out = word & mask);
            (hash(&masked) % count as u64) as usize
        })
    }

    /// About equal pieces, with blocks that agree under `mask` together.
    pub fn split(self, mask: &[u64], count: usize, run: &Run) -> Result<Vec<Self>, Stop> {
        let buckets: Vec<usize> = self.buckets(mask, 64 * count).collect();
        let mut sizes: Vec<(usize, usize)> = (0..64 * count).map(|bucket| (0, bucket)).collect();
        buckets
            .iter()
            .enumerate()
            .for_each(|(block, &bucket)| sizes[bucket].0 += self.lows(block).len());
        sizes.sort_unstable_by_key(|&size| Reverse(size));
        let (mut loads, mut piece_of) = (vec![0; count], vec![0; sizes.len()]);
        for (size, bucket) in sizes {
            piece_of[bucket] = (0..count).min_by_key(|&piece| loads[piece]).unwrap_or(0);
            loads[piece_of[bucket]] += size;
        }

        let Self { high_words, highs, blocks, shapes, held, .. } = self;
        drop(held);
        let mut pieces = vec![(Vec::new(), Vec::new(), Vec::new()); count];
        let mut numbers = rustc_hash::FxHashMap::default();
        for ((high, Block { shape, ways }), bucket) in
            highs.chunks_exact(high_words).zip(blocks).zip(buckets)
        {
            let (highs, blocks, used) = &mut pieces[piece_of[bucket]];
            let shape = *numbers.entry((piece_of[bucket], shape)).or_insert_with(|| {
                used.push(shapes[shape as usize].clone());
                used.len() as u32 - 1
            });
            highs.extend_from_slice(high);
            blocks.push(Block { shape, ways });
        }
        let pieces = pieces.into_iter().filter(|(_, blocks, _)| !blocks.is_empty());
        pieces
            .map(|(highs, blocks, shapes)| {
                Self::new(high_words, highs, blocks, shapes, run.reserve(0)?)
            })
            .collect()
    }

    /// The layer of all the `pieces`, of which there is at least one.
    pub fn unite(pieces: Vec<Self>, run: &Run) -> Result<Self, Stop> {
        let mut gathering = Gathering::new(pieces[0].high_words, run)?;
        let keys_merged = pieces.iter().map(|piece| piece.keys_merged).max().unwrap_or(0);
        for Self { highs, blocks, shapes, held, .. } in pieces {
            drop(held);
            let numbers: Vec<u32> = shapes
                .into_iter()
                .map(|shape| gathering.add_shape(shape))
                .collect::<Result<_, _>>()?;
            let renumber = |Block { shape, ways }| Block { shape: numbers[shape as usize], ways };
            gathering.extend(&highs, blocks.into_iter().map(renumber));
        }
        Ok(Self { keys_merged, ..gathering.finish()? })
    }
}
