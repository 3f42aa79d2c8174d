//! Picking one number below each of some sizes: an odometer.

use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::arithmetic::{mixed_digits, product};
use super::kind::{Numbering, Numbers, Visitor};
use crate::search::{Random, Run, Stop, Visit};

#[derive(Clone, Debug)]
pub(super) struct Products(pub Vec<usize>);

impl Products {
    #[inline]
    pub fn walk(&self, mut digits: Vec<usize>, mut visit: impl Visitor) -> ControlFlow<()> {
        let mut kept = 0;
        loop {
            visit(&digits, kept)?;
            kept = digits.len() - 1;
            while digits[kept] + 1 == self.0[kept] {
                if kept == 0 {
                    return ControlFlow::Continue(());
                }
                digits[kept] = 0;
                kept -= 1;
            }
            digits[kept] += 1;
        }
    }
}

impl Numbering for Products {
    fn longest(&self) -> Option<usize> {
        (!self.0.contains(&0)).then_some(self.0.len())
    }

    fn count(&self, run: &Run) -> Result<BigUint, Stop> {
        self.longest().map_or(Ok(BigUint::ZERO), |_| product(self.0.iter().copied(), run))
    }

    fn contains(&self, answer: &[usize]) -> bool {
        answer.len() == self.0.len() && answer.iter().zip(&self.0).all(|(digit, size)| digit < size)
    }

    fn rank(&self, answer: &[usize], _: &Run) -> Result<BigUint, Stop> {
        Ok(answer
            .iter()
            .zip(&self.0)
            .fold(BigUint::ZERO, |rank, (digit, size)| rank * size + digit))
    }

    fn unrank(&self, rank: BigUint, run: &Run) -> Result<Option<Vec<usize>>, Stop> {
        mixed_digits(rank, self.0.iter().copied(), run)
    }

    fn draw(&self, _: &Run, random: &mut Random, drawn: Visit<[usize]>) -> Result<(), Stop> {
        let mut digit = |&size: &usize| random.below(size as u64) as usize;
        while drawn(&self.0.iter().map(&mut digit).collect::<Vec<_>>()).is_continue() {}
        Ok(())
    }

    fn next_numbers(&self, prefix: &[usize]) -> Numbers {
        Numbers::within(0..self.0.get(prefix.len()).copied().unwrap_or(0))
    }
}
