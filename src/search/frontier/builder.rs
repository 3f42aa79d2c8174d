//! A layer made of blocks that come from a checkpoint or from other ranks.

use rustc_hash::FxHashMap;

use super::layer::{Layer, Part, SetTable, find_set};
use super::series::Span;
use super::store::Store;
use crate::search::{Run, Stop};

/// Several of its blocks may have the same high part; any step merges them.
pub(super) struct LayerBuilder<'a> {
    /// It has one table.
    layer: Layer,
    by_digest: FxHashMap<u64, u32>,
    store: &'a Store,
    run: &'a Run,
}

/// As in a [`Part`], with the builder's numbers for the sets.
#[derive(Default)]
pub(super) struct Blocks {
    pub highs: Vec<u64>,
    pub sets: Vec<u32>,
    pub spans: Vec<Span>,
    pub sums: Vec<u64>,
}

impl<'a> LayerBuilder<'a> {
    /// It adds to `empty`.
    pub fn new(mut empty: Layer, store: &'a Store, run: &'a Run) -> Result<Self, Stop> {
        empty.tables = vec![SetTable::new(run)?];
        Ok(Self { layer: empty, by_digest: FxHashMap::default(), store, run })
    }

    pub fn layer(&self) -> &Layer {
        &self.layer
    }

    /// The number of the set of these `lows`.
    pub fn set(&mut self, lows: &[u64]) -> Result<u32, Stop> {
        let table = &mut self.layer.tables[0];
        find_set(&table.sets, &mut self.by_digest, lows).map_or_else(|| table.push(lows), Ok)
    }

    pub fn add(&mut self, Blocks { mut highs, sets, spans, sums }: Blocks) -> Result<(), Stop> {
        let Self { layer, store, run, .. } = self;
        highs.shrink_to_fit();
        let (states, claim) = (
            sums.len() / layer.semiring.words(),
            run.reserve(Part::bytes(sets.len(), layer.words))?,
        );
        let sums = store.keep(store.adopt(sums, run)?, run)?;
        layer.parts.push(Part { highs, sets, table: 0, spans, states, sums, claim });
        Ok(())
    }

    pub fn finish(self) -> Layer {
        self.store.close();
        self.layer
    }
}
