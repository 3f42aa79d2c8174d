//! What the states carry, and the loops that add it up.

/// Which old states are added to which new ones.
#[derive(Clone, Copy)]
pub(super) struct Targets<'a> {
    /// A state of the old block, and its place in the block's image. `None` if all keep their places.
    pub pairs: Option<&'a [[u32; 2]]>,
    /// Where each state of the image is in the new block. `None` if the two have the same states.
    pub places: Option<&'a [u32]>,
}

impl Targets<'_> {
    /// Each state of an old block of so many `states`, with the new one that it is added to.
    #[inline(always)]
    pub fn each(self, states: usize) -> impl Iterator<Item = [usize; 2]> {
        (0..self.pairs.map_or(states, <[_]>::len)).map(move |at| {
            let [from, to] = self.pairs.map_or([at as u32; 2], |pairs| pairs[at]);
            [from as usize, self.places.map_or(to, |places| places[to as usize]) as usize]
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Semiring {
    /// A count of so many limbs, the lowest first. The top bit of the last is clear.
    Exact(usize),
    Modulo(u64),
    /// The least of the costs, each multiplied by this sign.
    Least(i64),
}

impl Semiring {
    /// The words of a state's sum.
    pub fn words(self) -> usize {
        if let Self::Exact(limbs) = self { limbs } else { 1 }
    }

    /// Every word of the sum of nothing.
    pub fn zero(self) -> u64 {
        if let Self::Least(_) = self { i64::MAX as u64 } else { 0 }
    }

    /// The sum of the first state.
    pub fn one(self) -> u64 {
        u64::from(!matches!(self, Self::Least(_)))
    }

    /// Adds a block's `old` sums, continued by a choice of this `cost`, to the `new` ones. The top
    /// bit of the result says that some count needs another limb, and that `new` is spoilt.
    #[inline(always)]
    pub fn add(self, new: &mut [u64], old: &[u64], targets: Targets, cost: u64) -> u64 {
        match self {
            Self::Exact(1) => each(new, old, targets, add_limbs::<1>),
            Self::Exact(2) => each(new, old, targets, add_limbs::<2>),
            Self::Exact(3) => each(new, old, targets, add_limbs::<3>),
            Self::Exact(limbs) => add_long(new, old, targets, limbs),
            Self::Modulo(modulus) => each(new, old, targets, |[sum], &[more]| {
                *sum = (*sum + more).min((*sum + more).wrapping_sub(modulus));
                0
            }),
            Self::Least(_) => each(new, old, targets, |[least], &[other]| {
                *least = (*least as i64).min(other.wrapping_add(cost) as i64) as u64;
                0
            }),
        }
    }
}

#[inline(always)]
fn each<const N: usize>(
    new: &mut [u64],
    old: &[u64],
    targets: Targets,
    add: impl Fn(&mut [u64; N], &[u64; N]) -> u64,
) -> u64 {
    let (new, old) = (new.as_chunks_mut().0, old.as_chunks().0);
    let mut tops = 0;
    match (targets.pairs, targets.places) {
        (None, None) => new.iter_mut().zip(old).for_each(|(new, old)| tops |= add(new, old)),
        (None, Some(places)) => {
            places.iter().zip(old).for_each(|(&to, old)| tops |= add(&mut new[to as usize], old));
        }
        (Some(pairs), None) => {
            for &[from, to] in pairs {
                tops |= add(&mut new[to as usize], &old[from as usize]);
            }
        }
        (Some(pairs), Some(places)) => {
            for &[from, to] in pairs {
                tops |= add(&mut new[places[to as usize] as usize], &old[from as usize]);
            }
        }
    }
    tops
}

#[inline(always)]
fn add_limbs<const N: usize>(sum: &mut [u64; N], more: &[u64; N]) -> u64 {
    add_slice(sum, more)
}

/// Returns the last limb.
#[inline(always)]
fn add_slice(sum: &mut [u64], more: &[u64]) -> u64 {
    let (mut carry, mut last) = (0, 0);
    for (limb, &more) in sum.iter_mut().zip(more) {
        let wide = u128::from(*limb) + u128::from(more) + carry;
        (last, carry) = (wide as u64, wide >> 64);
        *limb = last;
    }
    last
}

#[inline(never)]
fn add_long(new: &mut [u64], old: &[u64], targets: Targets, limbs: usize) -> u64 {
    targets.each(old.len() / limbs).fold(0, |tops, [from, to]| {
        tops | add_slice(&mut new[to * limbs..][..limbs], &old[from * limbs..][..limbs])
    })
}
