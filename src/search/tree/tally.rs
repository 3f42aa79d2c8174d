//! Counting a tree's answers by their scores.

use std::ops::ControlFlow;

use rustc_hash::FxHashMap;

use super::ranks::share_among_ranks;
use super::{Cursor, Start, Task, Walk};
use crate::search::run::{Fingerprint, Slot};
use crate::search::{Histogram, Run, Scores, Stop, go_on, histogram_bytes};

/// Each choice has a score.
pub(crate) fn tally<W: Walk<Choice = u32>>(
    walk: &W,
    scores: &Scores,
    run: &Run,
) -> Result<Histogram, Stop> {
    type Counts = FxHashMap<Vec<u64>, u64>;
    let slice = |cursor: &mut Cursor<W::Tree>, task: &mut Task| {
        let (mut counts, mut score) = (Counts::default(), vec![0; scores.rule.words()]);
        let tally = cursor.slice(task, run, &mut |tree: &W::Tree| {
            scores.total(W::chosen(tree), &mut score);
            match counts.get_mut(&score) {
                Some(count) => *count += 1,
                None => _ = counts.insert(score.clone(), 1),
            }
            ControlFlow::Continue(())
        });
        (tally, (tally.answers > 0).then_some(counts))
    };
    run.divided(
        || Fingerprint::new("tally"),
        || {
            let (mut histogram, mut memory, mut claimed) =
                (Histogram::new(), run.reserve(0)?, Ok(()));
            let mut add = |counts: Counts| {
                for (score, count) in counts {
                    *histogram.entry(scores.rule.score(&score)).or_default() += count;
                }
                claimed = memory.resize(histogram_bytes(&histogram));
                go_on(claimed.is_ok())
            };
            let start = Start::at_the_root().on_the_first_rank(run);
            share_among_ranks(walk, start, &Slot::none(run), run, &slice, &mut add)?;
            claimed.and_then(|()| run.sum_histograms(histogram))
        },
    )
}
