//! Answers on their way to stdout.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::ops::ControlFlow;

use anstream::{AutoStream, ColorChoice};
use clap::{Args, ValueEnum};

use super::exit::{Failure, say};
use super::subject::Problem;
use wantam::BigUint;
use wantam::families::{Answer, Puzzle, Sink};
use wantam::render::pictures::{self, Booklet, Card, Paper, Sheet};
use wantam::search::{Cell, Picture};
use wantam::text::InputError;

/// The largest sheet. It is held in memory, because an SVG file starts with its size.
const MAX_SHEET_BYTES: usize = 256 << 20;

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub(super) struct OutputFlags {
    /// How to write the answers
    #[arg(long, global = true, value_name = "FORM", default_value = "text", ignore_case = true)]
    format: Format,

    /// The same as --format json
    #[arg(long, global = true, conflicts_with = "format")]
    json: bool,

    /// The paper of --format sheets: a4 or letter [default: a4]
    #[arg(long, global = true, value_name = "SIZE")]
    paper: Option<Paper>,

    /// The pictures on each of its pages, as large as they fit [default: as many as can be read]
    #[arg(long, global = true, value_name = "N")]
    per_page: Option<u64>,

    /// The words at the head of its pages [default: the problem]
    #[arg(long, global = true, value_name = "TEXT")]
    title: Option<String>,

    /// The answers before the first, which the numbers on sheets go on from.
    #[arg(skip)]
    pub skipped: BigUint,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// Text; on a terminal, tilings are in colour unless NO_COLOR is set
    Text,
    /// One JSON object a line
    Json,
    /// One picture of all the answers
    Svg,
    /// Numbered pictures on pages, as an HTML file to print
    Sheets,
}

impl OutputFlags {
    fn format(&self) -> Format {
        if self.json { Format::Json } else { self.format }
    }

    /// Whether the form shows nothing but each answer itself.
    pub fn is_bare(&self) -> bool {
        matches!(self.format(), Format::Text | Format::Svg)
    }

    /// An empty booklet for `problem`, if the flags ask for sheets.
    fn booklet(&self, problem: &str) -> Result<Option<Booklet>, InputError> {
        if !matches!(self.format(), Format::Sheets) {
            let is_meant = self.paper.is_some() || self.per_page.is_some() || self.title.is_some();
            let cause = "--paper, --per-page and --title are for --format sheets";
            return if is_meant { Err(InputError::new(cause)) } else { Ok(None) };
        }
        let booklet = Booklet::new(self.title.as_deref().unwrap_or(problem))
            .paper(self.paper.unwrap_or_default())
            .numbered_from(&self.skipped + 1u32);
        self.per_page.into_iter().try_fold(booklet, Booklet::per_page).map(Some)
    }
}

enum Form {
    Plain,
    Coloured,
    Json,
    Svg(Sheet),
    Sheets(Booklet),
}

/// Writes answers in the form the flags ask for.
pub(super) struct Printer {
    form: Form,
    buffer: Vec<u8>,
    /// The bytes that may wait. A person at a terminal sees each answer as soon as it is found.
    patience: usize,
    has_answers: bool,
    error: Option<io::Error>,
}

impl Printer {
    /// Prints the heading of a `problem` that is one of several. `title` is for sheets that are given none.
    pub fn begin(flags: &OutputFlags, problem: &Problem, title: &str) -> Result<Self, Failure> {
        let form = match (flags.booklet(title)?, flags.format()) {
            (Some(booklet), _) => Form::Sheets(booklet),
            (_, Format::Json) => Form::Json,
            (_, Format::Svg) => Form::Svg(Sheet::new()),
            _ if wants_colour() => Form::Coloured,
            _ => Form::Plain,
        };
        if let Some(heading) = problem.heading(matches!(form, Form::Json)) {
            // One document has no place for it.
            if let Form::Svg(_) | Form::Sheets(_) = form {
                let name = if let Form::Svg(_) = form { "svg" } else { "sheets" };
                let cause = format!("--format {name} takes one {} at a time", problem.noun);
                return Err(InputError::new(cause).into());
            }
            writeln!(io::stdout(), "{heading}")?;
        }
        let patience = if io::stdout().is_terminal() { 0 } else { 1 << 16 };
        Ok(Self { form, buffer: Vec::new(), patience, has_answers: false, error: None })
    }

    pub fn has_answers(&self) -> bool {
        self.has_answers
    }

    /// With `solutions`, those follow the puzzles, in a form that has no place of its own for them.
    pub fn print_pack(&mut self, pack: &[Puzzle], solutions: bool) -> ControlFlow<()> {
        if let Form::Sheets(booklet) = &mut self.form {
            let added = pack.iter().try_for_each(|puzzle| booklet.add(&Card::of_puzzle(puzzle)));
            return self.check(added.map_err(io::Error::from));
        }
        pack.iter().try_for_each(|puzzle| self.print(puzzle))?;
        let follow = solutions && !matches!(self.form, Form::Json);
        pack.iter().filter(|_| follow).try_for_each(|puzzle| self.print(puzzle.solution()))
    }

