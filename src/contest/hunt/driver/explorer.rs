//! Inputs from stored tests: their shape is learned while they are varied, grown and crossed.
//!
//! Each source of inputs has a share of the time, and the one furthest behind goes next. So large
//! inputs cannot crowd out small ones, however slow the programs are, and a source whose inputs are
//! seldom valid gives way. What is learned stays for the next program.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::corpus::{Corpus, Entry};
use crate::contest::hunt::format::Format;
use crate::contest::hunt::parallel::IsWanted;
use crate::contest::hunt::sample::{Scale, any_magnitude, one_in};
use crate::contest::hunt::schedule::{Listing, pack_at, usual_count};
use crate::contest::hunt::setup::Setup;
use crate::contest::hunt::shape::{Learner, Shape, Size, retyped};
use crate::contest::hunt::trial::USUAL_GROUPS;
use crate::families::inputs::Inputs;
use crate::families::inputs::domain::Span;
use crate::search::{Random, Stop, lock};
use crate::text;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Source {
    /// A step of learning, whose valid inputs are put off.
    Learning,
    /// Inputs that were put off, or made for another program.
    Waiting,
    Drawn(Size),
    Mutated(Size),
    Retyped,
    /// With one number just at a value where the right answer changes.
    Threshold,
    /// From the user's spec, smallest first.
    Listed,
    /// From the user's spec, or else from the inferred one.
    Sampled(Size),
}

/// Each source, its share with no spec and with one, and the seconds by which it starts late.
const SOURCES: [(Source, [f64; 2], f64); 14] = [
    (Source::Learning, [16.0, 8.0], 0.0),
    (Source::Waiting, [3.0, 3.0], 0.0),
    (Source::Drawn(Size::Small), [4.0, 1.5], 0.0),
    (Source::Drawn(Size::Medium), [1.5, 0.7], 0.01),
    (Source::Drawn(Size::Large), [1.5, 0.7], 0.1),
    (Source::Mutated(Size::Small), [7.0, 5.0], 0.0),
    (Source::Mutated(Size::Medium), [1.0, 0.7], 0.01),
    (Source::Mutated(Size::Large), [1.0, 0.7], 0.1),
    (Source::Retyped, [1.0, 0.7], 0.0),
    (Source::Threshold, [1.5, 1.5], 0.05),
    (Source::Listed, [0.0, 0.7], 0.0),
    (Source::Sampled(Size::Small), [1.0, 4.0], 0.0),
    (Source::Sampled(Size::Medium), [0.3, 1.5], 0.01),
    (Source::Sampled(Size::Large), [0.5, 2.0], 0.05),
];

/// A longer input is not read back, to see whether it fits the shape.
const SHORT_BYTES: usize = 4000;
const LEARNING_TIME: Duration = Duration::from_secs(3);

#[derive(Clone, Copy, Default)]
struct Account {
    /// The seconds spent, each over the share that the source had then.
    charged: f64,
    turns: u32,
    /// The turns that gave a new and valid input.
    yields: u32,
    /// Of its inputs that fit the shape: those that were validated, and those that were not valid.
    checked: u64,
    rejected: u64,
    is_closed: bool,
}

pub(in crate::contest::hunt) struct Explorer<'a> {
    setup: &'a Setup<'a>,
    learner: Mutex<Option<Learner>>,
    pub(super) state: Mutex<State>,
}

pub(super) struct State {
    pub corpus: Corpus,
    pub random: Random,
    pub shape: Option<Arc<Shape>>,
    inferred: Option<Arc<Inputs>>,
    accounts: [Account; SOURCES.len()],
    is_learned: bool,
    /// Valid inputs that the shape has yet to take in.
    surprises: Vec<String>,
}

/// Gives the right output for an input, if it can.
pub(super) type Solve<'a> = &'a dyn Fn(&str) -> Result<Option<Vec<u8>>, Stop>;

/// A source's turn, and what it was charged beforehand, so that not all threads take slow turns.
pub(super) struct Turn {
    pub source: Source,
    index: usize,
    advance: f64,
    share: f64,
    /// Whether it has given a new input that was worth the time.
    pub has_yielded: bool,
    is_from_spec: bool,
    pub random: Random,
}

