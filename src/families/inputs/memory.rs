//! The values behind the cases that a hunt has made lately. Where a spec hides or shuffles, a
//! case's text does not tell them, and shrinking needs them.
//!
//! Invariant: of the runs known to write a text, the simplest is recalled. A shrinker that moves
//! to a simpler run is therefore never sent back to a more complex one.
#![cfg_attr(not(feature = "stress"), allow(dead_code, reason = "only the hunt recalls"))]

use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use crate::search::lock;

/// Each use has two generations of this size.
const GENERATION_BYTES: usize = 48 << 20;
const ENTRY_BYTES: usize = 128;

/// Each use forgets on its own, so that a flood of edits cannot push out the case they are of.
#[derive(Clone, Copy)]
pub(crate) enum Use {
    Made,
    Edited,
    Read,
}

#[derive(Debug, Default)]
pub(crate) struct Memory(Mutex<[Generations; 3]>);

#[derive(Debug, Default)]
struct Generations {
    young: FxHashMap<u128, Arc<Packed>>,
    old: FxHashMap<u128, Arc<Packed>>,
    young_bytes: usize,
}

/// The values of one run, ordered as the shrinker orders cases.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Packed {
    count: usize,
    magnitude: u128,
    /// Seven bits a byte, with the sign lowest.
    bytes: Vec<u8>,
}

/// How far a value is from 0, with each negative one just after its positive.
pub(crate) fn magnitude(value: i64) -> u128 {
    2 * u128::from(value.unsigned_abs()) + u128::from(value < 0)
}

impl Memory {
    pub fn keep(&self, used: Use, case: &str, values: &[i64]) {
        let (key, packed) = (xxh3_128(case.as_bytes()), Arc::new(Packed::new(values)));
        lock(&self.0)[used as usize].keep(key, packed);
    }

    pub fn recall(&self, case: &str) -> Option<Vec<i64>> {
        let key = xxh3_128(case.as_bytes());
        let packed = self.simplest(key)?;
        lock(&self.0)[Use::Read as usize].keep(key, packed.clone());
        Some(packed.values())
    }

    /// The length and the values of the case that `input` starts with. A program must be able to
    /// tell where a case ends, so no case starts with all the lines of another.
    pub fn recall_first(&self, input: &str) -> Option<(usize, Vec<i64>)> {
        let (mut hash, mut length) = (Xxh3::new(), 0);
        let found = input.split_inclusive('\n').find_map(|line| {
            hash.update(line.as_bytes());
            length += line.len();
            self.simplest(hash.digest128())
        });
        match found {
            Some(packed) => Some((length, packed.values())),
            None => Some((0, self.recall("")?)),
        }
    }

    fn simplest(&self, key: u128) -> Option<Arc<Packed>> {
        lock(&self.0).iter().filter_map(|generations| generations.get(key)).min().cloned()
    }
}

impl Generations {
    fn get(&self, key: u128) -> Option<&Arc<Packed>> {
        self.young.get(&key).or_else(|| self.old.get(&key))
    }

    fn keep(&mut self, key: u128, packed: Arc<Packed>) {
        let packed = self.get(key).filter(|known| **known < packed).cloned().unwrap_or(packed);
        if self.young_bytes > GENERATION_BYTES {
            (self.old, self.young_bytes) = (std::mem::take(&mut self.young), 0);
        }
        let bytes = ENTRY_BYTES + packed.bytes.len();
        if self.young.insert(key, packed).is_none() {
            self.young_bytes += bytes;
        }
    }
}

impl Packed {
    fn new(values: &[i64]) -> Self {
        let mut bytes = Vec::new();
        for &value in values {
            let mut bits = ((value << 1) ^ (value >> 63)) as u64;
            while bits >= 0x80 {
                bytes.push(bits as u8 | 0x80);
                bits >>= 7;
            }
            bytes.push(bits as u8);
        }
        bytes.shrink_to_fit();
        Self { count: values.len(), magnitude: values.iter().copied().map(magnitude).sum(), bytes }
    }

    fn values(&self) -> Vec<i64> {
        let value = |bytes: &[u8]| {
            let bits = bytes.iter().rev().fold(0, |bits, byte| bits << 7 | u64::from(byte & 0x7f));
            (bits >> 1) as i64 ^ -((bits & 1) as i64)
        };
        self.bytes.split_inclusive(|&byte| byte < 0x80).map(value).collect()
    }
}
