//! The items that draw values under a new name: numbers, words, arrays, strings and grids.

use std::ops::Range;

use super::items::Layout;
use super::rows::Heading;
use super::statements::Steps;
use super::tokens::{Kind, Token};
use super::types::{Type, Typed};
use super::{Meaning, Name, Parsed, Parser};
use crate::families::inputs::domain::Rule;
use crate::families::inputs::expression::{Expression, Operator};
use crate::families::inputs::spec::{Action, Bounds, Draw, Notation, Shape};

use Expression::Constant;

/// One end of a range as it is written. What `<` leaves out depends on `decimals`, which comes later.
struct End {
    value: Typed,
    is_left_out: bool,
}

enum Written {
    Numbers(End, End),
    /// Letters, words or a permutation, which no cap narrows.
    Fixed(Bounds),
}

/// What stands in the square brackets after a name.
enum Length {
    Given(Expression),
    Any(Range<usize>, Bounds),
}

/// All that an item says after its lengths.
struct Values {
    bounds: Bounds,
    notation: Notation,
    rule: Rule,
}

impl<'a> Parser<'a> {
    /// A number, letter or word, or one or two dimensions of them.
    pub(super) fn values(&mut self, steps: &mut Steps) -> Parsed<Layout> {
        let start = self.peek();
        let is_new =
            start.kind == Kind::Word && !self.ahead(1).is("(") && self.find(start.text).is_none();
        let is_declared = ["in", "of", "["].iter().any(|word| self.ahead(1).is(word));
        let low = match is_new || is_declared {
            true => None,
            false => Some(End { value: self.quantity()?, is_left_out: self.is_strict()? }),
        };
        let (token, name) = (self.peek(), self.new_name()?);
        let (mut lengths, mut is_open_ended) = (Vec::new(), false);
        while lengths.len() < 2 && self.accept("[") {
            let length = self.written_length(name)?;
            if let ([rows], Length::Any(..), true) = (&lengths[..], &length, self.peek().is("of")) {
                if is_open_ended {
                    self.may_repeat(self.since(start));
                }
                return self.strings(token, Expression::clone(rows), length, steps);
            }
            is_open_ended |= matches!(length, Length::Any(..));
            lengths.push(self.drawn_length(name, length, steps)?);
        }
        if is_open_ended && lengths.len() == 2 {
            return Err(self.error_since(start, "a grid's rows and columns cannot be ranges"));
        }
        let (written, mut notation, mut rule) = self.value_range(start, name, low, &lengths)?;
        while self.peek().kind == Kind::Word && !self.peek().is("where") {
            self.value_option(lengths.len(), &mut notation, &mut rule)?;
        }
        let (mut bounds, of) = (self.settle(written, &notation, start, name)?, Type::of(&notation));
        if lengths.is_empty() && rule != Rule::Free {
            bounds = self.under_column_rule(token, of, rule, bounds)?;
        }
        let has_gaps = match &notation {
            Notation::Letters { alphabet, spaced } => *spaced || alphabet.contains(&' '),
            _ => true,
        };
        let layout = match lengths.len() {
            2 => Layout::Alone,
            1 if is_open_ended && has_gaps => Layout::Last,
            1 if !has_gaps => Layout::OneWord,
            _ => Layout::Anywhere,
        };
        self.define(self.since(start), name, lengths, Values { bounds, notation, rule }, steps)?;
        Ok(layout)
    }

    fn define(
        &mut self,
        at: Range<usize>,
        name: &'a str,
        mut lengths: Vec<Expression>,
        Values { bounds, notation, rule }: Values,
        steps: &mut Steps,
    ) -> Parsed<()> {
        let (slot, of) = (self.slot(name, !lengths.is_empty()), Type::of(&notation));
        let mut views = Vec::new();
        let meaning = match (lengths.len(), &notation) {
            (0, _) => Meaning::Number(slot, of),
            (1, Notation::Letters { spaced: false, .. }) => {
                views.push(self.slot(name, false));
                Meaning::String { letters: slot, whole: views[0] }
            }
            (1, _) => Meaning::List(slot, of),
            _ => Meaning::Grid(slot, of),
        };
        self.names.push(Name { text: name, meaning });
        let shape = match lengths.pop() {
            Some(columns) => Shape::Sequence { rows: lengths.pop(), columns, bounds, rule },
            None => Shape::Number(bounds),
        };
        let draw = Draw { views, ..self.draw(slot, shape, notation) };
        steps.push(self.step(at, Action::Draw(draw))?);
        Ok(())
    }

    /// The rest of `s[n][1..10] of "a-z"`: a repeat of strings, whose options speak of whole strings.
    fn strings(
        &mut self,
        name: Token<'a>,
        count: Expression,
        length: Length,
        steps: &mut Steps,
    ) -> Parsed<Layout> {
        self.expect("of")?;
        let alphabet = self.alphabet(&[])?;
        let has_gaps = alphabet.contains(&' ');
        let bounds = Bounds::indices(alphabet.len());
        let (mut rule, mut one_line) = (Rule::Free, self.inline);
        while self.peek().kind == Kind::Word && !self.peek().is("where") {
            if self.accept("on one line") {
                one_line = true;
            } else {
                self.value_option(1, &mut Notation::Implied, &mut rule)?;
            }
        }
        let at = self.since(name);
        let notation = Notation::Letters { alphabet, spaced: false };
        let letters = Values { bounds, notation, rule: Rule::Free };
        // The strings get the name even if an earlier repeat had it.
        self.names.push(Name { text: name.text, meaning: Meaning::Gathered(0, Type::Text) });
        self.linked_rows(Heading::counted(at.clone(), count), steps, |parser, row| {
            let length = parser.drawn_length(name.text, length, row)?;
            parser.define(at.clone(), name.text, vec![length], letters, row)?;
            if one_line { Ok(()) } else { parser.end_line(at.clone(), row) }
        })?;
        if one_line && has_gaps {
            self.may_repeat(at.clone());
        }
        if let Some(Meaning::Gathered(list, _)) = self.find(name.text)
            && rule != Rule::Free
        {
            let condition = match rule {
                Rule::Sorted { strict, descending } => {
                    Expression::Sorted { list, strict, descending, as_texts: true }
                }
                _ => Expression::Distinct(vec![list]),
            };
            steps.push(self.step(at.clone(), Action::Require(condition))?);
            self.beyond_formulas(at);
        }
        Ok(if one_line { Layout::Anywhere } else { Layout::Alone })
    }