impl<'a> Explorer<'a> {
    /// `None` if there are no tests to start from.
    pub fn new(setup: &'a Setup) -> Result<Option<Self>, Stop> {
        if setup.examples.is_empty() {
            return Ok(None);
        }
        let (mut corpus, mut random) = (Corpus::default(), Random::new(setup.hunt.seed));
        let mut texts = Vec::new();
        for (input, answer) in &setup.examples {
            corpus.is_new(input);
            corpus.add_parent(&input.as_str().into(), answer, &mut random);
            texts.push(input.clone());
        }
        let learner = Learner::new(&texts, &setup.clues, setup.hunt.seed);
        let state = State {
            corpus,
            random,
            shape: None,
            inferred: None,
            accounts: Default::default(),
            is_learned: learner.is_none(),
            surprises: Vec::new(),
        };
        let explorer = Self { setup, learner: None.into(), state: state.into() };
        learner.as_ref().inspect(|learner| explorer.publish(&learner.shape));
        *lock(&explorer.learner) = learner;
        Ok(Some(explorer))
    }

    fn publish(&self, shape: &Shape) {
        let inferred = Inputs::read(&text::Source::new("the inferred spec", &shape.spec())).ok();
        let mut state = lock(&self.state);
        (state.shape, state.inferred) = (Some(shape.clone().into()), inferred.map(Into::into));
    }

    /// The inferred spec, unless the user has given one.
    pub fn spec(&self) -> Option<String> {
        lock(&self.state)
            .shape
            .as_ref()
            .filter(|_| self.setup.inputs.is_none())
            .map(|shape| shape.spec())
    }

    pub(super) fn inferred(&self) -> Option<Arc<Inputs>> {
        lock(&self.state).inferred.clone()
    }

    pub(super) fn start_over(&self) {
        let state = &mut *lock(&self.state);
        state.corpus.start_over();
        for (account, (source, _, delay)) in state.accounts.iter_mut().zip(SOURCES) {
            // With no validator, the ranges of the examples get a good try before they are widened.
            let is_late = source == Source::Learning && !self.setup.can_validate();
            let charged = if is_late { self.setup.hunt.budget.as_secs_f64() / 60.0 } else { delay };
            *account = Account { charged, is_closed: false, ..*account };
        }
    }

    pub(super) fn next_turn(&self) -> Option<Turn> {
        let state = &mut *lock(&self.state);
        let has_spec = usize::from(self.setup.inputs.is_some());
        let is_open = |&index: &usize| {
            let (source, shares, _) = SOURCES[index];
            shares[has_spec] > 0.0
                && !state.accounts[index].is_closed
                && match source {
                    Source::Waiting => state.corpus.has_waiting(),
                    Source::Learning => !state.is_learned || !state.surprises.is_empty(),
                    _ => true,
                }
        };
        let behind = |a: &usize, b: &usize| {
            state.accounts[*a].charged.total_cmp(&state.accounts[*b].charged)
        };
        let index = (0..SOURCES.len()).filter(is_open).min_by(behind)?;
        let (source, shares, _) = SOURCES[index];
        let account = &mut state.accounts[index];
        let worth = if source == Source::Learning {
            1.0
        } else {
            f64::from(account.yields + 3) / f64::from(account.turns + 3)
        };
        let is_apt = source == Source::Retyped
            && state.shape.as_ref().is_none_or(|shape| shape.has_strings());
        let share = shares[has_spec] * worth.sqrt() * if is_apt { 4.0 } else { 1.0 };
        let advance = account.charged / f64::from(account.turns + 1) + 1e-4;
        account.charged += advance;
        account.is_closed = source == Source::Learning;
        let is_from_spec = has_spec == 1 && matches!(source, Source::Listed | Source::Sampled(_));
        Some(Turn {
            source,
            index,
            advance,
            share,
            has_yielded: false,
            is_from_spec,
            random: Random::new(state.random.word()),
        })
    }

    pub(super) fn end_turn(&self, turn: &Turn, time: Duration) {
        let state = &mut *lock(&self.state);
        let account = &mut state.accounts[turn.index];
        account.charged += time.as_secs_f64() / turn.share - turn.advance;
        account.turns = account.turns.saturating_add(1).min(u32::MAX - 3);
        account.yields = (account.yields + u32::from(turn.has_yielded)).min(account.turns);
        account.is_closed &= turn.source != Source::Learning;
    }

