//! The valid inputs, smallest first.
//!
//! Each value of an input has a rank: the number of simpler values that could stand in its place.
//! An input's size is the sum of its ranks. For each size in turn, an odometer runs through the
//! series of ranks with that sum, so the memory used is that of one input. Where two runs may
//! write the same text, the texts are kept too, and an input's size is that of its smallest run.

use rustc_hash::FxHashSet;

use super::domain::Ranks;
use super::effort::{Effort, Halt};
use super::memory::Use;
use super::spec::{Action, Bounds, Shape, Step};
use super::walk::{Choice, Chooser, Walker};
use crate::search::run::{Scale, Shard, Threshold};

/// About how many openings each shard is dealt, at least.
const OPENINGS_A_SHARD: Threshold<u64> = Threshold { full: 64, miniature: 2 };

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
    /// With a shard, only the series whose openings are dealt to it.
    shard: Option<Shard>,
    scale: Scale,
    opening: Opening,
}

/// The first ranks of a series, up to where there are enough such for every shard. It does not
/// depend on the size, so each shard has whole subtrees, and can tell when they are used up.
#[derive(Clone, Copy)]
struct Opening {
    /// The ranks as the digits of one number, and the product of their bases.
    number: u64,
    kinds: u64,
}

impl Default for Opening {
    fn default() -> Self {
        Self { number: 0, kinds: 1 }
    }
}

impl Odometer {
    pub fn within(shard: Shard, scale: Scale) -> Self {
        Self { shard: (shard.count > 1).then_some(shard), scale, ..Self::default() }
    }

    /// Whether the series that has just ended is this shard's.
    pub fn is_dealt(&self) -> bool {
        self.shard.is_none_or(|shard| shard.holds(self.opening.number))
    }

    /// Notes the next rank of the opening, and ends the run if that is another shard's.
    fn open(&mut self, rank: u64, last: u64, shard: Shard) -> Result<(), Halt> {
        let (enough, base) =
            (OPENINGS_A_SHARD.at(self.scale) * u64::from(shard.count), last.saturating_add(1));
        let Opening { number, kinds } = &mut self.opening;
        if *kinds < enough {
            *number = number.wrapping_mul(base).wrapping_add(rank);
            *kinds = kinds.saturating_mul(base);
        }
        if *kinds < enough || self.is_dealt() { Ok(()) } else { Err(Halt::DeadEnd) }
    }

    /// Moves to the next series. After the last it returns `false`, and starts again.
    pub fn turn(&mut self) -> bool {
        (self.position, self.sum, self.opening) = (0, 0, Opening::default());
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
        self.shard.map_or(Ok(()), |shard| self.open(rank, last, shard))?;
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

pub(super) const SEEN_BYTES: u64 = 1 << 28;
const ENTRY_BYTES: u64 = 64;

/// The texts so far.
pub(super) struct Seen {
    pub texts: FxHashSet<Box<str>>,
    bytes_left: u64,
}

impl Seen {
    pub fn new(bytes: u64) -> Self {
        Self { texts: FxHashSet::default(), bytes_left: bytes }
    }

    /// Whether the text is new. It is `Tired` when there is no room for it.
    pub fn insert(&mut self, text: &str) -> Result<bool, Halt> {
        if self.texts.contains(text) {
            return Ok(false);
        }
        let bytes = ENTRY_BYTES + text.len() as u64;
        self.bytes_left = self.bytes_left.checked_sub(bytes).ok_or(Halt::Tired)?;
        Ok(self.texts.insert(text.into()))
    }
}

pub(crate) struct Smallest<'a> {
    /// Holds the text of the current input.
    pub walker: Walker<'a>,
    steps: &'a [Step],
    odometer: Odometer,
    is_finished: bool,
    /// The inputs so far, if the spec may write one twice.
    seen: Option<Seen>,
    /// Whether a hunt may want the values behind an input.
    remembers: bool,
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
        let seen = walker.spec.may_repeat.then(|| Seen::new(SEEN_BYTES));
        Self { walker, steps, odometer, is_finished: false, seen, remembers: true }
    }

    /// For a list: only the inputs that are dealt to `shard`, told apart within `seen_bytes`.
    pub(super) fn within(mut self, shard: Shard, seen_bytes: u64) -> Self {
        (self.seen, self.remembers) = (self.seen.map(|_| Seen::new(seen_bytes)), false);
        let Odometer { shard, scale, .. } = Odometer::within(shard, self.walker.effort.run.scale());
        self.odometer = Odometer { shard, scale, ..self.odometer };
        self
    }

    /// Writes the next input and returns its size. It is `Tired` if that takes over `patience` steps.
    pub fn advance(&mut self, patience: u64) -> Result<Option<u64>, Halt> {
        self.walker.effort.allow(patience);
        while !self.is_finished {
            let outcome = self.walker.write(self.steps, &mut self.odometer);
            let size = self.odometer.size.unwrap_or(0);
            let is_wanted = self.odometer.sum == size && self.odometer.is_dealt();
            if !self.odometer.turn() {
                self.is_finished = !std::mem::take(&mut self.odometer.has_larger);
                self.odometer.size = Some(size + 1);
            }
            match outcome {
                Ok(()) if is_wanted && self.is_new()? => return Ok(Some(size)),
                Ok(()) | Err(Halt::DeadEnd) => {}
                Err(halt) => return Err(halt),
            }
        }
        Ok(None)
    }

    fn is_new(&mut self) -> Result<bool, Halt> {
        let is_new = self.seen.as_mut().map_or(Ok(true), |seen| seen.insert(&self.walker.text))?;
        if is_new && self.remembers {
            self.walker.remember(Use::Made);
        }
        Ok(is_new)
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
        Action::Repeat(_) | Action::Branch(..) | Action::Shuffle(_) => return None,
        _ => 0,
    };
    most.try_into().ok()
}
