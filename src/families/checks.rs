//! The one test of every verb, for any family's tests to run on its own answers.

use std::collections::HashMap;
use std::ops::ControlFlow;

use itertools::Itertools;
use num_bigint::BigUint;

use super::describe::Request;
use super::{Answer, Family, Selection};
use crate::search::cluster::simulated::on_ranks;
use crate::search::run::Part;
use crate::search::{Cluster, Order, Random, Run, Shard, Tree, Verb, merge};
use crate::text::Source;

/// The text of each selected answer.
pub fn texts(family: &dyn Family, run: &Run, selection: Selection) -> Vec<String> {
    let mut texts = Vec::new();
    let keep = &mut |answer: &dyn Answer| {
        texts.push(answer.text());
        ControlFlow::Continue(())
    };
    family.select(run, &selection, keep).unwrap();
    texts
}

/// Each scale, with and without threads and shortcuts.
pub fn runs() -> impl Iterator<Item = Run> {
    let kinds = [(1, false), (3, false), (2, true)].into_iter();
    kinds.flat_map(|(threads, shuns_shortcuts)| {
        Run::each_scale().map(|run| run.threads(threads).without_shortcuts_if(shuns_shortcuts))
    })
}

pub fn shards(count: u32) -> impl Iterator<Item = Shard> {
    (0..count).map(move |index| Shard::new(index, count).unwrap())
}

/// Checks the verbs against `expected`, the text of all the answers in order, in one of the `runs`.
pub fn assert_answers(family: &dyn Family, expected: &[String]) {
    let pick = family.erased().name().value() as usize;
    assert_answers_in(&runs().nth(pick % 6).unwrap(), family, expected, [3, 2, 7, 1][pick / 6 % 4]);
}

pub fn assert_answers_in(run: &Run, family: &dyn Family, expected: &[String], shard_count: u32) {
    let (count, texts) = (expected.len(), |selection| texts(family, run, selection));
    assert_eq!(family.count(run), Ok(count.into()), "{expected:?}");
    assert_eq!(family.count(&run.clone().verify()), Ok(count.into()));
    assert_eq!(texts(Selection::all()), expected);
    for skip in [1, count / 2, count.saturating_sub(1), count + 1] {
        let rest = expected.iter().skip(skip).take(9).cloned().collect_vec();
        assert_eq!(texts(Selection::all().skip(skip).limit(9)), rest);
    }

    let lists = shards(shard_count).flat_map(|shard| texts(Selection::all().shard(shard)));
    assert!(lists.sorted().eq(expected.iter().cloned().sorted()));
    let is_verified = count % 2 == 0;
    // Shards need not agree on their threads.
    let line = |shard: Shard| {
        let run = run.clone().threads(1 + shard.index as usize % 2);
        family.count_shard(&if is_verified { run.verify() } else { run }, shard)
    };
    let lines = shards(shard_count).map(|shard| line(shard).unwrap()).join("\n");
    let merged = merge(&[Source::new("shards", &lines)]).unwrap();
    assert_eq!(
        (merged.to_string().contains("verified"), merged.count),
        (is_verified, count.into())
    );
    let on_a_rank = |cluster: &Cluster| family.count(&run.aside().across(cluster));
    let ranks = 2 + count % 3;
    assert_eq!(on_ranks(ranks, on_a_rank), vec![Ok(count.into()); ranks]);

    let found = texts(Selection::one());
    assert_eq!(found.len(), count.min(1));
    assert!(found.iter().all(|found| expected.iter().any(|answer| found.starts_with(answer))));
    let drawn = texts(Selection::sample(5, 1));
    assert_eq!(drawn.len(), 5 * count.min(1));
    assert!(drawn.iter().all(|drawn| expected.contains(drawn)), "{drawn:?}");
    assert_eq!(tree_answers(&mut *tree(family, Order::Canonical).unwrap()), count);
}

