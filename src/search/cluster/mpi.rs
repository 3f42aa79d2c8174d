//! The network of a real cluster.

use std::sync::Arc;

use mpi::datatype::{Partition, PartitionMut};
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, CommunicatorCollectives};
use mpi::{Count, Threading};

use super::rounds::{Network, Rounds, VERSION};
use super::{Cluster, Rank};
use crate::search::Stop;

/// Half of what a count or a displacement can hold.
const MOST_BYTES: usize = 1 << 30;

/// Dropping it ends MPI.
pub(super) struct Universe(mpi::environment::Universe);

struct World;

pub(super) fn join() -> Result<Cluster, Stop> {
    let refusal = |cause: &str| Stop::Refused(format!("cannot start MPI: {cause}"));
    let (universe, threading) = mpi::initialize_with_threading(Threading::Serialized)
        .ok_or_else(|| refusal("this process has started it already"))?;
    if threading < Threading::Serialized {
        return Err(refusal("this library of it does not allow threads"));
    }
    let world = universe.world();
    let (number, size) = (world.rank() as usize, world.size() as usize);
    let machine = world.split_shared(0);
    let own = allowed_cores();
    let mut all = vec![0u64; machine.size() as usize];
    machine.all_gather_into(&own, &mut all[..]);
    let (neighbours, core_sharers) = (all.len(), all.iter().filter(|&&it| it == own).count());
    let rounds = Rounds::new(Box::new(World), size, VERSION, MOST_BYTES);
    let rank = Arc::new(Rank { number, size, neighbours, core_sharers, rounds });
    Ok(Cluster { rank, _universe: Some(Universe(universe)) })
}

/// Equal for processes that are bound to the same cores, or to none.
fn allowed_cores() -> u64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let cores = status.lines().find(|line| line.starts_with("Cpus_allowed:"));
    xxhash_rust::xxh3::xxh3_64(cores.unwrap_or_default().as_bytes())
}

impl Network for World {
    fn all_to_all(&mut self, sent: (&[u8], &[usize]), received: (&mut [u8], &[usize])) {
        let stretches = |lengths: &[usize]| -> (Vec<Count>, Vec<Count>) {
            let next = |end: &mut usize, &length: &usize| {
                *end += length;
                Some((length as Count, (*end - length) as Count))
            };
            lengths.iter().scan(0, next).unzip()
        };
        let (ours, theirs) = (stretches(sent.1), stretches(received.1));
        // All empty slices have one address, which MPI would take for its `MPI_IN_PLACE`.
        let (nothing, nowhere) = (&[0u8][..], &mut [0u8][..]);
        let from = if sent.0.is_empty() { nothing } else { sent.0 };
        let into = if received.0.is_empty() { nowhere } else { received.0 };
        SimpleCommunicator::world().all_to_all_varcount_into(
            &Partition::new(from, ours.0, ours.1),
            &mut PartitionMut::new(into, theirs.0, theirs.1),
        );
    }
}

impl Drop for Universe {
    /// An orderly end would wait for the others, while they wait for this rank's next round.
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.world().abort(101);
        }
    }
}
