//! Sharing a walk among ranks. They walk in turns, and between turns each that has run out of tasks gets
//! half of another's. Sizes of subtrees cannot be foreseen, and so no rank waits long for a slow one.

use std::time::Duration;

use super::threads::{Deliver, Slice, Turn, share, share_for};
use super::{Start, Task, Walk, saved};
use crate::search::cluster::garbled;
use crate::search::run::{Instant, Slot};
use crate::search::{Count, Run, Stop};

/// A turn is this share of the time so far, which bounds what idle ranks lose; but within these limits.
const TURNS: u32 = 128;
const TURN: [Duration; 2] = [Duration::from_micros(500), Duration::from_millis(500)];

/// As [`share`], from this rank's own `start`, and with only the answers that it has met. If
/// `deliver` breaks, the caller must fail, to stop the other ranks.
pub(super) fn share_among_ranks<W: Walk, Y: Send>(
    walk: &W,
    mut start: Start,
    slot: &Slot,
    run: &Run,
    slice: Slice<W::Tree, Y>,
    deliver: Deliver<Y>,
) -> Result<Count, Stop> {
    if !run.has_company() {
        return share(walk, start, slot.is_kept().then_some(slot), run, slice, deliver);
    }
    let began = Instant::now();
    for round in 0.. {
        let pause = Instant::now() + (began.elapsed() / TURNS).clamp(TURN[0], TURN[1]);
        let Turn { rest, outcome } =
            share_for(walk, start, None, Some(pause), run, slice, deliver)?;
        start = rest;
        if outcome == Some(Ok(())) {
            break;
        }
        let must_save =
            slot.is_due() || matches!(outcome, Some(Err(Stop::Cancelled | Stop::Budget)));
        let all = run.gather(&[(!start.tasks.is_empty()).into(), must_save.into()])?;
        if all.iter().any(|rank| rank[1] == 1) {
            slot.save_share(|out| {
                saved::write(out, &start.answers, &Vec::from_iter(&start.tasks))
            })?;
        }
        outcome.transpose()?;
        let (mut busy, idle): (Vec<_>, Vec<_>) =
            (0..all.len()).partition(|&rank| all[rank][0] == 1);
        if busy.is_empty() {
            break;
        }
        // Some may have nothing to give, so they take turns.
        let first = round % busy.len();
        busy.rotate_left(first);
        let own = run.place().index as usize;
        let taker = busy.iter().zip(&idle).find(|&(&giver, _)| giver == own);
        if !idle.is_empty() {
            pass_on(walk, &mut start.tasks, taker.map(|(_, &taker)| taker), run)?;
        }
    }
    Ok(start.answers)
}

/// Gives half of the `tasks` to a `taker`, and adds those that this rank is given.
fn pass_on(
    walk: &impl Walk,
    tasks: &mut Vec<Task>,
    taker: Option<usize>,
    run: &Run,
) -> Result<(), Stop> {
    let mut messages = vec![Vec::new(); run.place().count as usize];
    if let Some(taker) = taker {
        let (mut given, mut whole) = (Vec::new(), Vec::new());
        for mut task in std::mem::take(tasks) {
            let half = task.halve();
            if half.is_some() { &mut *tasks } else { &mut whole }.push(task);
            given.extend(half);
        }
        given.extend(whole.drain(whole.len().div_ceil(2)..));
        tasks.append(&mut whole);
        saved::write(&mut messages[taker], &Count::default(), &Vec::from_iter(&given))
            .map_err(garbled)?;
    }
    for message in run.swap(&messages)?.iter().filter(|message| !message.is_empty()) {
        tasks.extend(saved::read(&mut &message[..], walk).map_err(garbled)?.tasks);
    }
    Ok(())
}
