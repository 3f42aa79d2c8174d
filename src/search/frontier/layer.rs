//! The states of one level, in parts that each fit a processor's cache.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::Description;
use super::series::Span;
use super::store::Buffer;
use super::sums::Semiring;
use crate::search::run::{Reservation, Scratch};
use crate::search::{Rows, Run, Stop};

pub(super) struct Layer {
    /// The level of its next choice.
    pub level: usize,
    /// The words of a high part.
    pub words: usize,
    pub semiring: Semiring,
    pub parts: Vec<Part>,
    /// A table of sets for each thread that made the layer.
    pub tables: Vec<SetTable>,
}

/// Sets of low parts, each sorted.
pub(super) struct SetTable {
    pub sets: Rows<u64>,
    pub claim: Reservation,
}

/// Some blocks. Their sums follow each other, and a block's are in the order of its set.
pub(super) struct Part {
    pub highs: Vec<u64>,
    /// Each block's set, as a row of the table.
    pub sets: Vec<u32>,
    pub table: usize,
    /// Each block's lanes, if it is a series.
    pub spans: Vec<Span>,
    pub states: usize,
    pub sums: Sums,
    pub claim: Reservation,
}

pub(super) enum Sums {
    Held(Buffer),
    /// From this byte of a scratch file.
    Spilled(Arc<Scratch>, u64),
}

#[derive(Clone)]
pub(super) struct Block<'a> {
    pub high: &'a [u64],
    pub lows: &'a [u64],
    /// Equal in one layer only for equal `lows`.
    pub set: SetName,
    pub span: Span,
    pub part: usize,
    /// Its states among the part's.
    pub states: Range<usize>,
}

/// A table, and a row of it.
pub(super) type SetName = (u16, u32);

impl Layer {
    /// The layer of level 0. With `is_scored`, a high part ends in one more word.
    pub fn first(
        description: &dyn Description,
        semiring: Semiring,
        is_scored: bool,
        run: &Run,
    ) -> Result<Self, Stop> {
        let ((mut highs, low), mut sets) = (description.start(), Rows::new());
        highs.extend(is_scored.then_some(0));
        sets.push([low]);
        let (words, mut sums) = (highs.len(), Buffer::new(1, run)?);
        sums.words.push(semiring.one());
        let (sums, claim) = (Sums::Held(sums), run.reserve(0)?);
        let parts = vec![Part {
            highs,
            sets: vec![0],
            table: 0,
            spans: Vec::new(),
            states: 1,
            sums,
            claim,
        }];
        let tables = vec![SetTable { sets, claim: run.reserve(0)? }];
        Ok(Self { level: 0, words, semiring, parts, tables })
    }

    /// A layer of the same level with no state, whose sums have so many `words`.
    pub fn emptied(&self, words: usize) -> Self {
        let semiring = if let Semiring::Exact(_) = self.semiring {
            Semiring::Exact(words)
        } else {
            self.semiring
        };
        Self { semiring, parts: Vec::new(), tables: Vec::new(), ..*self }
    }

    pub fn states(&self) -> usize {
        self.parts.iter().map(|part| part.states).sum()
    }

    pub fn block_count(&self) -> usize {
        self.parts.iter().map(|part| part.sets.len()).sum()
    }

    /// Its memory.
    pub fn bytes(&self) -> u64 {
        let held = |part: &Part| match &part.sums {
            Sums::Held(buffer) => buffer.claim.bytes(),
            Sums::Spilled(..) => 0,
        };
        let parts = self.parts.iter().map(|part| part.claim.bytes() + held(part));
        parts.chain(self.tables.iter().map(|table| table.claim.bytes())).sum()
    }

    #[inline]
    pub fn blocks_of(&self, part: usize) -> impl Iterator<Item = Block<'_>> {
        let Part { highs, sets, table, spans, .. } = &self.parts[part];
        let (rows, mut spans, mut end) = (&self.tables[*table].sets, spans.iter(), 0);
        highs.chunks_exact(self.words).zip(sets).map(move |(high, &set)| {
            let (lows, span, start) = (&rows[set], spans.next().copied().unwrap_or(Span::ONE), end);
            end += lows.len() * span.lanes as usize;
            Block { high, lows, set: (*table as u16, set), span, part, states: start..end }
        })
    }

    pub fn blocks(&self) -> impl Iterator<Item = Block<'_>> {
        (0..self.parts.len()).flat_map(|part| self.blocks_of(part))
    }

    pub fn set(&self, (table, row): SetName) -> &[u64] {
        &self.tables[usize::from(table)].sets[row]
    }

    /// The sums of some of a part's `states`. `spare` holds them if they have to be loaded.
    pub fn sums<'a>(
        &'a self,
        part: usize,
        states: Range<usize>,
        spare: &'a mut Vec<u64>,
    ) -> Result<&'a [u64], Stop> {
        self.parts[part].sums.read(states, [self.semiring.words(); 2], spare)
    }
}

impl Sums {
    /// Those of some `states`, which have `own` words each, in `words` words each.
    #[inline(always)]
    pub fn read<'a>(
        &'a self,
        states: Range<usize>,
        [own, words]: [usize; 2],
        spare: &'a mut Vec<u64>,
    ) -> Result<&'a [u64], Stop> {
        match self {
            Self::Held(held) if words == own => {
                Ok(&held.words[states.start * own..states.end * own])
            }
            _ => self.load(states, [own, words], spare).map(|()| &spare[..]),
        }
    }

    #[inline(never)]
    fn load(
        &self,
        states: Range<usize>,
        [own, words]: [usize; 2],
        out: &mut Vec<u64>,
    ) -> Result<(), Stop> {
        out.resize(states.len() * words, 0);
        let narrow = &mut out[..states.len() * own];
        match self {
            Self::Held(held) => {
                narrow.copy_from_slice(&held.words[states.start * own..states.end * own])
            }
            Self::Spilled(file, at) => {
                file.read(at + 8 * (states.start * own) as u64, bytemuck::cast_slice_mut(narrow))?
            }
        }
        for state in (0..states.len()).rev().take_while(|_| words > own) {
            out.copy_within(state * own..(state + 1) * own, state * words);
            out[state * words + own..(state + 1) * words].fill(0);
        }
        Ok(())
    }
}

impl Part {
    /// What a part of so many blocks claims, beside its sums.
    pub fn bytes(blocks: usize, words: usize) -> u64 {
        (768 + blocks * (8 * words + 4 + if words > 1 { 16 } else { 0 })) as u64
    }
}

impl SetTable {
    pub fn new(run: &Run) -> Result<Self, Stop> {
        Ok(Self { sets: Rows::new(), claim: run.reserve(0)? })
    }

    pub fn push(&mut self, lows: &[u64]) -> Result<u32, Stop> {
        self.claim.grow_to(16 * (self.sets.total() + lows.len() + self.sets.len()) as u64)?;
        self.sets.push(lows.iter().copied());
        Ok(self.sets.len() as u32 - 1)
    }
}

/// The row of `sets` that holds `lows`. If there is none, the caller must push them as the next.
///
/// Two sets with one digest are only kept apart, at the cost of some planning.
pub(super) fn find_set(
    sets: &Rows<u64>,
    by_digest: &mut FxHashMap<u64, u32>,
    lows: &[u64],
) -> Option<u32> {
    let fresh = sets.len() as u32;
    let known = *by_digest.entry(xxh3_64(bytemuck::cast_slice(lows))).or_insert(fresh);
    (known != fresh && sets[known] == *lows).then_some(known)
}
