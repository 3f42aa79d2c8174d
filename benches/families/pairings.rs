use std::process::Command;

use itertools::Itertools;

use crate::support::{
    Measured, fastest, flag_values, header, measure, row, selected, time, wantam,
};
use crate::{dice, file_of, ratio};

fn count(edge_list: &tempfile::NamedTempFile) -> Measured {
    fastest(wantam("count pairings --no-header --threads 1").arg(edge_list.path()))
}

pub fn dense() {
    header(&["graph", "count", "wantam", "thewalrus", "speed-up", "thewalrus is off by"]);
    for (people, percent) in [(36, 20), (36, 50), (36, 90), (32, 100)] {
        let name = format!("{people} people, density {}", percent as f64 / 100.0);
        if !selected(&format!("hafnian {name}")) {
            continue;
        }
        let mut roll = dice(percent as u64);
        let pairs = (0..people).array_combinations().filter(|_| roll(100) < percent);
        let file = file_of(&pairs.map(|[a, b]| format!("{a} {b}\n")).join(""));
        let ours = count(&file);
        let exact: i128 = ours.stdout.trim().parse().expect("a count");
        let mut cells = vec![name, exact.to_string(), time(ours.seconds)];
        if let Some(python) = flag_values("python").pop() {
            let script =
                concat!(env!("CARGO_MANIFEST_DIR"), "/benches/families/thewalrus_hafnian.py");
            let mut command = Command::new(python);
            command
                .arg(script)
                .arg(file.path())
                .env("NUMBA_NUM_THREADS", "1")
                .env("OMP_NUM_THREADS", "1");
            let theirs = measure(&mut command).stdout;
            let (rounded, seconds) =
                theirs.split_whitespace().collect_tuple().expect("two figures");
            let (error, seconds) = (
                rounded.parse::<i128>().expect("a count") - exact,
                seconds.parse().expect("seconds"),
            );
            assert!(error.abs() <= exact / 1000, "{rounded} against {exact}");
            cells.extend([time(seconds), ratio(seconds, ours.seconds), error.abs().to_string()]);
        }
        row(&cells);
    }
}

pub fn shuffled_grids() {
    header(&["grid", "`pairings`, names shuffled", "`tilings --pieces domino`", "ratio"]);
    for side in [16, 20].into_iter().filter(|side| selected(&format!("grid {side}x{side}"))) {
        let mut roll = dice(1);
        let names = (0..side * side).map(|_| format!("p{:x}", roll(1 << 40))).collect_vec();
        let across = (0..side * side).filter(|cell| cell % side > 0).map(|cell| (cell - 1, cell));
        let pairs = across.chain((side..side * side).map(|cell| (cell - side, cell)));
        let mut lines = pairs.map(|(a, b)| format!("{} {}\n", names[a], names[b])).collect_vec();
        lines.sort_by_cached_key(|_| roll(1 << 40));
        let pairings = count(&file_of(&lines.concat()));
        let tilings = fastest(&mut wantam(&format!(
            "count tilings {side}x{side} --pieces domino --threads 1"
        )));
        assert_eq!(pairings.stdout, tilings.stdout);
        let times = [pairings.seconds, tilings.seconds];
        row(&[format!("{side}x{side}"), time(times[0]), time(times[1]), ratio(times[0], times[1])]);
    }
}
