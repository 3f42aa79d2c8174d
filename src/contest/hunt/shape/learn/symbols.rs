//! Finding the letters and the words that the examples do not show.

use super::{Ask, Learner};
use crate::contest::hunt::shape::{Kind, SlotId, column};
use crate::search::Stop;
use std::collections::BTreeSet;
use std::sync::Arc;

const MADE_UP_NAMES: usize = 3000;

impl Learner {
    fn allows(&mut self, slot: SlotId, symbol: i64, ask: Ask) -> Result<bool, Stop> {
        let before = self.shape.slots[slot].clone();
        self.shape.slots[slot].take_in(symbol);
        for attempt in 0..2 {
            let Some(mut tree) = self.base(slot, attempt) else { continue };
            let mut cells = column(&mut tree, slot);
            let place = cells.len() / (2 + attempt);
            *cells[place] = Some(symbol);
            let Some(mut tree) = self.shape.refit(tree, &self.shape.rules) else { continue };
            let is_there = column(&mut tree, slot).iter().any(|cell| **cell == Some(symbol));
            if is_there && self.is_valid(self.shape.write(&tree), ask)? {
                return Ok(true);
            }
        }
        self.shape.slots[slot] = before;
        Ok(false)
    }

    pub(super) fn find_symbols(&mut self, slot: SlotId, ask: Ask) -> Result<(), Stop> {
        let known = self.shape.slots[slot].symbols.clone();
        let (groups, mut singles): (Vec<Vec<i64>>, Vec<i64>) = if self.shape.slots[slot].kind
            == Kind::Word
        {
            let words = Arc::make_mut(&mut self.shape.words);
            let (model, start) = (words[known[0] as usize].clone(), words.len());
            let is_alike = |word: &String| {
                word.chars().all(char::is_alphanumeric)
                    && word.starts_with(char::is_uppercase) == model.starts_with(char::is_uppercase)
            };
            let listed = (0..start).filter(|&word| {
                self.clues.keywords.contains(&words[word]) && is_alike(&words[word])
            });
            let listed = listed.take(60).map(|word| word as i64).collect();
            let names = (0..MADE_UP_NAMES).map(|number| made_up_name(&model, number));
            let names: Vec<_> = names.filter(|name| !words[..start].contains(name)).collect();
            words.extend(names);
            (vec![(start as i64..words.len() as i64).collect()], listed)
        } else {
            let codes = |range: std::ops::RangeInclusive<u8>| range.map(i64::from).collect();
            let mut singles = BTreeSet::new();
            for word in &self.clues.keywords {
                let is_single = |byte: &u8| {
                    byte.is_ascii_punctuation() || (word.len() <= 4 && byte.is_ascii_graphic())
                };
                singles.extend(word.bytes().filter(is_single).map(i64::from));
            }
            (
                vec![codes(b'a'..=b'z'), codes(b'A'..=b'Z'), codes(b'0'..=b'9')],
                singles.into_iter().collect(),
            )
        };
        for group in groups {
            let new: Vec<_> =
                group.iter().copied().filter(|symbol| !known.contains(symbol)).collect();
            let (Some(&first), Some(&last)) = (new.first(), new.last()) else { continue };
            if self.allows(slot, last, ask)?
                && self.allows(slot, first, ask)?
                && self.allows(slot, new[new.len() / 2], ask)?
            {
                new.into_iter().for_each(|symbol| self.shape.slots[slot].take_in(symbol));
            } else if new.len() < group.len() {
                singles.extend(new);
            }
        }
        for symbol in singles {
            if !self.shape.slots[slot].symbols.contains(&symbol) {
                self.allows(slot, symbol, ask)?;
            }
        }
        Ok(())
    }
}

/// A name in the case that `model` has.
fn made_up_name(model: &str, number: usize) -> String {
    let letters =
        [number / 676, number / 26 % 26, number % 26].map(|letter| (b'a' + letter as u8) as char);
    let cases = model.chars().map(char::is_uppercase).chain([false; 3]);
    letters
        .into_iter()
        .zip(cases)
        .map(|(letter, is_upper)| if is_upper { letter.to_ascii_uppercase() } else { letter })
        .collect()
}
