//! Graphs by name, such as `grid:8x8`. People are numbered from 0, row by row.

use crate::families::pairings::graph::{Graph, Pair};
use crate::families::pairings::{Pairings, check_size};
use crate::text::{InputError, nearest};

const EXAMPLES: [&str; 5] = ["complete:12", "grid:8x8", "torus:6x6", "king:6x6", "cube:6"];

impl Pairings {
    /// The graph named `complete:N`, `grid:RxC`, `torus:RxC`, `king:RxC` or `cube:D`. A grid or
    /// torus may have any number of dimensions.
    pub fn parse(name: &str) -> Result<Self, InputError> {
        let graph =
            named(&name.to_lowercase()).map_err(|cause| InputError::new(cause).context(name))?;
        Ok(Self::of(graph, Vec::new()))
    }
}

fn named(name: &str) -> Result<Graph, String> {
    let (kind, size) = name.split_once(':').unwrap_or((name, ""));
    let sizes: Result<Vec<usize>, _> =
        size.split(['x', '×', '*']).map(|side| side.trim().parse()).collect();
    match (kind.trim(), sizes.as_deref()) {
        ("complete", Ok(&[people])) => {
            check_size(people, people.saturating_mul(people.saturating_sub(1)) / 2)?;
            Ok(Graph::new(people, (0..people as u32).flat_map(|a| (0..a).map(move |b| [a, b]))))
        }
        ("grid", Ok(sides)) => lattice(sides, false),
        ("torus", Ok(sides)) => lattice(sides, true),
        ("cube", Ok(&[dimensions])) => lattice(&vec![2; dimensions.min(64)], false),
        ("king", Ok(&[rows, columns])) => {
            let grid = lattice(&[rows, columns], false)?;
            let (rows, columns) = (rows.min(grid.len()) as u32, columns as u32);
            let corners =
                (1..rows).flat_map(|row| (1..columns).map(move |column| row * columns + column));
            let diagonals = corners.flat_map(|at| [[at, at - columns - 1], [at - 1, at - columns]]);
            Ok(Graph::new(grid.len(), grid.pairs().chain(diagonals)))
        }
        (kind, _) => {
            let kinds = EXAMPLES.map(|example| example.split(':').next().unwrap_or(example));
            let meant =
                nearest(kind, kinds).and_then(|meant| kinds.iter().position(|&kind| kind == meant));
            Err(match meant.map(|at| (kinds[at], EXAMPLES[at])) {
                Some((meant, example)) if meant == kind => {
                    format!("expected a size as in {example}")
                }
                Some((meant, _)) => {
                    format!("there is no such file or graph; did you mean {meant}?")
                }
                None => format!(
                    "there is no such file or graph; the graphs are {}",
                    EXAMPLES.join(", ")
                ),
            })
        }
    }
}

fn lattice(sides: &[usize], wraps: bool) -> Result<Graph, String> {
    let people = sides.iter().fold(1usize, |people, &side| people.saturating_mul(side));
    check_size(people, 0)?;
    let (mut pairs, mut stride) = (Vec::<Pair>::new(), 1);
    for &side in sides.iter().rev().filter(|&&side| side > 1 && people > 0) {
        for person in 0..people {
            if person / stride % side + 1 < side {
                pairs.push([person as u32, (person + stride) as u32]);
            } else if wraps {
                pairs.push([person as u32, (person - (side - 1) * stride) as u32]);
            }
        }
        check_size(people, pairs.len())?;
        stride *= side;
    }
    Ok(Graph::new(people, pairs.iter().copied()))
}
