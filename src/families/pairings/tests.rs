use itertools::Itertools;
use num_bigint::BigUint;

use super::blossom::Matching;
use super::complement::Complement;
use super::cycles::Cycles;
use super::part::{Method, Part};
use super::sample::Sampler;
use super::*;
use crate::families::checks::{
    self, assert_answers, assert_uniform, looks_uniform, mutated, samples, tree_answers,
};
use crate::families::{Describe, Family};
use crate::search::run::{self, Shard, in_fits};
use crate::search::vector::Isa;
use crate::search::{Order, Random, Run, Stop};

fn graph_where(vertices: u32, mut allows: impl FnMut(u32, u32) -> bool) -> Graph {
    let pairs = (0..vertices).flat_map(|b| (0..b).map(move |a| [a, b]));
    Graph::from_edges(
        vertices as usize,
        pairs.filter(|&[a, b]| allows(a, b)).collect_vec().into_iter(),
    )
}

fn random_graph(vertices: u32, percent: u64, is_bipartite: bool, random: &mut Random) -> Graph {
    graph_where(vertices, |a, b| (!is_bipartite || (a + b) % 2 == 1) && random.below(100) < percent)
}

fn naive_pairings(graph: &Graph, vertices: &[u32]) -> Vec<Vec<Pair>> {
    let [first, others @ ..] = vertices else { return vec![vec![]] };
    let with = |&partner: &u32| {
        let rest = others.iter().copied().filter(|&other| other != partner).collect_vec();
        naive_pairings(graph, &rest)
            .into_iter()
            .map(move |pairs| [&[[*first, partner]], &pairs[..]].concat())
    };
    others.iter().filter(|&&other| graph.has_edge(*first, other)).flat_map(with).collect()
}

fn count(graph: Graph) -> BigUint {
    Pairings::from(graph).count(&Run::new()).unwrap()
}

fn part(graph: &Graph, method: Method) -> Part {
    Part { members: graph.vertices().collect(), graph: graph.clone(), method, work: 0.0 }
}

fn total(count: u32, part: impl Fn(Shard) -> run::Part) -> BigUint {
    let parts = (0..count).map(|index| part(Shard { index, count })).collect_vec();
    assert!(parts.iter().map(|part| (&part.cut, &part.modulus)).all_equal());
    run::Part::total(parts.iter()).unwrap()
}

#[test]
fn every_verb_agrees_with_the_naive_enumerator() {
    let mut random = Random::new(1);
    for case in 0..500 {
        let vertices = [0, 1, 2, 4, 6, 7, 8, 10, 12, 14, 16][case % 11];
        let percent = 15 + random.below(if vertices < 12 { 86 } else { 25 });
        let graph = random_graph(vertices, percent, case % 7 == 0, &mut random);
        let line =
            |pairs: Vec<Pair>| pairs.iter().map(|[a, b]| format!("{a} {b}")).join(", ") + "\n";
        let expected = naive_pairings(&graph, &graph.vertices().collect_vec())
            .into_iter()
            .map(line)
            .collect_vec();
        let engine = if case % 5 == 0 { Engine::Sweep } else { Engine::Auto };
        assert_answers(&Pairings::from(graph).engine(engine), &expected);
    }
}

#[test]
fn every_method_agrees_with_the_naive_enumerator() {
    let (mut random, mut tried) = (Random::new(2), [0; 3]);
    for (case, run) in (0..400).cartesian_product(Run::each_scale()) {
        let is_bipartite = case % 2 == 0;
        let vertices = 2 + 2 * random.below(if is_bipartite { 7 } else { 6 }) as u32;
        let graph = random_graph(vertices, 30 + random.below(71), is_bipartite, &mut random);
        let pairings = naive_pairings(&graph, &graph.vertices().collect_vec());
        let (expected, run) = (Ok(BigUint::from(pairings.len())), run.threads(1 + case % 3));
        for isa in Isa::available() {
            let cycles = Cycles::with_isa(&graph, false, isa, &run);
            assert_eq!(cycles.map(|cycles| cycles.count()), expected);
        }
        let assert_counts = |part: Part| {
            assert_eq!(part.count(&run), expected);
            let share = |shard| part.count_shard(shard, &run).unwrap();
            assert_eq!(Ok(total([2, 3, 50][case % 3], share)), expected);
        };
        if vertices >= 10 {
            assert_counts(part(&graph, Method::Contraction));
        }
        if pairings.is_empty() || graph.components(vec![true; graph.len()]).len() > 1 {
            continue;
        }
        let sides = graph.bipartition();
        if let Some(sides) = &sides {
            assert_counts(part(&graph, Method::Permanent(sides.clone())));
            tried[0] += 1;
        }
        if let Some(complement) = Complement::new(&graph, sides.as_ref()) {
            assert_counts(part(&graph, Method::Complement(complement)));
            tried[1] += 1;
        }
        let pruned = plan::pruned(&graph, &run).unwrap().inspect(|_| tried[2] += 1);
        let used = pairings.into_iter().flatten().sorted().dedup().collect_vec();
        assert_eq!(pruned.as_ref().unwrap_or(&graph).edges().collect_vec(), used);
    }
    assert!(tried.iter().all(|&tried| tried > 30), "{tried:?}");
}

