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
use crate::search::{Run, Stop};
use tables::{MAX_PAGES, Node, Tables};

const BATCH: usize = 256;

/// The nodes of each depth that a forecast follows.
const BEAM: usize = 512;

/// Work is placements tried times pages. In a longer search, the engines' fewer nodes win.
const MOST_WORK: f64 = 5e6;

/// Less work than this is not worth starting threads for.
const THREADS_WORK: f64 = 5e5;

/// Counts the answers of a puzzle's cover, or returns `None` if it is better left to the engines.
pub(super) fn count(cover: &Cover, has_pivot: bool, run: &Run) -> Result<Option<u64>, Stop> {
    let Some(tables) = Tables::new(cover, has_pivot) else { return Ok(None) };
    let work = forecast(&tables);
    if work > MOST_WORK {
        return Ok(None);
    }
    // The forecast may have missed a large subtree.
    let attempt = run.aside().node_budget(4 * MOST_WORK as u64);
    let threads = if work >= THREADS_WORK { run.thread_count() } else { 1 };
    let count = count_on(threads, &tables, &attempt);
    run.spend(attempt.nodes())?;
    run.meter().note("engine", "packer");
    run.meter().note("why", "a short search of a small board with unique pieces");
    Ok(count.ok())
}

fn count_on(threads: usize, tables: &Tables, run: &Run) -> Result<u64, Stop> {
    let (nodes, answers) = tables.start();
    let mut top = Walk { answers, ..Walk::new(nodes) };
    while (1..BATCH * threads).contains(&top.stack.len()) {
        top.stack = top.next_depth(tables);
    }
    run.spend(top.steps)?;
    let finish = |nodes: &[Node]| Walk::new(nodes.to_vec()).finish(tables, run);
    let below: Result<u64, Stop> = match threads {
        1 => finish(&top.stack),
        _ => run.pool()?.install(|| top.stack.par_chunks(BATCH / 16).map(finish).sum()),
    };
    Ok(top.answers + below?)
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
