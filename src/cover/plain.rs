//! The textbook search, never tuned. Every other engine is tested against it.
//!
//! Invariant: the items before the current one are finished. Each primary item in turn takes, in
//! increasing order, some of the options whose first item it is, so every answer is reached once.

use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::{Cover, Entry, Visit};
use crate::search::{Run, Stop};

pub(crate) fn count(cover: &Cover, run: &Run) -> Result<BigUint, Stop> {
    let mut count = BigUint::ZERO;
    list(cover, run, &mut |_| {
        count += 1u32;
        ControlFlow::Continue(())
    })?;
    Ok(count)
}

pub(crate) fn list(cover: &Cover, run: &Run, visit: Visit) -> Result<(), Stop> {
    let mut starting_at = vec![Vec::new(); cover.bounds().len()];
    for (index, option) in cover.usable_options() {
        starting_at[option[0].item as usize].push(index);
    }
    // The colour given to each item by each chosen option that holds it.
    let mut uses: Vec<Vec<u32>> = vec![Vec::new(); cover.item_count()];
    let mut chosen: Vec<u32> = Vec::new();
    // The recursion's own stack, so that depth costs no call stack.
    let mut pending = vec![Step::Enter { item: 0, from: 0 }];
    while let Some(step) = pending.pop() {
        match step {
            Step::Enter { item, .. } if item == starting_at.len() => {
                if visit(&chosen).is_break() {
                    break;
                }
            }
            Step::Enter { item, from } => {
                run.spend(1)?;
                if uses[item].len() >= cover.bounds()[item].low as usize {
                    pending.push(Step::Enter { item: item + 1, from: 0 });
                }
                for (at, &option) in starting_at[item].iter().enumerate().skip(from).rev() {
                    if cover.option(option).iter().all(|&entry| fits(cover, &uses, entry)) {
                        let deeper = Step::Enter { item, from: at + 1 };
                        pending.extend([Step::Undo(option), deeper, Step::Choose(option)]);
                    }
                }
            }
            Step::Choose(option) => {
                chosen.push(option);
                for entry in cover.option(option) {
                    uses[entry.item as usize].push(entry.colour);
                }
            }
            Step::Undo(option) => {
                chosen.pop();
                for entry in cover.option(option) {
                    uses[entry.item as usize].pop();
                }
            }
        }
    }
    Ok(())
}

enum Step {
    Enter { item: usize, from: usize },
    Choose(u32),
    Undo(u32),
}

/// Whether `entry` can join the options chosen, which gave each item the colours in `uses`.
pub(crate) fn fits(cover: &Cover, uses: &[Vec<u32>], entry: Entry) -> bool {
    let uses = &uses[entry.item as usize];
    match cover.bounds().get(entry.item as usize) {
        Some(bounds) => uses.len() < bounds.high as usize,
        None => uses.iter().all(|&colour| colour != 0 && colour == entry.colour),
    }
}
