//! Progress on a terminal.

use crate::search::Run;

/// Does `work`, showing the run's progress meanwhile.
pub(super) fn showing<T>(_run: &Run, work: impl FnOnce() -> T) -> T {
    work()
}
