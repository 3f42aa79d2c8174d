//! Sharing a walk among threads, so that what it yields still comes in depth-first order.
//!
//! Invariant: the queue holds, in order, everything not yet delivered: tasks that wait, tasks
//! being walked, and finished yields. A free thread takes one slice's worth from the earliest
//! waiting task and puts back what it did not finish. So threads stay near the front, few yields
//! wait, and the queue is at any moment a true account of the work left.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use super::{Cursor, Start, Tally, Task, Tree, Walk, saved};
use crate::search::run::{HAS_THREADS, Instant, Reservation, Slot};
use crate::search::{Count, Run, Stop, lock};

/// The yields that may wait for their turn, for each thread.
const WAITING_YIELDS: usize = 32;

/// About the most that one of them holds.
const YIELD_BYTES: usize = 256 << 10;

/// A slice that ends this many levels deeper than it began is still on its way down.
const DESCENT: usize = 64;

/// Walks a slice of a task, and returns whatever must be delivered in order.
pub(super) type Slice<'a, T, Y> =
    &'a (dyn Fn(&mut Cursor<T>, &mut Task) -> (Tally, Option<Y>) + Sync);

pub(super) type Deliver<'a, Y> = &'a mut (dyn FnMut(Y) -> ControlFlow<()> + Send);

/// Walks until the tasks are done or `deliver` breaks, and returns the answers met.
pub(crate) fn share<W: Walk, Y: Send>(
    walk: &W,
    start: Start,
    slot: Option<&Slot>,
    run: &Run,
    slice: Slice<W::Tree, Y>,
    deliver: Deliver<Y>,
) -> Result<Count, Stop> {
    let Turn { rest, outcome } = share_for(walk, start, slot, None, run, slice, deliver)?;
    outcome.transpose().map(|_| rest.answers)
}

/// How far a walk has come.
pub(super) struct Turn {
    pub rest: Start,
    /// A break or a stop, if one ended it.
    pub outcome: Option<Result<(), Stop>>,
}

/// The same, but no slice begins after the first one that ends past `pause`. Yields then come in any order.
pub(super) fn share_for<W: Walk, Y: Send>(
    walk: &W,
    Start { answers, tasks }: Start,
    slot: Option<&Slot>,
    pause: Option<Instant>,
    run: &Run,
    slice: Slice<W::Tree, Y>,
    deliver: Deliver<Y>,
) -> Result<Turn, Stop> {
    let queue = Queue {
        whole: tasks.iter().map(Task::share).sum(),
        entries: tasks.into_iter().map(|task| Entry::Waiting(task, None)).collect(),
        threads: 1,
        idle: 0,
        yields: 0,
        answers,
        walked: 0.0,
        is_delivering: false,
        outcome: None,
        is_paused: false,
        memory: run.reserve(0)?,
    };
    let (queue, deliver) = (Mutex::new(queue), Mutex::new(deliver));
    let team = &Team::<W, Y> { run, slot, pause, slice, deliver, queue, changed: Condvar::new() };
    let _memory = run.reserve(walk.tree_bytes())?;
    let mut cursor = Cursor::new(walk.tree());
    // A small search never pays for threads. Nor does a long descent, which each would have to repeat.
    let mut depth = 0;
    while depth == 0 || (cursor.depth() >= depth && team.lock().goes_on()) {
        depth = cursor.depth() + DESCENT;
        team.work(0, &mut cursor, 1);
    }
    std::thread::scope(|scope| {
        let wanted = if team.lock().entries.is_empty() { 1 } else { run.thread_count() };
        let mut helpers = Vec::new();
        for thread in (1..wanted).take_while(|_| team.lock().goes_on()) {
            if !HAS_THREADS {
                break;
            }
            // With less memory or fewer threads than wanted, the walk only takes longer.
            let Ok(memory) = run.reserve(walk.tree_bytes() + walk.workspace()) else { break };
            let mut cursor = Cursor::new(walk.tree());
            team.lock().threads += 1;
            helpers.extend(std::thread::Builder::new().spawn_scoped(scope, move || {
                team.work(thread, &mut cursor, u64::MAX);
                drop(memory);
            }));
        }
        team.work(0, &mut cursor, u64::MAX);
        for helper in helpers {
            helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        }
    });
    let mut queue = team.lock();
    if let (Some(slot), Some(Err(Stop::Cancelled | Stop::Budget))) = (slot, &queue.outcome) {
        queue.save(slot)?;
    }
    let (mut outcome, mut tasks) = (queue.outcome.take(), Vec::new());
    for entry in queue.entries.drain(..).filter(|_| pause.is_some()) {
        match entry {
            Entry::Waiting(task, _) => tasks.push(task),
            Entry::Taken(..) => unreachable!("all threads have ended"),
            Entry::Finished(finished) => {
                let is_break = lock(&team.deliver)(finished).is_break();
                outcome = outcome.or(is_break.then_some(Ok(())));
            }
            Entry::Failed(stop, task) => {
                outcome.get_or_insert(Err(stop));
                tasks.extend(task);
            }
        }
    }
    Ok(Turn { rest: Start { answers: std::mem::take(&mut queue.answers), tasks }, outcome })
}

