//! AVX2, and the same code compiled again with AVX-512's vector popcount and three-way logic.
//!
//! Invariant: a [`Level`] exists only if the processor has its features, and [`Avx2`] is named
//! only behind [`Level::run`]. So every intrinsic here runs on a processor that has it.

use std::arch::x86_64::*;
use std::ops::{BitAnd, BitOr, BitXor};

use bytemuck::cast;

use super::{Block, Kernel, Vector};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Level {
    has_avx512: bool,
}

impl Level {
    pub(super) fn available() -> impl Iterator<Item = Self> {
        let avx2 = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt");
        let avx512 = avx2
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512vpopcntdq");
        let levels = [(avx2, Self { has_avx512: false }), (avx512, Self { has_avx512: true })];
        levels.into_iter().filter_map(|(present, level)| present.then_some(level))
    }

    pub(super) fn name(self) -> &'static str {
        if self.has_avx512 { "AVX-512" } else { "AVX2" }
    }

    #[inline(always)]
    pub(super) fn run<K: Kernel>(self, kernel: K) -> K::Output {
        // SAFETY: `available` found the features that the function called is compiled for.
        unsafe {
            if K::USES_AVX512 && self.has_avx512 { run_avx512(kernel) } else { run_avx2(kernel) }
        }
    }
}

#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
fn run_avx2<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<Avx2>()
}

#[target_feature(enable = "avx2,bmi1,bmi2,popcnt,avx512vl,avx512bw,avx512vpopcntdq")]
fn run_avx512<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<Avx2>()
}

#[derive(Clone, Copy)]
struct Avx2(__m256i);

/// Evaluates intrinsics that work on registers alone.
macro_rules! avx2 {
    ($intrinsics:expr) => {
        // SAFETY: by the module's invariant the processor has AVX2, and no memory is touched.
        unsafe { $intrinsics }
    };
}

macro_rules! operators {
    ($($operator:ident $method:ident $intrinsic:ident),*) => {$(
        impl $operator for Avx2 {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(avx2!($intrinsic(self.0, other.0)))
            }
        }
    )*};
}

operators!(BitAnd bitand _mm256_and_si256, BitOr bitor _mm256_or_si256, BitXor bitxor _mm256_xor_si256);

/// For each set of words to keep, the order of half-words that brings them to the front.
static COMPRESSIONS: [[u32; 8]; 16] = {
    let mut orders = [[0; 8]; 16];
    let mut entry = 0;
    while entry < 16 * 8 {
        let (keep, half) = (entry / 8, entry % 8);
        if keep >> (half / 2) & 1 == 1 {
            let earlier = usize::count_ones(keep & ((1 << (half / 2)) - 1)) as usize;
            orders[keep][2 * earlier + half % 2] = half as u32;
        }
        entry += 1;
    }
    orders
};

impl Vector for Avx2 {
    #[inline(always)]
    fn load(block: &Block) -> Self {
        Self(cast(*block))
    }

    #[inline(always)]
    fn store(self) -> Block {
        cast(self.0)
    }

    #[inline(always)]
    fn splat(word: u64) -> Self {
        Self(avx2!(_mm256_set1_epi64x(word as i64)))
    }

    #[inline(always)]
    fn add_words(self, other: Self) -> Self {
        Self(avx2!(_mm256_add_epi64(self.0, other.0)))
    }

    #[inline(always)]
    fn zero_words(self) -> Self {
        Self(avx2!(_mm256_cmpeq_epi64(self.0, _mm256_setzero_si256())))
    }

    #[inline(always)]
    fn compress(self, keep: Self) -> (Self, usize) {
        let keep = keep.word_bits() as usize;
        let kept = avx2!(_mm256_permutevar8x32_epi32(self.0, cast(COMPRESSIONS[keep % 16])));
        (Self(kept), keep.count_ones() as usize)
    }

    #[inline(always)]
    fn word_bits(self) -> u32 {
        avx2!(_mm256_movemask_pd(_mm256_castsi256_pd(self.0))) as u32
    }

    #[inline(always)]
    fn swap_halves(self) -> Self {
        Self(avx2!(_mm256_permute2x128_si256::<1>(self.0, self.0)))
    }

    #[inline(always)]
    fn swap_neighbours(self) -> Self {
        Self(avx2!(_mm256_shuffle_epi32::<0b0100_1110>(self.0)))
    }

    #[inline(always)]
    fn spread(bits: u32) -> Self {
        const ONES: u64 = 0x0101_0101_0101_0101;
        let sources = Self::load(&[0, ONES, 2 * ONES, 3 * ONES]);
        let copies = Self(avx2!(_mm256_shuffle_epi8(_mm256_set1_epi32(bits as i32), sources.0)));
        let own_bit = copies & Self::splat(0x8040_2010_0804_0201);
        Self(avx2!(_mm256_min_epu8(own_bit.0, Self::splat(ONES).0)))
    }

    #[inline(always)]
    fn add_bytes(self, other: Self) -> Self {
        Self(avx2!(_mm256_add_epi8(self.0, other.0)))
    }

    #[inline(always)]
    fn equal_bytes(self, other: Self) -> u32 {
        avx2!(_mm256_movemask_epi8(_mm256_cmpeq_epi8(self.0, other.0))) as u32
    }

    #[inline(always)]
    fn least_nonzero_byte(vectors: &[Self]) -> Self {
        let minus_one = Self::splat(u64::MAX).0;
        let mut least = minus_one;
        for vector in vectors {
            least = avx2!(_mm256_min_epu8(least, _mm256_add_epi8(vector.0, minus_one)));
        }
        Self(avx2!({
            let half = _mm256_extracti128_si256::<1>(least);
            let half = _mm_min_epu8(half, _mm256_castsi256_si128(least));
            let least = _mm_minpos_epu16(_mm_min_epu8(half, _mm_srli_epi16::<8>(half)));
            _mm256_sub_epi8(_mm256_broadcastb_epi8(least), minus_one)
        }))
    }
}
