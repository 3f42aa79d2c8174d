//! A count's layers in a checkpoint. `docs/formats.md` has the layout.

use std::io::{self, Read, Write};

use super::builder::{Blocks, LayerBuilder};
use super::layer::{Layer, SetTable};
use super::store::Store;
use crate::search::run::Slot;
use crate::search::run::wire::{ReadWire, WriteWire, nonsense};
use crate::search::{Run, Shard, Stop};

/// The states of all steps so far, the present layer, and one that was kept for a join.
pub(super) type Saved = (u64, Layer, Option<Layer>);

pub(super) fn save(
    slot: &Slot,
    states: u64,
    layer: &Layer,
    kept: Option<&Layer>,
    run: &Run,
) -> Result<(), Stop> {
    if !slot.is_kept() {
        return Ok(());
    }
    // Any rank may come to read any part, so all are as wide.
    let words =
        run.most([layer, kept.unwrap_or(layer)].map(|layer| layer.semiring.words() as u64))?;
    slot.save_share(|out| {
        out.write_numbers([states, kept.is_some().into()].into_iter())?;
        let mut layers = [layer].into_iter().chain(kept).zip(words);
        layers.try_for_each(|(layer, words)| write_layer(out, layer, words as usize))
    })
}

/// This rank's share of what was saved of the search that starts with the layer `first`.
pub(super) fn load(
    slot: &Slot,
    first: &Layer,
    store: &Store,
    run: &Run,
) -> Result<Option<Saved>, Stop> {
    let (mut states, mut layers) = (0, [None, None]);
    slot.load_shares(&mut |input, share| {
        let [swept, has_kept @ 0..=1] = input.read_numbers()?[..] else { return Err(nonsense()) };
        states = swept;
        layers[..=has_kept as usize].iter_mut().try_for_each(|builder| {
            let [level, words, tables, parts] = input.read_numbers()?[..] else {
                return Err(nonsense());
            };
            let empty = Layer { level: level as usize, ..first.emptied(words as usize) };
            let builder = builder.get_or_insert(LayerBuilder::new(empty, store, run)?);
            read_layer(input, [tables, parts], share, builder)
        })
    })?;
    let [layer, kept] = layers.map(|builder| builder.map(LayerBuilder::finish));
    Ok(layer.map(|layer| (states, layer, kept)))
}

fn write_layer(out: &mut dyn Write, layer: &Layer, words: usize) -> io::Result<()> {
    let (sizes, mut spare) =
        ([layer.level, words, layer.tables.len(), layer.parts.len()], Vec::new());
    out.write_numbers(sizes.into_iter().map(|size| size as u64))?;
    for SetTable { sets, .. } in &layer.tables {
        out.write_number(sets.len() as u64)?;
        sets.iter().try_for_each(|lows| out.write_numbers(lows.iter().copied()))?;
    }
    for part in &layer.parts {
        out.write_number(part.table as u64)?;
        out.write_numbers(part.highs.iter().copied())?;
        out.write_numbers(part.sets.iter().map(|&set| set.into()))?;
        let sums = part.sums.read(0..part.states, [layer.semiring.words(), words], &mut spare)?;
        sums.iter().try_for_each(|&word| out.write_number(word))?;
    }
    Ok(())
}

fn read_layer(
    input: &mut dyn Read,
    [tables, parts]: [u64; 2],
    share: Shard,
    builder: &mut LayerBuilder,
) -> io::Result<()> {
    let mut read_table = || -> io::Result<Vec<u32>> {
        (0..input.read_number()?).map(|_| Ok(builder.set(&input.read_numbers()?)?)).collect()
    };
    let tables = (0..tables).map(|_| read_table()).collect::<Result<Vec<_>, _>>()?;
    for part in 0..parts {
        let table = tables.get(input.read_number()? as usize).ok_or_else(nonsense)?;
        let (highs, rows, layer) = (input.read_numbers()?, input.read_numbers()?, builder.layer());
        let sets: Option<Vec<u32>> =
            rows.iter().map(|&row| table.get(row as usize).copied()).collect();
        let sets =
            sets.filter(|sets| highs.len() == sets.len() * layer.words).ok_or_else(nonsense)?;
        let states = sets.iter().map(|&set| layer.set((0, set)).len()).sum::<usize>();
        let mut sums = vec![0; states * layer.semiring.words()];
        sums.iter_mut().try_for_each(|word| input.read_number().map(|read| *word = read))?;
        if share.holds(part) {
            builder.add(Blocks { highs, sets, spans: Vec::new(), sums })?;
        }
    }
    Ok(())
}
