//! Cutting a tree among shards that never talk to each other. A cut depends only on the tree.
//!
//! Every shard walks the same top of the tree and deals the branches below it out in turn, keeping
//! its own. Each class of [size](Tree::size) is dealt separately, so that all get a like mix.

use num_bigint::BigUint;

use super::{Cursor, Level, Memo, Probes, Table, Task, Tree, by_key};
use crate::search::run::{Fingerprint, Reservation, Shard, Threshold};
use crate::search::sort::SharedSort;
use crate::search::{Run, Stop};

const PROBES: usize = 16;

/// More pieces even out better, but every shard pays for cutting them all. So a shard has a piece for
/// every `SMALL_PIECE` nodes up to `FAIR_PIECES`, and more only if a piece is left `LARGE_PIECE`
/// nodes for each shard there is.
const SMALL_PIECE: f64 = 800.0;
const FAIR_PIECES: f64 = 128.0;
const LARGE_PIECE: f64 = 200.0;
const PIECES_PER_SHARD: Threshold<(f64, f64)> =
    Threshold { full: (4.0, 4096.0), miniature: (2.0, 4.0) };
const MAX_PIECES: f64 = 4e6;

/// A tree with the probes that say where to cut it.
pub(crate) struct Cutter<T> {
    cursor: Cursor<T>,
    /// The nodes of the whole tree, roughly.
    pub nodes: f64,
    /// Sizes, highest first, with the pieces gained by cutting below each.
    gains: Vec<(u32, f64)>,
}

impl<T: Tree> Cutter<T> {
    pub fn new(tree: T, mut probes: Probes, run: &Run) -> Result<Self, Stop> {
        let (mut cursor, mut gains) = (Cursor::new(tree), Vec::new());
        for _ in 0..PROBES {
            let (mut above, mut pieces) = (u32::MAX, 0.0);
            probes.follow(&mut cursor, 1e4 * MAX_PIECES, |size, width| {
                gains.push((above, (width - pieces) / PROBES as f64));
                (above, pieces) = (size, width);
            });
        }
        gains.shared_sort_by_key(|&(size, _)| std::cmp::Reverse(size));
        let mut nodes = probes.nodes();
        if probes.are_shallow() {
            nodes = nodes.max(probes.beam(&mut cursor, PROBES, run)?.0);
        }
        Ok(Self { cursor, nodes, gains })
    }

    /// The nodes by a beam, which a lopsided tree misleads less than it does the probes.
    pub fn nodes_by_a_beam(&mut self, run: &Run) -> Result<f64, Stop> {
        Ok(Probes::new(0).beam(&mut self.cursor, PROBES, run)?.0)
    }

    /// The size at which the top of the tree ends, and the pieces it should then have.
    fn threshold(&self, shards: f64, run: &Run) -> (u32, f64) {
        let (fewest, most) = PIECES_PER_SHARD.at(run.scale());
        let nodes = self.nodes / shards;
        let fair = (nodes / SMALL_PIECE).min(FAIR_PIECES);
        let each = fair.max(nodes / (LARGE_PIECE * shards)).clamp(fewest, most);
        let (wanted, mut pieces) = ((each * shards).min(MAX_PIECES), 0.0);
        let enough = self.gains.iter().find(|(_, gain)| {
            pieces += gain;
            pieces >= wanted
        });
        (enough.map_or(0, |(size, _)| size.saturating_sub(1)), wanted)
    }

