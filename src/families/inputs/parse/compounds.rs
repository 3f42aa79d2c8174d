//! The statements that hold blocks: `repeat`, `if` and `one of`.

use std::ops::Range;

use super::statements::Steps;
use super::{Parsed, Parser};
use crate::families::inputs::expression::Expression;
use crate::families::inputs::spec::{Action, Bounds, Step};

impl Parser<'_> {
    /// `repeat n`, `repeat i in 2..n` or `repeat 1..100`, perhaps `on one line`.
    pub(super) fn repeat(&mut self, is_shuffled: bool, steps: &mut Steps) -> Parsed<()> {
        let heading = self.repeat_heading(is_shuffled, steps)?;
        let (at, is_open_ended, place) = (heading.at.clone(), heading.is_open_ended, steps.len());
        let was_inline = self.inline;
        self.inline |= self.accept("on one line");
        self.linked_rows(heading, steps, Self::body)?;
        // Only whole lines outside all blocks are sure to show how many rows there are.
        let ends_line = |step: &Step| matches!(step.action, Action::EndLine);
        let has_line = steps[place].action.blocks()[0].iter().any(ends_line);
        if is_open_ended && (self.depth > 0 || !has_line) {
            self.may_repeat(at.clone());
        }
        if std::mem::replace(&mut self.inline, was_inline) && !was_inline {
            self.end_line(at, steps)?;
        }
        Ok(())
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
                _ => self.may_repeat(at.clone()),
            }
            arms.push(arm);
        }
        let arm = self.implied("", at.clone(), Bounds::indices(arms.len()), steps)?;
        steps.push(self.step(at, Action::Branch(Expression::Number(arm), arms))?);
        Ok(())
    }
}
