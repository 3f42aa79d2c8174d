//! The choices of one vertex, for all the states that have one high part.

use super::links::{self, MAX_ENDS};
use super::stages::{Stage, Stages};
use crate::search::frontier::{Decisions, FORGET, KEEP};
use crate::search::{Stop, ones};

/// In the last word of a high part: the route is whole, and takes no more edges.
const WHOLE: u64 = 1 << 63;

/// The high part of a state. A vertex in neither mask is free, in one an end, and in both full.
#[derive(Clone, Copy, Default)]
pub(super) struct Degrees {
    /// Those with an edge, or in a directed graph an arc in.
    first: u64,
    /// Those with two edges, or an arc out.
    second: u64,
    length: u64,
}

impl Degrees {
    #[inline(always)]
    pub fn ends(self) -> u64 {
        self.first ^ self.second
    }

    #[inline(always)]
    fn full(self) -> u64 {
        self.first & self.second
    }
}

/// What all the choices of one block share.
struct Turn<'a> {
    stages: &'a Stages,
    stage: &'a Stage,
    /// Without the vertex.
    degrees: Degrees,
    /// The rank of the vertex, if it is an end.
    rank: Option<u32>,
    decisions: &'a mut Decisions,
    has_too_many_ends: bool,
}

impl Stages {
    /// The words of a high part. One is enough if it leaves room for a length.
    #[inline(always)]
    fn words(&self) -> usize {
        let length_bits =
            self.lengths.as_ref().map_or(0, |lengths| 64 - lengths.end().leading_zeros());
        if 2 * self.width + length_bits as usize <= 63 { 1 } else { 3 }
    }

    #[inline(always)]
    pub fn unpack(&self, high: &[u64]) -> Degrees {
        if let [first, second, length] = *high {
            return Degrees { first, second, length };
        }
        let mask = (1 << self.width) - 1;
        Degrees {
            first: high[0] & mask,
            second: high[0] >> self.width & mask,
            length: high[0] >> (2 * self.width),
        }
    }

    /// Gives `take` the words of a high part.
    #[inline(always)]
    fn pack<T>(&self, words: usize, degrees: Degrees, take: impl FnOnce(&[u64]) -> T) -> T {
        let Degrees { first, second, length } = degrees;
        match words {
            1 => take(&[first | second << self.width | length << (2 * self.width)]),
            _ => take(&[first, second, length]),
        }
    }

    pub fn start(&self) -> (Vec<u64>, u64) {
        // A path is closed by an arc from its last vertex to its first.
        let (first, second, links) = match (self.start.len(), self.is_directed) {
            (2, false) => (0b11, 0, links::ONE_PAIR),
            (2, true) => (0b01, 0b10, links::ONE_PAIR),
            _ => (0, 0, links::NONE),
        };
        (self.pack(self.words(), Degrees { first, second, length: 0 }, <[u64]>::to_vec), links)
    }

    /// The degrees of the vertices at `level` that get no edge for longest, if there are so many.
    pub fn cut(&self, level: usize, vertices: u32) -> Option<(Vec<u64>, usize)> {
        let list = &self.all.get(level.checked_sub(1)?)?.list;
        let (mut left, mut cut) = ((1u64 << list.len()) - 1, None);
        for (until, stage) in (level + 1..).zip(&self.all[level..]) {
            let touched = ones(stage.tails | stage.heads).map(|place| stage.list[place as usize]);
            for vertex in touched.chain([stage.vertex]) {
                left &= !list.iter().position(|&it| it == vertex).map_or(0, |place| 1 << place);
            }
            if left.count_ones() < vertices {
                break;
            }
            cut = Some((Degrees { first: left, second: left, length: 0 }, until));
        }
        cut.map(|(mask, until)| (self.pack(self.words(), mask, <[u64]>::to_vec), until))
    }

