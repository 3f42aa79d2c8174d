//! Independent probes, as large as the time allows.

use std::time::Duration;

use super::population::{Population, Totals};
use super::{Figure, mean};
use crate::search::run::Instant;
use crate::search::{Random, Run, Stop, Tree};

/// About how many probes of the full size to make. Fewer and larger ones are less skewed, but say
/// less about their spread.
const PROBES: u32 = 12;
/// A size past which a probe's memory would matter, and its error no longer does.
const MAX_SIZE: usize = 1 << 17;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Method {
    Population,
    /// One random path at a time: the baseline.
    Knuth,
}

/// The size of a search.
#[derive(Debug)]
pub(crate) struct Size {
    pub nodes: Figure,
    pub answers: Figure,
}

pub(crate) struct Prober<'a> {
    pub run: &'a Run,
    pub random: Random,
    method: Method,
}

impl<'a> Prober<'a> {
    pub fn new(run: &'a Run, method: Method, seed: u64) -> Self {
        Self { run, random: Random::new(seed), method }
    }

    /// Probes `tree` for `time`. It leaves the tree at any node.
    pub fn probe(&mut self, tree: &mut dyn Tree, time: Duration) -> Result<Size, Stop> {
        let run = self.run.aside().time_budget(time);
        let mut population = Population::new(tree, &run);
        let is_whole = |totals: &Totals| totals.whole.is_some();
        let probes =
            self.repeat(time, 1, |size, random| population.probe(size, random), is_whole)?;
        let mean =
            |of: fn(&Totals) -> f64| mean(probes.iter().map(|(size, probe)| (*size, of(probe))));
        Ok(match probes[..] {
            [] => Size {
                nodes: Figure::at_least(population.nodes_met() as f64),
                answers: Figure::at_least(0.0),
            },
            [(_, Totals { whole: Some((nodes, answers)), .. })] => {
                Size { nodes: Figure::exactly(nodes), answers: Figure::exactly(answers) }
            }
            _ => {
                let nodes = mean(|probe| probe.ln_nodes);
                let answers = mean(|probe| probe.ln_answers);
                Size { nodes, answers }
            }
        })
    }

    /// The results of `probe` at sizes that start at `first` and double while time allows. Those of
    /// much less than the last size are dropped. It ends early with a result that `is_final`.
    pub fn repeat<T>(
        &mut self,
        time: Duration,
        first: usize,
        mut probe: impl FnMut(usize, &mut Random) -> Result<T, Stop>,
        is_final: impl Fn(&T) -> bool,
    ) -> Result<Vec<(usize, T)>, Stop> {
        let (mut size, largest) =
            if self.method == Method::Knuth { (1, 1) } else { (first, MAX_SIZE) };
        let (start, mut results) = (Instant::now(), Vec::new());
        loop {
            let before = start.elapsed();
            match probe(size, &mut self.random) {
                Ok(result) if is_final(&result) => return Ok(vec![(size, result)]),
                Ok(result) => results.push((size, result)),
                Err(Stop::Budget) => break,
                Err(stop) => return Err(stop),
            }
            let now = start.elapsed();
            let (took, left) = (now - before, time.saturating_sub(now));
            if took > left {
                break;
            }
            if 2 * took * PROBES < left && size < largest {
                size *= 2;
            }
        }
        results.retain(|&(own, _)| 8 * own >= size);
        Ok(results)
    }
}
