use itertools::Itertools;
use num_bigint::BigInt;

use super::*;
use crate::search::Random;

#[test]
fn the_primes_give_back_the_largest_count() {
    assert!(PRIMES.iter().all(|prime| (2..=prime.isqrt()).all(|divisor| prime % divisor != 0)));
    let vertices = 2 * *COUPLES.end() as u32;
    let pairs = (0..vertices).flat_map(|a| (0..a).map(move |b| [a, b]));
    let count: BigUint = (1..vertices).step_by(2).map(BigUint::from).product();
    let graph = Graph::from_edges(vertices as usize, pairs);
    let Contraction { weights, modulus, .. } = Contraction::new(&graph, Scale::default());
    let sum_of_terms = &count << (vertices / 2 - 3);
    let parts = weights.iter().map(|(prime, weight)| weight * (&sum_of_terms % prime));
    assert_eq!(parts.sum::<BigUint>() % modulus, count);
}

/// In a complete graph every term's series can be worked out apart, here with no modulus.
#[test]
fn contraction_is_exact_with_the_longest_series() {
    const DEGREE: usize = 26;
    let times = |a: &[BigInt], b: &[BigInt]| -> Vec<BigInt> {
        (0..=DEGREE).map(|k| (0..=k).map(|i| &a[i] * &b[k - i]).sum()).collect()
    };
    let term = |signs: u64| {
        let one = (0..=DEGREE).map(|k| BigInt::from(u8::from(k == 0))).collect_vec();
        let (mut factor, mut entry) = (one.clone(), one);
        for stage in (0..DEGREE).rev() {
            let sign = if signs >> stage & 1 == 0 { 1 } else { -1 };
            let (more, square) = (times(&factor, &entry), times(&entry, &entry));
            for k in 1..=DEGREE {
                factor[k] += &more[k - 1] * sign;
                entry[k] += &square[k - 1] * (2 * sign);
            }
        }
        let value: BigInt = &times(&factor, &times(&entry, &entry))[DEGREE] * 3;
        if signs.count_ones().is_multiple_of(2) { value } else { -value }
    };
    let bundles = 0x2b_4d1e..0x2b_4d22;
    let signs = bundles.clone().cartesian_product(0..4).map(|(bundle, lane)| bundle | lane << 23);
    let expected: BigInt = signs.map(term).sum();
    for isa in Isa::available() {
        let ours = Kernel::new(DEGREE + 2, PRIMES[0], |_, _| true).sum(bundles.clone(), isa);
        assert_eq!((&expected - ours) % PRIMES[0], BigInt::ZERO, "{isa:?}");
    }
}

#[test]
fn every_instruction_set_gives_the_same_sums() {
    let mut random = Random::new(1);
    for couples in 5..12 {
        let rows = (0..2 * couples).map(|_| random.word()).collect_vec();
        let kernel = || Kernel::new(couples, PRIMES[1], |a, b| rows[a] >> b & 1 == 1);
        let bundles = 1 << (couples - 5);
        let sum = |isa| kernel().sum(bundles / 3..bundles, isa);
        assert!(Isa::available().map(sum).all_equal(), "{couples}");
    }
}
