//! Sparse elimination of a Kasteleyn matrix, two rows at a time, modulo a word.
//!
//! The pivots are the pairs of one perfect matching, each turned so that its entry is positive.
//! Invariant: the product of the first pivots counts the matchings of the vertices eliminated so far.
//! That is at least 1, so no pivot is 0 in the integers, no rows are swapped, and no sign is lost. A
//! modulus that shares a factor with one of those counts is *unlucky*, and gives no result.
//!
//! Rows `2k` and `2k + 1` are pivot `k`, and only entries above the diagonal are kept. An entry of one
//! row of a pivot adds a multiple of the other to a later row. In a bipartite graph the two have
//! their entries on opposite sides, so the work is that of the determinant of half the size.
//!
//! After the pivots come the rows of a *border*: new vertices that each hang from a given one. They
//! are not eliminated, and end as those vertices' entries in the inverse of the matrix.

use super::order::minimum_degree;
use super::residues::{Primes, Ring};
use super::sources::Sources;
use super::{Matrix, NONE};
use crate::graph::{Edge, Graph};
use crate::search::run::{Pace, Reservation, Threshold};
use crate::search::sort::invert;
use crate::search::{Run, Stop};

/// The nanoseconds of a product, of an entry, and of a pivot's reciprocal.
const WORK: [f64; 3] = [1.0, 10.0, 200.0];

/// The work of an elimination that is worth waking threads for.
const SHARED_WORK: Threshold<f64> = Threshold { full: 2e5, miniature: 1e4 };

/// The pairs of the perfect matching `mate`, in the order to eliminate them.
pub(super) fn pivots(
    matrix: &Matrix,
    mate: &dyn Fn(u32) -> u32,
    run: &Run,
) -> Result<Vec<Edge>, Stop> {
    let graph = &matrix.graph;
    let _memory = run.reserve_for_problem(24 * graph.len() + 8 * graph.edge_count())?;
    let turned = graph.vertices().map(|vertex| [vertex, mate(vertex)]);
    let pairs: Vec<Edge> = turned.filter(|&pair| matrix.entry(pair) > 0).collect();
    let places = invert(pairs.as_flattened().iter().map(|&vertex| vertex as usize), graph.len());
    let links = graph.edges().map(|edge| edge.map(|vertex| places[vertex as usize] / 2));
    let contracted = Graph::from_edges(pairs.len(), links.filter(|[a, b]| a != b));
    Ok(minimum_degree(&contracted, run)?.into_iter().map(|at| pairs[at as usize]).collect())
}

/// Where the entries of an elimination lie, which is the same for every modulus.
pub(super) struct Elimination {
    /// The rows before the border.
    inner: usize,
    /// Row `i` has its entries in `columns[starts[i]..starts[i + 1]]`, which increase.
    starts: Vec<usize>,
    columns: Vec<u32>,
    /// The matrix: the place of each entry, and its value.
    given: Vec<(usize, i32)>,
    /// The nanoseconds for one modulus.
    pub work: f64,
    _memory: Reservation,
}

pub(super) struct Eliminated {
    pub ring: Ring,
    pub pfaffian: u64,
    /// The entries in the border's rows.
    pub border: Vec<u64>,
}

