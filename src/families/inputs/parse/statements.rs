//! Statements and blocks. A block is the lines indented under its heading, or the rest of the
//! heading's own line.

use std::ops::Range;

use super::items::Layout;
use super::rows::Heading;
use super::tokens::Kind;
use super::types::Typed;
use super::{Meaning, Name, Parsed, Parser};
use crate::families::inputs::expression::Expression;
use crate::families::inputs::spec::{Action, Bounds, Draw, Notation, Shape, Slot, Step};

pub(super) type Steps = Vec<Step>;

impl<'a> Parser<'a> {
    /// All steps, and whether they start with a number of cases.
    pub(super) fn spec(&mut self) -> Parsed<(Steps, bool)> {
        let mut steps = Vec::new();
        let indent = self.lines[0].indent;
        while self.line + 1 < self.lines.len() && self.accept("let") {
            self.definition(&mut steps)?;
        }
        let has_cases = steps.is_empty() && self.heading("cases");
        if has_cases {
            self.cases(indent, &mut steps)?;
        } else {
            self.block(indent, &mut steps)?;
        }
        if self.line < self.lines.len() {
            return Err(self.misaligned());
        }
        // Rows of no stated number can be told from what follows only if that is always the same.
        let is_open_ended = |pair: &[Step]| {
            matches!(
                (&pair[0].action, &pair[1].action),
                (Action::Draw(Draw { notation: Notation::Implied, .. }), Action::Repeat(_))
            )
        };
        let after = steps.windows(2).position(is_open_ended).map_or(&[][..], |at| &steps[at + 2..]);
        let varies = |step: &&Step| {
            matches!(step.action, Action::Draw(_) | Action::Repeat(_) | Action::Branch(..))
        };
        if let Some(step) = after.iter().find(varies) {
            self.may_repeat(step.at.clone());
        }
        Ok((steps, has_cases))
    }

    /// Takes a keyword, unless it is being used as a name.
    pub(super) fn heading(&mut self, keyword: &str) -> bool {
        !(self.ahead(1).is("in") || self.ahead(1).is("[")) && self.accept(keyword)
    }

    fn misaligned(&self) -> crate::text::InputError {
        self.source
            .error_at(self.peek().source, "this line's indentation matches no block above it")
    }

    fn end_of_line(&mut self) -> Parsed<()> {
        if self.peek().kind != Kind::End {
            return Err(self.expected("the end of the line"));
        }
        (self.line, self.token) = (self.line + 1, 0);
        Ok(())
    }

    pub(super) fn next_indent(&self) -> Option<usize> {
        self.lines.get(self.line).map(|line| line.indent)
    }

    /// `cases t in 1..50 where sum(n) <= 1000`. The rest of the spec is one case.
    fn cases(&mut self, indent: usize, steps: &mut Steps) -> Parsed<()> {
        let start = self.peek();
        let name = if self.ahead(1).is("in") { self.new_name()? } else { "cases" };
        self.accept("in");
        let bounds = self.bounds()?;
        let at = self.since(start);
        if bounds.low.constant().is_none_or(|low| low < 0) || bounds.high.constant() < Some(1) {
            return Err(self.error(at, "the number of cases needs a range such as 1..50"));
        }
        let bounds = self.capped(name, bounds);
        let slot = self.slot(name, false);
        let draw = self.draw(slot, Shape::Number(bounds), Notation::Digits(0));
        steps.push(self.step(at.clone(), Action::Draw(draw))?);
        steps.push(self.step(at.clone(), Action::EndLine)?);
        self.accept(":");
        // The condition speaks of names that come later, so it is read last.
        let condition = self.accept("where").then_some((self.line, self.token));
        if condition.is_some() {
            self.token = self.lines[self.line].tokens.len() - 1;
        }
        self.end_of_line()?;
        let Some(inner) = self.next_indent() else {
            return Err(self.error(at, "the lines of a case must follow this"));
        };
        let body = |parser: &mut Self, body: &mut Steps| parser.block(inner.max(indent), body);
        self.rows(Heading::counted(at, Expression::Number(slot)), steps, body)?;
        if let Some(place) = condition {
            let end = (self.line, self.token);
            (self.line, self.token) = place;
            self.requirement(steps)?;
            self.accept(":");
            self.end_of_line()?;
            (self.line, self.token) = end;
        }
        Ok(())
    }