    fn print(&mut self, answer: &dyn Answer) -> ControlFlow<()> {
        match &mut self.form {
            Form::Plain => answer.write_text(&mut self.buffer),
            Form::Coloured => match answer.picture().filter(has_pieces) {
                Some(picture) => {
                    price_line(answer).inspect(|line| self.add_line(line));
                    self.add_line(&pictures::coloured(&picture));
                }
                None => answer.write_text(&mut self.buffer),
            },
            Form::Json => self.add_line(&answer.json()),
            Form::Sheets(booklet) => {
                let added = booklet.add(&Card::of(answer));
                return self.check(added.map_err(io::Error::from));
            }
            Form::Svg(sheet) => {
                let picture = answer.picture().unwrap_or_else(|| Picture::Text(answer.text()));
                if !pictures::is_drawable(&picture) {
                    let cause =
                        "the picture is past the limit of 2 million cells, or vertices and edges";
                    return self.check(Err(io::Error::other(cause)));
                }
                sheet.add(&picture);
                if sheet.bytes() > MAX_SHEET_BYTES {
                    let cause = "the sheet is past the limit of 256 MB; ask for fewer answers";
                    return self.check(Err(io::Error::other(cause)));
                }
            }
        }
        if self.buffer.len() <= self.patience {
            return ControlFlow::Continue(());
        }
        self.send(&[])
    }

    fn add_line(&mut self, line: &str) {
        self.buffer.extend_from_slice(line.as_bytes());
        self.buffer.push(b'\n');
    }

    /// Writes whatever is waiting, then the plain text of some answers.
    fn send(&mut self, text: &[u8]) -> ControlFlow<()> {
        let write =
            |out: &mut dyn Write| out.write_all(&self.buffer).and_then(|()| out.write_all(text));
        let written = match self.form {
            // A Windows console has to be told to expect colours.
            Form::Coloured => write(&mut AutoStream::always(io::stdout().lock())),
            _ => write(&mut io::stdout().lock()),
        };
        self.buffer.clear();
        self.check(written)
    }

    fn check(&mut self, written: io::Result<()>) -> ControlFlow<()> {
        let Err(error) = written else { return ControlFlow::Continue(()) };
        self.error = Some(error);
        ControlFlow::Break(())
    }

    pub fn finish(mut self) -> io::Result<()> {
        let _ = self.send(&[]);
        let whole = |document: &dyn Display| {
            let mut out = io::BufWriter::new(io::stdout().lock());
            write!(out, "{document}").and_then(|()| out.flush())
        };
        match (self.error, self.form) {
            (Some(error), _) => Err(error),
            (None, Form::Svg(sheet)) if sheet.bytes() > 0 => whole(&sheet),
            (None, Form::Sheets(booklet)) if !booklet.is_empty() => whole(&booklet),
            (None, _) => io::stdout().flush(),
        }
    }
}

impl Sink for Printer {
    fn answer(&mut self, answer: &dyn Answer) -> ControlFlow<()> {
        self.has_answers = true;
        self.print(answer)
    }

    /// The families that write in bulk have no pieces to colour.
    fn text(&mut self) -> Option<&mut dyn Write> {
        matches!(self.form, Form::Plain | Form::Coloured).then_some(self)
    }

    /// Pictures cannot be flushed, since they are written whole at the end.
    fn flush(&mut self) -> ControlFlow<()> {
        if self.error.is_some() || matches!(self.form, Form::Svg(_) | Form::Sheets(_)) {
            return ControlFlow::Break(());
        }
        self.send(&[])?;
        self.check(io::stdout().flush())
    }

    fn resume(&mut self, answers: u64) {
        say(&match answers {
            0 => {
                "wantam: starting again from the first answer: discard any that the last run wrote"
                    .into()
            }
            _ => format!("wantam: going on after the first {answers} answers"),
        });
    }
}

/// The true error is kept for `finish`.
impl Write for Printer {
    fn write(&mut self, text: &[u8]) -> io::Result<usize> {
        self.send(text).continue_value().map(|()| text.len()).ok_or(io::ErrorKind::Other.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}

pub(super) fn wants_colour() -> bool {
    AutoStream::choice(&io::stdout()) != ColorChoice::Never
}

/// How to draw pictures for stdout, and the stream that can show them.
pub(super) fn canvas() -> (fn(&Picture) -> String, impl Write) {
    let draw = if wants_colour() { pictures::coloured } else { pictures::plain };
    (draw, AutoStream::always(io::stdout()))
}

/// The line that gives an answer's cost, if it has one.
fn price_line(answer: &dyn Answer) -> Option<String> {
    answer.cost().and_then(|_| answer.text().lines().next().map(String::from))
}

fn has_pieces(picture: &Picture) -> bool {
    let is_piece = |cell: &Cell| matches!(cell, Cell::Piece(..));
    matches!(picture, Picture::Grid(grid) if grid.cells.iter().any(is_piece))
}
