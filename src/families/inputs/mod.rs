//! The valid inputs of a contest problem, described by a spec.

mod census;
mod count;
pub(crate) mod domain;
mod draws;
pub(crate) mod effort;
pub(crate) mod evaluation;
pub(crate) mod expression;
pub(crate) mod memory;
mod parse;
mod print;
mod sample;
mod shuffle;
pub(crate) mod smallest;
pub(crate) mod spec;
#[cfg(test)]
pub(crate) mod tests;
mod texts;
mod tree;
pub(crate) mod walk;

use std::ops::ControlFlow;
use std::str::FromStr;

use num_bigint::BigUint;
use num_traits::Zero;

use super::{Describe, Job, Parameter, Signature, Value};
use crate::search::ranked::Ranked;
use crate::search::run::{Fingerprint, Part, Shard, Threshold};
use crate::search::{Order, Run, Stop, Textbook, go_on};
use crate::text::{InputError, Source};
use count::{Counter, MEMO_BYTES};
use effort::Halt;
use smallest::Smallest;
use spec::Spec;
use walk::Walker;

/// The steps that a count, or one draw of a sample, may take.
const COUNTING_STEPS: u64 = 1_000_000_000;
/// The steps of the trial count that shows where to cut, and its memo's bytes on any machine.
const TRIAL_STEPS: Threshold<u64> = Threshold { full: 1 << 21, miniature: 300 };
const TRIAL_BYTES: u64 = 1 << 20;
/// The steps that the search for a first input may take.
const PATIENCE: u64 = 100_000_000;

pub(super) const SIGNATURE: Signature = Signature {
    name: "inputs",
    about: "The valid inputs of a contest problem, smallest first",
    examples: "Example:\n  printf 'n in 1..3\\np[n] permutation' | wantam list inputs -",
    parameters: &[
        Parameter::positional(
            "spec",
            "SPEC",
            "A file that describes the input, such as: n in 1..100",
        )
        .file(),
        Parameter::flag(
            "max",
            "[NAME=]K",
            "Narrow the spec's ranges to -K..K: all of them, or the one called NAME",
        )
        .repeatable(),
    ],
    read: |arguments| {
        let list = |text: &str| text.split(',').map(|cap| cap.parse().ok()).collect();
        let caps: Vec<Vec<Cap>> = arguments.parse("max", CAP_FORM, list)?;
        Ok(Box::new(Inputs::read_capped(&arguments.source("spec")?, &caps.concat())?))
    },
};

const CAP_FORM: &str = "a form such as 5 or n=5";

/// The inputs that a spec allows, smallest first.
///
/// ```
/// use wantam::families::{Family, inputs::Inputs};
/// use wantam::{search::Run, text::Source};
///
/// let inputs = Inputs::read(&Source::new("spec", "n in 1..3\np[n] permutation"))?;
/// assert_eq!(inputs.count(&Run::new())?, (1u8 + 2 + 6).into());
/// assert_eq!(inputs.find(&Run::new())?.unwrap(), "1\n1\n\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Inputs {
    pub(crate) spec: Spec,
    caps: Vec<Cap>,
}

/// An upper limit on the size of a spec's numbers, tighter than the spec's own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cap {
    name: Option<String>,
    most: u64,
}

impl Cap {
    /// Keeps every range within `-most..most`, or to its simplest value if none is within.
    pub fn all(most: u64) -> Self {
        Self { name: None, most }
    }

    /// The same for the number, the array's values or the string's length called `name`. It
    /// overrides [`Cap::all`].
    pub fn named(name: impl Into<String>, most: u64) -> Self {
        Self { name: Some(name.into()), most }
    }
}

/// Reads `5` or `n=5`.
impl FromStr for Cap {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        let (name, most) =
            text.split_once('=').map_or((None, text), |(name, most)| (Some(name), most));
        let most =
            most.trim().parse().map_err(|_| InputError::new(format!("expected {CAP_FORM}")))?;
        Ok(Self { name: name.map(|name| name.trim().into()), most })
    }
}

