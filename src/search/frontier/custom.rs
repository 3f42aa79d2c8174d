//! The public way to write a frontier.

use super::{Decisions, Description, KEEP, Pack};
use crate::search::run::Fingerprint;
use crate::search::{Costs, Picture, Stop, Tree};

/// A search that makes one choice at each level, and remembers only a small state.
///
/// Sequences of choices that reach the same state are handled as one, so the work follows the number
/// of states and not of answers. [`Layered`](crate::families::Layered) gives it every verb, and
/// [`audit_frontier`](crate::search::audit_frontier) checks it.
///
/// ```
/// use wantam::families::{Family, Layered};
/// use wantam::search::{Frontier, Run};
///
/// /// Which of 100 seats in a row are taken, with never three together.
/// #[derive(Clone)]
/// struct Seats;
///
/// impl Frontier for Seats {
///     /// How many seats just before this one are taken.
///     type State = u8;
///     fn levels(&self) -> usize { 100 }
///     fn start(&self) -> u8 { 0 }
///     fn next(&self, _seat: usize, taken: u8, choice: u32) -> Option<u8> {
///         if choice == 0 { Some(0) } else { (taken < 2).then_some(taken + 1) }
///     }
/// }
///
/// let count = Layered::new("100 seats", Seats).count(&Run::new())?;
/// assert_eq!(count.to_string(), "331800673921785084815380861");
/// # Ok::<(), wantam::search::Stop>(())
/// ```
pub trait Frontier {
    /// Only equal states are merged, so clear whatever no later choice depends on.
    type State: Pack;

    /// The number of choices in an answer.
    fn levels(&self) -> usize;

    /// The state before level 0.
    fn start(&self) -> Self::State;

    /// The state after `choice`, or `None` if it is not open. Any state after the last level is an answer.
    fn next(&self, level: usize, state: Self::State, choice: u32) -> Option<Self::State>;

    /// The choices at `level` are the numbers below this.
    fn choices(&self, _level: usize) -> u32 {
        2
    }

    /// What a choice adds to an answer's cost. By default that is its size: its choices other than 0.
    fn cost(&self, _level: usize, choice: u32) -> i64 {
        (choice != 0).into()
    }

    /// A whole answer in words. By default it is the choices' numbers.
    fn describe(&self, choices: &[u32]) -> String {
        Vec::from_iter(choices.iter().map(u32::to_string)).join(" ")
    }
}

/// A [`Frontier`] as the driver takes it. The whole state is the high part.
pub(crate) struct Packed<'a, F>(pub &'a F, pub Fingerprint);

impl<F: Frontier> Packed<'_, F> {
    /// Refuses costs that could add up past the limit.
    pub fn check_costs(&self) -> Result<(), Stop> {
        let dearest =
            |level| (0..self.0.choices(level)).map(move |choice| self.0.cost(level, choice));
        let dearest =
            (0..self.0.levels()).filter_map(|level| dearest(level).map(i64::unsigned_abs).max());
        match dearest.fold(0, u64::saturating_add) <= Costs::MOST as u64 {
            true => Ok(()),
            false => Err(Stop::Refused("the costs may add up past the limit of 2^60".into())),
        }
    }
}

/// Appends the words of `state`, of which there is at least one.
fn pack<S: Pack>(state: S, words: &mut Vec<u64>) {
    let start = words.len();
    words.resize(start + S::BYTES.div_ceil(8).max(1), 0);
    state.pack(bytemuck::cast_slice_mut(&mut words[start..]));
}

impl<F: Frontier + Sync> Description for Packed<'_, F> {
    fn name(&self) -> Fingerprint {
        self.1.clone().number(F::State::BYTES as u64)
    }

    fn levels(&self) -> usize {
        self.0.levels()
    }

    fn start(&self) -> (Vec<u64>, u64) {
        let mut high = Vec::new();
        pack(self.0.start(), &mut high);
        (high, 0)
    }

    fn decide(&self, level: usize, high: &[u64], decisions: &mut Decisions) -> Result<(), Stop> {
        let state = F::State::unpack(bytemuck::cast_slice(high));
        for choice in 0..self.0.choices(level) {
            if let Some(next) = self.0.next(level, state, choice) {
                pack(next, &mut decisions.highs);
                decisions.choices.push((choice, KEEP));
            }
        }
        Ok(())
    }

    fn size(&self, _: usize, choice: u32) -> i64 {
        (choice != 0).into()
    }

    fn largest(&self) -> u64 {
        self.0.levels() as u64
    }

    fn cost(&self, level: usize, choice: u32) -> i64 {
        self.0.cost(level, choice)
    }
}

/// A [`Frontier`] as a tree, for traces and for a second count.
pub(crate) struct Unmerged<'a, F: Frontier> {
    frontier: &'a F,
    states: Vec<F::State>,
    choices: Vec<u32>,
}

impl<'a, F: Frontier> Unmerged<'a, F> {
    pub fn new(frontier: &'a F) -> Self {
        Self { frontier, states: vec![frontier.start()], choices: Vec::new() }
    }

    fn open(&self) -> impl Iterator<Item = (u32, F::State)> {
        let level = self.choices.len();
        let choices = if self.is_answer() { 0 } else { self.frontier.choices(level) };
        let next =
            move |choice| Some((choice, self.frontier.next(level, self.states[level], choice)?));
        (0..choices).filter_map(next)
    }
}

impl<F: Frontier> Tree for Unmerged<'_, F> {
    fn branches(&mut self) -> usize {
        self.open().count()
    }

    fn descend(&mut self, branch: usize) {
        let (choice, state) = self.open().nth(branch).expect("a branch that was counted");
        self.states.push(state);
        self.choices.push(choice);
    }

    fn ascend(&mut self) {
        self.states.pop();
        self.choices.pop();
    }

    fn is_answer(&self) -> bool {
        self.choices.len() == self.frontier.levels()
    }

    fn last_choice(&self) -> String {
        let words = |choice| format!("{choice} at level {}", self.choices.len() - 1);
        self.choices.last().map(words).unwrap_or_default()
    }

    fn dead_end(&self) -> String {
        format!("no choice is open at level {}", self.choices.len())
    }

    fn picture(&self) -> Picture {
        Picture::Text(Vec::from_iter(self.choices.iter().map(u32::to_string)).join(" "))
    }

    fn key(&self) -> Option<Vec<u64>> {
        let mut key = vec![self.choices.len() as u64];
        pack(self.states[self.choices.len()], &mut key);
        Some(key)
    }
}
