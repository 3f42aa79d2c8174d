//! Counting over subsets of the vertices, after Bellman, Held and Karp: for small dense graphs.
//!
//! Invariant: layer k has, for each set of k inner vertices and each member of it, the number of ways
//! to walk just that set and stop at that member. The sets are in `colex` order. A vertex is inner
//! unless it is a given end, or a cycle's lowest.

use std::ops::RangeInclusive;

use num_bigint::BigUint;

use super::model::{Rules, Shape};
use crate::graph::colex::{self, BINOMIALS};
use crate::search::run::{Reservation, Threshold};
use crate::search::{Histogram, Random, Run, Stop, Visit, ones};

/// All the routes of so many vertices number less than 2^128.
const MOST_VERTICES: usize = 32;

/// Up to this layer one word holds an entry, which is at most (k - 1)!.
const NARROW: Threshold<usize> = Threshold { full: 21, miniature: 3 };

/// The sets of one thread's turn.
const CHUNK: Threshold<usize> = Threshold { full: 1 << 11, miniature: 3 };

/// What a count would take.
pub(super) struct Work {
    pub nanoseconds: u64,
    /// To count, and to draw samples.
    pub bytes: u64,
    pub sample_bytes: u64,
}

/// `None` if the graph is too large for any amount of time.
pub(super) fn work(rules: &Rules) -> Option<Work> {
    (rules.graph.len() <= MOST_VERTICES).then(|| {
        let mut work = Work { nanoseconds: 0, bytes: 0, sample_bytes: 0 };
        for part in Part::all(rules) {
            let entries = |size| BINOMIALS[part.inner.len()][size] as u64 * size as u64;
            let bytes = |size| entries(size) * if size > NARROW.full { 16 } else { 8 };
            for size in 1..=*part.sizes.end() {
                work.nanoseconds += entries(size) * (4 + size as u64 / 2);
                work.bytes = work.bytes.max(bytes(size - 1) + bytes(size));
                work.sample_bytes += bytes(size);
            }
        }
        work
    })
}

/// The exact number of routes of each length. The graph must have [`work`].
pub(super) fn count_by_size(rules: &Rules, run: &Run) -> Result<Histogram, Stop> {
    let mut histogram = Histogram::new();
    for part in Part::all(rules) {
        for (size, layer) in part.layers(false, run)?.iter().enumerate() {
            let length = rules.length_of((size + part.given()).max(1));
            *histogram.entry(length.into()).or_default() += layer.answers.iter().sum::<u128>();
        }
    }
    histogram.retain(|_, count| count.bits() > 0);
    // An undirected route with no given end was walked both ways.
    let is_free = matches!(rules.shape, Shape::Cycle | Shape::Path { from: None, to: None });
    histogram
        .values_mut()
        .for_each(|count| *count >>= u8::from(is_free && !rules.graph.is_directed()));
    Ok(histogram)
}

pub(super) fn count(rules: &Rules, run: &Run) -> Result<BigUint, Stop> {
    Ok(count_by_size(rules, run)?.into_values().sum())
}

/// Visits uniform routes until `visit` breaks, if there are any.
pub(super) fn sample(
    rules: &Rules,
    random: &mut Random,
    run: &Run,
    visit: Visit<[u32]>,
) -> Result<(), Stop> {
    let parts = Part::all(rules);
    let tables: Vec<_> =
        parts.iter().map(|part| part.layers(true, run)).collect::<Result<_, _>>()?;
    // Each chunk that has answers, after the number of those up to its end.
    let (mut chunks, mut total) = (Vec::new(), 0);
    for (part, layers) in parts.iter().zip(&tables) {
        for (size, layer) in layers.iter().enumerate() {
            for (chunk, answers) in layer.answers.iter().enumerate().filter(|it| *it.1 > 0) {
                total += answers;
                chunks.push((total, part, &layers[..=size], chunk * CHUNK.at(run.scale())));
            }
        }
    }
    while !chunks.is_empty() {
        let rank = u128::try_from(random.big_below(&total.into())).expect("below the total");
        let (end, part, layers, first) = chunks[chunks.partition_point(|chunk| chunk.0 <= rank)];
        let mut route = part.walk_back(layers, first, end - 1 - rank);
        rules.put_in_form(&mut route);
        if visit(&route).is_break() {
            break;
        }
    }
    Ok(())
}

