//! Sharing a walk among threads, so that what it yields still comes in depth-first order.
//!
//! Invariant: the queue holds, in order, everything not yet delivered: tasks that wait, tasks
//! being walked, and finished yields. A free thread takes one slice's worth from the earliest
//! waiting task and puts back what it did not finish. So threads stay near the front, few yields
//! wait, and the queue is at any moment a true account of the work left.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use super::cursor::Cursor;
use super::task::Task;
use super::{Tally, Walk, saved};
use crate::search::run::Slot;
use crate::search::{Run, Stop, lock};

/// A thread's work between two visits to the queue: about two milliseconds.
pub(super) const SLICE: u64 = if cfg!(test) { 500 } else { 2_000_000 };

/// The yields that may wait for their turn, for each thread.
const WAITING_YIELDS: usize = 32;

/// Walks a slice of a task, and returns whatever must be delivered in order.
pub(super) type Slice<'a, T> = &'a (dyn Fn(&mut Cursor, &mut Task) -> (Tally, Option<T>) + Sync);

pub(super) type Deliver<'a, T> = &'a mut (dyn FnMut(T) -> ControlFlow<()> + Send);

/// What is left to walk, the answers met before, and where to save both.
pub(super) struct Work<'a> {
    pub tasks: Vec<Task>,
    pub answers: u128,
    pub slot: Option<&'a Slot<'a>>,
}

impl Work<'_> {
    pub fn unsaved(tasks: Vec<Task>) -> Self {
        Self { tasks, answers: 0, slot: None }
    }
}

/// Walks until the tasks are done or `deliver` breaks, and returns the answers met.
pub(super) fn share<T: Send>(
    walk: &Walk,
    run: &Run,
    Work { tasks, answers, slot }: Work,
    slice: Slice<T>,
    deliver: Deliver<T>,
) -> Result<u128, Stop> {
    let queue = Queue {
        whole: tasks.iter().map(Task::share).sum(),
        entries: tasks.into_iter().map(Entry::Waiting).collect(),
        threads: 1,
        yields: 0,
        answers,
        walked: 0.0,
        is_delivering: false,
        outcome: None,
    };
    let (queue, deliver) = (Mutex::new(queue), Mutex::new(deliver));
    let team = Team { run, slot, slice, deliver, queue, changed: Condvar::new() };
    let _memory = run.reserve(walk.walker_bytes())?;
    let mut cursor = walk.cursor();
    // A small search never pays for threads.
    team.work(0, &mut cursor, 1);
    std::thread::scope(|scope| {
        let helpers = if team.lock().entries.is_empty() { 1 } else { run.thread_count() };
        for thread in (1..helpers).take_while(|_| team.lock().outcome.is_none()) {
            // With less memory or fewer threads than wanted, the walk only takes longer.
            let Ok(memory) = run.reserve(walk.walker_bytes()) else { break };
            team.lock().threads += 1;
            let team = &team;
            let _ = std::thread::Builder::new().spawn_scoped(scope, move || {
                team.work(thread, &mut walk.cursor(), u64::MAX);
                drop(memory);
            });
        }
        team.work(0, &mut cursor, u64::MAX);
    });
    let mut queue = team.lock();
    if let (Some(slot), Some(Err(Stop::Cancelled | Stop::Budget))) = (slot, &queue.outcome) {
        queue.save(slot)?;
    }
    queue.outcome.take().unwrap_or(Ok(())).map(|()| queue.answers)
}

enum Entry<T> {
    Waiting(Task),
    /// With the task as it was taken, if the queue may have to be saved.
    Taken {
        thread: usize,
        task: Option<Task>,
    },
    Finished(T),
}

struct Queue<T> {
    entries: VecDeque<Entry<T>>,
    threads: usize,
    /// The number of `Finished` entries.
    yields: usize,
    answers: u128,
    /// The share of the tree that is to be walked, and the share that has been.
    whole: f64,
    walked: f64,
    is_delivering: bool,
    /// Set to end the walk early.
    outcome: Option<Result<(), Stop>>,
}

impl<T> Queue<T> {
    fn take(&mut self, thread: usize, is_saved: bool) -> Option<Task> {
        let at = self.entries.iter().position(|entry| matches!(entry, Entry::Waiting(_)))?;
        if at > 0 && self.yields >= WAITING_YIELDS * self.threads {
            return None;
        }
        let Entry::Waiting(task) = &mut self.entries[at] else { return None };
        let mut task = std::mem::replace(task, Task::new(Vec::new()));
        if let Some(rest) = (self.threads > 1).then(|| task.split()).flatten() {
            self.entries.insert(at + 1, Entry::Waiting(rest));
        }
        self.entries[at] = Entry::Taken { thread, task: is_saved.then(|| task.clone()) };
        Some(task)
    }

