//! The `tilings` family.
