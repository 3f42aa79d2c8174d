//! One count on several ranks of this machine: time, memory and traffic.
//!
//! `cargo bench --features mpi --bench ranks -- [--only=TEXT]`

#[path = "../support/mod.rs"]
mod support;

use std::process::Command;

use support::{Measured, header, measure, row, selected, time, wantam};

const PROBLEMS: [&str; 5] = [
    "tilings 14x14 --pieces tetrominoes",
    "tilings 27x27 --pieces L3",
    "tilings 10x11 --pieces pentominoes",
    "cycles grid:20x20 --hamiltonian",
    "queens 17",
];

fn main() {
    header(&[
        "count",
        "alone",
        "2 ranks",
        "times faster",
        "memory alone",
        "largest of 4 ranks",
        "its share",
        "bytes sent for each node, by 2",
        "by 4",
    ]);
    for problem in PROBLEMS.into_iter().filter(|problem| selected(problem)) {
        let count = format!("count {problem} --threads 1 --stats");
        // They take turns, since the machine's own pace drifts.
        let both = || [measure(&mut wantam(&count)), on_ranks(2, &count)];
        let ([alone, two], [again, two_again], four) = (both(), both(), on_ranks(4, &count));
        let faster = |a: Measured, b: Measured| if a.seconds < b.seconds { a } else { b };
        let (alone, two) = (faster(alone, again), faster(two, two_again));
        assert!(alone.stdout == two.stdout && alone.stdout == four.stdout, "{problem}");
        let sent = |ranks: &Measured| {
            let figure = |name| ranks.stat(name).parse::<f64>().expect("a number");
            let sent =
                ranks.stderr.contains("bytes sent").then(|| figure("bytes sent") / figure("nodes"));
            sent.map_or(String::new(), |sent| format!("{sent:.2}"))
        };
        row(&[
            problem.into(),
            time(alone.seconds),
            time(two.seconds),
            format!("{:.2}", alone.seconds / two.seconds),
            format!("{} MB", alone.peak_bytes >> 20),
            format!("{} MB", four.peak_bytes >> 20),
            format!("{:.2}", four.peak_bytes as f64 / alone.peak_bytes as f64),
            sent(&two),
            sent(&four),
        ]);
    }
}

/// Its peak memory is that of the largest process.
fn on_ranks(ranks: usize, count: &str) -> Measured {
    let flags =
        "--allow-run-as-root --oversubscribe --mca btl self,vader --mca oob_tcp_if_include lo -n";
    let mut command = Command::new("mpirun");
    command.args(flags.split(' ')).args([&ranks.to_string(), env!("CARGO_BIN_EXE_wantam")]);
    measure(command.args(count.split(' ')).arg("--mpi"))
}
