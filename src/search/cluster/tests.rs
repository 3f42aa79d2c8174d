use std::path::Path;

use itertools::Itertools;
use num_bigint::BigUint;

use super::Cluster;
use super::rounds::VERSION;
use super::simulated::{agreed, of_versions, on_ranks};
use crate::cover::Engine;
use crate::families::Family;
use crate::search::run::Fingerprint;
use crate::search::{Modulus, Random, Run, Stop};

fn read(problem: &str) -> Box<dyn Family> {
    let words = problem.split(' ').collect_vec();
    crate::families::tests::read(words[0], &words[1..])
}

/// One for each driver, and for each way that a sweep ends.
const PROBLEMS: [(&str, Engine); 7] = [
    ("tilings board=8x8 pieces=tetrominoes", Engine::Sweep),
    ("tilings board=7x9 pieces=L3,monomino:0..3", Engine::Sweep),
    ("cycles graph=grid:8x8", Engine::Sweep),
    ("paths graph=king:4x5 from=first", Engine::Sweep),
    ("paths graph=grid:7x7 from=first to=last", Engine::Auto),
    ("queens n=10", Engine::Cells),
    ("cycles graph=king:4x4", Engine::Cells),
];

#[test]
fn a_message_past_the_limit_of_one_call_arrives_whole() {
    let message =
        |from: usize, to: usize| Vec::from_iter((0..from * 700 + to * 13).map(|it| it as u8));
    of_versions(&[VERSION; 3], 200, |cluster| {
        let own = cluster.rank();
        let sent = (0..3).map(|to| message(own, to)).collect_vec();
        let received = cluster.rank.rounds.swap(&sent.iter().map(Vec::as_slice).collect_vec());
        assert_eq!(received, Ok((0..3).map(|from| message(from, own)).collect()));
    });
}

#[test]
fn a_stop_on_one_rank_ends_its_scope_on_all_and_no_more() {
    let name = || Fingerprint::new("scope");
    let outcomes = agreed(3, Run::new, |run| {
        let fail = |stop: Stop| if run.place().index == 1 { Err(stop) } else { Ok(()) };
        let early = run.together(name, || {
            fail(Stop::Disk("full".into()))?;
            // The others meet it on their way into this scope, and cannot get round it.
            let _ = run.together(name, || run.sum([1]));
            run.sum([1])
        });
        let late = run.together(name, || run.sum([1]).and(fail(Stop::Budget)));
        (early, late, run.sum([1]))
    });
    assert_eq!(outcomes, (Err(Stop::Disk("rank 1: full".into())), Err(Stop::Budget), Ok([3])));
}

#[test]
fn ranks_refuse_another_problem_flag_or_version() {
    let assert_refused = |outcomes: Vec<Result<BigUint, Stop>>, cause: &str| {
        let is_refusal =
            |it: &Result<_, _>| matches!(it, Err(Stop::Refused(text)) if text.contains(cause));
        assert!(outcomes.iter().all(is_refusal), "{outcomes:?}");
    };
    let count = |cluster: &Cluster, size: usize, run: Run| {
        cluster.together(|| read(&format!("queens n={size}")).count(&run.across(cluster)))
    };
    assert_refused(
        on_ranks(3, |it| count(it, 20 + it.rank() / 2, Run::new())),
        "rank 2 is not counting",
    );
    let modulo = |rank| Run::new().modulo(Modulus::new(7 + rank as u64).unwrap());
    assert_refused(on_ranks(2, |it| count(it, 20, modulo(it.rank()))), "rank 1 is not counting");
    assert_refused(
        of_versions(&[VERSION, "0"], 1000, |it| count(it, 20, Run::new())),
        "another version",
    );
}

#[test]
fn one_rank_without_memory_stops_all() {
    let family = read("tilings board=12x12 pieces=tetrominoes");
    for outcome in on_ranks(3, |cluster| {
        let run = Run::new().engine(Engine::Sweep).across(cluster);
        family.count(&if cluster.rank() == 2 { run.memory(300_000) } else { run })
    }) {
        assert!(matches!(outcome, Err(Stop::Memory { allowed: 300_000, .. })), "{outcome:?}");
    }
}

