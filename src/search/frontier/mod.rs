//! The driver of a frontier search: one choice a level, and equal states are merged.
//!
//! Invariant: the layer of a level holds every state that lies on the way to an answer, once, with
//! the sum over the sequences of choices that lead to it. It may also hold dead states.
//!
//! A state has a *high* part, which decides the choices, and a *low* part, which they only change. The
//! states of one high part are a *block*. Few sets of low parts occur, so what a choice does to a set is
//! planned once, and a state costs little more than its additions.
//!
//! A `step` makes each `layer` from the last, by the `plans` that it keeps. `count` takes the steps, and
//! may stop halfway for a `join`. The other verbs `traceback` through the layers' `history`.
//! A count's layer can be partitioned among `ranks`, or `saved`, and a `builder` puts it together again.

mod builder;
mod count;
mod custom;
mod history;
pub(crate) mod irregular;
mod join;
mod layer;
mod pack;
mod plans;
mod ranks;
mod saved;
mod series;
mod step;
mod store;
mod sums;
#[cfg(test)]
mod tests;
mod traceback;
mod verbs;

pub(crate) use count::{count, count_beside, count_by_cost, count_by_size};
pub use custom::Frontier;
pub(crate) use custom::{Packed, Unmerged};
pub(crate) use join::Halves;
pub use pack::Pack;
#[cfg(test)]
pub(crate) use ranks::survey;
pub(crate) use verbs::{best, perform};

use super::Stop;
use super::run::Fingerprint;

/// What a choice does to the low part of a state. The description gives all others their meaning.
pub(crate) type Change = u32;
/// Leaves it as it is.
pub(crate) const KEEP: Change = 0;
/// Makes it 0.
pub(crate) const FORGET: Change = Change::MAX;

/// No state has this low part.
pub(crate) const DEAD: u64 = u64::MAX;

/// An answer is a choice for each level. Whatever state is left after the last one is an answer.
pub(crate) trait Description: Sync {
    /// Equal for two descriptions only if they have the same layers. Checkpoints carry it.
    fn name(&self) -> Fingerprint;

    fn levels(&self) -> usize;

    /// The high and low parts of the first state. Every high part has as many words as this one.
    fn start(&self) -> (Vec<u64>, u64);

    /// Adds each choice that is open in the block of `high`.
    fn decide(&self, level: usize, high: &[u64], decisions: &mut Decisions) -> Result<(), Stop>;

    /// Changes each of the `lows`, to [`DEAD`] where the choice is not open after all.
    fn change(&self, _change: Change, _lows: &mut [u64]) {}

    /// What a choice adds to the size of an answer, which is never negative.
    fn size(&self, level: usize, choice: u32) -> i64;

    /// No answer's size is greater.
    fn largest(&self) -> u64;

    /// What it adds to the cost. No sum may pass [`Costs::MOST`](super::Costs::MOST).
    fn cost(&self, level: usize, choice: u32) -> i64;

    /// The share of the work that is done before `level`, roughly.
    fn progress(&self, level: usize) -> f64 {
        level as f64 / self.levels().max(1) as f64
    }

    /// About so many `bits` of the high parts at `level`, as a mask, and the first level at which blocks that
    /// differ there can meet. It only saves time: ranks exchange their states once for all those levels.
    fn cut(&self, _level: usize, _bits: u32) -> Option<(Vec<u64>, usize)> {
        None
    }

    /// A symmetry by which the second half of a count is the first half again.
    fn halves(&self) -> Option<Box<dyn Halves + '_>> {
        None
    }
}

/// The choices of one block.
#[derive(Default)]
pub(crate) struct Decisions {
    highs: Vec<u64>,
    choices: Vec<(u32, Change)>,
}

impl Decisions {
    /// `choice` leads to the block of `high`.
    #[inline]
    pub fn push(&mut self, choice: u32, high: &[u64], change: Change) {
        high.iter().for_each(|&word| self.highs.push(word));
        self.choices.push((choice, change));
    }

    /// Replaces them with those of a block. After the description's own levels comes one more, which
    /// merges all answers into one state.
    #[inline]
    fn of(
        &mut self,
        description: &dyn Description,
        level: usize,
        high: &[u64],
    ) -> Result<(), Stop> {
        self.highs.clear();
        self.choices.clear();
        if level < description.levels() {
            return description.decide(level, high, self);
        }
        self.highs.resize(high.len(), 0);
        self.choices.push((0, FORGET));
        Ok(())
    }

    /// Each choice, with the high part of `words` words that it leads to.
    #[inline]
    fn iter(&self, words: usize) -> impl Iterator<Item = (u32, &[u64], Change)> {
        let choices = self.choices.iter().enumerate();
        choices.map(move |(at, &(choice, change))| {
            (choice, &self.highs[at * words..][..words], change)
        })
    }
}

/// Sets `changed` to what `change` makes of each of the `lows`.
fn apply(description: &dyn Description, change: Change, lows: &[u64], changed: &mut Vec<u64>) {
    lows.clone_into(changed);
    match change {
        KEEP => {}
        FORGET => changed.fill(0),
        _ => description.change(change, changed),
    }
}
