//! What checkpoints, spilling and shards cost.
//!
//! `cargo bench --bench long_runs -- [--only=checkpoint|spill|shard]`

#[path = "../covers/instances.rs"]
#[allow(dead_code, reason = "only the long instances are used")]
mod instances;
#[path = "../support/mod.rs"]
mod support;

use support::{Measured, fastest, header, measure, row, selected, time, wantam};

fn main() {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).expect("a temporary folder");
    std::env::set_current_dir(&folder).expect("the folder exists");
    for instance in instances::LONG {
        std::fs::write(instance.name, (instance.text)()).expect("a writable file");
    }
    if selected("checkpoint") {
        checkpoints();
    }
    if selected("spill") {
        spills();
    }
    if selected("shard") {
        shards();
    }
}

fn count(arguments: &str) -> Measured {
    count_on(1, arguments)
}

fn count_on(threads: usize, arguments: &str) -> Measured {
    measure(&mut wantam(&format!("count {arguments} --threads {threads} --stats")))
}

/// A run at the default interval would take many minutes to show a cost, so this times each save.
fn checkpoints() {
    header(&["count", "time", "saves", "each save", "share of 60 s"]);
    for problem in ["tilings 24x24 --pieces L3", "covers pentominoes-3x4x5"] {
        let saving = count(&format!("{problem} --checkpoint saved --checkpoint-every 0.5"));
        std::fs::remove_file("saved").expect("it was written");
        let figure = |name| saving.stat(name).parse::<f64>().expect("a number");
        let each = figure("seconds saving") / figure("saves");
        let share = format!("{:.2}%", 100.0 * each / 60.0);
        row(&[
            problem.into(),
            time(saving.seconds),
            figure("saves").to_string(),
            time(each),
            share,
        ]);
    }
}

fn spills() {
    header(&[
        "count",
        "threads",
        "in memory",
        "its peak",
        "--memory",
        "spilling",
        "times slower",
        "peak / --memory",
    ]);
    let problems = ["tilings 13x16 --pieces tetrominoes", "tilings 14x14 --pieces tetrominoes"];
    for (problem, threads) in problems.into_iter().flat_map(|problem| [(problem, 1), (problem, 2)])
    {
        let count = |arguments: &str| count_on(threads, arguments);
        let roomy = count(problem);
        let quarter = roomy.peak_bytes / 4;
        let cramped = count(&format!("{problem} --memory {quarter} --scratch ."));
        assert_eq!(roomy.stdout, cramped.stdout);
        row(&[
            problem.into(),
            threads.to_string(),
            time(roomy.seconds),
            format!("{} MB", roomy.peak_bytes >> 20),
            format!("{} MB", quarter >> 20),
            time(cramped.seconds),
            format!("{:.2}", cramped.seconds / roomy.seconds),
            format!("{:.2}", cramped.peak_bytes as f64 / quarter as f64),
        ]);
    }
}

fn shards() {
    const SHARDS: usize = 64;
    const ROUNDS: usize = 3;
    header(&[
        "count",
        "unsharded",
        "64 shards",
        "64 starts",
        "slowest / mean",
        "all / (unsharded + starts)",
    ]);
    for problem in [
        "covers queens-15",
        "covers pentominoes-3x4x5",
        "tilings 3x4x5 --pieces pentominoes --once",
        "tilings 3x3x7 --pieces pentominoes:1,I3:1",
    ] {
        let starts = fastest(&mut wantam("count subsets 1")).seconds * SHARDS as f64;
        // The rounds take turns, so that a slow spell of the machine spoils no figure.
        let (mut whole, mut times) = (f64::MAX, [f64::MAX; SHARDS]);
        for _ in 0..ROUNDS {
            whole = whole.min(count(problem).seconds);
            for (index, time) in times.iter_mut().enumerate() {
                *time = time.min(count(&format!("{problem} --shard {index}/{SHARDS}")).seconds);
            }
        }
        let (all, slowest) = (times.iter().sum::<f64>(), times.into_iter().fold(0.0, f64::max));
        row(&[
            problem.into(),
            time(whole),
            time(all),
            time(starts),
            format!("{:.2}", slowest * SHARDS as f64 / all),
            format!("{:.2}", all / (whole + starts)),
        ]);
    }
}
