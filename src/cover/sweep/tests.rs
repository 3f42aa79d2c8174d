//! The sweep against the plain engine, on seeded random problems.

use std::collections::{BTreeSet, HashMap};
use std::ops::ControlFlow;
use std::sync::LazyLock;

use num_bigint::BigUint;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::cut::Cut;
use super::layer::LayerBuilder;
use super::strips::bits_by_stage;
use super::sweeper::Sweeper;
use super::trend::extrapolate;
use super::{Sweep, Tuning};
use crate::cover::weighted_tests::{
    MODULI, assert_best, plain_histogram, random_sets, random_weights,
};
use crate::cover::{Bounds, Cover, Entry, plain};
use crate::search::cluster::simulated::{Survey, agreed};
use crate::search::run::Shard;
use crate::search::{Goal, Podium, Random, Run, Scores, Stop};

const TINY: Tuning = Tuning {
    smallest_block: 2,
    prune_from: 0,
    grain: 1,
    chunk_bytes: 1024,
    chunks_per_sharing: 10_000,
    planning_effort: 1e9,
    history_bytes: 0,
    ..Tuning::MEASURED
};

static THREE_THREADS: LazyLock<Run> = LazyLock::new(|| Run::new().threads(3));

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}

type Cell = (i32, i32);

/// The tilings of `cells` by every turn of each piece, with the half turn hinted whether or not it
/// holds. A piece with bounds has a limited supply.
fn tilings(cells: &BTreeSet<Cell>, pieces: &[(Vec<Cell>, Option<Bounds>)]) -> Cover {
    let numbers: HashMap<Cell, u32> = cells.iter().copied().zip(0..).collect();
    let supplies = pieces.iter().filter_map(|piece| piece.1);
    let mut cover =
        Cover::with_items(cells.iter().map(|_| Bounds::ONCE).chain(supplies).collect(), 0);
    let mut supply_items = cells.len() as u32..;
    for (piece, bounds) in pieces {
        let supply = bounds.and_then(|_| supply_items.next());
        let (mut placements, mut piece) = (BTreeSet::new(), piece.clone());
        for _ in 0..4 {
            piece = piece.iter().map(|&(row, column)| (column, -row)).collect();
            for anchor in cells {
                let at =
                    |cell: &Cell| (anchor.0 + cell.0 - piece[0].0, anchor.1 + cell.1 - piece[0].1);
                let placed: Option<BTreeSet<u32>> =
                    piece.iter().map(|cell| numbers.get(&at(cell)).copied()).collect();
                placements.extend(placed);
            }
        }
        placements.into_iter().for_each(|placed| cover.push(placed.into_iter().chain(supply)));
    }
    let count = cells.len() as u32;
    cover.hints.positions = cells.iter().map(|&(row, column)| [0, row, column]).collect();
    cover.hints.symmetries =
        vec![(0..count).rev().chain(count..cover.item_count() as u32).collect()];
    cover
}

fn region(rows: i32, columns: i32, inside: impl Fn(i32, i32) -> bool) -> BTreeSet<Cell> {
    let all = (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column)));
    all.filter(|&(row, column)| inside(row, column)).collect()
}

fn dominoes(cells: &BTreeSet<Cell>) -> Cover {
    tilings(cells, &[(vec![(0, 0), (0, 1)], None)])
}

fn l_trominoes(cells: &BTreeSet<Cell>) -> Cover {
    tilings(cells, &[(vec![(0, 0), (0, 1), (1, 0)], None)])
}

fn random_board(seed: u64) -> Cover {
    let random = &mut Random::new(seed);
    let (rows, columns) = (2 + random.below(4) as i32, 2 + random.below(5) as i32);
    let mut cells = region(rows, columns, |_, _| true);
    let symmetric = random.below(3) > 0;
    for _ in 0..random.below(4) {
        let hole = (random.below(rows as u64) as i32, random.below(columns as u64) as i32);
        cells.remove(&hole);
        if symmetric {
            cells.remove(&(rows - 1 - hole.0, columns - 1 - hole.1));
        }
    }
    let mut pieces = Vec::new();
    for _ in 0..1 + random.below(4) {
        let mut piece = vec![(0, 0)];
        for _ in 0..random.below(5) {
            let (row, column) = piece[random.below(piece.len() as u64) as usize];
            let next =
                [(row + 1, column), (row, column + 1), (row, column - 1)][random.below(3) as usize];
            piece.extend(Some(next).filter(|next| !piece.contains(next)));
        }
        let low = random.below(3) as u32;
        let bounds = Bounds { low, high: low + [0, 0, 0, 1, 3][random.below(5) as usize] };
        let limited = piece.len() == 1 || random.below(4) == 0;
        pieces.push((piece, limited.then_some(bounds)));
    }
    tilings(&cells, &pieces)
}

