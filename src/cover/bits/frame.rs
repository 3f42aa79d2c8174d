//! Some options, numbered densely, with a bit set of them for each slot.

use crate::cover::rules::Rules;

#[derive(Default)]
pub(super) struct Frame {
    /// The options, in increasing order.
    pub options: Vec<u32>,
    /// The words in a bit set: 1, 2, or a multiple of 4.
    pub stride: usize,
    /// For an item's slot, the options that hold the item. For a colour's, those that clash with it.
    pub columns: Vec<u64>,
    /// In a frame wider than 4 words, the words outside which a primary item's column is zero.
    pub spans: Vec<(u32, u32)>,
    /// The mean length of a span that is not empty.
    pub mean_span: usize,
}

impl Frame {
    pub fn stride_for(options: usize) -> usize {
        match options.div_ceil(64) {
            0 | 1 => 1,
            2 => 2,
            words => words.next_multiple_of(4),
        }
    }

    /// Builds the columns of `self.options`.
    pub fn pack(&mut self, rules: &Rules) {
        let stride = Self::stride_for(self.options.len());
        self.stride = stride;
        self.columns.clear();
        self.columns.resize(rules.slot_count() * stride, 0);
        for (number, &option) in self.options.iter().enumerate() {
            let columns = &mut self.columns[number / 64..];
            for &slot in &rules.rows[option] {
                columns[slot as usize * stride] |= 1 << (number % 64);
            }
        }
        let (items, colours) = self.columns.split_at_mut(rules.item_count * stride);
        let owners = &rules.item_of[rules.item_count..];
        for (agreeing, &item) in colours.chunks_exact(stride).zip(owners) {
            let holders = &mut items[item as usize * stride..];
            holders.iter_mut().zip(agreeing).for_each(|(holders, agreeing)| *holders |= agreeing);
        }
        for (agreeing, &item) in colours.chunks_exact_mut(stride).zip(owners) {
            let holders = &items[item as usize * stride..];
            agreeing.iter_mut().zip(holders).for_each(|(agreeing, holders)| *agreeing ^= holders);
        }
        self.mean_span = stride;
        if stride > 4 {
            self.find_spans(rules.primary_count);
        }
    }

    fn find_spans(&mut self, primary_count: usize) {
        self.spans.clear();
        let (mut words, mut items) = (0, 0);
        for column in self.columns.chunks_exact(self.stride).take(primary_count) {
            let blocks = column.as_chunks::<4>().0;
            let start = blocks.iter().position(|block| *block != [0; 4]).unwrap_or(0);
            let end = blocks.iter().rposition(|block| *block != [0; 4]).map_or(0, |last| last + 1);
            self.spans.push((4 * start as u32, 4 * end as u32));
            words += 4 * (end - start);
            items += usize::from(end > 0);
        }
        self.mean_span = words / items.max(1);
    }

    /// Makes all the frame's options live.
    pub fn fill(&self, live: &mut [u64]) {
        for (word, bits) in live.iter_mut().enumerate() {
            let left = self.options.len().saturating_sub(64 * word);
            *bits = if left >= 64 { u64::MAX } else { (1 << left) - 1 };
        }
    }

    pub fn column(&self, slot: u32) -> &[u64] {
        &self.columns[slot as usize * self.stride..][..self.stride]
    }
}
