//! Breadth-first search.
//!
//! Invariant: the queue holds the states not yet met, shallowest first, and each can be traced back
//! to the root through `links`.

use std::collections::VecDeque;
use std::hash::Hash;

use rustc_hash::FxHashSet;

use super::Found;
use super::verbs::until_stopped;
use crate::search::run::Reservation;
use crate::search::{Problem, Run, Stop};

/// The index in `links` of the choice that led to a state; none for the root.
type Link = Option<usize>;

/// The states queued between two looks at the budget.
const SLICE: u64 = 1024;

struct Levels<P: Problem, K, F> {
    run: Run,
    key: F,
    seen: FxHashSet<K>,
    links: Vec<(P::Choice, Link)>,
    queue: VecDeque<(P, Link)>,
    unreported: u64,
    claim: Option<Reservation>,
}

/// States whose `key` is `None` are never left out.
pub(super) fn answers<P: Problem + Clone, K: Hash + Eq>(
    problem: P,
    run: Run,
    key: impl Fn(&P) -> Option<K>,
) -> impl Iterator<Item = Result<Found<P>, Stop>> {
    let seen = key(&problem).into_iter().collect();
    let queue = VecDeque::from([(problem, None)]);
    let mut levels =
        Levels { run, key, seen, links: Vec::new(), queue, unreported: 1, claim: None };
    until_stopped(move || levels.next_answer())
}

impl<P: Problem + Clone, K: Hash + Eq, F: Fn(&P) -> Option<K>> Levels<P, K, F> {
    fn next_answer(&mut self) -> Result<Option<Found<P>>, Stop> {
        self.report()?;
        while let Some((state, link)) = self.queue.pop_front() {
            for choice in state.choices() {
                let mut next = state.clone();
                next.make(choice.clone());
                if (self.key)(&next).is_none_or(|key| self.seen.insert(key)) {
                    self.queue.push_back((next, Some(self.links.len())));
                    self.links.push((choice, link));
                }
                self.unreported += 1;
                if self.unreported == SLICE {
                    self.report()?;
                }
            }
            if state.is_answer() {
                return Ok(Some(Found { state, choices: self.choices_to(link) }));
            }
        }
        self.report().map(|()| None)
    }

    fn choices_to(&self, link: Link) -> Vec<P::Choice> {
        let back = std::iter::successors(link, |&at| self.links[at].1);
        let mut choices: Vec<_> = back.map(|at| self.links[at].0.clone()).collect();
        choices.reverse();
        choices
    }

    fn report(&mut self) -> Result<(), Stop> {
        self.run.spend(std::mem::take(&mut self.unreported))?;
        let held = size_of_val(&self.links[..])
            + self.queue.len() * size_of::<(P, Link)>()
            + self.seen.len() * (size_of::<K>() + 1);
        // A table that doubles holds the old copy and the new one for a moment.
        let claim = match &mut self.claim {
            Some(claim) => claim,
            None => self.claim.insert(self.run.reserve(0)?),
        };
        claim.resize(3 * held as u64)
    }
}
