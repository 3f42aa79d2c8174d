//! Reinelt's TSPLIB: lines of `KEYWORD : value`, and then sections of numbers. Nodes count from 1.

use super::distances::Distance;
use super::file::{Direction, File};
use crate::graph::{Edge, Graph};
use crate::search::Cost;
use crate::text::{InputError, Source};

/// A keyword, the rest of its line, and the lines of numbers that follow.
struct Entry<'a> {
    keyword: &'a str,
    value: &'a str,
    lines: Vec<&'a str>,
}

const KEYWORDS: &str = "NAME TYPE COMMENT DIMENSION CAPACITY EDGE_WEIGHT_TYPE EDGE_WEIGHT_FORMAT \
    EDGE_DATA_FORMAT NODE_COORD_TYPE DISPLAY_DATA_TYPE NODE_COORD_SECTION EDGE_DATA_SECTION \
    EDGE_WEIGHT_SECTION DISPLAY_DATA_SECTION";

fn keyword_and_value(line: &str) -> (&str, &str) {
    let end = line.find(|c: char| !c.is_ascii_alphabetic() && c != '_').unwrap_or(line.len());
    (&line[..end], line[end..].trim_start_matches([' ', '\t', ':']))
}

fn lines(source: &Source) -> impl Iterator<Item = &str> {
    let lines = source.text().lines().map(str::trim);
    lines.filter(|line| !line.is_empty() && !super::fields::is_comment(line))
}

pub(super) fn is_marked(source: &Source) -> bool {
    let is_dimension = |line: &str| {
        let (keyword, value) = keyword_and_value(line);
        keyword.eq_ignore_ascii_case("DIMENSION")
            && value.starts_with(|c: char| c.is_ascii_digit())
            && (line.contains(':') || source.text().contains("_SECTION"))
    };
    lines(source).take(30).any(is_dimension)
}

struct Entries<'a> {
    file: &'a File<'a>,
    entries: Vec<Entry<'a>>,
}

impl<'a> Entries<'a> {
    fn read(file: &'a File<'a>) -> Result<Self, InputError> {
        let mut entries = Vec::<Entry>::new();
        for line in lines(file.source) {
            let is_section = |entry: &&mut Entry| !entry.lines.is_empty();
            match (keyword_and_value(line), entries.last_mut().filter(is_section)) {
                (("", _), Some(section)) => section.lines.push(line),
                (("", _), None) => {
                    return Err(file.error_at(
                        line,
                        "expected a keyword of TSPLIB, such as NODE_COORD_SECTION",
                    ));
                }
                ((keyword, _), _) if keyword.eq_ignore_ascii_case("EOF") => break,
                ((keyword, value), _) => {
                    let upper = keyword.to_ascii_uppercase();
                    if upper != "COMMENT"
                        && entries.iter().any(|it| it.keyword.eq_ignore_ascii_case(keyword))
                    {
                        return Err(file.error_at(keyword, format!("a second {upper}")));
                    }
                    let is_section = upper.ends_with("_SECTION") || upper == "FIXED_EDGES";
                    entries.push(Entry {
                        keyword,
                        value,
                        lines: Vec::from_iter(is_section.then_some(value)),
                    });
                }
            }
        }
        Ok(Self { file, entries })
    }

