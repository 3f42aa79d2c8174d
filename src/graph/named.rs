//! Graphs by name, such as `grid:8x8`. Vertices are numbered from 0, row by row.

use super::{Edge, Graph, Wording};
use crate::text::{InputError, nearest};

const EXAMPLES: [&str; 6] =
    ["complete:12", "grid:8x8", "torus:6x6", "king:6x6", "knight:6x6", "cube:6"];

impl Graph {
    /// The graph named `complete:N`, `grid:RxC`, `torus:RxC`, `king:RxC`, `knight:RxC` or
    /// `cube:D`. A grid or torus may have any number of dimensions.
    ///
    /// A picture may stand for `RxC`, as in `king:..#/.../#..`, where `.` is a cell and `#` is
    /// blocked. The cells keep the numbers that they have on the whole board, as their names.
    pub fn parse(name: &str) -> Result<Self, InputError> {
        Self::parse_in(name, Wording::PEOPLE)
    }

    pub(crate) fn parse_in(name: &str, wording: &Wording) -> Result<Self, InputError> {
        named(&name.to_lowercase(), wording).map_err(|cause| InputError::new(cause).context(name))
    }
}

fn named(name: &str, wording: &Wording) -> Result<Graph, String> {
    let (kind, size) = name.split_once(':').unwrap_or((name, ""));
    if is_picture(size) {
        return pictured(kind, size, wording);
    }
    let sizes: Result<Vec<usize>, _> =
        size.split(['x', '×', '*']).map(|side| side.trim().parse()).collect();
    let graph = match (kind.trim(), sizes.as_deref()) {
        ("complete", Ok(&[vertices])) => {
            wording
                .check_size(vertices, vertices.saturating_mul(vertices.saturating_sub(1)) / 2)?;
            Ok(Graph::complete(vertices))
        }
        ("grid", Ok(sides)) => lattice(sides, false, wording),
        ("torus", Ok(sides)) => lattice(sides, true, wording),
        ("cube", Ok(&[dimensions])) => lattice(&vec![2; dimensions.min(64)], false, wording),
        ("king", Ok(&[rows, columns])) => {
            let grid = lattice(&[rows, columns], false, wording)?;
            let (rows, columns) = (rows.min(grid.len()) as u32, columns as u32);
            let corners =
                (1..rows).flat_map(|row| (1..columns).map(move |column| row * columns + column));
            let diagonals = corners.flat_map(|at| [[at, at - columns - 1], [at - 1, at - columns]]);
            Ok(Graph::from_edges(grid.len(), grid.edges().chain(diagonals)))
        }
        ("knight", Ok(&[rows, columns])) => knight(rows, columns, wording),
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
    };
    Ok(Graph { board: sizes.ok().and_then(|sides| sides.try_into().ok()), ..graph? })
}

/// Whether a graph's name ends in a picture, whose slashes are then not those of a path.
pub(crate) fn is_picture(size: &str) -> bool {
    size.starts_with(['.', '#']) && size.bytes().all(|mark| b".#/".contains(&mark))
}

fn pictured(kind: &str, picture: &str, wording: &Wording) -> Result<Graph, String> {
    let rows = Vec::from_iter(picture.split('/').map(str::len));
    if let Some(at) = rows.iter().position(|&length| length != rows[0]) {
        return Err(format!("row {} has {} squares, but row 1 has {}", at + 1, rows[at], rows[0]));
    }
    let whole = named(&format!("{kind}:{}x{}", rows.len(), rows[0]), wording)?;
    let marks = picture.bytes().filter(|&mark| mark != b'/').zip(0..);
    let cells = Vec::from_iter(marks.filter(|&(mark, _)| mark == b'.').map(|(_, cell)| cell));
    let names = cells.iter().map(u32::to_string).collect();
    Ok(Graph { names, board: whole.board, ..whole.induced(&cells) })
}

fn knight(rows: usize, columns: usize, wording: &Wording) -> Result<Graph, String> {
    let vertices = rows.saturating_mul(columns);
    wording.check_size(vertices, 0)?;
    let leaps = (0..vertices).flat_map(|at| {
        [(1, -2), (1, 2), (2, -1), (2, 1)].into_iter().filter_map(move |(down, across)| {
            let (row, column) = (at / columns + down, (at % columns).checked_add_signed(across)?);
            (row < rows && column < columns).then(|| [at as u32, (row * columns + column) as u32])
        })
    });
    Ok(Graph::from_edges(vertices, leaps))
}

fn lattice(sides: &[usize], wraps: bool, wording: &Wording) -> Result<Graph, String> {
    let vertices = sides.iter().fold(1usize, |vertices, &side| vertices.saturating_mul(side));
    wording.check_size(vertices, 0)?;
    let (mut edges, mut stride) = (Vec::<Edge>::new(), 1);
    for &side in sides.iter().rev().filter(|&&side| side > 1 && vertices > 0) {
        for vertex in 0..vertices {
            if vertex / stride % side + 1 < side {
                edges.push([vertex as u32, (vertex + stride) as u32]);
            } else if wraps {
                edges.push([vertex as u32, (vertex - (side - 1) * stride) as u32]);
            }
        }
        wording.check_size(vertices, edges.len())?;
        stride *= side;
    }
    Ok(Graph::from_edges(vertices, edges.iter().copied()))
}
