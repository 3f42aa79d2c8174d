//! A random pairing of any graph: the one that is found when its vertices are shuffled.

use super::Pair;
use super::blossom::Matching;
use crate::graph::Graph;
use crate::search::sort::invert;
use crate::search::{Random, Run, Stop};

/// `graph` must have a pairing.
pub(super) fn any(graph: &Graph, random: &mut Random, run: &Run) -> Result<Vec<Pair>, Stop> {
    let _memory = run.reserve_for_problem(16 * graph.edge_count() + 32 * graph.len())?;
    let mut order = Vec::from_iter(graph.vertices());
    random.shuffle(&mut order);
    let places = invert(order.iter().map(|&vertex| vertex as usize), order.len());
    let edges = graph.edges().map(|edge| edge.map(|vertex| places[vertex as usize]));
    let shuffled = Graph::from_edges(graph.len(), edges);
    let Ok(matching) = Matching::find(&shuffled, run)? else {
        unreachable!("it is the same graph")
    };
    Ok(matching.pairs().map(|pair| pair.map(|place| order[place as usize])).collect())
}
