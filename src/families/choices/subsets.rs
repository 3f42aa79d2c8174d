//! Picking any number of things. A subset comes before its extensions: 0, 0 1, 0 1 2, 0 2, 1, ….

use std::borrow::Cow;
use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::arithmetic::{product, refuse_past_limit};
use super::bag::Bag;
use super::kind::{Numbering, Numbers, Visitor};
use crate::search::{Random, Run, Stop, Visit};

#[derive(Clone, Debug)]
pub(super) enum Subsets {
    Distinct(usize),
    Of(Bag),
}

impl Subsets {
    fn bag(&self) -> Cow<'_, Bag> {
        match self {
            Self::Distinct(n) => Cow::Owned(Bag(vec![1; *n])),
            Self::Of(bag) => Cow::Borrowed(bag),
        }
    }

    #[inline]
    pub fn walk(&self, mut picked: Vec<usize>, mut visit: impl Visitor) -> ControlFlow<()> {
        let Some(Bag(mut left)) = self.bag().without(&picked) else { unreachable!("an answer") };
        let mut kept = 0;
        loop {
            visit(&picked, kept)?;
            let mut next = picked.last().map_or(0, |&last| last + usize::from(left[last] == 0));
            while next == left.len() {
                let Some(last) = picked.pop() else { return ControlFlow::Continue(()) };
                left[last] += 1;
                next = last + 1;
            }
            kept = picked.len();
            left[next] -= 1;
            picked.push(next);
        }
    }

    /// The numbers from `first` on that `picked` has not used up.
    fn left_from(&self, first: usize, picked: &[usize]) -> Numbers {
        match self {
            Self::Distinct(n) => Numbers::within(first..*n).except(picked.iter().copied()),
            Self::Of(bag) => bag.left_in(first..bag.0.len(), picked),
        }
    }
}

fn subsets(copies: &[usize], run: &Run) -> Result<BigUint, Stop> {
    product(copies.iter().map(|copies| copies + 1), run)
}

impl Numbering for Subsets {
    fn longest(&self) -> Option<usize> {
        Some(match self {
            Self::Distinct(n) => *n,
            Self::Of(bag) => bag.len(),
        })
    }

    fn count(&self, run: &Run) -> Result<BigUint, Stop> {
        match self {
            Self::Distinct(n) => refuse_past_limit(*n).map(|()| BigUint::from(1u32) << n),
            Self::Of(bag) => subsets(&bag.0, run),
        }
    }

    fn contains(&self, answer: &[usize]) -> bool {
        answer.is_sorted() && self.bag().without(answer).is_some()
    }

    fn rank(&self, mut answer: &[usize], run: &Run) -> Result<BigUint, Stop> {
        let (mut later, mut rank) = (self.count(run)?, BigUint::from(answer.len()));
        for (number, &copies) in self.bag().0.iter().enumerate() {
            run.spend(1)?;
            let taken = answer.partition_point(|&other| other == number);
            answer = &answer[taken..];
            if answer.is_empty() {
                break;
            }
            later /= copies + 1;
            rank += &later * (copies - taken);
        }
        Ok(rank)
    }

    fn unrank(&self, mut rank: BigUint, run: &Run) -> Result<Option<Vec<usize>>, Stop> {
        let bag = self.bag();
        // Before this number, more subsets follow each pick than `rank` could pass over.
        let counted = bag.0.len().saturating_sub(rank.bits() as usize);
        let mut picked = Bag(bag.0[..counted].into()).sorted();
        picked.truncate(usize::try_from(&rank).unwrap_or(usize::MAX));
        rank -= picked.len();
        let mut later = subsets(&bag.0[counted..], run)?;
        if rank >= later {
            return Ok(None);
        }
        for (number, &copies) in bag.0.iter().enumerate().skip(counted) {
            run.spend(1)?;
            later /= copies + 1;
            for left in (1..=copies).rev() {
                let with_another = &later * left;
                if rank == BigUint::ZERO {
                    return Ok(Some(picked));
                } else if rank > with_another {
                    rank -= with_another;
                    break;
                }
                rank -= 1u32;
                picked.push(number);
            }
        }
        Ok(Some(picked))
    }

    fn draw(&self, _: &Run, random: &mut Random, drawn: Visit<[usize]>) -> Result<(), Stop> {
        let bag = self.bag();
        let mut some = |&copies: &usize| random.below(copies as u64 + 1) as usize;
        while drawn(&Bag(bag.0.iter().map(&mut some).collect()).sorted()).is_continue() {}
        Ok(())
    }

    fn next_numbers(&self, prefix: &[usize]) -> Numbers {
        self.left_from(prefix.last().copied().unwrap_or(0), prefix)
    }

    fn unpicked(&self, picked: &[usize]) -> Option<Numbers> {
        Some(self.left_from(0, picked))
    }
}
