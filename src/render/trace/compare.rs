//! One instance searched in three ways, to show what an order and a memo are worth.

use std::fmt;
use std::time::Duration;

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use crate::families::Solver;
use crate::search::estimate::{Method, Prober, Size, words};
use crate::search::{Figure, Move, Order, Run, Stop, Tour, Tree};

/// The nodes of each search, unless a limit is given.
pub(crate) const NODES: u64 = 250_000;
/// The time to estimate a search that passes the limit.
const PROBING: Duration = Duration::from_millis(400);

pub(crate) struct Comparison {
    /// Each search's name, and its size if the family has that search.
    pub searches: [(&'static str, Option<Size>); 3],
}

pub(crate) fn compare(family: &dyn Solver, run: &Run, limit: u64) -> Result<Comparison, Stop> {
    let merged = |order| {
        let keyed = family.tree(order).filter(|tree| tree.key().is_some());
        keyed.map(|mut tree| merged(&mut *tree, run, limit)).transpose()
    };
    // Where a search is too long, merging may still give its answers exactly.
    let unmerged = |order| -> Result<Option<Size>, Stop> {
        let Some(mut size) = plain(family, order, run, limit)? else { return Ok(None) };
        if size.answers.exact().is_none()
            && let Some(merged) = merged(order)?
            && (merged.answers.exact().is_some() || merged.answers.ln_value > size.answers.ln_value)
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
    Ok(Comparison { searches })
}

fn plain(family: &dyn Solver, order: Order, run: &Run, limit: u64) -> Result<Option<Size>, Stop> {
    let Some(mut tree) = family.tree(order) else { return Ok(None) };
    let mut tour = Tour::new(&mut *tree, run, limit);
    while tour.step()?.is_some() {}
    let (nodes, answers) = (Figure::exactly(tour.nodes), Figure::exactly(tour.answers));
    if !tour.is_unfinished() {
        return Ok(Some(Size { nodes, answers }));
    }
    (0..tour.depth()).for_each(|_| tree.ascend());
    let size = Prober::new(run, Method::Population, 0).probe(&mut *tree, PROBING)?;
    Ok(Some(Size {
        nodes: size.nodes.not_below(&nodes),
        answers: size.answers.not_below(&answers),
    }))
}

/// A node whose key is known counts as a node, and is not searched again.
fn merged(tree: &mut dyn Tree, run: &Run, limit: u64) -> Result<Size, Stop> {
    let mut known: FxHashMap<Vec<u64>, BigUint> = FxHashMap::default();
    let (mut claim, mut bytes) = (run.reserve(0)?, 0);
    // For each node on the path, its key if it is new, and the answers found at and below it.
    let mut path: Vec<(Option<Vec<u64>>, BigUint)> = Vec::new();
    let mut tour = Tour::new(tree, run, limit);
    while let Some(step) = tour.step()? {
        if let Move::Enter { is_answer, .. } = step {
            let key = tour.tree.key();
            if let Some(answers) = key.as_ref().and_then(|key| known.get(key)) {
                tour.prune();
                path.push((None, answers.clone()));
                continue;
            }
            bytes += 160 + 8 * key.as_ref().map_or(0, Vec::len) as u64;
            claim.resize(bytes)?;
            path.push((key, is_answer.into()));
        } else if let (Some((key, answers)), Some(parent)) = (path.pop(), path.last_mut()) {
            parent.1 += &answers;
            bytes += answers.bits() / 8;
            known.extend(key.map(|key| (key, answers)));
        }
    }
    let nodes = Figure::exactly(tour.nodes);
    let answers = Figure::exactly(path.into_iter().map(|(_, answers)| answers).sum::<BigUint>());
    Ok(match tour.is_unfinished() {
        true => Size { nodes: nodes.as_floor(), answers: answers.as_floor() },
        false => Size { nodes, answers },
    })
}

fn brief(figure: &Figure) -> String {
    match figure.exact() {
        None if figure.is_unseen() => figure.to_string(),
        None if figure.is_unbounded() => format!("at least {}", words::number(figure.ln_low)),
        None => format!("about {}", words::number(figure.ln_value)),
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
            format!("{} times", words::grouped(more / fewer))
        }
        _ if ln.exp() < 10.0 => format!("about {:.1} times", ln.exp()),
        _ => format!("about {} times", words::number(ln)),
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
