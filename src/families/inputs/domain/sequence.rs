//! Arrays, strings, matrices and grids: values row by row, under one rule.

use num_bigint::BigUint;

use super::{Ranks, Span, distinct_offsets};
use crate::families::inputs::effort::{Effort, Halt};
use crate::search::Random;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Sequence {
    pub rows: usize,
    pub columns: usize,
    pub span: Span,
    pub rule: Rule,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rule {
    Free,
    Distinct,
    Sorted {
        strict: bool,
        descending: bool,
    },
    /// Each of this many values just above the span appears exactly once.
    Once(usize),
    /// Equal to its transpose, with zeros on the diagonal.
    Symmetric,
}

impl Sequence {
    pub fn cells(&self) -> usize {
        self.rows * self.columns
    }

    pub fn is_possible(&self) -> bool {
        match self.rule {
            Rule::Distinct | Rule::Sorted { strict: true, .. } => {
                self.cells() as u128 <= self.span.width()
            }
            Rule::Once(marks) => marks <= self.cells(),
            Rule::Symmetric => self.rows == self.columns,
            Rule::Free | Rule::Sorted { .. } => true,
        }
    }

    pub(super) fn count(&self, effort: &mut Effort) -> Result<BigUint, Halt> {
        let (width, cells) = (self.span.width(), self.cells());
        match self.rule {
            Rule::Free => effort.power(&width.into(), cells),
            Rule::Distinct => effort.falling(width, cells),
            Rule::Sorted { strict: true, .. } => effort.binomial(width, cells),
            Rule::Sorted { .. } => effort.binomial(width + cells as u128 - 1, cells),
            Rule::Once(marks) => {
                let places = effort.falling(cells as u128, marks)?;
                Ok(places * effort.power(&width.into(), cells - marks)?)
            }
            Rule::Symmetric => effort.power(&width.into(), (cells - self.rows) / 2),
        }
    }

    pub(super) fn by_ranks(&self, ranks: &mut dyn Ranks, out: &mut Vec<i64>) -> Result<(), Halt> {
        let (span, cells) = (self.span, self.cells());
        let later = |index: usize| span.last().saturating_mul((cells - 1 - index) as u64);
        let mut marked = Unused::default();
        let mut marks = Vec::new();
        if let Rule::Once(count) = self.rule {
            for mark in 0..count {
                let rank = ranks.pick((cells - 1 - mark) as u64, u64::MAX)?;
                marks.push(marked.take(rank) as usize);
            }
        }
        let mut unused = Unused::default();
        for index in 0..cells {
            let mut pick = |span: Span| ranks.pick(span.last(), later(index));
            let value = match self.rule {
                Rule::Distinct => {
                    let rank = ranks.pick(span.last() - index as u64, later(index))?;
                    span.with_rank(unused.take(rank))
                }
                Rule::Sorted { strict, .. } => {
                    let gap = i64::from(strict);
                    let low = out.last().map_or(span.low, |previous| previous + gap);
                    let rest = Span { low, high: span.high - gap * (cells - 1 - index) as i64 };
                    rest.with_rank(pick(rest)?)
                }
                Rule::Symmetric if index % self.columns <= index / self.columns => 0,
                _ => match marks.iter().position(|&place| place == index) {
                    Some(mark) => span.high + 1 + mark as i64,
                    None => span.with_rank(pick(span)?),
                },
            };
            out.push(value);
        }
        self.arrange(out);
        Ok(())
    }

    pub fn uniform(&self, random: &mut Random, out: &mut Vec<i64>) {
        let (span, cells) = (self.span, self.cells());
        let value = |offset: u128| span.low.wrapping_add_unsigned(offset as u64);
        match self.rule {
            Rule::Distinct | Rule::Sorted { strict: true, .. } => {
                out.extend(distinct_offsets(cells, span.width() - 1, random).into_iter().map(value))
            }
            Rule::Sorted { .. } if cells > 0 => {
                // Adding its index to each value makes a sorted array a strictly sorted one.
                let mut offsets = distinct_offsets(cells, span.width() + cells as u128 - 2, random);
                offsets.sort_unstable();
                out.extend(offsets.iter().zip(0..).map(|(offset, index)| value(offset - index)));
            }
            _ => out.extend((0..cells).map(|_| span.uniform(random))),
        }
        self.place_marks(random, out);
        self.arrange(out);
    }

    /// Overwrites uniformly chosen cells with the values that must appear once.
    pub fn place_marks(&self, random: &mut Random, values: &mut [i64]) {
        if let Rule::Once(marks @ 1..) = self.rule {
            let places = distinct_offsets(marks, values.len() as u128 - 1, random);
            for (place, mark) in places.into_iter().zip(1..) {
                values[place as usize] = self.span.high + mark;
            }
        }
    }

    /// Sorts the values, or mirrors their upper triangle, if the rule asks for it.
    pub fn arrange(&self, values: &mut [i64]) {
        match self.rule {
            Rule::Sorted { descending: false, .. } => values.sort_unstable(),
            Rule::Sorted { descending: true, .. } => values.sort_unstable_by(|a, b| b.cmp(a)),
            Rule::Symmetric => {
                for row in 0..self.rows {
                    values[row * self.rows + row] = 0;
                    for column in 0..row {
                        values[row * self.rows + column] = values[column * self.rows + row];
                    }
                }
            }
            _ => {}
        }
    }
}

/// The natural numbers, less those taken.
#[derive(Default)]
struct Unused {
    taken: Vec<u64>,
}

impl Unused {
    /// Takes the one with `rank` others below it.
    fn take(&mut self, rank: u64) -> u64 {
        let (mut low, mut high) = (0, self.taken.len());
        while low < high {
            let middle = low.midpoint(high);
            if self.taken[middle] - middle as u64 <= rank {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        self.taken.insert(low, rank + low as u64);
        rank + low as u64
    }
}
