//! Held and Karp's bound.
//!
//! A *1-tree* is a tree on all nodes but the first, and two links to that. Every trip is one, so none
//! is lighter than the lightest. Adding a penalty to each link of a node changes every trip alike, so
//! the bound holds for any penalties. An ascent looks for the best by Barahona and Anbil's volume
//! algorithm, which also tells each link's share of the trees on the way.

use super::branch::Branch;
use super::cities::{Cities, WEIGHT_BITS};
use crate::search::{Rows, Run, Stop};

const NONE: u32 = u32::MAX;

/// What a taken link has off its weight, so that every tree has it.
const TAKEN: i64 = 1 << 61;

/// The newest tree's part in the direction of an ascent, and in the links' shares.
const FRESHNESS: f64 = 0.1;

#[derive(Clone, Copy)]
pub(super) struct Effort {
    pub rounds: u32,
    /// The rounds without a gain, after which the stride shrinks.
    pub patience: u32,
}

/// A link as one of its ends sees it.
#[derive(Clone, Copy, Default)]
struct Arm {
    other: u32,
    link: u32,
    weight: i64,
}

pub(super) struct Ascent {
    /// For each node, the later links first.
    arms: Rows<Arm>,
    /// Of the last tree. Node 1 is its root, and the links of node 0 stand at 0 and 1.
    parents: Vec<u32>,
    links: Vec<u32>,
    depths: Vec<u32>,
    degrees: Vec<i32>,
    /// Prim's own: the lightest way to each node, which is `i64::MIN` once it is in, and those that have one.
    keys: Vec<i64>,
    fringe: Vec<u32>,
    shares: Vec<f64>,
    whole: f64,
}

impl Ascent {
    /// Raises the bound of `branch`, and offers the trips that it meets. `None` if no other is wanted.
    pub fn of(
        branch: &mut Branch,
        effort: Effort,
        cities: &mut Cities,
        run: &Run,
    ) -> Result<Option<Self>, Stop> {
        if branch.bound >= cities.cutoff() || !branch.settle() {
            return Ok(None);
        }
        let (mut ascent, nodes) = (Self::new(branch), branch.penalties.len());
        let (mut penalties, mut direction) = (branch.penalties.clone(), vec![0.0; nodes]);
        let (mut best, mut stride, mut stale, mut part) = (i64::MIN, 0.1, 0, 1.0);
        let largest = (8i64 << WEIGHT_BITS) / nodes as i64;
        for round in 0..effort.rounds {
            run.spend(1)?;
            let Some(weight) = ascent.lightest(branch, &penalties) else { return Ok(None) };
            let is_trip = ascent.degrees.iter().all(|&degree| degree == 2);
            if is_trip {
                cities.offer_nodes(ascent.trip(branch))?;
            }
            let freshness = FRESHNESS.max(1.0 / f64::from(round + 1));
            part = if round == 0 { part } else { ascent.whole * freshness / (1.0 - freshness) };
            ascent.whole += part;
            ascent.links.iter().for_each(|&link| ascent.shares[link as usize] += part);
            let (mut agreement, mut length) = (0.0, 0.0);
            for (way, &degree) in direction.iter_mut().zip(&ascent.degrees) {
                agreement += *way * f64::from(degree - 2);
                *way += freshness * (f64::from(degree - 2) - *way);
                length += *way * *way;
            }
            stale += 1;
            if weight > best {
                (best, stale, branch.bound) = (weight, 0, branch.bound.max(weight));
                branch.penalties.copy_from_slice(&penalties);
                stride = if agreement >= 0.0 { (stride * 1.3f64).min(2.0) } else { stride };
            } else if stale == effort.patience {
                (stride, stale) = (stride * 0.5, 0);
            }
            let cutoff = cities.cutoff();
            if branch.bound >= cutoff {
                return Ok(None);
            }
            if is_trip || length == 0.0 {
                break;
            }
            let step = stride * (cutoff - best + cities.grain()) as f64 / length;
            for ((penalty, from), way) in
                penalties.iter_mut().zip(&branch.penalties).zip(&direction)
            {
                *penalty = from.saturating_add((step * way) as i64).clamp(-largest, largest);
            }
        }
        Ok(Some(ascent))
    }

    fn new(branch: &Branch) -> Self {
        let nodes = branch.penalties.len();
        let arms =
            branch.links.iter().zip(0..branch.links.len() as u32).rev().flat_map(|(it, link)| {
                let ([a, b], weight) = (it.ends, it.weight - if it.is_taken { TAKEN } else { 0 });
                [(a, Arm { other: b, link, weight }), (b, Arm { other: a, link, weight })]
            });
        Self {
            arms: Rows::grouped(nodes, arms),
            parents: vec![NONE; nodes],
            links: vec![NONE; nodes],
            depths: vec![0; nodes],
            degrees: vec![0; nodes],
            keys: vec![0; nodes],
            fringe: Vec::new(),
            shares: vec![0.0; branch.links.len()],
            whole: 0.0,
        }
    }

