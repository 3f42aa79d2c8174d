//! What the problem traits cost beside a bare recursive function, and what more threads gain.

mod queens;
#[path = "../support/mod.rs"]
mod support;

use std::hint::black_box;
use std::time::Instant;

use queens::{Scanned, Shifted, Toggled};
use support::{header, row, selected, time};
use wantam::BigUint;
use wantam::search::{Problem, Run, Search, State};

/// The fastest of five runs of each, taken in turns. All must give the same count.
fn race<const N: usize>(contenders: [&dyn Fn() -> BigUint; N]) -> [f64; N] {
    let (mut fastest, mut counts) = ([f64::INFINITY; N], Vec::new());
    for _ in 0..5 {
        for (contender, fastest) in contenders.iter().zip(&mut fastest) {
            let start = Instant::now();
            counts.push(contender());
            *fastest = fastest.min(start.elapsed().as_secs_f64());
        }
    }
    assert!(counts.iter().all(|count| *count == counts[0]), "{counts:?}");
    fastest
}

fn compare<P>(name: &str, problem: P, bare: impl Fn(P) -> u64)
where
    P: Problem<Choice: Send> + Clone + Send,
{
    if !selected(name) {
        return;
    }
    let count = |run: Run| black_box(&problem).count(&run).expect("no budget");
    let [bare, one, all] = race([
        &|| bare(black_box(problem.clone())).into(),
        &|| count(Run::new().threads(1)),
        &|| count(Run::new()),
    ]);
    row(&[name.into(), time(bare), time(one), format!("{:.2}", one / bare), time(all)]);
}

/// Domino tilings of a square, as the cells covered from the first empty one on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Dominoes<const SIDE: u32> {
    cell: u32,
    covered: u32,
}

impl<const SIDE: u32> State for Dominoes<SIDE> {
    fn successors(&self) -> impl Iterator<Item = Self> {
        let across = (self.cell % SIDE < SIDE - 1 && self.covered & 2 == 0).then_some(3);
        let down = (self.cell + SIDE < SIDE * SIDE).then_some(1 | 1 << SIDE);
        across.into_iter().chain(down).filter(|_| self.cell < SIDE * SIDE).map(|domino: u32| {
            let done = (self.covered | domino).trailing_ones();
            Self { cell: self.cell + done, covered: (self.covered | domino) >> done }
        })
    }

    fn is_answer(&self) -> bool {
        self.cell == SIDE * SIDE
    }
}

fn main() {
    header(&["queens", "bare recursion", "`count`, one thread", "ratio", "`count`, all threads"]);
    compare("14, shifted masks (`State`)", Shifted::new(14), Shifted::bare);
    compare("14, toggled masks (`Problem`)", Toggled::new(14), |mut queens| queens.bare());
    compare("12, scanned columns (`Problem`)", Scanned::new(12), |mut queens| queens.bare());

    let name = "dominoes on 16x16";
    if selected(name) {
        let board = Dominoes::<16> { cell: 0, covered: 0 };
        let count = |run: Run| board.count_by_key(&run, |&state| state).expect("no budget");
        let [one, all] = race([&|| count(Run::new().threads(1)), &|| count(Run::new())]);
        header(&["`count_by_key`", "one thread", "all threads"]);
        row(&[name.into(), time(one), time(all)]);
    }
}
