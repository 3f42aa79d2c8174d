use std::path::{Path, PathBuf};

use super::Built;
use crate::families::words::{Board, Dictionary, Paths, Words};
use crate::text::{InputError, Source};

/// The paths that spell a word on a board, or the words of a dictionary that it holds
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  wantam find words URLPM/XPRET/GIAET/XTNZY/XOQRS --word PRETTY\n  \
    wantam list words board.txt --dictionary words.txt"
)]
pub(in crate::cli) struct WordsArguments {
    /// A file, or rows joined by slashes
    board: String,

    /// The word to spell by king's moves
    #[arg(long, value_name = "W", required_unless_present = "dictionary")]
    word: Option<String>,

    /// A file of words, one a line
    #[arg(long, value_name = "FILE", conflicts_with = "word")]
    dictionary: Option<PathBuf>,

    /// Let a path come back to a cell
    #[arg(long)]
    reuse: bool,
}

impl WordsArguments {
    pub(super) fn build(&self) -> Built {
        if self.board == "-" && self.dictionary.as_deref() == Some(Path::new("-")) {
            return Err(InputError::new("only one of the board and the dictionary can be stdin"));
        }
        let board = Board::read(&self.board_source()?)?;
        Ok(match &self.dictionary {
            Some(file) => {
                let dictionary = Dictionary::read(&Source::open(file)?)?;
                Box::new(Words::new(board, dictionary).reuse(self.reuse))
            }
            None => {
                let word = self.word.as_deref().unwrap_or_default();
                Box::new(Paths::new(board, word)?.reuse(self.reuse))
            }
        })
    }

    /// A mistyped file name must not pass for a board of one row.
    fn board_source(&self) -> Result<Source, InputError> {
        let (path, typed) = (Path::new(&self.board), Source::new("BOARD", &self.board));
        let has_extension = path.extension().is_some_and(|extension| !extension.is_empty());
        let has_rows = self.board.contains('/') && Board::read(&typed).is_ok();
        let is_file = path.exists() && !path.is_dir();
        if self.board == "-" || is_file || (has_extension && !has_rows) {
            return Source::open(path);
        }
        Ok(typed)
    }
}
