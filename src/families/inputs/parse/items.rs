//! The items of one line of input: fixed text, numbers, arrays, strings and grids.

use super::tokens::{Kind, Token};
use super::{Meaning, Name, Parsed, Parser};
use crate::families::inputs::domain::Rule;
use crate::families::inputs::expression::{Expression, Operator};
use crate::families::inputs::spec::{Action, Bounds, Draw, Notation, Shape, Step};

use Expression::Constant;

/// What an item asks of the line it is on.
#[derive(PartialEq)]
pub(super) enum Layout {
    Anywhere,
    /// Only the line's end shows where it ends.
    Last,
    /// It writes whole lines.
    Alone,
}

/// A range as it is written. What `<` leaves out depends on `decimals`, which comes later.
struct Written {
    bounds: Bounds,
    /// For each end, 1 if it is left out and otherwise 0.
    strictness: [i128; 2],
    /// Whether it was given in numbers, which a cap may narrow.
    is_cappable: bool,
}

impl<'a> Parser<'a> {
    /// Parses the items of a line, and returns whether they write their own line ends.
    pub(super) fn items(&mut self, steps: &mut Vec<Step>) -> Parsed<bool> {
        let mut is_first = true;
        loop {
            let start = self.peek();
            let layout = self.item(steps)?;
            let at = self.since(start);
            let has_more = self.accept(",");
            match layout {
                Layout::Alone if has_more || !is_first || self.inline => {
                    return Err(
                        self.error(at, "this writes whole lines, so it needs one of its own")
                    );
                }
                Layout::Last if has_more || self.inline => {
                    return Err(self.error(at, "this has no fixed length, so it must end its line"));
                }
                _ if !has_more => return Ok(layout == Layout::Alone),
                _ => is_first = false,
            }
        }
    }

    fn item(&mut self, steps: &mut Vec<Step>) -> Parsed<Layout> {
        let start = self.peek();
        let ends_item =
            |token: Token| token.kind == Kind::End || token.is(",") || token.is("where");
        let sign = usize::from(start.is("-"));
        if start.kind == Kind::Quoted
            || (self.ahead(sign).kind == Kind::Number && ends_item(self.ahead(sign + 1)))
        {
            let text: String = (0..=sign).map(|_| self.take().text).collect();
            // A zero-led number after a comma is the tail of one like 100,000.
            if start.kind == Kind::Number && text.len() == 3 && text.starts_with('0') {
                return Err(self
                    .error(self.since(start), "write numbers without commas, and text in quotes"));
            }
            steps.push(self.step(self.since(start), Action::Text(text))?);
            return Ok(Layout::Anywhere);
        }
        if (start.is("tree") || start.is("graph")) && self.ahead(1).is("on") {
            return self.edges(steps);
        }
        let is_new =
            start.kind == Kind::Word && !self.ahead(1).is("(") && self.find(start.text).is_none();
        let is_declared = ["in", "of", "["].iter().any(|word| self.ahead(1).is(word));
        let low = if is_new || is_declared { None } else { Some(self.lower_bound()?) };
        self.values(start, low, steps)
    }

    /// The `1 <=` of `1 <= n <= 100`.
    fn lower_bound(&mut self) -> Parsed<(Expression, i128)> {
        Ok((self.sum()?, self.strictness()?))
    }

    fn strictness(&mut self) -> Parsed<i128> {
        if self.accept("<") { Ok(1) } else { self.expect("<=").map(|()| 0) }
    }

