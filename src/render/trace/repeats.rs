//! The nodes of a page that repeat an earlier one.

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_128;

use crate::search::Tour;

/// The three searches that a comparison shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Search {
    /// An answer repeats one that has the same choices.
    EveryOrder,
    Canonical,
    /// A node repeats one that has the same key, and is not searched again.
    Merged,
}

pub(super) struct Repeats {
    search: Search,
    /// For each node on the path: a hash of its choices or its key, its number, and the answers before it.
    path: Vec<(u128, usize, u64)>,
    /// The first node of each hash, and the answers below it.
    first: FxHashMap<u128, (usize, u64)>,
}

impl Repeats {
    pub fn new(search: Search) -> Self {
        Self { search, path: Vec::new(), first: FxHashMap::default() }
    }

    /// The earlier node that the one just entered repeats.
    pub fn enter(&mut self, tour: &mut Tour, branches: usize, is_answer: bool) -> Option<usize> {
        let hash = match (self.search, self.path.last()) {
            (Search::EveryOrder, Some(&(above, ..))) => {
                above.wrapping_add(xxh3_128(tour.tree.choice_identity().as_bytes()))
            }
            (Search::Merged, _) => xxh3_128(bytemuck::cast_slice(&tour.tree.key()?)),
            _ => 0,
        };
        let node = tour.nodes as usize - 1;
        self.path.push((hash, node, tour.answers));
        match self.search {
            Search::EveryOrder if is_answer => {
                Some(self.first.entry(hash).or_insert((node, 0)).0).filter(|&first| first != node)
            }
            Search::Merged if branches > 0 => self.first.get(&hash).map(|&(first, answers)| {
                tour.pass_over(answers);
                first
            }),
            _ => None,
        }
    }

    pub fn leave(&mut self, tour: &Tour) {
        if let (Some((hash, node, before)), Search::Merged) = (self.path.pop(), self.search) {
            self.first.entry(hash).or_insert((node, tour.answers - before));
        }
    }

    pub fn bytes(&self) -> usize {
        80 * self.first.len()
    }
}
