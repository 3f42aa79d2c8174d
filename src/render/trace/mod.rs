//! A search shown step by step: as an indented log, or as a page to explore.

mod compare;
mod log;
mod page;
mod recording;
mod repeats;
mod siblings;
#[cfg(test)]
mod tests;

use std::fmt;
use std::io::{self, Write};

use serde::Serialize;

pub use compare::Comparison;
use repeats::Search;

use super::pictures;
use crate::families::Family;
use crate::search::{Order, Problem, ProblemTree, Run, Stop, Textbook, Tour};
use crate::text::figures::counted;

/// The nodes of a log, unless a limit is given.
const LOG_NODES: u64 = 100;
/// The nodes of a page, unless a limit is given.
const PAGE_NODES: u64 = 100_000;

/// A search to show. It uses the problem's [`picture`](Problem::picture),
/// [`describe`](Problem::describe) and [`dead_end`](Problem::dead_end).
///
/// ```
/// use wantam::render::trace::Trace;
/// use wantam::search::{Run, State};
///
/// #[derive(Clone, Debug)]
/// struct Left(u32);
///
/// impl State for Left {
///     fn successors(&self) -> impl Iterator<Item = Self> {
///         [2, 3].into_iter().filter_map(|coin| self.0.checked_sub(coin).map(Left))
///     }
///     fn is_answer(&self) -> bool { self.0 == 0 }
/// }
///
/// let log = Trace::new(Left(3)).text(&Run::new())?;
/// assert!(log.contains("choose Left(1)\n  dead end: no choice is left\n  undo Left(1)\n"));
///
/// let page = Trace::new(Left(12)).title("Paying 12 in twos and threes").html(&Run::new())?;
/// assert!(page.starts_with("<!doctype html>"));
/// # Ok::<(), wantam::search::Stop>(())
/// ```
pub struct Trace<'a> {
    /// Makes the tree, within the run's memory.
    tree: Box<dyn FnOnce(&Run) -> Textbook<'a> + 'a>,
    search: Search,
    title: String,
    limit: Option<u64>,
    has_pictures: bool,
}

impl<'a> Trace<'a> {
    /// The depth-first search of `problem`.
    pub fn new(problem: impl Problem + 'a) -> Self {
        Self::of_tree(Search::Canonical, |_| Ok(Some(Box::new(ProblemTree::new(problem)))))
    }

    /// The search of `family` as a person would write it, if it has one.
    pub fn of_family(family: &'a (impl Family + ?Sized)) -> Option<Self> {
        Self::of_search(family, Search::Canonical)
    }

    /// The search that chooses anywhere, and so repeats answers, if `family` has more than one order.
    pub fn in_every_order(family: &'a (impl Family + ?Sized)) -> Option<Self> {
        Self::of_search(family, Search::EveryOrder)
    }

    fn of_search(family: &'a (impl Family + ?Sized), search: Search) -> Option<Self> {
        let order = if search == Search::EveryOrder { Order::Every } else { Order::Canonical };
        let tree = move |run: &Run| family.erased().textbook_tree(order, run);
        // A tree that is refused its memory exists, and has not been built.
        let exists = !matches!(tree(&Run::new().memory(0)), Ok(None));
        exists.then(|| Self::of_tree(search, tree))
    }

    fn of_tree(search: Search, tree: impl FnOnce(&Run) -> Textbook<'a> + 'a) -> Self {
        Self {
            tree: Box::new(tree),
            search,
            title: "A search".into(),
            limit: None,
            has_pictures: true,
        }
    }

