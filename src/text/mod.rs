//! Text as people save and type it: the one reader every format shares, its errors, and the way to
//! show such text safely.

mod digits;
mod error;
pub(crate) mod figures;
mod harmless;
pub(crate) mod matrix;
mod normal;
mod quantities;
mod source;
mod suggest;

pub(crate) use digits::{push_decimal, push_line};
pub use error::InputError;
pub use harmless::harmless;
pub(crate) use harmless::{escape_markup, is_harmful};
pub(crate) use normal::{compatible, composed};
pub(crate) use quantities::range_ends;
pub use quantities::{parse_size, parse_time};
pub use source::Source;
#[cfg(feature = "stress")]
pub(crate) use source::encoding_of;
pub(crate) use suggest::nearest;

/// One of our own types as JSON, on one line.
pub(crate) fn to_json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("its keys are all strings")
}
