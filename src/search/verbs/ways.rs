use num_bigint::BigUint;

/// A count that allocates only once it outgrows 128 bits.
#[derive(Clone, Debug)]
pub(super) enum Ways {
    /// The high and low words: a `u128` would double the alignment of every table entry.
    Small(u64, u64),
    Big(Box<BigUint>),
}

impl Ways {
    pub fn new(count: u128) -> Self {
        Self::Small((count >> 64) as u64, count as u64)
    }

    #[inline]
    pub fn add(&mut self, other: &Self) {
        match (&mut *self, other) {
            (Self::Big(sum), Self::Big(other)) => **sum += &**other,
            (Self::Big(sum), &Self::Small(high, low)) => **sum += join(high, low),
            (&mut Self::Small(high, low), Self::Big(other)) => {
                *self = Self::Big(Box::new(&**other + join(high, low)));
            }
            (&mut Self::Small(high, low), &Self::Small(other_high, other_low)) => {
                let (left, right) = (join(high, low), join(other_high, other_low));
                *self = match left.checked_add(right) {
                    Some(sum) => Self::new(sum),
                    None => Self::Big(Box::new(BigUint::from(left) + right)),
                };
            }
        }
    }

    /// The bytes it holds outside itself.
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

fn join(high: u64, low: u64) -> u128 {
    u128::from(high) << 64 | u128::from(low)
}
