//! Key sets and blocks as bytes, for checkpoints, scratch files and other ranks.

use std::io::{self, Read, Write};
use std::sync::Arc;

use super::{Counts, Form, KeySet, Layer, OwnedBlock};
use crate::cover::sweep::layout::LOW_BITS;
use crate::search::run::wire::{
    ReadWire, WriteWire, nonsense, pack, pack_rising, unpack, unpack_rising,
};

/// What follows in a stream.
const END: u64 = 0;
const KEY_SET: u64 = 1;
const BLOCK: u64 = 2;

/// What a reader must know of the blocks beforehand.
#[derive(Clone, Copy)]
pub(in crate::cover::sweep) struct Codec {
    pub high_words: usize,
    pub form: Form,
}

impl KeySet {
    pub fn encode(&self, out: &mut Vec<u8>) -> io::Result<()> {
        pack_rising(&self.keys, out)
    }

    pub fn decode(input: &mut dyn Read) -> io::Result<Arc<Self>> {
        let keys = unpack_rising(input)?;
        let fits = keys[keys.len() - 1] >> LOW_BITS == 0;
        fits.then(|| Arc::new(Self::new(&keys))).ok_or_else(nonsense)
    }
}

impl OwnedBlock {
    /// All but its key set.
    pub fn encode(&self, out: &mut Vec<u8>) -> io::Result<()> {
        self.high.iter().try_for_each(|&word| out.write_number(word))?;
        if let Form::Series { span, first, end } = self.counts.form() {
            let numbers = [self.shift as u64, span.into(), first.into(), end.into()];
            numbers.into_iter().try_for_each(|number| out.write_number(number))?;
        }
        let counts = self.counts.unpacked();
        pack(counts.values(), counts.limbs(), out)
    }
}

impl Codec {
    /// `spare` is room to work in.
    pub fn decode(
        self,
        key_set: &Arc<KeySet>,
        input: &mut dyn Read,
        spare: &mut Vec<u8>,
    ) -> io::Result<OwnedBlock> {
        let high = (0..self.high_words).map(|_| input.read_number()).collect::<Result<_, _>>()?;
        let (mut form, mut shift, mut numbers) = (self.form, 0, key_set.keys.len());
        if let Form::Series { span, first, end } = &mut form {
            shift = input.read_number()? as i64;
            for number in [&mut *span, first, end] {
                *number = input.read_number()? as u32;
            }
            numbers *= *span as usize;
        }
        let (limbs, values) = unpack(input, spare)?;
        if values.len() != limbs * numbers {
            return Err(nonsense());
        }
        let counts = Arc::new(Counts::new(form, limbs, values));
        Ok(OwnedBlock { high, key_set: Arc::clone(key_set), counts, shift })
    }

    /// Hands `take` each block of a stream, up to its end.
    pub fn read(
        self,
        input: &mut dyn Read,
        take: &mut dyn FnMut(OwnedBlock) -> io::Result<()>,
    ) -> io::Result<()> {
        let (mut key_set, mut spare) = (None, Vec::new());
        loop {
            match (input.read_number()?, &key_set) {
                (END, _) => return Ok(()),
                (KEY_SET, _) => key_set = Some(KeySet::decode(input)?),
                (BLOCK, Some(key_set)) => take(self.decode(key_set, input, &mut spare)?)?,
                _ => return Err(nonsense()),
            }
        }
    }

    /// Adds `blocks` to a stream, each after its key set unless the one before had the same. Blocks may
    /// repeat their high words, and then stand for their sum.
    pub fn write(blocks: impl Iterator<Item = OwnedBlock>, out: &mut dyn Write) -> io::Result<()> {
        let (mut bytes, mut written) = (Vec::new(), None);
        for block in blocks {
            bytes.clear();
            if !written.as_ref().is_some_and(|last| Arc::ptr_eq(last, &block.key_set)) {
                bytes.write_number(KEY_SET)?;
                written.insert(Arc::clone(&block.key_set)).encode(&mut bytes)?;
            }
            bytes.write_number(BLOCK)?;
            block.encode(&mut bytes)?;
            out.write_all(&bytes)?;
        }
        Ok(())
    }

    pub fn write_end(out: &mut dyn Write) -> io::Result<()> {
        out.write_number(END)
    }
}

impl Layer {
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        Codec::write(self.by_key_set().into_iter().map(|block| self.owned_block(block)), out)
    }
}
