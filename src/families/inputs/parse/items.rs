//! The items of one line of input, and the ways to join them.

use super::statements::Steps;
use super::tokens::{Kind, Token};
use super::{Parsed, Parser};
use crate::families::inputs::expression::Expression::Number;
use crate::families::inputs::spec::{Action, Bounds};

/// What an item asks of the line it is on.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Layout {
    Anywhere,
    /// Letters with no spaces between them.
    OneWord,
    /// Only the line's end shows where it ends.
    Last,
    /// It writes whole lines.
    Alone,
}

pub(super) fn ends_item(token: Token) -> bool {
    token.kind == Kind::End || [",", "&", ")", "where"].iter().any(|end| token.is(end))
}

impl<'a> Parser<'a> {
    /// Items with commas between them.
    pub(super) fn items(&mut self, steps: &mut Steps) -> Parsed<Layout> {
        let mut is_first = true;
        loop {
            let start = self.peek();
            let layout = self.glued(steps)?;
            let at = self.since(start);
            let has_more = self.accept(",");
            match layout {
                Layout::Alone if has_more || !is_first || self.inline => {
                    return Err(self.needs_a_line(start));
                }
                Layout::Last if has_more || self.inline => self.may_repeat(at),
                _ => {}
            }
            if !has_more {
                return Ok(if is_first { layout } else { Layout::Anywhere });
            }
            (is_first, self.commas) = (false, self.commas + 1);
        }
    }

    fn needs_a_line(&self, start: Token) -> crate::text::InputError {
        self.error_since(start, "this writes whole lines, so it needs one of its own")
    }

    /// Items with `&` between them.
    fn glued(&mut self, steps: &mut Steps) -> Parsed<Layout> {
        let (start, first, commas) = (self.peek(), steps.len(), self.commas);
        let layout = self.item(steps)?;
        if !self.peek().is("&") {
            return Ok(layout);
        }
        if layout == Layout::Alone {
            return Err(self.needs_a_line(start));
        }
        while self.accept("&") {
            self.part_of_line(steps)?;
        }
        let at = self.since(start);
        if self.commas > commas {
            return Err(
                self.error(at, "among items joined by &, write a space as \" \", not a comma")
            );
        }
        steps.insert(first, self.step(at.clone(), Action::Glue { opens: true })?);
        steps.push(self.step(at.clone(), Action::Glue { opens: false })?);
        self.may_repeat(at);
        Ok(Layout::OneWord)
    }

    fn part_of_line(&mut self, steps: &mut Steps) -> Parsed<()> {
        let start = self.peek();
        if self.item(steps)? == Layout::Alone { Err(self.needs_a_line(start)) } else { Ok(()) }
    }

    pub(super) fn item(&mut self, steps: &mut Steps) -> Parsed<Layout> {
        let start = self.peek();
        let sign = usize::from(start.is("-"));
        if start.kind == Kind::Quoted
            || (self.ahead(sign).kind == Kind::Number && ends_item(self.ahead(sign + 1)))
        {
            return self.fixed_text(sign, steps);
        }
        if (start.is("tree") || start.is("graph")) && self.ahead(1).is("on") {
            return self.edges(steps);
        }
        if self.keyword("optional") {
            return self.optional(start, steps);
        }
        let is_shuffled = self.keyword("shuffled");
        if self.keyword("repeat") {
            return self.repeat_in_line(is_shuffled, steps);
        }
        if is_shuffled {
            return self.shuffled_item(start, steps);
        }
        if self.keyword("hidden") {
            return Err(self.error_since(start, "hidden values go on a line of their own"));
        }
        if self.keyword("print") || self.continues_print() {
            return self.print(start, steps);
        }
        if self.is_group() {
            self.take();
            let layout = self.nested(|parser| parser.items_in_line(steps))?;
            return self.expect(")").map(|()| layout);
        }
        self.values(steps)
    }

    fn fixed_text(&mut self, sign: usize, steps: &mut Steps) -> Parsed<Layout> {
        let start = self.peek();
        let text: String = (0..=sign).map(|_| self.take().text).collect();
        let at = self.since(start);
        // A zero-led number after a comma is the tail of one like 100,000.
        let is_digits = text.bytes().all(|byte| byte != b'.');
        if start.kind == Kind::Number && text.len() == 3 && text.starts_with('0') && is_digits {
            return Err(self.error(at, "write numbers without commas, and text in quotes"));
        }
        if self.is_hidden {
            return Err(self.error(at, "fixed text is of no use where nothing is printed"));
        }
        steps.push(self.step(at, Action::Text(text))?);
        Ok(Layout::Anywhere)
    }

    /// Whether a bracket opens here that is a whole item, unlike that of `(n + 1) <= x <= 9`.
    fn is_group(&self) -> bool {
        let mut open = 0;
        for ahead in (0..).take_while(|&ahead| self.ahead(ahead).kind != Kind::End) {
            open += i32::from(self.ahead(ahead).is("(")) - i32::from(self.ahead(ahead).is(")"));
            if open <= 0 {
                return ahead > 0 && ends_item(self.ahead(ahead + 1));
            }
        }
        // One that is never closed is reported at the line's end.
        open > 0
    }

    /// Items that are only a part of their line, and any condition after them.
    fn items_in_line(&mut self, steps: &mut Steps) -> Parsed<Layout> {
        let was_inline = std::mem::replace(&mut self.inline, true);
        let layout = self.items(steps)?;
        if self.accept("where") {
            self.requirement(steps)?;
        }
        self.inline = was_inline;
        Ok(layout)
    }

    fn optional(&mut self, start: Token, steps: &mut Steps) -> Parsed<Layout> {
        let (present, _) = self.scoped(Self::part_of_line)?;
        let at = self.since(start);
        let arm = Number(self.implied("", at.clone(), Bounds::indices(2), steps)?);
        steps.push(self.step(at.clone(), Action::Branch(arm, vec![Vec::new(), present]))?);
        self.may_repeat(at);
        Ok(Layout::Anywhere)
    }

    /// A repeat that is an item. Its rows are the rest of the line, or of the brackets it is in.
    fn repeat_in_line(&mut self, is_shuffled: bool, steps: &mut Steps) -> Parsed<Layout> {
        let heading = self.repeat_heading(is_shuffled, steps)?;
        if heading.is_open_ended {
            self.may_repeat(heading.at.clone());
        }
        self.expect(":")?;
        self.linked_rows(heading, steps, |parser, row| parser.items_in_line(row).map(drop))?;
        Ok(Layout::Anywhere)
    }
}
