//! Putting questions to the validator: which layout is right, which rules were mere chance, and how
//! far each value may go. It goes a step at a time, so that the hunt need not wait for the end.

mod layout;
mod ranges;
mod rules;
mod symbols;

use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::fill::Filler;
use super::infer::layouts;
use super::rules::{Operand, Rule};
use super::style::{Size, Style};
use super::{Clues, Kind, LARGEST, Shape, Slot, SlotId, Tree, column, values};
use crate::families::inputs::domain::Span;
use crate::search::{Random, Stop};

/// Gives the objection to an input, if it is not valid.
pub(in crate::contest::hunt) type Ask<'a> = &'a mut dyn FnMut(&str) -> Result<Option<String>, Stop>;

/// Lengths are first followed this far, which is quick, and only later to their limits.
const SHORT: i64 = 128;
const LONG: i64 = 1_000_000;
/// Longer inputs are not remembered.
const SMALL_BYTES: usize = 4000;

#[derive(Clone, Copy)]
enum Step {
    Layout,
    Rules,
    Decimals(SlotId),
    Symbols(SlotId),
    Low(SlotId),
    High(SlotId, i64),
}

pub(in crate::contest::hunt) struct Learner {
    pub shape: Shape,
    clues: Arc<Clues>,
    rivals: Vec<Shape>,
    /// Small inputs that are valid, the examples first.
    valid: Vec<String>,
    examples: usize,
    answers: FxHashMap<String, bool>,
    steps: VecDeque<Step>,
    /// The slots whose values go as high as other values let them.
    uncapped: Vec<SlotId>,
    /// The lengths whose limits the validator has given away.
    known_limits: Vec<SlotId>,
    /// How often the ranges have been looked for, and the number of rules the last time.
    rounds: usize,
    rules_when_ranged: usize,
    random: Random,
}

impl Shape {
    /// Takes the ranges and the rules from the inputs that fit.
    fn observe(mut self, texts: &[String]) -> Option<Self> {
        let mut trees: Vec<Tree> = texts.iter().filter_map(|text| self.read(text)).collect();
        for (slot, value) in trees.iter_mut().flat_map(|tree| values(tree)) {
            self.slots[slot].take_in((*value)?);
        }
        self.slots.iter_mut().for_each(|slot| slot.seen = slot.span);
        (!trees.is_empty() && self.slots.iter().all(|slot| slot.span.low <= slot.span.high))
            .then_some(())?;
        trees.truncate(8);
        self.guess_rules(&mut trees);
        Some(self)
    }

    /// Whether the input is so far from the layout that a lax validator's yes should not be believed.
    pub fn rules_out(&self, text: &str) -> bool {
        self.is_confirmed && self.read(text).is_none()
    }

    /// Whether the input keeps to the layout, the ranges and the rules.
    pub fn admits(&self, text: &str) -> bool {
        self.read(text).is_some_and(|mut tree| {
            let is_within = |(slot, value): (SlotId, &mut Option<i64>)| {
                let Slot { span, symbols, kind, .. } = &self.slots[slot];
                value.is_some_and(|value| {
                    if kind.is_symbol() {
                        symbols.contains(&value)
                    } else {
                        span.clamp(value) == value
                    }
                })
            };
            values(&mut tree).into_iter().all(is_within)
                && self.refit(tree.clone(), &self.rules) == Some(tree)
        })
    }
}

impl Learner {
    /// `examples` are valid inputs, the shortest first. `None` if no layout fits them.
    pub fn new(examples: &[String], clues: &Arc<Clues>, seed: u64) -> Option<Self> {
        // One odd example should not spoil it for the others.
        let some: Vec<&str> = examples.iter().take(8).map(String::as_str).collect();
        let mut rivals = [some.len(), some.len().div_ceil(2), 1].into_iter().find_map(|count| {
            let shapes = layouts(some.get(..count)?, clues)
                .into_iter()
                .filter_map(|shape| shape.observe(examples));
            Some(shapes.collect::<Vec<_>>()).filter(|shapes| !shapes.is_empty())
        })?;
        rivals.sort_by_cached_key(|shape| {
            examples.iter().filter(|text| shape.read(text).is_none()).count()
        });
        Some(Self {
            shape: rivals[0].clone(),
            clues: clues.clone(),
            rivals,
            valid: examples.into(),
            examples: examples.len(),
            answers: examples.iter().map(|text| (text.clone(), true)).collect(),
            steps: [Step::Layout].into(),
            uncapped: Vec::new(),
            known_limits: Vec::new(),
            rounds: 0,
            rules_when_ranged: 0,
            random: Random::new(seed),
        })
    }

