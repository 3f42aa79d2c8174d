//! The `choices` family.
