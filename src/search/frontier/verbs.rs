//! The verbs of a frontier. Its answers have ranks, and each walk back gives a batch of them.

use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::history::History;
use super::sums::Semiring;
use super::traceback::{self, Stretch};
use super::{Description, count};
use crate::search::run::{Pace, Part, Threshold};
use crate::search::{Goal, Podium, Run, Stop, Verb, Visit, go_on};

/// The answers of a list's first batch. Each later one is larger, up to `BATCH_BYTES`.
const FIRST_BATCH: Threshold<u64> = Threshold { full: 1024, miniature: 2 };
const BATCH_BYTES: u64 = 256 << 20;

pub(crate) fn perform(
    description: &dyn Description,
    verb: Verb,
    run: &Run,
    visit: Visit<[u32]>,
) -> Result<(), Stop> {
    if let Verb::Count { shard, part } = verb {
        // The states of any part soon lead to all the others, so shards cannot share the work.
        match shard {
            Some(shard) => *part = Part::left_to_the_first(shard, run, || count(description, run))?,
            None => part.count = count(description, run)?,
        }
        return Ok(());
    }
    let mut history = History::new(description, Semiring::Exact(1), run)?;
    let Some(total) = history.total()? else { return Ok(()) };
    let each = 8 * description.levels() as u64 + 1024 + total.bits();
    let largest = (BATCH_BYTES.min(run.memory_left() / 3) / each).max(1);
    let mut pace = Pace::new(run);
    let mut visit_all = |stretches| {
        let mut spent = Ok(());
        let flow = traceback::ranked(&mut history, stretches, run)?.visit(&mut |choices| {
            visit(choices)?;
            spent = pace.answer(1 + choices.len() / 16);
            go_on(spent.is_ok())
        });
        spent.map(|()| flow.is_continue())
    };
    let mut ranks = match verb {
        Verb::List { skip } => skip.clone()..total,
        Verb::ListShard(shard) => shard.ranks(&total),
        Verb::Sample { mut draws, random } => {
            while draws > 0 {
                let batch = draws.min(largest);
                let drawn = (0..batch).map(|_| Stretch { skip: random.big_below(&total), take: 1 });
                draws = if visit_all(drawn.collect())? { draws - batch } else { 0 };
            }
            return Ok(());
        }
        _ => BigUint::ZERO..1u32.into(),
    };
    let mut batch = FIRST_BATCH.at(run.scale()).min(largest);
    while !ranks.is_empty() {
        let take = u64::try_from(&ranks.end - &ranks.start).map_or(batch, |left| left.min(batch));
        if !visit_all(vec![Stretch { skip: ranks.start.clone(), take }])? {
            break;
        }
        (ranks.start, batch) = (ranks.start + take, largest.min(8 * batch));
    }
    Ok(())
}

/// Fills an empty `podium` with the answers that `goal` asks for.
pub(crate) fn best(
    description: &dyn Description,
    goal: Goal,
    podium: &mut Podium<Vec<u32>>,
    run: &Run,
) -> Result<(), Stop> {
    let mut history = History::new(description, Semiring::Least(goal.sign()), run)?;
    if history.total()?.is_none() {
        return Ok(());
    }
    let wanted = usize::try_from(goal.answers).unwrap_or(usize::MAX);
    let (answers, costs) = traceback::cheapest(&mut history, wanted, goal.sign(), run)?;
    let (mut costs, mut kept) = (costs.into_iter(), Ok(()));
    let _: ControlFlow<()> = answers.visit(&mut |choices| {
        kept = podium.offer(costs.next().expect("each answer has its cost"), choices);
        go_on(kept.is_ok())
    });
    kept
}
