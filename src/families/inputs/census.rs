//! Counts and samples of the specs that formulas do not cover: every run is made, and each
//! different text is kept.

use super::COUNTING_STEPS;
use super::effort::Halt;
use super::smallest::{Odometer, SEEN_BYTES, Seen};
use super::spec::Spec;
use super::walk::Walker;
use crate::search::{Run, Stop};

/// Does `work` with every input, in the order of their text.
pub(super) fn with_all<T>(
    spec: &Spec,
    run: &Run,
    work: impl FnOnce(&[Box<str>]) -> T,
) -> Result<T, Stop> {
    let bytes = SEEN_BYTES.min(run.memory_left() / 2);
    let _claim = run.reserve(bytes)?;
    let (mut walker, mut seen) = (Walker::new(spec, run), Seen::new(bytes));
    walker.effort.allow(COUNTING_STEPS);
    let mut odometer = Odometer::default();
    loop {
        match walker.write(&spec.steps, &mut odometer).and_then(|()| seen.insert(&walker.text)) {
            Ok(_) | Err(Halt::DeadEnd) => {}
            Err(halt) => return Err(walker.explain(halt, || too_many(spec))),
        }
        if !odometer.turn() {
            break;
        }
    }
    let mut all = Vec::from_iter(seen.texts);
    all.sort_unstable();
    if all.is_empty() {
        run.meter().remark(walker.no_input(true).to_string());
    }
    Ok(work(&all))
}

pub(super) fn too_many(spec: &Spec) -> Stop {
    let cause = "with this, inputs must be made and compared one by one, and they are too many; \
                 narrow the ranges, as with --max 5 or --max n=5";
    Stop::Limit(format!("{:#}", spec.error(&spec.beyond_formulas.clone().unwrap_or(0..0), cause)))
}
