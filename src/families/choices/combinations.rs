//! Picking `k` of `n` distinct things.

use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::arithmetic::{binomial, random_combination};
use super::kind::{Numbering, Numbers, Visitor};
use crate::search::{Random, Run, Stop, Visit};

#[derive(Clone, Debug)]
pub(super) struct Combinations {
    pub n: usize,
    pub k: usize,
}

impl Combinations {
    #[inline]
    pub fn walk(&self, mut picked: Vec<usize>, mut visit: impl Visitor) -> ControlFlow<()> {
        let picked = &mut picked[..];
        let (n, last, spare) = (self.n, picked.len() - 1, self.n - self.k);
        let mut kept = 0;
        loop {
            for number in picked[last]..n {
                picked[last] = number;
                visit(picked, kept)?;
                kept = last;
            }
            // A number that rises to its greatest leaves those after it where they are.
            loop {
                let Some(at) = (0..kept).rfind(|&at| picked[at] < spare + at) else {
                    return ControlFlow::Continue(());
                };
                kept = at;
                picked[at] += 1;
                if picked[at] < spare + at {
                    break;
                }
                visit(picked, kept)?;
            }
            for at in kept..last {
                picked[at + 1] = picked[at] + 1;
            }
        }
    }

    pub fn random(&self, random: &mut Random) -> Vec<usize> {
        let picked = random_combination(self.n as u64, self.k as u64, random);
        picked.into_iter().map(|number| number as usize).collect()
    }
}

impl Numbering for Combinations {
    fn longest(&self) -> Option<usize> {
        (self.k <= self.n).then_some(self.k)
    }

    fn count(&self, run: &Run) -> Result<BigUint, Stop> {
        binomial(self.n, self.k, run)
    }

    fn contains(&self, answer: &[usize]) -> bool {
        answer.len() == self.k
            && answer.is_sorted_by(|a, b| a < b)
            && answer.last().is_none_or(|&last| last < self.n)
    }

    fn rank(&self, answer: &[usize], run: &Run) -> Result<BigUint, Stop> {
        let mut rank = self.count(run)? - 1u32;
        for (at, number) in answer.iter().enumerate() {
            rank -= binomial(self.n - 1 - number, self.k - at, run)?;
        }
        Ok(rank)
    }

    /// Writes the number of later answers in the combinatorial number system.
    fn unrank(&self, rank: BigUint, run: &Run) -> Result<Option<Vec<usize>>, Stop> {
        // Only the last `moved` numbers differ from the first answer's.
        let (spare, mut moved, mut above) = (self.n - self.k, 0, BigUint::from(1u32));
        while above <= rank {
            if moved == self.k {
                return Ok(None);
            }
            run.spend(1)?;
            moved += 1;
            above = above * (spare + moved) / moved;
        }
        let mut picked: Vec<usize> = (0..self.k - moved).collect();
        let (mut later, mut top) = (&above - 1u32 - rank, spare + moved);
        // Here `above` is `top` choose `left`, and is more than `later`.
        for left in (1..=moved).rev() {
            let mut bottom = left - 1;
            // Bisect only where the numbers lie far apart; a step costs much less than a probe.
            while top / left / 64 > left && (top - bottom) / 64 > left {
                let middle = bottom + (top - bottom) / 2;
                match binomial(middle, left, run)? {
                    ways if ways > later => (top, above) = (middle, ways),
                    _ => bottom = middle,
                }
            }
            loop {
                run.spend(1)?;
                let below = &above * (top - left) / top;
                top -= 1;
                if below <= later {
                    (later, above) = (later - &below, above - &below);
                    break;
                }
                above = below;
            }
            picked.push(self.n - 1 - top);
        }
        Ok(Some(picked))
    }

    fn draw(&self, _: &Run, random: &mut Random, drawn: Visit<[usize]>) -> Result<(), Stop> {
        while drawn(&self.random(random)).is_continue() {}
        Ok(())
    }

    fn next_numbers(&self, prefix: &[usize]) -> Numbers {
        if prefix.len() == self.k || self.k > self.n {
            return Numbers::NONE;
        }
        let first = prefix.last().map_or(0, |last| last + 1);
        Numbers::within(first..self.n - self.k + prefix.len() + 1)
    }

    fn unpicked(&self, picked: &[usize]) -> Option<Numbers> {
        Some(Numbers::within(0..self.n).except(picked.iter().copied()).when(picked.len() < self.k))
    }
}
