//! The tilings that one symmetry leaves unchanged, as an exact cover.
//!
//! Such a tiling is made of whole orbits of placements. So an item is an orbit of cells, and an
//! option is an orbit of placements that do not overlap. Its weight is the copies it uses of each
//! kind it holds: fewer than usual where a piece is its own image.

use std::collections::BTreeMap;
use std::iter::successors;

use crate::cover::{Bounds, Cover};
use crate::families::tilings::puzzle::{Placement, Puzzle};
use crate::families::tilings::supply::is_limited;
use crate::search::{Run, Stop};

fn orbit<T: Copy + PartialEq>(start: T, image: impl Fn(T) -> T) -> impl Iterator<Item = T> {
    successors(Some(start), move |&last| Some(image(last)).filter(|&next| next != start))
}

/// `None` if there is plainly no such tiling. The symmetry must keep the supply.
pub(in crate::families::tilings) fn fixed_tilings(
    puzzle: &Puzzle,
    supply: &[Bounds],
    symmetry: usize,
    placements: &[Placement],
    run: &Run,
) -> Result<Option<Cover>, Stop> {
    let symmetry = &puzzle.symmetries[symmetry];
    let mut item_of_cell = vec![u32::MAX; puzzle.board.area()];
    let (mut positions, mut lengths) = (Vec::new(), Vec::new());
    for cell in puzzle.board.scan_order() {
        if item_of_cell[cell as usize] == u32::MAX {
            let cells = orbit(cell, |cell| puzzle.move_cell(symmetry, cell));
            let item = positions.len() as u32;
            lengths.push(cells.inspect(|&cell| item_of_cell[cell as usize] = item).count());
            positions.push(puzzle.board.points()[cell as usize]);
        }
    }
    let kinds_with = |kind| orbit(kind, |kind: usize| symmetry.kinds[kind]);
    // For the least kind of each orbit of kinds, and each weight: the options' items.
    let mut options: Vec<ByWeight> = vec![BTreeMap::new(); supply.len()];
    for &placement in placements {
        let images = || orbit(placement, |placement| puzzle.move_placement(symmetry, placement));
        if images().any(|image| image < placement) {
            continue;
        }
        let (kind, pieces) = (puzzle.kind(placement), images().count());
        let mut items: Vec<u32> =
            puzzle.cells(placement).map(|c| item_of_cell[c as usize]).collect();
        items.sort_unstable();
        items.dedup();
        let covered: usize = items.iter().map(|&item| lengths[item as usize]).sum();
        let weight = (pieces / kinds_with(kind).count()) as u32;
        if covered == pieces * puzzle.sizes[kind] && weight <= supply[kind].high {
            let least = kinds_with(kind).fold(kind, usize::min);
            options[least].entry(weight).or_default().push(items);
        }
    }
    let mut builder = Builder { bounds: vec![Bounds::ONCE; positions.len()], options: Vec::new() };
    for (kind, options) in options.into_iter().enumerate() {
        if !is_limited(supply[kind]) {
            builder.options.extend(options.into_values().flatten());
        } else if kinds_with(kind).all(|other| kind <= other)
            && !builder.add(options, supply[kind], run)?
        {
            return Ok(None);
        }
    }
    let mut cover = Cover::with_items(builder.bounds, 0);
    builder.options.into_iter().for_each(|option| cover.push(option));
    cover.hints.positions = positions;
    Ok(Some(cover))
}

type ByWeight = BTreeMap<u32, Vec<Vec<u32>>>;

struct Builder {
    bounds: Vec<Bounds>,
    options: Vec<Vec<u32>>,
}

impl Builder {
    fn item(&mut self, bounds: Bounds) -> u32 {
        self.bounds.push(bounds);
        self.bounds.len() as u32 - 1
    }

    /// Adds an item that counts `options`.
    fn counted(&mut self, options: Vec<Vec<u32>>, bounds: Bounds) -> u32 {
        let counter = self.item(bounds);
        self.options.extend(options.into_iter().map(|items| [&items[..], &[counter]].concat()));
        counter
    }

    /// Adds options whose weights must add up to within `copies`. Returns whether they can.
    ///
    /// An item can only count options, not weigh them. So each weight has its own counter, which
    /// must be filled, by options or by fillers. One option for each allowed mix of weights takes
    /// away just as many fillers of each weight as the mix has options.
    fn add(&mut self, mut options: ByWeight, copies: Bounds, run: &Run) -> Result<bool, Stop> {
        if options.len() <= 1 {
            let Some((weight, options)) = options.pop_first() else { return Ok(copies.low == 0) };
            let bounds = Bounds { low: copies.low.div_ceil(weight), high: copies.high / weight };
            return Ok((bounds.low <= bounds.high)
                .then(|| self.counted(options, bounds))
                .is_some());
        }
        let mut mixes = vec![(0, vec![self.item(Bounds::ONCE)])];
        let mut memory = run.reserve(0)?;
        for (weight, options) in options {
            let most = (copies.high / weight).min(options.len() as u32);
            let counter = self.counted(options, Bounds { low: most, high: most });
            let fillers: Vec<u32> = (0..most).map(|_| self.item(Bounds::ONCE)).collect();
            self.options.extend(fillers.iter().map(|&filler| vec![filler, counter]));
            let entries = mixes.iter().map(|(_, items)| (items.len() + fillers.len()) as u64);
            memory.resize((12 * entries.sum::<u64>()).saturating_mul(u64::from(most) + 1))?;
            let extend = |(used, items): &(u32, Vec<u32>)| -> Vec<(u32, Vec<u32>)> {
                let counts = 0..=most.min((copies.high - used) / weight);
                counts
                    .map(|n| (used + n * weight, [items, &fillers[..n as usize]].concat()))
                    .collect()
            };
            mixes = mixes.iter().flat_map(extend).collect();
        }
        mixes.retain(|&(used, _)| used >= copies.low);
        let is_possible = !mixes.is_empty();
        self.options.extend(mixes.into_iter().map(|(_, items)| items));
        Ok(is_possible)
    }
}
