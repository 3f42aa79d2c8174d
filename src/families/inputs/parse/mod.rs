//! The spec language's parser: its state, and what all its parts share.

mod compounds;
mod constructions;
mod expressions;
mod functions;
mod graphs;
mod items;
mod names;
mod options;
mod rows;
mod statements;
mod tokens;
mod types;
mod values;

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Cap;
use super::expression::{Expression, Operator};
use super::spec::{Action, Bounds, Draw, Notation, Printed, Shape, Slot, Spec, Step, Usage};
use super::texts::Texts;
use crate::text::{InputError, Source};
use names::{Meaning, Name};
use rows::OpenRepeat;
use tokens::{Kind, Line, Token};
use types::Type;

const MAX_STEPS: usize = 1000;
const MAX_DEPTH: usize = 32;
/// How often a spec is parsed again, to learn the types of names that rows read ahead of time.
const MAX_PASSES: usize = 8;

type Parsed<T> = Result<T, InputError>;

struct Parser<'a> {
    source: &'a Source,
    caps: &'a [Cap],
    lines: Vec<Line<'a>>,
    line: usize,
    token: usize,
    /// The names in scope, innermost last.
    names: Vec<Name<'a>>,
    /// Every name that a cap could be for.
    cappable: Vec<&'a str>,
    slots: Vec<Usage>,
    step_count: usize,
    /// The blocks and brackets open here.
    depth: usize,
    /// Whether this is within a repeat `on one line`, or another part of a line.
    inline: bool,
    /// Whether this is within `hidden`.
    is_hidden: bool,
    /// The last line that had a `print`.
    printing_line: Option<usize>,
    /// The commas between items so far.
    commas: usize,
    repeats: Vec<OpenRepeat<'a>>,
    /// The types that earlier passes learned, by the address of the name that needed one.
    column_types: FxHashMap<usize, Type>,
    wrong_guess: Option<&'a str>,
    texts: Texts,
    beyond_formulas: Option<Range<usize>>,
    may_repeat: bool,
}

pub(super) fn parse(source: &Source, caps: &[Cap]) -> Parsed<Spec> {
    let (mut column_types, mut passes) = (FxHashMap::default(), 1);
    loop {
        let mut parser = Parser::new(source, caps, column_types)?;
        let parsed = parser.spec();
        match parser.wrong_guess {
            None => return parsed.and_then(|(steps, has_cases)| parser.finish(steps, has_cases)),
            Some(name) if passes == MAX_PASSES => {
                return Err(source.error_at(name, "this gains decimals with every row"));
            }
            Some(_) => (column_types, passes) = (parser.column_types, passes + 1),
        }
    }
}

/// Goes backward, so that a `let` knows whether it is a length before its own operands do.
fn note_usage(steps: &[Step], slots: &mut [Usage]) {
    for step in steps.iter().rev() {
        step.action.blocks().iter().for_each(|block| note_usage(block, slots));
        if let Action::Repeat(repeat) = &step.action {
            for &(number, list) in &repeat.gathers {
                slots[number].is_read |= slots[list].is_read;
            }
        }
        if let Action::Print(Printed::List(list), _) = step.action {
            slots[list].is_read = true;
        }
        let feeds_length = match &step.action {
            Action::Let(slot, _) => slots[*slot].is_length,
            _ => false,
        };
        for (expression, is_length) in step.action.expressions() {
            for slot in expression.reads() {
                slots[slot].is_read = true;
                slots[slot].is_length |= is_length || feeds_length;
            }
        }
    }
}

impl<'a> Parser<'a> {
    fn new(
        source: &'a Source,
        caps: &'a [Cap],
        column_types: FxHashMap<usize, Type>,
    ) -> Parsed<Self> {
        let lines = tokens::lines(source)?;
        if lines.is_empty() {
            return Err(source.error("the spec is empty; a first line could be: n in 1..100"));
        }
        Ok(Self {
            source,
            caps,
            lines,
            line: 0,
            token: 0,
            names: Vec::new(),
            cappable: Vec::new(),
            slots: Vec::new(),
            step_count: 0,
            depth: 0,
            inline: false,
            is_hidden: false,
            printing_line: None,
            commas: 0,
            repeats: Vec::new(),
            column_types,
            wrong_guess: None,
            texts: Texts::default(),
            beyond_formulas: None,
            may_repeat: false,
        })
    }

    fn finish(self, steps: Vec<Step>, has_cases: bool) -> Parsed<Spec> {
        let mut names = self.caps.iter().filter_map(|cap| cap.name.as_deref());
        if let Some(name) = names.find(|name| !self.cappable.contains(name)) {
            return Err(self.source.error(format!("it has no range called {name} to narrow")));
        }
        let Self { mut slots, step_count, texts, beyond_formulas, may_repeat, .. } = self;
        note_usage(&steps, &mut slots);
        let (source, memory) = (self.source.clone(), Default::default());
        Ok(Spec {
            source,
            steps,
            step_count,
            slots,
            has_cases,
            texts,
            beyond_formulas,
            may_repeat,
            memory,
        })
    }

    fn beyond_formulas(&mut self, at: Range<usize>) {
        self.beyond_formulas.get_or_insert(at);
    }

