//! Finds a dictionary's words on any board, in any alphabet, by walking the trie once.
//!
//! Invariant: each node on the way down has a layer, the slots at which its prefix can end if
//! cells may be reused. So a node costs at most the board's size. Without reuse, each word found
//! that way is then checked for a path that does not cross itself.

use std::ops::Range;

use super::Board;
use super::dictionary::Dictionary;
use super::paths::first_path;
use super::scorer::Found;
use super::spelling::Ending;
use crate::search::run::Pace;
use crate::search::{Run, Stop};

/// The steps a quick check may take before a thorough one is called for. It bounds the recursion.
const QUICK_STEPS: u32 = 500;

struct Level {
    node: u32,
    /// This node's layer, within `Layers::entries`.
    layer: Range<usize>,
    /// The layers of its children that are still to be visited.
    waiting: Range<usize>,
}

struct Layers<'a> {
    dictionary: &'a Dictionary,
    board: &'a Board,
    /// Pairs of a node and a slot, sorted among each node's children.
    entries: Vec<(u32, u32)>,
    levels: Vec<Level>,
}

pub(super) fn search(
    dictionary: &Dictionary,
    board: &Board,
    reuse: bool,
    found: &mut Found,
    run: &Run,
) -> Result<(), Stop> {
    let codes: Vec<u32> = board.letters.iter().map(|&letter| dictionary.code(letter)).collect();
    let entry = |node, slot: usize| Some((dictionary.child(node, codes[slot])?, slot as u32));
    let mut entries: Vec<_> = (0..board.cells()).filter_map(|cell| entry(0, cell)).collect();
    entries.sort_unstable();
    let levels = vec![Level { node: 0, layer: 0..0, waiting: 0..entries.len() }];
    let mut layers = Layers { dictionary, board, entries, levels };
    let (mut pace, mut claim, mut children) = (Pace::new(run), run.reserve(0)?, Vec::new());
    while let Some(Level { waiting, .. }) = layers.levels.last_mut() {
        layers.entries.truncate(waiting.end);
        let Some(&(node, _)) = layers.entries.get(waiting.start) else {
            layers.levels.pop();
            continue;
        };
        let size = layers.entries[waiting.start..].partition_point(|entry| entry.0 == node);
        let layer = waiting.start..waiting.start + size;
        waiting.start = layer.end;
        pace.spend(size)?;
        if !dictionary.children(node).is_empty() {
            let slots = layers.entries[layer.clone()].iter().map(|entry| entry.1 as usize);
            children.extend(
                slots.flat_map(|slot| board.successors(slot)).filter_map(|slot| entry(node, slot)),
            );
            children.sort_unstable();
            children.dedup();
        }
        let waiting = layers.entries.len()..layers.entries.len() + children.len();
        if waiting.end > layers.entries.capacity() {
            claim.resize(16 * waiting.end as u64)?;
        }
        layers.entries.append(&mut children);
        layers.levels.push(Level { node, layer, waiting });
        if dictionary.is_word(node) && layers.is_spelled(reuse, run)? {
            found.add(&[node], layers.levels.len() - 1);
        }
    }
    Ok(())
}

impl Layers<'_> {
    /// Whether the deepest level's word has a path.
    fn is_spelled(&self, reuse: bool, run: &Run) -> Result<bool, Stop> {
        let layer = &self.entries[self.levels[self.levels.len() - 1].layer.clone()];
        let (mut steps, mut path) = (0, Vec::new());
        let mut ends =
            layer.iter().map(|entry| entry.1 as usize).filter(|&end| self.board.ends_cell(end));
        if ends.any(|end| reuse || self.traces_back(end, &mut path, &mut steps)) {
            return Ok(true);
        }
        if steps < QUICK_STEPS {
            return Ok(false);
        }
        let word: Vec<char> =
            self.levels[1..].iter().map(|level| self.dictionary.letter(level.node)).collect();
        Ok(first_path(self.board, &word, Ending::EndOfCell, false, run)?.is_some())
    }

    /// Whether a path leads back from `slot` to the first layer, avoiding the slots `after` it.
    fn traces_back(&self, slot: usize, after: &mut Vec<usize>, steps: &mut u32) -> bool {
        let depth = self.levels.len() - 1 - after.len();
        let level = &self.levels[depth];
        let is_in_layer =
            self.entries[level.layer.clone()].binary_search(&(level.node, slot as u32)).is_ok();
        if *steps == QUICK_STEPS || !is_in_layer || after.contains(&slot) {
            return false;
        }
        *steps += 1;
        after.push(slot);
        let traced = depth == 1
            || self.board.predecessors(slot).any(|before| self.traces_back(before, after, steps));
        after.pop();
        traced
    }
}
