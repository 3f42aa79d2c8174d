//! The depth-first kernel: plain recursion that can be suspended at any node.
//!
//! Invariant: a call that finishes leaves the problem as it found it. A call that is suspended
//! leaves it at the node where it stopped, met but not expanded, and each frame on the way out
//! writes down its choice and those it had yet to try. That one mechanism bounds the call stack,
//! and hands the rest back to the driver as a task's levels.
//!
//! The `pub` types here appear in a hidden method of `Problem`, and cannot be named outside.

use super::gauge::Gauge;
use crate::search::{Problem, State, Step};

/// A dive that holds more choices than this hands them to the driver, which claims their memory.
const MOST_LISTED: usize = 1 << 12;

/// What to do at a node.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Expand,
    /// Leave out everything below it.
    Prune,
    /// Hand control back.
    Pause,
}

/// A suspended frame.
pub(super) struct Frame<C> {
    pub taken: C,
    /// How many choices it had finished.
    pub tried: usize,
    /// How many of [`Scratch::untried`] are its own.
    pub untried: usize,
}

/// Vectors kept between dives, so that none allocates. They are empty between dives.
pub(super) struct Scratch<C> {
    /// The choices of the frames that have many.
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

/// How a dive ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Surfaced {
    Finished,
    /// By a [`Verdict::Pause`].
    Paused,
    /// At the end of its slice or its room.
    Spent,
}

/// Shows `meet` the current node and some thousands below it at most. Also returns how many.
pub(super) fn dive<P: Problem>(
    problem: &mut P,
    meet: impl FnMut(&P) -> Verdict,
    scratch: &mut Scratch<P::Choice>,
) -> (Surfaced, u64) {
    let gauge = Gauge::new::<P::Choice>();
    let mut dive = Dive { meet, scratch, gauge, surfaced: Surfaced::Finished };
    let gauge = problem.dive(&mut dive, gauge);
    (dive.surfaced, if gauge.is_suspended() { dive.gauge } else { gauge }.nodes())
}

pub struct Dive<'a, C, F> {
    meet: F,
    scratch: &'a mut Scratch<C>,
    /// The gauge at the node where it stopped.
    gauge: Gauge,
    surfaced: Surfaced,
}

impl<C, F> Dive<'_, C, F> {
    #[cold]
    fn stop(&mut self, gauge: Gauge, surfaced: Surfaced) -> Gauge {
        (self.gauge, self.surfaced) = (gauge, surfaced);
        Gauge::SUSPENDED
    }

    #[cold]
    #[inline(never)]
    fn suspend(&mut self, taken: C, tried: usize, untried: impl IntoIterator<Item = C>) -> Gauge {
        let before = self.scratch.untried.len();
        self.scratch.untried.extend(untried);
        let untried = self.scratch.untried.len() - before;
        self.scratch.frames.push(Frame { taken, tried, untried });
        Gauge::SUSPENDED
    }
}

