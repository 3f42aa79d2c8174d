//! What a search problem is, and what can be done to any problem. Knows no family.

mod audit;
pub(crate) mod estimate;
mod lock;
mod ones;
mod picture;
mod prime;
mod problem;
mod problem_tree;
mod random;
pub(crate) mod run;
mod tour;
mod tree;
pub(crate) mod vector;
mod verbs;
mod walk;

pub use audit::{Audit, Mistake, MistakeKind, audit};
pub use estimate::{Estimate, Figure};
pub(crate) use lock::lock;
pub(crate) use ones::ones;
pub use picture::{Cell, Grid, Picture};
pub(crate) use prime::is_prime;
pub use problem::{Problem, State, Step};
pub(crate) use problem_tree::ProblemTree;
pub(crate) use random::Random;
pub use run::{Canceller, Run, Stop};
pub(crate) use tour::{Move, Tour};
pub(crate) use tree::{Order, Tree};
pub use verbs::{Found, Search};
pub(crate) use walk::Walk;
