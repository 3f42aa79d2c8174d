//! What changes do to sets of low parts, worked out once and kept by each thread.
//!
//! An old block's *image* is what a change makes of its set. A new block's set is the *union* of the
//! images that lead to it. Sets are known here by their contents, so plans serve from step to step.

use rustc_hash::FxHashMap;

use super::layer::{Layer, SetName, SetTable, find_set};
use super::sums::Targets;
use super::{Change, DEAD, Description, KEEP, apply};
use crate::search::run::Reservation;
use crate::search::{Rows, Run, Stop};

/// For pairs or places: none are needed.
pub(super) const SAME: u32 = u32::MAX;
const NO_ROW: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(super) struct Image {
    pub set: u32,
    /// A row of the pairs.
    pub pairs: u32,
    /// The states of the old block.
    pub sources: u32,
}

pub(super) struct Plans {
    sets: Rows<u64>,
    by_digest: FxHashMap<u64, u32>,
    pairs: Rows<[u32; 2]>,
    places: Rows<u32>,
    /// `None` if it is empty.
    images: FxHashMap<(u32, Change), Option<Image>>,
    /// By the sets that are joined: their union, and the first of their rows of places.
    unions: FxHashMap<Box<[u32]>, (u32, u32)>,
    /// The images again, by the old layer's names for its sets.
    of_the_layer: FxHashMap<(u64, Change), Option<Image>>,
    /// Each set's row in the new layer's table.
    exported: Vec<u32>,
    changed: Vec<u64>,
    sorted: Vec<u128>,
    claim: Reservation,
}

impl Plans {
    pub fn new(run: &Run) -> Result<Self, Stop> {
        let (by_digest, images, unions, of_the_layer, exported, changed, sorted) =
            Default::default();
        let (sets, pairs, places, claim) = (Rows::new(), Rows::new(), Rows::new(), run.reserve(0)?);
        Ok(Self {
            sets,
            by_digest,
            pairs,
            places,
            images,
            unions,
            of_the_layer,
            exported,
            changed,
            sorted,
            claim,
        })
    }

    /// With room for every list to have doubled.
    pub fn bytes(&self) -> u64 {
        let values = 8 * (self.sets.total() + self.pairs.total()) + 4 * self.places.total();
        let rows = 32 * (self.sets.len() + self.places.len() + self.unions.len());
        2 * (values + rows + 40 * (self.images.len() + self.of_the_layer.len())) as u64
    }

    /// Forgets them all, and keeps their memory.
    pub fn clear(&mut self) {
        self.sets.clear();
        self.by_digest.clear();
        self.pairs.clear();
        self.places.clear();
        self.images.clear();
        self.unions.clear();
        self.exported.clear();
        self.of_the_layer.clear();
    }

    /// Forgets the names that the last step's layers had for the sets.
    pub fn begin_step(&mut self) {
        self.of_the_layer.clear();
        self.exported.fill(NO_ROW);
    }

    #[inline]
    pub fn image(
        &mut self,
        description: &dyn Description,
        old: &Layer,
        set: SetName,
        change: Change,
    ) -> Result<Option<Image>, Stop> {
        let key = (u64::from(set.0) << 32 | u64::from(set.1), change);
        if let Some(&image) = self.of_the_layer.get(&key) {
            return Ok(image);
        }
        let image = self.image_of(description, old.set(set), change)?;
        self.of_the_layer.insert(key, image);
        Ok(image)
    }

    #[inline(never)]
    fn image_of(
        &mut self,
        description: &dyn Description,
        lows: &[u64],
        change: Change,
    ) -> Result<Option<Image>, Stop> {
        self.claim.grow_to(self.bytes() + 96 * lows.len() as u64)?;
        let (source, sources) = (self.intern(lows), lows.len() as u32);
        if change == KEEP {
            return Ok(Some(Image { set: source, pairs: SAME, sources }));
        }
        if let Some(&image) = self.images.get(&(source, change)) {
            return Ok(image);
        }
        let mut changed = std::mem::take(&mut self.changed);
        apply(description, change, lows, &mut changed);
        let alive = changed.iter().zip(0u32..).filter(|&(&low, _)| low != DEAD);
        self.sorted.clear();
        self.sorted.extend(alive.map(|(&low, from)| u128::from(low) << 64 | u128::from(from)));
        self.sorted.sort_unstable();
        changed.clear();
        self.pairs.push(self.sorted.iter().map(|&entry| {
            let low = (entry >> 64) as u64;
            if changed.last() != Some(&low) {
                changed.push(low);
            }
            [entry as u32, changed.len() as u32 - 1]
        }));
        let pairs = self.pairs.len() as u32 - 1;
        let image =
            (!changed.is_empty()).then(|| Image { set: self.intern(&changed), pairs, sources });
        self.changed = changed;
        self.images.insert((source, change), image);
        Ok(image)
    }

    /// The union of several `sets`, which are sorted. The places of each in it are in consecutive
    /// rows, of which this gives the first.
    pub fn union(&mut self, sets: &[u32]) -> Result<(u32, u32), Stop> {
        if let Some(&union) = self.unions.get(sets) {
            return Ok(union);
        }
        let total: usize = sets.iter().map(|&set| self.sets[set].len()).sum();
        self.claim.grow_to(self.bytes() + 64 * total as u64)?;
        let mut all = std::mem::take(&mut self.changed);
        all.clear();
        sets.iter().for_each(|&set| merge_into(&mut all, &self.sets[set]));
        let union = (self.intern(&all), self.places.len() as u32);
        for &set in sets {
            let mut place = 0;
            self.places.push(self.sets[set].iter().map(|&low| {
                place += all[place..].iter().take_while(|&&other| other < low).count();
                place as u32
            }));
        }
        self.changed = all;
        self.unions.insert(sets.into(), union);
        Ok(union)
    }

    #[inline]
    pub fn states(&self, set: u32) -> usize {
        self.sets[set].len()
    }

    #[inline(always)]
    pub fn targets(&self, pairs: u32, places: u32) -> Targets<'_> {
        Targets {
            pairs: (pairs != SAME).then(|| &self.pairs[pairs]),
            places: (places != SAME).then(|| &self.places[places]),
        }
    }

    /// The set's row in the new layer's `table`.
    #[inline]
    pub fn export(&mut self, set: u32, table: &mut SetTable) -> Result<u32, Stop> {
        if self.exported[set as usize] == NO_ROW {
            self.exported[set as usize] = table.push(&self.sets[set])?;
        }
        Ok(self.exported[set as usize])
    }

    fn intern(&mut self, lows: &[u64]) -> u32 {
        find_set(&self.sets, &mut self.by_digest, lows).unwrap_or_else(|| {
            self.sets.push(lows.iter().copied());
            self.exported.push(NO_ROW);
            self.sets.len() as u32 - 1
        })
    }
}

/// Adds the sorted `more` to the sorted `all`, which keeps no value twice.
fn merge_into(all: &mut Vec<u64>, more: &[u64]) {
    let (mut own, mut other) = (all.len(), more.len());
    all.resize(own + other, 0);
    while own > 0 && other > 0 {
        let is_own = all[own - 1] > more[other - 1];
        all[own + other - 1] = all[own - 1].max(more[other - 1]);
        (own, other) = (own - usize::from(is_own), other - usize::from(!is_own));
    }
    all[..other].copy_from_slice(&more[..other]);
    all.dedup();
}
