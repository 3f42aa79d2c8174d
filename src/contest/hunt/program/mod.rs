//! A command as the user typed it, or a program of a problem package, made ready to run.
//!
//! A source file is built once: `compile` hands it to `native`, `jvm` or `python`, by its
//! `language` and with its `standard`.

mod anchor;
mod compile;
mod java_classes;
mod jvm;
mod language;
mod native;
mod package;
mod python;
mod shell;
mod standard;
#[cfg(all(test, unix))]
mod tests;

use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tempfile::TempDir;

use super::process::{Launch, Runner, setup_error};
use crate::search::Stop;
use compile::Sources;
use language::Language;
pub(super) use language::is_program;
pub(super) use standard::is_standard;

pub(super) const CHECKER: &str = "the checker";
pub(super) const GENERATOR: &str = "the generator";
pub(super) const INTERACTOR: &str = "the interactor";
pub(super) const VALIDATOR: &str = "the validator";

#[derive(Clone)]
pub(super) struct Program {
    /// What messages call it, such as "the reference".
    pub role: String,
    words: Vec<OsString>,
    /// How many of the words start a Python script, if runs may be forked from one interpreter.
    python_words: Option<usize>,
    /// A Checktestdata script would take a validator's flags for the names of files.
    takes_arguments: bool,
    /// Holds what the compiler made.
    _folder: Option<Arc<TempDir>>,
}

/// How to build source files.
#[derive(Clone, Copy)]
pub(super) struct Builder<'a> {
    pub runner: &'a Runner<'a>,
    pub sanitize: bool,
    pub memory: Option<u64>,
    /// Words such as `c++17` and `java11`. The last one of a language applies to it.
    pub standards: &'a [String],
    /// More folders with headers for C and C++.
    pub includes: &'a [PathBuf],
}

fn words(text: &str) -> impl Iterator<Item = OsString> {
    text.split_whitespace().map(Into::into)
}

impl Program {
    fn new(role: &str, words: impl IntoIterator<Item = OsString>) -> Self {
        let words: Vec<_> = words.into_iter().collect();
        let python_words = python::words_up_to_script(&words);
        Self { role: role.into(), words, python_words, takes_arguments: true, _folder: None }
    }

    /// The same, with each run in a process that starts from nothing.
    pub fn cold(&self) -> Self {
        Self { python_words: None, ..self.clone() }
    }

    /// Whether its runs may be forked, so that [`cold`](Self::cold) makes a difference.
    pub fn is_warm(&self) -> bool {
        cfg!(unix) && self.python_words.is_some()
    }

    /// What to start for a run in `folder`, or in our own working directory.
    pub fn launch<'a>(&self, arguments: &[&OsStr], folder: Option<&'a Path>) -> Launch<'a> {
        let mut words = match folder {
            Some(folder) => anchor::anchored(&self.words, folder),
            None => self.words.clone(),
        };
        if self.takes_arguments {
            words.extend(arguments.iter().map(Into::into));
        }
        Launch { words, python_words: self.python_words, folder }
    }

    /// The same with `word` in place of `marker`, if the marker is there.
    pub fn filled(&self, marker: &str, word: &str) -> Option<Self> {
        let fill = |old: &OsString| {
            old.to_str().map_or(old.clone(), |old| old.replace(marker, word).into())
        };
        let filled = Self { words: self.words.iter().map(fill).collect(), ..self.clone() };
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
    pub fn line(&self, role: &str, line: &str) -> Result<Program, Stop> {
        if Path::new(line).is_file() {
            return self.words(role, vec![line.into()]);
        }
        if cfg!(not(unix)) {
            return self.words(role, words(line).collect());
        }
        let takes_arguments = matches!(role, CHECKER | GENERATOR | INTERACTOR | VALIDATOR);
        if let Some(script) = shell::script(line, takes_arguments) {
            return Ok(Program::new(role, ["sh", "-c", &script, "sh"].map(Into::into)));
        }
        match shell_words::split(line) {
            Ok(words) => self.words(role, words.into_iter().map(Into::into).collect()),
            Err(error) => Err(Stop::Refused(format!("cannot read the command of {role}: {error}"))),
        }
    }

    /// A command in words, of which the first may be a source file.
    pub fn words(&self, role: &str, words: Vec<OsString>) -> Result<Program, Stop> {
        // `python3 missing.py` does start, and would pass for a program that crashes.
        let is_missing = |word: &&OsString| {
            let is_plain = !word.to_string_lossy().starts_with('-');
            is_plain && Language::of(word.as_ref()).is_some() && !Path::new(word).is_file()
        };
        if let Some(missing) = words.iter().take(2).find(is_missing) {
            return Err(no_such_file(role, missing.as_ref()));
        }
        let Some(first) = words.first().map(Path::new) else {
            return Err(Stop::Refused(format!("the command of {role} is empty")));
        };
        let Some(language) = Language::of(first) else { return Ok(Program::new(role, words)) };
        // So that no compiler takes it for a flag.
        let start = if first.to_string_lossy().starts_with('-') { "." } else { "" };
        let source = Path::new(start).join(first);
        let sources = Sources {
            name: &source,
            language,
            files: vec![source.clone()],
            folder: tempfile::tempdir().map_err(setup_error)?,
            is_packaged: false,
            source_type: None,
        };
        let mut program = self.compile(role, sources)?;
        program.words.extend_from_slice(&words[1..]);
        Ok(program)
    }
}

fn cannot_read(path: &Path, error: &io::Error) -> Stop {
    Stop::Refused(format!("cannot read {}: {error}", path.display()))
}

fn no_such_file(role: &str, path: &Path) -> Stop {
    Stop::Refused(format!("cannot start {role}: there is no file {}", path.display()))
}
