//! Dropping placements that no tiling can use, before any search. One rule a file.

mod parity;
mod regions;

use super::puzzle::{Placement, Puzzle};
use super::supply::is_limited;
use crate::cover::Bounds;

/// Keeps the placements that may be in a tiling, or says why there is none.
pub(super) fn prune(
    puzzle: &Puzzle,
    supply: &[Bounds],
    placements: &mut Vec<Placement>,
) -> Result<(), String> {
    // With unlimited pieces a sweep finds the same dead ends by itself, for less.
    if !supply.iter().copied().any(is_limited) {
        return Ok(());
    }
    regions::prune(puzzle, supply, placements);
    let mut is_placed = vec![false; supply.len()];
    placements.iter().for_each(|&placement| is_placed[puzzle.kind(placement)] = true);
    if let Some(kind) = (0..supply.len()).find(|&kind| supply[kind].low > 0 && !is_placed[kind]) {
        let name = &puzzle.labels[kind].name;
        return Err(format!(
            "{name}: wherever this piece lies, it leaves a region that cannot be filled"
        ));
    }
    parity::prune(puzzle, supply, placements)
}
