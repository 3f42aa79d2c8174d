//! Counting: whole or one shard, saved if asked, and checked if asked.

use num_bigint::BigUint;

use super::Erased;
use crate::families::describe::Request;
use crate::search::run::{Origin, Part, SHARDS_PRIME};
use crate::search::tree::count_plainly;
use crate::search::{Order, Run, Shard, ShardResult, Stop, Verb};

pub(super) fn whole(family: &dyn Erased, run: &Run) -> Result<BigUint, Stop> {
    let run = &run.counting();
    let count = |run: &Run| match run.must_verify() {
        true => verified(family, &run.clone().verifying()?),
        false => run.resumable(|| family.name().text("count"), |_| unchecked(family, run)),
    };
    let task = || family.name().numbers(run.modulus());
    Ok(run.reduced(run.joined(task, |run| run.saving(task, count))?))
}

pub(super) fn shard(family: &dyn Erased, run: &Run, shard: Shard) -> Result<ShardResult, Stop> {
    let (name, run) = (family.name(), &run.counting());
    let task = || name.clone().numbers(shard.numbers().into_iter().chain(run.modulus()));
    let part = run.saving(task, |run| match run.must_verify() {
        true => verified_shard(family, shard, &run.clone().verifying()?),
        false => part(family, Some(shard), run),
    })?;
    Ok(ShardResult::new(&name, shard, part, run.modulus()))
}

pub(super) fn unchecked(family: &dyn Erased, run: &Run) -> Result<BigUint, Stop> {
    part(family, None, run).map(|part| part.count)
}

fn part(family: &dyn Erased, shard: Option<Shard>, run: &Run) -> Result<Part, Stop> {
    let mut part = Part::new(BigUint::ZERO, "nothing");
    family.perform(Request::Verb(Verb::Count { shard, part: &mut part }), run)?;
    // What an earlier run has finished may have been a sweep.
    if run.nodes() == 0 || run.meter().has_note("resumed from") {
        return Ok(part);
    }
    let has_swept = ["frontier bits", "peak blocks"].iter().any(|note| run.meter().has_note(note));
    if run.scratch_folder().is_some() && !has_swept {
        run.meter().remark("--scratch had no effect: only a sweep spills, and none ran");
    }
    if run.has_company() && !run.meter().has_note("ranks") {
        run.meter().remark("this count does not divide among ranks, so each did all of it");
    }
    Ok(part)
}

fn verified(family: &dyn Erased, run: &Run) -> Result<BigUint, Stop> {
    let count = unchecked(family, run)?;
    check(family, &count, run).map(|()| count)
}

/// Counts again by another route, unless the engine that counted already has.
fn check(family: &dyn Erased, count: &BigUint, run: &Run) -> Result<(), Stop> {
    if run.is_checked() {
        return Ok(());
    }
    match family.second_route(run.prime(), &run.exactly())? {
        // It is right only modulo the prime.
        Some((again, route)) if run.modulus().is_some() => {
            let exact = unchecked(family, &run.exactly().unsaved())?;
            run.confirm(count, &exact, "an exact count")?;
            run.exactly().confirm(&exact, &again, route)
        }
        Some((again, route)) => run.confirm(count, &again, route),
        None => run.confirm(count, &by_plain_walk(family, Shard::WHOLE, run)?, "a plain walk"),
    }
}

/// A shard's part, with its part of a second count. Where it has counted all, it checks that itself.
fn verified_shard(family: &dyn Erased, shard: Shard, run: &Run) -> Result<Part, Stop> {
    let mut first = part(family, Some(shard), run)?;
    let second = match first.origin {
        _ if first.second.is_some() => return Ok(first),
        Origin::First | Origin::Repeated if run.is_checked() => first.clone(),
        Origin::First if shard.index > 0 => first.clone(),
        Origin::First => check(family, &first.count, run).map(|()| first.clone())?,
        Origin::Repeated => Part::even_share(shard, &run.reduced(verified(family, run)?)),
        Origin::Piece | Origin::ShortPiece => {
            match family.second_route(SHARDS_PRIME, &run.exactly())? {
                Some((again, _)) => {
                    if run.modulus().is_some() {
                        first = part(family, Some(shard), &run.exactly().unsaved())?;
                    }
                    Part::even_share(shard, &(again % SHARDS_PRIME)).modulo(SHARDS_PRIME.into())
                }
                None => Part::new(by_plain_walk(family, shard, run)?, "openings"),
            }
        }
    };
    Ok(first.seconded(Some(second)))
}

fn by_plain_walk(family: &dyn Erased, shard: Shard, run: &Run) -> Result<BigUint, Stop> {
    let refusal = || Stop::Refused("there is no second way to count this problem".into());
    let run = &run.aside();
    count_plainly(
        &mut *family.textbook_tree(Order::Canonical, run)?.ok_or_else(refusal)?,
        shard,
        run,
    )
}
