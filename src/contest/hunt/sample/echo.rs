//! Rows that repeat earlier rows, exactly or nearly: equal keys, a query asked twice, strings with
//! a long common start. Independent draws from wide ranges never give these.

use super::{below, one_in};
use crate::contest::hunt::parsed::contains;
use crate::families::inputs::domain::{Domain, Span};
use crate::families::inputs::walk::Choice;
use crate::search::Random;

pub(super) struct Echo {
    /// Of a hundred rows, those that are copies.
    share: u64,
    /// Whether copies are changed a little.
    is_near: bool,
    /// Each draw so far: its step's id, and its values.
    draws: Vec<(usize, Vec<i64>)>,
    /// The draw that the next one copies, and the depth of the row that is a copy.
    source: Option<(usize, usize)>,
}

impl Echo {
    pub fn any(random: &mut Random) -> Self {
        let share = [20, 50, 90, 100][below(4, random)];
        Self { share, is_near: !one_in(3, random), draws: Vec::new(), source: None }
    }

    /// A row begins, after those that began at `starts`.
    pub fn begin_row(&mut self, starts: &mut Vec<usize>, depth: usize, random: &mut Random) {
        if let Some(&previous) = starts.last()
            && self.source.is_none()
            && random.below(100) < self.share
        {
            let any = starts[below(starts.len(), random)];
            self.source = Some((if one_in(2, random) { previous } else { any }, depth));
        }
        starts.push(self.draws.len());
    }

    pub fn end_row(&mut self, depth: usize) {
        self.source = self.source.filter(|&(_, copied)| copied < depth);
    }

    /// A row starts again, with no copying; what it drew so far is of no use.
    pub fn restart_row(&mut self, start: usize) {
        self.source = None;
        self.draws.truncate(start);
    }

    /// Replaces fresh values by those of the row being copied, if they fit and are not `fixed`.
    pub fn apply(
        &mut self,
        choice: &Choice,
        fixed: bool,
        values: &mut Vec<i64>,
        random: &mut Random,
    ) {
        if let Some((source, _)) = &mut self.source
            && let Some((_, old)) = self.draws.get(*source).filter(|(id, _)| *id == choice.step.id)
        {
            *source += 1;
            let mut copy = values.clone();
            copy.iter_mut().zip(old).for_each(|(value, old)| *value = *old);
            if self.is_near && !copy.is_empty() && one_in(3, random) {
                let last = copy.len() - 1;
                let at = if one_in(2, random) { last } else { below(copy.len(), random) };
                let step = if one_in(2, random) { 1 } else { -1 };
                let nudged = |span: Span| span.clamp(copy[at].saturating_add(step));
                copy[at] = match choice.domain {
                    Domain::Number(span) if !one_in(3, random) => nudged(span),
                    Domain::Sequence(sequence) => nudged(sequence.span),
                    _ => values[at],
                };
            }
            if !fixed && contains(&choice.domain, &copy) {
                *values = copy;
            }
        }
        self.draws.push((choice.step.id, values.clone()));
    }
}
