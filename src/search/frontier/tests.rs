use std::collections::BTreeMap;

use itertools::Itertools;
use num_bigint::BigUint;
use proptest::prelude::*;

use crate::families::checks::{assert_answers_in, assert_uniform, runs, texts};
use crate::families::{Family, Layered, Selection};
use crate::search::cluster::simulated::on_ranks;
use crate::search::run::in_fits;
use crate::search::{Frontier, Goal, MistakeKind, Modulus, Random, Run, Stop, audit_frontier};

/// Pseudo-random states of more than a word, with dead ends, and costs of both signs.
#[derive(Clone, Copy)]
struct Maze(u64, usize);

impl Frontier for Maze {
    type State = [u32; 3];

    fn levels(&self) -> usize {
        self.1
    }

    fn start(&self) -> [u32; 3] {
        [1, 0, 2]
    }

    fn choices(&self, level: usize) -> u32 {
        2 + level as u32 % 2
    }

    fn next(&self, level: usize, [a, b, c]: [u32; 3], choice: u32) -> Option<[u32; 3]> {
        let place = (level as u32 * 4 + choice) * 64 + a * 16 + b * 4 + c;
        let random = &mut Random::stream(self.0, place.into());
        (random.below(4) > 0).then(|| [2, 2, 3].map(|bound| random.below(bound) as u32))
    }

    fn cost(&self, level: usize, choice: u32) -> i64 {
        Random::stream(!self.0, level as u64 * 4 + u64::from(choice)).below(9) as i64 - 3
    }
}

impl Maze {
    fn accepts(&self, choices: &[u32]) -> bool {
        let mut steps = choices.iter().enumerate();
        steps
            .try_fold(self.start(), |state, (level, &choice)| self.next(level, state, choice))
            .is_some()
    }

    fn total(&self, choices: &[u32]) -> i64 {
        choices.iter().enumerate().map(|(level, &choice)| self.cost(level, choice)).sum()
    }

    fn family(self) -> Layered<Self> {
        Layered::new("maze", self)
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(60))]

    #[test]
    fn every_verb_agrees_with_trying_every_sequence(seed: u64, levels in 0..8usize, pick in 0..6usize) {
        let (maze, run) = (Maze(seed, levels), runs().nth(pick).unwrap());
        let all = (0..levels).map(|level| 0..maze.choices(level)).multi_cartesian_product();
        let answers = all.filter(|choices| maze.accepts(choices)).collect_vec();
        let text = |choices: &Vec<u32>| choices.iter().join(" ") + "\n";
        let listed = texts(&maze.family(), &Run::new().threads(1), Selection::all());
        prop_assert!(listed.iter().cloned().sorted().eq(answers.iter().map(text)));
        assert_answers_in(&run, &maze.family(), &listed, 3);

        let mut rows = BTreeMap::<i64, BigUint>::new();
        answers.iter().for_each(|choices| *rows.entry(maze.total(choices)).or_default() += 1u32);
        let rows = rows.into_iter().map(|(cost, count)| (cost.to_string(), count)).collect_vec();
        prop_assert_eq!(maze.family().count_by(&run, "cost")?, rows);
        for (goal, wanted) in [Goal::least(), Goal::most()].into_iter().cartesian_product([1, 6]) {
            let best = texts(&maze.family(), &run, Selection::best(goal.answers(wanted as u64)));
            let priced = |choices| format!("cost {}\n{}", maze.total(choices as &Vec<u32>), text(choices));
            let ranked = answers.iter().sorted_by_key(|choices| goal.sign() * maze.total(choices));
            let costs = ranked.take(wanted).map(|choices| format!("cost {}", maze.total(choices)));
            prop_assert!(best.iter().map(|text| text.lines().next().unwrap()).eq(costs));
            prop_assert!(best.iter().all_unique() && best.iter().all(|it| answers.iter().any(|other| priced(other) == *it)));
        }
    }
}

fn long_maze(levels: usize) -> (Maze, BigUint) {
    let count = |maze: Maze| {
        let mut layer = BTreeMap::from([(maze.start(), BigUint::from(1u32))]);
        for level in 0..levels {
            let old = std::mem::take(&mut layer);
            for ((state, count), choice) in old.iter().cartesian_product(0..maze.choices(level)) {
                maze.next(level, *state, choice)
                    .into_iter()
                    .for_each(|to| *layer.entry(to).or_default() += count);
            }
        }
        (maze, layer.into_values().sum::<BigUint>())
    };
    (0..).map(|seed| count(Maze(seed, levels))).find(|(_, count)| count.bits() > 0).unwrap()
}

#[test]
fn counts_of_many_limbs_are_exact_and_resume() {
    let (maze, count) = long_maze(400);
    assert!(count.bits() > 300);
    assert_eq!(in_fits(|run| maze.family().count(run)), count);
    let reduced = Run::miniature().modulo(Modulus::new((1 << 63) - 1).unwrap());
    assert_eq!(maze.family().count(&reduced), Ok(&count % ((1u64 << 63) - 1)));
    let last = |run| texts(&maze.family(), &run, Selection::all().skip(&count - 3u32));
    assert_eq!((last(Run::miniature().threads(3)), last(Run::new()).len()), (last(Run::new()), 3));
}

#[test]
fn a_save_by_several_ranks_at_any_level_resumes_alone() {
    let (maze, count) = long_maze(7);
    for nodes in 0..60 {
        let folder = tempfile::tempdir().unwrap();
        let saving = || Run::miniature().checkpoint(folder.path().join("saved"));
        on_ranks(3, |cluster| maze.family().count(&saving().node_budget(nodes).across(cluster)));
        assert_eq!(maze.family().count(&saving()), Ok(count.clone()), "{nodes}");
    }
}

#[test]
fn samples_are_uniform() {
    assert_uniform(&long_maze(6).0.family());
}

#[test]
fn an_audit_names_the_first_sequence_on_which_the_two_differ() {
    let (maze, _) = long_maze(5);
    let first = texts(&maze.family(), &Run::new(), Selection::all()).into_iter().min().unwrap();
    assert_eq!(audit_frontier(&maze, |choices| maze.accepts(choices)), Ok(()));
    let mistake = audit_frontier(&maze, |_| false).unwrap_err();
    assert_eq!((mistake.kind, &*mistake.choices[0]), (MistakeKind::FalseAnswer, first.trim()));
    assert_eq!(audit_frontier(&maze, |_| true).unwrap_err().kind, MistakeKind::LostAnswer);
    assert_eq!(audit_frontier(&Maze(0, 99), |_| true).unwrap_err().kind, MistakeKind::TooLarge);
}

#[test]
fn costs_that_could_overflow_are_refused() {
    #[derive(Clone)]
    struct Dear;

    impl Frontier for Dear {
        type State = ();
        fn levels(&self) -> usize {
            9
        }
        fn start(&self) {}
        fn next(&self, _: usize, (): (), _: u32) -> Option<()> {
            Some(())
        }
        fn cost(&self, _: usize, _: u32) -> i64 {
            1 << 60
        }
    }

    let dear = Layered::new("dear", Dear);
    assert_eq!(dear.count(&Run::new()), Ok(512u32.into()));
    assert!(matches!(dear.count_by(&Run::new(), "cost"), Err(Stop::Refused(_))));
}
