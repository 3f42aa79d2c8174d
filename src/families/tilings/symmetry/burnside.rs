//! Counting classes of tilings by Burnside's lemma: a group has as many orbits as its elements
//! have fixed points on average.
//!
//! The lemma needs a set that the group maps onto itself. One-sided, fixed or chiral pieces can
//! make an image leave the supply, so it is applied to all images of all tilings, which fall into
//! just as many orbits. They are the tilings of the supply's images, and inclusion and exclusion
//! turns that union into a signed sum over single supplies.

use std::collections::BTreeMap;

use crate::cover::Bounds;
use crate::families::tilings::puzzle::{Puzzle, Symmetry};
use crate::families::tilings::supply::{Supply, intersect};
use crate::search::{Run, Stop};

/// A supply that can be a key, in an order that is the same everywhere.
type Key = Vec<(u32, u32)>;

fn key(supply: &[Bounds]) -> Key {
    supply.iter().map(|copies| (copies.low, copies.high)).collect()
}

fn supply(key: &Key) -> Supply {
    key.iter().map(|&(low, high)| Bounds { low, high }).collect()
}

/// Each term is the index of a symmetry, a supply that it keeps, and a weight for the number of
/// that supply's tilings that it leaves unchanged. Their sum is the classes times the symmetries.
/// The identity's terms come first.
pub(in crate::families::tilings) fn burnside_terms(
    puzzle: &Puzzle,
    given: &[Bounds],
    run: &Run,
) -> Result<Vec<(usize, Supply, i64)>, Stop> {
    let symmetries = &puzzle.symmetries;
    let conjugates = conjugates(symmetries);
    let mut terms: BTreeMap<(usize, Key), i64> = BTreeMap::new();
    for (part, sign) in union_of_images(puzzle, given, run)? {
        run.check()?;
        for (index, symmetry) in symmetries.iter().enumerate() {
            let Some(kept) = largest_kept(puzzle, supply(&part), symmetry) else { continue };
            // Seen from another side of the board, a term has the same value: count it once.
            let views = symmetries.iter().zip(&conjugates[index]);
            let view = views.map(|(by, &conjugate)| (conjugate, key(&by.move_supply(&kept)))).max();
            *terms.entry(view.expect("there is the identity")).or_default() += sign;
        }
    }
    terms.retain(|_, weight| *weight != 0);
    Ok(terms.into_iter().map(|((index, part), weight)| (index, supply(&part), weight)).collect())
}

/// Supplies with signs. Over those that allow a tiling, the signs add up to 1 if some image of
/// `given` allows it, and otherwise to 0.
fn union_of_images(
    puzzle: &Puzzle,
    given: &[Bounds],
    run: &Run,
) -> Result<BTreeMap<Key, i64>, Stop> {
    let mut images: Vec<Key> =
        puzzle.symmetries.iter().map(|by| key(&by.move_supply(given))).collect();
    images.sort_unstable();
    images.dedup();
    let (mut signs, mut memory) = (BTreeMap::<Key, i64>::new(), run.reserve(0)?);
    for image in images {
        memory.resize(3 * signs.len() as u64 * (8 * given.len() as u64 + 64))?;
        for (part, sign) in signs.clone() {
            run.check()?;
            let both = intersect(&supply(&part), &supply(&image));
            if let Some(both) = both.filter(|both| puzzle.settle(both).is_some()) {
                *signs.entry(key(&both)).or_default() -= sign;
            }
        }
        *signs.entry(image).or_default() += 1;
        signs.retain(|_, sign| *sign != 0);
    }
    Ok(signs)
}

/// The largest part of `supply` that `symmetry` keeps, settled; `None` if it has no tiling.
fn largest_kept(puzzle: &Puzzle, mut supply: Supply, symmetry: &Symmetry) -> Option<Supply> {
    while !symmetry.keeps(&supply) {
        supply = intersect(&supply, &symmetry.move_supply(&supply))?;
    }
    puzzle.settle(&supply)
}

/// For each symmetry `g` and each `h`, the index of `h g h⁻¹`.
fn conjugates(symmetries: &[Symmetry]) -> Vec<Vec<usize>> {
    // What a turn does to this point tells it from all the others.
    let after = |a: &Symmetry, b: &Symmetry| b.turn.apply(a.turn.apply([1, 2, 3]));
    let conjugate = |g, h| {
        let wanted = after(g, h);
        symmetries.iter().position(|other| after(h, other) == wanted).expect("they are a group")
    };
    symmetries.iter().map(|g| symmetries.iter().map(|h| conjugate(g, h)).collect()).collect()
}
