use std::borrow::Cow;
use std::ops::ControlFlow;
use std::time::Duration;

use num_bigint::BigUint;

use crate::cover::{Cover, Engine};
use crate::search::estimate::Method;
use crate::search::run::{Fingerprint, Part, Shard};
use crate::search::{Estimate, Order, Picture, Random, Run, Stop, Tree};

/// One answer of a family.
pub trait Answer {
    /// Appends the answer's text form, in UTF-8, with its closing newline or blank line.
    fn write_text(&self, out: &mut Vec<u8>);

    /// The answer as a JSON object.
    fn json(&self) -> String;

    /// The answer drawn, where a drawing says more than its text.
    fn picture(&self) -> Option<Picture> {
        None
    }

    /// The answer's text form.
    fn text(&self) -> String {
        let mut text = Vec::new();
        self.write_text(&mut text);
        String::from_utf8_lossy(&text).into_owned()
    }
}

/// Receives each answer and says whether to go on.
pub(crate) type Visit<'a> = &'a mut (dyn FnMut(&dyn Answer) -> ControlFlow<()> + Send);

/// A count as a sum, for `estimate`.
#[derive(Default)]
pub(crate) struct Terms<'a> {
    /// Each with the weight of its count in the sum.
    pub covers: Vec<(Cow<'a, Cover>, f64)>,
    /// The rest of the sum, which a short search of the family's own has counted.
    pub counted: f64,
}

impl<'a> Terms<'a> {
    pub fn of(cover: Option<Cow<'a, Cover>>) -> Self {
        Self { covers: Vec::from_iter(cover.map(|cover| (cover, 1.0))), counted: 0.0 }
    }
}

/// What a family provides. The verbs are written over this and know no family.
///
/// Answers and their order depend on the problem alone, never on the machine or the threads.
pub(crate) trait Solver: Sync {
    fn count_answers(&self, run: &Run) -> Result<BigUint, Stop>;

    fn list_answers(&self, run: &Run, visit: Visit) -> Result<(), Stop>;

    /// Visits `draws` independent, exactly uniform answers, or none if there are none.
    fn sample_answers(
        &self,
        run: &Run,
        draws: u64,
        random: &mut Random,
        visit: Visit,
    ) -> Result<(), Stop>;

    /// The search as a person would write it, or `None` if the family has no search in that order.
    fn tree(&self, order: Order) -> Option<Box<dyn Tree + '_>>;

    /// Equal for two problems only if they have the same answers.
    fn fingerprint(&self) -> Fingerprint;

    /// A shard's part of the count: by default, its even share of the whole.
    fn count_shard(&self, run: &Run, shard: Shard) -> Result<Part, Stop> {
        Ok(Part::even_share(shard, &self.count_answers(run)?))
    }

    /// A shard's part of the list: by default, its even stretch of the whole.
    fn list_shard(&self, run: &Run, shard: Shard, visit: Visit) -> Result<(), Stop> {
        let ranks = shard.ranks(&self.count_answers(run)?);
        let length = u128::try_from(ranks.end - &ranks.start).unwrap_or(u128::MAX);
        within(&BigUint::ZERO, length, visit, |visit| self.list_from(run, &ranks.start, visit))
    }

    /// The exact cover that `count_answers` solves, if it solves one.
    fn cover(&self) -> Option<&Cover> {
        None
    }

    /// The covers that `count_answers` solves. It spends on `run` what it has to count at once.
    fn terms(&self, _run: &Run) -> Result<Terms<'_>, Stop> {
        Ok(Terms::of(self.cover().map(Cow::Borrowed)))
    }

    /// The engine that solves `cover`.
    fn engine(&self) -> Engine {
        Engine::Auto
    }

    /// Visits one answer, or none if there are none.
    fn find_answer(&self, run: &Run, visit: Visit) -> Result<(), Stop> {
        self.list_answers(run, &mut |answer| {
            let _ = visit(answer);
            ControlFlow::Break(())
        })
    }

    /// Lists the answers after the first `skip`.
    fn list_from(&self, run: &Run, skip: &BigUint, visit: Visit) -> Result<(), Stop> {
        within(skip, u128::MAX, visit, |visit| self.list_answers(run, visit))
    }

    /// Hands `write` the text of up to `limit` answers after the first `skip`, in blocks. Returns
    /// `false`, having done nothing, unless the family has a faster way than one answer at a time.
    fn write_in_bulk(
        &self,
        _run: &Run,
        _skip: &BigUint,
        _limit: Option<u64>,
        _write: &mut dyn FnMut(&[u8]) -> ControlFlow<()>,
    ) -> Result<bool, Stop> {
        Ok(false)
    }
}

/// Visits at most `limit` of the answers that `list` gives after its first `skip`.
pub(crate) fn within(
    skip: &BigUint,
    limit: u128,
    visit: Visit,
    list: impl FnOnce(Visit) -> Result<(), Stop>,
) -> Result<(), Stop> {
    if limit == 0 {
        return Ok(());
    }
    // No walk gets past 2^128 answers.
    let (mut skip, mut left) = (u128::try_from(skip).unwrap_or(u128::MAX), limit);
    list(&mut |answer| {
        if skip > 0 {
            skip -= 1;
            return ControlFlow::Continue(());
        }
        left -= 1;
        visit(answer)?;
        if left == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })
}

/// The verbs that every family has.
#[expect(private_bounds, reason = "sealed, so that later versions can add verbs")]
pub trait Family: Solver {
    /// The exact number of answers.
    fn count(&self, run: &Run) -> Result<BigUint, Stop> {
        self.count_answers(run)
    }

    /// The text of one answer, or `None` if there are none.
    fn find(&self, run: &Run) -> Result<Option<String>, Stop> {
        let mut found = None;
        self.find_answer(run, &mut |answer| {
            found = Some(answer.text());
            ControlFlow::Break(())
        })?;
        Ok(found)
    }

    /// Visits every answer once, until `visit` breaks.
    fn list(
        &self,
        run: &Run,
        mut visit: impl FnMut(&dyn Answer) -> ControlFlow<()> + Send,
    ) -> Result<(), Stop> {
        self.list_answers(run, &mut visit)
    }

    /// Visits `draws` independent, exactly uniform answers. The same seed gives the same ones.
    fn sample(
        &self,
        run: &Run,
        draws: u64,
        seed: u64,
        mut visit: impl FnMut(&dyn Answer) -> ControlFlow<()> + Send,
    ) -> Result<(), Stop> {
        self.sample_answers(run, draws, &mut Random::new(seed), &mut visit)
    }

    /// What `count` and `list` would find and cost here, worked out in about `time`.
    fn estimate(&self, run: &Run, time: Duration) -> Result<Estimate, Stop> {
        super::estimate::estimate(self, run, time, Method::Population, 0)
    }
}

impl<T: Solver> Family for T {}
