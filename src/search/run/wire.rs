//! Numbers in the files we write and between ranks: little-endian, and of fixed width unless they are packed.

use std::io::{self, Read, Write};

use num_bigint::BigUint;

pub(crate) trait WriteWire: Write {
    fn write_number(&mut self, number: u64) -> io::Result<()> {
        self.write_all(&number.to_le_bytes())
    }

    fn write_wide(&mut self, number: u128) -> io::Result<()> {
        self.write_all(&number.to_le_bytes())
    }

    fn write_numbers(&mut self, mut numbers: impl ExactSizeIterator<Item = u64>) -> io::Result<()> {
        self.write_number(numbers.len() as u64)?;
        numbers.try_for_each(|number| self.write_number(number))
    }

    fn write_big(&mut self, number: &BigUint) -> io::Result<()> {
        self.write_numbers(number.iter_u64_digits())
    }
}

impl<W: Write + ?Sized> WriteWire for W {}

pub(crate) trait ReadWire: Read {
    fn read_number(&mut self) -> io::Result<u64> {
        let mut bytes = [0; 8];
        self.read_exact(&mut bytes)?;
        Ok(u64::from_le_bytes(bytes))
    }

    fn read_wide(&mut self) -> io::Result<u128> {
        Ok(u128::from(self.read_number()?) | u128::from(self.read_number()?) << 64)
    }

    /// Takes memory as the numbers arrive, never on the length's word alone.
    fn read_numbers(&mut self) -> io::Result<Vec<u64>> {
        (0..self.read_number()?).map(|_| self.read_number()).collect()
    }

    fn read_big(&mut self) -> io::Result<BigUint> {
        Ok(from_limbs(&self.read_numbers()?))
    }
}

impl<R: Read + ?Sized> ReadWire for R {}

/// The number with these limbs, least significant first.
pub(crate) fn from_limbs(limbs: &[u64]) -> BigUint {
    BigUint::new(limbs.iter().flat_map(|&limb| [limb as u32, (limb >> 32) as u32]).collect())
}

/// The error for saved state that does not fit the problem.
pub(crate) fn nonsense() -> io::Error {
    io::Error::other("its contents make no sense")
}

/// The bits that the highest limb of any of the numbers has.
pub(crate) fn highest_bits(values: &[u64], limbs: usize) -> u64 {
    match limbs {
        1 => values.iter().fold(0, |all, value| all | value),
        2 => values.as_chunks::<2>().0.iter().fold(0, |all, value| all | value[1]),
        _ => values.chunks_exact(limbs).fold(0, |all, value| all | value[limbs - 1]),
    }
}

/// Appends numbers of `limbs` limbs each: their count, their width
/// in bytes, and the numbers. On counts that shrinks more than a general compressor does, at nearly the speed
/// of copying.
pub(crate) fn pack(values: &[u64], limbs: usize, out: &mut Vec<u8>) -> io::Result<()> {
    #[inline(always)]
    fn store(values: &[u64], limbs: usize, width: usize, bytes: &mut [u8]) {
        for (at, number) in values.chunks_exact(limbs).enumerate() {
            for (limb, value) in number.iter().enumerate() {
                // The spare bytes of each store are overwritten by the next.
                bytes[at * width + 8 * limb..][..8].copy_from_slice(&value.to_le_bytes());
            }
        }
    }
    let (count, ceiling) = (values.len() / limbs, highest_bits(values, limbs));
    let width = 8 * limbs - (ceiling | 1).leading_zeros() as usize / 8;
    out.write_number(count as u64)?;
    out.write_number(width as u64)?;
    let start = out.len();
    out.resize(start + count * width + 8, 0);
    match limbs {
        1 => store(values, 1, width, &mut out[start..]),
        2 => store(values, 2, width, &mut out[start..]),
        _ => store(values, limbs, width, &mut out[start..]),
    }
    out.truncate(start + count * width);
    Ok(())
}

/// Packs the gaps between rising numbers.
pub(crate) fn pack_rising(words: &[u64], out: &mut Vec<u8>) -> io::Result<()> {
    let before = [0].iter().chain(words);
    pack(&Vec::from_iter(words.iter().zip(before).map(|(word, last)| word - last)), 1, out)
}

/// What [`pack`] wrote, which must not be empty: the limbs of each number, and the numbers. `bytes` is room
/// to work in.
pub(crate) fn unpack(input: &mut dyn Read, bytes: &mut Vec<u8>) -> io::Result<(usize, Vec<u64>)> {
    #[inline(always)]
    fn load(bytes: &[u8], limbs: usize, width: usize, values: &mut [u64]) {
        let top = u64::MAX >> (8 * (8 * limbs - width));
        for (at, number) in values.chunks_exact_mut(limbs).enumerate() {
            for (limb, value) in number.iter_mut().enumerate() {
                *value = u64::from_le_bytes(
                    *bytes[at * width + 8 * limb..].first_chunk().expect("padded"),
                );
            }
            number[limbs - 1] &= top;
        }
    }
    let (count, width) = (input.read_number()?, input.read_number()?);
    let length = count.checked_mul(width).filter(|&length| length > 0).ok_or_else(nonsense)?;
    bytes.clear();
    if input.take(length).read_to_end(bytes)? as u64 != length {
        return Err(nonsense());
    }
    bytes.extend([0; 8]);
    let (width, limbs) = (width as usize, width.div_ceil(8) as usize);
    let mut values = vec![0; count as usize * limbs];
    match limbs {
        1 => load(bytes, 1, width, &mut values),
        2 => load(bytes, 2, width, &mut values),
        _ => load(bytes, limbs, width, &mut values),
    }
    Ok((limbs, values))
}

pub(crate) fn unpack_words(input: &mut dyn Read) -> io::Result<Vec<u64>> {
    let (1, words) = unpack(input, &mut Vec::new())? else { return Err(nonsense()) };
    Ok(words)
}

pub(crate) fn unpack_rising(input: &mut dyn Read) -> io::Result<Vec<u64>> {
    let mut words = unpack_words(input)?;
    for at in 1..words.len() {
        words[at] = words[at].saturating_add(words[at - 1]);
    }
    if words.is_sorted_by(|a, b| a < b) { Ok(words) } else { Err(nonsense()) }
}
