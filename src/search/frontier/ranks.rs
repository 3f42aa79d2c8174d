//! A layer of which each rank holds a part, partitioned anew for several levels at a time.

use std::io;

use rustc_hash::FxHashMap;

use super::builder::{Blocks, LayerBuilder};
use super::layer::{Block, Layer};
use super::series::Span;
use super::step::hash;
use super::store::Store;
use super::{Description, Halves};
use crate::search::cluster::{BlockCodec, Loads, Partition, exchange};
use crate::search::run::wire::{
    ReadWire, WriteWire, nonsense, pack, pack_rising, unpack, unpack_rising, unpack_words,
};
use crate::search::{Run, Stop};

/// This rank's part of `layer` for the next levels, and the first level that needs another exchange.
pub(super) fn repartition(
    description: &dyn Description,
    layer: &Layer,
    store: &Store,
    run: &Run,
) -> Result<(Layer, usize), Stop> {
    let cut_of = |bits| cut(description, layer, bits);
    let (owners, (mask, until)) =
        Partition::even(&cut_of, &|cut, loads| weigh(layer, cut, loads), run)?;
    Ok((exchanged(layer, &|high| masked(high, &mask), &owners, store, run)?, until))
}

/// A mask of the high parts, and the first level at which the states of two ranks may meet.
type Cut = (Vec<u64>, usize);

fn cut(description: &dyn Description, layer: &Layer, bits: Option<u32>) -> Cut {
    let every_bit = || (vec![u64::MAX; layer.words], layer.level + 1);
    bits.and_then(|bits| description.cut(layer.level, bits)).unwrap_or_else(every_bit)
}

fn weigh(layer: &Layer, (mask, _): &Cut, loads: &mut Loads) {
    layer.blocks().for_each(|block| loads.add(masked(block.high, mask), bytes(&block, layer)));
}

fn masked(high: &[u64], mask: &[u64]) -> u64 {
    high.iter().zip(mask).fold(0, |key, (word, mask)| hash(&[key ^ word & mask]))
}

/// This rank's parts of the two `layers`, in which the blocks that complete each other are together.
pub(super) fn partition_for_the_join(
    halves: &dyn Halves,
    layers: [&Layer; 2],
    store: &Store,
    run: &Run,
) -> Result<[Layer; 2], Stop> {
    let key = |side: usize, high: &[u64]| hash(&[halves.seam(side, high)]);
    let mut loads = Loads::new(run);
    for (side, layer) in layers.into_iter().enumerate() {
        layer.blocks().for_each(|block| loads.add(key(side, block.high), bytes(&block, layer)));
    }
    let owners = loads.partition(run)?;
    let own = |side: usize| exchanged(layers[side], &|high| key(side, high), &owners, store, run);
    Ok([own(0)?, own(1)?])
}

fn bytes(block: &Block, layer: &Layer) -> u64 {
    (8 * block.states.len() * layer.semiring.words() + 8 * layer.words + size_of::<Block>()) as u64
}

fn exchanged(
    layer: &Layer,
    key: &dyn Fn(&[u64]) -> u64,
    owners: &Partition,
    store: &Store,
    run: &Run,
) -> Result<Layer, Stop> {
    let codec = Codec { layer, words: run.most([layer.semiring.words() as u64])?[0] as usize };
    let mut builder = LayerBuilder::new(layer.emptied(codec.words), store, run)?;
    let blocks = layer.blocks().map(|it| Ok((owners.owner(key(it.high)), bytes(&it, layer), it)));
    let take = &mut |(sets, mut blocks): Packet| {
        let numbers = sets.iter().map(|lows| builder.set(lows)).collect::<Result<Vec<_>, _>>()?;
        blocks.sets.iter_mut().for_each(|set| *set = numbers[*set as usize]);
        builder.add(blocks)
    };
    exchange(&codec, blocks, take, run)?;
    Ok(builder.finish())
}

