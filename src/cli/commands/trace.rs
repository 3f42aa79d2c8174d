use std::io::{self, BufWriter, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use clap::{Args, value_parser};
use serde_json::json;

use crate::cli::exit::{Done, Failure, Outcome, say};
use crate::cli::families::Subject;
use crate::cli::output::canvas;
use crate::families::Solver;
use crate::render::pictures;
use crate::render::trace::{self, Event, compare};
use crate::search::{Order, Run, Stop};
use crate::text::InputError;

const EXAMPLES: &str = "\
Examples:
  wantam trace tilings 2x3 --pieces L3
  wantam trace tilings 6x8 --pieces L3 --html search.html
  wantam trace tilings 4x6 --pieces L3 --compare";

/// Show the search step by step, as text or as a page
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(in crate::cli) struct Trace {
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

    fn trace<'a>(&self, family: &'a dyn Solver) -> Result<trace::Trace<'a>, Stop> {
        let (order, refusal) = match self.every_order {
            true => (Order::Every, "the choices of this problem have only one order"),
            false => (Order::Canonical, "this problem has no search to trace"),
        };
        let trace = trace::Trace::of_tree(family.tree(order).ok_or(Stop::Refused(refusal.into()))?);
        Ok(self.limit.into_iter().fold(trace, trace::Trace::limit))
    }

    /// Returns what is left to say on stderr.
    fn print_log(&self, trace: trace::Trace, run: &Run) -> Result<Option<String>, Failure> {
        let (draw, out) = canvas();
        let (mut out, mut written) = (BufWriter::new(out), Ok(()));
        let summary = trace.log(run, !self.no_pictures, &mut |event| {
            let mut text = String::new();
            if self.json {
                text = event_json(event);
            } else {
                event.write(&mut text, draw);
            }
            written = out.write_all(text.as_bytes());
            if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        written?;
        if self.json {
            let trace::Summary { nodes, answers, dead_ends, is_cut_short } = summary;
            let end = json!({"event": "end", "nodes": nodes, "answers": answers,
                "dead_ends": dead_ends, "cut_short": is_cut_short});
            writeln!(out, "{end}")?;
        } else {
            writeln!(out, "{summary}")?;
        }
        out.flush()?;
        let hint = summary.is_cut_short && self.limit.is_none();
        Ok(hint.then(|| "--limit N shows more, and --html FILE writes a page".into()))
    }

    fn print_comparison(&self, family: &dyn Solver, run: &Run) -> Result<(), Failure> {
        let comparison = compare::compare(family, run, self.limit.unwrap_or(compare::NODES))?;
        let mut out = io::stdout().lock();
        if !self.json {
            return Ok(write!(out, "{comparison}")?);
        }
        for (name, size) in &comparison.searches {
            let Some(size) = size else { continue };
            let (nodes, answers) = (size.nodes.json(), size.answers.json());
            writeln!(out, r#"{{"search":"{name}","nodes":{nodes},"answers":{answers}}}"#)?;
        }
        Ok(())
    }
}

fn event_json(event: &Event) -> String {
    let mut object =
        json!({"event": event.kind.name(), "depth": event.depth, "text": event.detail});
    if let Some(picture) = &event.picture {
        object["picture"] = pictures::plain(picture).into();
    }
    format!("{object}\n")
}

/// Returns what is left to say on stderr.
fn write_page(trace: trace::Trace, run: &Run, file: &Path) -> Result<Option<String>, Failure> {
    let (page, summary) = trace.title(title()).page(run)?;
    if file == Path::new("-") {
        io::stdout().write_all(page.as_bytes())?;
        return Ok(None);
    }
    let mut out = std::fs::File::create(file)
        .map_err(|error| InputError::new(format!("cannot write {}: {error}", file.display())))?;
    out.write_all(page.as_bytes())?;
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
