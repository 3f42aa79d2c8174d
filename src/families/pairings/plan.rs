//! Cuts a graph into parts whose counts multiply, and picks the cheapest method for each.
//!
//! Costs are in nanoseconds of a present-day processor, worked out from sizes and never from a
//! clock, so every machine plans alike.

use num_bigint::BigUint;

use super::blossom::Matching;
use super::complement::Complement;
use super::part::{Method, Part};
use super::{Pair, as_cover, contraction, permanent};
use crate::cover::sweep::Sweep;
use crate::cover::{Cover, Engine, determinant};
use crate::graph::Graph;
use crate::search::run::{self, Shard};
use crate::search::sort::SharedSort;
use crate::search::{Run, Stop};

/// Less than looking for something cheaper would cost.
const SLIGHT_WORK: f64 = 1e6;

/// The bits of a frontier that is not worth a forecast beside a determinant.
const WIDE: u32 = 40;

/// Years.
const HOPELESS_WORK: f64 = 1e17;

pub(super) struct Plan {
    /// The pairs that are in every pairing.
    pub forced: Vec<Pair>,
    pub parts: Vec<Part>,
}

/// The count of a graph that has a pairing.
pub(super) fn count(graph: &Graph, run: &Run) -> Result<BigUint, Stop> {
    let plan = match Plan::new(graph, run) {
        // A forecast has tables too. Shards and samples must all plan alike, but a whole count need not.
        Err(stop @ Stop::Memory { .. }) => {
            let (method, work) = (Method::Hopeless, HOPELESS_WORK);
            let whole = Part { members: Vec::new(), graph: graph.clone(), method, work };
            return whole.as_sum().ok_or(stop)?.count(run);
        }
        plan => plan?,
    };
    product(&plan.parts, run)
}

/// A shard's part of that count. The costliest part is cut, and every shard counts the others whole.
pub(super) fn count_shard(graph: &Graph, shard: Shard, run: &Run) -> Result<run::Part, Stop> {
    let mut parts = Plan::new(graph, run)?.parts;
    parts.shared_sort_by(|a, b| a.work.total_cmp(&b.work));
    let is_possible = !parts.iter().any(is_hopeless);
    let (costliest, others) = match parts.split_last_mut() {
        Some((costliest, others)) if is_possible && costliest.work > SLIGHT_WORK => {
            (costliest, others)
        }
        _ => return Ok(run::Part::even_share(shard, &product(&parts, run)?)),
    };
    // A method that divides may win over one that is cheaper on one machine.
    if let Some((sum, work)) = as_a_sum(&costliest.graph, costliest.graph.bipartition())
        && shard.count > 1
        && work / f64::from(shard.count) < costliest.work
    {
        costliest.method = sum;
    }
    let share = costliest.count_shard(shard, run)?;
    if share.count == BigUint::ZERO && share.modulus.is_none() && share.second.is_none() {
        return Ok(share);
    }
    Ok(share.times(&product(others, run)?))
}

fn is_hopeless(part: &Part) -> bool {
    matches!(part.method, Method::Hopeless)
}

fn product(parts: &[Part], run: &Run) -> Result<BigUint, Stop> {
    if let Some(part) = parts.iter().find(|part| is_hopeless(part)) {
        return part.count(run);
    }
    let mut counts = parts.iter().map(|part| part.count(run)).collect::<Result<Vec<_>, _>>()?;
    while counts.len() > 1 {
        counts = counts.chunks(2).map(|two| two.iter().product()).collect();
    }
    Ok(counts.into_iter().product())
}

impl Plan {
    /// `graph` must have a pairing.
    pub fn new(graph: &Graph, run: &Run) -> Result<Self, Stop> {
        let mut plan = Self { forced: Vec::new(), parts: Vec::new() };
        plan.add(graph, &graph.vertices().collect::<Vec<_>>(), true, run)?;
        Ok(plan)
    }

    fn add(
        &mut self,
        whole: &Graph,
        numbers: &[u32],
        may_prune: bool,
        run: &Run,
    ) -> Result<(), Stop> {
        let (forced, present) = forced_pairs(whole);
        self.forced
            .extend(forced.into_iter().map(|pair| pair.map(|vertex| numbers[vertex as usize])));
        for component in whole.components(present) {
            let graph = whole.induced(&component);
            let members: Vec<u32> =
                component.into_iter().map(|vertex| numbers[vertex as usize]).collect();
            let (method, work) = cheapest(&graph, run)?;
            let pruning_work = 10.0 * graph.len() as f64 * graph.edge_count() as f64;
            let is_worthwhile =
                may_prune && work > SLIGHT_WORK.max(10.0 * pruning_work) && pruning_work < 1e9;
            match is_worthwhile.then(|| pruned(&graph, run)).transpose()?.flatten() {
                Some(pruned) => self.add(&pruned, &members, false, run)?,
                None => self.parts.push(Part { members, graph, method, work }),
            }
        }
        Ok(())
    }
}

