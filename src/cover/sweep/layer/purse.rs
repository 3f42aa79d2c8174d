use std::sync::Mutex;

use crate::search::run::Reservation;
use crate::search::{Stop, lock};

/// One thread's part of a shared claim on memory. It settles up in lumps, so that threads seldom
/// meet at the lock.
pub(super) struct Purse<'a> {
    shared: &'a Mutex<Reservation>,
    /// Bytes claimed and not in use.
    spare: u64,
}

const LUMP: u64 = 1 << 16;

impl<'a> Purse<'a> {
    pub fn new(shared: &'a Mutex<Reservation>) -> Self {
        Self { shared, spare: 0 }
    }

    pub fn take(&mut self, bytes: u64) -> Result<(), Stop> {
        if bytes > self.spare {
            let mut shared = lock(self.shared);
            let (held, more) = (shared.bytes(), bytes - self.spare + LUMP.min(shared.bytes() / 64));
            shared.resize(held + more)?;
            self.spare += more;
        }
        self.spare -= bytes;
        Ok(())
    }

    pub fn give_back(&mut self, bytes: u64) {
        self.spare += bytes;
        if self.spare > 4 * LUMP {
            self.settle(LUMP);
        }
    }

    fn settle(&mut self, keep: u64) {
        let mut shared = lock(self.shared);
        shared.release(self.spare - keep);
        self.spare = keep;
    }
}

impl Drop for Purse<'_> {
    fn drop(&mut self) {
        self.settle(0);
    }
}
