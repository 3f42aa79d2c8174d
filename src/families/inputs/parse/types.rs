//! What an expression's integer stands for, and arithmetic that respects it. A fraction is an
//! integer over a denominator that is known while parsing, so nothing is ever rounded.

use num_integer::Integer;

use super::tokens::Token;
use super::{Parsed, Parser};
use crate::families::inputs::expression::{Expression, Operator};
use crate::families::inputs::spec::Notation;

use Expression::Constant;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Type {
    Integer,
    /// So many to the unit.
    Fraction(i128),
    /// A code point, which is both an integer and a text.
    Letter,
    Text,
}

#[derive(Clone)]
pub(super) struct Typed(pub Expression, pub Type);

impl Type {
    pub fn of(notation: &Notation) -> Self {
        match notation {
            &Notation::Digits(decimals @ 1..) => Self::Fraction(10i128.pow(decimals)),
            Notation::Letters { .. } => Self::Letter,
            Notation::Words(_) => Self::Text,
            _ => Self::Integer,
        }
    }

    pub fn denominator(self) -> i128 {
        if let Self::Fraction(denominator) = self { denominator } else { 1 }
    }

    /// The type of a sum of such values.
    pub fn of_arithmetic(self) -> Self {
        if self == Self::Letter { Self::Integer } else { self }
    }

    pub fn is_text(self) -> bool {
        matches!(self, Self::Letter | Self::Text)
    }
}

fn times(value: Expression, factor: i128) -> Expression {
    if factor == 1 {
        value
    } else {
        Expression::binary(Operator::Multiply, value, Constant(factor))
    }
}

impl Typed {
    pub fn integer(value: Expression) -> Self {
        Self(value, Type::Integer)
    }

    /// The greatest number of parts, so many to the `unit`, that is not above it.
    pub fn floor(self, unit: i128) -> Expression {
        let common = unit.gcd(&self.1.denominator());
        match (times(self.0, unit / common), self.1.denominator() / common) {
            (value, 1) => value,
            (value, divisor) => Expression::binary(Operator::Divide, value, Constant(divisor)),
        }
    }

    /// The least number of such parts that is not below it.
    pub fn ceiling(self, unit: i128) -> Expression {
        if unit % self.1.denominator() == 0 {
            return self.floor(unit);
        }
        times(Self(times(self.0, -1), self.1).floor(unit), -1)
    }
}

impl Parser<'_> {
    /// The expression that began at `start`, which must be a whole number.
    pub(super) fn whole(&self, start: Token, typed: Typed) -> Parsed<Expression> {
        match self.numeric(start, typed)? {
            Typed(_, Type::Fraction(_)) => {
                Err(self.error_since(start, "this needs a whole number; use floor or ceil"))
            }
            Typed(value, _) => Ok(value),
        }
    }

    pub(super) fn numeric(&self, start: Token, typed: Typed) -> Parsed<Typed> {
        if typed.1 == Type::Text {
            return Err(self.error_since(start, "text can be compared, but is not a number"));
        }
        Ok(typed)
    }

    /// The same value as one of type `wanted`, which must be able to hold it.
    pub(super) fn converted(&self, start: Token, typed: Typed, wanted: Type) -> Parsed<Expression> {
        let (cause, fits) = match wanted {
            Type::Text => ("this must be text", typed.1.is_text()),
            _ if typed.1 == Type::Text => ("this must be a number", false),
            _ => ("this has too many decimals", wanted.denominator() % typed.1.denominator() == 0),
        };
        if fits {
            Ok(typed.floor(wanted.denominator()))
        } else {
            Err(self.error_since(start, cause))
        }
    }

    pub(super) fn combine(
        &self,
        start: Token,
        operator: Operator,
        left: Typed,
        right: Typed,
    ) -> Parsed<Typed> {
        use Operator::{Add, AtMost, Equal, Less, Max, Min, Subtract, Unequal};
        let is_relation = matches!(operator, Less | AtMost | Equal | Unequal);
        if is_relation && (left.1 == Type::Text || right.1 == Type::Text) {
            if !(left.1.is_text() && right.1.is_text()) {
                return Err(self.error_since(start, "this compares text with a number"));
            }
            let (left, right) = match operator {
                Equal | Unequal => (left.0, right.0),
                _ => (Expression::CompareTexts(left.0.into(), right.0.into()), Constant(0)),
            };
            return Ok(Typed::integer(Expression::binary(operator, left, right)));
        }
        let (left, right) = (self.numeric(start, left)?, self.numeric(start, right)?);
        let result = match (operator, left.1, right.1) {
            (_, Type::Fraction(_), _) | (_, _, Type::Fraction(_)) => {
                return self.combine_fractions(start, operator, left, right);
            }
            (Add | Subtract, Type::Letter, Type::Integer)
            | (Add, Type::Integer, Type::Letter)
            | (Min | Max, Type::Letter, Type::Letter) => Type::Letter,
            _ => Type::Integer,
        };
        Ok(Typed(self.apply(start, operator, left.0, right.0)?, result))
    }

    fn combine_fractions(
        &self,
        start: Token,
        operator: Operator,
        left: Typed,
        right: Typed,
    ) -> Parsed<Typed> {
        use Operator::{Divide, Multiply, Power};
        let fault = |cause| self.error_since(start, cause);
        let fits = |number: Option<i128>| number.ok_or_else(|| fault("this overflows 128 bits"));
        let (below_left, below_right) = (left.1.denominator(), right.1.denominator());
        let (value, denominator) = match (operator, right.0.constant()) {
            (Multiply, _) => (
                self.apply(start, Multiply, left.0, right.0)?,
                fits(below_left.checked_mul(below_right))?,
            ),
            (Divide, Some(0)) => return Err(fault("this divides by zero")),
            (Divide, Some(divisor)) => (
                self.apply(start, Multiply, left.0, Constant(below_right * divisor.signum()))?,
                fits(below_left.checked_mul(divisor).and_then(i128::checked_abs))?,
            ),
            (Divide, None) => {
                return Err(fault("decimals can be divided only by a constant; multiply instead"));
            }
            (Power, Some(exponent @ 0..128)) if below_right == 1 => (
                self.apply(start, Power, left.0, right.0)?,
                fits(below_left.checked_pow(exponent as u32))?,
            ),
            (Power, _) => return Err(fault("with decimals, an exponent must be 0, 1, 2, …")),
            (Operator::Gcd, _) => return Err(fault("gcd needs whole numbers")),
            _ => {
                let unit =
                    fits((below_left / below_left.gcd(&below_right)).checked_mul(below_right))?;
                let value = self.apply(start, operator, left.floor(unit), right.floor(unit))?;
                use Operator::{Add, Max, Min, Remainder, Subtract};
                if !matches!(operator, Add | Subtract | Remainder | Min | Max) {
                    return Ok(Typed::integer(value));
                }
                (value, unit)
            }
        };
        Ok(Typed(value, Type::Fraction(denominator)))
    }

    /// Reports a fault between constants now, at its own place.
    fn apply(
        &self,
        start: Token,
        operator: Operator,
        left: Expression,
        right: Expression,
    ) -> Parsed<Expression> {
        if let (Some(left), Some(right)) = (left.constant(), right.constant()) {
            operator.apply(left, right).map_err(|cause| self.error_since(start, cause))?;
        }
        Ok(Expression::binary(operator, left, right))
    }
}
