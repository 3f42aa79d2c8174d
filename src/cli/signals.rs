//! SIGINT and SIGTERM end a run with status 130: at once, or after it has saved its checkpoint
//! or ended its children.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM, TERM_SIGNALS};
use signal_hook::flag;

use super::exit::INTERRUPTED;
use wantam::search::Canceller;

/// Whether the next signal ends the process. Handlers belong to the whole process, so this does too.
static EXIT_AT_ONCE: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(true.into()));

/// Where a handler cannot be set, the signal keeps its usual effect, which ends the run too.
pub(super) fn exit_at_once() {
    // Once it is caught, a write past the limit on a file's size fails as on a full disk.
    #[cfg(unix)]
    let _ = flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
    for signal in [SIGINT, SIGTERM] {
        let _ = flag::register_conditional_shutdown(
            signal,
            INTERRUPTED.into(),
            Arc::clone(&EXIT_AT_ONCE),
        );
    }
}

/// Makes signals cancel the run instead. Only a second SIGINT, a person insisting, ends it at once.
pub(super) fn cancel_first(canceller: &Canceller) {
    EXIT_AT_ONCE.store(false, std::sync::atomic::Ordering::SeqCst);
    for signal in [SIGINT, SIGTERM] {
        let _ = flag::register(signal, canceller.flag());
    }
    let _ = flag::register(SIGINT, Arc::clone(&EXIT_AT_ONCE));
}

/// Makes every signal that would end the process cancel the run. A hunt's programs are in groups
/// of their own and do not hear the terminal's signals, so it has to end them first.
pub(super) fn cancel_only(canceller: &Canceller) -> std::io::Result<()> {
    #[cfg(unix)]
    flag::register(signal_hook::consts::SIGHUP, canceller.flag())?;
    for &signal in TERM_SIGNALS {
        flag::register(signal, canceller.flag())?;
    }
    Ok(())
}
