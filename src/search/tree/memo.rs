//! Searching below only one node of each key.
//!
//! Invariant: an entry of the table is the whole count at and below a node of its key. So a node
//! that was open when a dive stopped gets none, until it is met again with its branches known.

use std::hash::{BuildHasher, Hash};
use std::sync::{Mutex, MutexGuard};

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Level, NODE_WORK, Tally, Tree};
use crate::search::run::Reservation;
use crate::search::{Count, Run, Stop, lock};

/// How to know the count at and below a node.
pub(crate) enum Lookup<K> {
    Known(u64),
    Key(K),
    /// By searching, every time.
    Search,
}

/// The lookup by a tree's own [key](Tree::key).
pub(crate) fn by_key<T: Tree + ?Sized>(tree: &T) -> Lookup<Vec<u64>> {
    tree.key().map_or(Lookup::Search, Lookup::Key)
}

/// The counts by key, which threads share.
pub(crate) struct Table<K> {
    parts: Vec<Part<K>>,
    claim: Mutex<Reservation>,
    /// The bytes that a key holds outside itself.
    key_bytes: u64,
    /// Whether to forget everything, rather than stop, when memory runs short.
    pub(super) is_cache: bool,
}

/// Aligned so that two locks share no cache line.
#[repr(align(128))]
struct Part<K>(Mutex<FxHashMap<K, Count>>);

impl Table<Vec<u64>> {
    pub fn for_keys_of(tree: &dyn Tree, is_cache: bool, run: &Run) -> Result<Self, Stop> {
        Self::new(64 + 8 * tree.key().map_or(0, |key| key.len() as u64), is_cache, run)
    }
}

impl<K: Hash + Eq> Table<K> {
    const PARTS: usize = 64;

    pub fn new(key_bytes: u64, is_cache: bool, run: &Run) -> Result<Self, Stop> {
        let parts = (0..Self::PARTS).map(|_| Part(Mutex::default())).collect();
        Ok(Self { parts, claim: Mutex::new(run.reserve(0)?), key_bytes, is_cache })
    }

    fn part(&self, key: &K) -> MutexGuard<'_, FxHashMap<K, Count>> {
        // Mixed again, since a map uses the hash's good bits, and the others ignore much of the key.
        let mixed = FxBuildHasher.hash_one(FxBuildHasher.hash_one(key));
        lock(&self.parts[(mixed >> 20) as usize % Self::PARTS].0)
    }

    fn claim(&self, more: u64) -> Result<(), Stop> {
        let mut claim = lock(&self.claim);
        let bytes = claim.bytes() + more;
        if !self.is_cache {
            return claim.resize(bytes);
        }
        if !claim.resize_if_spare(bytes) {
            self.parts.iter().for_each(|part| *lock(&part.0) = FxHashMap::default());
            claim.release(u64::MAX);
        }
        Ok(())
    }
}

/// One thread's count of a subtree. It can be left and taken up again at any node.
pub(crate) struct Memo<'t, K> {
    table: &'t Table<K>,
    /// The open nodes. The tree is at the last of them.
    frames: Vec<Frame<K>>,
    /// The count of the subtree, once no node is open.
    total: Count,
    /// The bytes added to the table and not yet claimed.
    unclaimed: u64,
    /// The nanoseconds of the last search, reckoned from steps.
    work: u64,
}

struct Frame<K> {
    key: Option<K>,
    /// At and below it, up to its next branch.
    count: Count,
    next: usize,
    branches: usize,
}

impl<'t, K: Hash + Eq> Memo<'t, K> {
    pub fn new(table: &'t Table<K>) -> Self {
        Self { table, frames: Vec::new(), total: Count::default(), unclaimed: 0, work: 0 }
    }

    /// The answers at and below the tree's node, by at most `limit` nodes; the nodes it met; and
    /// whether those were all. If so, the tree is where it was.
    pub fn count<T: Tree + ?Sized>(
        &mut self,
        tree: &mut T,
        lookup: &impl Fn(&T) -> Lookup<K>,
        limit: u64,
        run: &Run,
    ) -> Result<(Count, u64, bool), Stop> {
        const BETWEEN_LOOKS: u64 = 2048;
        let mut nodes = u64::from(self.enter(tree, lookup, false));
        let mut stack = run.reserve(0)?;
        while !self.frames.is_empty() {
            let more = self.search(tree, lookup, (limit - nodes).min(BETWEEN_LOOKS), false);
            run.spend(more)?;
            tree.settle(run)?;
            self.claim()?;
            let frame = size_of::<Frame<K>>() + self.table.key_bytes as usize;
            stack.grow_for_problem(2 * self.frames.len() * frame)?;
            nodes += more;
            if nodes == limit {
                break;
            }
        }
        let is_whole = self.frames.is_empty();
        self.abandon(&mut Vec::new());
        Ok((self.take_total(), nodes, is_whole))
    }

