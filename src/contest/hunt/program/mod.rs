//! A command as the user typed it, made ready to run. A source file is compiled once.

mod compile;
mod java_classes;
mod shell;

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use super::process::{Runner, setup_error};
use crate::search::Stop;
use compile::Language;

pub(super) const CHECKER: &str = "the checker";
pub(super) const GENERATOR: &str = "the generator";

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

fn words(text: &str) -> impl Iterator<Item = OsString> {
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
        if let Some(script) = shell::script(line, matches!(role, CHECKER | GENERATOR)) {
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
        let folder = tempfile::tempdir().map_err(setup_error)?;
        // So that no compiler takes it for a flag.
        let source = if first.to_string_lossy().starts_with('-') {
            Path::new(".").join(first)
        } else {
            first
        };
        words.splice(..1, self.compile(language, &source, folder.path())?);
        Ok(Program { role, words, _folder: Some(folder) })
    }
}
