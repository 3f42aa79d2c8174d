//! The textbook search: each value in turn takes whatever gives the sums that end there their signs.

use std::cmp::Ordering;

use super::Signs;
use super::bounds::Range;
use crate::search::{Picture, Tree};

pub(super) struct ValueTree<'a> {
    signs: &'a Signs,
    values: Vec<i64>,
}

/// A bound on the next value, and the start of the sum that sets it, unless the range does.
type Bound = (i64, Option<usize>);

impl<'a> ValueTree<'a> {
    pub fn new(signs: &'a Signs) -> Self {
        Self { signs, values: Vec::new() }
    }

    /// The least and the greatest that the next value may be.
    fn window(&self) -> (Bound, Bound) {
        let Range { low, high } = self.signs.range;
        let (mut low, mut high, mut sum) = ((low, None), (high, None), 0);
        for from in (0..=self.values.len()).rev() {
            sum += self.values.get(from).unwrap_or(&0);
            let sign = self.signs.table.compare(self.values.len() + 1, from);
            let nearest = sign as i64 - sum;
            if sign != Ordering::Less && nearest > low.0 {
                low = (nearest, Some(from));
            }
            if sign != Ordering::Greater && nearest < high.0 {
                high = (nearest, Some(from));
            }
        }
        (low, high)
    }
}

impl Tree for ValueTree<'_> {
    fn branches(&mut self) -> usize {
        if self.is_answer() {
            return 0;
        }
        let (low, high) = self.window();
        usize::try_from((high.0 - low.0 + 1).max(0)).unwrap_or(usize::MAX)
    }

    fn descend(&mut self, branch: usize) {
        let (low, _) = self.window();
        self.values.push(low.0 + branch as i64);
    }

    fn ascend(&mut self) {
        self.values.pop();
    }

    fn is_answer(&self) -> bool {
        self.values.len() == self.signs.table.length()
    }

    fn last_choice(&self) -> String {
        let last = self.values.last();
        last.map(|value| format!("x{} = {value}", self.values.len())).unwrap_or_default()
    }

    fn dead_end(&self) -> String {
        let ((low, high), next) = (self.window(), self.values.len() + 1);
        let [low_cause, high_cause] = [low.1, high.1].map(|from| {
            from.map_or_else(|| "the range".into(), |from| self.signs.table.describe(from, next))
        });
        format!(
            "{low_cause} needs x{next} ≥ {}, but {high_cause} needs x{next} ≤ {}",
            low.0, high.0
        )
    }

    /// The values over the table. The sign in row i and column j is that of xi+…+xj.
    fn full_picture(&self) -> Picture {
        const LONGEST: usize = 40;
        let (table, length) = (&self.signs.table, self.signs.table.length());
        if length > LONGEST {
            return self.picture();
        }
        let width = 1 + self.values.iter().map(|value| value.to_string().len()).fold(3, usize::max);
        let line = |head: String, cell: &dyn Fn(usize) -> String| {
            (0..length)
                .fold(format!("{head:<8}"), |line, at| line + &format!("{:>width$}", cell(at)))
        };
        let sign = |from: usize, to: usize| {
            if to < from {
                ""
            } else {
                ["-", "0", "+"][(table.compare(to + 1, from) as i8 + 1) as usize]
            }
        };
        let mut lines = vec![
            line(String::new(), &|at| format!("x{}", at + 1)),
            line("value".into(), &|at| {
                self.values.get(at).map_or_else(|| "_".into(), i64::to_string)
            }),
        ];
        lines.extend(
            (0..length)
                .map(|from| line(format!("from x{}", from + 1), &|to| sign(from, to).into())),
        );
        Picture::Text(lines.join("\n"))
    }

    fn picture(&self) -> Picture {
        let shown = |at| self.values.get(at).map_or_else(|| "_".into(), i64::to_string);
        Picture::Text((0..self.signs.table.length()).map(shown).collect::<Vec<_>>().join(" "))
    }
}