impl Elimination {
    pub fn new(matrix: &Matrix, pivots: &[Edge], border: &[u32], run: &Run) -> Result<Self, Stop> {
        let (vertices, inner) = (pivots.as_flattened(), 2 * pivots.len());
        let rows = inner + border.len();
        let fixed = 48 * rows + 32 * matrix.graph.edge_count();
        let (mut memory, mut pace) = (run.reserve_for_problem(fixed)?, Pace::new(run));
        let places = invert(vertices.iter().map(|&vertex| vertex as usize), inner);
        let mut hanging = vec![NONE; inner];
        border.iter().zip(inner as u32..).for_each(|(&vertex, row)| hanging[vertex as usize] = row);
        let (mut starts, mut columns, mut given) = (vec![0], Vec::new(), Vec::new());
        let (mut sources, mut seen, mut found) = (Sources::new(rows), vec![NONE; rows], Vec::new());
        let mut products = 0;
        for row in 0..rows {
            let own = vertices.get(row).into_iter().flat_map(|&vertex| {
                let entries = matrix.row(vertex).map(|(to, entry)| (places[to as usize], entry));
                entries.chain(Some((hanging[vertex as usize], 1)).filter(|&(to, _)| to != NONE))
            });
            let own: Vec<_> = own.filter(|&(column, _)| column as usize > row).collect();
            let mut meet = |column: u32| {
                if std::mem::replace(&mut seen[column as usize], row as u32) != row as u32 {
                    found.push(column);
                }
            };
            own.iter().for_each(|&(column, _)| meet(column));
            while let Some((_, _, tail)) = sources.next(row, &starts, &columns) {
                products += tail.len() as u64;
                columns[tail].iter().for_each(|&column| meet(column));
            }
            found.sort_unstable();
            let place = |column| columns.len() + found.partition_point(|&other| other < column);
            given.extend(own.into_iter().map(|(column, entry)| (place(column), entry)));
            pace.spend(found.len() + 1)?;
            if columns.len() + found.len() > columns.capacity() {
                let room = found.len() + columns.len() / 4;
                memory.resize(
                    (fixed as u64 + 4 * (columns.len() + room) as u64).saturating_sub(1 << 20),
                )?;
                columns.reserve_exact(room);
            }
            columns.append(&mut found);
            starts.push(columns.len());
            if row < inner && row % 2 == 1 {
                sources.add_pivot(row - 1, &starts, &columns);
            }
        }
        let steps = [products as f64, columns.len() as f64, pivots.len() as f64];
        let work = steps.into_iter().zip(WORK).map(|(steps, each)| steps * each).sum();
        Ok(Self { inner, starts, columns, given, work, _memory: memory })
    }

    /// The memory for one modulus.
    pub fn bytes(&self) -> u64 {
        8 * self.columns.len() as u64 + 32 * self.starts.len() as u64
    }

    /// What one modulus spends.
    pub fn nodes(&self) -> f64 {
        (self.columns.len() + self.starts.len()) as f64
    }

    /// The places in the border of the two vertices of each entry of [`Eliminated::border`].
    pub fn border(&self) -> impl Iterator<Item = [usize; 2]> {
        self.starts[self.inner..].windows(2).enumerate().flat_map(move |(row, ends)| {
            self.columns[ends[0]..ends[1]].iter().map(move |&to| [row, to as usize - self.inner])
        })
    }

    /// `None` if the modulus is unlucky. The caller claims `bytes`.
    pub fn modulo(&self, ring: Ring, run: &Run) -> Result<Option<Eliminated>, Stop> {
        let Self { inner, ref starts, ref columns, .. } = *self;
        let rows = starts.len() - 1;
        let (mut values, mut sums) = (vec![0; columns.len()], vec![0u128; rows]);
        self.given.iter().for_each(|&(place, entry)| values[place] = ring.residue(entry.into()));
        let (mut sources, mut pace) = (Sources::new(rows), Pace::new(run));
        let (mut pfaffian, room) = (ring.residue(1), ring.room());
        for row in 0..rows {
            let (own, mut left) = (starts[row]..starts[row + 1], room);
            // Products are taken away from the given entry, and reduced as seldom as they can be.
            while let Some((source, place, tail)) = sources.next(row, starts, columns) {
                if left == 0 {
                    let fold = |&to: &u32| sums[to as usize] = ring.folded(sums[to as usize]);
                    columns[own.clone()].iter().for_each(fold);
                    left = room;
                }
                left -= 1;
                let factor =
                    if source % 2 == 0 { values[place] } else { ring.minus(0, values[place]) };
                add_multiple(&mut sums, factor, &columns[tail.clone()], &values[tail]);
            }
            for (value, &column) in values[own.clone()].iter_mut().zip(&columns[own.clone()]) {
                let sum = ring.folded(std::mem::take(&mut sums[column as usize]));
                *value = ring.minus(*value, ring.reduce(sum));
            }
            pace.spend(own.len() + 1)?;
            if row < inner && row % 2 == 0 {
                let Some(reciprocal) = ring.reciprocal(values[own.start]) else { return Ok(None) };
                pfaffian = ring.times(pfaffian, values[own.start]);
                values[own].iter_mut().for_each(|value| *value = ring.times(*value, reciprocal));
            } else if row < inner {
                sources.add_pivot(row - 1, starts, columns);
            }
        }
        Ok(Some(Eliminated { ring, pfaffian, border: values[starts[inner]..].to_vec() }))
    }