/// Multiplicities, secondary items, colours, and equal and empty options.
fn random_cover(seed: u64) -> Cover {
    let random = &mut Random::new(seed);
    let (primary, secondary) = (random.below(8) as u32, random.below(5) as u32);
    let mut bounds = |_| match (random.below(3), random.below(3) as u32, random.below(3) as u32) {
        (0, low, more) => Bounds { low, high: low + more },
        _ => Bounds::ONCE,
    };
    let mut cover = Cover::with_items((0..primary).map(&mut bounds).collect(), secondary as usize);
    let (sparsity, colours) = (2 + random.below(4), 1 + random.below(6));
    for _ in 0..random.below(28) {
        let mut option = Vec::new();
        for item in 0..primary + secondary {
            let colour = if item < primary { 0 } else { random.below(colours) as u32 };
            option.extend((random.below(sparsity) == 0).then_some(Entry { item, colour }));
        }
        (0..1 + random.below(8) / 7).for_each(|_| cover.push(option.clone()));
    }
    cover
}

fn collect(
    search: impl FnOnce(crate::cover::Visit) -> Result<(), Stop>,
) -> Result<Vec<Vec<u32>>, Stop> {
    let mut answers = Vec::new();
    search(&mut |answer| {
        answers.push(answer.iter().copied().collect::<BTreeSet<_>>().into_iter().collect());
        ControlFlow::Continue(())
    })?;
    Ok(answers)
}

fn assert_agrees_with_plain(cover: &Cover) {
    let Ok(mut truth) = collect(|visit| plain::list(cover, &Run::new().node_budget(3_000), visit))
    else {
        return;
    };
    truth.sort();
    for (tuning, run) in [(Tuning::MEASURED, Run::new()), (TINY, Run::miniature())] {
        let (sweep, one_thread) =
            (Sweep::tuned(cover, tuning, &Run::new()).unwrap(), run.threads(1));
        let mut listed = collect(|visit| sweep.list(&one_thread, visit)).unwrap();
        let drawn =
            collect(|visit| sweep.sample(&one_thread, 3, &mut Random::new(1), visit)).unwrap();
        assert_eq!(sweep.count(&one_thread).unwrap(), truth.len().into());
        if truth.len().is_multiple_of(2) && truth.len() < 100 {
            let run = &*THREE_THREADS;
            assert_eq!(sweep.count(run).unwrap(), truth.len().into());
            assert_eq!(collect(|visit| sweep.list(run, visit)).unwrap(), listed);
        }
        let shards = (0..3).map(|index| Shard { index, count: 3 });
        let parts = shards
            .map(|shard| collect(|visit| sweep.list_shard(&one_thread, shard, visit)).unwrap());
        if truth.len() % 4 == 1 {
            assert_eq!(parts.flatten().collect::<Vec<_>>(), listed);
            assert_eq!(sweep.count_modulo(&one_thread, 7).unwrap(), truth.len() as u64 % 7);
        }
        listed.sort();
        assert_eq!(listed, truth);
        assert_eq!(drawn.len(), if truth.is_empty() { 0 } else { 3 });
        assert!(drawn.iter().all(|answer| truth.binary_search(answer).is_ok()));
    }
}

