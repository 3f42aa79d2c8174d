use itertools::Itertools;
use serde_json::Value;

use crate::support::{assert_refused, output, run};

fn estimate(problem: &str, stdin: &str) -> Value {
    serde_json::from_str(&output(&format!("estimate {problem} --json"), stdin)).unwrap()
}

/// The low end, the value and the high end.
fn figure(estimate: &Value, name: &str) -> [f64; 3] {
    ["low", "value", "high"].map(|part| estimate[name][part].as_f64().unwrap())
}

#[test]
fn a_cheap_count_is_exact_in_every_family() {
    let cases = [
        ("tilings 4x6 --pieces L3", "", 18.0),
        ("tilings 3x3 --pieces domino", "", 0.0),
        ("pairings complete:6", "", 15.0),
        ("words AAA/AAA --word AA", "", 22.0),
        ("signs -+0++++--+", "", 120.0),
        ("combinations 6 3", "", 20.0),
        ("covers -", "a b\na\nb\na b\n", 2.0),
        ("inputs -", "n in 1..3\np[n] permutation\n", 9.0),
    ];
    for (problem, stdin, count) in cases {
        let estimate = estimate(&format!("{problem} --budget 1m"), stdin);
        assert_eq!(figure(&estimate, "answers"), [count; 3], "{problem}");
        assert_eq!(estimate["answers"]["exact"], true);
        let stats = run(&format!("count {problem} --stats"), stdin).stderr;
        assert!(stats.contains(&format!("nodes: {}\n", estimate["nodes"]["value"])), "{problem}");
        for name in ["seconds", "list_seconds"] {
            let [low, value, high] = figure(&estimate, name);
            assert!(0.0 < low && low < value && value < high, "{problem}: {estimate}");
        }
    }
}

#[test]
fn a_walk_too_long_to_run_is_estimated() {
    // Any of three options for each of 40 items, held together by one more item.
    let items: Vec<String> = (0..40).map(|item| format!("i{item}")).collect();
    let options = items.iter().map(|item| format!("{item} x:a\n").repeat(3));
    let cover = format!("{} | x\n{}i0 x:b\ni1 x:c\n", items.join(" "), options.collect::<String>());
    let estimate = estimate("covers - --engine plain --budget 2", &cover);
    let [low, value, high] = figure(&estimate, "answers");
    assert!(
        low <= value && value <= high && (value / 3f64.powi(40)).ln().abs() < 0.7,
        "{estimate}"
    );
    assert!(figure(&estimate, "seconds")[0] > 1e6, "{estimate}");
}

#[test]
fn a_sweep_too_long_to_run_has_its_memory_predicted() {
    let report =
        output("estimate tilings 40x40 --pieces domino --engine sweep --threads 2 --budget 3", "");
    let sentence = report.lines().next().unwrap();
    assert!(
        sentence.starts_with("Counting takes about ") && sentence.contains(" on 2 cores, "),
        "{report}"
    );
    assert!(
        report.contains("\npeak states  about ") && report.contains("\nmemory       about "),
        "{report}"
    );
}

#[test]
fn a_determinant_too_long_to_run_is_within_reach() {
    for problem in ["tilings 120x120 --pieces domino", "pairings grid:120x120"] {
        let report = output(&format!("estimate {problem} --threads 1 --budget 2"), "");
        assert!(report.starts_with("Counting takes about ") && report.contains("e180"), "{report}");
    }
}

#[test]
fn a_budget_too_short_to_learn_anything_gives_no_confident_zero() {
    let estimate = estimate("tilings 30x30 --pieces tetrominoes --budget 1ms", "");
    assert!(figure(&estimate, "answers")[2] > 1e100, "{estimate}");
    assert_eq!(estimate["answers"]["exact"], false);
}

#[test]
fn a_bad_budget_is_refused() {
    for budget in ["0", "soon", "1e99", "5x", "nan"] {
        assert_refused(&format!("estimate subsets 3 --budget {budget}"), "", &["such as 0.5"]);
    }
}

