//! The programs of a problem package, by the Kattis problem package format: one source file, a
//! folder of them, or a folder with `build` and `run` scripts. Nothing is written into the package.

use std::ffi::OsString;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::compile::{COMPILER_LIMITS, Sources, require_success};
use super::language::Language;
use super::{Builder, Program, cannot_read, no_such_file};
use crate::contest::hunt::process::{Party, setup_error};
use crate::search::Stop;

/// A link to a folder may lead in a circle.
const MAX_DEPTH: usize = 16;

impl Builder<'_> {
    /// `source_type` is Polygon's name for a language, such as `cpp.g++17`, where there is one.
    pub fn package_program(
        &self,
        role: &str,
        path: &Path,
        source_type: Option<&str>,
    ) -> Result<Program, Stop> {
        if !path.exists() {
            return Err(no_such_file(role, path));
        }
        if ["build", "run"].iter().any(|script| path.join(script).is_file()) {
            return self.scripted_program(role, path);
        }
        let mut files = files_in(path).map_err(|error| cannot_read(path, &error))?;
        let language = common_language(path, &files)?;
        let folder = tempfile::tempdir().map_err(setup_error)?;
        files.retain(|file| Language::of(file) == Some(language));
        put_entry_first(path, language, &mut files)?;
        // Away from its neighbours, which may be named like modules. Polygon's may be its modules.
        if language == Language::Python && (source_type.is_none() || path.is_dir()) {
            let root = if path.is_dir() { path } else { path.parent().unwrap_or(path) };
            copy(path, root, folder.path())?;
            files = vec![folder.path().join(files[0].strip_prefix(root).unwrap_or(&files[0]))];
        }
        for file in &mut files {
            *file = std::path::absolute(&*file).map_err(setup_error)?;
        }
        let sources =
            Sources { name: path, language, files, folder, is_packaged: true, source_type };
        self.compile(role, sources)
    }

    fn scripted_program(&self, role: &str, path: &Path) -> Result<Program, Stop> {
        let folder = tempfile::tempdir().map_err(setup_error)?;
        copy(path, path, folder.path())?;
        let [build, run] = ["build", "run"].map(|script| folder.path().join(script));
        if build.is_file() {
            let role = format!("the build script of {}", path.display());
            let script = Program::new(&role, script_command(&build).map_err(setup_error)?);
            let party = Party {
                program: &script,
                arguments: &[],
                folder: Some(folder.path()),
                limits: COMPILER_LIMITS,
            };
            require_success(path, &self.runner.run_party(party, &[], &|| true)?)?;
        }
        if !run.is_file() {
            let script = path.join("build");
            return Err(Stop::Refused(format!("{} made no file named run", script.display())));
        }
        let command = script_command(&run).map_err(setup_error)?;
        Ok(Program { _folder: Some(Arc::new(folder)), ..Program::new(role, command) })
    }
}

/// A file itself, or all in a folder and below it, in order. Hidden ones are left out.
fn files_in(path: &Path) -> io::Result<Vec<PathBuf>> {
    let (mut files, mut pending) = (Vec::new(), vec![(path.to_path_buf(), 0)]);
    while let Some((path, depth)) = pending.pop() {
        if path.is_file() {
            files.push(path);
        } else if depth > MAX_DEPTH {
            return Err(io::Error::other("its folders are nested too deeply"));
        } else if path.is_dir() {
            for entry in std::fs::read_dir(path)? {
                let entry = entry?;
                if !entry.file_name().to_string_lossy().starts_with('.') {
                    pending.push((entry.path(), depth + 1));
                }
            }
        }
    }
    files.sort();
    Ok(files)
}

/// Copies the files of `path` to the places in `target` that they have in `root`.
fn copy(path: &Path, root: &Path, target: &Path) -> Result<(), Stop> {
    for file in files_in(path).map_err(|error| cannot_read(path, &error))? {
        let copy = target.join(file.strip_prefix(root).expect("it was found there"));
        std::fs::create_dir_all(copy.parent().unwrap_or(target)).map_err(setup_error)?;
        std::fs::copy(&file, &copy).map_err(|error| cannot_read(&file, &error))?;
    }
    Ok(())
}

fn common_language(path: &Path, files: &[PathBuf]) -> Result<Language, Stop> {
    let languages: Vec<_> = files.iter().filter_map(|file| Language::of(file)).collect();
    let fault = match languages[..] {
        [] => "is in no language that wantam can build",
        [first, ..] if languages.iter().all(|&language| language == first) => return Ok(first),
        _ => "has files in several languages, and no build script",
    };
    Err(Stop::Refused(format!("{} {fault}", path.display())))
}

fn put_entry_first(path: &Path, language: Language, files: &mut [PathBuf]) -> Result<(), Stop> {
    let is_named = |stem: &str| {
        files.iter().position(|file| {
            file.parent() == Some(path)
                && file.file_stem().is_some_and(|it| it.eq_ignore_ascii_case(stem))
        })
    };
    let own_name = path.file_name().unwrap_or_default().to_string_lossy();
    let entry = ["__main__", "main", &own_name].into_iter().find_map(is_named);
    if entry.is_none() && files.len() > 1 && language == Language::Python {
        return Err(Stop::Refused(format!("{} has no __main__.py or main.py", path.display())));
    }
    let has_main = |file: &PathBuf| {
        let says_so = |text: String| text.contains("fn main(");
        language == Language::Rust && std::fs::read_to_string(file).is_ok_and(says_so)
    };
    files.swap(0, entry.or_else(|| files.iter().position(has_main)).unwrap_or(0));
    Ok(())
}

/// An archive may have lost a script's permissions, and a shell script needs no `#!` line.
fn script_command(script: &Path) -> io::Result<Vec<OsString>> {
    let mut start = Vec::new();
    std::fs::File::open(script)?.take(128).read_to_end(&mut start)?;
    #[cfg(unix)]
    std::fs::set_permissions(script, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    let starts_itself = start.contains(&0) || (cfg!(unix) && start.starts_with(b"#!"));
    Ok((!starts_itself).then(|| "sh".into()).into_iter().chain([script.into()]).collect())
}
