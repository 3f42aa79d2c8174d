//! The judges' formats, and the counterexample hunt.

pub(crate) mod hunt;
pub(crate) mod judges;
