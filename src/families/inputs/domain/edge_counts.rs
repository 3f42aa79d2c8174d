//! The number of edge lists of each kind.
//!
//! A row holds the number of lists of 0, 1, 2, … edges. Two lists over separate sets of edges
//! interleave in a binomial number of ways, so the usual recurrences for labelled graphs carry
//! over with `interleave` as their product.

use num_bigint::{BigInt, BigUint};
use num_traits::{One, Zero};

use super::{Edges, GraphKind};
use crate::families::inputs::effort::{Effort, Halt};

type Row = Vec<BigInt>;

pub(super) fn count(edges: &Edges, effort: &mut Effort) -> Result<BigUint, Halt> {
    let Edges { vertices, count, kind, .. } = *edges;
    let shapes = if edges.is_tree() {
        let trees = effort.power(&vertices.into(), vertices.saturating_sub(2))?;
        let orders = effort.falling(count as u128, count)?;
        effort.product(&trees, &orders)? << if kind.ascending { 0 } else { count }
    } else if kind.connected || kind.acyclic || (kind.loops && !kind.multi && spellings(kind) > 1) {
        by_recurrence(edges, effort)?
    } else if kind.multi {
        let loops = if kind.loops { vertices as u128 } else { 0 };
        let choices = (kind.capacity(vertices) - loops) * spellings(kind) + loops;
        effort.power(&choices.into(), count)?
    } else {
        effort.falling(kind.capacity(vertices), count)?
            << if spellings(kind) > 1 { count } else { 0 }
    };
    let weights = effort.power(&edges.weights.width().into(), count)?;
    effort.product(&shapes, &weights)
}

/// The ways to write an edge that is no loop.
fn spellings(kind: GraphKind) -> u128 {
    if kind.directed || kind.ascending { 1 } else { 2 }
}

fn by_recurrence(edges: &Edges, effort: &mut Effort) -> Result<BigUint, Halt> {
    let Edges { vertices, count, kind, .. } = *edges;
    let (n, m) = (vertices as u64 + 1, count as u64 + 1);
    let limbs = m * u64::from(n.ilog2() + 1) / 32 + 1;
    effort.spend([n, m, m, 8 + limbs].into_iter().fold(n, u64::saturating_mul))?;

    // The lists over `slots` possible edges, each with `ways` to be written.
    let lists = |slots: u128, ways: u128| -> Row {
        let choices = |used| if kind.multi { slots } else { slots.saturating_sub(used) } * ways;
        let grow =
            |lists: &mut BigInt, used| Some(std::mem::replace(lists, &*lists * choices(used)));
        (0..=count as u128).scan(BigInt::one(), grow).collect()
    };
    let mut all: Vec<Row> = vec![lists(0, 1)];
    for n in 1..=vertices {
        let loops = if kind.loops { n as u128 } else { 0 };
        all.push(if kind.acyclic {
            // Inclusion and exclusion over the sets of k vertices that no edge enters.
            sum(
                count,
                (1..=n).map(|k| {
                    let sets = if k % 2 == 1 { choose(n, k) } else { -choose(n, k) };
                    (sets, interleave(&lists((k * (n - k)) as u128, 1), &all[n - k]))
                }),
            )
        } else {
            interleave(&lists(kind.capacity(n) - loops, spellings(kind)), &lists(loops, 1))
        });
    }
    if !kind.connected {
        return Ok(all[vertices][count].magnitude().clone());
    }
    let mut connected: Vec<Row> = vec![all[0].clone()];
    for n in 1..=vertices {
        // All graphs, less those in which the first vertex's part has only k vertices.
        let split = (1..n).map(|k| (-choose(n - 1, k - 1), interleave(&connected[k], &all[n - k])));
        connected.push(sum(count, split.chain([(BigInt::one(), all[n].clone())])));
    }
    Ok(connected[vertices][count].magnitude().clone())
}

fn choose(n: usize, k: usize) -> BigInt {
    num_integer::binomial(n.into(), k.into())
}

fn interleave(left: &Row, right: &Row) -> Row {
    let lists = |edges: usize| {
        let (mut ways, mut total) = (BigInt::one(), BigInt::zero());
        for taken in 0..=edges {
            total += &ways * &left[taken] * &right[edges - taken];
            ways = ways * (edges - taken) / (taken + 1);
        }
        total
    };
    (0..left.len()).map(lists).collect()
}

fn sum(edges: usize, terms: impl Iterator<Item = (BigInt, Row)>) -> Row {
    let mut total = vec![BigInt::zero(); edges + 1];
    for (factor, row) in terms {
        total.iter_mut().zip(row).for_each(|(total, term)| *total += term * &factor);
    }
    total
}
