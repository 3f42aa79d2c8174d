//! Edmonds' blossom algorithm: one pairing in polynomial time, and repairs to it.
//!
//! Invariant: between calls `mate` pairs everybody, and a settled person's mate is settled too. A
//! search grows alternating paths from an unpaired root. People at an even distance could be left
//! unpaired in the root's stead; an odd cycle of them is shrunk into its base.

use super::graph::{Graph, NOBODY, Pair};
use crate::families::pace::Pace;
use crate::search::{Run, Stop};

#[derive(Clone, Copy, PartialEq)]
enum Label {
    Unreached,
    Even,
    Odd,
}

/// Why there is no pairing: without the `keys`, one more odd group is left than there are keys.
pub(super) struct Obstacle {
    pub keys: Vec<u32>,
    /// The people of those groups.
    pub stranded: Vec<u32>,
}

pub(super) struct Matching<'a> {
    graph: &'a Graph,
    mate: Vec<u32>,
    /// Searches go round these people.
    settled: Vec<bool>,
    label: Vec<Label>,
    /// The step towards the root that does not use `mate`.
    link: Vec<u32>,
    /// A union-find forest of the shrunk cycles.
    base: Vec<u32>,
    /// When each base was last passed on the way to a common ancestor.
    passed: Vec<u64>,
    clock: u64,
    evens: Vec<u32>,
    odds: Vec<u32>,
    pace: Pace<'a>,
}

impl<'a> Matching<'a> {
    pub fn find(graph: &'a Graph, run: &'a Run) -> Result<Result<Self, Obstacle>, Stop> {
        let people = graph.len();
        let mut matching = Self {
            graph,
            mate: greedy_mates(graph),
            settled: vec![false; people],
            label: vec![Label::Unreached; people],
            link: vec![NOBODY; people],
            base: graph.people().collect(),
            passed: vec![0; people],
            clock: 0,
            evens: Vec::new(),
            odds: Vec::new(),
            pace: Pace::new(run),
        };
        for root in graph.people() {
            if matching.mate(root) == NOBODY && !matching.search(root)? {
                let Self { mut odds, evens, label, .. } = matching;
                odds.retain(|&person| label[person as usize] == Label::Odd);
                return Ok(Err(Obstacle { keys: odds, stranded: evens }));
            }
        }
        Ok(Ok(matching))
    }

    pub fn mate(&self, person: u32) -> u32 {
        self.mate[person as usize]
    }

    pub fn is_settled(&self, person: u32) -> bool {
        self.settled[person as usize]
    }

    /// Pairs two unsettled friends for good, if the rest can still be paired.
    pub fn settle(&mut self, pair @ [a, b]: Pair) -> Result<bool, Stop> {
        self.pace.spend(1)?;
        self.set_settled(pair, true);
        let left @ [x, y] = [self.mate(a), self.mate(b)];
        if x == b {
            return Ok(true);
        }
        if self.graph.allows(x, y) {
            self.join(left);
        } else {
            left.into_iter().for_each(|person| self.mate[person as usize] = NOBODY);
            if !self.search(x)? {
                self.join([a, x]);
                self.join([b, y]);
                self.set_settled(pair, false);
                return Ok(false);
            }
        }
        self.join(pair);
        Ok(true)
    }

    pub fn set_settled(&mut self, pair: Pair, settled: bool) {
        pair.into_iter().for_each(|person| self.settled[person as usize] = settled);
    }

    /// The friends that `settle` would accept for `person`.
    pub fn partners(&mut self, person: u32) -> Result<Vec<u32>, Stop> {
        let mate = self.mate(person);
        (self.settled[person as usize], self.mate[mate as usize]) = (true, NOBODY);
        self.search(mate)?;
        (self.settled[person as usize], self.mate[mate as usize]) = (false, person);
        let friends = self.graph.friends(person).iter().copied();
        Ok(friends.filter(|&friend| self.label[friend as usize] == Label::Even).collect())
    }

    fn join(&mut self, [a, b]: Pair) {
        (self.mate[a as usize], self.mate[b as usize]) = (b, a);
    }

