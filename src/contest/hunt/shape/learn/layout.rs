//! Choosing among the layouts that fit the examples, and finding the decimals of each number.

use super::{Ask, Learner, Step};
use crate::contest::hunt::shape::rules::Rule;
use crate::contest::hunt::shape::{Kind, Shape, Slot, SlotId, column};
use crate::search::Stop;

impl Learner {
    /// Whether a valid input has a slightly different value in the slot, and for a length, other rows.
    fn can_change(&mut self, slot: SlotId, attempt: usize, ask: Ask) -> Result<bool, Stop> {
        let Some(base) = self.base(slot, attempt).map(|tree| self.shape.write(&tree)) else {
            return Ok(false);
        };
        // A rule may hold a number still by chance.
        let rules = self.shape.rules.clone();
        self.shape.rules.retain(|rule| rule.slot() != slot || attempt % 3 == 2);
        let by = [1i64, -1, 2, -2][(attempt + attempt / 4) % 4] * if attempt < 8 { 1 } else { 2 };
        let valid = self.probe(slot, by.signum(), |old| old + by, attempt, ask)?;
        self.shape.rules = rules;
        let words = |text: &str| text.split_whitespace().count();
        let examples = self.valid[..self.examples].iter().filter_map(|text| self.shape.read(text));
        let seen: Vec<_> = examples
            .flat_map(|mut tree| {
                column(&mut tree, slot).into_iter().map(|value| *value).collect::<Vec<_>>()
            })
            .collect();
        Ok(valid.is_some_and(|(new, text)| match self.shape.slots[slot] {
            // Some lengths fit a wrong layout too, and a length of nothing fits any.
            Slot { is_length: true, .. } => {
                new > 0
                    && text.len() != base.len()
                    && (seen.len() > 6 || !seen.contains(&Some(new)))
            }
            _ => text != base && words(&text) == words(&base),
        }))
    }

    /// In the right layout every length can change, and so can every other small number.
    pub(super) fn choose_layout(&mut self, ask: Ask) -> Result<(), Stop> {
        let mut best = (usize::MAX, self.shape.clone());
        for shape in self.rivals.clone() {
            self.shape = shape;
            let mut doubts = 0;
            for slot in 0..self.shape.slots.len() {
                let Slot { kind, span, is_length, .. } = self.shape.slots[slot];
                let (attempts, weight) = match kind {
                    Kind::INTEGER if is_length => (12, 4),
                    Kind::INTEGER if span.high < 1000 && self.shape.is_scalar(slot) => (4, 3),
                    // A list of one length in all the examples may well have no other.
                    Kind::Implied => {
                        (6, if span.low < span.high || self.shape.is_scalar(slot) { 4 } else { 1 })
                    }
                    _ => continue,
                };
                // New rows at random may now and then fit another layout, that the validator has in mind.
                let mut wanted = if kind == Kind::Implied { 2 } else { 1 };
                for attempt in 0..attempts {
                    wanted -= usize::from(
                        wanted > 0 && doubts < best.0 && self.can_change(slot, attempt, ask)?,
                    );
                }
                doubts += if wanted == 0 { 0 } else { weight };
            }
            if doubts < best.0 {
                best = (doubts, self.shape.clone());
            }
            if doubts == 0 {
                break;
            }
        }
        self.shape = Shape { is_confirmed: best.0 < 3, ..best.1 };
        let slots = || self.shape.slots.iter().enumerate();
        let decimals =
            slots().filter(|(_, slot)| slot.kind.unit() > 1).map(|(slot, _)| Step::Decimals(slot));
        self.steps.extend(decimals.chain([Step::Rules]));
        Ok(())
    }

    pub(super) fn find_decimals(&mut self, slot: SlotId, ask: Ask) -> Result<(), Stop> {
        while let Kind::Number { decimals: decimals @ ..9, shown, width } =
            self.shape.slots[slot].kind
        {
            let mut finer = self.shape.clone();
            finer.slots.iter_mut().for_each(|slot| {
                *slot = Slot { is_length: slot.is_length, ..Slot::new(slot.kind) }
            });
            finer.slots[slot].kind = Kind::Number { decimals: decimals + 1, shown, width };
            let Some(finer) = finer.observe(&self.valid[..self.examples]) else { break };
            let coarser = std::mem::replace(&mut self.shape, finer);
            let sums = self.shape.rules_where(|rule| matches!(rule, Rule::Total(..)));
            let rules = std::mem::replace(&mut self.shape.rules, sums);
            let reached = [
                self.probe(slot, 1, |old| old - 1, 0, ask)?,
                self.probe(slot, -1, |old| old + 1, 1, ask)?,
            ];
            self.shape.rules = rules;
            if !reached.into_iter().flatten().any(|(value, _)| value % 10 != 0) {
                self.shape = coarser;
                break;
            }
        }
        Ok(())
    }
}