    /// Whether the input is valid, as far as anything but a validator can tell.
    pub(super) fn may_try(&self, input: &str) -> bool {
        let is_narrowed = self.setup.inputs.as_ref().is_some_and(Inputs::is_narrowed);
        if !self.setup.jury.validators.is_empty() && !is_narrowed {
            return true;
        }
        match self.setup.format().filter(|format| !format.spec.may_repeat) {
            Some(format) => format.unpack(input).is_ok(),
            None => lock(&self.state).shape.clone().is_some_and(|shape| shape.admits(input)),
        }
    }

    fn fits_shape(&self, input: &str) -> bool {
        let shape = lock(&self.state).shape.clone();
        input.len() > SHORT_BYTES || shape.is_some_and(|shape| shape.admits(input))
    }

    /// Whether to validate the input before anything is run on it. A validator is often the slowest
    /// program of all, so a source whose inputs have been valid is mostly trusted, until one fails.
    pub(super) fn is_doubtful(&self, input: &str, turn: &mut Turn) -> bool {
        let Account { checked, rejected, .. } = lock(&self.state).accounts[turn.index];
        turn.random.below(checked + 1) < 4 * rejected + 2 + checked / 16
            || (!turn.is_from_spec && !self.fits_shape(input))
    }

    pub(super) fn validate(
        &self,
        input: &str,
        turn: Option<&Turn>,
        is_wanted: IsWanted,
    ) -> Result<bool, Stop> {
        let (is_valid, fits) =
            (self.setup.jury.admits(input.as_bytes(), is_wanted)?, self.fits_shape(input));
        let state = &mut *lock(&self.state);
        if let Some(turn) = turn.filter(|turn| fits || turn.is_from_spec) {
            state.accounts[turn.index].checked += 1;
            state.accounts[turn.index].rejected += u64::from(!is_valid);
        }
        if is_valid && !fits && self.setup.can_validate() && state.surprises.len() < 100 {
            state.surprises.push(input.into());
        }
        Ok(is_valid)
    }

    fn learn(&self, is_wanted: IsWanted) -> Result<(), Stop> {
        let surprises = std::mem::take(&mut lock(&self.state).surprises);
        let Some(learner) = &mut *lock(&self.learner) else { return Ok(()) };
        surprises.iter().for_each(|input| learner.take_in(input));
        let mut ask = |input: &str| {
            // An answer that was cut short must not pass for a no.
            if !is_wanted() {
                return Err(Stop::Budget);
            }
            let objection = if self.may_try(input) {
                self.setup.jury.objection(input.as_bytes(), USUAL_GROUPS, &|| true)?
            } else {
                Some(String::new())
            };
            let corpus = &mut lock(&self.state).corpus;
            if objection.is_none() && corpus.is_new(input) {
                corpus.put_off(input.into());
            }
            Ok(objection)
        };
        let has_more = if self.setup.can_validate() {
            learner.step(&mut ask).or_else(|stop| {
                if stop == Stop::Budget && !is_wanted() { Ok(true) } else { Err(stop) }
            })?
        } else {
            learner.widen();
            false
        };
        self.publish(&learner.shape);
        lock(&self.state).is_learned = !has_more;
        Ok(())
    }

    /// Goes on learning for a while, so that a quick failure still gets a good spec to shrink by.
    pub fn finish_learning(&self) -> Result<(), Stop> {
        let deadline = Instant::now() + LEARNING_TIME;
        while self.setup.can_validate()
            && !lock(&self.state).is_learned
            && Instant::now() < deadline
        {
            self.learn(&|| Instant::now() < deadline)?;
        }
        Ok(())
    }

