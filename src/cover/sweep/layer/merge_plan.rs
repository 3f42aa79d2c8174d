//! How to make a block from its sources, worked out once from their key sets and then applied to
//! every block that has sources of those key sets.

use std::ops::Range;
use std::sync::Arc;

use super::counts::{Counts, Mapping, Next, Shape};
use super::merge;
use super::{KeySet, Pattern};
use crate::cover::sweep::layout::LOW_BITS;
use crate::cover::sweep::step::Change;
use crate::search::run::{Scale, Threshold};
use crate::search::vector::Isa;

/// A transition's number is kept beneath its key, so that the merge tells where it ends.
const NUMBER_BITS: u32 = u64::BITS - LOW_BITS;
const MOST_NUMBERED: Threshold<usize> = Threshold { full: 1 << NUMBER_BITS, miniature: 16 };

/// A merge plan, and room to work out the next one.
pub(super) struct MergePlan {
    isa: Isa,
    scale: Scale,
    /// The low words of the new block, sorted.
    pub keys: Vec<u64>,
    /// For each source, its transitions; `None` if every state stays in its place.
    spans: Vec<Option<Range<usize>>>,
    from: Vec<u32>,
    to: Vec<u32>,
    /// The most transitions that meet in one state.
    fan_in: u64,
    merged: Vec<u64>,
    spare: Vec<u64>,
}

/// The bytes of working room for each state of each source.
pub(super) const ROOM_PER_STATE: u64 = 32;

impl MergePlan {
    pub fn new(isa: Isa, scale: Scale) -> Self {
        let (keys, spans, from, to, fan_in, merged, spare) = Default::default();
        Self { isa, scale, keys, spans, from, to, fan_in, merged, spare }
    }

    /// Applies each change to its key set, merges the results, and drops the `dead` ones.
    /// Without `counted`, only `keys` is worked out.
    pub fn build(&mut self, sources: &[(Arc<KeySet>, Change)], dead: &[Pattern], counted: bool) {
        let ends = self.gather(sources);
        if self.merged.len() < MOST_NUMBERED.at(self.scale) {
            self.merge_numbered(sources, &ends);
        } else {
            self.merge_by_search();
        }
        let renumbered = self.drop_dead(dead);
        if counted {
            self.map_transitions(sources, &ends, renumbered);
        }
    }

    /// Fills `merged` with the keys that the changes allow, and `from` with their places.
    fn gather(&mut self, sources: &[(Arc<KeySet>, Change)]) -> Vec<usize> {
        self.merged.clear();
        self.from.clear();
        let end = |(key_set, change): &(Arc<KeySet>, Change)| {
            merge::filter(self.isa, &key_set.keys, *change, &mut self.merged, &mut self.from);
            self.merged.len()
        };
        sources.iter().map(end).collect()
    }

    fn merge_numbered(&mut self, sources: &[(Arc<KeySet>, Change)], ends: &[usize]) {
        for (number, key) in (0..).zip(&mut self.merged) {
            *key = *key << NUMBER_BITS | number;
        }
        let mut start = 0;
        for ((_, change), &end) in sources.iter().zip(ends) {
            if change.forgotten() != 0 {
                self.merged[start..end].sort();
            }
            start = end;
        }
        merge::merge_runs(&mut self.merged, &mut self.spare, ends);
        self.to.resize(self.merged.len(), 0);
        self.keys.resize(self.merged.len(), 0);
        let (mut count, mut last) = (0, u64::MAX);
        for &numbered in &self.merged {
            let key = numbered >> NUMBER_BITS;
            count += usize::from(key != last);
            self.keys[count - 1] = key;
            self.to[(numbered & ((1 << NUMBER_BITS) - 1)) as usize] = count as u32 - 1;
            last = key;
        }
        self.keys.truncate(count);
        let copies = |(key_set, change): &(Arc<KeySet>, Change)| {
            (key_set.keys.len() as u64).min(1 << change.forgotten().count_ones())
        };
        self.fan_in = sources.iter().map(copies).sum();
    }

    /// For more transitions than can be numbered.
    fn merge_by_search(&mut self) {
        self.keys.clone_from(&self.merged);
        self.keys.sort_unstable();
        self.keys.dedup();
        self.to.clear();
        let place = |key: &u64| self.keys.partition_point(|other| other < key) as u32;
        self.to.extend(self.merged.iter().map(place));
        self.fan_in = self.merged.len() as u64;
    }

    /// Says whether any key went. If so, `spare` holds each old key's new place, or `u64::MAX`.
    fn drop_dead(&mut self, dead: &[Pattern]) -> bool {
        if dead.is_empty() {
            return false;
        }
        merge::mark_matches(self.isa, &self.keys, dead, &mut self.spare);
        let (before, mut kept) = (self.keys.len(), 0);
        for (at, mark) in self.spare.iter_mut().enumerate() {
            self.keys[kept] = self.keys[at];
            let alive = *mark == 0;
            *mark |= kept as u64;
            kept += usize::from(alive);
        }
        self.keys.truncate(kept);
        kept < before
    }

    fn map_transitions(
        &mut self,
        sources: &[(Arc<KeySet>, Change)],
        ends: &[usize],
        renumbered: bool,
    ) {
        self.spans.clear();
        let mut start = 0;
        for ((key_set, change), &end) in sources.iter().zip(ends) {
            let mut kept = end;
            if renumbered {
                kept = start;
                for at in start..end {
                    let place = self.spare[self.to[at] as usize];
                    (self.from[kept], self.to[kept]) = (self.from[at], place as u32);
                    kept += usize::from(place != u64::MAX);
                }
            }
            let whole = kept - start == key_set.keys.len() && kept - start == self.keys.len();
            self.spans.push((!whole || change.forgotten() != 0).then_some(start..kept));
            start = end;
        }
    }

