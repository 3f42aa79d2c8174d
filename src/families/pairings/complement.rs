//! Counts the pairings of a graph that lacks few pairs, at any size, by inclusion and exclusion:
//! the sum over k of (-1)^k, times the ways to pick k disjoint forbidden pairs, times the ways to
//! pair the rest freely. In a bipartite graph only pairs across the sides are thought forbidden.

use std::io::{self, Read, Write};

use num_bigint::{BigInt, BigUint};
use rustc_hash::FxHashMap;

use crate::graph::Graph;
use crate::search::run::wire::{ReadWire, WriteWire, nonsense};
use crate::search::run::{Reservation, Slot};
use crate::search::{Run, Stop};

/// The most vertices that a pass over forbidden pairs may leave half-decided.
const MAX_WIDTH: usize = 22;

/// Entry k is the number of ways to pick k disjoint pairs.
type Polynomial = Vec<BigUint>;

/// For each set of later vertices that are already picked, the ways to get there.
type States = FxHashMap<Vec<u32>, Polynomial>;

/// A connected component of the forbidden pairs.
enum Component {
    /// So many vertices, all forbidden to each other.
    Clique(usize),
    /// So many on each side, all forbidden to the other side.
    Biclique(usize, usize),
    /// Any other, in an order that leaves few half-decided.
    Ordered(Vec<u32>),
}

pub(super) struct Complement {
    forbidden: Graph,
    components: Vec<Component>,
    is_bipartite: bool,
    /// Roughly the nanoseconds that `count` takes.
    pub work: f64,
}

impl Complement {
    /// `None` if the forbidden pairs are too many or too tangled.
    pub fn new(graph: &Graph, sides: Option<&[Vec<u32>; 2]>) -> Option<Self> {
        let vertices = graph.len() as u64;
        let possible =
            if sides.is_some() { vertices * vertices / 4 } else { vertices * (vertices - 1) / 2 };
        if 3 * (graph.edge_count() as u64) < possible {
            return None;
        }
        let is_first = |vertex: &u32| sides.map(|sides| sides[0].binary_search(vertex).is_ok());
        let mut missing = Vec::new();
        for a in graph.vertices() {
            let mut neighbours = graph.neighbours(a).iter().peekable();
            let others = (0..a).filter(|b| neighbours.next_if_eq(&b).is_none());
            missing.extend(
                others.filter(|b| sides.is_none() || is_first(&a) != is_first(b)).map(|b| [a, b]),
            );
        }
        let forbidden = Graph::from_edges(graph.len(), missing.into_iter());
        let (mut components, mut work) = (Vec::new(), 0.0);
        let has_edges =
            graph.vertices().map(|vertex| !forbidden.neighbours(vertex).is_empty()).collect();
        for members in forbidden.components(has_edges) {
            let (size, first) =
                (members.len(), members.iter().filter(|m| is_first(m) == Some(true)).count());
            let ends: usize = members.iter().map(|&member| forbidden.degree(member)).sum();
            components.push(match ends {
                _ if ends == size * (size - 1) => Component::Clique(size),
                _ if ends == 2 * first * (size - first) => Component::Biclique(first, size - first),
                _ => {
                    let (order, states) = forbidden.narrow_order(&members, MAX_WIDTH)?;
                    work += states * (5 * ends + 100) as f64;
                    Component::Ordered(order)
                }
            });
        }
        Some(Self { forbidden, components, is_bipartite: sides.is_some(), work })
    }

