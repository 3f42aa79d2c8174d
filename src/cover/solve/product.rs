//! Every way to take one answer from each of some independent parts, in bounded memory.
//!
//! The parts turn like the wheels of an odometer. A part whose answers are few keeps them; any
//! other is walked again each time round.

use std::ops::ControlFlow;

use crate::cover::Visit;
use crate::cover::reduce::Part;
use crate::cover::walk::{Walk, WalkTree};
use crate::search::Rows;
use crate::search::run::{Reservation, Threshold};
use crate::search::tree::{Cursor, Task, Walk as _, gather};
use crate::search::{Run, Stop};

/// A wheel keeps its answers while they hold at most this many options.
const KEPT_OPTIONS: Threshold<usize> = Threshold { full: 1 << 14, miniature: 8 };

pub(super) struct Wheel<'a> {
    part: &'a Part<'a>,
    /// Where further answers come from; nowhere once all are kept.
    source: Option<Answers>,
    kept: Rows<u32>,
    /// Whether `kept` starts with the part's first answer.
    is_from_the_start: bool,
    at: usize,
}

impl<'a> Wheel<'a> {
    /// Set to the part's first answer, or `None` if it has none.
    pub fn new(part: &'a Part, walk: Walk, run: &Run) -> Result<Option<Self>, Stop> {
        let mut source = Answers::new(walk, run)?;
        let kept = source.next_batch(run)?;
        let source = (!source.rest.is_done()).then_some(source);
        Ok((kept.len() > 0).then_some(Self { part, source, kept, is_from_the_start: true, at: 0 }))
    }

    /// Moves to the next answer, and says whether that is the first one again.
    fn turn(&mut self, run: &Run) -> Result<bool, Stop> {
        self.at += 1;
        if self.at < self.kept.len() {
            return Ok(false);
        }
        if let Some(source) = &mut self.source {
            let batch = source.next_batch(run)?;
            if batch.len() > 0 {
                if self.kept.total() > KEPT_OPTIONS.at(run.scale()) {
                    (self.kept, self.at, self.is_from_the_start) = (Rows::new(), 0, false);
                }
                batch.iter().for_each(|answer| self.kept.push(answer.iter().copied()));
                return Ok(false);
            }
            if self.is_from_the_start {
                self.source = None;
            } else {
                source.rest = Task::whole_tree();
                (self.kept, self.is_from_the_start) = (source.next_batch(run)?, true);
            }
        }
        self.at = 0;
        Ok(true)
    }
}

/// A walk's answers on demand, on the caller's thread.
struct Answers {
    cursor: Cursor<WalkTree<'static>>,
    rest: Task,
    _memory: (Walk, Reservation),
}

impl Answers {
    fn new(walk: Walk, run: &Run) -> Result<Self, Stop> {
        let claim = run.reserve(walk.tree_bytes())?;
        Ok(Self {
            cursor: Cursor::new(walk.tree()),
            rest: Task::whole_tree(),
            _memory: (walk, claim),
        })
    }

    /// The next few answers; none at the end.
    fn next_batch(&mut self, run: &Run) -> Result<Rows<u32>, Stop> {
        let room = KEPT_OPTIONS.at(run.scale()) / 16;
        while !self.rest.is_done() {
            let (tally, answers) = gather::<Walk>(&mut self.cursor, &mut self.rest, room, run);
            run.spend(tally.nodes)?;
            if tally.answers > 0 {
                return Ok(answers);
            }
        }
        Ok(Rows::new())
    }
}

/// Visits `answer` extended by each setting of the wheels, and leaves them as they were.
pub(super) fn extend(
    answer: &mut Vec<u32>,
    wheels: &mut [Wheel],
    run: &Run,
    visit: Visit,
) -> Result<ControlFlow<()>, Stop> {
    let common = answer.len();
    for round in 1u64.. {
        answer.truncate(common);
        for wheel in &*wheels {
            answer.extend(wheel.part.originals(&wheel.kept[wheel.at as u32]));
        }
        if visit(answer).is_break() {
            return Ok(ControlFlow::Break(()));
        }
        if round.is_multiple_of(1024) {
            run.spend(1024)?;
        }
        let mut carry = true;
        for wheel in wheels.iter_mut() {
            carry = carry && wheel.turn(run)?;
        }
        if carry {
            break;
        }
    }
    Ok(ControlFlow::Continue(()))
}
