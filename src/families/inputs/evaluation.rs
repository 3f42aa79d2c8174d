//! Finding an expression's value. It is exact: an overflow is a fault, never a wrap.

use std::borrow::Cow;
use std::cmp::Ordering;

use rustc_hash::FxHashSet;

use super::expression::{Expression, Operator, Over, Slot, TOO_LARGE, Undefined, Values};
use crate::search::is_prime;

pub(super) const OUT_OF_STEPS: Undefined = "this runs over too many indices";
pub(super) const NOT_A_LETTER: Undefined = "this is not a letter that can be printed";
const OUTSIDE: Undefined = "an index is out of range (the first is 1)";

pub(crate) struct Evaluation<'v> {
    values: &'v Values,
    /// The index of each open `Over`, outermost first.
    indices: Vec<i128>,
    /// For the work that `Expression::cost` cannot foresee.
    pub steps_left: u64,
}

impl<'v> Evaluation<'v> {
    pub fn new(values: &'v Values, steps_left: u64) -> Self {
        Self { values, indices: Vec::new(), steps_left }
    }

    /// The value, which must fit 64 bits.
    pub fn narrow(&mut self, expression: &Expression) -> Result<i64, Undefined> {
        self.value(expression)?.try_into().map_err(|_| TOO_LARGE)
    }

    pub fn value(&mut self, expression: &Expression) -> Result<i128, Undefined> {
        let Values { numbers, lists, .. } = self.values;
        Ok(match expression {
            Expression::Constant(value) => *value,
            Expression::Number(slot) => numbers[*slot].into(),
            Expression::Index(depth) => self.indices[*depth],
            Expression::Element(slot, indices) => self.element(*slot, indices)?.into(),
            Expression::Previous(slot, first) => match lists[*slot].last() {
                Some(&previous) => previous.into(),
                None => self.value(first)?,
            },
            Expression::Row { earlier, current, index } => {
                let (earlier, row) = (&lists[*earlier], self.offset(index)?);
                let current = (row == earlier.len()).then_some(&numbers[*current]);
                (*earlier.get(row).or(current).ok_or(OUTSIDE)?).into()
            }
            Expression::Binary(operator, left, right) => match (operator, self.value(left)?) {
                (Operator::And, 0) => 0,
                (Operator::Or, left) if left != 0 => 1,
                (_, left) => operator.apply(left, self.value(right)?)?,
            },
            Expression::Prime(number) => is_prime(self.narrow(number)?).into(),
            Expression::Fold(operator, slot) => {
                let mut elements = lists[*slot].iter().map(|&element| element.into());
                let first = elements.next().unwrap_or(0);
                elements.try_fold(first, |left, right| operator.apply(left, right))?
            }
            Expression::Over(over) => self.over(over)?,
            Expression::Length(slot) => lists[*slot].len() as i128,
            Expression::Count(slot, wanted) => {
                let wanted = self.narrow(wanted)?;
                lists[*slot].iter().filter(|&&element| element == wanted).count() as i128
            }
            Expression::Distinct(slots) => {
                let lists = || slots.iter().map(|&slot| &lists[slot]);
                let rows = lists().map(Vec::len).min().unwrap_or(0);
                let mut seen = FxHashSet::<Vec<i64>>::default();
                (0..rows).all(|row| seen.insert(lists().map(|list| list[row]).collect())).into()
            }
            &Expression::Sorted { list, strict, descending, as_texts } => {
                let wanted = if descending { Ordering::Greater } else { Ordering::Less };
                let text = |number| self.values.texts.text(number);
                let is_in_order = |&left: &i64, &right: &i64| {
                    let order =
                        if as_texts { text(left).cmp(&text(right)) } else { left.cmp(&right) };
                    order == wanted || (!strict && order.is_eq())
                };
                lists[list].is_sorted_by(is_in_order).into()
            }
            Expression::CompareTexts(left, right) => {
                (self.text(left)?.cmp(&self.text(right)?) as i8).into()
            }
            Expression::TextLength(text) => self.text(text)?.chars().count() as i128,
            Expression::Letter(text, index) => {
                let letter = self.text(text)?.chars().nth(self.offset(index)?);
                u32::from(letter.ok_or(OUTSIDE)?).into()
            }
        })
    }

    /// The value of the body of an `Over` at one index.
    pub fn at(&mut self, index: i128, body: &Expression) -> Result<i128, Undefined> {
        self.indices.push(index);
        let value = self.value(body);
        self.indices.pop();
        value
    }

    fn over(&mut self, Over { operator, low, high, body }: &Over) -> Result<i128, Undefined> {
        let (cost, mut total) = (1 + body.cost(self.values), (*operator == Operator::And).into());
        for index in self.value(low)?..=self.value(high)? {
            self.spend(cost)?;
            total = operator.apply(total, self.at(index, body)?)?;
            if matches!((operator, total), (Operator::And, 0) | (Operator::Or, 1)) {
                break;
            }
        }
        Ok(total)
    }

    fn spend(&mut self, steps: u64) -> Result<(), Undefined> {
        self.steps_left = self.steps_left.checked_sub(steps).ok_or(OUT_OF_STEPS)?;
        Ok(())
    }

    fn text(&mut self, expression: &Expression) -> Result<Cow<'v, str>, Undefined> {
        let text = self.values.texts.text(self.narrow(expression)?).ok_or(NOT_A_LETTER)?;
        self.spend(text.len() as u64 / 16)?;
        Ok(text)
    }

    /// An index from 1, as one from 0.
    fn offset(&mut self, index: &Expression) -> Result<usize, Undefined> {
        match usize::try_from(self.value(index)?) {
            Ok(index @ 1..) => Ok(index - 1),
            _ => Err(OUTSIDE),
        }
    }

    fn element(&mut self, slot: Slot, indices: &[Expression]) -> Result<i64, Undefined> {
        let mut list = &self.values.lists[slot][..];
        if let [row, _] = indices {
            let columns = (self.values.numbers[slot] as usize).max(1);
            list = list.chunks(columns).nth(self.offset(row)?).ok_or(OUTSIDE)?;
        }
        list.get(self.offset(&indices[indices.len() - 1])?).copied().ok_or(OUTSIDE)
    }
}
