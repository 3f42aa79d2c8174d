//! Colouring arguments, found rather than listed.
//!
//! Paint the items in classes, and write each option as its number of items in each class. If the
//! whole component is not an integer combination of those vectors, it has no cover. That one test
//! holds every argument that weighs the classes and compares sums, in any modulus that divides
//! ours: area, the chessboard, stripes and diagonals.

use num_integer::Integer;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Component;

const MODULUS: i64 = 64 * 27 * 25 * 7 * 11 * 13;
const MAX_CLASSES: usize = 400;

/// Whether a colouring found within about `effort` steps shows that `component` has no cover.
pub(in crate::cover::sweep) fn refutes(
    component: &Component,
    positions: &[[i32; 3]],
    mut effort: f64,
) -> bool {
    let longest = component.options.iter().map(<[_]>::len).max().unwrap_or(0) as i32;
    // The last colouring gives every item a class of its own.
    let periods =
        (1..=longest.clamp(4, 16)).take_while(|&period| period == 1 || !positions.is_empty());
    for period in periods.chain([i32::MAX]) {
        effort -= 8.0 * component.options.total() as f64;
        if effort < 0.0 {
            break;
        }
        let paint = |item: usize| match positions.get(item) {
            Some(position) => (position.map(|coordinate| coordinate.rem_euclid(period)), 0),
            None if positions.is_empty() && period == 1 => ([0; 3], 0),
            None => ([0; 3], item + 1),
        };
        if refuted_by(component, paint, &mut effort) == Some(true) {
            return true;
        }
    }
    false
}

fn refuted_by(
    component: &Component,
    paint: impl Fn(usize) -> ([i32; 3], usize),
    effort: &mut f64,
) -> Option<bool> {
    let mut numbers = FxHashMap::default();
    let mut classes = vec![None; component.item_count()];
    let mut whole = Vec::new();
    for (item, kind) in component.kinds.iter().enumerate() {
        let Some(times) = kind.exactly() else { continue };
        let class = *numbers.entry(paint(item)).or_insert(whole.len());
        if class == MAX_CLASSES {
            return None;
        }
        whole.resize(numbers.len(), 0);
        whole[class] = (whole[class] + i64::from(times)) % MODULUS;
        classes[item] = Some(class);
    }
    let mut lattice = Lattice::new(whole.len());
    let (mut seen, mut painted) = (FxHashSet::default(), Vec::new());
    for option in component.options.iter() {
        painted.clear();
        painted.extend(option.iter().filter_map(|entry| classes[entry.item as usize]));
        painted.sort_unstable();
        if !seen.contains(&painted) {
            seen.insert(painted.clone());
            let mut vector = vec![0; whole.len()];
            painted.iter().for_each(|&class| vector[class] += 1);
            lattice.insert(vector, effort);
            if *effort < 0.0 {
                return None;
            }
        }
    }
    Some(lattice.insert(whole, effort))
}

/// A triangular basis. It starts as `MODULUS` times the unit vectors, so entries may be reduced.
struct Lattice(Vec<Vec<i64>>);

impl Lattice {
    fn new(size: usize) -> Self {
        let row = |pivot| (0..size).map(|at| if at == pivot { MODULUS } else { 0 }).collect();
        Self((0..size).map(row).collect())
    }

    /// Adds `vector`, and says whether it was outside.
    fn insert(&mut self, mut vector: Vec<i64>, effort: &mut f64) -> bool {
        let mut grew = false;
        for (pivot, row) in self.0.iter_mut().enumerate() {
            let (ours, theirs) = (row[pivot], vector[pivot].rem_euclid(MODULUS));
            if theirs == 0 {
                continue;
            }
            *effort -= (row.len() - pivot) as f64;
            let rest = row[pivot + 1..].iter_mut().zip(&mut vector[pivot + 1..]);
            if theirs % ours == 0 {
                let times = theirs / ours;
                rest.for_each(|(ours, theirs)| *theirs = (*theirs - times * *ours) % MODULUS);
                continue;
            }
            let euclid = ours.extended_gcd(&theirs);
            let (our_share, their_share) = (ours / euclid.gcd, theirs / euclid.gcd);
            for (ours, theirs) in rest {
                let kept = euclid.x * *ours + euclid.y * *theirs;
                *theirs = (our_share * *theirs - their_share * *ours) % MODULUS;
                *ours = kept % MODULUS;
            }
            row[pivot] = euclid.gcd;
            grew = true;
        }
        grew
    }
}
