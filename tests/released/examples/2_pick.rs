//! Lesson 2: nested loops pick a fixed number of things. A search picks any number.
//!
//! `cargo run --example 2_pick`

use wantam::search::{Problem, Run, Search, Stop};

/// Each loop starts after the one around it, so each set comes once, in increasing order.
fn pick_three(n: usize) -> Vec<Vec<usize>> {
    let mut picks = Vec::new();
    for a in 0..n {
        for b in a + 1..n {
            for c in b + 1..n {
                picks.push(vec![a, b, c]);
            }
        }
    }
    picks
}

#[derive(Clone)]
struct Pick {
    n: usize,
    k: usize,
    picked: Vec<usize>,
}

impl Problem for Pick {
    type Choice = usize;

    /// The range of the next loop.
    fn choices(&self) -> impl Iterator<Item = usize> {
        let from = self.picked.last().map_or(0, |last| last + 1);
        if self.is_answer() { 0..0 } else { from..self.n }
    }

    fn make(&mut self, item: usize) {
        self.picked.push(item);
    }

    fn undo(&mut self, _: usize) {
        self.picked.pop();
    }

    /// The body of the innermost loop.
    fn is_answer(&self) -> bool {
        self.picked.len() == self.k
    }
}

pub fn main() -> Result<(), Stop> {
    let (run, pick) = (Run::new(), |n, k| Pick { n, k, picked: Vec::new() });

    let mut picks = Vec::new();
    for found in pick(5, 3).depth_first(&run) {
        picks.push(found?.choices);
    }
    assert_eq!(picks, pick_three(5));
    println!("3 of 5: {picks:?}");

    // Picking nothing can be done in one way, and picking too many in none.
    assert_eq!(pick(5, 0).count(&run)?, 1u32.into());
    assert_eq!(pick(3, 4).count(&run)?, 0u32.into());

    // What is left to do depends only on how many are picked, and on the last. Say so, and the cost
    // follows the number of such pairs instead of the number of answers.
    let key = |pick: &Pick| (pick.picked.len(), pick.picked.last().copied());
    let count = pick(100, 50).count_by_key(&run, key)?;
    assert_eq!(count.to_string(), "100891344545564193334812497256");
    println!("50 of 100: {count} ways");
    Ok(())
}
