//! WebAssembly's 128-bit vectors, in pairs. A module cannot ask for them as it runs, so this is
//! compiled only where the build has `simd128`.

use std::arch::wasm32::*;
use std::ops::{BitAnd, BitOr, BitXor};

use super::{Block, Kernel, Vector};

#[inline(never)]
pub(super) fn run<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<Simd128>()
}

#[derive(Clone, Copy)]
struct Simd128(v128, v128);

macro_rules! operators {
    ($($operator:ident $method:ident $intrinsic:ident),*) => {$(
        impl $operator for Simd128 {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self($intrinsic(self.0, other.0), $intrinsic(self.1, other.1))
            }
        }
    )*};
}

operators!(BitAnd bitand v128_and, BitOr bitor v128_or, BitXor bitxor v128_xor);

impl Vector for Simd128 {
    #[inline(always)]
    fn load(block: &Block) -> Self {
        Self(u64x2(block[0], block[1]), u64x2(block[2], block[3]))
    }

    #[inline(always)]
    fn store(self) -> Block {
        let (first, second) = (u64x2_extract_lane::<0>, u64x2_extract_lane::<1>);
        [first(self.0), second(self.0), first(self.1), second(self.1)]
    }

    #[inline(always)]
    fn splat(word: u64) -> Self {
        Self(u64x2_splat(word), u64x2_splat(word))
    }

    #[inline(always)]
    fn add_words(self, other: Self) -> Self {
        Self(u64x2_add(self.0, other.0), u64x2_add(self.1, other.1))
    }

    #[inline(always)]
    fn zero_words(self) -> Self {
        Self(u64x2_eq(self.0, u64x2_splat(0)), u64x2_eq(self.1, u64x2_splat(0)))
    }

    #[inline(always)]
    fn compress(self, keep: Self) -> (Self, usize) {
        // The second word of a half moves up unless the first is kept.
        let packed = |half, keep| {
            v128_bitselect(
                half,
                u64x2_shuffle::<1, 1>(half, half),
                u64x2_shuffle::<0, 0>(keep, keep),
            )
        };
        let (low, high) = (packed(self.0, keep.0), packed(self.1, keep.1));
        let (first, second) = (keep.0, u64x2_shuffle::<1, 0>(keep.0, keep.0));
        let (has_two, has_any) = (v128_and(first, second), v128_or(first, second));
        let after_one = v128_bitselect(u64x2_shuffle::<0, 2>(low, high), high, has_any);
        let back = v128_bitselect(high, u64x2_shuffle::<1, 1>(high, high), has_two);
        (
            Self(v128_bitselect(low, after_one, has_two), back),
            keep.word_bits().count_ones() as usize,
        )
    }

    #[inline(always)]
    fn word_bits(self) -> u32 {
        u32x4_bitmask(u32x4_shuffle::<0, 2, 4, 6>(self.0, self.1)).into()
    }

    #[inline(always)]
    fn swap_halves(self) -> Self {
        Self(self.1, self.0)
    }

    #[inline(always)]
    fn swap_neighbours(self) -> Self {
        Self(u64x2_shuffle::<1, 0>(self.0, self.0), u64x2_shuffle::<1, 0>(self.1, self.1))
    }

    #[inline(always)]
    fn spread(bits: u32) -> Self {
        const ONES: u64 = 0x0101_0101_0101_0101;
        let half = |sources| {
            let copies = u8x16_swizzle(u32x4_splat(bits), sources);
            u8x16_min(v128_and(copies, u64x2_splat(0x8040_2010_0804_0201)), u8x16_splat(1))
        };
        Self(half(u64x2(0, ONES)), half(u64x2(2 * ONES, 3 * ONES)))
    }

    #[inline(always)]
    fn add_bytes(self, other: Self) -> Self {
        Self(u8x16_add(self.0, other.0), u8x16_add(self.1, other.1))
    }

    #[inline(always)]
    fn equal_bytes(self, other: Self) -> u32 {
        let half = |a, b| u32::from(u8x16_bitmask(u8x16_eq(a, b)));
        half(self.0, other.0) | half(self.1, other.1) << 16
    }

    #[inline(always)]
    fn least_nonzero_byte(vectors: &[Self]) -> Self {
        let minus_one = u8x16_splat(u8::MAX);
        let mut least = minus_one;
        for vector in vectors {
            let both = u8x16_min(u8x16_add(vector.0, minus_one), u8x16_add(vector.1, minus_one));
            least = u8x16_min(least, both);
        }
        least = u8x16_min(least, u64x2_shuffle::<1, 0>(least, least));
        for shift in [32, 16, 8] {
            least = u8x16_min(least, u64x2_shr(least, shift));
        }
        let all = u8x16_sub(u8x16_swizzle(least, u8x16_splat(0)), minus_one);
        Self(all, all)
    }
}