    /// A number or letter, or one or two dimensions of them.
    fn values(
        &mut self,
        start: Token,
        low: Option<(Expression, i128)>,
        steps: &mut Vec<Step>,
    ) -> Parsed<Layout> {
        let name = self.new_name()?;
        let (mut lengths, mut is_open_ended) = (Vec::new(), false);
        while lengths.len() < 2 && self.accept("[") {
            let (first, mut length) = (self.peek(), self.sum()?);
            if self.accept("..") {
                let high = self.sum()?;
                let bounds = self.checked(Bounds { low: length, high }, first)?;
                let bounds = self.capped(name, bounds);
                length = Expression::Number(self.hidden(self.since(first), bounds, steps)?);
                is_open_ended = true;
            }
            self.expect("]")?;
            lengths.push(length);
        }
        if is_open_ended && lengths.len() == 2 {
            return Err(self.error(self.since(start), "a grid's rows and columns cannot be ranges"));
        }
        let (written, mut notation, mut rule) = self.value_range(start, name, low, &lengths)?;
        while self.peek().kind == Kind::Word && !self.peek().is("where") {
            self.value_option(lengths.len(), &mut notation, &mut rule)?;
        }
        let bounds = self.settle(written, &notation, start, name)?;

        let slot = self.slot(!lengths.is_empty());
        let has_gaps = match &notation {
            Notation::Letters { alphabet, spaced } => *spaced || alphabet.contains(&' '),
            _ => true,
        };
        let (columns, rows) = (lengths.pop(), lengths.pop());
        let (meaning, layout) = match (&rows, &columns) {
            (Some(_), _) => (Meaning::Grid(slot), Layout::Alone),
            (None, Some(_)) if is_open_ended && has_gaps => (Meaning::List(slot), Layout::Last),
            (None, Some(_)) => (Meaning::List(slot), Layout::Anywhere),
            (None, None) => (Meaning::Number(slot), Layout::Anywhere),
        };
        let meaning = if let Notation::Digits(1..) = notation { Meaning::Decimal } else { meaning };
        self.names.push(Name { text: name, meaning });
        let shape = match columns {
            Some(columns) => Shape::Sequence { rows, columns, bounds, rule },
            None => Shape::Number(bounds),
        };
        steps.push(self.step(self.since(start), Action::Draw(Draw { slot, shape, notation }))?);
        Ok(layout)
    }

    fn value_range(
        &mut self,
        start: Token,
        name: &'a str,
        low: Option<(Expression, i128)>,
        lengths: &[Expression],
    ) -> Parsed<(Written, Notation, Rule)> {
        let fixed = |bounds| Written { bounds, strictness: [0, 0], is_cappable: false };
        let mut strictness = [0, 0];
        let bounds = if let Some((low, below)) = low {
            strictness = [below, self.strictness()?];
            Bounds { low, high: self.sum()? }
        } else if self.accept("in") {
            self.bounds()?
        } else if self.accept("of") {
            let alphabet = self.alphabet(&[])?;
            let bounds = Bounds { low: Constant(0), high: Constant(alphabet.len() as i128 - 1) };
            return Ok((fixed(bounds), Notation::Letters { alphabet, spaced: false }, Rule::Free));
        } else if !lengths.is_empty() && self.accept("permutation") {
            let low = if self.accept("from") { self.sum()? } else { Constant(1) };
            let times = |cells, length| Expression::binary(Operator::Multiply, cells, length);
            let cells = lengths.iter().cloned().fold(Constant(1), times);
            let high = Expression::binary(Operator::Add, low.clone(), cells).plus(-1);
            return Ok((fixed(Bounds { low, high }), Notation::Digits(0), Rule::Distinct));
        } else {
            const HEADINGS: [&str; 5] = ["repeat", "where", "cases", "graph", "tree"];
            return Err(
                match crate::text::nearest(name, HEADINGS).filter(|_| lengths.is_empty()) {
                    Some(near) if !start.is(near) => self.unknown(name, "a keyword", HEADINGS),
                    Some("graph" | "tree") => self.expected("its vertices, as in `on 1..n`"),
                    _ => {
                        self.expected("a range, as in `in 1..100`, or letters, as in `of \"a-z\"`")
                    }
                },
            );
        };
        Ok((Written { bounds, strictness, is_cappable: true }, Notation::Digits(0), Rule::Free))
    }

    /// The least and the greatest value, in units of the last decimal.
    fn settle(
        &mut self,
        Written { bounds, strictness: [below, above], is_cappable }: Written,
        notation: &Notation,
        start: Token,
        name: &'a str,
    ) -> Parsed<Bounds> {
        let unit =
            if let &Notation::Digits(decimals) = notation { 10i128.pow(decimals) } else { 1 };
        let scale = |end| match unit {
            1 => end,
            _ => Expression::binary(Operator::Multiply, end, Constant(unit)),
        };
        if !is_cappable && unit == 1 {
            return Ok(bounds);
        }
        let (low, high) = (scale(bounds.low).plus(below), scale(bounds.high).plus(-above));
        let bounds = self.checked(Bounds { low, high }, start)?;
        Ok(if is_cappable { self.capped_in_units(name, bounds, unit) } else { bounds })
    }
}
