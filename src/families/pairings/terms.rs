//! A count that is a long sum, which threads, shards and checkpoints all cut into stretches.

use std::ops::Range;

use num_bigint::BigUint;
use rayon::prelude::*;

use crate::search::run::wire::{ReadWire, WriteWire, nonsense};
use crate::search::run::{Shard, Slot};
use crate::search::{Run, Stop};

/// A sum of numbered bundles of terms, each of the same cost. Only the whole sum is a count.
pub(super) trait Terms: Sync {
    fn bundles(&self) -> u64;

    /// The most bundles for a thread to take at once: a fraction of a second's work.
    fn task_length(&self) -> u64;

    /// Sums are right only modulo this, which is more than the count.
    fn modulus(&self) -> BigUint;

    fn sum(&self, bundles: Range<u64>, run: &Run) -> Result<BigUint, Stop>;
}

/// The sum of the shard's stretch of the bundles. A checkpoint holds the next bundle, and the sum
/// before it.
pub(super) fn add_up(
    terms: &dyn Terms,
    shard: Shard,
    slot: &Slot,
    run: &Run,
) -> Result<BigUint, Stop> {
    let (Range { start, end }, modulus) = (shard.stretch(terms.bundles()), terms.modulus());
    let saved = slot.load(|file| match file.read_number()? {
        next if (start..end).contains(&next) => Ok((next, file.read_big()?)),
        _ => Err(nonsense()),
    })?;
    let (mut next, mut sum) = saved.unwrap_or((start, BigUint::ZERO));
    let (threads, length) = (run.thread_count() as u64, terms.task_length());
    // The bundles for each thread. The first rounds are short, so that an estimate sees the pace.
    let mut round = length.div_ceil(4);
    while next < end {
        let (last, step) = (end.min(next + threads * round), length.min(round));
        let tasks: Vec<u64> = (next..last).step_by(step as usize).collect();
        let task = |&first: &u64| terms.sum(first..last.min(first + step), run);
        let more: Result<BigUint, Stop> = if tasks.len() > 1 && threads > 1 {
            run.pool()?.install(|| tasks.par_iter().map(task).sum())
        } else {
            tasks.iter().map(task).sum()
        };
        if slot.is_due() {
            slot.save(|file| file.write_number(next).and_then(|()| file.write_big(&sum)))?;
        }
        (next, sum, round) = (last, (sum + more?) % &modulus, (2 * round).min(4 * length));
        run.meter().set_fraction((next - start) as f64 / (end - start) as f64);
    }
    Ok(sum)
}
