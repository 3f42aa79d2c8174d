//! The judges' input and output formats.
