//! Integer sequences whose range sums have given signs.
//!
//! A range sum is the difference of two prefix sums, so the signs put the prefix sums in order
//! (`table`). With the range of the values that makes a system of bounds on differences
//! (`bounds`), which is solved (`walk`) without backtracking. `count` counts it and `gaps` samples
//! it, both by a `climb`; `wide` and `guess` do so where the range is wide.

mod bounds;
mod climb;
mod count;
mod gaps;
mod guess;
mod table;
#[cfg(test)]
mod tests;
mod tree;
mod walk;
mod wide;

use std::ops::{ControlFlow, RangeInclusive};

use num_bigint::BigUint;

use super::digits::push_decimal;
use super::{Answer, Solver, Visit};
use crate::search::run::{Fingerprint, Part, Shard, Threshold};
use crate::search::{Order, Random, Run, Stop, Tree};
use crate::text::{InputError, Source};
use bounds::{Bounds, Range};
use gaps::Gaps;
use table::Table;

/// The largest magnitude of a value, so that twice any sum fits 64 bits.
const MAX_VALUE: i64 = 1_000_000_000_000_000;

/// A count with no more levels is too short to divide.
const FEW_LEVELS: usize = 8;

/// Walking past this many answers is quicker than counting a way past them.
const SHORT_SKIP: Threshold<u32> = Threshold { full: 1 << 20, miniature: 1 };

/// The integer sequences whose range sums have given signs, in lexicographic order.
///
/// ```
/// use wantam::families::{Family, signs::Signs};
/// use wantam::{search::Run, text::Source};
///
/// let signs = Signs::read(&Source::new("signs", "-+0++++--+"))?.range(-3..=3)?;
/// assert_eq!(signs.find(&Run::new())?.as_deref(), Some("-1 3 -2 1\n"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Signs {
    table: Table,
    range: Range,
}

impl Signs {
    /// Reads the upper triangle of `+`, `-` and `0`, row by row. Values lie in `-10..=10`.
    pub fn read(source: &Source) -> Result<Self, InputError> {
        Ok(Self { table: Table::read(source)?, range: Range { low: -10, high: 10 } })
    }

    /// Lets the values lie in `range` instead.
    pub fn range(self, range: RangeInclusive<i64>) -> Result<Self, InputError> {
        let (low, high) = range.into_inner();
        if low > high {
            return Err(InputError::new(format!("the range {low}..{high} is empty")));
        }
        if low < -MAX_VALUE || high > MAX_VALUE {
            let cause = format!("the range {low}..{high} is past the limit of ±10^15");
            return Err(InputError::new(cause));
        }
        Ok(Self { range: Range { low, high }, ..self })
    }

    /// Whether `values` is one of the answers.
    pub fn accepts(&self, values: &[i64]) -> bool {
        values.len() == self.table.length()
            && values.iter().all(|&value| self.range.contains(value))
            && (0..values.len()).all(|last| self.table.broken_sum(&values[..=last]).is_none())
    }

    /// The bounds on the prefix sums, or `None`, with the reason remarked, if nothing meets them.
    fn bounds(&self, run: &Run) -> Option<Bounds> {
        let solvable = self.table.levels().and_then(|levels| {
            Bounds::new(&levels, vec![self.range; self.table.length()]).map_err(|cramped| {
                let names: Vec<String> = cramped.iter().map(|at| format!("x{}", at + 1)).collect();
                let which = if names.len() > 1 { "one of " } else { "" };
                let Range { low, high } = self.range;
                format!("the signs force {which}{} outside {low}..{high}", names.join(", "))
            })
        });
        solvable.map_err(|reason| run.meter().remark(reason)).ok()
    }
}

impl Solver for Signs {
    fn count_answers(&self, run: &Run) -> Result<BigUint, Stop> {
        let Some(bounds) = self.bounds(run) else { return Ok(BigUint::ZERO) };
        let count = count_within(&bounds, self.range, run)?;
        if run.is_verifying() {
            // Negating every value turns the levels upside down, so the climb meets other states.
            let top = bounds.level_count() - 1;
            let levels: Vec<usize> = bounds.levels().iter().map(|level| top - level).collect();
            let range = Range { low: -self.range.high, high: -self.range.low };
            let again = match Bounds::new(&levels, vec![range; self.table.length()]) {
                Ok(negated) => count_within(&negated, range, run)?,
                Err(_) => BigUint::ZERO,
            };
            run.confirm(&count, &again, "the count of the negated sequences")?;
        }
        Ok(count)
    }