    pub fn decide(
        &self,
        level: usize,
        high: &[u64],
        decisions: &mut Decisions,
    ) -> Result<(), Stop> {
        if high[high.len() - 1] == WHOLE {
            decisions.push(0, high, KEEP);
            return Ok(());
        }
        let Some(stage) = self.all.get(level) else { return Ok(()) };
        let has_too_many_ends = self.isa.run(
            #[inline(always)]
            || match (high.len(), self.is_directed || self.lengths.is_some()) {
                (1, false) => self.choose::<true>(stage, high, decisions),
                _ => self.choose::<false>(stage, high, decisions),
            },
        );
        if has_too_many_ends {
            return Err(Stop::Limit(format!(
                "a frontier is past the limit of {MAX_ENDS} ends of paths"
            )));
        }
        Ok(())
    }

    /// With `PLAIN`, a high part is one word, the graph is undirected, and any length will do.
    #[inline(always)]
    fn choose<const PLAIN: bool>(
        &self,
        stage: &Stage,
        high: &[u64],
        decisions: &mut Decisions,
    ) -> bool {
        let Degrees { first, second, length } = self.unpack(high);
        let (below_gap, below) = ((1 << stage.gap) - 1, (1u64 << stage.place) - 1);
        let [first, second] =
            [first, second].map(|it| it & below_gap | (it & !below_gap) << stage.opened);
        let [has_first, has_second] = [first, second].map(|it| it >> stage.place & 1 == 1);
        let rank = (has_first != has_second).then(|| ((first ^ second) & below).count_ones());
        let [first, second] = [first, second].map(|it| it & below | it >> 1 & !below);
        let degrees = Degrees { first, second, length };
        let mut turn =
            Turn { stages: self, stage, degrees, rank, decisions, has_too_many_ends: false };
        let is_directed = !PLAIN && self.is_directed;
        let heads = stage.heads & !if is_directed { first } else { second };
        let tails = stage.tails & !second;
        if has_first == has_second && (has_first || !self.is_hamiltonian) {
            turn.take::<PLAIN>(0, 0);
        }
        if has_first != has_second {
            for neighbour in bits(if has_first { heads } else { tails }) {
                let (tail, head) = if has_first { (0, neighbour) } else { (neighbour, 0) };
                turn.take::<PLAIN>(tail, head);
            }
        } else if !has_first {
            for tail in bits(tails) {
                // A cycle of two arcs is one too, but not through the apex.
                let others = if is_directed { !(tail & stage.apex) } else { !(tail | (tail - 1)) };
                for head in bits(heads & others) {
                    turn.take::<PLAIN>(tail, head);
                }
            }
        }
        turn.has_too_many_ends
    }
}

#[inline(always)]
fn bits(mask: u64) -> impl Iterator<Item = u64> {
    ones(mask).map(|place| 1 << place)
}

