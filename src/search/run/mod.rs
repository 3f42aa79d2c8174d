//! The conditions a search runs under: threads, memory, budget, cancellation; and its meters.

mod checkpoint;
mod engine;
mod fingerprint;
mod host;
mod memory;
mod meter;
mod modulus;
mod monitor;
mod pace;
mod scale;
mod scratch;
mod shard;
mod shard_result;
mod stop;
mod verify;
mod watch;
pub(crate) mod wire;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use checkpoint::Checkpoint;
pub(crate) use checkpoint::Slot;
#[cfg(test)]
pub(crate) use checkpoint::in_fits;
pub use engine::Engine;
pub(crate) use fingerprint::Fingerprint;
use host::Pool;
pub(crate) use host::{HAS_FILES, HAS_THREADS, Instant};
use memory::Ledger;
pub(crate) use memory::{Reservation, format_bytes};
pub(crate) use meter::Meter;
pub use modulus::Modulus;
pub use monitor::{Monitor, Progress};
pub(crate) use pace::Pace;
use rayon::prelude::*;
pub(crate) use scale::{Scale, Threshold};
pub(crate) use scratch::Scratch;
pub use shard::Shard;
pub(crate) use shard::{Origin, Part};
pub(crate) use shard_result::SHARDS_PRIME;
pub use shard_result::{Merged, ShardResult, merge};
pub use stop::Stop;
use watch::Watch;

use super::cluster::{Cluster, Rank};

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
    /// The cancellation of the run that this one is a part of.
    parent: Option<Arc<AtomicBool>>,
    ledger: Arc<Ledger>,
    meter: Arc<Meter>,
    pool: Arc<Pool>,
    watch: Option<Arc<Watch>>,
    engine: Engine,
    /// The checkpoint asked for, and then the one that a verb has opened.
    checkpoint_path: Option<Arc<Path>>,
    checkpoint_every: Option<Duration>,
    checkpoint: Option<Arc<Checkpoint>>,
    scratch: Option<PathBuf>,
    /// This rank of the cluster asked for, and then the same once a count has begun on it.
    wanted_rank: Option<Arc<Rank>>,
    rank: Option<Arc<Rank>>,
    must_verify: bool,
    /// The prime that counts are checked by, once a verb has drawn it.
    prime: Option<u64>,
    is_checked: Arc<AtomicBool>,
    /// The modulus asked for, and then the one that a count works in.
    wanted_modulus: Option<Modulus>,
    modulus: Option<Modulus>,
    /// Whether a sample only has to be random, and not uniform.
    takes_any_answer: bool,
    scale: Scale,
    /// Whether to do without the families' shortcuts, so that tests can compare them with the rest.
    shuns_shortcuts: bool,
}

/// Cancels a [`Run`] from another thread.
#[derive(Clone, Debug)]
pub struct Canceller(Arc<AtomicBool>);

