//! What a search problem is, and what can be done to any problem. Knows no family.

mod picture;
mod random;
pub(crate) mod run;
mod tree;

pub use picture::{Cell, Grid, Picture};
pub(crate) use random::Random;
pub use run::{Canceller, Run, Stop};
pub(crate) use tree::{Order, Tree};
