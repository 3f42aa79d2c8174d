//! Each count modulo a prime, in machine words: the second route of `--verify`.

use super::{Kind, Subsets};
use crate::search::{Run, Stop};

/// `prime` must exceed the length of any answer. `None` where a walk of the tree checks better.
pub(super) fn count_modulo(kind: &Kind, prime: u64, run: &Run) -> Result<Option<u64>, Stop> {
    let times = |a: u64, b: u64| (u128::from(a) * u128::from(b) % u128::from(prime)) as u64;
    let product =
        |factors: &mut dyn Iterator<Item = usize>| factors.fold(1, |a, b| times(a, b as u64));
    let falling =
        |n: usize, k: usize| if k > n { 0 } else { product(&mut (0..k).map(|at| n - at)) };
    let power = |base: u64, exponent: u64| {
        let step = |so_far, bit: u32| {
            times(times(so_far, so_far), if exponent >> bit & 1 == 1 { base } else { 1 })
        };
        (0..u64::BITS).rev().fold(1, step)
    };
    Ok(Some(match kind {
        Kind::Combinations(kind) if kind.k > kind.n => 0,
        Kind::Combinations(kind) => {
            let k = kind.k.min(kind.n - kind.k);
            times(falling(kind.n, k), power(falling(k, k), prime - 2))
        }
        Kind::Permutations(kind) => falling(kind.n, kind.k),
        Kind::Subsets(Subsets::Distinct(n)) => power(2, *n as u64),
        Kind::Subsets(Subsets::Of(bag)) => product(&mut bag.0.iter().map(|copies| copies + 1)),
        Kind::Products(kind) => product(&mut kind.0.iter().copied()),
        Kind::Partitions(kind) => partitions(kind.0, prime, run)?,
        Kind::BagCombinations(_) | Kind::BagPermutations(_) => return Ok(None),
    }))
}

/// By Durfee squares: a partition is a square, and two partitions into parts no larger than its side.
fn partitions(n: usize, prime: u64, run: &Run) -> Result<u64, Stop> {
    let _claim = run.reserve(8 * n as u64)?;
    let (mut ways, mut total) = (vec![0u64; n + 1], u64::from(n == 0));
    ways[0] = 1;
    for side in 1..=n.isqrt() {
        run.check()?;
        let rest = n - side * side;
        for sum in (side..=rest).chain(side..=rest) {
            let more = ways[sum] + ways[sum - side];
            ways[sum] = more.min(more.wrapping_sub(prime));
        }
        total = (total + ways[rest]) % prime;
    }
    Ok(total)
}
