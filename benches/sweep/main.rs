//! `count tilings` beside a hash-table DP and Graphillion; its threads, memory and steps; and its
//! pace beside the machine's memory.
//!
//! `cargo bench --bench sweep -- [--only=TEXT] [--python=PYTHON_WITH_GRAPHILLION] [--other=ANOTHER_WANTAM]`

mod baseline;
#[path = "../support/mod.rs"]
mod support;

use std::hint::black_box;
use std::process::Command;
use std::time::Instant;

use baseline::Cell;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};
use support::{Measured, fastest, flag_values, header, measure, row, selected, time, wantam};
use wantam::BigUint;

struct Instance {
    board: &'static str,
    pieces: &'static str,
    /// For the baseline: the box with its longest side first, and the cells of a piece.
    sides: Cell,
    size: usize,
}

const HOLES: &str = "20x20, 10% holes";

const INSTANCES: [Instance; 7] = [
    Instance { board: "18x18", pieces: "L3", sides: [1, 18, 18], size: 3 },
    Instance { board: "22x22", pieces: "domino", sides: [1, 22, 22], size: 2 },
    Instance { board: "10x10", pieces: "tetrominoes", sides: [1, 10, 10], size: 4 },
    Instance { board: "13x15", pieces: "trominoes", sides: [1, 15, 13], size: 3 },
    Instance { board: "8x10", pieces: "pentominoes", sides: [1, 10, 8], size: 5 },
    Instance { board: "4x6x6", pieces: "domino", sides: [6, 6, 4], size: 2 },
    Instance { board: HOLES, pieces: "L3", sides: [1, 20, 20], size: 3 },
];

const LONG: [&str; 4] = [
    "24x24 --pieces L3",
    "28x28 --pieces domino",
    "12x16 --pieces tetrominoes",
    "10x10 --pieces pentominoes",
];

fn main() {
    if let [job] = &flag_values("baseline")[..] {
        return run_baseline(job);
    }
    let folder = tempfile::tempdir().expect("a temporary folder");
    let file = |name: &str| folder.path().join(name).display().to_string();
    header(&[
        "tilings",
        "wantam",
        "peer",
        "its time",
        "times faster",
        "peak states",
        "memory",
        "bound",
    ]);
    let mut ratios = Vec::new();
    for (number, instance) in INSTANCES.iter().enumerate() {
        let name = format!("{} {}", instance.pieces, instance.board);
        if !selected(&name) {
            continue;
        }
        let picture = file("board");
        let board = if instance.board == HOLES { write_holes(&picture) } else { instance.board };
        let ours = count(&format!("{board} --pieces {}", instance.pieces), 1);
        let mut baseline = Command::new(std::env::current_exe().expect("this program"));
        let theirs =
            fastest(baseline.arg(format!("--baseline={number},{},{picture}", limbs(&ours))));
        ratios.push(compare(&name, &ours, "hash table", &theirs));
    }
    if !ratios.is_empty() {
        let mut cells = vec![String::new(); 8];
        (cells[0], cells[4]) =
            ("geometric mean".into(), format!("{:.1}", support::geometric_mean(&ratios)));
        row(&cells);
    }
    for python in flag_values("python").iter().filter(|_| selected("Graphillion")) {
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/sweep/graphillion_matchings.py");
        let theirs = measure(Command::new(python).args([script, "18"]).env("OMP_NUM_THREADS", "1"));
        compare("domino 18x18", &count("18x18 --pieces domino", 1), "Graphillion", &theirs);
    }
    if selected("threads") {
        threads();
    }
    if selected("pace") {
        pace();
    }
    if selected("strips") {
        strips();
    }
}

fn count(tilings: &str, threads: usize) -> Measured {
    fastest(&mut wantam(&arguments(tilings, threads)))
}

fn arguments(tilings: &str, threads: usize) -> String {
    // Dominoes on a flat board would be counted by a determinant.
    let engine = if tilings.ends_with("domino") { "sweep" } else { "auto" };
    format!("count tilings {tilings} --engine {engine} --threads {threads} --stats")
}

fn limbs(counted: &Measured) -> u64 {
    counted.stdout.trim().parse::<BigUint>().expect("a count").bits().div_ceil(64)
}

fn compare(name: &str, ours: &Measured, peer: &str, theirs: &Measured) -> f64 {
    assert_eq!(ours.stdout, theirs.stdout, "{name}");
    let ratio = theirs.seconds / ours.seconds;
    let times =
        [name.into(), time(ours.seconds), peer.into(), time(theirs.seconds), format!("{ratio:.1}")];
    row(&[&times[..], &memory(ours)].concat());
    ratio
}

/// The peak states, the peak memory, and 3 x (key bytes + count bytes) x states + 20 MB.
fn memory(ours: &Measured) -> [String; 3] {
    let figure = |name| ours.stat(name).parse::<u64>().expect("a number");
    let state_bytes = figure("frontier bits").div_ceil(8) + figure("count bytes");
    let bound = 3 * state_bytes * figure("peak states") + (20 << 20);
    [
        figure("peak states").to_string(),
        format!("{} MB", ours.peak_bytes >> 20),
        format!("{} MB", bound >> 20),
    ]
}

