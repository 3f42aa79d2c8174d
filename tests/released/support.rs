use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const TIME_LIMIT: Duration = Duration::from_secs(120);

#[derive(Debug)]
pub struct Ran {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

/// Runs wantam among the fixtures' problems, with the words of `command` and then `paths`.
pub fn run(command: &str, paths: &[&Path]) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    let [stdout, stderr] = ["stdout", "stderr"].map(|name| folder.path().join(name));
    let mut child = Command::new(env!("CARGO_BIN_EXE_wantam"))
        .args(command.split(' ').map(|word| match word {
            "FOLDER" => folder.path().as_os_str(),
            word => word.as_ref(),
        }))
        .args(paths)
        .current_dir(fixture("problems"))
        .stdin(Stdio::null())
        .stdout(File::create(&stdout).unwrap())
        .stderr(File::create(&stderr).unwrap())
        .spawn()
        .unwrap();
    let began = Instant::now();
    while child.try_wait().unwrap().is_none() && began.elapsed() < TIME_LIMIT {
        std::thread::sleep(Duration::from_millis(2));
    }
    child.kill().unwrap();
    let status = child.wait().unwrap().code();
    assert!(began.elapsed() < TIME_LIMIT, "{command}: still running after {TIME_LIMIT:?}");
    let [stdout, stderr] = [stdout, stderr].map(|path| fs::read_to_string(path).unwrap());
    Ran { status, stdout, stderr }
}

/// The stdout of a run that must succeed.
pub fn output(command: &str, paths: &[&Path]) -> String {
    let ran = run(command, paths);
    assert_eq!(ran.status, Some(0), "{command}: {}", ran.stderr);
    ran.stdout
}
