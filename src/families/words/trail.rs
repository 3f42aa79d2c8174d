//! A path in the making, and the keys under which its completions are counted once.
//!
//! Invariant: two paths with the same `Key` have the same completions.

use super::spelling::Spelling;
use crate::search::tree::{Lookup, Table};
use crate::search::{Problem, ProblemTree, Run, Stop, ones};

#[derive(PartialEq, Eq, Hash)]
pub(super) enum Key {
    /// The letters left, the slots open next, and all the slots that can still be reached. With
    /// reuse, the letters spelled and the last slot.
    Small(u32, u64, u64),
    /// The length, the last slot, and the used slots that are still in the way.
    Large(Box<[u32]>),
}

/// What all the trails of one word share.
pub(super) struct Trails<'a> {
    spelling: &'a Spelling<'a>,
    reuse: bool,
    lacks_letters: bool,
    /// On a small board, the successors of each byte's worth of slots.
    spread: Vec<[u64; 256]>,
    /// On a large board, the last position at which each slot is live.
    last_live: Vec<usize>,
}

impl<'a> Trails<'a> {
    pub fn new(spelling: &'a Spelling<'a>, reuse: bool) -> Self {
        let (board, slots) = (spelling.board, spelling.board.letters.len());
        let (mut spread, mut last_live) = (Vec::new(), Vec::new());
        if !reuse && spelling.masks().is_some() {
            spread.resize(slots.div_ceil(8), [0; 256]);
            for slot in 0..slots {
                let next = board.successors(slot).fold(0, |mask, next| mask | 1 << next);
                let (without, with) = spread[slot / 8].split_at_mut(1 << (slot % 8));
                with.iter_mut().zip(without).for_each(|(with, without)| *with = *without | next);
            }
        } else if !reuse {
            last_live.resize(slots, 0);
            for position in 0..spelling.word.len() {
                spelling.live_slots(position).for_each(|slot| last_live[slot] = position);
            }
        }
        Self {
            spelling,
            reuse,
            lacks_letters: !reuse && spelling.lacks_letters(),
            spread,
            last_live,
        }
    }

    pub fn start(&self) -> Trail<'_> {
        Trail {
            of: self,
            path: Vec::new(),
            used: vec![0; self.spelling.board.letters.len().div_ceil(64)],
        }
    }

    /// Without reuse there may be any number of keys, so the table forgets when memory runs short.
    pub fn table(&self, run: &Run) -> Result<Table<Key>, Stop> {
        let key_bytes =
            if self.last_live.is_empty() { 0 } else { 32 + 4 * self.spelling.word.len() };
        Table::new(key_bytes as u64, !self.reuse, run)
    }
}

#[derive(Clone)]
pub(super) struct Trail<'a> {
    of: &'a Trails<'a>,
    path: Vec<usize>,
    /// A bit for each slot on the path, unless slots may be reused.
    used: Vec<u64>,
}

impl Problem for Trail<'_> {
    type Choice = usize;

    #[inline]
    fn choices(&self) -> impl Iterator<Item = usize> {
        let slots = self.of.spelling.next_slots(self.path.len(), self.path.last().copied());
        slots.filter(|slot| self.used[slot / 64] >> (slot % 64) & 1 == 0 && !self.of.lacks_letters)
    }

    #[inline]
    fn make(&mut self, slot: usize) {
        self.path.push(slot);
        self.used[slot / 64] |= u64::from(!self.of.reuse) << (slot % 64);
    }

    #[inline]
    fn undo(&mut self, slot: usize) {
        self.path.pop();
        self.used[slot / 64] &= !(1 << (slot % 64));
    }

    #[inline]
    fn is_answer(&self) -> bool {
        self.path.len() == self.of.spelling.word.len()
    }
}

#[inline]
pub(super) fn lookup(tree: &ProblemTree<Trail>) -> Lookup<Key> {
    let (trail, length) = (tree.problem(), tree.path().len());
    let Trails { spelling, reuse, .. } = trail.of;
    match (trail.path.last(), spelling.masks()) {
        _ if trail.is_answer() => Lookup::Known(1),
        (None, _) => Lookup::Search,
        (Some(&last), _) if *reuse => Lookup::Key(Key::Small(length as u32, last as u64, 0)),
        (Some(&last), Some(live)) => trail.flood(last, &live[length..]),
        (Some(_), None) if length + 2 >= spelling.word.len() => Lookup::Search,
        (Some(&last), None) => Lookup::Key(trail.obstacles(last)),
    }
}

impl Trail<'_> {
    /// Floods the free slots that spell the rest of the word, and counts the ways if that is easy.
    fn flood(&self, last: usize, live: &[u64]) -> Lookup<Key> {
        let step = |from: u64, live: u64| {
            let bytes = self.of.spread.iter().zip(from.to_le_bytes());
            bytes.fold(0, |to, (spread, byte)| to | spread[usize::from(byte)])
                & live
                & !self.used[0]
        };
        let first = step(1 << last, live[0]);
        match *live {
            [_] => return Lookup::Known(first.count_ones().into()),
            [_, end] => {
                let ends = ones(first).map(|slot| u64::from(step(1 << slot, end).count_ones()));
                return Lookup::Known(ends.sum());
            }
            _ => {}
        }
        let (mut front, mut reached) = (first, first);
        for &live in &live[1..] {
            front = step(front, live);
            reached |= front;
        }
        if front == 0 || (reached.count_ones() as usize) < live.len() {
            return Lookup::Known(0);
        }
        Lookup::Key(Key::Small(live.len() as u32, first, reached))
    }

    fn obstacles(&self, last: usize) -> Key {
        let (board, length) = (self.of.spelling.board, self.path.len());
        let [row, column] = board.place(board.cell(last));
        let is_in_the_way = |slot: &&usize| {
            let [far_row, far_column] = board.place(board.cell(**slot));
            let distance = row.abs_diff(far_row).max(column.abs_diff(far_column));
            length - 1 + distance <= self.of.last_live[**slot]
        };
        let obstacles = self.path[..length - 1].iter().filter(is_in_the_way);
        let mut key: Box<[u32]> =
            [length, last].iter().chain(obstacles).map(|&part| part as u32).collect();
        key[2..].sort_unstable();
        Key::Large(key)
    }
}
