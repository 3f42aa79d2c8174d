use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

use crate::support::{assert_refused, command, count, output, run};

const WALK: &str = "tilings 7x8 --pieces L3,2x2 --engine cells";
const SWEEP: &str = "tilings 18x18 --pieces L3";
const SPILLING_SWEEP: &str = "tilings 15x18 --pieces L3 --memory 200K --scratch FOLDER";

struct Folder {
    folder: tempfile::TempDir,
    checkpoint: PathBuf,
}

impl Folder {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self { checkpoint: folder.path().join("checkpoint"), folder }
    }

    fn holding(bytes: &[u8]) -> Self {
        let folder = Self::new();
        std::fs::write(&folder.checkpoint, bytes).unwrap();
        folder
    }

    /// The arguments that count `problem` with this folder's checkpoint.
    fn arguments(&self, problem: &str) -> String {
        let quoted = |path: &Path| shell_words::quote(path.to_str().unwrap()).into_owned();
        let problem = problem.replace("FOLDER", &quoted(self.folder.path()));
        format!("count {problem} --checkpoint {}", quoted(&self.checkpoint))
    }

    fn start(&self, problem: &str) -> Child {
        let arguments = shell_words::split(&self.arguments(problem)).unwrap();
        command().args(arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }
}

/// Kills runs of each kind at seeded moments, `kills` times or more, resuming each to its end.
fn kill_and_resume(kills: usize) {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for problem in [WALK, SWEEP, SPILLING_SWEEP] {
        let began = Instant::now();
        let truth = run(&Folder::new().arguments(problem), "").stdout;
        let whole = began.elapsed();
        let (mut killed, mut resumed) = (0, 0);
        while killed < kills.div_ceil(3) || resumed == 0 {
            let folder = Folder::new();
            for attempt in 1.. {
                let flags = format!(
                    "--checkpoint-every {} --threads {}",
                    whole.as_secs_f64() / 20.0,
                    1 + attempt % 3
                );
                let mut child = folder.start(&format!("{problem} {flags} --stats"));
                std::thread::sleep(whole * (random.next_u32() % (30 + 10 * attempt)) / 100);
                child.kill().unwrap();
                let output = child.wait_with_output().unwrap();
                let stderr = String::from_utf8_lossy(&output.stderr);
                assert!(!stderr.contains("wantam:"), "{problem}: {stderr}");
                if !output.stdout.is_empty() {
                    assert_eq!(output.stdout, truth.as_bytes(), "{problem}");
                    resumed += usize::from(stderr.contains("resumed from"));
                    break;
                }
                killed += 1;
            }
        }
    }
}

#[test]
fn killed_runs_resume_to_the_right_total() {
    kill_and_resume(9);
}

#[test]
#[ignore = "takes a minute"]
fn two_hundred_killed_runs_resume_to_the_right_total() {
    kill_and_resume(200);
}

#[cfg(unix)]
#[test]
fn a_signal_saves_and_exits_with_130() {
    let endless = ["tilings 12x30 --pieces L3 --engine bits", "tilings 21x900 --pieces L3"];
    for (problem, signal) in endless.into_iter().zip(["-INT", "-TERM"]) {
        let folder = Folder::new();
        let child = folder.start(problem);
        while !folder.checkpoint.exists() {
            std::thread::sleep(Duration::from_millis(10));
        }
        let empty = folder.checkpoint.metadata().unwrap().len();
        std::thread::sleep(Duration::from_millis(1500));
        std::process::Command::new("kill")
            .args([signal, &child.id().to_string()])
            .status()
            .unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), &output.stdout[..]), (Some(130), &[][..]), "{problem}");
        assert!(folder.checkpoint.metadata().unwrap().len() > empty, "{problem}");
    }
}

