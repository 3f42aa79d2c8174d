//! One route, quickly: Warnsdorff's rule, with Pósa's rotations where that is stuck.
//!
//! A path grows towards the neighbour that has the fewest ways on. A *rotation* joins its head to an
//! earlier vertex, and so gives the same vertices another head. Rotations lean towards a nearby vertex
//! from which the path could go on or close. Once it is long enough, a breadth-first search may finish it.

use super::model::Rules;
use crate::search::{Random, Run, Stop};

const OFF: u32 = u32::MAX;

/// The place of a path's given last vertex, which is never grown to.
const KEPT: u32 = OFF - 1;

/// A route, or `None` after a bounded effort. With `random` it varies, though not uniformly.
pub(super) fn find(
    rules: &Rules,
    random: Option<&mut Random>,
    run: &Run,
) -> Result<Option<Vec<u32>>, Stop> {
    let Rules { graph, lengths, .. } = rules;
    if lengths.is_empty() {
        return Ok(None);
    }
    let _memory = run.reserve_for_problem(64 * graph.len())?;
    let [from, to] = rules.shape.ends();
    let is_open = usize::from(!rules.is_closed() && from.and(to).is_none());
    let (least, most, is_varied) =
        (lengths.start() + is_open, lengths.end() + is_open, random.is_some());
    let (vertices, size) = (graph.len() as u64, (graph.len() + graph.dart_count()) as u64);
    let patience = (500 * size).max((8 * vertices * least as u64).min(1 << 32));
    let mut path = Path {
        rules,
        is_backward: from.is_none() && to.is_some(),
        last: from.and(to),
        may_flip: from.or(to).is_none() && !graph.is_directed(),
        is_bipartite: graph.bipartition().is_some(),
        vertices: Vec::new(),
        places: Vec::new(),
        ways: Vec::new(),
        distances: vec![OFF; graph.len()],
        reached: Vec::new(),
        random: Random::new(random.map_or(0, Random::word)),
        work: 0,
    };
    for attempt in 0u64.. {
        let is_plain = attempt == 0 && !is_varied;
        let starts = graph.vertices().filter(|&vertex| path.near(vertex, true).next().is_some());
        let start = match starts.min_by_key(|&vertex| path.near(vertex, false).count()) {
            Some(hardest) if is_plain || (rules.is_hamiltonian && attempt % 2 == 1) => hardest,
            _ => path.random.below(vertices) as u32,
        };
        // A varied route wanders further than it must, but less in each attempt that follows a failure.
        let spare = if is_varied { (most - least) as u64 >> attempt.min(63) } else { 0 };
        let aim = least + path.random.below(spare + 1) as usize;
        let until = path.work + patience / 8;
        if path.grow(from.or(to).unwrap_or(start), aim, most, is_plain, until, run)? {
            let mut route = path.vertices;
            route.extend(path.last);
            if path.is_backward {
                route.reverse();
            }
            rules.put_in_form(&mut route);
            return Ok(Some(route));
        }
        if path.work > patience {
            break;
        }
    }
    Ok(None)
}

struct Path<'a> {
    rules: &'a Rules,
    /// Whether it grows from a route's last vertex, against the arcs.
    is_backward: bool,
    last: Option<u32>,
    /// Whether its start may become its head.
    may_flip: bool,
    is_bipartite: bool,
    vertices: Vec<u32>,
    places: Vec<u32>,
    /// How many vertices off the path each leads to.
    ways: Vec<u32>,
    /// Of the last search: its distances, which are `OFF` elsewhere, and the vertices in the order met.
    distances: Vec<u32>,
    reached: Vec<u32>,
    random: Random,
    /// In nanoseconds, reckoned from steps.
    work: u64,
}

