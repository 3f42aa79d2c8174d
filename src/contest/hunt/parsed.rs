//! An input read back through its spec: each draw's values, and the rows they stand in.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::families::inputs::domain::{Domain, Rule, Sequence, Span};
use crate::families::inputs::effort::{Effort, Halt};
use crate::families::inputs::spec::{Action, Draw, Notation, Shape, Spec, Step};
use crate::families::inputs::walk::{Choice, Chooser, Walker};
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

/// Reads each value from the text where the spec would write it.
struct Reader<'a, 't> {
    /// For each step, by its id, the one after it in its block.
    next_step: Vec<Option<&'a Step>>,
    length: usize,
    rest: &'t str,
    line_begun: bool,
    parsed: Parsed<'a>,
    path: Vec<Row>,
    row_count: usize,
    /// The rows to take for a repeat whose number is not in the text.
    open_rows: i64,
    /// That repeat's id, and the rows that it has begun.
    open_repeat: Option<(usize, i64)>,
    /// The step being read.
    step: Option<&'a Step>,
}

impl<'a> Parsed<'a> {
    /// Fails with the step at which the text stops fitting, or none if it goes on too long.
    pub fn read(
        spec: &'a Spec,
        steps: &'a [Step],
        text: &str,
        run: &'a Run,
    ) -> Result<Self, Option<&'a Step>> {
        let mut next_step = vec![None; spec.step_count];
        link(steps, &mut next_step);
        let attempt = |open_rows| {
            let mut reader = Reader {
                next_step: next_step.clone(),
                length: text.len(),
                rest: text,
                line_begun: false,
                parsed: Parsed::default(),
                path: vec![0],
                row_count: 1,
                open_rows,
                open_repeat: None,
                step: None,
            };
            let mut walker = Walker::new(spec, run);
            let result = match walker.write(steps, &mut reader) {
                Ok(()) if reader.rest.trim().is_empty() => Ok(reader.parsed),
                Ok(()) => Err(None),
                Err(_) => Err(walker.obstacle.or(reader.step)),
            };
            (result, reader.open_repeat.map_or(0, |(_, begun)| begun))
        };
        // An open-ended repeat is first read as far as it goes. That takes in one row too many,
        // and a few more if the closing lines look like rows.
        let (result, begun) = attempt(text.len() as i64);
        result.or_else(|step| {
            (0..begun).rev().take(4).find_map(|rows| attempt(rows).0.ok()).ok_or(step)
        })
    }
}

fn link<'a>(steps: &'a [Step], next_step: &mut [Option<&'a Step>]) {
    for (index, step) in steps.iter().enumerate() {
        next_step[step.id] = steps.get(index + 1);
        step.action.blocks().iter().for_each(|block| link(block, next_step));
    }
}

