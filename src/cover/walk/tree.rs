//! A walk one node at a time, for `estimate` and `trace`.

use super::cursor::Cursor;
use super::{Node, Walk};
use crate::cover::{Cover, Engine};
use crate::search::{Picture, Run, Stop, Tree};

/// Gives a cover's items and options their names.
pub(crate) trait Narrator {
    fn item(&self, item: u32) -> String {
        format!("item {item}")
    }

    fn option(&self, option: u32) -> String {
        format!("option {option}")
    }
}

/// Calls them by their numbers.
impl Narrator for () {}

/// The tree that `bits` and `cells` walk, with the nodes that they count.
pub(crate) struct WalkTree<N> {
    walk: Walk,
    cursor: Cursor,
    /// The nodes from the root down, each with the number of options chosen before it.
    nodes: Vec<(Node, usize)>,
    narrator: N,
}

impl<N: Narrator> WalkTree<N> {
    pub fn new(cover: &Cover, narrator: N) -> Result<Self, Stop> {
        Ok(Self::over(Walk::new(cover, Engine::Auto, &Run::new())?, narrator))
    }

    pub(in crate::cover) fn over(walk: Walk, narrator: N) -> Self {
        let mut tree = Self { cursor: walk.cursor(), walk, nodes: Vec::new(), narrator };
        tree.descend(0);
        tree
    }

    fn here(&self) -> &(Node, usize) {
        self.nodes.last().expect("a tree never leaves its root")
    }

    /// The names of `options`, in the cover's order.
    fn names(&self, options: &[u32]) -> Vec<String> {
        let mut options: Vec<u32> = self.walk.originals(options).collect();
        options.sort_unstable();
        options.into_iter().map(|option| self.narrator.option(option)).collect()
    }
}

impl<N: Narrator> Tree for WalkTree<N> {
    fn branches(&mut self) -> usize {
        self.here().0.branches as usize
    }

    fn descend(&mut self, branch: usize) {
        let chosen = self.cursor.chosen().len();
        self.nodes.push((self.cursor.descend(branch as u32), chosen));
    }

    fn ascend(&mut self) {
        self.nodes.pop();
        self.cursor.ascend();
    }

    fn is_answer(&self) -> bool {
        self.here().0.is_answer()
    }

    fn last_choice(&self) -> String {
        let new = &self.cursor.chosen()[self.here().1..];
        let (choice, forced) = new.split_at(new.len().min(1));
        let choice = format!("take {}", self.names(choice).concat());
        if forced.is_empty() {
            return choice;
        }
        format!("{choice}, which forces {}", self.names(forced).join("; "))
    }

    fn dead_end(&self) -> String {
        let item = self.here().0.item;
        let name = self.narrator.item(item);
        match self.walk.rules.bounds[item as usize].low {
            1 => format!("no option is left for {name}"),
            low => format!("too few options are left for {name}, which needs {low}"),
        }
    }

    fn picture(&self) -> Picture {
        Picture::Text(self.names(self.cursor.chosen()).join("\n"))
    }

    fn key(&self) -> Option<Vec<u64>> {
        let rules = &self.walk.rules;
        // Otherwise a node also rules out its earlier siblings' options.
        if rules.has_multiples || rules.has_extras {
            return None;
        }
        let mut key = vec![0; rules.slot_count().div_ceil(64)];
        for &slot in self.cursor.chosen().iter().flat_map(|&option| &rules.rows[option]) {
            key[slot as usize / 64] |= 1 << (slot % 64);
        }
        Some(key)
    }
}
