use std::ops::ControlFlow;

use itertools::Itertools;

use super::*;
use crate::families::checks::{assert_answers, assert_uniform, looks_uniform, mutated, samples};
use crate::families::{Answer, Family};
use crate::search::Random;
use crate::search::run::in_fits;

fn signs_of(values: &[i64]) -> String {
    let sums = (0..values.len()).flat_map(|from| (from..values.len()).map(move |to| (from, to)));
    let sign = |(from, to)| values[from..=to].iter().sum::<i64>().signum();
    sums.map(|sum| ['-', '0', '+'][(sign(sum) + 1) as usize]).collect()
}

fn signs(text: &str, range: RangeInclusive<i64>) -> Signs {
    Signs::read(&Source::new("signs", text)).unwrap().range(range).unwrap()
}

fn random_values(length: u64, reach: i64, random: &mut Random) -> Vec<i64> {
    (0..length).map(|_| random.below(2 * reach as u64 + 1) as i64 - reach).collect()
}

#[test]
fn agrees_with_trying_every_sequence() {
    let mut random = Random::new(1);
    for case in 0..400 {
        let length = random.below(6);
        let low = 1 - random.below(6) as i64;
        let range = low..=low + random.below(if length < 5 { 9 } else { 6 }) as i64;
        let mut text = signs_of(&random_values(length, 3, &mut random));
        if case % 4 == 0 && length > 0 {
            let at = random.below(text.len() as u64) as usize;
            text.replace_range(at..=at, ["+", "-", "0"][case % 3]);
        }
        let family = signs(&text, range.clone());
        let mut expected = Vec::new();
        for values in (0..length).map(|_| range.clone()).multi_cartesian_product() {
            assert_eq!(family.accepts(&values), signs_of(&values) == text);
            expected.extend(family.accepts(&values).then(|| values.iter().join(" ") + "\n"));
        }
        assert_answers(&family, &expected);
    }
}

#[test]
fn counts_agree_with_the_walk_on_longer_sequences() {
    let (mut random, run, mut compared) = (Random::new(2), Run::new(), 0);
    for _ in 0..100 {
        let family = signs(&signs_of(&random_values(14, 6, &mut random)), -7..=8);
        let (count, mut listed) = (family.count(&run).unwrap(), 0u32);
        if count > 20_000u32.into() {
            continue;
        }
        compared += 1;
        let tally = |_: &dyn Answer| {
            listed += 1;
            assert!(listed <= 20_000);
            ControlFlow::Continue(())
        };
        family.list(&run, tally).unwrap();
        assert_eq!(count, listed.into());
    }
    assert!(compared > 30, "{compared}");
}

#[test]
fn extrapolation_agrees_with_the_direct_count() {
    let (mut random, run, mut extrapolated) = (Random::new(3), Run::new(), 0);
    for case in 0..400 {
        let text = signs_of(&random_values(1 + random.below(6), 20, &mut random));
        let high = random.below(45) as i64;
        let low = if case % 4 == 0 { -high } else { -(random.below(45) as i64) };
        let family = signs(&text, low..=high);
        let Some(bounds) = family.bounds(&run) else { continue };
        let part = |shard| wide::extrapolate(bounds.levels(), family.range, shard, &run).unwrap();
        if let Some(whole) = part(Shard::WHOLE) {
            assert_eq!(whole.count, climb::count(&bounds, &run).unwrap(), "{text} {low}..{high}");
            let count = [2, 5, 40][case % 3];
            let parts = (0..count).flat_map(|index| part(Shard { index, count })).collect_vec();
            assert_eq!(Part::total(parts.iter()), Some(whole.count), "{text} {low}..{high}");
            extrapolated += 1;
        }
    }
    assert!(extrapolated > 150, "{extrapolated}");
}

#[test]
fn a_count_resumes_wherever_it_was_saved() {
    let text = signs_of(&random_values(16, 100, &mut Random::new(6)));
    for range in [-25..=30, -1000..=1000] {
        let family = signs(&text, range);
        assert_eq!(in_fits(|run| family.count(run)), family.count(&Run::new()).unwrap());
    }
}

#[test]
fn the_widest_range_is_counted_and_sampled() {
    // x1 > 0 > x2 with a positive sum: two different magnitudes.
    let family = signs("++-", -MAX_VALUE..=MAX_VALUE);
    let reach = MAX_VALUE as u128;
    assert_eq!(family.count(&Run::new()), Ok((reach * (reach - 1) / 2).into()));
    assert!(samples(&family, 20).iter().all_unique());
}

#[test]
fn hundreds_of_values_need_no_search() {
    let values = random_values(300, 10, &mut Random::new(4));
    let family = signs(&signs_of(&values), -10..=10);
    let run = Run::new().node_budget(2_000_000);
    let found = family.find(&run).unwrap().unwrap();
    let least: Vec<i64> = found.split_whitespace().map(|value| value.parse().unwrap()).collect();
    assert!(family.accepts(&least) && least <= values);
    assert!(family.count(&run).unwrap() > BigUint::ZERO);
}

#[test]
fn samples_are_uniform_where_even_steps_are_not() {
    assert!(!assert_uniform(&signs("-+0++++--+", -10..=10)));
    assert!(!assert_uniform(&signs("+++--+", -5..=6)));
    // Wide enough to be drawn by rejection.
    let wide = signs(&signs_of(&[3, -1, -3]), -7..=60);
    let kinds = usize::try_from(wide.count(&Run::new()).unwrap()).unwrap();
    assert!(kinds > 50 && looks_uniform(&samples(&wide, 50 * kinds as u64), kinds));
}

#[test]
fn an_impossible_string_is_explained() {
    for (text, reason) in [
        ("+-+", "the signs clash: x1 > 0 (entry 1) and x2 > 0 (entry 3), but x1+x2 < 0 (entry 2)"),
        (&*signs_of(&[3, -1, -1]), "the signs force x1 outside -2..2"),
    ] {
        let run = Run::new();
        assert_eq!(signs(text, -2..=2).find(&run), Ok(None));
        assert_eq!(run.meter().remarks(), [reason]);
    }
}

#[test]
fn damaged_strings_are_answered_or_refused() {
    let mut random = Random::new(5);
    for _ in 0..500 {
        match Signs::read(&Source::new("signs", &mutated("-+0++++--+", &mut random))) {
            Ok(family) => assert!(family.count(&Run::new()).is_ok()),
            Err(error) => assert!(error.line().is_some()),
        }
    }
}
