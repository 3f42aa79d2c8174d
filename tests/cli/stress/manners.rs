//! Programs that loop, flood, leave children or print what a terminal would obey.

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use super::{failure, report};
use crate::support::{command, run};

const ECHO: &str = "--input - --reference cat";

fn is_running(pid: &str) -> bool {
    match std::fs::read_to_string(format!("/proc/{pid}/stat")) {
        Ok(stat) => !stat.contains(") Z"),
        Err(_) => Command::new("sh")
            .args(["-c", &format!("kill -0 {pid}")])
            .output()
            .unwrap()
            .status
            .success(),
    }
}

fn soon(holds: impl Fn() -> bool) -> bool {
    let start = Instant::now();
    while !holds() && start.elapsed().as_secs() < 20 {
        std::thread::sleep(Duration::from_millis(20));
    }
    holds()
}

fn pids(file: &Path) -> Vec<String> {
    std::fs::read_to_string(file).unwrap_or_default().lines().map(Into::into).collect()
}

#[test]
fn each_way_to_fail_has_its_verdict() {
    let verdict = |rest: &str| failure(&format!("{ECHO} {rest}"), "x in 1..1")["verdict"].clone();
    assert_eq!(verdict("--time-limit 0.2 -- sleep 30"), "time limit");
    assert_eq!(verdict("-- head -c 50000000 /dev/zero"), "output limit");
    assert_eq!(verdict("-- true"), "wrong answer");
    if cfg!(target_os = "linux") {
        assert_eq!(
            verdict("--memory 20M -- dd if=/dev/zero of=/dev/null bs=80M count=1"),
            "memory limit"
        );
    }
    let crash = failure(&format!("{ECHO} -- sh -c 'echo oh no >&2; kill -SEGV $$'"), "x in 1..1");
    assert_eq!(
        [&crash["verdict"], &crash["signal"], &crash["stderr"]],
        ["crash", "SIGSEGV", "oh no\n"]
    );
}

#[test]
fn reading_nothing_and_chatter_on_stderr_are_no_faults() {
    let chatter = "sh -c 'head -c 20000000 /dev/zero >&2'";
    report(&format!("--input - --reference true -- {chatter}"), "s[200000] of 'a'", 0);
}

#[test]
fn output_cannot_drive_the_terminal() {
    let program = r#"sh -c 'printf "\033[2J\377\302\233"; printf "\033]0;x\007" >&2'"#;
    for flag in ["", "--json"] {
        let ran = run(&format!("stress {flag} {ECHO} -- {program}"), "x in 1..1");
        assert!(
            ran.status == 1 && !ran.stdout.contains(|c: char| c.is_control() && c != '\n'),
            "{ran:?}"
        );
        assert!(
            ran.stdout.contains(if flag.is_empty() { r"\x1b[2J\xff\u{9b}" } else { r"\u009b" }),
            "{ran:?}"
        );
    }
}

#[test]
fn children_do_not_outlive_the_hunt() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let escape = if cfg!(target_os = "linux") { "setsid" } else { "" };
    let path = file.path().display();
    let program = format!(
        "sh -c 'sleep 60 & echo $! >> {path}; {escape} sleep 60 & echo $! >> {path}; sleep 0.1; cat'"
    );
    report(&format!("{ECHO} -- {program}"), "x in 1..3", 0);
    let children = pids(file.path());
    assert_eq!(children.len(), 6);
    assert!(soon(|| !children.iter().any(|pid| is_running(pid))));
}

#[test]
fn the_program_ends_with_wantam_however_that_ends() {
    for (signal, status) in [("INT", Some(130)), ("TERM", Some(130)), ("KILL", None)] {
        let file = tempfile::NamedTempFile::new().unwrap();
        let program = format!("sleep 60 & echo $! >> {}; wait", file.path().display());
        let mut hunt = command();
        hunt.args([
            "stress",
            "guess",
            "--threads",
            "1",
            "--time-limit",
            "50",
            "--",
            "sh",
            "-c",
            &program,
        ]);
        let mut hunt = hunt.stderr(std::process::Stdio::null()).spawn().unwrap();
        assert!(soon(|| !pids(file.path()).is_empty()));
        Command::new("sh").args(["-c", &format!("kill -{signal} {}", hunt.id())]).status().unwrap();
        assert_eq!(hunt.wait().unwrap().code(), status);
        assert!(soon(|| !is_running(&pids(file.path())[0])), "{signal}");
    }
}

#[test]
fn the_failing_input_is_saved() {
    let file = tempfile::NamedTempFile::new().unwrap();
    failure(&format!("--save {} {ECHO} -- echo 1", file.path().display()), "x in 1..9");
    assert_eq!(std::fs::read_to_string(file.path()).unwrap(), "2\n");
}
