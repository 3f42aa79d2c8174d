//! The counts of a block's states: exact integers side by side, all as wide as the largest needs.

#[derive(Clone, Debug, PartialEq, Eq)]
pub(in crate::cover::sweep) struct Counts {
    /// The 64-bit limbs of each number, least significant first.
    limbs: usize,
    /// At least the highest limb of every number.
    ceiling: u64,
    values: Vec<u64>,
}

/// Which number of a source goes to which number of a sum.
#[derive(Clone, Copy)]
pub(super) enum Mapping<'a> {
    /// Each to the same place.
    Identity,
    /// Number `from[i]` to place `to[i]`.
    Pairs { from: &'a [u32], to: &'a [u32] },
}

impl Counts {
    /// `values` holds numbers of `limbs` limbs each.
    pub fn new(limbs: usize, values: Vec<u64>) -> Self {
        let mut counts = Self { limbs, ceiling: 0, values };
        counts.trim();
        counts
    }

    pub(super) fn zeros(limbs: usize, len: usize) -> Self {
        Self { limbs, ceiling: 0, values: vec![0; limbs * len] }
    }

    pub fn limbs(&self) -> usize {
        self.limbs
    }

    pub(super) fn ceiling(&self) -> u64 {
        self.ceiling
    }

    pub fn values(&self) -> &[u64] {
        &self.values
    }

    pub fn bytes(&self) -> u64 {
        8 * self.values.capacity() as u64
    }

    pub fn get(&self, at: usize) -> &[u64] {
        &self.values[at * self.limbs..][..self.limbs]
    }

    /// The remainders of these numbers, unless they are all small enough as they are.
    pub(super) fn reduced(&self, modulus: u64) -> Option<Self> {
        let remainder = |number: &[u64]| match number {
            [only] => only % modulus,
            _ => number
                .iter()
                .rev()
                .fold(0, |high, &limb| (high << 64 | u128::from(limb)) % u128::from(modulus))
                as u64,
        };
        let large = self.limbs > 1 || self.ceiling >> 58 != 0;
        large.then(|| Self::new(1, self.values.chunks_exact(self.limbs).map(remainder).collect()))
    }

    /// The limbs that hold any sum of up to `terms` numbers out of `sources`.
    pub(super) fn limbs_for<'a>(sources: impl Iterator<Item = &'a Self>, terms: u64) -> usize {
        let (limbs, ceiling) =
            sources.map(|counts| (counts.limbs, counts.ceiling)).max().unwrap_or((1, 0));
        limbs + usize::from((u128::from(ceiling) + 1) * u128::from(terms) > 1 << 64)
    }

    /// Adds numbers of `source`, which is no wider. The sums must fit.
    pub(super) fn add(&mut self, source: &Self, mapping: Mapping) {
        let (sums, terms) = (&mut self.values[..], &source.values[..]);
        match (self.limbs, source.limbs) {
            (1, 1) => add_fixed::<1, 1>(sums, terms, mapping),
            (2, 1) => add_fixed::<2, 1>(sums, terms, mapping),
            (2, 2) => add_fixed::<2, 2>(sums, terms, mapping),
            (3, 2) => add_fixed::<3, 2>(sums, terms, mapping),
            (3, 3) => add_fixed::<3, 3>(sums, terms, mapping),
            (4, 3) => add_fixed::<4, 3>(sums, terms, mapping),
            (4, 4) => add_fixed::<4, 4>(sums, terms, mapping),
            (limbs, _) => {
                let add = |(from, to): (usize, usize)| {
                    add_number(&mut sums[to * limbs..][..limbs], source.get(from))
                };
                match mapping {
                    Mapping::Identity => {
                        (0..terms.len() / source.limbs).map(|at| (at, at)).for_each(add)
                    }
                    Mapping::Pairs { from, to } => {
                        from.iter()
                            .zip(to)
                            .map(|(&from, &to)| (from as usize, to as usize))
                            .for_each(add);
                    }
                }
            }
        }
    }

    /// Measures the numbers after additions, and drops high limbs that none of them uses.
    pub(super) fn trim(&mut self) {
        loop {
            let limbs = self.limbs;
            self.ceiling = match limbs {
                1 => self.values.iter().fold(0, |all, value| all | value),
                2 => self.values.as_chunks::<2>().0.iter().fold(0, |all, value| all | value[1]),
                _ => self.values.chunks_exact(limbs).fold(0, |all, value| all | value[limbs - 1]),
            };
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

fn add_fixed<const SUM: usize, const TERM: usize>(
    sums: &mut [u64],
    terms: &[u64],
    mapping: Mapping,
) {
    let (sums, terms) = (sums.as_chunks_mut::<SUM>().0, terms.as_chunks::<TERM>().0);
    match mapping {
        Mapping::Identity => {
            sums.iter_mut().zip(terms).for_each(|(sum, term)| add_number(sum, term))
        }
        Mapping::Pairs { from, to } => {
            for (&from, &to) in from.iter().zip(to) {
                add_number(&mut sums[to as usize], &terms[from as usize]);
            }
        }
    }
}

#[inline(always)]
fn add_number(sum: &mut [u64], term: &[u64]) {
    let (low, high) = sum.split_at_mut(term.len());
    let mut carry = false;
    let mut add = |limb: &mut u64, term: u64| {
        let (partial, first) = limb.overflowing_add(term);
        let (total, second) = partial.overflowing_add(carry.into());
        (*limb, carry) = (total, first | second);
    };
    // Four at a time, so that the carry can stay in the processor's flag.
    let ((fours, rest), (term_fours, term_rest)) =
        (low.as_chunks_mut::<4>(), term.as_chunks::<4>());
    for (four, terms) in fours.iter_mut().zip(term_fours) {
        (0..4).for_each(|at| add(&mut four[at], terms[at]));
    }
    rest.iter_mut().zip(term_rest).for_each(|(limb, &term)| add(limb, term));
    high.iter_mut().for_each(|limb| add(limb, 0));
    debug_assert!(!carry, "the sum was given too few limbs");
}
