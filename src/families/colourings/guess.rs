//! One colouring, by heuristics that may give up: Brélaz's greedy order, and then Hertz and de Werra's
//! tabu search on the clashes that it leaves.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::graph::Graph;
use crate::search::run::Pace;
use crate::search::{Random, Run, Stop};

const NONE: u32 = u32::MAX;

/// The moves that the tabu search may weigh, for each pair of a vertex and an edge; and at most.
const EFFORT: [u64; 2] = [100, 300_000_000];

/// Colours for some of the vertices, which may clash.
struct Attempt<'a> {
    graph: &'a Graph,
    palette: usize,
    colours: Vec<u32>,
    /// For each vertex and colour, the neighbours that have it.
    beside: Vec<u32>,
}

/// Each vertex's colour. A graph that has a vertex must have a colour.
pub(super) fn colouring(
    graph: &Graph,
    colours: u64,
    random: Option<&mut Random>,
    run: &Run,
) -> Result<Option<Vec<u32>>, Stop> {
    let _memory = run.reserve_for_problem(48 * graph.len() + 24 * graph.edge_count())?;
    // A greedy colouring that needs k colours has k(k-1)/2 edges at least.
    let most = graph.vertices().map(|vertex| graph.degree(vertex)).max().unwrap_or(0);
    let palette = colours.min(most.min((2 * graph.edge_count()).isqrt() + 1) as u64 + 1) as usize;
    let table = graph.len() as u64 * palette as u64;
    let mut memory = run.reserve((4 * table).saturating_sub(1 << 20))?;
    let (colours, beside) = (vec![NONE; graph.len()], vec![0; table as usize]);
    let (mut attempt, is_random) = (Attempt { graph, palette, colours, beside }, random.is_some());
    let mut fixed = Random::new(0);
    let random = random.unwrap_or(&mut fixed);
    attempt.dsatur(is_random.then_some(random), run)?;
    if graph.vertices().any(|vertex| attempt.clashes(vertex) > 0) {
        memory.resize((8 * table).saturating_sub(1 << 20))?;
        if !attempt.tabu_search(random, run)? {
            return Ok(None);
        }
    }
    if is_random {
        let mut names = Vec::from_iter(0..palette as u32);
        random.shuffle(&mut names);
        attempt.colours.iter_mut().for_each(|colour| *colour = names[*colour as usize]);
    }
    Ok(Some(attempt.colours))
}

impl Attempt<'_> {
    fn place(&self, vertex: u32, colour: u32) -> usize {
        vertex as usize * self.palette + colour as usize
    }

    fn clashes(&self, vertex: u32) -> u32 {
        self.beside[self.place(vertex, self.colours[vertex as usize])]
    }

    fn paint(&mut self, vertex: u32, colour: u32) {
        let old = std::mem::replace(&mut self.colours[vertex as usize], colour);
        for &other in self.graph.neighbours(vertex) {
            let row = self.place(other, 0);
            self.beside[row + colour as usize] += 1;
            if old != NONE {
                self.beside[row + old as usize] -= 1;
            }
        }
    }

    /// The vertex that sees the most colours goes next, and takes the first that clashes least.
    fn dsatur(&mut self, mut random: Option<&mut Random>, run: &Run) -> Result<(), Stop> {
        let (graph, mut pace) = (self.graph, Pace::new(run));
        let tie =
            |vertex| random.as_mut().map_or(graph.degree(vertex) as u32, |it| it.word() as u32);
        let mut keys = Vec::from_iter(graph.vertices().map(tie).map(u64::from));
        let mut queue = BinaryHeap::new();
        queue.extend(graph.vertices().map(|it| (keys[it as usize], Reverse(it))));
        while let Some((_, Reverse(vertex))) = queue.pop() {
            if self.colours[vertex as usize] != NONE {
                continue;
            }
            let clashes = |&colour: &u32| self.beside[self.place(vertex, colour)];
            let colour = (0..self.palette as u32).min_by_key(clashes).expect("there is a colour");
            self.paint(vertex, colour);
            for &other in graph.neighbours(vertex) {
                if self.colours[other as usize] == NONE
                    && self.beside[self.place(other, colour)] == 1
                {
                    keys[other as usize] += 1 << 32;
                    queue.push((keys[other as usize], Reverse(other)));
                }
            }
            pace.spend(graph.degree(vertex) + self.palette)?;
        }
        Ok(())
    }

    /// Makes the best move of a clashing vertex again and again, but none back for a while.
    fn tabu_search(&mut self, random: &mut Random, run: &Run) -> Result<bool, Stop> {
        let (graph, mut pace) = (self.graph, Pace::new(run));
        let mut effort =
            (EFFORT[0] * graph.len() as u64 * graph.edge_count() as u64).min(EFFORT[1]);
        let mut tabu_until = vec![0; self.beside.len()];
        let (mut clashing, mut is_listed) =
            (Vec::from_iter(graph.vertices()), vec![true; graph.len()]);
        for turn in 1u32.. {
            clashing.retain(|&vertex| {
                is_listed[vertex as usize] = self.clashes(vertex) > 0;
                is_listed[vertex as usize]
            });
            if clashing.is_empty() || effort == 0 {
                break;
            }
            let (mut least, mut moves) = (i64::MAX, Vec::new());
            for &vertex in &clashing {
                for colour in
                    (0..self.palette as u32).filter(|&it| it != self.colours[vertex as usize])
                {
                    let place = self.place(vertex, colour);
                    let rise = i64::from(self.beside[place]) - i64::from(self.clashes(vertex));
                    if rise <= least && tabu_until[place] < turn {
                        if std::mem::replace(&mut least, rise) > rise {
                            moves.clear();
                        }
                        moves.push((vertex, colour));
                    }
                }
            }
            let mut work = clashing.len() * self.palette;
            if !moves.is_empty() {
                let (vertex, colour) = moves[random.below(moves.len() as u64) as usize];
                // The part that grows with the turns gets it out of longer cycles.
                let tenure =
                    random.below(10 + u64::from(turn >> 10) % 30) + clashing.len() as u64 * 3 / 5;
                tabu_until[self.place(vertex, self.colours[vertex as usize])] =
                    turn + tenure as u32;
                self.paint(vertex, colour);
                let is_new = |&&other: &&u32| {
                    self.colours[other as usize] == colour
                        && !std::mem::replace(&mut is_listed[other as usize], true)
                };
                clashing.extend(graph.neighbours(vertex).iter().filter(is_new));
                work += graph.degree(vertex);
            }
            effort = effort.saturating_sub(work as u64);
            pace.spend(work)?;
        }
        Ok(clashing.is_empty())
    }
}
