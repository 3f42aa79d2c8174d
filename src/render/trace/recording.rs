//! The nodes of a page, as the columns that `page/model.js` reads.
//!
//! Invariant: nodes are in the order of the search, so their depths give the tree. A picture is an
//! SVG document cut into fragments, and is stored as the edits that make it from its parent's.

use rustc_hash::FxHashMap;

use super::repeats::{Repeats, Search};
use super::siblings::Siblings;
use crate::render::pictures::{self, Notes};
use crate::search::{Cell, Move, Picture, Run, Stop, Tour};

/// The bytes of SVG drawn, and of distinct text kept, after which a trace is cut short, so that a
/// huge board still ends in seconds.
const MAX_DRAWN: usize = 600 << 20;
const MAX_KEPT: usize = 32 << 20;

/// What each part of a picture takes while it is drawn and cut up.
const DRAWING_BYTES: usize = 512;

/// The bits of a node's flags.
const ANSWER: u8 = 1;
const DEAD_END: u8 = 2;
/// Some of its branches were not recorded.
const UNFINISHED: u8 = 4;

#[derive(Default)]
pub(super) struct Recording {
    texts: Texts,
    /// How many levels each node lies above a child of the node before it.
    climbs: Vec<usize>,
    flags: Vec<u8>,
    /// The text of each node's choice, then of its reason if it is a dead end.
    words: Vec<usize>,
    /// For each node: `n > 0, start` copies n of the parent's fragments; `-n` adds text n - 1; 0 ends.
    edits: Vec<isize>,
    /// Each node that repeats an earlier one, with that one.
    repeats: Vec<[usize; 2]>,
    /// Where each text was last seen in a parent's picture. It may be stale.
    positions: Vec<usize>,
}

#[derive(Default)]
struct Texts {
    numbers: FxHashMap<Box<str>, usize>,
    bytes: usize,
}

/// A node on the path.
struct Open {
    node: usize,
    untried: usize,
    fragments: Vec<usize>,
    /// Whether each cell of its picture is empty.
    is_empty: Vec<bool>,
}

impl Open {
    fn bytes(&self) -> usize {
        size_of_val(&self.fragments[..]) + self.is_empty.len() + 256
    }
}

pub(super) fn record(tour: &mut Tour, search: Search, run: &Run) -> Result<Recording, Stop> {
    let (mut recording, mut path) = (Recording::default(), Vec::<Open>::new());
    let (mut claim, mut climb, mut drawn, mut on_path) = (run.reserve(0)?, 0, 0, 0);
    let (mut siblings, mut repeats) = (Siblings::default(), Repeats::new(search));
    while let Some(step) = tour.step()? {
        let Move::Enter { branches, is_answer } = step else {
            on_path -= path.pop().map_or(0, |open| open.bytes());
            siblings.leave();
            repeats.leave(tour);
            climb += 1;
            continue;
        };
        let choice = siblings.enter(tour);
        let first = repeats.enter(tour, branches, is_answer);
        recording.repeats.extend(first.map(|first| [recording.flags.len(), first]));
        let reason = (branches == 0 && !is_answer).then(|| tour.tree.dead_end());
        let stuck = if reason.is_some() { tour.tree.stuck() } else { Vec::new() };
        recording.climbs.push(std::mem::take(&mut climb));
        recording.flags.push(u8::from(is_answer) * ANSWER + u8::from(reason.is_some()) * DEAD_END);
        for text in std::iter::once(choice).chain(reason) {
            recording.words.push(recording.texts.number(&text));
        }

        let picture = tour.tree.full_picture();
        let is_empty: Vec<bool> = match &picture {
            Picture::Grid(grid) => grid.cells.iter().map(|cell| *cell == Cell::Empty).collect(),
            _ => Vec::new(),
        };
        let cells =
            path.last().into_iter().flat_map(|parent| parent.is_empty.iter().zip(&is_empty));
        let last =
            cells.enumerate().filter(|(_, (was, is))| **was && !**is).map(|(at, _)| at).collect();
        let _drawing = run.reserve_for_problem(DRAWING_BYTES * pictures::parts(&picture))?;
        let svg = match picture {
            Picture::Text(text) if text.is_empty() => String::new(),
            picture if !pictures::is_drawable(&picture) => {
                return Err(Stop::Limit("the picture is too large for a page".into()));
            }
            picture => pictures::svg_with_notes(&picture, &Notes { last, stuck }),
        };
        let fragments: Vec<usize> =
            fragments(&svg).map(|text| recording.texts.number(text)).collect();
        recording.add_edits(path.last().map_or(&[], |parent| &parent.fragments), &fragments);
        if let Some(parent) = path.last_mut() {
            parent.untried -= 1;
        }
        let untried = if search == Search::Merged && first.is_some() { 0 } else { branches };
        let open = Open { node: recording.flags.len() - 1, untried, fragments, is_empty };
        on_path += open.bytes();
        path.push(open);

        claim.resize((recording.bytes() + repeats.bytes() + on_path) as u64)?;
        drawn += svg.len();
        if drawn > MAX_DRAWN || recording.texts.bytes > MAX_KEPT {
            run.meter().remark("the pictures are too large to draw any more nodes");
            tour.cut_short();
        }
    }
    for open in path.iter().filter(|open| open.untried > 0) {
        recording.flags[open.node] |= UNFINISHED;
    }
    Ok(recording)
}

/// An element a fragment, but a path is also cut at each move, since a graph's edges are one path.
fn fragments(svg: &str) -> impl Iterator<Item = &str> {
    svg.split_inclusive('\n').flat_map(|line| {
        let is_path = line.starts_with("<path");
        line.split_inclusive(if is_path { 'M' } else { '\n' })
    })
}

impl Recording {
    fn add_edits(&mut self, parent: &[usize], child: &[usize]) {
        self.positions.resize(self.texts.numbers.len(), 0);
        for (at, &fragment) in parent.iter().enumerate().rev() {
            self.positions[fragment] = at;
        }
        let mut rest = child;
        while let Some(&fragment) = rest.first() {
            let start = self.positions[fragment];
            let same = parent.iter().skip(start).zip(rest).take_while(|(a, b)| a == b).count();
            match same {
                0 => self.edits.push(-1 - fragment as isize),
                _ => self.edits.extend([same as isize, start as isize]),
            }
            rest = &rest[same.max(1)..];
        }
        self.edits.push(0);
    }

    /// About the most memory it takes, as itself and then as text.
    fn bytes(&self) -> usize {
        let numbers =
            self.climbs.len() + self.words.len() + self.edits.len() + 2 * self.repeats.len();
        32 * numbers + 96 * self.texts.numbers.len() + 4 * self.texts.bytes
    }

    pub fn json(&self) -> Vec<u8> {
        let mut texts = vec![""; self.texts.numbers.len()];
        self.texts.numbers.iter().for_each(|(text, &number)| texts[number] = text);
        serde_json::to_vec(&(
            texts,
            &self.climbs,
            &self.flags,
            &self.words,
            &self.edits,
            &self.repeats,
        ))
        .expect("strings and integers are always valid JSON")
    }
}

impl Texts {
    fn number(&mut self, text: &str) -> usize {
        if let Some(&number) = self.numbers.get(text) {
            return number;
        }
        self.bytes += text.len();
        self.numbers.insert(text.into(), self.numbers.len());
        self.numbers.len() - 1
    }
}
