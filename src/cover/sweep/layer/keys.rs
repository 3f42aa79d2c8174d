/// Distinct keys of equally many words, numbered in the order they came.
#[derive(Clone, Debug)]
pub(in crate::cover::sweep) struct KeyTable {
    words: usize,
    keys: Vec<u64>,
    /// Open addressing: a key's number plus one, or zero. At most half full.
    slots: Vec<u32>,
}

impl KeyTable {
    pub fn new(words: usize, expected: usize) -> Self {
        let slots = vec![0; (2 * expected).next_power_of_two().max(4)];
        Self { words, keys: Vec::with_capacity(words * expected), slots }
    }

    pub fn len(&self) -> usize {
        self.keys.len() / self.words
    }

    pub fn key(&self, number: usize) -> &[u64] {
        &self.keys[number * self.words..][..self.words]
    }

    #[inline]
    pub fn find(&self, key: &[u64]) -> Option<usize> {
        (self.slots[self.slot(key)] as usize).checked_sub(1)
    }

    /// The number of `key`, which is `len()` if it is new.
    #[inline]
    pub fn insert(&mut self, key: &[u64]) -> usize {
        let slot = self.slot(key);
        if let Some(number) = (self.slots[slot] as usize).checked_sub(1) {
            return number;
        }
        let number = self.len();
        self.keys.extend_from_slice(key);
        self.slots[slot] = number as u32 + 1;
        if 2 * (number + 1) > self.slots.len() {
            self.slots = vec![0; 2 * self.slots.len()];
            for number in 0..=number {
                let slot = self.slot(self.key(number));
                self.slots[slot] = number as u32 + 1;
            }
        }
        number
    }

    /// The slot that holds `key`, or the empty one where it belongs.
    #[inline]
    fn slot(&self, key: &[u64]) -> usize {
        let mut slot = hash(key) as usize;
        loop {
            slot &= self.slots.len() - 1;
            match (self.slots[slot] as usize).checked_sub(1) {
                Some(number) if !self.key(number).iter().zip(key).all(|(a, b)| a == b) => slot += 1,
                _ => return slot,
            }
        }
    }
}

/// The same on every machine.
#[inline]
pub(in crate::cover::sweep) fn hash(words: &[u64]) -> u64 {
    hash_of(words.iter().copied())
}

#[inline]
pub(in crate::cover::sweep) fn hash_of(words: impl Iterator<Item = u64>) -> u64 {
    words.fold(0x243f_6a88_85a3_08d3, |hash, word| {
        let product = u128::from(hash ^ word) * 0x9e37_79b9_7f4a_7c15;
        product as u64 ^ (product >> 64) as u64
    })
}
