//! A layer in a scratch file, in buckets that can be loaded apart.
//!
//! The file has no name, so the system removes it however the process ends.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::cover::sweep::layer::{Gathering, Layer, Shape, Size};
use crate::search::run::wire::{ReadWire, WriteWire};
use crate::search::{Run, Stop};

/// Some blocks of one bucket, side by side in the file.
#[derive(Clone, Debug)]
pub(super) struct Extent {
    pub bucket: usize,
    /// The memory that the blocks take when loaded.
    pub weight: u64,
    pub place: Range<u64>,
}

pub(super) struct Pile {
    file: File,
    length: u64,
    /// The high bits that choose a block's bucket.
    mask: Vec<u64>,
    bucket_count: usize,
    /// Where each shape is, and the shapes by their digests.
    shapes: Vec<Range<u64>>,
    known_shapes: FxHashMap<u64, usize>,
    pub extents: Vec<Extent>,
    pub size: Size,
}

/// A failure of the scratch file, or the [`Stop`] it carries.
pub(super) fn stop(error: io::Error) -> Stop {
    error
        .downcast()
        .unwrap_or_else(|error| Stop::Disk(format!("cannot use the scratch folder: {error}")))
}

impl Pile {
    pub fn new(mask: Vec<u64>, bucket_count: usize, run: &Run) -> Result<Self, Stop> {
        let folder = run.scratch_folder().expect("only a run with a scratch folder spills");
        let file = tempfile::tempfile_in(folder).map_err(stop)?;
        let (shapes, known_shapes, extents, size) = Default::default();
        Ok(Self { file, length: 0, mask, bucket_count, shapes, known_shapes, extents, size })
    }

    pub fn weight(&self) -> u64 {
        self.extents.iter().map(|extent| extent.weight).sum()
    }

    pub fn file_bytes(&self) -> u64 {
        self.length
    }

    /// Adds `layer`, in extents that weigh about `heaviest` at most.
    pub fn add(&mut self, layer: &Layer, heaviest: u64) -> io::Result<()> {
        let (mut bytes, mut stored) = (Vec::new(), Vec::new());
        let shapes =
            layer.shapes.iter().map(|shape| self.store_shape(shape, &mut bytes, &mut stored));
        let shapes: Vec<usize> = shapes.collect::<Result<_, _>>()?;
        let mut users = vec![0; shapes.len()];
        layer.blocks.iter().for_each(|block| users[block.shape as usize] += 1);

        let mut blocks: Vec<(usize, usize)> =
            layer.buckets(&self.mask, self.bucket_count).zip(0..).collect();
        blocks.sort_unstable();
        let mut weight = 0;
        bytes.clear();
        for (at, &(bucket, block)) in blocks.iter().enumerate() {
            let shape = layer.blocks[block].shape as usize;
            bytes.write_number(shapes[shape] as u64)?;
            layer.encode_block(block, &mut bytes)?;
            weight += layer.block_bytes(block) + layer.shapes[shape].bytes() / users[shape];
            if weight >= heaviest || blocks.get(at + 1).is_none_or(|next| next.0 != bucket) {
                let place = self.append(&bytes)?;
                self.extents.push(Extent { bucket, weight: std::mem::take(&mut weight), place });
                bytes.clear();
            }
        }
        self.size.states += layer.size.states;
        self.size.blocks += layer.size.blocks;
        Ok(())
    }

    /// The number of `shape` in the file, which holds each shape once.
    fn store_shape(
        &mut self,
        shape: &Shape,
        bytes: &mut Vec<u8>,
        stored: &mut Vec<u8>,
    ) -> io::Result<usize> {
        bytes.clear();
        shape.encode(bytes)?;
        let known =
            *self.known_shapes.entry(Shape::digest(&shape.keys)).or_insert(self.shapes.len());
        if let Some(place) = self.shapes.get(known) {
            self.fetch(place, stored)?;
            if stored == bytes {
                return Ok(known);
            }
        }
        let place = self.append(bytes)?;
        self.shapes.push(place);
        Ok(self.shapes.len() - 1)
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
        let mut gathering = Gathering::new(self.mask.len(), run)?;
        let mut numbers: FxHashMap<u64, u32> = FxHashMap::default();
        let (mut bytes, mut shape_bytes) = (Vec::new(), Vec::new());
        for extent in extents {
            self.fetch(&extent.place, &mut bytes)?;
            let mut input = &bytes[..];
            while !input.is_empty() {
                let stored = input.read_number()?;
                let shape = match numbers.get(&stored) {
                    Some(&number) => number,
                    None => {
                        self.fetch(&self.shapes[stored as usize], &mut shape_bytes)?;
                        let number = gathering.read_shape(&mut &shape_bytes[..])?;
                        *numbers.entry(stored).or_insert(number)
                    }
                };
                gathering.read_block(shape, &mut input)?;
            }
        }
        Ok(gathering.finish()?)
    }
}
