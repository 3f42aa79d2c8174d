//! Where a layer's sums are kept: in buffers that are used again, or on disk.

use std::sync::{Arc, Mutex};

use super::layer::{Layer, Sums};
use crate::search::run::{Reservation, Scratch, Threshold};
use crate::search::{Run, Stop, lock};

/// Sums that can spill do so once less than this much of the memory is left.
const RESERVED_THIRDS: Threshold<u64> = Threshold { full: 2, miniature: 4 };

pub(super) struct Buffer {
    pub words: Vec<u64>,
    pub claim: Reservation,
}

impl Buffer {
    pub fn new(capacity: usize, run: &Run) -> Result<Self, Stop> {
        let claim = run.reserve(8 * capacity as u64)?;
        Ok(Self { words: Vec::with_capacity(capacity), claim })
    }
}

/// Decides where a layer's sums go: into memory while that leaves enough, and then to disk.
pub(super) struct Store {
    /// The memory that sums leave to everything else, if they can spill.
    reserved: u64,
    file: Mutex<Option<Arc<Scratch>>>,
    /// Those of an old layer. Fresh memory costs more to touch than a step does to fill.
    spare: Mutex<Vec<Buffer>>,
}

impl Store {
    pub fn new(run: &Run) -> Self {
        let reserved = run
            .scratch_folder()
            .map_or(0, |_| (run.memory_left() / 3).saturating_mul(RESERVED_THIRDS.at(run.scale())));
        Self { reserved, file: Mutex::default(), spare: Mutex::default() }
    }

    /// Ends a layer, so that the next has a file of its own.
    pub fn close(&self) {
        *lock(&self.file) = None;
        lock(&self.spare).clear();
    }

    pub fn recycle(&self, layer: Layer) {
        for part in layer.parts {
            if let Sums::Held(buffer) = part.sums {
                lock(&self.spare).push(buffer);
            }
        }
    }

    /// So many words, all equal to `word`.
    pub fn buffer(&self, words: usize, word: u64, run: &Run) -> Result<Buffer, Stop> {
        let fits = |buffer: &Buffer| (words..=words + words / 4).contains(&buffer.words.capacity());
        let mut spare = lock(&self.spare);
        let found = spare.iter().rposition(fits).map(|at| spare.swap_remove(at));
        if found.is_none() {
            give_back(&mut spare, words);
        }
        drop(spare);
        let mut buffer = found.map_or_else(|| Buffer::new(words + words / 16, run), Ok)?;
        buffer.words.clear();
        buffer.words.resize(words, word);
        Ok(buffer)
    }

    /// A buffer of these `words`, for which as many spare ones are given back.
    pub fn adopt(&self, words: Vec<u64>, run: &Run) -> Result<Buffer, Stop> {
        give_back(&mut lock(&self.spare), words.capacity());
        Ok(Buffer { claim: run.reserve(8 * words.capacity() as u64)?, words })
    }

    pub fn keep(&self, buffer: Buffer, run: &Run) -> Result<Sums, Stop> {
        if run.memory_left() >= self.reserved {
            return Ok(Sums::Held(buffer));
        }
        let scratch = match &mut *lock(&self.file) {
            Some(scratch) => Arc::clone(scratch),
            none => Arc::clone(none.insert(Arc::new(Scratch::new(run)?))),
        };
        let start = scratch.append(bytemuck::cast_slice(&buffer.words))?;
        Ok(Sums::Spilled(scratch, start))
    }
}

/// As much is given back as is taken, so that two layers are all that is ever held.
fn give_back(spare: &mut Vec<Buffer>, words: usize) {
    let mut freed = 0;
    while freed < words
        && let Some(buffer) = spare.pop()
    {
        freed += buffer.words.capacity();
    }
}
