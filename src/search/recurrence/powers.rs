//! A far term of a recurrence, by squaring (Fiduccia's method).
//!
//! Invariant: `power` is x^n modulo the characteristic polynomial, so that a(n) is the same
//! combination of the first terms as `power` is of 1, x, x², …. Nothing is ever divided.

use num_bigint::{BigInt, BigUint};

use super::Residues;
use crate::search::run::Reservation;
use crate::search::{Run, Stop};

/// The integers, or those modulo M.
pub(super) trait Ring: Copy {
    type Element: Clone + Default + From<u8>;

    /// As [`Residues::convolve`].
    fn convolve(self, start: &Self::Element, a: &Row<Self>, b: &Row<Self>) -> Self::Element;

    fn count(element: Self::Element) -> BigUint;

    fn words(element: &Self::Element) -> u64;
}

type Row<R> = [<R as Ring>::Element];

impl Ring for Residues {
    type Element = u64;

    fn convolve(self, start: &u64, a: &[u64], b: &[u64]) -> u64 {
        self.convolve(*start, a, b)
    }

    fn count(element: u64) -> BigUint {
        element.into()
    }

    fn words(_: &u64) -> u64 {
        1
    }
}

#[derive(Clone, Copy)]
pub(super) struct Integers;

impl Ring for Integers {
    type Element = BigInt;

    fn convolve(self, start: &BigInt, a: &[BigInt], b: &[BigInt]) -> BigInt {
        a.iter().zip(b.iter().rev()).fold(start.clone(), |sum, (a, b)| sum + a * b)
    }

    fn count(element: BigInt) -> BigUint {
        element.into_parts().1
    }

    fn words(element: &BigInt) -> u64 {
        element.bits() / 64 + 4
    }
}

/// Gives terms in any order. Those just after the last are quickest.
pub(crate) trait NthTerm: Send {
    fn term(&mut self, n: u64, run: &Run) -> Result<BigUint, Stop>;
}

pub(super) struct Powers<R: Ring> {
    ring: R,
    /// Of a(n-1), a(n-2), and so on.
    coefficients: Vec<R::Element>,
    /// As many as the coefficients, from a(0).
    first: Vec<R::Element>,
    n: u64,
    /// The highest degree comes first. It is as long as the coefficients, or shorter.
    power: Vec<R::Element>,
    memory: Reservation,
}

impl<R: Ring> Powers<R> {
    pub fn new(
        ring: R,
        coefficients: Vec<R::Element>,
        first: Vec<R::Element>,
        run: &Run,
    ) -> Result<Self, Stop> {
        let mut powers =
            Self { ring, coefficients, first, n: 0, power: Vec::new(), memory: run.reserve(0)? };
        powers.reduce(vec![1.into()], run)?;
        Ok(powers)
    }

    /// Makes `power` the remainder of `polynomial`. The quotient takes the place of the rest.
    fn reduce(&mut self, mut polynomial: Vec<R::Element>, run: &Run) -> Result<(), Stop> {
        let quotient = polynomial.len().saturating_sub(self.coefficients.len());
        for at in 0..polynomial.len() {
            let known = at.min(quotient);
            let (coefficients, before) = (&self.coefficients[at - known..], &polynomial[..known]);
            polynomial[at] = self.ring.convolve(&polynomial[at], coefficients, before);
            run.spend(known as u64 * R::words(&polynomial[at]) / 4)?;
        }
        self.power = polynomial.split_off(quotient);
        Ok(())
    }

    fn shift(&mut self, run: &Run) -> Result<(), Stop> {
        self.reduce([&self.power[..], &[R::Element::default()]].concat(), run)
    }

    fn square(&mut self, run: &Run) -> Result<(), Stop> {
        let (power, zero) = (&self.power, R::Element::default());
        // Twice as many, twice as long, and room to multiply.
        self.memory.resize(8 * 12 * power.iter().map(R::words).sum::<u64>())?;
        let coefficient = |degree: usize| {
            let part =
                &power[(degree + 1).saturating_sub(power.len())..power.len().min(degree + 1)];
            let (low, rest) = part.split_at(part.len() / 2);
            let (middle, high) = rest.split_at(part.len() % 2);
            let half = self.ring.convolve(&zero, low, high);
            let whole = self.ring.convolve(&half, std::slice::from_ref(&half), &[1.into()]);
            run.spend(part.len() as u64 * R::words(&half) / 8)?;
            Ok(self.ring.convolve(&whole, middle, middle))
        };
        let square: Result<_, Stop> =
            (0..(2 * power.len()).saturating_sub(1)).map(coefficient).collect();
        self.reduce(square?, run)
    }
}

impl<R: Ring<Element: Send> + Send> NthTerm for Powers<R> {
    fn term(&mut self, n: u64, run: &Run) -> Result<BigUint, Stop> {
        if n < self.n || n - self.n > 64 + 8 * self.coefficients.len() as u64 {
            self.reduce(vec![1.into()], run)?;
            for bit in (0..u64::BITS - n.leading_zeros()).rev() {
                self.square(run)?;
                if n >> bit & 1 == 1 {
                    self.shift(run)?;
                }
            }
        } else {
            (self.n..n).try_for_each(|_| self.shift(run))?;
        }
        self.n = n;
        Ok(R::count(self.ring.convolve(&R::Element::default(), &self.first, &self.power)))
    }
}
