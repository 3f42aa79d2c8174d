//! One shard of a count or a list. The largest part is cut, if a walk suits it; every shard solves
//! the other parts whole. A sweep does not divide, so its lists are even stretches of its answers,
//! and a long count of one is left to the first shard.

use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::choice::{self, Choice};
use super::count::{self, SECOND_WALK, WALK};
use super::product::Wheel;
use super::{Approach, approach, determinant, list, note_choice};
use crate::cover::reduce::Part;
use crate::cover::sweep::Sweep;
use crate::cover::walk::{Walk, WalkTree};
use crate::cover::{Cover, Engine, Visit, plain};
use crate::search::run::{self, Origin, Shard, Threshold};
use crate::search::tree::{self, Start};
use crate::search::{Run, Stop};

/// Every shard would repeat the preprocessing and the choice of engine. So a small cover goes without
/// them if a shard has at most this many nodes for each of its entries, and this many in all.
const SMALL_ENTRIES: usize = 200_000;
const SHORT_NODES: Threshold<(f64, f64)> =
    Threshold { full: (3000.0, 2e6), miniature: (0.1, 10.0) };

/// A second look overrules the first only by so many times, since it changes how the shards are cut.
const SURELY_LONGER: f64 = 20.0;

/// The nanoseconds past which a sweep is left to the first shard, rather than repeated by all.
const LONG_SWEEP: f64 = 1e9;

/// The memory in which a shard tries a sweep before a long walk.
const TRIAL_BYTES: u64 = 256 << 20;

