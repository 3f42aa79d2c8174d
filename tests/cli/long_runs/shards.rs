use super::PROBLEMS;
use crate::support::{assert_refused, count, output, run};

fn lines(problem: &str, stdin: &str, shards: usize) -> Vec<String> {
    (0..shards)
        .map(|index| output(&format!("count {problem} --shard {index}/{shards}"), stdin))
        .collect()
}

/// A problem of each family that has fewer answers than nine shards.
const FEW_ANSWERS: [(&str, &str); 11] = [
    ("tilings 2x3 --pieces domino", ""),
    ("covers -", "a b\na\nb\na b\n"),
    ("pairings complete:4", ""),
    ("words AAA --word AA", ""),
    ("signs + --range 0..2", ""),
    ("combinations 3 2", ""),
    ("permutations 2", ""),
    ("subsets 2", ""),
    ("products 2 2", ""),
    ("partitions 4", ""),
    ("inputs -", "n in 1..2\n"),
];

#[test]
fn shards_add_up_and_their_lists_partition_the_whole() {
    for (problem, stdin) in PROBLEMS.into_iter().chain(FEW_ANSWERS) {
        let sorted = |text: String| {
            let mut answers: Vec<String> = text.lines().map(String::from).collect();
            answers.sort();
            answers
        };
        let whole = sorted(output(&format!("list {problem} --json"), stdin));
        for shards in [1, 3, 9] {
            let total = output("merge -", lines(problem, stdin, shards).concat());
            assert_eq!(total.trim_end(), whole.len().to_string(), "{problem} in {shards}");
            let list =
                |index| output(&format!("list {problem} --json --shard {index}/{shards}"), stdin);
            assert_eq!(sorted((0..shards).map(list).collect()), whole, "{problem} in {shards}");
        }
    }
}

/// A graph of `people` with about half of all pairs, or of those across two sides.
fn dense_graph(people: usize, is_two_sided: bool) -> String {
    let pairs = (0..people).flat_map(|a| (0..a).map(move |b| (a, b)));
    let is_allowed = |&(a, b): &(usize, usize)| {
        (!is_two_sided || (a + b) % 2 == 1) && (a * a * 31 + b * b * b * 17 + a * b) % 101 < 60
    };
    pairs.filter(is_allowed).map(|(a, b)| format!("{a} {b}\n")).collect()
}

