//! Counting with a table of the keys already counted.
//!
//! Invariant: an entry is the whole count at and below a state of its key, and is made only after
//! the entries of all that state's branches. States with no choices get none.
//!
//! Threads share the table and each counts from the root, in its own order of the branches, so
//! that each finds most of the tree already counted by the others. The first to finish has the
//! count.

use std::hash::{BuildHasher, Hash};
use std::sync::{Mutex, MutexGuard, OnceLock};

use num_bigint::BigUint;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::ways::Ways;
use crate::search::run::Reservation;
use crate::search::{Problem, Run, Stop, lock};

const SHARDS: usize = 64;
const SLICE: u64 = 2048;
/// The slices counted before any thread is started.
const SLICES_ALONE: usize = 16;

pub(super) struct Memo<'a, K, F> {
    run: &'a Run,
    key: F,
    shards: Vec<Shard<K>>,
    claim: Mutex<Claim>,
}

/// Aligned so that two threads' locks share no cache line.
#[repr(align(128))]
struct Shard<K>(Mutex<FxHashMap<K, Ways>>);

struct Claim {
    reservation: Reservation,
    bytes: u64,
}

/// One thread's depth-first count.
struct Counter<P: Problem, K> {
    problem: P,
    /// Decides its order of the branches.
    number: usize,
    frames: Vec<Frame<P::Choice, K>>,
    /// The untried choices of all the frames, end to end.
    untried: Vec<P::Choice>,
    total: Ways,
    /// The bytes that its stacks have claimed.
    stack_bytes: u64,
    /// The bytes that it has added to the table and not yet claimed.
    unclaimed: u64,
}

struct Frame<C, K> {
    /// The choice that led here; none at the root.
    taken: Option<C>,
    key: K,
    ways: Ways,
    /// Where its choices start in `untried`.
    start: usize,
}

impl<'a, K: Hash + Eq + Send, F: Sync> Memo<'a, K, F> {
    pub fn new(run: &'a Run, key: F) -> Result<Self, Stop> {
        run.spend(0)?;
        let shards = (0..SHARDS).map(|_| Shard(Mutex::default())).collect();
        let claim = Mutex::new(Claim { reservation: run.reserve(0)?, bytes: 0 });
        Ok(Self { run, key, shards, claim })
    }

    pub fn count<P>(&self, problem: &P) -> Result<BigUint, Stop>
    where
        P: Problem<Choice: Send> + Clone + Send,
        F: Fn(&P) -> K,
    {
        let start = |number| {
            let mut counter = Counter::new(problem.clone(), number);
            self.enter(&mut counter, None);
            counter
        };
        let (mut first, threads, mut slices) = (start(0), self.run.thread_count(), 0);
        while slices < SLICES_ALONE || threads == 1 {
            if let Some(count) = self.count_slice(&mut first)? {
                return Ok(count);
            }
            slices += 1;
        }
        let counters: Vec<_> = std::iter::once(first).chain((1..threads).map(start)).collect();
        let outcome = OnceLock::new();
        self.run.pool()?.scope(|scope| {
            for mut counter in counters {
                let outcome = &outcome;
                scope.spawn(move |_| {
                    while outcome.get().is_none() {
                        if let Some(result) = self.count_slice(&mut counter).transpose() {
                            outcome.get_or_init(|| result);
                        }
                    }
                });
            }
        });
        outcome.into_inner().expect("the threads end only when one has the outcome")
    }

    /// The answers at and below `state`, which lies below a state that has been counted.
    pub fn counted<P: Problem>(&self, state: &P) -> BigUint
    where
        F: Fn(&P) -> K,
    {
        let key = (self.key)(state);
        self.shard(&key).get(&key).map_or_else(|| state.is_answer().into(), Ways::to_big)
    }

    /// Goes on for a slice of nodes, and gives the count if that ends it.
    fn count_slice<P: Problem>(&self, counter: &mut Counter<P, K>) -> Result<Option<BigUint>, Stop>
    where
        F: Fn(&P) -> K,
    {
        let mut nodes = 0;
        for _ in 0..SLICE {
            let Some(frame) = counter.frames.last() else {
                // The count is whole, so a budget that ran out on the last nodes does not matter.
                let _ = self.run.spend(nodes);
                return Ok(Some(counter.total.to_big()));
            };
            if counter.untried.len() == frame.start {
                self.leave(counter);
            } else if let Some(choice) = counter.untried.pop() {
                nodes += 1;
                counter.problem.make(choice.clone());
                self.enter(counter, Some(choice));
            }
        }
        self.run.spend(nodes)?;
        self.claim_memory(counter).map(|()| None)
    }

    /// Opens a frame for the current state, unless its count is plain or known.
    #[inline]
    fn enter<P: Problem>(&self, counter: &mut Counter<P, K>, taken: Option<P::Choice>)
    where
        F: Fn(&P) -> K,
    {
        let key = (self.key)(&counter.problem);
        if let Some(ways) = self.shard(&key).get(&key) {
            return counter.go_back(taken, ways);
        }
        let (start, ways) = (counter.untried.len(), Ways::new(counter.problem.is_answer().into()));
        counter.untried.extend(counter.problem.choices());
        let choices = &mut counter.untried[start..];
        if choices.is_empty() {
            return counter.go_back(taken, &ways);
        }
        if counter.number > 0 {
            let turn = FxBuildHasher.hash_one((counter.number, &key)) >> 32;
            choices.rotate_left(turn as usize % choices.len());
        }
        counter.frames.push(Frame { taken, key, ways, start });
    }

    fn leave<P: Problem>(&self, counter: &mut Counter<P, K>) {
        let Some(Frame { taken, key, ways, .. }) = counter.frames.pop() else { return };
        counter.go_back(taken, &ways);
        // A table is between seven sixteenths and seven eighths full.
        let bytes = (size_of::<(K, Ways)>() as u64 + 1) * 16 / 7 + ways.heap_bytes();
        if self.shard(&key).insert(key, ways).is_none() {
            counter.unclaimed += bytes;
        }
    }

    fn shard(&self, key: &K) -> MutexGuard<'_, FxHashMap<K, Ways>> {
        // The table uses the hash's top and bottom bits, so the shard takes some from the middle.
        lock(&self.shards[(FxBuildHasher.hash_one(key) >> 40) as usize % SHARDS].0)
    }

    fn claim_memory<P: Problem>(&self, counter: &mut Counter<P, K>) -> Result<(), Stop> {
        let stacks = size_of_val(&counter.frames[..]) + size_of_val(&counter.untried[..]);
        let growth = (2 * stacks as u64).saturating_sub(counter.stack_bytes);
        counter.stack_bytes += growth;
        let claim = &mut *lock(&self.claim);
        claim.bytes += growth + std::mem::take(&mut counter.unclaimed);
        claim.reservation.resize(claim.bytes)
    }
}

impl<P: Problem, K> Counter<P, K> {
    fn new(problem: P, number: usize) -> Self {
        let (frames, untried) = (Vec::new(), Vec::new());
        Self { problem, number, frames, untried, total: Ways::new(0), stack_bytes: 0, unclaimed: 0 }
    }

    /// Leaves the current state, whose count is `ways`, for its parent.
    #[inline]
    fn go_back(&mut self, taken: Option<P::Choice>, ways: &Ways) {
        self.frames.last_mut().map_or(&mut self.total, |parent| &mut parent.ways).add(ways);
        if let Some(choice) = taken {
            self.problem.undo(choice);
        }
    }
}
