//! Picking and arranging things of which some are equal. Equal things share a number.

use std::ops::ControlFlow;

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::arithmetic::binomial;
use super::kind::{Numbering, Numbers, Visitor};
use super::permutations::walk_arrangements;
use crate::search::run::Reservation;
use crate::search::{Random, Run, Stop, Visit};

/// How many copies there are of each number.
#[derive(Clone, Debug)]
pub(super) struct Bag(pub Vec<usize>);

impl Bag {
    /// The bag of `items`, and the name of each number.
    pub fn of(items: &[impl AsRef<str>]) -> (Self, Vec<String>) {
        let (mut numbers, mut copies, mut names) = (FxHashMap::default(), Vec::new(), Vec::new());
        for item in items {
            let number = *numbers.entry(item.as_ref()).or_insert(names.len());
            if number == names.len() {
                names.push(item.as_ref().to_owned());
                copies.push(0);
            }
            copies[number] += 1;
        }
        (Self(copies), names)
    }

    pub fn has_repeats(&self) -> bool {
        self.0.iter().any(|&copies| copies > 1)
    }

    pub fn len(&self) -> usize {
        self.0.iter().sum()
    }

    /// Every copy, in increasing order.
    pub fn sorted(&self) -> Vec<usize> {
        let copies = self.0.iter().enumerate();
        copies.flat_map(|(number, &copies)| std::iter::repeat_n(number, copies)).collect()
    }

    /// What is left after taking `taken`, or `None` if the bag does not hold it.
    pub fn without(&self, taken: &[usize]) -> Option<Self> {
        let mut left = self.0.clone();
        for &number in taken {
            left[number] = left.get(number)?.checked_sub(1)?;
        }
        Some(Self(left))
    }

    /// The numbers in `range` that are not used up by `taken`.
    pub fn left_in(&self, range: std::ops::Range<usize>, taken: &[usize]) -> Numbers {
        let Some(Self(left)) = self.without(taken) else { return Numbers::NONE };
        Numbers::within(range).except((0..left.len()).filter(|&number| left[number] == 0))
    }
}

#[derive(Clone, Debug)]
pub(super) struct BagCombinations {
    pub bag: Bag,
    pub k: usize,
}

impl BagCombinations {
    #[inline]
    pub fn walk(&self, mut picked: Vec<usize>, mut visit: impl Visitor) -> ControlFlow<()> {
        let (all, mut kept) = (self.bag.sorted(), 0);
        let greatest = &all[all.len() - self.k..];
        loop {
            visit(&picked, kept)?;
            let Some(raised) = (0..self.k).rfind(|&at| picked[at] < greatest[at]) else {
                return ControlFlow::Continue(());
            };
            let next = all.partition_point(|&number| number <= picked[raised]);
            picked[raised..].copy_from_slice(&all[next..][..self.k - raised]);
            kept = raised;
        }
    }

    /// Row `i` holds the ways to pick 0, 1, … `k` things from number `i` onwards.
    pub fn ways(&self, run: &Run) -> Result<(Vec<Vec<BigUint>>, Reservation), Stop> {
        let entry_bytes = size_of::<BigUint>() + self.bag.len() / 16;
        let claim = run.reserve((self.bag.0.len() * (self.k + 1) * entry_bytes) as u64)?;
        let mut rows =
            vec![(0..=self.k).map(|size| u32::from(size == 0).into()).collect::<Vec<_>>()];
        for &copies in self.bag.0.iter().rev() {
            run.spend(self.k as u64)?;
            let (later, mut window) = (&rows[rows.len() - 1], BigUint::ZERO);
            let slide = |size: usize| {
                window += &later[size];
                if size > copies {
                    window -= &later[size - copies - 1];
                }
                window.clone()
            };
            rows.push((0..=self.k).map(slide).collect());
        }
        rows.reverse();
        Ok((rows, claim))
    }

    fn unrank_by(&self, ways: &[Vec<BigUint>], mut rank: BigUint) -> Vec<usize> {
        let mut picked = Vec::new();
        for (number, later) in ways[1..].iter().enumerate() {
            let left = self.k - picked.len();
            let mut copies = self.bag.0[number].min(left);
            while rank >= later[left - copies] {
                rank -= &later[left - copies];
                copies -= 1;
            }
            picked.extend(std::iter::repeat_n(number, copies));
        }
        picked
    }
}

impl Numbering for BagCombinations {
    fn longest(&self) -> Option<usize> {
        (self.k <= self.bag.len()).then_some(self.k)
    }

    fn count(&self, run: &Run) -> Result<BigUint, Stop> {
        self.longest().map_or(Ok(BigUint::ZERO), |k| Ok(self.ways(run)?.0[0][k].clone()))
    }

    fn contains(&self, answer: &[usize]) -> bool {
        answer.len() == self.k && answer.is_sorted() && self.bag.without(answer).is_some()
    }

    fn rank(&self, mut answer: &[usize], run: &Run) -> Result<BigUint, Stop> {
        let (ways, mut rank) = (self.ways(run)?, BigUint::ZERO);
        for (number, later) in ways.0[1..].iter().enumerate() {
            let (left, taken) = (answer.len(), answer.partition_point(|&other| other == number));
            for more in taken + 1..=self.bag.0[number].min(left) {
                rank += &later[left - more];
            }
            answer = &answer[taken..];
        }
        Ok(rank)
    }

