//! The size of a walk's tree, from a few random paths down it.

use super::Walk;
use super::cursor::Cursor;
use super::task::Level;
use crate::search::{Random, Run, Stop};

/// A tree of more nodes is never walked, however many more.
pub(super) const ENDLESS: f64 = 1e24;

/// The nanoseconds after which a probe of a deep tree makes do with the depths it has reached.
const LONGEST_ABREAST: f64 = 2e8;

/// Knuth's estimate: the mean of the products of the branches along each path.
pub(super) struct Dives {
    random: Random,
    options: usize,
    count: u32,
    /// The dives that died with many options still live.
    shallow: u32,
    /// The sum of their estimates.
    nodes: f64,
}

impl Dives {
    pub fn new(walk: &Walk) -> Self {
        let options = walk.rules.option_count();
        Self { random: Random::new(0), options, count: 0, shallow: 0, nodes: 0.0 }
    }

    /// Follows one more path, and returns the work that took. It stops past `most` nodes. `pass` is
    /// told each node's live options and the width below it.
    pub fn dive(&mut self, cursor: &mut Cursor, most: f64, pass: &mut dyn FnMut(u32, f64)) -> f64 {
        cursor.seek(&[]);
        let (mut branches, mut width, mut nodes, mut work, mut live) = (1, 1.0, 0.0, 0.0, 0);
        while branches > 0 && nodes < most {
            width *= f64::from(branches);
            nodes += width;
            let node = cursor.descend(self.random.below(branches.into()) as u32);
            branches = node.branches;
            live = if branches > 0 { node.live } else { live };
            pass(node.live, width * f64::from(branches));
            work += f64::from(node.work);
        }
        self.count += 1;
        self.shallow += u32::from(branches == 0 && live as usize > self.options / 3 + 16);
        self.nodes += nodes;
        work
    }

    pub fn nodes(&self) -> f64 {
        self.nodes / f64::from(self.count.max(1))
    }

    /// Whether most of them died too young to say anything of what lies deeper.
    pub fn are_shallow(&self) -> bool {
        2 * self.shallow > self.count
    }

    /// The nodes by a probe that follows `width` of each depth, so that a dead end does not end it; and
    /// the work that it took.
    pub fn abreast(
        &mut self,
        cursor: &mut Cursor,
        width: usize,
        run: &Run,
    ) -> Result<(f64, f64), Stop> {
        let mut parents = vec![vec![Level::whole(1)]];
        let (mut weight, mut nodes, mut spent) = (1.0, 0.0, 0.0);
        while !parents.is_empty() && nodes < ENDLESS && spent < LONGEST_ABREAST {
            run.check()?;
            let branches = |path: &Vec<Level>| path[path.len() - 1].branches as usize;
            let children: usize = parents.iter().map(branches).sum();
            let kept = children.min(width);
            weight *= children as f64 / kept as f64;
            nodes += weight * kept as f64;
            let offset = self.random.below(children as u64) as usize;
            let mut picks = (0..kept).map(|pick| (pick * children + offset) / kept).peekable();
            let mut before = 0;
            for mut path in std::mem::take(&mut parents) {
                let (depth, end) = (path.len() - 1, before + branches(&path));
                while let Some(pick) = picks.next_if(|&pick| pick < end) {
                    path[depth].next = (pick - before) as u32 + 1;
                    spent += cursor.seek(&path[..depth]) as f64;
                    let node = cursor.descend(path[depth].next - 1);
                    // Comparing and copying the path counts too, in a deep tree.
                    spent += f64::from(node.work) + depth as f64;
                    if node.branches > 0 {
                        parents.push([&path[..], &[Level::whole(node.branches)]].concat());
                    }
                }
                before = end;
            }
        }
        Ok((nodes, spent))
    }
}
