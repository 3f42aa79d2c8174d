//! Orders of the vertices that keep the frontier narrow. The frontier is the vertices that are not
//! yet taken, but have a neighbour that is.

use super::Graph;

impl Graph {
    /// A greedy order of a `component`: always the vertex of the frontier that brings in the fewest
    /// more. With it comes the number of subsets of all its frontiers, which bounds the states of a
    /// pass. `None` if a frontier would have more than `max_width` vertices.
    pub(crate) fn narrow_order(
        &self,
        component: &[u32],
        max_width: usize,
    ) -> Option<(Vec<u32>, f64)> {
        let first = *component.iter().min_by_key(|&&vertex| self.degree(vertex))?;
        let (mut order, mut frontier, mut subsets) = (Vec::new(), vec![first], 0.0);
        let mut is_met = vec![false; self.len()];
        is_met[first as usize] = true;
        while !frontier.is_empty() {
            let unmet = |&at: &usize| {
                self.neighbours(frontier[at]).iter().filter(|&&v| !is_met[v as usize]).count()
            };
            let vertex = frontier.swap_remove((0..frontier.len()).min_by_key(unmet)?);
            let meet = |&&v: &&u32| !std::mem::replace(&mut is_met[v as usize], true);
            frontier.extend(self.neighbours(vertex).iter().filter(meet));
            if frontier.len() > max_width {
                return None;
            }
            order.push(vertex);
            subsets += frontier.iter().fold(1.0, |subsets, _| 2.0 * subsets);
        }
        Some((order, subsets))
    }
}
