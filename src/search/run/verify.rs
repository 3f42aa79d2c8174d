//! Checking a count by a second route.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use num_bigint::BigUint;

use super::{Fingerprint, Run, Stop};
use crate::search::prime::random_prime;

impl Run {
    /// Asks engines to check each count by a second route. The checkpoint keeps the prime, so that
    /// the second route can resume too.
    pub(crate) fn verifying(self) -> Result<Self, Stop> {
        let prime = self.resumable(
            || Fingerprint::new("prime"),
            |_| Ok(self.most([random_prime()])?[0].into()),
        )?;
        Ok(Self { prime: prime.try_into().ok(), is_checked: Arc::default(), ..self })
    }

    pub(crate) fn is_verifying(&self) -> bool {
        self.prime.is_some()
    }

    /// Whether a second route has agreed since [`Self::verifying`].
    pub(crate) fn is_checked(&self) -> bool {
        self.is_checked.load(Relaxed)
    }

    /// The modulus of the second route.
    pub(crate) fn prime(&self) -> u64 {
        self.prime.unwrap_or_else(random_prime)
    }

    /// What counts can be compared modulo: the run's own modulus, or else the prime.
    pub(crate) fn check_modulus(&self) -> u64 {
        self.modulus().unwrap_or_else(|| self.prime())
    }

    /// Checks `count` against the `remainder` that the second `route` found.
    pub(crate) fn compare(
        &self,
        count: &BigUint,
        remainder: u64,
        prime: u64,
        route: &str,
    ) -> Result<(), Stop> {
        let remainders = [u64::try_from(count % prime).expect("below the prime"), remainder];
        if remainders[0] != remainders[1] {
            return Err(Stop::Disagreement { modulus: prime, remainders, route: route.into() });
        }
        self.is_checked.store(true, Relaxed);
        self.meter.note("verified", format!("by {route}, modulo {prime}"));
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
        let prime = self.check_modulus();
        self.compare(count, u64::try_from(again % prime).expect("below the prime"), prime, route)
    }
}
