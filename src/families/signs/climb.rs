//! The climb through the heights, which places the levels in order.
//!
//! Invariant: a state is the tightest window, measured from the present height, of each level to
//! come that a range ties to a placed one. The next level's window starts at the present height.
//! Equal states have equal futures and are merged; no state is a dead end.

use super::bounds::{Bounds, Closure, Range};

/// The lowest and highest height of each waiting level.
pub(super) type Windows = Box<[(i64, i64)]>;

/// The next level after `level`, and each higher one that a range ties to `level` or a lower one.
pub(super) fn tied_across(bounds: &Bounds, level: usize) -> Vec<usize> {
    let steps = bounds.levels().windows(2).map(|step| (step[0].min(step[1]), step[0].max(step[1])));
    let crossing = steps.filter(|&(low, high)| low <= level && level < high).map(|(_, high)| high);
    let mut tied: Vec<usize> = crossing.chain((level + 1..bounds.level_count()).take(1)).collect();
    tied.sort_unstable();
    tied.dedup();
    tied
}

/// Places `level` at the present height. Returns the climb to the next level's window, and the
/// windows of the `later` levels from there.
pub(super) fn place(
    closure: &Closure,
    level: usize,
    waiting: &[usize],
    windows: &[(i64, i64)],
    later: &[usize],
) -> (i64, Windows) {
    let window = |&to: &usize| {
        let Range { low, high } = closure.rise(level, to);
        // A level that was already waiting has a tight window, which no other can improve on.
        let sources = waiting.binary_search(&to).map_or(0..waiting.len(), |at| at..at + 1);
        sources.fold((low, high), |(low, high), from| {
            let rise = closure.rise(waiting[from], to);
            (low.max(windows[from].0 + rise.low), high.min(windows[from].1 + rise.high))
        })
    };
    let mut placed: Windows = later.iter().map(window).collect();
    let lead = placed.first().map_or(0, |next| next.0);
    placed.iter_mut().for_each(|window| *window = (window.0 - lead, window.1 - lead));
    (lead, placed)
}

/// The windows from one height further up.
pub(super) fn climb(closure: &Closure, waiting: &[usize], windows: &[(i64, i64)]) -> Windows {
    let lowered = |(&level, &(low, high)): (&usize, &(i64, i64))| {
        ((low - 1).max(closure.rise(waiting[0], level).low), high - 1)
    };
    waiting.iter().zip(windows).map(lowered).collect()
}
