//! Terminal pictures, SVG, and the trace page.

pub mod pictures;
pub mod trace;
