//! Words spelled on a board by king's moves: the paths of one word, or the words of a dictionary.

mod bitboard;
mod board;
mod dictionary;
mod layers;
mod letters;
mod path;
mod paths;
mod read;
mod scorer;
mod spelling;
#[cfg(test)]
mod tests;
mod trail;
mod trees;
mod vocabulary;

pub use board::Board;
pub use dictionary::Dictionary;
pub use paths::Paths;
pub use scorer::Scorer;
pub use vocabulary::Words;