    /// A [dive](Tree::dive) of at most `limit` nodes, whose answers go to the total. With `is_shy`
    /// it stops before any answer.
    pub fn dive<T: Tree>(
        &mut self,
        tree: &mut T,
        lookup: &impl Fn(&T) -> Lookup<K>,
        limit: u64,
        is_shy: bool,
        levels: &mut Vec<Level>,
    ) -> Option<Tally> {
        let (nodes, work) = (self.enter(tree, lookup, is_shy).then_some(1)?, tree.work());
        let nodes = nodes + self.search(tree, lookup, limit, is_shy);
        self.abandon(levels);
        Some(Tally { answers: 0, nodes, work: work + self.work })
    }

    pub fn take_total(&mut self) -> Count {
        std::mem::take(&mut self.total)
    }

    pub fn claim(&mut self) -> Result<(), Stop> {
        self.table.claim(std::mem::take(&mut self.unclaimed))
    }

    /// Hands the open nodes over to `levels`, and their counts so far to the total.
    fn abandon(&mut self, levels: &mut Vec<Level>) {
        for Frame { count, next, branches, .. } in self.frames.drain(..) {
            self.total += &count;
            levels.push(Level { next, ..Level::whole(branches) });
        }
    }

    /// Goes on until no node is open, or it has met `limit`, or fewer that are very dear. Returns how
    /// many it met.
    fn search<T: Tree + ?Sized>(
        &mut self,
        tree: &mut T,
        lookup: &impl Fn(&T) -> Lookup<K>,
        limit: u64,
        is_shy: bool,
    ) -> u64 {
        let (mut nodes, patience) = (0, limit.saturating_mul(16 * NODE_WORK));
        self.work = 0;
        while let (open, Some(frame)) = (self.frames.len(), self.frames.last_mut()) {
            if frame.next == frame.branches {
                self.leave();
                if open > 1 {
                    tree.ascend();
                }
                continue;
            }
            if nodes == limit || self.work > patience {
                break;
            }
            tree.descend(frame.next);
            self.work += tree.work();
            let is_entered = self.enter(tree, lookup, is_shy);
            if self.frames.len() == open {
                tree.ascend();
            }
            if !is_entered {
                break;
            }
            self.frames[open - 1].next += 1;
            nodes += 1;
        }
        nodes
    }

    /// Opens the tree's node, unless its count is plain or known. Does nothing, and says so, if it
    /// `is_shy` and knows of an answer here.
    #[inline]
    fn enter<T: Tree + ?Sized>(
        &mut self,
        tree: &mut T,
        lookup: &impl Fn(&T) -> Lookup<K>,
        is_shy: bool,
    ) -> bool {
        let table = self.table;
        let key = match lookup(tree) {
            Lookup::Known(count) => return self.add(&count.into(), is_shy),
            Lookup::Key(key) => {
                if let Some(count) = table.part(&key).get(&key) {
                    return self.add(count, is_shy);
                }
                Some(key)
            }
            Lookup::Search => None,
        };
        let count = u64::from(tree.is_answer()).into();
        match tree.branches() {
            0 => self.add(&count, is_shy),
            _ if is_shy && tree.is_answer() => false,
            branches => {
                self.frames.push(Frame { key, count, next: 0, branches });
                true
            }
        }
    }

    #[inline]
    fn add(&mut self, count: &Count, is_shy: bool) -> bool {
        if is_shy && count.word() != Some(0) {
            return false;
        }
        *self.frames.last_mut().map_or(&mut self.total, |parent| &mut parent.count) += count;
        true
    }

    fn leave(&mut self) {
        let Some(Frame { key, count, .. }) = self.frames.pop() else { return };
        self.add(&count, false);
        // A map is between seven sixteenths and seven eighths full.
        let bytes = (size_of::<(K, Count)>() as u64 + 1) * 16 / 7 + count.heap_bytes();
        if key.is_some_and(|key| self.table.part(&key).insert(key, count).is_none()) {
            self.unclaimed += bytes + self.table.key_bytes;
        }
    }
}
