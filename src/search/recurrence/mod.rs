//! Linear recurrences of a transfer matrix's terms: proving one, and finding a far term by it.

mod massey;
mod powers;
mod prove;
mod residues;
mod text;

use num_bigint::{BigInt, BigUint};
use num_traits::Zero;

pub(crate) use powers::NthTerm;
use powers::{Integers, Powers, Ring};
use prove::Prover;
use residues::Residues;

use super::transfer::Transfer;
use super::{Run, Stop, is_prime};

/// The shortest linear recurrence of a sequence, with its generating function. It is proven.
///
/// It displays as a line for each, and [`json`](Self::json) has the same.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Recurrence {
    coefficients: Vec<BigInt>,
    /// The sequence's first n.
    start: u64,
    /// The terms from there that the recurrence does not give.
    first: Vec<BigUint>,
    numerator: Vec<BigInt>,
}

impl Recurrence {
    /// That of the lengths `offset`, `offset + stride` and so on, of which the first is a(`start`).
    /// The `exceptions` are terms that differ from the matrix's, each after its n.
    pub(crate) fn prove(
        transfer: &Transfer,
        [offset, stride]: [u64; 2],
        start: u64,
        exceptions: Vec<(u64, BigUint)>,
        run: &Run,
    ) -> Result<Self, Stop> {
        let mut prover = Prover::new(transfer, [offset, stride], None, run)?;
        let mut coefficients = prover.over_the_integers()?;
        let mut length = coefficients.len();
        while coefficients.pop_if(|last| last.is_zero()).is_some() {}
        run.meter().note("order", coefficients.len());
        // An exception changes only the numerator, by a multiple of the denominator.
        for (n, term) in exceptions {
            length = length.max((n - start) as usize + 1 + coefficients.len());
            prover.extend(length)?;
            prover.terms[(n - start) as usize] = term;
        }
        let mut first = prover.terms;
        let terms: Vec<BigInt> = first[..length].iter().cloned().map(BigInt::from).collect();
        let mut numerator = vec![BigInt::ZERO; start as usize];
        for (at, term) in terms.iter().enumerate() {
            run.check()?;
            numerator.push(term - Integers.convolve(&BigInt::ZERO, &coefficients, &terms[..at]));
        }
        while numerator.pop_if(|last| last.is_zero()).is_some() {}
        first.truncate(numerator.len().saturating_sub(start as usize).max(coefficients.len()));
        Ok(Self { coefficients, start, first, numerator })
    }

    /// The coefficients of a(n-1), a(n-2) and so on. Their number is the order, and the last is not 0.
    pub fn coefficients(&self) -> &[BigInt] {
        &self.coefficients
    }

    /// The first n for which it holds.
    pub fn holds_from(&self) -> u64 {
        self.start + self.first.len() as u64
    }

    /// The terms just before [`holds_from`](Self::holds_from), back to the sequence's first. That is
    /// a(0), unless the size is negative there.
    pub fn first_terms(&self) -> &[BigUint] {
        &self.first
    }

    /// The generating function's numerator, from its constant term. The fraction is in lowest terms.
    pub fn numerator(&self) -> &[BigInt] {
        &self.numerator
    }

    /// The generating function's denominator, from its constant term, which is 1.
    pub fn denominator(&self) -> Vec<BigInt> {
        [BigInt::from(1)].into_iter().chain(self.coefficients.iter().map(|c| -c)).collect()
    }
}

/// The terms of all lengths by a proven recurrence, and its length.
pub(crate) fn nth_term(
    transfer: &Transfer,
    modulus: Option<u64>,
    run: &Run,
) -> Result<(Box<dyn NthTerm>, usize), Stop> {
    // Other moduli cannot divide, so they take the recurrence of the integers.
    let prime = modulus.filter(|&modulus| is_prime(modulus as i64));
    let mut prover = Prover::new(transfer, [0, 1], prime, run)?;
    let Some(ring) = modulus.map(Residues) else {
        let coefficients = prover.over_the_integers()?;
        let length = coefficients.len();
        let first = prover.terms.into_iter().take(length).map(BigInt::from).collect();
        return Ok((Box::new(Powers::new(Integers, coefficients, first, run)?), length));
    };
    let coefficients = match prime {
        Some(_) => prover.modulo_a_prime(ring)?,
        None => prover.over_the_integers()?.iter().map(|whole| ring.of_signed(whole)).collect(),
    };
    let length = coefficients.len();
    let first = prover.terms[..length].iter().map(|term| ring.of(term)).collect();
    Ok((Box::new(Powers::new(ring, coefficients, first, run)?), length))
}
