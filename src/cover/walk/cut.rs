//! Cutting the tree among shards that never talk to each other.
//!
//! Every shard walks the same top of the tree and deals the branches below it out in turn, keeping
//! its own. A subtree's size is estimated by its live options, and each class of size is dealt
//! separately, so that all shards get a like mix. The cut depends only on the tree.

use super::cursor::Cursor;
use super::dives::Dives;
use super::task::{Level, Task};
use super::{Start, Tally, Walk};
use crate::search::run::{Fingerprint, Shard};
use crate::search::{Run, Stop};

const DIVES: usize = 16;
const ABREAST: usize = 16;

/// More pieces even out better, but every shard pays for cutting them all. So a shard has a piece for
/// every `SMALL_PIECE` nodes up to `FAIR_PIECES`, and more only if a piece is left `LARGE_PIECE`
/// nodes for each shard there is.
const SMALL_PIECE: f64 = 800.0;
const FAIR_PIECES: f64 = 128.0;
const LARGE_PIECE: f64 = 200.0;
const PIECES_PER_SHARD: (f64, f64) = if cfg!(test) { (2.0, 4.0) } else { (4.0, 4096.0) };
const MAX_PIECES: f64 = 4e6;

/// A walk with the soundings that say where to cut it.
pub(in crate::cover) struct Cutter {
    pub walk: Walk,
    cursor: Cursor,
    /// The nodes of the whole tree, by a few probes.
    pub nodes: f64,
    /// Numbers of live options, highest first, with the pieces gained by cutting below each.
    gains: Vec<(u32, f64)>,
}

impl Cutter {
    pub fn new(walk: Walk, run: &Run) -> Result<Self, Stop> {
        let (mut cursor, mut dives, mut gains) = (walk.cursor(), Dives::new(&walk), Vec::new());
        for _ in 0..DIVES {
            let (mut above, mut pieces) = (u32::MAX, 0.0);
            dives.dive(&mut cursor, 1e4 * MAX_PIECES, &mut |live, width| {
                gains.push((above, (width - pieces) / DIVES as f64));
                (above, pieces) = (live, width);
            });
        }
        gains.sort_by_key(|&(live, _)| std::cmp::Reverse(live));
        let mut nodes = dives.nodes();
        if dives.are_shallow() {
            nodes = nodes.max(dives.abreast(&mut cursor, ABREAST, run)?.0);
        }
        Ok(Self { walk, cursor, nodes, gains })
    }

    /// The live options at which the top of the tree ends, and the pieces it should then have.
    fn threshold(&self, shards: f64) -> (u32, f64) {
        let (fewest, most) = PIECES_PER_SHARD;
        let nodes = self.nodes / shards;
        let fair = (nodes / SMALL_PIECE).min(FAIR_PIECES);
        let each = fair.max(nodes / (LARGE_PIECE * shards)).clamp(fewest, most);
        let (wanted, mut pieces) = ((each * shards).min(MAX_PIECES), 0.0);
        let enough = self.gains.iter().find(|(_, gain)| {
            pieces += gain;
            pieces >= wanted
        });
        (enough.map_or(0, |(live, _)| live.saturating_sub(1)), wanted)
    }

    /// The work of `shard`, and a name for the whole cut.
    pub fn cut(&mut self, shard: Shard, run: &Run) -> Result<(Start, Fingerprint), Stop> {
        let (threshold, pieces) = self.threshold(shard.count.into());
        let cursor = &mut self.cursor;
        // However wrong the dives were, the top is not walked for ever.
        let mut nodes_left = 8 * pieces as u64;
        let (mut tasks, mut dealt) = (Vec::new(), [0u64; 256]);
        let mut deal = |levels: &[Level], live: u32| {
            let class = ((live as f32).to_bits() >> 20) as usize % 256;
            dealt[class] += 1;
            if (dealt[class] + 37 * class as u64) % u64::from(shard.count) == u64::from(shard.index)
            {
                tasks.push(Task::only_the_last_branch_taken(levels));
            }
        };
        cursor.seek(&[]);
        let mut levels = vec![Level::whole(1)];
        while let Some(level) = levels.last_mut() {
            if level.next == level.end {
                levels.pop();
                cursor.seek(&levels[..levels.len().saturating_sub(1)]);
                continue;
            }
            level.next += 1;
            let node = cursor.descend(level.next - 1);
            nodes_left = nodes_left.saturating_sub(1);
            if nodes_left.is_multiple_of(64) {
                run.check()?;
            }
            if node.is_answer() {
                deal(&levels, node.live);
            } else if node.branches > 0 && node.live > threshold && nodes_left > 0 {
                levels.push(Level::whole(node.branches));
                continue;
            } else {
                for next in 1..=node.branches {
                    levels.push(Level { next, ..Level::whole(node.branches) });
                    deal(&levels, node.live);
                    levels.pop();
                }
            }
            cursor.ascend();
        }
        let name = Fingerprint::new("walk 1").number(threshold.into()).numbers(dealt);
        Ok((Start { tally: Tally::default(), rest: tasks }, name))
    }
}
