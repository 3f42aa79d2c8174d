//! Exactly uniform answers of a tree: count them, draw ranks, and fetch the answers of those ranks.
//!
//! An answer's rank is its place in depth-first order, so the draws do not depend on the threads.
//! The count leaves a bounded number of bookmarks, and a fetch walks only from the nearest.

use std::ops::ControlFlow;

use rayon::prelude::*;

use super::{Counting, Cursor, Level, Observer, Start, Tally, Task, Tree, Walk, share};
use crate::search::run::Threshold;
use crate::search::{Random, Rows, Run, Stop, Visit, go_on};

/// The levels that all bookmarks may hold together.
const BOOKMARK_LEVELS: Threshold<usize> = Threshold { full: 1 << 16, miniature: 40 };

/// The rest of the tree from some point, and the number of answers before it.
struct Bookmark {
    rank: u64,
    rest: Task,
}

/// Visits `draws` answers, of which it fetches `batch` at a time.
pub(crate) fn sample<W: Walk>(
    walk: &W,
    draws: u64,
    batch: u64,
    random: &mut Random,
    run: &Run,
    visit: Visit<[W::Choice]>,
) -> Result<(), Stop> {
    let (total, bookmarks) = count_with_bookmarks(walk, run)?;
    let mut left = if total == 0 { 0 } else { draws };
    while left > 0 {
        let drawn: Vec<u64> = (0..left.min(batch)).map(|_| W::draw(random, total)).collect();
        left -= drawn.len() as u64;
        let mut ranks = drawn.clone();
        ranks.sort_unstable();
        ranks.dedup();
        let fetched = fetch_all(walk, &bookmarks, &ranks, run)?;
        let answers: Vec<&[W::Choice]> = fetched.iter().flat_map(Rows::iter).collect();
        let answer = |rank: &u64| answers[ranks.partition_point(|other| other < rank)];
        if drawn.iter().map(answer).try_for_each(&mut *visit).is_break() {
            break;
        }
    }
    Ok(())
}

fn count_with_bookmarks<W: Walk>(walk: &W, run: &Run) -> Result<(u64, Vec<Bookmark>), Stop> {
    let slice = |cursor: &mut Cursor<W::Tree>, task: &mut Task| {
        let rest = task.to_the_end();
        let tally = cursor.slice(task, run, &mut Counting);
        (tally, (tally.answers > 0).then_some((rest, tally.answers)))
    };
    let (mut rank, mut bookmarks) = (0, Vec::new());
    // Every `spacing`th slice with answers is marked; the spacing doubles when room runs out.
    let (mut slices, mut spacing, mut levels) = (0u64, 1, 0);
    let mark = &mut |(rest, answers): (Task, u64)| {
        if slices.is_multiple_of(spacing) {
            levels += rest.levels.len();
            bookmarks.push(Bookmark { rank, rest });
        }
        if levels > BOOKMARK_LEVELS.at(run.scale()) && bookmarks.len() > 1 {
            bookmarks = std::mem::take(&mut bookmarks).into_iter().step_by(2).collect();
            levels = bookmarks.iter().map(|bookmark| bookmark.rest.levels.len()).sum();
            spacing = u64::saturating_mul(spacing, 2);
        }
        slices += 1;
        rank += answers;
        ControlFlow::Continue(())
    };
    share(walk, Start::at_the_root(), None, run, &slice, mark)?;
    Ok((rank, bookmarks))
}

/// The answers of `ranks`, which increase, in a few lists.
fn fetch_all<W: Walk>(
    walk: &W,
    marks: &[Bookmark],
    ranks: &[u64],
    run: &Run,
) -> Result<Vec<Rows<W::Choice>>, Stop> {
    let nearest = |rank: u64| marks.partition_point(|mark| mark.rank <= rank) - 1;
    let groups: Vec<&[u64]> = ranks.chunk_by(|&a, &b| nearest(a) == nearest(b)).collect();
    let fetch = |(tree, groups): (W::Tree, &[&[u64]])| {
        let mut fetcher = Fetcher::<W> { rank: 0, ranks: &[], answers: Rows::new() };
        let mut cursor = Cursor::new(tree);
        for &ranks in groups {
            let Bookmark { rank, rest } = &marks[nearest(ranks[0])];
            let mut rest = rest.clone();
            (fetcher.rank, fetcher.ranks) = (*rank, ranks);
            while !fetcher.ranks.is_empty() {
                if rest.is_done() {
                    return Err(Stop::Refused("a second walk met fewer answers".into()));
                }
                cursor.slice_alone(&mut rest, run, &mut fetcher)?;
            }
        }
        Ok(fetcher.answers)
    };
    let memory = run.reserve(walk.tree_bytes() * run.thread_count() as u64);
    if groups.len() <= 4 || run.thread_count() == 1 || memory.is_err() {
        return Ok(vec![fetch((walk.tree(), &groups))?]);
    }
    let shares = groups.chunks(groups.len().div_ceil(run.thread_count()));
    let shares: Vec<_> = shares.map(|groups| (walk.tree(), groups)).collect();
    run.in_parallel(|| shares.into_par_iter().map(fetch).collect())?
}

struct Fetcher<'a, W: Walk> {
    /// The rank of the next answer, and the ranks still wanted.
    rank: u64,
    ranks: &'a [u64],
    answers: Rows<W::Choice>,
}

impl<W: Walk> Observer<W::Tree> for Fetcher<'_, W> {
    fn answer(&mut self, tree: &W::Tree) -> ControlFlow<()> {
        if self.ranks[0] == self.rank {
            self.answers.push(W::chosen(tree));
            self.ranks = &self.ranks[1..];
        }
        self.rank += 1;
        go_on(!self.ranks.is_empty())
    }

    fn dive(&mut self, tree: &mut W::Tree, levels: &mut Vec<Level>) -> Option<Tally> {
        tree.dive(self.ranks[0] - self.rank, levels).inspect(|passed| self.rank += passed.answers)
    }
}
