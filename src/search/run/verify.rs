//! Checking a count by a second route.

use num_bigint::BigUint;

use super::{Fingerprint, Run, Stop};
use crate::search::prime::random_prime;

impl Run {
    /// The figure that says a count was checked.
    pub(crate) const VERIFIED: &str = "verified";

    /// Asks engines to check each count by a second route. The checkpoint keeps the prime, so that
    /// the second route can resume too.
    pub(crate) fn verifying(self) -> Result<Self, Stop> {
        let prime = self.resumable(|| Fingerprint::new("prime"), |_| Ok(random_prime().into()))?;
        Ok(Self { prime: prime.try_into().ok(), ..self })
    }

    pub(crate) fn is_verifying(&self) -> bool {
        self.prime.is_some()
    }

    /// The modulus of the second route.
    pub(crate) fn prime(&self) -> u64 {
        self.prime.unwrap_or_else(random_prime)
    }

    /// Checks `count` against the `remainder` that the second `route` found.
    pub(crate) fn compare(
        &self,
        count: &BigUint,
        remainder: u64,
        prime: u64,
        route: &str,
    ) -> Result<(), Stop> {
        if count % prime != remainder.into() {
            return Err(Stop::Limit(format!(
                "verification failed: modulo {prime} the count is {}, but {route} finds {remainder}; \
                 either this machine or wantam is at fault",
                count % prime
            )));
        }
        self.meter.note(Self::VERIFIED, format!("by {route}, modulo {prime}"));
        self.meter.remark(format!("verified by {route}"));
        Ok(())
    }

    /// Checks `count` against the whole count that the second `route` made `again`.
    pub(crate) fn confirm(
        &self,
        count: &BigUint,
        again: &BigUint,
        route: &str,
    ) -> Result<(), Stop> {
        let prime = self.prime();
        self.compare(count, u64::try_from(again % prime).expect("below the prime"), prime, route)
    }
}
