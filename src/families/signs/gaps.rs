//! Counts and draws sequences by climbing through the heights, placing the levels in order.
//!
//! Invariant: a state is the tightest window, measured from the present height, of each level to
//! come that a range ties to a placed one. The next level's window starts at the present height.
//! Equal states have equal futures and are merged; no state is a dead end.

use num_bigint::BigUint;
use num_integer::Integer;
use rustc_hash::FxHashMap;

use super::bounds::{Bounds, Closure, Range};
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
    pub fn count(bounds: &Bounds, run: &Run) -> Result<BigUint, Stop> {
        let mut gaps = Self::explore(bounds, run)?;
        gaps.tally(false, run)?;
        Ok(gaps.layers[0].ways.swap_remove(0))
    }

    /// Keeps every state's count, for `draw`.
    pub fn new(bounds: &Bounds, run: &Run) -> Result<Self, Stop> {
        let mut gaps = Self::explore(bounds, run)?;
        gaps.tally(true, run)?;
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

    fn tally(&mut self, keep: bool, run: &Run) -> Result<(), Stop> {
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
            if keep {
                bytes += more;
            } else {
                next.ways = Vec::new();
            }
        }
        Ok(())
    }
}

/// The lowest and highest height of each waiting level.
type Windows = Box<[(i64, i64)]>;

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

/// The next level after `level`, and each higher one that a range ties to `level` or a lower one.
fn tied_across(bounds: &Bounds, level: usize) -> Vec<usize> {
    let steps = bounds.levels().windows(2).map(|step| (step[0].min(step[1]), step[0].max(step[1])));
    let crossing = steps.filter(|&(low, high)| low <= level && level < high).map(|(_, high)| high);
    let mut tied: Vec<usize> = crossing.chain((level + 1..bounds.level_count()).take(1)).collect();
    tied.sort_unstable();
    tied.dedup();
    tied
}

/// Places `level` at the present height. Returns the climb to the next level's window, and the
/// windows of the `later` levels from there.
fn place(
    closure: &Closure,
    level: usize,
    waiting: &[usize],
    windows: &[(i64, i64)],
    later: &[usize],
) -> (i64, Windows) {
    let window = |&to: &usize| {
        let Range { low, high } = closure.rise(level, to);
        // A level that was already waiting has a tight window, which no other can improve on.
        let sources = waiting.binary_search(&to).map_or(0..waiting.len(), |at| at..at + 1);
        sources.fold((low, high), |(low, high), from| {
            let rise = closure.rise(waiting[from], to);
            (low.max(windows[from].0 + rise.low), high.min(windows[from].1 + rise.high))
        })
    };
    let mut placed: Windows = later.iter().map(window).collect();
    let lead = placed.first().map_or(0, |next| next.0);
    placed.iter_mut().for_each(|window| *window = (window.0 - lead, window.1 - lead));
    (lead, placed)
}

fn climb(closure: &Closure, waiting: &[usize], windows: &[(i64, i64)]) -> Windows {
    let lowered = |(&level, &(low, high)): (&usize, &(i64, i64))| {
        ((low - 1).max(closure.rise(waiting[0], level).low), high - 1)
    };
    waiting.iter().zip(windows).map(lowered).collect()
}
