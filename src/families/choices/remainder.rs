//! Each count modulo a prime, in machine words: the second route of `--verify`.

use super::{Bag, BagPermutations, Kind, Subsets};
use crate::search::{Run, Stop};

/// `prime` must exceed the length of any answer.
pub(super) fn count_modulo(kind: &Kind, prime: u64, run: &Run) -> Result<u64, Stop> {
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
    let inverse = |number: u64| power(number, prime - 2);
    // The coefficient of x^k in a product with one factor for each number of the bag: the sum of
    // `weights[i]` x^i, up to its copies.
    let coefficient = |bag: &Bag, k: usize, weights: &[u64]| {
        let mut ways = vec![0; k + 1];
        ways[0] = 1;
        for &copies in &bag.0 {
            for size in (1..=k).rev() {
                let add = |sum, taken| (sum + times(ways[size - taken], weights[taken])) % prime;
                ways[size] = (0..=copies.min(size)).fold(0, add);
            }
            run.check()?;
        }
        Ok::<_, Stop>(ways[k])
    };
    Ok(match kind {
        Kind::Combinations(kind) if kind.k > kind.n => 0,
        Kind::Combinations(kind) => {
            let k = kind.k.min(kind.n - kind.k);
            times(falling(kind.n, k), inverse(falling(k, k)))
        }
        Kind::Permutations(kind) => falling(kind.n, kind.k),
        Kind::Subsets(Subsets::Distinct(n)) => power(2, *n as u64),
        Kind::Subsets(Subsets::Of(bag)) => product(&mut bag.0.iter().map(|copies| copies + 1)),
        Kind::Products(kind) => product(&mut kind.0.iter().copied()),
        Kind::Partitions(kind) => partitions(kind.0, prime, run)?,
        Kind::BagCombinations(kind) if kind.k > kind.bag.len() => 0,
        Kind::BagCombinations(kind) => coefficient(&kind.bag, kind.k, &vec![1; kind.k + 1])?,
        Kind::BagPermutations(kind) if kind.k > kind.bag.len() => 0,
        Kind::BagPermutations(BagPermutations { bag, k }) => {
            // Of the k! orders, those of i equal things are one, so they weigh 1/i!.
            let mut weights = vec![1];
            (1..=*k).for_each(|i| weights.push(times(weights[i - 1], inverse(i as u64))));
            times(falling(*k, *k), coefficient(bag, *k, &weights)?)
        }
    })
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
