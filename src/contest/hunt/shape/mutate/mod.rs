//! New inputs: drawn from nothing, or made from valid ones by a few changes.

mod strings;
mod values;

use super::fill::Filler;
use super::rules::Rule;
use super::style::{Size, Style};
use super::{Clues, LARGEST, Node, Shape, SlotId, Tree, column, each_node, values};
use crate::contest::hunt::sample::{any_magnitude, below, one_in, pick};
use crate::search::Random;
pub(in crate::contest::hunt) use strings::retyped;

/// A stretch of at least one of `length` things, short ones more often.
fn stretch(length: usize, random: &mut Random) -> std::ops::Range<usize> {
    let size = 1 + any_magnitude(length.max(1) as u64 - 1, random) as usize;
    let start = below(length + 1 - size.min(length), random);
    start..(start + size).min(length)
}

/// Calls `change` on one repeat of at least `fewest` rows. Outer ones are not outnumbered.
fn with_rows(
    tree: &mut Tree,
    fewest: usize,
    random: &mut Random,
    change: impl FnOnce(SlotId, &mut Vec<Tree>, &mut Random),
) {
    let mut kinds = Vec::new();
    each_node(tree, &mut |node| {
        if let Node::Rows(id, rows) = node
            && rows.len() >= fewest
        {
            kinds.push((
                *id,
                rows.first().is_some_and(|row| matches!(row[..], [Node::Rows(..), ..])),
            ));
        }
    });
    let mut distinct = kinds.clone();
    distinct.sort_unstable();
    distinct.dedup();
    let Some(kind) = pick(&distinct, random) else { return };
    let places: Vec<_> = (0..kinds.len()).filter(|&place| kinds[place] == *kind).collect();
    let (mut left, mut change) = (places[below(places.len(), random)], Some(change));
    each_node(tree, &mut |node| {
        if let Node::Rows(id, rows) = node
            && rows.len() >= fewest
        {
            if let Some(change) = change.take_if(|_| left == 0) {
                change(*id, rows, random);
            }
            left = left.saturating_sub(1);
        }
    });
}

struct Mutation<'a> {
    shape: &'a Shape,
    clues: &'a Clues,
    random: &'a mut Random,
    tree: Tree,
}

impl Shape {
    /// An input from nothing, but for some words that it may take from `model`.
    pub fn drawn(
        &self,
        model: &str,
        size: Size,
        may_stray: bool,
        clues: &Clues,
        random: &mut Random,
    ) -> Option<String> {
        let mut rules = self.rules.clone();
        if let Some(&doubted) = pick(&self.rules, random)
            .filter(|_| may_stray && size == Size::Small && one_in(8, random))
        {
            rules.retain(|rule| !rule.is_like(doubted));
        }
        let tree = Filler::new(self, &rules, Style::any(size, clues, random)).fill(Tree::new())?;
        let mut mutation = Mutation { shape: self, clues, random, tree };
        if size == Size::Large || one_in(2, mutation.random) {
            return Some(self.write(&mutation.tree));
        } else if self.has_strings() {
            mutation.respell(self.read(model).unwrap_or_default(), 1);
        } else {
            mutation.rearrange_values();
        }
        Some(self.write(&self.refit(mutation.tree, &rules)?))
    }

    /// `text` with a few changes, some perhaps taken from `other`. Past `Size::Small`, it grows.
    /// With `may_stray`, it may leave the ranges and break the rules.
    pub fn mutated(
        &self,
        [text, other]: [&str; 2],
        size: Size,
        may_stray: bool,
        clues: &Clues,
        random: &mut Random,
    ) -> Option<String> {
        let mut mutation = Mutation { shape: self, clues, tree: self.read(text)?, random };
        for _ in 0..=any_magnitude(if size == Size::Small { 3 } else { 1 }, mutation.random) {
            mutation.change(other);
        }
        if size != Size::Small {
            mutation.grow(size);
        }
        let Mutation { mut tree, random, .. } = mutation;
        let is_free = may_stray && one_in(4, random);
        for (slot, value) in values(&mut tree).into_iter().filter(|_| !is_free) {
            *value = value.map(|value| self.slots[slot].span.clamp(value));
        }
        let (place, copies) =
            (any_magnitude(text.len() as u64, random) as usize, !one_in(3, random));
        let rules = if is_free && size == Size::Small { &[][..] } else { &self.rules };
        let mut filler = Filler::new(self, rules, Style::any(Size::Small, clues, random));
        (filler.place, filler.copies) = (place, copies);
        Some(self.write(&filler.fill(tree)?))
    }
}

