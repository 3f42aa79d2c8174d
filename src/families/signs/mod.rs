//! The `signs` family.
