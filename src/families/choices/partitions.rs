//! Writing a number as a sum of parts, the largest first.

use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::kind::{Numbering, Numbers, Visitor};
use super::rademacher;
use crate::search::run::Reservation;
use crate::search::{Random, Run, Stop, Visit};

/// The largest number whose partitions are counted.
const MAX_COUNTED: usize = 1_000_000_000;

#[derive(Clone, Debug)]
pub(super) struct Partitions(pub usize);

impl Partitions {
    #[inline]
    pub fn walk(&self, mut parts: Vec<usize>, mut visit: impl Visitor) -> ControlFlow<()> {
        let mut kept = 0;
        loop {
            visit(&parts, kept)?;
            let Some((&last, before)) = parts.split_last().filter(|_| parts.len() > 1) else {
                return ControlFlow::Continue(());
            };
            // The first of the run of equal parts before the last grows; ones take the rest.
            let part = before[before.len() - 1];
            kept = before.iter().rposition(|&larger| larger > part).map_or(0, |at| at + 1);
            let ones = part * (before.len() - kept - 1) + last - 1;
            parts[kept] += 1;
            parts.truncate(kept + 1);
            parts.resize(kept + 1 + ones, 1);
        }
    }

    /// The partitions into 1, 2, … parts: as many as have that largest part. Of 0 there is only one.
    pub fn by_parts(&self, run: &Run) -> Result<Vec<BigUint>, Stop> {
        let mut capped = Capped::new(self.0, run)?;
        let raise = |_| {
            let fewer = capped.ways[self.0].clone();
            capped.raise().map(|()| &capped.ways[self.0] - fewer)
        };
        if self.0 == 0 { Ok(vec![1u32.into()]) } else { (0..self.0).map(raise).collect() }
    }

    /// The partitions of each number up to this one, by Euler's pentagonal recurrence.
    pub fn table(&self, run: &Run) -> Result<(Vec<BigUint>, Reservation), Stop> {
        let claim =
            run.reserve((self.0 * (size_of::<BigUint>() + 16 + self.0.isqrt() / 3)) as u64)?;
        let mut table = vec![BigUint::from(1u32)];
        for n in 1..=self.0 {
            run.spend(n.isqrt() as u64)?;
            let mut sums = [BigUint::ZERO, BigUint::ZERO];
            let pentagonal = (1..).flat_map(|k| [k * (3 * k - 1) / 2, k * (3 * k + 1) / 2]);
            for (term, back) in pentagonal.take_while(|&back| back <= n).enumerate() {
                sums[term / 2 % 2] += &table[n - back];
            }
            table.push(&sums[0] - &sums[1]);
        }
        Ok((table, claim))
    }
}

/// The partitions of each number into parts no larger than `largest`.
struct Capped<'a> {
    ways: Vec<BigUint>,
    largest: usize,
    run: &'a Run,
    claim: Reservation,
}

impl<'a> Capped<'a> {
    fn new(n: usize, run: &'a Run) -> Result<Self, Stop> {
        let claim = run.reserve((n * size_of::<BigUint>()) as u64)?;
        let ways = (0..=n).map(|sum| u32::from(sum == 0).into()).collect();
        Ok(Self { ways, largest: 0, run, claim })
    }

    fn raise(&mut self) -> Result<(), Stop> {
        let (n, part) = (self.ways.len() - 1, self.largest + 1);
        self.run.spend(n as u64)?;
        self.claim.resize(n as u64 * (size_of::<BigUint>() as u64 + self.ways[n].bits() / 4))?;
        for sum in part..=n {
            let (less, rest) = self.ways.split_at_mut(sum);
            rest[0] += &less[sum - part];
        }
        self.largest = part;
        Ok(())
    }

    /// Undoes `raise` for the sums up to `n`.
    fn lower(&mut self, n: usize) -> Result<(), Stop> {
        self.run.spend(n as u64)?;
        for sum in (self.largest..=n).rev() {
            let (less, rest) = self.ways.split_at_mut(sum);
            rest[0] -= &less[sum - self.largest];
        }
        self.largest -= 1;
        Ok(())
    }
}

