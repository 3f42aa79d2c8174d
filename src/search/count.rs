use std::ops::AddAssign;

use num_bigint::BigUint;

/// An exact count that allocates only once it outgrows 128 bits.
#[derive(Clone, Debug)]
pub(crate) enum Count {
    /// The high and low words: a `u128` would double the alignment of every table entry.
    Small(u64, u64),
    Big(Box<BigUint>),
}

impl Count {
    pub const ONE: Self = Self::Small(0, 1);

    /// The count, if it fits a word.
    #[inline]
    pub fn word(&self) -> Option<u64> {
        if let Self::Small(0, low) = *self { Some(low) } else { None }
    }

    #[inline]
    pub fn add_product(&mut self, count: &Self, factor: &Self) {
        match factor.word() {
            Some(1) => *self += count,
            _ => *self += &Self::from(count.to_big() * factor.to_big()),
        }
    }

    /// The bytes it holds outside itself.
    #[inline]
    pub fn heap_bytes(&self) -> u64 {
        match self {
            Self::Small(..) => 0,
            Self::Big(count) => 64 + count.bits() / 8,
        }
    }

    pub fn to_big(&self) -> BigUint {
        match *self {
            Self::Small(high, low) => join(high, low).into(),
            Self::Big(ref count) => (**count).clone(),
        }
    }
}

impl Default for Count {
    fn default() -> Self {
        Self::Small(0, 0)
    }
}

impl From<u64> for Count {
    fn from(count: u64) -> Self {
        Self::Small(0, count)
    }
}

impl From<BigUint> for Count {
    fn from(count: BigUint) -> Self {
        u128::try_from(&count).map_or_else(|_| Self::Big(Box::new(count)), split)
    }
}

impl AddAssign<&Self> for Count {
    #[inline]
    fn add_assign(&mut self, other: &Self) {
        match (&mut *self, other) {
            (Self::Big(sum), Self::Big(other)) => **sum += &**other,
            (Self::Big(sum), &Self::Small(high, low)) => **sum += join(high, low),
            (&mut Self::Small(high, low), Self::Big(other)) => {
                *self = Self::Big(Box::new(&**other + join(high, low)));
            }
            (&mut Self::Small(high, low), &Self::Small(other_high, other_low)) => {
                let (left, right) = (join(high, low), join(other_high, other_low));
                *self = match left.checked_add(right) {
                    Some(sum) => split(sum),
                    None => Self::Big(Box::new(BigUint::from(left) + right)),
                };
            }
        }
    }
}

fn split(count: u128) -> Count {
    Count::Small((count >> 64) as u64, count as u64)
}

fn join(high: u64, low: u64) -> u128 {
    u128::from(high) << 64 | u128::from(low)
}