/// The routes that have these vertices before and after their inner ones.
struct Part {
    first: Option<u32>,
    last: Option<u32>,
    inner: Vec<u32>,
    /// Sets of places in `inner`: those that lead to each, those that may open, and those that may close.
    inward: Vec<u64>,
    openers: u64,
    closers: u64,
    /// How many inner vertices an answer has.
    sizes: RangeInclusive<usize>,
}

struct Layer {
    /// Each entry is one word, or two with the low one first.
    words: usize,
    entries: Vec<u64>,
    /// For each chunk of sets.
    answers: Vec<u128>,
    _memory: Option<Reservation>,
}

impl Layer {
    fn entry(&self, at: usize) -> u128 {
        let high = if self.words == 2 { self.entries[2 * at + 1] } else { 0 };
        u128::from(high) << 64 | u128::from(self.entries[self.words * at])
    }
}

/// The sets of `size` members, from that of `rank` on.
fn sets(size: usize, rank: usize) -> impl Iterator<Item = u32> {
    std::iter::successors(Some(colex::unrank(size, rank)), |&set| Some(colex::next(set)))
}

impl Part {
    fn all(rules: &Rules) -> Vec<Self> {
        let graph = &rules.graph;
        let part = |first: Option<u32>, last: Option<u32>, next: Option<u32>, lowest| {
            let is_inner =
                |&vertex: &u32| vertex >= lowest && ![first, last].contains(&Some(vertex));
            let inner = Vec::from_iter(graph.vertices().filter(is_inner));
            let set = |has: &dyn Fn(u32) -> bool| {
                inner.iter().rev().fold(0, |set, &vertex| set << 1 | u64::from(has(vertex)))
            };
            let given = first.iter().chain(&last).count();
            let size = |length: usize| {
                length.saturating_add(usize::from(!rules.is_closed())).saturating_sub(given)
            };
            let is_joined = first.zip(last).is_some_and(|(first, last)| graph.has_arc(first, last));
            let least = size(*rules.lengths.start()).max(usize::from(!is_joined));
            Self {
                inward: inner.iter().map(|&to| set(&|from| graph.has_arc(from, to))).collect(),
                openers: set(&|vertex| first.is_none_or(|first| graph.has_arc(first, vertex))),
                closers: set(&|vertex| next.is_none_or(|next| graph.has_arc(vertex, next))),
                sizes: least..=size(*rules.lengths.end()).min(inner.len()),
                first,
                last,
                inner,
            }
        };
        let mut parts = match rules.shape {
            Shape::Cycle => {
                graph.vertices().map(|low| part(Some(low), None, Some(low), low)).collect()
            }
            Shape::Path { from, to } => vec![part(from, to, to, 0)],
        };
        parts.retain(|part| !part.sizes.is_empty() && !rules.lengths.is_empty());
        parts
    }

    fn given(&self) -> usize {
        self.first.iter().chain(&self.last).count()
    }

    /// Unless `is_kept`, each layer's entries go as soon as the next has its own.
    fn layers(&self, is_kept: bool, run: &Run) -> Result<Vec<Layer>, Stop> {
        let chunk = CHUNK.at(run.scale());
        let answers = vec![self.sizes.contains(&0).into()];
        let mut layers = vec![Layer { words: 1, entries: Vec::new(), answers, _memory: None }];
        for size in 1..=*self.sizes.end() {
            let words = 1 + usize::from(size > NARROW.at(run.scale()));
            let length = BINOMIALS[self.inner.len()][size] as u64 * (size * words) as u64;
            let memory = run.reserve(8 * length)?;
            let (mut entries, below) = (vec![0; length as usize], &layers[size - 1]);
            let chunks = entries.chunks_mut(chunk * size * words).enumerate().collect();
            let fill = |(at, entries): (usize, &mut [u64])| {
                run.spend(entries.len() as u64)?;
                let rows = entries.chunks_exact_mut(size * words).zip(sets(size, at * chunk));
                let answers = rows.map(|(row, set)| self.fill(set, row, below)).sum();
                Ok(if self.sizes.contains(&size) { answers } else { 0 })
            };
            let answers = run.map_in_parallel(chunks, fill)?;
            if !is_kept {
                (layers[size - 1].entries, layers[size - 1]._memory) = (Vec::new(), None);
            }
            layers.push(Layer { words, entries, answers, _memory: Some(memory) });
        }
        Ok(layers)
    }

