//! Simpler versions of an input, boldest first. Not all are valid, nor all shorter.

use super::fill::Filler;
use super::style::Style;
use super::{Shape, SlotId, Tree, column, values};
use crate::contest::hunt::shrink::{halvings, places};
use crate::search::Random;

/// Past this many values, only lengths and whole slots are changed.
const MANY: usize = 400;

#[derive(Clone, Copy)]
enum Edit {
    /// Lowers the length that is this value, and takes rows away from `place` on.
    Cut {
        value: usize,
        by: i64,
        place: usize,
    },
    Reset(SlotId),
    /// Gives the values of a slot, or of all, small ones in the same order.
    Compress(Option<SlotId>),
    Halve,
    Set {
        value: usize,
        to: i64,
    },
}

type Candidate<'a> = Box<dyn FnOnce() -> Option<String> + Send + 'a>;

/// Each is made only when it is called for.
pub(in crate::contest::hunt) fn simpler_texts<'a>(
    shape: Option<&'a Shape>,
    text: &'a str,
) -> Vec<Candidate<'a>> {
    let Some((shape, mut tree)) = shape.and_then(|shape| Some((shape, shape.read(text)?))) else {
        return shorter_texts(text);
    };
    let edits = shape.edits(&mut tree);
    let tree = std::sync::Arc::new(tree);
    let candidate = |edit| -> Candidate {
        let tree = tree.clone();
        Box::new(move || shape.edited(Tree::clone(&tree), edit))
    };
    edits.into_iter().map(candidate).collect()
}

/// With no shape to go by: fewer lines, words or letters.
fn shorter_texts(text: &str) -> Vec<Candidate<'_>> {
    let mut all = Vec::<Candidate>::new();
    for ends_part in [|c| c == '\n', |c| c == ' ', |_| true] as [fn(char) -> bool; 3] {
        let ends =
            text.char_indices().filter(|&(_, c)| ends_part(c)).map(|(at, c)| at + c.len_utf8());
        let starts: Vec<_> = [0].into_iter().chain(ends).collect();
        for length in halvings(starts.len() as u64 - 1).map(|length| length as usize) {
            for at in places(starts.len() - 1, length) {
                let (from, to) = (starts[at], starts[at + length]);
                let rest = move || {
                    Some([&text[..from], &text[to..]].concat()).filter(|rest| rest.ends_with('\n'))
                };
                all.push(Box::new(rest));
            }
        }
    }
    all
}

impl Shape {
    fn simplest(&self, slot: SlotId) -> i64 {
        let own = &self.slots[slot];
        own.symbols
            .iter()
            .copied()
            .find(|&symbol| symbol != i64::from(b' ') || own.kind == super::Kind::Word)
            .unwrap_or(own.span.clamp(0))
    }

    fn edits(&self, tree: &mut Tree) -> Vec<Edit> {
        let all: Vec<(SlotId, i64)> =
            values(tree).into_iter().map(|(slot, value)| (slot, value.unwrap_or(0))).collect();
        let mut edits = Vec::new();
        let lengths = all.iter().enumerate().filter(|(_, (slot, _))| self.is_length(*slot));
        for (value, &(slot, length)) in
            lengths.take(MANY / 8).filter(|(_, (_, length))| *length > 0)
        {
            for by in halvings((length - self.slots[slot].span.low.clamp(0, length)) as u64) {
                let starts = places(length as usize, by as usize).into_iter().rev();
                edits.extend(starts.map(|place| Edit::Cut { value, by: by as i64, place }));
            }
        }
        let plain = || (0..self.slots.len()).filter(|&slot| !self.is_length(slot));
        edits.extend(plain().map(Edit::Reset));
        edits.extend([Edit::Compress(None), Edit::Halve]);
        edits.extend(plain().map(|slot| Edit::Compress(Some(slot))));
        for (value, &(slot, old)) in all.iter().enumerate().filter(|_| all.len() <= MANY) {
            let (simplest, kind) = (self.simplest(slot), self.slots[slot].kind);
            if kind.is_symbol() {
                edits.push(Edit::Set { value, to: simplest });
            } else if !self.is_length(slot) {
                // A few digits at a time: shorter, rounder, then less by one in some place.
                let tens =
                    || (0..19).rev().map(|power| 10i64.pow(power)).filter(|&ten| ten <= old.abs());
                let shorter = tens().map(|ten| old / ten);
                let nearer = tens().flat_map(|ten| [old - old % ten, old - old.signum() * ten]);
                let targets = [simplest, simplest + kind.unit()]
                    .into_iter()
                    .chain(shorter)
                    .chain([old / 2])
                    .chain(nearer);
                edits.extend(targets.filter(|&to| to != old).map(|to| Edit::Set { value, to }));
            }
        }
        edits
    }

    fn edited(&self, mut tree: Tree, edit: Edit) -> Option<String> {
        let mut start = usize::MAX;
        match edit {
            Edit::Cut { value, by, place } => {
                let mut all = values(&mut tree);
                let length = all[value].0;
                *all[value].1 = all[value].1.map(|old| old - by);
                // Numbers that point at rows follow them.
                let points: Vec<_> = (0..self.slots.len())
                    .map(|slot| self.is_quantity(slot) && self.ceilings(slot).contains(&length))
                    .collect();
                for (slot, pointer) in
                    all.into_iter().skip(value + 1).take_while(|(slot, _)| *slot != length)
                {
                    let first = self.slots[slot].span.low.clamp(0, 1) + place as i64;
                    *pointer = pointer.map(|old| {
                        if points[slot] { old - (old - first).clamp(0, by) } else { old }
                    });
                }
                start = place;
            }
            Edit::Reset(slot) => column(&mut tree, slot)
                .into_iter()
                .for_each(|value| *value = Some(self.simplest(slot))),
            Edit::Compress(only) => {
                let mut all = values(&mut tree);
                all.retain(|(slot, _)| {
                    self.is_quantity(*slot) && only.is_none_or(|only| only == *slot)
                });
                let mut sizes: Vec<_> =
                    all.iter().filter_map(|(_, value)| value.map(i64::abs)).chain([0]).collect();
                sizes.sort_unstable();
                sizes.dedup();
                for (slot, value) in all {
                    let rank = |old: i64| {
                        old.signum() * sizes.partition_point(|&size| size < old.abs()) as i64
                    };
                    *value = value.map(|old| {
                        self.slots[slot]
                            .span
                            .clamp(rank(old).saturating_mul(self.slots[slot].kind.unit()))
                    });
                }
            }
            Edit::Halve => {
                for (slot, value) in
                    values(&mut tree).into_iter().filter(|(slot, _)| self.is_quantity(*slot))
                {
                    *value = value.map(|old| self.slots[slot].span.clamp(old / 2));
                }
            }
            Edit::Set { value, to } => *values(&mut tree)[value].1 = Some(to),
        }
        // A graph that no longer fits would be drawn anew, and be another input altogether.
        let rules = self.rules_where(|rule| rule.graph().is_none());
        let random = &mut Random::new(0);
        let mut filler = Filler::new(self, &rules, Style::plain(random));
        filler.place = start;
        Some(self.write(&filler.fill(tree)?))
    }
}
