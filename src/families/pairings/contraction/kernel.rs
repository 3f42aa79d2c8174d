//! The inner loop: contractions of a matrix of power series, modulo one prime.
//!
//! Invariant: every stored coefficient is an integer of at most half the prime, so a sum of 127
//! products is exact in an `f64`. Nothing is ever rounded.

use std::ops::Range;

use crate::search::vector::Isa;

/// Terms are worked out this many at a time, in vector registers.
pub(super) const LANES: usize = 4;

/// Coefficients are worked out this many at a time. Each series has as many zeros ahead of it.
const BLOCK: usize = 4;

/// One coefficient in each of the terms.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Lanes([f64; LANES]);

impl Lanes {
    /// This plus `a` times `b`.
    #[inline(always)]
    fn plus(mut self, a: Self, b: Self) -> Self {
        for lane in 0..LANES {
            self.0[lane] += a.0[lane] * b.0[lane];
        }
        self
    }

    /// This less the nearest multiple of the prime.
    #[inline(always)]
    fn modulo(mut self, Prime { value, inverse }: Prime) -> Self {
        /// A sum with this has no room for a fraction.
        const ROUNDER: f64 = (3u64 << 51) as f64;
        for lane in 0..LANES {
            self.0[lane] -= (self.0[lane] * inverse + ROUNDER - ROUNDER) * value;
        }
        self
    }
}

#[derive(Clone, Copy)]
struct Prime {
    value: f64,
    inverse: f64,
}

/// The series that are left at one stage: the factor, then the matrix's lower triangle by rows.
type Stage = Vec<Lanes>;

const FACTOR: usize = 0;

/// The place in a stage of the series of two vertices, the higher vertex first.
fn entry(high: usize, low: usize) -> usize {
    1 + high * (high - 1) / 2 + low
}

/// The number of series in a stage with so many couples.
fn entries(couples: usize) -> usize {
    entry(2 * couples, 0)
}

pub(super) struct Kernel {
    prime: Prime,
    /// The number of contractions, and so the power whose coefficient is wanted.
    degree: usize,
    stride: usize,
    /// Stage k has k + 2 couples.
    stages: Vec<Stage>,
}

impl Kernel {
    /// For 5 to 41 couples, and a prime below 2^24.
    pub fn bytes(couples: usize) -> u64 {
        let series: usize = (2..=couples).map(entries).sum();
        (series * Self::stride(couples) * size_of::<Lanes>()) as u64
    }

    fn stride(couples: usize) -> usize {
        BLOCK + (couples - 1).next_multiple_of(BLOCK) + 1
    }

    pub fn new(couples: usize, prime: u32, has_edge: impl Fn(usize, usize) -> bool) -> Self {
        let (degree, value) = (couples - 2, f64::from(prime));
        let stride = Self::stride(couples);
        let zeros = |series| vec![Lanes::default(); series * stride];
        let mut stages: Vec<Stage> = (2..=couples).map(|left| zeros(entries(left))).collect();
        let pairs = (0..2 * couples).flat_map(|high| (0..high).map(move |low| (high, low)));
        let ones = pairs.filter(|&(high, low)| has_edge(high, low)).map(|(a, b)| entry(a, b));
        for series in ones.chain([FACTOR]) {
            stages[degree][series * stride + BLOCK] = Lanes([1.0; LANES]);
        }
        Self { prime: Prime { value, inverse: 1.0 / value }, degree, stride, stages }
    }

    /// The sum of the terms in these `bundles`, modulo the prime. Bit k of a term's number is the
    /// sign of the contraction that makes stage k. A bundle gives the low bits, and a lane the rest.
    pub fn sum(&mut self, bundles: Range<u64>, isa: Isa) -> u32 {
        isa.run(
            #[inline(always)]
            || self.sum_inlined(bundles.clone()),
        )
    }

    #[inline(always)]
    fn sum_inlined(&mut self, bundles: Range<u64>) -> u32 {
        let lane_shift = self.degree - 1 - LANES.ilog2() as usize;
        let mut total = 0;
        for bundle in bundles.clone() {
            let term = |lane: usize| bundle | (lane as u64) << lane_shift;
            let mut stale = self.degree;
            if bundle > bundles.start {
                stale = bundle.trailing_zeros() as usize;
                self.flip(stale);
            }
            for stage in (0..stale).rev() {
                let sign = |lane| if term(lane) >> stage & 1 == 0 { 1.0 } else { -1.0 };
                self.contract(stage, Lanes(std::array::from_fn(sign)));
            }
            for (lane, value) in self.last_coefficient().0.into_iter().enumerate() {
                total += if term(lane).count_ones() % 2 == 0 { value } else { -value } as i64;
            }
        }
        total.rem_euclid(self.prime.value as i64) as u32
    }

