use super::{Picture, Problem, Tree};

type Key<'a, P> = Box<dyn Fn(&P) -> Vec<u64> + 'a>;

/// A [`Problem`] as a [`Tree`].
pub(crate) struct ProblemTree<'a, P: Problem> {
    problem: P,
    /// The choices made, each with where its node's branches start in `branches`.
    path: Vec<(P::Choice, usize)>,
    /// The branches of each node on the path, end to end.
    branches: Vec<P::Choice>,
    /// Where the current node's branches start.
    start: usize,
    /// Whether the current node's branches are in `branches` yet.
    listed: bool,
    key: Option<Key<'a, P>>,
}

impl<'a, P: Problem> ProblemTree<'a, P> {
    pub fn new(problem: P) -> Self {
        Self { problem, path: Vec::new(), branches: Vec::new(), start: 0, listed: false, key: None }
    }

    /// Gives the tree its [`Tree::key`].
    pub fn keyed(self, key: impl Fn(&P) -> Vec<u64> + 'a) -> Self {
        Self { key: Some(Box::new(key)), ..self }
    }
}

impl<P: Problem> Tree for ProblemTree<'_, P> {
    fn branches(&mut self) -> usize {
        if !std::mem::replace(&mut self.listed, true) {
            self.branches.extend(self.problem.choices());
        }
        self.branches.len() - self.start
    }

    fn descend(&mut self, branch: usize) {
        let choice = self.branches[self.start + branch].clone();
        self.problem.make(choice.clone());
        self.path.push((choice, self.start));
        (self.start, self.listed) = (self.branches.len(), false);
    }

    fn ascend(&mut self) {
        let (choice, start) = self.path.pop().expect("the root has no parent");
        self.problem.undo(choice);
        self.branches.truncate(self.start);
        (self.start, self.listed) = (start, true);
    }

    fn is_answer(&self) -> bool {
        self.problem.is_answer()
    }

    fn last_choice(&self) -> String {
        self.path.last().map(|(choice, _)| self.problem.describe(choice)).unwrap_or_default()
    }

    fn dead_end(&self) -> String {
        self.problem.dead_end()
    }

    fn picture(&self) -> Picture {
        self.problem.picture().unwrap_or(Picture::Text(String::new()))
    }

    fn key(&self) -> Option<Vec<u64>> {
        self.key.as_ref().map(|key| key(&self.problem))
    }
}
