//! Counts the pairings of a graph that lacks few pairs, at any size, by inclusion and exclusion:
//! the sum over k of (-1)^k, times the ways to pick k disjoint forbidden pairs, times the ways to
//! pair the rest freely. In a two-sided graph only pairs across the sides are thought forbidden.

use num_bigint::{BigInt, BigUint};
use rustc_hash::FxHashMap;

use super::graph::Graph;
use crate::search::{Run, Stop};

/// The most people that a pass over forbidden pairs may leave half-decided.
const MAX_WIDTH: usize = 22;

/// Entry k is the number of ways to pick k disjoint pairs.
type Polynomial = Vec<BigUint>;

/// A connected group of the forbidden pairs.
enum Group {
    /// So many people, all forbidden to each other.
    Clique(usize),
    /// So many on each side, all forbidden to the other side.
    Biclique(usize, usize),
    /// Any other, in an order that leaves few half-decided.
    Ordered(Vec<u32>),
}

pub(super) struct Complement {
    forbidden: Graph,
    groups: Vec<Group>,
    is_two_sided: bool,
    /// Roughly the nanoseconds that `count` takes.
    pub work: f64,
}

impl Complement {
    /// `None` if the forbidden pairs are too many or too tangled.
    pub fn new(graph: &Graph, sides: Option<&[Vec<u32>; 2]>) -> Option<Self> {
        let people = graph.len() as u64;
        let possible =
            if sides.is_some() { people * people / 4 } else { people * (people - 1) / 2 };
        if 3 * (graph.pair_count() as u64) < possible {
            return None;
        }
        let is_first = |person: &u32| sides.map(|sides| sides[0].binary_search(person).is_ok());
        let mut missing = Vec::new();
        for a in graph.people() {
            let mut friends = graph.friends(a).iter().peekable();
            let strangers = (0..a).filter(|b| friends.next_if_eq(&b).is_none());
            missing.extend(
                strangers
                    .filter(|b| sides.is_none() || is_first(&a) != is_first(b))
                    .map(|b| [a, b]),
            );
        }
        let forbidden = Graph::new(graph.len(), missing.into_iter());
        let (mut groups, mut work) = (Vec::new(), 0.0);
        let has_foes = graph.people().map(|person| !forbidden.friends(person).is_empty()).collect();
        for members in forbidden.groups(has_foes) {
            let (size, first) =
                (members.len(), members.iter().filter(|m| is_first(m) == Some(true)).count());
            let ends: usize = members.iter().map(|&member| forbidden.friends(member).len()).sum();
            groups.push(match ends {
                _ if ends == size * (size - 1) => Group::Clique(size),
                _ if ends == 2 * first * (size - first) => Group::Biclique(first, size - first),
                _ => {
                    let (order, states) = narrow_order(&forbidden, &members)?;
                    work += states * (5 * ends + 100) as f64;
                    Group::Ordered(order)
                }
            });
        }
        Some(Self { forbidden, groups, is_two_sided: sides.is_some(), work })
    }

    pub fn count(&self, run: &Run) -> Result<BigUint, Stop> {
        let mut picks: Polynomial = vec![1u32.into()];
        for group in &self.groups {
            let factor = match *group {
                Group::Clique(n) => ratios(n / 2, |k| ((n - 2 * k + 2) * (n - 2 * k + 1) / 2, k)),
                Group::Biclique(a, b) => ratios(a.min(b), |k| ((a - k + 1) * (b - k + 1), k)),
                Group::Ordered(ref order) => self.pass(order, run)?,
            };
            let mut product = vec![BigUint::ZERO; picks.len() + factor.len() - 1];
            for (k, ways) in factor.iter().enumerate() {
                run.spend(picks.len() as u64)?;
                product[k..].iter_mut().zip(&picks).for_each(|(sum, other)| *sum += ways * other);
            }
            picks = product;
        }
        // Horner's rule: one more free pair multiplies the ways by `choices`.
        let (pairs, mut total) = (self.forbidden.len() / 2, BigInt::ZERO);
        for k in 0..=pairs {
            let choices = if self.is_two_sided { pairs - k + 1 } else { 2 * (pairs - k) + 1 };
            let ways = BigInt::from(picks.get(k).cloned().unwrap_or_default());
            total = total * choices + if k % 2 == 0 { ways } else { -ways };
        }
        Ok(total.into_parts().1)
    }

    /// Passes over the people in `order`. A state is the later people who are already picked.
    fn pass(&self, order: &[u32], run: &Run) -> Result<Polynomial, Stop> {
        let mut states: FxHashMap<Vec<u32>, Polynomial> =
            [(vec![], vec![1u32.into()])].into_iter().collect();
        let (mut is_past, mut claim) = (vec![false; self.forbidden.len()], run.reserve(0)?);
        for (done, &person) in order.iter().enumerate() {
            is_past[person as usize] = true;
            let later =
                || self.forbidden.friends(person).iter().filter(|&&foe| !is_past[foe as usize]);
            let state_bytes = 200 + (done + 1) * (size_of::<BigUint>() + done / 4);
            claim.resize((states.len() * (later().count() + 2) * state_bytes) as u64)?;
            let mut next = FxHashMap::<_, Polynomial>::default();
            for (picked, ways) in states {
                run.spend(1)?;
                let mut add = |picked: Vec<u32>, more: usize| {
                    let sums = next.entry(picked).or_default();
                    sums.resize(sums.len().max(ways.len() + more), BigUint::ZERO);
                    sums[more..].iter_mut().zip(&ways).for_each(|(sum, ways)| *sum += ways);
                };
                add(picked.iter().copied().filter(|&other| other != person).collect(), 0);
                for &foe in later().filter(|_| !picked.contains(&person)) {
                    if let Err(at) = picked.binary_search(&foe) {
                        add([&picked[..at], &[foe], &picked[at..]].concat(), 1);
                    }
                }
            }
            states = next;
        }
        Ok(states.into_values().next().unwrap_or_default())
    }
}

/// The polynomial that starts at 1, and whose entry k is the one before times a fraction.
fn ratios(degree: usize, fraction: impl Fn(usize) -> (usize, usize)) -> Polynomial {
    let mut entries = vec![BigUint::from(1u32)];
    for (times, over) in (1..=degree).map(fraction) {
        entries.push(&entries[entries.len() - 1] * times / over);
    }
    entries
}

/// Always takes the waiting person who brings in the fewest more. Also bounds the states in all.
fn narrow_order(graph: &Graph, members: &[u32]) -> Option<(Vec<u32>, f64)> {
    let first = *members.iter().min_by_key(|&&member| graph.friends(member).len())?;
    let (mut order, mut waiting, mut states) = (Vec::new(), vec![first], 0.0);
    let mut is_met = vec![false; graph.len()];
    is_met[first as usize] = true;
    while !waiting.is_empty() {
        let unmet = |&at: &usize| {
            graph.friends(waiting[at]).iter().filter(|&&f| !is_met[f as usize]).count()
        };
        let person = waiting.swap_remove((0..waiting.len()).min_by_key(unmet)?);
        let friends = graph.friends(person).iter();
        waiting.extend(
            friends.filter(|&&friend| !std::mem::replace(&mut is_met[friend as usize], true)),
        );
        if waiting.len() > MAX_WIDTH {
            return None;
        }
        order.push(person);
        states += f64::from(1 << waiting.len());
    }
    Some((order, states))
}
