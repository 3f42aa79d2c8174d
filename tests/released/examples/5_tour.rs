//! Lesson 5: the best answer. A bound leaves out the tours that cannot beat the best so far.
//!
//! `cargo run --example 5_tour`

use std::error::Error;

use wantam::search::{Run, Search, State, audit};

const TOWNS: [(i32, i32); 10] =
    [(0, 0), (9, 4), (2, 7), (6, 1), (4, 9), (8, 8), (1, 3), (5, 5), (9, 0), (3, 1)];

/// Along a grid of streets.
fn distance(from: usize, to: usize) -> u32 {
    TOWNS[from].0.abs_diff(TOWNS[to].0) + TOWNS[from].1.abs_diff(TOWNS[to].1)
}

/// A tour from town 0. The state is three words, so it is copied and needs no undo.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Tour {
    at: usize,
    /// The towns still to visit, as bits.
    ahead: u32,
    length: u32,
}

impl Tour {
    fn of(towns: usize) -> Self {
        Self { at: 0, ahead: (1 << towns) - 2, length: 0 }
    }

    fn towns_ahead(&self) -> impl Iterator<Item = usize> {
        (0..TOWNS.len()).filter(|town| self.ahead >> town & 1 == 1)
    }

    /// The length with the way home.
    fn cost(&self) -> u32 {
        self.length + distance(self.at, 0)
    }

    /// However the tour goes on, it must reach the most remote town ahead and then get home.
    fn bound(&self) -> u32 {
        let by_way_of = |town| self.length + distance(self.at, town) + distance(town, 0);
        self.towns_ahead().map(by_way_of).max().unwrap_or(self.cost())
    }
}

impl State for Tour {
    fn successors(&self) -> impl Iterator<Item = Self> {
        self.towns_ahead().map(|town| Tour {
            at: town,
            ahead: self.ahead & !(1 << town),
            length: self.length + distance(self.at, town),
        })
    }

    fn is_answer(&self) -> bool {
        self.ahead == 0
    }
}

pub fn main() -> Result<(), Box<dyn Error>> {
    // A bound that is ever too high loses answers silently, so check it on a small instance.
    audit(&Tour::of(7))?.bound(Tour::cost, Tour::bound)?;

    let (tour, with, without) = (Tour::of(TOWNS.len()), Run::new(), Run::new());
    let best = tour.best(&with, Tour::cost, Tour::bound)?.ok_or("no tour")?;
    let unbounded = tour.best(&without, Tour::cost, |_| 0)?.ok_or("no tour")?;
    assert_eq!(best.choices, unbounded.choices);
    assert!(with.nodes() * 10 < without.nodes());

    let towns: Vec<usize> = best.choices.iter().map(|step| step.to.at).collect();
    println!("from 0 by {towns:?} and home is {} long", best.state.cost());
    println!("{} nodes with the bound, {} without", with.nodes(), without.nodes());
    Ok(())
}
