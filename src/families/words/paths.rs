//! The paths that spell one word.

use std::ops::ControlFlow;

use num_bigint::BigUint;
use unicode_width::UnicodeWidthStr;

use super::Board;
use super::letters::fold;
use super::spelling::{Ending, Spelling};
use super::trail::Trail;
use super::trees::PathTree;
use crate::families::digits::push_decimal;
use crate::families::{Answer, Solver, Visit};
use crate::search::run::Fingerprint;
use crate::search::{Order, Picture, Random, Run, Stop, Tree};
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
        while self.trail.pop().is_some() {}
        let (start, before) =
            &self.starts[self.starts.partition_point(|start| start.1 <= *rank) - 1];
        let (mut rank, mut least) = (rank - before, 0);
        self.trail.push(*start);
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
        let spelling = self.spelling(run)?;
        if !self.reuse {
            return Trail::new(&spelling, false, run)?.count();
        }
        Ok(spelling.ways(false, run)?.0[0][..self.board.cells()].iter().sum())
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
            .list(&mut |slots| visit(&self.answer(slots)))
    }

    fn list_from(&self, run: &Run, skip: &BigUint, visit: Visit) -> Result<(), Stop> {
        // Without reuse a count may be far out of reach where a short walk is not.
        let short = if cfg!(test) || self.reuse { 1 } else { 1 << 24 };
        if let Some(mut skip) = u32::try_from(skip).ok().filter(|&skip| skip <= short) {
            return self.list_answers(run, &mut |answer| {
                let is_skipped = skip > 0;
                skip = skip.saturating_sub(1);
                if is_skipped { ControlFlow::Continue(()) } else { visit(answer) }
            });
        }
        self.numbered(run, |numbering, count| {
            if *skip >= count {
                return Ok(());
            }
            numbering.seek(skip)?;
            numbering.trail.list(&mut |slots| visit(&self.answer(slots)))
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

struct Path<'a> {
    board: &'a Board,
    slots: &'a [usize],
    /// Whether the text shows the board too.
    is_drawn: bool,
}

impl Path<'_> {
    /// The board, with each step's number after its letter and a dot on every other cell.
    fn drawing(&self) -> String {
        let mut shown = vec![String::from("."); self.board.cells()];
        let mut is_reached = vec![false; self.board.cells()];
        for (cell, step) in self.board.cells_of(self.slots).into_iter().zip(1..) {
            if std::mem::replace(&mut is_reached[cell], true) {
                shown[cell] += &format!(",{step}");
            } else {
                shown[cell] = format!("{}{step}", self.board.label(cell));
            }
        }
        let mut widths = vec![0; self.board.columns];
        for row in shown.chunks(self.board.columns) {
            widths.iter_mut().zip(row).for_each(|(width, cell)| *width = cell.width().max(*width));
        }
        let padded =
            |(cell, width): (&String, &usize)| cell.clone() + &" ".repeat(width + 1 - cell.width());
        let line = |row: &[String]| row.iter().zip(&widths).map(padded).collect::<String>();
        shown.chunks(self.board.columns).map(|row| line(row).trim_end().to_owned() + "\n").collect()
    }
}

impl Answer for Path<'_> {
    fn write_text(&self, out: &mut Vec<u8>) {
        for &cell in self.slots.iter().filter(|&&slot| slot < self.board.cells()) {
            for (number, end) in self.board.place(cell).into_iter().zip([b',', b' ']) {
                push_decimal(out, number as u64);
                out.push(end);
            }
        }
        out.pop();
        out.push(b'\n');
        if self.is_drawn {
            out.extend_from_slice(self.drawing().as_bytes());
        }
    }

    fn json(&self) -> String {
        let cells = self.board.cells_of(self.slots);
        let places: Vec<_> = cells.into_iter().map(|cell| self.board.place(cell)).collect();
        serde_json::json!({ "path": places }).to_string()
    }

    fn picture(&self) -> Option<Picture> {
        Some(self.board.picture(self.slots))
    }
}
