//! The verbs that are one plain walk: the iterator, `find` and `count`.

use super::Found;
use crate::search::walk::{Halt, Verdict, pause_at_answers, share_out};
use crate::search::{Problem, Run, Stop, Walk};

pub(super) fn answers<P: Problem + Clone>(
    problem: P,
    run: Run,
) -> impl Iterator<Item = Result<Found<P>, Stop>> {
    let mut walk = Walk::new(problem);
    until_stopped(move || {
        run.spend(0)?;
        Ok(walk.next_answer(&run)?.then(|| Found::at(&walk)))
    })
}

/// What `next` gives, up to its first `None` and including its first `Stop`.
pub(super) fn until_stopped<T>(
    next: impl FnMut() -> Result<Option<T>, Stop>,
) -> impl Iterator<Item = Result<T, Stop>> {
    let mut source = Some(next);
    std::iter::from_fn(move || {
        let item = source.as_mut()?().transpose();
        if !matches!(item, Some(Ok(_))) {
            source = None;
        }
        item
    })
}

pub(super) fn find<P>(problem: P, run: &Run) -> Result<Option<Found<P>>, Stop>
where
    P: Problem<Choice: Send> + Clone + Send,
{
    let step = |walk: &mut Walk<P>, _: &_, found: &mut _| {
        let halt = walk.resume(run, pause_at_answers)?;
        if halt == Halt::Paused {
            *found = Some(Found::at(walk));
            walk.settle(run);
        }
        Ok(halt)
    };
    Ok(share_out(problem, run, |_| None, step)?.pop().flatten())
}

/// The answers in each part of the walk, in order, beside what `mark` made of the part's start.
pub(super) fn count_parts<P, M: Send>(
    problem: P,
    run: &Run,
    mark: impl Fn(&Walk<P>) -> M + Sync,
) -> Result<Vec<(M, u128)>, Stop>
where
    P: Problem<Choice: Send> + Clone + Send,
{
    let step = |walk: &mut Walk<P>, _: &_, (_, count): &mut (M, u128)| {
        let mut answers = 0;
        let halt = walk.resume(run, |node| {
            if node.is_answer() {
                answers += 1;
            }
            Verdict::Expand
        });
        run.meter().add_answers(answers);
        *count += u128::from(answers);
        halt
    };
    share_out(problem, run, |walk| (mark(walk), 0), step)
}