    pub fn count(&self, slot: &Slot, run: &Run) -> Result<BigUint, Stop> {
        let saved = slot.load(|file| Progress::read(file, &self.components))?;
        let mut at = saved.unwrap_or_else(|| Progress::before(0, vec![1u32.into()]));
        let mut reservation = run.reserve(0)?;
        while let Some(component) = self.components.get(at.component) {
            let factor = match *component {
                Component::Clique(n) => {
                    ratios(n / 2, |k| ((n - 2 * k + 2) * (n - 2 * k + 1) / 2, k))
                }
                Component::Biclique(a, b) => ratios(a.min(b), |k| ((a - k + 1) * (b - k + 1), k)),
                Component::Ordered(ref order) => {
                    while at.vertices < order.len() {
                        let next = self.pass(&order[at.vertices..], &at, &mut reservation, run);
                        if slot.is_due() {
                            slot.save(|file| at.write(file))?;
                        }
                        (at.states, at.vertices) = (next?, at.vertices + 1);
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
            at = Progress::before(at.component + 1, product);
        }
        // Horner's rule: one more free pair multiplies the ways by `choices`.
        let (pairs, mut total) = (self.forbidden.len() / 2, BigInt::ZERO);
        for k in 0..=pairs {
            let choices = if self.is_bipartite { pairs - k + 1 } else { 2 * (pairs - k) + 1 };
            let ways = BigInt::from(at.picks.get(k).cloned().unwrap_or_default());
            total = total * choices + if k % 2 == 0 { ways } else { -ways };
        }
        Ok(total.into_parts().1)
    }

    /// The states after the first of the vertices that are `left` of a component.
    fn pass(
        &self,
        left: &[u32],
        at: &Progress,
        reservation: &mut Reservation,
        run: &Run,
    ) -> Result<States, Stop> {
        let vertex = left[0];
        let mut later = self.forbidden.neighbours(vertex).to_vec();
        later.retain(|neighbour| left.contains(neighbour));
        let state_bytes = 200 + (at.vertices + 1) * (size_of::<BigUint>() + at.vertices / 4);
        reservation.resize((at.states.len() * (later.len() + 2) * state_bytes) as u64)?;
        let mut next = States::default();
        for (picked, ways) in &at.states {
            run.spend(1)?;
            let mut add = |picked: Vec<u32>, more: usize| {
                let sums = next.entry(picked).or_default();
                sums.resize(sums.len().max(ways.len() + more), BigUint::ZERO);
                sums[more..].iter_mut().zip(ways).for_each(|(sum, ways)| *sum += ways);
            };
            add(picked.iter().copied().filter(|&other| other != vertex).collect(), 0);
            for &neighbour in later.iter().filter(|_| !picked.contains(&vertex)) {
                if let Err(place) = picked.binary_search(&neighbour) {
                    add([&picked[..place], &[neighbour], &picked[place..]].concat(), 1);
                }
            }
        }
        Ok(next)
    }
}

/// How far a count has got, as a checkpoint holds it.
struct Progress {
    /// The components that are done, and the ways to pick pairs among them.
    component: usize,
    picks: Polynomial,
    /// The vertices of the next component that are done, and the states after them.
    vertices: usize,
    states: States,
}

impl Progress {
    fn before(component: usize, picks: Polynomial) -> Self {
        Self {
            component,
            picks,
            vertices: 0,
            states: States::from_iter([(vec![], vec![1u32.into()])]),
        }
    }

    fn write(&self, file: &mut dyn Write) -> io::Result<()> {
        let polynomial = |file: &mut dyn Write, entries: &Polynomial| {
            file.write_number(entries.len() as u64)?;
            entries.iter().try_for_each(|entry| file.write_big(entry))
        };
        let sizes = [self.component, self.vertices, self.states.len()];
        file.write_numbers(sizes.into_iter().map(|size| size as u64))?;
        polynomial(file, &self.picks)?;
        self.states.iter().try_for_each(|(picked, ways)| {
            file.write_numbers(picked.iter().map(|&vertex| vertex.into()))?;
            polynomial(file, ways)
        })
    }

    fn read(file: &mut dyn Read, components: &[Component]) -> io::Result<Self> {
        let polynomial = |file: &mut dyn Read| match file.read_number()? {
            0 => Err(nonsense()),
            entries => (0..entries).map(|_| file.read_big()).collect(),
        };
        let [component, vertices, states] = file.read_numbers()?[..] else {
            return Err(nonsense());
        };
        let (component, vertices) = (component as usize, vertices as usize);
        if !matches!(components.get(component), Some(Component::Ordered(order)) if vertices < order.len())
        {
            return Err(nonsense());
        }
        let picks = polynomial(file)?;
        let state = |_| {
            let picked = file.read_numbers()?.into_iter().map(|vertex| vertex as u32).collect();
            Ok((picked, polynomial(file)?))
        };
        let states = (0..states).map(state).collect::<io::Result<_>>()?;
        Ok(Self { component, picks, vertices, states })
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
