//! The limits that a shell puts on a process end a run with status 3, never with a signal.
#![cfg(target_os = "linux")]

use std::process::Command;

use crate::support::run;

fn stderr_at(limit: &str, arguments: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let script = format!("ulimit {limit}; exec \"$0\" {arguments}");
    let mut shell = Command::new("sh");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_wantam")]).current_dir(&folder);
    let ran = shell.output().unwrap();
    let stderr = String::from_utf8(ran.stderr).unwrap();
    assert_eq!(ran.status.code(), Some(3), "{arguments}: {stderr}");
    stderr
}

#[test]
fn a_limit_on_data_is_kept_to() {
    assert!(stderr_at("-d 60000", "count tilings 14x14 --pieces tetrominoes").contains("may use"));
    assert!(
        stderr_at("-d 60000", "count tilings 4000x4000 --pieces domino").contains("out of memory")
    );
}

#[test]
fn a_limit_on_a_files_size_is_a_full_disk() {
    assert!(stderr_at("-f 1", "list subsets 20 > answers").contains("cannot write the output"));
    let saving = "count tilings 14x14 --pieces tetrominoes --checkpoint saved --checkpoint-every 0";
    assert!(stderr_at("-f 1", saving).contains("cannot save the checkpoint"));
}

#[test]
fn many_parts_and_dense_graphs_are_counted_in_little_memory() {
    assert_eq!(run("count tilings 200x200 --pieces monomino --memory 16M", "").stdout, "1\n");
    let pairs = (0..34).flat_map(|a| {
        (0..a).filter(move |b| (a * a + 3 * b + a * b) % 5 < 3).map(move |b| format!("p{a} p{b}\n"))
    });
    let graph: String = pairs.collect();
    let (ample, tight) = (
        run("count pairings - --stats", &graph),
        run("count pairings - --stats --memory 100K", &graph),
    );
    assert!(
        ample.stderr.contains("cycles") && tight.stderr.contains("contraction"),
        "{ample:?} {tight:?}"
    );
    assert_eq!((tight.status, tight.stdout), (0, ample.stdout));
}

#[test]
fn a_flag_that_has_no_effect_gets_a_warning() {
    for (command, flag) in [
        ("count signs + --engine bits", "--engine"),
        ("list pairings grid:2x2 --engine sweep", "--engine"),
        ("trace queens 4 --engine cells", "--engine"),
        ("find queens 4 --scratch .", "--scratch"),
        ("count words AA/AA --word AAA --scratch .", "--scratch"),
        ("sample queens 4 --checkpoint-every 1", "--checkpoint-every"),
        ("count tilings 2x2 --pieces domino --cells x", "--cells"),
        ("count tilings 2x2 --pieces domino --fixed --one-sided", "--one-sided"),
        ("count pairings grid:2x2 --header", "--header"),
    ] {
        let ran = run(command, "");
        assert!(
            ran.status == 0 && ran.stderr.contains(flag) && ran.stderr.contains("no effect"),
            "{command}: {ran:?}"
        );
    }
    assert_eq!(run("count tilings 6x8 --pieces L3 --engine sweep --scratch .", "").stderr, "");
}
