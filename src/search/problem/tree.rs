//! A [`Problem`] as the driver sees it.
//!
//! Invariant: `problem` is the root with `path` made, and every node above it has its choices in
//! `lists`. A node's choices are drawn once and travel with its tasks, so a count is right even if
//! an undo leaves them in another order.

use super::Problem;
use super::dive::{Frame, Scratch, Surfaced, Verdict, dive};
use crate::search::run::Reservation;
use crate::search::tree::{Level, NODE_WORK, Tally, Tree, Walk};
use crate::search::{Count, Picture, Run, Stop};

/// A problem at its start, which each thread copies.
pub(crate) struct Root<'a, P>(pub &'a P);

impl<P: Problem<Choice: Send> + Clone + Send> Walk for Root<'_, P> {
    type Tree = ProblemTree<P>;
    type Choice = P::Choice;
    type Numbering = Lists<P::Choice>;

    fn tree(&self) -> ProblemTree<P> {
        ProblemTree::new(self.0.clone())
    }

    fn chosen(tree: &ProblemTree<P>) -> impl Iterator<Item = P::Choice> {
        tree.path.iter().cloned()
    }

    fn numbering(tree: &ProblemTree<P>) -> Lists<P::Choice> {
        tree.lists.clone()
    }

    fn numbering_bytes(lists: &Lists<P::Choice>) -> usize {
        size_of_val(&lists.choices[..]) + size_of_val(&lists.nodes[..])
    }

    fn adopt(tree: &mut ProblemTree<P>, lists: Lists<P::Choice>, nodes: usize) {
        tree.lists = lists;
        tree.lists.truncate(nodes);
    }
}

/// The choices of each node on a path.
#[derive(Clone)]
pub(crate) struct Lists<C> {
    choices: Vec<C>,
    nodes: Vec<List>,
}

#[derive(Clone, Copy)]
struct List {
    /// Where in `choices` its branch `first` is. A dive does not keep the earlier ones.
    start: usize,
    first: usize,
    branches: usize,
}

impl<C> Default for Lists<C> {
    fn default() -> Self {
        Self { choices: Vec::new(), nodes: Vec::new() }
    }
}

impl<C> Lists<C> {
    #[inline]
    fn truncate(&mut self, nodes: usize) {
        if let Some(list) = self.nodes.get(nodes) {
            self.choices.truncate(list.start);
            self.nodes.truncate(nodes);
        }
    }

    #[inline]
    fn push(&mut self, first: usize, choices: impl Iterator<Item = C>) -> List {
        let start = self.choices.len();
        self.choices.extend(choices);
        let list = List { start, first, branches: first + self.choices.len() - start };
        self.nodes.push(list);
        list
    }
}

pub(crate) struct ProblemTree<P: Problem> {
    problem: P,
    path: Vec<P::Choice>,
    lists: Lists<P::Choice>,
    scratch: Scratch<P::Choice>,
    key: Option<fn(&P) -> Vec<u64>>,
    stuck: fn(&P) -> Option<usize>,
    claim: Option<Reservation>,
}

impl<P: Problem> ProblemTree<P> {
    pub fn new(problem: P) -> Self {
        let (lists, scratch) = Default::default();
        Self { problem, path: Vec::new(), lists, scratch, key: None, stuck: |_| None, claim: None }
    }

    /// Gives the tree its [`Tree::key`].
    pub fn keyed(self, key: fn(&P) -> Vec<u64>) -> Self {
        Self { key: Some(key), ..self }
    }

    /// Gives the tree its [`Tree::stuck`].
    pub fn stuck_at(self, stuck: fn(&P) -> Option<usize>) -> Self {
        Self { stuck, ..self }
    }

    pub fn problem(&self) -> &P {
        &self.problem
    }

    pub fn path(&self) -> &[P::Choice] {
        &self.path
    }

    #[inline]
    fn list(&mut self) -> List {
        let known = self.lists.nodes.get(self.path.len()).copied();
        known.unwrap_or_else(|| self.lists.push(0, self.problem.choices()))
    }

