//! Java and Kotlin.

use std::ffi::OsString;
use std::path::Path;

use super::compile::{Sources, tool};
use super::java_classes::JavaClasses;
use super::{Builder, cannot_read, words};
use crate::contest::hunt::process::setup_error;
use crate::search::Stop;

/// Left to run time, the first `+` on strings takes a fifth of a small run.
const JAVAC: &str = "javac -encoding UTF-8 -XDstringConcat=inline";
const JAVA: &str = "java -DONLINE_JUDGE=true -Xss256m -XX:+UseSerialGC -XX:-UsePerfData";

impl Builder<'_> {
    /// Java wants each file named after its public class, and must be told which class to start.
    pub(super) fn compile_java(&self, sources: &Sources) -> Result<Vec<OsString>, Stop> {
        let classes_folder = sources.folder.path().join("classes");
        std::fs::create_dir(&classes_folder).map_err(setup_error)?;
        let (mut copies, mut starts) = (Vec::<OsString>::new(), Vec::new());
        for (index, file) in sources.files.iter().enumerate() {
            let text = read_as_written(file)?;
            let classes = JavaClasses::read(&text);
            let stem = file.file_stem().unwrap_or_default().to_string_lossy();
            let folder = sources.folder.path().join(index.to_string());
            let copy = folder.join(format!("{}.java", classes.public.as_deref().unwrap_or(&stem)));
            std::fs::create_dir(&folder).map_err(setup_error)?;
            std::fs::write(&copy, text).map_err(setup_error)?;
            copies.push(copy.into());
            let (rank, class) = match classes.start {
                Some(start) => (Some(start.rank), start.class),
                None => (None, classes.public.unwrap_or(stem.into())),
            };
            starts.push((rank, classes.package + &class));
        }
        self.with_standard(sources, "", &[], |standard| {
            let command = words(JAVAC).chain(words(standard));
            let target = ["-d".into(), classes_folder.clone().into()];
            self.call(sources, command.chain(target).chain(copies.clone()))
        })?;
        let best = starts.into_iter().rev().max_by_key(|&(rank, _)| rank);
        let (_, main) = best.expect("a program has a file");
        Ok(self.java(["-cp".into(), classes_folder.into(), main.into()]))
    }

    pub(super) fn compile_kotlin(&self, sources: &Sources) -> Result<Vec<OsString>, Stop> {
        let jar = OsString::from(sources.folder.path().join("main.jar"));
        self.with_standard(sources, "", &[], |standard| {
            let mut command =
                tool("KOTLINC", if cfg!(windows) { "kotlinc.bat" } else { "kotlinc" });
            command.extend(words(standard).chain(words("-nowarn -include-runtime -d")));
            self.call(sources, command.into_iter().chain([jar.clone()]).chain(sources.file_words()))
        })?;
        // The jar names its main class, unless there are several.
        let mut with_main = Vec::new();
        for file in &sources.files {
            with_main
                .extend(Some(read_as_written(file)?).filter(|text| text.contains("fun main(")));
        }
        Ok(match &with_main[..] {
            [entry, _, ..] => {
                let main = JavaClasses::read(entry).package + "MainKt";
                self.java(["-cp".into(), jar, main.into()])
            }
            _ => self.java(["-jar".into(), jar]),
        })
    }

    fn java(&self, start: impl IntoIterator<Item = OsString>) -> Vec<OsString> {
        let heap = self.memory.map(|bytes| format!("-Xmx{}k", (bytes >> 10).max(8192)).into());
        words(JAVA).chain(heap).chain(start).collect()
    }
}

/// Every character of a file, in whatever encoding it was saved. `javac` refuses a byte order
/// mark, and bytes that are not UTF-8 even in a comment.
fn read_as_written(file: &Path) -> Result<String, Stop> {
    let bytes = std::fs::read(file).map_err(|error| cannot_read(file, &error))?;
    Ok(crate::text::encoding_of(&bytes).decode(&bytes).0.into_owned())
}
