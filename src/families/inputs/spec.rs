//! A parsed spec: a small program whose runs write the valid inputs.
//!
//! Invariant: two runs that draw different values write different text. The parser refuses any
//! spec that could break it, so counting runs counts inputs.

use std::ops::Range;

use super::domain::{GraphKind, Rule};
use super::expression::Expression;
use crate::text::{InputError, Source};

/// Where a named value is kept during a run.
pub(crate) type Slot = usize;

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
}

/// What the rest of a spec does with a value.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Usage {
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
}

#[derive(Clone, Debug)]
pub(crate) struct Draw {
    pub slot: Slot,
    pub shape: Shape,
    pub notation: Notation,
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
    /// Not at all: the next step shows it, as its length, its rows or its arm.
    Hidden,
}

#[derive(Clone, Debug)]
pub(crate) struct Repeat {
    pub index: Slot,
    pub first: Expression,
    pub count: Expression,
    pub body: Vec<Step>,
    /// Each number of the body, and the list that collects its values.
    pub gathers: Vec<(Slot, Slot)>,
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

impl Step {
    /// The slots that it sets for the steps after it.
    pub fn writes(&self) -> Vec<Slot> {
        match &self.action {
            Action::Draw(Draw { slot, .. }) | Action::Let(slot, _) => vec![*slot],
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
            },
            Self::Let(_, value) | Self::Require(value) | Self::Branch(value, _) => {
                vec![(value, false)]
            }
            Self::Repeat(repeat) => vec![(&repeat.first, false), (&repeat.count, true)],
            Self::Text(_) | Self::EndLine => Vec::new(),
        }
    }

    /// The blocks inside it.
    pub fn blocks(&self) -> &[Vec<Step>] {
        match self {
            Self::Repeat(repeat) => std::slice::from_ref(&repeat.body),
            Self::Branch(_, arms) => arms,
            _ => &[],
        }
    }
}
