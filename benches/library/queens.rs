//! Three algorithms for queens, each as a bare recursive function and through the traits.

use wantam::search::{Problem, State};

/// The lowest set bits of a word, one at a time.
fn bits(mut word: u32) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let bit = word & word.wrapping_neg();
        word ^= bit;
        (bit != 0).then_some(bit)
    })
}

/// Three masks that are shifted and passed down: the fastest textbook form.
#[derive(Clone, Copy, Debug)]
pub struct Shifted {
    free: u32,
    left: u32,
    right: u32,
}

impl Shifted {
    pub fn new(size: usize) -> Self {
        Self { free: (1 << size) - 1, left: 0, right: 0 }
    }

    pub fn bare(self) -> u64 {
        fn count(free: u32, left: u32, right: u32) -> u64 {
            if free == 0 {
                return 1;
            }
            let (mut open, mut answers) = (free & !(left | right), 0);
            while open != 0 {
                let bit = open & open.wrapping_neg();
                open ^= bit;
                answers += count(free ^ bit, (left | bit) << 1, (right | bit) >> 1);
            }
            answers
        }
        count(self.free, self.left, self.right)
    }
}

impl State for Shifted {
    fn successors(&self) -> impl Iterator<Item = Self> {
        let Self { free, left, right } = *self;
        bits(free & !(left | right)).map(move |bit| Self {
            free: free ^ bit,
            left: (left | bit) << 1,
            right: (right | bit) >> 1,
        })
    }

    fn is_answer(&self) -> bool {
        self.free == 0
    }
}

/// Masks of the columns and diagonals in use, changed in place and changed back.
#[derive(Clone)]
pub struct Toggled {
    free: u32,
    rising: u64,
    falling: u64,
    row: u32,
}

impl Toggled {
    pub fn new(size: usize) -> Self {
        Self { free: (1 << size) - 1, rising: 0, falling: 0, row: 0 }
    }

    fn toggle(&mut self, bit: u32) {
        self.free ^= bit;
        self.rising ^= u64::from(bit) << self.row;
        self.falling ^= u64::from(bit) << (32 - self.row);
    }

    fn open(&self) -> u32 {
        self.free & !((self.rising >> self.row | self.falling >> (32 - self.row)) as u32)
    }

    pub fn bare(&mut self) -> u64 {
        if self.is_answer() {
            return 1;
        }
        let mut answers = 0;
        for bit in bits(self.open()) {
            self.make(bit);
            answers += self.bare();
            self.undo(bit);
        }
        answers
    }
}

impl Problem for Toggled {
    type Choice = u32;

    fn choices(&self) -> impl Iterator<Item = u32> {
        bits(self.open())
    }

    fn make(&mut self, bit: u32) {
        self.toggle(bit);
        self.row += 1;
    }

    fn undo(&mut self, bit: u32) {
        self.row -= 1;
        self.toggle(bit);
    }

    fn is_answer(&self) -> bool {
        self.free == 0
    }
}

/// A list of columns, scanned for clashes: the README's example.
#[derive(Clone)]
pub struct Scanned {
    size: usize,
    columns: Vec<usize>,
}

impl Scanned {
    pub fn new(size: usize) -> Self {
        Self { size, columns: Vec::new() }
    }

    fn is_safe(&self, c: usize) -> bool {
        self.columns.iter().rev().zip(1..).all(|(&q, up)| q != c && q.abs_diff(c) != up)
    }

    pub fn bare(&mut self) -> u64 {
        if self.is_answer() {
            return 1;
        }
        let mut answers = 0;
        for column in 0..self.size {
            if self.is_safe(column) {
                self.columns.push(column);
                answers += self.bare();
                self.columns.pop();
            }
        }
        answers
    }
}

impl Problem for Scanned {
    type Choice = usize;

    fn choices(&self) -> impl Iterator<Item = usize> {
        (0..self.size).filter(|&column| self.is_safe(column))
    }

    fn make(&mut self, column: usize) {
        self.columns.push(column);
    }

    fn undo(&mut self, _: usize) {
        self.columns.pop();
    }

    fn is_answer(&self) -> bool {
        self.columns.len() == self.size
    }
}
