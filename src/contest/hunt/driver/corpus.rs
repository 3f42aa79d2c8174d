//! The inputs met so far, sorted into classes by their length and the look of their answers.
//!
//! Parents for new inputs are drawn class by class. So if one input in a thousand has an answer other
//! than "impossible", half the new ones still descend from it.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_64;

use crate::contest::hunt::sample::{below, one_in, pick};
use crate::contest::hunt::trial::compare::number;
use crate::search::Random;

const MEMBERS: usize = 24;
const MAX_CLASSES: usize = 600;
/// Longer inputs are too slow to be parents.
const PARENT_BYTES: usize = 20_000;
const MAX_KEPT_BYTES: usize = 128 << 20;

#[derive(Clone)]
pub(super) struct Entry {
    pub input: Arc<str>,
    /// The first reference's.
    pub answer: Option<Arc<[u8]>>,
    /// Whether the validator has said so.
    pub is_valid: bool,
}

#[derive(Default)]
struct Class {
    met: u64,
    members: Vec<Arc<str>>,
}

#[derive(Default)]
pub(super) struct Corpus {
    /// By the look of the answer, then by the length of the input.
    classes: BTreeMap<u64, BTreeMap<u32, Class>>,
    /// For other programs to be tried on.
    kept: Vec<Entry>,
    kept_bytes: usize,
    /// Inputs that some program has failed.
    failing: Vec<Entry>,
    /// Valid inputs that this program has yet to be tried on, in any order; and those to go first.
    waiting: Vec<Entry>,
    urgent: Vec<Entry>,
    seen: FxHashSet<u64>,
}

/// The words of an answer, and of its numbers the signs and rough sizes.
fn look(answer: &[u8]) -> u64 {
    let words = || answer.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
    let size = |word: &[u8]| match number(word) {
        Some(value) if value.abs() < 5.0 && value.fract() == 0.0 => format!("{value}"),
        Some(value) => format!("{} {}", value < 0.0, (value.abs().log2() / 3.0).floor()),
        None if word.iter().all(u8::is_ascii_alphabetic) && word.len() <= 12 => {
            String::from_utf8_lossy(word).into()
        }
        None => String::new(),
    };
    let count = words().count();
    let shown: Vec<_> = words().take(if count <= 2 { 2 } else { 1 }).map(size).collect();
    xxh3_64(format!("{} {shown:?}", (count + 1).ilog2()).as_bytes())
}

impl Corpus {
    /// Whether the input has not been offered before.
    pub fn is_new(&mut self, input: &str) -> bool {
        self.seen.insert(xxh3_64(input.as_bytes()))
    }

    fn class(&mut self, input: &str, answer: &[u8]) -> &mut Class {
        let look = Some(look(answer))
            .filter(|look| self.classes.len() < MAX_CLASSES || self.classes.contains_key(look));
        self.classes
            .entry(look.unwrap_or(0))
            .or_default()
            .entry((input.len() / 8 + 1).pow(2).ilog2())
            .or_default()
    }

    /// Counts an input, and returns how many of its class have been met; 0 if it is too long for one.
    pub fn meet(&mut self, input: &str, answer: &[u8]) -> u64 {
        if input.len() > PARENT_BYTES {
            return 0;
        }
        let class = self.class(input, answer);
        class.met += 1;
        class.met
    }

    pub fn add_parent(&mut self, input: &Arc<str>, answer: &[u8], random: &mut Random) {
        let members = &mut self.class(input, answer).members;
        match members.len() {
            MEMBERS => members[below(MEMBERS, random)] = input.clone(),
            _ => members.push(input.clone()),
        }
    }

    /// Short ones more often: they run faster, and a change to them means more.
    pub fn parent(&self, random: &mut Random) -> Option<Arc<str>> {
        // A class stays empty if its inputs were not valid.
        (0..100).find_map(|_| {
            let lengths = self.classes.values().nth(below(self.classes.len(), random))?;
            // Where nothing long is valid by chance, inputs must grow a step at a time.
            let longest = lengths
                .iter()
                .rev()
                .find(|(_, class)| !class.members.is_empty())
                .filter(|&(&length, _)| length < 14 && one_in(4, random));
            let shorter = below(lengths.len(), random).min(below(lengths.len(), random));
            let (_, class) = longest.or(lengths.iter().nth(shorter))?;
            pick(&class.members, random).cloned()
        })
    }

    pub fn keep(&mut self, entry: Entry) {
        let bytes =
            100 + entry.input.len() + entry.answer.as_ref().map_or(0, |answer| answer.len());
        if self.kept_bytes + bytes <= MAX_KEPT_BYTES {
            self.kept_bytes += bytes;
            self.kept.push(entry);
        }
    }

    pub fn keep_failing(&mut self, input: &[u8]) {
        self.failing.push(Entry {
            input: String::from_utf8_lossy(input).into(),
            answer: None,
            is_valid: true,
        });
    }

    pub fn put_off(&mut self, input: Arc<str>) {
        self.waiting.push(Entry { input, answer: None, is_valid: true });
    }

    pub fn try_next(&mut self, input: Arc<str>) {
        if self.is_new(&input) {
            self.urgent.push(Entry { input, answer: None, is_valid: false });
        }
    }

    /// Makes all that was kept wait for another program.
    pub fn start_over(&mut self) {
        self.waiting.append(&mut self.kept);
        self.kept_bytes = 0;
        self.urgent.clone_from(&self.failing);
    }

    pub fn has_waiting(&self) -> bool {
        !self.waiting.is_empty() || !self.urgent.is_empty()
    }

    pub fn next_waiting(&mut self, random: &mut Random) -> Option<Entry> {
        self.urgent.pop().or_else(|| {
            let count = Some(self.waiting.len()).filter(|&count| count > 0)?;
            let [first, second] = [(); 2].map(|()| below(count, random));
            // The inputs that asked the validator a question are all much like the examples.
            let is_better = self.waiting[second].answer.is_some() || one_in(2, random);
            Some(self.waiting.swap_remove(if is_better { second } else { first }))
        })
    }
}
