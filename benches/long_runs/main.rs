//! What checkpoints and spilling cost.
//!
//! `cargo bench --bench long_runs -- [--only=checkpoint|spill]`

#[path = "../covers/instances.rs"]
#[allow(dead_code, reason = "only the long instances are used")]
mod instances;
#[path = "../support/mod.rs"]
mod support;

use support::{Measured, header, measure, row, selected, time, wantam};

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
}

fn count(arguments: &str) -> Measured {
    measure(&mut wantam(&format!("count {arguments} --threads 1 --stats")))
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
        "in memory",
        "its peak",
        "--memory",
        "spilling",
        "times slower",
        "peak / --memory",
    ]);
    for problem in ["tilings 24x27 --pieces L3", "tilings 13x16 --pieces tetrominoes"] {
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
