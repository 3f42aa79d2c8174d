//! The numbers of a block's states, side by side. Exact counts are all as wide as the largest needs.
//!
//! A least cost, or the sum that a series starts at, is relative to its block's *shift*. So a rule
//! that moves a whole block and adds a weight copies nothing.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use super::residues;
use super::wide::{self, Columns};
use crate::search::run::wire::highest_bits;
use crate::search::vector::{Isa, prefetch};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(in crate::cover::sweep) struct Counts {
    form: Form,
    /// The 64-bit limbs of each exact count, least significant first.
    limbs: usize,
    /// At least the highest limb of every exact count.
    ceiling: u64,
    values: Vec<u64>,
}

/// What each state has. It is of one kind throughout a sweep.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::cover::sweep) enum Form {
    /// An exact count.
    Whole,
    /// A count modulo `modulus`. There are `len` of them.
    Residue { modulus: u64, len: u32 },
    /// The least cost of the ways to reach it.
    Least,
    /// `span` exact counts, one for each sum of weights. Those outside `first..end` are zero.
    Series { span: u32, first: u32, end: u32 },
}

/// Which state of a source goes to which state of a sum.
#[derive(Clone, Copy)]
pub(super) enum Mapping<'a> {
    /// Each to the same place.
    Identity,
    /// State `from[i]` to place `to[i]`.
    Pairs { from: &'a [u32], to: &'a [u32] },
}

impl Mapping<'_> {
    #[inline(always)]
    pub fn for_each(self, states: usize, mut visit: impl FnMut(usize, usize)) {
        match self {
            Self::Identity => {
                for at in 0..states {
                    visit(at, at);
                }
            }
            Self::Pairs { from, to } => {
                for (&from, &to) in from.iter().zip(to) {
                    visit(from as usize, to as usize);
                }
            }
        }
    }
}

/// The numbers that the same mapping will serve next: a source's, and those that it will be added to.
///
/// A block is too short for the processor to notice that it is read in order, so an addition would mostly
/// wait for memory. Each therefore calls for the numbers of its twin in the next block.
#[derive(Clone, Copy)]
pub(super) struct Next {
    terms: *const u64,
    sums: *const u64,
}

impl Next {
    /// Where nothing comes next, they are the present ones.
    pub fn new(terms: &[u64], sums: &[u64]) -> Self {
        Self { terms: terms.as_ptr(), sums: sums.as_ptr() }
    }

    /// The places are among numbers of type `T`.
    #[inline(always)]
    pub fn fetch<T>(self, term: usize, sum: usize) {
        prefetch(self.terms.cast::<T>().wrapping_add(term));
        prefetch(self.sums.cast::<T>().wrapping_add(sum));
    }
}

/// What a sum of some sources must have room for.
pub(super) struct Shape {
    form: Form,
    limbs: usize,
    /// A ceiling of the sums, if it is so low that they need not be measured.
    ceiling: Option<u64>,
    /// The sums of weights that a series may hold.
    pub sums: Range<i64>,
    /// The most numbers that a state of the sum, or of any source, has.
    widest: usize,
}

impl Shape {
    /// For sums of up to `terms` states out of `sources`. `shifts` may be empty if all are 0.
    #[inline]
    pub fn of(sources: &[Arc<Counts>], shifts: &[i64], terms: u64) -> Self {
        let sizes = sources.iter().map(|counts| (counts.limbs, counts.ceiling));
        let (limbs, ceiling) = sizes.max().unwrap_or((1, 0));
        let bound = (u128::from(ceiling) + 1) * u128::from(terms);
        let (limbs, ceiling) =
            (limbs + usize::from(bound > 1 << 64), (bound < 1 << 52).then_some(bound as u64));
        let mut shape = Self { form: sources[0].form, limbs, ceiling, sums: 0..1, widest: 1 };
        if let Form::Series { .. } = shape.form {
            let (mut start, mut end) = (i64::MAX, i64::MIN);
            for (source, shift) in sources.iter().zip(shifts.iter().chain([0].iter().cycle())) {
                let Columns { span, range, .. } = source.columns();
                (start, end) =
                    (start.min(shift + range.start as i64), end.max(shift + range.end as i64));
                shape.widest = shape.widest.max(span).max((end - start) as usize);
            }
            shape.sums = start..end;
        }
        shape
    }

    /// The most bytes of the sum, if it has that many states.
    pub fn bytes(&self, states: usize) -> u64 {
        8 * match self.form {
            Form::Residue { modulus, .. } => residues::words(modulus, states) as u64,
            _ => self.limbs as u64 * self.widest as u64 * states as u64,
        }
    }

    /// Whether the sum can be made by adding the others to `source`.
    pub fn fits(&self, source: &Counts, shift: i64) -> bool {
        source.limbs == self.limbs
            && match source.form {
                Form::Series { span, .. } => {
                    shift <= self.sums.start && self.sums.end <= shift + i64::from(span)
                }
                _ => true,
            }
    }

    /// The sum of nothing, whose shift is `sums.start`.
    pub fn empty(&self, states: usize) -> Counts {
        let (form, values) = match self.form {
            Form::Whole => (Form::Whole, vec![0; self.limbs * states]),
            Form::Residue { modulus, .. } => {
                let form = Form::Residue { modulus, len: states as u32 };
                (form, vec![0; residues::words(modulus, states)])
            }
            Form::Least => (Form::Least, vec![i64::MAX as u64; states]),
            Form::Series { .. } => {
                let span = (self.sums.end - self.sums.start) as u32;
                let form = Form::Series { span, first: 0, end: span };
                (form, vec![0; self.limbs * span as usize * states])
            }
        };
        Counts { form, limbs: self.limbs, ceiling: 0, values }
    }
}