    fn is_strict(&mut self) -> Parsed<bool> {
        if self.accept("<") { Ok(true) } else { self.expect("<=").map(|()| false) }
    }

    fn written_length(&mut self, name: &'a str) -> Parsed<Length> {
        let (first, low) = (self.peek(), self.sum()?);
        let length = if self.accept("..") {
            let high = self.sum()?;
            let bounds = self.checked(Bounds { low, high }, first)?;
            Length::Any(self.since(first), self.capped(name, bounds))
        } else {
            Length::Given(low)
        };
        self.expect("]").map(|()| length)
    }

    fn drawn_length(
        &mut self,
        name: &str,
        length: Length,
        steps: &mut Steps,
    ) -> Parsed<Expression> {
        match length {
            Length::Given(length) => Ok(length),
            Length::Any(at, bounds) => self
                .implied(&format!("the length of {name}"), at, bounds, steps)
                .map(Expression::Number),
        }
    }

    fn value_range(
        &mut self,
        start: Token,
        name: &'a str,
        low: Option<End>,
        lengths: &[Expression],
    ) -> Parsed<(Written, Notation, Rule)> {
        let among = |count| Written::Fixed(Bounds::indices(count));
        let numbers = if let Some(low) = low {
            Written::Numbers(low, End { is_left_out: self.is_strict()?, value: self.quantity()? })
        } else if self.accept("in") {
            self.numbers_between()?
        } else if self.accept("of [") {
            let words = self.words()?;
            return Ok((among(words.len()), Notation::Words(words), Rule::Free));
        } else if self.accept("of") {
            let alphabet = self.alphabet(&[])?;
            let written = among(alphabet.len());
            return Ok((written, Notation::Letters { alphabet, spaced: false }, Rule::Free));
        } else if !lengths.is_empty() && self.accept("permutation") {
            let low = if self.accept("from") { self.sum()? } else { Constant(1) };
            let times = |cells, length| Expression::binary(Operator::Multiply, cells, length);
            let cells = lengths.iter().cloned().fold(Constant(1), times);
            let high = Expression::binary(Operator::Add, low.clone(), cells).plus(-1);
            return Ok((Written::Fixed(Bounds { low, high }), Notation::Digits(0), Rule::Distinct));
        } else {
            const KEYWORDS: [&str; 9] = [
                "repeat", "where", "cases", "graph", "tree", "hidden", "print", "shuffled",
                "optional",
            ];
            return Err(
                match crate::text::nearest(name, KEYWORDS).filter(|_| lengths.is_empty()) {
                    Some(near) if !start.is(near) => self.unknown(name, "a keyword", KEYWORDS),
                    Some("graph" | "tree") => self.expected("its vertices, as in `on 1..n`"),
                    _ => {
                        self.expected("a range, as in `in 1..100`, or letters, as in `of \"a-z\"`")
                    }
                },
            );
        };
        Ok((numbers, Notation::Digits(0), Rule::Free))
    }

    /// Takes `LOW..HIGH`, whose ends may have decimals.
    fn numbers_between(&mut self) -> Parsed<Written> {
        let (start, low) = (self.peek(), self.quantity()?);
        self.expect("..")?;
        let high = self.quantity()?;
        self.checked(Bounds { low: low.clone().floor(1), high: high.clone().ceiling(1) }, start)?;
        let [low, high] = [low, high].map(|value| End { value, is_left_out: false });
        Ok(Written::Numbers(low, high))
    }

    /// The least and the greatest value, in units of the last decimal.
    fn settle(
        &mut self,
        written: Written,
        notation: &Notation,
        start: Token,
        name: &'a str,
    ) -> Parsed<Bounds> {
        let unit = Type::of(notation).denominator();
        let (low, high) = match written {
            Written::Fixed(bounds) if unit == 1 => return Ok(bounds),
            Written::Fixed(Bounds { low, high }) => {
                let [low, high] = [low, high].map(|end| Typed::integer(end).floor(unit));
                return self.checked(Bounds { low, high }, start);
            }
            Written::Numbers(low, high) => (low, high),
        };
        let is_decimal = |end: &End| matches!(end.value, Typed(Constant(_), Type::Fraction(_)));
        if unit == 1 && (is_decimal(&low) || is_decimal(&high)) {
            let cause = "say how many decimals it has, as in: x in 0.5..1 decimals 3";
            return Err(self.error_since(start, cause));
        }
        let low =
            if low.is_left_out { low.value.floor(unit).plus(1) } else { low.value.ceiling(unit) };
        let high = if high.is_left_out {
            high.value.ceiling(unit).plus(-1)
        } else {
            high.value.floor(unit)
        };
        let bounds = self.checked(Bounds { low, high }, start)?;
        Ok(self.capped_in_units(name, bounds, unit))
    }
}
