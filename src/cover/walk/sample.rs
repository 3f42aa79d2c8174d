//! Exactly uniform answers from a walk: count them, draw ranks, and fetch the answers of those ranks.
//!
//! An answer's rank is its place in depth-first order, so the draws do not depend on the threads.
//! The count leaves a bounded number of bookmarks, and a fetch walks only from the nearest.

use std::ops::ControlFlow;

use rayon::prelude::*;

use super::Walk;
use super::cursor::{Counting, Cursor, Observer};
use super::share::{SLICE, Work, share};
use super::task::Task;
use crate::cover::Visit;
use crate::cover::rows::Rows;
use crate::search::{Random, Run, Stop};

/// The levels that all bookmarks may hold together.
const BOOKMARK_LEVELS: usize = if cfg!(test) { 40 } else { 1 << 16 };

/// The options that the answers fetched together may hold.
const BATCH_OPTIONS: usize = if cfg!(test) { 100 } else { 1 << 22 };

/// The rest of the tree from some point, and the number of answers before it.
struct Bookmark {
    rank: u64,
    rest: Task,
}

impl Walk {
    pub fn sample(
        &self,
        run: &Run,
        draws: u64,
        random: &mut Random,
        visit: Visit,
    ) -> Result<(), Stop> {
        let (total, bookmarks) = self.count_with_bookmarks(run)?;
        let batch = (BATCH_OPTIONS / (self.rules.longest_answer + 8)).max(1) as u64;
        let mut left = if total == 0 { 0 } else { draws };
        while left > 0 {
            let drawn: Vec<u64> = (0..left.min(batch)).map(|_| random.below(total)).collect();
            left -= drawn.len() as u64;
            let mut ranks = drawn.clone();
            ranks.sort_unstable();
            ranks.dedup();
            let answers = self.fetch_all(&bookmarks, &ranks, run)?;
            let answer = |rank: &u64| &answers[ranks.partition_point(|other| other < rank) as u32];
            if drawn.iter().map(answer).try_for_each(&mut *visit).is_break() {
                break;
            }
        }
        Ok(())
    }

    fn count_with_bookmarks(&self, run: &Run) -> Result<(u64, Vec<Bookmark>), Stop> {
        let slice = |cursor: &mut Cursor, task: &mut Task| {
            let rest = task.to_the_end();
            let tally = cursor.advance(task, SLICE, &mut Counting);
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
            if levels > BOOKMARK_LEVELS && bookmarks.len() > 1 {
                bookmarks = std::mem::take(&mut bookmarks).into_iter().step_by(2).collect();
                levels = bookmarks.iter().map(|bookmark| bookmark.rest.levels.len()).sum();
                spacing = u64::saturating_mul(spacing, 2);
            }
            slices += 1;
            rank += answers;
            ControlFlow::Continue(())
        };
        share(self, run, Work::unsaved(vec![Task::whole_tree()]), &slice, mark)?;
        Ok((rank, bookmarks))
    }

    /// The answers of `ranks`, which increase.
    fn fetch_all(&self, marks: &[Bookmark], ranks: &[u64], run: &Run) -> Result<Rows<u32>, Stop> {
        let nearest = |rank: u64| marks.partition_point(|mark| mark.rank <= rank) - 1;
        let groups: Vec<&[u64]> = ranks.chunk_by(|&a, &b| nearest(a) == nearest(b)).collect();
        let fetch = |cursor: &mut Cursor, ranks: &&[u64]| {
            let Bookmark { rank, rest } = &marks[nearest(ranks[0])];
            let mut fetcher = Fetcher { walk: self, rank: *rank, ranks, answers: Rows::new() };
            let mut rest = rest.clone();
            while !fetcher.ranks.is_empty() {
                run.spend(cursor.advance(&mut rest, SLICE, &mut fetcher).nodes)?;
            }
            Ok(fetcher.answers)
        };
        let memory = run.reserve(self.walker_bytes() * run.thread_count() as u64);
        let fetched: Result<Vec<Rows<u32>>, Stop> =
            if groups.len() > 4 && run.thread_count() > 1 && memory.is_ok() {
                run.pool()?
                    .install(|| groups.par_iter().map_init(|| self.cursor(), fetch).collect())
            } else {
                let mut cursor = self.cursor();
                groups.iter().map(|ranks| fetch(&mut cursor, ranks)).collect()
            };
        let mut answers = Rows::new();
        fetched?
            .iter()
            .flat_map(Rows::iter)
            .for_each(|answer| answers.push(answer.iter().copied()));
        Ok(answers)
    }
}

struct Fetcher<'a> {
    walk: &'a Walk,
    /// The rank of the next answer, and the ranks still wanted.
    rank: u64,
    ranks: &'a [u64],
    answers: Rows<u32>,
}

impl Observer for Fetcher<'_> {
    fn answer(&mut self, chosen: &[u32]) -> ControlFlow<()> {
        if self.ranks[0] == self.rank {
            self.answers.push(self.walk.originals(chosen));
            self.ranks = &self.ranks[1..];
        }
        self.rank += 1;
        if self.ranks.is_empty() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn may_skip(&self) -> bool {
        !self.ranks.is_empty()
    }

    fn skip(&mut self, answers: u64) -> bool {
        let is_unwanted = self.rank + answers <= self.ranks[0];
        if is_unwanted {
            self.rank += answers;
        }
        is_unwanted
    }
}
