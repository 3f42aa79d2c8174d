/// A way to solve a [`Cover`](crate::cover::Cover). All give the same answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// Whichever suits the problem.
    #[default]
    Auto,
    /// The textbook recursion.
    Plain,
    /// A pass over the items that merges equal frontiers.
    Sweep,
    /// A walk over bit sets, for dense problems.
    Bits,
    /// A walk over sparse sets, for large sparse problems, colours and multiplicities.
    Cells,
}