impl Mutation<'_> {
    fn slot(&mut self, wanted: impl Fn(SlotId) -> bool) -> Option<SlotId> {
        let slots: Vec<_> = (0..self.shape.slots.len()).filter(|&slot| wanted(slot)).collect();
        pick(&slots, self.random).copied()
    }

    fn change(&mut self, other: &str) -> Option<()> {
        let shape = self.shape;
        let is_plain = |slot| !shape.is_length(slot);
        match self.random.below(if shape.has_strings() { 44 } else { 36 }) {
            32..=35 => self.rearrange_values()?,
            36.. => {
                let odds = 1 + self.random.below(8);
                self.respell(shape.read(other)?, odds);
            }
            0..=5 => {
                let slot = self.slot(is_plain)?;
                shape.nudge(&mut self.tree, slot, self.clues, self.random);
            }
            // Slots with many values get more changes.
            6..=10 => {
                let slot = pick(&values(&mut self.tree), self.random)?.0;
                shape.nudge(&mut self.tree, slot, self.clues, self.random);
            }
            11 | 12 if self.add_vertex().is_some() => {}
            11..=16 => {
                let slot = self.slot(|slot| shape.is_length(slot))?;
                shape.nudge(&mut self.tree, slot, self.clues, self.random);
            }
            17 | 18 => {
                let slot = self.slot(is_plain)?;
                column(&mut self.tree, slot).into_iter().for_each(|value| *value = None);
            }
            19 | 20 => self.change_stretch()?,
            21..=24 => with_rows(&mut self.tree, 2, self.random, |_, rows, random| {
                rearrange(
                    rows,
                    |row| values(&mut row.clone()).into_iter().map(|(_, value)| *value).collect(),
                    random,
                )
            }),
            25 | 26 => self.cross(shape.read(other)?),
            27 => {
                let slot = self.slot(|slot| shape.is_quantity(slot))?;
                let mut cells = column(&mut self.tree, slot);
                let amount = 1 + any_magnitude(
                    pick(&cells, self.random)?.unwrap_or(0).unsigned_abs(),
                    self.random,
                ) as i64;
                for amount in [amount, -amount] {
                    let place = below(cells.len(), self.random);
                    *cells[place] =
                        cells[place].map(|value| (value + amount).clamp(-LARGEST, LARGEST));
                }
            }
            _ => self.rescale()?,
        }
        Some(())
    }

    /// Adds a row that other values point at, such as a vertex, and joins it to an old one.
    fn add_vertex(&mut self) -> Option<()> {
        let shape = self.shape;
        let pointer =
            self.slot(|slot| !shape.is_length(slot) && shape.length_above(slot).is_some())?;
        let count = shape.length_above(pointer)?;
        let vertices = (*column(&mut self.tree, count).pop()?)?;
        let place = below(vertices.clamp(0, 1000) as usize + 1, self.random);
        let new = place as i64 + i64::from(shape.slots[pointer].seen.low != 0);
        let edges = shape.rules.iter().find_map(|rule| match rule {
            Rule::Graph(graph, _) if graph.has_end(pointer) => graph.edges,
            _ => None,
        });
        let mut tree = self.tree.clone();
        for (slot, value) in values(&mut tree) {
            let grows = |value| {
                slot == count
                    || Some(slot) == edges
                    || (value >= new
                        && !shape.is_length(slot)
                        && shape.ceilings(slot).contains(&count))
            };
            *value = value.map(|value| value + i64::from(grows(value)));
        }
        let mut filler = Filler::new(shape, &[], Style::plain(self.random));
        (filler.place, filler.copies) = (place, true);
        self.tree = filler.fill(tree)?;
        let mut cells = column(&mut self.tree, pointer);
        let row = place.min(cells.len().checked_sub(1)?);
        *cells[row] = Some(new + if edges.is_some() { 0 } else { self.random.below(3) as i64 - 1 });
        Some(())
    }

    /// Takes some rows from the same repeat of another input.
    fn cross(&mut self, mut other: Tree) {
        with_rows(&mut self.tree, 1, self.random, |id, rows, random| {
            let mut donors = Vec::new();
            each_node(&mut other, &mut |node| {
                if let Node::Rows(own, rows) = node
                    && *own == id
                {
                    donors.push(rows.clone());
                }
            });
            if let Some(donor) = pick(&donors, random) {
                let (range, start) = (stretch(rows.len(), random), below(donor.len(), random));
                rows[range]
                    .iter_mut()
                    .zip(&donor[start..])
                    .for_each(|(row, new)| row.clone_from(new));
            }
        });
    }

    fn grow(&mut self, size: Size) {
        let shape = self.shape;
        for _ in 0..=self.random.below(3) {
            let Some(slot) = self.slot(|slot| shape.is_length(slot)) else { return };
            let length = Style::any(size, self.clues, self.random).length(
                shape.slots[slot].span,
                u64::MAX,
                true,
            );
            let mut cells = column(&mut self.tree, slot);
            let place = below(cells.len(), self.random);
            cells.get_mut(place).into_iter().for_each(|cell| **cell = Some(length));
        }
    }
}

fn rearrange<T: Clone>(rows: &mut [T], key: fn(&T) -> Vec<Option<i64>>, random: &mut Random) {
    let [first, second] = [(); 2].map(|()| below(rows.len(), random));
    let range = stretch(rows.len(), random);
    match random.below(9) {
        0 | 1 => rows.swap(first, second),
        2 => rows[first] = rows[second].clone(),
        3 => rows[first.min(second)..=first.max(second)].reverse(),
        4 => rows.reverse(),
        5 => random.shuffle(rows),
        6 => rows.rotate_left(first),
        7 => rows[range].sort_by_cached_key(key),
        _ => rows.sort_by_cached_key(key),
    }
}
