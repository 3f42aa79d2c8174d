//! `hidden`, `print` and `shuffled`: inputs that are built from values which they do not show.

use std::ops::Range;

use super::items::{Layout, ends_item};
use super::statements::Steps;
use super::tokens::{Kind, Token};
use super::types::{Type, Typed};
use super::{Meaning, Parsed, Parser};
use crate::families::inputs::spec::{Action, Draw, Notation, Piece, Printed, Shape, Shuffle};

impl Parser<'_> {
    /// The statement or the block after `hidden`. Its names outlive it.
    pub(super) fn hidden(&mut self, at: Range<usize>, steps: &mut Steps) -> Parsed<()> {
        self.may_repeat(at);
        let was_hidden = std::mem::replace(&mut self.is_hidden, true);
        let is_block = self.peek().is(":") || self.peek().kind == Kind::End;
        self.nested(|parser| if is_block { parser.body(steps) } else { parser.statement(steps) })?;
        self.is_hidden = was_hidden;
        Ok(())
    }

    /// Whether this item, after a `print` on its line, is an expression and not a new value.
    pub(super) fn continues_print(&self) -> bool {
        let (start, mut open) = (self.peek(), 0);
        let is_known = self.find(start.text).is_some() || self.ahead(1).is("(");
        let is_operand = start.kind == Kind::Number || (start.kind == Kind::Word && is_known);
        let mut outermost = (0..).map(|ahead| self.ahead(ahead)).filter(|token| {
            let is_outermost = open == 0 || token.kind == Kind::End;
            open += i32::from(token.is("(") || token.is("["));
            open -= i32::from(token.is(")") || token.is("]"));
            is_outermost
        });
        let declares = |token: &Token| {
            ["in", "of", "<", "<=", "permutation"].iter().any(|word| token.is(word))
        };
        self.printing_line == Some(self.line)
            && is_operand
            && outermost.find(|token| ends_item(*token) || declares(token)).is_some_and(ends_item)
    }

    /// An expression or a whole array, perhaps with `digits` or `decimals`.
    pub(super) fn print(&mut self, start: Token, steps: &mut Steps) -> Parsed<Layout> {
        self.printing_line = Some(self.line);
        let meaning = self.find(self.peek().text);
        let is_array = matches!(meaning, Some(Meaning::List(..) | Meaning::Gathered(..)));
        let (printed, notation) = match is_array.then(|| self.accept_list()).flatten() {
            Some((list, of)) => (Printed::List(list), self.notation_for(start, of, false)?),
            None => {
                let value = self.value()?;
                let notation = self.notation_for(start, value.1, true)?;
                let unit = notation.as_ref().map_or(1, |shown| Type::of(shown).denominator());
                (Printed::Value(Typed::floor(value, unit)), notation)
            }
        };
        let at = self.since(start);
        if self.is_hidden {
            return Err(self.error(at, "nothing is printed within hidden"));
        }
        let is_word = matches!((&printed, &notation), (Printed::Value(_), None));
        steps.push(self.step(at.clone(), Action::Print(printed, notation))?);
        self.may_repeat(at);
        Ok(if is_word { Layout::OneWord } else { Layout::Anywhere })
    }

    /// How to print a type: as the option here says, or else exactly. `None` is as text.
    fn notation_for(
        &mut self,
        start: Token,
        of: Type,
        can_scale: bool,
    ) -> Parsed<Option<Notation>> {
        if of.is_text() {
            return Ok(None);
        }
        let notation = if of == Type::Integer && self.accept("digits") {
            Some(Notation::Padded(self.places("digits")? as usize))
        } else if can_scale && self.accept("decimals") {
            Some(Notation::Digits(self.places("decimals")?))
        } else {
            let is_exact = |&places: &u32| match 10i128.pow(places) {
                unit if can_scale => unit % of.denominator() == 0,
                unit => unit == of.denominator(),
            };
            (0..=18).find(is_exact).map(Notation::Digits)
        };
        let cause = "this has no exact decimals; print one value, and add: decimals 3";
        notation.map(Some).ok_or_else(|| self.error_since(start, cause))
    }

    /// The block after `shuffled`. Its names outlive it.
    pub(super) fn shuffled_lines(&mut self, at: Range<usize>, steps: &mut Steps) -> Parsed<()> {
        let mut body = Vec::new();
        self.nested(|parser| parser.body(&mut body))?;
        let piece = if self.inline { Piece::Word } else { Piece::Line };
        self.shuffle(at, body, piece, steps)
    }

    pub(super) fn shuffled_item(&mut self, start: Token, steps: &mut Steps) -> Parsed<Layout> {
        let mut body = Vec::new();
        let layout = self.nested(|parser| parser.item(&mut body))?;
        let piece = match layout {
            Layout::Alone => Piece::Line,
            Layout::OneWord => Piece::Letter,
            Layout::Anywhere | Layout::Last => Piece::Word,
        };
        self.shuffle(self.since(start), body, piece, steps).map(|()| layout)
    }

    fn shuffle(
        &mut self,
        at: Range<usize>,
        body: Steps,
        piece: Piece,
        steps: &mut Steps,
    ) -> Parsed<()> {
        let order = self.order(at.clone());
        steps.push(self.step(at, Action::Shuffle(Shuffle { body, piece, order }))?);
        Ok(())
    }

    pub(super) fn order(&mut self, at: Range<usize>) -> Draw {
        self.may_repeat(at);
        let slot = self.slot("", true);
        Draw { is_hidden: true, ..self.draw(slot, Shape::Order, Notation::Digits(0)) }
    }
}
