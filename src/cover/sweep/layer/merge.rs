//! The loops over low words: filtering, merging sorted runs, and matching patterns.

use super::Pattern;
use crate::cover::sweep::step::Change;

/// Appends what `change` makes of the keys it allows to `results`, and their places to `places`.
pub(super) fn filter(keys: &[u64], change: Change, results: &mut Vec<u64>, places: &mut Vec<u32>) {
    if change.mask == 0 {
        results.extend(keys.iter().map(|&key| change.result(key)));
        places.extend(0..keys.len() as u32);
        return;
    }
    let start = places.len();
    places.resize(start + keys.len(), 0);
    let mut end = start;
    for (place, &key) in (0..).zip(keys) {
        places[end] = place;
        end += usize::from(change.allows(key));
    }
    places.truncate(end);
    results.extend(places[start..].iter().map(|&place| change.result(keys[place as usize])));
}

/// Sorts `values`, which are distinct and already sorted between consecutive `ends`.
pub(super) fn merge_runs(values: &mut Vec<u64>, _spare: &mut Vec<u64>, _ends: &[usize]) {
    values.sort();
}

/// Fills `marks` with `u64::MAX` for each key that matches a pattern, and zero for the others.
pub(super) fn mark_matches(keys: &[u64], patterns: &[Pattern], marks: &mut Vec<u64>) {
    marks.clear();
    marks.resize(keys.len(), 0);
    for pattern in patterns {
        for (mark, &key) in marks.iter_mut().zip(keys) {
            *mark |= if pattern.matches(key) { u64::MAX } else { 0 };
        }
    }
}
