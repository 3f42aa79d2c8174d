//! The best routes, by branch and bound on the walk.
//!
//! The bound is the cheapest way to an end through the region, by Dijkstra's algorithm, with each
//! negative cost taken as 0 and then allowed for. Where no cost is negative and the lengths do not
//! bind, it is exact, so every node that is entered leads to an answer that is wanted.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::super::model::StepCosts;
use super::course::Course;
use super::walker::Walker;
use crate::search::sort::SharedSort;
use crate::search::tree::Walk;
use crate::search::{Goal, Podium, Run, Stop, Tree};

const FAR: i64 = i64::MAX;

/// A step that waits for its turn.
struct Step {
    vertex: u32,
    /// The vertices before it.
    depth: usize,
    /// Of the route up to it, and of every answer beyond it at the least.
    cost: i64,
    bound: i64,
}

struct Search<'a> {
    course: &'a Course<'a>,
    costs: &'a StepCosts<'a>,
    sign: i64,
    walker: Walker<'a>,
    /// The least cost of any step, and of a step to each vertex if that is below 0.
    cheapest: i64,
    gains: Vec<i64>,
    /// From each vertex of the region: the cost to an end, and the next vertex on that way.
    rests: Vec<(i64, Option<u32>)>,
}

pub(super) fn search(
    course: &Course,
    costs: &StepCosts,
    goal: Goal,
    podium: &mut Podium<Vec<u32>>,
    run: &Run,
) -> Result<(), Stop> {
    let graph = &course.rules.graph;
    let _tables = run.reserve_for_problem(56 * graph.len() + 16 * graph.dart_count())?;
    let (mut memory, _walker) = (run.reserve(0)?, run.reserve(course.tree_bytes())?);
    let (walker, sign, gains) = (Walker::new(course), goal.sign(), vec![0; graph.len()]);
    let rests = vec![(FAR, None); graph.len()];
    let mut search = Search { course, costs, sign, walker, cheapest: FAR, gains, rests };
    for [a, b] in graph.vertices().flat_map(|a| graph.successors(a).map(move |b| [a, b])) {
        let (cost, entered) =
            (costs.of(a, b) * sign, if course.is_backward { a } else { b } as usize);
        (search.cheapest, search.gains[entered]) =
            (search.cheapest.min(cost), search.gains[entered].min(cost));
    }
    let start = |vertex| Step { vertex, depth: 0, cost: 0, bound: i64::MIN };
    let mut waiting = Vec::from_iter(course.starts.clone().rev().map(start));
    while let Some(Step { vertex, depth, cost, bound }) = waiting.pop() {
        if podium.to_beat().is_some_and(|to_beat| bound >= to_beat) {
            continue;
        }
        (depth..search.walker.route().len()).for_each(|_| search.walker.ascend());
        search.walker.step_to(vertex);
        run.spend(1)?;
        if search.walker.is_answer() {
            podium.offer(cost + search.closing(vertex), &Vec::from_iter(search.walker.answer()))?;
        }
        let steps = search.steps(cost, podium.to_beat().unwrap_or(FAR));
        match steps.last().filter(|_| goal.answers == 1).and_then(|it| search.completion(it)) {
            Some((cost, route)) => podium.offer(cost, &route)?,
            None => waiting.extend(steps),
        }
        memory.resize((2 * size_of_val(&waiting[..]) as u64).saturating_sub(1 << 18))?;
    }
    Ok(())
}

impl Search<'_> {
    /// Of a step as it is walked.
    fn cost(&self, from: u32, to: u32) -> i64 {
        self.sign
            * if self.course.is_backward {
                self.costs.of(to, from)
            } else {
                self.costs.of(from, to)
            }
    }

    /// The cost of the step that follows an end, if any does.
    fn closing(&self, end: u32) -> i64 {
        let start = self.course.rules.is_closed().then(|| self.walker.route()[0]);
        self.course.last.or(start).map_or(0, |next| self.cost(end, next))
    }

    /// The steps from here that may beat `to_beat`, the most promising last.
    fn steps(&mut self, so_far: i64, to_beat: i64) -> Vec<Step> {
        if self.walker.branches() == 0 {
            return Vec::new();
        }
        let (course, walker) = (self.course, &self.walker);
        let (depth, region) = (walker.route().len(), walker.region());
        let (mut heap, mut gains, mut closing) = (BinaryHeap::new(), 0i64, FAR);
        for &vertex in region {
            let last = walker.is_end(vertex).then(|| self.closing(vertex));
            self.rests[vertex as usize] = (last.map_or(FAR, |cost| cost.max(0)), None);
            heap.extend(last.map(|cost| Reverse((cost.max(0), vertex))));
            closing = closing.min(last.unwrap_or(FAR));
            gains = gains.saturating_add(self.gains[vertex as usize]);
        }
        let [needed, left] =
            [course.least, course.most].map(|it| it.saturating_sub(depth + 1) as i64);
        let most_gained = left * self.cheapest.min(0);
        let reach = to_beat.saturating_sub(so_far + most_gained + 2 * self.cheapest.min(0));
        while let Some(Reverse((rest, vertex))) = heap.pop().filter(|it| it.0.0 < reach) {
            let is_current = rest == self.rests[vertex as usize].0;
            for before in walker.near(vertex, false).filter(|_| is_current) {
                let through = rest.saturating_add(self.cost(before, vertex).max(0));
                if through < self.rests[before as usize].0 {
                    self.rests[before as usize] = (through, Some(vertex));
                    heap.push(Reverse((through, before)));
                }
            }
        }
        let open = walker.steps().filter(|&next| self.rests[next as usize].0 < reach);
        let mut steps = Vec::from_iter(open.map(|vertex| {
            let gained = most_gained.max(gains - self.gains[vertex as usize]) + closing.min(0);
            let rest = match self.rests[vertex as usize].0 {
                rest if self.cheapest < 0 => rest + gained,
                rest => rest.max(needed * self.cheapest + closing),
            };
            let cost = so_far + self.cost(walker.route()[depth - 1], vertex);
            Step { vertex, depth, cost, bound: cost.saturating_add(rest) }
        }));
        // Among equals, Warnsdorff's rule finds a long route soon.
        steps.shared_sort_by_key(|it| {
            Reverse((it.bound, walker.near(it.vertex, true).count(), it.vertex))
        });
        steps
    }

    /// The answer that `step`'s bound came from, with its cost, if that is an answer and costs no more.
    fn completion(&self, step: &Step) -> Option<(i64, Vec<u32>)> {
        let Course { rules, least, most, last, is_backward, .. } = self.course;
        if self.cheapest < 0 || (rules.is_closed() && step.depth < 2) {
            return None;
        }
        let rest = std::iter::successors(Some(step.vertex), |&at| self.rests[at as usize].1);
        let mut route = Vec::from_iter(self.walker.route().iter().copied().chain(rest));
        (least..=most).contains(&&route.len()).then(|| {
            route.extend(last);
            if *is_backward {
                route.reverse();
            }
            (step.cost + self.rests[step.vertex as usize].0, route)
        })
    }
}
