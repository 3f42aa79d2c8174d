//! A path in the making, and the search that lists or counts its completions.
//!
//! Invariant: two paths with the same `Key` have the same completions. The memo is only a cache,
//! so it is emptied when memory runs short.

use std::ops::ControlFlow;

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::spelling::Spelling;
use crate::families::pace::Pace;
use crate::search::run::Reservation;
use crate::search::{Run, Stop, ones};

#[derive(PartialEq, Eq, Hash)]
enum Key {
    /// The length, the slots open next, and all the slots that can still be reached.
    Small(u32, u64, u64),
    /// The length, the last slot, and the used slots that are still in the way.
    Large(Box<[u32]>),
}

pub(super) struct Trail<'a> {
    spelling: &'a Spelling<'a>,
    reuse: bool,
    lacks_letters: bool,
    path: Vec<usize>,
    /// A bit for each slot on the path, unless slots may be reused.
    used: Vec<u64>,
    /// On a small board, the successors of each byte's worth of slots.
    spread: Vec<[u64; 256]>,
    /// On a large board, the last position at which each slot is live.
    last_live: Vec<usize>,
    memo: FxHashMap<Key, BigUint>,
    memo_claim: Reservation,
    pace: Pace<'a>,
}

impl<'a> Trail<'a> {
    pub fn new(spelling: &'a Spelling<'a>, reuse: bool, run: &'a Run) -> Result<Self, Stop> {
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
        Ok(Self {
            spelling,
            reuse,
            lacks_letters: !reuse && spelling.lacks_letters(),
            path: Vec::new(),
            used: vec![0; slots.div_ceil(64)],
            spread,
            last_live,
            memo: FxHashMap::default(),
            memo_claim: run.reserve(0)?,
            pace: Pace::new(run),
        })
    }

    pub fn path(&self) -> &[usize] {
        &self.path
    }

    pub fn is_complete(&self) -> bool {
        self.path.len() == self.spelling.word.len()
    }

    pub fn push(&mut self, slot: usize) {
        self.path.push(slot);
        self.used[slot / 64] |= u64::from(!self.reuse) << (slot % 64);
    }

    pub fn pop(&mut self) -> Option<usize> {
        self.path.pop().inspect(|slot| self.used[slot / 64] &= !(1 << (slot % 64)))
    }

    /// The first slot from `least` on that may come next.
    pub fn next(&self, least: usize) -> Option<usize> {
        let is_open = |&slot: &usize| {
            slot >= least
                && self.spelling.is_live(self.path.len(), slot)
                && self.used[slot / 64] >> (slot % 64) & 1 == 0
        };
        match self.path.last() {
            _ if self.is_complete() => None,
            Some(&last) => self.spelling.board.successors(last).find(is_open),
            None => (least..self.spelling.board.cells()).find(is_open),
        }
    }

    /// The first whole path, if there is one.
    pub fn find(mut self) -> Result<Option<Vec<usize>>, Stop> {
        Ok(self.list(0, &mut |_| ControlFlow::Break(()))?.is_break().then_some(self.path))
    }

    /// Moves to `path`.
    pub fn follow(&mut self, path: &[usize]) {
        while self.pop().is_some() {}
        path.iter().for_each(|&slot| self.push(slot));
    }

    /// Beginnings of equal length, in order, that every whole path has one of. They are some
    /// thousands if the word is long enough, so that a search can be shared out or resumed.
    pub fn openings(&mut self) -> Vec<Vec<usize>> {
        let mut openings = Vec::from_iter((!self.lacks_letters).then(Vec::new));
        for _ in 0..self.spelling.word.len().min(12) {
            if openings.len() >= if cfg!(test) { 10 } else { 4096 } {
                break;
            }
            for opening in std::mem::take(&mut openings) {
                self.follow(&opening);
                let slots = std::iter::successors(self.next(0), |slot| self.next(slot + 1));
                openings.extend(slots.map(|slot| [&opening[..], &[slot]].concat()));
            }
        }
        openings
    }

    /// Visits, in lexicographic order, every whole path from the present one onwards that shares
    /// its first `fixed` slots.
    pub fn list(
        &mut self,
        fixed: usize,
        visit: &mut dyn FnMut(&[usize]) -> ControlFlow<()>,
    ) -> Result<ControlFlow<()>, Stop> {
        if self.lacks_letters {
            return Ok(ControlFlow::Continue(()));
        }
        // The first `fruitful` slots have led to an answer, so their paths are no dead ends.
        let (mut least, mut fruitful) = (0, self.path.len());
        loop {
            self.pace.spend(1)?;
            if self.is_complete() {
                self.pace.answer(0)?;
                if visit(&self.path).is_break() {
                    return Ok(ControlFlow::Break(()));
                }
                fruitful = self.path.len();
            }
            if let Some(slot) = self.next(least) {
                self.push(slot);
                least = if self.known().is_ok_and(|ways| ways == BigUint::ZERO) {
                    usize::MAX
                } else {
                    0
                };
                continue;
            }
            if self.path.len() > fruitful && least < usize::MAX {
                let key = self.known().err();
                self.remember(key.flatten(), &BigUint::ZERO);
            }
            let Some(last) = (self.path.len() > fixed).then(|| self.pop()).flatten() else {
                return Ok(ControlFlow::Continue(()));
            };
            (least, fruitful) = (last + 1, fruitful.min(self.path.len()));
        }
    }

