use std::f64::consts::{LN_2, LN_10};
use std::fmt;

use num_bigint::BigUint;
use num_traits::ToPrimitive;
use serde::Serialize;
use serde_json::value::RawValue;

use crate::text::figures;

/// A quantity with its 95% interval. It may be far past the range of an `f64`.
#[derive(Clone, Debug, PartialEq)]
pub struct Figure {
    /// The natural logarithms of the value and of the interval's ends.
    pub(crate) ln_value: f64,
    pub(crate) ln_low: f64,
    pub(crate) ln_high: f64,
    exact: Option<BigUint>,
}

impl Figure {
    /// The best single guess. Past about 1e308 it is infinite; see [`log10`](Self::log10).
    pub fn value(&self) -> f64 {
        self.or_exact(self.ln_value)
    }

    /// The lower end of the interval.
    pub fn low(&self) -> f64 {
        self.or_exact(self.ln_low)
    }

    /// The upper end of the interval; infinite if nothing bounds it.
    pub fn high(&self) -> f64 {
        self.or_exact(self.ln_high)
    }

    /// The decimal logarithm of the value.
    pub fn log10(&self) -> f64 {
        self.ln_value / LN_10
    }

    /// The figure itself, where it was counted and not estimated.
    pub fn exact(&self) -> Option<&BigUint> {
        self.exact.as_ref()
    }

    fn or_exact(&self, ln: f64) -> f64 {
        self.exact.as_ref().and_then(BigUint::to_f64).unwrap_or(ln.exp())
    }

    pub(crate) fn exactly(count: impl Into<BigUint>) -> Self {
        let count = count.into();
        let excess = count.bits().saturating_sub(64);
        let ln = (&count >> excess).to_f64().unwrap_or(0.0).ln() + excess as f64 * LN_2;
        Self { exact: Some(count), ..Self::from_logarithms(ln, ln, ln) }
    }

    pub(crate) fn from_logarithms(ln_value: f64, ln_low: f64, ln_high: f64) -> Self {
        Self { ln_value, ln_low, ln_high, exact: None }
    }

    /// `value`, give or take a `factor`.
    pub(crate) fn about(value: f64, factor: f64) -> Self {
        Self::from_logarithms(value.ln(), (value / factor).ln(), (value * factor).ln())
    }

    pub(crate) fn at_least(value: f64) -> Self {
        Self::about(value, 1.0).as_floor()
    }

    /// A figure of which only this one's value is known, as a lower bound.
    pub(crate) fn as_floor(&self) -> Self {
        Self::from_logarithms(self.ln_value, self.ln_value, f64::INFINITY)
    }

    /// Whether it is not known to be zero, though nothing was seen.
    pub(crate) fn is_unseen(&self) -> bool {
        self.exact.is_none() && self.ln_value == f64::NEG_INFINITY
    }

    pub(crate) fn is_unbounded(&self) -> bool {
        self.ln_high == f64::INFINITY
    }

    pub(crate) fn plus(&self, other: &Self) -> Self {
        match (&self.exact, &other.exact) {
            (Some(a), Some(b)) => Self::exactly(a + b),
            _ => self.combine(other, ln_sum),
        }
    }

    pub(crate) fn times(&self, other: &Self) -> Self {
        match (&self.exact, &other.exact) {
            (Some(a), Some(b)) => Self::exactly(a * b),
            (Some(zero), _) | (_, Some(zero)) if zero.bits() == 0 => Self::exactly(0u32),
            // Of two upper ends, one may be infinite, but then the other is not zero.
            _ => self.combine(other, |a, b| a + b),
        }
    }

    /// Times `factor`, whose error is independent of this one's and within `error` times.
    pub(crate) fn scaled(&self, factor: f64, error: f64) -> Self {
        if !self.ln_value.is_finite() {
            return self.times(&Self::about(factor, error));
        }
        let reach = |end: f64| (end - self.ln_value).hypot(error.ln());
        let value = self.ln_value + factor.ln();
        Self::from_logarithms(value, value - reach(self.ln_low), value + reach(self.ln_high))
    }

    /// The same, knowing that it is not below `floor`.
    pub(crate) fn not_below(&self, floor: &Self) -> Self {
        match self.exact {
            Some(_) => self.clone(),
            None if self.is_unseen() && floor.ln_value.is_finite() => floor.as_floor(),
            None => self.combine(floor, f64::max),
        }
    }

    fn combine(&self, other: &Self, join: impl Fn(f64, f64) -> f64) -> Self {
        Self::from_logarithms(
            join(self.ln_value, other.ln_value),
            join(self.ln_low, other.ln_low),
            join(self.ln_high, other.ln_high),
        )
    }
}

/// Its numbers may be past the range of an `f64`, so they are written as they stand.
#[derive(Serialize)]
pub(crate) struct FigureJson {
    value: Box<RawValue>,
    low: Box<RawValue>,
    high: Box<RawValue>,
    exact: bool,
}

impl Figure {
    /// "about 40 (31 to 52)" or "at least 40", with each quantity written by `write`.
    pub(super) fn interval(&self, write: fn(f64) -> String) -> String {
        if self.is_unseen() {
            return "unknown".into();
        }
        if self.is_unbounded() {
            return format!("at least {}", write(self.ln_low));
        }
        let [value, low, high] = [self.ln_value, self.ln_low, self.ln_high].map(write);
        format!("about {value} ({low} to {high})")
    }

    /// An end that nothing bounds is still a number, 1e308 or more, so that scripts can compare with it.
    pub(crate) fn json(&self) -> FigureJson {
        let write = |ln: f64| match &self.exact {
            Some(count) if count.bits() <= 1000 => count.to_string(),
            _ if ln.is_finite() => figures::scientific(ln, 5),
            _ if ln < 0.0 => "0".into(),
            _ => format!("1e{}", (2.0 * self.log10()).clamp(308.0, 1e15).ceil()),
        };
        let number = |ln| RawValue::from_string(write(ln)).unwrap_or_default();
        let [value, low, high] = [self.ln_value, self.ln_low, self.ln_high].map(number);
        FigureJson { value, low, high, exact: self.exact.is_some() }
    }
}

/// `ln(e^a + e^b)`.
pub(super) fn ln_sum(a: f64, b: f64) -> f64 {
    let (less, more) = (a.min(b), a.max(b));
    if more.is_infinite() { more } else { more + (less - more).exp().ln_1p() }
}

/// Reads "1,514", "about 4.2e17 (3.9e17 to 4.6e17)", "at least 300" or "none seen".
impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.exact {
            Some(count) if count.bits() <= 200 => f.write_str(&figures::grouped(count)),
            Some(_) => f.write_str(&figures::number(self.ln_value)),
            None if self.is_unseen() => f.write_str("none seen"),
            None => f.write_str(&self.interval(figures::number)),
        }
    }
}
