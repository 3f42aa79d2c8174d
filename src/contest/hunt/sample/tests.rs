use itertools::Itertools;

use super::{EXTREMES, Reached, Scale, case};
use crate::contest::hunt::format::Format;
use crate::contest::hunt::tests::spec;
use crate::families::inputs::tests::constructions::INCREASING;
use crate::search::{Random, Run};

fn cases(text: &str, scales: impl Iterator<Item = Scale>) -> Vec<String> {
    let (spec, run, mut random) = (spec(text), Run::new(), Random::new(1));
    let format = Format::new(&spec, None, &run);
    scales.map(|scale| case(&format, scale, &mut random).unwrap().expect(text)).collect()
}

#[test]
fn conditions_on_all_rows_do_not_keep_the_extremes_short() {
    let increasing = INCREASING.map(|rows| format!("repeat i in 1..n: {rows}"));
    let others = [
        "repeat n: x in 1..top decreasing",
        "repeat n: x in previous(x, 0) + 20..top",
        "repeat n: x in previous(x, 0) + 1..previous(x, 0) + 3",
        "repeat n: l in previous(r, 0) + 1..top, r in l..top",
        "repeat n: x in 1..500 distinct",
        "repeat n: x in 1..30, y in 1..30\nwhere distinct(x, y)",
        "repeat n: x in 1..50\nwhere all(i in 2..n: 0 < abs(x[i] - x[i-1]) < 9)",
        "repeat n: s[1..5] of 'a-z'\nwhere distinct(s)",
        "s[n][1..5] of 'a-z' distinct",
        "s[n][1..5] of 'a-z' sorted",
        "s[n][1..5] of 'a-z' decreasing",
        "repeat n: s[4] of 'A-Za-z' where s > previous(s, '')",
        "a[n] in 1..top where all(i in 2..n: a[i-1] < a[i])",
        "a[n] in 1..top where distinct(a)",
    ];
    for rest in increasing.iter().map(String::as_str).chain(others) {
        let text = format!("let top = 10^4\nn in 1..500\n{rest}");
        let extremes = cases(&text, (0..EXTREMES).map(Scale::Extreme));
        let lengths = extremes.iter().map(|case| case.lines().next().unwrap()).collect_vec();
        assert!(lengths.iter().all(|&n| n == "500"), "{rest}: {lengths:?}");
    }
}

#[test]
fn some_strings_are_a_few_long_runs() {
    let strings = cases("s[1000] of 'a-z'", (0..200).map(|_| Scale::Within(9)));
    let is_long_runs = |case: &&String| {
        let runs = case.trim().chars().dedup_with_count().collect_vec();
        runs.len() < 12 && runs.iter().filter(|(length, _)| *length > 50).count() >= 3
    };
    assert!(strings.iter().filter(is_long_runs).count() >= 8);
}

#[test]
fn some_rows_nearly_repeat_earlier_ones() {
    let inputs = cases("repeat 6: s[30] of 'a-z'", (0..200).map(|_| Scale::Within(9)));
    let has_near_copy = |case: &&String| {
        let varied = case.lines().filter(|row| row.chars().unique().count() > 8);
        let differences =
            |[a, b]: [&str; 2]| a.chars().zip(b.chars()).filter(|(a, b)| a != b).count();
        varied.array_combinations().map(differences).contains(&1)
    };
    assert!(inputs.iter().filter(has_near_copy).count() >= 3);
}

#[test]
fn limits_that_were_not_reached_are_named() {
    let (spec, run) =
        (spec("n in 1..500, k in 1..n\na[k] in 1..9\ns[1..3] of 'a'\nb[n] in 0..0"), Run::new());
    let (format, reached) = (Format::new(&spec, None, &run), Reached::default());
    reached.note(&format, &["2 2\n1 1\na\n0 0\n".into()]);
    assert_eq!(reached.missed(&format), ["n reached 2 of 500", "the length of s reached 1 of 3"]);
    reached.note(&format, &[format!("500 1\n1\naaa\n{}\n", ["0"; 500].join(" "))]);
    assert_eq!(reached.missed(&format), ["k reached 2 of 500"]);
}
