use std::fmt;

use super::format_bytes;

/// Why a search ended without its result. There is never a partial count.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stop {
    /// It was cancelled.
    Cancelled,
    /// Its budget of time or nodes ran out.
    Budget,
    /// It needed more memory than it may use.
    #[non_exhaustive]
    Memory {
        /// The bytes it needed when it stopped. Finishing may take more.
        needed: u64,
        /// The bytes it may use.
        allowed: u64,
    },
    /// A file could not be written or read back, as on a full disk.
    Disk(String),
    /// It met another limit.
    Limit(String),
    /// It cannot be done as asked, and was not started.
    Refused(String),
    /// A second count, made to [verify](super::Run::verify) the first, disagrees with it.
    #[non_exhaustive]
    Disagreement {
        /// The counts were compared modulo this prime.
        modulus: u64,
        /// The remainders of the first count and of the second.
        remainders: [u64; 2],
        /// How the second was made.
        route: String,
    },
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cancelled => f.write_str("interrupted"),
            Self::Budget => f.write_str("the budget ran out"),
            Self::Memory { needed, allowed } => write!(
                f,
                "out of memory: the search needs at least {} and may use {}",
                format_bytes(*needed),
                format_bytes(*allowed)
            ),
            Self::Disagreement { modulus, remainders: [first, second], route } => write!(
                f,
                "verification failed: modulo {modulus} the count is {first}, but {route} finds \
                 {second}; either this machine or wantam is at fault"
            ),
            Self::Disk(cause) | Self::Limit(cause) | Self::Refused(cause) => f.write_str(cause),
        }
    }
}

impl std::error::Error for Stop {}

impl Stop {
    /// The stop that `error` carries, or else what `otherwise` makes of it.
    pub(crate) fn within(
        error: std::io::Error,
        otherwise: impl FnOnce(std::io::Error) -> Self,
    ) -> Self {
        error.downcast().unwrap_or_else(otherwise)
    }
}

/// Lets a stop pass through code that reads and writes files.
impl From<Stop> for std::io::Error {
    fn from(stop: Stop) -> Self {
        Self::other(stop)
    }
}
