//! The pairings in order: the lowest unpaired vertex takes each partner in turn.
//!
//! Invariant: the pairs so far extend to a whole pairing, which the matching holds. So there are
//! no dead ends, and each answer follows the last in polynomial time.

use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::blossom::Matching;
use super::{Pair, plan};
use crate::graph::Graph;
use crate::search::ranked::Ranked;
use crate::search::run::{Part, Shard, Threshold};
use crate::search::{Run, Stop};

const QUICK_TRIES: usize = 4;

/// A graph, and any one of its pairings.
pub(super) struct InOrder<'a>(pub &'a Graph, pub &'a Matching<'a>);

impl Ranked for InOrder<'_> {
    type Answer = [Pair];

    const NEAR: Threshold<u64> = Threshold { full: 1 << 20, miniature: 1 };

    fn count(&self, run: &Run) -> Result<BigUint, Stop> {
        plan::count(self.0, run)
    }

    fn divide(&self, shard: Shard, run: &Run) -> Result<Part, Stop> {
        plan::count_shard(self.0, shard, run)
    }

    fn walk(
        &self,
        rank: &BigUint,
        run: &Run,
        mut visit: impl FnMut(&[Pair]) -> ControlFlow<()>,
    ) -> Result<(), Stop> {
        if *rank == BigUint::ZERO || *rank < self.count(run)? {
            let mut walk = Walk::new(self.0, self.1.clone(), rank.clone(), run)?;
            while visit(walk.pairs()).is_continue() && walk.advance()? {}
        }
        Ok(())
    }
}

pub(super) struct Walk<'a> {
    graph: &'a Graph,
    matching: Matching<'a>,
    pairs: Vec<Pair>,
}

impl<'a> Walk<'a> {
    /// Starts at the pairing that `rank` others come before. There must be one.
    pub fn new(
        graph: &'a Graph,
        matching: Matching<'a>,
        mut rank: BigUint,
        run: &Run,
    ) -> Result<Self, Stop> {
        let mut walk = Self { graph, matching, pairs: Vec::new() };
        while rank > BigUint::ZERO {
            let vertex = walk.lowest_unpaired().expect("the rank is below the count");
            let mut partners = walk.matching.partners(vertex)?.into_iter().peekable();
            while let Some(partner) = partners.next() {
                let is_left = |&other: &u32| {
                    other > vertex && other != partner && !walk.matching.is_settled(other)
                };
                let rest = || graph.induced(&graph.vertices().filter(is_left).collect::<Vec<_>>());
                match partners.peek().map(|_| plan::count(&rest(), run)).transpose()? {
                    Some(ways) if rank >= ways => rank -= ways,
                    _ => {
                        walk.pair(vertex, partner)?;
                        break;
                    }
                }
            }
        }
        walk.complete()?;
        Ok(walk)
    }

    pub fn pairs(&self) -> &[Pair] {
        &self.pairs
    }

    /// Moves to the next pairing, if there is one.
    pub fn advance(&mut self) -> Result<bool, Stop> {
        while let Some(pair @ [vertex, partner]) = self.pairs.pop() {
            self.matching.set_settled(pair, false);
            if self.pair(vertex, partner + 1)? {
                self.complete()?;
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn complete(&mut self) -> Result<(), Stop> {
        while let Some(vertex) = self.lowest_unpaired() {
            self.pair(vertex, vertex)?;
        }
        Ok(())
    }

    fn lowest_unpaired(&self) -> Option<u32> {
        let first = self.pairs.last().map_or(0, |last| last[0]);
        (first..self.graph.len() as u32).find(|&vertex| !self.matching.is_settled(vertex))
    }

    /// Gives `vertex` the first possible partner from `least` on.
    fn pair(&mut self, vertex: u32, least: u32) -> Result<bool, Stop> {
        let neighbours = self.graph.neighbours(vertex);
        let later = &neighbours[neighbours.partition_point(|&neighbour| neighbour < least)..];
        // The first tries mostly work. If not, one search of the whole graph finds all that do.
        let (mut failures, mut possible) = (0, None);
        for &partner in later {
            if self.matching.is_settled(partner) {
                continue;
            }
            if failures == QUICK_TRIES && possible.is_none() {
                possible = Some(self.matching.partners(vertex)?);
            }
            let may_work = possible.as_ref().is_none_or(|all| all.binary_search(&partner).is_ok());
            if may_work && self.matching.settle([vertex, partner])? {
                self.pairs.push([vertex, partner]);
                return Ok(true);
            }
            failures += 1;
        }
        Ok(false)
    }
}
