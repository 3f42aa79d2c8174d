//! What a strong contestant writes: a broken-profile DP over an open-addressing hash table, with
//! counts of a fixed width that is just enough.

use std::collections::BTreeSet;

use wantam::BigUint;

pub type Cell = [i32; 3];

/// Every fixed orientation of the shapes with `size` cells in `axes` dimensions, from its first cell.
pub fn shapes(size: usize, axes: usize) -> Vec<Vec<Cell>> {
    let mut shapes = BTreeSet::from([vec![[0; 3]]]);
    for _ in 1..size {
        let mut grown = BTreeSet::new();
        for shape in &shapes {
            for (cell, axis, step) in itertools::iproduct!(shape, 3 - axes..3, [-1, 1]) {
                let mut cells: BTreeSet<Cell> = shape.iter().copied().collect();
                let mut next = *cell;
                next[axis] += step;
                if cells.insert(next) {
                    let first = *cells.first().expect("not empty");
                    grown.insert(
                        cells.iter().map(|cell| [0, 1, 2].map(|a| cell[a] - first[a])).collect(),
                    );
                }
            }
        }
        shapes = grown;
    }
    shapes.into_iter().collect()
}

/// The tilings of the `open` cells of a box, whose longest side comes first.
pub fn count(sides: Cell, open: &[bool], shapes: &[Vec<Cell>], limbs: usize) -> BigUint {
    let index = |cell: Cell| ((cell[0] * sides[1] + cell[1]) * sides[2] + cell[2]) as usize;
    let masks_at = |(layer, row, column)| {
        let anchor = [layer, row, column];
        let bit = |offset: &Cell| {
            let cell = [0, 1, 2].map(|axis| anchor[axis] + offset[axis]);
            let inside = (0..3).all(|axis| (0..sides[axis]).contains(&cell[axis]));
            (inside && open[index(cell)]).then(|| 1u64 << (index(cell) - index(anchor)))
        };
        let fitting = shapes.iter().filter_map(|shape| shape.iter().map(bit).sum());
        if open[index(anchor)] { fitting.collect() } else { vec![1] }
    };
    let masks: Vec<Vec<u64>> =
        itertools::iproduct!(0..sides[0], 0..sides[1], 0..sides[2]).map(masks_at).collect();
    match limbs {
        1 => sweep::<1>(&masks),
        2 => sweep::<2>(&masks),
        3 => sweep::<3>(&masks),
        _ => sweep::<4>(&masks),
    }
}

const EMPTY: u64 = u64::MAX;

/// Linear probing, at most half full, with each count beside its key.
struct Table<const LIMBS: usize> {
    slots: Vec<(u64, [u64; LIMBS])>,
    len: usize,
}

impl<const LIMBS: usize> Table<LIMBS> {
    fn new(slots: usize) -> Self {
        Self { slots: vec![(EMPTY, [0; LIMBS]); slots], len: 0 }
    }

    #[inline(always)]
    fn add(&mut self, key: u64, ways: [u64; LIMBS]) {
        let mask = self.slots.len() - 1;
        let mut at = (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - mask.count_ones())) as usize;
        while self.slots[at].0 != key && self.slots[at].0 != EMPTY {
            at = (at + 1) & mask;
        }
        let slot = &mut self.slots[at];
        if slot.0 == EMPTY {
            *slot = (key, ways);
            self.len += 1;
            if 2 * self.len > mask {
                self.grow();
            }
            return;
        }
        let mut carry = 0;
        for (limb, term) in slot.1.iter_mut().zip(ways) {
            let sum = u128::from(*limb) + u128::from(term) + carry;
            (*limb, carry) = (sum as u64, sum >> 64);
        }
    }

    #[cold]
    fn grow(&mut self) {
        let old = std::mem::replace(self, Self::new(2 * self.slots.len()));
        old.slots
            .into_iter()
            .filter(|slot| slot.0 != EMPTY)
            .for_each(|(key, ways)| self.add(key, ways));
    }
}

fn sweep<const LIMBS: usize>(masks: &[Vec<u64>]) -> BigUint {
    let (mut now, mut next) = (Table::<LIMBS>::new(1024), Table::<LIMBS>::new(1024));
    now.add(0, std::array::from_fn(|limb| u64::from(limb == 0)));
    for masks in masks {
        let wanted = (2 * now.len).next_power_of_two().max(1024);
        if next.slots.len() < wanted || next.slots.len() > 4 * wanted {
            next = Table::new(wanted);
        }
        for slot in now.slots.iter_mut().filter(|slot| slot.0 != EMPTY) {
            let key = std::mem::replace(&mut slot.0, EMPTY);
            if key & 1 == 1 {
                next.add(key >> 1, slot.1);
            } else {
                masks
                    .iter()
                    .filter(|&&mask| key & mask == 0)
                    .for_each(|mask| next.add((key | mask) >> 1, slot.1));
            }
        }
        now.len = 0;
        std::mem::swap(&mut now, &mut next);
    }
    let ways = now.slots.iter().find(|slot| slot.0 == 0).map_or([0; LIMBS], |slot| slot.1);
    ways.iter().rev().fold(BigUint::ZERO, |sum, &limb| (sum << 64) + limb)
}
