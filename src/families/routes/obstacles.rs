//! Quick proofs that there is no route, each with its reason in words.

use super::model::Rules;
use crate::graph::Graph;
use crate::search::{Run, Stop};

/// Why there is no answer, if a test in linear time shows it.
pub(super) fn why_none(rules: &Rules, run: &Run) -> Result<Option<String>, Stop> {
    let Rules { graph, lengths, .. } = rules;
    let _memory = run.reserve_for_problem(48 * graph.len())?;
    let (kind, ends) = (if rules.is_closed() { "cycle" } else { "path" }, rules.shape.ends());
    if lengths.is_empty() {
        let all = rules.shape.lengths_in(graph);
        return Ok(Some(match (all.start(), all.end()) {
            (least, most) if least > most => format!("the graph has too few vertices for a {kind}"),
            (_, most) if rules.is_hamiltonian => {
                format!("a {kind} through every vertex has {most} edges")
            }
            (least, most) => format!("a {kind} in this graph has from {least} to {most} edges"),
        }));
    }
    let spanning = || {
        let parts = graph.components(vec![true; graph.len()]).len();
        (parts > 1)
            .then(|| format!("the graph is in {parts} parts"))
            .or_else(|| low_degree(rules, ends))
            .or_else(|| uneven_sides(rules, ends))
            .or_else(|| cut_vertex(rules, ends))
    };
    let why = rules.is_hamiltonian.then(spanning).flatten();
    Ok(why.or_else(|| too_far(rules, ends)).or_else(|| wrong_parity(rules, ends)))
}

fn too_far(rules: &Rules, [from, to]: [Option<u32>; 2]) -> Option<String> {
    let (graph, from, to) = (&rules.graph, from?, to?);
    let distances = graph.distances_along(&[from], |vertex| graph.successors(vertex));
    let ends = format!("from {} to {}", graph.name(from), graph.name(to));
    match distances[to as usize] {
        u32::MAX => Some(format!("no way leads {ends}")),
        least => (least as usize > *rules.lengths.end())
            .then(|| format!("the shortest way {ends} has {least} edges")),
    }
}

/// In a connected bipartite graph, the ends settle whether a route's length is even.
fn wrong_parity(rules: &Rules, [from, to]: [Option<u32>; 2]) -> Option<String> {
    let (graph, length) = (&rules.graph, *rules.lengths.start());
    let ends = from.zip(to).or(rules.is_closed().then_some((0, 0)));
    let (from, to) = ends.filter(|_| length == *rules.lengths.end())?;
    let [one, other] =
        graph.bipartition().filter(|[one, other]| one.len() + other.len() == graph.len())?;
    let is_even = [one, other].iter().any(|side| side.contains(&from) && side.contains(&to));
    (is_even != length.is_multiple_of(2)).then(|| {
        let parity = if is_even { "even" } else { "odd" };
        format!(
            "the graph is bipartite, so such a route has an {parity} number of edges, not {length}"
        )
    })
}

/// Some vertices can only be ends.
fn low_degree(rules: &Rules, [from, to]: [Option<u32>; 2]) -> Option<String> {
    let graph = &rules.graph;
    let room = |end: Option<u32>| usize::from(end.is_none() && !rules.is_closed());
    let too_many = |room: usize, what: &str, is_one: &dyn Fn(u32) -> bool| {
        let names = Vec::from_iter(
            graph.vertices().filter(|&it| is_one(it)).take(room + 1).map(|it| graph.name(it)),
        );
        match &names[..] {
            _ if names.len() <= room => None,
            [only] => Some(format!("{only} has {what}, so no route passes through it")),
            _ => Some(format!("each of {} has {what}, and not all can be ends", names.join(", "))),
        }
    };
    let is_entered = |vertex| graph.neighbours(vertex).iter().any(|&it| graph.has_arc(it, vertex));
    let is_inner = |vertex| graph.len() > 2 && ![from, to].contains(&Some(vertex));
    too_many(room(from) + room(to), "only one neighbour", &|it| {
        graph.degree(it) < 2 && is_inner(it)
    })
    .or_else(|| too_many(room(from), "no arc into it", &|it| !is_entered(it) && Some(it) != from))
    .or_else(|| {
        let is_stuck = |vertex| graph.successors(vertex).next().is_none() && Some(vertex) != to;
        too_many(room(to), "no arc out of it", &is_stuck)
    })
}