    /// Notes a part with which two runs may write the same text.
    fn may_repeat(&mut self, at: Range<usize>) {
        self.beyond_formulas(at);
        self.may_repeat = true;
    }

    fn peek(&self) -> Token<'a> {
        self.ahead(0)
    }

    fn ahead(&self, tokens: usize) -> Token<'a> {
        let line = &self.lines[self.line].tokens;
        line[(self.token + tokens).min(line.len() - 1)]
    }

    fn take(&mut self) -> Token<'a> {
        let token = self.peek();
        self.token += usize::from(token.kind != Kind::End);
        token
    }

    /// Takes these space-separated words or symbols, if they are next.
    fn accept(&mut self, phrase: &str) -> bool {
        let found = phrase.split(' ').enumerate().all(|(index, word)| self.ahead(index).is(word));
        self.token += if found { phrase.split(' ').count() } else { 0 };
        found
    }

    fn expect(&mut self, phrase: &str) -> Parsed<()> {
        if self.accept(phrase) { Ok(()) } else { Err(self.expected(&format!("`{phrase}`"))) }
    }

    fn expected(&self, what: &str) -> InputError {
        let token = self.peek();
        let found = match token.kind {
            Kind::End => "the line ends".into(),
            _ => format!("found `{}`", token.source),
        };
        self.source.error_at(token.source, format!("expected {what}, but {found}"))
    }

    /// The bytes from `start` to the last token taken.
    fn since(&self, start: Token) -> Range<usize> {
        let last = self.lines[self.line].tokens[self.token.saturating_sub(1)].source;
        let start = self.source.bytes_of(start.source).start;
        start..self.source.bytes_of(last).end.max(start)
    }

    fn error(&self, at: Range<usize>, cause: impl Into<String>) -> InputError {
        self.source.error_at(&self.source.text()[at], cause)
    }

    /// A fault in what has been taken from `start` on.
    fn error_since(&self, start: Token, cause: impl Into<String>) -> InputError {
        self.error(self.since(start), cause)
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == MAX_DEPTH {
            let cause = format!("blocks and brackets may nest {MAX_DEPTH} deep");
            return Err(self.source.error_at(self.peek().source, cause));
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    fn step(&mut self, at: Range<usize>, action: Action) -> Parsed<Step> {
        if self.step_count == MAX_STEPS {
            return Err(self.error(at, format!("a spec may have at most {MAX_STEPS} parts")));
        }
        let own = action.expressions().into_iter().flat_map(|(expression, _)| expression.reads());
        let inner = action.blocks().iter().flatten().flat_map(|step| step.reads.iter().copied());
        let reads = own.chain(inner).collect();
        self.step_count += 1;
        Ok(Step { id: self.step_count - 1, at, action, reads })
    }

    fn slot(&mut self, name: &str, is_list: bool) -> Slot {
        self.slots.push(Usage { name: name.into(), is_list, ..Usage::default() });
        self.slots.len() - 1
    }

    fn draw(&self, slot: Slot, shape: Shape, notation: Notation) -> Draw {
        Draw { slot, shape, notation, is_hidden: self.is_hidden, views: Vec::new() }
    }

    /// Takes `LOW..HIGH`.
    fn bounds(&mut self) -> Parsed<Bounds> {
        let start = self.peek();
        let low = self.sum()?;
        self.expect("..")?;
        let high = self.sum()?;
        self.checked(Bounds { low, high }, start)
    }

    fn checked(&self, bounds: Bounds, start: Token) -> Parsed<Bounds> {
        let ends = [&bounds.low, &bounds.high].map(Expression::constant);
        if ends.into_iter().flatten().any(|end| i64::try_from(end).is_err()) {
            return Err(self.error_since(start, super::expression::TOO_LARGE));
        }
        match ends {
            [Some(low), Some(high)] if low > high => {
                let cause =
                    format!("there is no valid input: no number is from {low} up to {high}");
                Err(self.error_since(start, cause))
            }
            _ => Ok(bounds),
        }
    }

    /// The bounds of `name`, narrowed by its cap. An empty range stays empty, and no other becomes so.
    fn capped(&mut self, name: &'a str, bounds: Bounds) -> Bounds {
        self.capped_in_units(name, bounds, 1)
    }

    /// The same for bounds in fractions, so many to the `unit`.
    fn capped_in_units(&mut self, name: &'a str, bounds: Bounds, unit: i128) -> Bounds {
        self.cappable.push(name);
        let cap = |name| self.caps.iter().rev().find(|cap| cap.name.as_deref() == name);
        let Some(most) = cap(Some(name)).or(cap(None)).map(|cap| i128::from(cap.most) * unit)
        else {
            return bounds;
        };
        let (min, max) = (Operator::Min, Operator::Max);
        let Bounds { low, high } = bounds;
        let floor = Expression::binary(min, high.clone(), Expression::Constant(-most));
        let ceiling = Expression::binary(max, low.clone(), Expression::Constant(most));
        Bounds {
            low: Expression::binary(max, low, floor),
            high: Expression::binary(min, high, ceiling),
        }
    }
}
