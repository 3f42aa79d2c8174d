//! Terminal pictures, SVG, and the trace page.

pub(crate) mod pictures;
pub mod trace;
