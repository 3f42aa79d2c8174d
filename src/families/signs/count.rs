//! Counts by one climb, which keeps only the states that wait for the next two levels.
//!
//! Invariant: every way to place the levels so far is counted in one waiting state. Climbing uses
//! up slack, so the states with the most slack have all their ways.

use std::collections::BTreeMap;
use std::collections::hash_map::Entry;
use std::io::{self, Read, Write};

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::bounds::Bounds;
use super::climb::{Windows, climb, place, tied_across};
use crate::families::pace::Pace;
use crate::search::run::wire::{ReadWire, WriteWire, nonsense};
use crate::search::run::{Fingerprint, Reservation, Slot};
use crate::search::{Run, Stop};

pub(super) fn count(bounds: &Bounds, run: &Run) -> Result<BigUint, Stop> {
    let job = || {
        let ends = bounds.ranges().iter().flat_map(|range| [range.low, range.high]);
        let levels = bounds.levels().iter().map(|&level| level as u64);
        Fingerprint::new("climb").numbers(levels).numbers(ends.map(i64::cast_unsigned))
    };
    run.resumable(job, |slot| climb_all(bounds, slot, run))
}

fn climb_all(bounds: &Bounds, slot: &Slot, run: &Run) -> Result<BigUint, Stop> {
    let closure = bounds.closure(run)?;
    let (mut now, mut next) = (Layer::new(run)?, Layer::new(run)?);
    let saved = slot.load(|file| {
        let level = file.read_number()? as usize;
        if !(1..bounds.level_count()).contains(&level) {
            return Err(nonsense());
        }
        now.read(file, tied_across(bounds, level - 1).len())?;
        next.read(file, tied_across(bounds, level).len())?;
        Ok(level)
    })?;
    if saved.is_none() {
        now.add(place(&closure, 0, &[], &[], &tied_across(bounds, 0)).1, &1u32.into())?;
    }
    // The states of one slack cannot be saved halfway.
    let patient = if slot.is_kept() { run.uninterrupted() } else { run.clone() };
    let mut pace = Pace::new(&patient);
    for level in saved.unwrap_or(1)..bounds.level_count() {
        let (waiting, later) = (tied_across(bounds, level - 1), tied_across(bounds, level));
        run.meter().set_fraction((level - 1) as f64 / bounds.level_count() as f64);
        while let Some((slack, states)) = now.by_slack.pop_last() {
            let held = states.iter().map(|(windows, ways)| state_bytes(windows, ways)).sum::<u64>();
            for (windows, mut ways) in states {
                pace.spend(1)?;
                if waiting.len() == 1 {
                    // With no other level waiting, every height leads to the same state.
                    ways *= slack as u64 + 1;
                } else if slack > 0 {
                    now.add(climb(&closure, &waiting, &windows), &ways)?;
                }
                next.add(place(&closure, level, &waiting, &windows, &later).1, &ways)?;
            }
            now.bytes = now.bytes.saturating_sub(held);
            if slot.is_due() {
                slot.save(|file| {
                    file.write_number(level as u64)?;
                    now.write(file).and_then(|()| next.write(file))
                })?;
                run.check()?;
            }
        }
        now = std::mem::replace(&mut next, Layer::new(run)?);
    }
    Ok(now.by_slack.into_values().flat_map(FxHashMap::into_values).sum())
}

/// The states that wait for one level, by how far it may still climb, with the ways to reach them.
struct Layer {
    by_slack: BTreeMap<i64, FxHashMap<Windows, BigUint>>,
    bytes: u64,
    claim: Reservation,
}

fn state_bytes(windows: &Windows, ways: &BigUint) -> u64 {
    128 + size_of_val(&**windows) as u64 + ways.bits() / 8
}

impl Layer {
    fn new(run: &Run) -> Result<Self, Stop> {
        Ok(Self { by_slack: BTreeMap::new(), bytes: 0, claim: run.reserve(0)? })
    }

    fn add(&mut self, windows: Windows, ways: &BigUint) -> Result<(), Stop> {
        let slack = windows.first().map_or(0, |next| next.1);
        match self.by_slack.entry(slack).or_default().entry(windows) {
            Entry::Occupied(known) => *known.into_mut() += ways,
            Entry::Vacant(new) => {
                self.bytes += state_bytes(new.key(), ways);
                if self.bytes > self.claim.bytes() {
                    self.claim.resize(self.bytes + self.bytes / 16)?;
                }
                new.insert(ways.clone());
            }
        }
        Ok(())
    }

    fn write(&self, file: &mut dyn Write) -> io::Result<()> {
        file.write_number(self.by_slack.values().map(|states| states.len() as u64).sum())?;
        for (windows, ways) in self.by_slack.values().flatten() {
            let mut ends = windows.iter().flat_map(|&(low, high)| [low, high]);
            ends.try_for_each(|end| file.write_number(end.cast_unsigned()))?;
            file.write_big(ways)?;
        }
        Ok(())
    }

    fn read(&mut self, file: &mut dyn Read, waiting: usize) -> io::Result<()> {
        for _ in 0..file.read_number()? {
            let mut end = || file.read_number().map(u64::cast_signed);
            let windows = (0..waiting).map(|_| Ok((end()?, end()?))).collect::<io::Result<_>>()?;
            self.add(windows, &file.read_big()?)?;
        }
        Ok(())
    }
}
