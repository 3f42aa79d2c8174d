//! Counts a subtree whose items fit in one word, so that each option is a word too.
//!
//! It suits packing puzzles, where one choice rules out half of what is live. A node is a plain
//! list of its live options. Most children are dead, and one pass over the parent's list shows
//! that; only the others get a list of their own.
//!
//! Invariant: lists lie in `arena` from the root down, each padded to whole vectors with
//! [`PADDING`] and followed by the options its node branches on.

use super::{Counted, Subtree};
use crate::search::ones;
use crate::search::vector::{Block, Kernel, Vector};

/// Clashes with every option, and adds the same to the count of every item.
const PADDING: u64 = u64::MAX;

pub(super) struct FewItems<'a>(pub Subtree<'a>, pub &'a mut Vec<u64>);

/// A node's list is `start..end`, and the branches it has left are `next..last`.
#[derive(Clone, Copy, Default)]
struct Level {
    open: u64,
    start: usize,
    end: usize,
    next: usize,
    last: usize,
}

impl Kernel for FewItems<'_> {
    type Output = Option<Counted>;

    #[inline(always)]
    fn run<V: Vector>(self) -> Option<Counted> {
        let Self(mut subtree, arena) = self;
        let options = subtree.options.len();
        arena.resize(arena.len().max(8 * options + 1024), 0);
        // A vector that straddles two cache lines takes twice as long to load.
        let misalignment = arena.as_ptr().addr().wrapping_neg() % size_of::<Block>();
        let arena = &mut arena[misalignment / size_of::<u64>()..];
        write_options(&mut subtree, arena)?;

        let mut counted = Counted::default();
        let open = u64::MAX >> (64 - subtree.open.len());
        let mut level = branch::<V>(arena, 0, options, open, &mut counted);
        let (mut above, mut depth) = ([Level::default(); 64], 0);
        loop {
            if level.next == level.last {
                if depth == 0 {
                    return Some(counted);
                }
                depth -= 1;
                level = above[depth % 64];
                continue;
            }
            let option = arena[level.next];
            level.next += 1;
            let open = level.open & !option;
            if open & !reach::<V>(&arena[level.start..level.end], option) != 0 {
                continue;
            }
            if open == 0 {
                counted.answers += 1;
                continue;
            }
            let start = level.last.next_multiple_of(4);
            let room = 2 * (level.end - level.start) + 8;
            if counted.steps > subtree.max_steps || start + room > arena.len() {
                return None;
            }
            let (lists, free) = arena.split_at_mut(start);
            let live = keep_disjoint::<V>(&lists[level.start..level.end], option, free);
            above[depth % 64] = level;
            depth += 1;
            level = branch::<V>(arena, start, live, open, &mut counted);
        }
    }
}

/// Gives the open items the low bits, in order, and the others that live options hold the rest.
#[inline(always)]
fn write_options(subtree: &mut Subtree, words: &mut [u64]) -> Option<()> {
    let Subtree { rules, options, open, .. } = *subtree;
    let bits = &mut *subtree.scratch;
    open.iter().enumerate().for_each(|(bit, &item)| bits[item as usize] = 1 << bit);
    let mut used = open.len();
    for (word, &option) in words.iter_mut().zip(options) {
        *word = rules.rows[option].iter().fold(0, |word, &item| {
            let bit = &mut bits[item as usize];
            if *bit == 0 {
                *bit = 1 << (used % 64);
                used += 1;
            }
            word | *bit
        });
    }
    subtree.clear_scratch();
    (used <= 64).then_some(())
}