fn threads() {
    header(&[
        "tilings",
        "one thread",
        "two threads",
        "times faster",
        "peak states",
        "memory",
        "bound",
    ]);
    for tilings in LONG {
        let (one, two) = (count(tilings, 1), count(tilings, 2));
        assert_eq!(one.stdout, two.stdout);
        let times = [
            tilings.into(),
            time(one.seconds),
            time(two.seconds),
            format!("{:.2}", one.seconds / two.seconds),
        ];
        row(&[&times[..], &memory(&two)].concat());
    }
}

/// The two builds take turns, since the machine's own pace drifts.
fn pace() {
    let other = flag_values("other").pop();
    header(&[
        "tilings",
        "time",
        "ns a state",
        "count bytes",
        "GB/s",
        "other build",
        "times faster",
    ]);
    let short = INSTANCES[..6].iter().map(|it| format!("{} --pieces {}", it.board, it.pieces));
    let mut ratios = Vec::new();
    for tilings in short.chain(LONG.map(String::from)) {
        let (arguments, mut theirs) = (arguments(&tilings, 1), f64::MAX);
        let mut ours = fastest(&mut wantam(&arguments));
        for other in other.iter().cycle().take(2) {
            theirs = theirs.min(fastest(Command::new(other).args(arguments.split(' '))).seconds);
            ours.seconds = ours.seconds.min(fastest(&mut wantam(&arguments)).seconds);
        }
        let [states, bytes] =
            ["nodes", "count bytes"].map(|name| ours.stat(name).parse::<f64>().expect("a number"));
        // Each count is read once and written once.
        let (each, ratio) = (1e9 * ours.seconds / states, theirs / ours.seconds);
        let mut cells = vec![
            tilings,
            time(ours.seconds),
            format!("{each:.1}"),
            bytes.to_string(),
            format!("{:.1}", 2.0 * bytes / each),
        ];
        cells.extend(other.iter().flat_map(|_| [time(theirs), format!("{ratio:.2}")]));
        row(&cells);
        ratios.push(ratio);
    }
    other.inspect(|_| println!("\nGeometric mean: {:.2}", support::geometric_mean(&ratios)));
    for bytes in [256 << 10, 8 << 20, 1 << 30] {
        println!("A copy of {} KB reads and writes {:.0} GB/s.", bytes >> 10, bandwidth(bytes));
    }
}

fn bandwidth(bytes: usize) -> f64 {
    let (from, mut to, copies) = (vec![1u8; bytes], vec![2u8; bytes], (4 << 30) / bytes);
    let start = Instant::now();
    (0..copies).for_each(|_| black_box(&mut to).copy_from_slice(black_box(&from)));
    2e-9 * (copies * bytes) as f64 / start.elapsed().as_secs_f64()
}

fn strips() {
    header(&["L3 strip", "states of all stages", "time"]);
    for board in ["6x300", "300x6", "6x3000", "6x30000"] {
        let ours = count(&format!("{board} --pieces L3 --engine sweep"), 1);
        row(&[board.into(), ours.stat("nodes").into(), time(ours.seconds)]);
    }
}

/// Writes the first seeded picture with 40 holes that L-trominoes can tile.
fn write_holes(path: &str) -> &str {
    for seed in 0.. {
        let (mut random, mut cells) = (ChaCha8Rng::seed_from_u64(seed), [b'.'; 400]);
        while cells.iter().filter(|&&cell| cell == b'#').count() < 40 {
            cells[random.next_u32() as usize % 400] = b'#';
        }
        std::fs::write(path, cells.chunks(20).collect::<Vec<_>>().join(&b'\n'))
            .expect("a writable file");
        if measure(&mut wantam(&format!("count tilings {path} --pieces L3"))).stdout != "0\n" {
            break;
        }
    }
    path
}

/// `job` is the instance's number, the limbs of its count, and its picture.
fn run_baseline(job: &str) {
    let [number, limbs, picture] = job.splitn(3, ',').collect::<Vec<_>>()[..] else {
        panic!("bad job")
    };
    let Instance { board, pieces, sides, size } =
        INSTANCES[number.parse::<usize>().expect("a number")];
    let mut open = vec![true; sides.iter().product::<i32>() as usize];
    if board == HOLES {
        let text = std::fs::read_to_string(picture).expect("the picture");
        open = text.lines().flat_map(str::bytes).map(|cell| cell == b'.').collect();
    }
    let mut shapes = baseline::shapes(size, if sides[0] == 1 { 2 } else { 3 });
    let is_bent =
        |shape: &Vec<Cell>| [1, 2].iter().all(|&axis| shape.iter().any(|cell| cell[axis] != 0));
    shapes.retain(|shape| pieces != "L3" || is_bent(shape));
    println!("{}", baseline::count(sides, &open, &shapes, limbs.parse().expect("a number")));
}
