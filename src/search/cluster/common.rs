//! What ranks work out in common. Every rank must make each of these calls, and all get the same result.

use std::io;

use num_bigint::{BigInt, BigUint};

use super::Rank;
use crate::search::run::Fingerprint;
use crate::search::run::wire::{ReadWire, WriteWire};
use crate::search::{Histogram, Run, Shard, Stop};

impl Rank {
    /// This rank's part of what its machine has: of so many `bytes`, and of so many `cores`.
    pub fn share_of(&self, bytes: u64, cores: usize) -> (u64, usize) {
        (bytes / self.neighbours as u64, (cores / self.core_sharers).max(1))
    }
}

impl Run {
    /// This rank among all.
    pub(crate) fn place(&self) -> Shard {
        let place = |rank: &Rank| Shard { index: rank.number as u32, count: rank.size as u32 };
        self.rank().map_or(Shard::WHOLE, place)
    }

    pub(crate) fn has_company(&self) -> bool {
        self.rank().is_some()
    }

    /// Does `work`, whose stop on one rank is its stop on all. They refuse unless they give one `name`.
    pub(crate) fn together<T>(
        &self,
        name: impl FnOnce() -> Fingerprint,
        work: impl FnOnce() -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        match self.rank() {
            Some(rank) => rank.rounds.scope(&name(), work),
            None => work(),
        }
    }

    /// The same for a driver's work, of which each rank does a share. Its nodes are those of all.
    pub(crate) fn divided<T>(
        &self,
        name: impl FnOnce() -> Fingerprint,
        work: impl FnOnce() -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        self.together(name, || {
            let (before, result) = (self.nodes(), work()?);
            if self.has_company() {
                let own = self.nodes() - before;
                self.meter().add_nodes(self.sum([own])?[0] - own);
                self.meter().note("ranks", self.place().count);
            }
            Ok(result)
        })
    }

    /// Gives each rank its message, and returns each one's to this.
    pub(crate) fn swap(&self, messages: &[impl AsRef<[u8]>]) -> Result<Vec<Vec<u8>>, Stop> {
        let rank = self.rank().expect("a run that is alone sends nothing");
        rank.rounds.swap(&Vec::from_iter(messages.iter().map(AsRef::as_ref)))
    }

    /// What `read` makes of what each rank would `write`.
    fn gather_by<T>(
        &self,
        write: impl FnOnce(&mut Vec<u8>) -> io::Result<()>,
        read: impl Fn(&mut &[u8]) -> io::Result<T>,
    ) -> Result<Vec<T>, Stop> {
        let mut own = Vec::new();
        write(&mut own).map_err(garbled)?;
        let all = self.swap(&vec![&own; self.place().count as usize])?;
        all.iter().map(|bytes| read(&mut &bytes[..]).map_err(garbled)).collect()
    }

    /// Each rank's numbers.
    pub(crate) fn gather(&self, own: &[u64]) -> Result<Vec<Vec<u64>>, Stop> {
        if !self.has_company() {
            return Ok(vec![own.into()]);
        }
        self.gather_by(|out| out.write_numbers(own.iter().copied()), |input| input.read_numbers())
    }

    /// Each number, combined with those at its place on the other ranks.
    fn combine<const N: usize>(
        &self,
        own: [u64; N],
        combine: fn(u64, u64) -> u64,
    ) -> Result<[u64; N], Stop> {
        if !self.has_company() {
            return Ok(own);
        }
        let all = self.gather(&own)?;
        Ok(std::array::from_fn(|at| all.iter().map(|it| it[at]).reduce(combine).unwrap_or(0)))
    }

    pub(crate) fn sum<const N: usize>(&self, own: [u64; N]) -> Result<[u64; N], Stop> {
        self.combine(own, u64::saturating_add)
    }

    pub(crate) fn most<const N: usize>(&self, own: [u64; N]) -> Result<[u64; N], Stop> {
        self.combine(own, u64::max)
    }

    pub(crate) fn least<const N: usize>(&self, own: [u64; N]) -> Result<[u64; N], Stop> {
        self.combine(own, u64::min)
    }

    pub(crate) fn on_any_rank(&self, holds: bool) -> Result<bool, Stop> {
        Ok(self.most([holds.into()])? == [1])
    }

    pub(crate) fn wait_for_all(&self) -> Result<(), Stop> {
        self.most([]).map(drop)
    }

    /// The memory that every rank has left, for a choice that all must make alike.
    pub(crate) fn common_memory_left(&self) -> Result<u64, Stop> {
        Ok(self.least([self.memory_left()])?[0])
    }

    fn gather_counts(&self, own: Option<BigUint>) -> Result<Vec<BigUint>, Stop> {
        let read = |input: &mut &[u8]| (!input.is_empty()).then(|| input.read_big()).transpose();
        let all = self.gather_by(|out| own.iter().try_for_each(|it| out.write_big(it)), read)?;
        Ok(all.into_iter().flatten().collect())
    }

    pub(crate) fn sum_counts(&self, own: BigUint) -> Result<BigUint, Stop> {
        Ok(if self.has_company() { self.gather_counts(Some(own))?.iter().sum() } else { own })
    }

    /// That of the first rank which has one.
    pub(crate) fn first_count(&self, own: Option<BigUint>) -> Result<Option<BigUint>, Stop> {
        Ok(if self.has_company() { self.gather_counts(own)?.into_iter().next() } else { own })
    }

    pub(crate) fn sum_histograms(&self, own: Histogram) -> Result<Histogram, Stop> {
        if !self.has_company() {
            return Ok(own);
        }
        let write = |out: &mut Vec<u8>| {
            own.iter().try_for_each(|(score, count)| {
                out.write_number((*score < BigInt::ZERO).into())?;
                [score.magnitude(), count].into_iter().try_for_each(|it| out.write_big(it))
            })
        };
        let read = |input: &mut &[u8]| {
            let mut rows = Vec::new();
            while !input.is_empty() {
                let sign = if input.read_number()? == 1 { -1 } else { 1 };
                rows.push((BigInt::from(input.read_big()?) * sign, input.read_big()?));
            }
            Ok(rows)
        };
        let mut sum = Histogram::new();
        for (score, count) in self.gather_by(write, read)?.into_iter().flatten() {
            *sum.entry(score).or_default() += count;
        }
        Ok(sum)
    }
}

/// A message that cannot be read, or the [`Stop`] that its error carries.
pub(crate) fn garbled(error: io::Error) -> Stop {
    Stop::within(error, |error| Stop::Disk(format!("cannot read another rank's message: {error}")))
}
