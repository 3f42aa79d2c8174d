//! The layers of all levels, for a walk from the last to the first.
//!
//! As many are kept as fit in a share of the memory. The others are made again from the nearest kept.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::count::totals;
use super::layer::Layer;
use super::step::Stepper;
use super::sums::Semiring;
use super::{Decisions, Description, apply};
use crate::search::run::{Reservation, Threshold};
use crate::search::sort::SharedSort;
use crate::search::{Rows, Run, Stop};

/// The most memory of the kept layers, unless they are so large that `FEWEST` take more.
const KEPT_BYTES: Threshold<u64> = Threshold { full: 1 << 30, miniature: 0 };
const FEWEST: Threshold<u64> = Threshold { full: 32, miniature: 3 };

pub(super) struct History<'a> {
    pub description: &'a dyn Description,
    stepper: Stepper<'a>,
    /// Level 0 is always among them.
    kept: BTreeMap<usize, Layer>,
    bytes: u64,
    largest: u64,
    /// The most that the run can spare.
    room: u64,
    run: &'a Run,
}

/// The states that lead to some others. A state is its high part, and then its low part.
pub(super) struct Predecessors {
    pub states: Rows<u64>,
    /// What each of them carries.
    pub sums: Rows<u64>,
    /// For each of the others: a state and a choice, in an order that depends on the problem alone.
    pub arcs: Vec<Vec<[u32; 2]>>,
    _claim: Reservation,
}

impl<'a> History<'a> {
    pub fn new(
        description: &'a dyn Description,
        semiring: Semiring,
        run: &'a Run,
    ) -> Result<Self, Stop> {
        let kept = [(0, Layer::first(description, semiring, false, run)?)].into();
        let (stepper, room) = (Stepper::new(description, None, run), run.memory_left() / 3);
        Ok(Self { description, stepper, kept, bytes: 0, largest: 0, room, run })
    }

    /// What the state of all answers carries, if there is any.
    pub fn total(&mut self) -> Result<Option<BigUint>, Stop> {
        let run = self.run;
        Ok(totals(self.layer(self.description.levels() + 1)?, run)?.into_values().next())
    }

    /// The state of all answers.
    pub fn end(&self) -> Vec<u64> {
        vec![0; self.kept[&0].words + 1]
    }

    fn layer(&mut self, level: usize) -> Result<&Layer, Stop> {
        while let Some((&below, old)) = self.kept.range(..=level).next_back()
            && below < level
        {
            let new = self.stepper.step(old)?;
            if new.bytes() > 0 && below + 1 == self.kept.len() {
                self.run.meter().set_fraction(self.description.progress(below));
            }
            self.run.spend(new.states() as u64)?;
            (self.bytes, self.largest) = (self.bytes + new.bytes(), self.largest.max(new.bytes()));
            self.kept.insert(below + 1, new);
            self.thin_out(below + 1);
        }
        Ok(&self.kept[&level])
    }

    /// Makes room: first by the layers after the `newest`, then by every other one before it.
    fn thin_out(&mut self, newest: usize) {
        let scale = self.run.scale();
        let most = KEPT_BYTES.at(scale).max(FEWEST.at(scale) * self.largest).min(self.room);
        let mut stride = 1;
        while self.bytes > most && self.kept.len() > 2 {
            let mut dropped = 0..;
            self.kept.retain(|&level, _| match stride {
                1 => level <= newest,
                _ => level == newest || dropped.next().is_some_and(|at| at % 2 == 0),
            });
            self.bytes = self.kept.values().map(Layer::bytes).sum();
            stride = 2;
        }
    }

    /// The states of `level` that lead to each of the `wanted`, which all differ.
    pub fn predecessors(&mut self, level: usize, wanted: &[&[u64]]) -> Result<Predecessors, Stop> {
        let (description, run) = (self.description, self.run);
        let layer = self.layer(level)?;
        let (words, limbs) = (layer.words, layer.semiring.words());
        let mut claim = run.reserve(160 * wanted.len() as u64)?;
        // Each wanted high part has a number, and with a low part that gives the state's.
        let (mut highs, mut places) = (FxHashMap::<&[u64], u32>::default(), FxHashMap::default());
        for (state, place) in wanted.iter().zip(0u32..) {
            places.insert((state[words], *highs.entry(&state[..words]).or_insert(place)), place);
        }
        let (mut states, mut sums, mut arcs) =
            (Rows::new(), Rows::new(), vec![Vec::new(); wanted.len()]);
        let (mut decisions, mut changed, mut spare) =
            (Decisions::default(), Vec::new(), Vec::new());
        let (mut numbers, mut bytes) = (Vec::new(), claim.bytes());
        for block in layer.blocks() {
            if block.states.start == 0 {
                run.check()?;
            }
            decisions.of(description, level, block.high)?;
            numbers.clear();
            for (choice, high, change) in decisions.iter(words) {
                let Some(&high) = highs.get(high) else { continue };
                apply(description, change, block.lows, &mut changed);
                numbers.resize(block.lows.len(), None);
                for (at, &low) in changed.iter().enumerate() {
                    let Some(&place) = places.get(&(low, high)) else { continue };
                    bytes += 32 + 16 * (words + limbs + 3) as u64;
                    claim.grow_to(bytes)?;
                    if numbers[at].is_none() {
                        let state = block.states.start + at;
                        sums.push(
                            layer.sums(block.part, state..state + 1, &mut spare)?.iter().copied(),
                        );
                        states.push(block.high.iter().copied().chain([block.lows[at]]));
                    }
                    let number = *numbers[at].get_or_insert(states.len() as u32 - 1);
                    arcs[place as usize].push([number, choice]);
                }
            }
        }
        for arcs in arcs.iter_mut().filter(|arcs| arcs.len() > 1) {
            arcs.shared_sort_by(|a, b| (a[1], &states[a[0]]).cmp(&(b[1], &states[b[0]])));
        }
        run.spend(layer.block_count() as u64)?;
        Ok(Predecessors { states, sums, arcs, _claim: claim })
    }
}
