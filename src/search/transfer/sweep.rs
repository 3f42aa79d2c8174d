//! The terms of a transfer matrix, one length after another.
//!
//! Exact values are cut into planes of a few words. A step adds up one plane at a time, from the
//! lowest, and each node keeps its carry for the next. So only the states hold whole numbers.

use num_bigint::BigUint;

use super::{Matrix, Transfer};
use crate::search::run::Reservation;
use crate::search::run::wire::from_limbs;
use crate::search::{Run, Stop};

const WORDS: usize = 4;
type Digit = [u64; WORDS];

pub(crate) struct Sweep {
    length: u64,
    modulus: Option<u64>,
    values: Values,
    memory: Reservation,
}

enum Values {
    Exact(Planes),
    Modulo(u64, Vec<u64>),
}

struct Planes {
    planes: Vec<Vec<Digit>>,
    /// One plane of all the nodes.
    nodes: Vec<Digit>,
    /// Whether each node is other than 0. With pieces of `k` cells, often only one in `k` is.
    is_live: Vec<bool>,
}

impl Sweep {
    pub fn new(transfer: &Transfer, modulus: Option<u64>, run: &Run) -> Result<Self, Stop> {
        let matrix = &transfer.matrix;
        // An even modulus cannot halve, so there the values are exact.
        let working = modulus.filter(|modulus| transfer.divisor == 1 || modulus % 2 == 1);
        let memory =
            run.reserve(matrix.nodes() as u64 * if working.is_some() { 16 } else { 88 })?;
        let ends = matrix.ends.iter().map(|&is_end| u64::from(is_end));
        let values = match working {
            Some(modulus) => Values::Modulo(modulus, ends.collect()),
            None => Values::Exact(Planes {
                planes: vec![ends.map(|end| [end, 0, 0, 0]).collect()],
                nodes: vec![[0; WORDS]; matrix.nodes()],
                is_live: matrix.ends.clone(),
            }),
        };
        Ok(Self { length: 0, modulus, values, memory })
    }

    pub fn length(&self) -> u64 {
        self.length
    }

    /// No state's value has more bits than this.
    pub fn bits(&self) -> u64 {
        match &self.values {
            Values::Exact(values) => 64 * (WORDS * values.planes.len()) as u64,
            Values::Modulo(..) => 64,
        }
    }

    /// The term of `length`, which is no less than the last. After an error the sweep is spoilt.
    pub fn term(&mut self, transfer: &Transfer, length: u64, run: &Run) -> Result<BigUint, Stop> {
        let matrix = &transfer.matrix;
        while self.length < length {
            run.spend(transfer.step_cost())?;
            match &mut self.values {
                Values::Exact(values) => values.step(matrix, &mut self.memory, run)?,
                Values::Modulo(modulus, values) => matrix.step_modulo(values, *modulus),
            }
            self.length += 1;
        }
        let halvings = transfer.divisor.ilog2();
        Ok(match self.values {
            Values::Exact(ref values) => {
                let sum: BigUint = matrix.starts.iter().map(|&start| values.value(start)).sum();
                self.modulus.into_iter().fold(sum >> halvings, |term, modulus| term % modulus)
            }
            Values::Modulo(modulus, ref values) => {
                let sum = sum_modulo(&matrix.starts, values, modulus);
                (0..halvings).fold(sum, |sum, _| (sum + sum % 2 * modulus) / 2).into()
            }
        })
    }
}

impl Planes {
    fn value(&self, state: u32) -> BigUint {
        from_limbs(&Vec::from_iter(self.planes.iter().flat_map(|plane| plane[state as usize])))
    }

