//! A tree whose nodes have keys. Every subtree's count is then cheap, so it is a ranked set too.

use std::hash::Hash;
use std::io::{self, Read};

use num_bigint::BigUint;

use super::cut::stretch_of_openings;
use super::memo::{Lookup, Memo, Table};
use super::{Cursor, Level, NODE_WORK, SLICE, Start, Tally, Task, Tree, Walk, count, find, list};
use crate::search::run::wire::{ReadWire, nonsense};
use crate::search::run::{Fingerprint, Part, Scale, Shard, Threshold};
use crate::search::{Count, Random, Run, Stop, Verb, Visit, within};

/// Where keys are too many to keep, a count may be out of reach. Then a list steps up to this rank.
const NEAR: Threshold<u64> = Threshold { full: 1 << 24, miniature: 1 };

pub(crate) struct Keyed<'a, W, K, F> {
    walk: &'a W,
    lookup: &'a F,
    table: &'a Table<K>,
    scale: Scale,
}

impl<'a, W: Walk, K: Hash + Eq + Send, F: Fn(&W::Tree) -> Lookup<K> + Sync> Keyed<'a, W, K, F> {
    pub fn new(walk: &'a W, lookup: &'a F, table: &'a Table<K>, run: &Run) -> Self {
        Self { walk, lookup, table, scale: run.scale() }
    }

    /// Every verb. `name` is that of its job in a checkpoint.
    pub fn perform(
        &self,
        name: Fingerprint,
        verb: Verb,
        run: &Run,
        visit: Visit<[W::Choice]>,
    ) -> Result<(), Stop> {
        let openings = |shard| stretch_of_openings(self.walk.tree(), shard, run);
        match verb {
            Verb::Count { shard, part } => {
                let shard = shard.unwrap_or(Shard::WHOLE);
                let job = || name.text("openings").numbers(shard.numbers());
                *part = Part::new(count(self, Start::with(openings(shard)), job, run)?, "openings");
            }
            Verb::List { skip }
                if self.table.is_cache && *skip <= NEAR.at(self.scale).into()
                    || *skip == BigUint::ZERO =>
            {
                within(skip, None, visit, |visit| {
                    list(self, vec![Task::whole_tree()], run, visit)
                })?;
            }
            Verb::List { skip } => {
                let mut ranks = Ranks::new(self, run)?;
                if *skip < ranks.total {
                    let first = Task::only_the_last_branch_taken(&ranks.seek(skip.clone(), run)?);
                    list(self, vec![first.to_the_end()], run, visit)?;
                }
            }
            Verb::ListShard(shard) => list(self, openings(shard), run, visit)?,
            Verb::Find => find(self, run)?.into_iter().for_each(|answer| _ = visit(&answer)),
            Verb::Sample { random, .. } if run.takes_any_answer() => {
                super::verbs::any(self.walk, random, run, visit)?
            }
            Verb::Sample { draws, random } => self.sample(draws, random, run, visit)?,
        }
        Ok(())
    }

    /// Costs one count, and one descent a draw.
    pub fn sample(
        &self,
        draws: u64,
        random: &mut Random,
        run: &Run,
        visit: Visit<[W::Choice]>,
    ) -> Result<(), Stop> {
        let mut ranks = Ranks::new(self, run)?;
        for _ in 0..if ranks.total == BigUint::ZERO { 0 } else { draws } {
            ranks.seek(random.big_below(&ranks.total), run)?;
            if visit(&Vec::from_iter(Self::chosen(&ranks.cursor.tree))).is_break() {
                break;
            }
        }
        Ok(())
    }
}

impl<'a, W, K, F> Walk for Keyed<'a, W, K, F>
where
    W: Walk,
    K: Hash + Eq + Send,
    F: Fn(&W::Tree) -> Lookup<K> + Sync,
{
    type Tree = KeyedTree<'a, W::Tree, K, F>;
    type Choice = W::Choice;
    type Numbering = W::Numbering;

    fn tree(&self) -> Self::Tree {
        let (tree, memo) = (self.walk.tree(), Memo::new(self.table));
        KeyedTree { tree, lookup: self.lookup, memo, dive: SLICE.at(self.scale) / NODE_WORK }
    }

    fn chosen(keyed: &Self::Tree) -> impl Iterator<Item = W::Choice> {
        W::chosen(&keyed.tree)
    }

    fn numbering(keyed: &Self::Tree) -> W::Numbering {
        W::numbering(&keyed.tree)
    }

    fn numbering_bytes(numbering: &W::Numbering) -> usize {
        W::numbering_bytes(numbering)
    }

    fn adopt(keyed: &mut Self::Tree, numbering: W::Numbering, nodes: usize) {
        W::adopt(&mut keyed.tree, numbering, nodes);
    }

    /// It holds the number of openings that are done, and their count.
    fn read_version_1(&self, input: &mut dyn Read, start: Start) -> io::Result<Start> {
        let left = start.tasks.get(input.read_number()? as usize..).ok_or_else(nonsense)?;
        Ok(Start { answers: input.read_big()?.into(), tasks: left.into() })
    }
}

