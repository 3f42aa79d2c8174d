//! `count covers` beside other solvers, and each engine and thread count beside the others.
//!
//! ```sh
//! cargo bench --bench covers -- --peer=SSXCC=./ssxcc --python=python3 --only=peers/queens
//! ```
//!
//! A peer is `NAME=COMMAND`: a shell command that reads the file on stdin and prints its count.
//! `--python` names an interpreter that has xcover and miniexact from PyPI, and adds both.
//! `--package` names one that has wantam and xcover, for the table `python`.
//! Rows are named `TABLE/INSTANCE`; the tables are `peers`, `python`, `engines` and `threads`.

mod instances;
#[path = "../support/mod.rs"]
mod support;

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;

use instances::{Instance, Kind};
use support::{Measured, fastest, flag_values, geometric_mean, header, measure, row, time};

/// No peer is given longer than this many seconds.
const PATIENCE: f64 = 30.0;

fn main() {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let rows = |table: &str, instances: &'static [Instance]| -> Vec<(&Instance, PathBuf)> {
        let write = |instance: &'static Instance| {
            let path = folder.path().join(instance.name);
            std::fs::write(&path, (instance.text)()).expect("room for the instance");
            (instance, path)
        };
        let wanted =
            |instance: &&Instance| support::selected(&format!("{table}/{}", instance.name));
        instances.iter().filter(wanted).map(write).collect()
    };
    beside_peers(&rows("peers", instances::ALL));
    for python in flag_values("package") {
        from_python(&python, &rows("python", instances::ALL));
    }
    engines(&rows("engines", instances::ALL));
    threads(&rows("threads", instances::LONG));
}

fn count(file: &Path, flags: &str) -> Command {
    let mut command = support::wantam(&format!("count covers {flags}"));
    command.arg(file);
    command
}

/// `command`, ended after `seconds`, with all it says on stdout and never a failing status.
fn limited(command: &str, file: &Path, seconds: f64) -> Measured {
    let mut shell = Command::new("sh");
    shell.args([
        "-c",
        r#"timeout "$0" sh -c "exec $1" 2>&1; true"#,
        &format!("{seconds:.2}"),
        command,
    ]);
    measure(shell.stdin(File::open(file).expect("the instance")))
}

fn says(ran: &Measured, count: &str) -> bool {
    ran.stdout.lines().any(|line| line == count || line.contains(&format!(" {count} solution")))
}

/// A run's time; or that it was ended at `limit`; or a dash if it did not give the count.
fn outcome(ran: &Measured, count: &str, limit: f64) -> String {
    match (says(ran, count), ran.seconds >= 0.95 * limit) {
        (true, _) => time(ran.seconds),
        (false, true) => format!("> {}", time(limit)),
        (false, false) => "–".into(),
    }
}

fn peers() -> Vec<(String, String)> {
    let named = |peer: String| {
        peer.split_once('=').map(|(a, b)| (a.into(), b.into())).expect("NAME=COMMAND")
    };
    let mut peers: Vec<(String, String)> = flag_values("peer").into_iter().map(named).collect();
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/covers/peers.py");
    for python in flag_values("python") {
        peers.extend(
            ["xcover", "miniexact"]
                .map(|name| (name.into(), format!("{python} '{script}' {name}"))),
        );
    }
    peers
}

/// Each peer is ended once it has taken longer than the best before it.
fn beside_peers(rows: &[(&Instance, PathBuf)]) {
    let peers = peers();
    if rows.is_empty() || peers.is_empty() {
        return;
    }
    let names = peers.iter().map(|(name, _)| name.as_str());
    header(
        &["instance", "answers", "wantam"]
            .into_iter()
            .chain(names)
            .chain(["best peer / wantam"])
            .collect::<Vec<_>>(),
    );
    let mut dense = Vec::new();
    for (instance, file) in rows {
        let ours = fastest(&mut count(file, "--threads 1"));
        let answers = ours.stdout.trim();
        let mut cells = vec![instance.name.into(), answers.into(), time(ours.seconds)];
        let mut best = PATIENCE;
        for (_, command) in &peers {
            let ran = limited(command, file, best);
            cells.push(outcome(&ran, answers, best));
            if says(&ran, answers) {
                best = best.min(ran.seconds);
            }
        }
        cells.push(format!(
            "{}{:.1}",
            if best < PATIENCE { "" } else { "> " },
            best / ours.seconds
        ));
        row(&cells);
        dense.extend((instance.kind == Kind::Dense).then_some(best / ours.seconds));
    }
    println!(
        "\nGeometric mean over {} dense instances: {:.1}",
        dense.len(),
        geometric_mean(&dense)
    );
}

