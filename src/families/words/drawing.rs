//! A path on its board, as text.

use unicode_width::UnicodeWidthStr;

use super::Board;

/// The board, with each step's number after its letter and a dot on every other cell.
pub(super) fn drawing(board: &Board, slots: &[usize]) -> String {
    let mut shown = vec![String::from("."); board.cells()];
    let mut is_reached = vec![false; board.cells()];
    for (cell, step) in board.cells_of(slots).into_iter().zip(1..) {
        if std::mem::replace(&mut is_reached[cell], true) {
            shown[cell] += &format!(",{step}");
        } else {
            shown[cell] = format!("{}{step}", board.label(cell));
        }
    }
    let mut widths = vec![0; board.columns];
    for row in shown.chunks(board.columns) {
        widths.iter_mut().zip(row).for_each(|(width, cell)| *width = cell.width().max(*width));
    }
    let padded =
        |(cell, width): (&String, &usize)| cell.clone() + &" ".repeat(width + 1 - cell.width());
    let line = |row: &[String]| row.iter().zip(&widths).map(padded).collect::<String>();
    shown.chunks(board.columns).map(|row| line(row).trim_end().to_owned() + "\n").collect()
}
