//! Several stages at once, piece by piece.
//!
//! Steps are linear, so a layer may be cut into any pieces, stepped piece by piece and added up. If
//! the cut follows high items that those stages do not touch, the pieces never meet: each can have
//! a thread and its cache to itself, or wait on disk. A poor cut costs time and never correctness.

use std::sync::OnceLock;

use rayon::prelude::*;

use super::balance::Side;
use super::front::{Course, Front};
use super::layer::{Layer, Pattern, Size};
use super::plan::{Island, Plan, power_of_two};
use super::prune::dead_patterns;
use super::step::Step;
use crate::search::{Run, Stop};

/// A pass ends before its pieces are expected to grow by more than this many bits of entropy.
const MOST_GROWTH_BITS: f32 = 2.0;

/// High bits that no stage before `until` touches.
pub(super) struct Cut {
    pub mask: Vec<u64>,
    pub until: u32,
}

impl Cut {
    /// The cut that lasts longest, from one stage up to `most_stages`, and keeps `bits` bits.
    pub fn new(island: &Island, plan: &Plan, course: &Course, bits: u32, most_stages: u32) -> Self {
        let Course { stage, ref layout, .. } = *course;
        let mut mask = vec![0; layout.words()];
        layout.fields().iter().for_each(|(_, field)| mask[field.word] |= field.mask());
        let highest = plan.entropy_before(stage) + MOST_GROWTH_BITS;
        let mut until = stage;
        while until < plan.stage_count().min(stage + most_stages) {
            let mut narrower = mask.clone();
            let held = plan.options[until].iter().flat_map(|&option| island.items(option));
            for at in held
                .chain(plan.leaving[until].iter().copied())
                .filter_map(|item| layout.position(item))
            {
                let (_, field) = layout.fields()[at];
                narrower[field.word] &= !field.mask();
            }
            let left: u32 = narrower[1..].iter().map(|word| word.count_ones()).sum();
            if until > stage && (left < bits || plan.entropy[until as usize] > highest) {
                break;
            }
            (mask, until) = (narrower, until + 1);
        }
        Self { mask: mask.split_off(1), until }
    }
}

/// The steps that every piece takes.
pub(super) struct Pass<'a> {
    island: &'a Island,
    plan: &'a Plan,
    size: Size,
    legs: Vec<Leg>,
    /// The course after them.
    pub course: Course,
    /// How many times larger a piece is expected to get.
    pub growth: f64,
}

struct Leg {
    step: Step,
    /// The course after it, if it is a stage.
    after: Option<Course>,
    /// Found by the first piece to get here. With equal patterns, pieces keep equal shapes.
    dead: OnceLock<Vec<Pattern>>,
}

impl<'a> Pass<'a> {
    /// The stages from `course` to `until`, for a layer of `size`.
    pub fn new(
        island: &'a Island,
        plan: &'a Plan,
        mut course: Course,
        until: u32,
        size: Size,
    ) -> Self {
        let (first, mut rise, mut legs) = (plan.entropy_before(course.stage), 0.0, Vec::new());
        while course.stage < until {
            let step = course.next_stage(island, plan, size);
            legs.push(Leg { step, after: Some(course.clone()), dead: OnceLock::new() });
            rise = f32::max(rise, plan.entropy_before(course.stage) - first);
        }
        Self {
            island,
            plan,
            size,
            legs,
            course,
            growth: 1.2 * power_of_two(rise.clamp(0.0, 8.0).into()),
        }
    }

    pub fn len(&self) -> usize {
        self.legs.len()
    }

    /// Adds a last step that makes blocks smaller, and says whether there is one.
    pub fn split_blocks(&mut self) -> bool {
        let Some(step) = self.course.shift(self.island, Side::High) else { return false };
        self.legs.push(Leg { step, after: None, dead: OnceLock::new() });
        true
    }

    /// What the steps make of `piece`, and its most bytes on the way.
    pub fn carry(
        &self,
        mut piece: Layer,
        modulus: Option<u64>,
        grain: usize,
        run: &Run,
    ) -> Result<(Layer, u64), Stop> {
        let (mut peak, mut keys_merged) = (piece.bytes(), 0);
        for Leg { step, after, dead } in &self.legs {
            let mut patterns = &[][..];
            if let Some(course) = after.as_ref().filter(|_| piece.size.states > 0) {
                run.spend(piece.size.states)?;
                let learn =
                    || dead_patterns(self.island, self.plan, course, self.size, &piece, step);
                patterns = dead.get_or_init(learn);
            }
            piece = piece.advance(step, patterns, grain, run)?;
            piece.reduce(modulus);
            peak = peak.max(piece.bytes());
            keys_merged += piece.keys_merged;
        }
        piece.keys_merged = keys_merged / self.len().max(1) as u64;
        Ok((piece, peak))
    }
}

impl Front {
    /// Takes one step, or a whole pass where pieces pay.
    pub fn stride(
        self,
        island: &Island,
        plan: &Plan,
        modulus: Option<u64>,
        run: &Run,
    ) -> Result<Self, Stop> {
        // A pass cannot be saved halfway, so it should not take more than some seconds.
        let most_stages = (2_000_000_000 / self.layer.size.states).clamp(3, 64) as u32;
        let pieces = self.pieces(island, run.thread_count());
        let cut = (pieces > 1)
            .then(|| Cut::new(island, plan, &self.course, pieces.ilog2() + 4, most_stages));
        let Some(cut) = cut.filter(|cut| cut.until > self.course.stage + 1) else {
            let mut front = self.advance(island, plan, run)?.0;
            front.layer.reduce(modulus);
            return Ok(front);
        };
        let pass = Pass::new(island, plan, self.course, cut.until, self.layer.size);
        let grain =
            if pieces < run.thread_count() { island.tuning.grain } else { Layer::ONE_THREAD };
        let pieces = self.layer.split(&cut.mask, pieces, run)?;
        let carry = |piece| Ok(pass.carry(piece, modulus, grain, run)?.0);
        let pieces = match run.thread_count() {
            1 => pieces.into_iter().map(carry).collect::<Result<_, Stop>>()?,
            _ => run.pool()?.install(|| {
                pieces.into_par_iter().with_max_len(1).map(carry).collect::<Result<_, _>>()
            })?,
        };
        let layer = Layer::unite(pieces, run)?;
        let mut course = pass.course;
        course.keys_merged = (course.keys_merged + layer.keys_merged) / 2;
        Ok(Self { course, layer })
    }

    /// Enough pieces for each to stay in the cache, and at least one for each thread; but each
    /// repeats the work on shapes, which must stay a small share of the whole.
    fn pieces(&self, island: &Island, threads: usize) -> usize {
        let Self { layer, course } = self;
        let tuning = island.tuning;
        if layer.size.states < 8 * tuning.grain as u64 || course.would_rebalance(island, layer.size)
        {
            return 1;
        }
        let affordable = (tuning.pieces_per_sharing * layer.size.states
            / (100 * course.keys_merged.max(1))) as usize;
        let wanted =
            (layer.bytes().div_ceil(tuning.piece_bytes) as usize).next_multiple_of(threads);
        if affordable < threads {
            affordable.min(threads / 2)
        } else {
            wanted.min(affordable / threads * threads)
        }
    }
}
