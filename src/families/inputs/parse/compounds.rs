//! The statements that hold blocks: `repeat`, `if` and `one of`.

use std::ops::Range;

use super::statements::Steps;
use super::{Meaning, Name, Parsed, Parser};
use crate::families::inputs::expression::{Expression, Operator};
use crate::families::inputs::spec::{Action, Bounds, Repeat, Step};

impl<'a> Parser<'a> {
    /// `repeat n`, `repeat i in 2..n` or `repeat 1..100`, perhaps `on one line`.
    pub(super) fn repeat(&mut self, steps: &mut Steps) -> Parsed<()> {
        let start = self.peek();
        let (mut index, mut first, mut is_open_ended) = (None, Expression::Constant(1), false);
        let count = if self.ahead(1).is("in") {
            index = Some(self.new_name()?);
            self.expect("in")?;
            first = self.sum()?;
            self.expect("..")?;
            let count = Expression::binary(Operator::Subtract, self.sum()?, first.clone()).plus(1);
            Expression::binary(Operator::Max, count, Expression::Constant(0))
        } else {
            let low = self.sum()?;
            is_open_ended = self.accept("..");
            if is_open_ended {
                let high = self.sum()?;
                let bounds = self.checked(Bounds { low, high }, start)?;
                let bounds = self.capped("rows", bounds);
                Expression::Number(self.hidden(self.since(start), bounds, steps)?)
            } else {
                low
            }
        };
        let at = self.since(start);
        self.accept("times");
        let was_inline = self.inline;
        self.inline |= self.accept("on one line");
        let step = self.rows(at.clone(), index, first, count, Self::body)?;
        let has_line =
            step.action.blocks()[0].iter().any(|step| matches!(step.action, Action::EndLine));
        if is_open_ended && (self.depth > 0 || !has_line) {
            let cause = "a repeat with a range must be outside all blocks, and repeat whole lines";
            return Err(self.error(at, cause));
        }
        steps.push(step);
        if std::mem::replace(&mut self.inline, was_inline) && !was_inline {
            steps.push(self.step(at, Action::EndLine)?);
        }
        Ok(())
    }

    pub(super) fn rows(
        &mut self,
        at: Range<usize>,
        index_name: Option<&'a str>,
        first: Expression,
        count: Expression,
        body: impl FnOnce(&mut Self, &mut Steps) -> Parsed<()>,
    ) -> Parsed<Step> {
        let index = self.slot(false);
        let (body, names) = self.scoped(|parser, steps| {
            parser
                .names
                .extend(index_name.map(|text| Name { text, meaning: Meaning::Number(index) }));
            body(parser, steps)
        })?;
        let mut gathers = Vec::new();
        for Name { text, meaning } in names {
            if let Meaning::Number(number) = meaning {
                let list = self.slot(true);
                gathers.push((number, list));
                self.names.push(Name { text, meaning: Meaning::Gathered(list) });
            }
        }
        self.step(at, Action::Repeat(Repeat { index, first, count, body, gathers }))
    }

    pub(super) fn conditional(&mut self, steps: &mut Steps) -> Parsed<()> {
        let (start, indent) = (self.peek(), self.lines[self.line].indent);
        let condition = self.condition()?;
        let at = self.since(start);
        let (then, _) = self.scoped(Self::body)?;
        let mut otherwise = Vec::new();
        if self.next_indent() == Some(indent) && self.heading("else") {
            (otherwise, _) =
                self.scoped(if self.peek().is("if") { Self::statement } else { Self::body })?;
        }
        steps.push(self.step(at, Action::Branch(condition, vec![otherwise, then]))?);
        Ok(())
    }

    /// Each line under `one of` is an alternative, with any lines indented under it.
    pub(super) fn alternatives(&mut self, at: Range<usize>, steps: &mut Steps) -> Parsed<()> {
        self.accept(":");
        let indent = self.indented()?;
        let (mut arms, mut tags) = (Vec::new(), Vec::new());
        while self.next_indent() == Some(indent) {
            let start = self.peek();
            let (arm, _) = self.scoped(|parser, arm| {
                parser.input_line(arm)?;
                let inner = parser.next_indent().filter(|&inner| inner > indent);
                inner.map_or(Ok(()), |inner| parser.block(inner, arm))
            })?;
            let tag = match &arm[0].action {
                Action::Text(text) => text.split(' ').next().filter(|tag| !tag.is_empty()),
                _ => None,
            };
            match tag.map(String::from) {
                Some(tag) if !tags.contains(&tag) => tags.push(tag),
                _ => {
                    let cause = "each alternative must start with its own fixed word or number";
                    return Err(self.source.error_at(start.source, cause));
                }
            }
            arms.push(arm);
        }
        let high = Expression::Constant(arms.len() as i128 - 1);
        let arm = self.hidden(at.clone(), Bounds { low: Expression::Constant(0), high }, steps)?;
        steps.push(self.step(at, Action::Branch(Expression::Number(arm), arms))?);
        Ok(())
    }
}