    /// Heads the page with `title`.
    #[must_use]
    pub fn title(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// Shows the first `nodes` only. The default is 100 for a log and 100,000 for a page.
    #[must_use]
    pub fn limit(self, nodes: u64) -> Self {
        Self { limit: Some(nodes.max(1)), ..self }
    }

    /// Leaves the pictures out of a log.
    #[must_use]
    pub fn without_pictures(self) -> Self {
        Self { has_pictures: false, ..self }
    }

    /// An indented log of each choice, dead end, answer and undo, with pictures in plain text.
    pub fn text(self, run: &Run) -> Result<String, Stop> {
        self.written(run, Form::Plain)
    }

    /// One self-contained HTML page, which works offline.
    pub fn html(self, run: &Run) -> Result<String, Stop> {
        self.written(run, Form::Html)
    }

    /// Writes the trace in any form. An error that is not `out`'s own holds a [`Stop`], which
    /// [`downcast`](io::Error::downcast) gives back.
    pub fn write(self, run: &Run, form: Form, out: &mut dyn Write) -> io::Result<Summary> {
        let run = &run.declining_to_save();
        let limit = self.limit.unwrap_or(if form == Form::Html { PAGE_NODES } else { LOG_NODES });
        let tree = (self.tree)(run)?;
        let mut tree =
            tree.ok_or_else(|| Stop::Refused("this problem has no search to trace".into()))?;
        let mut tour = Tour::new(&mut *tree, run, limit);
        if form == Form::Html {
            let (recording, summary) =
                (recording::record(&mut tour, self.search, run)?, Summary::of(&tour));
            out.write_all(page::assemble(&self.title, &summary, &recording).as_bytes())?;
            return Ok(summary);
        }
        log::narrate(&mut tour, self.has_pictures, &mut |event| match form {
            Form::Json => writeln!(out, "{}", event.json()),
            Form::Coloured => out.write_all(event.text(pictures::coloured).as_bytes()),
            _ => out.write_all(event.text(pictures::plain).as_bytes()),
        })?;
        let summary = Summary::of(&tour);
        let mut end = serde_json::to_value(summary)?;
        end["event"] = "end".into();
        writeln!(
            out,
            "{}",
            if form == Form::Json { end.to_string() } else { summary.to_string() }
        )?;
        Ok(summary)
    }

    fn written(self, run: &Run, form: Form) -> Result<String, Stop> {
        let mut text = Vec::new();
        let written = self.write(run, form, &mut text);
        written.map_err(|error| Stop::within(error, |error| Stop::Disk(error.to_string())))?;
        Ok(String::from_utf8_lossy(&text).into_owned())
    }
}

/// A table of the nodes and answers of `family`'s search in every order, in one canonical order, and
/// with equal states merged. A search past 250,000 nodes is estimated.
pub fn comparison(family: &(impl Family + ?Sized), run: &Run) -> Result<String, Stop> {
    Ok(Comparison::of(family, run, None)?.to_string())
}

impl fmt::Debug for Trace<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Trace");
        fields.field("title", &self.title).field("limit", &self.limit).finish_non_exhaustive()
    }
}

/// How to [write](Trace::write) a trace.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Form {
    /// An indented log.
    Plain,
    /// The same, with pictures for a colour terminal.
    Coloured,
    /// One JSON object a step.
    Json,
    /// One self-contained page.
    Html,
}

/// What a trace showed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The nodes entered.
    pub nodes: u64,
    /// The answers among them.
    pub answers: u64,
    /// The dead ends among them.
    pub dead_ends: u64,
    /// Whether it stopped at its limit.
    #[serde(rename = "cut_short")]
    pub is_cut_short: bool,
}

impl Summary {
    fn of(tour: &Tour) -> Self {
        let Tour { nodes, answers, dead_ends, .. } = *tour;
        Self { nodes, answers, dead_ends, is_cut_short: tour.is_unfinished() }
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (nodes, answers) = (counted(self.nodes, "node"), counted(self.answers, "answer"));
        let dead_ends = counted(self.dead_ends, "dead end");
        if self.is_cut_short {
            write!(f, "cut short after {nodes}: {answers} and {dead_ends} so far")
        } else {
            write!(f, "{nodes}, {answers}, {dead_ends}")
        }
    }
}
