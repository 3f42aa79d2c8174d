//! The paths that spell one word.

use std::ops::Range;

use num_bigint::BigUint;

use super::Board;
use super::letters::fold;
use super::path::Path;
use super::spelling::{Ending, Spelling};
use super::trail::Trail;
use super::trees::PathTree;
use crate::families::{Solver, Visit, within};
use crate::search::run::wire::{ReadWire, WriteWire};
use crate::search::run::{Fingerprint, Part, Shard};
use crate::search::{Order, Random, Run, Stop, Tree};
use crate::text::{InputError, Source};

/// The paths that spell a word by king's moves, in the order of their cells.
///
/// ```
/// use wantam::families::{Family, words::{Board, Paths}};
/// use wantam::{search::Run, text::Source};
///
/// let board = Board::read(&Source::new("board", "URLPM/XPRET/GIAET/XTNZY/XOQRS"))?;
/// assert_eq!(Paths::new(board, "pretty")?.count(&Run::new())?, 4u32.into());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Paths {
    pub(super) board: Board,
    pub(super) word: Vec<char>,
    pub(super) reuse: bool,
}

impl Paths {
    /// The paths for `word` that use each cell at most once.
    pub fn new(board: Board, word: &str) -> Result<Self, InputError> {
        let word = fold(Source::new("word", word).text().trim());
        if word.is_empty() {
            return Err(InputError::new("the word has no letters"));
        }
        Ok(Self { board, word, reuse: false })
    }

    /// Whether a path may come back to a cell. Staying on one is never a move.
    #[must_use]
    pub fn reuse(self, reuse: bool) -> Self {
        Self { reuse, ..self }
    }

    /// Whether there is a path.
    pub fn exists(&self, run: &Run) -> Result<bool, Stop> {
        Ok(first_path(&self.board, &self.word, Ending::EndOfCell, self.reuse, run)?.is_some())
    }

    fn spelling(&self, run: &Run) -> Result<Spelling<'_>, Stop> {
        Spelling::new(&self.board, &self.word, Ending::EndOfCell, run)
    }

    fn answer<'a>(&'a self, slots: &'a [usize]) -> Path<'a> {
        Path { board: &self.board, slots, is_drawn: false }
    }

    /// Does `work` with the counts that number the paths.
    fn numbered(
        &self,
        run: &Run,
        work: impl FnOnce(&mut Numbering, BigUint) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let spelling = self.spelling(run)?;
        let table = self.reuse.then(|| spelling.ways(true, run)).transpose()?;
        let table = table.as_ref().map(|(rows, _)| &rows[..]);
        let trail = Trail::new(&spelling, self.reuse, run)?;
        let mut numbering = Numbering { trail, table, starts: Vec::new() };
        let mut count = BigUint::ZERO;
        if table.is_some() || numbering.trail.count()? > BigUint::ZERO {
            for start in spelling.live_slots(0).take_while(|&slot| slot < self.board.cells()) {
                numbering.starts.push((start, count.clone()));
                numbering.trail.push(start);
                count += numbering.completions()?;
                numbering.trail.pop();
            }
        }
        work(&mut numbering, count)
    }
}

/// A shard's even stretch of the openings.
fn openings(trail: &mut Trail, shard: Shard) -> Vec<Vec<usize>> {
    let mut all = trail.openings();
    let Range { start, end } = shard.stretch(all.len() as u64);
    all.drain(start as usize..end as usize).collect()
}

pub(super) fn first_path(
    board: &Board,
    word: &[char],
    ending: Ending,
    reuse: bool,
    run: &Run,
) -> Result<Option<Vec<usize>>, Stop> {
    let spelling = Spelling::new(board, word, ending, run)?;
    if spelling.live_slots(0).next().is_none() {
        return Ok(None);
    }
    Trail::new(&spelling, reuse, run)?.find()
}

struct Numbering<'a> {
    trail: Trail<'a>,
    /// With reuse, the completions from each position and slot.
    table: Option<&'a [Vec<BigUint>]>,
    /// Each first cell, with the number of paths that start before it.
    starts: Vec<(usize, BigUint)>,
}

impl Numbering<'_> {
    fn completions(&mut self) -> Result<BigUint, Stop> {
        match (self.table, self.trail.path()) {
            (Some(table), [before @ .., last]) => Ok(table[before.len()][*last].clone()),
            _ => self.trail.count(),
        }
    }

    /// Moves the trail to the path that `rank` others come before.
    fn seek(&mut self, rank: &BigUint) -> Result<(), Stop> {
        let (start, before) =
            &self.starts[self.starts.partition_point(|start| start.1 <= *rank) - 1];
        let (mut rank, mut least) = (rank - before, 0);
        self.trail.follow(&[*start]);
        while let Some(slot) = self.trail.next(least) {
            self.trail.push(slot);
            let completions = self.completions()?;
            least = 0;
            if rank >= completions {
                self.trail.pop();
                (rank, least) = (rank - completions, slot + 1);
            }
        }
        Ok(())
    }
}