/// A route in a bipartite graph takes its two sides in turn.
fn uneven_sides(rules: &Rules, ends: [Option<u32>; 2]) -> Option<String> {
    let [mut larger, mut smaller] = rules.graph.bipartition()?;
    if larger.len() < smaller.len() {
        std::mem::swap(&mut larger, &mut smaller);
    }
    let sides = format!(
        "the graph is bipartite, with sides of {} and {} vertices",
        larger.len(),
        smaller.len()
    );
    match larger.len() - smaller.len() {
        0 => None,
        1 if !rules.is_closed() => {
            let end = ends.into_iter().flatten().find(|end| smaller.contains(end))?;
            Some(format!("{sides}, and {} is on the smaller", rules.graph.name(end)))
        }
        _ => Some(format!("{sides}, which a route takes in turn")),
    }
}

fn cut_vertex(rules: &Rules, ends: [Option<u32>; 2]) -> Option<String> {
    let room = |vertex| if rules.is_closed() || ends.contains(&Some(vertex)) { 1 } else { 2 };
    let mut pieces = parts_without_each(&rules.graph).into_iter().zip(0..);
    let (parts, vertex) = pieces.find(|&(parts, vertex)| parts > room(vertex))?;
    Some(format!("without {}, the graph falls into {parts} parts", rules.graph.name(vertex)))
}

/// The parts of a connected graph that each vertex's removal leaves, by Hopcroft and Tarjan's lowpoints.
fn parts_without_each(graph: &Graph) -> Vec<u32> {
    let (mut parts, mut depths) = (vec![1; graph.len()], vec![0; graph.len()]);
    // The search's path: each vertex, the neighbours that it has tried, and the least depth seen below it.
    let mut path = vec![(0, 0, 1)];
    (parts[0], depths[0]) = (0, 1);
    while let Some((vertex, tried, lowest)) = path.pop() {
        match (graph.neighbours(vertex).get(tried), path.last_mut()) {
            (Some(&next), _) if depths[next as usize] == 0 => {
                depths[next as usize] = depths[vertex as usize] + 1;
                path.extend([(vertex, tried + 1, lowest), (next, 0, depths[next as usize])]);
            }
            (Some(&next), _) => path.push((vertex, tried + 1, lowest.min(depths[next as usize]))),
            (None, Some((parent, _, above))) => {
                parts[*parent as usize] += u32::from(lowest >= depths[*parent as usize]);
                *above = lowest.min(*above);
            }
            (None, None) => {}
        }
    }
    parts
}

#[cfg(test)]
mod tests {
    use super::super::model::Shape;
    use super::super::tests::{plain, random_rules};
    use super::*;
    use crate::search::Random;

    #[test]
    fn a_reason_is_given_only_where_there_is_no_route() {
        let (random, mut reasons) = (&mut Random::new(1), String::new());
        for _ in 0..6000 {
            let rules = random_rules(7, random);
            if let Some(reason) = why_none(&rules, &Run::new()).unwrap() {
                assert!(plain(&rules).is_empty(), "{reason}: {rules:?}");
                reasons += &reason;
            }
        }
        let kinds = "too few,every vertex has,has from,is in 2 parts,no way,shortest way,an even,\
                     only one neighbour,arc into,arc out of,not all can be ends,falls into";
        assert_eq!(kinds.split(',').find(|kind| !reasons.contains(kind)), None);
    }

    #[test]
    fn the_colours_of_a_board_rule_tours_out() {
        let path = |from, to| Shape::Path { from: Some(from), to };
        for (name, shape, reason) in [
            ("knight:99x99", Shape::Cycle, "sides of 4901 and 4900 vertices, which"),
            ("grid:9x9", path(1, None), "and 1 is on the smaller"),
            ("grid:8x8", path(0, Some(63)), "an even number of edges, not 63"),
        ] {
            let mut rules = Rules::new(Graph::parse(name).unwrap(), shape);
            rules.make_hamiltonian();
            assert!(why_none(&rules, &Run::new()).unwrap().unwrap().contains(reason));
        }
    }
}