/// A walk, ready to be cut.
type Cutter = (Walk, tree::Cutter<WalkTree<'static>>);

pub(crate) fn count_shard(
    cover: &Cover,
    engine: Engine,
    run: &Run,
    shard: Shard,
) -> Result<run::Part, Stop> {
    if let Some(cutter) = short_walk(cover, engine, run, shard)? {
        let part = count_cut(cover, cutter, 1u32.into(), run, shard)?;
        return Ok(run::Part { origin: Origin::ShortPiece, ..part });
    }
    let work = match approach(cover, engine, run)? {
        Approach::Plain | Approach::NoAnswer => 0.0,
        Approach::Sweep(sweep) => choice::sweep_work(&sweep, run),
        Approach::Parts(reduced) => match reduced.each_part(run)?.0.split_last() {
            None => 0.0,
            Some((largest, _)) if determinant::is_needed(&largest.cover, engine, run)? => f64::MAX,
            Some((largest, others)) => match divide(largest, engine, run, shard)? {
                Division::Sweep(work) => work,
                Division::Swept(count) => {
                    let count = count * count::product(others, engine, run)?;
                    return Ok(run::Part::even_share(shard, &count));
                }
                Division::Cut(cutter) => {
                    let others = count::product(others, engine, run)?;
                    return count_cut(&largest.cover, cutter, others, run, shard);
                }
            },
        },
    };
    let count = || count::count(cover, engine, run);
    if work <= LONG_SWEEP {
        return Ok(run::Part::even_share(shard, &count()?));
    }
    run::Part::left_to_the_first(shard, run, count)
}

/// `factor` times the shard's part of the count of `cover`.
fn count_cut(
    cover: &Cover,
    cutter: Cutter,
    factor: BigUint,
    run: &Run,
    shard: Shard,
) -> Result<run::Part, Stop> {
    let count = |cover: &Cover, kind, (walk, cutter): Cutter| {
        let (tasks, cut, _memory) = cutter.cut(shard, run, None)?;
        let name = cover.fingerprint(kind).text(&format!("{:x}", cut.value()));
        let mut count = factor.clone();
        if count != BigUint::ZERO {
            let job = || name.clone().number(shard.index.into());
            count *= tree::count(&walk, Start::with(tasks), job, run)?;
        }
        Ok(run::Part::new(count, format!("walk {:016x}", name.value() as u64)))
    };
    let again = || {
        let other = count::reversed(cover);
        let walk = Walk::new(&other, Engine::Auto, run)?;
        let cutter = walk.cutter(run)?;
        count(&other, SECOND_WALK, (walk, cutter))
    };
    Ok(count(cover, WALK, cutter)?.seconded(run.is_verifying().then(again).transpose()?))
}

pub(crate) fn list_shard(
    cover: &Cover,
    engine: Engine,
    run: &Run,
    shard: Shard,
    visit: Visit,
) -> Result<(), Stop> {
    let list_cut = |(walk, cutter): Cutter, visit: Visit| {
        let (tasks, _, _memory) = cutter.cut(shard, run, None)?;
        tree::list(&walk, tasks, run, visit)
    };
    if let Some(cutter) = short_walk(cover, engine, run, shard)? {
        return list_cut(cutter, visit);
    }
    let reduced = match approach(cover, engine, run)? {
        Approach::Plain => return list_plainly(cover, run, shard, visit),
        Approach::Sweep(sweep) => return sweep.list_shard(run, shard, visit),
        Approach::Parts(reduced) => reduced,
        Approach::NoAnswer => return Ok(()),
    };
    let (parts, _memory) = reduced.each_part(run)?;
    if let Some((largest, others)) = parts.split_last()
        && let Division::Cut(cutter) = divide(largest, engine, run, shard)?
    {
        let wheel = |part| Wheel::new(part, Walk::new(Part::cover(part), engine, run)?, run);
        let wheels: Option<Vec<Wheel>> = others.iter().map(wheel).collect::<Result<_, _>>()?;
        let Some(mut wheels) = wheels else { return Ok(()) };
        let search = |relay: Visit| list_cut(cutter, relay);
        return list::led_by(largest, &reduced.forced, &mut wheels, run, visit, search);
    }
    let search = |relay: Visit| Sweep::new(&reduced.rest.cover, run)?.list_shard(run, shard, relay);
    list::led_by(&reduced.rest, &reduced.forced, &mut [], run, visit, search)
}

/// The walk of the cover as it stands, if a shard of that is over before planning would be.
fn short_walk(
    cover: &Cover,
    engine: Engine,
    run: &Run,
    shard: Shard,
) -> Result<Option<Cutter>, Stop> {
    if matches!(engine, Engine::Plain | Engine::Sweep) || cover.entry_count() > SMALL_ENTRIES {
        return Ok(None);
    }
    let walk = Walk::new(cover, engine, run)?;
    let mut cutter = walk.cutter(run)?;
    let (for_each_entry, in_all) = SHORT_NODES.at(run.scale());
    let most = (for_each_entry * cover.entry_count() as f64).min(in_all);
    let most = most * f64::from(shard.count);
    if cutter.nodes > most || cutter.nodes_by_a_beam(run)? > SURELY_LONGER * most {
        return Ok(None);
    }
    super::note_walk(run, &walk, "a shard of the walk is short");
    Ok(Some((walk, cutter)))
}

/// How the largest part is taken on. Every shard must come to the same end.
enum Division {
    Cut(Cutter),
    /// With its nanoseconds.
    Sweep(f64),
    /// A try of a sweep has found the count.
    Swept(BigUint),
}

fn divide(part: &Part, engine: Engine, run: &Run, shard: Shard) -> Result<Division, Stop> {
    let mut counting = choice::for_count(&part.cover, engine, shard.count, run)?;
    note_choice(run, &counting.choice, &counting.why);
    let bytes = TRIAL_BYTES.min(run.memory_left());
    match counting.try_the_sweep(run.standard(bytes), run) {
        Ok((sweep, count)) => return count::checked_sweep(&sweep, count, run).map(Division::Swept),
        // With more memory it might have finished, as it may have in the other shards.
        Err(stop @ Stop::Memory { .. }) if bytes < TRIAL_BYTES => return Err(stop),
        Err(_) => {}
    }
    Ok(match counting.choice {
        Choice::Walk(walk) => {
            let cutter = walk.cutter(run)?;
            Division::Cut((walk, cutter))
        }
        Choice::Sweep(sweep) => Division::Sweep(choice::sweep_work(&sweep, run)),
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
