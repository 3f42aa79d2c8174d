//! Trees and graphs.

use super::items::Layout;
use super::tokens::Kind;
use super::types::Type;
use super::{Meaning, Name, Parsed, Parser};
use crate::families::inputs::domain::GraphKind;
use crate::families::inputs::spec::{Action, Draw, Notation, Shape, Slot, Step};

const GRAPH_OPTIONS: [&str; 9] = [
    "simple",
    "connected",
    "directed",
    "undirected",
    "acyclic",
    "loops",
    "multi",
    "ascending",
    "weights",
];

impl Parser<'_> {
    /// `tree on 1..n` or `graph on 1..n with m edges`, then options.
    pub(super) fn edges(&mut self, steps: &mut Vec<Step>) -> Parsed<Layout> {
        let start = self.take();
        self.expect("on")?;
        let vertices = self.bounds()?;
        let mut kind = GraphKind { connected: start.is("tree"), ..GraphKind::default() };
        let (mut count, mut weights, mut one_line) = (None, None, false);
        let mut views = Vec::new();
        if start.is("graph") {
            self.expect("with")?;
            count = Some(self.sum()?);
            self.expect("edges")?;
        }
        while self.peek().kind == Kind::Word && !self.peek().is("where") {
            if self.accept("on one line") {
                one_line = true;
                continue;
            }
            let word = self.take().text;
            match &*word.to_ascii_lowercase() {
                "simple" | "undirected" => {}
                "connected" => kind.connected = true,
                "directed" => kind.directed = true,
                "acyclic" => kind.acyclic = true,
                "loops" => kind.loops = true,
                "multi" => kind.multi = true,
                "ascending" => kind.ascending = true,
                "as" if views.is_empty() => views = self.edge_columns()?,
                "weights" => {
                    self.accept("in");
                    let bounds = self.bounds()?;
                    weights = Some(self.capped("weights", bounds));
                }
                _ => return Err(self.unknown(word, "an option of a graph", GRAPH_OPTIONS)),
            }
        }
        if kind.acyclic && (kind.loops || !kind.directed) {
            return Err(self.error_since(start, "acyclic is for directed graphs with no loops"));
        }
        if kind.ascending {
            (kind.directed, kind.acyclic) = (false, false);
        }
        if !views.is_empty() && !(2..=2 + usize::from(weights.is_some())).contains(&views.len()) {
            let cause = "name the two ends, as (u, v), and perhaps the weights, as (u, v, w)";
            return Err(self.error_since(start, cause));
        }
        let shape = Shape::Edges { vertices, count, kind, weights, one_line };
        let slot = self.slot("", true);
        let draw = Draw { views, ..self.draw(slot, shape, Notation::Digits(0)) };
        steps.push(self.step(self.since(start), Action::Draw(draw))?);
        Ok(if one_line { Layout::Anywhere } else { Layout::Alone })
    }

    /// `(u, v, w)`: an array for each column of the edges.
    fn edge_columns(&mut self) -> Parsed<Vec<Slot>> {
        self.expect("(")?;
        let mut columns = Vec::new();
        while columns.is_empty() || self.accept(",") {
            let text = self.new_name()?;
            let list = self.slot(text, true);
            self.names.push(Name { text, meaning: Meaning::List(list, Type::Integer) });
            columns.push(list);
        }
        self.expect(")").map(|()| columns)
    }
}
