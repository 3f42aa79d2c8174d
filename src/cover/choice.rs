//! The choice between sweeping and walking.
//!
//! Both sides forecast their work in nanoseconds of a present-day core, reckoned from steps and
//! never from a clock. Probing either side may take a small share of the lower forecast. Nothing
//! here looks at the threads or the free memory, so every machine chooses alike.

use super::sweep::Sweep;
use super::walk::{Start, Trial, Walk};
use super::{Cover, Engine};
use crate::search::{Run, Stop};

/// A frontier of this many bits has too few states to be worth a second thought.
const NARROW_BITS: i64 = 12;

/// The share of the expected work that one probe may take.
const PROBE_SHARE: f64 = 0.02;

/// The most that one probe may take.
const LONGEST_PROBE: f64 = 2e8;

/// A walk of up to about three hours is one that would finish.
const LONGEST_FALLBACK: f64 = 1e13;

/// A walk of thirty years never ends, whereas a sweep that is too large soon says what it needs.
const HOPELESS: f64 = 1e18;

pub(super) enum Choice<'a> {
    Sweep(Sweep<'a>),
    Walk(Walk),
}

/// How to count a cover, or to sample it.
pub(super) struct Counting<'a> {
    pub choice: Choice<'a>,
    pub why: String,
    /// The work expected.
    pub work: f64,
    /// Where a walk has got to.
    pub start: Start,
    /// The work after which a walk's forecast has proved so wrong that a sweep takes over.
    pub patience: u64,
}

impl<'a> Counting<'a> {
    fn new(choice: Choice<'a>, why: impl Into<String>, work: f64) -> Self {
        Self { choice, why: why.into(), work, start: Start::at_the_root(), patience: u64::MAX }
    }
}

pub(super) const FORCED: &str = "it was asked for";
pub(super) const NARROW: &str = "the frontier is narrow";

/// Whether sweeping the items in their given order keeps few of them half-decided at once.
pub(super) fn is_narrow(cover: &Cover) -> bool {
    // For each item: the first and the last step that touch it, and its highest colour.
    let mut touched = vec![(u32::MAX, 0, 0); cover.item_count()];
    for (_, option) in cover.usable_options() {
        let step = option[0].item;
        for entry in option {
            let (first, last, colour) = &mut touched[entry.item as usize];
            (*first, *last, *colour) =
                (step.min(*first), step.max(*last), entry.colour.max(*colour));
        }
    }
    let mut changes = vec![0; cover.bounds().len()];
    for (item, &(first, last, colour)) in touched.iter().enumerate() {
        let (last, most) = match cover.bounds().get(item) {
            Some(bounds) => (item, bounds.high),
            None => (last as usize, colour.saturating_add(1)),
        };
        if first != u32::MAX {
            let bits = i64::from(u32::BITS - most.leading_zeros());
            changes[first as usize] += bits;
            changes[last] -= bits;
        }
    }
    let mut width = 0;
    changes.iter().all(|change| {
        width += change;
        width <= NARROW_BITS
    })
}

/// About what it takes to plan a sweep at all.
fn planning_work(cover: &Cover) -> f64 {
    100_000.0 + 50.0 * cover.entry_count() as f64
}

/// The work of a sweep, from a probe of about `effort`; infinite if it is too wide.
fn sweep_work(sweep: &Sweep, cover: &Cover, effort: f64, run: &Run) -> Result<f64, Stop> {
    if sweep.is_refuted(run) {
        return Ok(0.0);
    }
    if sweep.width().is_none() {
        return Ok(f64::INFINITY);
    }
    let beam = effort.min(LONGEST_PROBE) / (100.0 * cover.bounds().len() as f64);
    match sweep.forecast(run, (beam as usize).max(2), 0) {
        // Past the memory of a usual machine, a sweep goes at the pace of a disk.
        Ok(forecast) => Ok(forecast.work * (forecast.peak_bytes / 16e9).clamp(1.0, 1e4)),
        Err(stop @ (Stop::Cancelled | Stop::Budget)) => Err(stop),
        Err(_) => Ok(f64::INFINITY),
    }
}