impl Numbering for Partitions {
    fn longest(&self) -> Option<usize> {
        Some(self.0)
    }

    fn count(&self, run: &Run) -> Result<BigUint, Stop> {
        match self.0 {
            0..rademacher::LEAST => Ok(self.table(run)?.0.swap_remove(self.0)),
            n @ ..=MAX_COUNTED => rademacher::partitions(n as u64, run),
            n => Err(Stop::Refused(format!("{n} is past the limit of {MAX_COUNTED}"))),
        }
    }

    fn contains(&self, answer: &[usize]) -> bool {
        answer.is_sorted_by(|a, b| a >= b)
            && !answer.contains(&0)
            && answer.iter().try_fold(self.0, |left, &part| left.checked_sub(part)) == Some(0)
    }

    fn rank(&self, answer: &[usize], run: &Run) -> Result<BigUint, Stop> {
        let (mut capped, mut rank, mut sum) = (Capped::new(self.0, run)?, BigUint::ZERO, 0);
        for &part in answer.iter().rev() {
            while capped.largest + 1 < part {
                capped.raise()?;
            }
            sum += part;
            rank += &capped.ways[sum];
        }
        Ok(rank)
    }

    fn unrank(&self, mut rank: BigUint, run: &Run) -> Result<Option<Vec<usize>>, Stop> {
        let (mut capped, mut left, mut parts) = (Capped::new(self.0, run)?, self.0, Vec::new());
        while rank >= capped.ways[left] {
            if capped.largest == left {
                return Ok(None);
            }
            capped.raise()?;
        }
        while left > 0 {
            let part = capped.largest;
            capped.lower(left)?;
            while rank >= capped.ways[left] {
                rank -= &capped.ways[left];
                parts.push(part);
                left -= part;
            }
        }
        Ok(Some(parts))
    }

    /// Nijenhuis and Wilf: n p(n) is the sum of d p(n - jd), whose term says "add j parts d".
    fn draw(&self, run: &Run, random: &mut Random, drawn: Visit<[usize]>) -> Result<(), Stop> {
        let (table, _claim) = self.table(run)?;
        let mut divisor_sums = vec![0usize; self.0 + 1];
        for divisor in 1..=self.0 {
            divisor_sums[divisor..].iter_mut().step_by(divisor).for_each(|sum| *sum += divisor);
        }
        loop {
            let (mut left, mut parts) = (self.0, Vec::new());
            while left > 0 {
                let mut point = random.big_below(&(&table[left] * left));
                let mut terms = (1..=left).map(|taken| &table[left - taken] * divisor_sums[taken]);
                let taken = 1 + terms.position(|term| falls_in(&mut point, term)).expect("a term");
                let mut point = random.below(divisor_sums[taken] as u64) as usize;
                let mut divisors = (1..=taken).filter(|&part| taken.is_multiple_of(part));
                let part = divisors.find(|&part| falls_in(&mut point, part)).expect("a divisor");
                parts.extend(std::iter::repeat_n(part, taken / part));
                left -= taken;
            }
            parts.sort_unstable_by(|a, b| b.cmp(a));
            if drawn(&parts).is_break() {
                return Ok(());
            }
        }
    }

    fn next_numbers(&self, prefix: &[usize]) -> Numbers {
        let left = self.0 - prefix.iter().sum::<usize>();
        Numbers::within(1..left.min(prefix.last().copied().unwrap_or(left)).saturating_add(1))
    }

    fn unpicked(&self, picked: &[usize]) -> Option<Numbers> {
        Some(Numbers::within(1..(self.0 - picked.iter().sum::<usize>()).saturating_add(1)))
    }
}

/// Whether `point` is within the next `length`; if not, moves it past that.
fn falls_in<T: Ord + std::ops::SubAssign>(point: &mut T, length: T) -> bool {
    let is_within = *point < length;
    if !is_within {
        *point -= length;
    }
    is_within
}