    fn step(&mut self, matrix: &Matrix, memory: &mut Reservation, run: &Run) -> Result<(), Stop> {
        let count = matrix.states.len();
        let mut sums = self.live_sums(matrix);
        let first_state = sums.partition_point(|sum| sum.node >= count);
        let mut level = 0;
        while level < self.planes.len() || sums.iter().any(|sum| sum.carry > 0) {
            if level == self.planes.len() {
                memory.resize(memory.bytes() + (count * size_of::<Digit>()) as u64)?;
                self.planes.push(vec![[0; WORDS]; count]);
            }
            let plane = &mut self.planes[level];
            self.nodes[..count].copy_from_slice(plane);
            plane.fill([0; WORDS]);
            for sum in &mut sums[..first_state] {
                self.nodes[sum.node] = sum.digit(&self.nodes);
            }
            for sum in &mut sums[first_state..] {
                plane[sum.node] = sum.digit(&self.nodes);
            }
            level += 1;
            run.spend(sums.len() as u64)?;
        }
        sums[..first_state].iter().for_each(|sum| self.nodes[sum.node] = [0; WORDS]);
        Ok(())
    }

    /// The sums of the next step that are not 0: the inner nodes', and then the states'.
    fn live_sums<'a>(&mut self, matrix: &'a Matrix) -> Vec<Sum<'a>> {
        let (is_live, mut sums) = (&mut self.is_live, Vec::with_capacity(matrix.nodes()));
        let mut add = |node: usize, parts: &'a [u32], is_live: &[bool]| {
            let is_live = parts.iter().any(|&part| is_live[part as usize]);
            sums.extend(is_live.then_some(Sum { node, parts, carry: 0 }));
            is_live
        };
        for parts in matrix.inner.iter() {
            is_live.push(add(is_live.len(), parts, is_live));
        }
        let states = matrix.states.iter().enumerate();
        *is_live = states.map(|(state, parts)| add(state, parts, is_live)).collect();
        sums
    }
}

struct Sum<'a> {
    node: usize,
    parts: &'a [u32],
    carry: u64,
}

impl Sum<'_> {
    #[inline]
    fn digit(&mut self, nodes: &[Digit]) -> Digit {
        let mut wide = [0u128; WORDS];
        for &part in self.parts {
            for (wide, &word) in wide.iter_mut().zip(&nodes[part as usize]) {
                *wide += u128::from(word);
            }
        }
        wide.map(|wide| {
            let sum = wide + u128::from(self.carry);
            self.carry = (sum >> 64) as u64;
            sum as u64
        })
    }
}

#[inline]
fn sum_modulo(parts: &[u32], values: &[u64], modulus: u64) -> u64 {
    parts.iter().fold(0, |sum, &part| {
        let sum = sum + values[part as usize];
        sum.min(sum.wrapping_sub(modulus))
    })
}

impl Matrix {
    fn step_modulo(&self, values: &mut Vec<u64>, modulus: u64) {
        let count = self.states.len();
        for parts in self.inner.iter().chain(self.states.iter()) {
            values.push(sum_modulo(parts, values, modulus));
        }
        values.drain(..values.len() - count);
    }
}

impl Transfer {
    /// Whether the values of all states at once obey a recurrence modulo `modulus`, in which one term
    /// is `stride` steps after another. It is tried from the first step, and from `patience` later ones:
    /// the result is the least that works. What holds for all the states at one step holds ever after.
    pub fn obeys(
        &self,
        coefficients: &[u64],
        stride: u64,
        patience: u64,
        modulus: u64,
        run: &Run,
    ) -> Result<Option<u64>, Stop> {
        let matrix = &self.matrix;
        let _memory = run.reserve(24 * matrix.nodes() as u64)?;
        let mut values: Vec<u64> = matrix.ends.iter().map(|&is_end| is_end.into()).collect();
        let step = |values: &mut Vec<u64>| {
            matrix.step_modulo(values, modulus);
            run.spend(self.step_cost())
        };
        // Horner's rule.
        for &coefficient in coefficients {
            (0..stride).try_for_each(|_| step(&mut values))?;
            for (value, _) in values.iter_mut().zip(&matrix.ends).filter(|&(_, &is_end)| is_end) {
                *value = (*value + (modulus - coefficient)) % modulus;
            }
        }
        for delay in 0..=patience {
            if values.iter().all(|&value| value == 0) {
                return Ok(Some(delay));
            }
            step(&mut values)?;
        }
        Ok(None)
    }
}
