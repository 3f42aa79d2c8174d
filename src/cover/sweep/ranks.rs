//! A layer of which each rank holds a part. It is partitioned anew for each pass, along the bits that its
//! stages leave alone, as in Jensen's parallel transfer matrix.

use std::io;

use super::cut::Cut;
use super::layer::{Codec, Layer, LayerBuilder, OwnedBlock, Size};
use super::pass::Pass;
use super::sweeper::Sweeper;
use crate::search::cluster::{BlockCodec, Loads, Partition, exchange};
use crate::search::{Run, Stop};

impl Sweeper {
    /// Takes one step that moves items, or else a pass. `size` is that of all parts.
    pub fn step_among_ranks(self, size: Size, run: &Run) -> Result<Self, Stop> {
        let Self { mut progress, layer } = self;
        if let Some(step) = progress.rebalance(size) {
            let layer = layer.advance(&step, &[], progress.tuning().grain, run)?;
            return Ok(Self { progress, layer });
        }
        let cut_of = |bits| Cut::lasting(&progress, bits);
        let (owners, cut) = Partition::even(&cut_of, &|cut, loads| weigh(&layer, cut, loads), run)?;
        let layer = exchanged(layer, &cut, &owners, progress.codec(run), run)?;
        let pass = Pass::new(progress, cut.until, size);
        let (layer, _) = pass.apply(layer, run)?;
        Ok(Self { progress: pass.finish(), layer })
    }

    /// Brings each state of the last layer to the rank that has its partners.
    pub fn partition_for_the_join(self, size: Size, run: &Run) -> Result<Self, Stop> {
        let mut pass = Pass::new(self.progress.clone(), self.progress.stage, size);
        pass.prepare_the_join(run.partition_bits());
        let (layer, progress) = (pass.apply(self.layer, run)?.0, pass.finish());
        let (cut, mut loads) = (Cut::new(&progress, 0, 0), Loads::new(run));
        weigh(&layer, &cut, &mut loads);
        let layer = exchanged(layer, &cut, &loads.partition(run)?, progress.codec(run), run)?
            .merged(run)?;
        Ok(Self { progress, layer })
    }
}

fn exchanged(
    layer: Layer,
    cut: &Cut,
    owners: &Partition,
    codec: Codec,
    run: &Run,
) -> Result<Layer, Stop> {
    let mut builder = LayerBuilder::new(codec.high_words, run)?;
    send(layer.into_blocks().map(Ok), cut, owners, codec, &mut |block| builder.push(block), run)?;
    builder.finish()
}

pub(super) fn weigh(layer: &Layer, cut: &Cut, loads: &mut Loads) {
    for block in 0..layer.blocks.len() {
        loads.add(cut.hash(layer.high(block)), layer.block_bytes(block));
    }
}

/// Of all ranks' `blocks`, hands `take` those that fall to this one.
pub(super) fn send(
    blocks: impl Iterator<Item = Result<OwnedBlock, Stop>>,
    cut: &Cut,
    owners: &Partition,
    codec: Codec,
    take: &mut dyn FnMut(OwnedBlock) -> Result<(), Stop>,
    run: &Run,
) -> Result<(), Stop> {
    let blocks =
        blocks.map(|block| block.map(|it| (owners.owner(cut.hash(&it.high)), it.bytes(), it)));
    exchange(&codec, blocks, &mut |packet| packet.into_iter().try_for_each(&mut *take), run)
}

impl BlockCodec for Codec {
    type Block = OwnedBlock;
    type Packet = Vec<OwnedBlock>;

    fn keep(&self, blocks: Vec<OwnedBlock>) -> Result<Vec<OwnedBlock>, Stop> {
        Ok(blocks)
    }

    fn pack(&self, blocks: Vec<OwnedBlock>, out: &mut Vec<u8>) -> io::Result<()> {
        Self::write(blocks.into_iter(), out).and_then(|()| Self::write_end(out))
    }

    fn unpack(&self, mut message: &[u8]) -> io::Result<Vec<OwnedBlock>> {
        let mut blocks = Vec::new();
        self.read(&mut message, &mut |block| {
            blocks.push(block);
            Ok(())
        })?;
        Ok(blocks)
    }
}
