//! The depth-first kernel: plain recursion that can be suspended at any node.
//!
//! Invariant: a call that continues leaves the problem as it found it. A call that breaks leaves
//! the problem at the node where it stopped, met but not expanded, and each frame on the way out
//! writes down its choice and those it had yet to try. That one mechanism bounds the call stack,
//! and serves budgets, laziness and the sharing of work.

use std::ops::ControlFlow::{self, Break, Continue};

use crate::search::Problem;

/// What to do at a node.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Verdict {
    Expand,
    /// Leave out everything below it.
    Prune,
    /// Hand control back, and expand it on resuming.
    Pause,
}

/// A suspended frame.
pub(super) struct Frame<C> {
    pub taken: C,
    pub branches: usize,
    /// How many of [`Dive::untried`] are this frame's.
    pub untried: usize,
}

pub(super) struct Dive<'a, C, F> {
    pub meet: F,
    /// The nodes left before suspending. Pruned nodes may take it below zero.
    pub fuel: i64,
    pub paused: bool,
    pub scratch: &'a mut Scratch<C>,
}

/// Vectors kept between dives, so that none allocates. They are empty between dives.
pub(super) struct Scratch<C> {
    /// The choices of the frames that have more than two.
    listed: Vec<C>,
    /// Deepest first.
    pub frames: Vec<Frame<C>>,
    /// In the order in which they would have been tried.
    pub untried: Vec<C>,
}

impl<C> Default for Scratch<C> {
    fn default() -> Self {
        Self { listed: Vec::new(), frames: Vec::new(), untried: Vec::new() }
    }
}

impl<C: Clone, F> Dive<'_, C, F> {
    /// Meets the current node and all below it, going at most `room` calls deeper.
    pub fn visit<P>(&mut self, problem: &mut P, room: u32) -> ControlFlow<()>
    where
        P: Problem<Choice = C>,
        F: FnMut(&P) -> Verdict,
    {
        self.fuel -= 1;
        match (self.meet)(problem) {
            Verdict::Expand if self.fuel > 0 && room > 0 => {}
            Verdict::Prune => return Continue(()),
            verdict => {
                self.paused = verdict == Verdict::Pause;
                return Break(());
            }
        }
        // Most nodes have at most two choices. Keeping those out of the list spares a second
        // loop, whose end the processor would mispredict as it does the first's.
        let mut choices = problem.choices();
        let Some(first) = choices.next() else { return Continue(()) };
        let Some(second) = choices.next() else {
            drop(choices);
            return self.try_choice(problem, first, room).map_break(|taken| {
                self.suspend(taken, 1, None);
            });
        };
        let Some(third) = choices.next() else {
            drop(choices);
            if let Break(taken) = self.try_choice(problem, first, room) {
                self.suspend(taken, 2, Some(second));
                return Break(());
            }
            return self.try_choice(problem, second, room).map_break(|taken| {
                self.suspend(taken, 2, None);
            });
        };
        let start = self.scratch.listed.len();
        self.scratch.listed.extend([first, second, third]);
        choices.for_each(|choice| self.scratch.listed.push(choice));
        let end = self.scratch.listed.len();
        for at in start..end {
            let choice = self.scratch.listed[at].clone();
            if let Break(taken) = self.try_choice(problem, choice, room) {
                self.suspend_listed(taken, start, at);
                return Break(());
            }
        }
        self.scratch.listed.truncate(start);
        Continue(())
    }

    #[inline(always)]
    fn try_choice<P>(&mut self, problem: &mut P, choice: C, room: u32) -> ControlFlow<C>
    where
        P: Problem<Choice = C>,
        F: FnMut(&P) -> Verdict,
    {
        problem.make(choice.clone());
        if self.visit(problem, room - 1).is_break() {
            return Break(choice);
        }
        problem.undo(choice);
        Continue(())
    }

    #[cold]
    fn suspend(&mut self, taken: C, branches: usize, untried: Option<C>) {
        self.scratch.frames.push(Frame { taken, branches, untried: untried.iter().len() });
        self.scratch.untried.extend(untried);
    }

    #[cold]
    fn suspend_listed(&mut self, taken: C, start: usize, at: usize) {
        let Scratch { listed, frames, untried } = &mut *self.scratch;
        let end = listed.len();
        frames.push(Frame { taken, branches: end - start, untried: end - at - 1 });
        untried.extend(listed.drain(at + 1..));
        listed.truncate(start);
    }
}
