//! Changes to values: one at a time, in runs, or whole slots at once.

use super::{Mutation, rearrange, stretch};
use crate::contest::hunt::sample::{any_magnitude, below, one_in, pick};
use crate::contest::hunt::shape::{Clues, Kind, LARGEST, Shape, SlotId, Tree, column, values};
use crate::families::inputs::domain::Span;
use crate::search::Random;

impl Shape {
    /// Picks a number of `text` that has a wide range. Returns a stretch of that range, and a way to
    /// write the input with the number anywhere in it.
    pub fn with_free_number(
        &self,
        text: &str,
        random: &mut Random,
    ) -> Option<(Span, impl Fn(i64) -> Option<String> + use<'_>)> {
        let mut tree = self.read(text)?;
        let is_wide = |slot: SlotId| self.is_quantity(slot) && self.slots[slot].span.last() > 100;
        let all = values(&mut tree).into_iter().enumerate();
        let wide: Vec<_> = all
            .filter(|(_, (slot, _))| is_wide(*slot))
            .map(|(place, (slot, _))| (place, slot))
            .collect();
        let &(place, slot) = pick(&wide, random)?;
        let span = self.slots[slot].span;
        let low =
            [span.low, span.uniform(random), span.with_rank(any_magnitude(span.last(), random))]
                [below(3, random)];
        let write = move |value| {
            let mut tree = tree.clone();
            *values(&mut tree)[place].1 = Some(value);
            Some(self.write(&self.refit(tree, &self.rules)?))
        };
        Some((Span { low, ..span }, write))
    }

    /// Changes one value of the slot, mostly by little.
    pub(in crate::contest::hunt::shape) fn nudge(
        &self,
        tree: &mut Tree,
        slot: SlotId,
        clues: &Clues,
        random: &mut Random,
    ) {
        let own = &self.slots[slot];
        let unit = own.kind.unit();
        let is_alike = |other: SlotId| {
            !self.slots[other].kind.is_symbol() && self.slots[other].kind.unit() == unit
        };
        let others: Vec<i64> = values(tree)
            .into_iter()
            .filter(|(other, _)| is_alike(*other))
            .filter_map(|(_, value)| *value)
            .collect();
        let mut cells = column(tree, slot);
        let same: Vec<i64> = cells.iter().filter_map(|cell| **cell).collect();
        let place = below(cells.len(), random);
        let Some(Some(old)) = cells.get_mut(place).map(|cell| &mut **cell) else { return };
        if own.kind.is_symbol() {
            *old =
                *pick(if one_in(2, random) { &same } else { &own.symbols }, random).unwrap_or(old);
            return;
        }
        let sign = if one_in(2, random) { 1 } else { -1 };
        let [first, second] = [(); 2].map(|()| *pick(&others, random).unwrap_or(&0));
        let named = clues
            .numbers
            .iter()
            .nth(below(clues.numbers.len(), random))
            .map_or(0, |number| number.saturating_mul(unit));
        let near = [0, 0, sign][below(3, random)];
        let new = match random.below(if self.is_length(slot) { 5 } else { 16 }) {
            0 | 1 => *old + sign,
            2 => *old + sign * unit.saturating_mul(1 + random.below(4) as i64).min(LARGEST),
            3 => *pick(&same, random).unwrap_or(old) + near,
            4 if self.is_length(slot) => {
                own.span.low + random.below(2 * old.unsigned_abs().min(100) + 2) as i64
            }
            4..=6 => first + near,
            7 => (first + sign * second).saturating_add(near),
            8 => *old + sign * named.min(LARGEST),
            9 => named.saturating_add(near),
            10 => [own.span.low, own.span.high, own.span.clamp(0)][below(3, random)],
            11 => [*old / 2, *old * 2, -*old, (first + second) / 2][below(4, random)],
            12 => first.saturating_mul(1 + random.below(5) as i64).saturating_add(near),
            13 => own.span.with_rank(any_magnitude(own.span.last(), random)),
            _ => *old + sign * any_magnitude(old.unsigned_abs().max(4), random) as i64,
        };
        *old = new.clamp(-LARGEST, LARGEST);
    }
}

