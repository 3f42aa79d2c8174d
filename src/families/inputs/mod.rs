//! The `inputs` family.
