//! What a driver is asked to do.

use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::run::{Part, Shard};
use super::{Random, Stop};

/// Answers and their order depend on the problem alone, never on the machine or the threads.
pub(crate) enum Verb<'a> {
    /// Puts the count, or a shard's part of it, in `part`.
    Count {
        shard: Option<Shard>,
        part: &'a mut Part,
    },
    /// Visits the answers after the first `skip`.
    List {
        skip: &'a BigUint,
    },
    ListShard(Shard),
    /// Visits one answer, if there is any.
    Find,
    /// Visits `draws` independent, exactly uniform answers, if there are any.
    Sample {
        draws: u64,
        random: &'a mut Random,
    },
}

/// Receives each answer and says whether to go on.
pub(crate) type Visit<'a, A> = &'a mut (dyn FnMut(&A) -> ControlFlow<()> + Send);

pub(crate) fn go_on(is_wanted: bool) -> ControlFlow<()> {
    if is_wanted { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
}

/// Visits at most `limit` of the answers that `list` gives after its first `skip`.
pub(crate) fn within<A: ?Sized>(
    skip: &BigUint,
    limit: Option<u64>,
    visit: Visit<A>,
    list: impl FnOnce(Visit<A>) -> Result<(), Stop>,
) -> Result<(), Stop> {
    // No search meets 2^64 answers one by one.
    let (mut skip, mut left) = (u64::try_from(skip).unwrap_or(u64::MAX), limit.unwrap_or(u64::MAX));
    match (skip, limit) {
        (0, None) => list(visit),
        (_, Some(0)) => Ok(()),
        _ => list(&mut |answer| {
            if skip > 0 {
                skip -= 1;
                return ControlFlow::Continue(());
            }
            left -= 1;
            visit(answer)?;
            go_on(left > 0)
        }),
    }
}

/// Visits the first answer that `list` gives.
pub(crate) fn first<A: ?Sized>(
    visit: Visit<A>,
    list: impl FnOnce(Visit<A>) -> Result<(), Stop>,
) -> Result<(), Stop> {
    within(&BigUint::ZERO, Some(1), visit, list)
}