/// The better of the methods that add up terms, and its cost.
pub(super) fn as_a_sum(graph: &Graph, sides: Option<[Vec<u32>; 2]>) -> Option<(Method, f64)> {
    let half = graph.len() / 2;
    match sides {
        Some(sides) if half <= permanent::MAX_SIDE => {
            Some((Method::Permanent(sides), (1u64 << half) as f64 * 12.0))
        }
        _ => contraction::COUPLES
            .contains(&half)
            .then(|| (Method::Contraction, by_couples_work(half))),
    }
}

fn by_couples_work(couples: usize) -> f64 {
    (1u64 << couples) as f64 * (couples * couples) as f64 / 3.0
}

/// The best method for a connected graph, and its cost.
fn cheapest(graph: &Graph, run: &Run) -> Result<(Method, f64), Stop> {
    let half = graph.len() / 2;
    let mut best = (Method::Hopeless, HOPELESS_WORK);
    if half <= *contraction::COUPLES.end() {
        best = (Method::for_any_graph(half), by_couples_work(half));
    }
    if best.1 < SLIGHT_WORK / 100.0 {
        return Ok(best);
    }
    let sides = graph.bipartition();
    let complement = Complement::new(graph, sides.as_ref());
    if let Some(permanent @ (Method::Permanent(_), _)) = as_a_sum(graph, sides) {
        best = permanent;
    }
    if let Some(complement) = complement.filter(|complement| complement.work < best.1) {
        let work = complement.work;
        best = (Method::Complement(complement), work);
    }
    // Wherever a sweep starts, its frontier soon holds most sets of one vertex's neighbours.
    let min_degree = graph.vertices().map(|vertex| graph.degree(vertex)).min().unwrap_or(0);
    if best.1 < SLIGHT_WORK || min_degree > half.min(64) {
        return Ok(best);
    }
    let _memory = run.reserve_for_problem(32 * graph.edge_count())?;
    let cover = as_cover(graph);
    let sweep = Sweep::new(&cover, run)?;
    // The cover's count and sample take the determinant by themselves.
    let or_planar = |best: (Method, f64), cover: &Cover| match best {
        (Method::Hopeless, work) if determinant::is_planar(cover, run)? => {
            Ok((Method::Cover(cover.clone(), Engine::Auto), work))
        }
        best => Ok(best),
    };
    let Some(width) = sweep.width() else { return or_planar(best, &cover) };
    // Here a forecast sees only the first few stages, and a sweep would fill the memory.
    if width >= 64 && min_degree >= 24 {
        return Ok(best);
    }
    if width >= WIDE
        && let planar @ (Method::Cover(..), _) = or_planar((Method::Hopeless, best.1), &cover)?
    {
        return Ok(planar);
    }
    let most_work = (1u64 << width.min(63)) as f64 * graph.edge_count() as f64;
    if width <= 20 && most_work < best.1 {
        // Most states of a narrow frontier never arise.
        return Ok((Method::Cover(cover, Engine::Sweep), most_work / 16.0));
    }
    let forecast = sweep.forecast(&run.aside(), 64, 0)?;
    // On a dense graph a forecast can be far too low, and the other costs are known.
    let cautious_work =
        if forecast.exact { forecast.work } else { (4.0 * forecast.work).max(most_work / 32.0) };
    Ok(match best {
        // A walk may still reach a few answers where a sweep is lost.
        (Method::Hopeless, _)
            if forecast.work < best.1 || (0.0..30.0).contains(&forecast.ln_answers) =>
        {
            (Method::Cover(cover, Engine::Auto), forecast.work)
        }
        _ if cautious_work < best.1 => (Method::Cover(cover, Engine::Sweep), cautious_work),
        _ => or_planar(best, &cover)?,
    })
}

/// Pairs off each vertex with one neighbour left, again and again. Also says which are still present.
fn forced_pairs(graph: &Graph) -> (Vec<Pair>, Vec<bool>) {
    let (mut forced, mut present) = (Vec::new(), vec![true; graph.len()]);
    let mut left: Vec<usize> = graph.vertices().map(|vertex| graph.degree(vertex)).collect();
    let mut urgent: Vec<u32> =
        graph.vertices().filter(|&vertex| left[vertex as usize] == 1).collect();
    while let Some(vertex) = urgent.pop() {
        let partner =
            graph.neighbours(vertex).iter().find(|&&neighbour| present[neighbour as usize]);
        let Some(&partner) = partner.filter(|_| present[vertex as usize]) else { continue };
        (present[vertex as usize], present[partner as usize]) = (false, false);
        forced.push([vertex, partner]);
        for &neighbour in graph.neighbours(partner) {
            left[neighbour as usize] -= 1;
            urgent.extend((left[neighbour as usize] == 1).then_some(neighbour));
        }
    }
    (forced, present)
}

/// The graph without the pairs that are in no pairing, or `None` if there are no such pairs.
pub(super) fn pruned(graph: &Graph, run: &Run) -> Result<Option<Graph>, Stop> {
    let Ok(mut matching) = Matching::find(graph, run)? else { return Ok(None) };
    let mut pairs = Vec::new();
    for vertex in graph.vertices() {
        let later = matching.partners(vertex)?.into_iter().filter(|&partner| partner > vertex);
        pairs.extend(later.map(|partner| [vertex, partner]));
    }
    Ok((pairs.len() < graph.edge_count())
        .then(|| Graph::from_edges(graph.len(), pairs.into_iter())))
}
