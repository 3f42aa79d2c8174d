//! How drawn values are written.

use std::fmt::Write;

use super::domain::{Domain, Sequence};
use super::spec::{Draw, Notation, Shape};
use super::walk::Walker;

impl Walker<'_> {
    pub(super) fn print(&mut self, draw: &Draw, domain: &Domain, drawn: &[i64]) {
        match (&draw.shape, domain) {
            (
                Shape::Sequence { rows: Some(_), .. },
                &Domain::Sequence(Sequence { rows, columns, .. }),
            ) => {
                for row in 0..rows {
                    self.print_row(&draw.notation, &drawn[row * columns..][..columns]);
                    self.end_line();
                }
            }
            (Shape::Edges { weights, one_line, .. }, Domain::Edges(edges)) => {
                for edge in drawn.chunks(3) {
                    let edge = [edge[0] + edges.first, edge[1] + edges.first, edge[2]];
                    self.print_row(&draw.notation, &edge[..2 + usize::from(weights.is_some())]);
                    if !one_line {
                        self.end_line();
                    }
                }
            }
            _ => self.print_row(&draw.notation, drawn),
        }
    }

    fn print_row(&mut self, notation: &Notation, values: &[i64]) {
        match notation {
            Notation::Hidden => {}
            Notation::Letters { alphabet, spaced } => {
                let letters = values.iter().map(|&value| alphabet[value as usize]);
                if *spaced {
                    letters.for_each(|letter| self.item().push(letter));
                } else {
                    self.item().extend(letters);
                }
            }
            &Notation::Digits(decimals) => {
                for &value in values {
                    let (unit, places) = (10u64.pow(decimals), decimals as usize);
                    let (sign, size) = (if value < 0 { "-" } else { "" }, value.unsigned_abs());
                    // Writing to a string cannot fail.
                    let _ = match decimals {
                        0 => write!(self.item(), "{value}"),
                        _ => write!(self.item(), "{sign}{}.{:0places$}", size / unit, size % unit),
                    };
                }
            }
        }
    }

    /// The text, ready for one more item on its line.
    pub(super) fn item(&mut self) -> &mut String {
        if std::mem::replace(&mut self.line_begun, true) {
            self.text.push(' ');
        }
        &mut self.text
    }

    pub(super) fn end_line(&mut self) {
        self.text.push('\n');
        self.line_begun = false;
    }
}
