//! The descriptions of a search, the one driver of each, and the run. Knows no family.
//!
//! The drivers are in `tree`, `frontier` and `ranked`. A [`Problem`] is the public way to write a
//! tree, and a [`Frontier`] to write a frontier.

mod audit;
pub(crate) mod cluster;
mod cost;
mod count;
pub(crate) mod estimate;
pub(crate) mod frontier;
mod lock;
mod ones;
mod picture;
mod podium;
mod prime;
mod problem;
mod random;
pub(crate) mod ranked;
pub(crate) mod recurrence;
mod rows;
pub(crate) mod run;
mod scores;
pub(crate) mod sort;
pub(crate) mod transfer;
pub(crate) mod tree;
pub(crate) mod vector;
mod verb;

pub use audit::{Audit, Mistake, MistakeKind, audit, audit_frontier};
pub use cluster::Cluster;
pub use cost::Cost;
pub(crate) use cost::Costs;
pub(crate) use count::Count;
pub use estimate::{Estimate, Figure, Probing};
pub use frontier::{Frontier, Pack};
pub(crate) use lock::lock;
pub(crate) use ones::ones;
pub use picture::{Cell, Grid, Lattice, Picture};
pub use podium::Goal;
pub(crate) use podium::Podium;
pub(crate) use prime::is_prime;
pub use problem::{Found, Problem, Search, State, Step};
pub(crate) use problem::{ProblemTree, Root};
pub(crate) use random::Random;
pub use recurrence::Recurrence;
pub(crate) use rows::Rows;
pub use run::{
    Canceller, Merged, Modulus, Monitor, Progress, Run, Shard, ShardResult, Stop, merge,
};
pub(crate) use scores::{Histogram, Rule, Scores, histogram_bytes};
pub(crate) use tree::{Move, Order, Textbook, Tour, Tree};
pub(crate) use verb::{Verb, Visit, first, go_on, within};
