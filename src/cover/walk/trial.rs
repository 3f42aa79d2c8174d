//! Short walks that tell what a long one would cost. Effort is reckoned in steps, never by a clock.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::{Walk, WalkTree};
use crate::cover::rules::Rules;
use crate::search::run::Reservation;
use crate::search::tree::{
    Counting, Cursor, ENDLESS, Probes, SLICE, Start, Tally, Task, Walk as _, Wandered,
};
use crate::search::vector::Isa;
use crate::search::{Run, Stop, go_on};

/// `bits` for a plainly dense cover, `cells` for a plainly sparse one, or the winner of a race.
pub(super) fn better_engine(rules: Arc<Rules>, run: &Run) -> Result<Walk, Stop> {
    let bits = |rules| Walk::with_bits(rules, Isa::fastest(), run);
    if rules.primary_count <= 128 && rules.option_count() * rules.slot_count() <= 1 << 20 {
        return bits(rules);
    }
    let cells = Walk::with_cells(Arc::clone(&rules), run)?;
    if rules.slot_count() > 400 * rules.row_length() {
        return Ok(cells);
    }
    // The first lap goes down from the root, so only the second is like the rest of a walk.
    let lap = 100_000 + 10 * rules.rows.total() as u64;
    let pace = |walk: &Walk| {
        let (mut cursor, mut task) = (Cursor::new(walk.trial_tree()), Task::whole_tree());
        let mut laps = (0..2)
            .map(|_| (!task.is_done()).then(|| cursor.advance(&mut task, lap, run, &mut Counting)));
        let second = laps.nth(1).flatten().filter(|_| !task.is_done())?;
        Some(second.nodes as f64 / second.work as f64)
    };
    let Some(pace_of_cells) = pace(&cells) else { return Ok(cells) };
    run.check()?;
    Ok(match bits(rules) {
        Ok(bits) if pace(&bits).is_none_or(|pace| pace > pace_of_cells) => bits,
        _ => cells,
    })
}

/// A count begun on one thread, with random probes of the tree to tell how long it would take.
pub(in crate::cover) struct Trial {
    cursor: Cursor<WalkTree<'static>>,
    tally: Tally,
    rest: Task,
    /// The cost of a node in the last stretch walked.
    node_work: f64,
    probes: Probes,
    _memory: Reservation,
}

impl Trial {
    pub fn new(walk: &Walk, run: &Run) -> Result<Self, Stop> {
        Ok(Self {
            _memory: run.reserve_for_problem(walk.tree_bytes() as usize)?,
            cursor: Cursor::new(walk.trial_tree()),
            tally: Tally::default(),
            rest: Task::whole_tree(),
            node_work: 0.0,
            probes: walk.probes(),
        })
    }

    pub fn is_done(&self) -> bool {
        self.rest.is_done()
    }

    /// Counts on for about `work` nanoseconds.
    pub fn walk(&mut self, work: f64, run: &Run) -> Result<(), Stop> {
        let end = self.tally.work.saturating_add(work as u64);
        while !self.is_done() && self.tally.work < end {
            run.check()?;
            let slice = (end - self.tally.work).min(work as u64 / 2 + 1).min(SLICE.at(run.scale()));
            let tally = self.cursor.advance(&mut self.rest, slice, run, &mut Counting);
            self.node_work = tally.work as f64 / tally.nodes as f64;
            self.tally += tally;
        }
        Ok(())
    }

    /// Shows `visit` the answers of about `work` more nanoseconds, until it breaks. It does not count.
    fn list(
        &mut self,
        work: f64,
        run: &Run,
        visit: &mut dyn FnMut(&WalkTree) -> ControlFlow<()>,
    ) -> Result<(), Stop> {
        let (mut left, mut goes_on) = (work as u64, true);
        while left > 0 && goes_on && !self.is_done() {
            run.check()?;
            let slice = left.min(SLICE.at(run.scale()));
            let tally = self.cursor.advance(&mut self.rest, slice, run, &mut |tree: &WalkTree| {
                goes_on = visit(tree).is_continue();
                go_on(goes_on)
            });
            left = left.saturating_sub(tally.work);
        }
        Ok(())
    }

    /// Goes on for about `work` nanoseconds, or to the next answer.
    pub fn seek(&mut self, work: f64, run: &Run) -> Result<Wandered<u32>, Stop> {
        let mut answer = None;
        self.list(work, run, &mut |tree| {
            answer = Some(tree.chosen().collect());
            ControlFlow::Break(())
        })?;
        let otherwise = if self.is_done() { Wandered::NoAnswer } else { Wandered::GaveUp };
        Ok(answer.map_or(otherwise, Wandered::Answer))
    }

    /// Probes for about `work` more nanoseconds, and returns those that the whole count would take.
    pub fn foresee(&mut self, work: f64, run: &Run) -> Result<f64, Stop> {
        let mut spent = 0.0;
        while !self.is_done() && spent < work && self.probes.nodes() < ENDLESS {
            run.check()?;
            spent += self.probes.follow(&mut self.cursor, ENDLESS, |_, _| ());
        }
        let foreseen = self.node_work * self.probes.nodes();
        let walked = self.tally.work as f64;
        Ok(if self.is_done() { walked } else { foreseen.max(2.0 * walked) })
    }

    /// Raises the `forecast` of shallow probes by ever wider beams, while the next would take
    /// less than the `effort` that the forecast so far deserves.
    pub fn look_deeper(
        &mut self,
        mut forecast: f64,
        effort: impl Fn(f64) -> f64,
        run: &Run,
    ) -> Result<f64, Stop> {
        let is_needed = !self.is_done() && self.probes.are_shallow();
        for width in [16, 64, 256, 1024, 4096].into_iter().filter(|_| is_needed) {
            let (nodes, spent) = self.probes.beam(&mut self.cursor, width, run)?;
            forecast = forecast.max(self.node_work * nodes);
            if 4.0 * spent > effort(forecast) {
                break;
            }
        }
        Ok(forecast)
    }

    /// What is left to count. The nodes so far are spent on `run`.
    pub fn into_start(self, run: &Run) -> Start {
        let _ = run.spend(self.tally.nodes);
        let tasks = if self.is_done() { Vec::new() } else { vec![self.rest] };
        Start { answers: self.tally.answers.into(), tasks }
    }
}

impl Walk {
    /// Whether about `work` nanoseconds of listing meet `wanted` answers, or all there are.
    pub fn is_fruitful(&self, wanted: u64, work: f64, run: &Run) -> Result<bool, Stop> {
        let (mut trial, mut met) = (Trial::new(self, run)?, 0);
        trial.list(work, run, &mut |_| {
            met += 1;
            go_on(met < wanted)
        })?;
        Ok(met >= wanted || trial.is_done())
    }
}
