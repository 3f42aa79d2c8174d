use super::plan::Plan;

/// The sizes at which the sweep changes its method. They never change its answers, so tests shrink
/// them until small problems take every path.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tuning {
    /// Blocks of fewer states do not pay for their bookkeeping.
    pub smallest_block: u64,
    /// Smaller layers are made faster than their dead states are found.
    pub prune_from: u64,
    /// The states that are worth handing to another thread.
    pub grain: usize,
    /// The bytes of a chunk that stays in a thread's share of the cache.
    pub chunk_bytes: u64,
    /// The chunks allowed for each hundred states that share the merging of one key.
    pub chunks_per_sharing: u64,
    /// How many times dearer than it looks the planner takes a sweep to be.
    pub planning_effort: f64,
    /// The cost, in states, of the search that would run instead.
    pub rival_cost: f64,
    /// The old layers kept for walking back, unless they are few: fresh memory costs more time than
    /// sweeping again.
    pub history_bytes: u64,
}

impl Tuning {
    pub const MEASURED: Self = Self {
        smallest_block: 300,
        prune_from: 5_000,
        grain: 1 << 14,
        chunk_bytes: 4 << 20,
        chunks_per_sharing: 30,
        planning_effort: 1.0,
        rival_cost: f64::INFINITY,
        history_bytes: 32 << 20,
    };

    /// The most states that bettering `plan` could save.
    pub fn most_saved(self, plan: &Plan) -> f64 {
        self.planning_effort * plan.cost.min(self.rival_cost)
    }
}
