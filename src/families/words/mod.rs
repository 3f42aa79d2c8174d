//! Words spelled on a board by king's moves: the paths of one word, or the words of a dictionary.

mod arguments;
mod bitboard;
mod board;
mod dictionary;
mod drawing;
mod layers;
mod letters;
mod paths;
mod read;
mod revisits;
mod scorer;
mod spelling;
#[cfg(test)]
mod tests;
mod trail;
mod trees;
mod vocabulary;

pub(super) use arguments::SIGNATURE;
pub use board::Board;
pub use dictionary::Dictionary;
pub use paths::Paths;
pub use scorer::Scorer;
pub use vocabulary::Words;