/// A shard's part of a count, before it is written down.
pub fn part(family: &dyn Family, run: &Run, shard: Shard) -> Part {
    let mut part = Part::new(BigUint::ZERO, "nothing");
    let count = Verb::Count { shard: Some(shard), part: &mut part };
    family.erased().perform(Request::Verb(count), run).unwrap();
    part
}

pub fn tree(family: &dyn Family, order: Order) -> Option<Box<dyn Tree + '_>> {
    family.erased().textbook_tree(order, &Run::new()).unwrap()
}

/// The answers below the tree's present node, all of whose nodes must describe themselves.
pub fn tree_answers(tree: &mut dyn Tree) -> usize {
    let mut answers = usize::from(tree.is_answer());
    let branches = tree.branches();
    assert!(answers + branches > 0 || !tree.dead_end().is_empty());
    tree.picture();
    for branch in 0..branches {
        tree.descend(branch);
        assert!(!tree.last_choice().is_empty());
        answers += tree_answers(tree);
        tree.ascend();
    }
    answers
}

pub fn samples(family: &dyn Family, draws: u64) -> Vec<String> {
    texts(family, &Run::new(), Selection::sample(draws, 1))
}

/// Pearson's test, five standard deviations out, that `draws` are even over `kinds` values.
pub fn looks_uniform<T: std::hash::Hash + Eq>(draws: &[T], kinds: usize) -> bool {
    let mut seen = HashMap::new();
    for draw in draws {
        *seen.entry(draw).or_insert(0.0) += 1.0;
    }
    assert!(seen.len() <= kinds, "more values than answers");
    let expected = draws.len() as f64 / kinds as f64;
    let chi_square = seen.values().map(|seen| seen * seen / expected).sum::<f64>();
    let freedom = (kinds - 1) as f64;
    chi_square - (draws.len() as f64) < freedom + 5.0 * (2.0 * freedom).sqrt()
}

/// Checks that `sample` is uniform, and returns whether picking each step evenly is too.
pub fn assert_uniform(family: &dyn Family) -> bool {
    let kinds = usize::try_from(family.count(&Run::new()).unwrap()).unwrap();
    let draws = 60 * kinds.max(30);
    assert!(looks_uniform(&samples(family, draws as u64), kinds));
    let (mut tree, mut random) = (tree(family, Order::Canonical).unwrap(), Random::new(2));
    let evenly = std::iter::repeat_with(|| step_evenly(&mut *tree, &mut random));
    looks_uniform(&evenly.flatten().take(draws).collect::<Vec<_>>(), kinds)
}

/// The branches to an answer, each picked evenly, or `None` at a dead end.
fn step_evenly(tree: &mut dyn Tree, random: &mut Random) -> Option<Vec<usize>> {
    let mut path = Vec::new();
    loop {
        let branches = tree.branches();
        let pick = random.below((branches + usize::from(tree.is_answer())).max(1) as u64) as usize;
        if pick == branches {
            let found = tree.is_answer();
            path.iter().for_each(|_| tree.ascend());
            return found.then_some(path);
        }
        tree.descend(pick);
        path.push(pick);
    }
}

/// `good` after a few seeded slips of the kinds that damage a file.
pub fn mutated(good: &str, random: &mut Random) -> String {
    const STRAYS: [&str; 16] = [
        "\n",
        " ",
        ",",
        "\"",
        "#",
        "-",
        "+",
        "0",
        "7",
        "99999999999999999999",
        "/",
        "Qu",
        "\t",
        "한",
        "\u{301}",
        "~",
    ];
    let mut pieces: Vec<String> = good.chars().map(String::from).collect();
    for _ in 0..=random.below(3) {
        let at = random.below(pieces.len() as u64) as usize;
        let stray = STRAYS[random.below(16) as usize];
        match random.below(5) {
            0 => pieces[at].clear(),
            1 => pieces[at] = stray.into(),
            2 => pieces.truncate(at + 1),
            3 => pieces[at] = pieces[at].repeat(2),
            _ => pieces[at].push_str(stray),
        }
    }
    pieces.concat()
}