#[test]
fn larger_graphs_agree_with_the_sweep() {
    let mut random = Random::new(3);
    for (vertices, percent) in [(20, 50), (22, 95), (24, 30), (26, 20), (40, 10), (60, 6)] {
        for is_bipartite in [false, true] {
            let graph = random_graph(vertices, percent, is_bipartite, &mut random);
            let swept = Pairings::from(graph.clone()).engine(Engine::Sweep);
            let (group, expected) = (Pairings::from(graph), swept.count(&Run::new()));
            for run in Run::each_scale() {
                assert_eq!(group.count(&run), expected);
                assert_eq!(Ok(total(2, |shard| checks::part(&group, &run, shard))), expected);
            }
        }
    }
}

#[test]
fn contraction_agrees_with_the_table_modulo_several_primes() {
    let mut random = Random::new(7);
    for (vertices, percent) in [(14, 100), (16, 10), (18, 70), (20, 40), (22, 90), (26, 100)] {
        let graph = random_graph(vertices, percent, false, &mut random);
        for run in Run::each_scale() {
            let count = |method| part(&graph, method).count(&run).unwrap();
            assert_eq!(count(Method::Contraction), count(Method::Cycles), "{vertices}");
        }
    }
}

#[test]
fn the_table_widens_before_its_entries_overflow() {
    let (complete, run) = (graph_where(36, |_, _| true), Run::new().threads(2));
    let expected: BigUint = (1..36u32).step_by(2).map(BigUint::from).product();
    for isa in Isa::available() {
        assert_eq!(Cycles::with_isa(&complete, false, isa, &run).unwrap().count(), expected);
    }
}

#[test]
fn shards_divide_the_costliest_part_evenly() {
    let mut random = Random::new(8);
    for (vertices, is_bipartite) in [(28, false), (34, true)] {
        // Beside a dense group, a clique of four.
        let dense = random_graph(vertices, 55, is_bipartite, &mut random);
        let graph = graph_where(vertices + 4, |a, b| {
            a >= vertices || (b < vertices && dense.has_edge(a, b))
        });
        let group = Pairings::from(graph);
        let expected = count(dense) * 3u8;
        for run in Run::each_scale() {
            assert_eq!(total(3, |shard| checks::part(&group, &run, shard)), expected);
        }
        let nodes = |index, count| {
            let run = Run::miniature();
            group.count_shard(&run, Shard { index, count }).unwrap();
            run.nodes()
        };
        // One shard of a million does nothing but plan.
        let planning = nodes(0, 1_000_000);
        let [first, last, half] = [(0, 32), (31, 32), (1, 64)].map(|(i, n)| nodes(i, n) - planning);
        assert!(first == last && first == 2 * half && half > 0, "{first} {last} {half}");
    }
}

#[test]
fn dense_counts_resume_wherever_they_were_saved() {
    let mut random = Random::new(9);
    let bipartite = random_graph(20, 70, true, &mut random);
    let nearly_complete = graph_where(40, |a, b| a / 20 != b / 20 || b - a > 3);
    for part in [
        part(&random_graph(20, 60, false, &mut random), Method::Contraction),
        part(&bipartite, Method::Permanent(bipartite.bipartition().unwrap())),
        part(
            &nearly_complete,
            Method::Complement(Complement::new(&nearly_complete, None).unwrap()),
        ),
    ] {
        assert_eq!(Ok(in_fits(|run| part.count(run))), part.count(&Run::new()));
    }
}

#[test]
fn groups_that_lack_few_pairs_are_counted_at_any_size() {
    // Nobody gives a present to themselves: the derangements.
    let deranged = (2..=100u32)
        .fold((BigUint::from(1u32), BigUint::ZERO), |(a, b), n| (b.clone(), (a + b) * (n - 1)));
    assert_eq!(count(graph_where(200, |a, b| a < 100 && b >= 100 && b - a != 100)), deranged.1);
    // Three teams of 20, who pair only with other teams: ten of each team go to each other one.
    let factorial = |n: u32| (1..=n).map(BigUint::from).product::<BigUint>();
    assert_eq!(
        count(graph_where(60, |a, b| a / 20 != b / 20)),
        (factorial(20) / factorial(10)).pow(3)
    );
    let families = graph_where(18, |a, b| a < 9 && b >= 9 && a / 3 != (b - 9) / 3);
    let complement = Complement::new(&families, families.bipartition().as_ref()).unwrap();
    assert_eq!(
        part(&families, Method::Complement(complement)).count(&Run::new()),
        Ok(12096u32.into())
    );
}

#[test]
fn a_hopeless_count_is_refused_but_can_still_be_found_and_sampled() {
    let group = Pairings::from(random_graph(100, 88, false, &mut Random::new(4)));
    assert!(matches!(group.count(&Run::new()), Err(Stop::Limit(_))));
    assert_eq!(samples(&group, 3).into_iter().unique().count(), 3);
    for seed in 0..8 {
        let half = Pairings::from(random_graph(100, 50, false, &mut Random::new(seed)));
        let run = Run::new().memory(1 << 20);
        assert!(matches!(half.count(&run), Err(Stop::Limit(_))), "{seed}");
        assert!(matches!(
            half.count_shard(&run, Shard { index: 1, count: 2 }),
            Err(Stop::Limit(_))
        ));
    }
}

