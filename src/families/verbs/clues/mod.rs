//! Puzzles with one solution: random answers are thinned out, until those yield nothing new, and then
//! every answer is searched for every puzzle that it has.

mod setter;
#[cfg(test)]
mod tests;

use std::ops::ControlFlow;

use rustc_hash::FxHashSet;

use super::Erased;
use crate::families::describe::{Request, Solution};
use crate::families::{Answer, Value};
use crate::search::run::{Part, Reservation};
use crate::search::sort::SharedSort;
use crate::search::{Picture, Random, Run, Stop, Verb, go_on};
use crate::text::figures::counted;
use setter::Setter;

/// A pack is held whole, to be sorted.
const MAX_PUZZLES: u64 = 100_000;

/// A harder puzzle has this grade too.
const MAX_GRADE: u64 = 1_000_000;

/// After this many repeats in a row, solutions may recur; and after as many more, chance is given up.
const REPEATS: u32 = 12;

/// Some of an answer's choices that no other answer has, none of which can be left out.
///
/// Its [text](Answer::text) is in the family's own input form.
///
/// ```
/// use wantam::families::{Answer, Family, sudoku::Sudoku};
/// use wantam::{search::Run, text::Source};
///
/// let run = Run::new();
/// let puzzle = Sudoku::empty(9)?.clues(&run, 1, 7)?.remove(0);
/// let posed = Sudoku::read(&Source::new("puzzle", &puzzle.text()))?;
/// assert_eq!(posed.count(&run)?, 1u32.into());
/// assert_eq!(posed.find(&run)?, Some(puzzle.solution().text()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Puzzle {
    text: String,
    picture: Option<Picture>,
    clues: usize,
    grade: u64,
    solution: Solution,
}

impl Puzzle {
    /// The number of choices that it gives.
    pub fn clues(&self) -> usize {
        self.clues
    }

    /// The guesses of a search that finds its solution and shows that there is no other, up to a
    /// million. It is 0 if every move is forced, and the same on every machine.
    pub fn grade(&self) -> u64 {
        self.grade
    }

    /// Its one answer.
    pub fn solution(&self) -> &(impl Answer + Clone + Send + Sync + use<>) {
        &self.solution
    }

    /// Such as `24 clues, grade 6`.
    pub fn caption(&self) -> String {
        format!("{}, grade {}", counted(self.clues as u64, "clue"), self.grade)
    }

    /// Roughly. A cell of a picture may have a label, and a value has about as much again.
    fn bytes(&self) -> u64 {
        let cells =
            if let Some(Picture::Grid(grid)) = &self.picture { grid.cells.len() } else { 0 };
        (2 * size_of::<Self>() + 2 * self.text.len() + 32 * self.solution.text.len() + 160 * cells)
            as u64
    }
}

impl Answer for Puzzle {
    fn write_text(&self, out: &mut Vec<u8>) {
        out.extend_from_slice(self.text.as_bytes());
    }

    fn value(&self) -> Value {
        Value::Puzzle {
            puzzle: self.text.clone(),
            clues: self.clues,
            grade: self.grade,
            solution: self.solution.text.clone(),
            answer: Box::new(self.solution.value.clone()),
        }
    }

    fn picture(&self) -> Option<Picture> {
        self.picture.clone()
    }
}

struct Pack<'a> {
    setter: &'a Setter<'a>,
    wanted: usize,
    puzzles: Vec<Puzzle>,
    known: FxHashSet<Vec<u32>>,
    memory: Reservation,
}

pub(super) fn clues(
    family: &dyn Erased,
    wanted: u64,
    seed: u64,
    run: &Run,
) -> Result<Vec<Puzzle>, Stop> {
    if wanted > MAX_PUZZLES {
        return Err(Stop::Refused(format!("{wanted} puzzles are past the limit of {MAX_PUZZLES}")));
    }
    let Some(pose) = family.posing(run)?.filter(|_| wanted > 0) else { return Ok(Vec::new()) };
    run.meter().note("seed", seed);
    let Some(setter) = &Setter::new(&*pose, run)? else {
        // The family's own search says why there is no answer.
        let part = &mut Part::new(0u32.into(), "nothing");
        let count = Request::Verb(Verb::Count { shard: None, part });
        let _ = family.perform(count, &run.within_nodes(1 << 20));
        return Ok(Vec::new());
    };
    let (puzzles, known, memory) = (Vec::new(), FxHashSet::default(), run.reserve(0)?);
    let mut pack = Pack { setter, wanted: wanted as usize, puzzles, known, memory };
    pack.add_at_random(&mut Random::new(seed), run)?;
    if !pack.is_full() {
        let is_all = pack.add_the_rest(run)?;
        let found = counted(pack.puzzles.len() as u64, "different puzzle");
        match (pack.is_full(), is_all) {
            (true, _) => {}
            (_, true) => run.meter().remark(format!("this problem has only {found}")),
            _ => run.meter().remark(format!("a long search met only {found}; there may be more")),
        }
    }
    pack.puzzles.shared_sort_by_key(|puzzle| (puzzle.grade, usize::MAX - puzzle.clues));
    Ok(pack.puzzles)
}

impl Pack<'_> {
    fn is_full(&self) -> bool {
        self.puzzles.len() >= self.wanted
    }

    /// Says whether the puzzle is new.
    fn add(&mut self, clues: &[u32], answer: &[u32], run: &Run) -> Result<bool, Stop> {
        if !self.known.insert(self.setter.canonical(clues)) {
            return Ok(false);
        }
        let (text, picture) = self.setter.pose.puzzle(clues);
        let (grade, solution) =
            (self.setter.grade(clues, MAX_GRADE)?, self.setter.pose.solution(clues, answer));
        let puzzle = Puzzle { text, picture, clues: clues.len(), grade, solution };
        self.memory.resize(self.memory.bytes() + puzzle.bytes())?;
        self.puzzles.push(puzzle);
        run.meter().add_answers(1);
        run.meter().set_fraction(self.puzzles.len() as f64 / self.wanted as f64);
        Ok(true)
    }

    /// A solver who has done one card should not know the next, so new solutions are preferred.
    fn add_at_random(&mut self, random: &mut Random, run: &Run) -> Result<(), Stop> {
        let (mut solutions, mut may_recur, mut repeats) = (FxHashSet::default(), false, 0);
        while !self.is_full() && repeats < 2 * REPEATS {
            may_recur |= repeats == REPEATS;
            let answer = self.setter.random_answer(random)?;
            let is_new = (may_recur || solutions.insert(self.setter.canonical(&answer)))
                && self.add(&self.setter.thinned(&answer, random)?, &answer, run)?;
            repeats = if is_new { 0 } else { repeats + 1 };
        }
        Ok(())
    }

    /// Says whether it has met every puzzle.
    fn add_the_rest(&mut self, run: &Run) -> Result<bool, Stop> {
        let (setter, mut outcome) = (self.setter, Ok(ControlFlow::Continue(())));
        let mut searches = 200_000 + 100 * self.wanted as u64;
        setter.each_answer(&mut |answer| {
            outcome = setter.each_puzzle(answer, &mut searches, &mut |clues| {
                self.add(clues, answer, run)?;
                Ok(go_on(!self.is_full()))
            });
            go_on(matches!(outcome, Ok(ControlFlow::Continue(()))))
        })?;
        Ok(outcome?.is_continue())
    }
}
