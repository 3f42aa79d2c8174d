//! Counting: the product of the parts' counts, each resumable and each checked if asked.

use num_bigint::BigUint;
use num_traits::Zero;

use super::choice::{self, Choice, Counting};
use super::{Approach, approach, determinant, note, note_choice, note_walk};
use crate::cover::reduce::{self, Part, Reduced};
use crate::cover::sweep::Sweep;
use crate::cover::walk::Walk;
use crate::cover::{Cover, Engine, Entry, plain};
use crate::search::run::Threshold;
use crate::search::sort::SharedSort;
use crate::search::tree::{self, Start};
use crate::search::{Run, Stop};

/// The kinds of job in a checkpoint. A change to the walk's tree must rename the walks'.
pub(super) const WALK: &str = "walk 1";
pub(super) const SECOND_WALK: &str = "second walk 1";
pub(super) const SWEEP: &str = "sweep";

/// The independent parts that are made ready at once.
const HELD_PARTS: Threshold<usize> = Threshold { full: 1024, miniature: 3 };

/// Under a modulus it is the least remainder, so that all shards have the same number to share.
pub(crate) fn count(cover: &Cover, engine: Engine, run: &Run) -> Result<BigUint, Stop> {
    congruent(cover, engine, run).map(|count| run.reduced(count))
}

fn congruent(cover: &Cover, engine: Engine, run: &Run) -> Result<BigUint, Stop> {
    // One sweep would hold a plan for each.
    if engine == Engine::Auto
        && choice::is_narrow(cover)
        && reduce::has_more_parts(cover, HELD_PARTS.at(run.scale()), run)?
        && !run.has_begun(|| cover.fingerprint(SWEEP))
    {
        note(run, "none", "preprocessing settled it");
        let reduced = reduce::reduce(cover, run)?;
        return reduced.map_or(Ok(BigUint::ZERO), |reduced| by_parts(&reduced, engine, run));
    }
    match approach(cover, engine, run)? {
        Approach::Plain => plain::count(cover, run),
        Approach::Sweep(sweep) if engine == Engine::Sweep => {
            checked_sweep(&sweep, sweep.count(run)?, run)
        }
        Approach::Sweep(sweep) => sweep_or_walk(cover, &sweep, u64::MAX, run),
        Approach::Parts(reduced) => by_parts(&reduced, engine, run),
        Approach::NoAnswer => Ok(BigUint::ZERO),
    }
}

fn by_parts(reduced: &Reduced, engine: Engine, run: &Run) -> Result<BigUint, Stop> {
    let mut count = BigUint::from(1u32);
    for parts in reduced.parts.chunks(HELD_PARTS.at(run.scale())) {
        if !count.is_zero() {
            count *= product(&reduced.some_parts(parts, run)?.0, engine, run)?;
        }
    }
    Ok(count)
}

/// Counts cheap parts first: one with no answer spares the others.
pub(super) fn product(parts: &[Part], engine: Engine, run: &Run) -> Result<BigUint, Stop> {
    let (mut product, mut dear) = (BigUint::from(1u32), Vec::new());
    for part in parts {
        if let Some(count) = determinant::count(&part.cover, engine, run)? {
            product *= count;
        } else {
            let counting = choice::for_count(&part.cover, engine, 1, run)?;
            if counting.work > 0.0 {
                dear.push((part, counting));
            } else {
                product *= count_part(&part.cover, counting, run)?;
            }
        }
        if product.is_zero() {
            return Ok(product);
        }
    }
    dear.shared_sort_by(|a, b| a.1.work.total_cmp(&b.1.work));
    for (part, counting) in dear {
        if !product.is_zero() {
            product *= count_part(&part.cover, counting, run)?;
        }
    }
    Ok(run.reduced(product))
}

