//! Walking a cover's search tree with `bits` or `cells`: all that the two engines have in common.

mod cursor;
mod cut;
mod dives;
mod probe;
mod rules;
mod sample;
mod saved;
mod share;
mod task;
mod tree;
mod walker;

pub(super) use cut::Cutter;
pub(super) use probe::Trial;
pub(super) use rules::Rules;
pub(crate) use tree::{Narrator, WalkTree};
pub(super) use walker::{Node, Tally, Walker};

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use num_bigint::BigUint;

use super::bits::Bits;
use super::cells::Cells;
use super::rows::Rows;
use super::{Cover, Engine, Visit};
use crate::search::run::{Fingerprint, Reservation, Slot};
use crate::search::vector::Isa;
use crate::search::{Run, Stop};
use cursor::{Counting, Cursor};
use share::{SLICE, Work, share};
use task::Task;

/// A slice of a list ends once its answers hold this many options.
const SLICE_OPTIONS: usize = if cfg!(test) { 16 } else { 1 << 14 };

/// A cover made ready for one of the engines.
pub(super) struct Walk {
    rules: Arc<Rules>,
    tables: Tables,
    _memory: Reservation,
}

enum Tables {
    Bits(Arc<Bits>),
    Cells(Arc<Cells>),
}

impl Walk {
    /// With `Bits` or `Cells`, or else with whichever suits the cover.
    pub fn new(cover: &Cover, engine: Engine, run: &Run) -> Result<Self, Stop> {
        let rules = Arc::new(Rules::new(cover));
        match engine {
            Engine::Bits => Self::with_bits(rules, Isa::fastest(), run),
            Engine::Cells => Self::with_cells(rules, run),
            _ => probe::better_engine(rules, run),
        }
    }

    pub fn with_bits(rules: Arc<Rules>, isa: Isa, run: &Run) -> Result<Self, Stop> {
        let _memory = run.reserve(Bits::bytes(&rules).0)?;
        let tables = Tables::Bits(Arc::new(Bits::new(Arc::clone(&rules), isa)));
        Ok(Self { rules, tables, _memory })
    }

    pub fn with_cells(rules: Arc<Rules>, run: &Run) -> Result<Self, Stop> {
        let _memory = run.reserve(Cells::bytes(&rules).0)?;
        let tables = Tables::Cells(Arc::new(Cells::new(Arc::clone(&rules))));
        Ok(Self { rules, tables, _memory })
    }

    /// The engine's name, and the vector code it runs.
    pub fn describe(&self) -> (&'static str, Option<&'static str>) {
        match &self.tables {
            Tables::Bits(bits) => ("bits", Some(bits.isa.name())),
            Tables::Cells(_) => ("cells", None),
        }
    }

    fn cursor(&self) -> Cursor {
        Cursor::new(match &self.tables {
            Tables::Bits(bits) => Box::new(bits.walker()),
            Tables::Cells(cells) => Box::new(cells.walker()),
        })
    }

    fn walker_bytes(&self) -> u64 {
        match &self.tables {
            Tables::Bits(_) => Bits::bytes(&self.rules).1,
            Tables::Cells(_) => Cells::bytes(&self.rules).1,
        }
    }

    /// The options that every answer must take, as far as forcing shows; `None` if it shows that
    /// there is no answer.
    pub fn forced_options(&self) -> Option<Vec<u32>> {
        let mut cursor = self.cursor();
        let root = cursor.descend(0);
        (root.is_answer() || root.branches > 0).then(|| self.originals(cursor.chosen()).collect())
    }

    /// Some options, as the cover numbers them.
    fn originals<'a>(&'a self, options: &'a [u32]) -> impl Iterator<Item = u32> + 'a {
        options.iter().map(|&option| self.rules.original[option as usize])
    }