#[test]
fn thousands_of_vertices_are_paired_and_listed_without_dead_ends() {
    let mut random = Random::new(5);
    let mut hidden = (0..3000).collect_vec();
    hidden.sort_by_cached_key(|_| random.word());
    let noise = (0..4000)
        .map(|_| [0, 1].map(|_| random.below(3000) as u32))
        .filter(|[a, b]| a != b)
        .collect_vec();
    let graph =
        Graph::from_edges(3000, hidden.chunks(2).map(|pair| [pair[0], pair[1]]).chain(noise));
    let run = Run::new().node_budget(50_000_000);
    let matching = Matching::find(&graph, &run).unwrap().ok().unwrap();
    let mut walk = walk::Walk::new(&graph, matching, BigUint::ZERO, &run).unwrap();
    for _ in 0..20 {
        let before = walk.pairs().to_vec();
        assert!(before.iter().all(|&[a, b]| graph.has_edge(a, b)));
        assert!(before.as_flattened().iter().copied().sorted().eq(graph.vertices()));
        assert!(walk.advance().unwrap() && walk.pairs() > &before[..]);
    }
}

#[test]
fn samples_are_uniform_where_even_steps_are_not() {
    assert!(!assert_uniform(&Pairings::parse("grid:4x4").unwrap()));
    assert!(!assert_uniform(&Pairings::parse("king:3x4").unwrap()));
    // A ladder long enough for the sweep, beside a square and a forced pair.
    let rung = |a: u32, b: u32| a.is_multiple_of(2) && b == a + 1;
    let is_near = |a, b| rung(a, b) || (b == a + 2 && (b < 26 || (a >= 26 && b < 30)));
    let mixed = Pairings::from(graph_where(32, is_near));
    assert!(!assert_uniform(&mixed));
}

#[test]
fn each_sampler_is_uniform() {
    let mut random = Random::new(6);
    for (is_bipartite, run) in [false, true].into_iter().cartesian_product(Run::each_scale()) {
        let graph = random_graph(10, if is_bipartite { 85 } else { 60 }, is_bipartite, &mut random);
        let part = part(&graph, Method::Cycles);
        let all = naive_pairings(&part.graph, &part.members);
        let tables = Cycles::new(&part.graph, true, &run).unwrap();
        for mut sampler in [
            Sampler::Rejection(part.graph.bipartition()),
            Sampler::Tables(tables),
            Sampler::Rank(all.len().into()),
        ] {
            let draw = |_| {
                let mut pairs = Vec::new();
                sampler.draw(&part, &mut random, &run, &mut pairs).unwrap();
                let pairs =
                    pairs.into_iter().map(|[a, b]| [a.min(b), a.max(b)]).sorted().collect_vec();
                all.binary_search(&pairs).unwrap()
            };
            assert!(all.len() > 20 && looks_uniform(&(0..3000).map(draw).collect_vec(), all.len()));
        }
    }
}

#[test]
fn pairing_in_every_order_repeats_each_answer() {
    let group = Pairings::parse("complete:6").unwrap();
    assert_eq!(tree_answers(&mut *group.tree(Order::Every, &Run::new()).unwrap().unwrap()), 15 * 6);
}

#[test]
fn an_impossible_group_is_explained() {
    for (pairs, reason) in [
        (&[(0, 1), (0, 2), (0, 3)][..], "need 2 partners from outside, and have only 0"),
        (&[(0, 1), (1, 2), (0, 2), (3, 4), (4, 5)], "0, 1, 2 are an odd group"),
        (&[(0, 1), (1, 3)], "2 is in no allowed pair"),
    ] {
        let (vertices, run) = (pairs.iter().map(|pair| pair.1 + 1).max().unwrap(), Run::new());
        assert_eq!(Pairings::new(vertices, pairs.iter().copied()).unwrap().find(&run), Ok(None));
        assert!(run.meter().remarks()[0].contains(reason), "{:?}", run.meter().remarks());
    }
}

#[test]
fn damaged_files_are_answered_or_refused() {
    let mut random = Random::new(1);
    for good in [
        "from,to\n\"a b\",c\nc,d\nd,e\n",
        "4 3\n0 1\n1 2\n2 3\n",
        "p edge 4 2\ne 1 2\ne 3 4\n",
        "IheA@GUAo",
    ] {
        for _ in 0..1500 {
            match Pairings::read(&Source::new("file", &mutated(good, &mut random)), FirstLine::Auto)
            {
                Ok(group) => assert!(group.count(&Run::new()).is_ok()),
                Err(error) => assert!(error.line().is_some(), "{error}"),
            }
        }
    }
    for good in ["king:4x4", "cube:3", "torus:2x4", "complete:6"] {
        (0..100).for_each(|_| drop(Pairings::parse(&mutated(good, &mut random))));
    }
}
