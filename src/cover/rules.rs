//! A cover as both walking engines read it.
//!
//! Options are numbered afresh, in order of their first item, so that an item's options lie close
//! together. An option is a row of *slots*: slot `i` is item `i` with no colour, and each pair of
//! an item and a colour has a slot after those.

use rustc_hash::FxHashMap;

use super::{Bounds, Cover, Entry};
use crate::search::Rows;
use crate::search::run::Scale;

pub(super) struct Rules {
    pub rows: Rows<u32>,
    /// The number that each option has in the cover.
    pub original: Vec<u32>,
    /// The item of each slot.
    pub item_of: Vec<u32>,
    pub item_count: usize,
    pub primary_count: usize,
    pub longest_answer: usize,
    /// The bounds of each slot's item; `0..=1` for a secondary one.
    pub bounds: Vec<Bounds>,
    /// Whether some item may be taken more than once.
    pub has_multiples: bool,
    /// Whether some option holds no item that must be taken, so that it can extend an answer.
    pub has_extras: bool,
    /// Whether some item need not be taken, as no secondary one need.
    pub has_optional_items: bool,
    pub scale: Scale,
}

impl Rules {
    pub fn new(cover: &Cover, scale: Scale) -> Self {
        let (item_count, primary_count) = (cover.item_count(), cover.bounds().len());
        let mut bounds = cover.bounds().to_vec();
        bounds.resize(item_count, Bounds::AT_MOST_ONCE);
        let has_room = |entry: &Entry| {
            let Bounds { low, high } = bounds[entry.item as usize];
            high >= low.max(1)
        };
        let usable = cover.usable_options().filter(|(_, option)| option.iter().all(has_room));
        let by_first_item = usable.map(|(index, option)| (option[0].item, index));
        let original = Rows::grouped(primary_count, by_first_item).into_values();

        let mut item_of: Vec<u32> = (0..item_count as u32).collect();
        let mut coloured = FxHashMap::default();
        let mut rows = Rows::new();
        for &index in &original {
            rows.push(cover.option(index).iter().map(|&entry| match entry.colour {
                0 => entry.item,
                _ => *coloured.entry(entry).or_insert_with(|| {
                    item_of.push(entry.item);
                    item_of.len() as u32 - 1
                }),
            }));
        }
        bounds.resize(item_of.len(), Bounds::AT_MOST_ONCE);
        let has_multiples = bounds.iter().any(|bounds| bounds.high.max(bounds.low) > 1);
        let has_optional_items = bounds.iter().any(|bounds| bounds.low == 0);
        let has_extras =
            rows.iter().any(|row| row.iter().all(|&slot| bounds[slot as usize].low == 0));
        Self {
            rows,
            original,
            item_of,
            item_count,
            primary_count,
            longest_answer: cover.longest_answer(),
            bounds,
            has_multiples,
            has_extras,
            has_optional_items,
            scale,
        }
    }

    pub fn option_count(&self) -> usize {
        self.original.len()
    }

    pub fn slot_count(&self) -> usize {
        self.item_of.len()
    }

    pub fn has_colours(&self) -> bool {
        self.slot_count() > self.item_count
    }

    /// The mean number of items in an option, rounded up.
    pub fn row_length(&self) -> usize {
        self.rows.total().div_ceil(self.option_count().max(1))
    }
}
