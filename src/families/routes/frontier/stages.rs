//! What each level needs to know of the graph, as masks over the places of its frontier.
//!
//! The frontier is a list. A vertex that is taken gives its place to the neighbours that it brings in,
//! so that a planar graph's list runs along the cut, and paths do not cross.

use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

use crate::families::routes::model::{Rules, Shape};
use crate::graph::{Edge, Graph};
use crate::search::run::Reservation;
use crate::search::sort::SharedSort;
use crate::search::vector::Isa;
use crate::search::{Run, Stop};

pub(super) const APEX: u32 = u32::MAX;

/// The most places in a list.
const PLACES: usize = 63;

/// The vertices that a search for distances may visit. The rest are taken to be no nearer.
const HORIZON: usize = 600;

pub(super) struct Stages {
    pub all: Vec<Stage>,
    /// The longest list between two stages.
    pub width: usize,
    pub is_directed: bool,
    pub is_hamiltonian: bool,
    /// The first list.
    pub start: Vec<u32>,
    /// If some lengths are ruled out, those that are not.
    pub lengths: Option<RangeInclusive<u64>>,
    pub isa: Isa,
    _claim: Reservation,
}

pub(super) struct Stage {
    pub vertex: u32,
    /// First so many places are `opened` at `gap`. Then the vertex is at `place`, and leaves it.
    pub gap: u32,
    pub opened: u32,
    pub place: u32,
    /// The list after that, in whose places all the masks are.
    pub list: Vec<u32>,
    /// The later vertices with an arc to this one, and from it.
    pub tails: u64,
    pub heads: u64,
    pub apex: u64,
    /// Those that every route has.
    pub required: u64,
    /// Whether every route has a vertex that is not yet in the list.
    pub lacks_a_vertex: bool,
    /// The vertices that wait, which is also the most edges still to come.
    pub waiting: u64,
    pub watched: Vec<Watched>,
    /// If the length is limited: the fewest edges from each place to each, through vertices that wait.
    pub distances: Vec<[u8; 64]>,
}

/// A vertex of the list that this stage's choice may leave with too few edges to take.
pub(super) struct Watched {
    pub bit: u64,
    /// For arcs in and out: the neighbours in the list, and how many others wait.
    pub sides: [(u64, u32); 2],
}

impl Stage {
    /// A choice is the place, from 1, of a neighbour before the vertex, and of one after it.
    #[inline(always)]
    pub fn choice(tail: u64, head: u64) -> u32 {
        (64 - tail.leading_zeros()) | (64 - head.leading_zeros()) << 8
    }

    pub fn edges(&self, choice: u32) -> impl Iterator<Item = Edge> + use<> {
        let neighbour =
            |place: u32| Some(self.list[(place as usize).checked_sub(1)?]).filter(|&it| it != APEX);
        let tail = neighbour(choice & 255).map(|tail| [tail, self.vertex]);
        tail.into_iter().chain(neighbour(choice >> 8).map(|head| [self.vertex, head]))
    }
}

/// The graph as it is part of the way through.
struct Remainder<'a> {
    graph: &'a Graph,
    waits: Vec<bool>,
    /// Whether an arc leads from the apex to the others, and from them to it; and the one left out.
    apex_arcs: [bool; 2],
    fixed_end: Option<u32>,
}

impl Stages {
    /// `None` if a list would be too long.
    pub fn new(rules: &Rules, order: &[u32], run: &Run) -> Result<Option<Self>, Stop> {
        let graph = &rules.graph;
        let (start, apex_arcs, fixed_end) = match rules.shape {
            Shape::Cycle => (vec![], [false; 2], None),
            Shape::Path { from: None, to: None } => (vec![APEX], [true; 2], None),
            Shape::Path { from, to } => {
                let ends = [from, to].map(|end| end.unwrap_or(APEX));
                (ends.into(), [from.is_none(), to.is_none()], from.xor(to))
            }
        };
        let is_directed = graph.is_directed();
        let apex_arcs = if is_directed { apex_arcs } else { [apex_arcs.contains(&true); 2] };
        let mut rest = Remainder { graph, waits: vec![false; graph.len()], apex_arcs, fixed_end };
        order.iter().for_each(|&vertex| rest.waits[vertex as usize] = true);
        let (least, most) = (*rules.lengths.start(), *rules.lengths.end());
        let is_capped = most < rules.length_of(order.len().max(1));
        let shortest = *rules.shape.lengths_in(graph).start();
        let is_limited = !rules.is_hamiltonian && (is_capped || least > shortest);

        let mut claim = run.reserve_for_problem(order.len() * size_of::<Stage>())?;
        let (mut all, mut list) = (Vec::with_capacity(order.len()), start.clone());
        let mut bytes = order.len() * size_of::<Stage>();
        for (taken, &vertex) in order.iter().enumerate() {
            run.check()?;
            let Some((gap, opened)) = rest.open(&mut list, vertex) else { return Ok(None) };
            let place = list.iter().position(|&it| it == vertex).expect("it was just put there");
            list.remove(place);
            rest.waits[vertex as usize] = false;
            let mask = |keep: &dyn Fn(u32) -> bool| mask(&list, keep);
            let (apex, waiting) = (mask(&|it| it == APEX), order.len() - taken - 1);
            let stage = Stage {
                vertex,
                gap: gap as u32,
                opened: opened as u32,
                place: place as u32,
                tails: mask(&|it| rest.has_arc(it, vertex)),
                heads: mask(&|it| rest.has_arc(vertex, it)),
                apex,
                required: if rules.is_hamiltonian { mask(&|_| true) } else { apex },
                lacks_a_vertex: rules.is_hamiltonian
                    && waiting + apex.count_ones() as usize > list.len(),
                waiting: waiting as u64,
                watched: rest.watched(&list, vertex, waiting),
                distances: if is_limited && is_capped {
                    rest.table(&list, most)
                } else {
                    Vec::new()
                },
                list: list.clone(),
            };
            bytes +=
                4 * list.len() + 48 * stage.watched.capacity() + 64 * stage.distances.capacity();
            claim.grow_for_problem(bytes)?;
            all.push(stage);
        }
        let width = all.iter().map(|stage| stage.list.len()).max().unwrap_or(0).max(start.len());
        let lengths = is_limited.then_some(least as u64..=most as u64);
        let is_hamiltonian = rules.is_hamiltonian;
        Ok(Some(Self {
            all,
            width,
            is_directed,
            is_hamiltonian,
            start,
            lengths,
            isa: Isa::fastest(),
            _claim: claim,
        }))
    }
}

