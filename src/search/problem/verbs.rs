//! The verbs of a [`Problem`].

use std::hash::Hash;
use std::ops::ControlFlow;
use std::time::Duration;

use num_bigint::BigUint;

use super::{Problem, ProblemTree, Root, best, breadth_first, estimate};
use crate::search::run::Fingerprint;
use crate::search::tree::{self, Cursor, Keyed, Lookup, Start, Table, Task, Walk};
use crate::search::{Estimate, Random, Run, Stop, Visit, go_on};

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
    pub(super) fn at(tree: &ProblemTree<P>) -> Self {
        Self { state: tree.problem().clone(), choices: tree.path().to_vec() }
    }

    fn after(root: &P, choices: &[P::Choice]) -> Self {
        let mut state = root.clone();
        choices.iter().for_each(|choice| state.make(choice.clone()));
        Self { state, choices: choices.to_vec() }
    }
}

/// What can be done to any [`Problem`] or [`State`](super::State).
///
/// Each verb works on a copy of the problem, at any depth, and ends with a [`Stop`] if its [`Run`]
/// is cancelled or out of budget or memory. Those that ask for `Send` use all of the run's threads,
/// and their results do not depend on how many there are. For checkpoints, shards and the other
/// verbs of a family, give the problem a name with [`Custom`](crate::families::Custom).
pub trait Search: Problem + Clone {
    /// The answers in depth-first order, each found when it is asked for. A `Stop` ends them.
    fn depth_first(
        &self,
        run: &Run,
    ) -> impl Iterator<Item = Result<Found<Self>, Stop>> + use<Self> {
        let (mut cursor, run) = (Cursor::new(ProblemTree::new(self.clone())), run.clone());
        let mut task = Task::whole_tree();
        until_stopped(move || {
            let mut found = None;
            while found.is_none() && !task.is_done() {
                cursor.slice_alone(&mut task, &run, &mut |tree: &ProblemTree<Self>| {
                    found = Some(Found::at(tree));
                    ControlFlow::Break(())
                })?;
            }
            Ok(found)
        })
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
        mut visit: impl FnMut(&Self, &[Self::Choice]) -> ControlFlow<()>,
    ) -> Result<(), Stop> {
        let (mut cursor, mut task) =
            (Cursor::new(ProblemTree::new(self.clone())), Task::whole_tree());
        let mut goes_on = true;
        while goes_on && !task.is_done() {
            cursor.slice_alone(&mut task, run, &mut |tree: &ProblemTree<Self>| {
                goes_on = visit(tree.problem(), tree.path()).is_continue();
                go_on(goes_on)
            })?;
            run.meter().set_fraction(1.0 - task.share());
        }
        Ok(())
    }

    /// The first answer in depth-first order, or `None` if there are none.
    fn find(&self, run: &Run) -> Result<Option<Found<Self>>, Stop>
    where
        Self: Send + Problem<Choice: Send>,
    {
        Ok(tree::find(&Root(self), run)?.map(|choices| Found::after(self, &choices)))
    }

    /// The exact number of answers.
    fn count(&self, run: &Run) -> Result<BigUint, Stop>
    where
        Self: Send + Problem<Choice: Send>,
    {
        count_unnamed(&Root(self), run)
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
        let (table, lookup) = (Table::new(0, false, run)?, lookup_by(key));
        count_unnamed(&Keyed::new(&Root(self), &lookup, &table, run), run)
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
        best::best(self, run, cost, bound)
    }

    /// `draws` independent, exactly uniform answers, or none if there are none. The same seed gives
    /// the same ones. All the draws together cost at most two counts.
    fn sample(&self, run: &Run, draws: usize, seed: u64) -> Result<Vec<Found<Self>>, Stop>
    where
        Self: Send + Problem<Choice: Send>,
    {
        drawn(self, draws, run, |visit| {
            tree::sample(&Root(self), draws as u64, u64::MAX, &mut Random::new(seed), run, visit)
        })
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
        let (root, table, lookup) = (Root(self), Table::new(0, false, run)?, lookup_by(key));
        let keyed = Keyed::new(&root, &lookup, &table, run);
        drawn(self, draws, run, |visit| {
            keyed.sample(draws as u64, &mut Random::new(seed), run, visit)
        })
    }

    /// What [`count`](Self::count) and [`visit`](Self::visit) would find and cost here, worked out
    /// in about `time`. The figures are exact if counting takes less than 30% of that.
    fn estimate(&self, run: &Run, time: Duration) -> Result<Estimate, Stop>
    where
        Self: Send + Problem<Choice: Send>,
    {
        estimate::estimate(self, run, time)
    }
}

impl<P: Problem + Clone> Search for P {}

fn count_unnamed(walk: &impl Walk, run: &Run) -> Result<BigUint, Stop> {
    if run.needs_a_name() {
        let cause = "to be saved or verified, a problem needs a name: wrap it in `Custom`";
        return Err(Stop::Refused(cause.into()));
    }
    let count = tree::count(walk, Start::at_the_root(), || Fingerprint::new("problem"), run)?;
    Ok(run.counting().reduced(count))
}

fn lookup_by<P: Problem, K>(key: impl Fn(&P) -> K) -> impl Fn(&ProblemTree<P>) -> Lookup<K> {
    move |tree| Lookup::Key(key(tree.problem()))
}

/// The answers that `sample` visits.
fn drawn<P: Problem<Choice: Send> + Clone>(
    root: &P,
    draws: usize,
    run: &Run,
    sample: impl FnOnce(Visit<[P::Choice]>) -> Result<(), Stop>,
) -> Result<Vec<Found<P>>, Stop> {
    let _claim =
        run.reserve((draws as u64).saturating_mul(2 * size_of::<Found<P>>() as u64 + 64))?;
    let mut paths = Vec::new();
    sample(&mut |choices| {
        paths.push(choices.to_vec());
        ControlFlow::Continue(())
    })?;
    Ok(paths.into_iter().map(|choices| Found::after(root, &choices)).collect())
}

/// What `next` gives, up to its first `None` and including its first `Stop`.
pub(super) fn until_stopped<T>(
    next: impl FnMut() -> Result<Option<T>, Stop>,
) -> impl Iterator<Item = Result<T, Stop>> {
    let mut source = Some(next);
    std::iter::from_fn(move || {
        let item = source.as_mut()?().transpose();
        if !matches!(item, Some(Ok(_))) {
            source = None;
        }
        item
    })
}
