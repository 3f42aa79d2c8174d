//! The pruned walk: routes grown a vertex at a time, on the tree driver.
//!
//! `course` puts every shape of route in one form. A `walker` keeps only the vertices that its route
//! can still use, so many nodes have the same future, and the driver searches below one of them.
//! `best` is branch and bound on the same tree.

mod best;
mod course;
#[cfg(test)]
mod tests;
mod trials;
mod walker;

use course::Course;
use num_bigint::BigUint;
pub(super) use trials::{Trials, nodes};
use walker::Walker;

use super::model::{Rules, Shape};
use crate::families::Job;
use crate::search::run::{Fingerprint, Part, Threshold};
use crate::search::tree::{self, Keyed, Start, Table, Task};
use crate::search::{Histogram, Podium, Rule, Run, Stop, go_on, histogram_bytes};

/// Up to this many routes are listed to tally their sizes. More are counted once for each size.
const FEW_ROUTES: Threshold<u32> = Threshold { full: 1 << 16, miniature: 4 };

/// Does any job.
pub(super) fn describe(rules: &Rules, job: Job<[u32]>) -> Result<(), Stop> {
    let run = job.run;
    if let Some(what) = job.statistic() {
        job.give_rows(rows(rules, what, run)?);
        return Ok(());
    }
    let job = job.counted_by(|shard| {
        let whole = || Ok(Part::new(count(rules, run)?, "walk"));
        shard.is_none().then(whole).transpose()
    })?;
    if job.is_done() {
        return Ok(());
    }
    let course = Course::new(rules, false, run)?;
    let Some(goal) = job.wanted_best() else {
        return job.keyed_tree(&&course, Walker::lookup, &course.table(run)?);
    };
    let costs = rules.costs()?;
    let mut podium = Podium::new(goal, costs.decimals, run)?;
    let outcome = best::search(&course, &costs, goal, &mut podium, run);
    job.give_best(podium, outcome)
}

pub(super) fn count(rules: &Rules, run: &Run) -> Result<BigUint, Stop> {
    let course = Course::new(rules, is_twice(rules), run)?;
    Ok(count_in(&course, &course.table(run)?, u64::MAX, run)?.expect("it never gives up"))
}

/// Whether the run's checkpoint holds a part of this count.
pub(super) fn has_begun(rules: &Rules, run: &Run) -> bool {
    run.has_begun(|| name(rules))
}

fn name(rules: &Rules) -> Fingerprint {
    rules.fingerprint().text("walk")
}

/// Walked from both ends, paths have the same futures wherever they began.
fn is_twice(rules: &Rules) -> bool {
    rules.shape == Shape::Path { from: None, to: None } && !rules.graph.is_directed()
}

/// The exact count, or `None` after about `patience` nanoseconds, reckoned from steps.
fn count_in(
    course: &Course,
    table: &Table<Vec<u64>>,
    patience: u64,
    run: &Run,
) -> Result<Option<BigUint>, Stop> {
    let keyed = Keyed::new(&course, &Walker::lookup, table, run);
    let count =
        tree::count_within(&keyed, Start::at_the_root(), patience, || name(course.rules), run)?;
    Ok(count.map(|count| count >> u8::from(is_twice(course.rules))))
}

/// The count by a statistic.
fn rows(rules: &Rules, what: &str, run: &Run) -> Result<Vec<(String, BigUint)>, Stop> {
    let (scores, mut histogram) = (rules.scores(what)?, Histogram::new());
    let mut left = if scores.is_size() { count(rules, run)? } else { BigUint::ZERO };
    if left > FEW_ROUTES.at(run.scale()).into() {
        let _memory =
            run.reserve_for_problem(8 * rules.graph.dart_count() + 64 * rules.graph.len())?;
        let mut exact = rules.clone();
        for length in rules.lengths.clone() {
            exact.lengths = length..=length;
            let is_last = length == *rules.lengths.end() || left == BigUint::ZERO;
            let routes = if is_last { left.clone() } else { count(&exact, run)? };
            left -= &routes;
            histogram.insert(length.into(), routes);
            if is_last {
                break;
            }
        }
    } else {
        let (course, mut memory) = (Course::new(rules, false, run)?, run.reserve(0)?);
        let (table, mut claimed) = (course.table(run)?, Ok(()));
        let course = &course;
        let keyed = Keyed::new(&course, &Walker::lookup, &table, run);
        tree::list(&keyed, vec![Task::whole_tree()], run, &mut |route| {
            *histogram.entry(scores.total(rules.steps(route)).into()).or_default() += 1u32;
            claimed = memory.resize(histogram_bytes(&histogram));
            go_on(claimed.is_ok())
        })?;
        claimed?;
    }
    Ok(Rule::Sum { decimals: scores.decimals }.rows(histogram))
}
