//! `count --mpi` under a real `mpirun`, whose ranks talk through this machine's memory.
#![cfg(target_os = "linux")]

use std::path::Path;
use std::process::{Child, Command, Output, Stdio};
use std::time::{Duration, Instant};

use itertools::Itertools;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};
use rustix::process::{Pid, Signal, kill_process};

const WANTAM: &str = env!("CARGO_BIN_EXE_wantam");

/// Starts so many ranks of each count, in `folder`.
fn start(folder: &Path, counts: &[(u32, &str)]) -> Child {
    let ranks = |(ranks, count): &(u32, &str)| format!("-n {ranks} WANTAM count {count} --mpi");
    let words = counts.iter().map(ranks).join(" : ");
    let mut command = Command::new("mpirun");
    command.args(words.split_whitespace().map(|word| if word == "WANTAM" { WANTAM } else { word }));
    command.envs([
        ("OMPI_ALLOW_RUN_AS_ROOT", "1"),
        ("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1"),
        ("OMPI_MCA_rmaps_base_oversubscribe", "1"),
        ("OMPI_MCA_btl", "self,vader"),
        ("OMPI_MCA_oob_tcp_if_include", "lo"),
    ]);
    command.current_dir(folder).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command.spawn().expect("mpirun is installed")
}

/// The status, stdout and stderr.
fn end(child: Child) -> (Option<i32>, String, String) {
    let Output { status, stdout, stderr } = child.wait_with_output().unwrap();
    (status.code(), String::from_utf8(stdout).unwrap(), String::from_utf8_lossy(&stderr).into())
}

fn alone(folder: &Path, count: &str) -> String {
    let mut command = Command::new(WANTAM);
    let output =
        command.arg("count").args(count.split_whitespace()).current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{count}: {output:?}");
    String::from_utf8(output.stdout).unwrap()
}

fn assert_as_alone(folder: &Path, ranks: u32, count: &str) {
    let (status, stdout, stderr) = end(start(folder, &[(ranks, count)]));
    assert_eq!((status, stdout), (Some(0), alone(folder, count)), "{count} on {ranks}: {stderr}");
}

/// Options of a few items that lie near each other, with multiplicities, colours and costs.
fn random_cover(random: &mut ChaCha8Rng, items: u32) -> String {
    let mut below = |bound: u32| random.next_u32() % bound;
    let names = (0..items)
        .map(|item| format!("{}i{item}", ["", "", "", "0:1|", "1:2|"][below(5) as usize]));
    let mut text = names.collect_vec().join(" ") + " | x y\n";
    for first in (0..items).flat_map(|item| [item; 4]) {
        let others = (0..below(3)).map(|_| first + 1 + below(9)).collect_vec();
        let held = [first].into_iter().chain(others).filter(|&item| item < items).unique();
        let secondary = ["", "", "", "", "x:1", "x:2", "y"][below(7) as usize];
        text += &format!(
            "{} {secondary} |{}\n",
            held.map(|item| format!("i{item}")).join(" "),
            below(4)
        );
    }
    text
}

/// One graph in graph6, with about so many edges at each vertex.
fn random_graph(random: &mut ChaCha8Rng, vertices: u32, degree: u32) -> String {
    let pairs = (0..vertices * (vertices - 1) / 2)
        .map(|_| random.next_u32() % vertices < degree)
        .collect_vec();
    let six =
        |bits: &[bool]| (0..6).fold(0, |all, at| all << 1 | u8::from(bits.get(at) == Some(&true)));
    [vertices as u8]
        .into_iter()
        .chain(pairs.chunks(6).map(six))
        .map(|it| char::from(63 + it))
        .collect()
}

#[test]
fn random_covers_count_as_they_do_alone() {
    let (folder, random) = (tempfile::tempdir().unwrap(), &mut ChaCha8Rng::seed_from_u64(1));
    // The smallest has fewer states than there are ranks.
    for (items, flags) in [
        (1, "--engine sweep"),
        (9, "--engine cells --by cost"),
        (11, "--engine bits --verify"),
        (40, "--engine sweep --verify --mod 1e9+7"),
        (30, "--by size --threads 2"),
        (50, "--engine sweep --memory 2M --scratch ."),
    ] {
        for ranks in 1..=4 {
            std::fs::write(folder.path().join("cover.dlx"), random_cover(random, items)).unwrap();
            assert_as_alone(folder.path(), ranks, &format!("covers cover.dlx {flags}"));
        }
    }
}

