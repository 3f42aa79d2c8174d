use itertools::Itertools;
use num_bigint::BigUint;
use proptest::prelude::*;

use super::{Assembler, Sweep};
use crate::families::routes::model::{Rules, Shape};
use crate::families::routes::tests::{any_rules, plain, plain_rows, plain_scores};
use crate::graph::Graph;
use crate::search::frontier::{self, Description};
use crate::search::run::in_fits;
use crate::search::{Goal, Podium, Random, Rule, Run, Verb};

fn route(sweep: &Sweep, choices: &[u32]) -> Vec<u32> {
    let edges = choices.iter().enumerate().flat_map(|(level, &choice)| sweep.edges(level, choice));
    Assembler::new(sweep.rules).route(&edges.collect_vec()).into()
}

fn across(name: &str) -> Rules {
    let graph = Graph::parse(name).unwrap();
    let to = Some(graph.len() as u32 - 1);
    Rules::new(graph, Shape::Path { from: Some(0), to })
}

fn sweep(rules: &Rules) -> Sweep<'_> {
    Sweep::new(rules, f64::MAX, &Run::new()).unwrap().unwrap()
}

/// Two copies of a random graph, joined by rungs: directly, or through a middle that is its own image.
fn mirrored(random: &mut Random) -> (Rules, Vec<u32>) {
    let (half, middle) = (3 + random.below(4) as u32, 3 * random.below(2) as u32);
    let image = |vertex: u32| 2 * half + middle - 1 - vertex;
    let mut edges = (0..half).array_combinations().filter(|_| random.below(3) > 0).collect_vec();
    edges.extend((0..3).map(|rung| [half - 1 - rung, half + rung]));
    edges.extend((1..middle).map(|at| [half + at - 1, half + at]));
    let both = edges.iter().flat_map(|&edge| [edge, edge.map(image)]);
    let graph = Graph::from_edges(image(0) as usize + 1, both);
    let (order, from) = (graph.vertices().collect(), random.below(half.into()) as u32);
    let shapes = [Shape::Cycle, Shape::Path { from: Some(from), to: Some(image(from)) }];
    let mut rules = Rules::new(graph, shapes[random.below(2) as usize]);
    if random.below(3) == 0 {
        rules.make_hamiltonian();
    }
    (rules, order)
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(400))]

    #[test]
    fn any_order_gives_the_routes_of_the_plain_enumerator(rules in any_rules(9), seed: u64) {
        prop_assume!(!rules.lengths.is_empty());
        let (run, expected) = (Run::each_scale()[seed as usize % 2].clone(), plain(&rules));
        let (run, mut sweep) = (run.threads(1 + seed as usize % 3), sweep(&rules));
        let run = if seed % 7 == 0 { run.scratch(std::env::temp_dir())? } else { run };
        prop_assert_eq!(sweep.reversed(&run)?.unwrap().count(&run)?, expected.len().into());
        if seed % 5 < 2 {
            Random::new(seed).shuffle(&mut sweep.order);
            sweep = Sweep::in_order(&rules, sweep.order, false, &run)?.unwrap();
        }
        prop_assert_eq!(sweep.count(&run)?, expected.len().into());
        let mut listed = Vec::new();
        frontier::perform(&sweep, Verb::List { skip: &BigUint::ZERO }, &run, &mut |choices| {
            listed.push(route(&sweep, choices));
            std::ops::ControlFlow::Continue(())
        })?;
        listed.sort();
        prop_assert_eq!(&listed, &expected);
        prop_assert_eq!(sweep.count_by_series(&run)?, Some(expected.len().into()));
        let sizes = frontier::count_by_size(&sweep, sweep.largest(), &run)?;
        prop_assert_eq!(Rule::WHOLE.rows(sizes), plain_rows(&rules, &expected, "size"));

        let (costs, goal) = (rules.costs()?, Goal::least().answers(4));
        let mut podium = Podium::new(goal, costs.decimals, &run)?;
        sweep.costs = Some(costs);
        frontier::best(&sweep, goal, &mut podium, &run)?;
        let best = podium.into_answers().map(|(_, choices)| route(&sweep, &choices)).collect_vec();
        let cheapest = plain_scores(&rules, &expected, "cost").into_iter().take(4).collect_vec();
        prop_assert_eq!(plain_scores(&rules, &best, "cost"), cheapest);
    }
}

#[test]
fn meeting_in_the_middle_gives_the_plain_count() {
    let (mut random, mut met) = (Random::new(0), 0);
    for turn in 0..300 {
        let ((rules, order), run) = (mirrored(&mut random), Run::each_scale()[turn % 2].clone());
        let sweep = Sweep::in_order(&rules, order, false, &run).unwrap().unwrap();
        assert_eq!(sweep.count(&run), Ok(plain(&rules).len().into()), "{rules:?}");
        met += usize::from(run.meter().has_note("met in the middle"));
    }
    assert!(met > 100, "{met}");
}

/// A007764.
const ACROSS_TEN: &str = "41044208702632496804";

#[test]
fn a_long_count_is_the_same_by_halves_by_remainders_and_on_disk() {
    let (rules, folder) = (across("grid:10x10"), tempfile::tempdir().unwrap());
    let order = rules.graph.vertices().collect();
    let sweep = Sweep::in_order(&rules, order, true, &Run::new()).unwrap().unwrap();
    let expected: BigUint = ACROSS_TEN.parse().unwrap();
    for shuns_halves in [false, true] {
        let run = Run::new().threads(2).without_shortcuts_if(shuns_halves);
        assert_eq!(sweep.count(&run).as_ref(), Ok(&expected));
        assert_eq!(run.meter().has_note("met in the middle"), !shuns_halves);
        for modulus in [1000, 1u64 << 63] {
            assert_eq!(
                sweep.count(&run.working_modulo(modulus)).unwrap() % modulus,
                &expected % modulus
            );
        }
    }
    let small = Run::miniature().threads(2).scratch(folder.path()).unwrap();
    assert_eq!(sweep.count_by_series(&Run::new()).unwrap().as_ref(), Some(&expected));
    assert_eq!(sweep.count(&small), Ok(expected));
    assert!(small.meter().has_note("spilled to"));
}

#[test]
fn a_count_resumes_wherever_it_was_stopped() {
    for name in ["grid:7x9", "king:5x30"] {
        let rules = across(name);
        let sweep =
            Sweep::in_order(&rules, sweep(&rules).order, false, &Run::new()).unwrap().unwrap();
        assert_eq!(Ok(in_fits(|run| sweep.count(run))), sweep.count(&Run::new()));
    }
}

#[test]
fn a_frontier_too_wide_for_one_word_counts_alike() {
    // Forty spokes of two edges between two hubs, with one hub taken first.
    let spokes = (2..42).flat_map(|middle| [[0, middle], [middle, 1]]);
    let rules = Rules::new(Graph::from_edges(42, spokes), Shape::Cycle);
    let sweep = Sweep::in_order(&rules, (0..42).collect(), false, &Run::new()).unwrap().unwrap();
    assert_eq!((sweep.stages.width, sweep.count(&Run::new())), (40, Ok((40u32 * 39 / 2).into())));
}

#[test]
#[ignore = "a measurement, for docs/speed/ranks.md"]
fn real_layers_are_partitioned_evenly() {
    let rules = across("grid:18x18");
    let surveys = frontier::survey(&sweep(&rules), 18 * 9);
    assert!(
        surveys.map(|survey| survey.report("paths across grid:18x18")).iter().all(|&it| it < 1.5)
    );
}