enum Entry<N, Y> {
    /// With the numbering of the thread that left it, if another may take it.
    Waiting(Task, Option<N>),
    /// By this thread, and as it was then, if the queue may have to be saved.
    Taken(usize, Option<Task>),
    Finished(Y),
    /// It ends the walk only when its turn comes, since one thread might have ended before it.
    Failed(Stop, Option<Task>),
}

struct Queue<N, Y> {
    entries: VecDeque<Entry<N, Y>>,
    threads: usize,
    idle: usize,
    /// The number of `Finished` entries.
    yields: usize,
    answers: Count,
    /// The share of the tree that is to be walked, and the share that has been.
    whole: f64,
    walked: f64,
    is_delivering: bool,
    /// Set to end the walk early.
    outcome: Option<Result<(), Stop>>,
    is_paused: bool,
    /// For the entries, each of which may hold a yield, or a stack as deep as the tree.
    memory: Reservation,
}

impl<N: Clone, Y> Queue<N, Y> {
    fn goes_on(&self) -> bool {
        self.outcome.is_none() && !self.is_paused
    }

    fn take(
        &mut self,
        thread: usize,
        is_saved: bool,
        bytes_of: fn(&N) -> usize,
    ) -> Option<(Task, Option<N>)> {
        let is_next = |entry: &_| matches!(entry, Entry::Waiting(..) | Entry::Failed(..));
        let at = self.entries.iter().position(is_next)?;
        let stacks = 2 * (self.entries.len() + self.threads);
        let Entry::Waiting(task, numbering) = &mut self.entries[at] else { return None };
        let stack = size_of_val(&task.levels[..]) + numbering.as_ref().map_or(0, bytes_of);
        let bytes = stacks * stack + self.yields * YIELD_BYTES;
        let has_room = self.threads > 1 && self.memory.resize_if_spare(bytes as u64);
        if at > 0 && (!has_room || self.yields >= WAITING_YIELDS * self.threads) {
            return None;
        }
        let (mut task, numbering) = (std::mem::replace(task, Task::new(vec![])), numbering.take());
        if let Some(rest) = has_room.then(|| task.split()).flatten() {
            self.entries.insert(at + 1, Entry::Waiting(rest, numbering.clone()));
        }
        self.entries[at] = Entry::Taken(thread, is_saved.then(|| task.clone()));
        Some((task, numbering))
    }

    /// Removes the entry that `thread` took. Returns its place, and the task if it was kept.
    fn give_up(&mut self, thread: usize) -> (usize, Option<Task>) {
        let mine = self.entries.iter_mut().enumerate().find_map(|(at, entry)| match entry {
            Entry::Taken(by, task) if *by == thread => Some((at, task.take())),
            _ => None,
        });
        let (at, task) = mine.expect("the thread took a task");
        self.entries.remove(at);
        (at, task)
    }

    fn save(&self, slot: &Slot) -> Result<(), Stop> {
        let tasks = self.entries.iter().filter_map(|entry| match entry {
            Entry::Waiting(task, _) => Some(task),
            Entry::Taken(_, task) | Entry::Failed(_, task) => task.as_ref(),
            Entry::Finished(_) => None,
        });
        let tasks: Vec<&Task> = tasks.collect();
        slot.save(|out| saved::write(out, &self.answers, &tasks))
    }

    /// The yield whose turn has come, unless another is being delivered.
    fn due(&mut self) -> Option<Y> {
        match self.entries.pop_front()? {
            Entry::Finished(finished) if !self.is_delivering => {
                self.yields -= 1;
                self.is_delivering = true;
                return Some(finished);
            }
            other => self.entries.push_front(other),
        }
        None
    }
}

