//! What checkpoints, spilling and shards cost.
//!
//! `cargo bench --bench long_runs -- [--only=checkpoint|spill|shards]`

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
    if selected("shards") {
        shards();
    }
}

fn count(arguments: &str) -> Measured {
    measure(&mut wantam(&format!("count {arguments} --threads 1 --stats")))
}

/// A run at the default interval would take many minutes to show a cost, so this times each save.
fn checkpoints() {
    header(&["count", "time", "saves", "each save", "share of 60 s"]);
    for problem in ["tilings 24x24 --pieces L3", "covers queens-15"] {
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
        "in memory",
        "its peak",
        "--memory",
        "spilling",
        "times slower",
        "peak / --memory",
    ]);
    for problem in ["tilings 27x27 --pieces L3", "tilings 13x16 --pieces tetrominoes"] {
        let roomy = count(problem);
        let quarter = roomy.peak_bytes / 4;
        let cramped = count(&format!("{problem} --memory {quarter} --scratch ."));
        assert_eq!(roomy.stdout, cramped.stdout);
        row(&[
            problem.into(),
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
    header(&["count", "whole", "64 shards", "slowest / mean", "shards / (whole + 64 starts)"]);
    let start = fastest(&mut wantam("--version")).seconds;
    for problem in ["tilings 3x4x5 --pieces pentominoes --once", "covers queens-15"] {
        let whole = count(problem);
        // The faster of two runs each, or the slowest shard would measure the machine's hiccups.
        let shard = |index| {
            let runs = [(); 2].map(|()| count(&format!("{problem} --shard {index}/{SHARDS}")));
            runs.into_iter().min_by(|a, b| a.seconds.total_cmp(&b.seconds)).expect("two runs")
        };
        let shards: Vec<Measured> = (0..SHARDS).map(shard).collect();
        let lines: String = shards.iter().map(|shard| &shard.stdout[..]).collect();
        std::fs::write("shards", lines).expect("a writable file");
        assert_eq!(measure(&mut wantam("merge shards")).stdout, whole.stdout);
        let sum: f64 = shards.iter().map(|shard| shard.seconds).sum();
        let slowest = shards.iter().map(|shard| shard.seconds).fold(0.0, f64::max);
        let ratios = [slowest * SHARDS as f64 / sum, sum / (whole.seconds + SHARDS as f64 * start)];
        let times = [problem.into(), time(whole.seconds), time(sum)];
        row(&[&times[..], &ratios.map(|ratio| format!("{ratio:.2}"))].concat());
    }
}