    pub(super) fn block(&mut self, indent: usize, steps: &mut Steps) -> Parsed<()> {
        while self.next_indent() == Some(indent) {
            self.statement(steps)?;
        }
        if self.next_indent() > Some(indent) { Err(self.misaligned()) } else { Ok(()) }
    }

    /// What follows a heading.
    pub(super) fn body(&mut self, steps: &mut Steps) -> Parsed<()> {
        self.accept("times");
        if self.peek().kind != Kind::End {
            self.expect(":")?;
        }
        if self.peek().kind != Kind::End {
            return self.statement(steps);
        }
        let indent = self.indented()?;
        self.block(indent, steps)
    }

    /// Ends a heading's line, and returns the indentation of the block under it.
    pub(super) fn indented(&mut self) -> Parsed<usize> {
        let (end, indent) = (self.peek(), self.lines[self.line].indent);
        self.end_of_line()?;
        let inner = self.next_indent().filter(|&inner| inner > indent);
        inner.ok_or_else(|| self.source.error_at(end.source, "indented lines must follow this"))
    }

    /// Parses a block whose names end with it, and returns them too.
    pub(super) fn scoped(
        &mut self,
        parse: impl FnOnce(&mut Self, &mut Steps) -> Parsed<()>,
    ) -> Parsed<(Steps, Vec<Name<'a>>)> {
        let (outer, mut steps) = (self.names.len(), Vec::new());
        self.nested(|parser| parse(parser, &mut steps))?;
        Ok((steps, self.names.split_off(outer)))
    }

    pub(super) fn statement(&mut self, steps: &mut Steps) -> Parsed<()> {
        let start = self.peek();
        if self.heading("let") {
            self.definition(steps)
        } else if self.heading("where") {
            self.requirement(steps)?;
            self.end_of_line()
        } else if self.heading("repeat") {
            self.repeat(false, steps)
        } else if self.ahead(1).is("repeat") && self.keyword("shuffled") {
            self.take();
            self.repeat(true, steps)
        } else if self.ahead(1).is(":") && self.keyword("shuffled") {
            self.shuffled_lines(self.since(start), steps)
        } else if self.keyword("hidden") {
            self.hidden(self.since(start), steps)
        } else if self.heading("if") {
            self.conditional(steps)
        } else if self.accept("one of") {
            self.alternatives(self.since(start), steps)
        } else if self.heading("cases") {
            Err(self.error_since(start, "cases must be the input's first line; use repeat here"))
        } else {
            self.input_line(steps)
        }
    }

    fn definition(&mut self, steps: &mut Steps) -> Parsed<()> {
        let start = self.peek();
        let text = self.new_name()?;
        self.expect("=")?;
        let meaning = match self.value()? {
            Typed(Expression::Constant(value), of) => Meaning::Constant(value, of),
            Typed(value, of) => {
                let slot = self.slot(text, false);
                steps.push(self.step(self.since(start), Action::Let(slot, value))?);
                Meaning::Number(slot, of)
            }
        };
        self.names.push(Name { text, meaning });
        self.end_of_line()
    }

    pub(super) fn requirement(&mut self, steps: &mut Steps) -> Parsed<()> {
        loop {
            let start = self.peek();
            let condition = self.condition()?;
            if condition.constant() == Some(0) {
                return Err(self.error_since(start, "there is no valid input: this never holds"));
            }
            steps.push(self.step(self.since(start), Action::Require(condition))?);
            if !self.accept(",") {
                return Ok(());
            }
        }
    }

    pub(super) fn input_line(&mut self, steps: &mut Steps) -> Parsed<()> {
        let start = self.peek();
        if self.items(steps)? != Layout::Alone && !self.inline {
            self.end_line(self.since(start), steps)?;
        }
        if self.accept("where") {
            self.requirement(steps)?;
        }
        self.end_of_line()
    }

    /// Ends a line of the input.
    pub(super) fn end_line(&mut self, at: Range<usize>, steps: &mut Steps) -> Parsed<()> {
        if !self.is_hidden {
            steps.push(self.step(at, Action::EndLine)?);
        }
        Ok(())
    }

    /// A number that the input shows only through the step after it.
    pub(super) fn implied(
        &mut self,
        name: &str,
        at: Range<usize>,
        bounds: Bounds,
        steps: &mut Steps,
    ) -> Parsed<Slot> {
        let slot = self.slot(name, false);
        let draw = self.draw(slot, Shape::Number(bounds), Notation::Implied);
        steps.push(self.step(at, Action::Draw(draw))?);
        Ok(slot)
    }
}
