//! Expressions, from the loosest operator to the tightest.

use super::tokens::{self, Kind};
use super::{Meaning, Parsed, Parser};
use crate::families::inputs::expression::{Expression, Operator, Values};
use crate::families::inputs::spec::Slot;

use Expression::Constant;

const FUNCTIONS: [&str; 9] =
    ["min", "max", "gcd", "sum", "abs", "len", "count", "distinct", "prime"];

impl Parser<'_> {
    /// An expression whose value is 0 or 1.
    pub(super) fn condition(&mut self) -> Parsed<Expression> {
        Ok(Expression::binary(Operator::Unequal, self.either()?, Constant(0)))
    }

    fn either(&mut self) -> Parsed<Expression> {
        self.chain(&[("or", Operator::Or)], Self::both)
    }

    fn both(&mut self) -> Parsed<Expression> {
        self.chain(&[("and", Operator::And)], Self::comparison)
    }

    /// `a < b <= c` holds if both its parts do.
    fn comparison(&mut self) -> Parsed<Expression> {
        use Operator::{AtMost, Equal, Less, Unequal};
        const RELATIONS: [(&str, Operator, bool); 7] = [
            ("<", Less, false),
            ("<=", AtMost, false),
            (">", Less, true),
            (">=", AtMost, true),
            ("==", Equal, false),
            ("=", Equal, false),
            ("!=", Unequal, false),
        ];
        if self.accept("not") {
            return Ok(Expression::binary(Equal, self.nested(Self::comparison)?, Constant(0)));
        }
        let (mut left, mut all) = (self.sum()?, None);
        while let Some(&(_, relation, swapped)) = RELATIONS.iter().find(|r| self.accept(r.0)) {
            // The middle of a chain is copied, so chains within chains would double at each level.
            if all.is_some() && left.cost(&Values::default()) > 100 {
                return Err(self
                    .source
                    .error_at(self.peek().source, "too long; name a part with let"));
            }
            let right = self.sum()?;
            let (a, b) = if swapped { (right.clone(), left) } else { (left, right.clone()) };
            let part = Expression::binary(relation, a, b);
            all = Some(match all {
                Some(all) => Expression::binary(Operator::And, all, part),
                None => part,
            });
            left = right;
        }
        Ok(all.unwrap_or(left))
    }

    pub(super) fn sum(&mut self) -> Parsed<Expression> {
        self.chain(&[("+", Operator::Add), ("-", Operator::Subtract)], Self::product)
    }

    fn product(&mut self) -> Parsed<Expression> {
        let operators =
            [("*", Operator::Multiply), ("/", Operator::Divide), ("%", Operator::Remainder)];
        self.chain(&operators, Self::power)
    }

    fn power(&mut self) -> Parsed<Expression> {
        let start = self.peek();
        if self.accept("-") {
            let operand = self.nested(Self::power)?;
            return self.combine(start, Operator::Subtract, Constant(0), operand);
        }
        let base = self.atom()?;
        if !self.accept("^") {
            return Ok(base);
        }
        let exponent = self.nested(Self::power)?;
        self.combine(start, Operator::Power, base, exponent)
    }

    fn chain(
        &mut self,
        operators: &[(&str, Operator)],
        operand: fn(&mut Self) -> Parsed<Expression>,
    ) -> Parsed<Expression> {
        let start = self.peek();
        let mut left = operand(self)?;
        while let Some(&(_, operator)) = operators.iter().find(|(symbol, _)| self.accept(symbol)) {
            let right = operand(self)?;
            left = self.combine(start, operator, left, right)?;
        }
        Ok(left)
    }

    /// Reports a fault between constants now, at its own place.
    fn combine(
        &self,
        start: tokens::Token,
        operator: Operator,
        left: Expression,
        right: Expression,
    ) -> Parsed<Expression> {
        if let (Some(left), Some(right)) = (left.constant(), right.constant()) {
            operator.apply(left, right).map_err(|cause| self.error(self.since(start), cause))?;
        }
        Ok(Expression::binary(operator, left, right))
    }

    fn atom(&mut self) -> Parsed<Expression> {
        let token = self.peek();
        let fault = |cause: String| self.source.error_at(token.source, cause);
        match token.kind {
            Kind::Number => {
                let cause = "not a number of up to 38 digits; write 200000, 2e5, 2*10^5 or 2*n";
                tokens::number(self.take().text).map(Constant).ok_or_else(|| fault(cause.into()))
            }
            Kind::Quoted => match self.take().text.parse::<char>() {
                Ok(letter) => Ok(Constant(u32::from(letter).into())),
                Err(_) => Err(fault("only a single letter can stand in an expression".into())),
            },
            Kind::Word if self.ahead(1).is("(") => self.nested(Self::call),
            Kind::Word => match self.meaning()? {
                Meaning::Constant(value) => Ok(Constant(value)),
                Meaning::Number(slot) => Ok(Expression::Number(slot)),
                Meaning::Decimal => {
                    Err(fault("a number with decimals cannot be computed with".into()))
                }
                _ if !self.peek().is("[") => {
                    let name = token.text;
                    Err(fault(format!(
                        "{name} has many values; write sum({name}), len({name}) or {name}[1]"
                    )))
                }
                Meaning::Grid(slot) => {
                    Ok(Expression::Element(slot, vec![self.index()?, self.index()?]))
                }
                Meaning::List(slot) | Meaning::Gathered(slot) => {
                    Ok(Expression::Element(slot, vec![self.index()?]))
                }
            },
            _ if self.accept("(") => {
                let inner = self.nested(Self::either)?;
                self.expect(")").map(|()| inner)
            }
            _ => Err(self.expected("a number or a name")),
        }
    }

    fn meaning(&mut self) -> Parsed<Meaning> {
        let name = self.take().text;
        let known = self.names.iter().map(|name| name.text);
        self.find(name).ok_or_else(|| self.unknown(name, "defined before this", known))
    }

    fn index(&mut self) -> Parsed<Expression> {
        self.expect("[")?;
        let index = self.nested(Self::sum)?;
        self.expect("]").map(|()| index)
    }

    /// Takes the name of a whole list, if that is next.
    fn accept_list(&mut self) -> Option<Slot> {
        let is_whole = self.peek().kind == Kind::Word && !self.ahead(1).is("[");
        match self.find(self.peek().text).filter(|_| is_whole)? {
            Meaning::List(slot) | Meaning::Grid(slot) | Meaning::Gathered(slot) => {
                self.take();
                Some(slot)
            }
            _ => None,
        }
    }

    fn list(&mut self) -> Parsed<Slot> {
        self.accept_list()
            .ok_or_else(|| self.expected("an array, a string, or a number from a repeat"))
    }

    fn call(&mut self) -> Parsed<Expression> {
        let name = self.take().text;
        self.expect("(")?;
        let call = match &*name.to_ascii_lowercase() {
            "min" => self.fold(Operator::Min)?,
            "max" => self.fold(Operator::Max)?,
            // The 0 takes the sign off a lone value.
            "gcd" => Expression::binary(Operator::Gcd, self.fold(Operator::Gcd)?, Constant(0)),
            "sum" => Expression::Fold(Operator::Add, self.list()?),
            "len" => Expression::Length(self.list()?),
            "abs" => Expression::binary(Operator::Gcd, self.sum()?, Constant(0)),
            "prime" => Expression::Prime(self.sum()?.into()),
            "count" => {
                let list = self.list()?;
                self.expect(",")?;
                Expression::Count(list, self.sum()?.into())
            }
            "distinct" => {
                let mut lists = vec![self.list()?];
                while self.accept(",") {
                    lists.push(self.list()?);
                }
                Expression::Distinct(lists)
            }
            _ => return Err(self.unknown(name, "a function", FUNCTIONS)),
        };
        self.expect(")").map(|()| call)
    }

    /// The operator between all arguments, each a number or a list.
    fn fold(&mut self, operator: Operator) -> Parsed<Expression> {
        let argument = |parser: &mut Self| match parser.accept_list() {
            Some(list) => Ok(Expression::Fold(operator, list)),
            None => parser.sum(),
        };
        let mut all = argument(self)?;
        while self.accept(",") {
            all = Expression::binary(operator, all, argument(self)?);
        }
        Ok(all)
    }
}
