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

/// Linear probing, at most half full. The slots index a dense list, which is read in order.
struct Table<const LIMBS: usize> {
    slots: Vec<u32>,
    states: Vec<(u64, [u64; LIMBS])>,
}

const EMPTY: u32 = u32::MAX;

impl<const LIMBS: usize> Table<LIMBS> {
    fn clear(&mut self, expected: usize) {
        self.states.clear();
        self.slots.clear();
        self.slots.resize((3 * expected).next_power_of_two().max(1024), EMPTY);
    }

    #[inline(always)]
    fn add(&mut self, key: u64, ways: [u64; LIMBS]) {
        let mask = self.slots.len() - 1;
        let mut at =
            (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (mask as u64).leading_zeros()) as usize;
        while let Some(state) = self.states.get_mut(self.slots[at] as usize) {
            if state.0 == key {
                let mut carry = 0;
                for (limb, term) in state.1.iter_mut().zip(ways) {
                    let sum = u128::from(*limb) + u128::from(term) + carry;
                    (*limb, carry) = (sum as u64, sum >> 64);
                }
                return;
            }
            at = (at + 1) & mask;
        }
        self.slots[at] = self.states.len() as u32;
        self.states.push((key, ways));
        if 2 * self.states.len() > mask {
            self.grow();
        }
    }

    #[cold]
    fn grow(&mut self) {
        let states = std::mem::take(&mut self.states);
        self.clear(states.len());
        states.into_iter().for_each(|(key, ways)| self.add(key, ways));
    }
}

fn sweep<const LIMBS: usize>(masks: &[Vec<u64>]) -> BigUint {
    let mut now = vec![(0, std::array::from_fn(|limb| u64::from(limb == 0)))];
    let mut next = Table::<LIMBS> { slots: Vec::new(), states: Vec::new() };
    for masks in masks {
        next.clear(now.len());
        for &(key, ways) in &now {
            if key & 1 == 1 {
                next.add(key >> 1, ways);
            } else {
                let fitting = masks.iter().filter(|&&mask| key & mask == 0);
                fitting.for_each(|mask| next.add((key | mask) >> 1, ways));
            }
        }
        std::mem::swap(&mut now, &mut next.states);
    }
    let ways = now.iter().find(|state| state.0 == 0).map_or([0; LIMBS], |state| state.1);
    ways.iter().rev().fold(BigUint::ZERO, |sum, &limb| (sum << 64) + limb)
}
