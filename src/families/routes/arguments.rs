//! The signatures of `paths` and `cycles`, and their readers.

use std::ops::RangeInclusive;

use super::{Routes, Shape};
use crate::families::graph_argument::{self, FORMAT, GRAPH, HEADER, NO_HEADER};
use crate::families::{Arguments, Parameter, Signature};
use crate::graph::{Direction, Graph, Question};
use crate::text::{InputError, composed, nearest};

const FROM: Parameter =
    Parameter::flag("from", "VERTEX", "Only those that start here: a name, or first or last");
const TO: Parameter =
    Parameter::flag("to", "VERTEX", "Only those that end here: a name, or first or last");
const HAMILTONIAN: Parameter =
    Parameter::switch("hamiltonian", "Only those that visit every vertex");
const LENGTH: Parameter =
    Parameter::flag("length", "LO..HI", "Only those with so many edges, such as 8, 4..10 or ..10");
const DIRECTED: Parameter =
    Parameter::switch("directed", "Each edge of the file leads one way, from its first vertex");

pub(in crate::families) const PATHS: Signature = Signature {
    name: "paths",
    about: "The paths in a graph that visit no vertex twice",
    examples: "Examples:\n  wantam count paths grid:8x8 --from first --to last\n  \
               wantam find paths knight:8x8 --hamiltonian",
    parameters: &[GRAPH, FROM, TO, HAMILTONIAN, LENGTH, DIRECTED, FORMAT, HEADER, NO_HEADER],
    read: |arguments| Ok(Box::new(read(arguments, Shape::Path { from: None, to: None })?)),
};

pub(in crate::families) const CYCLES: Signature = Signature {
    name: "cycles",
    about: "The cycles in a graph, such as a travelling salesman's tours",
    examples: "Examples:\n  wantam count cycles knight:6x6 --hamiltonian\n  \
               wantam best cycles cities.tsp --hamiltonian",
    parameters: &[GRAPH, HAMILTONIAN, LENGTH, DIRECTED, FORMAT, HEADER, NO_HEADER],
    read: |arguments| Ok(Box::new(read(arguments, Shape::Cycle)?)),
};

fn read(arguments: &Arguments, shape: Shape) -> Result<Routes, InputError> {
    let expected = "a number of edges, or a range such as 4..10, 4.. or ..10";
    let lengths = arguments.parse(LENGTH.name, expected, range)?.pop();
    let is_directed = arguments.has(DIRECTED.name);
    let direction = if is_directed { Direction::Always } else { Direction::IfMarked };
    let mut graph = graph_argument::read_any(arguments, direction)?;
    let mut remarks = Vec::new();
    if is_directed && !graph.is_directed() {
        remarks.push(
            "this graph has no directions, so each edge was taken as an arc both ways".into(),
        );
        graph = graph.both_ways();
    }
    let Question { longest, ends } = graph.take_question();
    let mut routes = Routes::new(graph, shape);
    let rules = &mut routes.rules;
    let mut taken = Vec::new();
    if shape != Shape::Cycle {
        let mut end = |flag: &str, side: usize| match (arguments.text(flag), ends) {
            (Some(typed), _) => vertex(&rules.graph, flag, typed).map(Some),
            (None, Some(ends)) => {
                taken.push(format!("--{flag} {}", rules.graph.name(ends[side])));
                Ok(Some(ends[side] as usize))
            }
            (None, None) => Ok(None),
        };
        let (from, to) = (end(FROM.name, 0)?, end(TO.name, 1)?);
        rules.set_ends(from, to)?;
    } else if ends.is_some() {
        remarks.push("the line t was left out: a cycle has no ends".into());
    }
    if arguments.has(HAMILTONIAN.name) {
        rules.make_hamiltonian();
    } else if let Some(longest) = longest.filter(|_| lengths.is_none()) {
        taken.push(format!("--length ..{longest}"));
        rules.keep_lengths(..=longest);
    }
    lengths.into_iter().for_each(|lengths| rules.keep_lengths(lengths));
    remarks.extend((!taken.is_empty()).then(|| format!("took {} from the file", taken.join(" "))));
    routes.warnings.extend(remarks.into_iter().map(InputError::new));
    Ok(routes)
}

/// Both ends belong to it.
fn range(text: &str) -> Option<RangeInclusive<usize>> {
    // A size such as n-3 may fall below 0.
    let number = |end: &str| Some(end.parse::<i128>().ok()?.clamp(0, usize::MAX as i128) as usize);
    let [least, most] = crate::text::range_ends(text);
    let range = least.map_or(Some(0), number)?..=most.map_or(Some(usize::MAX), number)?;
    Some(range).filter(|range| !range.is_empty())
}

/// The vertex that was typed for `flag`.
fn vertex(graph: &Graph, flag: &str, typed: &str) -> Result<usize, InputError> {
    // A name from a program may have spaces round it, or be decomposed.
    if let Some(vertex) = graph.names().iter().position(|name| name == typed) {
        return Ok(vertex);
    }
    let (names, typed) = (graph.names(), &*composed(typed.trim().into()));
    let named = match names {
        [] => typed.parse().ok(),
        _ => names.iter().position(|name| name == typed),
    };
    let found = named.or(match typed {
        "first" => Some(0),
        "last" => graph.len().checked_sub(1),
        _ => None,
    });
    found.filter(|&vertex| vertex < graph.len()).ok_or_else(|| {
        let known = names.iter().map(String::as_str).chain(["first", "last"]);
        let advice = match nearest(typed, known).filter(|_| typed.parse::<i64>().is_err()) {
            _ if graph.len() == 0 => "it has none".into(),
            Some(meant) => format!("did you mean {meant}?"),
            None => {
                let [first, last] = [0, graph.len() as u32 - 1].map(|end| graph.name(end));
                format!("its first is {first} and its last is {last}")
            }
        };
        InputError::new(format!("--{flag}: the graph has no vertex {typed}; {advice}"))
    })
}
