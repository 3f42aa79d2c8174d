//! The front door: preprocess, choose an engine for each part, and put their results together.

mod choice;
mod count;
mod list;
mod outlook;
mod product;
mod sample;
mod shard;

pub(crate) use count::count;
pub(crate) use list::list;
pub(crate) use outlook::{Outlook, outlook};
pub(crate) use sample::sample;
pub(crate) use shard::{count_shard, list_shard};

use super::reduce::{Reduced, reduce};
use super::sweep::Sweep;
use super::walk::Walk;
use super::{Cover, Engine};
use crate::search::{Run, Stop};
use choice::Choice;

/// How a whole cover is taken on.
enum Approach<'a> {
    Plain,
    /// As it stands, with no preprocessing and no probe.
    Sweep(Sweep<'a>),
    Parts(Reduced<'a>),
    NoAnswer,
}

fn approach<'a>(cover: &'a Cover, engine: Engine, run: &Run) -> Result<Approach<'a>, Stop> {
    let why = match engine {
        Engine::Plain => {
            note(run, "plain", choice::FORCED);
            return Ok(Approach::Plain);
        }
        Engine::Sweep => choice::FORCED,
        Engine::Auto if choice::is_narrow(cover) => choice::NARROW,
        _ => {
            note(run, "none", "preprocessing settled it");
            return Ok(reduce(cover, run)?.map_or(Approach::NoAnswer, Approach::Parts));
        }
    };
    note(run, "sweep", why);
    Ok(Approach::Sweep(Sweep::new(cover)))
}

/// Tells `--stats` what runs and why.
fn note(run: &Run, engine: &str, why: &str) {
    run.meter().note("engine", engine);
    run.meter().note("why", why);
}

fn note_choice(run: &Run, choice: &Choice, why: &str) {
    match choice {
        Choice::Sweep(_) => note(run, "sweep", why),
        Choice::Walk(walk) => note_walk(run, walk, why),
    }
}

fn note_walk(run: &Run, walk: &Walk, why: &str) {
    let (engine, vectors) = walk.describe();
    note(run, engine, why);
    if let Some(vectors) = vectors {
        run.meter().note("vector code", vectors);
    }
}
