//! The `pairings` family.
