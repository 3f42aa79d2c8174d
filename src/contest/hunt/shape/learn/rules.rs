//! Breaking each rule on purpose, to see whether the validator minds.

use super::{Ask, LONG, Learner, SHORT, Step};
use crate::contest::hunt::sample::pick;
use crate::contest::hunt::shape::fill::Filler;
use crate::contest::hunt::shape::rules::{Operand, Rule};
use crate::contest::hunt::shape::style::{Size, Style};
use crate::contest::hunt::shape::{LARGEST, Slot, Tree, column, values};
use crate::search::Stop;

impl Learner {
    /// Drops each rule that some valid input breaks.
    pub(super) fn test_rules(&mut self, ask: Ask) -> Result<(), Stop> {
        let mut checked = self.examples;
        for rule in self.shape.rules.clone() {
            let mut questions = 0;
            for attempt in 0..80 {
                for index in checked..self.valid.len() {
                    self.take_in(&self.valid[index].clone());
                }
                checked = self.valid.len();
                if questions == 4 + 2 * self.rounds.min(1) || !self.shape.rules.contains(&rule) {
                    break;
                }
                let base =
                    pick(&self.valid, &mut self.random).and_then(|text| self.shape.read(text));
                let Some(mut tree) = base else { continue };
                let is_aimed =
                    attempt % 3 == 0 && just_break(&mut tree, rule, attempt / 3).is_some();
                for _ in (0..=attempt / 30).filter(|_| !is_aimed) {
                    let slot = *pick(&rule.slots(), &mut self.random).unwrap_or(&0);
                    self.shape.nudge(
                        &mut tree,
                        slot.min(self.shape.slots.len() - 1),
                        &self.clues,
                        &mut self.random,
                    );
                }
                // Far outside the known ranges, a refusal would say nothing of the rule.
                for (slot, value) in values(&mut tree) {
                    let Slot { span, kind, .. } = self.shape.slots[slot];
                    let margin = i64::from(!kind.is_symbol() && (attempt % 2 == 1 || is_aimed));
                    let most = if margin > 0 {
                        span.high.saturating_mul(2).clamp(span.high + 1, LARGEST + 1)
                    } else {
                        span.high
                    };
                    *value = value.map(|value| {
                        value.clamp(span.low - margin * i64::from(span.low > 1), most)
                    });
                }
                let others = self.shape.rules_where(|other| {
                    (attempt % 4 != 1 || self.shape.is_length(rule.slot()))
                        && attempt % 8 != 7
                        && other.slot() != rule.slot()
                });
                // Once the ranges are known, a new input that keeps all other rules says most.
                let tree = if self.rounds > 0 && attempt % 2 == 1 {
                    let others = self.shape.rules_where(|other| !other.is_like(rule));
                    let style = Style::any(Size::Small, &self.clues, &mut self.random);
                    Filler::new(&self.shape, &others, style).fill(Tree::new())
                } else {
                    Filler::new(&self.shape, &others, Style::plain(&mut self.random)).fill(tree)
                };
                let Some(tree) = tree else { continue };
                let text = self.shape.write(&tree);
                if !self.shape.obeys(&tree, rule) && !self.answers.contains_key(&text) {
                    questions += 1;
                    self.is_valid(text, ask)?;
                }
            }
        }
        // Rules and ranges stand in each other's way, so they take turns until nothing gives.
        if self.rounds == 0 || self.shape.rules.len() < self.rules_when_ranged {
            self.plan_ranges();
        } else {
            let lengths = (0..self.shape.slots.len()).filter(|&slot| self.shape.is_length(slot));
            self.steps.extend(lengths.map(|slot| Step::High(slot, LONG)));
        }
        Ok(())
    }

    pub(super) fn plan_ranges(&mut self) {
        let shape = &self.shape;
        let (lengths, others): (Vec<_>, Vec<_>) =
            (0..shape.slots.len()).partition(|&slot| shape.is_length(slot));
        let (symbols, numbers): (Vec<_>, Vec<_>) =
            others.into_iter().partition(|&slot| shape.slots[slot].kind.is_symbol());
        let steps = &mut self.steps;
        steps.extend(lengths.iter().map(|&slot| Step::Low(slot)));
        steps.extend(numbers.iter().flat_map(|&slot| [Step::High(slot, LARGEST), Step::Low(slot)]));
        steps.extend(symbols.into_iter().map(Step::Symbols).filter(|_| self.rounds == 0));
        steps.extend(lengths.iter().map(|&slot| Step::High(slot, SHORT)));
        let bounded = numbers.into_iter().filter(|&slot| shape.length_above(slot).is_some());
        steps.extend(bounded.map(|slot| Step::High(slot, LARGEST)));
        steps.push_back(Step::Rules);
        (self.rounds, self.rules_when_ranged) = (self.rounds + 1, shape.rules.len());
    }
}

/// Breaks a bound by another slot as narrowly as can be, by moving either side.
fn just_break(tree: &mut Tree, rule: Rule, attempt: usize) -> Option<()> {
    let (slot, other, plus) = match rule {
        Rule::AtMost(slot, Operand::Slot(other), plus) => (slot, other, plus + 1),
        Rule::AtLeast(slot, Operand::Slot(other), plus) => (slot, other, plus - 1),
        _ => return None,
    };
    let (moved, fixed, plus) =
        if attempt.is_multiple_of(2) { (slot, other, plus) } else { (other, slot, -plus) };
    let target = (**column(tree, fixed).last()?)? + plus;
    **column(tree, moved).last_mut()? = Some(target);
    Some(())
}
