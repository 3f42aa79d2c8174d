//! What all walkers of a problem share.
//!
//! Invariant: every shape of route is a start, then steps to new vertices, and is an answer where it
//! stands on an *end* with an allowed number of vertices. A cycle's ends are next to its start. A
//! path's last vertex, if both are given, is never walked, and the ends are next to it. A path of which
//! only the last vertex is given is walked backwards.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::super::model::{Rules, Shape};
use super::walker::Walker;
use crate::search::run::{Reservation, Threshold};
use crate::search::tree::{Table, Walk};
use crate::search::{Run, Stop};

/// A subtree is counted outright if that takes no more steps than this.
const TAIL_STEPS: Threshold<u64> = Threshold { full: 400, miniature: 3 };

/// A key's set of vertices takes at most so many words: in a small graph, and in any.
pub(super) const KEY_WORDS: [usize; 2] = [16, 256];

/// A vertex's neighbours within one word of a set.
#[derive(Clone, Copy)]
pub(super) struct Block {
    pub word: u32,
    /// Those that a walker may step to, and those that it may come from.
    pub onward: u64,
    pub inward: u64,
}

pub(super) struct Course<'a> {
    pub rules: &'a Rules,
    /// Each vertex's blocks start at its place in `firsts`.
    blocks: Vec<Block>,
    firsts: Vec<u32>,
    pub starts: Range<u32>,
    /// The vertex that follows each walked route.
    pub last: Option<u32>,
    pub is_backward: bool,
    /// Whether the ends are only those that keep a route from being met again in reverse.
    pub is_one_way: bool,
    /// The vertices that are walked, the start among them.
    pub least: usize,
    pub most: usize,
    /// Whether a route must visit every vertex.
    pub is_spanning: bool,
    /// Twins, which have the same neighbours, have a stretch of a key's bits between them. This is
    /// where each vertex's stretch begins.
    pub key_bits: Vec<u32>,
    /// A subtree may be counted outright if it is no deeper than this.
    pub tail: usize,
    pub tail_steps: u64,
    _memory: Reservation,
}

impl<'a> Course<'a> {
    /// With `is_twice`, an undirected path with no given end is walked from both of its ends.
    pub fn new(rules: &'a Rules, is_twice: bool, run: &Run) -> Result<Self, Stop> {
        let Rules { graph, lengths, .. } = rules;
        let (from, to) = match rules.shape {
            Shape::Cycle => (rules.is_hamiltonian.then_some(0), None),
            Shape::Path { from, to } => (from, to),
        };
        let (is_backward, last) = (from.is_none() && to.is_some(), from.and(to));
        let runs = |vertex| graph.neighbours(vertex).chunk_by(|a, b| a / 64 == b / 64);
        let block_count = graph.vertices().map(|vertex| runs(vertex).count()).sum();
        let memory =
            run.reserve_for_problem(size_of::<Block>() * block_count + 96 * graph.len())?;
        let (mut blocks, mut firsts) = (Vec::with_capacity(block_count), vec![0]);
        for vertex in graph.vertices() {
            blocks.extend(runs(vertex).map(|near| {
                let mask = |is_leaving: bool| {
                    let is_arc = |&&other: &&u32| match is_leaving {
                        _ if !graph.is_directed() => true,
                        true => graph.has_arc(vertex, other),
                        false => graph.has_arc(other, vertex),
                    };
                    near.iter().filter(is_arc).fold(0, |mask, other| mask | 1 << (other % 64))
                };
                Block { word: near[0] / 64, onward: mask(!is_backward), inward: mask(is_backward) }
            }));
            firsts.push(blocks.len() as u32);
        }
        let starts = match from.or(to) {
            _ if lengths.is_empty() => 0..0,
            Some(start) => start..start + 1,
            None => graph.vertices(),
        };
        let is_open = usize::from(!rules.is_closed() && last.is_none());
        let tail_steps = TAIL_STEPS.at(run.scale());
        let ways = (graph.dart_count() as f64 / graph.len().max(1) as f64 - 1.0).max(1.5);
        let sizes = std::iter::successors(Some(2.0), |steps| Some(steps * ways));
        Ok(Self {
            rules,
            blocks,
            firsts,
            starts,
            last,
            is_backward,
            is_one_way: !graph.is_directed()
                && !is_twice
                && (rules.is_closed() || from.or(to).is_none()),
            least: lengths.start().saturating_add(is_open),
            most: lengths.end() + is_open,
            is_spanning: *lengths.start() >= rules.length_of(graph.len().max(1)),
            key_bits: key_bits(rules),
            tail: sizes.take_while(|&steps| steps <= tail_steps as f64).count(),
            tail_steps,
            _memory: memory,
        })
    }

    pub fn blocks(&self, vertex: u32) -> &[Block] {
        let vertex = vertex as usize;
        &self.blocks[self.firsts[vertex] as usize..self.firsts[vertex + 1] as usize]
    }

    /// Whether the ends differ from one start to another.
    pub fn has_moving_ends(&self) -> bool {
        self.is_one_way || self.rules.is_closed()
    }

    pub fn table(&self, run: &Run) -> Result<Table<Vec<u64>>, Stop> {
        let words = self.rules.graph.len().div_ceil(64).min(KEY_WORDS[1]);
        Table::new(32 + 8 * (words << u8::from(self.has_moving_ends())) as u64, true, run)
    }
}

fn key_bits(rules: &Rules) -> Vec<u32> {
    let graph = &rules.graph;
    if graph.is_directed() {
        return graph.vertices().collect();
    }
    // A vertex has twins that it is next to, or twins that it is not, and never both.
    let scatter = |vertex: u32| xxhash_rust::xxh3::xxh3_64(&vertex.to_le_bytes());
    let are_twins = |a, b| {
        let others = |of, but| graph.neighbours(of).iter().filter(move |&&other| other != but);
        others(a, b).eq(others(b, a))
    };
    let (mut seen, mut sizes) = (FxHashMap::<u64, u32>::default(), vec![0; graph.len()]);
    let eldest = Vec::from_iter(graph.vertices().map(|vertex| {
        let open = graph.neighbours(vertex).iter().fold(0, |hash, &other| hash ^ scatter(other));
        let alike = [open, !open ^ scatter(vertex)].map(|hash| *seen.entry(hash).or_insert(vertex));
        let is_twin =
            |&other: &u32| other != vertex && sizes[other as usize] > 0 && are_twins(vertex, other);
        let eldest = alike.into_iter().find(is_twin).unwrap_or(vertex);
        sizes[eldest as usize] += 1;
        eldest
    }));
    sizes.iter_mut().fold(0, |before, size| before + std::mem::replace(size, before));
    eldest.into_iter().map(|eldest| sizes[eldest as usize]).collect()
}

impl<'a> Walk for &'a Course<'a> {
    type Tree = Walker<'a>;
    type Choice = u32;
    type Numbering = ();

    fn tree(&self) -> Walker<'a> {
        Walker::new(self)
    }

    fn chosen(walker: &Walker<'a>) -> impl Iterator<Item = u32> {
        walker.answer()
    }

    fn tree_bytes(&self) -> u64 {
        (24 * self.rules.graph.len() as u64 + 128 * self.most as u64).saturating_sub(1 << 18)
    }
}
