//! Counting, listing and finding, each as one way of walking a slice.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use num_bigint::BigUint;

use super::ranks::share_among_ranks;
use super::{
    Counting, Cursor, Cutter, Probes, Start, Tally, Task, Walk, Wandered, sample, saved, share,
    wander,
};
use crate::search::run::{Fingerprint, Part, Slot, Threshold};
use crate::search::{Random, Rows, Run, Stop, Verb, Visit, go_on, within};

/// A slice of a list ends once its answers hold this many choices.
const SLICE_CHOICES: Threshold<usize> = Threshold { full: 1 << 14, miniature: 16 };

/// The answers that a sample holds at once.
const HELD_DRAWS: Threshold<u64> = Threshold { full: 1 << 16, miniature: 7 };

/// Every verb of a tree. `name` is that of its job in a checkpoint.
pub(crate) fn perform<W: Walk>(
    walk: &W,
    name: Fingerprint,
    verb: Verb,
    run: &Run,
    visit: Visit<[W::Choice]>,
) -> Result<(), Stop> {
    let cut = |shard, alone: &mut dyn FnMut(&W::Tree)| {
        Cutter::new(walk.tree(), Probes::new(0), run)?.cut(shard, run, Some(alone))
    };
    match verb {
        Verb::Count { shard: None, part } => {
            part.count = count(walk, Start::at_the_root(), || name, run)?;
        }
        Verb::Count { shard: Some(shard), part } => {
            let mut answers = 0;
            let (tasks, cut, _memory) = cut(shard, &mut |_| answers += 1)?;
            let (start, cut) = (Start { answers: answers.into(), tasks }, cut.value());
            let job = || name.text(&format!("{cut:x}")).number(shard.index.into());
            *part = Part::new(count(walk, start, job, run)?, format!("walk {cut:x}"));
        }
        Verb::List { skip } => {
            within(skip, None, visit, |visit| list(walk, vec![Task::whole_tree()], run, visit))?;
        }
        Verb::ListShard(shard) => {
            let mut goes_on = true;
            let (tasks, _, _memory) = cut(shard, &mut |tree| {
                goes_on = goes_on && visit(&Vec::from_iter(W::chosen(tree))).is_continue();
            })?;
            list(walk, if goes_on { tasks } else { Vec::new() }, run, visit)?;
        }
        Verb::Find => find(walk, run)?.into_iter().for_each(|answer| _ = visit(&answer)),
        Verb::Sample { random, .. } if run.takes_any_answer() => any(walk, random, run, visit)?,
        Verb::Sample { draws, random } => {
            sample(walk, draws, HELD_DRAWS.at(run.scale()), random, run, visit)?;
        }
    }
    Ok(())
}

/// Visits one random answer, if there is any.
pub(super) fn any<W: Walk>(
    walk: &W,
    random: &mut Random,
    run: &Run,
    visit: Visit<[W::Choice]>,
) -> Result<(), Stop> {
    if let Wandered::Answer(answer) = wander(walk, u64::MAX, random, run)? {
        let _ = visit(&answer);
    }
    Ok(())
}

/// Finishes a count from `start`, or from the checkpoint if that has begun `job`.
pub(crate) fn count(
    walk: &impl Walk,
    start: Start,
    job: impl FnOnce() -> Fingerprint,
    run: &Run,
) -> Result<BigUint, Stop> {
    Ok(count_within(walk, start, u64::MAX, job, run)?.expect("it never gives up"))
}

/// As `count`, but gives up with `None` after about `patience` nanoseconds.
pub(crate) fn count_within<W: Walk>(
    walk: &W,
    start: Start,
    patience: u64,
    job: impl FnOnce() -> Fingerprint,
    run: &Run,
) -> Result<Option<BigUint>, Stop> {
    let (spent, mut gave_up) = (AtomicU64::new(0), false);
    let slice = |cursor: &mut Cursor<W::Tree>, task: &mut Task| {
        let tally = cursor.slice(task, run, &mut Counting);
        (tally, (spent.fetch_add(tally.work, Relaxed) > patience).then_some(()))
    };
    let walk_on = |slot: &Slot| {
        let start = resumed(walk, start, slot, run)?;
        run.meter().add_answers(start.answers.word().unwrap_or(0));
        let give_up = &mut |()| {
            gave_up = true;
            ControlFlow::Break(())
        };
        let count = share_among_ranks(walk, start, slot, run, &slice, give_up)?;
        if gave_up { Err(Stop::Budget) } else { run.sum_counts(count.to_big()) }
    };
    let count = run.shared_job(job, walk_on);
    if count.is_err() && run.on_any_rank(gave_up)? { Ok(None) } else { count.map(Some) }
}

/// This rank's share of what was saved, or else of `start`.
fn resumed(walk: &impl Walk, start: Start, slot: &Slot, run: &Run) -> Result<Start, Stop> {
    let mut own = None;
    slot.load_shares(&mut |input, share| {
        let Start { answers, tasks } = match slot.version() {
            1 => walk.read_version_1(input, start.clone())?,
            _ => saved::read(input, walk)?,
        };
        // Its first reader takes a part whole, and soon shares it out.
        let own = own.get_or_insert(Start::with(Vec::new()));
        if share.index == 0 {
            own.answers += &answers;
            own.tasks.extend(tasks);
        }
        Ok(())
    })?;
    Ok(own.unwrap_or_else(|| start.on_the_first_rank(run)))
}

/// Visits the answers of `tasks`, in order.
pub(crate) fn list<W: Walk>(
    walk: &W,
    tasks: Vec<Task>,
    run: &Run,
    visit: Visit<[W::Choice]>,
) -> Result<(), Stop> {
    in_batches(walk, tasks, SLICE_CHOICES.at(run.scale()), run, visit)
}

/// The first answer. Unlike `list`, it walks no further than it must.
pub(crate) fn find<W: Walk>(walk: &W, run: &Run) -> Result<Option<Vec<W::Choice>>, Stop> {
    let mut found = None;
    in_batches(walk, vec![Task::whole_tree()], 0, run, &mut |answer| {
        found = Some(answer.to_vec());
        ControlFlow::Break(())
    })?;
    Ok(found)
}

fn in_batches<W: Walk>(
    walk: &W,
    tasks: Vec<Task>,
    room: usize,
    run: &Run,
    visit: Visit<[W::Choice]>,
) -> Result<(), Stop> {
    let slice = |cursor: &mut Cursor<W::Tree>, task: &mut Task| {
        let (tally, answers) = gather::<W>(cursor, task, room, run);
        (tally, (tally.answers > 0).then_some(answers))
    };
    let deliver = &mut |answers: Rows<W::Choice>| answers.iter().try_for_each(&mut *visit);
    share(walk, Start::with(tasks), None, run, &slice, deliver).map(drop)
}

/// Walks a slice of `task` and keeps its answers, until they hold `room` choices.
pub(crate) fn gather<W: Walk>(
    cursor: &mut Cursor<W::Tree>,
    task: &mut Task,
    room: usize,
    run: &Run,
) -> (Tally, Rows<W::Choice>) {
    let mut answers = Rows::new();
    let tally = cursor.slice(task, run, &mut |tree: &W::Tree| {
        answers.push(W::chosen(tree));
        go_on(answers.total() < room)
    });
    (tally, answers)
}
