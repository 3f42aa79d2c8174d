use super::Tree;
use crate::search::{Run, Stop};

/// A depth-first tour of a [`Tree`], one move at a time: what a trace shows.
pub(crate) struct Tour<'a> {
    pub tree: &'a mut dyn Tree,
    run: &'a Run,
    /// For each node on the path, its next branch and its number of branches.
    path: Vec<(usize, usize)>,
    limit: u64,
    pub nodes: u64,
    pub answers: u64,
    pub dead_ends: u64,
    /// Whether the tree is still at the node that the last move left.
    leaving: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Move {
    /// The tree is at a new node.
    Enter { branches: usize, is_answer: bool },
    /// The tree is at a node that is finished, and will be undone.
    Leave,
}

impl<'a> Tour<'a> {
    /// A tour of `limit` nodes at most.
    pub fn new(tree: &'a mut dyn Tree, run: &'a Run, limit: u64) -> Self {
        Self {
            tree,
            run,
            path: Vec::new(),
            limit,
            nodes: 0,
            answers: 0,
            dead_ends: 0,
            leaving: false,
        }
    }

    /// The next move, or none at the end or the limit. The root is entered but never left.
    pub fn step(&mut self) -> Result<Option<Move>, Stop> {
        self.undo();
        match self.path[..] {
            [(next, branches)] if next == branches => return Ok(None),
            [.., (next, branches)] if next == branches => {
                self.leaving = true;
                return Ok(Some(Move::Leave));
            }
            _ if self.nodes >= self.limit => return Ok(None),
            [] => {}
            [.., (ref mut next, _)] => {
                self.tree.descend(*next);
                *next += 1;
            }
        }
        self.run.spend(1)?;
        self.tree.settle(self.run)?;
        let (branches, is_answer) = (self.tree.branches(), self.tree.is_answer());
        self.path.push((0, branches));
        self.nodes += 1;
        self.answers = self.answers.saturating_add(is_answer.into());
        self.dead_ends += u64::from(branches == 0 && !is_answer);
        Ok(Some(Move::Enter { branches, is_answer }))
    }

    /// Finishes a [`Move::Leave`] now, so that the tree is at the parent.
    pub fn undo(&mut self) {
        if std::mem::take(&mut self.leaving) {
            self.tree.ascend();
            self.path.pop();
        }
    }

    /// Leaves out what is below the node just entered, which is known to hold `answers`.
    pub fn pass_over(&mut self, answers: u64) {
        self.path.last_mut().into_iter().for_each(|(_, branches)| *branches = 0);
        self.answers = self.answers.saturating_add(answers);
    }

    /// Makes the tour end before its next node.
    pub fn cut_short(&mut self) {
        self.limit = self.nodes;
    }

    /// The choices made.
    pub fn depth(&self) -> usize {
        self.path.len().saturating_sub(1)
    }

    /// Whether nodes are left to enter.
    pub fn is_unfinished(&self) -> bool {
        self.path.is_empty() || self.path.iter().any(|(next, branches)| next < branches)
    }
}
