//! Spilled sums on their way from an old layer to a new one.
//!
//! A new part needs blocks from all over the old layer, and a disk is slow to give those one by one. So
//! each old part is read once, and its blocks are written again, sorted by the new part that needs them.

use crate::search::frontier::layer::Sums;
use crate::search::frontier::store::Buffer;
use crate::search::run::{Reservation, Scratch};
use crate::search::{Run, Stop};

/// One thread's copies.
pub(super) struct Shuffle {
    file: Scratch,
    buckets: Vec<Bucket>,
    /// The words at which a bucket is written out.
    capacity: usize,
    claim: Reservation,
}

#[derive(Default)]
struct Bucket {
    /// Where its earlier words are in the file. Each stretch has `capacity` of them.
    written: Vec<u64>,
    latest: Vec<u64>,
}

impl Shuffle {
    pub fn new(parts: usize, run: &Run) -> Result<Self, Stop> {
        let share = run.memory_left() / (32 * parts * run.thread_count()) as u64;
        let capacity = share.clamp(64, 1 << 15) as usize;
        let claim = run.reserve((parts * (8 * capacity + 64)) as u64)?;
        let bucket = |_| Bucket { written: Vec::new(), latest: Vec::with_capacity(capacity) };
        Ok(Self {
            file: Scratch::new(run)?,
            buckets: (0..parts).map(bucket).collect(),
            capacity,
            claim,
        })
    }

    /// Adds `words` to the copies for `part`, and returns how many came before them.
    pub fn send(&mut self, part: usize, mut words: &[u64]) -> Result<usize, Stop> {
        let Bucket { written, latest } = &mut self.buckets[part];
        let before = written.len() * self.capacity + latest.len();
        while let Some((filling, rest)) = words.split_at_checked(self.capacity - latest.len()) {
            latest.extend_from_slice(filling);
            self.claim.resize(self.claim.bytes() + 16)?;
            written.push(self.file.append(bytemuck::cast_slice(latest))?);
            latest.clear();
            words = rest;
        }
        latest.extend_from_slice(words);
        Ok(before)
    }

    pub fn receive(&self, part: usize, run: &Run) -> Result<Sums, Stop> {
        let Bucket { written, latest } = &self.buckets[part];
        let mut buffer = Buffer::new(written.len() * self.capacity + latest.len(), run)?;
        buffer.words.resize(written.len() * self.capacity, 0);
        let mut stretches = written.iter().zip(buffer.words.chunks_exact_mut(self.capacity));
        stretches.try_for_each(|(&start, words)| {
            self.file.read(start, bytemuck::cast_slice_mut(words))
        })?;
        buffer.words.extend_from_slice(latest);
        Ok(Sums::Held(buffer))
    }
}
