//! What a [`Problem`]'s count and list would cost: a trial of each, and probes of the rest.

use std::ops::ControlFlow;
use std::time::Duration;

use super::{Problem, ProblemTree, Search};
use crate::search::estimate::{COUNT_SHARE, LIST_SHARE, Method, PROBE_SHARE, Prober, Trial};
use crate::search::{Estimate, Run, Stop};

pub(super) fn estimate<P>(problem: &P, run: &Run, time: Duration) -> Result<Estimate, Stop>
where
    P: Problem<Choice: Send> + Clone + Send,
{
    let run = &run.declining_to_save();
    let count = Trial::of(run, time.mul_f64(COUNT_SHARE), |run| problem.count(run))?;
    let mut estimate = Estimate::after(&count, run);
    if count.result.is_none() {
        let (mut tree, time) = (ProblemTree::new(problem.clone()), time.mul_f64(PROBE_SHARE));
        let size = Prober::new(run, Method::Population, 0).probe(&mut tree, time)?;
        estimate.learn(&count, size, 1.0);
    }
    let visit = |run: &Run| problem.visit(run, |_, _| ControlFlow::Continue(()));
    let list = Trial::of(run, time.mul_f64(LIST_SHARE), visit)?;
    let paced = list.result.is_none().then(|| list.seconds_until(|at| at.nodes, &estimate.nodes));
    estimate.list_seconds = paced.flatten().unwrap_or(list.seconds());
    Ok(estimate)
}
