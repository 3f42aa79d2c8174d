//! The `words` family.
