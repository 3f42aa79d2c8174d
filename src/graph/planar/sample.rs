//! Exactly uniform perfect matchings: pair the vertices of a separator, and go on in each piece left.
//!
//! Invariant: the settled pairs of `matching` are the ones drawn. Its other pairs show that every
//! piece has a matching, and are the pivots of that piece's elimination.

use std::ops::ControlFlow;

use super::Matrix;
use super::cut::Cut;
use super::residues::Primes;
use crate::graph::Edge;
use crate::graph::blossom::Matching;
use crate::search::run::Reservation;
use crate::search::{Random, Run, Stop};

/// The bytes of a draw for each vertex, beside its cuts.
const DRAW_BYTES: u64 = 600;

pub(crate) struct Sampler<'a> {
    matrix: &'a Matrix,
    matching: Matching<'a>,
    primes: Primes,
    /// Each component with its first cut, which all draws share.
    components: Vec<(Piece, Cut, Reservation)>,
    run: &'a Run,
}

/// A connected subgraph, and the number of each of its vertices in the whole.
struct Piece {
    matrix: Matrix,
    members: Vec<u32>,
}

impl<'a> Sampler<'a> {
    /// `None` if there is no perfect matching.
    pub fn new(matrix: &'a Matrix, run: &'a Run) -> Result<Option<Self>, Stop> {
        let _memory = run.reserve_for_problem(160 * matrix.graph.len())?;
        let Ok(matching) = Matching::find(&matrix.graph, run)? else { return Ok(None) };
        let (primes, mut components) = (Primes::new(run), Vec::new());
        for piece in pieces(matrix, &Vec::from_iter(matrix.graph.vertices()), &matching) {
            let (cut, memory) = piece.cut(&matching, &primes, run)?;
            components.push((piece, cut, memory));
        }
        Ok(Some(Self { matrix, matching, primes, components, run }))
    }

    /// Visits `draws` independent matchings. Each has a stream of its own, so threads can share them.
    pub fn sample(
        &self,
        draws: u64,
        seed: u64,
        visit: &mut dyn FnMut(&[Edge]) -> ControlFlow<()>,
    ) -> Result<(), Stop> {
        let run = self.run;
        let tables: u64 = self.components.iter().map(|(.., memory)| memory.bytes()).sum();
        let bytes = tables + DRAW_BYTES * self.matrix.graph.len() as u64;
        let at_once = (run.memory_left() / (4 * bytes + 1)).clamp(1, run.thread_count() as u64);
        let _memory = run.reserve((at_once * bytes).saturating_sub(1 << 20))?;
        let mut done = 0;
        while done < draws {
            let batch = Vec::from_iter((done..draws).take(at_once as usize));
            let draw = |number| Ok(self.draw(&mut Random::stream(seed, number)));
            for pairs in run.map_in_parallel(batch, draw)? {
                if visit(&pairs?).is_break() {
                    return Ok(());
                }
                done += 1;
            }
        }
        Ok(())
    }

    fn draw(&self, random: &mut Random) -> Result<Vec<Edge>, Stop> {
        let (mut matching, mut waiting) = (self.matching.clone(), Vec::new());
        let mut pair_off = |piece: &Piece, cut: Cut, matching: &mut Matching| {
            for pair in cut.draw(&piece.matrix, random, self.run)? {
                let is_possible = matching.settle(pair.map(|at| piece.members[at as usize]))?;
                assert!(is_possible, "a pair is drawn only if some matching holds it");
            }
            Ok(pieces(&piece.matrix, &piece.members, matching))
        };
        for (component, cut, _) in &self.components {
            waiting.extend(pair_off(component, cut.clone(), &mut matching)?);
        }
        while let Some(piece) = waiting.pop() {
            let (cut, _memory) = piece.cut(&matching, &self.primes, self.run)?;
            waiting.extend(pair_off(&piece, cut, &mut matching)?);
        }
        Ok(matching.pairs().collect())
    }
}

impl Piece {
    fn cut(
        &self,
        matching: &Matching,
        primes: &Primes,
        run: &Run,
    ) -> Result<(Cut, Reservation), Stop> {
        let Self { matrix, members } = self;
        let place = |vertex| members.partition_point(|&member| member < vertex) as u32;
        Cut::new(matrix, &|at| place(matching.mate(members[at as usize])), primes, run)
    }
}

/// The components of the unsettled vertices that leave a choice.
fn pieces(matrix: &Matrix, numbers: &[u32], matching: &Matching) -> Vec<Piece> {
    let present = numbers.iter().map(|&vertex| !matching.is_settled(vertex)).collect();
    let piece = |component: Vec<u32>| Piece {
        matrix: matrix.induced(&component),
        members: component.into_iter().map(|at| numbers[at as usize]).collect(),
    };
    let components = matrix.graph.components(present).into_iter();
    components.filter(|component| component.len() > 2).map(piece).collect()
}
