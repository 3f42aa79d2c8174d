//! A layer too large for memory.
//!
//! Steps are linear, so a layer may be cut into any pieces, stepped piece by piece and added up.
//! If the cut follows high items that the next several stages do not touch, the pieces never meet,
//! and each goes through all those stages in memory. So a *pass* reads and writes the disk once
//! for many stages. A poor cut costs time and never correctness.

mod pile;

use std::io::{self, Write};

use num_bigint::BigUint;
use pile::{Extent, Pile, stop};

use super::balance::{self, Side};
use super::front::Course;
use super::join::Complement;
use super::layer::{Layer, Size};
use super::layout::Layout;
use super::plan::{Island, Plan, power_of_two};
use super::step::Step;
use crate::search::run::format_bytes;
use crate::search::{Run, Stop};

/// A pass ends before its pieces are expected to grow by more than this many bits of entropy.
const MOST_GROWTH_BITS: f32 = 2.0;
const MOST_STAGES: u32 = 64;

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
    /// of the `free` memory for buffers and the allocator's waste.
    pub fn new(
        island: &Island,
        plan: &Plan,
        course: &Course,
        weight: u64,
        free: u64,
        run: &Run,
    ) -> Result<Self, Stop> {
        Self::with_caution(island, plan, course, weight, free / 4 * 3, 0, run)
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
        let bits = 3 * pieces.ilog2() / 2 + 1 + caution;
        let (mask, until) = untouched(island, plan, course.stage, &course.layout, bits);
        Ok(Self { pile: Pile::new(mask, 4 * pieces, run)?, until, room, caution })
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
        // Every piece takes the same steps; each stage's course is kept for finding dead states.
        let (mut course, mut steps) = (course.clone(), Vec::new());
        let entropy = |stage: u32| plan.entropy[stage.saturating_sub(1) as usize];
        let (first, mut rise) = (entropy(course.stage), 0.0);
        while course.stage < self.until {
            steps.push((course.next_stage(island, plan, self.size()), Some(course.clone())));
            rise = f32::max(rise, entropy(course.stage) - first);
        }
        let mut growth = 1.2 * power_of_two(rise.clamp(0.0, 8.0).into());
        let crowded = self.buckets().any(|bucket| 4 * weight(bucket) > self.room);
        if crowded && steps.len() == 1 {
            steps.extend(course.shift(island, Side::High).map(|step| (step, None)));
        }
        if balance::wanting(island, self.size()) == Some(Side::High) {
            steps.extend(course.shift(island, Side::High).map(|step| (step, None)));
        }
        let expected = (self.pile.weight() as f64 * growth) as u64;
        let caution = if crowded { self.caution + 1 } else { self.caution };
        let mut next =
            Self::with_caution(island, plan, &course, expected, self.room, caution, run)?;

        let mut rest = &self.pile.extents[..];
        while !rest.is_empty() {
            let piece = &rest[..fitting(rest, (self.room as f64 / (0.6 + growth)) as u64)];
            match self.advance(piece, &mut steps, island, plan, modulus, run) {
                Ok((layer, peak)) => {
                    next.add(&layer)?;
                    growth = (growth / 2.0).max(peak as f64 / weight(piece) as f64);
                    rest = &rest[piece.len()..];
                }
                Err(Stop::Memory { .. }) if piece.len() > 1 => growth = 2.0 * growth + 1.0,
                Err(stop) => return Err(stop),
            }
        }
        run.meter().note("last scratch file", format_bytes(next.pile.file_bytes()));
        Ok((course, next))
    }

    /// What the steps make of a piece, and its most bytes on the way.
    fn advance(
        &self,
        piece: &[Extent],
        steps: &mut [(Step, Option<Course>)],
        island: &Island,
        plan: &Plan,
        modulus: Option<u64>,
        run: &Run,
    ) -> Result<(Layer, u64), Stop> {
        let mut layer = self.pile.load(piece, run).map_err(stop)?;
        let mut peak = layer.bytes();
        for (step, course) in steps {
            let mut dead = Vec::new();
            if let Some(course) = course {
                run.spend(layer.size.states)?;
                dead = course.dead(island, plan, &layer, step);
            }
            layer = layer.advance(step, &dead, island.tuning.grain, run)?;
            layer.reduce(modulus);
            peak = peak.max(layer.bytes());
        }
        Ok((layer, peak))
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

/// The high bits that no stage from `stage` touches, up to the stage returned. That is as late as
/// leaves `bits` of them, and at least one stage on.
fn untouched(
    island: &Island,
    plan: &Plan,
    stage: u32,
    layout: &Layout,
    bits: u32,
) -> (Vec<u64>, u32) {
    let mut mask = vec![0; layout.words()];
    layout.fields().iter().for_each(|(_, field)| mask[field.word] |= field.mask());
    let first = plan.entropy[stage.saturating_sub(1) as usize];
    let mut until = stage;
    while until < plan.stage_count().min(stage + MOST_STAGES) {
        let mut narrower = mask.clone();
        let held = plan.options[until].iter().flat_map(|&option| island.items(option));
        for at in
            held.chain(plan.leaving[until].iter().copied()).filter_map(|item| layout.position(item))
        {
            let (_, field) = layout.fields()[at];
            narrower[field.word] &= !field.mask();
        }
        let left: u32 = narrower[1..].iter().map(|word| word.count_ones()).sum();
        if until > stage && (left < bits || plan.entropy[until as usize] > first + MOST_GROWTH_BITS)
        {
            break;
        }
        (mask, until) = (narrower, until + 1);
    }
    (mask.split_off(1), until)
}