impl Counts {
    /// `values` holds exact counts of `limbs` limbs each. If the form has a modulus, their residues are kept.
    pub fn new(form: Form, limbs: usize, values: Vec<u64>) -> Self {
        let Form::Residue { modulus, .. } = form else {
            let mut counts = Self { form, limbs, ceiling: 0, values };
            counts.trim();
            return counts;
        };
        let form = Form::Residue { modulus, len: (values.len() / limbs) as u32 };
        let values = residues::reduce(modulus, values.chunks_exact(limbs));
        Self { form, limbs: 1, ceiling: 0, values }
    }

    /// The one state that has been reached in one way, at no cost.
    pub fn start(form: Form) -> Self {
        Self::new(form, 1, vec![u64::from(form != Form::Least)])
    }

    pub fn form(&self) -> Form {
        self.form
    }

    pub fn limbs(&self) -> usize {
        self.limbs
    }

    pub fn values(&self) -> &[u64] {
        &self.values
    }

    pub fn bytes(&self) -> u64 {
        8 * self.values.capacity() as u64
    }

    /// An exact count.
    pub fn get(&self, at: usize) -> &[u64] {
        &self.values[at * self.limbs..][..self.limbs]
    }

    /// A least cost.
    pub fn least(&self, at: usize) -> i64 {
        self.values[at] as i64
    }

    /// The first sum of a state's series that may occur, and the counts from there on.
    pub fn series(&self, at: usize) -> (i64, &[u64]) {
        let columns = self.columns();
        (columns.range.start as i64, &self.values[columns.of(at)])
    }

    #[inline]
    pub fn residue(&self, modulus: u64, at: usize) -> u64 {
        residues::get(modulus, &self.values, at)
    }

    /// The same, with residues as exact counts.
    pub fn unpacked(&self) -> Cow<'_, Self> {
        let Form::Residue { modulus, len } = self.form else { return Cow::Borrowed(self) };
        let residues = (0..len as usize).map(|at| self.residue(modulus, at));
        Cow::Owned(Self::new(Form::Whole, 1, residues.collect()))
    }

    fn columns(&self) -> Columns {
        let (span, range) = match self.form {
            Form::Series { span, first, end } => (span as usize, first as usize..end as usize),
            _ => (1, 0..1),
        };
        Columns { limbs: self.limbs, span, range }
    }

    /// Adds states of `source`, whose shift is `shift` more than this one's. The sums must fit.
    #[inline]
    pub(super) fn add(
        &mut self,
        isa: Isa,
        source: &Self,
        mapping: Mapping,
        shift: i64,
        next: Next,
    ) {
        let (ours, terms) = (self.columns(), &source.values[..]);
        match &mut self.form {
            Form::Whole => {
                wide::add((&mut self.values, self.limbs), (terms, source.limbs), mapping, next)
            }
            Form::Residue { modulus, .. } => {
                residues::add(isa, *modulus, &mut self.values, terms, mapping, next)
            }
            Form::Least => mapping.for_each(terms.len(), |from, to| {
                self.values[to] = (self.values[to] as i64).min(terms[from] as i64 + shift) as u64;
            }),
            Form::Series { first, end, .. } => {
                let theirs = source.columns();
                let start = (theirs.range.start as i64 + shift) as usize;
                let range = start..start + theirs.range.len();
                (*first, *end) = ((*first).min(range.start as u32), (*end).max(range.end as u32));
                wide::add_rows(
                    isa,
                    (&mut self.values, Columns { range, ..ours }),
                    (terms, theirs),
                    mapping,
                );
            }
        }
    }

    /// Makes it ready for use, after the additions that `shape` was for.
    pub(super) fn settle(&mut self, shape: &Shape) {
        match shape.ceiling.filter(|_| self.form == Form::Whole) {
            Some(ceiling) => self.ceiling = ceiling,
            None => self.trim(),
        }
    }

    /// Measures exact counts after additions, and drops the limbs and sums that none of them uses.
    fn trim(&mut self) {
        if matches!(self.form, Form::Residue { .. } | Form::Least) {
            return;
        }
        if let Form::Series { span, first, end } = &mut self.form {
            let (limbs, row) = (self.limbs, *span as usize * self.limbs);
            let is_used = |column: &u32| {
                let is_used = |row: &[u64]| {
                    row[*column as usize * limbs..][..limbs].iter().any(|&limb| limb != 0)
                };
                self.values.chunks_exact(row).any(is_used)
            };
            *first = (*first..*end).find(is_used).unwrap_or(*first);
            *end = (*first..*end).rfind(is_used).unwrap_or(*first) + 1;
        }
        loop {
            let limbs = self.limbs;
            self.ceiling = highest_bits(&self.values, limbs);
            if self.ceiling != 0 || limbs == 1 {
                return;
            }
            let mut narrow = Vec::with_capacity(self.values.len() / limbs * (limbs - 1));
            self.values
                .chunks_exact(limbs)
                .for_each(|value| narrow.extend(value[..limbs - 1].iter().copied()));
            (self.limbs, self.values) = (limbs - 1, narrow);
        }
    }
}
