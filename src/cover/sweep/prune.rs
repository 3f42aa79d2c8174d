//! Finds patterns of states that cannot be completed, so that a step can drop them.
//!
//! A sample of the step's results is put to a short search that tries to cover just the frontier.
//! When it fails, the few items that made it fail are a pattern: every state that agrees on them
//! is dead too. The search leaves out every constraint but the flags near the frontier, so it
//! never condemns a live state; a pattern it misses only costs time.

use rustc_hash::FxHashMap;

use super::layer::{Layer, Pattern, Size, hash};
use super::layout::Field;
use super::plan::Kind;
use super::step::{Step, apply};
use super::sweeper::Progress;
use crate::search::ones;
use crate::search::sort::SharedSort;

/// A set of the items that the search knows.
type Items = u128;

/// Items with more options than this are too dear to try to cover.
const MOST_OPTIONS: usize = 600;
const MOST_PATTERNS: usize = 400;
const SEARCH_NODES: u32 = 40;
/// A pattern of so few items is worth testing for even if only one sample showed it.
const SURELY_COMMON: u32 = 8;

/// Why a state is dead: with `covered` covered, `open` cannot all be covered.
#[derive(Clone, Copy, Default)]
struct Reason {
    covered: Items,
    open: Items,
}

impl Reason {
    fn explains(self, state: Items) -> bool {
        state & (self.covered | self.open) == self.covered
    }
}

struct Lookahead {
    /// The fields of the items that are in the frontier, which come first.
    fields: Vec<Field>,
    /// The items to cover, and the remaining options of each.
    required: Items,
    options: Vec<Vec<Items>>,
}

/// Patterns of the dead among the results of `step`, one word after another, by a `sample` of them.
/// `progress` is the one after the step.
pub(super) fn dead_patterns(progress: &Progress, sample: &[u64], step: &Step) -> Vec<Pattern> {
    let lookahead = Lookahead::new(progress);
    let mut reasons: Vec<(Reason, u32)> = Vec::new();
    for key in sample.chunks_exact(step.words) {
        let state = lookahead
            .fields
            .iter()
            .rev()
            .fold(0, |state, field| state << 1 | Items::from(field.read(key)));
        if let Some((_, hits)) = reasons.iter_mut().find(|(reason, _)| reason.explains(state)) {
            *hits += 1;
        } else if let Some(reason) =
            lookahead.refute(state, lookahead.required).filter(|_| reasons.len() < MOST_PATTERNS)
        {
            reasons.push((lookahead.shrink(reason), 1));
        }
    }
    let size = |reason: Reason| (reason.covered | reason.open).count_ones();
    reasons.retain(|&(reason, hits)| hits > 1 || size(reason) <= SURELY_COMMON);
    let mut patterns = vec![Pattern::default(); reasons.len() * step.words];
    for (pattern, (reason, _)) in patterns.chunks_exact_mut(step.words).zip(reasons) {
        for item in ones(reason.covered | reason.open) {
            let field = lookahead.fields[item as usize];
            pattern[field.word].mask |= field.mask();
            pattern[field.word].value |= ((reason.covered >> item) as u64 & 1) << field.shift;
        }
    }
    patterns
}

/// Results of `step`, one word after another, from states spread over `layer`. That is all or part of a layer
/// of `size`, and gives one of so many equal `shares` of its sample.
pub(super) fn sample(layer: &Layer, step: &Step, size: Size, shares: u32) -> Vec<u64> {
    let (wanted, mut sample) = ((size.states.isqrt() / 4 + 8).div_ceil(shares.into()), Vec::new());
    let gap = (2 * layer.size.states / wanted.max(1)).max(1);
    let (mut key, mut result) = (Vec::new(), vec![0; step.words]);
    let (mut next, mut visited) = (0, 0);
    for block in 0..layer.blocks.len() {
        let lows = layer.lows(block);
        while let Some(&low) = lows.get(next) {
            key.clear();
            key.push(low);
            key.extend_from_slice(layer.high(block));
            for rule in step.rules() {
                if apply(rule, &key, &mut result) {
                    sample.extend_from_slice(&result);
                    visited += 1;
                }
            }
            // A state with many results takes their turns.
            next += (gap / 2 + hash(&key) % gap).saturating_mul(1 + visited / 8).max(1) as usize;
            visited = 0;
        }
        next -= lows.len();
    }
    sample
}

