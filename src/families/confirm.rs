use num_bigint::BigUint;

use crate::search::{Run, Stop};

/// Checks `count` against the whole count that a second `route` made `again`.
pub(super) fn confirm(
    count: &BigUint,
    again: &BigUint,
    route: &str,
    run: &Run,
) -> Result<(), Stop> {
    let prime = run.prime();
    run.compare(count, u64::try_from(again % prime).expect("below the prime"), prime, route)
}