impl Canceller {
    /// Makes the run's searches end soon with [`Stop::Cancelled`].
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// The flag that [`cancel`](Self::cancel) sets, for a signal handler to set instead.
    pub fn flag(&self) -> Arc<AtomicBool> {
        Arc::clone(&self.0)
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

    /// Forces an exact cover engine on the families that use one.
    #[must_use]
    pub fn engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// Makes a family's count or list save its progress in the file at `path`, and resume from it.
    /// It also saves when it is cancelled or out of budget. A file that is damaged, or is for another
    /// problem or shard, is [refused](Stop::Refused) and left as it is.
    #[must_use]
    pub fn checkpoint(self, path: impl AsRef<Path>) -> Self {
        Self { checkpoint_path: Some(path.as_ref().into()), ..self }
    }

    /// The time between saves. The default is a minute, or 50 times the last save if that is longer.
    #[must_use]
    pub fn checkpoint_every(self, interval: Duration) -> Self {
        Self { checkpoint_every: Some(interval), ..self }
    }

    /// Lets a sweep's count that outgrows its memory spill into `folder`, which it makes if need be.
    pub fn scratch(self, folder: impl AsRef<Path>) -> Result<Self, Stop> {
        let folder = folder.as_ref();
        let usable = std::fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder));
        usable.map_err(|error| {
            Stop::Refused(format!("{}: cannot write there: {error}", folder.display()))
        })?;
        Ok(Self { scratch: Some(folder.into()), ..self })
    }

    /// Makes a family's [`count`](crate::families::Family::count) and
    /// [`count_by`](crate::families::Family::count_by) one search by all the ranks of `cluster`. The other
    /// verbs pay it no heed. Unless they are given, threads and memory are this rank's share of its machine's.
    #[must_use]
    pub fn across(self, cluster: &Cluster) -> Self {
        let Some(rank) = cluster.own_rank() else { return self };
        let (bytes, threads) = rank.share_of(Ledger::by_default(), host::threads(None));
        let run = if self.threads.is_some() { self } else { self.threads(threads) };
        let run = if run.ledger.is_given() { run } else { run.memory(bytes) };
        Self { wanted_rank: Some(rank), ..run }
    }

    /// Makes a family's count check itself by a second route, or end with [`Stop::Disagreement`]. A
    /// shard does its part of the second count too, for [`merge`] to compare.
    #[must_use]
    pub fn verify(self) -> Self {
        Self { must_verify: true, ..self }
    }

    /// Calls `look` from within the search, about once every `interval`, on any of its threads. It
    /// suits a program with one thread, which can so show a [`Monitor`], or cancel the run.
    #[must_use]
    pub fn watch(self, interval: Duration, look: impl FnMut() + Send + 'static) -> Self {
        Self { watch: Some(Arc::new(Watch::new(interval, Box::new(look)))), ..self }
    }

    /// A handle that cancels this run.
    pub fn canceller(&self) -> Canceller {
        Canceller(Arc::clone(&self.cancelled))
    }

    /// The nodes visited so far. A sweep counts each state of each step as one.
    pub fn nodes(&self) -> u64 {
        self.meter.nodes()
    }

    /// How far the search has got. Any thread may ask, through a clone of the run.
    pub fn progress(&self) -> Progress {
        let fraction = Some(self.meter.fraction()).filter(|&fraction| fraction > 0.0);
        let [best, bound] = self.meter.standing();
        Progress { nodes: self.nodes(), answers: self.meter.answers(), fraction, best, bound }
    }

    /// What a person should be told with the result, such as why the count is 0.
    pub fn remarks(&self) -> Vec<String> {
        self.meter.remarks()
    }

    /// The same, leaving none, for a run that goes on to another problem.
    pub fn take_remarks(&self) -> Vec<String> {
        self.meter.take_remarks()
    }

    /// What ran and why, as names with values. They are for people, and may change in any version.
    pub fn statistics(&self) -> Vec<(&'static str, String)> {
        self.meter.notes()
    }

    /// The same run, stopping after this many more nodes if its own budget does not stop it sooner.
    pub(crate) fn within_nodes(&self, nodes: u64) -> Self {
        let limit = self.meter.nodes().saturating_add(nodes);
        Self {
            node_budget: Some(self.node_budget.map_or(limit, |own| own.min(limit))),
            ..self.clone()
        }
    }

    /// The same run, stopping after `time` if its own budget does not stop it sooner.
    pub(crate) fn within_time(&self, time: Option<Duration>) -> Self {
        let soon = time.and_then(|time| Instant::now().checked_add(time));
        Self { deadline: self.deadline.into_iter().chain(soon).min(), ..self.clone() }
    }

    /// The same run, whose samples need not be uniform.
    pub(crate) fn taking_any_answer(&self) -> Self {
        Self { takes_any_answer: true, ..self.clone() }
    }

    pub(crate) fn takes_any_answer(&self) -> bool {
        self.takes_any_answer
    }

    /// The same conditions with meters of its own, for probes that must not show in the figures.
    pub(crate) fn aside(&self) -> Self {
        Self {
            meter: Arc::default(),
            node_budget: None,
            must_verify: false,
            prime: None,
            wanted_rank: None,
            rank: None,
            ..self.unsaved().exactly()
        }
    }

    /// Does `work` with the ranks that were asked for, if all have come to a count of this `name`.
    pub(crate) fn joined<T>(
        &self,
        name: impl FnOnce() -> Fingerprint,
        work: impl FnOnce(&Self) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        let run = &Self { rank: self.wanted_rank.clone(), ..self.clone() };
        let flags = [self.must_verify, self.scratch.is_some(), self.wants_a_checkpoint()];
        let numbers = [self.engine as u64, self.wanted_modulus.map_or(0, Modulus::get)];
        run.together(
            || name().numbers(flags.map(u64::from)).numbers(numbers),
            || {
                // With equal memory, what ranks repeat fits on all of them or on none.
                let least = run.has_company().then(|| run.common_memory_left()).transpose()?;
                work(&least.into_iter().fold(run.clone(), Self::memory))
            },
        )
    }

    pub(crate) fn rank(&self) -> Option<&Rank> {
        self.rank.as_deref().filter(|_| host::HAS_RANKS)
    }

    /// The same run, for work that must leave its checkpoint alone.
    pub(crate) fn unsaved(&self) -> Self {
        Self { checkpoint_path: None, checkpoint: None, ..self.clone() }
    }

    /// As `aside`, on one thread and in `bytes` of memory, so that it ends alike on every machine.
    pub(crate) fn standard(&self, bytes: u64) -> Self {
        Self { scratch: None, ..self.aside() }.threads(1).memory(bytes)
    }

    /// The same run, deaf to cancellation and the clock, for work that cannot be saved halfway.
    pub(crate) fn uninterrupted(&self) -> Self {
        Self { cancelled: Arc::default(), parent: None, deadline: None, ..self.clone() }
    }

    /// The same run, which can also be cancelled by itself.
    pub(crate) fn child(&self) -> Self {
        Self {
            cancelled: Arc::default(),
            parent: Some(Arc::clone(&self.cancelled)),
            ..self.clone()
        }
    }

    /// Whether a count is to be saved or verified, which only a family's verbs can do.
    pub(crate) fn needs_a_name(&self) -> bool {
        self.wants_a_checkpoint() || self.must_verify
    }

    pub(crate) fn wants_a_checkpoint(&self) -> bool {
        self.checkpoint_path.is_some()
    }

    pub(crate) fn takes_shortcuts(&self) -> bool {
        !self.shuns_shortcuts
    }

    #[cfg(test)]
    pub(crate) fn without_shortcuts_if(self, shuns_shortcuts: bool) -> Self {
        Self { shuns_shortcuts, ..self }
    }

    pub(crate) fn must_verify(&self) -> bool {
        self.must_verify
    }

    pub(crate) fn forced_engine(&self) -> Engine {
        self.engine
    }

    pub(crate) fn scratch_folder(&self) -> Option<&Path> {
        self.scratch.as_deref().filter(|_| HAS_FILES)
    }

    /// The threads that a search may use.
    pub fn thread_count(&self) -> usize {
        host::threads(self.threads)
    }

    /// Does `work`, whose parallel iterators use the run's threads.
    pub(crate) fn in_parallel<T: Send>(&self, work: impl FnOnce() -> T + Send) -> Result<T, Stop> {
        self.pool.install(self.thread_count(), work)
    }

    /// What `work` makes of each of the `items`, in order.
    pub(crate) fn map_in_parallel<T: Send, U: Send>(
        &self,
        items: Vec<T>,
        work: impl Fn(T) -> Result<U, Stop> + Sync,
    ) -> Result<Vec<U>, Stop> {
        if !HAS_THREADS || self.thread_count().min(items.len()) <= 1 {
            return items.into_iter().map(work).collect();
        }
        self.in_parallel(|| items.into_par_iter().with_max_len(1).map(&work).collect())?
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
        self.watch.iter().for_each(|watch| watch.look_if_due());
        if self.parent.iter().chain([&self.cancelled]).any(|flag| flag.load(Ordering::Relaxed)) {
            return Err(Stop::Cancelled);
        }
        let late = self.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        if late { Err(Stop::Budget) } else { Ok(()) }
    }

    /// Claims `bytes` of the allowance, before allocating them, until the claim is dropped.
    pub(crate) fn reserve(&self, bytes: u64) -> Result<Reservation, Stop> {
        Reservation::new(&self.ledger, bytes)
    }

    /// The same for tables that grow with the problem alone. The first megabyte of those counts as part
    /// of the program, so that a small problem can be given a tiny allowance.
    pub(crate) fn reserve_for_problem(&self, bytes: usize) -> Result<Reservation, Stop> {
        self.reserve((bytes as u64).saturating_sub(memory::UNCLAIMED))
    }

    /// The bytes of the allowance not yet claimed.
    pub(crate) fn memory_left(&self) -> u64 {
        self.ledger.left()
    }

    pub(crate) fn meter(&self) -> &Meter {
        &self.meter
    }
}
