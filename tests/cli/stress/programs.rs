//! The programs of `tests/programs`. The first line of each names the verdict that it should get.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use super::{failure, report};
use crate::support::{assert_refused, run};

/// Whether the file's compiler is here. If not, it says so past the test harness's capture.
fn can_build(file: &str) -> bool {
    let (compiler, flag) = match Path::new(file).extension().unwrap().to_str().unwrap() {
        "c" => ("cc", "--version"),
        "cpp" => ("c++", "--version"),
        "java" => ("javac", "-version"),
        "rs" => ("rustc", "--version"),
        _ => ("python3", "--version"),
    };
    let is_here = Command::new(compiler).arg(flag).output().is_ok_and(|ran| ran.status.success());
    if !is_here {
        use std::io::Write;
        let _ = writeln!(std::io::stderr(), "skipping {file}: there is no {compiler}");
    }
    is_here
}

/// Hunts with the program at `PROBLEM/FILE`, and checks the verdict.
fn hunt(program: &str, flags: &str) -> Option<Value> {
    let (problem, path) = (program.split('/').next().unwrap(), format!("tests/programs/{program}"));
    let text = std::fs::read_to_string(&path).unwrap();
    let verdict = text.trim_start_matches(['/', '#', ' ']).split([':', '\n']).next().unwrap();
    can_build(program).then(|| {
        let found = report(&format!("{problem} {flags} -- {path}"), "", (verdict != "pass").into());
        assert_eq!(found["verdict"], verdict, "{program}");
        found
    })
}

#[test]
fn wrong_programs_get_their_least_inputs() {
    for (program, input) in [
        ("boardcover/missing_orientation.cpp", "1\n2 2\n#.\n..\n"),
        ("picnic/not_cleared.cpp", "2\n2 1\n0 1\n2 0\n\n"),
        ("picnic/sized_by_pairs.py", "1\n2 0\n\n"),
        ("guess/zero_is_positive.py", "1\n0\n"),
        ("boardcover/BoundsAfterRead.java", "1\n2 1\n.\n.\n"),
    ] {
        if let Some(found) = hunt(program, "--budget 60 --time-limit 20") {
            assert_eq!(found["input"], input, "{program}");
        }
    }
}

#[test]
fn planted_answers_find_what_small_inputs_miss() {
    if let Some(found) = hunt("guess/range_of_nine.cpp", "--budget 60") {
        assert!(found["input"].as_str().unwrap().starts_with("10\n"), "{found}");
    }
    let inputs = [1, 3].map(|threads| {
        hunt("boggle/direction_table.cpp", &format!("--budget 60 --threads {threads}"))
    });
    assert_eq!(inputs[0], inputs[1]);
}

#[test]
fn the_oracles_pass_their_own_hunts() {
    for problem in ["boggle", "picnic", "boardcover", "guess"] {
        let oracle = format!("'{}' oracle {problem}", env!("CARGO_BIN_EXE_wantam"));
        report(&format!("{problem} --budget 0.3 --time-limit 60 -- {oracle}"), "", 0);
    }
    hunt("guess/right.cpp", "--budget 0.5");
}

#[test]
fn c_and_rust_are_compiled_and_sanitizers_see_a_stray_read() {
    let folder = tempfile::tempdir().unwrap();
    let source = |name: &str, text: &str| {
        std::fs::write(folder.path().join(name), text).unwrap();
        can_build(name).then(|| {
            format!("--input - --reference true -- '{}'", folder.path().join(name).display())
        })
    };
    let stray = "#include <stdio.h>\nint a[3]; int main() { int i; scanf(\"%d\", &i); volatile int x = a[i]; }";
    if let Some(arguments) = source("stray read.c", stray) {
        report(&arguments, "i in 0..3", 0);
        let found = failure(&format!("--sanitize {arguments}"), "i in 0..3");
        assert_eq!([&found["verdict"], &found["input"]], ["crash", "3\n"]);
    }
    if let Some(arguments) = source("1-a.rs", "fn main() { println!(\"hello\") }") {
        assert_eq!(failure(&arguments, "i in 0..3")["got"], "hello\n");
    }
    let guarded = "#ifdef ONLINE_JUDGE\nint main() { return 0; }\n#endif";
    if let Some(arguments) = source("guarded.c", guarded) {
        report(&arguments, "i in 0..3", 0);
    }
    for name in ["broken.c", "broken.py"] {
        if let Some(arguments) = source(name, "int main( {") {
            assert_refused(
                &format!("stress {arguments}"),
                "i in 0..3",
                &["does not compile", name],
            );
        }
    }
}

#[test]
fn the_report_marks_the_difference_and_draws_the_answer() {
    let ran = run(
        "stress boardcover -- awk 'NR > 1 && / / { if (n++) print all; all = 1 } /[.]/ { all = 0 } END { print all }'",
        "",
    );
    assert!(ran.stdout.contains("expected | got\n1        | 0\n^        | ^\n"), "{ran:?}");
    assert!(ran.stdout.ends_with("right answers:\n#A\nAA\n"), "{ran:?}");
}

#[test]
#[ignore = "takes minutes of all cores"]
fn every_program_gets_its_verdict_within_the_default_budget() {
    let entries = |folder: PathBuf| {
        std::fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path())
    };
    let programs: Vec<_> = entries("tests/programs".into()).flat_map(entries).collect();
    assert!(programs.len() >= 24 + 12);
    for path in programs {
        let program = path.strip_prefix("tests/programs").unwrap().to_str().unwrap();
        let input = hunt(program, "").and_then(|found| Some(found["input"].as_str()?.len()));
        assert!(input <= Some(200), "{program}: too long to check by eye");
    }
}