#[test]
fn random_graphs_count_as_they_do_alone() {
    let (folder, random) = (tempfile::tempdir().unwrap(), &mut ChaCha8Rng::seed_from_u64(2));
    for (family, most) in [
        ("cycles --engine sweep", 22),
        ("paths --by size", 16),
        ("cycles --engine cells", 12),
        ("matchings", 24),
    ] {
        for ranks in 1..=4 {
            let graphs =
                (2..=most).step_by(2).map(|vertices| random_graph(random, vertices, 4)).join("\n");
            std::fs::write(folder.path().join("graphs.g6"), graphs).unwrap();
            assert_as_alone(folder.path(), ranks, &format!("{family} graphs.g6"));
        }
    }
}

#[test]
fn a_fault_on_one_rank_stops_all_with_one_message_and_no_count() {
    let (folder, sweep) = (tempfile::tempdir().unwrap(), "tilings 12x12 --pieces tetrominoes");
    std::fs::write(folder.path().join("here.dlx"), "a\na\n").unwrap();
    for (first, last, status, cause) in [
        ("queens 20", "queens 21", 2, "rank 2 is not counting what rank 0 is"),
        ("queens 20", "queens 20 --verify", 2, "rank 2 is not counting what rank 0 is"),
        ("covers here.dlx", "covers absent.dlx", 2, "rank 2: absent.dlx"),
        ("queens 8 --limit 3", "queens 8 --limit 3", 2, "--mpi cannot be used with --limit"),
        (sweep, &format!("{sweep} --memory 2M"), 3, "out of memory:"),
    ] {
        let ended = end(start(folder.path(), &[(2, first), (1, last)]));
        assert_eq!(
            (ended.0, &*ended.1, ended.2.matches(cause).count()),
            (Some(status), "", 1),
            "{ended:?}"
        );
    }
}

/// Kills one rank at a seeded moment of each of so many `runs`, and resumes on any number of ranks.
fn assert_killed_runs_resume(runs: usize, problems: &[&str]) {
    let (random, mut resumed) = (&mut ChaCha8Rng::seed_from_u64(3), 0);
    let timed = |problem: &&str| {
        let start = Instant::now();
        (alone(Path::new("."), &format!("{problem} --threads 1")), start.elapsed())
    };
    let problems = problems.iter().zip(problems.iter().map(timed)).collect_vec();
    let mut killed = 0;
    for (problem, (count, time)) in problems.iter().cycle().take(4 * runs) {
        let folder = tempfile::tempdir().unwrap();
        let saving = format!("{problem} --stats --checkpoint saved --checkpoint-every");
        let launcher =
            start(folder.path(), &[(2 + random.next_u32() % 3, &format!("{saving} 0.02"))]);
        let began = Instant::now();
        while !folder.path().join("saved").exists() && began.elapsed().as_secs() < 60 {
            std::thread::sleep(Duration::from_millis(2));
        }
        std::thread::sleep(time.mul_f64(f64::from(random.next_u32() % 700) / 1000.0));
        let ranks =
            std::fs::read_to_string(format!("/proc/{0}/task/{0}/children", launcher.id())).unwrap();
        let ranks = ranks
            .split_whitespace()
            .flat_map(|id| Pid::from_raw(id.parse().unwrap()))
            .collect_vec();
        let victim = ranks.get(random.next_u32() as usize % ranks.len().max(1));
        let _ = victim.map(|&rank| kill_process(rank, Signal::KILL));
        let (status, stdout, stderr) = end(launcher);
        if stdout == *count {
            continue;
        }
        assert!(
            status != Some(0) && stdout.is_empty() && stderr.contains("Killed"),
            "{problem}: {stdout} {stderr}"
        );
        let ended =
            end(start(folder.path(), &[(1 + random.next_u32() % 4, &format!("{saving} 60"))]));
        assert_eq!((ended.0, &ended.1), (Some(0), count), "{problem}: {}", ended.2);
        (killed, resumed) = (killed + 1, resumed + usize::from(ended.2.contains("resumed from")));
        if killed == runs {
            break;
        }
    }
    println!("{killed} runs were killed, and {resumed} had saved a state");
    assert!(killed == runs && 3 * resumed >= runs, "{killed} and {resumed}");
}

const LONG: [&str; 5] = [
    "tilings 12x12 --pieces tetrominoes --engine sweep",
    "cycles torus:8x8 --engine sweep",
    "queens 15",
    "tilings 21x21 --pieces L3 --memory 6M --scratch . --engine sweep",
    "tilings 20x21 --pieces L3 --verify --engine sweep",
];

#[test]
fn a_run_that_lost_a_rank_resumes() {
    assert_killed_runs_resume(4, &LONG);
}

#[test]
#[ignore = "it takes minutes"]
fn fifty_runs_that_lost_a_rank_resume() {
    assert_killed_runs_resume(50, &LONG);
}