    /// With no validator to ask: a cautious guess at what lies beyond the examples.
    pub fn widen(&mut self) {
        let shape = &mut self.shape;
        let mut trees: Vec<Tree> = self.valid.iter().filter_map(|text| shape.read(text)).collect();
        let uses =
            |slot: SlotId| trees.iter_mut().map(|tree| column(tree, slot).len()).sum::<usize>();
        let uses: Vec<usize> = (0..shape.slots.len()).map(uses).collect();
        let lengths: Vec<bool> = (0..shape.slots.len()).map(|slot| shape.is_length(slot)).collect();
        let highs: Vec<i64> = shape.slots.iter().map(|slot| slot.seen.high).collect();
        shape.rules.retain(|&rule| match rule {
            Rule::AtMost(slot, Operand::Slot(other), 0) if lengths[other] => {
                2 * highs[slot] > highs[other]
            }
            Rule::Graph(..) => true,
            rule => uses[rule.slot()] >= 10,
        });
        for (slot, is_length) in shape.slots.iter_mut().zip(lengths) {
            let Span { low, high } = slot.seen;
            slot.span = match slot.kind {
                Kind::Implied if low == high => slot.seen,
                _ if is_length => Span { low: low.min(1), high: high.saturating_mul(2).max(10) },
                Kind::Number { .. } => Span { low: low.min(slot.kind.unit()), high },
                _ => slot.seen,
            };
        }
        self.uncapped = (0..shape.slots.len()).filter(|&slot| !shape.is_length(slot)).collect();
        self.follow_ceilings();
    }

    /// Takes one step. Returns whether there are more.
    pub fn step(&mut self, ask: Ask) -> Result<bool, Stop> {
        let before = (self.shape.clone(), self.uncapped.clone());
        self.take_step(ask).inspect_err(|_| (self.shape, self.uncapped) = before)
    }

    fn take_step(&mut self, ask: Ask) -> Result<bool, Stop> {
        // A step that is cut short is taken again later.
        match self.steps.front().copied() {
            None if self.shape.rules.len() < self.rules_when_ranged => {
                self.plan_ranges();
                return Ok(true);
            }
            None => return Ok(false),
            Some(Step::Layout) => self.choose_layout(ask)?,
            Some(Step::Rules) => self.test_rules(ask)?,
            Some(Step::Decimals(slot)) => self.find_decimals(slot, ask)?,
            Some(Step::Symbols(slot)) => self.find_symbols(slot, ask)?,
            Some(Step::Low(slot)) => self.find_end(slot, -LARGEST, ask)?,
            Some(Step::High(slot, _))
                if self.known_limits.contains(&slot) && self.shape.ceilings(slot).is_empty() => {}
            Some(Step::High(slot, most)) => {
                if most == LARGEST || !self.limit_by_message(slot, ask)? {
                    self.find_end(slot, most, ask)?
                }
            }
        }
        self.steps.pop_front();
        self.follow_ceilings();
        Ok(!self.steps.is_empty())
    }

    fn follow_ceilings(&mut self) {
        for &slot in &self.uncapped {
            let ceilings = self
                .shape
                .ceilings(slot)
                .into_iter()
                .map(|other| self.shape.slots[other].span.high);
            let rows = self
                .shape
                .rules
                .iter()
                .any(|rule| matches!(*rule, Rule::AtMost(own, Operand::Row, _) if own == slot));
            let ceiling = ceilings.max().or(rows.then_some(LONG));
            let span = &mut self.shape.slots[slot].span;
            span.high = span.high.max(ceiling.unwrap_or(span.high));
        }
    }

    fn is_valid(&mut self, text: String, ask: Ask) -> Result<bool, Stop> {
        if let Some(&answer) = self.answers.get(&text) {
            return Ok(answer);
        }
        let answer = ask(&text)?.is_none();
        if text.len() <= SMALL_BYTES {
            self.valid.extend(answer.then(|| text.clone()));
            self.answers.insert(text, answer);
        }
        Ok(answer)
    }

