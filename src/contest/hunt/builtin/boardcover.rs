use super::{Builtin, between, lines};
use crate::contest::hunt::sample::{Scale, one_in};
use crate::search::Random;

pub(super) const BUILTIN: Builtin = Builtin {
    spec: "cases 1..30\nh in 1..20, w in 1..20\nboard[h][w] of '#.' where count(board, '.') <= 50",
    plant,
    to_input: None,
};

/// Opens the cells of some trominoes that lie near each other; then perhaps moves one cell.
fn plant(scale: Scale, random: &mut Random) -> String {
    let (rows, columns, pieces) = match scale {
        Scale::Extreme(_) => (20, 20, 16),
        Scale::Within(reach) => {
            let side = (reach as usize + 2).clamp(4, 20);
            let pieces = between(1, 16, random).min(between(2, 16, random));
            (between(2, side, random), between(2, side, random), pieces)
        }
    };
    // The pieces keep to a patch, which often lies against the board's edges.
    let side =
        if one_in(5, random) { 20 } else { (3 * pieces).isqrt() + 1 + between(0, 1, random) };
    let (height, width) = (side.min(rows), side.min(columns));
    let mut corner = |slack: usize| [0, slack, between(0, slack, random)][between(0, 2, random)];
    let (top, left) = (corner(rows - height), corner(columns - width));
    let mut cells = vec![b'#'; rows * columns];
    let mut placed = 0;
    for _ in 0..20 * pieces {
        let at =
            (top + between(0, height - 2, random)) * columns + left + between(0, width - 2, random);
        let mut piece = vec![at, at + 1, at + columns, at + columns + 1];
        piece.remove(between(0, 3, random));
        if placed < pieces && piece.iter().all(|&cell| cells[cell] == b'#') {
            piece.into_iter().for_each(|cell| cells[cell] = b'.');
            placed += 1;
        }
    }
    for _ in 0..if one_in(4, random) { between(1, 2, random) } else { 0 } {
        let at =
            (top + between(0, height - 1, random)) * columns + left + between(0, width - 1, random);
        cells[at] = if cells[at] == b'#' { b'.' } else { b'#' };
    }
    format!("{rows} {columns}\n{}", lines(&cells, columns))
}