impl<'a> Path<'a> {
    /// The vertices that `vertex` leads to, or else those that lead to it.
    fn near(&self, vertex: u32, is_onward: bool) -> impl Iterator<Item = u32> + use<'a> {
        let (graph, is_leaving) = (&self.rules.graph, is_onward != self.is_backward);
        graph.neighbours(vertex).iter().copied().filter(move |&other| match is_leaving {
            _ if !graph.is_directed() => true,
            true => graph.has_arc(vertex, other),
            false => graph.has_arc(other, vertex),
        })
    }

    fn head(&self) -> u32 {
        self.vertices[self.vertices.len() - 1]
    }

    fn may_end_at(&self, vertex: u32) -> bool {
        let next = self.last.or(self.rules.is_closed().then(|| self.vertices[0]));
        next.is_none_or(|next| self.rules.graph.has_arc(vertex, next))
    }

    fn take(&mut self, vertex: u32, place: u32) {
        self.places[vertex as usize] = place;
        self.near(vertex, false).for_each(|before| self.ways[before as usize] -= 1);
        self.work += 8 * self.rules.graph.degree(vertex) as u64;
    }

    fn push(&mut self, vertex: u32) {
        self.take(vertex, self.vertices.len() as u32);
        self.vertices.push(vertex);
    }

    /// Tries for a route of `aim` to `most` vertices, until its work is `until`.
    fn grow(
        &mut self,
        start: u32,
        aim: usize,
        most: usize,
        is_plain: bool,
        until: u64,
        run: &Run,
    ) -> Result<bool, Stop> {
        let graph = &self.rules.graph;
        self.vertices.clear();
        self.places = vec![OFF; graph.len()];
        self.ways = graph.vertices().map(|vertex| self.near(vertex, true).count() as u32).collect();
        self.last.into_iter().for_each(|last| self.take(last, KEPT));
        self.push(start);
        // Growing as a front from the start leaves fewer vertices stranded than wandering does.
        self.search(start, false, &mut |_, _| false);
        let fronts = self.distances.clone();
        let mut has_failed = false;
        while self.work < until {
            while self.vertices.len() < aim {
                let open =
                    self.near(self.head(), true).filter(|&it| self.places[it as usize] == OFF);
                let salt = if is_plain { 0 } else { self.random.word() as u32 };
                let rank =
                    |&next: &u32| (self.ways[next as usize], fronts[next as usize], next ^ salt);
                let Some(next) = open.min_by_key(rank) else { break };
                self.push(next);
            }
            run.spend(1)?;
            let is_long = self.vertices.len() >= aim;
            if is_long && (self.may_end_at(self.head()) || self.finish(most)) {
                return Ok(true);
            }
            if has_failed && self.may_flip && self.random.below(2) == 0 {
                self.reorder(0, <[u32]>::reverse);
            }
            let is_goal = |path: &Self, it: u32| {
                if is_long { path.may_end_at(it) } else { path.ways[it as usize] > 0 }
            };
            match self.pursue(&is_goal, has_failed, run)? {
                Some(is_reached) => has_failed = !is_reached,
                None if has_failed => break,
                None => has_failed = true,
            }
        }
        Ok(false)
    }

    /// Searches breadth first for a vertex at which it `stops`: along the arcs that are off the path if
    /// `is_growing`, and else along every edge.
    fn search(
        &mut self,
        from: u32,
        is_growing: bool,
        stops: &mut dyn FnMut(&Self, u32) -> bool,
    ) -> Option<u32> {
        let graph = &self.rules.graph;
        self.reached.drain(..).for_each(|vertex| self.distances[vertex as usize] = OFF);
        self.reached.push(from);
        self.distances[from as usize] = 0;
        for explored in 0.. {
            let vertex = *self.reached.get(explored)?;
            if stops(self, vertex) {
                return Some(vertex);
            }
            self.work += 8 + 2 * graph.degree(vertex) as u64;
            for &next in graph.neighbours(vertex) {
                let is_open = || self.places[next as usize] == OFF && graph.has_arc(vertex, next);
                if self.distances[next as usize] == OFF && (!is_growing || is_open()) {
                    self.distances[next as usize] = self.distances[vertex as usize] + 1;
                    self.reached.push(next);
                }
            }
        }
        None
    }

    /// Adds the shortest way to an end, if that leaves it `most` vertices at most.
    fn finish(&mut self, most: usize) -> bool {
        let room = (most - self.vertices.len()) as u32;
        let is_far = |path: &Self, vertex: u32| path.distances[vertex as usize] > room;
        let found =
            self.search(self.head(), true, &mut |path, it| is_far(path, it) || path.may_end_at(it));
        let Some(mut vertex) = found.filter(|&end| !is_far(self, end)) else { return false };
        let length = self.vertices.len();
        while let Some(nearer) = self.distances[vertex as usize].checked_sub(1) {
            self.vertices.push(vertex);
            let before =
                self.near(vertex, false).filter(|&it| self.distances[it as usize] == nearer);
            let salt = self.random.word() as u32;
            vertex = before.min_by_key(|before| before ^ salt).expect("the search came from one");
        }
        self.vertices[length..].reverse();
        true
    }

    /// Rotates for a while, and says whether the head is then a goal. `None` if there is no rotation.
    fn pursue(
        &mut self,
        is_goal: &dyn Fn(&Self, u32) -> bool,
        is_restless: bool,
        run: &Run,
    ) -> Result<Option<bool>, Stop> {
        // In a bipartite graph the head keeps its side.
        let (head, mut passed) =
            (self.head(), 0..if is_restless { self.random.below(4) } else { 0 });
        let target = self.search(head, false, &mut |path, vertex| {
            path.places[vertex as usize] < KEPT
                && (!path.is_bipartite || path.distances[vertex as usize].is_multiple_of(2))
                && is_goal(path, vertex)
                && passed.next().is_none()
        });
        let radius = target.map_or(0, |target| self.distances[target as usize] + 6);
        self.search(target.unwrap_or(head), false, &mut |path, it| {
            path.distances[it as usize] >= radius
        });
        let mut before = OFF;
        for _ in 0..64 + 8 * radius {
            if is_goal(self, self.head()) {
                return Ok(Some(true));
            }
            let (is_blind, salt) = (self.random.below(3) == 0, self.random.word() | 1);
            let rank = |&(_, _, head): &(usize, usize, u32)| {
                let distance = if is_blind { 0 } else { self.distances[head as usize] };
                (
                    !is_goal(self, head),
                    head == before,
                    distance,
                    salt.wrapping_mul(u64::from(head) + 1),
                )
            };
            let Some((joined, resumed, _)) = self.rotations().min_by_key(rank) else {
                return Ok(None);
            };
            before = self.head();
            match self.rules.graph.is_directed() {
                true => self.reorder(joined, |rest| rest.rotate_left(resumed - joined)),
                false => self.reorder(joined + 1, <[u32]>::reverse),
            }
            run.spend(1)?;
        }
        Ok(Some(false))
    }

    /// Each as two places and the new head. The head is joined to the first place. Arcs cannot be turned
    /// round, so then the vertex before that place must lead to the second, where the path resumes.
    fn rotations(&self) -> impl Iterator<Item = (usize, usize, u32)> {
        let (vertices, is_directed) = (&self.vertices, self.rules.graph.is_directed());
        let places = |vertex| {
            let places = self.near(vertex, true).map(|next| self.places[next as usize] as usize);
            places.filter(|&place| place < vertices.len())
        };
        places(self.head()).flat_map(move |joined| {
            let turned = (!is_directed && joined + 2 < vertices.len())
                .then(|| (joined, 0, vertices[joined + 1]));
            let before = joined.checked_sub(1).filter(|_| is_directed).map(|place| vertices[place]);
            let resumed = before.into_iter().flat_map(places).filter(move |&place| place > joined);
            turned.into_iter().chain(resumed.map(move |place| (joined, place, vertices[place - 1])))
        })
    }

    /// Changes the order of the vertices from the place `first` on.
    fn reorder(&mut self, first: usize, change: impl FnOnce(&mut [u32])) {
        let rest = &mut self.vertices[first..];
        change(rest);
        rest.iter()
            .zip(first as u32..)
            .for_each(|(&vertex, place)| self.places[vertex as usize] = place);
        self.work += 100 + rest.len() as u64;
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::super::model::Shape;
    use super::super::tests::{plain, random_rules};
    use super::*;
    use crate::graph::Graph;

    #[test]
    fn what_it_finds_is_a_route_and_it_seldom_misses_one() {
        let (random, mut outcomes) = (&mut Random::new(1), [0; 2]);
        for case in 0..600 {
            let rules = random_rules(8, random);
            let routes = plain(&rules);
            let found =
                find(&rules, Some(&mut *random).filter(|_| case % 2 == 0), &Run::new()).unwrap();
            assert!(
                found.as_ref().is_none_or(|route| routes.contains(route)),
                "{found:?} {rules:?}"
            );
            outcomes[usize::from(found.is_some())] += usize::from(!routes.is_empty());
        }
        assert!(10 * outcomes[0] < outcomes[1], "{outcomes:?}");
    }

    #[test]
    fn large_boards_are_toured() {
        let open = Shape::Path { from: None, to: None };
        let across = Shape::Path { from: Some(0), to: Some(41 * 41 - 1) };
        for (name, shape) in [
            ("knight:50x50", Shape::Cycle),
            ("knight:49x49", open),
            ("grid:40x40", Shape::Cycle),
            ("grid:41x41", across),
        ] {
            let mut rules = Rules::new(Graph::parse(name).unwrap(), shape);
            rules.make_hamiltonian();
            let route = find(&rules, None, &Run::new()).unwrap().expect(name);
            assert!(route.iter().copied().sorted().eq(rules.graph.vertices()));
            assert!(rules.steps(&route).all(|[a, b]| rules.graph.has_edge(a, b)));
        }
    }
}