struct Team<'a, 'd, W: Walk, Y> {
    run: &'a Run,
    slot: Option<&'a Slot<'a>>,
    pause: Option<Instant>,
    slice: Slice<'a, W::Tree, Y>,
    deliver: Mutex<Deliver<'d, Y>>,
    queue: Mutex<Queue<W::Numbering, Y>>,
    changed: Condvar,
}

impl<W: Walk, Y> Team<'_, '_, W, Y> {
    fn lock(&self) -> MutexGuard<'_, Queue<W::Numbering, Y>> {
        lock(&self.queue)
    }

    /// Delivers and walks until nothing is left, or `slices` have been walked.
    fn work(&self, thread: usize, cursor: &mut Cursor<W::Tree>, mut slices: u64) {
        let _release = ReleaseOnPanic(self);
        let is_saved = self.slot.is_some() || self.pause.is_some();
        let mut queue = self.lock();
        while queue.goes_on() && !queue.entries.is_empty() {
            if let Some(finished) = queue.due() {
                drop(queue);
                let flow = lock(&self.deliver)(finished);
                queue = self.lock();
                queue.is_delivering = false;
                if flow.is_break() {
                    queue.outcome = Some(Ok(()));
                }
            } else if let (Entry::Failed(stop, _), false) = (&queue.entries[0], queue.is_delivering)
            {
                queue.outcome = Some(Err(stop.clone()));
            } else if slices == 0 {
                break;
            } else if let Some((task, numbering)) = queue.take(thread, is_saved, W::numbering_bytes)
            {
                drop(queue);
                queue = self.walk_slice(thread, cursor, task, numbering);
                slices -= 1;
            } else {
                queue.idle += 1;
                queue = self.changed.wait(queue).unwrap_or_else(PoisonError::into_inner);
                queue.idle -= 1;
                continue;
            }
            if queue.idle > 0 {
                self.changed.notify_all();
            }
        }
    }

    fn walk_slice(
        &self,
        thread: usize,
        cursor: &mut Cursor<W::Tree>,
        mut task: Task,
        numbering: Option<W::Numbering>,
    ) -> MutexGuard<'_, Queue<W::Numbering, Y>> {
        let (run, share) = (self.run, task.share());
        // Asked first, so that a walk which has finished is never called stopped.
        let walked = run.spend(0).and_then(|()| {
            if let Some(numbering) = numbering {
                let nodes = task.levels.len() - 1;
                cursor.retreat(&task.levels[..nodes]);
                W::adopt(&mut cursor.tree, numbering, nodes);
            }
            let (tally, finished) = (self.slice)(cursor, &mut task);
            let _ = run.spend(tally.nodes);
            let mut answers = cursor.tree.settle(run)?;
            answers += &tally.answers.into();
            run.meter().add_answers(answers.word().unwrap_or(0));
            Ok((answers, finished))
        });
        let is_handed_on = run.thread_count() > 1 && walked.is_ok() && !task.is_done();
        let numbering = is_handed_on.then(|| W::numbering(&cursor.tree));
        let mut queue = self.lock();
        let (at, as_taken) = queue.give_up(thread);
        match walked {
            Err(stop) => queue.entries.insert(at, Entry::Failed(stop, as_taken)),
            Ok((answers, finished)) => {
                queue.answers += &answers;
                queue.walked += share - task.share();
                run.meter().set_fraction((queue.walked / queue.whole).clamp(0.0, 1.0));
                queue.yields += usize::from(finished.is_some());
                let rest = (!task.is_done()).then(|| Entry::Waiting(task, numbering));
                for entry in rest.into_iter().chain(finished.map(Entry::Finished)) {
                    queue.entries.insert(at, entry);
                }
            }
        }
        queue.is_paused = self.pause.is_some_and(|pause| Instant::now() >= pause);
        // A run that is stopping is saved once, when all its threads have.
        let due = self.slot.filter(|slot| slot.is_due() && run.check().is_ok());
        if let Some(Err(stop)) = due.map(|slot| queue.save(slot)) {
            queue.outcome = Some(Err(stop));
        }
        queue
    }
}

/// Lets the other threads go if a caller's code panics.
struct ReleaseOnPanic<'t, 'a, 'd, W: Walk, Y>(&'t Team<'a, 'd, W, Y>);

impl<W: Walk, Y> Drop for ReleaseOnPanic<'_, '_, '_, W, Y> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.lock().outcome = Some(Err(Stop::Cancelled));
            self.0.changed.notify_all();
        }
    }
}
