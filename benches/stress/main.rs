//! The hunt beside a shell loop and `oj`, and its time to catch each wrong program.
//!
//! It needs `c++`, `python3`, and `oj` from `pip install online-judge-tools setuptools`.

#[path = "../support/mod.rs"]
mod support;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::Value;
use support::{header, measure, row, selected, time, wantam};

const SECONDS: u64 = 3;
const LOOP_ROUNDS: u32 = 100;

struct Bench {
    folder: tempfile::TempDir,
    /// The interpreter itself, without any version manager's slow wrapper.
    python: String,
    cores: usize,
}

fn main() {
    let python = measure(Command::new("python3").args(["-c", "import sys; print(sys.executable)"]));
    let bench = Bench {
        folder: tempfile::tempdir().expect("a temporary folder"),
        python: python.stdout.trim().into(),
        cores: std::thread::available_parallelism().map_or(1, usize::from),
    };
    if selected("loop") {
        bench.beside_a_loop();
    }
    if selected("oj") {
        bench.beside_oj();
    }
    catches();
}

impl Bench {
    /// The right C++ program. Both sides of a comparison run this same binary.
    fn compiled(&self, problem: &str) -> String {
        let binary = self.folder.path().join(problem);
        let source = format!("tests/programs/{problem}/right.cpp");
        measure(Command::new("c++").args(["-O2", &source, "-o"]).arg(&binary));
        binary.display().to_string()
    }

    fn generator(&self, problem: &str, cases: u32) -> String {
        format!(
            "{} {}/benches/stress/generate.py {problem} {cases}",
            self.python,
            env!("CARGO_MANIFEST_DIR")
        )
    }

    fn beside_a_loop(&self) {
        let all = format!("wantam, {} threads", self.cores);
        header(&[
            "cases a second",
            "loop, 1 case a run",
            "loop, full files",
            "wantam, 1 thread",
            &all,
            "over the loops",
        ]);
        for (problem, most) in [("boggle", 50), ("picnic", 50), ("boardcover", 30)] {
            let program = self.compiled(problem);
            let loops = [1, most].map(|cases| {
                let generator = self.generator(problem, cases);
                let round =
                    format!("{generator} >in && {program} <in >a && {program} <in >b && cmp a b");
                let script = format!("for i in $(seq {LOOP_ROUNDS}); do {round} || exit 1; done");
                let ran = measure(
                    Command::new("sh").args(["-c", &script]).current_dir(self.folder.path()),
                );
                f64::from(LOOP_ROUNDS * cases) / ran.seconds
            });
            let ours = [1, self.cores]
                .map(|threads| hunt_rate(&format!("{problem} --threads {threads} -- {program}")));
            let rates = loops.iter().chain(&ours).map(|rate| format!("{rate:.0}"));
            let ratios = format!("{:.0}x, {:.1}x", ours[1] / loops[0], ours[1] / loops[1]);
            row(&[problem.into()].into_iter().chain(rates).chain([ratios]).collect::<Vec<_>>());
        }
    }

    fn beside_oj(&self) {
        header(&["cases a second", "threads", "oj", "wantam", "ratio"]);
        let spec = self.folder.path().join("spec");
        let one_picnic = "1\nn in 2..10, m in 0..n*(n-1)/2 where n % 2 == 0\ngraph on 0..n-1 with m edges on one line";
        std::fs::write(&spec, one_picnic).expect("a temporary file");
        for (name, problem) in
            [("guess", "guess"), ("one picnic case, by spec and reference", "picnic")]
        {
            let program = self.compiled(problem);
            let described = format!("--input {} --reference {program}", spec.display());
            let subject = if problem == "guess" { problem } else { &described };
            for threads in [1, self.cores] {
                let theirs = self.oj_rate(&self.generator(problem, 1), &program, threads);
                let ours = hunt_rate(&format!("{subject} --threads {threads} -- {program}"));
                let figures = [
                    format!("{theirs:.0}"),
                    format!("{ours:.0}"),
                    format!("{:.0}x", ours / theirs),
                ];
                row(&[[name.into(), threads.to_string()].as_slice(), &figures].concat());
            }
        }
    }

    /// `oj` hunts until it finds a failure, so its attempts are counted over a stretch of its log.
    fn oj_rate(&self, generator: &str, program: &str, threads: usize) -> f64 {
        let log = tempfile::NamedTempFile::new().expect("a temporary file");
        let stream = || std::fs::File::options().append(true).open(log.path()).expect("the log");
        let mut oj = Command::new("oj");
        oj.args(["generate-input", "--hack-expected", program, "--hack-actual", program]);
        oj.args(["--jobs", &threads.to_string(), generator]).current_dir(self.folder.path());
        let mut oj = oj.stdout(stream()).stderr(stream()).spawn().expect("oj on the PATH");
        let attempts = || {
            std::fs::read_to_string(log.path()).expect("the log").matches("generate input").count()
        };
        while attempts() == 0 {
            assert!(
                oj.try_wait().expect("a status").is_none(),
                "oj ended: {:?}",
                std::fs::read_to_string(log.path())
            );
            std::thread::sleep(Duration::from_millis(100));
        }
        let (before, start) = (attempts(), Instant::now());
        std::thread::sleep(Duration::from_secs(SECONDS));
        let rate = (attempts() - before) as f64 / start.elapsed().as_secs_f64();
        oj.kill().and_then(|()| oj.wait()).expect("oj to end");
        rate
    }
}

fn hunt_rate(arguments: &str) -> f64 {
    let ran = measure(&mut wantam(&format!("stress --json --budget {SECONDS} {arguments}")));
    let report: Value = serde_json::from_str(&ran.stdout).expect("a report");
    report["cases"].as_f64().expect("a number of cases") / ran.seconds
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = std::fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
        .collect();
    paths.sort();
    paths
}

/// Each program of `tests/programs`, with the default flags. The time includes compiling.
fn catches() {
    let root = Path::new("tests/programs");
    let programs = entries(root).into_iter().flat_map(|problem| entries(&problem));
    let name = |path: &PathBuf| path.strip_prefix(root).expect("within it").display().to_string();
    let chosen = programs.filter(|path| selected(&format!("programs/{}", name(path))));
    for (index, path) in chosen.enumerate() {
        if index == 0 {
            header(&["program", "verdict", "time", "input"]);
        }
        let (name, start) = (name(&path), Instant::now());
        let problem = name.split('/').next().expect("a folder");
        let ran =
            wantam(&format!("stress {problem} --json --")).arg(&path).output().expect("a run");
        let report: Value = serde_json::from_slice(&ran.stdout).expect("a report");
        let input = match report["input"].as_str() {
            Some(input) => format!("`{}`", input.trim_end().replace('\n', "/")),
            None => format!("none in {} cases", report["cases"]),
        };
        let verdict = report["verdict"].as_str().expect("a verdict");
        row(&[name.clone(), verdict.into(), time(start.elapsed().as_secs_f64()), input]);
    }
}
