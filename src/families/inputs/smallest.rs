//! The valid inputs, smallest first.
//!
//! Each value of an input has a rank: the number of simpler values that could stand in its place.
//! An input's size is the sum of its ranks. For each size in turn, an odometer runs through the
//! series of ranks with that sum, so the memory used is that of one input.

use super::domain::Ranks;
use super::effort::{Effort, Halt};
use super::spec::{Action, Bounds, Shape, Step};
use super::walk::{Choice, Chooser, Walker};

/// Every series of ranks that a run may ask for, one series a run.
#[derive(Default)]
pub(super) struct Odometer {
    /// Each rank, with the highest that its wheel will show.
    wheels: Vec<(u64, u64)>,
    position: usize,
    /// The sum to aim for, if any.
    size: Option<u64>,
    sum: u64,
    /// Whether some series has a larger sum.
    has_larger: bool,
    /// For each step, the most that the steps after it can add; empty if unknown.
    headroom: Vec<u64>,
    headroom_here: u64,
}

impl Odometer {
    /// Moves to the next series. After the last it returns `false`, and starts again.
    pub fn turn(&mut self) -> bool {
        (self.position, self.sum) = (0, 0);
        while let Some((rank, last)) = self.wheels.pop() {
            if rank < last {
                self.wheels.push((rank + 1, last));
                return true;
            }
        }
        false
    }
}

impl Ranks for Odometer {
    fn pick(&mut self, last: u64, later: u64) -> Result<u64, Halt> {
        if self.position == self.wheels.len() {
            let mut wheel = (0, last);
            if let Some(left) = self.size.map(|size| size - self.sum) {
                self.has_larger |= last > left;
                wheel =
                    (left.saturating_sub(later).saturating_sub(self.headroom_here), last.min(left));
            }
            if wheel.0 > wheel.1 {
                return Err(Halt::DeadEnd);
            }
            self.wheels.push(wheel);
        }
        let (rank, _) = self.wheels[self.position];
        self.position += 1;
        self.sum = self.sum.saturating_add(rank);
        Ok(rank)
    }
}

impl Chooser<'_> for Odometer {
    fn choose(
        &mut self,
        choice: &Choice,
        effort: &mut Effort,
        out: &mut Vec<i64>,
    ) -> Result<(), Halt> {
        self.headroom_here = self.headroom.get(choice.step.id).copied().unwrap_or(u64::MAX);
        choice.domain.by_ranks(self, effort, out)
    }
}

pub(crate) struct Smallest<'a> {
    /// Holds the text of the current input.
    pub walker: Walker<'a>,
    steps: &'a [Step],
    odometer: Odometer,
    is_finished: bool,
}

impl<'a> Smallest<'a> {
    pub fn new(walker: Walker<'a>, steps: &'a [Step]) -> Self {
        let mut headroom = vec![u64::MAX; walker.spec.step_count];
        let mut after = 0;
        for step in steps.iter().rev() {
            headroom[step.id] = after;
            after = after.saturating_add(most_added(step).unwrap_or(u64::MAX));
        }
        let odometer = Odometer { size: Some(0), headroom, ..Odometer::default() };
        Self { walker, steps, odometer, is_finished: false }
    }

    /// Writes the next input and returns its size. It is `Tired` if that takes over `patience` steps.
    pub fn advance(&mut self, patience: u64) -> Result<Option<u64>, Halt> {
        self.walker.effort.allow(patience);
        while !self.is_finished {
            let outcome = self.walker.write(self.steps, &mut self.odometer);
            let (sum, size) = (self.odometer.sum, self.odometer.size.unwrap_or(0));
            if !self.odometer.turn() {
                self.is_finished = !std::mem::take(&mut self.odometer.has_larger);
                self.odometer.size = Some(size + 1);
            }
            match outcome {
                Ok(()) if sum == size => return Ok(Some(size)),
                Ok(()) | Err(Halt::DeadEnd) => {}
                Err(halt) => return Err(halt),
            }
        }
        Ok(None)
    }
}

/// The most that a step adds to an input's size, where its bounds are constants.
fn most_added(step: &Step) -> Option<u64> {
    let last = |bounds: &Bounds| bounds.high.constant()?.checked_sub(bounds.low.constant()?);
    let most = match &step.action {
        Action::Draw(draw) => match &draw.shape {
            Shape::Number(bounds) => last(bounds)?,
            // A mark's rank is at most the number of cells, and so is the number of marks.
            Shape::Sequence { rows: None, columns, bounds, rule } => {
                let cells = columns.constant()?;
                let marks = if let super::domain::Rule::Once(_) = rule { cells } else { 0 };
                last(bounds)?.checked_add(marks)?.checked_mul(cells)?
            }
            _ => return None,
        },
        Action::Repeat(_) | Action::Branch(..) => return None,
        _ => 0,
    };
    most.try_into().ok()
}
