//! One count by several processes, the *ranks* of MPI.
//!
//! Invariant: every rank runs the same code on the same problem, and so comes to the same `rounds` of
//! messages in the same order. A driver keeps only its rank's share of the work, and whatever it decides
//! by the clock or by its own memory it first makes `common`. All other work is repeated by every rank.
//!
//! A sweep's layer moves in an `exchange`, to the owners that a `partition` gives its blocks. Without a
//! cluster, a run is its own only rank, and none of this costs anything.

mod common;
mod exchange;
#[cfg(feature = "mpi")]
mod mpi;
mod partition;
mod rounds;
#[cfg(test)]
pub(crate) mod simulated;
#[cfg(test)]
mod tests;

use std::fmt;
use std::sync::Arc;

pub(crate) use common::garbled;
pub(crate) use exchange::{BlockCodec, exchange};
pub(crate) use partition::{Loads, Partition, balance};
use rounds::Rounds;

use super::Stop;
use super::run::Fingerprint;

/// The processes that `mpirun` or `srun` has started, as one of them sees them. It needs the Cargo
/// feature `mpi`.
///
/// All must ask for the same counts in the same order, under [`Run::across`](super::Run::across). Each
/// then gets the whole count, or the same [`Stop`]. MPI ends when this is dropped.
///
/// ```no_run
/// use wantam::families::{Arguments, Family};
/// use wantam::search::{Cluster, Run};
///
/// let cluster = Cluster::join()?;
/// let board = Arguments::new("tilings").with("board", "14x14").with("pieces", "tetrominoes");
/// let count = board.read()?.count(&Run::new().across(&cluster))?;
/// if cluster.rank() == 0 {
///     println!("{count}");
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Cluster {
    rank: Arc<Rank>,
    #[cfg(feature = "mpi")]
    _universe: Option<mpi::Universe>,
}

/// One process's end of a cluster.
pub(crate) struct Rank {
    number: usize,
    size: usize,
    /// The ranks that share this machine's memory, and those that share this rank's cores.
    neighbours: usize,
    core_sharers: usize,
    rounds: Rounds,
}

impl Cluster {
    /// Starts MPI, which a process can do once. A build without the feature refuses.
    pub fn join() -> Result<Self, Stop> {
        #[cfg(feature = "mpi")]
        return mpi::join();
        #[cfg(not(feature = "mpi"))]
        Err(Stop::Refused(
            "this wantam was built without MPI; build it with `--features mpi`".into(),
        ))
    }

    /// The number of this process, from 0.
    pub fn rank(&self) -> usize {
        self.rank.number
    }

    /// The number of processes.
    pub fn size(&self) -> usize {
        self.rank.size
    }

    /// Does `work`, which reads and counts. If it fails on any rank, as where one cannot read the problem,
    /// it fails on all, and none is left waiting.
    pub fn together<T, E>(&self, work: impl FnOnce() -> Result<T, E>) -> Result<T, E>
    where
        E: From<Stop> + fmt::Display,
    {
        let mut own = None;
        let keep = |error: E| Stop::Refused(own.insert(error).to_string());
        let outcome =
            self.rank.rounds.scope(&Fingerprint::new("a caller"), || work().map_err(keep));
        outcome.map_err(|stop| own.unwrap_or_else(|| stop.into()))
    }

    /// `None` if it is alone.
    pub(crate) fn own_rank(&self) -> Option<Arc<Rank>> {
        (self.size() > 1).then(|| Arc::clone(&self.rank))
    }
}

impl fmt::Debug for Cluster {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.rank.fmt(f)
    }
}

impl fmt::Debug for Rank {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "rank {} of {}", self.number, self.size)
    }
}
