//! Thirty-two bytes at a time. Each kernel is written once over [`Vector`], and [`Isa::run`] is
//! the one door to the code for a processor.

mod portable;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::ops::{BitAnd, BitOr, BitXor};

/// A vector as it lies in memory.
pub(super) type Block = [u64; 4];

/// Four words, or thirty-two bytes numbered from the low byte of the first word.
pub(super) trait Vector:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self>
{
    fn load(block: &Block) -> Self;

    fn store(self) -> Block;

    fn splat(word: u64) -> Self;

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

/// Work to be compiled for each kind of processor. `run` and all it calls must be inlined.
pub(super) trait Kernel {
    type Output;

    fn run<V: Vector>(self) -> Self::Output;
}

/// An instruction set that this processor has.
#[derive(Clone, Copy, Debug)]
pub(in crate::cover) enum Isa {
    Portable,
    #[cfg(target_arch = "x86_64")]
    X86(x86::Level),
}

impl Isa {
    /// Those of this processor, the fastest last.
    pub fn available() -> impl Iterator<Item = Self> {
        let all = std::iter::once(Self::Portable);
        #[cfg(target_arch = "x86_64")]
        let all = all.chain(x86::Level::available().map(Self::X86));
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
        }
    }

    #[inline(always)]
    pub(super) fn run<K: Kernel>(self, kernel: K) -> K::Output {
        match self {
            Self::Portable => portable::run(kernel),
            #[cfg(target_arch = "x86_64")]
            Self::X86(level) => level.run(kernel),
        }
    }
}
