mod checkpoints;
mod shards;

use crate::support::{count, run};

/// A small problem of each family and of each way to count, with its stdin.
const PROBLEMS: [(&str, &str); 19] = [
    ("tilings 4x9 --pieces L3", ""),
    ("tilings 4x9 --pieces L3 --engine bits", ""),
    ("tilings 4x4 --pieces tetrominoes --distinct", ""),
    ("tilings 3x20 --pieces pentominoes --once", ""),
    ("tilings 3x3x3 --pieces soma --once --distinct", ""),
    ("tilings 3x3 --pieces domino", ""),
    ("covers -", "a 2|b 0:2|c | x\na b\na c x:1\nb c\nb x:1\nb c x:2\nc\n"),
    ("pairings complete:8", ""),
    ("pairings grid:4x6", ""),
    ("words AAA/AAA --word AAAA", ""),
    ("words AAA/AAA --word AAAA --reuse", ""),
    ("words CAT/RSE --dictionary -", "cat\ncats\nrat\ndog\nsea\n"),
    ("signs -+0++++--+", ""),
    ("combinations 7 3", ""),
    ("permutations 4", ""),
    ("subsets 5", ""),
    ("products 2 3 4", ""),
    ("partitions 12", ""),
    ("inputs -", "n in 1..3\na[n] in 0..2\n"),
];

#[test]
fn every_family_can_be_verified() {
    for (problem, stdin) in PROBLEMS {
        let ran = run(&format!("count {problem} --verify"), stdin);
        assert_eq!(ran.stdout.trim_end(), count(problem, stdin), "{problem}: {}", ran.stderr);
        assert!(ran.stderr.contains("verified by"), "{problem}: {}", ran.stderr);
    }
}

#[test]
fn a_sweep_spills_when_it_is_given_a_folder() {
    let folder = tempfile::tempdir().unwrap();
    let scratch = folder.path().display();
    let ran = run(
        &format!("count tilings 15x15 --pieces L3 --memory 200K --stats --scratch '{scratch}'"),
        "",
    );
    // OEIS A233807
    assert_eq!(ran.stdout, "458324092996867592192\n", "{}", ran.stderr);
    assert!(ran.stderr.contains("spilled at stage"));
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn merge_says_what_it_added_up() {
    let line = |shard| {
        crate::support::output(&format!("count tilings 4x6 --pieces L3 --shard {shard}/2"), "")
    };
    let ran = crate::support::run("merge -", line(0) + &line(1));
    assert!(
        ran.stdout == "18\n" && ran.stderr.contains("2 shards of tilings 4x6 --pieces L3"),
        "{ran:?}"
    );
}

#[test]
fn a_list_that_was_killed_before_its_first_save_says_that_it_starts_again() {
    use std::io::Read;
    use std::process::Stdio;

    let folder = tempfile::tempdir().unwrap();
    let killed = || {
        let mut command = crate::support::command();
        command.args(["list", "subsets", "60", "--checkpoint", "saved"]).current_dir(&folder);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        child.kill().unwrap();
        String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap()
    };
    assert_eq!(killed(), "");
    assert!(killed().contains("starting again from the first answer"));
}
