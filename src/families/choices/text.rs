//! An answer's text: its numbers or their names, separated by spaces.

use crate::text::push_decimal;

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

    pub fn of(&self, numbers: &[usize]) -> Vec<String> {
        numbers.iter().enumerate().map(|(position, &number)| self.name(position, number)).collect()
    }

    pub fn write_line(&self, numbers: &[usize], out: &mut Vec<u8>) {
        for (position, &number) in numbers.iter().enumerate() {
            self.push(out, position, number);
        }
        out.truncate(out.len() - usize::from(!numbers.is_empty()));
        out.push(b'\n');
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

/// Writes many answers' text, spelling out only what each does not share with the one before.
///
/// Invariant: `head` holds the first `held` names of the last answer, and name `i` starts at
/// `offsets[i]`. Both buffers have room to spare for copies of a fixed size, which need no call.
pub(super) struct Lines<'a> {
    speller: Speller<'a>,
    head: Vec<u8>,
    held: usize,
    offsets: Vec<usize>,
    text: Vec<u8>,
    end: usize,
}

const STRIDE: usize = 64;

impl<'a> Lines<'a> {
    /// For answers of at most `longest` numbers.
    pub fn new(names: &'a Names, longest: usize) -> Self {
        let (speller, offsets) = (Speller::new(names), vec![0; longest + 1]);
        Self { speller, head: vec![0; STRIDE], held: 0, offsets, text: Vec::new(), end: 0 }
    }

    /// Adds an answer whose first `kept` numbers are the last one's.
    #[inline(always)]
    pub fn push(&mut self, numbers: &[usize], kept: usize) {
        let (start, last) = (self.end, numbers.len().saturating_sub(1));
        let mut position = kept.min(self.held);
        let mut length = self.offsets[position];
        while position < last {
            length += self.speller.write(&mut self.head, length, position, numbers[position]);
            position += 1;
            self.offsets[position] = length;
        }
        self.held = last;
        make_room(&mut self.text, start + length + STRIDE);
        if length <= STRIDE {
            self.text[start..start + STRIDE].copy_from_slice(&self.head[..STRIDE]);
        } else {
            self.text[start..start + length].copy_from_slice(&self.head[..length]);
        }
        let mut end = start + length;
        end += match numbers.last() {
            Some(&number) => self.speller.write(&mut self.text, end, last, number),
            None => 1,
        };
        self.text[end - 1] = b'\n';
        self.end = end;
    }

    #[inline]
    pub fn is_full(&self) -> bool {
        self.end >= 60_000
    }

    pub fn is_empty(&self) -> bool {
        self.end == 0
    }

    /// The text added since the last call.
    pub fn take(&mut self) -> &[u8] {
        &self.text[..std::mem::take(&mut self.end)]
    }
}

#[inline(always)]
fn make_room(buffer: &mut Vec<u8>, end: usize) {
    if end > buffer.len() {
        buffer.resize(2 * end, 0);
    }
}

struct Speller<'a> {
    names: &'a Names,
    /// For the first numbers, a name with its space, and that length in the last byte.
    short: Vec<[u8; 16]>,
    scratch: Vec<u8>,
}

impl<'a> Speller<'a> {
    fn new(names: &'a Names) -> Self {
        let tabulated = match &names.0[..] {
            [] => 10_000,
            [first, rest @ ..] if rest.iter().all(|other| other == first) => first.len(),
            _ => 0,
        };
        let mut scratch = Vec::new();
        let entry = |number| {
            scratch.clear();
            names.push(&mut scratch, 0, number);
            let mut entry = [scratch.len() as u8; 16];
            entry[..15].get_mut(..scratch.len())?.copy_from_slice(&scratch);
            Some(entry)
        };
        Self { names, short: (0..tabulated).map_while(entry).collect(), scratch }
    }

    /// Writes a name and a space at `at`, and returns their length.
    #[inline(always)]
    fn write(&mut self, buffer: &mut Vec<u8>, at: usize, position: usize, number: usize) -> usize {
        let Some(short) = self.short.get(number) else {
            return self.write_long(buffer, at, position, number);
        };
        make_room(buffer, at + 16);
        buffer[at..at + 16].copy_from_slice(short);
        usize::from(short[15])
    }

    fn write_long(
        &mut self,
        buffer: &mut Vec<u8>,
        at: usize,
        position: usize,
        number: usize,
    ) -> usize {
        self.scratch.clear();
        self.names.push(&mut self.scratch, position, number);
        make_room(buffer, at + self.scratch.len());
        buffer[at..at + self.scratch.len()].copy_from_slice(&self.scratch);
        self.scratch.len()
    }
}
