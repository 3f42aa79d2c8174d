#![doc = include_str!("../README.md")]
#![warn(missing_docs)]
#![warn(clippy::undocumented_unsafe_blocks)]
#![cfg_attr(
    not(feature = "cli"),
    allow(dead_code, unused_imports, reason = "some verbs are only offered by the command line")
)]

// The layers. Each uses only those above it.
pub mod text;

pub mod search;

pub mod graph;

pub mod cover;

pub mod families;

pub mod render;

#[cfg(feature = "cli")]
mod contest;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;

pub use num_bigint::BigUint;

/// The manual's Rust examples run as tests.
#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
#[doc = include_str!("../docs/trace.md")]
struct Manual;
