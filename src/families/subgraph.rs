//! What the families share whose answers are some of a graph's edges or vertices.

use super::Job;
use crate::cover::Engine;
use crate::graph::separation::MAX_WIDTH;
use crate::graph::{Edge, Graph};
use crate::search::run::Fingerprint;
use crate::search::{Cost, Stop};
use crate::text::InputError;

pub(super) fn warnings(graph: &Graph) -> Vec<InputError> {
    graph.remarks().iter().map(InputError::new).collect()
}

pub(super) fn fingerprint(graph: &Graph, family: &str) -> Fingerprint {
    graph.names().iter().fold(graph.fingerprint(family), |print, name| print.text(name))
}

/// The edges' costs, if they can be read. If not, the job is refused only if it needs them.
pub(super) fn costs<'a, A: ?Sized>(graph: &'a Graph, job: &Job<A>) -> Result<&'a [Cost], Stop> {
    graph.costs().or_else(|fault| {
        if job.needs_costs() {
            return Err(Stop::Refused(format!("{fault:#}")));
        }
        if job.is_export() {
            job.run.meter().remark(format!("left the costs out: {fault}"));
        }
        Ok(&[])
    })
}

/// A line such as `a b, c d`.
pub(super) fn write_edges(graph: &Graph, edges: &[Edge], out: &mut Vec<u8>) {
    for (at, &[a, b]) in edges.iter().enumerate() {
        out.extend_from_slice(if at > 0 { b", " } else { b"" });
        graph.write_name(a, out);
        out.push(b' ');
        graph.write_name(b, out);
    }
    out.push(b'\n');
}

/// A line such as `a b c`.
pub(super) fn write_vertices(graph: &Graph, vertices: &[u32], out: &mut Vec<u8>) {
    for (at, &vertex) in vertices.iter().enumerate() {
        out.extend((at > 0).then_some(b' '));
        graph.write_name(vertex, out);
    }
    out.push(b'\n');
}

pub(super) fn named(graph: &Graph, edges: &[Edge]) -> Vec<[String; 2]> {
    edges.iter().map(|edge| edge.map(|vertex| graph.name(vertex))).collect()
}

/// Up to this degree, a graph has no dense part that would make a wide frontier's states few.
const SPARSE: usize = 8;

/// Refuses a sparse graph whose `order` has a frontier of more than `most` vertices, or that has none.
pub(super) fn check_width(graph: &Graph, order: Option<&[u32]>, most: usize) -> Result<(), Stop> {
    let width = match order.map(|order| graph.frontier_width(order)) {
        _ if graph.vertices().any(|vertex| graph.degree(vertex) > SPARSE) => return Ok(()),
        Some(width) if width <= most => return Ok(()),
        Some(width) => width.to_string(),
        None => format!("more than {MAX_WIDTH}"),
    };
    Err(Stop::Limit(format!(
        "out of reach: the narrowest frontier found has {width} vertices; --engine sweep tries all the same"
    )))
}

/// The same for a job that needs the count of all answers.
pub(super) fn check_reach<A: ?Sized>(graph: &Graph, most: usize, job: &Job<A>) -> Result<(), Stop> {
    if graph.len() <= 4 * most || job.engine != Engine::Auto || !job.needs_all() {
        return Ok(());
    }
    check_width(graph, graph.frontier_order(1.0, 2e9, job.run)?.as_deref(), most)
}
