//! The travelling salesman: the best routes through every vertex, by branch and bound.
//!
//! `cities` makes every such route a round trip, and `local` finds good ones to beat. A `branch` is
//! the edges that a trip may still use and those that it must, and its `bound` is Held and Karp's.
//! Every cost and bound is a whole number; floating point only steers.

mod bound;
mod branch;
mod cities;
mod local;

use bound::{Ascent, Effort};
use branch::Branch;
use cities::Cities;

use super::model::Rules;
use crate::families::Job;
use crate::search::run::Threshold;
use crate::search::sort::SharedSort;
use crate::search::{Goal, Podium, Run, Stop};

/// The edges that are tried for each split.
const TRIED: usize = 8;

const AT_THE_ROOT: Threshold<Effort> = Threshold {
    full: Effort { rounds: 400, patience: 20 },
    miniature: Effort { rounds: 3, patience: 1 },
};
const IN_A_BRANCH: Threshold<Effort> = Threshold {
    full: Effort { rounds: 100, patience: 8 },
    miniature: Effort { rounds: 2, patience: 1 },
};
const ON_TRIAL: Threshold<Effort> = Threshold {
    full: Effort { rounds: 25, patience: 4 },
    miniature: Effort { rounds: 1, patience: 1 },
};

/// Does a job that wants the best of Hamiltonian `rules`.
pub(super) fn best(rules: &Rules, goal: Goal, job: Job<[u32]>) -> Result<(), Stop> {
    let (podium, outcome) = search(rules, goal, job.run)?;
    job.give_best(podium, outcome)
}

type Searched = (Podium<Vec<u32>>, Result<(), Stop>);

/// The best that it met, and whether it finished.
fn search(rules: &Rules, goal: Goal, run: &Run) -> Result<Searched, Stop> {
    let _memory =
        run.reserve_for_problem(16 * rules.graph.dart_count() + 512 * rules.graph.len())?;
    let costs = rules.costs()?;
    let mut cities = Cities::new(rules, &costs, goal, run)?;
    let outcome = match rules.lengths.is_empty() {
        true => Ok(()),
        false => local::improve(&mut cities, run).and_then(|()| prove(&mut cities, run)),
    };
    Ok((cities.podium, outcome))
}

fn prove(cities: &mut Cities, run: &Run) -> Result<(), Stop> {
    // A split holds a few copies of its branch, and an ascent has its tables.
    let bytes =
        |links: usize, held: usize| (192 * links as u64 + held as u64).saturating_sub(1 << 20);
    let mut memory = run.reserve(bytes(cities.most_links(), 0))?;
    let (mut waiting, mut effort) = (vec![cities.root()], AT_THE_ROOT.at(run.scale()));
    let mut branches = 0u64;
    while let Some(mut branch) = waiting.pop() {
        branches += 1;
        run.meter().note("branches", branches);
        let least = waiting.iter().map(|other| other.bound).min().unwrap_or(i64::MAX);
        // Fewer edges make for a better bound, which rules out more edges.
        let shares = loop {
            let (links, before) = (branch.links.len(), branch.bound);
            let Some(ascent) = Ascent::of(&mut branch, effort, cities, run)? else { break None };
            let cutoff = cities.cutoff();
            cities.prove(least.min(branch.bound));
            let shares = ascent.rule_out(&mut branch, cutoff, run)?;
            let is_closing = branch.bound.saturating_sub(before) > (cutoff - branch.bound) / 8;
            if 8 * branch.links.len() > 7 * links && !is_closing {
                break Some(shares);
            }
        };
        effort = IN_A_BRANCH.at(run.scale());
        if let Some(shares) = shares {
            waiting.extend(split(&branch, &shares, cities, run)?);
        }
        let held = waiting.iter().map(Branch::bytes).sum();
        memory.resize(bytes(waiting.last().map_or(0, |next| next.links.len()), held))?;
    }
    Ok(())
}

