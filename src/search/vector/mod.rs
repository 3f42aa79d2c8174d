//! The one door to vector code: only this module asks what the processor can do.
//!
//! A kernel is written once, and [`Isa::run`] compiles it for each instruction set. It is either a
//! [`Kernel`] over [`Vector`], or plain loops for the compiler to vectorise:
//! `isa.run(#[inline(always)] || ...)`. Whatever it calls must be `#[inline(always)]` too, for a
//! function that is left as a call is compiled for the oldest processors.

mod portable;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod wasm;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::ops::{BitAnd, BitOr, BitXor};

/// A vector as it lies in memory.
pub(crate) type Block = [u64; 4];

/// Four words, or thirty-two bytes numbered from the low byte of the first word.
pub(crate) trait Vector:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self>
{
    fn load(block: &Block) -> Self;

    fn store(self) -> Block;

    fn splat(word: u64) -> Self;

    /// Adds word to word, wrapping.
    fn add_words(self, other: Self) -> Self;

    /// All ones in each word that is zero, and zero in the others.
    fn zero_words(self) -> Self;

    /// Moves to the front the words in which `keep` is all ones, and says how many they are.
    fn compress(self, keep: Self) -> (Self, usize);

    /// Bit `i` says whether word `i`, which is zero or all ones, is all ones.
    fn word_bits(self) -> u32;

    /// The words in the order 2, 3, 0, 1.
    fn swap_halves(self) -> Self;

    /// The words in the order 1, 0, 3, 2.
    fn swap_neighbours(self) -> Self;

    /// Byte `i` is bit `i` of `bits`.
    fn spread(bits: u32) -> Self;

    /// Adds byte to byte. Every sum must be under 128.
    fn add_bytes(self, other: Self) -> Self;

    /// Bit `i` says whether the two bytes `i` are equal. All must be under 128.
    fn equal_bytes(self, other: Self) -> u32;

    /// In every byte, the least byte that is not zero, or zero if all are.
    fn least_nonzero_byte(vectors: &[Self]) -> Self;
}

/// Asks for what is at `address` to be brought into the cache, where the processor can be asked. Any address
/// will do.
#[inline(always)]
pub(crate) fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has the instruction, and it changes nothing that a program sees.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch(address.cast(), _MM_HINT_T0);
    }
    let _ = address;
}

/// Work to be compiled for each kind of processor. `run` and all it calls must be inlined.
pub(crate) trait Kernel {
    type Output;

    /// Whether a copy is compiled for AVX-512. Without one, such processors run AVX2's.
    #[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
    const USES_AVX512: bool = true;

    fn run<V: Vector>(self) -> Self::Output;
}

// Not `FnOnce`: the shim that calls other closures by value is not always inlined.
impl<T, F: FnMut() -> T> Kernel for F {
    type Output = T;

    // The compiler would choose 64-byte vectors, which slow some processors' clocks.
    const USES_AVX512: bool = false;

    #[inline(always)]
    fn run<V: Vector>(mut self) -> T {
        self()
    }
}

/// An instruction set that this processor has.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Isa {
    Portable,
    #[cfg(target_arch = "x86_64")]
    X86(x86::Level),
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    Simd128,
}

impl Isa {
    /// Those of this processor, the fastest last.
    pub fn available() -> impl Iterator<Item = Self> {
        let all = std::iter::once(Self::Portable);
        #[cfg(target_arch = "x86_64")]
        let all = all.chain(x86::Level::available().map(Self::X86));
        #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
        let all = all.chain([Self::Simd128]);
        all
    }

    pub fn fastest() -> Self {
        Self::available().last().unwrap_or(Self::Portable)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            Self::X86(level) => level.name(),
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Self::Simd128 => "SIMD128",
        }
    }

    #[inline(always)]
    pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
        match self {
            // This keeps a second copy of every kernel out of the web page.
            Self::Portable if cfg!(all(target_arch = "wasm32", target_feature = "simd128")) => {
                unreachable!("such a build always has SIMD128")
            }
            Self::Portable => portable::run(kernel),
            #[cfg(target_arch = "x86_64")]
            Self::X86(level) => level.run(kernel),
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Self::Simd128 => wasm::run(kernel),
        }
    }
}
