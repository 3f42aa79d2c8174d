//! A layer too large for memory. It is read and written once for each pass of several stages.

mod pile;
mod portions;

use std::cmp::Reverse;
use std::io::{self, Write};

use num_bigint::BigUint;
use pile::{Extent, Pile, stop};
use portions::{Portions, fitting, weight};

use super::balance::{self, Side};
use super::front::Course;
use super::join::Complement;
use super::layer::{Layer, Size};
use super::pass::{Cut, Pass};
use super::plan::{Island, Plan};
use crate::search::run::format_bytes;
use crate::search::{Run, Stop};

/// The bits of a frontier may be far from even, which only the first buckets will show.
const FIRST_CAUTION: u32 = 3;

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
    /// of the `free` memory for pieces that grow more than expected.
    pub fn new(
        island: &Island,
        plan: &Plan,
        course: &Course,
        weight: u64,
        free: u64,
        run: &Run,
    ) -> Result<Self, Stop> {
        let room = free / 8 * 7;
        Self::with_caution(island, plan, course, weight, room, FIRST_CAUTION, run)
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
        Ok(Self { pile: Pile::new(mask, 16 * pieces as usize, run)?, until, room, caution })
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
        // The heaviest first, so that a pass that is too long fails before much is done.
        let mut buckets: Vec<&[Extent]> = self.buckets().collect();
        buckets.sort_by_cached_key(|bucket| Reverse(weight(bucket)));
        let fullest = buckets.first().map_or(0, |bucket| weight(bucket));
        let extents = buckets.concat();
        let crowded = 3 * fullest > self.room;
        let caution = match crowded {
            true => self.caution + 1,
            false => self.caution.saturating_sub((8 * fullest < self.room).into()),
        };
        let mut stages = self.until - course.stage;
        let mut split =
            (crowded && stages == 1) || balance::wanting(island, self.size()) == Some(Side::High);
        let mut last_stop = None;
        // Where a bucket outgrows memory, go less far and make the blocks smaller.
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
            let carry = |piece: &[Extent], grain| {
                pass.carry(self.pile.load(piece, run).map_err(stop)?, modulus, grain, run)
            };
            let mut portions = Portions::new(&extents, self.room, pass.growth, stages <= 1);
            match next.fill(&mut portions, carry, island.tuning.grain, run) {
                Ok(()) => return Ok((pass.course, next)),
                Err(stop @ Stop::Memory { .. }) if stages > 0 => {
                    (stages, split, last_stop) = (stages / 2, true, Some(stop));
                }
                Err(stop) => return Err(stop),
            }
        }
    }

    /// Adds what `carry` makes of each portion.
    fn fill(
        &mut self,
        portions: &mut Portions,
        carry: impl Fn(&[Extent], usize) -> Result<(Layer, u64), Stop>,
        mut grain: usize,
        run: &Run,
    ) -> Result<(), Stop> {
        while let Some(piece) = portions.next() {
            match carry(piece, grain) {
                Ok((layer, peak)) => {
                    self.add(&layer)?;
                    portions.finish(piece, peak);
                }
                Err(Stop::Memory { .. }) if portions.shrink(piece) => {}
                // Each thread needs its own room to work in.
                Err(Stop::Memory { .. }) if portions.may_split && grain != Layer::ONE_THREAD => {
                    grain = Layer::ONE_THREAD;
                }
                Err(stop) => return Err(stop),
            }
        }
        run.meter().note("last scratch file", format_bytes(self.pile.file_bytes()));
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
