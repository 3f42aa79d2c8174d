//! One dictionary against board after board.

use super::bitboard::Bitboard;
use super::{Board, Dictionary, layers};
use crate::search::vector::Isa;
use crate::search::{Run, Stop};

/// Boggle's points for a word of each length; longer words score as the last.
const POINTS: [u64; 9] = [0, 0, 0, 1, 1, 2, 3, 5, 11];

/// Finds the words of one dictionary on many boards, reusing its working memory.
///
/// ```
/// use wantam::families::words::{Board, Dictionary, Scorer};
/// use wantam::{search::Run, text::Source};
///
/// let dictionary = Dictionary::new(["quiet", "quit", "tie", "quilt"]);
/// let (mut scorer, run) = (Scorer::new(&dictionary), Run::new());
/// let board = Board::read(&Source::new("board", "QuI/TE"))?;
/// assert_eq!(scorer.words(&board, &run)?, ["quiet", "quit", "tie"]);
/// assert_eq!(scorer.score(&board, &run)?, 4);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Scorer<'a> {
    dictionary: &'a Dictionary,
    reuse: bool,
    bitboard: Bitboard,
    found: Found,
}

impl<'a> Scorer<'a> {
    /// A scorer whose words use each cell at most once.
    pub fn new(dictionary: &'a Dictionary) -> Self {
        Self {
            dictionary,
            reuse: false,
            bitboard: Bitboard::new(Isa::fastest()),
            found: Found::new(dictionary),
        }
    }

    /// Whether a word may come back to a cell.
    #[must_use]
    pub fn reuse(self, reuse: bool) -> Self {
        Self { reuse, ..self }
    }

    /// The words that can be spelled on `board`, sorted.
    pub fn words(&mut self, board: &Board, run: &Run) -> Result<Vec<&'a str>, Stop> {
        self.search(board, run)?;
        Ok(self.dictionary.sorted_words(self.found.nodes()))
    }

    /// The board's Boggle score: 1 for a word of 3 or 4 letters, then 2, 3, 5, and 11 from 8 on.
    pub fn score(&mut self, board: &Board, run: &Run) -> Result<u64, Stop> {
        self.search(board, run)?;
        Ok(self.found.points)
    }

    fn search(&mut self, board: &Board, run: &Run) -> Result<(), Stop> {
        run.spend(1)?;
        self.found.clear();
        if self.reuse || self.bitboard.search(self.dictionary, board, &mut self.found).is_none() {
            layers::search(self.dictionary, board, self.reuse, &mut self.found, run)?;
        }
        Ok(())
    }
}

/// The distinct words met on a board, as nodes of the trie.
#[derive(Debug)]
pub(super) struct Found {
    /// A bit for each node.
    seen: Vec<u64>,
    nodes: Vec<u32>,
    points: u64,
}

impl Found {
    pub fn new(dictionary: &Dictionary) -> Self {
        Self { seen: vec![0; dictionary.nodes.len().div_ceil(64)], nodes: Vec::new(), points: 0 }
    }

    /// Adds those of `words`, all of `length` letters, that are new.
    #[inline(always)]
    pub fn add(&mut self, words: &[u32], length: usize) {
        let (old, mut new) = (self.nodes.len(), 0);
        self.nodes.extend_from_slice(words);
        let added = &mut self.nodes[old..];
        for &node in words {
            let (seen, bit) = (&mut self.seen[node as usize / 64], 1 << (node % 64));
            added[new] = node;
            new += usize::from(*seen & bit == 0);
            *seen |= bit;
        }
        self.nodes.truncate(old + new);
        self.points += new as u64 * POINTS[length.min(POINTS.len() - 1)];
    }

    pub fn nodes(&self) -> impl Iterator<Item = u32> {
        self.nodes.iter().copied()
    }

    fn clear(&mut self) {
        self.nodes.drain(..).for_each(|node| self.seen[node as usize / 64] = 0);
        self.points = 0;
    }
}
