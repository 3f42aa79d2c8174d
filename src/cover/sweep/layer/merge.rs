//! The loops over low words: filtering, merging sorted runs, and matching patterns.

use std::hint::select_unpredictable;

use super::Pattern;
use crate::cover::sweep::step::Change;
use crate::search::vector::{Isa, Kernel, Vector};

/// Appends what `change` makes of the keys it allows to `results`, and their places to `places`.
pub(super) fn filter(
    isa: Isa,
    keys: &[u64],
    change: Change,
    results: &mut Vec<u64>,
    places: &mut Vec<u32>,
) {
    if change.mask == 0 {
        results.extend(keys.iter().map(|&key| change.result(key)));
        places.extend(0..keys.len() as u32);
        return;
    }
    // Most keys are refused by most changes, so the room for their places is used again and again.
    let mut room = [0; 256];
    for (start, keys) in (0..).step_by(room.len()).zip(keys.chunks(room.len())) {
        let count = isa.run(Allowed { keys, change, places: &mut room });
        places.extend(room[..count].iter().map(|&place| start + place));
        results.extend(room[..count].iter().map(|&place| change.result(keys[place as usize])));
    }
}

/// Writes the places of the keys that `change` allows, and returns their number.
struct Allowed<'a> {
    keys: &'a [u64],
    change: Change,
    places: &'a mut [u32],
}

/// For each set of four lanes, their numbers, moved to the front.
static PACKED: [[u32; 4]; 16] = {
    let (mut table, mut entry) = ([[0; 4]; 16], 0);
    while entry < 64 {
        let (lanes, lane) = (entry / 4, entry % 4);
        table[lanes][(lanes & ((1 << lane) - 1usize)).count_ones() as usize] = lane as u32;
        entry += 1;
    }
    table
};

impl Kernel for Allowed<'_> {
    type Output = usize;

    const USES_AVX512: bool = false;

    #[inline(always)]
    fn run<V: Vector>(self) -> usize {
        let Self { keys, change, places } = self;
        let (add, mask, value) =
            (V::splat(change.add), V::splat(change.mask), V::splat(change.value));
        let (fours, rest) = keys.as_chunks::<4>();
        let (mut count, mut place) = (0, 0);
        for four in fours {
            let lanes = (V::load(four).add_words(add) & mask ^ value).zero_words().word_bits();
            let [a, b, c, d] = PACKED[lanes as usize % 16];
            places[count..count + 4].copy_from_slice(&[place + a, place + b, place + c, place + d]);
            (count, place) = (count + lanes.count_ones() as usize, place + 4);
        }
        for (place, &key) in (place..).zip(rest) {
            places[count] = place;
            count += usize::from(change.allows(key));
        }
        count
    }
}

/// Fills `marks` with `u64::MAX` for each key that matches a pattern, and zero for the others.
pub(super) fn mark_matches(isa: Isa, keys: &[u64], patterns: &[Pattern], marks: &mut Vec<u64>) {
    marks.clear();
    marks.resize(keys.len(), 0);
    isa.run(
        #[inline(always)]
        || mark(keys, patterns, marks),
    );
}

#[inline(always)]
fn mark(keys: &[u64], patterns: &[Pattern], marks: &mut [u64]) {
    for (keys, marks) in keys.chunks(512).zip(marks.chunks_mut(512)) {
        for &pattern in patterns {
            for (mark, &key) in marks.iter_mut().zip(keys) {
                *mark |= if pattern.matches(key) { u64::MAX } else { 0 };
            }
        }
    }
}

/// Sorts `values`, which are distinct and already sorted between consecutive `ends`.
pub(super) fn merge_runs(values: &mut Vec<u64>, spare: &mut Vec<u64>, ends: &[usize]) {
    let mut bounds: Vec<usize> = [0].iter().chain(ends).copied().collect();
    bounds.dedup();
    bounds.retain(|&at| at == 0 || at == values.len() || values[at - 1] > values[at]);
    if bounds.len() > 2 {
        spare.resize(values.len(), 0);
        if sort_runs(values, spare, &bounds) {
            std::mem::swap(values, spare);
        }
    }
}

