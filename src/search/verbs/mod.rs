//! The verbs of a [`Problem`].

mod best;
mod breadth_first;
mod depth_first;
mod memo;
mod sample;
#[cfg(test)]
mod tests;
mod ways;

use std::hash::Hash;
use std::ops::ControlFlow;
use std::time::Duration;

use num_bigint::BigUint;

use super::{Estimate, Problem, Run, Stop, Walk};

/// An answer of a [`Problem`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Found<P: Problem> {
    /// The problem in the state that is the answer.
    pub state: P,
    /// The choices that lead to it.
    pub choices: Vec<P::Choice>,
}

impl<P: Problem + Clone> Found<P> {
    fn at(walk: &Walk<P>) -> Self {
        Self { state: walk.problem().clone(), choices: walk.path().to_vec() }
    }
}

/// What can be done to any [`Problem`] or [`State`](super::State).
///
/// Each verb works on a copy of the problem, at any depth, and ends with a [`Stop`] if its [`Run`]
/// is cancelled or out of budget or memory. Those that ask for `Send` use all of the run's threads,
/// and their results do not depend on how many there are.
pub trait Search: Problem + Clone {
    /// The answers in depth-first order, each found when it is asked for. A `Stop` ends them.
    fn depth_first(
        &self,
        run: &Run,
    ) -> impl Iterator<Item = Result<Found<Self>, Stop>> + use<Self> {
        depth_first::answers(self.clone(), run.clone())
    }

    /// The answers, those of fewest choices first. It holds a whole level of states in memory.
    fn breadth_first(
        &self,
        run: &Run,
    ) -> impl Iterator<Item = Result<Found<Self>, Stop>> + use<Self> {
        breadth_first::answers(self.clone(), run.clone(), |_| None::<()>)
    }

    /// As [`breadth_first`](Self::breadth_first), but leaves out any state whose key was met
    /// before. The choices may then run in circles, as a sliding puzzle's do.
    fn breadth_first_by_key<K: Hash + Eq, F: Fn(&Self) -> K>(
        &self,
        run: &Run,
        key: F,
    ) -> impl Iterator<Item = Result<Found<Self>, Stop>> + use<Self, K, F> {
        breadth_first::answers(self.clone(), run.clone(), move |state| Some(key(state)))
    }

    /// Shows `visit` each answer and its choices in depth-first order, until it breaks. Unlike the
    /// iterators, it copies nothing.
    fn visit(
        &self,
        run: &Run,
        visit: impl FnMut(&Self, &[Self::Choice]) -> ControlFlow<()>,
    ) -> Result<(), Stop> {
        Walk::new(self.clone()).for_each(run, visit)
    }

    /// The first answer in depth-first order, or `None` if there are none.
    fn find(&self, run: &Run) -> Result<Option<Found<Self>>, Stop>
    where
        Self: Send + Problem<Choice: Send>,
    {
        depth_first::find(self.clone(), run)
    }

    /// The exact number of answers.
    fn count(&self, run: &Run) -> Result<BigUint, Stop>
    where
        Self: Send + Problem<Choice: Send>,
    {
        let parts = depth_first::count_parts(self.clone(), run, |_| ())?;
        Ok(parts.iter().map(|&((), count)| count).sum::<u128>().into())
    }

    /// The exact number of answers, searching below only one state of each key.
    ///
    /// States with equal keys must have equally many answers at and below them. The cost then
    /// follows the number of keys, not of answers.
    fn count_by_key<K: Hash + Eq + Send>(
        &self,
        run: &Run,
        key: impl Fn(&Self) -> K + Sync,
    ) -> Result<BigUint, Stop>
    where
        Self: Send + Problem<Choice: Send>,
    {
        memo::Memo::new(run, key)?.count(self)
    }

    /// The answer of least `cost`, the first in depth-first order among equals.
    ///
    /// `bound` of a state must be at most the cost of every answer at and below it; a state is left
    /// out when its bound cannot beat the best so far. For the greatest, wrap both in
    /// [`Reverse`](std::cmp::Reverse). A cost that is not a number is never the best.
    fn best<C: PartialOrd + Clone + Send>(
        &self,
        run: &Run,
        cost: impl Fn(&Self) -> C + Sync,
        bound: impl Fn(&Self) -> C + Sync,
    ) -> Result<Option<Found<Self>>, Stop>
    where
        Self: Send + Problem<Choice: Send>,
    {
        best::best(self.clone(), run, cost, bound)
    }

    /// `draws` independent, exactly uniform answers, or none if there are none. The same seed gives
    /// the same ones. All the draws together cost at most two counts.
    fn sample(&self, run: &Run, draws: usize, seed: u64) -> Result<Vec<Found<Self>>, Stop>
    where
        Self: Send + Problem<Choice: Send>,
    {
        sample::by_walking(self.clone(), run, draws, seed)
    }

    /// The answers of [`sample`](Self::sample), at the cost of one
    /// [`count_by_key`](Self::count_by_key) and one descent a draw.
    fn sample_by_key<K: Hash + Eq + Send>(
        &self,
        run: &Run,
        draws: usize,
        seed: u64,
        key: impl Fn(&Self) -> K + Sync,
    ) -> Result<Vec<Found<Self>>, Stop>
    where
        Self: Send + Problem<Choice: Send>,
    {
        sample::by_key(self, run, draws, seed, key)
    }

    /// What [`count`](Self::count) and [`visit`](Self::visit) would find and cost here, worked out
    /// in about `time`. The figures are exact if counting takes less than 30% of that.
    fn estimate(&self, run: &Run, time: Duration) -> Result<Estimate, Stop>
    where
        Self: Send + Problem<Choice: Send>,
    {
        super::estimate::of_problem(self, run, time)
    }
}

impl<P: Problem + Clone> Search for P {}
