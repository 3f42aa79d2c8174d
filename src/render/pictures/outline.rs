//! The outlines of the pieces in one layer.
//!
//! Invariant: the walk has its piece on the right and something else on the left, so an outer
//! edge goes clockwise and a hole's goes the other way.

use super::layers::Layer;

/// East, south, west, north: each is a right turn from the one before.
const HEADINGS: [[i64; 2]; 4] = [[1, 0], [0, 1], [-1, 0], [0, -1]];

/// One closed edge of a piece.
pub(super) struct Outline {
    pub piece: usize,
    /// The cell where it was first met.
    pub cell: usize,
    pub is_hole: bool,
    pub corners: Vec<Corner>,
}

pub(super) struct Corner {
    /// The crossing of grid lines.
    pub at: [i64; 2],
    /// The diagonal step from there into the piece.
    pub inwards: [i64; 2],
}

fn step([x, y]: [i64; 2], heading: usize) -> [i64; 2] {
    [x + HEADINGS[heading % 4][0], y + HEADINGS[heading % 4][1]]
}

pub(super) fn outlines(layer: Layer) -> Vec<Outline> {
    let mut walked = vec![false; layer.cells.len()];
    let mut outlines = Vec::new();
    for cell in 0..layer.cells.len() {
        let start = layer.position(cell);
        let Some(piece) = layer.piece_at(start) else { continue };
        let is_inside = |position| layer.piece_at(position) == Some(piece);
        // Every outline runs east along the top of some cell.
        if walked[cell] || is_inside(step(start, 3)) {
            continue;
        }
        let (mut position, mut heading, mut right_turns) = (start, 0, 0);
        let mut corners = Vec::new();
        loop {
            if let (0, Some(index)) = (heading, layer.index(position)) {
                walked[index] = true;
            }
            let [x, y] = position;
            let at = [[x + 1, y], [x + 1, y + 1], [x, y + 1], [x, y]][heading];
            let (ahead, before) = (step(position, heading), heading);
            if !is_inside(ahead) {
                (heading, right_turns) = ((heading + 1) % 4, right_turns + 1);
            } else if is_inside(step(ahead, heading + 3)) {
                position = step(ahead, heading + 3);
                (heading, right_turns) = ((heading + 3) % 4, right_turns - 1);
            } else {
                position = ahead;
            }
            if heading != before {
                corners.push(Corner { at, inwards: step(step([0, 0], before + 1), heading + 1) });
            }
            if (position, heading) == (start, 0) {
                break;
            }
        }
        outlines.push(Outline { piece, cell, is_hole: right_turns < 0, corners });
    }
    outlines
}
