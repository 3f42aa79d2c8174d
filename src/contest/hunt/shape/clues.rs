//! Numbers and words from a problem's own files: its limits are among them, and its special cases.

use std::collections::BTreeSet;

use super::LARGEST;
use crate::contest::hunt::sample::pick;
use crate::search::Random;

#[derive(Default)]
pub(in crate::contest::hunt) struct Clues {
    pub(super) numbers: BTreeSet<i64>,
    /// What stands in quotes, once for each file that has it.
    phrases: Vec<String>,
    /// The words that the validator quotes.
    pub(super) keywords: BTreeSet<String>,
}

/// What a file is to the problem.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::contest::hunt) enum Role {
    Validator,
    Statement,
    Solution,
}

const MAX_PHRASE: usize = 40;

impl Clues {
    pub fn read(&mut self, text: &str, role: Role) {
        let is_validator = role == Role::Validator;
        let lines = text.lines().filter(|line| !line.trim_start().starts_with("#include"));
        let mut phrases = BTreeSet::new();
        for line in lines {
            // A solution has many numbers of its own, such as the sizes of its arrays.
            self.numbers.extend(numbers(line).into_iter().filter(|_| role != Role::Solution));
            let line = line.replace("\\texttt{", "{").replace("``", "\"").replace("''", "\"");
            let marks = [('"', '"'), ('\'', '\''), ('`', '`')];
            let braces = (role == Role::Statement).then_some(('{', '}'));
            for (open, close) in marks.into_iter().chain(braces) {
                let mut rest = line.as_str();
                while let Some((quoted, after)) =
                    rest.split_once(open).and_then(|(_, after)| after.split_once(close))
                {
                    rest = after;
                    let words = quoted.split(|c: char| " |()^$".contains(c));
                    self.keywords.extend(words.filter(|_| is_validator).map(Into::into));
                    let is_plain = !quoted.contains(['\\', '%', '{', '"', ';', '$', '\t']);
                    if is_plain && (1..=MAX_PHRASE).contains(&quoted.len()) {
                        phrases.insert(quoted.to_owned());
                    }
                }
            }
        }
        self.keywords.remove("");
        self.phrases.extend(phrases);
    }

    /// Those that many files quote come most often.
    pub(super) fn phrase(&self, random: &mut Random) -> Option<&str> {
        pick(&self.phrases, random).map(String::as_str)
    }
}

/// The numbers of a line, written as programs and statements write them: `200'000`, `2e5`,
/// `2 \cdot 10^{5}`, `1 << 30`. Both the parts and the whole of a product are given.
fn numbers(line: &str) -> Vec<i64> {
    let mut line = line.replace("**", "^").replace("\\cdot", "*").replace("\\times", "*");
    for mark in ["\\,", "\\ ", "{,}", "{", "}", "'", "_", "LL", "ll"] {
        line = line.replace(mark, "");
    }
    let (mut found, mut rest) = (Vec::new(), line.as_str());
    // The product so far, and its last factor.
    let (mut product, mut factor) = (1i64, 0i64);
    while let Some(start) = rest.find(|c: char| c.is_ascii_digit()) {
        let (gap, digits) = rest.split_at(start);
        let length = digits.find(|c: char| !c.is_ascii_digit()).unwrap_or(digits.len());
        rest = &digits[length..];
        let Ok(number) = digits[..length].parse::<i64>() else { continue };
        let power = |base: i64| base.saturating_pow(number.min(64) as u32);
        (product, factor) = match gap.trim() {
            "^" => (product, power(factor)),
            "e" | "E" | "e+" => (product, factor.saturating_mul(power(10))),
            "<<" => (product, factor.saturating_mul(power(2))),
            "*" => (product.saturating_mul(factor), number),
            _ => (1, number),
        };
        found.extend([factor, product.saturating_mul(factor)]);
    }
    found.retain(|&number| number <= LARGEST);
    found
}

#[cfg(test)]
mod tests {
    #[test]
    fn limits_are_read_however_they_are_written() {
        for line in
            ["n <= 200'000", "2e5", "2 * 10**5", r"$2 \cdot 10^{5}$", r"200\,000", "3125<<6"]
        {
            assert!(super::numbers(line).contains(&200_000), "{line}");
        }
    }
}
