use crate::cover::{Bounds, Cover};
use crate::search::run::Fingerprint;

pub(super) type Pair = [u32; 2];

/// Stands for no person.
pub(super) const NOBODY: u32 = u32::MAX;

/// Who may pair with whom.
#[derive(Clone, Debug)]
pub(super) struct Graph {
    /// Person `i`'s friends, sorted, are `friends[starts[i]..starts[i + 1]]`.
    starts: Vec<usize>,
    friends: Vec<u32>,
}

impl Graph {
    /// Each pair holds two different people, and may come more than once.
    pub fn new(people: usize, pairs: impl Iterator<Item = Pair> + Clone) -> Self {
        let mut starts = vec![0; people + 1];
        pairs.clone().flatten().for_each(|person| starts[person as usize + 1] += 1);
        (0..people).for_each(|person| starts[person + 1] += starts[person]);
        let (mut ends, mut friends) = (starts.clone(), vec![0; starts[people]]);
        for [person, friend] in pairs.flat_map(|[a, b]| [[a, b], [b, a]]) {
            friends[ends[person as usize]] = friend;
            ends[person as usize] += 1;
        }
        let mut kept = 0;
        for person in 0..people {
            let (start, end) = (std::mem::replace(&mut starts[person], kept), ends[person]);
            friends[start..end].sort_unstable();
            for at in start..end {
                friends[kept] = friends[at];
                kept += usize::from(at + 1 == end || friends[at] != friends[at + 1]);
            }
        }
        starts[people] = kept;
        friends.truncate(kept);
        Self { starts, friends }
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn people(&self) -> std::ops::Range<u32> {
        0..self.len() as u32
    }

    pub fn pair_count(&self) -> usize {
        self.friends.len() / 2
    }

    pub fn friends(&self, person: u32) -> &[u32] {
        &self.friends[self.starts[person as usize]..self.starts[person as usize + 1]]
    }

    pub fn allows(&self, a: u32, b: u32) -> bool {
        self.friends(a).binary_search(&b).is_ok()
    }

    /// Each pair once, in lexicographic order.
    pub fn pairs(&self) -> impl Iterator<Item = Pair> + Clone {
        let from = |a| self.friends(a).iter().filter(move |&&b| a < b).map(move |&b| [a, b]);
        self.people().flat_map(from)
    }

    /// The connected groups among the people who are `present`, each sorted.
    pub fn groups(&self, mut present: Vec<bool>) -> Vec<Vec<u32>> {
        let mut groups = Vec::new();
        for first in self.people() {
            if !std::mem::take(&mut present[first as usize]) {
                continue;
            }
            let (mut group, mut explored) = (vec![first], 0);
            while let Some(&person) = group.get(explored) {
                let friends = self.friends(person).iter();
                group.extend(
                    friends.filter(|&&friend| std::mem::take(&mut present[friend as usize])),
                );
                explored += 1;
            }
            group.sort_unstable();
            groups.push(group);
        }
        groups
    }

    /// The graph among the sorted `members`, who are numbered by their places in it.
    pub fn among(&self, members: &[u32]) -> Self {
        if members.len() == self.len() {
            return self.clone();
        }
        let (mut starts, mut friends) = (vec![0], Vec::new());
        for &member in members {
            let places =
                self.friends(member).iter().filter_map(|friend| members.binary_search(friend).ok());
            friends.extend(places.map(|place| place as u32));
            starts.push(friends.len());
        }
        Self { starts, friends }
    }

    /// The two sides of a connected graph, if every pair joins one to the other.
    pub fn sides(&self) -> Option<[Vec<u32>; 2]> {
        let mut side_of = vec![None; self.len()];
        let mut waiting = vec![(0, false)];
        side_of[0] = Some(false);
        while let Some((person, side)) = waiting.pop() {
            for &friend in self.friends(person) {
                match side_of[friend as usize].replace(!side) {
                    None => waiting.push((friend, !side)),
                    Some(known) if known == side => return None,
                    Some(_) => {}
                }
            }
        }
        Some(
            [false, true]
                .map(|side| self.people().filter(|&p| side_of[p as usize] == Some(side)).collect()),
        )
    }

    pub fn fingerprint(&self, kind: &str) -> Fingerprint {
        Fingerprint::new(kind)
            .number(self.len() as u64)
            .numbers(self.pairs().flatten().map(u64::from))
    }

    /// An item for each person, and an option for each of `pairs`, in order.
    pub fn cover(&self) -> Cover {
        let mut cover = Cover::with_items(vec![Bounds::ONCE; self.len()], 0);
        self.pairs().for_each(|pair| cover.push(pair));
        cover
    }
}
