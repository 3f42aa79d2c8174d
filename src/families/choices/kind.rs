//! What each kind of choice provides.

use std::ops::{ControlFlow, Range};

use num_bigint::BigUint;

use super::bag::{BagCombinations, BagPermutations};
use super::{Combinations, Partitions, Permutations, Products, Subsets};
use crate::search::{Random, Run, Stop, Visit};

/// Receives each answer, and how many of its first numbers are as in the one before.
pub(super) trait Visitor: FnMut(&[usize], usize) -> ControlFlow<()> {}

impl<V: FnMut(&[usize], usize) -> ControlFlow<()>> Visitor for V {}

/// All but `longest`, `count` and `next_numbers` may assume that there are answers.
pub(super) trait Numbering {
    /// The length of the longest answer, or `None` if there are no answers.
    fn longest(&self) -> Option<usize>;

    fn count(&self, run: &Run) -> Result<BigUint, Stop>;

    fn contains(&self, answer: &[usize]) -> bool;

    /// The number of answers before `answer`, which is one.
    fn rank(&self, answer: &[usize], run: &Run) -> Result<BigUint, Stop>;

    /// The inverse of `rank`. A small rank is quick however many answers there are.
    fn unrank(&self, rank: BigUint, run: &Run) -> Result<Option<Vec<usize>>, Stop>;

    /// Draws uniform answers until `drawn` breaks, or leaves it to the driver to draw ranks.
    fn draw(&self, run: &Run, random: &mut Random, drawn: Visit<[usize]>) -> Result<(), Stop>;

    /// The numbers that follow `prefix` in some answer.
    fn next_numbers(&self, prefix: &[usize]) -> Numbers;

    /// Where an answer's order carries no meaning: every number that could be added to `picked`.
    fn unpicked(&self, _picked: &[usize]) -> Option<Numbers> {
        None
    }
}

/// A range of numbers with a few left out.
pub(super) struct Numbers {
    range: Range<usize>,
    /// Sorted, distinct and within the range.
    except: Vec<usize>,
}

impl Numbers {
    pub const NONE: Self = Self::within(0..0);

    pub const fn within(range: Range<usize>) -> Self {
        Self { range, except: Vec::new() }
    }

    pub fn except(self, numbers: impl IntoIterator<Item = usize>) -> Self {
        let mut except: Vec<_> = numbers.into_iter().filter(|n| self.range.contains(n)).collect();
        except.sort_unstable();
        Self { except, ..self }
    }

    /// These numbers if `wanted`, and otherwise none.
    pub fn when(self, wanted: bool) -> Self {
        if wanted { self } else { Self::NONE }
    }

    pub fn len(&self) -> usize {
        self.range.len() - self.except.len()
    }

    pub fn nth(&self, index: usize) -> usize {
        let skip = |number, &left_out| number + usize::from(left_out <= number);
        self.except.iter().fold(self.range.start + index, skip)
    }
}

#[derive(Clone, Debug)]
pub(super) enum Kind {
    Combinations(Combinations),
    Permutations(Permutations),
    BagCombinations(BagCombinations),
    BagPermutations(BagPermutations),
    Subsets(Subsets),
    Products(Products),
    Partitions(Partitions),
}

impl Kind {
    pub fn numbering(&self) -> &dyn Numbering {
        match self {
            Self::Combinations(kind) => kind,
            Self::Permutations(kind) => kind,
            Self::BagCombinations(kind) => kind,
            Self::BagPermutations(kind) => kind,
            Self::Subsets(kind) => kind,
            Self::Products(kind) => kind,
            Self::Partitions(kind) => kind,
        }
    }

    /// Visits the answer `first` and all that follow it.
    #[inline]
    pub fn walk(&self, first: Vec<usize>, mut visit: impl Visitor) -> ControlFlow<()> {
        match self {
            Self::Subsets(kind) => kind.walk(first, visit),
            _ if first.is_empty() => visit(&[], 0),
            Self::Combinations(kind) => kind.walk(first, visit),
            Self::Permutations(kind) => kind.walk(first, visit),
            Self::BagCombinations(kind) => kind.walk(first, visit),
            Self::BagPermutations(kind) => kind.walk(first, visit),
            Self::Products(kind) => kind.walk(first, visit),
            Self::Partitions(kind) => kind.walk(first, visit),
        }
    }
}
