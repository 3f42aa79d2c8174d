//! For a family that scores its answers itself: the way to hand over what it found.

use std::borrow::Borrow;
use std::sync::Mutex;

use num_bigint::BigUint;

use super::{Job, Price, Request};
use crate::search::{Goal, Podium, Stop, Visit, lock};

impl<A: ToOwned + ?Sized> Job<'_, A> {
    /// Which answers are wanted, if the best are.
    pub fn wanted_best(&self) -> Option<Goal> {
        if let Some(Request::Best(goal, _)) = self.request { Some(goal) } else { None }
    }

    /// Ends a count by a [statistic](Self::statistic).
    pub fn give_rows(self, counted: Vec<(String, BigUint)>) {
        if let Some(Request::CountBy(_, rows)) = self.request {
            *rows = counted;
        }
    }

    /// Ends a search for the best. They are proven unless `outcome` is a stop, which it passes on.
    pub fn give_best(
        self,
        podium: Podium<A::Owned>,
        outcome: Result<(), Stop>,
    ) -> Result<(), Stop> {
        let Some(Request::Best(_, price)) = self.request else { return outcome };
        visit_best(podium, outcome, price, self.visit)
    }
}

pub(super) fn visit_best<A: ToOwned + ?Sized>(
    podium: Podium<A::Owned>,
    outcome: Result<(), Stop>,
    price: &Mutex<Option<Price>>,
    visit: Visit<A>,
) -> Result<(), Stop> {
    let _ = podium.into_answers().try_for_each(|(cost, answer)| {
        *lock(price) = Some(Price { cost, is_proven: outcome.is_ok() });
        visit(answer.borrow())
    });
    outcome
}