/// The package beside the command, in turns, and beside xcover.
fn from_python(python: &str, rows: &[(&Instance, PathBuf)]) {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/covers/from_python.py");
    header(&["instance", "command", "Python", "Python / command", "xcover", "xcover / Python"]);
    let mut gains = Vec::new();
    for (instance, file) in rows {
        let timed = |package: &str, answers: &str| -> Option<f64> {
            let ran = limited(&format!("{python} '{script}' {package} {PATIENCE}"), file, 300.0);
            match ran.stdout.trim().strip_prefix(answers) {
                Some(seconds) => seconds.strip_prefix(' ')?.parse().ok(),
                None => (ran.seconds > PATIENCE).then_some(PATIENCE),
            }
        };
        let (mut command, mut ours, mut answers) = (f64::INFINITY, f64::INFINITY, String::new());
        for _ in 0..7 {
            let ran = measure(&mut count(file, "--threads 1"));
            (command, answers) = (command.min(ran.seconds), ran.stdout.trim().into());
            ours = ours.min(timed("wantam", &answers).expect("the same count"));
        }
        let mut cells = vec![instance.name.into(), time(command), time(ours)];
        cells.push(format!("{:.2}", ours / command));
        cells.extend(timed("xcover", &answers).map_or(["–".into(), "–".into()], |peer| {
            gains.push(peer / ours);
            let over = if peer < PATIENCE { "" } else { "> " };
            [format!("{over}{}", time(peer)), format!("{over}{:.0}", peer / ours)]
        }));
        row(&cells);
    }
    println!("\nGeometric mean over {} instances: {:.0}", gains.len(), geometric_mean(&gains));
}

/// A forced engine is ended once it has taken five times as long as the default.
fn engines(rows: &[(&Instance, PathBuf)]) {
    const ENGINES: [&str; 3] = ["bits", "cells", "sweep"];
    if !rows.is_empty() {
        header(&["instance", "chosen", "default", "bits", "cells", "sweep", "default / best"]);
    }
    for (instance, file) in rows {
        let default = fastest(&mut count(file, "--threads 1 --stats"));
        let (answers, limit) = (default.stdout.trim(), 5.0 * default.seconds);
        let mut cells =
            vec![instance.name.into(), default.stat("engine").into(), time(default.seconds)];
        let mut best = f64::INFINITY;
        for engine in ENGINES {
            let flags = format!("--threads 1 --memory 2G --engine {engine}");
            let command = format!("'{}' count covers - {flags}", env!("CARGO_BIN_EXE_wantam"));
            let mut ran = limited(&command, file, limit);
            if says(&ran, answers) {
                if ran.seconds < 2.0 * default.seconds {
                    ran = fastest(&mut count(file, &flags));
                }
                best = best.min(ran.seconds);
            }
            cells.push(outcome(&ran, answers, limit));
        }
        cells.push(format!("{:.2}", default.seconds / best));
        row(&cells);
    }
}

fn threads(rows: &[(&Instance, PathBuf)]) {
    if !rows.is_empty() {
        header(&["instance", "one thread", "two threads", "speed-up", "peak memory on two"]);
    }
    for (instance, file) in rows {
        let [one, two] =
            [1, 2].map(|threads| fastest(&mut count(file, &format!("--threads {threads}"))));
        assert_eq!(one.stdout, two.stdout);
        let (gain, memory) =
            (one.seconds / two.seconds, two.peak_bytes as f64 / f64::from(1 << 20));
        row(&[
            instance.name.into(),
            time(one.seconds),
            time(two.seconds),
            format!("{gain:.2}"),
            format!("{memory:.1} MB"),
        ]);
    }
}
