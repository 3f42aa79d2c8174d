//! The textbook search: the lowest unpaired vertex picks a partner, or any vertex does.

use super::{Pair, Pairings};
use crate::search::{Order, Picture, Problem};

pub(super) struct Partial<'a> {
    family: &'a Pairings,
    order: Order,
    pairs: Vec<Pair>,
    is_paired: Vec<bool>,
}

impl<'a> Partial<'a> {
    pub fn new(family: &'a Pairings, order: Order) -> Self {
        Self { family, order, pairs: Vec::new(), is_paired: vec![false; family.graph.len()] }
    }

    fn unpaired(&self) -> impl Iterator<Item = u32> {
        let first =
            self.pairs.last().filter(|_| self.order == Order::Canonical).map_or(0, |last| last[0]);
        (first..self.family.graph.len() as u32).filter(|&vertex| !self.is_paired[vertex as usize])
    }

    pub fn first_unpaired(&self) -> Option<usize> {
        self.unpaired().next().map(|vertex| vertex as usize)
    }

    fn set_paired(&mut self, pair: Pair, is_paired: bool) {
        pair.into_iter().for_each(|vertex| self.is_paired[vertex as usize] = is_paired);
    }

    pub fn key(&self) -> Vec<u64> {
        let word = |paired: &[bool]| paired.iter().fold(0, |word, &bit| word << 1 | u64::from(bit));
        self.is_paired.chunks(64).map(word).collect()
    }
}

impl Problem for Partial<'_> {
    type Choice = Pair;

    fn choices(&self) -> impl Iterator<Item = Pair> {
        let pairs_of =
            |vertex| self.family.graph.neighbours(vertex).iter().map(move |&to| [vertex, to]);
        let pickers =
            self.unpaired().take(if self.order == Order::Canonical { 1 } else { usize::MAX });
        pickers.flat_map(pairs_of).filter(|&[a, b]| a < b && !self.is_paired[b as usize])
    }

    fn make(&mut self, pair: Pair) {
        self.pairs.push(pair);
        self.set_paired(pair, true);
    }

    fn undo(&mut self, pair: Pair) {
        self.pairs.pop();
        self.set_paired(pair, false);
    }

    fn is_answer(&self) -> bool {
        2 * self.pairs.len() == self.family.graph.len()
    }

    fn describe(&self, &[a, b]: &Pair) -> String {
        format!("pair {} with {}", self.family.graph.name(a), self.family.graph.name(b))
    }

    fn dead_end(&self) -> String {
        let loner = self.unpaired().next().map(|vertex| self.family.graph.name(vertex));
        format!("nobody is left for {}", loner.unwrap_or_default())
    }

    fn picture(&self) -> Option<Picture> {
        Some(self.family.draw(&self.pairs))
    }
}
