//! Finding how far each number may go.

use super::{Ask, LONG, Learner, SHORT};
use crate::contest::hunt::shape::{Kind, Slot, SlotId, column, values};
use crate::search::Stop;
use std::collections::BTreeSet;

impl Learner {
    /// Finds the limit of a length from the validator's words, with no long input: a length that is
    /// changed alone gets one complaint if it is out of range, and another if only rows are missing.
    /// Returns whether the two can be told apart.
    pub(super) fn limit_by_message(&mut self, slot: SlotId, ask: Ask) -> Result<bool, Stop> {
        let (shape, Slot { kind, span, .. }) = (&self.shape, self.shape.slots[slot].clone());
        let Some(mut tree) = self.base(slot, 0).filter(|_| kind == Kind::INTEGER) else {
            return Ok(false);
        };
        let ceilings = shape.ceilings(slot);
        for (other, value) in
            values(&mut tree).into_iter().filter(|(other, _)| ceilings.contains(other))
        {
            *value = Some(shape.slots[other].span.high);
        }
        let mut complaint = |length: i64| -> Result<Option<String>, Stop> {
            *column(&mut tree, slot).swap_remove(0) = Some(length);
            Ok(ask(&shape.write(&tree))?
                .map(|words| words.replace(|c: char| c.is_ascii_digit(), "")))
        };
        let too_long = complaint(2 * LONG + 7)?;
        if too_long.is_none()
            || complaint(span.high)? == too_long
            || complaint(span.low.max(span.high - 1))? == too_long
        {
            return Ok(false);
        }
        let named: Vec<_> = self
            .clues
            .numbers
            .range(span.high..)
            .copied()
            .take_while(|&number| number <= 2 * LONG)
            .collect();
        let (mut low, mut high) = (span.high, 2 * LONG + 7);
        while low + 1 < high {
            let between: Vec<_> = named
                .iter()
                .flat_map(|&number| [number, number + 1])
                .filter(|&number| low < number && number < high)
                .collect();
            let middle = between.get(between.len() / 2).copied().unwrap_or(low + (high - low) / 2);
            if complaint(middle)? == too_long { high = middle } else { low = middle }
        }
        // Some complaint in between may have been taken for the wrong one.
        let is_plausible = low > span.high
            && (self.clues.numbers.range(low - 1..=low + 1).next().is_some()
                || low % 10 == 0
                || !ceilings.is_empty());
        if is_plausible {
            self.shape.slots[slot].span.high = low;
            self.known_limits.push(slot);
        }
        Ok(is_plausible)
    }

    /// Moves one end of a range towards `goal`, by binary search among the numbers that the problem
    /// names, and then between two of them.
    pub(super) fn find_end(&mut self, slot: SlotId, goal: i64, ask: Ask) -> Result<(), Stop> {
        let (sign, is_length) = (goal.signum(), self.shape.is_length(slot));
        let goal = if is_length { goal.max(0) } else { goal };
        let Slot { kind, span, seen, .. } = self.shape.slots[slot];
        // An end that has held so far needs only one more push.
        let is_again = self.rounds > 1 && goal != LONG;
        let was_uncapped = sign > 0 && self.uncapped.contains(&slot);
        self.uncapped.retain(|&other| other != slot || sign < 0);
        // All is turned so that the search goes upward.
        let mut end = if sign < 0 {
            -span.low
        } else if was_uncapped {
            seen.high
        } else {
            span.high
        };
        if (goal == LONG && end < SHORT - 1)
            || (is_length && sign > 0 && (end >= goal || self.known_limits.contains(&slot)))
        {
            return Ok(());
        }
        let round =
            (0..19).map(|power| 10i64.pow(power)).chain([0, 2, 3, 20, 50, 200_000, 500_000]);
        let named = round
            .chain(self.clues.numbers.iter().copied())
            .map(|number| number.saturating_mul(kind.unit()));
        let signed = named.flat_map(|number| [number, -number]).chain([sign * goal]);
        let targets: Vec<_> = signed
            .filter(|&target| target > end && target <= sign * goal)
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect();
        let mut reaches = |this: &mut Self, end: &mut i64, target: i64| -> Result<bool, Stop> {
            for attempt in 0..if is_length { 5 } else { 3 } {
                // A value may have to be even, or odd.
                let aim = target - i64::from(attempt % 2 == 1 && target - 1 > *end);
                if let Some((reached, _)) = this.probe(slot, sign, |_| sign * aim, attempt, ask)? {
                    *end = (*end).max(sign * reached);
                    if sign * reached < aim
                        && sign > 0
                        && (is_length || attempt < 2)
                        && !this.uncapped.contains(&slot)
                    {
                        this.uncapped.push(slot);
                    }
                    return Ok(true);
                }
            }
            Ok(false)
        };
        let (mut low, mut high) = (0, targets.len());
        let next = end + 1;
        if is_again && !was_uncapped && (targets.is_empty() || !reaches(self, &mut end, next)?) {
            return Ok(());
        }
        let is_bound = sign > 0 && !self.shape.ceilings(slot).is_empty();
        while low < high {
            let is_first = low == 0 && high == targets.len();
            let middle = if is_first && (is_bound || goal == SHORT) && goal != LONG {
                high - 1
            } else {
                (low + high) / 2
            };
            if targets[middle] <= end || reaches(self, &mut end, targets[middle])? {
                low = middle + 1
            } else {
                high = middle
            }
        }
        let mut beyond = targets.get(high).copied().filter(|_| goal != LONG).unwrap_or(end);
        for round in 0..64 {
            let target = match round {
                _ if beyond <= end + 1 => break,
                0 => end + 1,
                1 => beyond - 1,
                _ => end + (beyond - end) / 2,
            };
            if !reaches(self, &mut end, target)? || end < target - 1 {
                beyond = target;
            } else if end < target {
                break;
            }
        }
        if high < targets.len() {
            self.uncapped.retain(|&other| other != slot || sign < 0);
        }
        let span = &mut self.shape.slots[slot].span;
        if sign > 0 {
            span.high = end
        } else {
            span.low = -end
        }
        Ok(())
    }
}