    /// The tasks of `shard`, a name for the whole cut, and the claim on the tasks' memory.
    ///
    /// With `alone`, an answer in the top is dealt by itself and shown to that. Without, it is dealt
    /// with all that lies below it, which suits a tree whose answers have little below them.
    pub fn cut(
        mut self,
        shard: Shard,
        run: &Run,
        mut alone: Option<&mut dyn FnMut(&T)>,
    ) -> Result<(Vec<Task>, Fingerprint, Reservation), Stop> {
        let (threshold, pieces) = self.threshold(shard.count.into(), run);
        let cursor = &mut self.cursor;
        // However wrong the probes were, the top is not walked for ever.
        let mut nodes_left = 8 * pieces as u64;
        let (mut tasks, mut dealt) = (Vec::new(), [0u64; 256]);
        // A wide tree has far more pieces than were wanted.
        let (mut memory, mut bytes) = (run.reserve(0)?, 0);
        let mut keep = |stack: &[Level]| {
            bytes += 2 * size_of::<Task>() + size_of_val(stack);
            memory.grow_for_problem(bytes)?;
            tasks.push(Task::only_the_last_branch_taken(stack));
            Ok::<(), Stop>(())
        };
        let mut is_mine = |size: u32| {
            let class = ((size as f32).to_bits() >> 20) as usize % 256;
            dealt[class] += 1;
            (dealt[class] + 37 * class as u64) % u64::from(shard.count) == u64::from(shard.index)
        };
        cursor.seek(&[]);
        let mut levels = vec![Level::whole(1)];
        while let Some(level) = levels.last_mut() {
            if level.next == level.end {
                levels.pop();
                cursor.seek(&levels[..levels.len().saturating_sub(1)]);
                continue;
            }
            cursor.descend(level.next);
            level.next += 1;
            let (size, mut branches) = (cursor.size(), cursor.tree.branches());
            nodes_left = nodes_left.saturating_sub(1);
            if nodes_left.is_multiple_of(64) {
                run.check()?;
            }
            match (cursor.tree.is_answer(), &mut alone) {
                (true, Some(alone)) if is_mine(0) => alone(&cursor.tree),
                (true, None) => {
                    is_mine(size).then(|| keep(&levels)).transpose()?;
                    branches = 0;
                }
                _ => {}
            }
            if branches > 0 && size > threshold && nodes_left > 0 {
                levels.push(Level::whole(branches));
                continue;
            }
            for branch in (0..branches).filter(|_| is_mine(size)) {
                keep(&[&levels[..], &[Level::taking(branch, branches)]].concat())?;
            }
            cursor.ascend();
        }
        Ok((tasks, Fingerprint::new("walk 1").number(threshold.into()).numbers(dealt), memory))
    }
}

/// The nodes of the first depth that has some thousands, in order, and the answers above them.
const OPENINGS: Threshold<usize> = Threshold { full: 4096, miniature: 10 };
const DEEPEST_OPENING: usize = 12;
/// Below the first depth, a dense graph stops short of more. A board, with eight ways on, never has to.
const MOST_OPENINGS: usize = 8 * OPENINGS.full;

/// The shard's even stretch of the openings. Neighbours share keys, so a memo gains by this cut.
pub(super) fn stretch_of_openings(tree: impl Tree, shard: Shard, run: &Run) -> Vec<Task> {
    let stacks = openings(&mut Cursor::new(tree), shard, run);
    stacks.iter().map(|stack| Task::only_the_last_branch_taken(stack)).collect()
}

/// The shard's part of a count by the plainest walk there is: on one thread, with only the tree's own keys.
pub(crate) fn count_plainly(tree: &mut dyn Tree, shard: Shard, run: &Run) -> Result<BigUint, Stop> {
    let table = Table::for_keys_of(tree, true, run)?;
    let (mut cursor, mut count) = (Cursor::new(Borrowed(tree)), BigUint::ZERO);
    let stacks = if shard == Shard::WHOLE {
        vec![vec![Level::taking(0, 1)]]
    } else {
        openings(&mut cursor, shard, run)
    };
    for stack in stacks {
        cursor.seek(&stack);
        count += Memo::new(&table).count(cursor.tree.0, &by_key, u64::MAX, run)?.0.to_big();
    }
    Ok(count)
}

struct Borrowed<'a>(&'a mut dyn Tree);

impl Tree for Borrowed<'_> {
    fn branches(&mut self) -> usize {
        self.0.branches()
    }

    fn descend(&mut self, branch: usize) {
        self.0.descend(branch);
    }

    fn ascend(&mut self) {
        self.0.ascend();
    }

    fn is_answer(&self) -> bool {
        self.0.is_answer()
    }
}

fn openings(cursor: &mut Cursor<impl Tree>, shard: Shard, run: &Run) -> Vec<Vec<Level>> {
    let mut openings = vec![vec![Level::taking(0, 1)]];
    for depth in 0..DEEPEST_OPENING {
        if openings.len() >= OPENINGS.at(run.scale()) {
            break;
        }
        let below = |stack: &Vec<Level>| {
            cursor.seek(stack);
            if cursor.tree.is_answer() { 1 } else { cursor.tree.branches() }
        };
        if depth > 0 && openings.iter().map(below).sum::<usize>() > MOST_OPENINGS {
            break;
        }
        for stack in std::mem::take(&mut openings) {
            cursor.seek(&stack);
            if cursor.tree.is_answer() {
                openings.push(stack);
                continue;
            }
            let branches = cursor.tree.branches();
            let longer = |branch| [&stack[..], &[Level::taking(branch, branches)]].concat();
            openings.extend((0..branches).map(longer));
        }
    }
    let stretch = shard.stretch(openings.len() as u64);
    openings.drain(stretch.start as usize..stretch.end as usize).collect()
}
