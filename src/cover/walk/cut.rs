//! Cutting the tree among shards that never talk to each other.
//!
//! Every shard walks the same top of the tree and deals the branches below it out in turn, keeping
//! its own. A subtree's size is estimated by its live options, and each class of size is dealt
//! separately, so that all shards get a like mix. The cut depends only on the tree.

use super::cursor::Cursor;
use super::probe::dive;
use super::task::{Level, Task};
use super::{Start, Tally, Walk};
use crate::search::run::{Fingerprint, Shard};
use crate::search::{Random, Run, Stop};

const DIVES: usize = 24;

/// A shard gets a piece for about this many nodes, within these limits. More pieces even out
/// better, but every shard pays for cutting them all.
const NODES_PER_PIECE: f64 = 1000.0;
const PIECES_PER_SHARD: (f64, f64) = if cfg!(test) { (2.0, 4.0) } else { (128.0, 4096.0) };
const MAX_PIECES: f64 = 4e6;

impl Walk {
    /// The work of `shard`, and a name for the whole cut.
    pub fn cut(&self, shard: Shard, run: &Run) -> Result<(Start, Fingerprint), Stop> {
        let mut cursor = self.cursor();
        let (threshold, pieces) = threshold(&mut cursor, shard.count);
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

/// The live options at which the top of the tree ends, and the pieces it should then have.
fn threshold(cursor: &mut Cursor, shards: u32) -> (u32, f64) {
    let (mut random, mut nodes) = (Random::new(0), 0.0);
    // As the threshold falls below a node's live options, the pieces grow by this much.
    let mut gains = Vec::new();
    for _ in 0..DIVES {
        let (mut above, mut pieces) = (u32::MAX, 0.0);
        let mut record = |live: u32, width: f64| {
            gains.push((above, (width - pieces) / DIVES as f64));
            (above, pieces) = (live, width);
        };
        nodes += dive(cursor, &mut random, 1e4 * MAX_PIECES, &mut record).0 / DIVES as f64;
    }
    let (fewest, most) = PIECES_PER_SHARD;
    let each = (nodes / f64::from(shards) / NODES_PER_PIECE).clamp(fewest, most);
    let wanted = (each * f64::from(shards)).min(MAX_PIECES);
    gains.sort_by_key(|&(live, _)| std::cmp::Reverse(live));
    let mut pieces = 0.0;
    let enough = gains.iter().find(|(_, gain)| {
        pieces += gain;
        pieces >= wanted
    });
    (enough.map_or(0, |(live, _)| live.saturating_sub(1)), wanted)
}
