//! A layer too large for memory. It is read and written once for each pass of several stages.

mod pile;

use std::io::{self, Write};

use num_bigint::BigUint;
use pile::{Extent, Pile, stop};

use super::balance::{self, Side};
use super::front::Course;
use super::join::Complement;
use super::layer::{Layer, Size};
use super::pass::{Cut, Pass};
use super::plan::{Island, Plan};
use crate::search::run::format_bytes;
use crate::search::{Run, Stop};

pub(super) struct Spilled {
    pile: Pile,
    /// The first stage that touches the bits that choose buckets.
    until: u32,
    /// The memory that a piece may take at its largest.
    room: u64,
    /// How many more bits than expected it takes to spread blocks over the buckets.
    caution: u32,
}

impl Spilled {
    /// An empty layer before `course`'s next stage, that will weigh about `weight`. It leaves part
    /// of the `free` memory for the program, buffers and the allocator's waste.
    pub fn new(
        island: &Island,
        plan: &Plan,
        course: &Course,
        weight: u64,
        free: u64,
        run: &Run,
    ) -> Result<Self, Stop> {
        let room = free / 4 * 3 - (free / 8).min(8 << 20);
        Self::with_caution(island, plan, course, weight, room, 0, run)
    }

    fn with_caution(
        island: &Island,
        plan: &Plan,
        course: &Course,
        weight: u64,
        room: u64,
        caution: u32,
        run: &Run,
    ) -> Result<Self, Stop> {
        let pieces = (4 * weight / room.max(1)).max(2);
        let bits = 3 * pieces.ilog2() / 2 + caution;
        let Cut { mask, until } = Cut::new(island, plan, course, bits, 64);
        Ok(Self { pile: Pile::new(mask, 8 * pieces as usize, run)?, until, room, caution })
    }

    pub fn add(&mut self, layer: &Layer) -> Result<(), Stop> {
        self.pile.add(layer, (self.room / 32).min(1 << 20)).map_err(stop)?;
        self.pile.extents.sort_by_key(|extent| extent.bucket);
        Ok(())
    }

    pub fn size(&self) -> Size {
        self.pile.size
    }

    /// The layer and the course after the next pass. `self` is untouched, so a stopped pass loses
    /// nothing.
    pub fn pass(
        &self,
        island: &Island,
        plan: &Plan,
        course: &Course,
        modulus: Option<u64>,
        run: &Run,
    ) -> Result<(Course, Self), Stop> {
        let fullest = self.buckets().map(weight).max().unwrap_or(0);
        let crowded = 2 * fullest > self.room;
        let caution = match crowded {
            true => self.caution + 1,
            false => self.caution.saturating_sub((6 * fullest < self.room).into()),
        };
        let mut stages = self.until - course.stage;
        let mut split =
            (crowded && stages == 1) || balance::wanting(island, self.size()) == Some(Side::High);
        let mut last_stop = None;
        // Where even the least piece outgrows memory, go less far and make the blocks smaller.
        loop {
            let mut pass =
                Pass::new(island, plan, course.clone(), course.stage + stages, self.size());
            let has_split = split && pass.split_blocks();
            if let Some(stop) = last_stop.filter(|_| stages == 0 && !has_split) {
                return Err(stop);
            }
            let expected = (self.pile.weight() as f64 * pass.growth) as u64;
            let mut next =
                Self::with_caution(island, plan, &pass.course, expected, self.room, caution, run)?;
            match self.pour(&pass, &mut next, modulus, island.tuning.grain, run) {
                Ok(()) => return Ok((pass.course, next)),
                Err(stop @ Stop::Memory { .. }) if stages > 0 => {
                    (stages, split, last_stop) = (stages / 2, true, Some(stop));
                }
                Err(stop) => return Err(stop),
            }
        }
    }

    /// Carries every piece through `pass` into `next`.
    fn pour(
        &self,
        pass: &Pass,
        next: &mut Self,
        modulus: Option<u64>,
        grain: usize,
        run: &Run,
    ) -> Result<(), Stop> {
        let mut growth = pass.growth;
        let (mut rest, mut failed) = (&self.pile.extents[..], false);
        while let Some(first) = rest.first() {
            // A bucket cut in two has its states made twice, so it is tried whole if it may fit.
            let bucket =
                weight(&rest[..rest.partition_point(|extent| extent.bucket == first.bucket)]);
            let least = if failed { 0 } else { bucket.min(self.room / 2) };
            let piece =
                &rest[..fitting(rest, least.max((self.room as f64 / (1.0 + growth)) as u64))];
            let loaded = self.pile.load(piece, run).map_err(stop);
            // Each thread needs its own room to work in.
            let grain = if failed { Layer::ONE_THREAD } else { grain };
            match loaded.and_then(|layer| pass.carry(layer, modulus, grain, run)) {
                Ok((layer, peak)) => {
                    next.add(&layer)?;
                    growth = (0.8 * growth).max(peak as f64 / weight(piece) as f64);
                    (rest, failed) = (&rest[piece.len()..], false);
                }
                Err(Stop::Memory { .. }) if piece.len() > 1 || !failed => {
                    (growth, failed) = (2.0 * growth + 1.0, true)
                }
                Err(stop) => return Err(stop),
            }
        }
        run.meter().note("last scratch file", format_bytes(next.pile.file_bytes()));
        Ok(())
    }

    fn buckets(&self) -> impl Iterator<Item = &[Extent]> {
        self.pile.extents.chunk_by(|a, b| a.bucket == b.bucket)
    }

    /// The layer as pieces of at most `most` bytes each.
    fn pieces<'a>(&'a self, most: u64, run: &'a Run) -> impl Iterator<Item = Result<Layer, Stop>> {
        let mut rest = &self.pile.extents[..];
        std::iter::from_fn(move || {
            let piece = rest.split_off(..fitting(rest, most)).filter(|piece| !piece.is_empty())?;
            Some(self.pile.load(piece, run).map_err(stop))
        })
    }

    pub fn total(&self, run: &Run) -> Result<BigUint, Stop> {
        self.pieces(self.room / 2, run).map(|piece| Ok(piece?.total())).sum()
    }

    /// Meets every piece with every piece.
    pub fn join(&self, complement: &Complement, run: &Run) -> Result<BigUint, Stop> {
        let mut total = BigUint::ZERO;
        for partners in self.pieces(self.room / 2, run) {
            let partners = partners?.merged(run)?;
            for piece in self.pieces(self.room / 4, run) {
                total += complement.join(&piece?, &partners, run)?;
            }
        }
        Ok(total)
    }

    pub fn write(&self, out: &mut dyn Write, run: &Run) -> io::Result<()> {
        self.pieces(self.room / 2, run).try_for_each(|piece| piece?.write(out))
    }
}

fn weight(extents: &[Extent]) -> u64 {
    extents.iter().map(|extent| extent.weight).sum()
}

/// How many of the first `extents` make a piece of at most `most` bytes: whole buckets if one
/// fits, and at least one extent.
fn fitting(extents: &[Extent], most: u64) -> usize {
    let mut sum = 0;
    let fits = |extent: &&Extent| {
        sum += extent.weight;
        sum <= most
    };
    let count = extents.iter().take_while(fits).count();
    let Some(cut) = extents.get(count) else { return count };
    let whole = extents[..count].iter().rposition(|extent| extent.bucket != cut.bucket);
    whole.map_or(count.max(1), |last| last + 1)
}
