//! Counting by a statistic.

use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::{Having, Selection, count};
use crate::cover::unknown_statistic;
use crate::families::describe::{self, Describe, Measure, Request};
use crate::search::{Histogram, Rule, Run, Stop};

/// Each value in words, with its exact count.
pub(super) type Rows = Vec<(String, BigUint)>;

pub(super) fn count_by(family: &dyn super::Erased, what: &str, run: &Run) -> Result<Rows, Stop> {
    if run.wants_a_checkpoint() {
        return Err(Stop::Refused("a count by a statistic keeps no checkpoint".into()));
    }
    // A value whose count is a multiple of the modulus still occurs, which only the exact count shows.
    let exact = &run.exactly();
    let mut rows = exact.joined(|| family.name().text(what), |run| family.rows(what, run))?;
    if run.must_verify() {
        let total = rows.iter().map(|(_, count)| count).sum();
        exact.confirm(&total, &count::whole(family, exact)?, "a plain count of all the values")?;
    }
    let run = run.counting();
    rows.iter_mut().for_each(|(_, count)| *count = run.reduced(std::mem::take(count)));
    Ok(rows)
}

pub(super) fn count_by_having(
    family: &dyn super::Erased,
    what: &str,
    having: &Having,
    run: &Run,
) -> Result<Rows, Stop> {
    if run.counting().modulus().is_some() {
        return Err(Stop::Refused(
            "rows are kept by their exact counts, so there can be no modulus".into(),
        ));
    }
    let mut rows = count_by(family, what, run)?;
    let values = rows.len();
    rows.retain(|(_, count)| having.keeps(count));
    if rows.is_empty() && values > 0 {
        run.meter().remark(format!("none of the {values} values has such a count"));
    }
    Ok(rows)
}

pub(super) fn rows<F: Describe>(family: &F, what: &str, run: &Run) -> Result<Rows, Stop> {
    let mut histogram = Histogram::new();
    match family.measure() {
        Measure::Priced(size) if what == "size" => {
            histogram.insert(size.into(), count::unchecked(family, run)?);
        }
        Measure::Options | Measure::Priced(_) => {
            let (mut rows, nothing) = (Vec::new(), &mut |_: &F::Answer| ControlFlow::Break(()));
            describe::perform(family, Request::CountBy(what, &mut rows), run, nothing)?;
            return Ok(rows);
        }
        _ if !["size", "cost"].contains(&what) => {
            return Err(unknown_statistic(what, "size or cost", ["size", "cost"].into_iter()));
        }
        Measure::Fixed(size) => _ = histogram.insert(size.into(), count::unchecked(family, run)?),
        Measure::Each(size) => Selection::all().visit(family, run, &mut |answer| {
            *histogram.entry(size(family, answer).into()).or_default() += 1u32;
            ControlFlow::Continue(())
        })?,
        Measure::Graded(graded) => {
            histogram.extend(graded.sizes().map(Into::into).zip(graded.counts(run)?))
        }
    }
    Ok(Rule::WHOLE.rows(histogram))
}
