//! A layer too large for memory. It is read and written once for each pass of several stages.
//!
//! All threads work on one chunk at a time. Meanwhile the next is read ahead, and the system writes the last.

mod chunker;
mod scratch_file;

use std::cmp::Reverse;

use chunker::{Chunker, fitting, footprint};
use scratch_file::{Extent, ScratchFile};

use super::balance;
use super::cut::Cut;
use super::join::Complement;
use super::layer::{Layer, LayerBuilder, Size};
use super::layout::Side;
use super::pass::Pass;
use super::products::Products;
use super::ranks;
use super::sweeper::Progress;
use crate::search::cluster::Loads;
use crate::search::run::{Fingerprint, HAS_FILES, format_bytes};
use crate::search::{Run, Stop};

/// The bits of a frontier may be far from even, which only the first buckets will show.
const FIRST_EXTRA_BITS: u32 = 3;

/// A smaller chunk is read before a thread has started.
const WORTH_READING_AHEAD: u64 = 1 << 20;

pub(super) struct Spilled {
    file: ScratchFile,
    room: Room,
    /// Its weight in each bucket of a partition among ranks, until they have exchanged it.
    loads: Loads,
}

/// What a file's cut is made for. It is the same on all ranks.
#[derive(Clone, Copy)]
struct Room {
    /// The memory that a chunk may take at its largest.
    bytes: u64,
    /// How many more bits than expected it takes to spread blocks over the buckets.
    extra_bits: u32,
}

impl Room {
    fn chunks(self, footprint: u64) -> u64 {
        (4 * footprint / self.bytes.max(1)).max(2)
    }

    fn extent_bytes(self, run: &Run) -> u64 {
        (self.bytes / (32 * run.thread_count() as u64)).min(1 << 20)
    }

    fn bits(self, footprint: u64, run: &Run) -> u32 {
        let own = 3 * self.chunks(footprint).ilog2() / 2 + self.extra_bits;
        (own + run.place().count.ilog2()).max(run.partition_bits())
    }
}

impl Spilled {
    /// An empty layer at `progress`, which will take about `footprint` bytes. It leaves part
    /// of the `free` memory for chunks that grow more than expected. All ranks must give the same figures.
    pub fn new(progress: &Progress, footprint: u64, free: u64, run: &Run) -> Result<Self, Stop> {
        Self::in_room(
            progress,
            footprint,
            Room { bytes: free / 8 * 7, extra_bits: FIRST_EXTRA_BITS },
            run,
        )
    }

    fn in_room(progress: &Progress, footprint: u64, room: Room, run: &Run) -> Result<Self, Stop> {
        let mut cut = Cut::lasting(progress, Some(room.bits(footprint, run)));
        if !cut.serves(run.place().count, progress) {
            cut = Cut::lasting(progress, None);
        }
        let buckets = 16 * room.chunks(footprint);
        let file = ScratchFile::new(progress.codec(run), cut, buckets as usize, run)?;
        Ok(Self { file, room, loads: Loads::new(run) })
    }

    pub fn add(&mut self, layer: &Layer, run: &Run) -> Result<(), Stop> {
        if run.has_company() {
            ranks::weigh(layer, &self.file.cut, &mut self.loads);
        }
        self.file.add(layer, self.room.extent_bytes(run), run)
    }

    pub fn size(&self) -> Size {
        self.file.size
    }

    /// This rank's part, once all have exchanged their blocks by the cut.
    pub fn exchanged(&self, run: &Run) -> Result<Self, Stop> {
        let (ScratchFile { codec, cut, extents, .. }, most) = (&self.file, self.room.bytes / 4);
        let (mut file, largest) = (self.file.emptied(run)?, self.room.extent_bytes(run));
        let blocks = self.chunks(extents, most, run).flat_map(|chunk| {
            let stop = chunk.as_ref().err().cloned();
            chunk.into_iter().flat_map(Layer::into_blocks).map(Ok).chain(stop.map(Err))
        });
        let mut builder = LayerBuilder::new(codec.high_words, run)?;
        let take = &mut |block| {
            builder.push(block)?;
            if builder.bytes() > most {
                file.add(&builder.take(run)?, largest, run)
            } else {
                Ok(())
            }
        };
        ranks::send(blocks, cut, &self.loads.partition(run)?, *codec, take, run)?;
        file.add(&builder.finish()?, largest, run)?;
        Ok(Self { file, room: self.room, loads: Loads::new(run) })
    }

