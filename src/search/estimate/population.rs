//! One probe of a tree: a population of nodes, taken down a level at a time.
//!
//! Invariant: each member's weight is one over its chance of being in the population, so a level's
//! weights sum to an unbiased estimate of that level's nodes. With one member this is Knuth's random
//! probe (1975). With many, members that die are replaced by the children of those that live
//! (Rubinstein's stochastic enumeration), and half of the places are shared evenly among the kinds of
//! node, told apart by their numbers of branches (after Chen's heuristic sampling), so that a rare
//! kind with a huge subtree is not lost.

use super::figure::ln_sum;
use crate::search::{Random, Run, Stop, Tree};

/// The moves between two looks at the budget.
const SLICE: u64 = 64;
/// The kinds of node: one for each small number of branches, then two for each doubling.
const KINDS: usize = 48;

/// What one probe found, as natural logarithms.
pub(super) struct Totals {
    pub ln_nodes: f64,
    pub ln_answers: f64,
    /// The nodes and answers it met, if those were all there are.
    pub whole: Option<(u64, u64)>,
}

pub(super) struct Population<'a> {
    tree: &'a mut dyn Tree,
    run: &'a Run,
    /// Every node of this probe so far; the root is the first.
    nodes: Vec<Node>,
    /// The node that `tree` is at.
    at: usize,
    /// In depth-first order, so that the tree moves little between them.
    members: Vec<Member>,
    parents: Vec<Member>,
    descents: Vec<usize>,
    moves: u64,
}

#[derive(Clone, Copy)]
struct Node {
    parent: usize,
    branch: usize,
}

#[derive(Clone, Copy)]
struct Member {
    node: usize,
    /// Relative to the level's scale.
    weight: f64,
    branches: usize,
}

#[derive(Clone, Copy, Default)]
struct Kind {
    children: f64,
    weight: f64,
    /// A child's chance of being kept, for each unit of its weight.
    rate: f64,
    /// How much more chance must pass before the next child is kept.
    wait: f64,
}

impl<'a> Population<'a> {
    pub fn new(tree: &'a mut dyn Tree, run: &'a Run) -> Self {
        let (members, parents, descents) = (Vec::new(), Vec::new(), Vec::new());
        Self { tree, run, nodes: Vec::new(), at: 0, members, parents, descents, moves: 0 }
    }

    /// Probes with about `size` members. After a `Stop`, the tree is left somewhere below its root.
    pub fn probe(&mut self, size: usize, random: &mut Random) -> Result<Totals, Stop> {
        self.nodes.clear();
        self.nodes.push(Node { parent: 0, branch: 0 });
        self.members.push(Member { node: 0, weight: 1.0, branches: 0 });
        let (mut ln_scale, mut ln_nodes, mut ln_answers) =
            (0.0, f64::NEG_INFINITY, f64::NEG_INFINITY);
        let (mut answers_met, mut is_whole) = (0, true);
        let (mut memory, mut depth) = (self.run.reserve(0)?, 0);
        while !self.members.is_empty() {
            // A probe that outgrows its memory is lost, like one that outgrows its time.
            depth += 1;
            let bytes = 32 * self.nodes.len() + 128 * (self.members.len() + depth);
            let claimed = memory.resize(bytes.saturating_sub(1 << 19) as u64);
            claimed.and_then(|()| self.tree.settle(self.run)).map_err(|_| Stop::Budget)?;
            let (mut nodes, mut answers) = (0.0, 0.0);
            for at in 0..self.members.len() {
                let Member { node, weight, .. } = self.members[at];
                self.move_to(node)?;
                self.members[at].branches = self.tree.branches();
                nodes += weight;
                if self.tree.is_answer() {
                    answers += weight;
                    answers_met += 1;
                }
            }
            ln_nodes = ln_sum(ln_nodes, ln_scale + nodes.ln());
            ln_answers = ln_sum(ln_answers, ln_scale + answers.ln());
            ln_scale += nodes.ln();
            self.members.iter_mut().for_each(|member| member.weight /= nodes);
            is_whole &= self.breed(size, random);
        }
        self.move_to(0)?;
        let whole = is_whole.then_some((self.nodes.len() as u64, answers_met));
        Ok(Totals { ln_nodes, ln_answers, whole })
    }

