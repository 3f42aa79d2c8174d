//! Counts the pairings of a graph that lacks few pairs, at any size, by inclusion and exclusion:
//! the sum over k of (-1)^k, times the ways to pick k disjoint forbidden pairs, times the ways to
//! pair the rest freely. In a two-sided graph only pairs across the sides are thought forbidden.

use std::io::{self, Read, Write};

use num_bigint::{BigInt, BigUint};
use rustc_hash::FxHashMap;

use super::graph::Graph;
use crate::search::run::wire::{ReadWire, WriteWire, nonsense};
use crate::search::run::{Reservation, Slot};
use crate::search::{Run, Stop};

/// The most people that a pass over forbidden pairs may leave half-decided.
const MAX_WIDTH: usize = 22;

/// Entry k is the number of ways to pick k disjoint pairs.
type Polynomial = Vec<BigUint>;

/// For each set of later people who are already picked, the ways to get there.
type States = FxHashMap<Vec<u32>, Polynomial>;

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

    pub fn count(&self, slot: &Slot, run: &Run) -> Result<BigUint, Stop> {
        let saved = slot.load(|file| Progress::read(file, &self.groups))?;
        let mut at = saved.unwrap_or_else(|| Progress::before(0, vec![1u32.into()]));
        let mut claim = run.reserve(0)?;
        while let Some(group) = self.groups.get(at.group) {
            let factor = match *group {
                Group::Clique(n) => ratios(n / 2, |k| ((n - 2 * k + 2) * (n - 2 * k + 1) / 2, k)),
                Group::Biclique(a, b) => ratios(a.min(b), |k| ((a - k + 1) * (b - k + 1), k)),
                Group::Ordered(ref order) => {
                    while at.people < order.len() {
                        let next = self.pass(&order[at.people..], &at, &mut claim, run);
                        if slot.is_due() {
                            slot.save(|file| at.write(file))?;
                        }
                        (at.states, at.people) = (next?, at.people + 1);
                    }
                    at.states.into_values().next().unwrap_or_default()
                }
            };
            let picks = at.picks;
            let mut product = vec![BigUint::ZERO; picks.len() + factor.len() - 1];
            for (k, ways) in factor.iter().enumerate() {
                run.spend(picks.len() as u64)?;
                product[k..].iter_mut().zip(&picks).for_each(|(sum, other)| *sum += ways * other);
            }
            at = Progress::before(at.group + 1, product);
        }
        // Horner's rule: one more free pair multiplies the ways by `choices`.
        let (pairs, mut total) = (self.forbidden.len() / 2, BigInt::ZERO);
        for k in 0..=pairs {
            let choices = if self.is_two_sided { pairs - k + 1 } else { 2 * (pairs - k) + 1 };
            let ways = BigInt::from(at.picks.get(k).cloned().unwrap_or_default());
            total = total * choices + if k % 2 == 0 { ways } else { -ways };
        }
        Ok(total.into_parts().1)
    }

    /// The states after the first of the people who are `left` of a group.
    fn pass(
        &self,
        left: &[u32],
        at: &Progress,
        claim: &mut Reservation,
        run: &Run,
    ) -> Result<States, Stop> {
        let person = left[0];
        let mut later = self.forbidden.friends(person).to_vec();
        later.retain(|foe| left.contains(foe));
        let state_bytes = 200 + (at.people + 1) * (size_of::<BigUint>() + at.people / 4);
        claim.resize((at.states.len() * (later.len() + 2) * state_bytes) as u64)?;
        let mut next = States::default();
        for (picked, ways) in &at.states {
            run.spend(1)?;
            let mut add = |picked: Vec<u32>, more: usize| {
                let sums = next.entry(picked).or_default();
                sums.resize(sums.len().max(ways.len() + more), BigUint::ZERO);
                sums[more..].iter_mut().zip(ways).for_each(|(sum, ways)| *sum += ways);
            };
            add(picked.iter().copied().filter(|&other| other != person).collect(), 0);
            for &foe in later.iter().filter(|_| !picked.contains(&person)) {
                if let Err(place) = picked.binary_search(&foe) {
                    add([&picked[..place], &[foe], &picked[place..]].concat(), 1);
                }
            }
        }
        Ok(next)
    }
}

/// How far a count has got, as a checkpoint holds it.
struct Progress {
    /// The groups that are done, and the ways to pick pairs among them.
    group: usize,
    picks: Polynomial,
    /// The people of the next group who are done, and the states after them.
    people: usize,
    states: States,
}

impl Progress {
    fn before(group: usize, picks: Polynomial) -> Self {
        Self { group, picks, people: 0, states: States::from_iter([(vec![], vec![1u32.into()])]) }
    }

    fn write(&self, file: &mut dyn Write) -> io::Result<()> {
        let polynomial = |file: &mut dyn Write, entries: &Polynomial| {
            file.write_number(entries.len() as u64)?;
            entries.iter().try_for_each(|entry| file.write_big(entry))
        };
        let sizes = [self.group, self.people, self.states.len()];
        file.write_numbers(sizes.into_iter().map(|size| size as u64))?;
        polynomial(file, &self.picks)?;
        self.states.iter().try_for_each(|(picked, ways)| {
            file.write_numbers(picked.iter().map(|&person| person.into()))?;
            polynomial(file, ways)
        })
    }

    fn read(file: &mut dyn Read, groups: &[Group]) -> io::Result<Self> {
        let polynomial = |file: &mut dyn Read| match file.read_number()? {
            0 => Err(nonsense()),
            entries => (0..entries).map(|_| file.read_big()).collect(),
        };
        let [group, people, states] = file.read_numbers()?[..] else { return Err(nonsense()) };
        let (group, people) = (group as usize, people as usize);
        if !matches!(groups.get(group), Some(Group::Ordered(order)) if people < order.len()) {
            return Err(nonsense());
        }
        let picks = polynomial(file)?;
        let state = |_| {
            let picked = file.read_numbers()?.into_iter().map(|person| person as u32).collect();
            Ok((picked, polynomial(file)?))
        };
        let states = (0..states).map(state).collect::<io::Result<_>>()?;
        Ok(Self { group, picks, people, states })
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
