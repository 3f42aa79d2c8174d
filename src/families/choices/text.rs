//! An answer's text: its numbers or their names, separated by spaces.

use std::ops::ControlFlow;

use crate::families::Answer;
use crate::families::digits::push_decimal;

/// The names of the numbers: no list, one for all positions, or one for each.
#[derive(Clone, Debug, Default)]
pub(super) struct Names(pub Vec<Vec<String>>);

impl Names {
    fn list(&self, position: usize) -> Option<&[String]> {
        self.0.get(position).or(self.0.first()).map(Vec::as_slice)
    }

    pub fn name(&self, position: usize, number: usize) -> String {
        self.list(position).map_or_else(|| number.to_string(), |names| names[number].clone())
    }

    /// Appends the name and a space.
    fn push(&self, out: &mut Vec<u8>, position: usize, number: usize) {
        match self.list(position) {
            Some(names) => out.extend_from_slice(names[number].as_bytes()),
            None => push_decimal(out, number as u64),
        }
        out.push(b' ');
    }
}

pub(super) struct Picked<'a> {
    pub numbers: &'a [usize],
    pub names: &'a Names,
}

impl Answer for Picked<'_> {
    fn write_text(&self, out: &mut Vec<u8>) {
        for (position, &number) in self.numbers.iter().enumerate() {
            self.names.push(out, position, number);
        }
        out.truncate(out.len() - usize::from(!self.numbers.is_empty()));
        out.push(b'\n');
    }

    fn json(&self) -> String {
        if self.names.0.is_empty() {
            return serde_json::json!({ "values": self.numbers }).to_string();
        }
        let name = |(position, &number)| self.names.name(position, number);
        let names: Vec<String> = self.numbers.iter().enumerate().map(name).collect();
        serde_json::json!({ "values": names }).to_string()
    }
}

/// Writes many answers' text, copying what each shares with the one before.
///
/// Invariant: the last line written is `text[line..end]`, and `offsets[i]` is where its name `i`
/// starts. `text` has room past `end` for copies of a fixed size, which need no call.
pub(super) struct Lines<'a> {
    names: &'a Names,
    /// For the first numbers, a name with its space, and that length in the last byte.
    short: Vec<[u8; 8]>,
    text: Vec<u8>,
    line: usize,
    end: usize,
    offsets: Vec<usize>,
    scratch: Vec<u8>,
}

impl<'a> Lines<'a> {
    const BLOCK: usize = 1 << 16;
    const STRIDE: usize = 32;

    /// For answers of at most `longest` numbers.
    pub fn new(names: &'a Names, longest: usize) -> Self {
        let tabulated = match &names.0[..] {
            [] => 1000,
            [first, rest @ ..] if rest.iter().all(|other| other == first) => first.len(),
            _ => 0,
        };
        let mut scratch = Vec::new();
        let entry = |number| {
            scratch.clear();
            names.push(&mut scratch, 0, number);
            let mut entry = [scratch.len() as u8; 8];
            entry[..7].get_mut(..scratch.len())?.copy_from_slice(&scratch);
            Some(entry)
        };
        let short = (0..tabulated).map_while(entry).collect();
        let offsets = vec![0; longest + 1];
        Self { names, short, text: Vec::new(), line: 0, end: 0, offsets, scratch }
    }

    /// Adds an answer whose first `kept` numbers are the last one's.
    #[inline(always)]
    pub fn push(&mut self, numbers: &[usize], kept: usize) {
        let (start, shared) = (self.end, self.offsets[kept]);
        self.make_room(start + shared + 8 * (numbers.len() - kept));
        if shared <= Self::STRIDE {
            self.text.copy_within(self.line..self.line + Self::STRIDE, start);
        } else {
            self.text.copy_within(self.line..self.line + shared, start);
        }
        let mut end = start + shared;
        // The shared part may end with the last line's newline.
        if shared > 0 {
            self.text[end - 1] = b' ';
        }
        for (position, &number) in numbers.iter().enumerate().skip(kept) {
            end += match self.short.get(number) {
                Some(short) => {
                    self.text[end..end + 8].copy_from_slice(short);
                    usize::from(short[7])
                }
                None => self.write_long(end, position, numbers),
            };
            self.offsets[position + 1] = end - start;
        }
        (self.line, self.end) = (start, end.max(start + 1));
        self.text[self.end - 1] = b'\n';
    }

    /// Writes a name at `at`, leaves room for short ones after it, and returns its length.
    fn write_long(&mut self, at: usize, position: usize, numbers: &[usize]) -> usize {
        self.scratch.clear();
        self.names.push(&mut self.scratch, position, numbers[position]);
        let length = self.scratch.len();
        self.make_room(at + length + 8 * (numbers.len() - position));
        self.text[at..at + length].copy_from_slice(&self.scratch);
        length
    }

    #[inline]
    fn make_room(&mut self, end: usize) {
        if end + Self::STRIDE > self.text.len() {
            self.text.resize(end + Self::BLOCK, 0);
        }
    }

    pub fn is_full(&self) -> bool {
        self.line >= Self::BLOCK
    }

    /// Writes all but the last line, which the next will copy from.
    pub fn flush(&mut self, write: &mut dyn FnMut(&[u8]) -> ControlFlow<()>) -> ControlFlow<()> {
        let flow = write(&self.text[..self.line]);
        self.text.copy_within(self.line..self.end, 0);
        (self.line, self.end) = (0, self.end - self.line);
        flow
    }

    pub fn rest(&self) -> &[u8] {
        &self.text[..self.end]
    }
}
