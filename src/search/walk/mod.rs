//! A depth-first walk that can be paused, resumed and split.
//!
//! Invariant: `problem` is the root with `path` made. What is left to meet is, in order: what
//! `here` says of the current node, then the subtrees of `pending` from last to first.

mod dive;
mod gauge;
mod team;

use std::ops::ControlFlow;

pub(crate) use dive::{Dive, Verdict};
use dive::{Scratch, Surfaced, dive};
pub(crate) use gauge::Gauge;
use gauge::SLICE;
pub(crate) use team::{Place, share_out};

use super::run::Reservation;
use super::{Problem, Run, Stop};

pub(crate) struct Walk<P: Problem> {
    problem: P,
    path: Vec<P::Choice>,
    pending: Vec<Branch<P::Choice>>,
    here: Here,
    /// The current node's part of the whole tree, were each node's branches equal in size.
    share: f64,
    /// The shares of the nodes left behind.
    finished: f64,
    /// The nodes met and not yet reported to a run.
    unreported: u64,
    scratch: Scratch<P::Choice>,
    claim: Option<Reservation>,
}

#[derive(Clone)]
struct Branch<C> {
    choice: C,
    /// The length of the path to its parent.
    depth: usize,
    share: f64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Here {
    Unmet,
    Unexpanded,
    Finished,
}

/// Why [`Walk::resume`] returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Halt {
    /// The current node's verdict was [`Verdict::Pause`].
    Paused,
    /// A slice of nodes is over.
    Rested,
    Done,
}

impl<P: Problem> Walk<P> {
    pub fn new(problem: P) -> Self {
        Self {
            problem,
            path: Vec::new(),
            pending: Vec::new(),
            here: Here::Unmet,
            share: 1.0,
            finished: 0.0,
            unreported: 0,
            scratch: Scratch::default(),
            claim: None,
        }
    }

    pub fn problem(&self) -> &P {
        &self.problem
    }

    pub fn path(&self) -> &[P::Choice] {
        &self.path
    }

    /// Shows `visit` each answer and its choices, until it breaks.
    pub fn for_each(
        mut self,
        run: &Run,
        mut visit: impl FnMut(&P, &[P::Choice]) -> ControlFlow<()>,
    ) -> Result<(), Stop> {
        while self.next_answer(run)? && visit(&self.problem, &self.path).is_continue() {}
        self.settle(run);
        Ok(())
    }

    /// Moves to the next answer, if there is one.
    pub fn next_answer(&mut self, run: &Run) -> Result<bool, Stop> {
        loop {
            match self.resume(run, pause_at_answers)? {
                Halt::Rested => run.meter().set_fraction(self.finished),
                halt => return Ok(halt == Halt::Paused),
            }
        }
    }

    /// Shows `meet` the nodes in order, for a slice at most.
    pub fn resume(&mut self, run: &Run, mut meet: impl FnMut(&P) -> Verdict) -> Result<Halt, Stop> {
        while self.unreported < SLICE {
            if !self.advance() {
                self.settle(run);
                return Ok(Halt::Done);
            }
            let surfaced =
                dive(&mut self.problem, &mut meet, &mut self.scratch, &mut self.unreported);
            if surfaced == Surfaced::Finished {
                self.finished += self.share;
                self.here = Here::Finished;
                continue;
            }
            self.absorb_frames();
            if surfaced == Surfaced::Paused {
                return Ok(Halt::Paused);
            }
        }
        run.spend(std::mem::take(&mut self.unreported))?;
        self.claim_memory(run)?;
        Ok(Halt::Rested)
    }

    /// Reports the last nodes of a walk that has its result, so that the budget no longer matters.
    pub fn settle(&mut self, run: &Run) {
        let _ = run.spend(std::mem::take(&mut self.unreported));
    }

    /// Moves to the next node to meet, if there is one.
    fn advance(&mut self) -> bool {
        match self.here {
            Here::Unmet => return true,
            Here::Unexpanded => self.expand(),
            Here::Finished => {}
        }
        self.here = Here::Finished;
        let Some(branch) = self.pending.pop() else { return false };
        for choice in self.path.drain(branch.depth..).rev() {
            self.problem.undo(choice);
        }
        self.problem.make(branch.choice.clone());
        self.path.push(branch.choice);
        (self.here, self.share) = (Here::Unmet, branch.share);
        true
    }

    fn expand(&mut self) {
        let (start, depth) = (self.pending.len(), self.path.len());
        let branches = self.problem.choices().map(|choice| Branch { choice, depth, share: 0.0 });
        self.pending.extend(branches);
        let branches = &mut self.pending[start..];
        if branches.is_empty() {
            self.finished += self.share;
        }
        let share = divide(self.share, branches.len());
        branches.iter_mut().for_each(|branch| branch.share = share);
        branches.reverse();
    }

    fn absorb_frames(&mut self) {
        let Scratch { frames, untried, .. } = &mut self.scratch;
        for frame in frames.drain(..).rev() {
            let (depth, share) =
                (self.path.len(), divide(self.share, frame.tried + 1 + frame.untried));
            let choices = untried.drain(untried.len() - frame.untried..).rev();
            self.pending.extend(choices.map(|choice| Branch { choice, depth, share }));
            self.path.push(frame.taken);
            self.finished += share * frame.tried as f64;
            self.share = share;
        }
        self.here = Here::Unexpanded;
    }

    /// Claims what the stacks may grow to, so that an endless descent stops by itself.
    fn claim_memory(&mut self, run: &Run) -> Result<(), Stop> {
        let held = size_of_val(&self.path[..]) + size_of_val(&self.pending[..]);
        match &mut self.claim {
            Some(claim) => claim.resize(2 * held as u64),
            None => run.reserve(2 * held as u64).map(|claim| self.claim = Some(claim)),
        }
    }
}

impl<P: Problem + Clone> Walk<P> {
    /// Gives away the end of what is left: the later half of the shallowest branches.
    fn split(&mut self) -> Option<Self> {
        let depth = self.pending.first()?.depth;
        let shallowest = self.pending.partition_point(|branch| branch.depth == depth);
        let mut problem = self.problem.clone();
        self.path[depth..].iter().rev().for_each(|choice| problem.undo(choice.clone()));
        Some(Self {
            path: self.path[..depth].to_vec(),
            pending: self.pending.drain(..shallowest.div_ceil(2)).collect(),
            here: Here::Finished,
            ..Self::new(problem)
        })
    }

    /// A walk that will meet the same nodes as this one.
    pub fn fork(&self) -> Self {
        Self {
            path: self.path.clone(),
            pending: self.pending.clone(),
            here: self.here,
            ..Self::new(self.problem.clone())
        }
    }
}

pub(crate) fn pause_at_answers(node: &impl Problem) -> Verdict {
    if node.is_answer() { Verdict::Pause } else { Verdict::Expand }
}

/// Rounds tiny shares to zero, since arithmetic on subnormal numbers is slow.
fn divide(share: f64, branches: usize) -> f64 {
    if share < 1e-200 { 0.0 } else { share / branches as f64 }
}
