//! The argument GRAPH, for any family that searches one.

use std::path::Path;

use super::{Arguments, Parameter};
use crate::graph::{FirstLine, Graph};
use crate::text::InputError;

pub(super) const GRAPH: Parameter = Parameter::positional(
    "graph",
    "GRAPH",
    "A file (a pair of names a line, DIMACS or graph6), or complete:12, grid:8x8, torus:6x6, \
     king:6x6 or cube:6",
)
.file();
pub(super) const HEADER: Parameter =
    Parameter::switch("header", "The file's first line is a header");
pub(super) const NO_HEADER: Parameter =
    Parameter::switch("no-header", "The file's first line is data");

pub(super) fn read(arguments: &Arguments) -> Result<Graph, InputError> {
    arguments.exclusive(HEADER.name, NO_HEADER.name)?;
    let first_line = match (arguments.has(HEADER.name), arguments.has(NO_HEADER.name)) {
        (true, _) => FirstLine::Header,
        (_, true) => FirstLine::Data,
        _ => FirstLine::Auto,
    };
    let is_name = |typed: &&str| {
        typed.contains(':') && !typed.contains(['/', '\\']) && !Path::new(typed).is_file()
    };
    match arguments.text(GRAPH.name).filter(is_name) {
        Some(name) => Graph::parse(name),
        None => Graph::read(&arguments.source(GRAPH.name)?, first_line),
    }
}
