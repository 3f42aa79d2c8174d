//! One path as text, as JSON and drawn.

use unicode_width::UnicodeWidthStr;

use super::Board;
use crate::families::Answer;
use crate::families::digits::push_decimal;
use crate::search::Picture;

pub(super) struct Path<'a> {
    pub board: &'a Board,
    pub slots: &'a [usize],
    /// Whether the text shows the board too.
    pub is_drawn: bool,
}

impl Path<'_> {
    /// The board, with each step's number after its letter and a dot on every other cell.
    fn drawing(&self) -> String {
        let mut shown = vec![String::from("."); self.board.cells()];
        let mut is_reached = vec![false; self.board.cells()];
        for (cell, step) in self.board.cells_of(self.slots).into_iter().zip(1..) {
            if std::mem::replace(&mut is_reached[cell], true) {
                shown[cell] += &format!(",{step}");
            } else {
                shown[cell] = format!("{}{step}", self.board.label(cell));
            }
        }
        let mut widths = vec![0; self.board.columns];
        for row in shown.chunks(self.board.columns) {
            widths.iter_mut().zip(row).for_each(|(width, cell)| *width = cell.width().max(*width));
        }
        let padded =
            |(cell, width): (&String, &usize)| cell.clone() + &" ".repeat(width + 1 - cell.width());
        let line = |row: &[String]| row.iter().zip(&widths).map(padded).collect::<String>();
        shown.chunks(self.board.columns).map(|row| line(row).trim_end().to_owned() + "\n").collect()
    }
}

impl Answer for Path<'_> {
    fn write_text(&self, out: &mut Vec<u8>) {
        for &cell in self.slots.iter().filter(|&&slot| slot < self.board.cells()) {
            for (number, end) in self.board.place(cell).into_iter().zip([b',', b' ']) {
                push_decimal(out, number as u64);
                out.push(end);
            }
        }
        out.pop();
        out.push(b'\n');
        if self.is_drawn {
            out.extend_from_slice(self.drawing().as_bytes());
        }
    }

    fn json(&self) -> String {
        let cells = self.board.cells_of(self.slots);
        let places: Vec<_> = cells.into_iter().map(|cell| self.board.place(cell)).collect();
        serde_json::json!({ "path": places }).to_string()
    }

    fn picture(&self) -> Option<Picture> {
        Some(self.board.picture(self.slots))
    }
}
