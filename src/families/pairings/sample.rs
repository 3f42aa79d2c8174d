//! Uniform pairings: each part is drawn on its own, in the way that suits it.

use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::blossom::Matching;
use super::cycles::{Cycles, MAX_COUPLES};
use super::part::{Method, Part};
use super::plan::Plan;
use super::walk::Walk;
use super::{Pair, as_cover};
use crate::cover::{self, Engine};
use crate::graph::Graph;
use crate::search::run::Pace;
use crate::search::{Random, Run, Stop};

/// The random pairs tried for one draw before rejection sampling is given up.
const MAX_TRIES: usize = 1 << 25;

type Drawn<'a> = &'a mut (dyn FnMut(&mut [Pair]) -> ControlFlow<()> + Send);

/// `graph` must have a pairing.
pub(super) fn sample(
    graph: &Graph,
    draws: u64,
    random: &mut Random,
    run: &Run,
    drawn: Drawn,
) -> Result<(), Stop> {
    let plan = Plan::new(graph, run)?;
    let (swept, others): (Vec<_>, Vec<_>) =
        plan.parts.iter().partition(|part| matches!(part.method, Method::Cover(..)));
    let mut samplers = others
        .into_iter()
        .map(|part| Ok((part, Sampler::new(part, run)?)))
        .collect::<Result<Vec<_>, Stop>>()?;
    let (mut own_random, mut pairs, mut outcome) = (Random::new(random.word()), Vec::new(), Ok(()));
    let mut complete = |begun: &[Pair]| {
        pairs.clear();
        pairs.extend(begun.iter().chain(&plan.forced));
        outcome = run.spend(1).and_then(|()| {
            samplers.iter_mut().try_for_each(|(part, sampler)| {
                sampler.draw(part, &mut own_random, run, &mut pairs)
            })
        });
        if outcome.is_ok() { drawn(&mut pairs) } else { ControlFlow::Break(()) }
    };
    if swept.is_empty() {
        let _ = (0..draws).try_for_each(|_| complete(&[]));
    } else {
        // The engines draw all their answers in one call, so their parts go in one cover.
        let mut members: Vec<u32> = swept.iter().flat_map(|part| &part.members).copied().collect();
        members.sort_unstable();
        let place = |vertex: u32| members.partition_point(|&member| member < vertex) as u32;
        let inner = swept.iter().flat_map(|part| {
            part.graph.edges().map(|pair| pair.map(|at| place(part.members[at as usize])))
        });
        let together = Graph::from_edges(members.len(), inner);
        let edges = Vec::from_iter(together.edges().map(|it| it.map(|at| members[at as usize])));
        cover::sample(&as_cover(&together), Engine::Auto, run, draws, random, &mut |options| {
            complete(&Vec::from_iter(options.iter().map(|&option| edges[option as usize])))
        })?;
    }
    outcome
}

pub(super) enum Sampler<'a> {
    /// Pairs all vertices at random, across the sides if there are two, until all pairs are allowed.
    Rejection(Option<[Vec<u32>; 2]>),
    Tables(Cycles<'a>),
    /// Draws a rank below this count, and counts its way to that pairing.
    Rank(BigUint),
}

impl<'a> Sampler<'a> {
    fn new(part: &'a Part, run: &Run) -> Result<Self, Stop> {
        let (half, sides) = (part.graph.len() / 2, part.graph.bipartition());
        let possible = half as f64 * if sides.is_some() { half } else { 2 * half - 1 } as f64;
        let chance =
            (0..half).fold(1.0, |chance, _| chance * part.graph.edge_count() as f64 / possible);
        // The harder a count would be, the longer the odds worth taking.
        let is_likely = chance > if half <= MAX_COUPLES { 1e-2 } else { 1e-6 };
        if is_likely { Ok(Self::Rejection(sides)) } else { Self::by_counts(part, run) }
    }

    fn by_counts(part: &'a Part, run: &Run) -> Result<Self, Stop> {
        if part.graph.len() <= 2 * MAX_COUPLES {
            return Ok(Self::Tables(Cycles::new(&part.graph, true, run)?));
        }
        Ok(Self::Rank(part.count(run)?))
    }

    pub fn draw(
        &mut self,
        part: &'a Part,
        random: &mut Random,
        run: &Run,
        pairs: &mut Vec<Pair>,
    ) -> Result<(), Stop> {
        let start = pairs.len();
        match self {
            Self::Rejection(sides) => {
                let Some(accepted) = by_rejection(&part.graph, sides.as_ref(), random, run)? else {
                    *self = Self::by_counts(part, run)?;
                    return self.draw(part, random, run, pairs);
                };
                pairs.extend(accepted);
            }
            Self::Tables(cycles) => cycles.draw(random, pairs),
            Self::Rank(count) => {
                let matching =
                    Matching::find(&part.graph, run)?.ok().expect("a part has a pairing");
                pairs.extend(
                    Walk::new(&part.graph, matching, random.big_below(count), run)?.pairs(),
                );
            }
        }
        pairs[start..]
            .as_flattened_mut()
            .iter_mut()
            .for_each(|at| *at = part.members[*at as usize]);
        Ok(())
    }
}

fn by_rejection(
    graph: &Graph,
    sides: Option<&[Vec<u32>; 2]>,
    random: &mut Random,
    run: &Run,
) -> Result<Option<Vec<Pair>>, Stop> {
    // Pair k is at places 2k and 2k + 1. With two sides, the second holds the odd places.
    let mut pairs: Vec<Pair> = match sides {
        Some([left, right]) => left.iter().zip(right).map(|(&a, &b)| [a, b]).collect(),
        None => graph.vertices().step_by(2).map(|a| [a, a + 1]).collect(),
    };
    let (row, stride) = (pairs.as_flattened_mut(), if sides.is_some() { 2 } else { 1 });
    let (mut second, mut pace) = (1, Pace::new(run));
    for _ in 0..MAX_TRIES {
        pace.spend(1)?;
        row.swap(
            second,
            second + stride * random.below((row.len() - second).div_ceil(stride) as u64) as usize,
        );
        second = if graph.has_edge(row[second - 1], row[second]) { second + 2 } else { 1 };
        if second > row.len() {
            return Ok(Some(pairs));
        }
    }
    Ok(None)
}
