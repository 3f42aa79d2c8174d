//! Shard results of every way of cutting a count.

use std::fs;
use std::path::Path;

use crate::support::{fixture, output, run};

/// A file of three shards, named for its cut; their problem; and their total.
const SETS: &[(&str, &str, &str)] = &[
    ("ranks", "combinations 40 20", "137846528820"),
    ("ranks-sweep", "tilings 12x12 --pieces L3", "2033502499954"),
    ("ranks-dictionary", "words CAT/RSE --dictionary words.txt", "8"),
    ("walk", "covers queens.dlx", "14200"),
    ("walk-tilings", "tilings 4x15 --pieces pentominoes --once", "1472"),
    ("walk-cells", "tilings 6x8 --pieces L3,2x2 --engine cells", "10534"),
    (
        "first-sweep",
        "tilings 21x60 --pieces L3",
        "2175408192446665299274811232769445414406397996425267672130738299133\
         2103709209286773871126375789060564942054910692072128292748445900688",
    ),
    ("first-signs", "signs --file twenty.signs --range -30..30", "1517508356426870771130"),
    (
        "first-pairings",
        "pairings few-forbidden-90.g6",
        "106045815476352302183260039786058663283315084633868400425107855981900",
    ),
    ("first-inputs", "inputs cases.spec", "123087930"),
    ("bundles-permanent", "pairings two-sided-36.g6", "334611481784"),
    ("bundles-contraction", "pairings dense-30.g6", "379792450123"),
    ("narrow-ranges", "signs --file twelve.signs --range -900..700", "195509889496381269960000000"),
    ("openings", "words AAA/AAA/AAA --word AAAAAAAAA", "784"),
    ("openings-reuse", "words AAA/AAA --word AAAAAAAA --reuse", "70246"),
    ("step", "inputs wide.spec", "122694"),
    ("distinct", "tilings 4x4 --pieces tetrominoes --distinct", "22"),
    ("distinct-sweeps", "tilings 8x8 --pieces tetrominoes --distinct", "2384735766"),
    ("nothing-tilings", "tilings 3x3 --pieces domino", "0"),
    ("nothing-pairings", "pairings complete:5", "0"),
    ("nothing-signs", "signs +-+", "0"),
    // Format version 3, with a second count.
    ("verified-remainders", "queens 10 --mod 101 --verify", "17"),
    ("verified-distinct", "tilings 4x4 --pieces tetrominoes --distinct --verify", "22"),
    (
        "verified-by-a-prime",
        "signs --file twelve.signs --range -900..700 --verify",
        "195509889496381269960000000",
    ),
];

fn assert_merges(path: &Path, problem: &str, total: &str) {
    let merged = run("merge", &[path]);
    assert_eq!(
        (
            merged.status,
            merged.stdout.trim_end(),
            merged.stderr.contains("verified by a second count")
        ),
        (Some(0), total, problem.contains("--verify")),
        "{problem}: {}",
        merged.stderr
    );
}

#[test]
fn stored_shards_merge() {
    // The last is in the released format, but its cut is older.
    for (name, problem, total) in SETS.iter().chain(&[("before-release", "", "22")]) {
        assert_merges(&fixture(&format!("shards/{name}.json")), problem, total);
    }
}

/// A cut's name covers the version, so this holds until the version's number changes.
#[test]
fn stored_shards_merge_with_a_new_one() {
    let mixed = tempfile::NamedTempFile::new().unwrap();
    for (name, problem, total) in SETS {
        let stored = fs::read_to_string(fixture(&format!("shards/{name}.json"))).unwrap();
        // The first shard of a long sweep takes seconds.
        for index in [0, 1].into_iter().skip(usize::from(*name == "first-sweep")) {
            let new = output(&format!("count {problem} --shard {index}/3"), &[]);
            let mut lines: Vec<&str> = stored.split_inclusive('\n').collect();
            lines[index] = &new;
            fs::write(&mixed, lines.concat()).unwrap();
            assert_merges(mixed.path(), problem, total);
        }
    }
}