/// Merges the runs between `bounds`, halving by length so that a long run is moved seldom. Says
/// whether the result is in `spare`.
fn sort_runs(values: &mut [u64], spare: &mut [u64], bounds: &[usize]) -> bool {
    let [start, inner @ .., end] = bounds else { return false };
    let Some(split) = (0..inner.len()).min_by_key(|&at| (2 * inner[at]).abs_diff(start + end))
    else {
        return false;
    };
    let (left, right) = (*start..inner[split], inner[split]..*end);
    let sides = (
        sort_runs(values, spare, &bounds[..=split + 1]),
        sort_runs(values, spare, &bounds[split + 1..]),
    );
    let (in_spare, shorter) =
        if left.len() > right.len() { (sides.0, &right) } else { (sides.1, &left) };
    let (from, to) = if in_spare { (spare, values) } else { (values, spare) };
    if sides.0 != sides.1 {
        from[shorter.clone()].copy_from_slice(&to[shorter.clone()]);
    }
    merge(&from[left], &from[right], &mut to[*start..*end]);
    !in_spare
}

/// Merges from both ends at once: two chains of dependent loads, and no branch to mispredict.
fn merge<'a>(mut short: &'a [u64], mut long: &'a [u64], mut out: &mut [u64]) {
    loop {
        if short.len() > long.len() {
            (short, long) = (long, short);
        }
        if short.len() * 16 <= long.len() {
            break;
        }
        let (front, rest) = out.split_at_mut(short.len());
        let (middle, back) = rest.split_at_mut(rest.len() - short.len());
        let (mut a, mut b, mut y, mut z) = (0, 0, short.len(), long.len());
        for (least, greatest) in front.iter_mut().zip(back.iter_mut().rev()) {
            let (first, last) = (short[a] < long[b], short[y - 1] > long[z - 1]);
            *least = select_unpredictable(first, short[a], long[b]);
            *greatest = select_unpredictable(last, short[y - 1], long[z - 1]);
            (a, b) = (a + usize::from(first), b + usize::from(!first));
            (y, z) = (y - usize::from(last), z - usize::from(!last));
        }
        (short, long, out) = (&short[a..y], &long[b..z], middle);
    }
    let (mut copied, mut written) = (0, 0);
    for &value in short {
        while let Some(&less) = long.get(copied).filter(|&&other| other < value) {
            out[written] = less;
            (copied, written) = (copied + 1, written + 1);
        }
        out[written] = value;
        written += 1;
    }
    out[written..].copy_from_slice(&long[copied..]);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::Random;

    #[test]
    fn each_instruction_set_filters_and_marks_as_the_definitions_say() {
        let mut random = Random::new(1);
        for length in (0..600).step_by(7) {
            let keys: Vec<u64> = (0..length).map(|_| random.word()).collect();
            let mask = 0b101 << random.below(60);
            let change =
                Change { add: random.word(), mask, value: random.word() & mask, ..Change::NONE };
            let allowed = (0..).zip(&keys).filter(|&(_, &key)| change.allows(key));
            let expected: (Vec<u64>, Vec<u32>) =
                allowed.map(|(place, &key)| (change.result(key), place)).unzip();
            let patterns = [Pattern { mask, value: change.value }, Pattern { mask: 7, value: 2 }];
            let matches = |&key: &u64| patterns.iter().any(|pattern| pattern.matches(key));
            let marked: Vec<u64> = keys.iter().map(|key| u64::MAX * matches(key) as u64).collect();
            for isa in Isa::available() {
                let (mut results, mut places, mut marks) = Default::default();
                filter(isa, &keys, change, &mut results, &mut places);
                assert_eq!((results, places), expected);
                mark_matches(isa, &keys, &patterns, &mut marks);
                assert_eq!(marks, marked);
            }
        }
    }

    #[test]
    fn merging_runs_sorts() {
        let mut random = Random::new(2);
        for _ in 0..500 {
            let (mut values, mut ends) = (Vec::new(), Vec::new());
            for _ in 0..random.below(9) {
                let (start, longest) = (values.len(), 1 << random.below(8));
                values.extend((0..random.below(longest)).map(|_| random.word()));
                values[start..].sort_unstable();
                ends.push(values.len());
            }
            let mut sorted = values.clone();
            sorted.sort_unstable();
            merge_runs(&mut values, &mut Vec::new(), &ends);
            assert_eq!(values, sorted);
        }
    }
}