/// The halves of `branch` that may hold a wanted trip, the more promising last. It tries the edges that
/// the ascent was least sure of, and takes the one that raises both bounds most.
fn split(
    branch: &Branch,
    shares: &[f64],
    cities: &mut Cities,
    run: &Run,
) -> Result<Vec<Branch>, Stop> {
    let mut open = Vec::from_iter((0..shares.len()).filter(|&at| !branch.links[at].is_taken));
    open.shared_sort_by_key(|&at| ((shares[at] - 0.55).abs() * 1e6) as u32);
    if open.is_empty() {
        // Its one trip, if it has any, is then offered.
        Ascent::of(&mut branch.clone(), ON_TRIAL.at(run.scale()), cities, run)?;
    }
    let mut best = (0.0, Vec::new());
    for &link in open.iter().take(TRIED) {
        let mut halves = Vec::new();
        for is_taken in [false, true] {
            let mut half = branch.deciding(link, is_taken);
            if Ascent::of(&mut half, ON_TRIAL.at(run.scale()), cities, run)?.is_some() {
                halves.push(half);
            }
        }
        if halves.len() < 2 {
            return Ok(halves);
        }
        let gap = (cities.cutoff() - branch.bound).max(1) as f64;
        let merit: f64 =
            halves.iter().map(|half| (half.bound - branch.bound) as f64 / gap + 0.01).product();
        if merit > best.0 {
            best = (merit, halves);
        }
    }
    best.1.shared_sort_by_key(|half| -half.bound);
    Ok(best.1)
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;
    use proptest::prelude::*;

    use super::super::model::Shape;
    use super::super::tests::{any_rules, assert_best};
    use super::*;
    use crate::graph::Graph;
    use crate::search::Random;

    /// A complete graph whose costs are `base`, give or take `spread`.
    fn complete(vertices: usize, is_directed: bool, [base, spread]: [i64; 2], seed: u64) -> Graph {
        let pairs = (0..vertices).cartesian_product(0..vertices);
        let links = pairs.filter(|&(a, b)| a < b || (is_directed && a > b)).collect_vec();
        let (graph, mut random) = (Graph::new(vertices, links.clone()).unwrap(), Random::new(seed));
        let graph = if is_directed { graph.directed(links.clone()).unwrap() } else { graph };
        let mut cost = || (base - spread + random.below(2 * spread as u64) as i64).into();
        graph.with_costs(links.into_iter().map(|(a, b)| (a, b, cost()))).unwrap()
    }

    proptest! {
        #[test]
        fn it_finds_the_best_plain_routes(
            rules in any_rules(8),
            kind in 0..6usize,
            (wanted, is_most, scale, seed) in (1..8u64, any::<bool>(), 0..2usize, any::<u64>()),
        ) {
            let (vertices, is_directed) = (rules.graph.len(), rules.graph.is_directed());
            let sizes = [[0, 50], [3, 2], [1 << 56, 40]].get(kind).filter(|_| vertices < 8);
            let graph = sizes.map_or(rules.graph, |&sizes| complete(vertices, is_directed, sizes, seed));
            let mut rules = Rules::new(graph, rules.shape);
            rules.make_hamiltonian();
            let goal = if is_most { Goal::most() } else { Goal::least() }.answers(wanted.saturating_sub(2).max(1));
            let (podium, outcome) = search(&rules, goal, &Run::each_scale()[scale]).unwrap();
            prop_assert_eq!(outcome, Ok(()));
            assert_best(&rules, goal, podium);
        }
    }

    #[test]
    fn forty_cities_take_few_steps_and_a_stopped_search_keeps_its_best() {
        let mut rules = Rules::new(complete(40, false, [1000, 999], 1), Shape::Cycle);
        rules.make_hamiltonian();
        let (whole, short) = (Run::new().node_budget(500_000), Run::new().node_budget(50));
        let [proven, stopped] =
            [&whole, &short].map(|run| search(&rules, Goal::least(), run).unwrap());
        assert_eq!((proven.1, stopped.1), (Ok(()), Err(Stop::Budget)));
        assert!(proven.0.least().unwrap() <= stopped.0.least().unwrap());
    }
}
