//! Moving the blocks of a layer to their owners, for the cover's sweep and the frontier alike.
//!
//! Blocks wait in a queue for each rank. When one queue is full, all are packed into *packets* and sent, so
//! no rank sends or receives more than a *batch* in a round. Threads pack and unpack a packet each.

use std::io;

use super::common::garbled;
use crate::search::run::Threshold;
use crate::search::run::wire::{ReadWire, WriteWire};
use crate::search::{Run, Stop};

/// A batch has so many bytes for each thread, whose cache then holds them; or for each rank, if that is more.
const BATCH_BYTES: Threshold<[u64; 2]> =
    Threshold { full: [2 << 20, 256 << 10], miniature: [0, 64] };

/// The copies of a batch that a round holds.
const COPIES: u64 = 4;

/// How a driver's blocks travel.
pub(crate) trait BlockCodec: Sync {
    type Block: Send;
    /// Some blocks that have arrived.
    type Packet: Send;

    /// For blocks that stay on this rank.
    fn keep(&self, blocks: Vec<Self::Block>) -> Result<Self::Packet, Stop>;

    /// Appends a message that can be read without any other.
    fn pack(&self, blocks: Vec<Self::Block>, out: &mut Vec<u8>) -> io::Result<()>;

    fn unpack(&self, message: &[u8]) -> io::Result<Self::Packet>;
}

/// Sends each of `blocks`, which comes after its owner and its bytes, and hands `take` what arrives.
pub(crate) fn exchange<C: BlockCodec>(
    codec: &C,
    blocks: impl Iterator<Item = Result<(usize, u64, C::Block), Stop>>,
    take: &mut dyn FnMut(C::Packet) -> Result<(), Stop>,
    run: &Run,
) -> Result<(), Stop> {
    let (ranks, threads) = (run.place().count as usize, run.thread_count());
    let [of_a_thread, of_a_rank] = BATCH_BYTES.at(run.scale());
    let batch = (of_a_thread * threads as u64).max(of_a_rank * ranks as u64);
    let batch = batch.min(run.common_memory_left()? / (8 * COPIES));
    let (_buffers, mut blocks, mut sent) = (run.reserve(COPIES * batch)?, blocks.peekable(), 0);
    loop {
        let mut queues = Vec::from_iter((0..ranks).map(|_| (0, Vec::new())));
        for block in &mut blocks {
            let (owner, bytes, block) = block?;
            queues[owner].0 += bytes;
            queues[owner].1.push(block);
            if queues[owner].0 * ranks as u64 >= batch {
                break;
            }
        }
        let own = packets_of(std::mem::take(&mut queues[run.place().index as usize].1), threads);
        run.map_in_parallel(own, |own| codec.keep(own))?.into_iter().try_for_each(&mut *take)?;
        let messages = pack(codec, queues, blocks.peek().is_some(), run)?;
        sent += messages.iter().map(|message| message.len() as u64).sum::<u64>();
        let messages = run.swap(&{ messages })?;
        let (packets, has_more) = open(&messages).map_err(garbled)?;
        let packets = run.map_in_parallel(packets, |it| codec.unpack(it).map_err(garbled))?;
        packets.into_iter().try_for_each(&mut *take)?;
        if !has_more {
            run.meter().note("bytes sent", run.meter().add_to("sent", run.sum([sent])?[0]));
            return Ok(());
        }
    }
}

/// At most so many lists, none empty.
fn packets_of<B>(mut blocks: Vec<B>, packets: usize) -> Vec<Vec<B>> {
    let most = blocks.len().div_ceil(packets);
    let next = || (!blocks.is_empty()).then(|| blocks.split_off(blocks.len().saturating_sub(most)));
    std::iter::from_fn(next).collect()
}

/// A message for each queue: whether more will follow, and then each packet after its length.
fn pack<C: BlockCodec>(
    codec: &C,
    queues: Vec<(u64, Vec<C::Block>)>,
    has_more: bool,
    run: &Run,
) -> Result<Vec<Vec<u8>>, Stop> {
    let mut messages = vec![u64::from(has_more).to_le_bytes().to_vec(); queues.len()];
    let (each, mut packets) = (run.thread_count().div_ceil(queues.len()), Vec::new());
    for (rank, (bytes, blocks)) in queues.into_iter().enumerate() {
        packets.extend(
            packets_of(blocks, each).into_iter().map(|it| (rank, bytes as usize / each, it)),
        );
    }
    let pack = |(rank, bytes, blocks)| {
        let mut packet = Vec::with_capacity(bytes);
        codec.pack(blocks, &mut packet).map(|()| (rank, packet)).map_err(garbled)
    };
    for (rank, packet) in run.map_in_parallel(packets, pack)? {
        let message: &mut Vec<u8> = &mut messages[rank];
        message.write_number(packet.len() as u64).map_err(garbled)?;
        message.extend(packet);
    }
    Ok(messages)
}

/// The packets of the `messages`, and whether any rank has more.
fn open(messages: &[Vec<u8>]) -> io::Result<(Vec<&[u8]>, bool)> {
    let (mut packets, mut has_more) = (Vec::new(), false);
    for mut message in messages.iter().map(Vec::as_slice) {
        has_more |= message.read_number()? == 1;
        while !message.is_empty() {
            let length = message.read_number()? as usize;
            packets.push(message.split_off(..length).ok_or(io::ErrorKind::UnexpectedEof)?);
        }
    }
    Ok((packets, has_more))
}
