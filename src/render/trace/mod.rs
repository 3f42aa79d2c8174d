//! A search shown step by step: as an indented log, or as a page to explore.

pub(crate) mod compare;
mod log;
mod page;
mod recording;
#[cfg(test)]
mod tests;

use std::fmt;
use std::ops::ControlFlow;

pub(crate) use log::Event;

use super::pictures;
use crate::families::Family;
use crate::search::estimate::words::counted;
use crate::search::{Order, Problem, ProblemTree, Run, Stop, Tour, Tree};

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
    tree: Box<dyn Tree + 'a>,
    title: String,
    limit: Option<u64>,
}

impl<'a> Trace<'a> {
    /// The depth-first search of `problem`.
    pub fn new(problem: impl Problem + 'a) -> Self {
        Self::of_tree(Box::new(ProblemTree::new(problem)))
    }

    /// The search of `family` as a person would write it, if it has one.
    pub fn of_family(family: &'a impl Family) -> Option<Self> {
        family.tree(Order::Canonical).map(Self::of_tree)
    }

    pub(crate) fn of_tree(tree: Box<dyn Tree + 'a>) -> Self {
        Self { tree, title: "A search".into(), limit: None }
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

    /// An indented log of each choice, dead end, answer and undo, with pictures in plain text.
    pub fn text(self, run: &Run) -> Result<String, Stop> {
        let mut text = String::new();
        let summary = self.log(run, true, &mut |event| {
            event.write(&mut text, pictures::plain);
            ControlFlow::Continue(())
        })?;
        Ok(format!("{text}{summary}\n"))
    }

    /// One self-contained HTML page, which works offline.
    pub fn html(self, run: &Run) -> Result<String, Stop> {
        Ok(self.page(run)?.0)
    }

    pub(crate) fn log(
        mut self,
        run: &Run,
        with_pictures: bool,
        visit: &mut dyn FnMut(&Event) -> ControlFlow<()>,
    ) -> Result<Summary, Stop> {
        let mut tour = Tour::new(&mut *self.tree, run, self.limit.unwrap_or(LOG_NODES));
        log::narrate(&mut tour, with_pictures, visit)?;
        Ok(Summary::of(&tour))
    }

    pub(crate) fn page(mut self, run: &Run) -> Result<(String, Summary), Stop> {
        let mut tour = Tour::new(&mut *self.tree, run, self.limit.unwrap_or(PAGE_NODES));
        let recording = recording::record(&mut tour, run)?;
        let summary = Summary::of(&tour);
        Ok((page::assemble(&self.title, &summary, &recording), summary))
    }
}

/// A table of the nodes and answers of `family`'s search in every order, in one canonical order, and
/// with equal states merged. A search past 250,000 nodes is estimated.
pub fn comparison(family: &impl Family, run: &Run) -> Result<String, Stop> {
    Ok(compare::compare(family, run, compare::NODES)?.to_string())
}

impl fmt::Debug for Trace<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Trace");
        fields.field("title", &self.title).field("limit", &self.limit).finish_non_exhaustive()
    }
}

/// What a trace showed.
pub(crate) struct Summary {
    pub nodes: u64,
    pub answers: u64,
    pub dead_ends: u64,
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
