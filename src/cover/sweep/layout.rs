//! Where each frontier item lives in a key.
//!
//! A key is one *low* word followed by *high* words. An item keeps its field until it leaves the
//! frontier or changes sides, and free bits are zero in every key.

/// The usable bits of the low word. The rest number the transitions while keys are merged.
pub(super) const LOW_BITS: u32 = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Field {
    pub word: usize,
    pub shift: u32,
    pub bits: u32,
    /// The item's place in the sweep's order.
    pub rank: u32,
}

impl Field {
    pub fn is_low(self) -> bool {
        self.word == 0
    }

    pub fn mask(self) -> u64 {
        ((1 << self.bits) - 1) << self.shift
    }

    /// The field's highest bit.
    pub fn top(self) -> u64 {
        1 << (self.shift + self.bits - 1)
    }

    pub fn read(self, key: &[u64]) -> u64 {
        (key[self.word] & self.mask()) >> self.shift
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Side {
    Low,
    High,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Layout {
    /// Sorted by item.
    fields: Vec<(u32, Field)>,
    /// The bits in use in each word.
    used: Vec<u64>,
    /// The first high words, which hold a score and no item.
    reserved: usize,
}

impl Layout {
    pub fn new(reserved: usize) -> Self {
        let mut layout = Self { reserved, ..Self::with_words(2 + reserved) };
        layout.used[1..][..reserved].fill(u64::MAX);
        layout
    }

    pub fn with_words(words: usize) -> Self {
        Self { fields: Vec::new(), used: vec![0; words], reserved: 0 }
    }

    /// The words of a key. It never shrinks.
    pub fn words(&self) -> usize {
        self.used.len()
    }

    pub fn fields(&self) -> &[(u32, Field)] {
        &self.fields
    }

    /// Where `item` stands in `fields`.
    pub fn position(&self, item: u32) -> Option<usize> {
        self.fields.binary_search_by_key(&item, |&(item, _)| item).ok()
    }

    pub fn field(&self, item: u32) -> Field {
        self.fields[self.position(item).expect("the item is in the frontier")].1
    }

    pub fn has_high_fields(&self) -> bool {
        self.used[1 + self.reserved..].iter().any(|&used| used != 0)
    }

    /// Free room for `bits` in the low word, if it has any.
    pub fn low_room(&self, bits: u32) -> Option<Field> {
        self.room(0, bits)
    }

    pub fn high_room(&self, bits: u32) -> Field {
        let fresh = Field { word: self.words(), shift: 0, bits, rank: 0 };
        (1..self.words()).find_map(|word| self.room(word, bits)).unwrap_or(fresh)
    }

    fn room(&self, word: usize, bits: u32) -> Option<Field> {
        let last = if word == 0 { LOW_BITS } else { u64::BITS }.checked_sub(bits)?;
        let first = if bits == 0 { 0 } else { self.used[word].trailing_ones() };
        let mut fields = (first..=last).map(|shift| Field { word, shift, bits, rank: 0 });
        fields.find(|field| field.mask() & self.used[word] == 0)
    }

    pub fn assign(&mut self, item: u32, field: Field) {
        self.used.resize(self.words().max(field.word + 1), 0);
        self.used[field.word] |= field.mask();
        match self.fields.binary_search_by_key(&item, |&(item, _)| item) {
            Ok(at) => self.fields[at].1 = field,
            Err(at) => self.fields.insert(at, (item, field)),
        }
    }

    /// Moves `item` over to `side`, if that has room, and returns its old and new fields.
    pub fn relocate(&mut self, item: u32, side: Side) -> Option<(Field, Field)> {
        let from = self.field(item);
        let room = match side {
            Side::Low => self.low_room(from.bits)?,
            Side::High => self.high_room(from.bits),
        };
        let to = Field { rank: from.rank, ..room };
        self.remove(item);
        self.assign(item, to);
        Some((from, to))
    }

    pub fn remove(&mut self, item: u32) {
        let at = self.position(item).expect("the item is in the frontier");
        let (_, field) = self.fields.remove(at);
        self.used[field.word] &= !field.mask();
    }
}
