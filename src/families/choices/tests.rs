use itertools::Itertools;

use super::{BigUint, Choices, ControlFlow, Partitions, rademacher, remainder};
use crate::families::checks::{assert_answers, assert_uniform, tree_answers};
use crate::families::{Describe, Family};
use crate::search::{Order, Random, Run, Stop};

/// Checks everything against `answers`, which may come in any order and repeat.
fn check(choices: &Choices, answers: impl IntoIterator<Item = Vec<usize>>) {
    let (answers, run) = (answers.into_iter().sorted().dedup().collect_vec(), Run::new());
    let line = |answer: &Vec<usize>| {
        answer.iter().enumerate().map(|(at, &number)| choices.names.name(at, number)).join(" ")
            + "\n"
    };
    let lines = answers.iter().map(line).collect_vec();
    assert_answers(choices, &lines);
    for (rank, answer) in answers.iter().enumerate() {
        assert_eq!(choices.unrank(&rank.into(), &run).unwrap().as_ref(), Some(answer));
        assert_eq!(choices.rank(answer, &run), Ok(Some(rank.into())));
        assert_eq!(choices.rank(&[answer, &[99][..]].concat(), &run), Ok(None));
    }
    assert_eq!(choices.unrank(&answers.len().into(), &run), Ok(None));
    for (skip, limit) in [(0, usize::MAX), (lines.len() / 3, 7)] {
        assert_eq!(in_bulk(choices, skip, limit), lines[skip..].iter().take(limit).join(""));
    }
}

fn in_bulk(choices: &Choices, skip: usize, limit: usize) -> String {
    let mut text = Vec::new();
    let run = Run::new();
    assert_eq!(choices.write_list(&skip.into(), Some(limit as u64), &run, &mut text), Ok(true));
    let text = String::from_utf8(text).unwrap();
    assert_eq!(run.meter().answers(), text.lines().count() as u64);
    text
}

#[test]
fn numbered_choices_agree_with_itertools() {
    for n in 0..7 {
        for k in 0..n + 2 {
            check(&Choices::combinations(n, k), (0..n).combinations(k));
            check(&Choices::permutations(n, k), (0..n).permutations(k));
            check(
                &Choices::products(&[n, 2, k]),
                [0..n, 0..2, 0..k].into_iter().multi_cartesian_product(),
            );
        }
        check(&Choices::subsets(n), (0..n).powerset());
    }
    check(&Choices::products(&[]), [vec![]]);
    check(&Choices::products(&[3, 5000]), [0..3, 0..5000].into_iter().multi_cartesian_product());
    check(&Choices::combinations(700, 1), (0..700).combinations(1));
}

#[test]
fn repeated_items_give_each_answer_once() {
    const NAMES: [&str; 4] = ["a", "한", "a very long name, longer than any fixed copy", "d"];
    let mut random = Random::new(1);
    for _ in 0..60 {
        let items = (0..random.below(7)).map(|_| NAMES[random.below(4) as usize]).collect_vec();
        let number = |item| items.iter().unique().position(|other| other == item).unwrap();
        let numbers = || items.iter().map(number).sorted();
        for k in 0..items.len() + 2 {
            check(&Choices::combinations_of(&items, k), numbers().combinations(k));
            check(&Choices::permutations_of(&items, k), numbers().permutations(k));
        }
        check(&Choices::subsets_of(&items), numbers().powerset());
        let pairs = numbers().cartesian_product(0..4).map(|(first, second)| vec![first, second]);
        check(&Choices::products_of(&[&items[..], &NAMES]), pairs);
    }
}

#[test]
fn partitions_agree_with_sorted_compositions() {
    check(&Choices::partitions(0), [vec![]]);
    for n in 1..13 {
        let parts = |cuts: Vec<usize>| {
            let ends = [0].into_iter().chain(cuts).chain([n]);
            ends.tuple_windows().map(|(from, to)| to - from).sorted().rev().collect()
        };
        check(&Choices::partitions(n), (1..n).powerset().map(parts));
    }
}

#[test]
fn the_series_agrees_with_the_recurrence_and_with_ramanujan() {
    let run = Run::new();
    let (table, _) = Partitions(6000).table(&run).unwrap();
    for n in (rademacher::LEAST..600).chain((600..=6000).step_by(97)) {
        assert_eq!(rademacher::partitions(n as u64, &run).unwrap(), table[n], "{n}");
    }
    // 5, 7 and 11 all divide p(385k + 369).
    for k in [300, 2600] {
        let count = Choices::partitions(385 * k + 369).count(&run).unwrap();
        assert!(count.bits() > 1000 && count % 385u32 == BigUint::ZERO);
    }
}

