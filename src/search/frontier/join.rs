//! Meeting in the middle. Where a symmetry turns the levels after one layer into those before another,
//! the count is a sum of products of the two layers' counts.
//!
//! Which states complete each other is worked out once for each *group*: the pairs of blocks that have
//! the same two sets, and the same turn.

use std::ops::Range;
use std::sync::atomic::AtomicUsize;

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::layer::{Block, Layer};
use super::step::turns;
use crate::search::run::Threshold;
use crate::search::{Rows, Run, Stop};

/// The states of the later block, and the pairs of blocks, that a thread takes at a time.
const TILE: Threshold<[usize; 2]> = Threshold { full: [128, 4096], miniature: [2, 2] };

/// In the time of a state of a step, so many pairs of states can be tried, and so many added.
const TRIED: f64 = 0.25;
const ADDED: f64 = 25.0;

pub(crate) trait Halves: Sync {
    /// The levels of the earlier layer and the later one, which may be the same.
    fn levels(&self) -> [usize; 2];

    /// Two blocks can complete each other if they have the same seam. `side` is 0 for the earlier.
    fn seam(&self, side: usize, high: &[u64]) -> u64;

    /// What [`partners`](Self::partners) must know of a seam. The fewer its values, the better.
    fn turn(&self, seam: u64) -> Vec<u8>;

    /// For each of the `later` low parts, the places of the `earlier` ones that complete it.
    fn partners(&self, turn: &[u8], earlier: &[u64], later: &[u64]) -> Rows<u32>;
}

struct Group<'a> {
    turn: Vec<u8>,
    /// The earlier block first.
    pairs: Vec<[&'a Block<'a>; 2]>,
}

/// The count, unless going on would be quicker. That is taken to cost what the `swept` states did.
pub(super) fn join(
    halves: &dyn Halves,
    layers: [&Layer; 2],
    swept: u64,
    run: &Run,
) -> Result<Option<BigUint>, Stop> {
    let _claim = run.reserve(128 * layers.iter().map(|it| it.block_count() as u64).sum::<u64>())?;
    let blocks = layers.map(|layer| Vec::from_iter(layer.blocks()));
    let groups = group(halves, &blocks);
    let work = |Group { pairs, .. }: &Group| {
        let states = pairs[0].map(|block| block.lows.len() as f64);
        states[0] * states[1] * (1.0 / TRIED + pairs.len() as f64 / ADDED)
    };
    let [work] = run.sum([groups.iter().map(work).sum::<f64>() as u64])?;
    if work as f64 > 2.0 * swept as f64 + 1e4 {
        return Ok(None);
    }
    let ([rows, pairs], mut tiles) = (TILE.at(run.scale()), Vec::new());
    for group in &groups {
        let states = group.pairs[0][1].lows.len();
        for first in (0..states).step_by(rows) {
            let rows = first..states.min(first + rows);
            tiles.extend(group.pairs.chunks(pairs).map(|pairs| (&group.turn, pairs, rows.clone())));
        }
    }
    let (next, threads) = (AtomicUsize::new(0), (tiles.len() / 16).clamp(1, run.thread_count()));
    let totals = run.map_in_parallel(vec![BigUint::ZERO; threads], |mut total| {
        for (turn, pairs, rows) in turns(&next, tiles.len()).map(|at| &tiles[at]) {
            run.check()?;
            let [earlier, later] = pairs[0].map(|block| block.lows);
            let _partners = run.reserve((earlier.len() * (64 + 8 * rows.len())) as u64)?;
            let partners = halves.partners(turn, earlier, &later[rows.clone()]);
            total += add_products(layers, pairs, rows.clone(), &partners)?;
        }
        Ok(total)
    })?;
    run.meter().note("met in the middle", format!("at level {}", layers[1].level));
    run.sum_counts(totals.into_iter().sum()).map(Some)
}

fn group<'a>(halves: &dyn Halves, blocks: &'a [Vec<Block<'a>>; 2]) -> Vec<Group<'a>> {
    // One set may have a name in each thread's table.
    let mut by_contents = FxHashMap::<&[u64], u32>::default();
    let mut numbers = FxHashMap::<u64, u32>::default();
    let mut number = |side: u64, block: &Block<'a>| {
        let name = side << 48 | u64::from(block.set.0) << 32 | u64::from(block.set.1);
        *numbers.entry(name).or_insert_with(|| {
            let fresh = by_contents.len() as u32;
            *by_contents.entry(block.lows).or_insert(fresh)
        })
    };
    // For each seam its last earlier block, and for each of those the one before.
    let mut lasts = FxHashMap::<u64, u32>::default();
    let mut enter = |(block, at): (&Block, u32)| lasts.insert(halves.seam(0, block.high), at);
    let before = Vec::from_iter(blocks[0].iter().zip(0..).map(&mut enter));
    let (mut groups, mut known) = (Vec::new(), FxHashMap::<Vec<u8>, u32>::default());
    for later in &blocks[1] {
        let seam = halves.seam(1, later.high);
        for at in std::iter::successors(lasts.get(&seam).copied(), |&at| before[at as usize]) {
            let (earlier, turn) = (&blocks[0][at as usize], halves.turn(seam));
            let sets = [number(0, earlier), number(1, later)].map(u32::to_le_bytes);
            let place = *known.entry([sets.as_flattened(), &turn].concat()).or_insert_with(|| {
                groups.push(Group { turn, pairs: Vec::new() });
                groups.len() as u32 - 1
            });
            groups[place as usize].pairs.push([earlier, later]);
        }
    }
    groups
}

/// The sum, over the `pairs` and these `rows` of the later block, of a state's count times those of
/// its `partners`.
fn add_products(
    layers: [&Layer; 2],
    pairs: &[[&Block; 2]],
    rows: Range<usize>,
    partners: &Rows<u32>,
) -> Result<BigUint, Stop> {
    let [narrow, wide] = layers.map(|layer| layer.semiring.words());
    let [first_spare, second_spare] = &mut [Vec::new(), Vec::new()];
    // A column adds up limbs without carrying.
    let (mut columns, mut sum) = (vec![0u128; narrow + wide + 1], vec![0; narrow + 1]);
    for [earlier, later] in pairs {
        let counts = layers[0].sums(earlier.part, earlier.states.clone(), first_spare)?;
        let states = later.states.start + rows.start..later.states.start + rows.end;
        let factors = layers[1].sums(later.part, states, second_spare)?;
        for (factor, partners) in factors.chunks_exact(wide).zip(partners.iter()) {
            let mut carry = 0;
            for limb in 0..narrow {
                let limbs =
                    partners.iter().map(|&at| u128::from(counts[at as usize * narrow + limb]));
                carry += limbs.sum::<u128>();
                (sum[limb], carry) = (carry as u64, carry >> 64);
            }
            sum[narrow] = carry as u64;
            for (at, &left) in factor.iter().enumerate() {
                for (column, &right) in (at..).zip(&sum) {
                    let product = u128::from(left) * u128::from(right);
                    columns[column] += u128::from(product as u64);
                    columns[column + 1] += product >> 64;
                }
            }
        }
    }
    Ok(columns.iter().rev().fold(BigUint::ZERO, |total, &column| (total << 64) + column))
}
