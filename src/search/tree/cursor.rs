//! One thread's walk through a task, a slice at a time. Every verb of a tree is this loop.

use std::ops::ControlFlow;

use super::task::{Grain, Level, Task};
use super::{Tally, Tree};
use crate::search::run::Threshold;
use crate::search::{Run, Stop};

/// A thread's work between two visits to the queue: about two milliseconds.
pub(crate) const SLICE: Threshold<u64> = Threshold { full: 2_000_000, miniature: 500 };

/// Ending a slice takes a few passes over the task, so a deep one gets this much for each level.
const LEVEL_WORK: Threshold<u64> = Threshold { full: 256, miniature: 0 };

/// The nodes between two looks at the clock, in case they are far dearer than their tree says.
const UNWATCHED_NODES: u64 = 4096;

/// Is shown the answers that a cursor meets.
pub(crate) trait Observer<T: Tree> {
    /// Breaks to end the slice.
    fn answer(&mut self, tree: &T) -> ControlFlow<()>;

    /// Lets the tree [dive](Tree::dive) past what this observer need not see.
    fn dive(&mut self, tree: &mut T, levels: &mut Vec<Level>) -> Option<Tally> {
        tree.dive(0, levels)
    }
}

impl<T: Tree, F: FnMut(&T) -> ControlFlow<()>> Observer<T> for F {
    fn answer(&mut self, tree: &T) -> ControlFlow<()> {
        self(tree)
    }
}

/// Wants only the tally.
pub(crate) struct Counting;

impl<T: Tree> Observer<T> for Counting {
    fn answer(&mut self, _: &T) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    fn dive(&mut self, tree: &mut T, levels: &mut Vec<Level>) -> Option<Tally> {
        tree.dive(u64::MAX, levels)
    }
}

pub(crate) struct Cursor<T> {
    pub tree: T,
    /// The branches that led to where the tree stands, between slices.
    path: Vec<usize>,
}

impl<T: Tree> Cursor<T> {
    pub fn new(tree: T) -> Self {
        Self { tree, path: Vec::new() }
    }

    pub fn descend(&mut self, branch: usize) {
        enter(&mut self.tree, self.path.len(), branch);
        self.path.push(branch);
    }

    pub fn ascend(&mut self) {
        self.path.pop();
        leave(&mut self.tree, self.path.len());
    }

    pub fn depth(&self) -> usize {
        self.path.len()
    }

    /// The tree's [size](Tree::size) here, or else one that falls with the depth.
    pub fn size(&self) -> u32 {
        self.tree.size().unwrap_or(u32::MAX - self.path.len() as u32)
    }

    /// Goes up to the nearest node on the way to where `levels` lead.
    pub fn retreat(&mut self, levels: &[Level]) {
        let shared =
            self.path.iter().zip(levels).take_while(|&(&at, to)| at + 1 == to.next).count();
        while self.path.len() > shared {
            self.ascend();
        }
    }

    /// Goes to the node that `levels` lead to. Returns the work that took.
    pub fn seek(&mut self, levels: &[Level]) -> u64 {
        self.retreat(levels);
        let rest = &levels[self.path.len()..];
        let step = |level: &Level| {
            self.descend(level.next - 1);
            self.tree.work()
        };
        rest.iter().map(step).sum()
    }

    /// Walks one slice of `task`.
    pub fn slice(&mut self, task: &mut Task, run: &Run, observer: &mut impl Observer<T>) -> Tally {
        let for_depth = LEVEL_WORK.at(run.scale()) * task.levels.len() as u64;
        self.advance(task, SLICE.at(run.scale()).max(for_depth), run, observer)
    }

    /// The same for a walk on one thread, which must itself report to `run`.
    pub fn slice_alone(
        &mut self,
        task: &mut Task,
        run: &Run,
        observer: &mut impl Observer<T>,
    ) -> Result<(), Stop> {
        // Asked first, so that a walk which has finished is never called stopped.
        run.spend(0)?;
        self.tree.settle(run)?;
        let _ = run.spend(self.slice(task, run, observer).nodes);
        Ok(())
    }

    /// Walks `task` for about `work`, leaving in it what remains.
    pub fn advance(
        &mut self,
        task: &mut Task,
        work: u64,
        run: &Run,
        observer: &mut impl Observer<T>,
    ) -> Tally {
        let levels = &mut task.levels;
        self.seek(&levels[..levels.len() - 1]);
        // The levels above this one have nothing left. Staying below them spares the next task
        // the way down.
        let top = levels.iter().take_while(|level| level.next == level.end).count();
        let (tree, mut tally) = (&mut self.tree, Tally::default());
        let mut grain = Grain { depth: usize::MAX, branches: 0 };
        let (mut go_on, mut next_look) = (true, UNWATCHED_NODES);
        while let Some((level, above)) = levels.split_last_mut() {
            let (depth, branch, mut passed) = (above.len(), level.next, 1);
            if tally.nodes >= next_look {
                (go_on, next_look) = (go_on && run.check().is_ok(), tally.nodes + UNWATCHED_NODES);
            }
            if level.next == level.end {
                if depth <= top {
                    break;
                }
                levels.pop();
            } else if go_on && tally.work < work {
                enter(tree, depth, branch);
                level.next += 1;
                if let Some(dived) = observer.dive(tree, levels) {
                    tally += dived;
                    passed = levels[depth].next - branch;
                } else {
                    let is_answer = tree.is_answer();
                    tally += Tally { answers: is_answer.into(), nodes: 1, work: tree.work() };
                    go_on = !is_answer || observer.answer(tree).is_continue();
                    levels.extend(Some(tree.branches()).filter(|&n| n > 0).map(Level::whole));
                }
                if levels.len() > depth + 1 {
                    continue;
                }
            } else {
                break;
            }
            let depth = levels.len() - 1;
            leave(tree, depth);
            if depth < grain.depth {
                grain = Grain { depth, branches: 0 };
            }
            grain.branches += if depth == grain.depth { passed } else { 0 };
        }
        self.path.clear();
        self.path.extend(levels[..levels.len() - 1].iter().map(|level| level.next - 1));
        task.trim();
        task.grain = Some(grain);
        tally
    }
}

/// Takes a branch of the level at `depth`.
#[inline]
fn enter(tree: &mut impl Tree, depth: usize, branch: usize) {
    if depth == 0 { tree.enter_root() } else { tree.descend(branch) }
}

/// Goes back to the level at `depth`.
#[inline]
fn leave(tree: &mut impl Tree, depth: usize) {
    if depth > 0 {
        tree.ascend();
    }
}
