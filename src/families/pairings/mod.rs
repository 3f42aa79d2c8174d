//! The ways to split everybody into allowed pairs: a graph's perfect matchings.
//!
//! `blossom` finds one, and keeps `walk` out of dead ends. To count, `plan` cuts the graph into
//! parts and gives each `part` to the cheapest of `complement`, `cycles`, `contraction`,
//! `permanent` and the sweep.

mod blossom;
mod complement;
mod contraction;
mod cycles;
mod graph;
mod part;
mod permanent;
mod plan;
mod read;
mod sample;
mod solver;
mod terms;
#[cfg(test)]
mod tests;
mod tree;
mod walk;

use crate::cover::Engine;
use crate::text::InputError;
use graph::Graph;
pub use read::FirstLine;

const MAX_PEOPLE: usize = 5_000_000;
const MAX_PAIRS: usize = 50_000_000;

/// The ways to split everybody into allowed pairs.
///
/// ```
/// use wantam::families::{Family, pairings::Pairings};
/// use wantam::search::Run;
///
/// let square = Pairings::new(4, [(0, 1), (1, 2), (2, 3), (3, 0)])?;
/// assert_eq!(square.count(&Run::new())?, 2u32.into());
/// assert_eq!(Pairings::parse("complete:10")?.count(&Run::new())?, 945u32.into());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Pairings {
    graph: Graph,
    /// Empty if people go by their numbers.
    names: Vec<String>,
    engine: Engine,
    /// What the reader had to assume.
    remarks: Vec<String>,
}

impl Pairings {
    /// People numbered from 0, and the pairs allowed. A pair named twice counts once.
    pub fn new(
        people: usize,
        pairs: impl IntoIterator<Item = (usize, usize)>,
    ) -> Result<Self, InputError> {
        check_size(people, 0).map_err(InputError::new)?;
        let check = |(a, b): (usize, usize)| match a.max(b) {
            last if last >= people => Err(format!("there is no person {last} among {people}")),
            _ if a == b => Err(format!("{a} is paired with itself")),
            _ => Ok([a as u32, b as u32]),
        };
        let pairs: Result<Vec<_>, _> = pairs.into_iter().take(MAX_PAIRS + 1).map(check).collect();
        let pairs = pairs.map_err(InputError::new)?;
        check_size(people, pairs.len()).map_err(InputError::new)?;
        Ok(Self::of(Graph::new(people, pairs.iter().copied()), Vec::new()))
    }

    /// Counts and samples as an exact cover with this engine, whatever the graph.
    #[must_use]
    pub fn engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    fn of(graph: Graph, names: Vec<String>) -> Self {
        Self { graph, names, engine: Engine::Auto, remarks: Vec::new() }
    }

    fn name(&self, person: u32) -> String {
        self.names.get(person as usize).cloned().unwrap_or_else(|| person.to_string())
    }
}

fn check_size(people: usize, pairs: usize) -> Result<(), String> {
    if people > MAX_PEOPLE {
        return Err(format!("the group is past the limit of {MAX_PEOPLE} people"));
    }
    if pairs > MAX_PAIRS {
        return Err(format!("the group is past the limit of {MAX_PAIRS} pairs"));
    }
    Ok(())
}
