//! The choice between sweeping and walking.
//!
//! Both sides forecast their work in nanoseconds of a present-day core, reckoned from steps and
//! never from a clock. Probing either side may take a small share of the lower forecast. Nothing
//! here looks at the threads or the free memory, so every machine chooses alike.

use num_bigint::BigUint;

use super::{note, race};
use crate::cover::sweep::Sweep;
use crate::cover::walk::{Trial, Walk};
use crate::cover::{Cover, Engine};
use crate::search::estimate::REACH_SECONDS;
use crate::search::tree::{Start, Wandered};
use crate::search::{Random, Run, Stop};
use crate::text::figures;

/// A frontier of this many bits has too few states to be worth a second thought.
const NARROW_BITS: i64 = 12;

/// A sweep takes about this many times what its plan suggests.
const PLAN_OPTIMISM: f64 = 4.0;

/// The work of a state in a sweep that merges few.
const SLOW_STATE: f64 = 150.0;

/// The share of the expected work that one probe may take.
const PROBE_SHARE: f64 = 0.02;

/// The most that one probe may take.
const LONGEST_PROBE: f64 = 2e8;

/// A walk of up to about three hours is one that would finish.
pub(super) const LONGEST_FALLBACK: f64 = 1e13;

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
    /// The work expected; zero if it is too little to matter, or was not forecast.
    pub work: f64,
    /// Where a walk has got to.
    pub start: Start,
    /// The work of a walk, or the states of a sweep, after which the other takes over.
    pub patience: u64,
    /// A sweep worth trying for this many states before a long walk.
    trial_sweep: Option<(Sweep<'a>, u64)>,
}

impl<'a> Counting<'a> {
    fn new(choice: Choice<'a>, why: impl Into<String>, work: f64) -> Self {
        let (why, start) = (why.into(), Start::at_the_root());
        Self { choice, why, work, start, patience: u64::MAX, trial_sweep: None }
    }

    /// The trial sweep and its count, or why it did not finish under the conditions `aside`.
    pub fn try_the_sweep(&mut self, aside: Run, run: &Run) -> Result<(Sweep<'a>, BigUint), Stop> {
        let (sweep, states) = self.trial_sweep.take().ok_or(Stop::Budget)?;
        let aside = aside.node_budget(states);
        let count = sweep.count(&aside);
        // Every rank tries, and with threads one may just finish where another does not.
        let count = run.first_count(count.clone().ok())?.ok_or(()).or(count)?;
        let _ = run.spend(aside.nodes());
        note(run, "sweep", "a short try of a sweep finished");
        Ok((sweep, count))
    }
}

pub(super) const FORCED: &str = "it was asked for";
const SHORT: &str = "the walk is short";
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
pub(super) fn planning_work(cover: &Cover) -> f64 {
    100_000.0 + 50.0 * cover.entry_count() as f64
}

/// A sweep's work: infinite if it is too wide, and none if a colouring shows there is no answer.
pub(super) fn sweep_work(sweep: &Sweep, run: &Run) -> f64 {
    match sweep.width() {
        _ if sweep.is_refuted(run) => 0.0,
        Some(_) => PLAN_OPTIMISM * sweep.rough_work(),
        None => f64::INFINITY,
    }
}

/// A walk divides among `shards`; a sweep does not.
pub(super) fn for_count<'a>(
    cover: &'a Cover,
    engine: Engine,
    shards: u32,
    run: &Run,
) -> Result<Counting<'a>, Stop> {
    if engine != Engine::Auto {
        return Ok(Counting::new(Choice::Walk(Walk::new(cover, engine, run)?), FORCED, 0.0));
    }
    if is_narrow(cover) {
        return Ok(Counting::new(Choice::Sweep(Sweep::new(cover, run)?), NARROW, 0.0));
    }
    let (walk, planning) = (Walk::new(cover, engine, run)?, planning_work(cover));
    let shards = f64::from(shards);
    let mut trial = Trial::new(&walk, run)?;
    trial.walk(planning / 4.0, run)?;
    let mut walking = trial.foresee(planning / 4.0, run)?;
    if walking < 20.0 * planning {
        trial.walk(40.0 * planning, run)?;
        walking = trial.foresee(planning, run)?;
    }
    if trial.is_done() {
        let counting = Counting::new(Choice::Walk(walk), SHORT, 0.0);
        return Ok(Counting { start: trial.into_start(run), ..counting });
    }

    let sweep = Sweep::rivalling(cover, walking / shards / 4.0, run)?;
    let sweeping = sweep_work(&sweep, run) * shards;
    // Random probes usually fall short of a lopsided tree, so a low forecast is looked at again.
    if walking < 10.0 * sweeping {
        let effort = (PROBE_SHARE * walking.min(sweeping) / shards).min(LONGEST_PROBE);
        trial.walk(effort / 2.0, run)?;
        walking = trial.foresee(effort / 2.0, run)?;
    }
    let by_probes = walking;
    if walking < sweeping {
        let effort = |walking: f64| match walking < sweeping {
            true => (PROBE_SHARE * walking / shards).min(LONGEST_PROBE),
            false => 0.0,
        };
        walking = trial.look_deeper(walking, effort, run)?;
    }
    let why = format!("forecasts: a walk {}, a sweep {}", in_words(walking), in_words(sweeping));
    if sweeping < walking || (walking > HOPELESS && sweeping.is_finite()) {
        let states = if walking > LONGEST_FALLBACK { f64::MAX } else { (walking / 10.0).max(1e7) };
        let counting = Counting::new(Choice::Sweep(sweep), why, sweeping);
        return Ok(Counting { patience: states as u64, ..counting });
    }
    // A plan cannot see that secondary items, say, leave far fewer states than their bits allow.
    let is_worth_a_try = walking > 1e9 && (sweeping < 1e3 * walking || walking > 6e11);
    // Every shard repeats the try. It gets longer where probes died young, as a sweep's states do too.
    let share = if walking > 4.0 * by_probes { 5.0 * PROBE_SHARE } else { PROBE_SHARE / shards };
    let states = (share * walking / SLOW_STATE).min(2e8) as u64;
    let trial_sweep = (is_worth_a_try && sweeping.is_finite()).then_some((sweep, states));
    let (start, patience) = (trial.into_start(run), (3.0 * sweeping) as u64);
    Ok(Counting { start, patience, trial_sweep, ..Counting::new(Choice::Walk(walk), why, walking) })
}

