use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anstream::AutoStream;
use clap::{Args, value_parser};
use wantam::cover::Engine;
use wantam::families::Family;
use wantam::render::trace::{self, Comparison, Form};
use wantam::search::{Run, Stop};
use wantam::text::InputError;

use crate::exit::{Done, Failure, Outcome, say, warn};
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
    #[arg(long, global = true, conflicts_with = "every_order")]
    compare: bool,

    /// Stop after N nodes [default: 100; 100000 with --html; 250000 with --compare, of which a page shows 20000]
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
        if self.subject.flags.engine != Engine::Auto {
            warn("--engine has no effect: a trace shows the search as a person would write it");
        }
        let title = self.subject.title();
        let message = self.subject.perform(|family, run| match &self.html {
            Some(file) if self.compare => {
                let page = Comparison::of(family, run, self.limit)?.html(family, run, &title)?;
                write_page(page.as_bytes(), "the searches side by side", file)
            }
            Some(file) => {
                let (mut page, order) =
                    (Vec::new(), if self.every_order { ", in every order" } else { "" });
                let summary =
                    self.trace(family)?.title(title + order).write(run, Form::Html, &mut page)?;
                write_page(&page, &summary.to_string(), file)
            }
            None if self.compare => self.print_comparison(family, run).map(|()| None),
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
fn write_page(page: &[u8], summary: &str, file: &Path) -> Result<Option<String>, Failure> {
    if file == Path::new("-") {
        io::stdout().write_all(page)?;
        return Ok(None);
    }
    let mut out = std::fs::File::create(file)
        .map_err(|error| InputError::new(format!("cannot write {}: {error}", file.display())))?;
    out.write_all(page)?;
    Ok(Some(format!("wrote {}: {summary}", file.display())))
}