    /// What the block made from `sources` needs room for.
    pub fn shape(&self, sources: &[Arc<Counts>], shifts: &[i64]) -> Shape {
        Shape::of(sources, shifts, self.fan_in)
    }

    /// Empties `sources` into a block's counts. A source that nobody else holds may become the sum.
    /// Returns its shift, and the bytes that were freed, as well. `next` are the next block's sources, if any.
    pub fn apply(
        &self,
        sources: &mut Vec<Arc<Counts>>,
        shifts: &[i64],
        shape: &Shape,
        next: &[Arc<Counts>],
    ) -> (Arc<Counts>, i64, u64) {
        let shift = |at: usize| shifts.get(at).copied().unwrap_or(0);
        let fitting = (0..sources.len())
            .filter(|&at| self.spans[at].is_none() && shape.fits(&sources[at], shift(at)));
        let base = fitting.min_by_key(|&at| Arc::strong_count(&sources[at]));
        let (own_shift, mut freed) = (base.map_or(shape.sums.start, shift), 0);
        let mut sum = match base.map(|at| sources.remove(at)) {
            Some(base) if sources.is_empty() => {
                return (Arc::clone(&base), own_shift, base.bytes());
            }
            Some(base) => {
                freed += if Arc::strong_count(&base) == 1 { base.bytes() } else { 0 };
                Arc::unwrap_or_clone(base)
            }
            None => shape.empty(self.keys.len()),
        };
        let spans = self.spans.iter().enumerate().filter(|&(at, _)| Some(at) != base);
        for (source, (at, span)) in sources.drain(..).zip(spans) {
            let pairs = |span: Range<usize>| Mapping::Pairs {
                from: &self.from[span.clone()],
                to: &self.to[span],
            };
            let mapping = span.clone().map_or(Mapping::Identity, pairs);
            let next_sum = base.and_then(|base| next.get(base)).map_or(&sum, |it| &**it);
            let next = Next::new(next.get(at).unwrap_or(&source).values(), next_sum.values());
            sum.add(self.isa, &source, mapping, shift(at) - own_shift, next);
            freed += Arc::into_inner(source).map_or(0, |source| source.bytes());
        }
        sum.settle(shape);
        (Arc::new(sum), own_shift, freed)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeMap, BTreeSet};

    use num_bigint::BigUint;

    use super::*;
    use crate::cover::sweep::layer::Form;
    use crate::search::run::wire::from_limbs;
    use crate::search::{Random, Run};

    /// Few bits, so that keys meet; the top one shows whether numbering loses any.
    const BITS: u64 = 1 << (LOW_BITS - 1) | 0b11111;

    fn sparse(random: &mut Random) -> u64 {
        random.word() & random.word() & random.word() & BITS
    }

    /// Half of the counts are as large as their limbs allow, so that every sum needs its carry.
    fn random_source(random: &mut Random) -> ((Arc<KeySet>, Change), Arc<Counts>) {
        let most = 1 << random.below(8);
        let keys: BTreeSet<u64> = (0..=random.below(most)).map(|_| random.word() & BITS).collect();
        let (mask, set, clear) = (sparse(random), sparse(random), sparse(random));
        let change = Change { add: 0, mask, value: random.word() & mask, set, clear };
        let (limbs, shift) = (1 + random.below(5) as usize, random.below(4));
        let limb = |_| if random.below(2) == 0 { u64::MAX } else { random.word() } >> shift;
        let counts = Counts::new(Form::Whole, limbs, (0..limbs * keys.len()).map(limb).collect());
        ((Arc::new(KeySet::new(&Vec::from_iter(keys))), change), Arc::new(counts))
    }

    #[test]
    fn both_merges_add_up_each_live_transition() {
        let random = &mut Random::new(1);
        let scales = Run::each_scale().map(|run| run.scale());
        let mut plans: Vec<MergePlan> = Isa::available()
            .flat_map(|isa| scales.map(|scale| MergePlan::new(isa, scale)))
            .collect();
        for _ in 0..2000 {
            let (sources, counts): (Vec<_>, Vec<_>) =
                (0..=random.below(4)).map(|_| random_source(random)).unzip();
            let mut dead = vec![Pattern::default(); random.below(3) as usize];
            for pattern in &mut dead {
                pattern.mask = sparse(random) | 3;
                pattern.value = random.word() & pattern.mask;
            }
            let mut expected: BTreeMap<u64, BigUint> = BTreeMap::new();
            for ((key_set, change), counts) in sources.iter().zip(&counts) {
                for (place, &key) in key_set.keys.iter().enumerate() {
                    let result = change.result(key);
                    if change.allows(key) && !dead.iter().any(|dead| dead.matches(result)) {
                        *expected.entry(result).or_default() += from_limbs(counts.get(place));
                    }
                }
            }
            for plan in &mut plans {
                plan.build(&sources, &dead, true);
                assert!(plan.keys.iter().eq(expected.keys()));
                let sum = plan.apply(&mut counts.clone(), &[], &plan.shape(&counts, &[]), &[]).0;
                for (place, count) in expected.values().enumerate() {
                    assert_eq!(from_limbs(sum.get(place)), *count);
                }
            }
        }
    }
}