#[test]
fn every_flag_of_a_count_gives_what_it_gives_alone() {
    let folder = tempfile::tempdir().unwrap();
    for ((problem, engine), ranks) in PROBLEMS.into_iter().zip((2..5).cycle()) {
        let family = read(problem);
        let counts = |run: Run| {
            let reduced = run.clone().modulo(Modulus::new(251).unwrap());
            let spilling = run.clone().scratch(folder.path()).unwrap();
            let counts =
                [&run.clone().verify(), &reduced, &spilling].map(|run| family.count(run).unwrap());
            (
                counts,
                family.count_by(&spilling, "size").unwrap(),
                family.count_by(&run, "cost").unwrap(),
            )
        };
        let on_a_rank = |cluster: &Cluster| {
            let run =
                Run::miniature().engine(engine).threads(1 + cluster.rank() % 2).across(cluster);
            (counts(run.clone()), run.meter().has_note("ranks"))
        };
        let alone = counts(Run::new().engine(engine));
        assert_eq!(on_ranks(ranks, on_a_rank), vec![(alone, true); ranks], "{problem}");
    }
}

/// One try on so many `ranks`, each of which stops after so many `nodes`.
fn fit(
    family: &dyn Family,
    ranks: usize,
    nodes: u64,
    run: impl Fn() -> Run + Sync,
) -> Result<BigUint, Stop> {
    let outcomes =
        on_ranks(ranks, |cluster| family.count(&run().node_budget(nodes).across(cluster)));
    outcomes.into_iter().all_equal_value().unwrap()
}

fn saving(folder: &Path, engine: Engine) -> Run {
    let run = Run::miniature().engine(engine).checkpoint(folder.join("saved"));
    run.checkpoint_every(std::time::Duration::ZERO)
}

#[test]
fn a_checkpoint_resumes_on_any_number_of_ranks() {
    let random = &mut Random::new(1);
    for (problem, engine) in PROBLEMS {
        let (family, folder, alone) =
            (read(problem), tempfile::tempdir().unwrap(), Run::miniature().engine(engine));
        let (count, mut fits) = (family.count(&alone), 0);
        // No try has the nodes for all of it.
        let counted = loop {
            let (ranks, spills) = (1 + random.below(4), random.below(3) == 0);
            let run = || {
                let run = saving(folder.path(), engine);
                if spills { run.scratch(folder.path()).unwrap() } else { run }
            };
            fits += 1;
            match fit(&*family, ranks as usize, alone.nodes() / (3 * ranks), run) {
                Err(Stop::Budget) if fits < 100 => {}
                outcome => break outcome,
            }
        };
        assert_eq!((counted, fits > 1), (count, true), "{problem}");
        assert_eq!(folder.path().read_dir().unwrap().count(), 1, "{problem}");
    }
}

#[test]
fn a_checkpoint_is_whole_only_with_every_part() {
    let (family, folder) = (read("cycles graph=grid:6x6"), tempfile::tempdir().unwrap());
    let run = || saving(folder.path(), Engine::Sweep);
    assert_eq!(fit(&*family, 3, 300, run), Err(Stop::Budget));
    let parts = folder.path().join("saved.parts").read_dir().unwrap();
    let parts = parts.map(|entry| entry.unwrap().path()).collect_vec();
    let (good, other) = (std::fs::read(&parts[0]).unwrap(), std::fs::read(&parts[1]).unwrap());
    assert_eq!(parts.len(), 3);
    for bad in [Some(&good[..good.len() - 1]), Some(&other[..]), None] {
        bad.map_or_else(|| std::fs::remove_file(&parts[0]), |bad| std::fs::write(&parts[0], bad))
            .unwrap();
        for ranks in [1, 2, 4] {
            let outcome = fit(&*family, ranks, u64::MAX, run);
            assert!(
                matches!(&outcome, Err(Stop::Refused(cause)) if cause.contains("its part")),
                "{outcome:?}"
            );
        }
    }
    std::fs::write(&parts[0], good).unwrap();
    let alone = family.count(&Run::new().engine(Engine::Sweep).checkpoint(&parts[1]));
    assert!(matches!(alone, Err(Stop::Refused(_))), "{alone:?}");
    // OEIS A140517
    assert_eq!(fit(&*family, 2, u64::MAX, run), Ok(1_222_363u32.into()));
}

#[test]
fn ranks_must_share_the_folder_of_their_checkpoint() {
    let (family, folders) = (read("queens n=6"), [(); 2].map(|()| tempfile::tempdir().unwrap()));
    for outcome in
        on_ranks(2, |it| family.count(&saving(folders[it.rank()].path(), Engine::Auto).across(it)))
    {
        assert!(
            matches!(&outcome, Err(Stop::Refused(cause)) if cause.contains("share")),
            "{outcome:?}"
        );
    }
}
