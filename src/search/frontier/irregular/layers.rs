//! The forward pass: the states of the lowest level make their decisions, and are dropped.
//!
//! Invariant: every sequence of decisions so far is added up in exactly one waiting state. A state's
//! hash picks its part, so that threads merge into different maps and need no locks.

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::io::{self, Read, Write};

use hashbrown::HashTable;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use super::{Decision, END, Irregular, Level, Sum};
use crate::search::run::wire::{ReadWire, WriteWire};
use crate::search::run::{Reservation, Slot, Threshold};
use crate::search::{Count, Rows, Run, Stop};

/// The states that a thread takes at a time. Fewer than that in all are not worth the threads.
const BATCH: Threshold<usize> = Threshold { full: 512, miniature: 2 };

/// What a map's entry and the allocator add to a state's own words.
const ENTRY_BYTES: u64 = 128;

type State<S> = (Box<[u64]>, S);

/// The sum over all answers. It resumes from `slot`, and saves there.
pub(crate) fn add_up<F: Irregular>(frontier: &F, slot: &Slot, run: &Run) -> Result<F::Sum, Stop> {
    let mut layers = Layers::new(run)?;
    let saved = slot.load(|input| match slot.version() {
        1 => frontier.read_version_1(input, &mut |level, state, sum| layers.put(level, state, sum)),
        _ => layers.read(input),
    })?;
    if saved.is_none() {
        layers.put(0, &[], F::Sum::one())?;
    }
    let (batch, mut total) = (BATCH.at(run.scale()), F::Sum::default());
    while let Some((level, mut states)) = layers.take_lowest() {
        if level == END {
            states.iter().for_each(|(_, sum)| total.add(sum, &Count::ONE, 0));
            break;
        }
        run.meter().set_fraction(frontier.progress(level));
        while !states.is_empty() {
            let rest = states.len().saturating_sub(4 * batch * run.thread_count());
            layers.advance(frontier, level, &states[rest..], batch, run)?;
            let spent = run.spend((states.len() - rest) as u64);
            layers.dropped +=
                states.drain(rest..).map(|(state, sum)| bytes(&state, &sum)).sum::<u64>();
            if slot.is_due() || (slot.is_kept() && spent.is_err()) {
                slot.save(|out| layers.write(out, level, &states))?;
            }
            spent.and_then(|()| layers.claim())?;
        }
    }
    Ok(total)
}

fn bytes(state: &[u64], sum: &impl Sum) -> u64 {
    ENTRY_BYTES + size_of_val(state) as u64 + sum.heap_bytes()
}

/// The states that wait.
struct Layers<S> {
    parts: Vec<Part<S>>,
    /// The bytes of the states that have been dropped.
    dropped: u64,
    claim: Reservation,
}

#[derive(Default)]
struct Part<S> {
    /// Each state is with its hash, so that a table grows without reading the states.
    levels: BTreeMap<Level, HashTable<(u64, State<S>)>>,
    /// The bytes of all the states that it has had.
    added: u64,
}

/// The decisions of a batch that lead into one part, each with its state's hash and the sum that it continues.
struct Outbox<'a, S> {
    states: Rows<u64>,
    steps: Vec<(Level, u64, &'a S, Count, usize)>,
}

impl<S: Sum> Part<S> {
    #[inline]
    fn add(
        &mut self,
        level: Level,
        hash: u64,
        state: &[u64],
        before: &S,
        copies: &Count,
        size: usize,
    ) {
        let layer = self.levels.entry(level).or_default();
        if let Some((_, (_, sum))) = layer.find_mut(hash, |(_, (known, _))| **known == *state) {
            self.added -= sum.heap_bytes();
            sum.add(before, copies, size);
            self.added += sum.heap_bytes();
        } else {
            let mut sum = S::default();
            sum.add(before, copies, size);
            self.added += bytes(state, &sum);
            layer.insert_unique(hash, (hash, (state.into(), sum)), |&(hash, _)| hash);
        }
    }
}

fn part_of(hash: u64, parts: usize) -> usize {
    // A map uses the hash's top and bottom bits, so this takes some from the middle.
    if parts == 1 { 0 } else { (hash >> 36) as u16 as usize % parts }
}

