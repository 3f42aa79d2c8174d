//! The families of problems. Each is a [`Family`], so every verb works on it.
//!
//! Build one from its own types, or by name from [`Arguments`]:
//!
//! ```
//! use wantam::families::{Arguments, Family, Selection, Value};
//! use wantam::search::Run;
//!
//! let queens: Box<dyn Family> = Arguments::new("queens").with("n", "6").read()?;
//! assert_eq!(queens.count(&Run::new())?, 4u32.into());
//!
//! for answer in queens.answers(&Run::new(), Selection::all().limit(2)) {
//!     let Value::Queens { columns, .. } = answer?.value() else { unreachable!() };
//!     assert_eq!(columns.len(), 6);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// What a family is made of, and the verbs that it gets.
mod answer;
mod arguments;
#[cfg(test)]
pub(crate) mod checks;
pub(crate) mod describe;
mod graph_argument;
mod subgraph;
#[cfg(test)]
mod subgraph_tests;
mod terms;
#[cfg(test)]
pub(crate) mod tests;
mod verbs;

// The families.
pub mod choices;
pub mod colourings;
pub mod covers;
mod custom;
pub mod independent_sets;
pub mod inputs;
mod layered;
pub mod matchings;
pub mod pairings;
pub mod queens;
pub mod routes;
pub mod signs;
pub mod sudoku;
pub mod tilings;
pub mod trees;
pub mod words;

pub use answer::{Answer, Piece, Value};
pub use arguments::{Arguments, Parameter, ParameterKind, Signature};
pub use custom::Custom;
pub(crate) use describe::{Describe, Job, Measure};
pub use layered::Layered;
pub use terms::{Term, TermRange, Terms};
pub use verbs::{Answers, Family, Having, Puzzle, Selection, Sink};

/// Every family that [`Arguments`] can name.
pub const SIGNATURES: &[Signature] = &[
    tilings::SIGNATURE,
    pairings::SIGNATURE,
    routes::PATHS,
    routes::CYCLES,
    trees::SIGNATURE,
    matchings::SIGNATURE,
    independent_sets::SIGNATURE,
    colourings::SIGNATURE,
    words::SIGNATURE,
    signs::SIGNATURE,
    choices::COMBINATIONS,
    choices::PERMUTATIONS,
    choices::SUBSETS,
    choices::PRODUCTS,
    choices::PARTITIONS,
    queens::SIGNATURE,
    sudoku::SIGNATURE,
    covers::SIGNATURE,
    inputs::SIGNATURE,
];