    /// Pairs `root` by flipping a path to another unpaired person, if there is one.
    fn search(&mut self, root: u32) -> Result<bool, Stop> {
        for person in self.evens.drain(..).chain(self.odds.drain(..)) {
            (self.label[person as usize], self.base[person as usize]) = (Label::Unreached, person);
        }
        self.make_even(root);
        let mut explored = 0;
        while let Some(&person) = self.evens.get(explored) {
            explored += 1;
            self.pace.spend(self.graph.friends(person).len())?;
            for &friend in self.graph.friends(person) {
                match self.label[friend as usize] {
                    _ if self.is_settled(friend) => {}
                    Label::Unreached => {
                        self.link[friend as usize] = person;
                        if self.mate(friend) == NOBODY {
                            self.flip(friend);
                            return Ok(true);
                        }
                        self.label[friend as usize] = Label::Odd;
                        self.odds.push(friend);
                        self.make_even(self.mate(friend));
                    }
                    Label::Even => {
                        if self.base_of(person) == self.base_of(friend) {
                            continue;
                        }
                        let base = self.common_base([person, friend]);
                        self.shrink(person, friend, base);
                        self.shrink(friend, person, base);
                    }
                    Label::Odd => {}
                }
            }
        }
        Ok(false)
    }

    fn make_even(&mut self, person: u32) {
        self.label[person as usize] = Label::Even;
        self.evens.push(person);
    }

    fn flip(&mut self, mut end: u32) {
        while end != NOBODY {
            let inner = self.link[end as usize];
            let next = self.mate(inner);
            self.join([end, inner]);
            end = next;
        }
    }

    fn base_of(&mut self, mut person: u32) -> u32 {
        while self.base[person as usize] != person {
            self.base[person as usize] = self.base[self.base[person as usize] as usize];
            person = self.base[person as usize];
        }
        person
    }

    /// Climbs from both people in turn, until one reaches a base that the other has passed.
    fn common_base(&mut self, mut climbers: Pair) -> u32 {
        self.clock += 1;
        loop {
            climbers.reverse();
            if climbers[0] != NOBODY {
                let base = self.base_of(climbers[0]);
                if std::mem::replace(&mut self.passed[base as usize], self.clock) == self.clock {
                    return base;
                }
                climbers[0] = self.link.get(self.mate(base) as usize).copied().unwrap_or(NOBODY);
            }
        }
    }

    /// Merges the path from `person` into `base`, linking it the other way round the cycle.
    fn shrink(&mut self, mut person: u32, mut across: u32, base: u32) {
        while self.base_of(person) != base {
            self.link[person as usize] = across;
            across = self.mate(person);
            if self.label[across as usize] == Label::Odd {
                self.make_even(across);
            }
            for member in [person, across] {
                if self.base[member as usize] == member {
                    self.base[member as usize] = base;
                }
            }
            person = self.link[across as usize];
        }
    }
}

/// Karp and Sipser's start: pairs anyone with one friend left, and otherwise whoever comes next.
fn greedy_mates(graph: &Graph) -> Vec<u32> {
    let mut mate = vec![NOBODY; graph.len()];
    let mut left: Vec<usize> = graph.people().map(|person| graph.friends(person).len()).collect();
    let mut urgent: Vec<u32> =
        graph.people().filter(|&person| left[person as usize] == 1).collect();
    let mut everybody = graph.people();
    while let Some(person) = urgent.pop().or_else(|| everybody.next()) {
        if mate[person as usize] != NOBODY {
            continue;
        }
        let free = graph.friends(person).iter().filter(|&&friend| mate[friend as usize] == NOBODY);
        let Some(&partner) = free.min_by_key(|&&friend| left[friend as usize]) else { continue };
        (mate[person as usize], mate[partner as usize]) = (partner, person);
        for &friend in graph.friends(person).iter().chain(graph.friends(partner)) {
            left[friend as usize] -= 1;
            urgent.extend((left[friend as usize] == 1).then_some(friend));
        }
    }
    mate
}