impl<'t> Reader<'_, 't> {
    fn line(&self) -> &'t str {
        self.rest.lines().next().unwrap_or("")
    }

    fn word(&mut self) -> &'t str {
        let rest = self.rest.trim_start();
        let word;
        (word, self.rest) = rest.split_at(rest.find(char::is_whitespace).unwrap_or(rest.len()));
        self.line_begun = true;
        word
    }

    /// The text after the space that parts this item from the last.
    fn item(&self) -> &'t str {
        self.rest.strip_prefix(' ').filter(|_| self.line_begun).unwrap_or(self.rest)
    }

    fn end_line(&mut self) {
        let rest = self.rest.trim_start_matches([' ', '\t', '\r']);
        (self.rest, self.line_begun) = (rest.strip_prefix('\n').unwrap_or(rest), false);
    }

    fn row(&mut self, notation: &Notation, length: usize, out: &mut Vec<i64>) -> Option<()> {
        let index = |alphabet: &[char], letter| alphabet.iter().position(|&known| known == letter);
        if let Notation::Letters { alphabet, spaced: false } = notation {
            let mut letters = self.item().chars();
            for _ in 0..length {
                out.push(index(alphabet, letters.next()?)? as i64);
            }
            (self.rest, self.line_begun) = (letters.as_str(), true);
            return Some(());
        }
        for _ in 0..length {
            let word = self.word();
            out.push(match notation {
                Notation::Letters { alphabet, .. } => index(alphabet, word.parse().ok()?)? as i64,
                &Notation::Digits(decimals @ 1..) => {
                    let (whole, fraction) = word.split_once('.').unwrap_or((word, ""));
                    let zeros = (decimals as usize).checked_sub(fraction.len())?;
                    format!("{whole}{fraction}{}", "0".repeat(zeros)).parse().ok()?
                }
                _ => word.parse().ok()?,
            });
        }
        Some(())
    }

    /// A hidden number, from what the next step will find.
    fn hidden(&mut self, next: &Step, span: Span) -> Option<i64> {
        let number = match &next.action {
            Action::Draw(Draw {
                notation: Notation::Letters { alphabet, spaced: false }, ..
            }) => self.item().chars().take_while(|letter| alphabet.contains(letter)).count(),
            Action::Draw(_) => self.line().split_whitespace().count(),
            Action::Branch(_, arms) => {
                let tag = self.rest.split_whitespace().next();
                let is_tagged = |step: &Step| matches!(&step.action, Action::Text(text) if text.split(' ').next() == tag);
                arms.iter().position(|arm| is_tagged(&arm[0]))?
            }
            _ => {
                self.open_repeat = Some((next.id, 0));
                return Some(span.clamp(self.open_rows));
            }
        };
        Some(number as i64)
    }

    fn values(&mut self, choice: &Choice, out: &mut Vec<i64>) -> Option<()> {
        let Draw { shape, notation, .. } = choice.draw;
        match (shape, choice.domain) {
            (_, Domain::Number(span)) if matches!(notation, Notation::Hidden) => {
                out.push(self.hidden(self.next_step[choice.step.id]?, span)?);
            }
            (Shape::Sequence { rows, .. }, Domain::Sequence(sequence)) => {
                for _ in 0..sequence.rows {
                    self.row(notation, sequence.columns, out)?;
                    if rows.is_some() {
                        self.end_line();
                    }
                }
            }
            (Shape::Edges { weights, one_line, .. }, Domain::Edges(edges)) => {
                for edge in 0..edges.count {
                    self.row(notation, 2 + usize::from(weights.is_some()), out)?;
                    out.resize(3 * edge + 3, 0);
                    for end in &mut out[3 * edge..][..2] {
                        *end = end.checked_sub(edges.first)?;
                    }
                    if !one_line {
                        self.end_line();
                    }
                }
            }
            _ => self.row(notation, 1, out)?,
        }
        contains(&choice.domain, out).then_some(())
    }
}

impl<'a> Chooser<'a> for Reader<'a, '_> {
    fn choose(
        &mut self,
        choice: &Choice<'a>,
        _: &mut Effort,
        out: &mut Vec<i64>,
    ) -> Result<(), Halt> {
        let &Choice { step, draw, domain, .. } = choice;
        self.step = Some(step);
        self.values(choice, out).ok_or(Halt::DeadEnd)?;
        let row = self.path[self.path.len() - 1];
        self.parsed.entry_at.insert((row, step.id), self.parsed.entries.len());
        self.parsed.entries.push(Entry { step, draw, domain, values: out.clone() });
        Ok(())
    }

    fn pass(&mut self, step: &'a Step) -> Result<(), Halt> {
        self.step = Some(step);
        match &step.action {
            Action::Text(text) if text.split_whitespace().all(|word| word == self.word()) => {}
            Action::Text(_) => return Err(Halt::DeadEnd),
            _ => self.end_line(),
        }
        Ok(())
    }

    fn enter(&mut self, step: &'a Step, _: usize, _: usize) {
        let parent = self.path[self.path.len() - 1];
        self.parsed.rows_at.entry((parent, step.id)).or_default().push(self.row_count);
        if parent == 0 {
            let start = self.length - self.rest.len();
            self.parsed.outer_rows.push(start..start);
        }
        self.path.push(self.row_count);
        self.row_count += 1;
        if let Some((_, begun)) = self.open_repeat.as_mut().filter(|(id, _)| *id == step.id) {
            *begun += 1;
        }
    }

    fn leave(&mut self) {
        self.path.pop();
        if let ([_], Some(row)) = (&self.path[..], self.parsed.outer_rows.last_mut()) {
            row.end = self.length - self.rest.len();
        }
    }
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
