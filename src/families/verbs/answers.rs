//! Answers that the caller pulls.

use std::fmt;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::thread::JoinHandle;
use std::time::Duration;

use super::select::{Selection, Shown};
use crate::families::{Answer, Describe};
use crate::search::{Canceller, Run, Stop, go_on};

/// The answers that may wait to be asked for.
const AHEAD: usize = 64;

type Item = Result<Box<dyn Answer + Send>, Stop>;

/// An iterator over a family's answers. A [`Stop`] ends it.
///
/// A thread searches a copy of the family, a little ahead of the caller. Dropping the iterator ends
/// that thread, and leaves the run as it was.
pub struct Answers {
    found: Receiver<Item>,
    /// Taken from `found` by `wait`.
    ready: Option<Item>,
    canceller: Canceller,
    search: Option<JoinHandle<()>>,
}

impl Answers {
    pub(super) fn new<F: Describe + 'static>(family: F, run: &Run, selection: Selection) -> Self {
        let (run, family) = (run.declining_to_save().child(), Arc::new(family));
        let ((sender, found), canceller) = (sync_channel::<Item>(AHEAD), run.canceller());
        let (for_failure, is_alone) = (sender.clone(), selection.is_one());
        let search = std::thread::Builder::new().spawn(move || {
            let searched = selection.visit(&*family, &run, &mut |answer| {
                let (family, answer) = (Arc::clone(&family), answer.to_owned());
                go_on(sender.send(Ok(Box::new(Shown { family, answer, is_alone }))).is_ok())
            });
            // Nobody may be left to tell.
            let _ = searched.map_err(|stop| sender.send(Err(stop)));
        });
        let failure =
            |error| for_failure.send(Err(Stop::Limit(format!("cannot start a thread: {error}"))));
        Self { found, ready: None, canceller, search: search.map_err(failure).ok() }
    }

    /// Waits up to `time`, and says whether `next` would now return at once.
    pub fn wait(&mut self, time: Duration) -> bool {
        let next = self.ready.take().map_or_else(|| self.found.recv_timeout(time), Ok);
        let is_late = matches!(next, Err(RecvTimeoutError::Timeout));
        self.ready = next.ok();
        !is_late
    }
}

impl Iterator for Answers {
    type Item = Result<Box<dyn Answer + Send>, Stop>;

    fn next(&mut self) -> Option<Item> {
        self.ready.take().or_else(|| self.found.recv().ok()).or_else(|| {
            // A search that panicked must not pass for one that found no more.
            self.search.take()?.join().err().map(|panic| std::panic::resume_unwind(panic))
        })
    }
}

impl Drop for Answers {
    fn drop(&mut self) {
        self.canceller.cancel();
        self.found = sync_channel(0).1;
        let _ = self.search.take().map(JoinHandle::join);
    }
}

impl fmt::Debug for Answers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Answers").finish_non_exhaustive()
    }
}
