//! The `covers` family.