/// The kernel of a problem with an undo. Its choices borrow it, so they are drawn before any is
/// made. Up to three stay in registers and are tried in a straight line: a second loop would have
/// its end mispredicted as often as the first's.
impl<C: Clone, F> Dive<'_, C, F> {
    #[inline(always)]
    pub(crate) fn in_place<P>(&mut self, problem: &mut P, gauge: Gauge) -> Gauge
    where
        P: Problem<Choice = C>,
        F: FnMut(&P) -> Verdict,
    {
        let gauge = gauge.count_node();
        match (self.meet)(problem) {
            Verdict::Expand => {}
            Verdict::Prune => return gauge,
            Verdict::Pause => return self.stop(gauge, Surfaced::Paused),
        }
        let mut choices = problem.choices();
        let Some(first) = choices.next() else { return gauge };
        if gauge.is_spent() {
            return self.stop(gauge, Surfaced::Spent);
        }
        let Some(second) = choices.next() else {
            drop(choices);
            return self.try_few(problem, [first], gauge);
        };
        let Some(third) = choices.next() else {
            drop(choices);
            return self.try_few(problem, [first, second], gauge);
        };
        let Some(fourth) = choices.next() else {
            drop(choices);
            return self.try_few(problem, [first, second, third], gauge);
        };
        if self.scratch.listed.len() > MOST_LISTED {
            return self.stop(gauge, Surfaced::Spent);
        }
        let start = self.list([first, second, third, fourth], choices);
        self.try_listed(problem, start, gauge)
    }

    /// Returns where they start in the list.
    #[inline]
    fn list(&mut self, first: [C; 4], rest: impl Iterator<Item = C>) -> usize {
        let listed = &mut self.scratch.listed;
        let start = listed.len();
        listed.extend(first);
        listed.extend(rest);
        start
    }

    #[inline(never)]
    fn try_few<P, const N: usize>(
        &mut self,
        problem: &mut P,
        choices: [C; N],
        gauge: Gauge,
    ) -> Gauge
    where
        P: Problem<Choice = C>,
        F: FnMut(&P) -> Verdict,
    {
        let mut gauge = gauge.deeper();
        macro_rules! unrolled {
            ($($at:literal)*) => {$(
                if let Some(choice) = choices.get($at) {
                    problem.make(choice.clone());
                    gauge = self.in_place(problem, gauge);
                    if gauge.is_suspended() {
                        return self.suspend(choice.clone(), $at, choices.into_iter().skip($at + 1));
                    }
                    problem.undo(choice.clone());
                }
            )*};
        }
        unrolled!(0 1 2);
        gauge.shallower()
    }

    #[inline(never)]
    fn try_listed<P>(&mut self, problem: &mut P, start: usize, gauge: Gauge) -> Gauge
    where
        P: Problem<Choice = C>,
        F: FnMut(&P) -> Verdict,
    {
        let mut gauge = gauge.deeper();
        for at in start..self.scratch.listed.len() {
            let choice = self.scratch.listed[at].clone();
            problem.make(choice.clone());
            gauge = self.in_place(problem, gauge);
            if gauge.is_suspended() {
                let mut listed = std::mem::take(&mut self.scratch.listed);
                self.suspend(choice, at - start, listed.drain(start..).skip(at + 1 - start));
                self.scratch.listed = listed;
                return Gauge::SUSPENDED;
            }
            problem.undo(choice);
        }
        self.scratch.listed.truncate(start);
        gauge.shallower()
    }
}

/// The kernel of a state that is copied. Each frame keeps its own state and draws its successors
/// one at a time.
impl<S: State, F: FnMut(&S) -> Verdict> Dive<'_, Step<S>, F> {
    pub(crate) fn by_copying(&mut self, state: &mut S, gauge: Gauge) -> Gauge {
        let gauge = self.three_levels(state, gauge);
        if let Some(deepest) = self.scratch.frames.first() {
            *state = deepest.taken.to.clone();
        }
        gauge
    }

    /// One call for three levels: the calls saved pay for the gauge and the verdicts.
    #[inline(never)]
    fn three_levels(&mut self, state: &S, gauge: Gauge) -> Gauge {
        self.one_level(state, gauge.deeper(), Self::two_levels).shallower()
    }

    #[inline(always)]
    fn two_levels(&mut self, state: &S, gauge: Gauge) -> Gauge {
        self.one_level(state, gauge, Self::last_level)
    }

    #[inline(always)]
    fn last_level(&mut self, state: &S, gauge: Gauge) -> Gauge {
        self.one_level(state, gauge, Self::three_levels)
    }

    #[inline(always)]
    fn one_level(
        &mut self,
        state: &S,
        gauge: Gauge,
        below: impl Fn(&mut Self, &S, Gauge) -> Gauge,
    ) -> Gauge {
        let mut gauge = gauge.count_node();
        match (self.meet)(state) {
            Verdict::Expand if gauge.is_spent() => return self.stop(gauge, Surfaced::Spent),
            Verdict::Expand => {}
            Verdict::Prune => return gauge,
            Verdict::Pause => return self.stop(gauge, Surfaced::Paused),
        }
        let (mut successors, mut tried) = (state.successors(), 0);
        while let Some(next) = successors.next() {
            gauge = below(self, &next, gauge);
            if gauge.is_suspended() {
                let from = state.clone();
                let step = move |to| Step { from: from.clone(), to };
                return self.suspend(step(next), tried, successors.map(step));
            }
            tried += 1;
        }
        gauge
    }
}