#[test]
fn huge_families_are_numbered_both_ways() {
    let (mut random, run) = (Random::new(2), Run::new());
    let letters = "mississippi river".repeat(2).chars().map(String::from).collect_vec();
    for choices in [
        Choices::combinations(200, 100),
        Choices::combinations(usize::MAX, 6),
        Choices::combinations(5000, 4),
        Choices::permutations(300, 300),
        Choices::permutations(usize::MAX, 3),
        Choices::subsets(400),
        Choices::partitions(300),
        Choices::permutations_of(&letters, 20),
        Choices::combinations_of(&letters, 20),
    ] {
        let count = choices.count(&run).unwrap();
        for rank in [random.big_below(&count), 1000u32.into(), count - 2u32] {
            let answer = choices.unrank(&rank, &run).unwrap().unwrap();
            assert_eq!(choices.rank(&answer, &run).unwrap().as_ref(), Some(&rank));
            let mut walked = Vec::new();
            let _ = choices.kind.walk(answer, |answer, _| {
                walked.push(answer.to_vec());
                if walked.len() < 2 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            });
            assert_eq!(choices.unrank(&(rank + 1u32), &run).unwrap(), walked.pop());
        }
    }
}

#[test]
fn a_sparse_walk_carries_into_the_earlier_positions() {
    let n = 1 << 30;
    let text = in_bulk(&Choices::permutations(n, 3), (n - 1) * (n - 2) - 1, 3);
    assert_eq!(text, format!("0 {} {}\n1 0 2\n1 0 3\n", n - 1, n - 2));
}

#[test]
fn samples_are_uniform_where_even_steps_are_not() {
    let items = ["a", "a", "a", "b", "b", "c"];
    for choices in [
        Choices::combinations(7, 3),
        Choices::subsets(5),
        Choices::partitions(10),
        Choices::combinations_of(&items, 3),
        Choices::permutations_of(&items, 4),
        Choices::permutations_of(&items, 6),
        Choices::subsets_of(&items),
    ] {
        assert!(!assert_uniform(&choices), "{choices:?}");
    }
    // In these every step has equally many completions.
    for choices in
        [Choices::permutations(5, 3), Choices::permutations(4, 4), Choices::products(&[3, 5])]
    {
        assert!(assert_uniform(&choices));
    }
}

#[test]
fn picking_in_every_order_repeats_each_answer() {
    let every = |choices: Choices| {
        choices.tree(Order::Every, &Run::new()).unwrap().map(|mut tree| tree_answers(&mut *tree))
    };
    assert_eq!(every(Choices::combinations(5, 3)), Some(60));
    assert_eq!(every(Choices::partitions(6)), Some(32));
    assert_eq!(every(Choices::subsets(3)), Some(16));
    assert_eq!(every(Choices::permutations(3, 3)), None);
}

#[test]
fn remainders_agree_with_the_counts() {
    let (prime, run) = (1_000_000_007, Run::new());
    for n in [0, 1, 7, 100, 2000] {
        let items =
            (0..n).map(|item| (item * item % 97).to_string()).chain(["0".into()]).collect_vec();
        for choices in [
            Choices::combinations(n, 60),
            Choices::permutations(n, 7),
            Choices::combinations_of(&items, 60),
            Choices::combinations_of(&items, 5),
            Choices::permutations_of(&items, 60),
            Choices::permutations_of(&items, n + 1),
            Choices::subsets(n),
            Choices::subsets_of(&vec!["a"; n]),
            Choices::products(&[n, usize::MAX, 5]),
            Choices::partitions(n),
        ] {
            let remainder = remainder::count_modulo(&choices.kind, prime, &run).unwrap();
            assert_eq!(choices.count(&run).unwrap() % prime, remainder.into(), "{choices:?}");
        }
    }
}

#[test]
fn sizes_past_the_limits_are_refused_at_once() {
    let (huge, run) = (usize::MAX, Run::new());
    for choices in [
        Choices::combinations(huge, huge / 2),
        Choices::permutations(huge, huge),
        Choices::subsets(huge),
        Choices::partitions(huge),
    ] {
        assert!(matches!(choices.count(&run), Err(Stop::Refused(_))));
        assert!(matches!(choices.find(&run), Err(Stop::Refused(_))));
    }
    assert_eq!(Choices::combinations(huge, huge - 1).count(&run), Ok(huge.into()));
    // Only a count within the limit gets as far as claiming memory.
    let count = |n| Choices::combinations(n, n / 2).count(&Run::new().memory(1 << 20));
    assert!(matches!(count(33_400_000), Err(Stop::Refused(_))));
    assert!(matches!(count(33_200_000), Err(Stop::Memory { .. })));
}