pub(super) fn for_count<'a>(
    cover: &'a Cover,
    engine: Engine,
    run: &Run,
) -> Result<Counting<'a>, Stop> {
    if engine != Engine::Auto {
        return Ok(Counting::new(Choice::Walk(Walk::new(cover, engine, run)?), FORCED, 0.0));
    }
    if is_narrow(cover) {
        return Ok(Counting::new(Choice::Sweep(Sweep::new(cover)), NARROW, 0.0));
    }
    let walk = Walk::new(cover, engine, run)?;
    let planning = planning_work(cover);
    let mut trial = Trial::new(&walk);
    trial.walk(planning / 2.0, run)?;
    let mut walking = trial.foresee(planning / 2.0, run)?;
    if walking < 10.0 * planning {
        trial.walk(20.0 * planning, run)?;
        walking = trial.foresee(planning, run)?;
    }
    if trial.is_done() {
        let counting = Counting::new(Choice::Walk(walk), "the walk is short", 0.0);
        return Ok(Counting { start: trial.into_start(), ..counting });
    }

    // Probes grow, each time to a share of the lower forecast, until the winner is plain.
    let sweep = Sweep::new(cover);
    let mut effort = planning;
    let mut sweeping = sweep_work(&sweep, cover, effort, run)?;
    loop {
        let allowed = (PROBE_SHARE * walking.min(sweeping)).min(LONGEST_PROBE);
        if allowed < 2.0 * effort || walking.max(sweeping) > 1e4 * walking.min(sweeping) {
            break;
        }
        effort = allowed.min(8.0 * effort);
        trial.walk(effort / 4.0, run)?;
        walking = trial.foresee(effort / 4.0, run)?;
        sweeping = sweep_work(&sweep, cover, effort, run)?;
    }
    let why = format!("forecasts: a walk {}, a sweep {}", in_words(walking), in_words(sweeping));
    if sweeping < walking || (walking > HOPELESS && sweeping.is_finite()) {
        return Ok(Counting::new(Choice::Sweep(sweep), why, sweeping));
    }
    let (start, patience) = (trial.into_start(), (3.0 * sweeping) as u64);
    Ok(Counting { start, patience, ..Counting::new(Choice::Walk(walk), why, walking) })
}

/// A walk to count with after a sweep has failed, if one would finish.
pub(super) fn fallback(cover: &Cover, run: &Run) -> Result<Option<(Walk, Start)>, Stop> {
    let Ok(walk) = Walk::new(cover, Engine::Auto, run) else { return Ok(None) };
    let mut trial = Trial::new(&walk);
    trial.walk(5e6, run)?;
    let would_finish = trial.foresee(2e7, run)? <= LONGEST_FALLBACK;
    Ok(would_finish.then(|| (walk, trial.into_start())))
}

/// A walk gives its first answers at once and needs no memory, but it can get lost; a sweep never
/// does. So the dearer the sweep, the less a walk must show to be trusted.
pub(super) fn for_list<'a>(
    cover: &'a Cover,
    engine: Engine,
    run: &Run,
) -> Result<(Choice<'a>, &'static str), Stop> {
    const CHEAP: f64 = 2e7;
    const FRUITFUL: &str = "a trial walk met answers quickly";
    if engine != Engine::Auto {
        return Ok((Choice::Walk(Walk::new(cover, engine, run)?), FORCED));
    }
    if is_narrow(cover) {
        return Ok((Choice::Sweep(Sweep::new(cover)), NARROW));
    }
    let walk = Walk::new(cover, engine, run)?;
    let planning = planning_work(cover);
    if walk.is_fruitful(u64::MAX, planning, run)? {
        return Ok((Choice::Walk(walk), "the walk is short"));
    }
    let sweep = Sweep::new(cover);
    let sweeping = sweep_work(&sweep, cover, planning, run)?;
    if sweeping <= CHEAP {
        return Ok((Choice::Sweep(sweep), "a sweep is cheap"));
    }
    if sweeping > LONGEST_FALLBACK {
        return Ok((Choice::Walk(walk), "a sweep is out of reach"));
    }
    let wanted = (100.0 * 1e9 / sweeping).clamp(1.0, 1000.0) as u64;
    if walk.is_fruitful(wanted, sweeping / 4.0, run)? {
        return Ok((Choice::Walk(walk), FRUITFUL));
    }
    let mut trial = Trial::new(&walk);
    trial.walk(planning, run)?;
    if trial.foresee((PROBE_SHARE * sweeping).min(LONGEST_PROBE), run)? < sweeping {
        return Ok((Choice::Walk(walk), "the whole walk costs less than a sweep"));
    }
    Ok((Choice::Sweep(sweep), "a trial walk met too few answers"))
}

fn in_words(work: f64) -> String {
    match work / 1e9 {
        seconds if seconds < 1.0 => format!("{:.1} ms", seconds * 1e3),
        seconds if seconds < 1e6 => format!("{seconds:.1} s"),
        _ => "out of reach".into(),
    }
}
