//! The words of a dictionary that one board holds.

use num_bigint::BigUint;

use super::letters::fold;
use super::paths::first_path;
use super::spelling::Ending;
use super::trees::PrefixTree;
use super::{Board, Dictionary, Scorer};
use crate::families::{Answer, Solver, Visit};
use crate::search::run::Fingerprint;
use crate::search::{Order, Picture, Random, Run, Stop, Tree};

/// The words of a dictionary that can be spelled on a board, sorted.
///
/// ```
/// use wantam::families::{Family, words::{Board, Dictionary, Words}};
/// use wantam::{search::Run, text::Source};
///
/// let board = Board::read(&Source::new("board", "CA/TR"))?;
/// let words = Words::new(board, Dictionary::new(["cart", "tact", "art"]));
/// assert_eq!(words.count(&Run::new())?, 2u32.into());
/// assert_eq!(words.reuse(true).count(&Run::new())?, 3u32.into());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Words {
    pub(super) board: Board,
    pub(super) dictionary: Dictionary,
    pub(super) reuse: bool,
}

impl Words {
    /// The words that use each cell at most once.
    pub fn new(board: Board, dictionary: Dictionary) -> Self {
        Self { board, dictionary, reuse: false }
    }

    /// Whether a word may come back to a cell. Staying on one is never a move.
    #[must_use]
    pub fn reuse(self, reuse: bool) -> Self {
        Self { reuse, ..self }
    }

    fn found(&self, run: &Run) -> Result<Vec<&str>, Stop> {
        Scorer::new(&self.dictionary).reuse(self.reuse).words(&self.board, run)
    }
}

impl Solver for Words {
    fn count_answers(&self, run: &Run) -> Result<BigUint, Stop> {
        Ok(self.found(run)?.len().into())
    }

    fn list_answers(&self, run: &Run, visit: Visit) -> Result<(), Stop> {
        let _ = self.found(run)?.into_iter().try_for_each(|word| visit(&Word { of: self, word }));
        Ok(())
    }

    fn sample_answers(
        &self,
        run: &Run,
        draws: u64,
        random: &mut Random,
        visit: Visit,
    ) -> Result<(), Stop> {
        let found = self.found(run)?;
        for _ in (0..draws).take_while(|_| !found.is_empty()) {
            run.spend(1)?;
            let word = found[random.below(found.len() as u64) as usize];
            if visit(&Word { of: self, word }).is_break() {
                break;
            }
        }
        Ok(())
    }

    fn fingerprint(&self) -> Fingerprint {
        self.dictionary.words().fold(self.board.fingerprint("words", self.reuse), Fingerprint::text)
    }

    fn tree(&self, order: Order) -> Option<Box<dyn Tree + '_>> {
        (order == Order::Canonical).then(|| Box::new(PrefixTree::new(self)) as _)
    }
}

struct Word<'a> {
    of: &'a Words,
    word: &'a str,
}

impl Answer for Word<'_> {
    fn write_text(&self, out: &mut Vec<u8>) {
        out.extend_from_slice(self.word.as_bytes());
        out.push(b'\n');
    }

    fn json(&self) -> String {
        serde_json::json!({ "word": self.word }).to_string()
    }

    fn picture(&self) -> Option<Picture> {
        let Words { board, reuse, .. } = self.of;
        let path = first_path(board, &fold(self.word), Ending::EndOfCell, *reuse, &Run::new());
        Some(board.picture(&path.ok()??))
    }
}