    /// A [dive](Tree::dive) that asks `meet` what to do at each node. The node at which it stops is
    /// left for the driver to enter.
    pub(super) fn dive_by(
        &mut self,
        meet: impl FnMut(&P) -> Verdict,
        levels: &mut Vec<Level>,
    ) -> Option<(Tally, bool)> {
        let (surfaced, mut nodes) = dive(&mut self.problem, meet, &mut self.scratch);
        // Choices that are handed over count as work, so that wide nodes end a slice and are claimed.
        let handed_over = self.scratch.untried.len() as u64;
        let has_met_an_answer_again = surfaced == Surfaced::Spent && self.problem.is_answer();
        if surfaced != Surfaced::Finished {
            let Scratch { frames, untried, .. } = &mut self.scratch;
            frames.first()?;
            self.lists.truncate(self.path.len());
            for Frame { taken, tried, untried: later } in frames.drain(..).rev() {
                let later = untried.drain(untried.len() - later..);
                let list = self.lists.push(tried, std::iter::once(taken.clone()).chain(later));
                levels.push(Level::taking(tried, list.branches));
                self.path.push(taken);
            }
            self.ascend();
            levels.last_mut()?.next -= 1;
            nodes -= 1;
        }
        let work = (nodes + handed_over) * NODE_WORK;
        Some((Tally { answers: 0, nodes, work }, has_met_an_answer_again))
    }
}

impl<P: Problem> Tree for ProblemTree<P> {
    #[inline]
    fn branches(&mut self) -> usize {
        self.list().branches
    }

    #[inline]
    fn descend(&mut self, branch: usize) {
        if branch < self.list().first {
            self.lists.truncate(self.path.len());
        }
        let List { start, first, .. } = self.list();
        let choice = self.lists.choices[start + branch - first].clone();
        self.problem.make(choice.clone());
        self.path.push(choice);
    }

    #[inline]
    fn ascend(&mut self) {
        self.lists.truncate(self.path.len());
        self.problem.undo(self.path.pop().expect("the root has no parent"));
    }

    #[inline]
    fn is_answer(&self) -> bool {
        self.problem.is_answer()
    }

    fn last_choice(&self) -> String {
        self.path.last().map(|choice| self.problem.describe(choice)).unwrap_or_default()
    }

    fn dead_end(&self) -> String {
        self.problem.dead_end()
    }

    fn picture(&self) -> Picture {
        self.problem.picture().unwrap_or(Picture::Text(String::new()))
    }

    fn stuck(&self) -> Vec<usize> {
        (self.stuck)(&self.problem).into_iter().collect()
    }

    fn choice_identity(&self) -> String {
        format!("{:?}", self.path.last())
    }

    fn key(&self) -> Option<Vec<u64>> {
        self.key.map(|key| key(&self.problem))
    }

    fn dive(&mut self, most: u64, levels: &mut Vec<Level>) -> Option<Tally> {
        let mut answers = 0;
        let meet = |node: &P| {
            if node.is_answer() {
                if answers == most {
                    return Verdict::Pause;
                }
                answers += 1;
            }
            Verdict::Expand
        };
        let (tally, is_met_again) = self.dive_by(meet, levels)?;
        Some(Tally { answers: answers - u64::from(is_met_again), ..tally })
    }

    /// Claims what the stacks and their tasks may grow to, so that an endless descent stops.
    fn settle(&mut self, run: &Run) -> Result<Count, Stop> {
        let Lists { choices, nodes } = &self.lists;
        // The choices may double, and the task that is left takes a copy.
        let choices = 3 * size_of_val(&choices[..]);
        let bytes =
            (choices + 2 * size_of_val(&self.path[..]) + 6 * size_of_val(&nodes[..])) as u64;
        match &mut self.claim {
            Some(claim) => claim.resize(bytes)?,
            None => self.claim = Some(run.reserve(bytes)?),
        }
        Ok(Count::default())
    }
}
