//! The memory allowance. Whatever can grow large is claimed here before it is allocated, so a
//! search stops by itself and is never killed.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use super::Stop;
use super::host::free_memory;

/// Claims this small always fit the default allowance, so small searches skip asking the system.
const SURELY_FREE: u64 = 8 << 20;

/// The part of a problem's table that is not claimed.
pub(super) const UNCLAIMED: u64 = 1 << 20;

#[derive(Debug, Default)]
pub(super) struct Ledger {
    allowance: OnceLock<u64>,
    is_given: bool,
    claimed: AtomicU64,
}

impl Ledger {
    pub fn with_allowance(bytes: u64) -> Self {
        Self { allowance: bytes.into(), is_given: true, claimed: AtomicU64::new(0) }
    }

    pub fn by_default() -> u64 {
        (free_memory() / 5 * 4).max(SURELY_FREE)
    }

    pub fn is_given(&self) -> bool {
        self.is_given
    }

    fn allowance(&self) -> u64 {
        *self.allowance.get_or_init(Self::by_default)
    }

    pub fn left(&self) -> u64 {
        self.allowance().saturating_sub(self.claimed.load(Relaxed))
    }

    /// Claims `bytes`, if the allowance also holds `spare(total)` more.
    fn claim(&self, bytes: u64, spare: fn(u64) -> u64) -> Result<(), Stop> {
        let fits = |total: u64| {
            let total = total.saturating_add(spare(total));
            (total <= SURELY_FREE && self.allowance.get().is_none()) || total <= self.allowance()
        };
        let claim = |old: u64| old.checked_add(bytes).filter(|&total| fits(total));
        self.claimed.fetch_update(Relaxed, Relaxed, claim).map(drop).map_err(|old| Stop::Memory {
            needed: old.saturating_add(bytes),
            allowed: self.allowance(),
        })
    }
}

/// A claim on the allowance, given back when dropped.
#[derive(Debug)]
pub(crate) struct Reservation {
    ledger: Arc<Ledger>,
    bytes: u64,
}

impl Reservation {
    pub(super) fn new(ledger: &Arc<Ledger>, bytes: u64) -> Result<Self, Stop> {
        ledger.claim(bytes, |_| 0)?;
        Ok(Self { ledger: Arc::clone(ledger), bytes })
    }

    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// Gives back up to `bytes` of the claim.
    pub fn release(&mut self, bytes: u64) {
        let bytes = bytes.min(self.bytes);
        self.ledger.claimed.fetch_sub(bytes, Relaxed);
        self.bytes -= bytes;
    }

    /// Grows or shrinks the claim to `bytes`.
    pub fn resize(&mut self, bytes: u64) -> Result<(), Stop> {
        self.resize_leaving(bytes, |_| 0)
    }

    /// Grows the claim to `bytes` or a little more, for a table that grows often and never shrinks.
    #[inline]
    pub fn grow_to(&mut self, bytes: u64) -> Result<(), Stop> {
        if bytes > self.bytes { self.resize(bytes + bytes / 16) } else { Ok(()) }
    }

    /// The same for a table whose first megabyte counts as [part of the program](super::Run::reserve_for_problem).
    pub fn grow_for_problem(&mut self, bytes: usize) -> Result<(), Stop> {
        self.grow_to((bytes as u64).saturating_sub(UNCLAIMED))
    }

    /// As `resize`, for what a search can do without. It leaves room for what it cannot.
    pub fn resize_if_spare(&mut self, bytes: u64) -> bool {
        self.resize_leaving(bytes, |total| total / 8).is_ok()
    }

    fn resize_leaving(&mut self, bytes: u64, spare: fn(u64) -> u64) -> Result<(), Stop> {
        if bytes > self.bytes {
            self.ledger.claim(bytes - self.bytes, spare)?;
            self.bytes = bytes;
        }
        self.release(self.bytes - bytes);
        Ok(())
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.release(self.bytes);
    }
}

/// A size for people, such as "1.5 GB". Units are powers of 1024, as in `--memory`.
pub(crate) fn format_bytes(bytes: u64) -> String {
    const UNITS: [&str; 7] = ["bytes", "KB", "MB", "GB", "TB", "PB", "EB"];
    let unit = (bytes.max(1).ilog2() / 10) as usize;
    let value = bytes as f64 / (1u64 << (10 * unit)) as f64;
    let decimals = usize::from(unit > 0 && value < 100.0);
    format!("{value:.decimals$} {}", UNITS[unit])
}

#[cfg(test)]
mod tests {
    use crate::search::{Run, Stop};

    #[test]
    fn claims_past_the_allowance_are_refused_until_others_are_dropped() {
        let run = Run::new().memory(100);
        let first = run.reserve(70).unwrap();
        assert_eq!(run.reserve(40).unwrap_err(), Stop::Memory { needed: 110, allowed: 100 });
        drop(first);
        assert!(run.reserve(100).is_ok());
    }
}
