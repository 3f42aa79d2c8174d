//! A parsed spec: a small program whose runs write the valid inputs.
//!
//! Invariant: unless the spec `may_repeat`, two runs that draw different values write different
//! text, so counting runs counts inputs. The parser sets that flag on anything that could break it.

use std::ops::Range;
use std::sync::Arc;

use super::domain::{GraphKind, Rule};
use super::expression::Expression;
pub(crate) use super::expression::Slot;
use super::memory::Memory;
use super::texts::Texts;
use crate::text::{InputError, Source};

#[derive(Clone, Debug)]
pub(crate) struct Spec {
    pub source: Source,
    pub steps: Vec<Step>,
    /// Steps are numbered from 0 to here, through all blocks.
    pub step_count: usize,
    pub slots: Vec<Usage>,
    /// Whether the steps are a number of cases, its line end, then the cases as one `Repeat`.
    #[cfg_attr(not(feature = "stress"), expect(dead_code, reason = "only the hunt packs cases"))]
    pub has_cases: bool,
    /// The words that it quotes.
    pub texts: Texts,
    /// The bytes of the first part that the formulas for counting do not cover.
    pub beyond_formulas: Option<Range<usize>>,
    /// Whether two runs may write the same text. Such a spec is also beyond formulas.
    pub may_repeat: bool,
    pub memory: Arc<Memory>,
}

/// What the rest of a spec does with a value.
#[derive(Clone, Debug, Default)]
pub(crate) struct Usage {
    /// What a report calls it.
    #[cfg_attr(not(feature = "stress"), expect(dead_code, reason = "only the hunt reports"))]
    pub name: String,
    pub is_list: bool,
    pub is_read: bool,
    /// Whether it decides how long the input is.
    pub is_length: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Step {
    pub id: usize,
    /// Its bytes in the source.
    pub at: Range<usize>,
    pub action: Action,
    /// The slots that it, or any step inside it, reads.
    pub reads: Vec<Slot>,
}

#[derive(Clone, Debug)]
pub(crate) enum Action {
    Draw(Draw),
    Text(String),
    EndLine,
    Let(Slot, Expression),
    Require(Expression),
    Repeat(Repeat),
    /// Runs the arm with this number.
    Branch(Expression, Vec<Vec<Step>>),
    /// Opens or closes a word whose items have no spaces between them.
    Glue {
        opens: bool,
    },
    /// Writes what earlier values decide; with no notation, as text.
    Print(Printed, Option<Notation>),
    Shuffle(Shuffle),
}

#[derive(Clone, Debug)]
pub(crate) enum Printed {
    Value(Expression),
    List(Slot),
}

/// Runs the body, and puts the pieces of what it wrote in any order.
#[derive(Clone, Debug)]
pub(crate) struct Shuffle {
    pub body: Vec<Step>,
    pub piece: Piece,
    pub order: Draw,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Piece {
    Line,
    Word,
    Letter,
}

#[derive(Clone, Debug)]
pub(crate) struct Draw {
    pub slot: Slot,
    pub shape: Shape,
    pub notation: Notation,
    /// Whether it writes nothing at all.
    pub is_hidden: bool,
    /// Other views of the values: a string as one text, or each column of a graph's edges.
    pub views: Vec<Slot>,
}

#[derive(Clone, Debug)]
pub(crate) enum Shape {
    Number(Bounds),
    /// An array or a string; with `rows`, a matrix or a grid.
    Sequence {
        rows: Option<Expression>,
        columns: Expression,
        bounds: Bounds,
        rule: Rule,
    },
    /// With no `count`, a tree.
    Edges {
        vertices: Bounds,
        count: Option<Expression>,
        kind: GraphKind,
        weights: Option<Bounds>,
        one_line: bool,
    },
    /// The place of each piece of a shuffle.
    Order,
}

#[derive(Clone, Debug)]
pub(crate) struct Bounds {
    pub low: Expression,
    pub high: Expression,
}

/// How drawn values are written.
#[derive(Clone, Debug)]
pub(crate) enum Notation {
    /// In units of 10 to the minus this.
    Digits(u32),
    /// As indices into `alphabet`.
    Letters { alphabet: Vec<char>, spaced: bool },
    /// As indices into these.
    Words(Vec<Word>),
    /// With leading zeros, to this many digits.
    Padded(usize),
    /// Not at all: the next step shows it, as its length, its rows or its arm.
    Implied,
}

#[derive(Clone, Debug)]
pub(crate) struct Word {
    pub text: String,
    /// Its number among the spec's `texts`.
    pub number: i64,
}

#[derive(Clone, Debug)]
pub(crate) struct Repeat {
    pub index: Slot,
    pub first: Expression,
    pub count: Expression,
    pub body: Vec<Step>,
    /// Each number of the body, and the list that collects its values.
    pub gathers: Vec<(Slot, Slot)>,
    /// If the rows are shuffled.
    pub order: Option<Draw>,
}

impl Spec {
    pub fn error(&self, at: &Range<usize>, cause: impl Into<String>) -> InputError {
        self.source.error_at(&self.source.text()[at.clone()], cause)
    }

    /// The step's own words.
    pub fn quote(&self, step: &Step) -> &str {
        &self.source.text()[step.at.clone()]
    }
}

impl Bounds {
    /// From 0, the indices of `count` things.
    pub fn indices(count: usize) -> Self {
        Self { low: Expression::Constant(0), high: Expression::Constant(count as i128 - 1) }
    }
}

impl Step {
    /// The slots that it sets for the steps after it.
    pub fn writes(&self) -> Vec<Slot> {
        match &self.action {
            Action::Draw(Draw { slot, views, .. }) => [&[*slot], &views[..]].concat(),
            Action::Let(slot, _) => vec![*slot],
            Action::Repeat(repeat) => repeat.gathers.iter().map(|&(_, list)| list).collect(),
            _ => Vec::new(),
        }
    }
}

impl Action {
    /// Its own expressions, each with whether it decides a length.
    pub fn expressions(&self) -> Vec<(&Expression, bool)> {
        fn ends(bounds: &Bounds, is_length: bool) -> [(&Expression, bool); 2] {
            [(&bounds.low, is_length), (&bounds.high, is_length)]
        }
        match self {
            Self::Draw(draw) => match &draw.shape {
                Shape::Number(bounds) => ends(bounds, false).into(),
                Shape::Sequence { rows, columns, bounds, .. } => {
                    let lengths = rows.iter().chain([columns]).map(|length| (length, true));
                    lengths.chain(ends(bounds, false)).collect()
                }
                Shape::Edges { vertices, count, weights, .. } => (ends(vertices, true).into_iter())
                    .chain(count.iter().map(|count| (count, true)))
                    .chain(weights.iter().flat_map(|weights| ends(weights, false)))
                    .collect(),
                Shape::Order => Vec::new(),
            },
            Self::Let(_, value)
            | Self::Require(value)
            | Self::Branch(value, _)
            | Self::Print(Printed::Value(value), _) => {
                vec![(value, false)]
            }
            Self::Repeat(repeat) => vec![(&repeat.first, false), (&repeat.count, true)],
            Self::Text(_)
            | Self::EndLine
            | Self::Glue { .. }
            | Self::Print(..)
            | Self::Shuffle(_) => Vec::new(),
        }
    }

    /// The blocks inside it.
    pub fn blocks(&self) -> &[Vec<Step>] {
        match self {
            Self::Repeat(repeat) => std::slice::from_ref(&repeat.body),
            Self::Shuffle(shuffle) => std::slice::from_ref(&shuffle.body),
            Self::Branch(_, arms) => arms,
            _ => &[],
        }
    }
}
