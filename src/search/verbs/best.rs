//! Branch and bound.
//!
//! Invariant: the record is the least answer met so far by cost, then by depth-first order. A state
//! is left out only if no answer below it could replace the record, so the last record is the same
//! whichever thread met what first.

use std::sync::Mutex;

use super::Found;
use crate::search::walk::{Halt, Place, Verdict, share_out};
use crate::search::{Problem, Run, Stop, Walk, lock};

struct Record<P: Problem, C> {
    cost: C,
    place: Place,
    found: Found<P>,
}

/// The record as one part of the walk sees it.
struct Target<C> {
    cost: C,
    /// Whether the record lies after this part, so that an equal cost replaces it.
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

pub(super) fn best<P, C>(
    problem: P,
    run: &Run,
    cost: impl Fn(&P) -> C + Sync,
    bound: impl Fn(&P) -> C + Sync,
) -> Result<Option<Found<P>>, Stop>
where
    P: Problem<Choice: Send> + Clone + Send,
    C: PartialOrd + Clone + Send,
{
    let record = Mutex::new(None::<Record<P, C>>);
    let step = |walk: &mut Walk<P>, place: &Place, (): &mut ()| {
        loop {
            let target = lock(&record).as_ref().map(|record| record.seen_from(place));
            let halt = walk.resume(run, |node| {
                if target.as_ref().is_some_and(|target| target.rules_out(&bound(node))) {
                    Verdict::Prune
                } else if node.is_answer() && improves(target.as_ref(), &cost(node)) {
                    Verdict::Pause
                } else {
                    Verdict::Expand
                }
            })?;
            if halt != Halt::Paused {
                return Ok(halt);
            }
            let (cost, mut record) = (cost(walk.problem()), lock(&record));
            if improves(record.as_ref().map(|record| record.seen_from(place)).as_ref(), &cost) {
                *record = Some(Record { cost, place: place.clone(), found: Found::at(walk) });
            }
        }
    };
    share_out(problem, run, |_| (), step)?;
    Ok(lock(&record).take().map(|record| record.found))
}
