//! Changes to words and lines of text, with phrases from the problem.

use super::{Mutation, stretch};
use crate::contest::hunt::sample::{any_magnitude, below, one_in, pick};
use crate::contest::hunt::shape::{Clues, Kind, Node, Shape, Slot, SlotId, Tree, values};
use crate::search::Random;

impl Shape {
    /// Whether some strings may have any length.
    pub fn has_strings(&self) -> bool {
        self.slots.windows(2).any(|pair| {
            pair[0].kind == Kind::Implied && matches!(pair[1].kind, Kind::Letter { .. })
        })
    }

    /// Lets `change` have the letters of each string whose length is free.
    fn each_string(&self, tree: &mut [Node], change: &mut dyn FnMut(SlotId, &mut Vec<Tree>)) {
        for index in 0..tree.len() {
            match &mut tree[index.saturating_sub(1)..=index] {
                [Node::Value(count, length), Node::Rows(slot, letters)]
                    if self.slots[*count].kind == Kind::Implied
                        && *slot == *count + 1
                        && matches!(self.slots[*slot].kind, Kind::Letter { .. })
                        && letters.iter().all(|letter| letter.len() == 1) =>
                {
                    let before = letters.len();
                    change(*slot, letters);
                    *length =
                        if letters.len() == before { *length } else { Some(letters.len() as i64) };
                }
                [.., Node::Rows(_, rows)] => {
                    rows.iter_mut().for_each(|row| self.each_string(row, change))
                }
                _ => {}
            }
        }
    }
}

impl Mutation<'_> {
    /// Replaces one in `odds` of the strings by a few that the problem or another input has.
    pub(super) fn respell(&mut self, mut other: Tree, odds: u64) {
        let (shape, mut known) = (self.shape, Vec::<Vec<i64>>::new());
        shape.each_string(&mut other, &mut |_, letters| {
            known.push(
                values(letters.concat().as_mut())
                    .into_iter()
                    .filter_map(|(_, letter)| *letter)
                    .collect(),
            )
        });
        let is_spelt =
            |string: &[i64], slot: &Slot| string.iter().all(|letter| slot.symbols.contains(letter));
        let phrases = (0..20).filter_map(|_| self.clues.phrase(self.random)).map(|phrase| {
            phrase.chars().map(|letter| u32::from(letter).into()).collect::<Vec<_>>()
        });
        let phrases: Vec<_> = phrases
            .filter(|phrase| {
                phrase.len() > 1 && shape.slots.iter().any(|slot| is_spelt(phrase, slot))
            })
            .collect();
        let pool: Vec<_> = (0..2 + self.random.below(4))
            .filter_map(|_| {
                pick(if one_in(2, self.random) { &phrases } else { &known }, self.random)
            })
            .collect();
        let (slips, random) = (self.random.below(2), &mut *self.random);
        shape.each_string(&mut self.tree, &mut |slot, letters| {
            let own = &shape.slots[slot];
            let Some(string) =
                pick(&pool, random).filter(|string| is_spelt(string, own) && one_in(odds, random))
            else {
                return;
            };
            let mut string = string.to_vec();
            for _ in 0..slips * random.below(4) {
                let (at, letter) =
                    (below(string.len(), random), *pick(&own.symbols, random).unwrap_or(&0));
                match random.below(5) {
                    0 if string.len() > 1 => drop(string.remove(at)),
                    1 if at > 0 => string.swap(at - 1, at),
                    2 => string.push(letter),
                    _ => string.insert(at, letter),
                }
            }
            *letters =
                string.into_iter().map(|letter| vec![Node::Value(slot, Some(letter))]).collect();
        });
    }
}

/// `text` with a slip of the hand or a phrase put in, whatever its shape.
pub(in crate::contest::hunt) fn retyped(
    [text, other]: [&str; 2],
    clues: &Clues,
    random: &mut Random,
) -> Option<String> {
    let mut lines: Vec<Vec<char>> = text.lines().map(|line| line.chars().collect()).collect();
    // Where there are words, the numbers are better left to the shape.
    let wordy: Vec<_> = (0..lines.len())
        .filter(|&row| lines[row].iter().any(|c| !c.is_ascii_digit() && !" .-".contains(*c)))
        .collect();
    let row = match pick(&wordy, random) {
        Some(&row) if !one_in(8, random) => row,
        _ => below(lines.len(), random),
    };
    for _ in 0..=any_magnitude(3, random) {
        let donor = if one_in(2, random) { text } else { other };
        let piece: Vec<char> = match random.below(6) {
            0 | 1 => clues.phrase(random)?.chars().collect(),
            2 => pick(&donor.lines().collect::<Vec<_>>(), random)?.chars().collect(),
            3 => pick(&donor.split_whitespace().collect::<Vec<_>>(), random)?.chars().collect(),
            4 => lines.get(row)?[stretch(lines[row].len(), random)].into(),
            _ => vec![*pick(&donor.chars().filter(|&c| c != '\n').collect::<Vec<_>>(), random)?],
        };
        let line = lines.get_mut(row)?;
        let (range, place) = (stretch(line.len(), random), below(line.len() + 1, random));
        let start = line[..place].iter().rposition(|&c| c == ' ').map_or(0, |space| space + 1);
        let end =
            line[place..].iter().position(|&c| c == ' ').map_or(line.len(), |space| place + space);
        match random.below(10) {
            0 | 1 => *line = piece,
            2 | 3 => drop(line.splice(start..end, piece)),
            4 => drop(line.splice(place..place, piece)),
            // A phrase that is nearly there.
            9 if piece.len() > 1 => {
                let mut piece = piece;
                let at = below(piece.len(), random);
                for _ in 0..=random.below(2) {
                    piece.insert(at, *pick(line, random).unwrap_or(&piece[0]));
                }
                drop(line.splice(range, piece));
            }
            5 => line[place..].iter_mut().zip(piece).for_each(|(old, new)| *old = new),
            6 => drop(line.drain(range)),
            7 if place > 0 && place < line.len() => line.swap(place - 1, place),
            8 => drop(
                line.splice(place..place, piece.repeat(1 + any_magnitude(30, random) as usize)),
            ),
            _ => drop(line.splice(range, piece)),
        }
    }

    Some(lines.into_iter().flat_map(|line| line.into_iter().chain(['\n'])).collect())
}