/// Half of the time an option weighs as its image under the hinted half turn does.
fn assert_weighs_as_plain(cover: &Cover, seed: u64) {
    let Ok(answers) = collect(|visit| plain::list(cover, &Run::new().node_budget(20_000), visit))
    else {
        return;
    };
    let random = &mut Random::new(seed);
    let mut weights = random_weights(cover, random);
    for turn in cover.hints.symmetries.iter().filter(|_| seed.is_multiple_of(2)) {
        let items = |option| cover.option(option).iter().map(|entry| entry.item);
        let mut known = HashMap::new();
        for (option, weight) in (0..).zip(&mut weights) {
            let image = BTreeSet::from_iter(items(option).map(|item| turn[item as usize]));
            *weight = *known.entry(image.min(items(option).collect())).or_insert(*weight);
        }
    }
    let all = [Scores::whole(weights.iter().copied()), random_sets(cover, random)];
    for (tuning, run) in [(TINY, &*THREE_THREADS), (Tuning::MEASURED, &Run::new())] {
        let sweep = Sweep::tuned(cover, tuning, run).unwrap();
        for scores in &all {
            assert_eq!(sweep.tally(scores, run), Ok(plain_histogram(&answers, scores)));
        }
        let modulus = MODULI[random.below(9) as usize];
        let count = sweep.count(&run.working_modulo(modulus)).unwrap();
        assert_eq!(count, BigUint::from(answers.len()) % modulus);
        let goal = Goal::least().answers(1 + random.below(3) * 4);
        let mut podium = Podium::new(goal, 0, run).unwrap();
        sweep.best(&weights, f64::INFINITY, &mut podium, run).unwrap();
        assert_best(podium, goal, &answers, &weights);
    }
}

/// Alone, the sweep agrees with the plain engine.
fn assert_ranks_agree(cover: &Cover, seed: u64) {
    let (random, alone) = (&mut Random::new(seed), Run::new().threads(1));
    let (sweep, folder) =
        (Sweep::tuned(cover, TINY, &alone).unwrap(), tempfile::tempdir().unwrap());
    let level =
        Scores::whole((0..cover.option_count() as u32).map(|it| cover.option(it).len() as i64 % 2));
    let all = [
        level,
        Scores::whole(random_weights(cover, random).into_iter()),
        random_sets(cover, random),
    ];
    let (modulus, scores) = (MODULI[random.below(9) as usize], &all[random.below(3) as usize]);
    let work = |run: &Run| {
        let counts = [run, &run.working_modulo(modulus)].map(|run| sweep.count(run));
        (counts, sweep.count_modulo(run, 7), sweep.tally(scores, run))
    };
    let (ranks, threads, spills) = (1 + random.below(4), 1 + random.below(2), random.below(3) == 0);
    let run = || {
        let run = Run::miniature().threads(threads as usize);
        if spills { run.scratch(folder.path()).unwrap() } else { run }
    };
    assert_eq!(agreed(ranks as usize, run, work), work(&alone));
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn ranks_and_the_disk_change_no_count(seed: u64) {
        assert_ranks_agree(&random_board(seed), seed);
        assert_ranks_agree(&random_cover(seed), seed);
    }
}

proptest! {
    #![proptest_config(config(2000))]

    #[test]
    fn agrees_with_plain_on_boards(seed: u64) {
        assert_agrees_with_plain(&random_board(seed));
    }

    #[test]
    fn weighs_as_plain_does(seed: u64) {
        assert_weighs_as_plain(&random_board(seed), seed);
        assert_weighs_as_plain(&random_cover(seed), seed);
    }

    #[test]
    fn agrees_with_plain_on_any_cover(seed: u64) {
        assert_agrees_with_plain(&random_cover(seed));
    }
}

/// The count, and the states of all stages.
fn measured(cover: &Cover) -> (BigUint, u64) {
    let run = Run::new().threads(2);
    (Sweep::new(cover, &Run::new()).unwrap().count(&run).unwrap(), run.nodes())
}

#[test]
fn counts_grow_past_every_fixed_width() {
    let (mut previous, mut fibonacci) = (BigUint::from(1u32), BigUint::from(1u32));
    for length in 2..=700 {
        (previous, fibonacci) = (fibonacci.clone(), fibonacci + previous);
        if length % 97 == 0 {
            let strip = dominoes(&region(2, length, |_, _| true));
            assert_eq!(measured(&strip).0, fibonacci);
            assert_eq!(
                Sweep::tuned(&strip, TINY, &Run::new())
                    .unwrap()
                    .count(&Run::new().threads(1))
                    .unwrap(),
                fibonacci
            );
        }
    }
}

