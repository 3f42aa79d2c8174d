//! One shard of a count or a list. The largest part is cut, if a walk suits it; every shard solves
//! the other parts whole. A sweep does not divide, so its shards are even stretches of its answers.

use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::choice::{self, Choice};
use super::count::{self, WALK};
use super::product::Wheel;
use super::{Approach, approach, list, note_choice};
use crate::cover::reduce::Part;
use crate::cover::sweep::Sweep;
use crate::cover::walk::Walk;
use crate::cover::{Cover, Engine, Visit, plain};
use crate::search::run::{self, Shard};
use crate::search::{Run, Stop};

pub(crate) fn count_shard(
    cover: &Cover,
    engine: Engine,
    run: &Run,
    shard: Shard,
) -> Result<run::Part, Stop> {
    if let Approach::Parts(reduced) = approach(cover, engine, run)?
        && let Some((largest, others)) = reduced.each_part().split_last()
        && let Some(walk) = walk_to_cut(largest, engine, run, shard)?
    {
        let (start, cut) = walk.cut(shard, run)?;
        let name = largest.cover.fingerprint(WALK).text(&format!("{:x}", cut.value()));
        let mut count = count::product(others, engine, run)?;
        if count != BigUint::ZERO {
            count *= walk.count_all(start, || name.clone().number(shard.index.into()), run)?;
        }
        return Ok(run::Part::new(count, format!("walk {:016x}", name.value() as u64)));
    }
    if shard.count > 1 {
        run.meter().remark("this count does not divide, so every shard does all of it");
    }
    let ranks = shard.ranks(&count::count(cover, engine, run)?);
    Ok(run::Part::new(ranks.end - ranks.start, "ranks"))
}

pub(crate) fn list_shard(
    cover: &Cover,
    engine: Engine,
    run: &Run,
    shard: Shard,
    visit: Visit,
) -> Result<(), Stop> {
    let reduced = match approach(cover, engine, run)? {
        Approach::Plain => return list_plainly(cover, run, shard, visit),
        Approach::Sweep(sweep) => return sweep.list_shard(run, shard, visit),
        Approach::Parts(reduced) => reduced,
        Approach::NoAnswer => return Ok(()),
    };
    let parts = reduced.each_part();
    if let Some((largest, others)) = parts.split_last()
        && let Some(walk) = walk_to_cut(largest, engine, run, shard)?
    {
        let wheel = |part| Wheel::new(part, Walk::new(Part::cover(part), engine, run)?, run);
        let wheels: Option<Vec<Wheel>> = others.iter().map(wheel).collect::<Result<_, _>>()?;
        let Some(mut wheels) = wheels else { return Ok(()) };
        let search = |relay: Visit| walk.list(walk.cut(shard, run)?.0, run, relay);
        return list::led_by(largest, &reduced.forced, &mut wheels, run, visit, search);
    }
    let search = |relay: Visit| Sweep::new(&reduced.rest.cover).list_shard(run, shard, relay);
    list::led_by(&reduced.rest, &reduced.forced, &mut [], run, visit, search)
}

fn walk_to_cut(part: &Part, engine: Engine, run: &Run, shard: Shard) -> Result<Option<Walk>, Stop> {
    let counting = choice::for_count(&part.cover, engine, shard.count, run)?;
    note_choice(run, &counting.choice, &counting.why);
    Ok(match counting.choice {
        Choice::Walk(walk) => Some(walk),
        Choice::Sweep(_) => None,
    })
}

fn list_plainly(cover: &Cover, run: &Run, shard: Shard, visit: Visit) -> Result<(), Stop> {
    let (ranks, mut next) = (shard.ranks(&plain::count(cover, run)?), BigUint::ZERO);
    plain::list(cover, run, &mut |answer| {
        let is_mine = ranks.contains(&next);
        next += 1u32;
        if is_mine { visit(answer) } else { ControlFlow::Continue(()) }
    })
}