impl Mutation<'_> {
    /// Treats the values of all slots with one range as a single list, and gives that a pattern.
    pub(super) fn rearrange_values(&mut self) -> Option<()> {
        let shape = self.shape;
        let model = &shape.slots[pick(&values(&mut self.tree), self.random)?.0];
        let mut cells = values(&mut self.tree);
        cells.retain(|(slot, _)| {
            !shape.is_length(*slot)
                && (shape.slots[*slot].kind, shape.slots[*slot].span) == (model.kind, model.span)
        });
        let mut list: Vec<_> = cells.iter().map(|(_, value)| **value).collect();
        let (last, period) = (list.len().checked_sub(1)?, 1 + below(list.len() / 2, self.random));
        match self.random.below(8) {
            0 => (period..=last).for_each(|at| list[at] = list[at - period]),
            1 => (0..=last).for_each(|at| list[at] = list[at.min(last - at)]),
            // Each value twice.
            2 | 3 => {
                (0..=last).for_each(|at| list[at] = list[at % list.len().div_ceil(2)]);
                self.random.shuffle(&mut list[last.div_ceil(2) * (period % 2)..]);
            }
            _ => rearrange(&mut list, |value| vec![*value], self.random),
        }
        cells.into_iter().zip(list).for_each(|((_, cell), value)| *cell = value);
        Some(())
    }

    /// Makes a run of one slot's values equal, or shifts it, or has it drawn anew.
    pub(super) fn change_stretch(&mut self) -> Option<()> {
        let slot = pick(&values(&mut self.tree), self.random)?.0;
        let mut cells = column(&mut self.tree, slot);
        let (range, model) = (stretch(cells.len(), self.random), **pick(&cells, self.random)?);
        let shift =
            (!self.shape.slots[slot].kind.is_symbol()).then(|| self.random.below(7) as i64 - 3);
        let way = self.random.below(3);
        for cell in &mut cells[range] {
            **cell = match way {
                0 => model,
                1 => cell.zip(shift).map(|(value, shift)| value + shift),
                _ => None,
            };
        }
        Some(())
    }

    /// Stretches or moves whole slots alike, often right up to their limits. That keeps a figure's
    /// form, and finds overflows.
    pub(super) fn rescale(&mut self) -> Option<()> {
        let shape = self.shape;
        let is_free = |slot: SlotId| {
            matches!(shape.slots[slot].kind, Kind::Number { .. })
                && !shape.is_length(slot)
                && shape.length_above(slot).is_none()
        };
        let model = self.slot(is_free)?;
        let way = self.random.below(4);
        let is_chosen = |slot: SlotId| match way {
            0 => slot == model,
            1 => is_free(slot) && shape.slots[slot].span.last() > 100,
            _ => {
                is_free(slot)
                    && shape.slots[slot].span.high / 2 <= shape.slots[model].span.high
                    && shape.slots[model].span.high / 2 <= shape.slots[slot].span.high
            }
        };
        let mut cells = values(&mut self.tree);
        cells.retain(|(slot, _)| is_chosen(*slot));
        let known =
            || cells.iter().filter_map(|(slot, value)| Some((shape.slots[*slot].span, (**value)?)));
        let most = |room: fn(Span, i64) -> i64| {
            known().map(|(span, value)| room(span, value)).min().map(|most| most.max(0))
        };
        let times = most(|span, value| {
            (if value < 0 { span.low } else { span.high }).checked_div(value).unwrap_or(LARGEST)
        })?;
        let (up, down) =
            (most(|span, value| span.high - value)?, most(|span, value| value - span.low)?);
        let part = |most: i64, random: &mut Random| {
            if one_in(2, random) { most } else { any_magnitude(most as u64, random) as i64 }
        };
        let (times, over, plus) = match self.random.below(8) {
            0..=2 => (part(times, self.random).max(1), 1, 0),
            3 => (times.clamp(1, 2 + self.random.below(3) as i64), 1, 0),
            4 => (1, 2 + any_magnitude(100, self.random) as i64, 0),
            5 => (1, 1, -part(down, self.random)),
            6 => (
                -1,
                1,
                known().map(|(_, value)| value).max()? + known().map(|(_, value)| value).min()?,
            ),
            _ => (1, 1, part(up, self.random)),
        };
        for (_, value) in cells {
            *value = value.map(|value| {
                (value.saturating_mul(times) / over).saturating_add(plus).clamp(-LARGEST, LARGEST)
            });
        }
        Some(())
    }
}
