use std::sync::Mutex;

use crate::search::run::Reservation;
use crate::search::{Stop, lock};

/// One thread's part of a shared reservation. It grows and shrinks in large steps, so that
/// threads seldom meet at the lock.
pub(super) struct LocalReservation<'a> {
    shared: &'a Mutex<Reservation>,
    /// Bytes claimed and not in use.
    spare: u64,
}

const GRANULE: u64 = 1 << 16;

impl<'a> LocalReservation<'a> {
    pub fn new(shared: &'a Mutex<Reservation>) -> Self {
        Self { shared, spare: 0 }
    }

    pub fn reserve(&mut self, bytes: u64) -> Result<(), Stop> {
        if bytes > self.spare {
            let mut shared = lock(self.shared);
            let (held, more) =
                (shared.bytes(), bytes - self.spare + GRANULE.min(shared.bytes() / 64));
            shared.resize(held + more)?;
            self.spare += more;
        }
        self.spare -= bytes;
        Ok(())
    }

    pub fn release(&mut self, bytes: u64) {
        self.spare += bytes;
        if self.spare > 4 * GRANULE {
            self.shrink_to(GRANULE);
        }
    }

    fn shrink_to(&mut self, keep: u64) {
        let mut shared = lock(self.shared);
        shared.release(self.spare - keep);
        self.spare = keep;
    }
}

impl Drop for LocalReservation<'_> {
    fn drop(&mut self) {
        self.shrink_to(0);
    }
}
