//! Random cases that are far from uniform. A uniform case is nearly always as long as allowed,
//! with no two values equal, and its answer is 0 or NO.

mod distribution;
mod echo;
mod graphs;
mod hints;
mod reached;
mod rows;
mod steering;
#[cfg(test)]
mod tests;

use super::format::Format;
use crate::families::inputs::domain::{Domain, Sequence, Span, up_to};
use crate::families::inputs::effort::{Effort, Halt};
use crate::families::inputs::expression::Values;
use crate::families::inputs::memory::Use;
use crate::families::inputs::spec::{Action, Notation, Step};
use crate::families::inputs::walk::{Choice, Chooser, Walker};
use crate::search::Random;
pub(super) use distribution::{Distribution, Pattern};
use echo::Echo;
pub(super) use graphs::ends as graph_ends;
use hints::Hints;
pub(super) use reached::Reached;
use rows::Rows;

/// The steps spent on one case before trying for a smaller one.
const MAX_STEPS: u64 = 30_000_000;
const RETRIES: u32 = 200;

/// The number of `Scale::Extreme` cases that are planned; later ones are random.
pub(super) const EXTREMES: u64 = distribution::EXTREMES.len() as u64;

#[derive(Clone, Copy)]
pub(super) enum Scale {
    /// Lengths stay within about this of their least.
    Within(u64),
    /// Lengths are as great as they can be.
    Extreme(u64),
}

struct Sampler<'r> {
    random: &'r mut Random,
    scale: Scale,
    /// Each step keeps one distribution through all its rows.
    distributions: Vec<Option<Distribution>>,
    /// The distribution that most steps share, so that two strings use the same few letters.
    common: Distribution,
    /// Some values drawn so far, for later ones to match.
    earlier: Vec<i64>,
    /// The dead ends that the current block has met.
    failures: u32,
    hints: &'r Hints<'r>,
    /// Whether hints on values are followed. They may ask for more than the spec does.
    is_steered: bool,
    /// The blocks that are open, outermost first.
    open: Vec<Rows>,
    /// The block that was left last, which the next row takes up again.
    left: Rows,
    echo: Option<Echo>,
}

/// A valid case, or `None` if none turns up.
pub(super) fn case(
    format: &Format,
    scale: Scale,
    random: &mut Random,
) -> Result<Option<String>, Halt> {
    let mut walker = Walker::new(format.spec, format.run);
    let hints = Hints::new(format.case);
    let has_rows = has_repeat(format.case);
    let reach = if let Scale::Within(reach) = scale { reach } else { u64::MAX };
    let smaller = [300, 8].into_iter().filter(|&less| less < reach).map(Scale::Within);
    for scale in [scale].into_iter().chain(smaller) {
        let (distributions, common) =
            (vec![None; format.spec.step_count], Distribution::any(random));
        let is_planned = matches!(scale, Scale::Extreme(index) if index < EXTREMES);
        let is_steered = hints.for_values.is_empty() || reach > 6 || !one_in(4, random);
        let echo = (has_rows && !is_planned && one_in(4, random)).then(|| Echo::any(random));
        let mut chooser = Sampler {
            random,
            scale,
            distributions,
            common,
            earlier: Vec::new(),
            failures: 0,
            hints: &hints,
            is_steered,
            open: Vec::new(),
            left: Rows::default(),
            echo,
        };
        walker.effort.allow(MAX_STEPS);
        match walker.write(format.case, &mut chooser) {
            Ok(()) => {
                walker.remember(Use::Made);
                return Ok(Some(walker.text));
            }
            Err(Halt::DeadEnd | Halt::Tired | Halt::TooLong) => {}
            Err(halt) => return Err(halt),
        }
    }
    Ok(None)
}

fn has_repeat(steps: &[Step]) -> bool {
    steps.iter().any(|step| {
        matches!(step.action, Action::Repeat(_))
            || step.action.blocks().iter().any(|block| has_repeat(block))
    })
}

pub(super) fn one_in(times: u64, random: &mut Random) -> bool {
    random.below(times) == 0
}

/// In `0..bound`; or 0 if that is empty.
pub(super) fn below(bound: usize, random: &mut Random) -> usize {
    random.below(bound.max(1) as u64) as usize
}

pub(super) fn pick<'t, T>(items: &'t [T], random: &mut Random) -> Option<&'t T> {
    items.get(below(items.len(), random))
}

/// In `0..=last`, with each number of digits equally likely.
pub(super) fn any_magnitude(last: u64, random: &mut Random) -> u64 {
    let bits = random.below(u64::from(65 - last.leading_zeros())) as u32;
    up_to(last.min(u64::MAX.checked_shr(64 - bits).unwrap_or(0)), random)
}