#[test]
fn frontiers_of_many_words_work() {
    for width in [15, 30, 70] {
        // Any two halves may be paired up in either of two ways, and each half holds many items.
        let mut cover = Cover::with_items(vec![Bounds::ONCE; 4 * width as usize], 0);
        let quarter = |quarter: u32| quarter * width..(quarter + 1) * width;
        for (first, second) in [(0, 1), (2, 3), (0, 2), (1, 3), (0, 3), (1, 2), (0, 1)] {
            cover.push(quarter(first).chain(quarter(second)));
        }
        assert!(Sweep::new(&cover, &Run::new()).unwrap().width().unwrap() >= 3 * width);
        assert_eq!(measured(&cover).0, 4u32.into());
        assert_agrees_with_plain(&cover);
    }
}

#[test]
fn a_strip_costs_its_length_whichever_way_it_lies() {
    let strip = |rows, columns| measured(&l_trominoes(&region(rows, columns, |_, _| true)));
    let (short, wide, tall) = (strip(6, 60), strip(6, 600), strip(600, 6));
    assert_eq!(wide, tall);
    assert!((9 * short.1..12 * short.1).contains(&wide.1), "{} and {}", short.1, wide.1);
}

#[test]
fn winding_boards_keep_a_narrow_frontier() {
    let ring = region(60, 60, |row, column| !(4..56).contains(&row) || !(4..56).contains(&column));
    let band = region(80, 80, |row, column| (row - column).abs() < 4);
    let mut spiral = BTreeSet::new();
    let (mut at, mut heading) = ((0, 0), (0, 1));
    for leg in 2..20 {
        for _ in 0..leg / 2 * 6 {
            spiral.extend(
                region(4, 4, |_, _| true).iter().map(|cell| (cell.0 + at.0, cell.1 + at.1)),
            );
            at = (at.0 + heading.0, at.1 + heading.1);
        }
        heading = (heading.1, -heading.0);
    }
    let comb = region(60, 62, |row, column| (28..32).contains(&row) || column % 6 < 2);
    for (name, board, most) in
        [("ring", ring, 13), ("band", band, 8), ("spiral", spiral, 8), ("comb", comb, 10)]
    {
        for mut cover in [dominoes(&board), l_trominoes(&board)] {
            for _ in ["with positions", "without"] {
                let forecast =
                    Sweep::new(&cover, &Run::new()).unwrap().forecast(&Run::new(), 200, 1).unwrap();
                assert!(forecast.peak_states <= f64::from(1 << most), "{name}: {forecast:?}");
                cover.hints.positions.clear();
            }
        }
    }
}

#[test]
fn components_multiply() {
    let (count, states) =
        measured(&dominoes(&region(89, 89, |row, column| row % 9 < 8 && column % 9 < 8)));
    // The 8x8 board, OEIS A004003.
    assert_eq!(count, BigUint::from(12_988_816u32).pow(100));
    let mut one = dominoes(&region(8, 8, |_, _| true));
    one.hints.symmetries.clear();
    assert_eq!(states, 100 * measured(&one).1);
}

#[test]
fn a_half_turn_halves_the_work() {
    let mut cover = l_trominoes(&region(10, 30, |_, _| true));
    let half = measured(&cover);
    cover.hints.symmetries.clear();
    let whole = measured(&cover);
    assert_eq!(half.0, whole.0);
    assert!(half.1 * 100 < whole.1 * 55, "{} of {}", half.1, whole.1);
}

#[test]
fn colourings_answer_without_a_sweep() {
    let square = |side| region(side, side, |_, _| true);
    let mutilated = dominoes(&region(40, 40, |row, column| ![0, 78].contains(&(row + column))));
    let bars = tilings(&square(30), &[(vec![(0, 0), (0, 1), (0, 2), (0, 3)], None)]);
    let tees = tilings(&square(30), &[(vec![(0, 0), (0, 1), (0, 2), (1, 1)], None)]);
    for cover in [mutilated, bars, tees, l_trominoes(&square(40))] {
        assert_eq!(measured(&cover), (BigUint::ZERO, 0));
    }
}

#[test]
fn stops_at_its_memory() {
    let cover = dominoes(&region(24, 24, |_, _| true));
    let stop = Sweep::new(&cover, &Run::new())
        .unwrap()
        .list(&Run::new().memory(100_000), &mut |_| ControlFlow::Break(()));
    assert!(matches!(stop, Err(Stop::Memory { allowed: 100_000, .. })), "{stop:?}");
}

