//! The families of problems. Each is a [`Family`], so every verb works on it.

#[cfg(test)]
pub(crate) mod checks;
pub mod choices;
pub mod covers;
mod digits;
pub(crate) mod estimate;
mod family;
pub mod inputs;
mod pace;
pub mod pairings;
pub mod signs;
pub mod tilings;
mod verify;
pub mod words;

pub use family::{Answer, Family};
pub(crate) use family::{Solver, Terms, Visit, within};
pub(crate) use verify::verified_count;