impl Sampler<'_> {
    fn length(&mut self, span: Span) -> i64 {
        let (random, last) = (&mut *self.random, span.last());
        let offset = match self.scale {
            Scale::Extreme(_) if self.failures == 0 => last,
            // The limits clash, as in n * m <= 10^5, or the largest has the wrong parity.
            Scale::Extreme(_) => match random.below(4) {
                0 => last,
                1 => last - up_to(last.min(3), random),
                2 => up_to(last.min(1), random),
                _ => any_magnitude(last, random),
            },
            Scale::Within(reach) => {
                // Some lengths go further, so that small graphs can be dense.
                let reach =
                    if reach <= 12 && one_in(6, random) { reach * reach / 2 + 1 } else { reach };
                let reach =
                    if self.failures > RETRIES / 2 { any_magnitude(last, random) } else { reach };
                let [first, second] = [(); 2].map(|()| up_to(last.min(reach), random));
                first.max(second)
            }
        };
        span.low.wrapping_add_unsigned(offset)
    }

    /// The distribution and pattern of an extreme that is planned.
    fn planned_extreme(&self) -> Option<(Distribution, Pattern)> {
        let Scale::Extreme(index) = self.scale else { return None };
        distribution::EXTREMES.get(index as usize).copied().filter(|_| self.failures == 0)
    }

    fn distribution(&mut self, step: &Step) -> Distribution {
        if self.failures > 0 && !self.open.is_empty() {
            return if one_in(2, self.random) {
                Distribution::Uniform
            } else {
                Distribution::any(self.random)
            };
        }
        let chosen = self
            .planned_extreme()
            .map(|(distribution, _)| distribution)
            .or(self.distributions[step.id]);
        let fresh =
            || if one_in(3, self.random) { Distribution::any(self.random) } else { self.common };
        *self.distributions[step.id].insert(chosen.unwrap_or_else(fresh))
    }

    fn sequence(&mut self, sequence: &Sequence, distribution: Distribution) -> Vec<i64> {
        let pattern = self
            .planned_extreme()
            .map_or_else(|| Pattern::any(sequence.cells(), self.random), |(_, pattern)| pattern);
        let value = |_| distribution.value(sequence.span, &self.earlier, self.random);
        let mut values: Vec<i64> = (0..sequence.cells()).map(value).collect();
        pattern.impose(sequence, &mut values, self.random);
        values
    }

    fn unsteered(
        &mut self,
        choice: &Choice,
        distribution: Distribution,
        effort: &mut Effort,
        out: &mut Vec<i64>,
    ) -> Result<(), Halt> {
        match choice.domain {
            Domain::Number(span) if choice.is_length => out.push(self.length(span)),
            // A mix of queries is what makes them matter.
            Domain::Number(span)
                if matches!(choice.draw.notation, Notation::Implied) && !one_in(3, self.random) =>
            {
                out.push(span.uniform(self.random));
            }
            Domain::Number(span) => out.push(distribution.value(span, &self.earlier, self.random)),
            Domain::Sequence(sequence) => *out = self.sequence(&sequence, distribution),
            Domain::Edges(edges) => {
                effort.spend(10 * (edges.count + edges.vertices) as u64)?;
                let shape =
                    if let Scale::Extreme(index) = self.scale { index } else { self.random.word() };
                for (from, to) in graphs::ends(&edges, shape, self.random) {
                    out.extend([
                        from as i64,
                        to as i64,
                        distribution.value(edges.weights, &[], self.random),
                    ]);
                }
            }
        }
        Ok(())
    }
}

impl<'a> Chooser<'a> for Sampler<'_> {
    fn choose(
        &mut self,
        choice: &Choice<'a>,
        effort: &mut Effort,
        out: &mut Vec<i64>,
    ) -> Result<(), Halt> {
        if let Domain::Sequence(sequence) = choice.domain {
            effort.foresee(sequence.cells() as u64)?;
        }
        let distribution = self.distribution(choice.step);
        let is_steered = self.steered(choice, distribution, effort, out)?;
        if !is_steered {
            self.unsteered(choice, distribution, effort, out)?;
        }
        if let Some(echo) = &mut self.echo {
            echo.apply(choice, is_steered, out, self.random);
        }
        if !choice.is_length
            && !matches!(choice.domain, Domain::Edges(_))
            && self.earlier.len() < 64
        {
            self.earlier.extend(out.iter().take(16));
        }
        Ok(())
    }

    fn enter(&mut self, step: &Step, row: usize, rows: usize) {
        let is_repeat = matches!(step.action, Action::Repeat(_));
        let mut block = if row > 0 { std::mem::take(&mut self.left) } else { Rows::default() };
        (block.step, block.is_repeat, block.row, block.rows) = (step.id, is_repeat, row, rows);
        if let Some(echo) = &mut self.echo {
            echo.begin_row(&mut block.starts, self.open.len(), self.random);
        }
        self.open.push(block);
    }

    fn keeps_row(&mut self, values: &Values) -> bool {
        self.open.last_mut().is_none_or(|rows| rows.accept(&self.hints.for_rows, values))
    }

    fn leave(&mut self) {
        (self.left, self.failures) = (self.open.pop().unwrap_or_default(), 0);
        self.echo.iter_mut().for_each(|echo| echo.end_row(self.open.len()));
    }

    fn retry(&mut self, failures: u32) -> bool {
        self.failures = failures;
        if failures == RETRIES {
            // The block is given up, and is never left in the usual way.
            self.open.pop();
            return false;
        }
        if let Some(echo) = &mut self.echo {
            echo.restart_row(
                self.open.last().and_then(|rows| rows.starts.last().copied()).unwrap_or(0),
            );
        }
        if self.open.is_empty() {
            self.distributions.fill(None);
            self.common = Distribution::any(self.random);
            self.earlier.clear();
        }
        true
    }
}
