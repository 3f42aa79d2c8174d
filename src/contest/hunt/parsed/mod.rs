//! An input read back through its spec: each draw's values, and the rows they stand in.

mod guesser;
mod reader;

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::families::inputs::domain::{Domain, Rule, Sequence, Span};
use crate::families::inputs::effort::Halt;
use crate::families::inputs::spec::{Draw, Spec, Step};
use crate::families::inputs::walk::Choice;
use crate::search::Run;

/// A row of a repeat, or an arm of a branch. The whole input is row 0.
pub(super) type Row = usize;

#[derive(Default)]
pub(super) struct Parsed<'a> {
    /// In the order of the text.
    pub entries: Vec<Entry<'a>>,
    /// The entry that a step, by its id, made in a row.
    pub entry_at: FxHashMap<(Row, usize), usize>,
    /// The rows that a step made in a row.
    pub rows_at: FxHashMap<(Row, usize), Vec<Row>>,
    /// The bytes of each row that is within no other.
    pub outer_rows: Vec<Range<usize>>,
}

pub(super) struct Entry<'a> {
    pub step: &'a Step,
    pub draw: &'a Draw,
    pub domain: Domain,
    pub values: Vec<i64>,
}

impl<'a> Parsed<'a> {
    /// Fails with the step at which the text stops fitting, or none if it goes on too long.
    /// Where the spec hides or shuffles, a valid text may fail too, unless the hunt made it.
    pub fn read(
        spec: &'a Spec,
        steps: &'a [Step],
        text: &str,
        run: &'a Run,
    ) -> Result<Self, Option<&'a Step>> {
        let read = if spec.may_repeat { guesser::read } else { reader::read };
        read(spec, steps, text, run)
    }
}

/// Builds a `Parsed` as a run goes.
struct Recorder<'a> {
    parsed: Parsed<'a>,
    path: Vec<Row>,
    row_count: usize,
    /// The step being read.
    step: Option<&'a Step>,
}

impl<'a> Recorder<'a> {
    fn new() -> Self {
        Self { parsed: Parsed::default(), path: vec![0], row_count: 1, step: None }
    }

    /// Keeps what was read for a choice. It is a dead end if nothing was, or no member of the domain.
    fn record(&mut self, choice: &Choice<'a>, values: Option<&[i64]>) -> Result<(), Halt> {
        let &Choice { step, draw, domain, .. } = choice;
        self.step = Some(step);
        let values = values.filter(|values| contains(&domain, values)).ok_or(Halt::DeadEnd)?;
        let row = self.path[self.path.len() - 1];
        self.parsed.entry_at.insert((row, step.id), self.parsed.entries.len());
        self.parsed.entries.push(Entry { step, draw, domain, values: values.into() });
        Ok(())
    }

    fn enter(&mut self, step: &Step, byte: usize) {
        let parent = self.path[self.path.len() - 1];
        self.parsed.rows_at.entry((parent, step.id)).or_default().push(self.row_count);
        if parent == 0 {
            self.parsed.outer_rows.push(byte..byte);
        }
        self.path.push(self.row_count);
        self.row_count += 1;
    }

    fn leave(&mut self, byte: usize) {
        self.path.pop();
        if let ([_], Some(row)) = (&self.path[..], self.parsed.outer_rows.last_mut()) {
            row.end = byte;
        }
    }
}

/// For each step, by its id, the one after it in its block.
fn next_steps<'a>(spec: &Spec, steps: &'a [Step]) -> Vec<Option<&'a Step>> {
    let (mut next_step, mut blocks) = (vec![None; spec.step_count], vec![steps]);
    while let Some(block) = blocks.pop() {
        for (index, step) in block.iter().enumerate() {
            next_step[step.id] = block.get(index + 1);
            blocks.extend(step.action.blocks().iter().map(Vec::as_slice));
        }
    }
    next_step
}

/// A number in units of the last of its `decimals`, not all of which need be written.
fn decimal(word: &str, decimals: u32) -> Option<i64> {
    if decimals == 0 {
        return word.parse().ok();
    }
    let (whole, fraction) = word.split_once('.').unwrap_or((word, ""));
    let zeros = (decimals as usize).checked_sub(fraction.len())?;
    format!("{whole}{fraction}{}", "0".repeat(zeros)).parse().ok()
}

/// Whether the values are a member of the domain.
pub(super) fn contains(domain: &Domain, values: &[i64]) -> bool {
    let within = |span: Span, value: i64| span.clamp(value) == value;
    match *domain {
        Domain::Number(span) => matches!(values, &[value] if within(span, value)),
        Domain::Sequence(sequence @ Sequence { span, rule, .. }) => {
            let mut arranged = values.to_vec();
            if values.len() != sequence.cells() || {
                sequence.arrange(&mut arranged);
                arranged != values
            } {
                return false;
            }
            let is_free =
                |index: usize| rule != Rule::Symmetric || !index.is_multiple_of(sequence.rows + 1);
            let outside = values
                .iter()
                .enumerate()
                .filter(|&(at, &value)| is_free(at) && !within(span, value));
            let mut outside: Vec<i64> = outside.map(|(_, &value)| value).collect();
            outside.sort_unstable();
            match rule {
                Rule::Once(marks) => {
                    outside.into_iter().eq((1..=marks as i64).map(|mark| span.high + mark))
                }
                Rule::Distinct | Rule::Sorted { strict: true, .. } => {
                    arranged.sort_unstable();
                    outside.is_empty() && arranged.is_sorted_by(|a, b| a < b)
                }
                _ => outside.is_empty(),
            }
        }
        Domain::Edges(edges) => {
            let is_vertex = |&end: &i64| (0..edges.vertices as i64).contains(&end);
            values.len() == 3 * edges.count
                && values
                    .chunks(3)
                    .all(|edge| edge[..2].iter().all(is_vertex) && within(edges.weights, edge[2]))
                && edges.admits(values)
        }
    }
}
