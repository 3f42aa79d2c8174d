//! Lesson 4: prune early, and know the cost before searching. Place n queens so that none attacks
//! another.
//!
//! `cargo run --example 4_queens`

use std::error::Error;
use std::time::Duration;

use wantam::render::trace::Trace;
use wantam::search::{Cell, Grid, Picture, Problem, Run, Search, Stop};

#[derive(Clone)]
struct Queens {
    size: usize,
    /// The queen's column in each row so far. One row at a time is the fixed place to choose at.
    columns: Vec<usize>,
}

impl Problem for Queens {
    type Choice = usize;

    /// Only the safe squares, so that no time is spent below a clash.
    fn choices(&self) -> impl Iterator<Item = usize> {
        let above = || self.columns.iter().rev().zip(1..);
        (0..self.size).filter(move |&c| above().all(|(&q, up)| q != c && q.abs_diff(c) != up))
    }

    fn make(&mut self, column: usize) {
        self.columns.push(column);
    }

    fn undo(&mut self, _: usize) {
        self.columns.pop();
    }

    fn is_answer(&self) -> bool {
        self.columns.len() == self.size
    }

    // The rest is optional, and only for traces.

    fn picture(&self) -> Option<Picture> {
        let mut cells = vec![Cell::Empty; self.size * self.size];
        for (row, column) in self.columns.iter().enumerate() {
            cells[row * self.size + column] = Cell::Label("Q".into());
        }
        Some(Picture::Grid(Grid::new(self.size, self.size, cells)))
    }

    fn describe(&self, column: &usize) -> String {
        format!("a queen at row {}, column {}", self.columns.len(), column + 1)
    }

    fn dead_end(&self) -> String {
        format!("every square of row {} is attacked", self.columns.len() + 1)
    }
}

pub fn main() -> Result<(), Box<dyn Error>> {
    let (run, queens) = (Run::new(), |size| Queens { size, columns: Vec::new() });

    assert_eq!(queens(8).count(&run)?, 92u32.into());
    println!("92 answers in {} nodes, of 8^8 = 16777216 candidates", run.nodes());
    assert_eq!(queens(8).find(&run)?.ok_or("no answer")?.choices, [0, 4, 7, 5, 2, 6, 1, 3]);
    println!("one at random: {:?}", queens(8).sample(&run, 1, 2026)?[0].choices);

    println!("16 queens: {}", queens(16).estimate(&run, Duration::from_millis(200))?);

    // A run that is out of budget gives no count, rather than a part of one.
    let hurried = Run::new().time_budget(Duration::from_millis(10));
    assert_eq!(queens(20).count(&hurried), Err(Stop::Budget));

    // `html` in place of `text` gives a page to save and open in a browser.
    let log = Trace::new(queens(4)).limit(3).text(&run)?;
    assert!(log.contains("dead end: every square of row 3 is attacked"));
    print!("{log}");
    Ok(())
}