    fn get(&self, keyword: &str) -> Option<&Entry<'a>> {
        self.entries.iter().find(|entry| entry.keyword.eq_ignore_ascii_case(keyword))
    }

    fn need(&self, keyword: &str) -> Result<&Entry<'a>, InputError> {
        self.get(keyword)
            .ok_or_else(|| self.file.error(format!("this TSPLIB file lacks its {keyword}")))
    }

    /// Which of the `known` words the value of `keyword` starts with.
    fn choice(&self, keyword: &str, known: &'static str) -> Result<&'static str, InputError> {
        let value = self.need(keyword)?.value;
        let word = value.split_whitespace().next().unwrap_or(value);
        known.split(' ').find(|known| known.eq_ignore_ascii_case(word)).ok_or_else(|| {
            self.file.error_at(
                value,
                format!("of TSPLIB's {keyword}, wantam reads {}", known.replace(' ', ", ")),
            )
        })
    }

    fn words(&self, section: &str) -> Result<Vec<&'a str>, InputError> {
        Ok(self.need(section)?.lines.iter().flat_map(|line| line.split_whitespace()).collect())
    }

    fn node(&self, word: &str, nodes: usize) -> Result<u32, InputError> {
        let number = word.parse().ok().filter(|number| (1..=nodes as u32).contains(number));
        Ok(number.ok_or_else(|| {
            self.file.error_at(word, format!("expected a node from 1 to {nodes}"))
        })? - 1)
    }

    /// A list of edges ends with -1. So does each list of neighbours, and then the list of those.
    fn links(&self, nodes: usize) -> Result<Vec<Edge>, InputError> {
        let are_pairs = self.choice("EDGE_DATA_FORMAT", "EDGE_LIST ADJ_LIST")? == "EDGE_LIST";
        let words = self.words("EDGE_DATA_SECTION")?;
        let (mut links, mut first, mut rest) = (Vec::new(), None, words.iter());
        while let Some(&word) = rest.next() {
            match (first, word) {
                (None, "-1") => {
                    let stray = rest.find(|&&word| word != "-1");
                    return stray.map_or(Ok(links), |it| {
                        Err(self.file.error_at(it, "the edges ended at -1"))
                    });
                }
                (None, _) => first = Some(self.node(word, nodes)?),
                (Some(_), "-1") if !are_pairs => first = None,
                (Some(from), _) if from == self.node(word, nodes)? => {
                    return Err(self
                        .file
                        .error_at(word, format!("{word} {}", self.file.wording.looped)));
                }
                (Some(from), _) => {
                    links.push([from, self.node(word, nodes)?]);
                    first = first.filter(|_| !are_pairs);
                }
            }
        }
        Err(self.file.error_at_end("expected -1 after the last edge"))
    }

    fn points(&self, nodes: usize, distance: Distance) -> Result<Vec<[f64; 3]>, InputError> {
        let (section, mut points) = (self.need("NODE_COORD_SECTION")?, vec![None; nodes]);
        for line in section.lines.iter().filter(|line| !line.is_empty()) {
            let words = Vec::from_iter(line.split_whitespace());
            if words.len() != 1 + distance.dimensions {
                let cause = format!("expected a node and its {} coordinates", distance.dimensions);
                return Err(self.file.error_at(line, cause));
            }
            let mut point = [0.0; 3];
            for (word, coordinate) in words[1..].iter().zip(&mut point) {
                let number = word.parse().ok().filter(|number: &f64| number.abs() < 1e14);
                *coordinate = number.ok_or_else(|| {
                    self.file.error_at(word, "expected a number below 1e14, such as 12.5")
                })?;
            }
            if points[self.node(words[0], nodes)? as usize].replace(point).is_some() {
                return Err(self.file.error_at(line, format!("node {} is given twice", words[0])));
            }
        }
        let lacking = |node| {
            self.file
                .error_at(section.keyword, format!("node {node} of {nodes} has no coordinates"))
        };
        points
            .into_iter()
            .zip(1..)
            .map(|(point, node)| point.ok_or_else(|| lacking(node)))
            .collect()
    }

    fn written_costs(&self, graph: &Graph) -> Result<Vec<Cost>, InputError> {
        let layouts = "FULL_MATRIX UPPER_ROW LOWER_ROW UPPER_DIAG_ROW LOWER_DIAG_ROW UPPER_COL LOWER_COL \
                       UPPER_DIAG_COL LOWER_DIAG_COL";
        let (layout, nodes) = (self.choice("EDGE_WEIGHT_FORMAT", layouts)?, graph.len());
        let (words, diagonal) =
            (self.words("EDGE_WEIGHT_SECTION")?, usize::from(layout.contains("DIAG")));
        let triangle =
            |side: usize| side as u64 * (side + 2 * diagonal).saturating_sub(1) as u64 / 2;
        let is_full = layout == "FULL_MATRIX";
        let expected = if is_full { (nodes as u64).pow(2) } else { triangle(nodes) };
        if words.len() as u64 != expected {
            let cause =
                format!("{layout} has {expected} numbers for {nodes} nodes, not {}", words.len());
            return Err(self.file.error_at(self.need("EDGE_WEIGHT_SECTION")?.keyword, cause));
        }
        // One triangle by columns is the other by rows.
        let is_upper = layout.starts_with("UPPER") == layout.ends_with("ROW");
        let word = |a: usize, b: usize| match (a.min(b), a.max(b)) {
            _ if is_full => words[a * nodes + b],
            (low, high) if is_upper => {
                words[(expected - triangle(nodes - low)) as usize + high - low + diagonal - 1]
            }
            (low, high) => words[triangle(high) as usize + low],
        };
        let read = |word: &str| {
            word.parse::<Cost>().map_err(|fault| self.file.error_at(word, fault.cause()))
        };
        let cost = |link: Edge| {
            let [a, b] = link.map(|end| end as usize);
            let (there, back) = (word(a, b), word(b, a));
            if !graph.is_directed() && there != back && read(there)? != read(back)? {
                let cause = format!(
                    "from {} to {} costs {there}, but {back} back: the TYPE of such a matrix is ATSP",
                    a + 1,
                    b + 1
                );
                return Err(self.file.error_at(back, cause));
            }
            read(there)
        };
        graph.links().map(cost).collect()
    }
}