#[cfg(unix)]
#[test]
fn an_interrupted_list_goes_on_with_the_next_answer() {
    use std::io::Read;

    let folder = Folder::new();
    let arguments = folder.arguments("permutations 8").replacen("count", "list", 1);
    let mut child = command()
        .args(shell_words::split(&arguments).unwrap())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut first = vec![0; 1000];
    // The pipe is full long before the list ends, so the signal comes in the middle.
    child.stdout.as_mut().unwrap().read_exact(&mut first).unwrap();
    std::process::Command::new("kill").arg(child.id().to_string()).status().unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(130));
    let whole = [first, output.stdout, run(&arguments, "").stdout.into_bytes()].concat();
    assert!(whole == run("list permutations 8", "").stdout.as_bytes());
    assert_eq!(run(&arguments, "").stdout, "");
}

/// A limit on the size of files stands in for a full disk.
#[cfg(unix)]
#[test]
fn a_full_disk_stops_with_3_and_leaves_the_last_checkpoint() {
    for problem in [SWEEP, SPILLING_SWEEP] {
        let folder = Folder::new();
        let arguments = folder.arguments(problem);
        let script =
            format!("trap '' XFSZ; ulimit -f 64; exec \"$0\" {arguments} --checkpoint-every 0");
        let mut shell = std::process::Command::new("sh");
        let output = shell.args(["-c", &script, env!("CARGO_BIN_EXE_wantam")]).output().unwrap();
        assert_eq!((output.status.code(), &output.stdout[..]), (Some(3), &[][..]), "{output:?}");
        assert_eq!(folder.folder.path().read_dir().unwrap().count(), 1);
        let resumed = run(&format!("{arguments} --stats"), "");
        assert!(resumed.stderr.contains("resumed from"), "{resumed:?}");
        assert_eq!(
            resumed.stdout.trim_end(),
            count(problem.split(" --memory").next().unwrap(), "")
        );
    }
}

const VERSION_1: [(&str, &[u8]); 2] = [
    ("tilings 12x60 --pieces L3", include_bytes!("../../fixtures/sweep-v1.checkpoint")),
    (WALK, include_bytes!("../../fixtures/walk-v1.checkpoint")),
];

#[test]
fn checkpoints_of_format_version_1_still_resume() {
    for (problem, bytes) in VERSION_1 {
        let folder = Folder::holding(bytes);
        let ran = run(&format!("{} --stats", folder.arguments(problem)), "");
        assert!(ran.stderr.contains("resumed from"), "{ran:?}");
        assert_eq!(ran.stdout.trim_end(), count(problem, ""));
    }
}

#[test]
fn damaged_and_foreign_checkpoints_are_refused_and_left_alone() {
    let (problem, good) = VERSION_1[0];
    let refuses = |problem: &str, bytes: &[u8], phrase: &str| {
        let folder = Folder::holding(bytes);
        assert_refused(&folder.arguments(problem), "", &["checkpoint", phrase]);
        assert_eq!(std::fs::read(&folder.checkpoint).unwrap(), bytes);
    };
    for at in (0..64).chain((64..good.len()).step_by(97)).chain([good.len() - 1]) {
        let mut flipped = good.to_vec();
        flipped[at] ^= 1 << (at % 8);
        refuses(problem, &flipped, "damaged");
        refuses(problem, &good[..at], "damaged");
    }
    refuses("tilings 12x63 --pieces L3", good, "another problem");
    refuses(&format!("{problem} --shard 0/2"), good, "another shard");
}

#[test]
fn a_count_within_a_list_leaves_the_checkpoint_to_the_list() {
    let saved_bytes = |problem: &str| {
        let folder = Folder::new();
        let arguments = folder.arguments(problem).replacen("count", "list", 1);
        assert_ne!(output(&format!("{arguments} --shard 1/2"), ""), "");
        std::fs::metadata(&folder.checkpoint).unwrap().len()
    };
    // A formula saves nothing, so its file holds the list's job alone.
    assert_eq!(saved_bytes("pairings grid:4x4"), saved_bytes("combinations 5 2"));
}
