//! The inputs as a search tree: each level settles one value.

use super::domain::Ranks;
use super::effort::{Effort, Halt};
use super::spec::{Spec, Step};
use super::walk::{Choice, Chooser, Walker};
use crate::search::{Picture, Run, Tree};

pub(super) struct InputTree<'a> {
    spec: &'a Spec,
    run: Run,
    path: Vec<u64>,
    /// For each node along the path, its branches and whether it is an answer. Finding these out
    /// takes a run from the start.
    known: Vec<(usize, bool)>,
}

/// A run along a path, up to the first rank that the path does not give.
struct Follower<'a> {
    path: std::slice::Iter<'a, u64>,
    branches: u64,
    step: Option<&'a Step>,
    /// The step and the ranks of the path's last choice.
    last: Option<(&'a Step, u64, u64)>,
}

struct Node {
    text: String,
    branches: usize,
    is_answer: bool,
    last_choice: String,
    dead_end: String,
}

impl<'a> InputTree<'a> {
    pub fn new(spec: &'a Spec) -> Self {
        let mut tree = Self { spec, run: Run::new(), path: Vec::new(), known: Vec::new() };
        tree.arrive();
        tree
    }

    fn arrive(&mut self) {
        let Node { branches, is_answer, .. } = self.node();
        self.known.push((branches, is_answer));
    }

    fn node(&self) -> Node {
        let mut follower = Follower { path: self.path.iter(), branches: 0, step: None, last: None };
        let mut walker = Walker::new(self.spec, &self.run);
        let outcome = walker.write(&self.spec.steps, &mut follower);
        let last_choice = follower.last.map_or_else(String::new, |(step, rank, last)| {
            format!("value {} of {} for {}", rank + 1, u128::from(last) + 1, self.spec.quote(step))
        });
        let dead_end = match (&outcome, walker.obstacle) {
            (Err(Halt::Fault(_, cause)), _) => (*cause).into(),
            (Err(Halt::DeadEnd), Some(step)) => format!("{} cannot be met", self.spec.quote(step)),
            _ => "the input is too long".into(),
        };
        let branches = follower.branches.try_into().unwrap_or(usize::MAX);
        Node { text: walker.text, branches, is_answer: outcome.is_ok(), last_choice, dead_end }
    }
}

impl Ranks for Follower<'_> {
    fn pick(&mut self, last: u64, _: u64) -> Result<u64, Halt> {
        if last == 0 {
            return Ok(0);
        }
        let Some(&rank) = self.path.next() else {
            self.branches = last.saturating_add(1);
            return Err(Halt::DeadEnd);
        };
        self.last = self.step.map(|step| (step, rank, last));
        Ok(rank)
    }
}

impl<'a> Chooser<'a> for Follower<'a> {
    fn choose(
        &mut self,
        choice: &Choice<'a>,
        effort: &mut Effort,
        out: &mut Vec<i64>,
    ) -> Result<(), Halt> {
        self.step = Some(choice.step);
        choice.domain.by_ranks(self, effort, out)
    }
}

impl Tree for InputTree<'_> {
    fn branches(&mut self) -> usize {
        self.known[self.path.len()].0
    }

    fn descend(&mut self, branch: usize) {
        self.path.push(branch as u64);
        self.arrive();
    }

    fn ascend(&mut self) {
        self.path.pop();
        self.known.truncate(self.path.len() + 1);
    }

    fn is_answer(&self) -> bool {
        self.known[self.path.len()].1
    }

    fn last_choice(&self) -> String {
        self.node().last_choice
    }

    fn dead_end(&self) -> String {
        self.node().dead_end
    }

    fn picture(&self) -> Picture {
        Picture::Text(self.node().text)
    }
}
