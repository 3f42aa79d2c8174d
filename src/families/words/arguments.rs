//! The family's arguments.

use std::path::Path;

use super::{Board, Dictionary, Paths, Words};
use crate::families::arguments::Read;
use crate::families::{Arguments, Parameter, Signature};
use crate::text::{InputError, Source};

pub(in crate::families) const SIGNATURE: Signature = Signature {
    name: "words",
    about: "The paths that spell a word on a board, or the words of a dictionary that it holds",
    examples: "Examples:\n  wantam find words URLPM/XPRET/GIAET/XTNZY/XOQRS --word PRETTY\n  \
        wantam list words board.txt --dictionary words.txt",
    parameters: &[
        Parameter::positional("board", "BOARD", "A file, or rows joined by slashes").file(),
        Parameter::flag("word", "W", "The word to spell by king's moves"),
        Parameter::flag("dictionary", "FILE", "A file of words, one a line").file(),
        Parameter::switch("reuse", "Let a path come back to a cell"),
    ],
    read,
};

fn read(arguments: &Arguments) -> Read {
    arguments.exclusive("word", "dictionary")?;
    if !arguments.has("word") && !arguments.has("dictionary") {
        return Err(arguments.needs(&["word", "dictionary"]));
    }
    if arguments.text("board") == Some("-") && arguments.text("dictionary") == Some("-") {
        return Err(InputError::new("only one of the board and the dictionary can be stdin"));
    }
    let typed = arguments.text("board").and_then(typed_rows);
    let board = Board::read(&typed.map_or_else(|| arguments.source("board"), Ok)?)?;
    let reuse = arguments.has("reuse");
    if let Some(word) = arguments.text("word") {
        return Ok(Box::new(Paths::new(board, word)?.reuse(reuse)));
    }
    Ok(Box::new(
        Words::new(board, Dictionary::read(&arguments.source("dictionary")?)?).reuse(reuse),
    ))
}

/// `None` for the name of a file. A mistyped one must not pass for a board of one row.
fn typed_rows(board: &str) -> Option<Source> {
    let (path, typed) = (Path::new(board), Source::new("BOARD", board));
    let has_extension = path.extension().is_some_and(|extension| !extension.is_empty());
    let has_rows = board.contains('/') && Board::read(&typed).is_ok();
    let is_file = board == "-" || (path.exists() && !path.is_dir()) || (has_extension && !has_rows);
    (!is_file).then_some(typed)
}
