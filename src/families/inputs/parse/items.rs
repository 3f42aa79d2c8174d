//! The items of one line of input: fixed text, numbers, arrays, strings and grids.

use super::tokens::{Kind, Token};
use super::{Meaning, Name, Parsed, Parser};
use crate::families::inputs::domain::Rule;
use crate::families::inputs::expression::{Expression, Operator};
use crate::families::inputs::spec::{Action, Bounds, Draw, Notation, Shape, Step};

use Expression::Constant;

const VALUE_OPTIONS: [&str; 9] = [
    "distinct",
    "sorted",
    "increasing",
    "descending",
    "decreasing",
    "symmetric",
    "decimals",
    "once",
    "spaced",
];

/// What an item asks of the line it is on.
#[derive(PartialEq)]
pub(super) enum Layout {
    Anywhere,
    /// Only the line's end shows where it ends.
    Last,
    /// It writes whole lines.
    Alone,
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
    fn lower_bound(&mut self) -> Parsed<Expression> {
        let low = self.sum()?;
        Ok(low.plus(self.strictness()?))
    }

    fn strictness(&mut self) -> Parsed<i128> {
        if self.accept("<") { Ok(1) } else { self.expect("<=").map(|()| 0) }
    }

    /// A number or letter, or one or two dimensions of them.
    fn values(
        &mut self,
        start: Token,
        low: Option<Expression>,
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
        let (mut bounds, mut notation, mut rule) = self.value_range(start, name, low, &lengths)?;
        while self.peek().kind == Kind::Word && !self.peek().is("where") {
            self.value_option(lengths.len(), &mut bounds, &mut notation, &mut rule)?;
        }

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
        low: Option<Expression>,
        lengths: &[Expression],
    ) -> Parsed<(Bounds, Notation, Rule)> {
        let bounds = if let Some(low) = low {
            let strictness = self.strictness()?;
            let high = self.sum()?.plus(-strictness);
            self.checked(Bounds { low, high }, start)?
        } else if self.accept("in") {
            self.bounds()?
        } else if self.accept("of") {
            let alphabet = self.alphabet(&[])?;
            let bounds = Bounds { low: Constant(0), high: Constant(alphabet.len() as i128 - 1) };
            return Ok((bounds, Notation::Letters { alphabet, spaced: false }, Rule::Free));
        } else if !lengths.is_empty() && self.accept("permutation") {
            let low = if self.accept("from") { self.sum()? } else { Constant(1) };
            let times = |cells, length| Expression::binary(Operator::Multiply, cells, length);
            let cells = lengths.iter().cloned().fold(Constant(1), times);
            let high = Expression::binary(Operator::Add, low.clone(), cells).plus(-1);
            return Ok((Bounds { low, high }, Notation::Digits(0), Rule::Distinct));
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
        Ok((self.capped(name, bounds), Notation::Digits(0), Rule::Free))
    }

    fn value_option(
        &mut self,
        dimensions: usize,
        bounds: &mut Bounds,
        notation: &mut Notation,
        rule: &mut Rule,
    ) -> Parsed<()> {
        let word = self.take();
        let sorted = |strict, descending| Rule::Sorted { strict, descending };
        let added = match (&*word.text.to_ascii_lowercase(), &mut *notation) {
            ("decimals", Notation::Digits(decimals @ 0)) => {
                let Some(places @ 1..=18) = self.sum()?.constant() else {
                    return Err(
                        self.error(self.since(word), "decimals takes a number from 1 to 18")
                    );
                };
                *decimals = places as u32;
                let unit = Constant(10i128.pow(*decimals));
                let scale = |end: &Expression| {
                    Expression::binary(Operator::Multiply, end.clone(), unit.clone())
                };
                *bounds = self
                    .checked(Bounds { low: scale(&bounds.low), high: scale(&bounds.high) }, word)?;
                return Ok(());
            }
            ("spaced", Notation::Letters { spaced, alphabet }) if !alphabet.contains(&' ') => {
                *spaced = true;
                return Ok(());
            }
            ("once", Notation::Letters { alphabet, .. }) => {
                let marks = self.alphabet(&[&alphabet[..], &[' ']].concat())?;
                alphabet.extend(&marks);
                Rule::Once(marks.len())
            }
            ("distinct", _) => Rule::Distinct,
            ("sorted", _) => sorted(false, false),
            ("increasing", _) => sorted(true, false),
            ("descending", _) => sorted(false, true),
            ("decreasing", _) => sorted(true, true),
            ("symmetric", Notation::Digits(_)) if dimensions == 2 => Rule::Symmetric,
            (known, _) if VALUE_OPTIONS.contains(&known) => {
                return Err(self.error(self.since(word), format!("{known} does not apply to this")));
            }
            _ if ["in", "of", "["].iter().any(|next| self.peek().is(next)) => {
                return Err(self.error(self.since(word), "a comma is missing before this"));
            }
            _ => return Err(self.unknown(word.text, "an option", VALUE_OPTIONS)),
        };
        *rule = match (*rule, added) {
            _ if dimensions == 0 => {
                return Err(self.error(self.since(word), "this needs a length, as in a[n]"));
            }
            (Rule::Free, added) => added,
            (Rule::Distinct, Rule::Sorted { descending, .. })
            | (Rule::Sorted { descending, .. }, Rule::Distinct) => sorted(true, descending),
            (
                Rule::Sorted { strict, descending: false },
                Rule::Sorted { strict: false, descending: true },
            ) => sorted(strict, true),
            _ => return Err(self.error(self.since(word), "this clashes with an option before it")),
        };
        Ok(())
    }

    /// Takes letters in quotes, with ranges such as `a-z`. None may repeat or be in `taken`.
    fn alphabet(&mut self, taken: &[char]) -> Parsed<Vec<char>> {
        if self.peek().kind != Kind::Quoted || self.peek().text.is_empty() {
            return Err(self.expected("letters in quotes, such as \"a-z\""));
        }
        let token = self.take();
        let fault = |cause: String| Err(self.source.error_at(token.source, cause));
        let typed: Vec<char> = token.text.chars().collect();
        let mut seen: rustc_hash::FxHashSet<char> = taken.iter().copied().collect();
        let (mut rest, mut alphabet) = (&typed[..], Vec::new());
        while let Some(&first) = rest.first() {
            let (last, used) = match rest {
                &[_, '-', last, ..] if first.is_alphanumeric() && last.is_alphanumeric() => {
                    (last, 3)
                }
                _ => (first, 1),
            };
            if first > last || (first..=last).any(char::is_control) {
                return fault(format!("{first}-{last} is not a range of letters"));
            }
            if let Some(twice) = (first..=last).find(|&letter| !seen.insert(letter)) {
                return fault(format!("{twice:?} is there twice"));
            }
            alphabet.extend(first..=last);
            rest = &rest[used..];
        }
        Ok(alphabet)
    }
}
