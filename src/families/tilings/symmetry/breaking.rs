//! Breaking symmetry with a piece that every tiling uses exactly once: the pivot.
//!
//! Invariant: the pivot keeps one placement of each orbit. A symmetry that moves that placement
//! to another maps the tilings with the one onto the tilings with the other, so each tiling found
//! stands for exactly as many as the orbit has placements. The symmetries that leave the placement
//! where it is, its stabiliser, remain, and another pivot can break them.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Group;
use crate::cover::Bounds;
use crate::families::tilings::puzzle::{Placement, Puzzle};
use crate::families::tilings::supply::UNLIMITED;
use crate::search::sort::{SharedSort, invert};

/// With an unlimited piece and fewer unique ones than this, a sweep will run, and it gains more
/// from a symmetric cover than from a smaller one.
const MANY_UNIQUE: usize = 4;

pub(in crate::families::tilings) struct Fold<'a> {
    puzzle: &'a Puzzle,
    pivot: usize,
    /// The symmetries that it breaks. They map the pivot's kind onto itself.
    pub group: Group,
    /// The placements that the pivot keeps, each with its stabiliser.
    kept: FxHashMap<Placement, Group>,
    placements: usize,
}

impl<'a> Fold<'a> {
    /// The best way to break `group`, under which the tilings by `placements` must be closed.
    pub fn choose(
        puzzle: &'a Puzzle,
        supply: &[Bounds],
        placements: &[Placement],
        group: &Group,
    ) -> Option<Self> {
        let unique = supply.iter().filter(|&&copies| copies == Bounds::ONCE).count();
        if group.len() == 1 || unique == 0 || (unique < MANY_UNIQUE && supply.contains(&UNLIMITED))
        {
            return None;
        }
        let mut of_kind = vec![Vec::new(); supply.len()];
        placements.iter().for_each(|&placement| of_kind[puzzle.kind(placement)].push(placement));
        let order = puzzle.board.scan_order();
        let ranks = invert(order.iter().map(|&cell| cell as usize), order.len());
        let mut pivots: Vec<usize> =
            (0..supply.len()).filter(|&k| supply[k] == Bounds::ONCE).collect();
        pivots.shared_sort_by_key(|&kind| of_kind[kind].len());
        let mut best: Option<Self> = None;
        for pivot in pivots {
            let at_best = of_kind[pivot].len() as f64 / (group.len() as f64).powi(4);
            if best.as_ref().is_some_and(|best| best.cost() <= at_best) {
                break;
            }
            let fold = Self::new(puzzle, pivot, &of_kind[pivot], group, &ranks);
            let gains = fold.kept.len() < fold.placements;
            if gains && best.as_ref().is_none_or(|best| fold.cost() < best.cost()) {
                best = Some(fold);
            }
        }
        best
    }

    fn new(
        puzzle: &'a Puzzle,
        pivot: usize,
        all: &[Placement],
        group: &Group,
        ranks: &[u32],
    ) -> Self {
        let group = group.filter(|at| puzzle.symmetries[at].kinds[pivot] == pivot);
        let image = |at: usize, placement| puzzle.move_placement(&puzzle.symmetries[at], placement);
        let (mut seen, mut kept) = (FxHashSet::default(), FxHashMap::default());
        let identity = group.filter(|at| at == 0);
        for &placement in all {
            if seen.contains(&placement) {
                continue;
            }
            let images = group.members().map(|at| image(at, placement));
            let orbit = Vec::from_iter(images.filter(|&other| seen.insert(other)));
            // Of an orbit, keep the one that a search meets first, and few different stabilisers.
            let preference = |&placement: &Placement| {
                let rank: u64 = puzzle.cells(placement).map(|c| u64::from(ranks[c as usize])).sum();
                let stabiliser = match orbit.len() == group.len() {
                    true => identity.clone(),
                    false => group.filter(|at| image(at, placement) == placement),
                };
                (stabiliser, rank, placement)
            };
            let first = orbit.iter().map(preference).min();
            kept.extend(first.map(|(stabiliser, _, placement)| (placement, stabiliser)));
        }
        Self { puzzle, pivot, group, kept, placements: seen.len() }
    }

    /// A good pivot has few placements, so that a search can start with it, and long orbits.
    fn cost(&self) -> f64 {
        let share = self.kept.len() as f64 / self.placements as f64;
        self.kept.len() as f64 * share * share * share
    }

    pub fn describe(&self) -> String {
        let (name, kept) = (&self.puzzle.labels[self.pivot].name, self.kept.len());
        format!("{name} keeps {kept} of its {} placements", self.placements)
    }

    /// The different stabilisers of the kept placements.
    pub fn stabilisers(&self) -> Vec<Group> {
        let mut stabilisers: Vec<Group> = self.kept.values().cloned().collect();
        stabilisers.shared_sort_by(Ord::cmp);
        stabilisers.dedup();
        stabilisers
    }

    /// Roughly the part of the work that the placements of this `stabiliser` lead to, once that is broken too.
    pub fn share(&self, stabiliser: &Group) -> f64 {
        let orbits = self.kept.values().filter(|&own| own == stabiliser).count();
        (orbits * self.group.len() / stabiliser.len()) as f64 / self.placements as f64
    }

    /// The other pieces' placements, and the pivot's kept ones whose stabiliser is `wanted`.
    pub fn restrict(&self, all: &[Placement], wanted: impl Fn(&Group) -> bool) -> Vec<Placement> {
        let stays = |placement: &Placement| {
            self.puzzle.kind(*placement) != self.pivot
                || self.kept.get(placement).is_some_and(&wanted)
        };
        all.iter().copied().filter(stays).collect()
    }

    fn pivot_in(&self, tiling: &[Placement]) -> Placement {
        let found = tiling.iter().find(|&&placement| self.puzzle.kind(placement) == self.pivot);
        *found.expect("every tiling has the pivot")
    }

    /// Whether `tiling` has the pivot in a kept placement.
    pub fn holds(&self, tiling: &[Placement]) -> bool {
        self.kept.contains_key(&self.pivot_in(tiling))
    }

    /// Fills the start of `images` with the other tilings that `tiling` stands for, and returns
    /// their number.
    pub fn unfold(&self, tiling: &[Placement], images: &mut [Vec<Placement>]) -> usize {
        let pivot = self.pivot_in(tiling);
        let mut orbit = FxHashSet::with_capacity_and_hasher(self.group.len(), Default::default());
        orbit.insert(pivot);
        for symmetry in self.group.members().map(|at| &self.puzzle.symmetries[at]) {
            if orbit.insert(self.puzzle.move_placement(symmetry, pivot)) {
                self.puzzle.move_tiling(symmetry, tiling, &mut images[orbit.len() - 2]);
            }
        }
        orbit.len() - 1
    }
}