#[test]
fn parts_that_add_up_modulo_a_number_merge() {
    let rising = format!("signs {} --range -900..700", "+".repeat(55));
    for (problem, stdin) in [
        ("pairings - --no-header", dense_graph(30, false)),
        ("pairings - --no-header", dense_graph(36, true)),
        (&rising, String::new()),
    ] {
        let parts = lines(problem, &stdin, 3).concat();
        assert_eq!(output("merge -", &parts).trim_end(), count(problem, &stdin), "{problem}");
        assert_refused("merge -", parts.replace(r#""modulus":""#, r#""modulus":"1"#), &["damaged"]);
        assert_refused("merge -", parts.replace("modulus", "m"), &["damaged"]);
    }
}

#[test]
fn no_two_problems_share_a_name() {
    let variants =
        ["signs -+0++++--+ --range -3..3", "tilings 4x4 --pieces tetrominoes", "permutations 4 2"];
    let problems = PROBLEMS.into_iter().chain(variants.map(|problem| (problem, "")));
    let mut names = std::collections::HashMap::new();
    for (problem, stdin) in problems.filter(|(problem, _)| !problem.contains("--engine")) {
        let line: serde_json::Value = serde_json::from_str(&lines(problem, stdin, 1)[0]).unwrap();
        assert_eq!(names.insert(line["problem"].to_string(), problem), None, "{problem}");
    }
}

#[test]
fn merge_names_the_shard_that_is_wrong() {
    let ours = lines("subsets 9", "", 3);
    let with = |extra: &str| format!("{}{}{extra}", ours[0], ours[2]);
    assert_refused("merge -", with(""), &["missing shard 1/3"]);
    assert_refused("merge -", with(&ours[0]), &["stdin:3", "shard 0/3 is repeated"]);
    assert_refused(
        "merge -",
        with(&lines("subsets 8", "", 3)[1]),
        &["stdin:3", "1/3", "another problem"],
    );
    assert_refused("merge -", with(&lines("subsets 9", "", 4)[1]), &["stdin:3", "1/4", "one of 4"]);
    assert_refused(
        "merge -",
        with(&ours[1].replace("\"171\"", "\"172\"")),
        &["stdin:3", "damaged"],
    );
    assert_refused("merge -", with(&ours[1][..60]), &["stdin:3", "cut short"]);
    assert_refused("merge -", "", &["no shard"]);
    assert_refused("count subsets 3 --shard 3/3", "", &["count from 0"]);
    assert_eq!(output("merge -", format!("job {{7}} began\r\n{}", with(&ours[1]))), "512\n");

    let by = |engine| lines(&format!("tilings 4x9 --pieces L3 --engine {engine}"), "", 2);
    assert_refused("merge -", format!("{}{}", by("sweep")[0], by("bits")[1]), &["another engine"]);
}

#[test]
fn a_changed_byte_never_changes_the_total() {
    let good = lines("subsets 9", "", 2).concat().into_bytes();
    for at in (0..good.len()).step_by(3) {
        let mut changed = good.clone();
        changed[at] ^= 1 << (at % 8);
        let ran = run("merge -", changed);
        assert!(matches!((ran.status, &*ran.stdout), (0, "512\n") | (2, "")), "byte {at}: {ran:?}");
    }
}

#[test]
fn shards_are_not_lost_in_a_walk_that_dies_young_but_never_ends() {
    // Random dives soon meet dead ends among T tetrominoes, and so take the tree to be small.
    let problem = "tilings 20x20 --pieces T4";
    assert_eq!(output("merge -", lines(problem, "", 3).concat()), "804175873700640\n");
}

#[test]
fn verified_shards_are_compared_when_they_are_merged() {
    let (dense, rising) =
        (dense_graph(30, false), format!("signs {} --range -900..700", "+".repeat(55)));
    let more = [
        ("pairings - --no-header", &*dense),
        (&rising, ""),
        ("cycles grid:5x5", ""),
        ("trees grid:4x4", ""),
    ];
    for ((problem, stdin), flag) in
        PROBLEMS.into_iter().chain(more).flat_map(|it| [(it, ""), (it, "--mod 1000")])
    {
        let ran = run("merge -", lines(&format!("{problem} {flag} --verify"), stdin, 3).concat());
        assert_eq!(
            ran.stdout.trim_end(),
            count(&format!("{problem} {flag}"), stdin),
            "{problem}: {ran:?}"
        );
        assert!(ran.stderr.contains("verified"), "{problem}: {ran:?}");
    }
    // Only shard 0 sweeps this.
    let long = "count tilings 21x60 --pieces L3 --verify --stats --shard 1/2";
    assert!(run(long, "").stderr.contains("nodes: 0"));
    let (verified, plain) = (lines("queens 9 --verify", "", 2), lines("queens 9", "", 2));
    let mixed = run("merge -", format!("{}{}", verified[0], plain[1]));
    assert!(mixed.stdout == "352\n" && !mixed.stderr.contains("verified"), "{mixed:?}");
    assert_refused(
        "merge -",
        verified.concat().replace(r#"{"count":""#, r#"{"count":"1"#),
        &["damaged"],
    );
}

#[test]
fn shards_are_not_lost_in_a_lopsided_walk() {
    for problem in ["independent-sets king:8x8", "independent-sets grid:8x9", "matchings grid:7x7"]
    {
        assert_eq!(
            output("merge -", lines(problem, "", 3).concat()).trim_end(),
            count(problem, "")
        );
    }
}
