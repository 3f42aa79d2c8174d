//! Statements and blocks. A block is the lines indented under its heading, or the rest of the
//! heading's own line.

use std::ops::Range;

use super::tokens::Kind;
use super::{Meaning, Name, Parsed, Parser};
use crate::families::inputs::expression::{Expression, Operator};
use crate::families::inputs::spec::{Action, Bounds, Draw, Notation, Repeat, Shape, Slot, Step};

type Steps = Vec<Step>;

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
                (Action::Draw(Draw { notation: Notation::Hidden, .. }), Action::Repeat(_))
            )
        };
        let after = steps.windows(2).position(is_open_ended).map_or(&[][..], |at| &steps[at + 2..]);
        let varies = |step: &&Step| {
            matches!(step.action, Action::Draw(_) | Action::Repeat(_) | Action::Branch(..))
        };
        if let Some(step) = after.iter().find(varies) {
            let cause = "only fixed text may follow a repeat whose number is not in the input";
            return Err(self.error(step.at.clone(), cause));
        }
        Ok((steps, has_cases))
    }

    /// Takes a keyword, unless it is being used as a name.
    fn heading(&mut self, keyword: &str) -> bool {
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

    fn next_indent(&self) -> Option<usize> {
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
        let slot = self.slot(false);
        let draw = Draw { slot, shape: Shape::Number(bounds), notation: Notation::Digits(0) };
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
        let (first, count) = (Expression::Constant(1), Expression::Number(slot));
        let body = |parser: &mut Self, body: &mut Steps| parser.block(inner.max(indent), body);
        steps.push(self.rows(at, None, first, count, body)?);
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

    fn block(&mut self, indent: usize, steps: &mut Steps) -> Parsed<()> {
        while self.next_indent() == Some(indent) {
            self.statement(steps)?;
        }
        if self.next_indent() > Some(indent) { Err(self.misaligned()) } else { Ok(()) }
    }

    /// What follows a heading.
    fn body(&mut self, steps: &mut Steps) -> Parsed<()> {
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
    fn indented(&mut self) -> Parsed<usize> {
        let (end, indent) = (self.peek(), self.lines[self.line].indent);
        self.end_of_line()?;
        let inner = self.next_indent().filter(|&inner| inner > indent);
        inner.ok_or_else(|| self.source.error_at(end.source, "indented lines must follow this"))
    }

    /// Parses a block whose names end with it, and returns them too.
    fn scoped(
        &mut self,
        parse: impl FnOnce(&mut Self, &mut Steps) -> Parsed<()>,
    ) -> Parsed<(Steps, Vec<Name<'a>>)> {
        let (outer, mut steps) = (self.names.len(), Vec::new());
        self.nested(|parser| parse(parser, &mut steps))?;
        Ok((steps, self.names.split_off(outer)))
    }

    fn statement(&mut self, steps: &mut Steps) -> Parsed<()> {
        let start = self.peek();
        if self.heading("let") {
            self.definition(steps)
        } else if self.heading("where") {
            self.requirement(steps)?;
            self.end_of_line()
        } else if self.heading("repeat") {
            self.repeat(steps)
        } else if self.heading("if") {
            self.conditional(steps)
        } else if self.accept("one of") {
            self.alternatives(self.since(start), steps)
        } else if self.heading("cases") {
            Err(self
                .error(self.since(start), "cases must be the input's first line; use repeat here"))
        } else {
            self.input_line(steps)
        }
    }

    fn definition(&mut self, steps: &mut Steps) -> Parsed<()> {
        let start = self.peek();
        let text = self.new_name()?;
        self.expect("=")?;
        let meaning = match self.sum()? {
            Expression::Constant(value) => Meaning::Constant(value),
            value => {
                let slot = self.slot(false);
                steps.push(self.step(self.since(start), Action::Let(slot, value))?);
                Meaning::Number(slot)
            }
        };
        self.names.push(Name { text, meaning });
        self.end_of_line()
    }

    fn requirement(&mut self, steps: &mut Steps) -> Parsed<()> {
        loop {
            let start = self.peek();
            let condition = self.condition()?;
            if condition.constant() == Some(0) {
                return Err(
                    self.error(self.since(start), "there is no valid input: this never holds")
                );
            }
            steps.push(self.step(self.since(start), Action::Require(condition))?);
            if !self.accept(",") {
                return Ok(());
            }
        }
    }

    fn input_line(&mut self, steps: &mut Steps) -> Parsed<()> {
        let start = self.peek();
        let ends_itself = self.items(steps)?;
        if !ends_itself && !self.inline {
            steps.push(self.step(self.since(start), Action::EndLine)?);
        }
        if self.accept("where") {
            self.requirement(steps)?;
        }
        self.end_of_line()
    }

    /// A number that the input shows only through the step after it.
    pub(super) fn hidden(
        &mut self,
        at: Range<usize>,
        bounds: Bounds,
        steps: &mut Steps,
    ) -> Parsed<Slot> {
        let slot = self.slot(false);
        let draw = Draw { slot, shape: Shape::Number(bounds), notation: Notation::Hidden };
        steps.push(self.step(at, Action::Draw(draw))?);
        Ok(slot)
    }

    /// `repeat n`, `repeat i in 2..n` or `repeat 1..100`, perhaps `on one line`.
    fn repeat(&mut self, steps: &mut Steps) -> Parsed<()> {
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

    fn rows(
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

    fn conditional(&mut self, steps: &mut Steps) -> Parsed<()> {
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
    fn alternatives(&mut self, at: Range<usize>, steps: &mut Steps) -> Parsed<()> {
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
