//! One word on one board, when cells may be reused: a table of slots by letters.
//!
//! Invariant: a slot is live at a position if the rest of the word can be spelled from it with
//! reuse. With reuse that is the whole story. Without, it still rules out most slots.

use rustc_hash::FxHashMap;

use super::Board;
use crate::search::run::Reservation;
use crate::search::{Run, Stop, ones};

pub(super) struct Spelling<'a> {
    pub board: &'a Board,
    pub word: &'a [char],
    /// For each position, a bit for each slot.
    live: Vec<u64>,
    stride: usize,
    _claim: Reservation,
}

/// Where the last letter may lie.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ending {
    EndOfCell,
    /// For the start of a longer word.
    Anywhere,
}

impl<'a> Spelling<'a> {
    /// `word` must not be empty.
    pub fn new(
        board: &'a Board,
        word: &'a [char],
        ending: Ending,
        run: &Run,
    ) -> Result<Self, Stop> {
        let stride = board.letters.len().div_ceil(64);
        let _claim = run.reserve(8 * (stride * word.len()) as u64)?;
        let mut spelling = Self { board, word, live: vec![0; stride * word.len()], stride, _claim };
        for (position, letter) in word.iter().enumerate().rev() {
            run.spend(board.letters.len() as u64)?;
            for slot in (0..board.letters.len()).filter(|&slot| board.letters[slot] == *letter) {
                let is_live = if position + 1 == word.len() {
                    ending == Ending::Anywhere || board.ends_cell(slot)
                } else {
                    board.successors(slot).any(|next| spelling.is_live(position + 1, next))
                };
                spelling.live[position * stride + slot / 64] |= u64::from(is_live) << (slot % 64);
            }
            if spelling.live_slots(position).next().is_none() {
                break;
            }
        }
        Ok(spelling)
    }

    pub fn is_live(&self, position: usize, slot: usize) -> bool {
        self.live[position * self.stride + slot / 64] >> (slot % 64) & 1 == 1
    }

    /// Whether the word needs more of some letter than the board has.
    pub fn lacks_letters(&self) -> bool {
        let mut needed = FxHashMap::<char, isize>::default();
        self.word.iter().for_each(|&letter| *needed.entry(letter).or_default() += 1);
        for &letter in &self.board.letters {
            needed.entry(letter).and_modify(|needed| *needed -= 1);
        }
        needed.values().any(|&needed| needed > 0)
    }

    /// The live slots at each position as one word, if the board is that small.
    pub fn masks(&self) -> Option<&[u64]> {
        (self.stride == 1).then_some(&self.live)
    }

    pub fn live_slots(&self, position: usize) -> impl Iterator<Item = usize> {
        let words = self.live[position * self.stride..][..self.stride].iter().enumerate();
        words.flat_map(|(index, &word)| ones(word).map(move |bit| 64 * index + bit as usize))
    }

    /// The live slots at `position` that may follow `last`, or begin the word, in increasing order.
    #[inline]
    pub fn next_slots(&self, position: usize, last: Option<usize>) -> impl Iterator<Item = usize> {
        let starts = 0..if last.is_none() { self.board.cells() } else { 0 };
        let after =
            last.filter(|_| position < self.word.len()).map(|last| self.board.successors(last));
        starts.chain(after.unwrap_or_default()).filter(move |&slot| self.is_live(position, slot))
    }
}
