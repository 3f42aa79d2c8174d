use super::Picture;

/// A search seen from outside, one node at a time: what `estimate` and `trace` work on.
///
/// It starts at the root. A node's branches are numbered from 0, the same way on every visit.
pub(crate) trait Tree {
    /// The number of branches here.
    fn branches(&mut self) -> usize;

    /// Takes `branch`. `branches` has been called at this node since the tree last moved.
    fn descend(&mut self, branch: usize);

    /// Takes back the last `descend`.
    fn ascend(&mut self);

    /// Whether this node is an answer. It may still have branches.
    fn is_answer(&self) -> bool;

    /// The last choice made, in the family's words: "pair 민준 with 서연".
    fn last_choice(&self) -> String;

    /// Why this node, which is no answer, has no branches: "nobody is left for 지호".
    fn dead_end(&self) -> String;

    /// The state here.
    fn picture(&self) -> Picture;

    /// Equal for two nodes only if the same continuations lead to answers from both.
    fn key(&self) -> Option<Vec<u64>> {
        None
    }
}

/// Where a [`Tree`] makes its next choice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Order {
    /// At one fixed place, so that each answer is reached once.
    Canonical,
    /// Anywhere, so that an answer is reached once for each order of its choices.
    Every,
}