    fn count_shard(&self, run: &Run, shard: Shard) -> Result<Part, Stop> {
        let Some(bounds) = self.bounds(run) else { return Ok(Part::new(BigUint::ZERO, "nothing")) };
        if bounds.level_count() <= FEW_LEVELS {
            return Ok(Part::even_share(shard, &count_within(&bounds, self.range, run)?));
        }
        let whole = || Part::left_to_the_first(shard, run, || count::count(&bounds, run));
        wide::extrapolate(bounds.levels(), self.range, shard, run)?.map_or_else(whole, Ok)
    }

    fn find_answer(&self, run: &Run, visit: Visit) -> Result<(), Stop> {
        if let Some(bounds) = self.bounds(run) {
            let _ = visit(&Sequence(&bounds.least()));
        }
        Ok(())
    }

    fn list_answers(&self, run: &Run, visit: Visit) -> Result<(), Stop> {
        self.list_from(run, &BigUint::ZERO, visit)
    }

    fn list_from(&self, run: &Run, skip: &BigUint, visit: Visit) -> Result<(), Stop> {
        let Some(bounds) = self.bounds(run) else { return Ok(()) };
        let (start, mut skip) = match u32::try_from(skip) {
            Ok(skip) if skip <= SHORT_SKIP.at(run.scale()) => (bounds.least(), skip),
            _ if *skip >= self.count_answers(run)? => return Ok(()),
            _ => (walk::unrank(&bounds, skip.clone(), run)?, 0),
        };
        walk::from(&bounds, start, run, &mut |values| {
            if skip == 0 {
                return visit(&Sequence(values));
            }
            skip -= 1;
            ControlFlow::Continue(())
        })
    }

    fn sample_answers(
        &self,
        run: &Run,
        draws: u64,
        random: &mut Random,
        visit: Visit,
    ) -> Result<(), Stop> {
        let Some(bounds) = self.bounds(run) else { return Ok(()) };
        let mut guesser = guess::Guesser::new(&bounds, self.range, run)?;
        let mut gaps = None;
        for _ in 0..draws {
            run.spend(1)?;
            let guessed = guesser.as_ref().map(|guesser| guesser.draw(random, run)).transpose()?;
            let values = match (guessed.flatten(), &mut gaps) {
                (Some(values), _) => values,
                (None, Some(gaps)) => bounds.values(&Gaps::draw(gaps, random)),
                (None, unbuilt) => {
                    guesser = None;
                    bounds.values(&unbuilt.insert(Gaps::new(&bounds, run)?).draw(random))
                }
            };
            if visit(&Sequence(&values)).is_break() {
                break;
            }
        }
        Ok(())
    }

    fn fingerprint(&self) -> Fingerprint {
        let range = [self.range.low, self.range.high].map(i64::cast_unsigned);
        Fingerprint::new("signs")
            .numbers(range)
            .numbers(self.table.signs().map(|sign| (sign as i8 + 1) as u64))
    }

    fn tree(&self, order: Order) -> Option<Box<dyn Tree + '_>> {
        (order == Order::Canonical).then(|| Box::new(tree::ValueTree::new(self)) as _)
    }
}

fn count_within(bounds: &Bounds, range: Range, run: &Run) -> Result<BigUint, Stop> {
    let whole = wide::extrapolate(bounds.levels(), range, Shard::WHOLE, run)?;
    whole.map_or_else(|| count::count(bounds, run), |whole| Ok(whole.count))
}

struct Sequence<'a>(&'a [i64]);

impl Answer for Sequence<'_> {
    fn write_text(&self, out: &mut Vec<u8>) {
        for (at, &value) in self.0.iter().enumerate() {
            if at > 0 {
                out.push(b' ');
            }
            if value < 0 {
                out.push(b'-');
            }
            push_decimal(out, value.unsigned_abs());
        }
        out.push(b'\n');
    }

    fn json(&self) -> String {
        serde_json::json!({ "values": self.0 }).to_string()
    }
}