/// Makes a node of the `live` options at `start`, among which every open item has one.
#[inline(always)]
fn branch<V: Vector>(
    arena: &mut [u64],
    start: usize,
    live: usize,
    open: u64,
    counted: &mut Counted,
) -> Level {
    let end = start + live.next_multiple_of(4);
    arena[start + live..][..4].fill(PADDING);
    let (list, free) = arena[start..].split_at_mut(end - start);
    let item = scarcest::<V>(list, open);
    let branches = keep_holders::<V>(list, item, free) - (list.len() - live);
    counted.steps += branches as u64;
    counted.nodes += if branches > 1 { branches as u64 } else { 0 };
    counted.words += (list.len() * (branches + 4)) as u64;
    Level { open, start, end, next: end, last: end + branches }
}

#[inline(always)]
fn blocks(list: &[u64]) -> &[Block] {
    list.as_chunks().0
}

/// The items of all options in `list` that are disjoint from `option`.
#[inline(always)]
fn reach<V: Vector>(list: &[u64], option: u64) -> u64 {
    let (option, mut reached) = (V::splat(option), V::splat(0));
    for block in blocks(list) {
        let options = V::load(block);
        reached = reached | options & (options & option).zero_words();
    }
    reached = reached | reached.swap_halves();
    (reached | reached.swap_neighbours()).store()[0]
}

/// Copies the options that are disjoint from `option`, and says how many they are.
#[inline(always)]
fn keep_disjoint<V: Vector>(list: &[u64], option: u64, out: &mut [u64]) -> usize {
    let (option, mut count) = (V::splat(option), 0);
    for block in blocks(list) {
        let options = V::load(block);
        let (kept, more) = options.compress((options & option).zero_words());
        out[count..count + 4].copy_from_slice(&kept.store());
        count += more;
    }
    count
}

/// Copies the options that hold `item`, which are few, and says how many they are.
#[inline(always)]
fn keep_holders<V: Vector>(list: &[u64], item: u64, out: &mut [u64]) -> usize {
    let (item, mut count) = (V::splat(item), 0);
    for options in list.chunks(64) {
        let mut holders = 0;
        for block in blocks(options).iter().rev() {
            holders =
                holders << 4 | u64::from((V::load(block) & item).zero_words().word_bits() ^ 15);
        }
        for place in ones(holders) {
            out[count] = options[place as usize];
            count += 1;
        }
    }
    count
}

/// The first open item with the fewest options in `list`, as its bit.
#[inline(always)]
fn scarcest<V: Vector>(list: &[u64], open: u64) -> u64 {
    // All items are counted at once, a word for each binary digit; the last marks 16 or more.
    let mut digits = [V::splat(0); 5];
    for block in blocks(list) {
        let mut carry = V::load(block);
        for digit in &mut digits[..4] {
            (*digit, carry) = (*digit ^ carry, *digit & carry);
        }
        digits[4] = digits[4] | carry;
    }
    add_swapped::<V, true>(&mut digits);
    add_swapped::<V, false>(&mut digits);
    let mut fewest = open & !digits[4].store()[0];
    if fewest == 0 {
        return scarcest_of_many(list, open);
    }
    for digit in digits[..4].iter().rev() {
        let fewer = fewest & !digit.store()[0];
        fewest = std::hint::select_unpredictable(fewer != 0, fewer, fewest);
    }
    fewest & fewest.wrapping_neg()
}

/// Adds to each word's counts those of the other half, or of its neighbour.
#[inline(always)]
fn add_swapped<V: Vector, const HALVES: bool>(digits: &mut [V; 5]) {
    let mut carry = V::splat(0);
    for (place, digit) in digits.iter_mut().enumerate() {
        let other = if HALVES { digit.swap_halves() } else { digit.swap_neighbours() };
        let (odd, both) = (*digit ^ other, *digit & other);
        *digit = if place < 4 { odd ^ carry } else { *digit | other | carry };
        carry = both | odd & carry;
    }
}

#[inline(always)]
fn scarcest_of_many(list: &[u64], open: u64) -> u64 {
    let options_of = |&item: &u32| list.iter().map(|option| option >> item & 1).sum::<u64>();
    ones(open).min_by_key(options_of).map_or(0, |item| 1 << item)
}
