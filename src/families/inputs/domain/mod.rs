//! What one step may draw, once its bounds are known. Each domain can count its members, draw one
//! uniformly, and build each exactly once from a series of ranks, with no dead ends.

mod edge_counts;
mod edge_ranks;
mod edges;
mod sequence;
mod span;

use num_bigint::BigUint;

pub(crate) use edges::{Edges, GraphKind};
pub(crate) use sequence::{Rule, Sequence};
#[cfg(feature = "stress")]
pub(crate) use span::up_to;
pub(crate) use span::{Span, distinct_offsets};

use super::effort::{Effort, Halt};
use crate::search::Random;

/// Never empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Domain {
    Number(Span),
    Sequence(Sequence),
    Edges(Edges),
}

/// A source of ranks.
pub(crate) trait Ranks {
    /// A rank in `0..=last`. The ranks that the domain asks for later add up to at most `later`.
    fn pick(&mut self, last: u64, later: u64) -> Result<u64, Halt>;
}

impl Domain {
    pub fn count(&self, effort: &mut Effort) -> Result<BigUint, Halt> {
        match self {
            Self::Number(span) => Ok(span.width().into()),
            Self::Sequence(sequence) => sequence.count(effort),
            Self::Edges(edges) => edge_counts::count(edges, effort),
        }
    }

    pub fn by_ranks(
        &self,
        ranks: &mut dyn Ranks,
        effort: &mut Effort,
        out: &mut Vec<i64>,
    ) -> Result<(), Halt> {
        match self {
            Self::Number(span) => ranks.pick(span.last(), 0).map(|r| out.push(span.with_rank(r))),
            Self::Sequence(sequence) => sequence.by_ranks(ranks, out),
            Self::Edges(edges) => edge_ranks::by_ranks(edges, ranks, effort, out),
        }
    }

    pub fn uniform(
        &self,
        random: &mut Random,
        effort: &mut Effort,
        out: &mut Vec<i64>,
    ) -> Result<(), Halt> {
        match self {
            Self::Number(span) => out.push(span.uniform(random)),
            Self::Sequence(sequence) => sequence.uniform(random, out),
            Self::Edges(edges) => edges.uniform(random, effort, out)?,
        }
        Ok(())
    }
}
