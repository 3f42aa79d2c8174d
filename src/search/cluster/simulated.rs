//! A cluster of threads, so that tests need no MPI.

use std::sync::{Arc, Barrier, Mutex};

use super::partition::{CutOf, Weigh};
use super::rounds::{Network, Rounds, VERSION};
use super::{Cluster, Partition, Rank};
use crate::search::{Run, lock};

/// What each rank is sending, with where each receiver's stretch starts.
struct Board {
    posts: Vec<Mutex<(Vec<u8>, Vec<usize>)>>,
    barrier: Barrier,
}

struct End {
    board: Arc<Board>,
    number: usize,
    limit: usize,
}

impl Network for End {
    fn all_to_all(&mut self, sent: (&[u8], &[usize]), (mut received, due): (&mut [u8], &[usize])) {
        assert!(sent.0.len().max(received.len()) <= self.limit);
        let mut starts = vec![0];
        sent.1.iter().for_each(|length| starts.push(starts[starts.len() - 1] + length));
        *lock(&self.board.posts[self.number]) = (sent.0.into(), starts);
        self.board.barrier.wait();
        for (post, &length) in self.board.posts.iter().zip(due) {
            let (bytes, starts) = &*lock(post);
            let stretch = &bytes[starts[self.number]..starts[self.number + 1]];
            received.split_off_mut(..length).unwrap().copy_from_slice(stretch);
        }
        self.board.barrier.wait();
    }
}

/// What `work` gives on each rank, of which each has its own version. No call may pass `limit` bytes.
pub(super) fn of_versions<T: Send>(
    versions: &[&str],
    limit: usize,
    work: impl Fn(&Cluster) -> T + Sync,
) -> Vec<T> {
    let (size, work) = (versions.len(), &work);
    let posts = (0..size).map(|_| Mutex::default()).collect();
    let board = &Arc::new(Board { posts, barrier: Barrier::new(size) });
    let rank = |number: usize| {
        let end = Box::new(End { board: Arc::clone(board), number, limit });
        let rounds = Rounds::new(end, size, versions[number], limit);
        let rank = Rank { number, size, neighbours: size, core_sharers: size, rounds };
        let cluster = Cluster {
            rank: Arc::new(rank),
            #[cfg(feature = "mpi")]
            _universe: None,
        };
        // The others would wait for ever.
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| work(&cluster)))
            .unwrap_or_else(|_| std::process::abort())
    };
    std::thread::scope(|scope| {
        let ranks = Vec::from_iter((0..size).map(|number| scope.spawn(move || rank(number))));
        ranks.into_iter().map(|rank| rank.join().unwrap()).collect()
    })
}

/// What `work` gives on each of so many ranks.
pub(crate) fn on_ranks<T: Send>(ranks: usize, work: impl Fn(&Cluster) -> T + Sync) -> Vec<T> {
    of_versions(&vec![VERSION; ranks], 4096 * ranks, work)
}

/// What a driver's `work` gives under `run`, which must be the same on all of so many ranks.
pub(crate) fn agreed<T: Send + PartialEq + std::fmt::Debug>(
    ranks: usize,
    run: impl Fn() -> Run + Sync,
    work: impl Fn(&Run) -> T + Sync,
) -> T {
    let mut all = on_ranks(ranks, |cluster| {
        let name = || crate::search::run::Fingerprint::new("test");
        run().across(cluster).joined(name, |run| Ok(work(run))).unwrap()
    });
    assert!(all.iter().all(|it| *it == all[0]), "{all:?}");
    all.swap_remove(0)
}

/// How the layers of one process's sweep would be partitioned among so many ranks.
pub(crate) struct Survey {
    ranks: usize,
    /// The level of the next exchange.
    until: usize,
    exchanges: u64,
    /// Of all levels, of all exchanges, and of the heaviest part in each times the ranks.
    weights: [u64; 3],
}

impl Survey {
    pub fn for_each_size() -> [Self; 5] {
        [2, 4, 16, 64, 1024].map(|ranks| Self { ranks, until: 0, exchanges: 0, weights: [0; 3] })
    }

    /// Takes in a layer of this `weight`. `end` gives the level at which a cut ends.
    pub fn pass<C: PartialEq>(
        &mut self,
        level: usize,
        weight: u64,
        cut_of: CutOf<C>,
        weigh: Weigh<C>,
        end: fn(&C) -> usize,
    ) {
        self.weights[0] += weight;
        if level >= self.until {
            let (partition, cut) = Partition::among(self.ranks as u32, cut_of, weigh, &Ok).unwrap();
            let [heaviest, all] = partition.weights;
            (self.until, self.exchanges) = (end(&cut), self.exchanges + 1);
            self.weights[1] += all;
            self.weights[2] += heaviest;
        }
    }

    /// Prints its row of the table, and returns the heaviest part over the mean.
    pub fn report(&self, problem: &str) -> f64 {
        let Self { ranks, exchanges, weights: [all, exchanged, heaviest], .. } = *self;
        let (stages, imbalance) =
            (all as f64 / exchanged as f64, heaviest as f64 / exchanged as f64);
        println!("| {problem} | {ranks} | {exchanges} | {stages:.1} | {imbalance:.2} |");
        imbalance
    }
}