pub(crate) struct KeyedTree<'a, T, K, F> {
    tree: T,
    lookup: &'a F,
    memo: Memo<'a, K>,
    /// The nodes of a dive.
    dive: u64,
}

impl<T: Tree, K: Hash + Eq, F: Fn(&T) -> Lookup<K>> Tree for KeyedTree<'_, T, K, F> {
    fn branches(&mut self) -> usize {
        self.tree.branches()
    }

    fn descend(&mut self, branch: usize) {
        self.tree.descend(branch);
    }

    fn ascend(&mut self) {
        self.tree.ascend();
    }

    fn is_answer(&self) -> bool {
        self.tree.is_answer()
    }

    /// It may always go a few times the depth, so that it can close a long chain of open nodes.
    fn dive(&mut self, most: u64, levels: &mut Vec<Level>) -> Option<Tally> {
        let limit = self.dive.max(4 * levels.len() as u64);
        self.memo.dive(&mut self.tree, self.lookup, limit, most < u64::MAX, levels)
    }

    fn settle(&mut self, run: &Run) -> Result<Count, Stop> {
        self.tree.settle(run)?;
        self.memo.claim().map(|()| self.memo.take_total())
    }
}

/// Goes to the answer of any rank, by the counts of the subtrees on the way.
struct Ranks<'a, T, K, F> {
    cursor: Cursor<KeyedTree<'a, T, K, F>>,
    /// The answers before each branch of the root, which may have millions.
    before: Vec<BigUint>,
    total: BigUint,
}

impl<'a, T: Tree + Send, K: Hash + Eq + Send, F: Fn(&T) -> Lookup<K> + Sync> Ranks<'a, T, K, F> {
    fn new<W: Walk<Tree = T>>(keyed: &Keyed<'a, W, K, F>, run: &Run) -> Result<Self, Stop> {
        // All threads fill the table.
        let total = count(keyed, Start::at_the_root(), || Fingerprint::new(""), &run.unsaved())?;
        let mut ranks = Self { cursor: Cursor::new(keyed.tree()), before: Vec::new(), total };
        ranks.cursor.descend(0);
        let mut before = BigUint::from(ranks.cursor.tree.is_answer());
        for branch in 0..if ranks.total == BigUint::ZERO { 0 } else { ranks.cursor.tree.branches() }
        {
            ranks.before.push(before.clone());
            before += ranks.enter(branch, run)?;
            ranks.cursor.ascend();
        }
        Ok(ranks)
    }

    /// Takes `branch`, and returns the answers at and below it.
    fn enter(&mut self, branch: usize, run: &Run) -> Result<BigUint, Stop> {
        self.cursor.descend(branch);
        let KeyedTree { tree, lookup, memo, .. } = &mut self.cursor.tree;
        Ok(memo.count(tree, lookup, u64::MAX, run)?.0.to_big())
    }

    /// Returns the levels that lead there. The rank must be below the total.
    fn seek(&mut self, mut rank: BigUint, run: &Run) -> Result<Vec<Level>, Stop> {
        let mut stack = vec![Level::taking(0, 1)];
        self.cursor.seek(&stack);
        let Some(branch) = self.before.partition_point(|before| *before <= rank).checked_sub(1)
        else {
            return Ok(stack);
        };
        rank -= &self.before[branch];
        stack.push(Level::taking(branch, self.before.len()));
        self.cursor.descend(branch);
        'down: while !(self.cursor.tree.is_answer() && rank == BigUint::ZERO) {
            rank -= u32::from(self.cursor.tree.is_answer());
            let branches = self.cursor.tree.branches();
            run.spend(branches as u64)?;
            for branch in 0..branches {
                let below = self.enter(branch, run)?;
                if rank < below {
                    stack.push(Level::taking(branch, branches));
                    continue 'down;
                }
                rank -= below;
                self.cursor.ascend();
            }
            let cause = "the key merges states with different futures; `audit` can show which";
            return Err(Stop::Refused(cause.into()));
        }
        Ok(stack)
    }
}
