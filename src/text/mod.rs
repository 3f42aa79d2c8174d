//! Text as people save and type it: the one reader every format shares, its errors, and the way to
//! show such text safely.

mod error;
mod harmless;
mod source;
mod suggest;

pub use error::InputError;
pub(crate) use harmless::{escape_markup, harmless, is_harmful};
pub use source::Source;
pub(crate) use suggest::nearest;