#[test]
fn a_spilling_sweep_counts_the_same() {
    let folder = tempfile::tempdir().unwrap();
    let square = region(14, 14, |_, _| true);
    let pieces = [(vec![(0, 0), (0, 1), (1, 0)], None), (vec![(0, 0)], Some(Bounds::ONCE))];
    let mut whole = dominoes(&region(16, 24, |row, column| row > 0 || column > 1));
    whole.hints.symmetries.clear();
    for cover in [tilings(&square, &pieces), whole] {
        let sweep = Sweep::new(&cover, &Run::new()).unwrap();
        let cramped = Run::new().threads(2).memory(150_000);
        assert!(matches!(sweep.count(&cramped), Err(Stop::Memory { .. })));
        let spilling = cramped.scratch(folder.path()).unwrap();
        let count = measured(&cover).0;
        let each = || Run::new().threads(1).memory(90_000).scratch(folder.path()).unwrap();
        let spilled = |run: &Run| (sweep.count(run), run.meter().has_note("spilled at stage"));
        assert_eq!(agreed(2, each, spilled), (Ok(count.clone()), true));
        assert_eq!(sweep.count(&spilling).unwrap(), count);
        assert_eq!(
            BigUint::from(sweep.count_modulo(&spilling, 1_000_003).unwrap()),
            count % 1_000_003u32
        );
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn ranks_share_the_join_of_a_half_turn_and_of_a_mirror() {
    let mut cover = l_trominoes(&region(15, 15, |_, _| true));
    let mirror = (0..225).map(|cell| (14 - cell / 15) * 15 + cell % 15).collect();
    for symmetry in [cover.hints.symmetries[0].clone(), mirror] {
        cover.hints.symmetries = vec![symmetry];
        let (sweep, run) =
            (Sweep::tuned(&cover, TINY, &Run::new()).unwrap(), Run::new().threads(1));
        let mut last =
            Sweeper::start(sweep.components.as_ref().unwrap()[0].counting(), true, &run).unwrap();
        while !last.is_finished() {
            last = last.advance(&run).unwrap().0;
        }
        let (size, none) = (last.layer.size, |run: &Run| {
            LayerBuilder::new(last.layer.high_words(), run)?.finish()
        });
        let largest = agreed(
            4,
            || Run::new().threads(1),
            |run| {
                let layer = if run.place().index == 0 { last.layer.share(run) } else { none(run) };
                let own = Sweeper { progress: last.progress.clone(), layer: layer.unwrap() };
                run.most([own.partition_for_the_join(size, run).unwrap().layer.size.states])
                    .unwrap()[0]
            },
        );
        assert!(
            last.progress.awaits_a_join() && 3 * largest < size.states,
            "{largest} of {size:?}"
        );
        // OEIS A233807
        assert_eq!(
            agreed(3, Run::new, |run| sweep.count(run)).unwrap().to_string(),
            "458324092996867592192"
        );
    }
}

#[test]
fn a_count_by_a_score_spills_too() {
    let (cover, folder) = (dominoes(&region(14, 14, |_, _| true)), tempfile::tempdir().unwrap());
    let is_level = |option| cover.option(option)[0].item + 1 == cover.option(option)[1].item;
    let scores =
        Scores::whole((0..cover.option_count() as u32).map(|option| is_level(option).into()));
    let (sweep, cramped) = (Sweep::new(&cover, &Run::new()).unwrap(), Run::new().memory(200_000));
    assert!(matches!(sweep.tally(&scores, &cramped), Err(Stop::Memory { .. })));
    let spilled = sweep.tally(&scores, &cramped.scratch(folder.path()).unwrap());
    assert_eq!(spilled, sweep.tally(&scores, &Run::new()));
}

#[test]
fn samples_are_uniform() {
    let cover = dominoes(&region(4, 4, |_, _| true));
    let sweep = Sweep::tuned(&cover, TINY, &Run::new()).unwrap();
    let drawn =
        collect(|visit| sweep.sample(&Run::new().threads(1), 7200, &mut Random::new(3), visit));
    let mut tally: HashMap<Vec<u32>, f64> = HashMap::new();
    drawn.unwrap().into_iter().for_each(|answer| *tally.entry(answer).or_default() += 1.0);
    let chi_square: f64 = tally.values().map(|seen| (seen - 200.0).powi(2) / 200.0).sum();
    assert_eq!(tally.len(), 36);
    // The 99.9th percentile for 35 degrees of freedom.
    assert!(chi_square < 66.6, "{chi_square}");
}

#[test]
fn a_forecast_is_exact_when_cheap_and_close_when_not() {
    let cover = l_trominoes(&region(12, 12, |_, _| true));
    let (sweep, run) = (Sweep::new(&cover, &Run::new()).unwrap(), Run::new());
    let (count, states) = measured(&cover);
    let (full, brief) =
        (sweep.forecast(&run, 20_000, 1).unwrap(), sweep.forecast(&run, 30, 1).unwrap());
    assert!(full.exact && !brief.exact);
    assert_eq!(full.states, states as f64);
    assert!((full.ln_answers - (u64::try_from(count).unwrap() as f64).ln()).abs() < 1e-6);
    assert!((0.3..3.0).contains(&(brief.states / full.states)), "{brief:?} {full:?}");
}

#[test]
fn strips_foresee_the_states_that_the_first_rows_do_not_show() {
    let (cover, run) = (l_trominoes(&region(16, 18, |_, _| true)), Run::new().threads(1));
    let sweep = Sweep::new(&cover, &Run::new()).unwrap();
    let plans = &sweep.components.as_ref().unwrap()[0];
    let plan = plans.counting();
    let mut sweeper = Sweeper::start(plan, false, &run).unwrap();
    let mut states = vec![0.0; plan.stage_count() as usize];
    while !sweeper.is_finished() {
        sweeper = sweeper.advance(&run).unwrap().0;
        states[sweeper.progress.stage as usize - 1] = sweeper.layer.size.states as f64;
    }
    let (seen, later) = states.split_at(24);
    let ratio = |strips: &[f64]| {
        extrapolate(plans, seen, strips).iter().sum::<f64>() / later.iter().sum::<f64>()
    };
    let strips = bits_by_stage(&cover, plans, &run);
    assert_eq!(strips.len(), states.len());
    assert!(ratio(&[]) < 0.5, "{}", ratio(&[]));
    for strips in [&strips[..], &strips[..80]] {
        assert!((0.67..1.5).contains(&ratio(strips)), "{}", ratio(strips));
    }
}

#[test]
#[ignore = "a measurement, for docs/speed/ranks.md"]
fn real_layers_are_partitioned_evenly() {
    let shapes = [
        [(0, 1), (0, 2), (0, 3)],
        [(0, 1), (1, 0), (1, 1)],
        [(0, 1), (0, 2), (1, 1)],
        [(0, 1), (0, 2), (1, 0)],
        [(0, 1), (0, 2), (1, 2)],
        [(0, 1), (1, 1), (1, 2)],
        [(0, 1), (1, 0), (1, -1)],
    ];
    let tetrominoes = shapes.map(|cells| ([&[(0, 0)], &cells[..]].concat(), None));
    let square = |side| region(side, side, |_, _| true);
    for (problem, cover) in [
        ("tetrominoes 14x14", tilings(&square(14), &tetrominoes)),
        ("L3 27x27", l_trominoes(&square(27))),
    ] {
        let (run, mut surveys) = (Run::new(), Survey::for_each_size());
        let sweep = Sweep::new(&cover, &run).unwrap();
        let mut sweeper =
            Sweeper::start(sweep.components.as_ref().unwrap()[0].counting(), false, &run).unwrap();
        while !sweeper.is_finished() {
            let Sweeper { progress, layer } = &sweeper;
            for survey in surveys.iter_mut().filter(|_| progress.short_side(layer.size).is_none()) {
                survey.pass(
                    progress.stage as usize,
                    layer.size.states,
                    &|bits| Cut::lasting(progress, bits),
                    &|cut, loads| {
                        (0..layer.blocks.len()).for_each(|at| {
                            loads.add(cut.hash(layer.high(at)), layer.lows(at).len() as u64)
                        })
                    },
                    |cut| cut.until as usize,
                );
            }
            sweeper = sweeper.advance(&run).unwrap().0;
        }
        assert!(surveys.map(|survey| survey.report(problem)).iter().all(|&it| it < 1.5));
    }
}
