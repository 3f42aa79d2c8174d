//! Counting up to a limit: by listing that many answers, unless the whole count is quicker.
//!
//! The clock may choose here, since both ways give the same number and nothing else shows.

use std::time::Duration;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::{Erased, Selection, count};
use crate::families::Answer;
use crate::search::run::Instant;
use crate::search::{Run, Stop, go_on};

/// A list shows its pace in this time after its first answer.
const TRIAL: Duration = Duration::from_millis(10);

pub(super) fn count_up_to(
    family: &dyn Erased,
    limit: &BigUint,
    run: &Run,
) -> Result<BigUint, Stop> {
    if run.needs_a_name() || run.counting().modulus().is_some() {
        let cause = "a count up to a limit takes no checkpoint, no modulus and no second count";
        return Err(Stop::Refused(cause.into()));
    }
    let wanted = limit.to_u64().unwrap_or(u64::MAX);
    // The answers met, and if the list was broken off, the seconds that the rest would take.
    let list = |is_trial: bool| {
        let (mut met, mut first, mut rest) = (0u64, None, None);
        // A find has shortcuts that a list has not.
        let selection = if wanted == 1 { Selection::one() } else { Selection::all().limit(wanted) };
        family.select(run, &selection, &mut |_: &dyn Answer| {
            met += 1;
            if is_trial && met < wanted && (met < 64 || met % 64 == 0) {
                let time = first.get_or_insert_with(Instant::now).elapsed();
                let left = limit.to_f64().unwrap_or(f64::MAX) / met as f64 - 1.0;
                rest = (time > TRIAL && left > 4.0).then_some(time.as_secs_f64() * left);
            }
            go_on(rest.is_none())
        })?;
        Ok((BigUint::from(met), rest))
    };
    let seconds = match list(true) {
        Ok((met, None)) => return Ok(met),
        Ok((_, Some(seconds))) => seconds,
        // A count may need less than a list does.
        Err(Stop::Memory { .. } | Stop::Limit(_) | Stop::Refused(_)) => {
            return Ok(count::unchecked(family, run)?.min(limit.clone()));
        }
        Err(stop) => return Err(stop),
    };
    match count::unchecked(family, &run.within_time(Duration::try_from_secs_f64(seconds).ok())) {
        Ok(count) => Ok(count.min(limit.clone())),
        Err(stop) if wanted == u64::MAX => Err(stop),
        Err(_) => run.spend(0).and_then(|()| Ok(list(false)?.0)),
    }
}
