//! The arithmetic of bounds and conditions. It is exact: an overflow is a fault, never a wrap.

use num_integer::Integer;

use super::texts::Texts;

/// Where a named value is kept during a run.
pub(crate) type Slot = usize;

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
    Sorted {
        list: Slot,
        strict: bool,
        descending: bool,
        as_texts: bool,
    },
    /// The last value that a repeat has gathered, or this in its first row.
    Previous(Slot, Box<Expression>),
    /// An element of the list that a repeat is gathering, or the value that will be its next.
    Row {
        earlier: Slot,
        current: Slot,
        index: Box<Expression>,
    },
    Over(Box<Over>),
    /// The index of the `Over` that has this many around it.
    Index(usize),
    /// -1, 0 or 1, in the order of a dictionary.
    CompareTexts(Box<Expression>, Box<Expression>),
    TextLength(Box<Expression>),
    /// A text's letter at an index from 1.
    Letter(Box<Expression>, Box<Expression>),
}

/// `And`, `Or` or `Add` between the body's values at each index of a range.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Over {
    pub operator: Operator,
    pub low: Expression,
    pub high: Expression,
    pub body: Expression,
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
    pub texts: Texts,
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

    /// The expressions directly within it.
    pub fn operands(&self) -> Vec<&Self> {
        match self {
            Self::Element(_, indices) => indices.iter().collect(),
            Self::Binary(_, left, right)
            | Self::CompareTexts(left, right)
            | Self::Letter(left, right) => vec![left, right],
            Self::Prime(operand)
            | Self::Count(_, operand)
            | Self::Previous(_, operand)
            | Self::Row { index: operand, .. }
            | Self::TextLength(operand) => vec![operand],
            Self::Over(over) => vec![&over.low, &over.high, &over.body],
            _ => Vec::new(),
        }
    }

    /// The steps of effort that finding its value takes, with an `Over` counted at one index.
    pub fn cost(&self, values: &Values) -> u64 {
        let length = |slot: &Slot| values.lists.get(*slot).map_or(0, Vec::len) as u64;
        match self {
            Self::Constant(_) | Self::Number(_) | Self::Length(_) | Self::Index(_) => 0,
            Self::Element(_, indices) => {
                1 + indices.iter().map(|index| index.cost(values)).sum::<u64>()
            }
            Self::Binary(_, left, right)
            | Self::CompareTexts(left, right)
            | Self::Letter(left, right) => 1 + left.cost(values) + right.cost(values),
            Self::Previous(_, operand)
            | Self::Row { index: operand, .. }
            | Self::TextLength(operand) => 1 + operand.cost(values),
            Self::Prime(number) => 30 + number.cost(values),
            Self::Fold(_, slot) | Self::Sorted { list: slot, .. } => length(slot),
            Self::Count(slot, wanted) => 1 + length(slot) / 4 + wanted.cost(values),
            Self::Distinct(slots) => 4 * slots.iter().map(length).sum::<u64>(),
            Self::Over(over) => {
                1 + over.low.cost(values) + over.high.cost(values) + over.body.cost(values)
            }
        }
    }

    /// The slots it reads, with repeats.
    pub fn reads(&self) -> Vec<Slot> {
        let mut slots = match self {
            Self::Number(slot)
            | Self::Fold(_, slot)
            | Self::Length(slot)
            | Self::Element(slot, _)
            | Self::Count(slot, _)
            | Self::Previous(slot, _)
            | Self::Sorted { list: slot, .. } => vec![*slot],
            Self::Row { earlier, current, .. } => vec![*earlier, *current],
            Self::Distinct(slots) => slots.clone(),
            _ => Vec::new(),
        };
        slots.extend(self.operands().into_iter().flat_map(Self::reads));
        slots
    }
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
