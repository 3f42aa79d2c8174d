//! From a source file to a command.

use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

use super::java_classes::JavaClasses;
use super::{Builder, Program, words};
use crate::contest::hunt::excerpt;
use crate::contest::hunt::process::{Ending, Limits, setup_error};
use crate::search::Stop;

const COMPILER_LIMITS: Limits =
    Limits { time: Duration::from_secs(120), memory: u64::MAX, output: 1 << 24 };

/// Checks the syntax, and names the interpreter itself: a version manager's wrapper around it
/// can take longer to start than the program does.
const PYTHON_CHECK: &str = "import sys\n\
    sys.tracebacklimit = 0\n\
    compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')\n\
    sys.stdout.buffer.write(sys.executable.encode())";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Language {
    C,
    CPlusPlus,
    Java,
    Python,
    Rust,
}

impl Language {
    pub fn of(path: &Path) -> Option<Self> {
        Some(match &*path.extension()?.to_str()?.to_ascii_lowercase() {
            "c" => Self::C,
            "cpp" | "cc" | "cxx" | "c++" => Self::CPlusPlus,
            "java" => Self::Java,
            "py" => Self::Python,
            "rs" => Self::Rust,
            _ => return None,
        })
    }
}

impl Builder<'_> {
    /// Returns the command that runs the result.
    pub(super) fn compile(
        &self,
        language: Language,
        source: &Path,
        folder: &Path,
    ) -> Result<Vec<OsString>, Stop> {
        let tool = |variable: &str, usual: &str| -> Vec<OsString> {
            let chosen = std::env::var(variable).ok().filter(|chosen| !chosen.trim().is_empty());
            words(chosen.as_deref().unwrap_or(usual)).collect()
        };
        let binary = folder.join("main").with_extension(std::env::consts::EXE_EXTENSION);
        let files = [source.into(), "-o".into(), binary.clone().into()];
        let (compiler, flags) = match language {
            Language::C => (tool("CC", "cc"), "-O2 -std=gnu17 -DONLINE_JUDGE"),
            Language::CPlusPlus => (tool("CXX", "c++"), "-O2 -std=gnu++20 -DONLINE_JUDGE"),
            Language::Rust => (tool("RUSTC", "rustc"), "-O --edition 2021 --crate-name main"),
            Language::Java => return self.compile_java(source, folder),
            Language::Python => {
                let python = tool("PYTHON", if cfg!(windows) { "python" } else { "python3" });
                let check = ["-c".into(), PYTHON_CHECK.into(), source.into()];
                let interpreter = self.call(source, python.into_iter().chain(check))?;
                return Ok(vec![
                    String::from_utf8_lossy(&interpreter).trim().into(),
                    source.into(),
                ]);
            }
        };
        let checks = match language {
            _ if !self.sanitize => "",
            Language::Rust => "-C overflow-checks=on",
            _ => {
                "-O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS"
            }
        };
        // Loading the C++ library takes a small program most of its time.
        let linking = match language {
            Language::CPlusPlus if cfg!(target_os = "linux") && !self.sanitize => "-static",
            Language::C if cfg!(target_os = "linux") && !self.sanitize => "-static -lm",
            Language::C => "-lm",
            _ => "",
        };
        let build = |linking: &str| {
            let flags =
                words(flags).chain(words(checks)).chain(files.clone()).chain(words(linking));
            self.call(source, compiler.iter().cloned().chain(flags))
        };
        match (build(linking), linking.strip_prefix("-static")) {
            // Not every system has the static libraries.
            (Err(Stop::Refused(_)), Some(dynamic)) => build(dynamic)?,
            (built, _) => built?,
        };
        let mut command = vec![binary.into()];
        if self.sanitize && cfg!(unix) {
            // Contest programs free nothing, and need not.
            command.splice(..0, words("env ASAN_OPTIONS=detect_leaks=0"));
        }
        Ok(command)
    }

    /// Java wants the file named after its public class, and must be told which class to start.
    fn compile_java(&self, source: &Path, folder: &Path) -> Result<Vec<OsString>, Stop> {
        let text =
            crate::text::Source::open(source).map_err(|error| Stop::Refused(error.to_string()))?;
        let classes = JavaClasses::read(text.text());
        let stem = source.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let main = classes.with_main.or(classes.public.clone()).unwrap_or(stem);
        let copy = folder.join(classes.public.as_ref().unwrap_or(&main)).with_extension("java");
        std::fs::write(&copy, text.text()).map_err(setup_error)?;
        self.call(source, words("javac -encoding UTF-8 -d").chain([folder.into(), copy.into()]))?;
        let heap = self.memory.map(|bytes| format!("-Xmx{}k", (bytes >> 10).max(8192)).into());
        let start = ["-cp".into(), folder.into(), (classes.package + &main).into()];
        Ok(words("java -DONLINE_JUDGE=true -Xss256m -XX:+UseSerialGC -XX:-UsePerfData")
            .chain(heap)
            .chain(start)
            .collect())
    }

    /// Runs a compiler, and returns its stdout.
    fn call(&self, source: &Path, words: impl Iterator<Item = OsString>) -> Result<Vec<u8>, Stop> {
        let compiler = Program::new("the compiler", words);
        let ran = self.runner.run(&compiler, &[], &[], COMPILER_LIMITS, &|| true)?;
        if ran.ending != Ending::Exited(0) {
            let messages = excerpt::block(&ran.stderr);
            return Err(Stop::Refused(format!(
                "{} does not compile:\n{}",
                source.display(),
                messages.trim_end()
            )));
        }
        Ok(ran.stdout)
    }
}
