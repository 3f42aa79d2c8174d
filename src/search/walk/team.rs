//! One walk shared among threads, with the outcome that one thread would have had.
//!
//! Invariant: each part is a stretch of the depth-first order, and the parts sorted by place are
//! the whole walk. A busy part gives away its end whenever a thread is idle. A part that pauses or
//! fails cuts off those after it, and those before it run to their ends.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use super::{Halt, SLICE, Walk};
use crate::search::{Problem, Run, Stop, lock};

/// The slices walked before any thread is started, so that small searches pay for none.
const SLICES_ALONE: usize = 8;

/// Orders the parts. What a part gives away follows it, and precedes its earlier gifts.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place(Vec<Reverse<u64>>);

struct Part<P: Problem, T> {
    walk: Walk<P>,
    place: Place,
    tally: T,
}

struct Team<'a, T, Start, Step> {
    run: &'a Run,
    start: Start,
    step: Step,
    busy: AtomicUsize,
    board: Mutex<Board<T>>,
}

struct Board<T> {
    ended: Vec<(Place, Result<T, Stop>)>,
    cut_off: Option<Place>,
    finished: f64,
}

/// Walks `problem` on the run's threads. Each part gets a tally from `start`, and `step` is called
/// on it until it pauses or is done. Returns the tallies in order, up to the first that paused.
pub(crate) fn share_out<P, T>(
    problem: P,
    run: &Run,
    start: impl Fn(&Walk<P>) -> T + Sync,
    step: impl Fn(&mut Walk<P>, &Place, &mut T) -> Result<Halt, Stop> + Sync,
) -> Result<Vec<T>, Stop>
where
    P: Problem<Choice: Send> + Clone + Send,
    T: Send,
{
    run.spend(0)?;
    let walk = Walk::new(problem);
    let mut root = Part { tally: start(&walk), walk, place: Place::default() };
    let mut slices = 0;
    while slices < SLICES_ALONE || run.thread_count() == 1 {
        if step(&mut root.walk, &root.place, &mut root.tally)? != Halt::Rested {
            return Ok(vec![root.tally]);
        }
        run.meter().set_fraction(root.walk.finished);
        slices += 1;
    }
    let board = Mutex::new(Board { ended: Vec::new(), cut_off: None, finished: 0.0 });
    let team = Team { run, start, step, busy: AtomicUsize::new(1), board };
    run.pool()?.scope(|scope| team.work(root, scope));

    let Board { mut ended, cut_off, .. } =
        team.board.into_inner().unwrap_or_else(PoisonError::into_inner);
    ended.retain(|(place, _)| cut_off.as_ref().is_none_or(|last| place <= last));
    ended.sort_by(|a, b| a.0.cmp(&b.0));
    ended.into_iter().map(|(_, tally)| tally).collect()
}

impl<T: Send, Start: Sync, Step: Sync> Team<'_, T, Start, Step> {
    fn work<'s, P>(&'s self, mut part: Part<P, T>, scope: &rayon::Scope<'s>)
    where
        P: Problem<Choice: Send> + Clone + Send + 's,
        Start: Fn(&Walk<P>) -> T,
        Step: Fn(&mut Walk<P>, &Place, &mut T) -> Result<Halt, Stop>,
    {
        let _guard = CutOffOnPanic(&self.board);
        let (mut gifts, mut since_gift) = (0, 0);
        loop {
            let halt = (self.step)(&mut part.walk, &part.place, &mut part.tally);
            let mut board = lock(&self.board);
            board.finished += std::mem::take(&mut part.walk.finished);
            self.run.meter().set_fraction(board.finished);
            if board.cut_off.as_ref().is_some_and(|last| part.place >= *last) {
                break;
            }
            if halt != Ok(Halt::Rested) {
                if halt != Ok(Halt::Done) {
                    board.cut_off = Some(part.place.clone());
                }
                board.ended.push((part.place, halt.map(|_| part.tally)));
                break;
            }
            drop(board);
            // A gift copies the path, so a deep walk must earn each one.
            since_gift += SLICE as usize;
            if since_gift >= 4 * part.walk.path.len() && self.hire() {
                let Some(walk) = part.walk.split() else {
                    self.busy.fetch_sub(1, Relaxed);
                    continue;
                };
                (gifts, since_gift) = (gifts + 1, 0);
                let place = Place([&part.place.0[..], &[Reverse(gifts)]].concat());
                let gift = Part { tally: (self.start)(&walk), walk, place };
                scope.spawn(move |scope| self.work(gift, scope));
            }
        }
        self.busy.fetch_sub(1, Relaxed);
    }

    /// Takes an idle thread, if there is one.
    fn hire(&self) -> bool {
        let hire = |busy| (busy < self.run.thread_count()).then_some(busy + 1);
        self.busy.fetch_update(Relaxed, Relaxed, hire).is_ok()
    }
}

/// Ends every part when the problem's code panics, so that the panic is not kept waiting.
struct CutOffOnPanic<'a, T>(&'a Mutex<Board<T>>);

impl<T> Drop for CutOffOnPanic<'_, T> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            lock(self.0).cut_off = Some(Place::default());
        }
    }
}