pub(super) fn read(file: &File) -> Result<Graph, InputError> {
    let entries = Entries::read(file)?;
    let kind =
        if entries.get("TYPE").is_some() { entries.choice("TYPE", "TSP ATSP HCP")? } else { "TSP" };
    let is_known =
        |entry: &&Entry| KEYWORDS.split(' ').any(|it| it.eq_ignore_ascii_case(entry.keyword));
    if let Some(Entry { keyword, .. }) = entries.entries.iter().find(|entry| !is_known(entry)) {
        return Err(file.error_at(keyword, format!("wantam reads no {keyword} in a TSPLIB file")));
    }
    if kind == "ATSP" && file.direction == Direction::Never {
        return Err(file.error_at(
            entries.need("TYPE")?.value,
            "this is a directed graph, which only paths and cycles take",
        ));
    }
    let dimension = entries.need("DIMENSION")?.value;
    let nodes: usize =
        dimension.parse().map_err(|_| file.error_at(dimension, "expected the number of nodes"))?;
    let is_listed = kind == "HCP" || entries.get("EDGE_DATA_SECTION").is_some();
    let pairs = if is_listed { 0 } else { nodes.saturating_mul(nodes.saturating_sub(1)) / 2 };
    file.wording.check_size(nodes, pairs).map_err(|cause| file.error_at(dimension, cause))?;
    let graph = match is_listed {
        true => file.graph(nodes, entries.links(nodes)?.iter().copied(), kind == "ATSP"),
        false => {
            // A file too short for its DIMENSION is found out before the graph is made.
            if file.text().len() < 4 * nodes {
                return Err(
                    file.error_at(dimension, format!("the file is too short for {nodes} nodes"))
                );
            }
            let graph = Graph::complete(nodes);
            if kind == "ATSP" { graph.both_ways() } else { graph }
        }
    };
    let graph = graph.numbered_from_one();
    if kind == "HCP" {
        return Ok(graph);
    }
    let rules = "EXPLICIT EUC_2D EUC_3D CEIL_2D MAN_2D MAN_3D MAX_2D MAX_3D GEO ATT";
    let costs = match Distance::named(entries.choice("EDGE_WEIGHT_TYPE", rules)?) {
        Some(distance) => {
            let points = entries.points(nodes, distance)?;
            graph
                .links()
                .map(|ends| distance.between(ends.map(|end| points[end as usize])).into())
                .collect()
        }
        None => entries.written_costs(&graph)?,
    };
    Ok(graph.priced(Ok(costs)))
}
