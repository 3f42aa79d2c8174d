//! The first half of a step: each decision of each old block becomes an arc to a new block.

use super::shuffle::Shuffle;
use super::{Score, Step, hash};
use crate::search::frontier::layer::{SetName, Sums};
use crate::search::frontier::series::Shift;
use crate::search::frontier::sums::Semiring;
use crate::search::frontier::{Change, Decisions};
use crate::search::run::Reservation;
use crate::search::{Run, Stop};

/// One thread's arcs, by the new part that they lead into. Each is its high part, then two words for
/// its [`Source`], and then its cost if the least is sought, or its shift in a series.
pub(super) struct Outbox {
    pub arcs: Vec<Vec<u64>>,
    /// If any of its old parts was on disk.
    pub shuffle: Option<Shuffle>,
    decisions: Decisions,
    claim: Reservation,
}

/// A source has room for so many parts.
pub(super) const PART_NUMBERS: usize = 1 << 20;

/// The old block of an arc, and what is done to it.
#[derive(Clone, Copy)]
pub(super) struct Source {
    pub set: SetName,
    pub change: Change,
    /// An old part, or after those an outbox's copies.
    pub part: u32,
    /// Its first state among the part's.
    pub start: u32,
}

impl Source {
    #[inline(always)]
    fn pack(self) -> [u64; 2] {
        let place =
            u64::from(self.set.0) << 52 | u64::from(self.part) << 32 | u64::from(self.start);
        [u64::from(self.set.1) << 32 | u64::from(self.change), place]
    }

    #[inline(always)]
    pub fn unpack(what: u64, place: u64) -> Self {
        let set = ((place >> 52) as u16, (what >> 32) as u32);
        Self {
            set,
            change: what as u32,
            part: (place >> 32) as u32 % PART_NUMBERS as u32,
            start: place as u32,
        }
    }
}

impl Step<'_> {
    #[inline(always)]
    fn part_of(&self, hash: u64) -> usize {
        (((hash >> 32) * self.parts as u64) >> 32) as usize
    }

    /// The words of an arc.
    #[inline(always)]
    pub(super) fn arc_words(&self, high_words: usize) -> usize {
        high_words
            + 2
            + usize::from(matches!(self.semiring, Semiring::Least(_)) || self.is_series())
    }

    #[inline(always)]
    pub(super) fn is_series(&self) -> bool {
        matches!(self.score, Some(Score::Series(_)))
    }
}

impl Outbox {
    pub fn new(run: &Run) -> Result<Self, Stop> {
        Ok(Self {
            arcs: Vec::new(),
            shuffle: None,
            decisions: Decisions::default(),
            claim: run.reserve(0)?,
        })
    }

    /// Replaces the arcs with those from some of the old layer's `parts`. It is the outbox of this `number`.
    pub fn post(
        &mut self,
        step: Step,
        number: usize,
        parts: impl Iterator<Item = usize>,
    ) -> Result<(), Stop> {
        self.arcs.resize_with(step.parts, Vec::new);
        self.arcs.iter_mut().for_each(Vec::clear);
        self.claim.resize(self.arcs.iter().map(|arcs| 8 * arcs.capacity() as u64).sum())?;
        for part in parts {
            step.run.check()?;
            let (mut spare, old) = (Vec::new(), &step.old.parts[part]);
            if let Sums::Spilled(..) = old.sums {
                let _loaded = step.run.reserve(8 * (old.states * step.semiring.words()) as u64)?;
                if self.shuffle.is_none() {
                    self.shuffle = Some(Shuffle::new(step.parts, step.run)?);
                }
                let loaded = step.old.sums(part, 0..old.states, &mut spare)?;
                self.post_part(step, part, Some((step.old.parts.len() + number, loaded)))?;
            } else if let (1, None, Semiring::Exact(_) | Semiring::Modulo(_)) =
                (step.old.words, step.score, step.semiring)
            {
                self.post_plainly(step, part)?;
            } else {
                self.post_part(step, part, None)?;
            }
        }
        Ok(())
    }

    /// As `post_part` for a count in memory whose high parts are one word.
    fn post_plainly(&mut self, step: Step, part: usize) -> Result<(), Stop> {
        for block in step.old.blocks_of(part) {
            self.decisions.of(step.description, step.old.level, block.high)?;
            for (_, high, change) in self.decisions.iter(1) {
                let arcs = &mut self.arcs[step.part_of(hash(high))];
                make_room(arcs, 3, &mut self.claim)?;
                let (part, start) = (part as u32, block.states.start as u32);
                let [what, place] = Source { set: block.set, change, part, start }.pack();
                arcs.extend_from_slice(&[high[0], what, place]);
            }
        }
        Ok(())
    }

    /// If the part was `loaded` from disk, its arcs refer to copies, which go by that number.
    #[inline(never)]
    fn post_part(
        &mut self,
        step: Step,
        part: usize,
        loaded: Option<(usize, &[u64])>,
    ) -> Result<(), Stop> {
        let Step { description, old, semiring, .. } = step;
        let (level, own) = (old.level, old.words - usize::from(step.score.is_some()));
        let is_last = level == description.levels();
        let size = |choice| if is_last { 0 } else { description.size(level, choice) as u64 };
        let cost = |choice| if is_last { 0 } else { description.cost(level, choice) };
        for block in old.blocks_of(part) {
            self.decisions.of(description, level, &block.high[..own])?;
            for (choice, high, change) in self.decisions.iter(own) {
                let (score, last_word) = match (step.score, semiring) {
                    (None, Semiring::Least(sign)) => (None, Some((sign * cost(choice)) as u64)),
                    (None, _) => (None, None),
                    (Some(Score::Cost), _) => {
                        (Some(block.high[own].wrapping_add_signed(cost(choice))), None)
                    }
                    (Some(Score::Size), _) => (Some(block.high[own] + size(choice)), None),
                    (Some(Score::Series(most)), _) => {
                        let more = block.high[own] + size(choice);
                        let Some(shift) = Shift::new(block.span, more, most) else { continue };
                        (Some(more % 2), Some(shift.pack()))
                    }
                };
                let to = step.part_of(score.map_or(hash(high), |score| hash(&[hash(high), score])));
                let (mut part, mut start, words) = (part, block.states.start, semiring.words());
                if let (Some((copies, loaded)), Some(shuffle)) = (loaded, &mut self.shuffle) {
                    let sums = &loaded[start * words..block.states.end * words];
                    (part, start) = (copies, shuffle.send(to, sums)? / words);
                }
                let start = u32::try_from(start).map_err(|_| super::too_large())?;
                let source = Source { set: block.set, change, part: part as u32, start }.pack();
                let arcs = &mut self.arcs[to];
                make_room(arcs, old.words + 3, &mut self.claim)?;
                high.iter()
                    .chain(&score)
                    .chain(&source)
                    .chain(&last_word)
                    .for_each(|&word| arcs.push(word));
            }
        }
        Ok(())
    }
}

#[inline(always)]
fn make_room(arcs: &mut Vec<u64>, words: usize, claim: &mut Reservation) -> Result<(), Stop> {
    if arcs.capacity() - arcs.len() < words { grow(arcs, words, claim) } else { Ok(()) }
}

#[cold]
fn grow(arcs: &mut Vec<u64>, words: usize, claim: &mut Reservation) -> Result<(), Stop> {
    let more = (arcs.capacity() / 4).max(16 * words);
    claim.resize(claim.bytes() + 8 * more as u64)?;
    arcs.reserve_exact(arcs.capacity() - arcs.len() + more);
    Ok(())
}
