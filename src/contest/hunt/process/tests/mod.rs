//! What the tests of processes and programs share.

mod dialogues;
mod forks;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use super::{Ending, Limits, Party, Ran, Runner};
use crate::contest::hunt::program::{Builder, Program};
use crate::search::Run;

pub const LIMITS: Limits =
    Limits { time: Duration::from_secs(30), memory: 4 << 30, output: 1 << 26 };

/// A builder, and a folder for source files.
pub struct Bench<'a> {
    pub builder: Builder<'a>,
    pub folder: &'a Path,
}

/// Runs a test if all of `tools` are here. If not, it says so past the test harness's capture.
pub fn with(tools: &[&str], test: impl FnOnce(Bench)) {
    let works = |tool: &str| {
        Command::new("sh").args(["-c", tool]).output().is_ok_and(|ran| ran.status.success())
    };
    if let Some(tool) = tools.iter().find(|tool| !works(tool)) {
        let test = std::thread::current();
        let name = test.name().unwrap_or_default();
        let _ = writeln!(std::io::stderr(), "skipping {name}: `{tool}` does not work here");
        return;
    }
    let (run, folder) = (Run::new(), tempfile::tempdir().unwrap());
    let runner = &Runner::new(&run).unwrap();
    let builder = Builder { runner, sanitize: false, memory: None, standards: &[], includes: &[] };
    test(Bench { builder, folder: folder.path() });
}

pub const PYTHON: &str = "python3 --version";

impl Bench<'_> {
    pub fn write(&self, name: &str, text: impl AsRef<[u8]>) -> PathBuf {
        let path = self.folder.join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, text).unwrap();
        path
    }

    pub fn source(&self, name: &str, text: impl AsRef<[u8]>) -> Program {
        self.builder.words("it", vec![self.write(name, text).into()]).unwrap()
    }

    pub fn shell(&self, script: &str) -> Program {
        self.builder.words("it", ["sh", "-c", script].map(Into::into).into()).unwrap()
    }

    pub fn run(&self, program: &Program, input: &str) -> Ran {
        self.builder.runner.run(program, &[], input.as_bytes(), LIMITS, &|| true).unwrap()
    }

    /// The stdout of a run that must succeed.
    pub fn output(&self, program: &Program, input: &str) -> String {
        let ran = self.run(program, input);
        assert_eq!(ran.ending, Ending::Exited(0), "{}", String::from_utf8_lossy(&ran.stderr));
        String::from_utf8(ran.stdout).unwrap()
    }
}

#[test]
fn a_run_in_another_folder_finds_what_its_command_names_here() {
    with(&[], |bench| {
        bench.write("input.txt", "mine\n");
        for line in ["head -qn1 input.txt Cargo.toml", "head -qn1 input.txt ./Cargo.toml | cat"] {
            let program = &bench.builder.line("it", line).unwrap();
            let party =
                Party { program, arguments: &[], folder: Some(bench.folder), limits: LIMITS };
            let ran = bench.builder.runner.run_party(party, &[], &|| true);
            assert_eq!(ran.unwrap().stdout, b"mine\n[package]\n", "{line}");
        }
    });
}

#[test]
fn a_run_is_timed() {
    with(&[], |bench| {
        let time = bench.run(&bench.shell("sleep 0.3"), "").time;
        assert!((200..5000).contains(&time.as_millis()), "{time:?}");
    });
}
