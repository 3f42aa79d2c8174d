//! A command as the user typed it, made ready to run. A source file is compiled once.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use tempfile::TempDir;

use super::excerpt;
use super::java_classes::JavaClasses;
use super::process::{Ending, Limits, Runner, trouble};
use crate::search::Stop;

pub(super) const CHECKER: &str = "the checker";
pub(super) const GENERATOR: &str = "the generator";

const COMPILER_LIMITS: Limits =
    Limits { time: Duration::from_secs(120), memory: u64::MAX, output: 1 << 24 };

/// Checks the syntax, and names the interpreter itself: a version manager's wrapper around it
/// can take longer to start than the program does.
const PYTHON_CHECK: &str = "import sys\n\
    sys.tracebacklimit = 0\n\
    compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')\n\
    sys.stdout.buffer.write(sys.executable.encode())";

pub(super) struct Program {
    /// What messages call it, such as "the reference".
    pub role: &'static str,
    words: Vec<OsString>,
    /// Holds what the compiler made.
    _folder: Option<TempDir>,
}

/// How to build source files.
#[derive(Clone, Copy)]
pub(super) struct Builder<'a> {
    pub runner: &'a Runner<'a>,
    pub sanitize: bool,
    pub memory: Option<u64>,
}

#[derive(Clone, Copy, PartialEq)]
enum Language {
    C,
    CPlusPlus,
    Java,
    Python,
    Rust,
}

impl Language {
    fn of(path: &Path) -> Option<Self> {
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

fn words<'w>(text: &'w str) -> impl Iterator<Item = OsString> + 'w {
    text.split_whitespace().map(Into::into)
}

impl Program {
    fn new(role: &'static str, words: impl IntoIterator<Item = OsString>) -> Self {
        Self { role, words: words.into_iter().collect(), _folder: None }
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]);
        command
    }

    /// The same with `word` in place of `marker`, if the marker is there.
    pub fn filled(&self, marker: &str, word: &str) -> Option<Self> {
        let fill = |old: &OsString| {
            old.to_str().map_or(old.clone(), |old| old.replace(marker, word).into())
        };
        let filled = Self::new(self.role, self.words.iter().map(fill));
        (filled.words != self.words).then_some(filled)
    }

    pub fn cannot_start(&self, error: &io::Error) -> Stop {
        let name = Path::new(&self.words[0]);
        let is_here = error.kind() == io::ErrorKind::NotFound
            && name.components().count() == 1
            && name.is_file();
        let hint =
            if is_here { format!("; did you mean ./{}?", name.display()) } else { String::new() };
        Stop::Refused(format!("cannot start {}, {}: {error}{hint}", self.role, name.display()))
    }
}

impl Builder<'_> {
    /// A command in one string. One with pipes, redirections or variables goes to the shell.
    pub fn line(&self, role: &'static str, line: &str) -> Result<Program, Stop> {
        if Path::new(line).is_file() {
            return self.words(role, vec![line.into()]);
        }
        if cfg!(not(unix)) {
            return self.words(role, words(line).collect());
        }
        let sets_variable = line.split_whitespace().next().is_some_and(|word| word.contains('='));
        if sets_variable || line.contains(['|', '&', ';', '<', '>', '$', '`', '*', '~', '\n']) {
            // Arguments added later, a seed or a checker's files, follow the line's last command.
            let line = line.trim_end_matches([';', ' ', '\n']);
            let takes_arguments = matches!(role, CHECKER | GENERATOR) && !line.contains("{seed}");
            let names_them = ["$1", "$2", "$3", "$@"].iter().any(|name| {
                shell_words::split(line).is_ok_and(|words| words.iter().any(|word| word == name))
            });
            let script =
                format!("{line}{}", if takes_arguments && !names_them { " \"$@\"" } else { "" });
            return Ok(Program::new(role, ["sh", "-c", &script, "sh"].map(Into::into)));
        }
        match shell_words::split(line) {
            Ok(words) => self.words(role, words.into_iter().map(Into::into).collect()),
            Err(error) => Err(Stop::Refused(format!("cannot read the command of {role}: {error}"))),
        }
    }

    /// A command in words, of which the first may be a source file.
    pub fn words(&self, role: &'static str, mut words: Vec<OsString>) -> Result<Program, Stop> {
        // `python3 missing.py` does start, and would pass for a program that crashes.
        let is_missing = |word: &&OsString| {
            let is_plain = !word.to_string_lossy().starts_with('-');
            is_plain && Language::of(word.as_ref()).is_some() && !Path::new(word).is_file()
        };
        if let Some(missing) = words.iter().take(2).find(is_missing) {
            return Err(Stop::Refused(format!(
                "cannot start {role}: there is no file {}",
                missing.display()
            )));
        }
        let Some(first) = words.first().map(PathBuf::from) else {
            return Err(Stop::Refused(format!("the command of {role} is empty")));
        };
        let Some(language) = Language::of(&first) else { return Ok(Program::new(role, words)) };
        let folder = tempfile::tempdir().map_err(trouble)?;
        // So that no compiler takes it for a flag.
        let source = if first.to_string_lossy().starts_with('-') {
            Path::new(".").join(first)
        } else {
            first
        };
        words.splice(..1, self.compile(language, &source, folder.path())?);
        Ok(Program { role, words, _folder: Some(folder) })
    }

    /// Returns the command that runs the result.
    fn compile(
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
            Language::C => (tool("CC", "cc"), "-O2 -std=gnu17"),
            Language::CPlusPlus => (tool("CXX", "c++"), "-O2 -std=gnu++20"),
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
        std::fs::write(&copy, text.text()).map_err(trouble)?;
        self.call(source, words("javac -encoding UTF-8 -d").chain([folder.into(), copy.into()]))?;
        let heap = self.memory.map(|bytes| format!("-Xmx{}k", (bytes >> 10).max(8192)).into());
        let start = ["-cp".into(), folder.into(), (classes.package + &main).into()];
        Ok(words("java -Xss256m -XX:+UseSerialGC -XX:-UsePerfData")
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