pub(super) fn would_a_walk_finish(cover: &Cover, run: &Run) -> Result<bool, Stop> {
    let Ok(walk) = Walk::new(cover, Engine::Auto, run) else { return Ok(false) };
    let mut trial = Trial::new(&walk, run)?;
    trial.walk(5e6, run)?;
    Ok(trial.foresee(2e7, run)? <= LONGEST_FALLBACK)
}

pub(super) enum Listing<'a> {
    By(Choice<'a>, &'static str),
    /// Choosing met one answer, or showed that there is none.
    Settled(Option<Vec<u32>>),
}

/// A walk gives its first answers at once and needs no memory, but it can get lost; a sweep never
/// does. So the dearer the sweep, the less a walk must show to be trusted.
pub(super) fn for_list<'a>(
    cover: &'a Cover,
    engine: Engine,
    one_will_do: bool,
    run: &Run,
) -> Result<Listing<'a>, Stop> {
    const CHEAP: f64 = 2e7;

    if engine != Engine::Auto {
        return Ok(Listing::By(Choice::Walk(Walk::new(cover, engine, run)?), FORCED));
    }
    if is_narrow(cover) {
        return Ok(Listing::By(Choice::Sweep(Sweep::new(cover, run)?), NARROW));
    }
    let walk = Walk::new(cover, engine, run)?;
    let planning = planning_work(cover);
    if walk.is_fruitful(u64::MAX, planning, run)? {
        return Ok(Listing::By(Choice::Walk(walk), SHORT));
    }
    // Once a walk has met an answer, only a cheap sweep is worth the planning.
    let is_promising = walk.is_fruitful(1, 20.0 * planning, run)?;
    let sweep = Sweep::rivalling(cover, if is_promising { 10.0 * CHEAP } else { HOPELESS }, run)?;
    let sweeping = sweep_work(&sweep, run);
    if sweeping <= CHEAP {
        return Ok(Listing::By(Choice::Sweep(sweep), "a sweep is cheap"));
    }
    // On a huge board, even a walk that never turns back outlasts its head start.
    let has_won = is_promising && 20.0 * planning > race::HEAD_START.full;
    if one_will_do && !has_won && race::is_worthwhile(cover, sweeping, run) {
        note(run, walk.describe().0, "a trial walk settled it");
        let mut trial = Trial::new(&walk, run)?;
        let rival = &mut |work| trial.seek(work, run);
        let outcome = match rival(race::HEAD_START.at(run.scale()))? {
            Wandered::Answer(_) => {
                return Ok(Listing::By(Choice::Walk(walk), "a trial walk met an answer"));
            }
            Wandered::GaveUp => {
                race::race(cover, &walk, sweeping, &mut Random::new(0), run, rival)?
            }
            Wandered::NoAnswer => Wandered::NoAnswer,
        };
        match outcome {
            Wandered::Answer(answer) => return Ok(Listing::Settled(Some(answer))),
            Wandered::NoAnswer => return Ok(Listing::Settled(None)),
            Wandered::GaveUp => {}
        }
    }
    if sweeping > LONGEST_FALLBACK {
        return Ok(Listing::By(Choice::Walk(walk), "a sweep is out of reach"));
    }
    let wanted = (100.0 * 1e9 / sweeping).clamp(1.0, 1000.0) as u64;
    if walk.is_fruitful(wanted, sweeping / 4.0, run)? {
        return Ok(Listing::By(Choice::Walk(walk), "a trial walk met answers quickly"));
    }
    let mut trial = Trial::new(&walk, run)?;
    trial.walk(planning, run)?;
    if trial.foresee((PROBE_SHARE * sweeping).min(LONGEST_PROBE), run)? < sweeping {
        return Ok(Listing::By(Choice::Walk(walk), "the whole walk costs less than a sweep"));
    }
    Ok(Listing::By(Choice::Sweep(sweep), "a trial walk met too few answers"))
}

fn in_words(work: f64) -> String {
    match work / 1e9 {
        seconds if seconds <= REACH_SECONDS => figures::duration(seconds.ln()),
        _ => "out of reach".into(),
    }
}
