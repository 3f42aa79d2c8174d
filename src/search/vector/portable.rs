//! The twin for every processor: plain words, which compilers turn into NEON or SSE2.

use std::array::from_fn;
use std::ops::{BitAnd, BitOr, BitXor};

use super::{Block, Kernel, Vector};

const LOW_BITS: u64 = 0x0101_0101_0101_0101;
const HIGH_BITS: u64 = LOW_BITS << 7;

#[inline(never)]
pub(super) fn run<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<Portable>()
}

#[derive(Clone, Copy)]
struct Portable(Block);

macro_rules! word_by_word {
    ($($operator:ident $method:ident),*) => {$(
        impl $operator for Portable {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(from_fn(|i| self.0[i].$method(other.0[i])))
            }
        }
    )*};
}

word_by_word!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl Vector for Portable {
    #[inline(always)]
    fn load(block: &Block) -> Self {
        Self(*block)
    }

    #[inline(always)]
    fn store(self) -> Block {
        self.0
    }

    #[inline(always)]
    fn splat(word: u64) -> Self {
        Self([word; 4])
    }

    #[inline(always)]
    fn add_words(self, other: Self) -> Self {
        Self(from_fn(|i| self.0[i].wrapping_add(other.0[i])))
    }

    #[inline(always)]
    fn zero_words(self) -> Self {
        Self(from_fn(|i| if self.0[i] == 0 { u64::MAX } else { 0 }))
    }

    #[inline(always)]
    fn compress(self, keep: Self) -> (Self, usize) {
        let (mut kept, mut count) = ([0; 4], 0);
        for (word, keep) in self.0.into_iter().zip(keep.0) {
            kept[count % 4] = word;
            count += (keep & 1) as usize;
        }
        (Self(kept), count)
    }

    #[inline(always)]
    fn word_bits(self) -> u32 {
        (0..4).fold(0, |bits, i| bits | self.0[i] as u32 & 1 << i)
    }

    #[inline(always)]
    fn swap_halves(self) -> Self {
        Self(from_fn(|i| self.0[i ^ 2]))
    }

    #[inline(always)]
    fn swap_neighbours(self) -> Self {
        Self(from_fn(|i| self.0[i ^ 1]))
    }

    #[inline(always)]
    fn spread(bits: u32) -> Self {
        Self(from_fn(|i| {
            let own_bit = (u64::from(bits.to_le_bytes()[i]) * LOW_BITS) & 0x8040_2010_0804_0201;
            ((own_bit + !HIGH_BITS) >> 7) & LOW_BITS
        }))
    }

    #[inline(always)]
    fn add_bytes(self, other: Self) -> Self {
        Self(from_fn(|i| self.0[i] + other.0[i]))
    }

    #[inline(always)]
    fn equal_bytes(self, other: Self) -> u32 {
        u32::from_le_bytes(from_fn(|i| {
            let equal = (HIGH_BITS - (self.0[i] ^ other.0[i])) & HIGH_BITS;
            // The product gathers the eight high bits in its top byte.
            (equal.wrapping_mul(0x0002_0408_1020_4081) >> 56) as u8
        }))
    }

    #[inline(always)]
    fn least_nonzero_byte(vectors: &[Self]) -> Self {
        let mut least = u8::MAX;
        for vector in vectors {
            let bytes: [u8; 32] = bytemuck::cast(vector.0);
            least = bytes.iter().fold(least, |least, byte| least.min(byte.wrapping_sub(1)));
        }
        Self::splat(u64::from(least.wrapping_add(1)) * LOW_BITS)
    }
}