impl Solver for Paths {
    fn count_answers(&self, run: &Run) -> Result<BigUint, Stop> {
        if !self.reuse {
            return Ok(self.count_shard(run, Shard::WHOLE)?.count);
        }
        Ok(self.spelling(run)?.ways(false, run)?.0[0][..self.board.cells()].iter().sum())
    }

    fn count_shard(&self, run: &Run, shard: Shard) -> Result<Part, Stop> {
        let spelling = self.spelling(run)?;
        let mut trail = Trail::new(&spelling, self.reuse, run)?;
        let openings = &openings(&mut trail, shard);
        let table = self.reuse.then(|| spelling.ways(true, run)).transpose()?;
        let mut numbering = Numbering {
            trail,
            table: table.as_ref().map(|(rows, _)| &rows[..]),
            starts: Vec::new(),
        };
        let job = || {
            self.fingerprint().text("openings").numbers([shard.index.into(), shard.count.into()])
        };
        let count = run.resumable(job, |slot| {
            let saved = slot.load(|file| Ok((file.read_number()?, file.read_big()?)))?;
            let (done, mut count) = saved.unwrap_or_default();
            for (done, opening) in (0..).zip(openings).skip(done as usize) {
                run.meter().set_fraction(done as f64 / openings.len() as f64);
                numbering.trail.follow(opening);
                let completions = numbering.completions();
                if slot.is_due() {
                    slot.save(|file| {
                        file.write_number(done).and_then(|()| file.write_big(&count))
                    })?;
                }
                count += completions?;
            }
            Ok(count)
        })?;
        Ok(Part::new(count, "openings"))
    }

    fn list_shard(&self, run: &Run, shard: Shard, visit: Visit) -> Result<(), Stop> {
        let spelling = self.spelling(run)?;
        let mut trail = Trail::new(&spelling, self.reuse, run)?;
        for opening in &openings(&mut trail, shard) {
            trail.follow(opening);
            if trail.list(opening.len(), &mut |slots| visit(&self.answer(slots)))?.is_break() {
                break;
            }
        }
        Ok(())
    }

    fn find_answer(&self, run: &Run, visit: Visit) -> Result<(), Stop> {
        if let Some(slots) =
            first_path(&self.board, &self.word, Ending::EndOfCell, self.reuse, run)?
        {
            let _ = visit(&Path { is_drawn: true, ..self.answer(&slots) });
        }
        Ok(())
    }

    fn list_answers(&self, run: &Run, visit: Visit) -> Result<(), Stop> {
        Trail::new(&self.spelling(run)?, self.reuse, run)?
            .list(0, &mut |slots| visit(&self.answer(slots)))
            .map(drop)
    }

    fn list_from(&self, run: &Run, skip: &BigUint, visit: Visit) -> Result<(), Stop> {
        // Without reuse a count may be far out of reach where a short walk is not.
        let short = if cfg!(test) || self.reuse { 1 } else { 1 << 24 };
        if u32::try_from(skip).is_ok_and(|skip| skip <= short) {
            return within(skip, u128::MAX, visit, |visit| self.list_answers(run, visit));
        }
        self.numbered(run, |numbering, count| {
            if *skip >= count {
                return Ok(());
            }
            numbering.seek(skip)?;
            numbering.trail.list(0, &mut |slots| visit(&self.answer(slots))).map(drop)
        })
    }

    fn sample_answers(
        &self,
        run: &Run,
        draws: u64,
        random: &mut Random,
        visit: Visit,
    ) -> Result<(), Stop> {
        self.numbered(run, |numbering, count| {
            for _ in (0..draws).take_while(|_| count > BigUint::ZERO) {
                run.spend(1)?;
                numbering.seek(&random.big_below(&count))?;
                if visit(&self.answer(numbering.trail.path())).is_break() {
                    break;
                }
            }
            Ok(())
        })
    }

    fn fingerprint(&self) -> Fingerprint {
        self.board
            .fingerprint("paths", self.reuse)
            .numbers(self.word.iter().copied().map(u64::from))
    }

    fn tree(&self, order: Order) -> Option<Box<dyn Tree + '_>> {
        (order == Order::Canonical).then(|| Box::new(PathTree::new(self)) as _)
    }
}
