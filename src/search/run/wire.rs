//! Numbers in the files we write: little-endian, and of fixed width unless a length precedes them.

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