/// What a terminal receives from `arguments`, until `marker` has come three times.
#[cfg(unix)]
fn on_a_terminal(arguments: &str, marker: &str) -> String {
    use std::io::Read;
    use std::os::fd::{FromRawFd, OwnedFd};
    use std::ptr::null_mut;

    let (mut screen, mut terminal) = (0, 0);
    // SAFETY: `openpty` writes two new descriptors, which nothing else owns.
    let (mut screen, terminal) = unsafe {
        assert_eq!(
            libc::openpty(&mut screen, &mut terminal, null_mut(), null_mut(), null_mut()),
            0
        );
        (std::fs::File::from_raw_fd(screen), OwnedFd::from_raw_fd(terminal))
    };
    let mut command = crate::support::command();
    command.args(arguments.split(' ')).stdin(std::process::Stdio::null());
    let mut child = command.stdout(terminal.try_clone().unwrap()).stderr(terminal).spawn().unwrap();
    drop(command);
    let (mut seen, mut block, mut markers) = (String::new(), [0; 4096], 0);
    let start = std::time::Instant::now();
    while markers < 3 && start.elapsed().as_secs() < 60 {
        let Ok(length @ 1..) = screen.read(&mut block) else { break };
        let text = String::from_utf8_lossy(&block[..length]);
        markers += text.matches(marker).count();
        seen += &text;
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    seen
}

#[cfg(unix)]
#[test]
fn a_long_count_shows_its_progress_on_a_terminal() {
    let seen = on_a_terminal(
        "count tilings 40x40 --pieces domino --engine sweep --threads 1 --memory 1G",
        "nodes/s",
    );
    assert!(["%, ", " left, ", " nodes/s"].iter().all(|part| seen.contains(part)), "{seen:?}");
}

#[cfg(unix)]
#[test]
fn progress_never_mixes_with_answers_on_the_same_terminal() {
    let seen = on_a_terminal("list permutations 14", "so far");
    assert!(seen.matches("so far").count() >= 3);
    for line in seen.rsplit_once('\n').unwrap().0.split('\n') {
        // Each carriage return starts writing over the line.
        let overwrite =
            |shown: String, text: &str| format!("{text}{}", shown.get(text.len()..).unwrap_or(""));
        let shown = line.split('\r').fold(String::new(), overwrite);
        assert_eq!(
            shown.split_whitespace().map(|n| n.parse::<u32>().unwrap()).sum::<u32>(),
            91,
            "{line:?}"
        );
    }
}

#[test]
fn an_estimate_rises_with_the_frontier_that_it_has_not_reached() {
    // An empty sudoku: its states pause after the first rows, and then grow past any machine.
    let places = (0..729).map(|at| (at / 81, at / 9 % 9, at % 9));
    let option = |(r, c, d)| format!("p{r}{c} r{r}{d} c{c}{d} b{}{d}", r / 3 * 3 + c / 3);
    let options: Vec<String> = places.map(option).collect();
    let items = options.iter().flat_map(|option| option.split(' ')).unique().join(" ");
    let estimate = estimate("covers - --budget 4", &format!("{items}\n{}", options.join("\n")));
    let [low, _, high] = figure(&estimate, "nodes");
    assert!(estimate["out_of_reach"] == true && high > 1e3 * low, "{estimate}");
}

#[test]
fn a_sweep_too_large_for_the_memory_is_told_in_ranks() {
    for problem in ["tilings 16x16 --pieces tetrominoes", "cycles grid:22x22 --hamiltonian"] {
        let figures = |memory| {
            let json =
                crate::support::output(&format!("estimate {problem} --memory {memory} --json"), "");
            let json: serde_json::Value = serde_json::from_str(&json).unwrap();
            ["ranks", "peak_bytes", "sent_bytes"].map(|name| json[name]["value"].as_f64().unwrap())
        };
        let [ranks, peak, sent] = figures("64M");
        assert!(
            (1.0..1.5).contains(&(ranks * f64::from(64 << 20) / peak)) && sent > peak,
            "{ranks} {peak} {sent}"
        );
        assert!(matches!(figures("9000G"), [1.0, _, 0.0]));
        let report = crate::support::output(&format!("estimate {problem} --memory 64M"), "");
        assert!(report.contains("of 64.0 MB each") && report.contains("they send"), "{report}");
    }
}
