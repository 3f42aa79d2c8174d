//! Counts the tilings of a small board by unique pieces: always cover the first empty cell.
//!
//! That takes more nodes than an engine's choice of the scarcest item, but a node is a few table
//! look-ups. Nodes advance a batch at a time, so no branch depends on the puzzle.
//!
//! Invariant: every node on the stack has a placement left to try, and the tilings not yet
//! counted are those that the nodes reach through the placements they have left.

mod tables;

use rayon::prelude::*;

use crate::cover::Cover;
use crate::search::run::Shard;
use crate::search::{Run, Stop};
use tables::{MAX_PAGES, Node, Tables};

const BATCH: usize = 256;

/// The nodes of each depth that a forecast follows.
const BEAM: usize = 512;

/// Work is placements tried times pages. In a longer search, the engines' fewer nodes win.
const MOST_WORK: f64 = 5e6;

/// Less work than this is not worth starting threads for.
const THREADS_WORK: f64 = 5e5;

/// Every shard walks down to a depth with this many nodes for each, or with `MOST_DEALT` in all.
const DEALT_TO_EACH: usize = 64;
const MOST_DEALT: usize = 1 << 16;

pub(super) struct Packer {
    tables: Tables,
    /// The work that is forecast.
    work: f64,
}

impl Packer {
    /// `None` if the puzzle's cover is better left to the engines.
    pub fn new(cover: &Cover, has_pivot: bool) -> Option<Self> {
        let tables = Tables::new(cover, has_pivot)?;
        let work = forecast(&tables);
        (work <= MOST_WORK).then_some(Self { tables, work })
    }

    /// The count, or `None` if the forecast missed so large a subtree that the engines should take over.
    pub fn count(&self, run: &Run) -> Result<Option<u64>, Stop> {
        let attempt = run.aside().node_budget(4 * MOST_WORK as u64);
        let count = self.finish(Walk::from_the_root(&self.tables), self.work, &attempt);
        run.spend(attempt.nodes())?;
        note(run);
        Ok(count.ok())
    }

    /// Deals out the nodes of one depth in turn. It never gives up, as the other shards would not know.
    pub fn count_shard(&self, run: &Run, shard: Shard) -> Result<u64, Stop> {
        note(run);
        let (index, shards) = (shard.index as usize, shard.count as usize);
        let mut top = Walk::from_the_root(&self.tables);
        top.widen(&self.tables, shards.saturating_mul(DEALT_TO_EACH).min(MOST_DEALT));
        top.stack = top.stack.into_iter().skip(index).step_by(shards).collect();
        if index > 0 {
            top.answers = 0;
        }
        self.finish(top, self.work / shards as f64, run)
    }

    fn finish(&self, mut top: Walk, work: f64, run: &Run) -> Result<u64, Stop> {
        let threads = if work >= THREADS_WORK { run.thread_count() } else { 1 };
        top.widen(&self.tables, BATCH * threads);
        run.spend(top.steps)?;
        let finish = |nodes: &[Node]| Walk::new(nodes.to_vec()).finish(&self.tables, run);
        let below: Result<u64, Stop> = match threads {
            1 => finish(&top.stack),
            _ => run.pool()?.install(|| top.stack.par_chunks(BATCH / 16).map(finish).sum()),
        };
        Ok(top.answers + below?)
    }
}

fn note(run: &Run) {
    run.meter().note("engine", "packer");
    run.meter().note("why", "a short search of a small board with unique pieces");
}

/// The work of a count, from following an even sample of each depth's nodes.
fn forecast(tables: &Tables) -> f64 {
    let (mut nodes, mut weight, mut steps) = (tables.start().0, 1.0, 0.0);
    while !nodes.is_empty() {
        let kept = nodes.len().min(BEAM);
        weight *= nodes.len() as f64 / kept as f64;
        let mut walk = Walk::new((0..kept).map(|at| nodes[at * nodes.len() / kept]).collect());
        nodes = walk.next_depth(tables);
        steps += weight * walk.steps as f64;
    }
    steps * tables.pages as f64
}

struct Walk {
    stack: Vec<Node>,
    children: Vec<Node>,
    answers: u64,
    steps: u64,
}

impl Walk {
    fn new(stack: Vec<Node>) -> Self {
        Self { stack, children: vec![Node::default(); BATCH * MAX_PAGES], answers: 0, steps: 0 }
    }

    fn from_the_root(tables: &Tables) -> Self {
        let (nodes, answers) = tables.start();
        Self { answers, ..Self::new(nodes) }
    }

    /// Advances the top of the stack, and returns how many children that made.
    fn step(&mut self, tables: &Tables) -> usize {
        let first = self.stack.len().saturating_sub(BATCH);
        let (nodes, children) = (&mut self.stack[first..], &mut self.children);
        self.steps += nodes.len() as u64;
        let (kept, born, answers) = tables.advance(nodes, children);
        self.stack.truncate(first + kept);
        self.answers += answers;
        born
    }

    /// Empties the stack, and returns all its children.
    fn next_depth(&mut self, tables: &Tables) -> Vec<Node> {
        let mut next = Vec::new();
        while !self.stack.is_empty() {
            let born = self.step(tables);
            next.extend_from_slice(&self.children[..born]);
        }
        next
    }

    /// Goes down a whole depth at a time, until there are `nodes` nodes or none.
    fn widen(&mut self, tables: &Tables, nodes: usize) {
        while (1..nodes).contains(&self.stack.len()) {
            self.stack = self.next_depth(tables);
        }
    }

    fn finish(mut self, tables: &Tables, run: &Run) -> Result<u64, Stop> {
        while !self.stack.is_empty() {
            let born = self.step(tables);
            self.stack.extend_from_slice(&self.children[..born]);
            if self.steps > 1 << 16 || self.stack.is_empty() {
                run.spend(std::mem::take(&mut self.steps))?;
            }
        }
        Ok(self.answers)
    }
}