impl<S: Sum> Layers<S> {
    fn new(run: &Run) -> Result<Self, Stop> {
        let parts = (0..run.thread_count()).map(|_| Part::default()).collect();
        Ok(Self { parts, dropped: 0, claim: run.reserve(0)? })
    }

    fn put(&mut self, level: Level, state: &[u64], sum: S) -> Result<(), Stop> {
        let hash = FxBuildHasher.hash_one(state);
        let part = part_of(hash, self.parts.len());
        self.parts[part].add(level, hash, state, &sum, &Count::ONE, 0);
        self.claim()
    }

    fn claim(&mut self) -> Result<(), Stop> {
        self.claim.resize(self.parts.iter().map(|part| part.added).sum::<u64>() - self.dropped)
    }

    fn take_lowest(&mut self) -> Option<(Level, Vec<State<S>>)> {
        let level = *self.parts.iter().filter_map(|part| part.levels.keys().next()).min()?;
        let layers = self.parts.iter_mut().filter_map(|part| part.levels.remove(&level));
        Some((level, layers.flatten().map(|(_, state)| state).collect()))
    }

    /// Adds what follows from `states`.
    fn advance(
        &mut self,
        frontier: &impl Irregular,
        level: Level,
        states: &[State<S>],
        batch: usize,
        run: &Run,
    ) -> Result<(), Stop> {
        let parts = self.parts.len();
        if parts == 1 || states.len() <= batch {
            for (state, sum) in states {
                frontier.decide(level, state, |Decision { level, state, copies, size, .. }| {
                    let hash = FxBuildHasher.hash_one(state);
                    self.parts[part_of(hash, parts)].add(level, hash, state, sum, &copies, size);
                });
            }
            return Ok(());
        }
        let merge = |outboxes: &[Vec<Outbox<S>>], number: usize, part: &mut Part<S>| {
            for Outbox { states, steps } in outboxes.iter().map(|outboxes| &outboxes[number]) {
                for (state, (level, hash, sum, copies, size)) in states.iter().zip(steps) {
                    part.add(*level, *hash, state, sum, copies, *size);
                }
            }
        };
        run.in_parallel(|| {
            let batches = states.par_chunks(batch / 2);
            let outboxes: Vec<_> =
                batches.map(|states| post(frontier, level, states, parts)).collect();
            self.parts.par_iter_mut().enumerate().for_each(|(at, part)| merge(&outboxes, at, part));
        })?;
        Ok(())
    }

    /// Writes the waiting states, and those of `level` that are `left`.
    fn write(&self, out: &mut dyn Write, level: Level, left: &[State<S>]) -> io::Result<()> {
        let layers = self.parts.iter().flat_map(|part| &part.levels);
        let waiting =
            layers.flat_map(|(&level, layer)| layer.iter().map(move |(_, at)| (level, at)));
        let mut all = left.iter().map(|at| (level, at)).chain(waiting);
        out.write_number(all.clone().count() as u64)?;
        all.try_for_each(|(level, (state, sum))| {
            out.write_wide(level)?;
            out.write_numbers(state.iter().copied())?;
            sum.write(out)
        })
    }

    fn read(&mut self, input: &mut dyn Read) -> io::Result<()> {
        for _ in 0..input.read_number()? {
            self.put(input.read_wide()?, &input.read_numbers()?, S::read(input)?)?;
        }
        Ok(())
    }
}

/// The decisions of `states`, sorted by the parts that they lead into.
fn post<'a, S>(
    frontier: &impl Irregular,
    level: Level,
    states: &'a [State<S>],
    parts: usize,
) -> Vec<Outbox<'a, S>> {
    let outbox = |_| Outbox { states: Rows::new(), steps: Vec::new() };
    let mut outboxes: Vec<_> = (0..parts).map(outbox).collect();
    for (state, sum) in states {
        frontier.decide(level, state, |Decision { level, state, copies, size, .. }| {
            let hash = FxBuildHasher.hash_one(state);
            let outbox = &mut outboxes[part_of(hash, parts)];
            outbox.states.push(state.iter().copied());
            outbox.steps.push((level, hash, sum, copies, size));
        });
    }
    outboxes
}
