//! Takes a family's description to its driver.

use std::hash::Hash;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::sync::Mutex;

use num_bigint::BigUint;

use super::outcomes::visit_best;
use super::{Describe, Price};
use crate::cover::{self, Cover, Engine, Names, format};
use crate::graph::planar::Forecast;
use crate::search::ranked::{self, Ranked};
use crate::search::run::Fingerprint;
use crate::search::tree::{self, Keyed, Lookup, Table, Walk};
use crate::search::{Goal, Run, Stop, Verb, Visit};

/// A verb that waits for its description.
pub(crate) struct Job<'a, A: ?Sized> {
    pub run: &'a Run,
    pub engine: Engine,
    fingerprint: &'a dyn Fn() -> Fingerprint,
    /// `None` once a shortcut has done it.
    pub(super) request: Option<Request<'a>>,
    pub(super) visit: Visit<'a, A>,
}

pub(crate) enum Request<'a> {
    Verb(Verb<'a>),
    /// Leaves each value of the statistic that occurs, with its exact count.
    CountBy(&'a str, &'a mut Vec<(String, BigUint)>),
    /// Visits the best answers in order, and before each leaves its price.
    Best(Goal, &'a Mutex<Option<Price>>),
    /// What a count would search, for `estimate`.
    Survey(&'a mut Searched),
    /// Writes the cover, and leaves the outcome of that.
    Export(&'a mut dyn Write, &'a mut Option<io::Result<()>>),
}

#[derive(Default)]
pub(crate) struct Searched {
    /// Each with the weight of its count in the whole.
    pub covers: Vec<(Cover, f64)>,
    /// Whether it visits every node of the family's tree.
    pub is_whole_tree: bool,
    pub foretold: Option<Foretold>,
    /// What its determinant would take, if it is one.
    pub determinant: Option<Forecast>,
}

/// What a family knows of its own count.
pub(crate) enum Foretold {
    /// Figures, with the work in nanoseconds, that may be too high by the factor `doubt`. All layers
    /// together are as large as so many `layers` at the peak.
    Bounds { work: f64, peak_states: f64, peak_bytes: f64, layers: f64, doubt: f64 },
    /// It would stop at once, for this reason.
    Limit(String),
}

/// The engine for `family`'s covers.
pub(in crate::families) fn engine(family: &impl Describe, run: &Run) -> Engine {
    Some(family.own_engine()).filter(|&own| own != Engine::Auto).unwrap_or(run.forced_engine())
}

pub(in crate::families) fn perform<F: Describe>(
    family: &F,
    request: Request,
    run: &Run,
    visit: Visit<F::Answer>,
) -> Result<(), Stop> {
    let (engine, fingerprint) = (engine(family, run), &|| family.fingerprint());
    family.describe(Job { run, engine, fingerprint, request: Some(request.shortened()), visit })
}

impl<'a> Request<'a> {
    /// The same, for a lifetime no longer than that of a job's other parts.
    fn shortened<'b>(self) -> Request<'b>
    where
        'a: 'b,
    {
        match self {
            Self::Verb(verb) => Request::Verb(verb),
            Self::CountBy(what, rows) => Request::CountBy(what, rows),
            Self::Best(goal, price) => Request::Best(goal, price),
            Self::Survey(searched) => Request::Survey(searched),
            Self::Export(out, outcome) => Request::Export(out, outcome),
        }
    }
}

/// The descriptions.
impl<A: ?Sized> Job<'_, A> {
    /// A ranked set. The [`Answers`](crate::search::frontier::irregular::Answers) of a frontier are one.
    pub fn ranked(self, set: &impl Ranked<Answer = A>) -> Result<(), Stop> {
        self.do_without_a_cover()?;
        let Some(Request::Verb(verb)) = self.request else { return Ok(()) };
        ranked::perform(set, verb, self.run, self.visit)
    }

    fn do_without_a_cover(&self) -> Result<(), Stop> {
        if matches!(self.request, Some(Request::CountBy(..) | Request::Best(..))) {
            return Err(Stop::Refused("this family's answers have no size and no cost".into()));
        }
        self.remark_on_the_engine();
        Ok(())
    }

    pub fn remark_on_the_engine(&self) {
        if self.engine != Engine::Auto {
            self.run.meter().remark("--engine has no effect: this is not solved as an exact cover");
        }
    }

    /// Where up to this many of a description's best answers stand for only one of the family's.
    pub fn wanting_for_each(mut self, answers: u64) -> Self {
        if let Some(Request::Best(goal @ Goal { answers: 2.., .. }, _)) = &mut self.request {
            goal.answers = goal.answers.saturating_mul(answers);
        }
        self
    }

    /// A description in other terms: `convert` visits the answer that each of its own stands for.
    pub fn map<B: ?Sized>(
        self,
        mut convert: impl FnMut(&B, Visit<A>) -> ControlFlow<()> + Send,
        describe: impl FnOnce(Job<B>) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let Self { run, engine, fingerprint, request, visit } = self;
        let (request, visit) =
            (request.map(Request::shortened), &mut |own: &B| convert(own, visit));
        describe(Job { run, engine, fingerprint, request, visit })
    }
}

impl Job<'_, [u32]> {
    /// An exact cover. An answer is its options, in increasing order.
    pub fn cover(self, cover: &Cover, names: &dyn Names) -> Result<(), Stop> {
        let Self { run, engine, .. } = self;
        let (mut sorted, mut has_answers) = (Vec::new(), false);
        let visit: Visit<[u32]> = &mut |options| {
            has_answers = true;
            options.clone_into(&mut sorted);
            sorted.sort_unstable();
            (self.visit)(&sorted)
        };
        match self.request {
            Some(Request::Verb(Verb::Count { shard, part })) => {
                cover::perform(cover, engine, Verb::Count { shard, part }, run, visit)?;
                has_answers = part.count.bits() > 0;
            }
            Some(Request::Verb(verb)) => cover::perform(cover, engine, verb, run, visit)?,
            Some(Request::CountBy(what, rows)) => {
                let scores = cover.scores(what, names)?;
                *rows = scores.rule.rows(cover::tally(cover, &scores, engine, run)?);
                has_answers = !rows.is_empty();
            }
            Some(Request::Best(goal, price)) => {
                let (podium, outcome) =
                    cover::best(cover, cover.exact_costs()?, goal, engine, run)?;
                visit_best(podium, outcome, price, visit)?;
            }
            Some(Request::Survey(searched)) => {
                searched.covers.push((cover.clone(), 1.0));
                return Ok(());
            }
            Some(Request::Export(out, outcome)) => {
                let _names = run.reserve_for_problem(192 * cover.item_count())?;
                *outcome = Some(format::write(cover, names, out));
                return Ok(());
            }
            None => return Ok(()),
        }
        let why = (!has_answers).then(|| cover::why_no_answer(cover, names, run));
        why.flatten().into_iter().for_each(|why| run.meter().remark(why));
        Ok(())
    }
}

