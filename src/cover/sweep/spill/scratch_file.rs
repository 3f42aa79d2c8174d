//! A layer in a scratch file, in buckets that can be loaded apart. Threads pack and unpack an extent each.

use std::io;
use std::ops::Range;
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use crate::cover::sweep::cut::Cut;
use crate::cover::sweep::layer::{Codec, KeySet, Layer, LayerBuilder, OwnedBlock, Size};
use crate::search::run::Scratch;
use crate::search::run::wire::{ReadWire, WriteWire};
use crate::search::{Run, Stop, lock};

/// Some blocks of one bucket, side by side in the file.
#[derive(Clone, Debug)]
pub(super) struct Extent {
    pub bucket: usize,
    /// The memory that the blocks take when loaded.
    pub footprint: u64,
    pub place: Range<u64>,
}

pub(super) struct ScratchFile {
    file: Scratch,
    pub codec: Codec,
    pub cut: Cut,
    bucket_count: usize,
    /// Where each key set is, and the key sets by their digests.
    key_sets: Vec<Range<u64>>,
    known_key_sets: FxHashMap<u64, usize>,
    /// Bucket by bucket.
    pub extents: Vec<Extent>,
    pub size: Size,
}

/// A block that has been read, with the number of its key set in the file.
type Read = (usize, OwnedBlock);

impl ScratchFile {
    pub fn new(codec: Codec, cut: Cut, bucket_count: usize, run: &Run) -> Result<Self, Stop> {
        let (file, (key_sets, known_key_sets, extents, size)) =
            (Scratch::new(run)?, Default::default());
        Ok(Self { file, codec, cut, bucket_count, key_sets, known_key_sets, extents, size })
    }

    /// The same cut, in a new file.
    pub fn emptied(&self, run: &Run) -> Result<Self, Stop> {
        Self::new(self.codec, self.cut.clone(), self.bucket_count, run)
    }

    pub fn file_bytes(&self) -> u64 {
        self.extents.iter().map(|extent| extent.place.end).max().unwrap_or(0)
    }

    /// Adds `layer`, in extents that take about `largest` at most.
    pub fn add(&mut self, layer: &Layer, largest: u64, run: &Run) -> Result<(), Stop> {
        let key_sets = layer.key_sets.iter().map(|key_set| self.store_key_set(key_set));
        let key_sets: Vec<usize> = key_sets.collect::<Result<_, _>>().map_err(Scratch::stop)?;
        let mut users = vec![0; key_sets.len()];
        layer.blocks.iter().for_each(|block| users[block.key_set as usize] += 1);

        let bucket = |block| (self.cut.hash(layer.high(block)) % self.bucket_count as u64) as usize;
        let mut blocks =
            Vec::from_iter((0..layer.blocks.len()).map(|block| (bucket(block), block)));
        blocks.sort_unstable();
        let (mut planned, mut first, mut footprint) = (Vec::new(), 0, 0);
        for (at, &(bucket, block)) in blocks.iter().enumerate() {
            let key_set = layer.blocks[block].key_set as usize;
            footprint +=
                layer.block_bytes(block) + layer.key_sets[key_set].bytes() / users[key_set];
            if footprint >= largest || blocks.get(at + 1).is_none_or(|next| next.0 != bucket) {
                planned.push((&blocks[first..=at], footprint));
                (first, footprint) = (at + 1, 0);
            }
        }
        let write = |(blocks, footprint): (&[(usize, usize)], u64)| -> io::Result<Extent> {
            let mut bytes = Vec::with_capacity(footprint as usize);
            for &(_, block) in blocks {
                bytes.write_number(key_sets[layer.blocks[block].key_set as usize] as u64)?;
                layer.owned_block(block).encode(&mut bytes)?;
            }
            Ok(Extent { bucket: blocks[0].0, footprint, place: self.append(bytes)? })
        };
        let written = run.map_in_parallel(planned, |it| write(it).map_err(Scratch::stop))?;
        self.extents.extend(written);
        self.extents.sort_by_key(|extent| extent.bucket);
        self.size.states += layer.size.states;
        self.size.blocks += layer.size.blocks;
        Ok(())
    }

    /// The number of `key_set` in the file, which holds each key set once.
    fn store_key_set(&mut self, key_set: &KeySet) -> io::Result<usize> {
        let (mut bytes, fresh) = (Vec::new(), self.key_sets.len());
        key_set.encode(&mut bytes)?;
        let known = *self.known_key_sets.entry(KeySet::digest(&key_set.keys)).or_insert(fresh);
        if known != fresh && self.fetch(&self.key_sets[known])? == bytes {
            return Ok(known);
        }
        self.key_sets.push(self.append(bytes)?);
        Ok(fresh)
    }

    /// Writes `bytes` and their checksum: a run of days must not trust the disk blindly.
    fn append(&self, mut bytes: Vec<u8>) -> io::Result<Range<u64>> {
        bytes.write_number(xxh3_64(&bytes))?;
        let start = self.file.append(&bytes)?;
        Ok(start..start + bytes.len() as u64)
    }

    fn fetch(&self, place: &Range<u64>) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; (place.end - place.start) as usize];
        self.file.read(place.start, &mut bytes)?;
        let checksum = bytes.split_off(bytes.len() - 8);
        if (&checksum[..]).read_number()? != xxh3_64(&bytes) {
            return Err(io::Error::other("the disk gave back other bytes than were written"));
        }
        Ok(bytes)
    }

    /// Reads `extents` only so that the system has them at hand. Their load will report any failure.
    pub fn read_ahead(&self, extents: &[Extent]) {
        let mut bytes = Vec::new();
        for Extent { place, .. } in extents {
            bytes.resize((place.end - place.start) as usize, 0);
            let _ = self.file.read(place.start, &mut bytes);
        }
    }

    pub fn load(&self, extents: &[Extent], run: &Run) -> Result<Layer, Stop> {
        let mut builder = LayerBuilder::new(self.codec.high_words, run)?;
        let (key_sets, mut numbers) = (KeySets::default(), FxHashMap::default());
        // A few for each thread at a time, so that little is held before it is claimed.
        for some in extents.chunks(if run.thread_count() > 1 { 4 * run.thread_count() } else { 1 })
        {
            let read = |extent| self.read(extent, &key_sets).map_err(Scratch::stop);
            for (stored, block) in
                run.map_in_parallel(some.iter().collect(), read)?.into_iter().flatten()
            {
                let key_set = match numbers.get(&stored) {
                    Some(&number) => number,
                    None => builder.add_key_set(Arc::clone(&block.key_set))?,
                };
                numbers.insert(stored, key_set);
                builder.push_as(block, key_set)?;
            }
        }
        builder.finish()
    }

    fn read(&self, extent: &Extent, key_sets: &KeySets) -> io::Result<Vec<Read>> {
        let (bytes, mut blocks, mut spare) = (self.fetch(&extent.place)?, Vec::new(), Vec::new());
        let mut input = &bytes[..];
        while !input.is_empty() {
            let stored = input.read_number()? as usize;
            let known = lock(key_sets).get(&stored).cloned();
            let key_set = match known {
                Some(key_set) => key_set,
                None => {
                    let key_set = KeySet::decode(&mut &self.fetch(&self.key_sets[stored])?[..])?;
                    Arc::clone(lock(key_sets).entry(stored).or_insert(key_set))
                }
            };
            blocks.push((stored, self.codec.decode(&key_set, &mut input, &mut spare)?));
        }
        Ok(blocks)
    }
}

/// Those that a load has read, by their numbers in the file.
type KeySets = Mutex<FxHashMap<usize, Arc<KeySet>>>;
