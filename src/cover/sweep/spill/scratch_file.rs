//! A layer in a scratch file, in buckets that can be loaded apart.
//!
//! The file has no name, so the system removes it however the process ends.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::cover::sweep::layer::{KeySet, Layer, LayerBuilder, Size};
use crate::search::run::wire::{ReadWire, WriteWire};
use crate::search::{Run, Stop};

/// Some blocks of one bucket, side by side in the file.
#[derive(Clone, Debug)]
pub(super) struct Extent {
    pub bucket: usize,
    /// The memory that the blocks take when loaded.
    pub footprint: u64,
    pub place: Range<u64>,
}

pub(super) struct ScratchFile {
    file: File,
    length: u64,
    /// The high bits that choose a block's bucket.
    mask: Vec<u64>,
    bucket_count: usize,
    /// Where each key set is, and the key sets by their digests.
    key_sets: Vec<Range<u64>>,
    known_key_sets: FxHashMap<u64, usize>,
    pub extents: Vec<Extent>,
    pub size: Size,
}

/// A failure of the scratch file, or the [`Stop`] it carries.
pub(super) fn stop(error: io::Error) -> Stop {
    error
        .downcast()
        .unwrap_or_else(|error| Stop::Disk(format!("cannot use the scratch folder: {error}")))
}

impl ScratchFile {
    pub fn new(mask: Vec<u64>, bucket_count: usize, run: &Run) -> Result<Self, Stop> {
        let folder = run.scratch_folder().expect("only a run with a scratch folder spills");
        let file = tempfile::tempfile_in(folder).map_err(stop)?;
        let (key_sets, known_key_sets, extents, size) = Default::default();
        Ok(Self { file, length: 0, mask, bucket_count, key_sets, known_key_sets, extents, size })
    }

    pub fn footprint(&self) -> u64 {
        self.extents.iter().map(|extent| extent.footprint).sum()
    }

    pub fn file_bytes(&self) -> u64 {
        self.length
    }

    /// Adds `layer`, in extents that take about `largest` at most.
    pub fn add(&mut self, layer: &Layer, largest: u64) -> io::Result<()> {
        let (mut bytes, mut stored) = (Vec::new(), Vec::new());
        let key_sets = layer
            .key_sets
            .iter()
            .map(|key_set| self.store_key_set(key_set, &mut bytes, &mut stored));
        let key_sets: Vec<usize> = key_sets.collect::<Result<_, _>>()?;
        let mut users = vec![0; key_sets.len()];
        layer.blocks.iter().for_each(|block| users[block.key_set as usize] += 1);

        let mut blocks: Vec<(usize, usize)> =
            layer.buckets(&self.mask, self.bucket_count).zip(0..).collect();
        blocks.sort_unstable();
        let mut footprint = 0;
        bytes.clear();
        for (at, &(bucket, block)) in blocks.iter().enumerate() {
            let key_set = layer.blocks[block].key_set as usize;
            bytes.write_number(key_sets[key_set] as u64)?;
            layer.encode_block(block, &mut bytes)?;
            footprint +=
                layer.block_bytes(block) + layer.key_sets[key_set].bytes() / users[key_set];
            if footprint >= largest || blocks.get(at + 1).is_none_or(|next| next.0 != bucket) {
                let place = self.append(&bytes)?;
                self.extents.push(Extent {
                    bucket,
                    footprint: std::mem::take(&mut footprint),
                    place,
                });
                bytes.clear();
            }
        }
        self.size.states += layer.size.states;
        self.size.blocks += layer.size.blocks;
        Ok(())
    }

    /// The number of `key_set` in the file, which holds each key set once.
    fn store_key_set(
        &mut self,
        key_set: &KeySet,
        bytes: &mut Vec<u8>,
        stored: &mut Vec<u8>,
    ) -> io::Result<usize> {
        bytes.clear();
        key_set.encode(bytes)?;
        let known = *self
            .known_key_sets
            .entry(KeySet::digest(&key_set.keys))
            .or_insert(self.key_sets.len());
        if let Some(place) = self.key_sets.get(known) {
            self.fetch(place, stored)?;
            if stored == bytes {
                return Ok(known);
            }
        }
        let place = self.append(bytes)?;
        self.key_sets.push(place);
        Ok(self.key_sets.len() - 1)
    }

    /// Writes `bytes` and their checksum: a run of days must not trust the disk blindly.
    fn append(&mut self, bytes: &[u8]) -> io::Result<Range<u64>> {
        let start = self.file.seek(SeekFrom::Start(self.length))?;
        self.file.write_all(bytes)?;
        self.file.write_number(xxhash_rust::xxh3::xxh3_64(bytes))?;
        self.length += bytes.len() as u64 + 8;
        Ok(start..self.length)
    }

    fn fetch(&self, place: &Range<u64>, bytes: &mut Vec<u8>) -> io::Result<()> {
        let mut file = &self.file;
        file.seek(SeekFrom::Start(place.start))?;
        bytes.resize((place.end - place.start) as usize, 0);
        file.read_exact(bytes)?;
        let checksum = (&bytes[bytes.len() - 8..]).read_number()?;
        bytes.truncate(bytes.len() - 8);
        if checksum != xxhash_rust::xxh3::xxh3_64(bytes) {
            return Err(io::Error::other("the disk gave back other bytes than were written"));
        }
        Ok(())
    }

    pub fn load(&self, extents: &[Extent], run: &Run) -> io::Result<Layer> {
        let mut builder = LayerBuilder::new(self.mask.len(), run)?;
        let mut numbers: FxHashMap<u64, u32> = FxHashMap::default();
        let (mut bytes, mut key_set_bytes) = (Vec::new(), Vec::new());
        for extent in extents {
            self.fetch(&extent.place, &mut bytes)?;
            let mut input = &bytes[..];
            while !input.is_empty() {
                let stored = input.read_number()?;
                let key_set = match numbers.get(&stored) {
                    Some(&number) => number,
                    None => {
                        self.fetch(&self.key_sets[stored as usize], &mut key_set_bytes)?;
                        let number = builder.read_key_set(&mut &key_set_bytes[..])?;
                        *numbers.entry(stored).or_insert(number)
                    }
                };
                builder.read_block(key_set, &mut input)?;
            }
        }
        Ok(builder.finish()?)
    }
}