impl Turn<'_> {
    /// Joins the vertex to the neighbours at these two bits, either of which may be missing.
    #[inline(always)]
    fn take<const PLAIN: bool>(&mut self, tail: u64, head: u64) {
        let Self { stages, stage, degrees: old, rank, .. } = *self;
        let (both, is_directed) = (tail | head, !PLAIN && stages.is_directed);
        let mut new = match is_directed {
            true => Degrees { first: old.first | head, second: old.second | tail, ..old },
            false => {
                Degrees { first: old.first | both, second: old.second | old.first & both, ..old }
            }
        };
        let (ends, choice) = (new.ends(), Stage::choice(tail, head));
        let (words, lengths) =
            if PLAIN { (1, None) } else { (stages.words(), stages.lengths.as_ref()) };
        if lengths.is_some() {
            new.length += u64::from(tail & !stage.apex != 0) + u64::from(head & !stage.apex != 0);
        }
        if both != 0 && ends == 0 {
            let is_complete = stage.required & !new.full() == 0 && !stage.lacks_a_vertex;
            if is_complete && lengths.is_none_or(|lengths| lengths.contains(&new.length)) {
                self.decisions.push(choice, &[0, 0, WHOLE][3 - words..], FORGET);
            }
            return;
        }
        if (tail == head && both != 0) || !stage.settle(&mut new, is_directed) {
            return;
        }
        if let Some(lengths) = lengths {
            let (&least, &most) = (lengths.start(), lengths.end());
            if new.length + stage.waiting < least || new.length + stage.fewest_more(new) > most {
                return;
            }
            // Lengths that no later choice can take out of range are all alike.
            if new.length >= least {
                new.length = new.length.max(most.saturating_sub(stage.waiting));
            }
        }
        let before = old.ends().count_ones() + u32::from(rank.is_some());
        let old_rank = |bit: u64| {
            let is_after_the_vertex = rank.is_some() && bit >> stage.place != 0;
            (old.ends() & (bit - 1)).count_ones() + u32::from(is_after_the_vertex)
        };
        let new_rank = |bit: u64| (ends & (bit - 1)).count_ones();
        let (joined, begun) = (both & old.ends(), both & !old.ends());
        let change = match rank {
            _ if both == 0 => KEEP,
            Some(rank) if joined == 0 => links::extend(before, rank, new_rank(begun)),
            Some(rank) => links::join(before, rank, old_rank(joined)),
            None if begun == 0 => links::join(before, old_rank(tail), old_rank(head)),
            None if joined != 0 => links::extend(before, old_rank(joined), new_rank(begun)),
            None => {
                self.has_too_many_ends |= before == MAX_ENDS;
                links::begin(before, new_rank(tail), new_rank(head))
            }
        };
        stages.pack(
            words,
            new,
            #[inline(always)]
            |high| self.decisions.push(choice, high, change),
        );
    }
}

impl Stage {
    /// Whether every end can still go on. A free vertex that no route can pass any more is made full.
    #[inline(always)]
    fn settle(&self, degrees: &mut Degrees, is_directed: bool) -> bool {
        let (mut stuck, mut impassable) = (0, 0);
        let Degrees { first, second, .. } = *degrees;
        for watched in &self.watched {
            let [(tails, more_tails), (heads, more_heads)] = watched.sides;
            let open_tails = (tails & !second).count_ones() + more_tails;
            let (is_stuck, is_impassable) = if is_directed {
                let (no_tail, no_head) = (open_tails == 0, heads & !first == 0 && more_heads == 0);
                (if first & watched.bit == 0 { no_tail } else { no_head }, no_tail || no_head)
            } else {
                (open_tails == 0, open_tails < 2)
            };
            stuck |= if is_stuck { watched.bit } else { 0 };
            impassable |= if is_impassable { watched.bit } else { 0 };
        }
        impassable &= !(first | second);
        (degrees.first, degrees.second) = (first | impassable, second | impassable);
        stuck & (first ^ second) == 0 && impassable & self.required == 0
    }

    /// A bound on the edges still to come. Each end is at least as far from its partner as from the nearest
    /// other end, unless it stops where it is.
    #[inline(always)]
    fn fewest_more(&self, degrees: Degrees) -> u64 {
        let ends = if self.distances.is_empty() { 0 } else { degrees.ends() & !self.apex };
        let (mut nearest, mut total, mut furthest) = ([u8::MAX; 64], 0, [0; 2]);
        for row in ones(ends).map(|from| &self.distances[from as usize]) {
            nearest = std::array::from_fn(|to| nearest[to].min(row[to]));
        }
        for nearest in ones(ends).map(|to| nearest[to as usize]) {
            total += u64::from(nearest);
            furthest = [furthest[0].max(nearest), furthest[1].max(furthest[0].min(nearest))];
        }
        let stops =
            (self.apex & !degrees.first).count_ones() + (self.apex & !degrees.second).count_ones();
        (total - furthest[..stops as usize].iter().map(|&it| u64::from(it)).sum::<u64>())
            .div_ceil(2)
    }
}