impl Inputs {
    /// Reads a spec.
    pub fn read(source: &Source) -> Result<Self, InputError> {
        Self::read_capped(source, &[])
    }

    /// Reads a spec, and narrows its ranges.
    pub fn read_capped(source: &Source, caps: &[Cap]) -> Result<Self, InputError> {
        Ok(Self { spec: parse::parse(source, caps)?, caps: caps.into() })
    }

    #[cfg(feature = "stress")]
    pub(crate) fn is_narrowed(&self) -> bool {
        !self.caps.is_empty()
    }

    /// Those of the inputs whose numbers are all within `-most..most`, as far as the ranges allow.
    #[cfg(feature = "stress")]
    pub(crate) fn narrowed(&self, most: u64) -> Option<Self> {
        let own = self.caps.iter().map(|cap| Cap { most: cap.most.min(most), ..cap.clone() });
        let caps: Vec<_> = [Cap::all(most)].into_iter().chain(own).collect();
        // Hidden values are remembered by the spec that drew them.
        Self::read_capped(&self.spec.source, &caps).ok().filter(|_| !self.spec.may_repeat)
    }

    /// The id of the step that shards divide, unless the count is short or has no such step.
    fn step_to_cut(&self, run: &Run) -> Result<Option<usize>, Stop> {
        if self.spec.beyond_formulas.is_some() {
            return Ok(None);
        }
        let aside = run.aside();
        let mut trial = Counter::new(Walker::new(&self.spec, &aside), TRIAL_BYTES);
        trial.walker.effort.allow(TRIAL_STEPS.at(run.scale()));
        match trial.count(&self.spec.steps) {
            Err(Halt::Tired) => Ok(trial.widest_step()),
            Err(Halt::Stopped(stop)) => Err(stop),
            _ => Ok(None),
        }
    }

    /// Counts, with one step perhaps `cut`, then does `work` with the counter and the count.
    fn counted<T>(
        &self,
        cut: Option<(usize, Shard)>,
        run: &Run,
        work: impl FnOnce(&mut Counter, BigUint) -> Result<T, Halt>,
    ) -> Result<T, Stop> {
        let memo_bytes = MEMO_BYTES.min(run.memory_left() / 2);
        let _claim = run.reserve(memo_bytes)?;
        let mut counter = Counter::new(Walker::new(&self.spec, run), memo_bytes);
        counter.cut = cut;
        counter.walker.effort.allow(COUNTING_STEPS);
        let outcome = counter.count(&self.spec.steps).and_then(|count| {
            if count.is_zero() && cut.is_none() {
                run.meter().remark(counter.walker.no_input(true).to_string());
            }
            work(&mut counter, count)
        });
        outcome.map_err(|halt| {
            let cause = "its inputs are too many to count or draw exactly; narrow its ranges, as \
                         with --max 5 or --max n=5";
            counter.walker.explain(halt, || Stop::Limit(self.spec.source.error(cause).to_string()))
        })
    }

    /// Visits the inputs that are dealt to `shard`, smallest first.
    fn smallest_first(
        &self,
        shard: Shard,
        run: &Run,
        visit: &mut dyn FnMut(&str) -> ControlFlow<()>,
    ) -> Result<(), Stop> {
        let mut found = false;
        if shard.count > 1 {
            // A shard may well have no input of its own, so only the whole search can give up.
            self.smallest_first(Shard::WHOLE, run, &mut |_| {
                found = true;
                ControlFlow::Break(())
            })?;
            if !found {
                return Ok(());
            }
        }
        // Runs that write the same text may open differently, so then shards take turns instead.
        let may_repeat = self.spec.may_repeat;
        let (by_opening, by_turn) =
            if may_repeat { (Shard::WHOLE, shard) } else { (shard, Shard::WHOLE) };
        let seen_bytes =
            if may_repeat { smallest::SEEN_BYTES.min(run.memory_left() / 2) } else { 0 };
        let _claim = run.reserve(seen_bytes)?;
        let patience = if may_repeat { COUNTING_STEPS } else { u64::MAX };
        let walker = Walker::new(&self.spec, run);
        let mut inputs = Smallest::new(walker, &self.spec.steps).within(by_opening, seen_bytes);
        let mut turn = 0;
        loop {
            let next = inputs.advance(if found { patience } else { PATIENCE });
            let walker = &inputs.walker;
            let gave_up = || match found && may_repeat {
                true => census::too_many(&self.spec),
                false => Stop::Limit(format!("{:#}", walker.no_input(false))),
            };
            if next.map_err(|halt| walker.explain(halt, gave_up))?.is_none() {
                if !found {
                    run.meter().remark(walker.no_input(true).to_string());
                }
                return Ok(());
            }
            found = true;
            if by_turn.holds(turn) && visit(&walker.text).is_break() {
                return Ok(());
            }
            turn += 1;
        }
    }
}

