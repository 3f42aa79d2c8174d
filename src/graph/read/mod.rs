//! Reads a graph from an edge list, DIMACS or graph6 file.

mod dimacs;
mod edge_list;
mod fields;
mod graph6;
mod heading;

use super::Graph;
use crate::text::{InputError, Source};

/// What the first line of an edge list is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum FirstLine {
    /// Whatever the rest of the file shows it to be.
    #[default]
    Auto,
    /// A title, the names of the columns, or the numbers of vertices and edges.
    Header,
    /// An edge, or a vertex, like any other line.
    Data,
}

impl Graph {
    /// Reads a list of edges, each two names, a DIMACS graph, or one graph in graph6.
    pub fn read(source: &Source, first_line: FirstLine) -> Result<Self, InputError> {
        (dimacs::read(source).or_else(|| graph6::read(source)))
            .unwrap_or_else(|| edge_list::read(source, first_line))
    }
}
