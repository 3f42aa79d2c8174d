//! The conditions a search runs under: threads, memory, budget, cancellation; and its meters.

mod checkpoint;
mod fingerprint;
mod memory;
mod meter;
mod scale;
mod shard;
mod stop;
mod verify;
pub(crate) mod wire;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use checkpoint::Checkpoint;
pub(crate) use checkpoint::Slot;
pub(crate) use fingerprint::Fingerprint;
use memory::Ledger;
pub(crate) use memory::{Reservation, format_bytes};
pub(crate) use meter::Meter;
pub(crate) use scale::{Scale, Threshold};
pub(crate) use shard::{Part, Shard};
pub use stop::Stop;

/// The conditions of a search. Clones share the cancellation, memory allowance and meters.
///
/// ```
/// use std::time::Duration;
/// let run = wantam::search::Run::new().threads(2).time_budget(Duration::from_secs(5));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Run {
    threads: Option<usize>,
    deadline: Option<Instant>,
    node_budget: Option<u64>,
    cancelled: Arc<AtomicBool>,
    ledger: Arc<Ledger>,
    meter: Arc<Meter>,
    pool: Arc<OnceLock<rayon::ThreadPool>>,
    checkpoint: Option<Arc<Checkpoint>>,
    scratch: Option<PathBuf>,
    /// The prime that counts are checked by, if they are to be.
    prime: Option<u64>,
    scale: Scale,
}

/// Cancels a [`Run`] from another thread.
#[derive(Clone, Debug)]
pub struct Canceller(pub(crate) Arc<AtomicBool>);

impl Canceller {
    /// Makes the run's searches end soon with [`Stop::Cancelled`].
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

impl Run {
    /// All cores, most of the free memory, and no budget.
    pub fn new() -> Self {
        Self::default()
    }

    /// Uses this many threads. Results do not depend on it.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads.max(1)), pool: Arc::default(), ..self }
    }

    /// Stops with [`Stop::Memory`] rather than hold more than `bytes` in tables.
    #[must_use]
    pub fn memory(self, bytes: u64) -> Self {
        Self { ledger: Arc::new(Ledger::with_allowance(bytes)), ..self }
    }

    /// Stops with [`Stop::Budget`] once `time` has passed from now.
    #[must_use]
    pub fn time_budget(self, time: Duration) -> Self {
        Self { deadline: Instant::now().checked_add(time), ..self }
    }

    /// Stops with [`Stop::Budget`] soon after this many more nodes.
    #[must_use]
    pub fn node_budget(self, nodes: u64) -> Self {
        Self { node_budget: Some(self.meter.nodes().saturating_add(nodes)), ..self }
    }

    /// A handle that cancels this run.
    pub fn canceller(&self) -> Canceller {
        Canceller(Arc::clone(&self.cancelled))
    }

    /// The nodes visited so far. A sweep counts each state of each step as one.
    pub fn nodes(&self) -> u64 {
        self.meter.nodes()
    }

    /// The same run, stopping after this many more nodes if its own budget does not stop it sooner.
    pub(crate) fn within_nodes(&self, nodes: u64) -> Self {
        let limit = self.meter.nodes().saturating_add(nodes);
        Self {
            node_budget: Some(self.node_budget.map_or(limit, |own| own.min(limit))),
            ..self.clone()
        }
    }

    /// The same conditions with meters of its own, for probes that must not show in the figures.
    pub(crate) fn aside(&self) -> Self {
        Self {
            meter: Arc::default(),
            node_budget: None,
            checkpoint: None,
            prime: None,
            ..self.clone()
        }
    }

    /// The same run, for work that must leave its checkpoint alone.
    pub(crate) fn unsaved(&self) -> Self {
        Self { checkpoint: None, ..self.clone() }
    }

    /// As `aside`, on one thread and in `bytes` of memory, so that it ends alike on every machine.
    pub(crate) fn standard(&self, bytes: u64) -> Self {
        Self { scratch: None, ..self.aside().threads(1).memory(bytes) }
    }

    /// The same run, deaf to cancellation and the clock, for work that cannot be saved halfway.
    pub(crate) fn uninterrupted(&self) -> Self {
        Self { cancelled: Arc::default(), deadline: None, ..self.clone() }
    }

    /// Saves to `path` and resumes from it. A file that is damaged or not of `problem` is refused.
    pub(crate) fn checkpoint(
        self,
        path: &Path,
        problem: &Fingerprint,
        every: Option<Duration>,
    ) -> Result<Self, Stop> {
        let checkpoint = Checkpoint::open(path, problem.value(), every)?;
        Ok(Self { checkpoint: Some(Arc::new(checkpoint)), ..self })
    }

    /// Lets sweeps spill into `folder`.
    pub(crate) fn scratch(self, folder: &Path) -> Result<Self, Stop> {
        let usable = std::fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder));
        usable.map_err(|error| {
            Stop::Refused(format!("{}: cannot write there: {error}", folder.display()))
        })?;
        Ok(Self { scratch: Some(folder.into()), ..self })
    }

    pub(crate) fn scratch_folder(&self) -> Option<&Path> {
        self.scratch.as_deref()
    }

    pub(crate) fn thread_count(&self) -> usize {
        static CORES: OnceLock<usize> = OnceLock::new();
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        self.threads.unwrap_or_else(|| *CORES.get_or_init(cores))
    }

    /// The run's threads, started on first use so that small searches never pay for them.
    pub(crate) fn pool(&self) -> Result<&rayon::ThreadPool, Stop> {
        if let Some(pool) = self.pool.get() {
            return Ok(pool);
        }
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(self.thread_count())
            .build()
            .map_err(|error| Stop::Limit(format!("cannot start the threads: {error}")))?;
        Ok(self.pool.get_or_init(|| pool))
    }

    /// Adds `nodes` to the meter and says whether to go on. Call it every few thousand nodes.
    pub(crate) fn spend(&self, nodes: u64) -> Result<(), Stop> {
        let spent = self.meter.add_nodes(nodes);
        self.check()?;
        if self.node_budget.is_some_and(|budget| spent > budget) {
            Err(Stop::Budget)
        } else {
            Ok(())
        }
    }

    /// Says whether to go on, without touching the meter that all threads share.
    pub(crate) fn check(&self) -> Result<(), Stop> {
        if self.cancelled.load(Ordering::Relaxed) {
            return Err(Stop::Cancelled);
        }
        let late = self.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        if late { Err(Stop::Budget) } else { Ok(()) }
    }

    /// Claims `bytes` of the allowance, before allocating them, until the claim is dropped.
    pub(crate) fn reserve(&self, bytes: u64) -> Result<Reservation, Stop> {
        Reservation::new(&self.ledger, bytes)
    }

    /// The bytes of the allowance not yet claimed.
    pub(crate) fn memory_left(&self) -> u64 {
        self.ledger.left()
    }

    pub(crate) fn meter(&self) -> &Meter {
        &self.meter
    }
}
