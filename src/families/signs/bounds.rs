//! Bounds on the differences between the levels' heights. A level's height is the value of its
//! prefix sums.
//!
//! Invariant: a `Bounds` has a solution. Solutions are closed under taking minima, so one is least
//! at every level at once. It is found by longest paths, and is the lexicographically least too.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::search::run::Reservation;
use crate::search::{Run, Stop};

/// The integers from `low` to `high`, both included.
#[derive(Clone, Copy, Debug)]
pub(super) struct Range {
    pub low: i64,
    pub high: i64,
}

impl Range {
    pub fn contains(self, value: i64) -> bool {
        self.low <= value && value <= self.high
    }
}

/// Level `to` is at most `rise` above level `from`, because of the range of `value` if it has one.
#[derive(Clone, Copy)]
struct Edge {
    from: usize,
    to: usize,
    rise: i64,
    value: Option<usize>,
}

pub(super) struct Bounds {
    /// The level of each prefix sum.
    levels: Vec<usize>,
    /// The range of each value.
    ranges: Vec<Range>,
    edges: Vec<Edge>,
    least_heights: Vec<i64>,
}

impl Bounds {
    /// Fails with the positions of some values that cannot all keep to their ranges.
    pub fn new(levels: &[usize], ranges: Vec<Range>) -> Result<Self, Vec<usize>> {
        let count = levels.iter().max().map_or(0, |top| top + 1);
        let mut edges: Vec<Edge> =
            (1..count).map(|from| Edge { from, to: from - 1, rise: -1, value: None }).collect();
        for (at, range) in ranges.iter().enumerate() {
            let (from, to, value) = (levels[at], levels[at + 1], Some(at));
            edges.push(Edge { from, to, rise: range.high, value });
            edges.push(Edge { from: to, to: from, rise: -range.low, value });
        }
        let least_heights = least_heights(&edges, count, levels[0])?;
        Ok(Self { levels: levels.into(), ranges, edges, least_heights })
    }

    pub fn levels(&self) -> &[usize] {
        &self.levels
    }

    pub fn ranges(&self) -> &[Range] {
        &self.ranges
    }

    pub fn level_count(&self) -> usize {
        self.least_heights.len()
    }

    /// The sequence whose levels have these heights.
    pub fn values(&self, heights: &[i64]) -> Vec<i64> {
        self.levels.windows(2).map(|step| heights[step[1]] - heights[step[0]]).collect()
    }

    /// The lexicographically least sequence.
    pub fn least(&self) -> Vec<i64> {
        self.values(&self.least_heights)
    }

    /// The tightest bounds that follow from these, by Johnson's algorithm.
    pub fn closure(&self, run: &Run) -> Result<Closure, Stop> {
        let (count, heights) = (self.level_count(), &self.least_heights);
        let _claim = run.reserve(8 * (count * count) as u64)?;
        let mut leaving = vec![Vec::new(); count];
        for edge in &self.edges {
            leaving[edge.from].push((edge.to, edge.rise + heights[edge.from] - heights[edge.to]));
        }
        let mut rises = vec![i64::MAX; count * count];
        for (start, slacks) in rises.chunks_mut(count).enumerate() {
            run.spend(count as u64)?;
            let mut nearest = BinaryHeap::from([Reverse((0, start))]);
            while let Some(Reverse((slack, level))) = nearest.pop() {
                if slack < slacks[level] {
                    slacks[level] = slack;
                    let onward = leaving[level].iter().filter(|(to, _)| slacks[*to] == i64::MAX);
                    nearest.extend(onward.map(|&(to, more)| Reverse((slack + more, to))));
                }
            }
            for (slack, height) in slacks.iter_mut().zip(heights) {
                *slack += height - heights[start];
            }
        }
        Ok(Closure { count, rises, _claim })
    }
}

/// The tightest bound between each two levels. Heights that keep to these among themselves
/// always extend to a whole solution.
pub(super) struct Closure {
    count: usize,
    rises: Vec<i64>,
    _claim: Reservation,
}

impl Closure {
    /// How far level `to` may be above level `from`.
    pub fn rise(&self, from: usize, to: usize) -> Range {
        Range { low: -self.rises[to * self.count + from], high: self.rises[from * self.count + to] }
    }
}

/// Bellman and Ford's relaxation, upwards from level `origin` at height 0.
fn least_heights(edges: &[Edge], count: usize, origin: usize) -> Result<Vec<i64>, Vec<usize>> {
    // Wide, because heights climb without end around an impossible cycle.
    let mut heights: Vec<Option<i128>> = vec![None; count];
    heights[origin] = Some(0);
    let mut raised_by = vec![0; count];
    let mut last_raised = origin;
    for _ in 0..count {
        let mut settled = true;
        for (index, edge) in edges.iter().enumerate() {
            let needed = heights[edge.to].map(|height| height - i128::from(edge.rise));
            if needed > heights[edge.from] {
                (heights[edge.from], raised_by[edge.from]) = (needed, index);
                (last_raised, settled) = (edge.from, false);
            }
        }
        if settled {
            return Ok(heights.into_iter().flatten().map(|height| height as i64).collect());
        }
    }
    let cause = |level: usize| edges[raised_by[level]];
    let on_cycle = (0..count).fold(last_raised, |level, _| cause(level).to);
    let next = |edge: &Edge| (edge.to != on_cycle).then(|| cause(edge.to));
    let cycle = std::iter::successors(Some(cause(on_cycle)), next);
    let mut cramped: Vec<usize> = cycle.filter_map(|edge| edge.value).collect();
    cramped.sort_unstable();
    cramped.dedup();
    Err(cramped)
}