    /// The Pfaffian's logarithm in floating point, for an estimate. A pivot under `least` shows that
    /// rounding has ruined it.
    pub fn logarithm(&self, least: f64, run: &Run) -> Result<Option<f64>, Stop> {
        let Self { inner, ref starts, ref columns, .. } = *self;
        let (mut values, mut sums) = (vec![0.0; columns.len()], vec![0.0; inner]);
        self.given.iter().for_each(|&(place, entry)| values[place] = entry.into());
        let (mut sources, mut pace, mut logarithm) = (Sources::new(inner), Pace::new(run), 0.0);
        for row in 0..inner {
            let own = starts[row]..starts[row + 1];
            while let Some((source, place, tail)) = sources.next(row, starts, columns) {
                let factor: f64 = if source % 2 == 0 { values[place] } else { -values[place] };
                tail.for_each(|at| sums[columns[at] as usize] += factor * values[at]);
            }
            own.clone()
                .for_each(|at| values[at] -= std::mem::take(&mut sums[columns[at] as usize]));
            pace.spend(own.len() + 1)?;
            if row % 2 == 1 {
                sources.add_pivot(row - 1, starts, columns);
            } else if values[own.start] >= 0.999 * least {
                let pivot = values[own.start];
                logarithm += pivot.ln();
                values[own].iter_mut().for_each(|value| *value /= pivot);
            } else {
                return Ok(None);
            }
        }
        Ok(Some(logarithm))
    }

    /// Eliminates modulo the primes from number `first` on, until the product of the lucky ones has
    /// `bits` bits. `take` gets each of those in turn, with its number.
    pub fn for_primes(
        &self,
        (primes, mut first): (&Primes, usize),
        mut bits: u64,
        run: &Run,
        take: &mut dyn FnMut(usize, Eliminated) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let mut at_once = 1;
        if self.work > SHARED_WORK.at(run.scale()) {
            let fitting = (run.memory_left() / 2 / self.bytes()).max(1);
            at_once = fitting.min(run.thread_count() as u64);
        }
        let _memory = run.reserve((at_once * self.bytes()).saturating_sub(1 << 20))?;
        while bits > 0 {
            run.spend(0)?;
            let (mut rings, mut hoped) = (Vec::new(), 0);
            while hoped < bits && (rings.len() as u64) < at_once {
                rings.push(primes.get(first + rings.len()));
                hoped += rings[rings.len() - 1].bits();
            }
            // A stop must not lose the primes that were done before it.
            for result in run.map_in_parallel(rings, |ring| Ok(self.modulo(ring, run)))? {
                if let Some(lucky) = result? {
                    bits = bits.saturating_sub(lucky.ring.bits());
                    take(first, lucky)?;
                }
                first += 1;
            }
        }
        Ok(())
    }
}

#[inline(never)]
fn add_multiple(sums: &mut [u128], factor: u64, columns: &[u32], values: &[u64]) {
    for (&column, &value) in columns.iter().zip(values) {
        let sum = &mut sums[column as usize];
        *sum = sum.wrapping_add(u128::from(factor) * u128::from(value));
    }
}
