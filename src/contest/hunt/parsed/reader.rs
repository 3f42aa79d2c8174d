//! Reads an input whose spec writes each text in one way only, so that one pass will do.

use super::{Parsed, Recorder, decimal, next_steps};
use crate::families::inputs::domain::{Domain, Span};
use crate::families::inputs::effort::{Effort, Halt};
use crate::families::inputs::spec::{Action, Draw, Notation, Shape, Spec, Step};
use crate::families::inputs::walk::{Choice, Chooser, Walker};
use crate::search::Run;

/// Reads each value from the text where the spec would write it.
struct Reader<'a, 't> {
    next_step: &'t [Option<&'a Step>],
    length: usize,
    rest: &'t str,
    line_begun: bool,
    recorder: Recorder<'a>,
    /// The rows to take for a repeat whose number is not in the text.
    open_rows: i64,
    /// That repeat's id, and the rows that it has begun.
    open_repeat: Option<(usize, i64)>,
}

pub(super) fn read<'a>(
    spec: &'a Spec,
    steps: &'a [Step],
    text: &str,
    run: &'a Run,
) -> Result<Parsed<'a>, Option<&'a Step>> {
    let next_step = next_steps(spec, steps);
    let attempt = |open_rows| {
        let mut reader = Reader {
            next_step: &next_step,
            length: text.len(),
            rest: text,
            line_begun: false,
            recorder: Recorder::new(),
            open_rows,
            open_repeat: None,
        };
        let mut walker = Walker::new(spec, run);
        let result = match walker.write(steps, &mut reader) {
            Ok(()) if reader.rest.trim().is_empty() => Ok(reader.recorder.parsed),
            Ok(()) => Err(None),
            Err(_) => Err(walker.obstacle.or(reader.recorder.step)),
        };
        (result, reader.open_repeat.map_or(0, |(_, begun)| begun))
    };
    // An open-ended repeat is first read as far as it goes. That takes in one row too many,
    // and a few more if the closing lines look like rows.
    let (result, begun) = attempt(text.len() as i64);
    result
        .or_else(|step| (0..begun).rev().take(4).find_map(|rows| attempt(rows).0.ok()).ok_or(step))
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
                Notation::Words(words) => words.iter().position(|known| known.text == word)? as i64,
                &Notation::Digits(decimals) => decimal(word, decimals)?,
                _ => word.parse().ok()?,
            });
        }
        Some(())
    }

    /// An implied number, from what the next step will find.
    fn implied(&mut self, next: &Step, span: Span) -> Option<i64> {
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
            (_, Domain::Number(span)) if matches!(notation, Notation::Implied) => {
                out.push(self.implied(self.next_step[choice.step.id]?, span)?);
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
        Some(())
    }
}

impl<'a> Chooser<'a> for Reader<'a, '_> {
    fn choose(
        &mut self,
        choice: &Choice<'a>,
        _: &mut Effort,
        out: &mut Vec<i64>,
    ) -> Result<(), Halt> {
        let read = self.values(choice, out);
        self.recorder.record(choice, read.and(Some(out)))
    }

    fn pass(&mut self, step: &'a Step) -> Result<(), Halt> {
        self.recorder.step = Some(step);
        match &step.action {
            Action::Text(text) if text.split_whitespace().all(|word| word == self.word()) => {}
            Action::Text(_) => return Err(Halt::DeadEnd),
            _ => self.end_line(),
        }
        Ok(())
    }

    fn enter(&mut self, step: &'a Step, _: usize, _: usize) {
        self.recorder.enter(step, self.length - self.rest.len());
        if let Some((_, begun)) = self.open_repeat.as_mut().filter(|(id, _)| *id == step.id) {
            *begun += 1;
        }
    }

    fn leave(&mut self) {
        self.recorder.leave(self.length - self.rest.len());
    }
}
