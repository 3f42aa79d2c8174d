//! A problem whose symmetry has been broken: its count is a sum of covers, and each answer of one
//! cover stands for several of its own.

use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::{Job, Request, Searched};
use crate::cover::{self, Cover, Term, WeightedSum};
use crate::search::{Random, Rule, Stop, Verb, Visit, first, go_on, within};

impl<A: ?Sized> Job<'_, A> {
    /// The count is `sum`. The answers are left to what `describe` gives.
    pub fn summed(
        self,
        sum: &impl WeightedSum,
        describe: impl FnOnce(Self) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        match self.request {
            Some(Request::Verb(Verb::Count { shard, part })) => {
                *part = cover::add_up(sum, shard, self.engine, self.run)?;
            }
            Some(Request::Survey(Searched { covers, .. })) => {
                sum.each_term(None, &mut |Term { cover, weight, .. }| {
                    covers.push((cover, weight as f64 / sum.divisor() as f64));
                    Ok(())
                })?;
                // A difference of estimates says little, so then the tree is probed instead.
                if covers.iter().any(|&(_, weight)| weight < 0.0) {
                    covers.clear();
                }
            }
            _ => describe(self)?,
        }
        Ok(())
    }

    /// The count by a statistic is `sum`, whose scores follow `rule`.
    pub fn summed_by(self, sum: &impl WeightedSum, rule: &Rule) -> Result<(), Stop> {
        if let Some(Request::CountBy(_, rows)) = self.request {
            *rows = rule.rows(cover::add_up_by(sum, rule, self.engine, self.run)?);
        }
        Ok(())
    }

    /// A cover, each of whose answers stands for the answers that `unfold` visits. It does not count.
    /// `unfold` is told if the answer is the only one that will come, and must then visit something.
    pub fn folded_cover(
        self,
        cover: &Cover,
        Folding { folds, rarity, is_one }: Folding,
        mut unfold: impl FnMut(&[u32], bool, Visit<A>) -> ControlFlow<()> + Send,
    ) -> Result<(), Stop> {
        let Self { run, engine, request: Some(Request::Verb(verb)), visit, .. } = self else {
            return Ok(());
        };
        let mut perform = |verb, visit: Visit<A>| {
            cover::perform(cover, engine, verb, run, &mut |options| unfold(options, false, visit))
        };
        let (draws, random) = match verb {
            Verb::List { skip } => {
                let all = Verb::List { skip: &BigUint::ZERO };
                return within(skip, None, visit, |visit| perform(all, visit));
            }
            Verb::Find => {
                return first(visit, |visit| {
                    let listed = &mut |options: &[u32]| unfold(options, false, visit);
                    let found = cover::find(cover, engine, run, listed)?;
                    let _ = found.map(|options| unfold(&options, true, visit));
                    Ok(())
                });
            }
            Verb::Sample { draws, random } => (draws, random),
            verb => return perform(verb, visit),
        };
        // One of the places is drawn in what an answer stands for. An empty place is drawn again,
        // so all have the same chance. Each batch costs a count, so the first should be enough.
        let (mut places, mut left) = (Random::new(random.word()), draws);
        let spare = if folds * rarity == 1 { 0 } else { draws / 4 + 4 };
        let mut batch = draws.saturating_add(spare).saturating_mul(rarity);
        while left > 0 {
            let mut has_answers = false;
            cover::sample(cover, engine, run, batch, random, &mut |options| {
                let mut earlier = 0..places.below(if is_one { 1 } else { folds });
                has_answers = true;
                let _ = unfold(options, false, &mut |answer| {
                    if earlier.next().is_some() {
                        return ControlFlow::Continue(());
                    }
                    left = if visit(answer).is_break() { 0 } else { left - 1 };
                    ControlFlow::Break(())
                });
                go_on(left > 0)
            })?;
            left = if has_answers { left } else { 0 };
            batch = left.saturating_add(8).saturating_mul(folds * rarity);
        }
        Ok(())
    }
}

/// How many answers each one of a cover's stands for.
pub(crate) struct Folding {
    /// The symmetries that were broken. An answer stands for that many at most.
    pub folds: u64,
    /// Whether it stands for one at most.
    pub is_one: bool,
    /// About one in this many stands for any.
    pub rarity: u64,
}
