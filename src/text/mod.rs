//! Text as people save and type it: the one reader every format shares, and its errors.

mod error;
mod source;
mod suggest;

pub use error::InputError;
pub use source::Source;
pub(crate) use suggest::nearest;
