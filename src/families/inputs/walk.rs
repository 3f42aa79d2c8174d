//! Runs a spec once, writing an input. A [`Chooser`] supplies the values: listing, sampling and
//! everything the hunt does with a spec differ only in their chooser.

use std::ops::Range;

use super::domain::{Domain, Edges, Sequence, Span};
use super::effort::{Effort, Halt};
use super::expression::{Expression, Values};
use super::spec::{Action, Bounds, Draw, Notation, Repeat, Shape, Spec, Step};
use crate::search::{Run, Stop};
use crate::text::InputError;

/// The most values in an array or grid, rows in a repeat, and vertices or edges in a graph.
const MAX_LENGTH: usize = 30_000_000;
pub(crate) const MAX_TEXT_BYTES: usize = 256 << 20;

/// A draw that waits for its values.
#[cfg_attr(
    not(feature = "stress"),
    expect(dead_code, reason = "the hunt's choosers read the rest")
)]
pub(crate) struct Choice<'a> {
    pub step: &'a Step,
    pub draw: &'a Draw,
    pub domain: Domain,
    /// Whether the draw decides how long the input is.
    pub is_length: bool,
}

pub(crate) trait Chooser<'a> {
    /// Appends a member of the choice's domain to `out`, which is empty.
    fn choose(
        &mut self,
        choice: &Choice<'a>,
        effort: &mut Effort,
        out: &mut Vec<i64>,
    ) -> Result<(), Halt>;

    /// A step of fixed text, or a line end, is about to be written.
    fn pass(&mut self, _step: &'a Step) -> Result<(), Halt> {
        Ok(())
    }

    /// Row `row` of the `rows` of a repeat begins. An arm of a branch is a single row.
    fn enter(&mut self, _step: &'a Step, _row: usize, _rows: usize) {}

    fn leave(&mut self) {}

    /// Whether to run a block again that has met a dead end `failures` times.
    fn retry(&mut self, _failures: u32) -> bool {
        false
    }
}

pub(crate) struct Walker<'a> {
    pub spec: &'a Spec,
    pub values: Values,
    pub text: String,
    pub effort: Effort<'a>,
    /// The step that last allowed no value, or whose condition last failed.
    pub obstacle: Option<&'a Step>,
    /// Whether the line has an item, so that the next needs a space before it.
    pub(super) line_begun: bool,
    drawn: Vec<i64>,
}

/// A place in the text to go back to.
#[derive(Clone, Copy, Default)]
pub(super) struct Mark(usize, bool);

impl<'a> Walker<'a> {
    pub fn new(spec: &'a Spec, run: &'a Run) -> Self {
        let slots = spec.slots.len();
        let values = Values { numbers: vec![0; slots], lists: vec![Vec::new(); slots] };
        let (text, effort, drawn) = (String::new(), Effort::new(run), Vec::new());
        Self { spec, values, text, effort, obstacle: None, line_begun: false, drawn }
    }

    /// Runs `steps` from the start, leaving their text in `self.text`.
    pub fn write(&mut self, steps: &'a [Step], chooser: &mut dyn Chooser<'a>) -> Result<(), Halt> {
        self.rewind(Mark::default());
        self.block(steps, chooser)
    }

    pub(super) fn mark(&self) -> Mark {
        Mark(self.text.len(), self.line_begun)
    }

    pub(super) fn rewind(&mut self, Mark(length, line_begun): Mark) {
        self.text.truncate(length);
        self.line_begun = line_begun;
    }

    fn block(&mut self, steps: &'a [Step], chooser: &mut dyn Chooser<'a>) -> Result<(), Halt> {
        let (start, mut failures) = (self.mark(), 0);
        loop {
            let outcome = steps.iter().try_for_each(|step| self.step(step, chooser));
            failures += 1;
            if outcome != Err(Halt::DeadEnd) || !chooser.retry(failures) {
                return outcome;
            }
            self.rewind(start);
        }
    }

    pub(super) fn step(
        &mut self,
        step: &'a Step,
        chooser: &mut dyn Chooser<'a>,
    ) -> Result<(), Halt> {
        self.effort.spend(2)?;
        match &step.action {
            Action::Draw(draw) => {
                let is_length = self.spec.slots[draw.slot].is_length;
                let choice = Choice { step, draw, domain: self.domain(step, draw)?, is_length };
                let mut drawn = std::mem::take(&mut self.drawn);
                drawn.clear();
                chooser.choose(&choice, &mut self.effort, &mut drawn)?;
                self.effort.spend(2 * drawn.len() as u64)?;
                self.keep(draw, &choice.domain, &drawn);
                self.print(draw, &choice.domain, &drawn);
                self.drawn = drawn;
            }
            Action::Text(text) => {
                chooser.pass(step)?;
                self.item().push_str(text);
            }
            Action::EndLine => {
                chooser.pass(step)?;
                self.end_line();
            }
            Action::Let(slot, value) => self.values.numbers[*slot] = self.number(step, value)?,
            Action::Require(condition) => {
                if self.number(step, condition)? == 0 {
                    return Err(self.blocked(step));
                }
            }
            Action::Repeat(repeat) => {
                let indices = self.begin_rows(step, repeat)?;
                let rows = (indices.end - indices.start) as usize;
                for (row, index) in indices.enumerate() {
                    self.values.numbers[repeat.index] = index;
                    chooser.enter(step, row, rows);
                    self.block(&repeat.body, chooser)?;
                    chooser.leave();
                    self.gather(repeat);
                }
            }
            Action::Branch(arm, arms) => {
                let arm = &arms[self.number(step, arm)? as usize];
                chooser.enter(step, 0, 1);
                self.block(arm, chooser)?;
                chooser.leave();
            }
        }
        if self.text.len() > MAX_TEXT_BYTES { Err(Halt::TooLong) } else { Ok(()) }
    }

