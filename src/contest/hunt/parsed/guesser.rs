//! Reads an input whose spec may write one text in several ways.
//!
//! A case that the hunt made is recalled. Any other is read with guesses, the last of which is
//! changed whenever what the spec writes differs from the input. Hidden values are not guessed.

use super::{Parsed, Recorder, decimal, next_steps};
use crate::families::inputs::domain::{Domain, Span};
use crate::families::inputs::effort::{Effort, Halt};
use crate::families::inputs::spec::{Action, Draw, Notation, Shape, Spec, Step};
use crate::families::inputs::walk::{Choice, Chooser, Walker};
use crate::search::Run;

/// The steps for all readings after the first.
const MAX_STEPS: u64 = 100_000_000;

struct Guesser<'a, 't> {
    spec: &'a Spec,
    next_step: &'t [Option<&'a Step>],
    input: &'t str,
    rest: &'t str,
    /// The bytes of the written text that agree with the input before `rest`.
    agreed: usize,
    /// Each guess, with the last that it could be.
    guesses: &'t mut Vec<(u64, u64)>,
    guesses_made: usize,
    /// The values left of the case being recalled, and its bytes.
    recalled: Option<(std::vec::IntoIter<i64>, usize)>,
    /// The id of the repeat of cases, until one is not remembered.
    cases: Option<usize>,
    recorder: Recorder<'a>,
}

pub(super) fn read<'a>(
    spec: &'a Spec,
    steps: &'a [Step],
    input: &str,
    run: &'a Run,
) -> Result<Parsed<'a>, Option<&'a Step>> {
    let cases = (spec.has_cases && std::ptr::eq(steps, &spec.steps[..])).then(|| steps[2].id);
    let mut recalled = cases.is_none().then(|| spec.memory.recall(input)).flatten();
    let (next_step, mut guesses) = (next_steps(spec, steps), Vec::new());
    let (mut walker, mut furthest) = (Walker::new(spec, run), None);
    loop {
        let mut guesser = Guesser {
            spec,
            next_step: &next_step,
            input,
            rest: input,
            agreed: 0,
            guesses: &mut guesses,
            guesses_made: 0,
            recalled: recalled.take().map(|values| (values.into_iter(), input.len())),
            cases,
            recorder: Recorder::new(),
        };
        walker.obstacle = None;
        let outcome = walker.write(steps, &mut guesser);
        guesser.end_recall();
        let stop = match outcome {
            Ok(()) if guesser.rest.trim().is_empty() => return Ok(guesser.recorder.parsed),
            Ok(()) => None,
            Err(_) => walker.obstacle.or(guesser.recorder.step),
        };
        if furthest.is_none() {
            walker.effort.allow(MAX_STEPS);
        }
        let left = guesser.rest.len();
        let (_, stop) =
            *furthest.insert(furthest.filter(|&(least, _)| least <= left).unwrap_or((left, stop)));
        while guesses.pop_if(|(guess, last)| guess == last).is_some() {}
        match (guesses.last_mut(), outcome) {
            (None, _) | (_, Err(Halt::Tired | Halt::Stopped(_))) => return Err(stop),
            (Some((guess, _)), _) => *guess += 1,
        }
    }
}

