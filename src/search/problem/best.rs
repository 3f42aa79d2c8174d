//! Branch and bound.
//!
//! Invariant: the record is the least answer met so far by cost, then by depth-first order. A state
//! is left out only if no answer below it could replace the record, so the last record is the same
//! whichever thread met what first.

use std::ops::ControlFlow;
use std::sync::Mutex;

use super::dive::Verdict;
use super::{Found, Problem, ProblemTree, Root};
use crate::search::tree::{Cursor, Level, Observer, Start, Tally, Task, share};
use crate::search::{Run, Stop, lock};

/// The branches to the first node of a slice. Slices do not overlap, so these put them in order.
type Place = Vec<usize>;

struct Record<P: Problem, C> {
    cost: C,
    place: Place,
    found: Found<P>,
}

/// The record as one slice sees it.
struct Target<C> {
    cost: C,
    /// Whether the record lies after this slice, so that an equal cost replaces it.
    tie_wins: bool,
}

impl<P: Problem, C: Clone> Record<P, C> {
    fn seen_from(&self, place: &Place) -> Target<C> {
        Target { cost: self.cost.clone(), tie_wins: *place < self.place }
    }
}

impl<C: PartialOrd> Target<C> {
    fn is_beaten_by(&self, cost: &C) -> bool {
        *cost < self.cost || (self.tie_wins && *cost == self.cost)
    }

    /// Not the opposite of `is_beaten_by`: a bound that is not a number rules nothing out.
    fn rules_out(&self, bound: &C) -> bool {
        if self.tie_wins { *bound > self.cost } else { *bound >= self.cost }
    }
}

fn improves<C: PartialOrd>(target: Option<&Target<C>>, cost: &C) -> bool {
    target.map_or_else(|| cost.partial_cmp(cost).is_some(), |target| target.is_beaten_by(cost))
}

struct Bounded<'a, P: Problem, C, Cost, Bound> {
    record: &'a Mutex<Option<Record<P, C>>>,
    place: Place,
    target: Option<Target<C>>,
    cost: &'a Cost,
    bound: &'a Bound,
}

impl<P, C, Cost, Bound> Observer<ProblemTree<P>> for Bounded<'_, P, C, Cost, Bound>
where
    P: Problem + Clone,
    C: PartialOrd + Clone,
    Cost: Fn(&P) -> C,
    Bound: Fn(&P) -> C,
{
    fn answer(&mut self, tree: &ProblemTree<P>) -> ControlFlow<()> {
        let (cost, mut record) = ((self.cost)(tree.problem()), lock(self.record));
        if improves(record.as_ref().map(|record| record.seen_from(&self.place)).as_ref(), &cost) {
            *record = Some(Record { cost, place: self.place.clone(), found: Found::at(tree) });
        }
        self.target = record.as_ref().map(|record| record.seen_from(&self.place));
        ControlFlow::Continue(())
    }

    fn dive(&mut self, tree: &mut ProblemTree<P>, levels: &mut Vec<Level>) -> Option<Tally> {
        let target = self.target.as_ref();
        let meet = |node: &P| {
            if target.is_some_and(|target| target.rules_out(&(self.bound)(node))) {
                Verdict::Prune
            } else if node.is_answer() && improves(target, &(self.cost)(node)) {
                Verdict::Pause
            } else {
                Verdict::Expand
            }
        };
        tree.dive_by(meet, levels).map(|(tally, _)| tally)
    }
}

pub(super) fn best<P, C>(
    problem: &P,
    run: &Run,
    cost: impl Fn(&P) -> C + Sync,
    bound: impl Fn(&P) -> C + Sync,
) -> Result<Option<Found<P>>, Stop>
where
    P: Problem<Choice: Send> + Clone + Send,
    C: PartialOrd + Clone + Send,
{
    let record = &Mutex::new(None::<Record<P, C>>);
    let slice = |cursor: &mut Cursor<ProblemTree<P>>, task: &mut Task| {
        let mut place: Place = task.levels.iter().map(|level| level.next).collect();
        place.last_mut().into_iter().for_each(|last| *last += 1);
        let target = lock(record).as_ref().map(|record| record.seen_from(&place));
        let mut bounded = Bounded { record, place, target, cost: &cost, bound: &bound };
        (cursor.slice(task, run, &mut bounded), None)
    };
    let nothing = &mut |()| ControlFlow::Continue(());
    share(&Root(problem), Start::at_the_root(), None, run, &slice, nothing)?;
    Ok(lock(record).take().map(|record| record.found))
}