    /// Finishes a count from `start`, or from the checkpoint if that has begun `job`. Gives up with
    /// `None` after about `patience` nanoseconds.
    pub fn count(
        &self,
        start: Start,
        patience: u64,
        job: impl FnOnce() -> Fingerprint,
        run: &Run,
    ) -> Result<Option<BigUint>, Stop> {
        let mut gave_up = false;
        let count = run.resumable(job, |slot| {
            let count = self.count_in_slot(start, patience, slot, run)?;
            gave_up = count.is_none();
            count.map(BigUint::from).ok_or(Stop::Budget)
        });
        if gave_up { Ok(None) } else { count.map(Some) }
    }

    /// As `count`, with no end to its patience.
    pub fn count_all(
        &self,
        start: Start,
        job: impl FnOnce() -> Fingerprint,
        run: &Run,
    ) -> Result<BigUint, Stop> {
        Ok(self.count(start, u64::MAX, job, run)?.expect("it never gives up"))
    }

    fn count_in_slot(
        &self,
        start: Start,
        patience: u64,
        slot: &Slot,
        run: &Run,
    ) -> Result<Option<u128>, Stop> {
        let _ = run.spend(start.tally.nodes);
        let (answers, tasks) = slot
            .load(|input| saved::read(input, self))?
            .unwrap_or((start.tally.answers.into(), start.rest));
        run.meter().add_answers(answers as u64);
        let (spent, mut gave_up) = (AtomicU64::new(0), false);
        let slice = |cursor: &mut Cursor, task: &mut Task| {
            let tally = cursor.advance(task, SLICE, &mut Counting);
            (tally, (spent.fetch_add(tally.work, Relaxed) > patience).then_some(()))
        };
        let give_up = &mut |()| {
            gave_up = true;
            ControlFlow::Break(())
        };
        let work = Work { tasks, answers, slot: slot.is_kept().then_some(slot) };
        let answers = share(self, run, work, &slice, give_up)?;
        Ok((!gave_up).then_some(answers))
    }

    /// Lists the answers that are left after `start`.
    pub fn list(&self, start: Start, run: &Run, visit: Visit) -> Result<(), Stop> {
        let slice = |cursor: &mut Cursor, task: &mut Task| {
            let (tally, answers) = self.gather(cursor, task, SLICE);
            (tally, (tally.answers > 0).then_some(answers))
        };
        let deliver = &mut |answers: Rows<u32>| answers.iter().try_for_each(&mut *visit);
        share(self, run, Work::unsaved(start.rest), &slice, deliver).map(drop)
    }

    /// Walks a slice of `task` and keeps its answers.
    fn gather(&self, cursor: &mut Cursor, task: &mut Task, work: u64) -> (Tally, Rows<u32>) {
        let mut answers = Rows::new();
        let tally = cursor.advance(task, work, &mut |chosen: &[u32]| {
            answers.push(self.originals(chosen));
            let is_full = answers.total() >= SLICE_OPTIONS;
            if is_full { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        (tally, answers)
    }
}

/// Where a walk begins: at the root, after what a trial has counted, or with a shard's pieces.
pub(super) struct Start {
    tally: Tally,
    rest: Vec<Task>,
}

impl Start {
    pub fn at_the_root() -> Self {
        Self { tally: Tally::default(), rest: vec![Task::whole_tree()] }
    }
}

/// A walk's answers on demand, on the caller's thread.
pub(super) struct Answers {
    walk: Walk,
    cursor: Cursor,
    rest: Task,
    _memory: Reservation,
}

impl Answers {
    pub fn new(walk: Walk, run: &Run) -> Result<Self, Stop> {
        let _memory = run.reserve(walk.walker_bytes())?;
        Ok(Self { cursor: walk.cursor(), walk, rest: Task::whole_tree(), _memory })
    }

    /// The next few answers; none at the end.
    pub fn next_batch(&mut self, run: &Run) -> Result<Rows<u32>, Stop> {
        while !self.is_done() {
            let (tally, answers) = self.walk.gather(&mut self.cursor, &mut self.rest, SLICE / 16);
            run.spend(tally.nodes)?;
            if tally.answers > 0 {
                return Ok(answers);
            }
        }
        Ok(Rows::new())
    }

    pub fn is_done(&self) -> bool {
        self.rest.is_done()
    }

    pub fn rewind(&mut self) {
        self.rest = Task::whole_tree();
    }
}
