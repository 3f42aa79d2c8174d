//! Finds a dictionary's words on a board of up to 64 letters, one length at a time.
//!
//! Invariant: `steps` holds every path of the present length that starts some word. A depth-first
//! search of the same paths spends its time on mispredicted branches and on waiting for the trie.
//! Here no branch depends on the data, and a whole level's nodes are fetched side by side.

use super::Board;
use super::dictionary::{Dictionary, FLAGGED_CODES, NO_CODE, Node};
use super::scorer::Found;
use crate::search::vector::Isa;

/// The most paths of one length. Only a board of a few repeated letters has more.
const CAPACITY: usize = 1 << 15;

/// Letters are looked up in groups of this many.
const GROUP: usize = 6;

#[derive(Clone, Copy, Debug, Default)]
struct Step {
    free: u64,
    node: u32,
    slot: u32,
}

/// A path, and the slots that continue it.
#[derive(Clone, Copy, Debug, Default)]
struct Fork {
    free: u64,
    onward: u64,
    node: Node,
}

#[derive(Debug)]
pub(super) struct Bitboard {
    isa: Isa,
    /// The shape that `neighbours` was made for.
    shape: [usize; 2],
    neighbours: [u64; 64],
    /// For each group of letters, the slots that hold any of a subset of it.
    holders: [[u64; 1 << GROUP]; FLAGGED_CODES as usize / GROUP],
    steps: Box<[Step; CAPACITY]>,
    forks: Box<[Fork; CAPACITY]>,
    hits: Box<[u32; CAPACITY]>,
}

fn buffer<T: Copy + Default + std::fmt::Debug>() -> Box<[T; CAPACITY]> {
    vec![T::default(); CAPACITY].try_into().expect("the same length")
}

impl Bitboard {
    pub fn new(isa: Isa) -> Self {
        let (steps, forks, hits) = (buffer(), buffer(), buffer());
        Self { isa, shape: [0; 2], neighbours: [0; 64], holders: [[0; _]; _], steps, forks, hits }
    }

    /// Adds the words on `board` to `found`, or returns `None` if the board does not suit.
    pub fn search(
        &mut self,
        dictionary: &Dictionary,
        board: &Board,
        found: &mut Found,
    ) -> Option<()> {
        self.isa.run(
            #[inline(always)]
            || self.extend_paths(dictionary, board, found),
        )
    }

    #[inline(always)]
    fn extend_paths(
        &mut self,
        dictionary: &Dictionary,
        board: &Board,
        found: &mut Found,
    ) -> Option<()> {
        let lower_codes = self.place_letters(dictionary, board)?;
        let (successors, ends) = self.join_slots(board);
        let Self { holders, steps, forks, hits, .. } = self;
        let holding = |flags: u32| {
            let subset = |group: usize| (flags >> (group * GROUP)) as usize % (1 << GROUP);
            (0..holders.len()).fold(0, |slots, group| slots | holders[group][subset(group)])
        };
        let root = dictionary.nodes[0];
        let onward = holding(root.flags) & (u64::MAX >> (64 - board.cells()));
        forks[0] = Fork { free: u64::MAX, onward, node: root };
        let (mut fork_count, mut length) = (usize::from(onward != 0), 0);
        while fork_count > 0 {
            // A fork takes one of its slots, and goes to the back of the queue if it has more.
            let mut step_count = 0;
            while step_count < fork_count {
                if fork_count >= CAPACITY {
                    return None;
                }
                let fork = forks[step_count % CAPACITY];
                let (slot, onward) =
                    (fork.onward.trailing_zeros() % 64, fork.onward & (fork.onward - 1));
                let node = fork.node.first_child
                    + (fork.node.flags & lower_codes[slot as usize]).count_ones();
                steps[step_count % CAPACITY] = Step { free: fork.free & !(1 << slot), node, slot };
                forks[fork_count] = Fork { onward, ..fork };
                (step_count, fork_count) = (step_count + 1, fork_count + usize::from(onward != 0));
            }
            let mut hit_count = 0;
            (fork_count, length) = (0, length + 1);
            for step in &steps[..step_count] {
                let (node, slot) = (dictionary.nodes[step.node as usize], step.slot as usize % 64);
                let onward = holding(node.flags) & successors[slot] & step.free;
                forks[fork_count % CAPACITY] = Fork { free: step.free, onward, node };
                fork_count += usize::from(onward != 0);
                hits[hit_count % CAPACITY] = step.node;
                hit_count += (u64::from(node.flags / Node::IS_WORD) & (ends >> slot)) as usize;
            }
            found.add(&hits[..hit_count], length);
        }
        Some(())
    }

    /// Fills `holders`, and returns for each slot the flags of the codes below its own.
    #[inline(always)]
    fn place_letters(&mut self, dictionary: &Dictionary, board: &Board) -> Option<[u32; 64]> {
        let (mut lower_codes, mut slots_of) = ([0; 64], [0u64; FLAGGED_CODES as usize]);
        let places = lower_codes.get_mut(..board.letters.len())?;
        for (slot, (lower, &letter)) in places.iter_mut().zip(&board.letters).enumerate() {
            let code = dictionary.code(letter);
            if code != NO_CODE {
                *slots_of.get_mut(code as usize)? |= 1 << slot;
                *lower = (1 << code) - 1;
            }
        }
        for (holders, group) in self.holders.iter_mut().zip(slots_of.chunks_exact(GROUP)) {
            let three = |of: &[u64]| {
                let [a, b, c] = [of[0], of[1], of[2]];
                [0, a, b, a | b, c, a | c, b | c, a | b | c]
            };
            let (low, high) = (three(&group[..3]), three(&group[3..]));
            for (row, high) in holders.chunks_exact_mut(8).zip(high) {
                row.copy_from_slice(&low.map(|low| low | high));
            }
        }
        Some(lower_codes)
    }

    /// Each slot's successors, and the slots that end a cell.
    #[inline(always)]
    fn join_slots(&mut self, board: &Board) -> ([u64; 64], u64) {
        if self.shape != [board.rows, board.columns] {
            self.shape = [board.rows, board.columns];
            for cell in 0..board.cells() {
                self.neighbours[cell] =
                    board.neighbours(cell).fold(0, |mask, near| mask | 1 << near);
            }
        }
        let (mut successors, mut ends) = (self.neighbours, u64::MAX);
        for &(before, slot) in &board.joints {
            successors[slot] = std::mem::replace(&mut successors[before], 1 << slot);
            ends &= !(1 << before);
        }
        (successors, ends)
    }
}
