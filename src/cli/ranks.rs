//! A count under `mpirun` or `srun`, of which only rank 0 speaks.

use std::process::ExitCode;
use std::sync::atomic::Ordering::Relaxed;

use wantam::search::Cluster;

use super::exit::{IS_SILENT, Outcome, report};

/// Does `work` on every rank, and reports its outcome before MPI ends: a launcher kills the other ranks as
/// soon as one has failed.
pub(super) fn across(work: impl FnOnce(&Cluster) -> Outcome) -> ExitCode {
    match Cluster::join() {
        Ok(cluster) => {
            IS_SILENT.store(cluster.rank() > 0, Relaxed);
            report(cluster.together(|| work(&cluster)))
        }
        Err(stop) => report(Err(stop.into())),
    }
}
