use num_traits::{PrimInt, WrappingSub};

/// The positions of a word's ones, lowest first.
#[inline(always)]
pub(crate) fn ones<W: PrimInt + WrappingSub>(mut word: W) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let position = (!word.is_zero()).then(|| word.trailing_zeros());
        word = word & word.wrapping_sub(&W::one());
        position
    })
}
