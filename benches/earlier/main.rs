//! This build beside an earlier one, on the commands of the first release's benchmarks.
//!
//! `cargo bench --bench earlier -- --peer=PATH --only=TEXT`

#[allow(dead_code, reason = "only the texts are needed")]
#[path = "../covers/instances.rs"]
mod covers;
#[allow(dead_code, reason = "nothing is estimated")]
#[path = "../estimate/instances.rs"]
mod estimate;
#[path = "../support/mod.rs"]
mod support;

use std::path::Path;
use std::process::Command;

use itertools::{Itertools, chain};
use support::{Measured, flag_values, geometric_mean, header, measure, row, selected, time};

/// It passes through most of the code that a search does, but needs no time or memory.
const START: &str = "count tilings 3x20 --pieces pentominoes --once --threads 1";

const COUNTS: &[&str] = &[
    "tilings 18x18 --pieces L3",
    "tilings 22x22 --pieces domino --engine sweep",
    "tilings 10x10 --pieces tetrominoes",
    "tilings 13x15 --pieces trominoes",
    "tilings 8x10 --pieces pentominoes",
    "tilings 4x6x6 --pieces domino",
    "tilings 12x16 --pieces tetrominoes",
    "tilings 10x10 --pieces pentominoes",
    "tilings 6x3000 --pieces L3",
    "tilings 6x30000 --pieces L3",
    "tilings 6x10 --pieces pentominoes --once --distinct",
    "tilings 2x5x6 --pieces pentominoes --once --distinct",
    "tilings 3x4x5 --pieces pentominoes --once --distinct",
    "tilings 24x27 --pieces L3 --memory 44M --scratch .",
    "tilings 13x16 --pieces tetrominoes --memory 64M --scratch .",
    "pairings grid:20x20",
];

const LISTS: &[&str] = &[
    "combinations 32 8",
    "permutations 11 9",
    "subsets 23",
    "products 300 300 300",
    "partitions 72",
];

const ON_TWO_THREADS: &[&str] = &[
    "covers queens-15",
    "covers pentominoes-3x4x5",
    "tilings 24x24 --pieces L3",
    "tilings 12x16 --pieces tetrominoes",
    "tilings 10x10 --pieces pentominoes",
    "words AAAAA/AAAAA/AAAAA/AAAAA/AAAAA --word AAAAAAAAAAAAAA",
];

fn main() {
    if let Some(folder) = flag_values("write").pop() {
        return write_files(folder.as_ref());
    }
    let peer = flag_values("peer").pop().expect("--peer=PATH, an earlier wantam");
    let programs =
        [std::fs::canonicalize(peer).expect("a program"), env!("CARGO_BIN_EXE_wantam").into()];
    let folder = tempfile::tempdir().expect("a temporary folder");
    // A child's peak memory is at least its parent's, so this process must stay small.
    let itself = std::env::current_exe().expect("this program");
    measure(Command::new(itself).arg(format!("--write={}", folder.path().display())));

    let covers = chain(covers::ALL, covers::LONG).map(|cover| format!("covers {}", cover.name));
    let counts = chain!(COUNTS, estimate::FAMILIAR, estimate::HELD_OUT).map(|&count| count.into());
    let commands = chain!(
        chain(covers, counts).map(|count| format!("count {count} --threads 1")),
        LISTS.iter().map(|list| format!("list {list} --threads 1")),
        ON_TWO_THREADS.iter().map(|count| format!("count {count} --threads 2")),
    );
    // Most of a small process is its code. How much of that is resident depends on the system.
    let starts = in_turns(&programs, START, folder.path()).map(|run| run.peak_bytes as f64 / 1e6);
    println!(
        "`{START}` takes {:.1} MB in the earlier build, and {:.1} MB now",
        starts[0], starts[1]
    );
    header(&["command", "earlier", "now", "ratio", "earlier MB", "now MB", "ratio"]);
    let mut ratios = Vec::new();
    for command in commands.filter(|command| selected(command)) {
        let [earlier, now] = in_turns(&programs, &command, folder.path());
        assert_eq!(earlier.stdout, now.stdout, "{command}");
        let [earlier_mb, now_mb] = [&earlier, &now].map(|run| run.peak_bytes as f64 / 1e6);
        ratios.push(now.seconds / earlier.seconds);
        row(&[
            format!("`{command}`"),
            time(earlier.seconds),
            time(now.seconds),
            format!("{:.2}", now.seconds / earlier.seconds),
            format!("{earlier_mb:.1}"),
            format!("{now_mb:.1}"),
            format!("{:.2}", now_mb / earlier_mb),
        ]);
    }
    println!("\ntime, geometric mean of {}: {:.2}", ratios.len(), geometric_mean(&ratios));
}

fn write_files(folder: &Path) {
    estimate::write_files(folder);
    for cover in chain(covers::ALL, covers::LONG) {
        std::fs::write(folder.join(cover.name), (cover.text)()).expect("a temporary file");
    }
}

/// The fastest run of each. They take turns, so that a busy spell slows both; no new turn starts
/// after five seconds.
fn in_turns(programs: &[impl AsRef<Path>; 2], command: &str, folder: &Path) -> [Measured; 2] {
    // A list is too long to keep, so its checksum is compared.
    let script =
        if command.starts_with("list") { r#""$0" "$@" | cksum"# } else { r#"exec "$0" "$@""# };
    let run = |program: &Path| {
        let mut shell = Command::new("sh");
        measure(
            shell.args(["-c", script]).arg(program).args(command.split(' ')).current_dir(folder),
        )
    };
    let start = std::time::Instant::now();
    let turns = (0..9).take_while(|_| start.elapsed().as_secs() < 5);
    let turns =
        turns.map(|_| programs.each_ref().map(|program| run(program.as_ref()))).collect_vec();
    [0, 1].map(|side| {
        let runs = turns.iter().map(|turn| &turn[side]);
        runs.min_by(|a, b| a.seconds.total_cmp(&b.seconds)).expect("one turn").clone()
    })
}
