use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anstream::AutoStream;
use clap::{Args, value_parser};
use wantam::families::Family;
use wantam::render::trace::{self, Comparison, Form};
use wantam::search::{Run, Stop};
use wantam::text::InputError;

use crate::exit::{Done, Failure, Outcome, say};
use crate::output::wants_colour;
use crate::subject::Subject;

const EXAMPLES: &str = "\
Examples:
  wantam trace tilings 2x3 --pieces L3
  wantam trace tilings 6x8 --pieces L3 --html search.html
  wantam trace tilings 4x6 --pieces L3 --compare";

/// Show the search step by step, as text or as a page
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Trace {
    /// Write one self-contained page to explore the search in
    #[arg(long, global = true, value_name = "FILE", conflicts_with = "json")]
    html: Option<PathBuf>,

    /// Count the nodes in every order, in one canonical order, and with equal states merged
    #[arg(long, global = true, conflicts_with_all = ["html", "every_order"])]
    compare: bool,

    /// Stop after N nodes [default: 100; 100000 with --html; 250000 with --compare]
    #[arg(long, global = true, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    limit: Option<u64>,

    /// Choose anywhere instead of at one fixed place, so that answers repeat
    #[arg(long, global = true)]
    every_order: bool,

    /// Leave the pictures out of the log
    #[arg(long, global = true, conflicts_with_all = ["html", "compare"])]
    no_pictures: bool,

    /// One JSON object a step, or a search with --compare
    #[arg(long, global = true)]
    json: bool,

    #[command(flatten)]
    subject: Subject,
}

impl Trace {
    pub fn run(self) -> Outcome {
        let message = self.subject.perform(|family, run| match &self.html {
            _ if self.compare => self.print_comparison(family, run).map(|()| None),
            Some(file) => write_page(self.trace(family)?, run, file),
            None => self.print_log(self.trace(family)?, run),
        })?;
        if let Some(message) = message {
            say(&format!("wantam: {message}"));
        }
        Ok(Done::Success)
    }

    fn trace<'a>(&self, family: &'a dyn Family) -> Result<trace::Trace<'a>, Stop> {
        let trace = match self.every_order {
            true => trace::Trace::in_every_order(family)
                .ok_or("the choices of this problem have only one order"),
            false => trace::Trace::of_family(family).ok_or("this problem has no search to trace"),
        };
        let trace = trace.map_err(|cause| Stop::Refused(cause.into()))?;
        let trace = if self.no_pictures { trace.without_pictures() } else { trace };
        Ok(self.limit.into_iter().fold(trace, trace::Trace::limit))
    }

    /// Returns what is left to say on stderr.
    fn print_log(&self, trace: trace::Trace, run: &Run) -> Result<Option<String>, Failure> {
        let text = if wants_colour() { Form::Coloured } else { Form::Plain };
        let mut out = BufWriter::new(AutoStream::always(io::stdout()));
        let summary = trace.write(run, if self.json { Form::Json } else { text }, &mut out)?;
        out.flush()?;
        let hint = summary.is_cut_short && self.limit.is_none();
        Ok(hint.then(|| "--limit N shows more, and --html FILE writes a page".into()))
    }

    fn print_comparison(&self, family: &dyn Family, run: &Run) -> Result<(), Failure> {
        let comparison = Comparison::of(family, run, self.limit)?;
        let text = if self.json { comparison.json() } else { comparison.to_string() };
        Ok(io::stdout().write_all(text.as_bytes())?)
    }
}

/// Returns what is left to say on stderr.
fn write_page(trace: trace::Trace, run: &Run, file: &Path) -> Result<Option<String>, Failure> {
    let mut page = Vec::new();
    let summary = trace.title(title()).write(run, Form::Html, &mut page)?;
    if file == Path::new("-") {
        io::stdout().write_all(&page)?;
        return Ok(None);
    }
    let mut out = std::fs::File::create(file)
        .map_err(|error| InputError::new(format!("cannot write {}: {error}", file.display())))?;
    out.write_all(&page)?;
    Ok(Some(format!("wrote {}: {summary}", file.display())))
}

/// The command line, without the verb and the page's own name.
fn title() -> String {
    let mut words = Vec::new();
    let mut arguments = std::env::args_os().skip(2).map(|word| word.to_string_lossy().into_owned());
    while let Some(word) = arguments.next() {
        if word == "--html" {
            arguments.next();
        } else if !word.starts_with("--html=") {
            words.push(word);
        }
    }
    words.join(" ")
}
