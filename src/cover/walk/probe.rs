//! Short walks that tell what a long one would cost. Effort is reckoned in steps, never by a clock.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::cursor::{Counting, Cursor};
use super::share::SLICE;
use super::task::{Level, Task};
use super::{Rules, Start, Tally, Walk};
use crate::cover::bits::Isa;
use crate::search::{Random, Run, Stop};

/// A tree of more nodes is never walked, however many more.
const ENDLESS: f64 = 1e24;

/// The nanoseconds after which a probe of a deep tree makes do with the depths it has reached.
const LONGEST_ABREAST: f64 = 2e8;

/// `bits` for a plainly dense cover, `cells` for a plainly sparse one, or the winner of a race.
pub(super) fn better_engine(rules: Arc<Rules>, run: &Run) -> Result<Walk, Stop> {
    let bits = |rules| Walk::with_bits(rules, Isa::fastest(), run);
    if rules.primary_count <= 128 && rules.option_count() * rules.slot_count() <= 1 << 20 {
        return bits(rules);
    }
    let cells = Walk::with_cells(Arc::clone(&rules), run)?;
    if rules.slot_count() > 400 * rules.row_length() {
        return Ok(cells);
    }
    // The first lap goes down from the root, so only the second is like the rest of a walk.
    let lap = 100_000 + 10 * rules.rows.total() as u64;
    let pace = |walk: &Walk| {
        let (mut cursor, mut task) = (walk.cursor(), Task::whole_tree());
        let mut laps = (0..2)
            .map(|_| (!task.is_done()).then(|| cursor.advance(&mut task, lap, &mut Counting)));
        let second = laps.nth(1).flatten().filter(|_| !task.is_done())?;
        Some(second.nodes as f64 / second.work as f64)
    };
    let Some(pace_of_cells) = pace(&cells) else { return Ok(cells) };
    run.check()?;
    Ok(match bits(rules) {
        Ok(bits) if pace(&bits).is_none_or(|pace| pace > pace_of_cells) => bits,
        _ => cells,
    })
}

/// A count begun on one thread, with random dives into the tree to tell how long it would take.
pub(in crate::cover) struct Trial {
    cursor: Cursor,
    tally: Tally,
    rest: Task,
    /// The cost of a node in the last stretch walked.
    node_work: f64,
    random: Random,
    dives: f64,
    nodes_foreseen: f64,
}

impl Trial {
    pub fn new(walk: &Walk) -> Self {
        Self {
            cursor: walk.cursor(),
            tally: Tally::default(),
            rest: Task::whole_tree(),
            node_work: 0.0,
            random: Random::new(0),
            dives: 0.0,
            nodes_foreseen: 0.0,
        }
    }

    pub fn is_done(&self) -> bool {
        self.rest.is_done()
    }

    /// Counts on for about `work` nanoseconds.
    pub fn walk(&mut self, work: f64, run: &Run) -> Result<(), Stop> {
        let end = self.tally.work.saturating_add(work as u64);
        while !self.is_done() && self.tally.work < end {
            run.check()?;
            let slice = (end - self.tally.work).min(work as u64 / 2 + 1).min(SLICE);
            let tally = self.cursor.advance(&mut self.rest, slice, &mut Counting);
            self.node_work = tally.work as f64 / tally.nodes as f64;
            self.tally += tally;
        }
        Ok(())
    }

    /// Dives for about `work` more nanoseconds, and returns those that the whole count would take.
    pub fn foresee(&mut self, work: f64, run: &Run) -> Result<f64, Stop> {
        let mut spent = 0.0;
        while !self.is_done() && spent < work && self.nodes_foreseen < ENDLESS {
            run.check()?;
            let (nodes, work) = dive(&mut self.cursor, &mut self.random, ENDLESS, &mut |_, _| ());
            self.nodes_foreseen += nodes;
            self.dives += 1.0;
            spent += work;
        }
        let foreseen = self.node_work * self.nodes_foreseen / self.dives.max(1.0);
        let walked = self.tally.work as f64;
        Ok(if self.is_done() { walked } else { foreseen.max(2.0 * walked) })
    }

    /// The nanoseconds of the whole count by one probe [`abreast`], and those that the probe took.
    pub fn foresee_abreast(&mut self, width: usize, run: &Run) -> Result<(f64, f64), Stop> {
        let (nodes, spent) = abreast(&mut self.cursor, &mut self.random, width, run)?;
        Ok((self.node_work * nodes, spent))
    }

    pub fn into_start(self) -> Start {
        let rest = if self.is_done() { Vec::new() } else { vec![self.rest] };
        Start { tally: self.tally, rest }
    }
}

/// Knuth's estimate of the nodes in the tree from one random path, and the work that path took.
/// It stops past `most` nodes. `pass` is told each node's live options and the width below it.
pub(super) fn dive(
    cursor: &mut Cursor,
    random: &mut Random,
    most: f64,
    pass: &mut dyn FnMut(u32, f64),
) -> (f64, f64) {
    cursor.seek(&[]);
    let (mut branches, mut width, mut nodes, mut work) = (1, 1.0, 0.0, 0.0);
    while branches > 0 && nodes < most {
        width *= f64::from(branches);
        nodes += width;
        let node = cursor.descend(random.below(branches.into()) as u32);
        branches = node.branches;
        pass(node.live, width * f64::from(branches));
        work += f64::from(node.work);
    }
    (nodes, work)
}

/// As a [`dive`], but following `width` nodes of each depth, so that a dead end does not end it.
pub(super) fn abreast(
    cursor: &mut Cursor,
    random: &mut Random,
    width: usize,
    run: &Run,
) -> Result<(f64, f64), Stop> {
    let mut parents = vec![vec![Level::whole(1)]];
    let (mut weight, mut nodes, mut spent) = (1.0, 0.0, 0.0);
    while !parents.is_empty() && nodes < ENDLESS && spent < LONGEST_ABREAST {
        run.check()?;
        let branches = |path: &Vec<Level>| path[path.len() - 1].branches as usize;
        let children: usize = parents.iter().map(branches).sum();
        let kept = children.min(width);
        weight *= children as f64 / kept as f64;
        nodes += weight * kept as f64;
        let offset = random.below(children as u64) as usize;
        let mut picks = (0..kept).map(|pick| (pick * children + offset) / kept).peekable();
        let mut before = 0;
        for mut path in std::mem::take(&mut parents) {
            let (depth, end) = (path.len() - 1, before + branches(&path));
            while let Some(pick) = picks.next_if(|&pick| pick < end) {
                path[depth].next = (pick - before) as u32 + 1;
                spent += cursor.seek(&path[..depth]) as f64;
                let node = cursor.descend(path[depth].next - 1);
                spent += f64::from(node.work);
                if node.branches > 0 {
                    parents.push([&path[..], &[Level::whole(node.branches)]].concat());
                }
            }
            before = end;
        }
    }
    Ok((nodes, spent))
}

impl Walk {
    /// Whether about `work` nanoseconds of listing meet `wanted` answers, or all there are.
    pub fn is_fruitful(&self, wanted: u64, work: f64, run: &Run) -> Result<bool, Stop> {
        let (mut cursor, mut task) = (self.cursor(), Task::whole_tree());
        let (mut met, mut left) = (0, work as u64);
        while left > 0 && met < wanted && !task.is_done() {
            run.check()?;
            let tally = cursor.advance(&mut task, left.min(SLICE), &mut |_: &[u32]| {
                met += 1;
                if met < wanted { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            });
            left = left.saturating_sub(tally.work);
        }
        Ok(met >= wanted || task.is_done())
    }
}