    /// An example that has the slot.
    fn base(&self, slot: SlotId, attempt: usize) -> Option<Tree> {
        let texts = self.valid[..self.examples].iter().cycle().skip(attempt).take(self.examples);
        texts
            .filter_map(|text| self.shape.read(text))
            .find(|tree| !column(&mut tree.clone(), slot).is_empty())
    }

    /// Tries an input whose highest value of the slot, or with `sign` -1 its lowest, is `target` or
    /// as near as the rules allow. Returns that value and the input, if it is valid.
    fn probe(
        &mut self,
        slot: SlotId,
        sign: i64,
        target: impl Fn(i64) -> i64,
        attempt: usize,
        ask: Ask,
    ) -> Result<Option<(i64, String)>, Stop> {
        let (shape, is_length) = (&self.shape, self.shape.is_length(slot));
        let Some(mut tree) = self.base(slot, attempt) else { return Ok(None) };
        let extreme =
            column(&mut tree, slot).into_iter().max_by_key(|value| value.map(|value| sign * value));
        let Some(Some(value)) = extreme else { return Ok(None) };
        let old = std::mem::replace(value, 0);
        let (target, mut ceilings) = (target(old), shape.ceilings(slot));
        *value = target;
        // The end of a stretch may have to move along with its start.
        if !is_length && attempt == 2 {
            let is_beyond = |other: SlotId, value: i64| {
                other != slot
                    && !shape.is_length(other)
                    && shape.slots[other].kind == shape.slots[slot].kind
                    && sign * value > sign * old
            };
            let mut moved = values(&mut tree);
            moved.retain(|(other, value)| {
                value.is_some_and(|value| {
                    is_beyond(*other, value) || (*other == slot && value == target)
                })
            });
            let furthest = moved
                .iter()
                .filter(|(other, _)| *other != slot)
                .filter_map(|(_, value)| **value)
                .max_by_key(|value| sign * value);
            let Some(furthest) = furthest else { return Ok(None) };
            for (other, value) in moved {
                *value = value.map(|value| {
                    target
                        .saturating_sub(furthest - if other == slot { old } else { value })
                        .clamp(-LARGEST, LARGEST)
                });
            }
        }
        ceilings.extend(ceilings.clone().into_iter().flat_map(|other| shape.ceilings(other)));
        for (other, value) in values(&mut tree) {
            // A bound from above is often one from below too.
            if (sign > 0 || target < 0) && ceilings.contains(&other) {
                let most = if shape.is_length(other) && !is_length { SHORT } else { LARGEST };
                *value = value.map(|value| {
                    value.max(
                        (target.abs() + 1)
                            .saturating_mul(if shape.is_length(other) || attempt < 2 {
                                1
                            } else {
                                1000
                            })
                            .min(most)
                            .min(shape.slots[other].span.high),
                    )
                });
            } else if is_length
                && attempt >= 2
                && !shape.is_length(other)
                && (other > slot || attempt % 2 == 1)
            {
                *value = None;
            }
        }
        let style = if attempt < 3 {
            Style::plain(&mut self.random)
        } else {
            Style::any(Size::Small, &self.clues, &mut self.random)
        };
        let mut filler = Filler::new(shape, &shape.rules, style);
        (filler.copies, filler.place) =
            (attempt == 0, if attempt.is_multiple_of(2) { 1 } else { usize::MAX });
        let Some(mut tree) = filler.fill(tree) else { return Ok(None) };
        let reached = column(&mut tree, slot)
            .into_iter()
            .filter_map(|value| *value)
            .max_by_key(|value| sign * value);
        let text = shape.write(&tree);
        Ok(if self.is_valid(text.clone(), ask)? { reached.zip(Some(text)) } else { None })
    }

    /// Widens the shape to hold a valid input.
    pub fn take_in(&mut self, text: &str) {
        let Some(mut tree) = self.shape.read(text) else { return };
        for (slot, value) in values(&mut tree) {
            value.iter().for_each(|&value| self.shape.slots[slot].take_in(value));
        }
        self.shape.keep_rules(self.shape.rules_where(|rule| self.shape.obeys(&tree, rule)));
    }
}