    /// Writes the entries of `set`, and returns the routes that walk just it and may then close.
    fn fill(&self, set: u32, row: &mut [u64], below: &Layer) -> u128 {
        let (mut members, size) = ([0; MOST_VERTICES], set.count_ones() as usize);
        ones(set).zip(&mut members).for_each(|(member, slot)| *slot = member as usize);
        let (members, is_wide) = (&members[..size], row.len() > size);
        // The rank of the set without a member: those below it keep their places, and the rest move down.
        let mut rank: usize =
            members.iter().enumerate().skip(1).map(|(k, &it)| BINOMIALS[it][k]).sum();
        let (mut others, mut answers) = ([0; MOST_VERTICES], 0);
        others[..size - 1].copy_from_slice(&members[1..]);
        for (place, &member) in members.iter().enumerate() {
            let (inward, start) = (self.inward[member], rank * (size - 1));
            let ways = if size == 1 {
                (self.openers >> member & 1).into()
            } else if is_wide {
                let before =
                    others[..size - 1].iter().zip(start..).filter(|it| inward >> it.0 & 1 == 1);
                before.map(|(_, at)| below.entry(at)).sum()
            } else {
                let before = others.iter().zip(&below.entries[start..start + size - 1]);
                u128::from(
                    before
                        .map(|(other, ways)| ways & (inward >> other & 1).wrapping_neg())
                        .sum::<u64>(),
                )
            };
            match is_wide {
                true => row[2 * place..][..2].copy_from_slice(&[ways as u64, (ways >> 64) as u64]),
                false => row[place] = ways as u64,
            }
            answers += ways * u128::from(self.closers >> member & 1);
            if let Some(&next) = members.get(place + 1) {
                rank = rank + BINOMIALS[member][place + 1] - BINOMIALS[next][place + 1];
                others[place] = member;
            }
        }
        answers
    }

    /// The route of that `rank` among the last layer's answers from its set `first` on.
    fn walk_back(&self, layers: &[Layer], first: usize, mut rank: u128) -> Vec<u32> {
        let mut route = Vec::from_iter(self.last);
        let (mut first, mut allowed) = (first, self.closers);
        for (size, layer) in layers.iter().enumerate().skip(1).rev() {
            let members = sets(size, first).flat_map(|set| ones(set).map(move |it| (set, it)));
            let mut open =
                members.zip(first * size..).filter(|((_, member), _)| allowed >> member & 1 == 1);
            let mut passes =
                |at| rank.checked_sub(layer.entry(at)).map(|left| rank = left).is_some();
            let ((set, member), _) = open.find(|&(_, at)| !passes(at)).expect("the counts add up");
            route.push(self.inner[member as usize]);
            (first, allowed) = (colex::rank(set ^ 1 << member), self.inward[member as usize]);
        }
        route.extend(self.first);
        route.reverse();
        route
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::super::tests::{any_rules, plain, plain_rows, random_rules};
    use super::*;
    use crate::families::checks::looks_uniform;
    use crate::search::{Rule, go_on};

    proptest! {
        #[test]
        fn it_counts_and_draws_the_plain_routes(rules in any_rules(8), scale in 0..2usize) {
            let (routes, run) = (plain(&rules), Run::each_scale()[scale].clone().threads(2 - scale));
            let rows = Rule::WHOLE.rows(count_by_size(&rules, &run).unwrap());
            prop_assert_eq!(rows, plain_rows(&rules, &routes, "size"));
            prop_assert_eq!(count(&rules, &run), Ok(routes.len().into()));
            let drawn = draws(&rules, 10, &run);
            prop_assert!(drawn.iter().all(|route| routes.binary_search(route).is_ok()));
            prop_assert_eq!(drawn.is_empty(), routes.is_empty());
        }
    }

    fn draws(rules: &Rules, wanted: usize, run: &Run) -> Vec<Vec<u32>> {
        let mut drawn = Vec::new();
        let keep = &mut |route: &[u32]| {
            drawn.push(route.to_vec());
            go_on(drawn.len() < wanted)
        };
        sample(rules, &mut Random::new(1), run, keep).unwrap();
        drawn
    }

    #[test]
    fn its_draws_are_uniform() {
        let random = &mut Random::new(1);
        let cases =
            std::iter::repeat_with(|| random_rules(7, random)).map(|it| (plain(&it).len(), it));
        for (kinds, rules) in cases.filter(|(kinds, _)| (8..40).contains(kinds)).take(12) {
            assert!(looks_uniform(&draws(&rules, 40 * kinds, &Run::miniature()), kinds));
        }
    }
}