    /// Replaces the members by about `size` of their children. Says whether that is all of them.
    fn breed(&mut self, size: usize, random: &mut Random) -> bool {
        self.parents.clear();
        self.parents.extend(self.members.drain(..).filter(|member| member.branches > 0));
        if let (1, &[parent]) = (size, &self.parents[..]) {
            let branch = random.below(parent.branches as u64) as usize;
            self.keep(parent.node, branch, parent.weight * parent.branches as f64);
            return parent.branches == 1;
        }
        let mut kinds = self.allot(size, random);
        let mut kept_all = true;
        for at in 0..self.parents.len() {
            let Member { node, weight, branches } = self.parents[at];
            let kind = &mut kinds[kind_of(branches)];
            let chance = weight * kind.rate;
            if chance >= 1.0 || kind.rate.is_infinite() {
                (0..branches).for_each(|branch| self.keep(node, branch, weight));
                continue;
            }
            // Evenly spaced draws: each child has its chance, and their number hardly varies.
            kept_all = false;
            while kind.wait < chance * branches as f64 {
                self.keep(node, ((kind.wait / chance) as usize).min(branches - 1), 1.0 / kind.rate);
                kind.wait += 1.0;
            }
            kind.wait -= chance * branches as f64;
        }
        kept_all
    }

    /// Shares `size` places among the kinds of parent: half by weight, and half evenly.
    fn allot(&self, size: usize, random: &mut Random) -> [Kind; KINDS] {
        let mut kinds = [Kind::default(); KINDS];
        for parent in &self.parents {
            let kind = &mut kinds[kind_of(parent.branches)];
            kind.children += parent.branches as f64;
            kind.weight += parent.branches as f64 * parent.weight;
        }
        let total = |part: fn(&Kind) -> f64| kinds.iter().map(part).sum::<f64>();
        let (children, weight) = (total(|kind| kind.children), total(|kind| kind.weight));
        let present = total(|kind| kind.children.min(1.0));
        for kind in kinds.iter_mut().filter(|kind| kind.children > 0.0) {
            let places = size as f64 * (kind.weight / weight + 1.0 / present) / 2.0;
            kind.rate = if children <= size as f64 { f64::INFINITY } else { places / kind.weight };
            kind.wait = random.unit();
        }
        kinds
    }

    fn keep(&mut self, parent: usize, branch: usize, weight: f64) {
        self.members.push(Member { node: self.nodes.len(), weight, branches: 0 });
        self.nodes.push(Node { parent, branch });
    }

    /// Goes up to the common ancestor and down again. A parent precedes its children in `nodes`.
    fn move_to(&mut self, target: usize) -> Result<(), Stop> {
        let mut above = target;
        while self.at != above {
            if self.at > above {
                self.tree.ascend();
                self.at = self.nodes[self.at].parent;
            } else {
                self.descents.push(self.nodes[above].branch);
                above = self.nodes[above].parent;
            }
        }
        while let Some(branch) = self.descents.pop() {
            self.tree.descend(branch);
            self.moves += 1;
            if self.moves.is_multiple_of(SLICE) {
                self.run.spend(SLICE)?;
            }
        }
        self.at = target;
        Ok(())
    }

    /// The nodes of the last probe, finished or not.
    pub fn nodes_met(&self) -> usize {
        self.nodes.len()
    }
}

fn kind_of(branches: usize) -> usize {
    if branches < 16 {
        return branches;
    }
    let doublings = branches.ilog2() as usize;
    (2 * doublings + 8 + (branches >> (doublings - 1) & 1)).min(KINDS - 1)
}
