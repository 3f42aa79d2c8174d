//! A call now and then from within a search, for a caller that has no second thread to look from.

use std::fmt;
use std::sync::Mutex;
use std::time::Duration;

use super::Instant;

type Look = Box<dyn FnMut() + Send>;

pub(super) struct Watch {
    interval: Duration,
    /// With the time of the last call.
    look: Mutex<(Look, Instant)>,
}

impl Watch {
    pub fn new(interval: Duration, look: Look) -> Self {
        Self { interval, look: Mutex::new((look, Instant::now())) }
    }

    pub fn look_if_due(&self) {
        if let Ok((look, last)) = self.look.try_lock().as_deref_mut()
            && last.elapsed() >= self.interval
        {
            look();
            *last = Instant::now();
        }
    }
}

impl fmt::Debug for Watch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Watch").field("interval", &self.interval).finish_non_exhaustive()
    }
}
