//! Lesson 1: recursion. Do one piece of the work, and leave the rest to a smaller call.
//!
//! `cargo run --example 1_sum`

use wantam::search::{Run, Search, State, Stop};

/// The base case comes first, and is the smallest input there is: 0, not 1.
fn sum_to(n: u64) -> u64 {
    if n == 0 { 0 } else { n + sum_to(n - 1) }
}

/// The same recursion as a search. The arguments become the state, the recursive call becomes the
/// one successor, and the base case becomes the answer.
#[derive(Clone, Debug)]
struct Sum {
    left: u64,
    total: u64,
}

impl State for Sum {
    fn successors(&self) -> impl Iterator<Item = Self> {
        let next = self.left.checked_sub(1).map(|left| Sum { left, total: self.total + self.left });
        next.into_iter()
    }

    fn is_answer(&self) -> bool {
        self.left == 0
    }
}

fn sum_by_search(n: u64) -> Result<Option<u64>, Stop> {
    Ok(Sum { left: n, total: 0 }.find(&Run::new())?.map(|found| found.state.total))
}

pub fn main() -> Result<(), Stop> {
    for (n, sum) in [(5, 15), (0, 0)] {
        assert_eq!((sum_to(n), sum_by_search(n)?), (sum, Some(sum)));
        println!("the sum of 1..={n} is {sum}");
    }

    // A million nested calls can overflow the stack. A search keeps its own.
    assert_eq!(sum_by_search(1_000_000)?, Some(500_000_500_000));
    Ok(())
}