    /// The layer and the progress after the next pass, where `size` is that of all ranks' parts. `self` is
    /// untouched, so a stopped pass loses nothing.
    pub fn pass(
        &self,
        progress: &Progress,
        size: Size,
        run: &Run,
    ) -> Result<(Progress, Self), Stop> {
        if !HAS_FILES {
            unreachable!("only a run with a scratch folder spills");
        }
        // The largest first, so that a pass that is too long fails before much is done.
        let mut buckets = Vec::from_iter(self.file.extents.chunk_by(|a, b| a.bucket == b.bucket));
        buckets.sort_by_cached_key(|bucket| Reverse(footprint(bucket)));
        let extents = buckets.concat();
        let [fullest, all] =
            run.most([buckets.first().map_or(0, |it| footprint(it)), footprint(&extents)])?;
        let (Room { bytes, extra_bits }, crowded) = (self.room, 3 * fullest > self.room.bytes);
        let extra_bits = match crowded {
            true => extra_bits + 1,
            false => extra_bits.saturating_sub((8 * fullest < bytes).into()),
        };
        let room = Room { bytes, extra_bits };
        let mut stages = self.file.cut.until - progress.stage;
        let mut split = (crowded && stages == 1)
            || balance::short_side(&progress.plan.component, size) == Some(Side::High);
        let mut last_stop = None;
        // Where a bucket outgrows memory, go less far and make the blocks smaller.
        loop {
            let mut pass = Pass::new(progress.clone(), progress.stage + stages, size);
            let has_split = split && pass.split_blocks();
            if let Some(stop) = last_stop.filter(|_| stages == 0 && !has_split) {
                return Err(stop);
            }
            let expected = (all as f64 * pass.growth) as u64;
            pass.prepare_the_join(room.bits(expected, run));
            let mut next = Self::in_room(&pass.progress, expected, room, run)?;
            let mut chunker = Chunker::new(&extents, bytes, pass.growth, stages <= 1);
            let name = || Fingerprint::new("pass").number(stages.into());
            match run.together(name, || next.fill(&self.file, &mut chunker, &pass, run)) {
                Ok(()) => return Ok((pass.finish(), next)),
                Err(stop @ Stop::Memory { .. }) if stages > 0 => {
                    (stages, split, last_stop) = (stages / 2, true, Some(stop));
                }
                Err(stop) => return Err(stop),
            }
        }
    }

    /// Adds what `pass` makes of each chunk of the `old` file.
    fn fill(
        &mut self,
        old: &ScratchFile,
        chunker: &mut Chunker,
        pass: &Pass,
        run: &Run,
    ) -> Result<(), Stop> {
        let mut run = run.clone();
        if chunker.next().is_none() {
            // The other ranks wait for this one's samples.
            pass.apply(old.load(&[], &run)?, &run)?;
        }
        while let Some(chunk) = chunker.next() {
            let made = old.load(chunk, &run).and_then(|layer| {
                let ahead = chunker.likely_after(chunk);
                std::thread::scope(|scope| {
                    if footprint(ahead) > WORTH_READING_AHEAD {
                        // Without a thread to spare, the load only waits longer.
                        let _ = std::thread::Builder::new()
                            .spawn_scoped(scope, || old.read_ahead(ahead));
                    }
                    pass.apply(layer, &run)
                })
            });
            match made {
                Ok((layer, peak)) => {
                    self.add(&layer, &run)?;
                    chunker.finish(chunk, peak);
                }
                Err(Stop::Memory { .. }) if chunker.shrink(chunk) => {}
                // Each thread needs its own room to work in.
                Err(Stop::Memory { .. }) if chunker.may_split && run.thread_count() > 1 => {
                    run = run.threads(1);
                }
                Err(stop) => return Err(stop),
            }
        }
        run.meter().note("last scratch file", format_bytes(self.file.file_bytes()));
        Ok(())
    }

    /// `extents` as chunks of at most `most` bytes each.
    fn chunks<'a>(
        &'a self,
        mut extents: &'a [Extent],
        most: u64,
        run: &'a Run,
    ) -> impl Iterator<Item = Result<Layer, Stop>> {
        std::iter::from_fn(move || {
            let chunk = extents.split_off(..fitting(extents, most))?;
            (!chunk.is_empty()).then(|| self.file.load(chunk, run))
        })
    }

    /// The layer, a chunk at a time.
    pub fn layers<'a>(&'a self, run: &'a Run) -> impl Iterator<Item = Result<Layer, Stop>> {
        self.chunks(&self.file.extents, self.room.bytes / 4, run)
    }

    /// A state's partners are in its own bucket. Where that is too large, its chunks meet pair by pair.
    pub fn join(&self, complement: &Complement, run: &Run) -> Result<Products, Stop> {
        if !HAS_FILES {
            unreachable!("only a run with a scratch folder spills");
        }
        let (mut rest, most) = (&self.file.extents[..], self.room.bytes / 2);
        let mut total = Products::default();
        while let Some(bucket) = rest.chunk_by(|a, b| a.bucket == b.bucket).next() {
            let (buckets, later) = rest.split_at(fitting(rest, most / 2).max(bucket.len()));
            rest = later;
            for partners in self.chunks(buckets, most, run) {
                let partners = partners?.merged(run)?;
                let joined = match footprint(buckets) <= most {
                    true => complement.join(&partners, &partners, run)?,
                    false => {
                        let join =
                            |chunk: Result<Layer, Stop>| complement.join(&chunk?, &partners, run);
                        self.chunks(buckets, most / 2, run).map(join).sum::<Result<_, _>>()?
                    }
                };
                total = [total, joined].into_iter().sum();
            }
        }
        Ok(total)
    }
}
