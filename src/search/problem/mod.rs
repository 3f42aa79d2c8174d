//! The public way to write a tree, and its verbs.

mod best;
mod breadth_first;
mod dive;
mod estimate;
mod gauge;
#[cfg(test)]
mod tests;
mod tree;
mod verbs;

pub(crate) use tree::{ProblemTree, Root};
pub use verbs::{Found, Search};

use std::fmt::Debug;

use super::Picture;
use dive::{Dive, Verdict};
use gauge::Gauge;

/// A search, described by its choices. [`Search`] gives it every verb.
///
/// An answer is a sequence of choices. Offer only the choices at one fixed place (the first empty
/// cell, the lowest unpaired student) and each answer is reached exactly once.
/// [`Audit`](super::Audit) checks that, and the other rules stated here.
///
/// ```
/// use wantam::search::{Problem, Run, Search};
///
/// #[derive(Clone)]
/// struct Queens { size: usize, columns: Vec<usize> }
///
/// impl Problem for Queens {
///     type Choice = usize;
///     fn choices(&self) -> impl Iterator<Item = usize> {
///         let above = || self.columns.iter().rev().zip(1..);
///         (0..self.size).filter(move |&c| above().all(|(&q, up)| q != c && q.abs_diff(c) != up))
///     }
///     fn make(&mut self, column: usize) { self.columns.push(column); }
///     fn undo(&mut self, _: usize) { self.columns.pop(); }
///     fn is_answer(&self) -> bool { self.columns.len() == self.size }
/// }
///
/// let queens = Queens { size: 8, columns: vec![] };
/// assert_eq!(queens.count(&Run::new())?, 92u32.into());
/// # Ok::<(), wantam::search::Stop>(())
/// ```
pub trait Problem {
    /// One step towards an answer. It is cloned at every node, so keep it small.
    type Choice: Clone + Debug;

    /// The choices open here. Equal states must give equal choices, in the same order.
    fn choices(&self) -> impl Iterator<Item = Self::Choice>;

    /// Makes one of the choices open here.
    fn make(&mut self, choice: Self::Choice);

    /// Takes back `choice`, the last one made, leaving the state exactly as it was before.
    fn undo(&mut self, choice: Self::Choice);

    /// Whether this state is an answer. The search goes on below it if it has choices.
    fn is_answer(&self) -> bool;

    /// For traces: this state drawn. Without it, a trace shows the choices made so far.
    fn picture(&self) -> Option<Picture> {
        None
    }

    /// For traces: `choice` in words. It has just been made.
    fn describe(&self, choice: &Self::Choice) -> String {
        format!("{choice:?}")
    }

    /// For traces: why this state, which is no answer, has no choices.
    fn dead_end(&self) -> String {
        NO_CHOICE.into()
    }

    /// Picks the kernel. Its types cannot be named outside the crate, so only `State` overrides it.
    #[doc(hidden)]
    fn dive<F: FnMut(&Self) -> Verdict>(
        &mut self,
        dive: &mut Dive<Self::Choice, F>,
        gauge: Gauge,
    ) -> Gauge
    where
        Self: Sized,
    {
        dive.in_place(self, gauge)
    }
}

const NO_CHOICE: &str = "no choice is left";

/// A [`Problem`] whose state is cheap to copy, so that there is no undo to forget.
///
/// ```
/// use wantam::search::{Run, Search, State};
///
/// /// The stairs left to climb, one or two at a time.
/// #[derive(Clone, Debug)]
/// struct Stairs(u32);
///
/// impl State for Stairs {
///     fn successors(&self) -> impl Iterator<Item = Self> {
///         [1, 2].into_iter().filter_map(|stride| self.0.checked_sub(stride).map(Stairs))
///     }
///     fn is_answer(&self) -> bool { self.0 == 0 }
/// }
///
/// assert_eq!(Stairs(10).count(&Run::new())?, 89u32.into());
/// # Ok::<(), wantam::search::Stop>(())
/// ```
pub trait State: Clone + Debug {
    /// The states one choice away. Equal states must give equal ones, in the same order.
    fn successors(&self) -> impl Iterator<Item = Self>;

    /// Whether this state is an answer. The search goes on below it if it has successors.
    fn is_answer(&self) -> bool;

    /// For traces: this state drawn. Without it, a trace shows the choices made so far.
    fn picture(&self) -> Option<Picture> {
        None
    }

    /// For traces: the step from `before` to this state, in words.
    fn describe(&self, before: &Self) -> String {
        let _ = before;
        format!("{self:?}")
    }

    /// For traces: why this state, which is no answer, has no successors.
    fn dead_end(&self) -> String {
        NO_CHOICE.into()
    }
}

/// The choice of a [`State`]: a step from one state to the next.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step<S> {
    /// The state before.
    pub from: S,
    /// The state after.
    pub to: S,
}

impl<S: State> Problem for S {
    type Choice = Step<S>;

    #[inline]
    fn choices(&self) -> impl Iterator<Item = Step<S>> {
        self.successors().map(|to| Step { from: self.clone(), to })
    }

    #[inline]
    fn make(&mut self, step: Step<S>) {
        *self = step.to;
    }

    #[inline]
    fn undo(&mut self, step: Step<S>) {
        *self = step.from;
    }

    #[inline]
    fn is_answer(&self) -> bool {
        State::is_answer(self)
    }

    fn picture(&self) -> Option<Picture> {
        State::picture(self)
    }

    fn describe(&self, step: &Step<S>) -> String {
        State::describe(self, &step.from)
    }

    fn dead_end(&self) -> String {
        State::dead_end(self)
    }

    fn dive<F: FnMut(&Self) -> Verdict>(
        &mut self,
        dive: &mut Dive<Step<S>, F>,
        gauge: Gauge,
    ) -> Gauge {
        dive.by_copying(self, gauge)
    }
}
