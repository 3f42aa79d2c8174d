//! Draws sequences from the states of the climb, all of which are kept with their ways to finish.

use num_bigint::BigUint;
use num_integer::Integer;
use rustc_hash::FxHashMap;

use super::bounds::Bounds;
use super::climb::{Windows, climb, place, tied_across};
use crate::families::pace::Pace;
use crate::search::run::Reservation;
use crate::search::{Random, Run, Stop};

/// What can be done in a state: place the next level here, or climb by one.
#[derive(Clone, Copy)]
struct Node {
    /// How far the next level may still climb.
    slack: i64,
    /// The state after placing it, in the next layer, and the climb to that state's start.
    placed: usize,
    lead: i64,
    /// The state after climbing, in this layer. Without one, every height leads to `placed`.
    climbed: Option<usize>,
}

/// The states that wait for one level, and the ways to finish from each.
struct Layer {
    nodes: Vec<Node>,
    ways: Vec<BigUint>,
}

pub(super) struct Gaps {
    /// The climb from level 0 to the first state.
    lead: i64,
    /// One for each level above 0, then one for the end.
    layers: Vec<Layer>,
    claim: Reservation,
}

impl Gaps {
    pub fn new(bounds: &Bounds, run: &Run) -> Result<Self, Stop> {
        let mut gaps = Self::explore(bounds, run)?;
        gaps.tally(run)?;
        Ok(gaps)
    }

    /// The levels' heights in a uniform answer.
    pub fn draw(&self, random: &mut Random) -> Vec<i64> {
        let mut rank = random.big_below(&self.layers[0].ways[0]);
        let (mut heights, mut height, mut state) = (vec![0], self.lead, 0);
        for pair in self.layers.windows(2) {
            let mut node = pair[0].nodes[state];
            while let Some(climbed) = node.climbed.filter(|_| rank >= pair[1].ways[node.placed]) {
                rank -= &pair[1].ways[node.placed];
                (height, node) = (height + 1, pair[0].nodes[climbed]);
            }
            let (climb, rest) = rank.div_rem(&pair[1].ways[node.placed]);
            height += i64::try_from(climb).expect("at most the slack");
            heights.push(height);
            (rank, height, state) = (rest, height + node.lead, node.placed);
        }
        heights
    }

    fn explore(bounds: &Bounds, run: &Run) -> Result<Self, Stop> {
        let closure = bounds.closure(run)?;
        let (mut claim, mut pace) = (run.reserve(0)?, Pace::new(run));
        let mut waiting = tied_across(bounds, 0);
        let (lead, first) = place(&closure, 0, &[], &[], &waiting);
        let mut states = States::default();
        states.number(first);
        let (mut layers, mut kept) = (Vec::new(), 0);
        for level in 1..bounds.level_count() {
            let (later, mut next) = (tied_across(bounds, level), States::default());
            let mut nodes = Vec::new();
            run.meter().set_fraction((level - 1) as f64 / bounds.level_count() as f64);
            while let Some(windows) = states.unexplored.pop_front() {
                pace.spend(1)?;
                let slack = windows[0].1;
                let (lead, placed) = place(&closure, level, &waiting, &windows, &later);
                let climbed = (slack > 0 && waiting.len() > 1)
                    .then(|| states.number(climb(&closure, &waiting, &windows)));
                nodes.push(Node { slack, placed: next.number(placed), lead, climbed });
                kept += 2 * size_of::<(Node, BigUint)>();
                if nodes.len() % 1024 == 0 {
                    claim.resize((kept + states.bytes + next.bytes) as u64)?;
                }
            }
            layers.push(Layer { nodes, ways: Vec::new() });
            (states, waiting) = (next, later);
        }
        claim.resize(kept as u64)?;
        layers.push(Layer { nodes: Vec::new(), ways: vec![1u32.into()] });
        Ok(Self { lead, layers, claim })
    }

    fn tally(&mut self, run: &Run) -> Result<(), Stop> {
        let mut bytes: usize = self.layers.iter().map(|layer| size_of_val(&*layer.nodes)).sum();
        for at in (1..self.layers.len()).rev() {
            let [layer, next] = self.layers.get_disjoint_mut([at - 1, at]).expect("two layers");
            let digits = next.ways.iter().map(BigUint::bits).max().unwrap_or(0) as usize / 8;
            let more = layer.nodes.len() * (size_of::<BigUint>() + digits + 16);
            self.claim.resize((bytes + 2 * more) as u64)?;
            run.spend(0)?;
            let mut by_slack: Vec<usize> = (0..layer.nodes.len()).collect();
            by_slack.sort_unstable_by_key(|&state| layer.nodes[state].slack);
            layer.ways.resize(layer.nodes.len(), BigUint::ZERO);
            for state in by_slack {
                let node = layer.nodes[state];
                layer.ways[state] = match node.climbed {
                    Some(climbed) => &next.ways[node.placed] + &layer.ways[climbed],
                    None => &next.ways[node.placed] * (node.slack as u64 + 1),
                };
            }
            bytes += more;
        }
        Ok(())
    }
}

/// One layer's states, numbered in the order they are explored.
#[derive(Default)]
struct States {
    numbers: FxHashMap<Windows, usize>,
    unexplored: std::collections::VecDeque<Windows>,
    bytes: usize,
}

impl States {
    fn number(&mut self, windows: Windows) -> usize {
        let fresh = self.numbers.len();
        *self.numbers.entry(windows).or_insert_with_key(|windows| {
            self.bytes += 2 * size_of_val(&**windows) + 128;
            self.unexplored.push_back(windows.clone());
            fresh
        })
    }
}