impl<C> Job<'_, [C]> {
    /// A tree. An answer is its choices.
    pub fn tree(self, walk: &impl Walk<Choice = C>) -> Result<(), Stop> {
        self.do_without_a_cover()?;
        match self.request {
            Some(Request::Verb(verb)) => {
                tree::perform(walk, (self.fingerprint)(), verb, self.run, self.visit)?;
            }
            Some(Request::Survey(searched)) => searched.is_whole_tree = true,
            _ => {}
        }
        Ok(())
    }

    /// A tree that is searched below only one node of each key.
    pub fn keyed_tree<W: Walk<Choice = C>, K: Hash + Eq + Send>(
        self,
        walk: &W,
        lookup: impl Fn(&W::Tree) -> Lookup<K> + Sync,
        table: &Table<K>,
    ) -> Result<(), Stop> {
        self.do_without_a_cover()?;
        let Some(Request::Verb(verb)) = self.request else { return Ok(()) };
        let keyed = Keyed::new(walk, &lookup, table, self.run);
        keyed.perform((self.fingerprint)(), verb, self.run, self.visit)
    }
}

/// For a family that has two descriptions.
impl<'a, A: ?Sized> Job<'a, A> {
    /// Whether the order of the answers matters.
    pub fn is_ordered(&self) -> bool {
        use Verb::{Find, List, ListShard};
        matches!(self.request, Some(Request::Verb(List { .. } | ListShard(_) | Find)))
    }

    /// Whether it counts the answers, or draws among them all.
    pub fn needs_all(&self) -> bool {
        let is_count =
            matches!(self.request, Some(Request::Verb(Verb::Count { .. }) | Request::CountBy(..)));
        is_count || (self.is_sample() && !self.is_any())
    }

    pub fn needs_costs(&self) -> bool {
        self.is_best() || self.statistic() == Some("cost")
    }

    pub fn is_sample(&self) -> bool {
        matches!(self.request, Some(Request::Verb(Verb::Sample { .. })))
    }

    /// Whether one random answer will do, though it is not uniform.
    pub fn is_any(&self) -> bool {
        self.is_sample() && self.run.takes_any_answer()
    }

    /// For a family that has itself done what the engine asks.
    pub fn without_an_engine(self) -> Self {
        Self { engine: Engine::Auto, ..self }
    }

    pub fn is_best(&self) -> bool {
        matches!(self.request, Some(Request::Best(..)))
    }

    /// What the answers are to be counted by.
    pub fn statistic(&self) -> Option<&'a str> {
        if let Some(Request::CountBy(what, _)) = self.request { Some(what) } else { None }
    }

    pub fn is_survey(&self) -> bool {
        matches!(self.request, Some(Request::Survey(_)))
    }

    /// Ends a survey.
    pub fn foretell(self, foretold: Foretold) {
        if let Some(Request::Survey(searched)) = self.request {
            searched.foretold = Some(foretold);
        }
    }

    pub fn is_export(&self) -> bool {
        matches!(self.request, Some(Request::Export(..)))
    }

    /// Whether a shortcut has done it.
    pub fn is_done(&self) -> bool {
        self.request.is_none()
    }
}