    fn put_back(&mut self, thread: usize, finished: Option<T>, rest: Task) {
        let is_mine = |entry: &_| matches!(entry, &Entry::Taken { thread: by, .. } if by == thread);
        let at = self.entries.iter().position(is_mine).expect("the thread took a task");
        self.entries.remove(at);
        if !rest.is_done() {
            self.entries.insert(at, Entry::Waiting(rest));
        }
        if let Some(finished) = finished {
            self.entries.insert(at, Entry::Finished(finished));
            self.yields += 1;
        }
    }

    fn save(&self, slot: &Slot) -> Result<(), Stop> {
        let tasks = self.entries.iter().filter_map(|entry| match entry {
            Entry::Waiting(task) => Some(task),
            Entry::Taken { task, .. } => task.as_ref(),
            Entry::Finished(_) => None,
        });
        let tasks: Vec<&Task> = tasks.collect();
        slot.save(|out| saved::write(out, self.answers, &tasks))
    }

    /// The yield whose turn has come, unless another is being delivered.
    fn due(&mut self) -> Option<T> {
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

struct Team<'a, 'd, T> {
    run: &'a Run,
    slot: Option<&'a Slot<'a>>,
    slice: Slice<'a, T>,
    deliver: Mutex<Deliver<'d, T>>,
    queue: Mutex<Queue<T>>,
    changed: Condvar,
}

impl<T> Team<'_, '_, T> {
    fn lock(&self) -> MutexGuard<'_, Queue<T>> {
        lock(&self.queue)
    }

    /// Delivers and walks until nothing is left, or `slices` have been walked.
    fn work(&self, thread: usize, cursor: &mut Cursor, mut slices: u64) {
        let _release = ReleaseOnPanic(self);
        let mut queue = self.lock();
        while queue.outcome.is_none() && !queue.entries.is_empty() {
            if let Some(finished) = queue.due() {
                drop(queue);
                let flow = lock(&self.deliver)(finished);
                queue = self.lock();
                queue.is_delivering = false;
                if flow.is_break() {
                    queue.outcome = Some(Ok(()));
                }
            } else if slices == 0 {
                break;
            } else if let Some(task) = queue.take(thread, self.slot.is_some()) {
                drop(queue);
                queue = self.walk_slice(thread, cursor, task);
                slices -= 1;
            } else {
                queue = self.changed.wait(queue).unwrap_or_else(PoisonError::into_inner);
                continue;
            }
            if queue.threads > 1 {
                self.changed.notify_all();
            }
        }
    }

    fn walk_slice(
        &self,
        thread: usize,
        cursor: &mut Cursor,
        mut task: Task,
    ) -> MutexGuard<'_, Queue<T>> {
        // Asked first, so that a walk which has finished is never called stopped.
        if let Err(stop) = self.run.spend(0) {
            let mut queue = self.lock();
            queue.put_back(thread, None, task);
            queue.outcome.get_or_insert(Err(stop));
            return queue;
        }
        let share = task.share();
        let (tally, finished) = (self.slice)(cursor, &mut task);
        let _ = self.run.spend(tally.nodes);
        self.run.meter().add_answers(tally.answers);
        let mut queue = self.lock();
        queue.answers += u128::from(tally.answers);
        queue.walked += share - task.share();
        self.run.meter().set_fraction((queue.walked / queue.whole).clamp(0.0, 1.0));
        queue.put_back(thread, finished, task);
        // A run that is stopping is saved once, when all its threads have.
        let due = self.slot.filter(|slot| slot.is_due() && self.run.check().is_ok());
        if let Some(Err(stop)) = due.map(|slot| queue.save(slot)) {
            queue.outcome = Some(Err(stop));
        }
        queue
    }
}

/// Lets the other threads go if a caller's visitor panics.
struct ReleaseOnPanic<'t, 'a, 'd, T>(&'t Team<'a, 'd, T>);

impl<T> Drop for ReleaseOnPanic<'_, '_, '_, T> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.lock().outcome = Some(Err(Stop::Cancelled));
            self.0.changed.notify_all();
        }
    }
}
