//! How near `estimate` comes to the truth, beside Knuth's plain probes on the same budget.
//!
//! `--threads=N` and `--budget=TIME` are passed on.

mod instances;
#[path = "../support/mod.rs"]
mod support;

use std::path::Path;

use serde_json::Value;
use support::{Measured, flag_values, header, measure, row, selected, time, wantam};

/// One figure of an estimate, as multiples of the truth.
#[derive(Clone, Copy)]
struct Guess {
    value: f64,
    low: f64,
    high: f64,
}

impl Guess {
    fn read(figure: &Value, truth: f64) -> Self {
        let part = |name: &str| figure[name].as_f64().unwrap_or(f64::INFINITY) / truth;
        Self { value: part("value"), low: part("low"), high: part("high") }
    }

    fn is_within(self, factor: f64) -> bool {
        (1.0 / factor..=factor).contains(&self.value)
    }

    /// Figures are printed to five digits.
    fn holds(self) -> bool {
        self.low <= 1.0001 && 0.9999 <= self.high
    }

    fn cell(self) -> String {
        let mark = if self.holds() { "" } else { " †" };
        match self.value {
            0.0 => format!("none seen{mark}"),
            0.01..1000.0 => format!("{:.2}{mark}", self.value),
            value => format!("{value:.0e}{mark}"),
        }
    }
}

fn run(folder: &Path, arguments: &str) -> Measured {
    let threads = flag_values("threads").pop().map(|threads| format!("--threads={threads}"));
    measure(wantam(arguments).args(threads).current_dir(folder))
}

/// The answers, nodes and seconds by one method, and how long it took.
fn estimate(folder: &Path, instance: &str, flags: &str, truth: [f64; 3]) -> ([Guess; 3], f64) {
    let budget = flag_values("budget").pop().unwrap_or("1".into());
    let ran = run(folder, &format!("estimate {instance} --json --budget={budget} {flags}"));
    let figures: Value = serde_json::from_str(&ran.stdout).expect("JSON");
    let guess = |at: usize| Guess::read(&figures[["answers", "nodes", "seconds"][at]], truth[at]);
    ([0, 1, 2].map(guess), ran.seconds)
}

fn main() {
    let folder = tempfile::tempdir().expect("a temporary folder");
    instances::write_files(folder.path());
    for (title, instances) in [("Familiar", instances::FAMILIAR), ("Held out", instances::HELD_OUT)]
    {
        println!("\n## {title}");
        compare(folder.path(), instances);
    }
    println!("\n## Out of reach");
    header(&["instance", "called so", "the estimate says"]);
    for instance in instances::OUT_OF_REACH.iter().filter(|instance| selected(instance)) {
        let report = run(folder.path(), &format!("estimate {instance}")).stdout;
        let sentence = report.lines().next().unwrap_or_default();
        let verdict = if sentence.contains("out of reach") { "yes" } else { "no" };
        row(&[format!("`{instance}`"), verdict.into(), sentence.into()]);
    }
}

fn compare(folder: &Path, instances: &[&str]) {
    let (mut ours, mut knuths, mut longest) = (Vec::new(), Vec::new(), 0f64);

    header(&[
        "instance",
        "engine",
        "`count`",
        "answers",
        "nodes",
        "seconds",
        "Knuth: answers",
        "Knuth: nodes",
    ]);
    for instance in instances.iter().filter(|instance| selected(instance)) {
        let count = run(folder, &format!("count {instance} --stats"));
        let figure = |text: &str| text.trim().parse::<f64>().expect("a number");
        let truth = [figure(&count.stdout), figure(count.stat("nodes")), count.seconds];
        let engine = count.stderr.lines().find_map(|line| line.strip_prefix("engine: "));
        let (our, seconds) = estimate(folder, instance, "", truth);
        let (knuth, _) = estimate(folder, instance, "--knuth", truth);
        let mut cells =
            vec![format!("`{instance}`"), engine.unwrap_or("").into(), time(count.seconds)];
        cells.extend(our.iter().chain(&knuth[..2]).map(|guess| guess.cell()));
        row(&cells);
        ours.push(our);
        knuths.push(knuth);
        longest = longest.max(seconds);
    }

    header(&["figure", "near the truth", "interval holds", "Knuth: near", "Knuth: holds"]);
    for (at, name, factor) in [(0, "answers", 1.5), (1, "nodes", 1.5), (2, "seconds", 2.0)] {
        let mut cells = vec![format!("{name}, within {factor} times")];
        for all in [&ours, &knuths] {
            let near = all.iter().filter(|guesses| guesses[at].is_within(factor)).count();
            let holding = all.iter().filter(|guesses| guesses[at].holds()).count();
            cells.extend([near, holding].map(|count| format!("{count} of {}", all.len())));
        }
        row(&cells);
    }
    println!("\nThe longest estimate took {}.", time(longest));
}