    pub(super) fn number(&mut self, step: &Step, expression: &Expression) -> Result<i64, Halt> {
        self.effort.spend(expression.cost(&self.values))?;
        expression.narrow(&self.values).map_err(|cause| Halt::Fault(step.at.clone(), cause))
    }

    fn blocked(&mut self, step: &'a Step) -> Halt {
        self.obstacle = Some(step);
        Halt::DeadEnd
    }

    fn length(&mut self, step: &'a Step, expression: &Expression) -> Result<usize, Halt> {
        match usize::try_from(self.number(step, expression)?) {
            Ok(length) if length > MAX_LENGTH => Err(Halt::TooLong),
            Ok(length) => Ok(length),
            Err(_) => Err(self.blocked(step)),
        }
    }

    /// The values of the repeat's index.
    pub(super) fn begin_rows(
        &mut self,
        step: &'a Step,
        repeat: &Repeat,
    ) -> Result<Range<i64>, Halt> {
        let (first, rows) = (self.number(step, &repeat.first)?, self.length(step, &repeat.count)?);
        repeat.gathers.iter().for_each(|&(_, list)| self.values.lists[list].clear());
        Ok(first..first.checked_add(rows as i64).ok_or(Halt::TooLong)?)
    }

    fn gather(&mut self, repeat: &Repeat) {
        for &(number, list) in repeat.gathers.iter().filter(|g| self.spec.slots[g.1].is_read) {
            self.values.lists[list].push(self.values.numbers[number]);
        }
    }

    pub(super) fn domain(&mut self, step: &'a Step, draw: &Draw) -> Result<Domain, Halt> {
        let span = |walker: &mut Self, bounds: &Bounds| {
            Ok(Span::new(walker.number(step, &bounds.low)?, walker.number(step, &bounds.high)?))
        };
        // With nothing to draw, an empty range does no harm.
        let unless_none =
            |span: Option<Span>, draws| span.or(Span::new(0, 0).filter(|_| draws == 0));
        let domain = match &draw.shape {
            Shape::Number(bounds) => span(self, bounds)?.map(Domain::Number),
            Shape::Sequence { rows, columns, bounds, rule } => {
                let rows = rows.as_ref().map_or(Ok(1), |rows| self.length(step, rows))?;
                let columns = self.length(step, columns)?;
                if rows.saturating_mul(columns) > MAX_LENGTH {
                    return Err(Halt::TooLong);
                }
                unless_none(span(self, bounds)?, rows * columns)
                    .map(|span| Sequence { rows, columns, span, rule: *rule })
                    .filter(Sequence::is_possible)
                    .map(Domain::Sequence)
            }
            Shape::Edges { vertices, count, kind, weights, .. } => {
                let names = span(self, vertices)?;
                let (first, vertices) = names.map_or((0, 0), |names| (names.low, names.width()));
                if vertices > MAX_LENGTH as u128 {
                    return Err(Halt::TooLong);
                }
                let vertices = vertices as usize;
                let count = match count {
                    Some(count) => self.length(step, count)?,
                    None => vertices.saturating_sub(1),
                };
                let weights = weights.as_ref().map_or(Ok(Span::new(0, 0)), |w| span(self, w))?;
                unless_none(weights, count)
                    .map(|weights| Edges { first, vertices, count, kind: *kind, weights })
                    .filter(Edges::is_possible)
                    .map(Domain::Edges)
            }
        };
        domain.ok_or_else(|| self.blocked(step))
    }

    /// Keeps the values for the steps that read them.
    pub(super) fn keep(&mut self, draw: &Draw, domain: &Domain, drawn: &[i64]) {
        let meaning = |&value: &i64| match &draw.notation {
            Notation::Letters { alphabet, .. } => u32::from(alphabet[value as usize]).into(),
            _ => value,
        };
        match domain {
            Domain::Number(_) => self.values.numbers[draw.slot] = meaning(&drawn[0]),
            Domain::Sequence(sequence) if self.spec.slots[draw.slot].is_read => {
                self.values.numbers[draw.slot] = sequence.columns as i64;
                self.values.lists[draw.slot].clear();
                self.values.lists[draw.slot].extend(drawn.iter().map(meaning));
            }
            _ => {}
        }
    }

    /// Says that no input was found, at the step that stood in the way.
    pub fn no_input(&self, is_certain: bool) -> InputError {
        let lead = if is_certain { "there is no valid input" } else { "found no valid input" };
        let Some(step) = self.obstacle else { return self.spec.source.error(lead) };
        let cause = match (&step.action, is_certain) {
            (Action::Require(_), true) => "this condition rules out the last of them",
            (Action::Require(_), false) => "this condition failed whenever it was tried",
            _ => "the values before it leave no choice here",
        };
        self.spec.error(&step.at, format!("{lead}: {cause}"))
    }

    /// The halt as a verb reports it. `when_tired` is what running out of effort means.
    pub fn explain(&self, halt: Halt, when_tired: impl FnOnce() -> Stop) -> Stop {
        match halt {
            Halt::Fault(at, cause) => Stop::Refused(format!("{:#}", self.spec.error(&at, cause))),
            Halt::TooLong => {
                let cause =
                    "an input passes the limit of 30 million values in a part or 256 MB in all";
                Stop::Refused(self.spec.source.error(cause).to_string())
            }
            Halt::Stopped(stop) => stop,
            Halt::Tired | Halt::DeadEnd => when_tired(),
        }
    }
}