struct Codec<'a> {
    layer: &'a Layer,
    /// Of the widest sums of any rank.
    words: usize,
}

/// Some sets, and blocks that number them from 0.
type Packet = (Vec<Vec<u64>>, Blocks);

impl<'a> Codec<'a> {
    fn packet(&self, blocks: Vec<Block<'a>>) -> Result<(Vec<&'a [u64]>, Blocks), Stop> {
        let (mut sets, mut numbers, mut spare) = (Vec::new(), FxHashMap::default(), Vec::new());
        let states = blocks.iter().map(|block| block.states.len()).sum::<usize>();
        let mut all = Blocks { sums: Vec::with_capacity(states * self.words), ..Blocks::default() };
        for Block { high, lows, set, span, part, states } in blocks {
            let part = &self.layer.parts[part];
            all.highs.extend_from_slice(high);
            all.sets.push(*numbers.entry(set).or_insert_with(|| {
                sets.push(lows);
                sets.len() as u32 - 1
            }));
            all.spans.extend((!part.spans.is_empty()).then_some(span));
            all.sums.extend_from_slice(part.sums.read(
                states,
                [self.layer.semiring.words(), self.words],
                &mut spare,
            )?);
        }
        Ok((sets, all))
    }
}

impl<'a> BlockCodec for Codec<'a> {
    type Block = Block<'a>;
    type Packet = Packet;

    fn keep(&self, blocks: Vec<Block<'a>>) -> Result<Packet, Stop> {
        let (sets, blocks) = self.packet(blocks)?;
        Ok((sets.into_iter().map(Vec::from).collect(), blocks))
    }

    fn pack(&self, blocks: Vec<Block<'a>>, out: &mut Vec<u8>) -> io::Result<()> {
        let (lows, Blocks { highs, sets, spans, sums }) = self.packet(blocks)?;
        out.write_number(lows.len() as u64)?;
        lows.into_iter().try_for_each(|lows| pack_rising(lows, out))?;
        pack(&highs, 1, out)?;
        let spans = spans.iter().flat_map(|span| [span.first, span.lanes]);
        pack(&Vec::from_iter(sets.into_iter().chain(spans).map(u64::from)), 1, out)?;
        pack(&sums, self.words, out)
    }

    fn unpack(&self, mut message: &[u8]) -> io::Result<Packet> {
        let input = &mut message;
        let lows =
            (0..input.read_number()?).map(|_| unpack_rising(input)).collect::<Result<_, _>>()?;
        let highs = unpack_words(input)?;
        let mut sets = Vec::from_iter(unpack_words(input)?.into_iter().map(|number| number as u32));
        let spans = sets.split_off(highs.len() / self.layer.words);
        let spans =
            spans.as_chunks().0.iter().map(|&[first, lanes]| Span { first, lanes }).collect();
        let (words, sums) = unpack(input, &mut Vec::new())?;
        if words == self.words {
            Ok((lows, Blocks { highs, sets, spans, sums }))
        } else {
            Err(nonsense())
        }
    }
}

/// How the layers up to `level` would be partitioned.
#[cfg(test)]
pub(crate) fn survey(
    description: &dyn Description,
    level: usize,
) -> [crate::search::cluster::simulated::Survey; 5] {
    let (run, mut surveys) =
        (&Run::new(), crate::search::cluster::simulated::Survey::for_each_size());
    let mut stepper = super::step::Stepper::new(description, None, run);
    let mut layer =
        Layer::first(description, super::sums::Semiring::Modulo(2), false, run).unwrap();
    while layer.level < level {
        for survey in &mut surveys {
            let all = layer.blocks().map(|block| bytes(&block, &layer)).sum();
            let cut_of = |bits| cut(description, &layer, bits);
            survey
                .pass(layer.level, all, &cut_of, &|it, loads| weigh(&layer, it, loads), |it| it.1);
        }
        layer = stepper.step(&layer).unwrap();
    }
    surveys
}