impl Lookahead {
    fn new(progress: &Progress) -> Self {
        let Progress { plan, layout, stage, .. } = progress;
        let component = &plan.component;
        let is_flag = |item: u32| matches!(component.kind(item), Kind::Flag { .. });
        let mut flags: Vec<_> =
            layout.fields().iter().filter(|&&(item, _)| is_flag(item)).collect();
        flags.shared_sort_by_key(|(_, field)| field.rank);
        flags.truncate(Items::BITS as usize);
        let mut numbers: FxHashMap<u32, usize> =
            flags.iter().map(|(item, _)| *item).zip(0..).collect();
        let mut lookahead = Self {
            fields: flags.iter().map(|(_, field)| *field).collect(),
            required: 0,
            options: Vec::new(),
        };
        for (number, &&(item, _)) in flags.iter().enumerate() {
            let mut options = Vec::new();
            if component.kind(item) == Kind::NEEDED && component.holders[item].len() <= MOST_OPTIONS
            {
                lookahead.required |= 1 << number;
                for &option in component.holders[item]
                    .iter()
                    .filter(|&&option| plan.stage_of[option as usize] >= *stage)
                {
                    let mut items: Items = 0;
                    for other in component.items(option).filter(|&other| is_flag(other)) {
                        let fresh = numbers.len();
                        items |=
                            Items::checked_shl(1, *numbers.entry(other).or_insert(fresh) as u32)
                                .unwrap_or(0);
                    }
                    options.push(items);
                }
                // Options that leave most of the frontier alone are the likeliest to fit.
                let frontier = Items::MAX >> (Items::BITS as usize - flags.len());
                options.sort_by_key(|option| (option & frontier).count_ones());
            }
            lookahead.options.push(options);
        }
        lookahead
    }

    /// Why the open items among `required` cannot be covered, if a short search shows it.
    fn refute(&self, state: Items, required: Items) -> Option<Reason> {
        self.search(state, state, required, &mut { SEARCH_NODES })
    }

    /// `covered` is `state` and the options tried so far. Backjumps over irrelevant choices.
    fn search(
        &self,
        state: Items,
        covered: Items,
        required: Items,
        nodes: &mut u32,
    ) -> Option<Reason> {
        let item = ones(required & !covered).next()?;
        *nodes = nodes.checked_sub(1)?;
        let mut reason = Reason { covered: 0, open: 1 << item };
        for &option in self.options[item as usize].iter().filter(|&&option| option & covered == 0) {
            let deeper = self.search(state, covered | option, required, nodes)?;
            if deeper.covered & option == 0 {
                return Some(deeper);
            }
            reason.covered |= deeper.covered & !option;
            reason.open |= deeper.open;
        }
        // Blame first the items that alone block an option, then the state before the choices.
        for forced_only in [true, false] {
            for &option in &self.options[item as usize] {
                let blockers = if option & state != 0 { option & state } else { option & covered };
                if option & reason.covered == 0 && (!forced_only || blockers.is_power_of_two()) {
                    reason.covered |= blockers & blockers.wrapping_neg();
                }
            }
        }
        Some(reason)
    }

    /// Leaves out the items that the reason holds without.
    fn shrink(&self, mut reason: Reason) -> Reason {
        for item in ones(reason.open).chain(ones(reason.covered)) {
            let without = |items: Items| items & !(1 << item);
            if (reason.open | reason.covered) >> item & 1 == 1 {
                reason =
                    self.refute(without(reason.covered), without(reason.open)).unwrap_or(reason);
            }
        }
        reason
    }
}
