//! The table of signs, and the order it puts on the prefix sums.
//!
//! Prefix sum `i` is the sum of the first `i` values, so there is one more than there are values.

use std::cmp::Ordering;

use crate::text::{InputError, Source};

/// The longest sequence.
const MAX_LENGTH: usize = 2000;

#[derive(Clone, Debug)]
pub(super) struct Table {
    length: usize,
    /// How each range sum compares with 0: the upper triangle, row by row.
    signs: Vec<Ordering>,
}

impl Table {
    pub fn read(source: &Source) -> Result<Self, InputError> {
        let text = source.text();
        let mut signs = Vec::new();
        for (at, character) in text.char_indices() {
            signs.push(match character {
                '+' | '＋' => Ordering::Greater,
                '-' | '−' | '–' | '－' => Ordering::Less,
                '0' | '０' => Ordering::Equal,
                ',' | ';' => continue,
                _ if character.is_whitespace() => continue,
                _ => {
                    let cause = format!("{character:?} is not a sign: expected +, - or 0");
                    return Err(source.error_at(&text[at..at + character.len_utf8()], cause));
                }
            });
        }
        let length = ((8 * signs.len() + 1).isqrt() - 1) / 2;
        let below = length * (length + 1) / 2;
        if below != signs.len() {
            return Err(source.error_at_end(format!(
                "{} signs do not make a triangle: {length} values have {below}, and {} have {}",
                signs.len(),
                length + 1,
                below + length + 1
            )));
        }
        if length > MAX_LENGTH {
            return Err(source.error(format!("{length} values are past the limit of {MAX_LENGTH}")));
        }
        Ok(Self { length, signs })
    }

    /// The number of values.
    pub fn length(&self) -> usize {
        self.length
    }

    pub fn signs(&self) -> impl Iterator<Item = Ordering> {
        self.signs.iter().copied()
    }

    /// Where the sign of the values `from..to` stands in the string, from 0.
    fn entry(&self, from: usize, to: usize) -> usize {
        from * (2 * self.length + 1 - from) / 2 + (to - from - 1)
    }

    /// How prefix sum `a` compares with prefix sum `b`.
    pub fn compare(&self, a: usize, b: usize) -> Ordering {
        match a.cmp(&b) {
            Ordering::Equal => Ordering::Equal,
            Ordering::Greater => self.signs[self.entry(b, a)],
            Ordering::Less => self.signs[self.entry(a, b)].reverse(),
        }
    }

    /// The start of a sum that ends with the last of `values` and has the wrong sign.
    pub fn broken_sum(&self, values: &[i64]) -> Option<usize> {
        let mut sum = 0;
        (0..values.len()).rev().find(|&from| {
            sum += values[from];
            sum.cmp(&0) != self.compare(values.len(), from)
        })
    }

    /// Each prefix sum's level: its place among the distinct ones, from the lowest. If the signs
    /// contradict each other, names three that clash.
    pub fn levels(&self) -> Result<Vec<usize>, String> {
        let sums = || 0..=self.length;
        let is_below = |a, b| self.compare(a, b).is_lt();
        let below: Vec<usize> =
            sums().map(|a| sums().filter(|&b| is_below(b, a)).count()).collect();
        for (a, b) in sums().flat_map(|a| (0..a).map(move |b| (a, b))) {
            if below[a].cmp(&below[b]) != self.compare(a, b) {
                let mut triples = sums().filter(|&c| c != a && c != b).map(|c| [b, a, c]);
                let clash = triples.find_map(|triple| self.clash(triple));
                return Err(clash.expect("a third sum lies below only one of the two"));
            }
        }
        let mut distinct = below.clone();
        distinct.sort_unstable();
        distinct.dedup();
        Ok(below.iter().map(|below| distinct.partition_point(|lower| lower < below)).collect())
    }

    /// Says so if two adjacent range sums rule out the sign of their total.
    fn clash(&self, mut ends: [usize; 3]) -> Option<String> {
        ends.sort_unstable();
        let [a, b, c] = ends;
        let (left, right) = (self.compare(b, a), self.compare(c, b));
        let opposed = left.is_ne() && left == right.reverse();
        (!opposed && left.then(right) != self.compare(c, a)).then(|| {
            let [left, right, total] = [(a, b), (b, c), (a, c)].map(|(from, to)| {
                format!("{} (entry {})", self.describe(from, to), self.entry(from, to) + 1)
            });
            format!("the signs clash: {left} and {right}, but {total}")
        })
    }

    /// What the table says of the values `from..to`, such as "x2+x3 > 0".
    pub fn describe(&self, from: usize, to: usize) -> String {
        let relation = ["<", "=", ">"][(self.compare(to, from) as i8 + 1) as usize];
        match to - from {
            1 => format!("x{to} {relation} 0"),
            2 => format!("x{}+x{to} {relation} 0", from + 1),
            _ => format!("x{}+…+x{to} {relation} 0", from + 1),
        }
    }
}