    /// Makes the lightest 1-tree and gives its bound, if there is one.
    fn lightest(&mut self, branch: &Branch, penalties: &[i64]) -> Option<i64> {
        let Self { arms, parents, links, depths, degrees, keys, fringe, .. } = self;
        keys.fill(i64::MAX);
        keys[0] = i64::MIN;
        let mut node = 1;
        for _ in 2..keys.len() {
            keys[node] = i64::MIN;
            for arm in &arms[node as u32] {
                let other = arm.other as usize;
                let key = arm.weight + penalties[node] + penalties[other];
                if key < keys[other] {
                    fringe.extend((keys[other] == i64::MAX).then_some(arm.other));
                    (keys[other], parents[other], links[other]) = (key, node as u32, arm.link);
                }
            }
            let nearest = (0..fringe.len()).min_by_key(|&at| keys[fringe[at] as usize])?;
            node = fringe.swap_remove(nearest) as usize;
            depths[node] = depths[parents[node] as usize] + 1;
        }
        let key = |arm: &&Arm| arm.weight + penalties[arm.other as usize];
        links[0] = arms[0].iter().min_by_key(key)?.link;
        links[1] = arms[0].iter().filter(|arm| arm.link != links[0]).min_by_key(key)?.link;
        degrees.fill(0);
        let mut weight = 0;
        for link in links.iter().map(|&link| &branch.links[link as usize]) {
            link.ends.into_iter().for_each(|end| degrees[end as usize] += 1);
            weight += link.weight;
        }
        let excess =
            degrees.iter().zip(penalties).map(|(&degree, penalty)| i64::from(degree - 2) * penalty);
        Some(weight + excess.sum::<i64>())
    }

    /// The nodes in order, from node 0, of a 1-tree that is a trip.
    fn trip(&self, branch: &Branch) -> Vec<u32> {
        let mut others = vec![0; self.links.len()];
        for [a, b] in self.links.iter().map(|&link| branch.links[link as usize].ends) {
            (others[a as usize], others[b as usize]) =
                (others[a as usize] ^ b, others[b as usize] ^ a);
        }
        let [a, b] = branch.links[self.links[0] as usize].ends;
        let steps = std::iter::successors(Some([0, a ^ b]), |&[last, at]| {
            Some([at, others[at as usize] ^ last])
        });
        steps.map(|[node, _]| node).take(others.len()).collect()
    }

    /// Drops each link that would lift the bound to `cutoff`, and takes each whose loss would. Returns
    /// the shares of those that are left.
    pub fn rule_out(
        mut self,
        branch: &mut Branch,
        cutoff: i64,
        run: &Run,
    ) -> Result<Vec<f64>, Stop> {
        let penalties = &branch.penalties;
        let slack = cutoff - self.lightest(branch, penalties).expect("the ascent had a tree");
        let weight = |link: u32| {
            let link = &branch.links[link as usize];
            link.weight + link.ends.iter().map(|&end| penalties[end as usize]).sum::<i64>()
        };
        // For each link of the tree: its weight if it may be left, and the least that leaving it adds.
        let is_open = |link: u32| !branch.links[link as usize].is_taken;
        let mut losses = Vec::from_iter(
            self.links.iter().map(|&it| (is_open(it).then(|| weight(it)), i64::MAX)),
        );
        let mut is_kept = vec![false; branch.links.len()];
        self.links.iter().for_each(|&link| is_kept[link as usize] = true);
        for (link, is_kept) in (0..).zip(&mut is_kept).filter(|(_, is_kept)| !**is_kept) {
            if link % 4096 == 0 {
                run.check()?;
            }
            let (own, [mut a, mut b]) =
                (weight(link), branch.links[link as usize].ends.map(|end| end as usize));
            let mut replace = |place: usize| {
                if let (Some(replaced), loss) = &mut losses[place] {
                    *loss = (own - *replaced).min(*loss);
                    *is_kept |= own - *replaced < slack;
                }
            };
            if a.min(b) == 0 {
                (0..2).for_each(replace);
                continue;
            }
            while a != b {
                let deeper = if self.depths[a] > self.depths[b] { &mut a } else { &mut b };
                replace(*deeper);
                *deeper = self.parents[*deeper] as usize;
            }
        }
        for (&link, (_, loss)) in self.links.iter().zip(losses) {
            branch.links[link as usize].is_taken |= loss >= slack;
        }
        let kept = || (0..is_kept.len()).filter(|&link| is_kept[link]);
        branch.links = kept().map(|link| branch.links[link]).collect();
        Ok(kept().map(|link| self.shares[link] / self.whole).collect())
    }
}