    fn unrank(&self, rank: BigUint, run: &Run) -> Result<Option<Vec<usize>>, Stop> {
        if rank == BigUint::ZERO {
            return Ok(Some(self.bag.sorted()[..self.k].into()));
        }
        let (ways, _claim) = self.ways(run)?;
        Ok((rank < ways[0][self.k]).then(|| self.unrank_by(&ways, rank)))
    }

    fn draw(&self, run: &Run, random: &mut Random, drawn: Visit<[usize]>) -> Result<(), Stop> {
        let (ways, _claim) = self.ways(run)?;
        while drawn(&self.unrank_by(&ways, random.big_below(&ways[0][self.k]))).is_continue() {}
        Ok(())
    }

    fn next_numbers(&self, prefix: &[usize]) -> Numbers {
        if prefix.len() == self.k || self.longest().is_none() {
            return Numbers::NONE;
        }
        let greatest = self.bag.sorted()[self.bag.len() - self.k + prefix.len()];
        self.bag.left_in(prefix.last().copied().unwrap_or(0)..greatest + 1, prefix)
    }

    fn unpicked(&self, picked: &[usize]) -> Option<Numbers> {
        Some(self.bag.left_in(0..self.bag.0.len(), picked).when(picked.len() < self.k))
    }
}

#[derive(Clone, Debug)]
pub(super) struct BagPermutations {
    pub bag: Bag,
    pub k: usize,
}

impl BagPermutations {
    #[inline]
    pub fn walk(&self, mut row: Vec<usize>, visit: impl Visitor) -> ControlFlow<()> {
        row.extend(self.bag.without(&row).iter().flat_map(Bag::sorted));
        walk_arrangements(&mut row, self.k, visit)
    }

    /// How many of these arrangements, which number `count`, start with `number`.
    fn starting(&self, number: usize, count: &BigUint, run: &Run) -> Result<BigUint, Stop> {
        if self.k == self.bag.len() {
            return Ok(count * self.bag.0[number] / self.k);
        }
        let rest = self.bag.without(&[number]);
        rest.map_or(Ok(BigUint::ZERO), |bag| Self { bag, k: self.k - 1 }.count(run))
    }

    fn take(&mut self, number: usize) {
        self.bag.0[number] -= 1;
        self.k -= 1;
    }
}

impl Numbering for BagPermutations {
    fn longest(&self) -> Option<usize> {
        (self.k <= self.bag.len()).then_some(self.k)
    }

    /// Weaves in one number at a time, keeping only the lengths that can still reach `k`.
    fn count(&self, run: &Run) -> Result<BigUint, Stop> {
        let Some(k) = self.longest() else { return Ok(BigUint::ZERO) };
        let (mut ways, mut woven, total) = (vec![BigUint::ZERO; k + 1], 0, self.bag.len());
        ways[0] = 1u32.into();
        for &copies in &self.bag.0 {
            let shortest = k.saturating_sub(total - woven - copies);
            for length in (shortest..=k.min(woven + copies)).rev() {
                run.spend(1)?;
                for added in length.saturating_sub(woven).max(1)..=copies.min(length) {
                    let more = &ways[length - added] * binomial(length, added, run)?;
                    ways[length] += more;
                }
            }
            woven += copies;
        }
        Ok(ways.swap_remove(k))
    }

    fn contains(&self, answer: &[usize]) -> bool {
        answer.len() == self.k && self.bag.without(answer).is_some()
    }

    fn rank(&self, answer: &[usize], run: &Run) -> Result<BigUint, Stop> {
        let (mut rest, mut count, mut rank) = (self.clone(), self.count(run)?, BigUint::ZERO);
        for &number in answer {
            for lower in 0..number {
                rank += rest.starting(lower, &count, run)?;
            }
            count = rest.starting(number, &count, run)?;
            rest.take(number);
        }
        Ok(rank)
    }

    fn unrank(&self, mut rank: BigUint, run: &Run) -> Result<Option<Vec<usize>>, Stop> {
        let (mut rest, mut count, mut row) = (self.clone(), self.count(run)?, Vec::new());
        if rank >= count {
            return Ok(None);
        }
        while rank > BigUint::ZERO {
            for number in 0.. {
                let starting = rest.starting(number, &count, run)?;
                if rank < starting {
                    row.push(number);
                    rest.take(number);
                    count = starting;
                    break;
                }
                rank -= starting;
            }
        }
        row.extend(&rest.bag.sorted()[..rest.k]);
        Ok(Some(row))
    }

    /// A shuffle is uniform only if it arranges the whole bag.
    fn draw(&self, _: &Run, random: &mut Random, drawn: Visit<[usize]>) -> Result<(), Stop> {
        let mut row = self.bag.sorted();
        while self.k == row.len() {
            random.shuffle(&mut row);
            if drawn(&row).is_break() {
                break;
            }
        }
        Ok(())
    }

    fn next_numbers(&self, prefix: &[usize]) -> Numbers {
        let is_open = prefix.len() < self.k && self.longest().is_some();
        self.bag.left_in(0..self.bag.0.len(), prefix).when(is_open)
    }
}
