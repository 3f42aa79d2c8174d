//! Graphs of many shapes: a spanning tree where one is needed, then more edges.

use rustc_hash::FxHashSet;

use super::{below, one_in};
use crate::families::inputs::domain::Edges;
use crate::search::Random;

/// The ends of a graph's edges. `shape` picks among paths, stars and the like.
pub(in crate::contest::hunt) fn ends(
    edges: &Edges,
    shape: u64,
    random: &mut Random,
) -> Vec<(usize, usize)> {
    let Edges { vertices, count, kind, .. } = *edges;
    let mut ends = Vec::new();
    if kind.connected || shape < 2 || one_in(2, random) {
        ends.extend((1..vertices).take(count).map(|child| {
            let parent = match shape % 7 {
                0 => child - 1,
                1 => 0,
                2 => (child - 1) / 2,
                3 => child - 1 - below(child.min(3), random),
                4 => (child - 1) / 2 * 2,
                _ => below(child, random),
            };
            (parent, child)
        }));
    }
    // Until the vertices are renamed, the edges of an acyclic graph all lead upward.
    let is_free = kind.directed && !kind.acyclic;
    if is_free && shape >= 2 && one_in(2, random) {
        ends.iter_mut().filter(|_| one_in(2, random)).for_each(|end| *end = (end.1, end.0));
    }
    let mut seen: FxHashSet<_> = ends.iter().copied().collect();
    let allowed =
        |&(from, to): &(usize, usize)| (kind.loops || from != to) && (is_free || from <= to);
    // The rest fall among all vertices, or crowd among the first few.
    let roomy =
        (1..=vertices).find(|&few| kind.capacity(few) > 0 && kind.capacity(few) >= count as u128);
    let among = roomy.filter(|_| one_in(4, random)).unwrap_or(vertices);
    if !kind.multi && 3 * count as u128 > kind.capacity(among) {
        let pairs = (0..among).flat_map(|from| (0..among).map(move |to| (from, to)));
        let mut rest: Vec<_> = pairs.filter(|pair| allowed(pair) && !seen.contains(pair)).collect();
        random.shuffle(&mut rest);
        ends.extend(rest.into_iter().take(count - ends.len()));
    }
    while ends.len() < count {
        let pair = (below(among, random), below(among, random));
        if allowed(&pair) && (seen.insert(pair) || kind.multi) {
            ends.push(pair);
        }
    }

    // The first extremes stay in plain order: a long path from the first vertex is what hurts.
    let mut names: Vec<usize> = (0..vertices).collect();
    let is_plain = shape < 2 || one_in(4, random);
    if !is_plain {
        random.shuffle(&mut names);
        random.shuffle(&mut ends);
    }
    let rename = |(from, to): (usize, usize)| {
        let (from, to) = (names[from], names[to]);
        let flip = if kind.ascending {
            from > to
        } else {
            !kind.directed && !is_plain && one_in(2, random)
        };
        if flip { (to, from) } else { (from, to) }
    };
    ends.into_iter().map(rename).collect()
}
