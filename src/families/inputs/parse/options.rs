//! The options that follow a number, an array or a string, alphabets, and lists of words.

use super::tokens::Kind;
use super::{Parsed, Parser};
use crate::families::inputs::domain::Rule;
use crate::families::inputs::spec::{Notation, Word};

const VALUE_OPTIONS: [&str; 10] = [
    "distinct",
    "sorted",
    "increasing",
    "descending",
    "decreasing",
    "symmetric",
    "decimals",
    "digits",
    "once",
    "spaced",
];

impl Parser<'_> {
    pub(super) fn value_option(
        &mut self,
        dimensions: usize,
        notation: &mut Notation,
        rule: &mut Rule,
    ) -> Parsed<()> {
        let word = self.take();
        let sorted = |strict, descending| Rule::Sorted { strict, descending };
        let added = match (&*word.text.to_ascii_lowercase(), &mut *notation) {
            ("decimals", Notation::Digits(decimals @ 0)) => {
                *decimals = self.places("decimals")?;
                return Ok(());
            }
            ("digits", Notation::Digits(0)) if !self.peek().is("in") => {
                *notation = Notation::Padded(self.places("digits")? as usize);
                return Ok(());
            }
            ("spaced", Notation::Letters { spaced, alphabet }) if !alphabet.contains(&' ') => {
                *spaced = true;
                return Ok(());
            }
            ("once", Notation::Letters { alphabet, .. }) => {
                let marks = self.alphabet(&[&alphabet[..], &[' ']].concat())?;
                alphabet.extend(&marks);
                Rule::Once(marks.len())
            }
            ("distinct", _) => Rule::Distinct,
            ("sorted", _) => sorted(false, false),
            ("increasing", _) => sorted(true, false),
            ("descending", _) => sorted(false, true),
            ("decreasing", _) => sorted(true, true),
            ("symmetric", Notation::Digits(_) | Notation::Padded(_)) if dimensions == 2 => {
                Rule::Symmetric
            }
            (known, _) if VALUE_OPTIONS.contains(&known) => {
                return Err(self.error_since(word, format!("{known} does not apply to this")));
            }
            _ if ["in", "of", "["].iter().any(|next| self.peek().is(next)) => {
                return Err(self.error_since(word, "a comma is missing before this"));
            }
            _ => return Err(self.unknown(word.text, "an option", VALUE_OPTIONS)),
        };
        *rule = match (*rule, added) {
            _ if dimensions == 0 && (self.repeats.is_empty() || matches!(added, Rule::Once(_))) => {
                return Err(self.error_since(word, "this needs a length, as in a[n], or a repeat"));
            }
            (Rule::Free, added) => added,
            (Rule::Distinct, Rule::Sorted { descending, .. })
            | (Rule::Sorted { descending, .. }, Rule::Distinct) => sorted(true, descending),
            (
                Rule::Sorted { strict, descending: false },
                Rule::Sorted { strict: false, descending: true },
            ) => sorted(strict, true),
            _ => return Err(self.error_since(word, "this clashes with an option before it")),
        };
        Ok(())
    }

    /// The number after `decimals` or `digits`.
    pub(super) fn places(&mut self, option: &str) -> Parsed<u32> {
        let start = self.peek();
        match self.sum()?.constant() {
            Some(places @ 1..=18) => Ok(places as u32),
            _ => Err(self.error_since(start, format!("{option} takes a number from 1 to 18"))),
        }
    }

    /// The rest of `["north", "south"]`.
    pub(super) fn words(&mut self) -> Parsed<Vec<Word>> {
        let mut words = Vec::<Word>::new();
        while words.is_empty() || self.accept(",") {
            if self.peek().kind != Kind::Quoted {
                return Err(self.expected("a word in quotes"));
            }
            let token = self.take();
            if words.iter().any(|word| word.text == token.text) {
                return Err(self.source.error_at(token.source, "this word is there twice"));
            }
            if token.text.is_empty() || token.text.contains(char::is_whitespace) {
                self.may_repeat(self.since(token));
            }
            words.push(Word { text: token.text.into(), number: self.texts.number(token.text) });
        }
        self.expect("]").map(|()| words)
    }

    /// Takes letters in quotes, with ranges such as `a-z`. None may repeat or be in `taken`.
    pub(super) fn alphabet(&mut self, taken: &[char]) -> Parsed<Vec<char>> {
        if self.peek().kind != Kind::Quoted || self.peek().text.is_empty() {
            return Err(self.expected("letters in quotes, such as \"a-z\""));
        }
        let token = self.take();
        let fault = |cause: String| Err(self.source.error_at(token.source, cause));
        let typed: Vec<char> = token.text.chars().collect();
        let mut seen: rustc_hash::FxHashSet<char> = taken.iter().copied().collect();
        let (mut rest, mut alphabet) = (&typed[..], Vec::new());
        while let Some(&first) = rest.first() {
            let (last, used) = match rest {
                &[_, '-', last, ..] if first.is_alphanumeric() && last.is_alphanumeric() => {
                    (last, 3)
                }
                _ => (first, 1),
            };
            if first > last || (first..=last).any(char::is_control) {
                return fault(format!("{first}-{last} is not a range of letters"));
            }
            if let Some(twice) = (first..=last).find(|&letter| !seen.insert(letter)) {
                return fault(format!("{twice:?} is there twice"));
            }
            alphabet.extend(first..=last);
            rest = &rest[used..];
        }
        Ok(alphabet)
    }
}
