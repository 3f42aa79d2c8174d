use std::io::Write;
use std::process::{Command, Stdio};

#[derive(Debug)]
pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

pub fn command() -> Command {
    Command::new(env!("CARGO_BIN_EXE_wantam"))
}

/// Runs wantam with `arguments`, split as a shell would, and `stdin`.
pub fn run(arguments: &str, stdin: impl AsRef<[u8]>) -> Ran {
    let mut child = command()
        .args(shell_words::split(arguments).unwrap())
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut pipe, input) = (child.stdin.take().unwrap(), stdin.as_ref().to_vec());
    // The command may rightly exit without reading.
    std::thread::spawn(move || pipe.write_all(&input));
    let output = child.wait_with_output().unwrap();
    Ran {
        status: output.status.code().expect("killed by a signal"),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}

/// The stdout of a run that must succeed.
pub fn output(arguments: &str, stdin: impl AsRef<[u8]>) -> String {
    let ran = run(arguments, stdin);
    assert_eq!(ran.status, 0, "{arguments}: {}", ran.stderr);
    ran.stdout
}

/// What `wantam count` prints for `problem`.
pub fn count(problem: &str, stdin: impl AsRef<[u8]>) -> String {
    output(&format!("count {problem}"), stdin).trim_end().into()
}

/// Checks that a run is refused as bad input, with all of `phrases` in its message.
pub fn assert_refused(arguments: &str, stdin: impl AsRef<[u8]>, phrases: &[&str]) {
    let ran = run(arguments, stdin);
    assert_eq!((ran.status, &*ran.stdout), (2, ""), "{arguments}: {}", ran.stderr);
    for phrase in phrases {
        assert!(ran.stderr.contains(phrase), "{arguments}: no {phrase:?} in {}", ran.stderr);
    }
}