fn count_part(cover: &Cover, mut counting: Counting, run: &Run) -> Result<BigUint, Stop> {
    note_choice(run, &counting.choice, &counting.why);
    if !run.has_begun(|| cover.fingerprint(WALK))
        && let Ok((sweep, count)) = counting.try_the_sweep(run.aside(), run)
    {
        return checked_sweep(&sweep, count, run);
    }
    let Counting { choice, start, patience, .. } = counting;
    let walk = match choice {
        Choice::Sweep(sweep) => return sweep_or_walk(cover, &sweep, patience, run),
        Choice::Walk(walk) => walk,
    };
    let is_swept = patience < u64::MAX && run.has_begun(|| cover.fingerprint(SWEEP));
    if !is_swept && let Some(count) = checked_walk(cover, &walk, start, patience, run)? {
        return Ok(count);
    }
    note(run, "sweep", "a walk took far longer than its forecast");
    sweep_or_walk(cover, &Sweep::new(cover, run)?, u64::MAX, run)
}

/// Sweeps; but walks, if that would finish, when the sweep meets a limit or passes `patience` states.
fn sweep_or_walk(cover: &Cover, sweep: &Sweep, patience: u64, run: &Run) -> Result<BigUint, Stop> {
    let swept = if run.has_begun(|| cover.fingerprint(WALK)) {
        Err(None)
    } else {
        sweep.count(&run.within_nodes(patience)).map_err(Some)
    };
    let why = match swept {
        Ok(count) => return checked_sweep(sweep, count, run),
        Err(None) => "the checkpoint is of a walk".into(),
        Err(Some(Stop::Budget)) if patience < u64::MAX => {
            run.spend(0)?;
            "a sweep took far longer than its forecast".into()
        }
        Err(Some(stop @ (Stop::Memory { .. } | Stop::Limit(_)))) => {
            if !choice::would_a_walk_finish(cover, run)? {
                return Err(stop);
            }
            format!("a sweep stopped: {stop}")
        }
        Err(Some(stop)) => return Err(stop),
    };
    let walk = Walk::new(cover, Engine::Auto, run)?;
    note_walk(run, &walk, &why);
    let count = checked_walk(cover, &walk, Start::at_the_root(), u64::MAX, run)?;
    Ok(count.expect("its patience has no end"))
}

pub(super) fn checked_sweep(sweep: &Sweep, count: BigUint, run: &Run) -> Result<BigUint, Stop> {
    if run.is_verifying() {
        let prime = run.check_modulus();
        let remainder = sweep.count_modulo(run, prime)?;
        run.compare(&count, remainder, prime, "a sweep in the opposite order")?;
    }
    Ok(count)
}

/// The count, or `None` if the walk runs out of patience.
fn checked_walk(
    cover: &Cover,
    walk: &Walk,
    start: Start,
    patience: u64,
    run: &Run,
) -> Result<Option<BigUint>, Stop> {
    let count = tree::count_within(walk, start, patience, || cover.fingerprint(WALK), run)?;
    if let Some(count) = count.as_ref().filter(|_| run.is_verifying()) {
        let other = reversed(cover);
        let job = || other.fingerprint(SECOND_WALK);
        let again =
            tree::count(&Walk::new(&other, Engine::Auto, run)?, Start::at_the_root(), job, run)?;
        run.confirm(count, &again, "a walk with items and options reversed")?;
    }
    Ok(count)
}

/// The same problem numbered backwards, so that its tree breaks every tie the other way.
pub(super) fn reversed(cover: &Cover) -> Cover {
    let (primary, all) = (cover.bounds().len() as u32, cover.item_count() as u32);
    let bounds = cover.bounds().iter().rev().copied().collect();
    let mut reversed = Cover::with_items(bounds, (all - primary) as usize);
    let mirror = |&Entry { item, colour }: &Entry| Entry {
        item: if item < primary { primary - 1 - item } else { all - 1 - (item - primary) },
        colour,
    };
    for option in (0..cover.option_count() as u32).rev() {
        reversed.push(cover.option(option).iter().map(mirror));
    }
    reversed
}
