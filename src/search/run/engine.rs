use std::str::FromStr;

use crate::text::InputError;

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

impl FromStr for Engine {
    type Err = InputError;

    fn from_str(name: &str) -> Result<Self, InputError> {
        let all = [Self::Auto, Self::Plain, Self::Sweep, Self::Bits, Self::Cells];
        let engine = all.into_iter().find(|it| format!("{it:?}").eq_ignore_ascii_case(name));
        let cause =
            || format!("there is no engine {name}; they are auto, plain, sweep, bits, cells");
        engine.ok_or_else(|| InputError::new(cause()))
    }
}
