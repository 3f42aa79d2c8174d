//! The driver of a ranked set: a count, and the answer that a given number of others come before.
//!
//! That gives skipping without listing, exactly uniform samples, and shards of equal length.

use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::run::{Pace, Part, Shard, Threshold};
use super::{Random, Run, Stop, Verb, Visit, first, go_on, within};

pub(crate) trait Ranked {
    type Answer: ?Sized;

    /// Up to this rank, stepping from the first answer is quicker than counting a way there.
    const NEAR: Threshold<u64> = Threshold { full: 0, miniature: 0 };

    fn count(&self, run: &Run) -> Result<BigUint, Stop>;

    /// The count, where ranks will be asked for next and need tables that give it too.
    fn count_for_ranks(&self, run: &Run) -> Result<BigUint, Stop> {
        self.count(run)
    }

    /// Visits the answer of `rank`, if there is one, and then each next one until `visit` breaks.
    fn walk(
        &self,
        rank: &BigUint,
        run: &Run,
        visit: impl FnMut(&Self::Answer) -> ControlFlow<()>,
    ) -> Result<(), Stop>;

    /// A uniform rank. Seeded samples stay the same only while this does.
    fn draw(random: &mut Random, count: &BigUint) -> BigUint {
        random.big_below(count)
    }

    /// A shard's part of the count, where the count is too long for every shard to repeat.
    fn divide(&self, shard: Shard, run: &Run) -> Result<Part, Stop> {
        Ok(Part::even_share(shard, &self.count(run)?))
    }
}

pub(crate) fn perform<R: Ranked>(
    set: &R,
    verb: Verb,
    run: &Run,
    visit: Visit<R::Answer>,
) -> Result<(), Stop> {
    match verb {
        Verb::Count { shard: None, part } => part.count = set.count(run)?,
        Verb::Count { shard: Some(shard), part } => *part = set.divide(shard, run)?,
        Verb::List { skip } => list(set, skip, run, visit)?,
        Verb::ListShard(shard) => {
            let ranks = shard.ranks(&set.count_for_ranks(run)?);
            let length = u64::try_from(ranks.end - &ranks.start).ok();
            within(&BigUint::ZERO, length, visit, |visit| list(set, &ranks.start, run, visit))?;
        }
        Verb::Find => first(visit, |visit| list(set, &BigUint::ZERO, run, visit))?,
        Verb::Sample { draws, random } => {
            let (count, mut flow) = (set.count_for_ranks(run)?, ControlFlow::Continue(()));
            for _ in (0..draws).take_while(|_| count != BigUint::ZERO) {
                run.spend(1)?;
                set.walk(&R::draw(random, &count), run, |answer| {
                    flow = visit(answer);
                    ControlFlow::Break(())
                })?;
                if flow.is_break() {
                    break;
                }
            }
        }
    }
    Ok(())
}

fn list<R: Ranked>(
    set: &R,
    skip: &BigUint,
    run: &Run,
    visit: Visit<R::Answer>,
) -> Result<(), Stop> {
    let is_near = u64::try_from(skip).is_ok_and(|skip| skip <= R::NEAR.at(run.scale()));
    let (rank, steps) = if is_near { (&BigUint::ZERO, skip) } else { (skip, &BigUint::ZERO) };
    let (mut pace, mut outcome) = (Pace::new(run), Ok(()));
    within(steps, None, visit, |visit| {
        set.walk(rank, run, |answer| {
            visit(answer)?;
            outcome = pace.answer(1 + size_of_val(answer) / 64);
            go_on(outcome.is_ok())
        })
    })?;
    outcome
}