fn mask(list: &[u32], keep: &dyn Fn(u32) -> bool) -> u64 {
    list.iter().rev().fold(0, |mask, &vertex| mask << 1 | u64::from(keep(vertex)))
}

impl Remainder<'_> {
    fn has_arc(&self, tail: u32, head: u32) -> bool {
        match (tail, head) {
            (APEX, APEX) => false,
            (APEX, other) => self.apex_arcs[0] && Some(other) != self.fixed_end,
            (other, APEX) => self.apex_arcs[1] && Some(other) != self.fixed_end,
            _ => self.graph.has_arc(tail, head),
        }
    }

    fn neighbours(&self, vertex: u32) -> impl Iterator<Item = u32> {
        self.graph.neighbours(vertex).iter().copied().filter(|&next| self.waits[next as usize])
    }

    /// Puts `vertex` and its neighbours in the list. Returns where the new ones are, and how many.
    fn open(&self, list: &mut Vec<u32>, vertex: u32) -> Option<(usize, usize)> {
        let mut new =
            Vec::from_iter(self.neighbours(vertex).filter(|it| !list.contains(it)).take(PLACES));
        let place = list.iter().position(|&it| it == vertex);
        let beside = || list.iter().position(|&it| it != APEX && self.graph.has_edge(it, vertex));
        let gap = place.or_else(beside).map_or(list.len(), |place| place + 1);
        if new.len() > 1 {
            let before = gap - usize::from(place.is_some());
            let [left, right] = [list[..before].last(), list[gap..].first()].map(|side| {
                side.filter(|&&it| it != APEX).map(|&it| self.around(it, vertex, &new, usize::MAX))
            });
            let distance = |side: &Option<Distances>, it| {
                side.as_ref().map_or(0, |side| i64::from(side.to(it)))
            };
            new.shared_sort_by_key(|&it| distance(&left, it) - distance(&right, it));
        }
        new.extend(place.is_none().then_some(vertex));
        let opened = new.len();
        list.splice(gap..gap, new);
        (list.len() <= PLACES).then_some((gap, opened))
    }

    fn watched(&self, list: &[u32], vertex: u32, waiting: usize) -> Vec<Watched> {
        let changed = mask(list, &|it| self.has_arc(it, vertex) || self.has_arc(vertex, it));
        let watch = |(place, &own): (usize, &u32)| {
            let sides = [false, true].map(|is_out| {
                let has_arc = |other| {
                    if is_out { self.has_arc(own, other) } else { self.has_arc(other, own) }
                };
                let others = match own {
                    APEX => waiting + 1 - list.len(),
                    _ => self
                        .neighbours(own)
                        .filter(|it| !list.contains(it) && has_arc(*it))
                        .take(2)
                        .count(),
                };
                (mask(list, &has_arc), others.min(2) as u32)
            });
            let enough = if self.graph.is_directed() { 1 } else { 2 };
            let is_at_risk = |&(inside, others): &(u64, u32)| {
                others < enough && (inside | 1 << place) & changed != 0
            };
            sides.iter().any(is_at_risk).then_some(Watched { bit: 1 << place, sides })
        };
        list.iter().enumerate().filter_map(watch).collect()
    }

    /// None is more than the true distance. A vertex is not near itself, and the apex is near none.
    fn table(&self, list: &[u32], longest: usize) -> Vec<[u8; 64]> {
        let mut table = vec![[u8::MAX; 64]; list.len()];
        for (row, &from) in table.iter_mut().zip(list).filter(|(_, from)| **from != APEX) {
            let around = self.around(from, APEX, list, longest);
            let others = row.iter_mut().zip(list).filter(|(_, to)| **to != from);
            others.for_each(|(distance, &to)| *distance = around.to(to).min(255) as u8);
        }
        table
    }

    /// Searches from `source`, and not through `shunned`, until it has met the `wanted` or gone `far`.
    fn around(&self, source: u32, shunned: u32, wanted: &[u32], far: usize) -> Distances {
        let (mut known, mut ring) = (FxHashMap::from_iter([(source, 0)]), vec![source]);
        for distance in 1.. {
            let is_done = wanted.iter().all(|it| *it == APEX || known.contains_key(it));
            if is_done || known.len() > HORIZON || distance as usize > far || ring.is_empty() {
                return Distances {
                    known,
                    beyond: if ring.is_empty() { u32::MAX } else { distance },
                };
            }
            let outer = ring.iter().flat_map(|&it| self.neighbours(it));
            let is_new = |&it: &u32| {
                it != shunned && !known.contains_key(&it) && known.insert(it, distance).is_none()
            };
            ring = outer.filter(is_new).collect();
        }
        unreachable!("a search ends within its horizon")
    }
}

struct Distances {
    known: FxHashMap<u32, u32>,
    /// The others are at least this far.
    beyond: u32,
}

impl Distances {
    fn to(&self, vertex: u32) -> u32 {
        self.known.get(&vertex).copied().unwrap_or(self.beyond)
    }
}
