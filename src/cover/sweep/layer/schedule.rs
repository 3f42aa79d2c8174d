//! The part of a step that looks only at high words: which blocks feed which, and which of the new
//! blocks can follow one recipe.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::purse::Purse;
use super::{KeyTable, Layer, Pattern, Shape, Ways};
use crate::cover::rows::Rows;
use crate::cover::sweep::step::{Change, Step, apply};
use crate::search::Stop;

/// New blocks whose sources have the same shapes and change in the same way.
pub(super) struct Batch {
    pub sources: Vec<(Arc<Shape>, Change)>,
    /// Low words that are dead beside these blocks' high words.
    pub dead: Vec<Pattern>,
    /// The blocks, as numbers in the table of new high words.
    pub blocks: Vec<u32>,
    /// The ways of each block's sources, block after block.
    pub ways: Vec<Arc<Ways>>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Source {
    shape: u32,
    change: u32,
    block: u32,
}

/// The most bytes that the tables here take for each source, apart from its high words.
const SOURCE_BYTES: u64 = 96;

/// `dead` holds one pattern for each word of each dead key.
pub(super) fn schedule(
    layer: &Layer,
    step: &Step,
    dead: &[Pattern],
    purse: &mut Purse,
) -> Result<(KeyTable, Vec<Batch>), Stop> {
    let mut changes: Vec<Change> = step.rules().map(|rule| rule[0]).collect();
    changes.sort_unstable();
    changes.dedup();
    let number = |rule: &[Change]| changes.partition_point(|&change| change < rule[0]) as u32;
    let rules: Vec<(u32, &[Change])> = step.rules().map(|rule| (number(rule), rule)).collect();

    let mut highs = KeyTable::new(step.words - 1, layer.blocks.len());
    let mut high = vec![0; step.words - 1];
    let mut feeds = Vec::with_capacity(2 * layer.blocks.len());
    for (at, block) in layer.blocks.iter().enumerate() {
        let (shape, fed) = (&layer.shapes[block.shape as usize], feeds.len());
        for &(change, rule) in &rules {
            if apply(&rule[1..], layer.high(at), &mut high) && may_allow(rule[0], shape) {
                let source = Source { shape: block.shape, change, block: at as u32 };
                feeds.push((highs.insert(&high) as u32, source));
            }
        }
        purse.take((feeds.len() - fed) as u64 * (SOURCE_BYTES + 16 * high.len() as u64))?;
    }
    let mut sources = Rows::grouped(highs.len(), feeds.iter().copied());
    drop(feeds);

    // Patterns that ask nothing of the high words hold for every block.
    let asks_high = |pattern: &&[Pattern]| pattern[1..].iter().any(|word| word.mask != 0);
    let (by_block, everywhere): (Vec<_>, Vec<_>) =
        dead.chunks_exact(step.words).partition(asks_high);
    let mut batches: Vec<Batch> = Vec::new();
    let mut known: FxHashMap<Box<[u64]>, usize> = FxHashMap::default();
    let (mut signature, mut dead_lows) = (Vec::new(), Vec::new());
    for block in 0..highs.len() as u32 {
        let high = highs.key(block as usize);
        let holds = |pattern: &&&[Pattern]| {
            pattern[1..].iter().zip(high).all(|(part, &word)| part.matches(word))
        };
        dead_lows.clear();
        dead_lows.extend(by_block.iter().filter(holds).map(|pattern| pattern[0]));
        if dead_lows.iter().any(|low| low.mask == 0) {
            continue;
        }
        let sources = sources.row_mut(block);
        sources.sort_unstable();
        signature.clear();
        signature.extend(sources.iter().map(|s| u64::from(s.shape) << 32 | u64::from(s.change)));
        signature.push(u64::MAX);
        signature.extend(dead_lows.iter().flat_map(|low| [low.mask, low.value]));
        let batch = match known.get(&signature[..]) {
            Some(&batch) => batch,
            None => {
                purse.take(
                    64 * (sources.len() + dead_lows.len() + everywhere.len() / 4 + 4) as u64,
                )?;
                let source = |s: &Source| {
                    (Arc::clone(&layer.shapes[s.shape as usize]), changes[s.change as usize])
                };
                let dead =
                    everywhere.iter().map(|pattern| pattern[0]).chain(dead_lows.iter().copied());
                let (sources, dead) = (sources.iter().map(source).collect(), dead.collect());
                known.insert(signature[..].into(), batches.len());
                batches.push(Batch { sources, dead, blocks: Vec::new(), ways: Vec::new() });
                batches.len() - 1
            }
        };
        batches[batch].blocks.push(block);
        batches[batch]
            .ways
            .extend(sources.iter().filter_map(|s| layer.blocks[s.block as usize].ways.clone()));
    }
    Ok((highs, batches))
}

/// False only if `change` allows no key of `shape`.
fn may_allow(change: Change, shape: &Shape) -> bool {
    let (zeros, ones) = (change.mask & !change.value, change.value);
    change.add != 0 || (zeros & shape.always == 0 && ones & !shape.ever == 0)
}
