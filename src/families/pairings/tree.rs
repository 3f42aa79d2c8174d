//! The textbook search: the lowest unpaired vertex picks a partner, or any vertex does.

use super::{Pair, Pairings};
use crate::search::{Order, Picture, Tree};

pub(super) struct PairTree<'a> {
    family: &'a Pairings,
    order: Order,
    pairs: Vec<Pair>,
    is_paired: Vec<bool>,
    open: Vec<Pair>,
}

impl<'a> PairTree<'a> {
    pub fn new(family: &'a Pairings, order: Order) -> Self {
        Self {
            family,
            order,
            pairs: Vec::new(),
            is_paired: vec![false; family.graph.len()],
            open: Vec::new(),
        }
    }

    fn unpaired(&self) -> impl Iterator<Item = u32> {
        let first =
            self.pairs.last().filter(|_| self.order == Order::Canonical).map_or(0, |last| last[0]);
        (first..self.family.graph.len() as u32).filter(|&vertex| !self.is_paired[vertex as usize])
    }

    fn set_paired(&mut self, pair: Pair, is_paired: bool) {
        pair.into_iter().for_each(|vertex| self.is_paired[vertex as usize] = is_paired);
    }
}

impl Tree for PairTree<'_> {
    fn branches(&mut self) -> usize {
        let mut open = std::mem::take(&mut self.open);
        open.clear();
        for vertex in
            self.unpaired().take(if self.order == Order::Canonical { 1 } else { usize::MAX })
        {
            let neighbours = self.family.graph.neighbours(vertex).iter();
            let free = neighbours
                .filter(|&&neighbour| neighbour > vertex && !self.is_paired[neighbour as usize]);
            open.extend(free.map(|&neighbour| [vertex, neighbour]));
        }
        self.open = open;
        self.open.len()
    }

    fn descend(&mut self, branch: usize) {
        self.pairs.push(self.open[branch]);
        self.set_paired(self.open[branch], true);
    }

    fn ascend(&mut self) {
        if let Some(pair) = self.pairs.pop() {
            self.set_paired(pair, false);
        }
    }

    fn is_answer(&self) -> bool {
        2 * self.pairs.len() == self.family.graph.len()
    }

    fn last_choice(&self) -> String {
        let names = self.pairs.last().map(|pair| pair.map(|vertex| self.family.graph.name(vertex)));
        names.map(|[a, b]| format!("pair {a} with {b}")).unwrap_or_default()
    }

    fn dead_end(&self) -> String {
        let loner = self.unpaired().next().map(|vertex| self.family.graph.name(vertex));
        format!("nobody is left for {}", loner.unwrap_or_default())
    }

    fn picture(&self) -> Picture {
        self.family.picture(&self.pairs)
    }

    fn key(&self) -> Option<Vec<u64>> {
        let word = |vertices: &[bool]| {
            vertices.iter().fold(0, |word, &is_paired| 2 * word + u64::from(is_paired))
        };
        Some(self.is_paired.chunks(64).map(word).collect())
    }
}
