//! Entering a node: take the chosen option and all forced ones, then find the item to branch on.

use super::frame::Frame;
use crate::cover::node::Node;
use crate::cover::rules::Rules;
use crate::search::ones;
use crate::search::vector::{Kernel, Vector};

pub(super) struct Settle<'a> {
    pub rules: &'a Rules,
    pub frame: &'a Frame,
    /// The open items, then the live options: the parent's to start with.
    pub open: &'a mut [u64],
    pub live: &'a mut [u64],
    pub taken: &'a mut Taken,
    /// The frame's number for the option to choose; none at the root.
    pub option: Option<u32>,
}

/// The options chosen so far.
pub(super) struct Taken {
    pub options: Vec<u32>,
    /// How many of them hold each slot. Kept only if some item may be taken more than once.
    pub uses: Vec<u32>,
    /// The passes over the open items so far.
    pub passes: u64,
}

impl Taken {
    pub fn keep_first(&mut self, count: usize, rules: &Rules) {
        if rules.has_multiples {
            for &option in &self.options[count..] {
                rules.rows[option].iter().for_each(|&slot| self.uses[slot as usize] -= 1);
            }
        }
        self.options.truncate(count);
    }
}

impl Kernel for Settle<'_> {
    type Output = Node;

    #[inline(always)]
    fn run<V: Vector>(self) -> Node {
        match (self.frame.stride, self.rules.has_multiples) {
            (1, false) => self.settle::<1, false>(),
            (2, false) => self.settle::<2, false>(),
            (4, false) => self.settle::<4, false>(),
            (_, false) => self.settle::<0, false>(),
            (1, true) => self.settle::<1, true>(),
            (2, true) => self.settle::<2, true>(),
            (4, true) => self.settle::<4, true>(),
            (_, true) => self.settle::<0, true>(),
        }
    }
}

/// `STRIDE` is the frame's, or 0 for a wide frame. `MULTIPLES` is the rules' `has_multiples`.
impl Settle<'_> {
    #[inline(always)]
    fn settle<const STRIDE: usize, const MULTIPLES: bool>(mut self) -> Node {
        if let Some(option) = self.option {
            self.choose::<STRIDE, MULTIPLES>(option);
        }
        let mut words_read = 0;
        loop {
            self.taken.passes += 1;
            let chosen = self.taken.options.len();
            // The branches in the high half, the item in the low.
            let mut best = u64::MAX;
            for word in 0..self.open.len() {
                let mut items = self.open[word];
                while items != 0 {
                    let item = 64 * word + items.trailing_zeros() as usize;
                    items &= items - 1;
                    let (column, live) = self.span::<STRIDE>(item);
                    words_read += column.len() + 2;
                    let mut branches = count_common::<STRIDE>(column, live);
                    if MULTIPLES {
                        let need = self.rules.bounds[item].low - self.taken.uses[item];
                        branches = branches.saturating_sub(need - 1);
                    }
                    if branches > 1 {
                        best = best.min(u64::from(branches) << 32 | item as u64);
                    } else if branches == 1 {
                        self.choose::<STRIDE, MULTIPLES>(self.first_live(item));
                        items &= self.open[word];
                    } else {
                        let work = self.work(words_read);
                        return Node { branches: 0, item: item as u32, live: 0, work };
                    }
                }
            }
            if self.taken.options.len() == chosen {
                let live = self.live.iter().map(|word| word.count_ones()).sum();
                let branches = if best == u64::MAX { live } else { (best >> 32) as u32 };
                return Node { branches, item: best as u32, live, work: self.work(words_read) };
            }
        }
    }

    #[inline(always)]
    fn work(&self, words_read: usize) -> u32 {
        u32::try_from(100 + words_read * 2 / 3 + 2 * self.live.len()).unwrap_or(u32::MAX)
    }

    /// The part of an item's column that can be set, and the same part of the live options.
    #[inline(always)]
    fn span<const STRIDE: usize>(&self, item: usize) -> (&[u64], &[u64]) {
        if STRIDE > 0 {
            return (&self.frame.columns[item * STRIDE..][..STRIDE], &self.live[..STRIDE]);
        }
        let (start, end) = self.frame.spans[item];
        let span = start as usize..end as usize;
        (&self.frame.columns[item * self.frame.stride..][span.clone()], &self.live[span])
    }

    #[inline(always)]
    fn first_live(&self, item: usize) -> u32 {
        let words = self.frame.column(item as u32).iter().zip(&*self.live).zip(0..);
        let mut firsts = words.filter_map(|((a, b), word)| Some(64 * word + ones(a & b).next()?));
        firsts.next().expect("the item has a live option")
    }

    #[inline(always)]
    fn choose<const STRIDE: usize, const MULTIPLES: bool>(&mut self, number: u32) {
        let Self { rules, frame, .. } = *self;
        let stride = if STRIDE > 0 { STRIDE } else { frame.stride };
        let option = frame.options[number as usize];
        self.taken.options.push(option);
        let live = &mut self.live[..stride];
        // A narrow frame gathers its clashes in registers.
        let mut clashes = [0; STRIDE];
        for &slot in &rules.rows[option] {
            let slot = slot as usize;
            let (mut is_met, mut is_full) = (true, true);
            if MULTIPLES {
                self.taken.uses[slot] += 1;
                is_met = self.taken.uses[slot] >= rules.bounds[slot].low;
                is_full = self.taken.uses[slot] >= rules.bounds[slot].high;
            }
            if let Some(word) = self.open.get_mut(slot / 64) {
                *word &= !(u64::from(is_met) << (slot % 64));
            }
            let column = &frame.columns[slot * stride..][..stride];
            if STRIDE > 0 {
                let mask = u64::from(is_full).wrapping_neg();
                clashes.iter_mut().zip(column).for_each(|(clashes, bits)| *clashes |= bits & mask);
            } else if is_full {
                let blocks = live.as_chunks_mut::<4>().0.iter_mut().zip(column.as_chunks::<4>().0);
                blocks.for_each(|(live, bits)| (0..4).for_each(|i| live[i] &= !bits[i]));
            }
        }
        live.iter_mut().zip(clashes).for_each(|(live, clashes)| *live &= !clashes);
        if MULTIPLES {
            live[number as usize / 64] &= !(1 << (number % 64));
        }
    }
}

#[inline(always)]
fn count_common<const STRIDE: usize>(a: &[u64], b: &[u64]) -> u32 {
    let common = |a: &[u64], b: &[u64]| -> u64 {
        a.iter().zip(b).map(|(a, b)| u64::from((a & b).count_ones())).sum()
    };
    if STRIDE > 0 {
        return common(a, b) as u32;
    }
    let blocks = a.as_chunks::<4>().0.iter().zip(b.as_chunks::<4>().0);
    blocks.map(|(a, b)| common(a, b)).sum::<u64>() as u32
}
