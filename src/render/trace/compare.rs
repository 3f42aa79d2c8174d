//! One instance searched in three ways, to show what an order and a memo are worth.

use std::fmt;
use std::time::Duration;

use serde::Serialize;

use super::repeats::Search;
use super::{Trace, page};
use crate::families::Family;
use crate::search::estimate::{FigureJson, Method, Prober, Size};
use crate::search::tree::{Memo, Table, by_key};
use crate::search::{Figure, Order, Run, Stop, Tour, Tree};
use crate::text::{figures, to_json};

/// The nodes of each search, unless a limit is given.
const NODES: u64 = 250_000;
/// The nodes that a page shows of each.
const PAGE_NODES: u64 = 20_000;
/// The time to estimate a search that passes the limit.
const PROBING: Duration = Duration::from_millis(400);

/// The nodes and answers of a family's search in every order, in one canonical order, and with equal
/// states merged. It displays as a table.
#[derive(Debug)]
pub struct Comparison {
    /// Each search's name, and its size if the family has that search.
    pub(super) searches: [(&'static str, Option<Size>); 3],
    limit: Option<u64>,
}

impl Comparison {
    /// A search past `limit` nodes, or by default 250,000, is estimated.
    pub fn of(
        family: &(impl Family + ?Sized),
        run: &Run,
        limit: Option<u64>,
    ) -> Result<Self, Stop> {
        let (given, limit) = (limit, limit.unwrap_or(NODES).max(1));
        let tree = |order| family.erased().textbook_tree(order, run);
        let run = &run.declining_to_save();
        let merged = |order| {
            let keyed = tree(order)?.filter(|tree| tree.key().is_some());
            keyed.map(|mut tree| merged(&mut *tree, run, limit)).transpose()
        };
        // Where a search is too long, merging may still give its answers exactly.
        let unmerged = |order| -> Result<Option<Size>, Stop> {
            let Some(mut tree) = tree(order)? else { return Ok(None) };
            let mut size = plain(&mut *tree, run, limit)?;
            if size.answers.exact().is_none()
                && let Some(merged) = merged(order)?
                && (merged.answers.exact().is_some()
                    || merged.answers.ln_value > size.answers.ln_value)
            {
                size.answers = merged.answers;
            }
            Ok(Some(size))
        };
        let searches = [
            ("every order", unmerged(Order::Every)?),
            ("canonical order", unmerged(Order::Canonical)?),
            ("states merged", merged(Order::Canonical)?),
        ];
        Ok(Self { searches, limit: given })
    }

    /// One self-contained page: the table, over the searches of the same `family` side by side.
    pub fn html(
        &self,
        family: &(impl Family + ?Sized),
        run: &Run,
        title: &str,
    ) -> Result<String, Stop> {
        let searches =
            self.searches.iter().zip([Search::EveryOrder, Search::Canonical, Search::Merged]);
        let pane = |(&(name, _), search): (&(&'static str, _), Search)| {
            let trace = Trace::of_search(family, search)?
                .title(name)
                .limit(self.limit.unwrap_or(PAGE_NODES));
            Some(trace.html(run).map(|page| (name, page)))
        };
        let panes = searches.filter(|((_, size), _)| size.is_some()).filter_map(pane);
        Ok(page::side_by_side(title, &self.to_string(), &panes.collect::<Result<Vec<_>, _>>()?))
    }

    /// A line with a JSON object for each search that the family has.
    pub fn json(&self) -> String {
        #[derive(Serialize)]
        struct Line {
            search: &'static str,
            nodes: FigureJson,
            answers: FigureJson,
        }
        let line = |(search, size): &(&'static str, Option<Size>)| {
            let Size { nodes, answers } = size.as_ref()?;
            Some(to_json(&Line { search, nodes: nodes.json(), answers: answers.json() }) + "\n")
        };
        self.searches.iter().filter_map(line).collect()
    }
}

fn plain(tree: &mut dyn Tree, run: &Run, limit: u64) -> Result<Size, Stop> {
    let mut tour = Tour::new(tree, run, limit);
    while tour.step()?.is_some() {}
    let (nodes, answers) = (Figure::exactly(tour.nodes), Figure::exactly(tour.answers));
    if !tour.is_unfinished() {
        return Ok(Size { nodes, answers });
    }
    (0..tour.depth()).for_each(|_| tree.ascend());
    let size = Prober::new(run, Method::Population, 0).probe(tree, PROBING)?;
    Ok(Size { nodes: size.nodes.not_below(&nodes), answers: size.answers.not_below(&answers) })
}

/// A node whose key is known counts as a node, and is not searched again.
fn merged(tree: &mut dyn Tree, run: &Run, limit: u64) -> Result<Size, Stop> {
    let table = Table::for_keys_of(tree, false, run)?;
    let (answers, nodes, is_whole) = Memo::new(&table).count(tree, &by_key, limit, run)?;
    let figure = |exact: Figure| if is_whole { exact } else { exact.as_floor() };
    Ok(Size {
        nodes: figure(Figure::exactly(nodes)),
        answers: figure(Figure::exactly(answers.to_big())),
    })
}

fn brief(figure: &Figure) -> String {
    match figure.exact() {
        None if figure.is_unseen() => figure.to_string(),
        None if figure.is_unbounded() => format!("at least {}", figures::number(figure.ln_low)),
        None => format!("about {}", figures::number(figure.ln_value)),
        Some(_) => figure.to_string(),
    }
}

/// "24 times" or "about 5.3 times", where both are known and the first is clearly the larger.
fn times(more: &Figure, fewer: &Figure) -> Option<String> {
    let ln = more.ln_value - fewer.ln_value;
    if fewer.is_unbounded() || more.is_unbounded() || !ln.is_finite() || ln < 0.1 {
        return None;
    }
    Some(match (more.exact(), fewer.exact()) {
        (Some(more), Some(fewer)) if (more % fewer).bits() == 0 => {
            format!("{} times", figures::grouped(more / fewer))
        }
        _ if ln.exp() < 10.0 => format!("about {:.1} times", ln.exp()),
        _ => format!("about {} times", figures::number(ln)),
    })
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut rows = vec![["search", "nodes", "answers"].map(String::from)];
        rows.extend(self.searches.iter().map(|(name, size)| match size {
            Some(size) => [(*name).into(), brief(&size.nodes), brief(&size.answers)],
            None => [*name, "-", "-"].map(String::from),
        }));
        let width = |column: usize| rows.iter().map(|row| row[column].len()).max().unwrap_or(0);
        let [left, middle, right] = [0, 1, 2].map(width);
        for [name, nodes, answers] in &rows {
            writeln!(f, "{name:<left$}  {nodes:>middle$}  {answers:>right$}")?;
        }

        let [every, canonical, merged] = self.searches.each_ref().map(|(_, size)| size.as_ref());
        let repeats = every.zip(canonical).and_then(|(a, b)| times(&a.answers, &b.answers));
        let saving = canonical.zip(merged).and_then(|(a, b)| times(&a.nodes, &b.nodes));
        let lessons = [
            repeats.map(|times| {
                format!("Choosing in every order finds {times} the answers, by repeating them.")
            }),
            every.is_none().then(|| "The choices of this problem have only one order.".into()),
            saving.map(|times| format!("Without merging, the search visits {times} the nodes.")),
            merged.is_none().then(|| "The states of this problem cannot be merged.".into()),
        ];
        let lessons: Vec<String> = lessons.into_iter().flatten().collect();
        if lessons.is_empty() { Ok(()) } else { writeln!(f, "\n{}", lessons.join("\n")) }
    }
}