    /// The completions of the present path. Only for paths that may not reuse a slot.
    pub fn count(&mut self) -> Result<BigUint, Stop> {
        if self.lacks_letters {
            return Ok(BigUint::ZERO);
        }
        let mut open = match self.known() {
            Ok(ways) => return Ok(ways),
            Err(key) => vec![(key, BigUint::ZERO)],
        };
        let mut least = 0;
        loop {
            self.pace.spend(1)?;
            let ways = if let Some(slot) = self.next(least) {
                self.push(slot);
                match self.known() {
                    Ok(ways) => ways,
                    Err(key) => {
                        open.push((key, BigUint::ZERO));
                        least = 0;
                        continue;
                    }
                }
            } else {
                let (key, ways) = open.pop().expect("the path it started from");
                self.remember(key, &ways);
                ways
            };
            let Some((_, sum)) = open.last_mut() else { return Ok(ways) };
            *sum += ways;
            least = self.pop().expect("a slot for each open sum") + 1;
        }
    }

    /// The completions if they are known at once, or else the key to remember them under.
    fn known(&self) -> Result<BigUint, Option<Key>> {
        let key = match (self.path.last(), self.spelling.masks()) {
            _ if self.is_complete() => return Ok(1u32.into()),
            _ if self.reuse => return Err(None),
            (None, _) => return Err(None),
            (Some(&last), Some(live)) => match self.flood(last, &live[self.path.len()..]) {
                ControlFlow::Break(ways) => return Ok(ways.into()),
                ControlFlow::Continue(key) => key,
            },
            (Some(_), None) if self.path.len() + 2 >= self.spelling.word.len() => return Err(None),
            (Some(&last), None) => self.obstacles(last),
        };
        self.memo.get(&key).cloned().ok_or(Some(key))
    }

    /// Floods the free slots that spell the rest of the word, and counts the ways if that is easy.
    fn flood(&self, last: usize, live: &[u64]) -> ControlFlow<u32, Key> {
        let step = |from: u64, live: u64| {
            let bytes = self.spread.iter().zip(from.to_le_bytes());
            bytes.fold(0, |to, (spread, byte)| to | spread[usize::from(byte)])
                & live
                & !self.used[0]
        };
        let first = step(1 << last, live[0]);
        match *live {
            [_] => return ControlFlow::Break(first.count_ones()),
            [_, end] => {
                return ControlFlow::Break(
                    ones(first).map(|slot| step(1 << slot, end).count_ones()).sum(),
                );
            }
            _ => {}
        }
        let (mut front, mut reached) = (first, first);
        for &live in &live[1..] {
            front = step(front, live);
            reached |= front;
        }
        if front == 0 || (reached.count_ones() as usize) < live.len() {
            return ControlFlow::Break(0);
        }
        ControlFlow::Continue(Key::Small(live.len() as u32, first, reached))
    }

    fn obstacles(&self, last: usize) -> Key {
        let (board, length) = (self.spelling.board, self.path.len());
        let [row, column] = board.place(board.cell(last));
        let is_in_the_way = |slot: &&usize| {
            let [far_row, far_column] = board.place(board.cell(**slot));
            let distance = row.abs_diff(far_row).max(column.abs_diff(far_column));
            length - 1 + distance <= self.last_live[**slot]
        };
        let obstacles = self.path[..length - 1].iter().filter(is_in_the_way);
        let mut key: Box<[u32]> =
            [length, last].iter().chain(obstacles).map(|&part| part as u32).collect();
        key[2..].sort_unstable();
        Key::Large(key)
    }

    fn remember(&mut self, key: Option<Key>, ways: &BigUint) {
        let Some(key) = key else { return };
        if self.memo.len() == self.memo.capacity() {
            // The old table and one twice its size stand side by side for a moment.
            let heap = if self.spread.is_empty() { 32 + 4 * self.spelling.word.len() } else { 0 };
            let bytes = self.memo.len() * (4 * size_of::<(Key, BigUint)>() + 2 * heap);
            if self.memo_claim.resize(bytes as u64).is_err() {
                self.memo.clear();
            }
        }
        self.memo.insert(key, ways.clone());
    }
}