    /// The turn's input, if it has one that is new.
    pub(super) fn produce(
        &self,
        turn: &mut Turn,
        listing: &Mutex<Option<Listing>>,
        solve: Solve,
        is_wanted: IsWanted,
    ) -> Result<Option<Entry>, Stop> {
        let (clues, random) = (&self.setup.clues, &mut turn.random);
        let (shape, inferred, parents) = {
            let state = &mut *lock(&self.state);
            if turn.source == Source::Waiting {
                return Ok(state.corpus.next_waiting(random));
            }
            (
                state.shape.clone(),
                state.inferred.clone(),
                [(); 2].map(|()| state.corpus.parent(random).unwrap_or_default()),
            )
        };
        let (parents, may_stray) =
            (parents.each_ref().map(|parent| &**parent), self.setup.can_validate());
        let given = self.setup.format();

        let input = match turn.source {
            Source::Learning | Source::Waiting => return self.learn(is_wanted).map(|()| None),
            Source::Drawn(size) => {
                shape.and_then(|shape| shape.drawn(parents[0], size, may_stray, clues, random))
            }
            Source::Mutated(size) => {
                shape.and_then(|shape| shape.mutated(parents, size, may_stray, clues, random))
            }
            Source::Retyped => retyped(parents, clues, random)
                .filter(|input| !shape.is_some_and(|shape| shape.rules_out(input))),
            Source::Threshold => match shape {
                Some(shape) => self.at_threshold(&shape, parents[0], solve, random)?,
                None => None,
            },
            Source::Listed => {
                let cases = lock(listing).as_mut().map(Listing::next_pack).transpose()?.flatten();
                lock(&self.state).accounts[turn.index].is_closed = cases.is_none();
                cases.zip(given).map(|(cases, format)| format.pack(&cases))
            }
            Source::Sampled(size) => match (given, inferred) {
                (Some(format), _) => self.sampled(&format, size, random)?,
                // A guess may well be a faulty spec.
                (None, Some(inferred)) => self
                    .sampled(&Format::new(&inferred.spec, None, self.setup.run), size, random)
                    .unwrap_or_default(),
                (None, None) => None,
            },
        };
        let input = input.filter(|input| {
            (turn.is_from_spec || self.may_try(input)) && lock(&self.state).corpus.is_new(input)
        });
        Ok(input.map(|input| Entry { input: input.into(), answer: None, is_valid: false }))
    }

    /// The parent with one number just before a change of the answer. The input just after it is
    /// the next to be tried.
    fn at_threshold(
        &self,
        shape: &Shape,
        parent: &str,
        solve: Solve,
        random: &mut Random,
    ) -> Result<Option<String>, Stop> {
        let Some((span, write)) = shape.with_free_number(parent, random) else { return Ok(None) };
        let answer = |value| write(value).map_or(Ok(None), |input| solve(&input));
        let Some(last) = last_before_change(span, &answer)? else { return Ok(None) };
        if let Some(after) = write(last + 1).filter(|input| self.may_try(input)) {
            lock(&self.state).corpus.try_next(after.into());
        }
        Ok(write(last))
    }

    fn sampled(
        &self,
        format: &Format,
        size: Size,
        random: &mut Random,
    ) -> Result<Option<String>, Stop> {
        // A validator's no to one case would take a whole pack with it.
        let count = 1 + any_magnitude(usual_count(format) as u64 - 1, random) as usize;
        let cases = match size {
            Size::Small if self.setup.inputs.is_some() && one_in(3, random) => {
                self.setup.narrow_pack(format, random.word())
            }
            Size::Small => pack_at(format, Scale::Within(2 + random.below(11)), count, random)?,
            Size::Medium => {
                pack_at(format, Scale::Within(13 + any_magnitude(500, random)), count, random)?
            }
            Size::Large if one_in(3, random) => {
                pack_at(format, Scale::Within(any_magnitude(1 << 17, random) + 500), 1, random)?
            }
            Size::Large => pack_at(format, Scale::Extreme(random.below(24)), count, random)?,
        };
        Ok((!cases.is_empty()).then(|| format.pack(&cases)))
    }
}

/// Bisects for a value that has the answer of `span.low`, while the next has another. Rounding and
/// comparisons go wrong just there. `None` if the answer never changes, or does so at every step.
fn last_before_change(
    span: Span,
    answer: &dyn Fn(i64) -> Result<Option<Vec<u8>>, Stop>,
) -> Result<Option<i64>, Stop> {
    let Span { mut low, mut high } = span;
    let first = answer(low)?;
    if first.is_none() || low == high || answer(high)? == first || answer(low + 1)? != first {
        return Ok(None);
    }
    while low + 1 < high {
        let middle = low.midpoint(high);
        match answer(middle)? {
            None => return Ok(None),
            same if same == first => low = middle,
            _ => high = middle,
        }
    }
    Ok(Some(low))
}
