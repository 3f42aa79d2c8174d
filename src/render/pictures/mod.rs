//! Pictures for terminals and as SVG.
