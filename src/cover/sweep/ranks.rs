//! A layer of which each rank holds a part. The parts are dealt anew for each pass, along the bits that its
//! stages leave alone, as in Jensen's parallel transfer matrix.

use std::io;

use super::cut::Cut;
use super::layer::{Codec, Layer, LayerBuilder, Loose, Size};
use super::pass::Pass;
use super::sweeper::Sweeper;
use crate::search::cluster::{Cargo, Deal, Loads, exchange};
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
        let (deal, cut) = Deal::even(&cut_of, &|cut, loads| weigh(&layer, cut, loads), run)?;
        let layer = dealt(layer, &cut, &deal, progress.codec(run), run)?;
        let pass = Pass::new(progress, cut.until, size);
        let (layer, _) = pass.apply(layer, run)?;
        Ok(Self { progress: pass.finish(), layer })
    }

    /// Brings each state of the last layer to the rank that has its partners.
    pub fn deal_for_the_join(self, size: Size, run: &Run) -> Result<Self, Stop> {
        let mut pass = Pass::new(self.progress.clone(), self.progress.stage, size);
        pass.prepare_the_join(run.bits_for_a_deal());
        let (layer, progress) = (pass.apply(self.layer, run)?.0, pass.finish());
        let (cut, mut loads) = (Cut::new(&progress, 0, 0), Loads::new(run));
        weigh(&layer, &cut, &mut loads);
        let layer = dealt(layer, &cut, &loads.deal(run)?, progress.codec(run), run)?.merged(run)?;
        Ok(Self { progress, layer })
    }
}

fn dealt(layer: Layer, cut: &Cut, deal: &Deal, codec: Codec, run: &Run) -> Result<Layer, Stop> {
    let mut builder = LayerBuilder::new(codec.high_words, run)?;
    send(layer.into_loose().map(Ok), cut, deal, codec, &mut |block| builder.push(block), run)?;
    builder.finish()
}

pub(super) fn weigh(layer: &Layer, cut: &Cut, loads: &mut Loads) {
    for block in 0..layer.blocks.len() {
        loads.add(cut.hash(layer.high(block)), layer.block_bytes(block));
    }
}

/// Of all ranks' `blocks`, hands `take` those that fall to this one.
pub(super) fn send(
    blocks: impl Iterator<Item = Result<Loose, Stop>>,
    cut: &Cut,
    deal: &Deal,
    codec: Codec,
    take: &mut dyn FnMut(Loose) -> Result<(), Stop>,
    run: &Run,
) -> Result<(), Stop> {
    let blocks =
        blocks.map(|block| block.map(|it| (deal.owner(cut.hash(&it.high)), it.bytes(), it)));
    exchange(&codec, blocks, &mut |parcel| parcel.into_iter().try_for_each(&mut *take), run)
}

impl Cargo for Codec {
    type Block = Loose;
    type Parcel = Vec<Loose>;

    fn keep(&self, blocks: Vec<Loose>) -> Result<Vec<Loose>, Stop> {
        Ok(blocks)
    }

    fn pack(&self, blocks: Vec<Loose>, out: &mut Vec<u8>) -> io::Result<()> {
        Self::write(blocks.into_iter(), out).and_then(|()| Self::write_end(out))
    }

    fn unpack(&self, mut message: &[u8]) -> io::Result<Vec<Loose>> {
        let mut blocks = Vec::new();
        self.read(&mut message, &mut |block| {
            blocks.push(block);
            Ok(())
        })?;
        Ok(blocks)
    }
}