impl<'t> Guesser<'_, 't> {
    fn end_recall(&mut self) {
        if let Some((_, bytes)) = self.recalled.take() {
            self.rest = &self.rest[bytes..];
        }
    }

    /// A number in `0..=last`.
    fn guess(&mut self, last: u64) -> u64 {
        if last == 0 {
            return 0;
        }
        if self.guesses_made == self.guesses.len() {
            self.guesses.push((0, last));
        }
        self.guesses_made += 1;
        self.guesses[self.guesses_made - 1].0
    }

    fn one_of<T: Copy>(&mut self, candidates: &[T]) -> Option<T> {
        Some(candidates[self.guess(candidates.len().checked_sub(1)? as u64) as usize])
    }

    /// A length, a number of rows or an arm, from what the next step will find.
    fn implied(&mut self, next: &Step, span: Span, is_glued: bool) -> Option<i64> {
        let line = self.rest.lines().next().unwrap_or("");
        let most = match &next.action {
            Action::Draw(Draw {
                notation: Notation::Letters { alphabet, spaced: false }, ..
            }) => {
                let skips_space = |&letter: &char| letter == ' ' && !alphabet.contains(&' ');
                line.chars().skip_while(skips_space).take_while(|c| alphabet.contains(c)).count()
            }
            Action::Draw(_) if is_glued => line.len(),
            Action::Draw(_) => line.split_whitespace().count(),
            Action::Branch(_, arms) => {
                let may_fit = |arm: &usize| match arms[*arm].first().map(|step| &step.action) {
                    Some(Action::Text(text)) => line.trim_start().starts_with(text.trim_start()),
                    _ => true,
                };
                let arms: Vec<usize> = (0..arms.len()).rev().filter(may_fit).collect();
                return self.one_of(&arms).map(|arm| arm as i64);
            }
            // Too few rows show sooner than too many.
            _ => {
                let last = span.last().min(self.rest.len() as u64);
                return Some(span.low.wrapping_add_unsigned(self.guess(last)));
            }
        };
        let lengths = Span::new(span.low, span.high.min(most as i64))?;
        Some(lengths.high.wrapping_sub_unsigned(self.guess(lengths.last())))
    }

    /// Takes one value from the front of `rest`.
    fn value(&mut self, choice: &Choice, rest: &mut &'t str) -> Option<i64> {
        let text = match &choice.draw.notation {
            Notation::Letters { alphabet, .. } if alphabet.contains(&' ') => {
                rest.trim_start_matches(['\r', '\n'])
            }
            _ => rest.trim_start(),
        };
        let (value, length) = match &choice.draw.notation {
            Notation::Letters { alphabet, .. } => {
                let at = alphabet.iter().position(|&letter| text.starts_with(letter))?;
                (at as i64, alphabet[at].len_utf8())
            }
            Notation::Words(words) => {
                let found = words.iter().zip(0..).filter(|(word, _)| text.starts_with(&word.text));
                let mut found: Vec<_> = found.map(|(word, at)| (at, word.text.len())).collect();
                found.sort_by_key(|&(_, length)| std::cmp::Reverse(length));
                self.one_of(&found)?
            }
            notation => {
                let is_numeric = |byte: &u8| byte.is_ascii_digit() || b"-.".contains(byte);
                let longest = text.bytes().take(24).take_while(is_numeric).count();
                let shortest = if choice.is_glued { 1 } else { longest };
                let decimals =
                    if let &Notation::Digits(decimals) = notation { decimals } else { 0 };
                let number = |length| Some((decimal(&text[..length], decimals)?, length));
                let is_possible = |&(value, _): &(i64, usize)| match choice.domain {
                    Domain::Number(span) => span.clamp(value) == value,
                    _ => true,
                };
                let found = (shortest..=longest).rev().filter_map(number).filter(is_possible);
                self.one_of(&found.collect::<Vec<_>>())?
            }
        };
        *rest = &text[length..];
        Some(value)
    }

    fn values(&mut self, choice: &Choice, out: &mut Vec<i64>) -> Option<()> {
        let count = match choice.domain {
            Domain::Number(_) => 1,
            Domain::Sequence(sequence) => sequence.cells(),
            Domain::Edges(edges) => 3 * edges.count,
        };
        if let Some((values, _)) = &mut self.recalled {
            out.extend(values.take(count));
            return Some(());
        }
        let mut rest = self.rest;
        if !self.input[..self.input.len() - rest.len()].ends_with('\n') && !choice.is_glued {
            rest = rest.strip_prefix(' ').filter(|_| self.agreed > 0).unwrap_or(rest);
        }
        match (&choice.draw.shape, choice.domain) {
            (Shape::Order, _) => out.extend(0..count as i64),
            _ if choice.draw.is_hidden => return None,
            (_, Domain::Number(span)) if matches!(choice.draw.notation, Notation::Implied) => {
                out.push(self.implied(self.next_step[choice.step.id]?, span, choice.is_glued)?);
            }
            (Shape::Edges { weights, .. }, Domain::Edges(edges)) => {
                for at in 0..count {
                    out.push(match at % 3 {
                        2 if weights.is_none() => 0,
                        2 => self.value(choice, &mut rest)?,
                        _ => self.value(choice, &mut rest)?.checked_sub(edges.first)?,
                    });
                }
            }
            _ => {
                for _ in 0..count {
                    out.push(self.value(choice, &mut rest)?);
                }
            }
        }
        Some(())
    }
}

impl<'a> Chooser<'a> for Guesser<'a, '_> {
    fn choose(
        &mut self,
        choice: &Choice<'a>,
        _: &mut Effort,
        out: &mut Vec<i64>,
    ) -> Result<(), Halt> {
        let read = self.values(choice, out);
        self.recorder.record(choice, read.and(Some(out)))
    }

    fn wrote(&mut self, step: &'a Step, text: &str) -> Result<(), Halt> {
        self.recorder.step = Some(step);
        let written = &text[std::mem::replace(&mut self.agreed, text.len())..];
        for piece in written.split_inclusive('\n').filter(|_| self.recalled.is_none()) {
            let line = piece.trim_end_matches('\n');
            self.rest = self.rest.strip_prefix(line).ok_or(Halt::DeadEnd)?;
            if line.len() < piece.len() {
                let end = self.rest.trim_start_matches([' ', '\t', '\r']);
                self.rest = end
                    .strip_prefix('\n')
                    .or(end.is_empty().then_some(end))
                    .ok_or(Halt::DeadEnd)?;
            }
        }
        Ok(())
    }

    fn enter(&mut self, step: &'a Step, _: usize, _: usize) {
        self.recorder.enter(step, self.input.len() - self.rest.len());
        if self.cases == Some(step.id) {
            let first = self.spec.memory.recall_first(self.rest);
            self.recalled = first.map(|(bytes, values)| (values.into_iter(), bytes));
            self.cases = self.cases.filter(|_| self.recalled.is_some());
        }
    }

    fn leave(&mut self) {
        if self.cases.is_some() && self.recorder.path.len() == 2 {
            self.end_recall();
        }
        self.recorder.leave(self.input.len() - self.rest.len());
    }
}