impl Ranked for Inputs {
    type Answer = str;

    fn count(&self, run: &Run) -> Result<BigUint, Stop> {
        if self.spec.beyond_formulas.is_some() {
            return census::with_all(&self.spec, run, |all| all.len().into());
        }
        self.counted(None, run, |_, count| Ok(count))
    }

    /// The inputs of one size cannot be counted, so it steps to the rank.
    fn walk(
        &self,
        rank: &BigUint,
        run: &Run,
        mut visit: impl FnMut(&str) -> ControlFlow<()>,
    ) -> Result<(), Stop> {
        let mut earlier = 0..u64::try_from(rank).unwrap_or(u64::MAX);
        self.smallest_first(Shard::WHOLE, run, &mut |input| {
            go_on(earlier.next().is_some() || visit(input).is_continue())
        })
    }

    fn divide(&self, shard: Shard, run: &Run) -> Result<Part, Stop> {
        let Some(step) = self.step_to_cut(run)? else {
            return Part::left_to_the_first(shard, run, || self.count(run));
        };
        self.counted(Some((step, shard)), run, |_, count| {
            Ok(Part::new(count, format!("step {step}")))
        })
    }
}

impl Describe for Inputs {
    type Answer = str;

    fn describe(&self, job: Job<str>) -> Result<(), Stop> {
        let run = job.run;
        job.dealt_by(|shard, visit| self.smallest_first(shard, run, visit))?
            .drawn_by(|_, random, visit| {
                if self.spec.beyond_formulas.is_some() {
                    return census::with_all(&self.spec, run, |all| {
                        let mut any = || &all[random.below(all.len() as u64) as usize];
                        while !all.is_empty() && visit(any()).is_continue() {}
                    });
                }
                self.counted(None, run, |counter, count| {
                    let mut goes_on = !count.is_zero();
                    while goes_on {
                        counter.walker.effort.allow(COUNTING_STEPS);
                        counter.sample(random)?;
                        goes_on = visit(&counter.walker.text).is_continue();
                    }
                    Ok(())
                })
            })?
            .ranked(self)
    }

    fn write_text(&self, input: &str, out: &mut Vec<u8>) {
        out.extend_from_slice(input.as_bytes());
        out.push(b'\n');
    }

    fn value(&self, input: &str) -> Value {
        Value::Input { input: input.into() }
    }

    fn fingerprint(&self) -> Fingerprint {
        let spec = Fingerprint::new("inputs").text(self.spec.source.text());
        let with_cap = |all: Fingerprint, cap: &Cap| {
            all.text(cap.name.as_deref().unwrap_or("")).number(cap.most)
        };
        self.caps.iter().fold(spec, with_cap)
    }

    fn tree(&self, order: Order, _: &Run) -> Textbook<'_> {
        // A tree of runs would have some inputs at several leaves.
        let has_tree = order == Order::Canonical && !self.spec.may_repeat;
        Ok(has_tree.then(|| Box::new(tree::InputTree::new(&self.spec)) as _))
    }
}
