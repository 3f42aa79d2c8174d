//! Checks that any family's tests can run on its verbs.

use std::collections::HashMap;
use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::{Solver, Visit};
use crate::search::run::{Fingerprint, Shard};
use crate::search::{Order, Random, Run, Stop, Tree};

/// The text of every answer that `search` visits.
pub fn texts(search: impl FnOnce(&Run, Visit) -> Result<(), Stop>) -> Vec<String> {
    let mut texts = Vec::new();
    search(&Run::new(), &mut |answer| {
        serde_json::from_str::<serde_json::Map<_, _>>(&answer.json()).expect("a JSON object");
        texts.push(answer.text());
        ControlFlow::Continue(())
    })
    .unwrap();
    texts
}

/// Checks every verb against `expected`, the text of all the answers in order.
pub fn assert_answers(family: &dyn Solver, expected: &[String]) {
    let count = expected.len();
    assert_eq!(family.count_answers(&Run::new()), Ok(BigUint::from(count)), "{expected:?}");
    assert_eq!(texts(|run, visit| family.list_answers(run, visit)), expected);
    let shards = [0, 1, 2].map(|index| Shard { index, count: 3 });
    let lists = shards.map(|shard| texts(|run, visit| family.list_shard(run, shard, visit)));
    assert_eq!(lists.concat(), expected);
    for (shard, list) in shards.into_iter().zip(lists) {
        assert_eq!(family.count_shard(&Run::new(), shard).unwrap().count, list.len().into());
    }
    for skip in [1, count / 2, count.saturating_sub(1), count + 1] {
        let rest = texts(|run, visit| family.list_from(run, &skip.into(), visit));
        assert_eq!(rest, expected[skip.min(count)..]);
    }
    let found = texts(|run, visit| family.find_answer(run, visit));
    assert_eq!(found.len(), count.min(1));
    assert!(found.iter().all(|found| expected.iter().any(|answer| found.starts_with(answer))));
    let drawn = samples(family, 5);
    assert_eq!(drawn.len(), 5 * count.min(1));
    assert!(drawn.iter().all(|drawn| expected.contains(drawn)), "{drawn:?}");
    assert_eq!(tree_answers(&mut *family.tree(Order::Canonical).unwrap()), count);
}

/// Counts with a checkpoint, in several runs that each stop after about `nodes` more than the last.
pub fn count_in_fits(count: impl Fn(&Run) -> Result<BigUint, Stop>, nodes: u64) -> BigUint {
    let (folder, problem) = (tempfile::tempdir().unwrap(), Fingerprint::new("problem"));
    let (path, always) = (folder.path().join("checkpoint"), Some(std::time::Duration::ZERO));
    for fits in 1.. {
        let run = Run::miniature().threads(1).node_budget(fits * nodes);
        match count(&run.clone().checkpoint(&path, &problem, always).unwrap()) {
            Err(stop) => assert_eq!(stop, Stop::Budget),
            Ok(count) => {
                assert!(run.meter().notes().iter().any(|(name, _)| *name == "resumed from"));
                return count;
            }
        }
    }
    unreachable!("the budget grows without end")
}

/// The answers below the tree's present node, all of whose nodes must describe themselves.
pub fn tree_answers(tree: &mut dyn Tree) -> usize {
    let mut answers = usize::from(tree.is_answer());
    let branches = tree.branches();
    assert!(answers + branches > 0 || !tree.dead_end().is_empty());
    tree.picture();
    for branch in 0..branches {
        tree.branches();
        tree.descend(branch);
        assert!(!tree.last_choice().is_empty());
        answers += tree_answers(tree);
        tree.ascend();
    }
    answers
}

pub fn samples(family: &dyn Solver, draws: u64) -> Vec<String> {
    texts(|run, visit| family.sample_answers(run, draws, &mut Random::new(1), visit))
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
pub fn assert_uniform(family: &dyn Solver) -> bool {
    let kinds = usize::try_from(family.count_answers(&Run::new()).unwrap()).unwrap();
    let draws = 60 * kinds.max(30);
    assert!(looks_uniform(&samples(family, draws as u64), kinds));
    let (mut tree, mut random) = (family.tree(Order::Canonical).unwrap(), Random::new(2));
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