    /// Makes `stage` from the one above it, by taking out that one's last couple.
    #[inline(always)]
    fn contract(&mut self, stage: usize, sign: Lanes) {
        let Self { prime, degree, stride, .. } = *self;
        let [new, old] = self.stages.get_disjoint_mut([stage, stage + 1]).expect("two stages");
        let series = |at: usize| &old[at * stride..][..stride];
        let (a, b) = (2 * stage + 4, 2 * stage + 5);
        let mut news = new.chunks_exact_mut(stride).zip(old.chunks_exact(stride));
        let mut next = || news.next().expect("a series for each entry");
        let step = Step { prime, degree, sign };
        step.add(next(), [(series(FACTOR), series(entry(b, a)))]);
        for high in 0..a {
            for low in 0..high {
                let by_a_then_b = (series(entry(a, high)), series(entry(b, low)));
                step.add(next(), [by_a_then_b, (series(entry(b, high)), series(entry(a, low)))]);
            }
        }
    }

    /// Turns the sign of the contraction that made `stage`.
    #[inline(always)]
    fn flip(&mut self, stage: usize) {
        let [new, old] = self.stages.get_disjoint_mut([stage, stage + 1]).expect("two stages");
        for (new, &old) in new.iter_mut().zip(&*old) {
            let change = new.plus(old, Lanes([-1.0; LANES]));
            *new = old.plus(change, Lanes([-1.0; LANES])).modulo(self.prime);
        }
    }

    /// The wanted coefficient of the factor times the three pairings of the last four vertices.
    #[inline(always)]
    fn last_coefficient(&self) -> Lanes {
        let Self { prime, degree, stride, .. } = *self;
        let series = |at: usize| &self.stages[0][at * stride..][..stride];
        let two = |[a, b, c, d]: [usize; 4]| (series(entry(a, b)), series(entry(c, d)));
        let pairings = [two([1, 0, 3, 2]), two([2, 0, 3, 1]), two([2, 1, 3, 0])];
        let (mut sum, factor) = (Lanes::default(), series(FACTOR));
        for first in (0..=degree).step_by(BLOCK) {
            for (power, ways) in (first..).zip(block(&pairings, first)) {
                sum = sum.plus(ways.modulo(prime), factor[BLOCK + degree - power]);
            }
        }
        sum.modulo(prime)
    }
}

/// One contraction's rule for each series.
struct Step {
    prime: Prime,
    degree: usize,
    sign: Lanes,
}

impl Step {
    /// Sets `new` to `old`, plus the sign times t times the sum of the `products`.
    #[inline(always)]
    fn add<const N: usize>(
        &self,
        (new, old): (&mut [Lanes], &[Lanes]),
        products: [(&[Lanes], &[Lanes]); N],
    ) {
        new[BLOCK] = old[BLOCK];
        for first in (0..self.degree).step_by(BLOCK) {
            let (sums, at) = (block(&products, first), BLOCK + first + 1);
            let (new, old) = (&mut new[at..at + BLOCK], &old[at..at + BLOCK]);
            for k in 0..BLOCK {
                new[k] = old[k].plus(self.sign, sums[k]).modulo(self.prime);
            }
        }
    }
}

/// A block of the coefficients of the sum of the `products`, from the power `first` on.
#[inline(always)]
fn block<const N: usize>(products: &[(&[Lanes], &[Lanes]); N], first: usize) -> [Lanes; BLOCK] {
    let mut sums = [Lanes::default(); BLOCK];
    for (left, right) in products {
        let (left, right) = (&left[BLOCK..first + 2 * BLOCK], &right[1..first + 2 * BLOCK]);
        let windows = right.windows(2 * BLOCK - 1).step_by(BLOCK);
        for (left, window) in left.rchunks_exact(BLOCK).zip(windows) {
            for i in 0..BLOCK {
                for k in 0..BLOCK {
                    sums[k] = sums[k].plus(left[BLOCK - 1 - i], window[i + k]);
                }
            }
        }
    }
    sums
}
