//! The arithmetic of bounds and conditions. It is exact: an overflow is a fault, never a wrap.

use num_integer::Integer;
use rustc_hash::FxHashSet;

use super::spec::Slot;

use crate::search::is_prime;

/// A condition is 1 where it holds and 0 where it does not.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Expression {
    Constant(i128),
    Number(Slot),
    /// One index from 1, or a row and a column.
    Element(Slot, Vec<Expression>),
    Binary(Operator, Box<Expression>, Box<Expression>),
    Prime(Box<Expression>),
    /// The operator between all elements of a list, or 0 if it has none.
    Fold(Operator, Slot),
    Length(Slot),
    Count(Slot, Box<Expression>),
    /// Whether no two rows of these lists are equal.
    Distinct(Vec<Slot>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Min,
    Max,
    Gcd,
    Less,
    AtMost,
    Equal,
    Unequal,
    And,
    Or,
}

/// The values drawn so far, by slot. Letters are their code points.
#[derive(Clone, Debug, Default)]
pub(crate) struct Values {
    /// For a list, the length of its rows.
    pub numbers: Vec<i64>,
    pub lists: Vec<Vec<i64>>,
}

/// Why an expression has no value.
pub(crate) type Undefined = &'static str;

pub(super) const TOO_LARGE: Undefined = "this number is too large: the limit is 2^63 - 1";

impl Expression {
    pub fn binary(operator: Operator, left: Self, right: Self) -> Self {
        if let (Self::Constant(left), Self::Constant(right)) = (&left, &right)
            && let Ok(value) = operator.apply(*left, *right)
        {
            return Self::Constant(value);
        }
        Self::Binary(operator, left.into(), right.into())
    }

    pub fn plus(self, offset: i128) -> Self {
        if offset == 0 { self } else { Self::binary(Operator::Add, self, Self::Constant(offset)) }
    }

    pub fn constant(&self) -> Option<i128> {
        if let Self::Constant(value) = self { Some(*value) } else { None }
    }

    pub fn value(&self, values: &Values) -> Result<i128, Undefined> {
        Ok(match self {
            Self::Constant(value) => *value,
            Self::Number(slot) => values.numbers[*slot].into(),
            Self::Element(slot, indices) => element(*slot, indices, values)?.into(),
            Self::Binary(operator, left, right) => match (operator, left.value(values)?) {
                (Operator::And, 0) => 0,
                (Operator::Or, left) if left != 0 => 1,
                (_, left) => operator.apply(left, right.value(values)?)?,
            },
            Self::Prime(number) => is_prime(number.narrow(values)?).into(),
            Self::Fold(operator, slot) => {
                let mut elements = values.lists[*slot].iter().map(|&element| element.into());
                let first = elements.next().unwrap_or(0);
                elements.try_fold(first, |left, right| operator.apply(left, right))?
            }
            Self::Length(slot) => values.lists[*slot].len() as i128,
            Self::Count(slot, wanted) => {
                let wanted = wanted.narrow(values)?;
                values.lists[*slot].iter().filter(|&&element| element == wanted).count() as i128
            }
            Self::Distinct(slots) => {
                let lists = || slots.iter().map(|&slot| &values.lists[slot]);
                let rows = lists().map(Vec::len).min().unwrap_or(0);
                let mut seen = FxHashSet::<Vec<i64>>::default();
                (0..rows).all(|row| seen.insert(lists().map(|list| list[row]).collect())).into()
            }
        })
    }

    /// The value, which must fit 64 bits.
    pub fn narrow(&self, values: &Values) -> Result<i64, Undefined> {
        self.value(values)?.try_into().map_err(|_| TOO_LARGE)
    }

    /// The steps of effort that finding its value takes.
    pub fn cost(&self, values: &Values) -> u64 {
        let length = |slot: &Slot| values.lists.get(*slot).map_or(0, Vec::len) as u64;
        match self {
            Self::Constant(_) | Self::Number(_) | Self::Length(_) => 0,
            Self::Element(_, indices) => {
                1 + indices.iter().map(|index| index.cost(values)).sum::<u64>()
            }
            Self::Binary(_, left, right) => 1 + left.cost(values) + right.cost(values),
            Self::Prime(number) => 30 + number.cost(values),
            Self::Fold(_, slot) => length(slot),
            Self::Count(slot, wanted) => 1 + length(slot) / 4 + wanted.cost(values),
            Self::Distinct(slots) => 4 * slots.iter().map(length).sum::<u64>(),
        }
    }

    /// The slots it reads, with repeats.
    pub fn reads(&self) -> Vec<Slot> {
        match self {
            Self::Constant(_) => Vec::new(),
            Self::Number(slot) | Self::Fold(_, slot) | Self::Length(slot) => vec![*slot],
            Self::Element(slot, indices) => {
                indices.iter().flat_map(Self::reads).chain([*slot]).collect()
            }
            Self::Binary(_, left, right) => [left.reads(), right.reads()].concat(),
            Self::Prime(number) => number.reads(),
            Self::Count(slot, wanted) => [vec![*slot], wanted.reads()].concat(),
            Self::Distinct(slots) => slots.clone(),
        }
    }
}

fn element(slot: Slot, indices: &[Expression], values: &Values) -> Result<i64, Undefined> {
    const OUTSIDE: Undefined = "an index is out of range (the first is 1)";
    let index = |index: &Expression| match usize::try_from(index.value(values)?) {
        Ok(index @ 1..) => Ok(index - 1),
        _ => Err(OUTSIDE),
    };
    let mut list = &values.lists[slot][..];
    if let [row, _] = indices {
        let columns = (values.numbers[slot] as usize).max(1);
        list = list.chunks(columns).nth(index(row)?).ok_or(OUTSIDE)?;
    }
    list.get(index(&indices[indices.len() - 1])?).copied().ok_or(OUTSIDE)
}

impl Operator {
    pub fn apply(self, left: i128, right: i128) -> Result<i128, Undefined> {
        let value = match self {
            Self::Divide | Self::Remainder if right == 0 => return Err("this divides by zero"),
            Self::Power if right < 0 => return Err("this has a negative exponent"),
            Self::Add => left.checked_add(right),
            Self::Subtract => left.checked_sub(right),
            Self::Multiply => left.checked_mul(right),
            Self::Divide => left.checked_div_euclid(right),
            Self::Remainder => left.checked_rem_euclid(right),
            Self::Power => u32::try_from(right).ok().and_then(|right| left.checked_pow(right)),
            Self::Min => Some(left.min(right)),
            Self::Max => Some(left.max(right)),
            Self::Gcd => left.unsigned_abs().gcd(&right.unsigned_abs()).try_into().ok(),
            Self::Less => Some((left < right).into()),
            Self::AtMost => Some((left <= right).into()),
            Self::Equal => Some((left == right).into()),
            Self::Unequal => Some((left != right).into()),
            Self::And => Some((left != 0 && right != 0).into()),
            Self::Or => Some((left != 0 || right != 0).into()),
        };
        value.ok_or("this overflows 128 bits")
    }
}
