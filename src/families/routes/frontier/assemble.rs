//! From a route's edges, in any order, to its vertices in order.

use crate::families::routes::model::Rules;
use crate::graph::Edge;

pub(super) struct Assembler<'a> {
    rules: &'a Rules,
    /// For each vertex: its degree, and the sum of its neighbours under exclusive or.
    around: Vec<(u32, u32)>,
    route: Vec<u32>,
}

impl<'a> Assembler<'a> {
    pub fn new(rules: &'a Rules) -> Self {
        Self { rules, around: vec![(0, 0); rules.graph.len()], route: Vec::new() }
    }

    /// An arc has its tail first.
    pub fn route(&mut self, edges: &[Edge]) -> &[u32] {
        let Self { rules, around, route } = self;
        route.drain(..).for_each(|vertex| around[vertex as usize] = (0, 0));
        for &[a, b] in edges {
            for (end, other) in [(a, b), (b, a)] {
                let (degree, others) = &mut around[end as usize];
                (*degree, *others) = (*degree + 1, *others ^ other);
            }
        }
        let may_start = |&[first, _]: &Edge| rules.is_closed() || around[first as usize].0 == 1;
        let turned = edges.iter().map(|&[a, b]| [b, a]).filter(|_| !rules.graph.is_directed());
        route.extend(
            edges.iter().copied().chain(turned).find(may_start).expect("a route has an edge"),
        );
        while let &[.., before, last] = &route[..]
            && rules.length_of(route.len()) < edges.len()
        {
            route.push(around[last as usize].1 ^ before);
        }
        rules.put_in_form(route);
        route
    }
}
