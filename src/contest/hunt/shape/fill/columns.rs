//! Values that go together across the rows of a repeat: in order, distinct, with a total, or as edges.

use super::{Filler, Position, get, set};
use crate::contest::hunt::sample::{Pattern, graph_ends, one_in};
use crate::contest::hunt::shape::rules::{Graph, Operand, Property, Rule, is_chained};
use crate::contest::hunt::shape::{Node, SlotId, Tree};
use crate::families::inputs::domain::{self, Edges, GraphKind, Sequence, Span};
use rustc_hash::FxHashSet;

impl Filler<'_> {
    /// Draws and arranges the values that one slot has in all the rows, if they must go together.
    pub(super) fn column(&mut self, slot: SlotId, rows: &mut [Tree], share: u64) -> Option<()> {
        let rules = self.rules[slot].clone();
        let graph = rules.iter().find_map(Rule::graph);
        if let Some(graph) = graph.filter(|graph| graph.from == slot && !is_chained(&rules, slot)) {
            return self.graph(graph, rows);
        }
        // Bounds by the row's own values are for later.
        let is_local = |rule: &Rule| match *rule {
            Rule::AtMost(_, other, _) | Rule::AtLeast(_, other, _) => match other {
                Operand::Slot(other) => {
                    rows[0].iter().any(|node| matches!(node, Node::Value(own, _) if *own == other))
                }
                other => other == Operand::Row,
            },
            rule => matches!(rule, Rule::Among(..)),
        };
        let has_blanks = rows.iter().any(|row| get(row, slot).is_none());
        if has_blanks
            && (rules.iter().any(is_local) || self.shape.is_length(slot))
            && !rules.contains(&Rule::Distinct(slot, 1))
        {
            return Some(());
        }
        let outer: Vec<_> = rules.iter().copied().filter(|rule| !is_local(rule)).collect();
        self.rules[slot] = outer;
        let bounds = self.bounds(slot, Position::default());
        self.rules[slot].clone_from(&rules);
        let (bounds, own) = (bounds?, &self.shape.slots[slot]);
        let is_new = rows.iter().all(|row| get(row, slot).is_none());
        let mut drawn = |row: &Tree| {
            get(row, slot).map_or_else(|| self.draw(slot, bounds, share), |old| bounds.clamp(old))
        };
        let mut values: Vec<i64> = rows.iter().map(&mut drawn).collect();

        // Symbols are arranged by their places in the list.
        let to_rank =
            |value: &mut i64| *value = own.symbols.partition_point(|symbol| symbol < value) as i64;
        let span = if own.kind.is_symbol() {
            values.iter_mut().for_each(to_rank);
            Span { low: 0, high: own.symbols.len() as i64 - 1 }
        } else {
            Span { low: bounds.clamp(own.span.low), high: bounds.clamp(own.span.high) }
        };
        let is_distinct = rules.contains(&Rule::Distinct(slot, 1));
        let rule = if is_distinct { domain::Rule::Distinct } else { domain::Rule::Free };
        let sequence = Sequence { rows: 1, columns: values.len(), span, rule };
        if sequence.is_possible() {
            let pattern = if is_new { self.style.pattern(values.len()) } else { Pattern::None };
            pattern.impose(&sequence, &mut values, self.style.random);
        } else if values.iter().collect::<FxHashSet<_>>().len() < values.len() {
            return None;
        }
        if own.kind.is_symbol() {
            values
                .iter_mut()
                .for_each(|rank| *rank = own.symbols[(*rank as usize).min(own.symbols.len() - 1)]);
        }
        for rule in rules {
            match rule {
                Rule::AtMost(_, Operand::Previous(other), _) if other == slot => {
                    values.sort_unstable_by(|a, b| b.cmp(a))
                }
                Rule::AtLeast(_, Operand::Previous(other), _) if other == slot => {
                    values.sort_unstable()
                }
                Rule::Total(_, total) => {
                    self.add_up(&mut values, self.operand(total, Position::default())?, span)
                }
                _ => {}
            }
        }
        rows.iter_mut().zip(&values).for_each(|(row, &value)| set(row, slot, value));
        self.chain(slot, rows, &values, bounds)
    }

    /// Where each row starts after the last has ended, new rows end before the next one starts.
    fn chain(
        &mut self,
        slot: SlotId,
        rows: &mut [Tree],
        starts: &[i64],
        bounds: Span,
    ) -> Option<()> {
        if is_chained(&self.rules[slot], slot)
            && rows.iter().all(|row| get(row, slot + 1).is_none())
        {
            let mut ends = starts.to_vec();
            ends.extend((0..rows.len()).map(|_| self.draw(slot, bounds, 1)));
            ends.sort_unstable();
            for (row, ends) in rows.iter_mut().zip(ends.chunks(2)) {
                set(row, slot, ends[0]);
                set(row, slot + 1, ends[1]);
            }
        }
        Some(())
    }

    /// Scales the values to the total, and spreads what is left over.
    fn add_up(&mut self, values: &mut [i64], total: i64, span: Span) {
        let sum = |values: &[i64]| values.iter().copied().map(i128::from).sum::<i128>();
        let (before, total) = (sum(values), i128::from(total));
        let within = |value: i128| value.clamp(span.low.into(), span.high.into()) as i64;
        if before > total {
            values
                .iter_mut()
                .for_each(|value| *value = within(i128::from(*value) * total / before.max(1)));
        }
        let (mut missing, first) =
            (total - sum(values), self.style.random.below(values.len() as u64));
        for index in (0..values.len()).cycle().skip(first as usize).take(values.len()) {
            if missing != 0 {
                let value = within(i128::from(values[index]) + missing);
                missing -= i128::from(value - std::mem::replace(&mut values[index], value));
            }
        }
    }

    pub(super) fn graph_kind(&self, graph: Graph) -> GraphKind {
        let has = |property| self.rules[graph.from].contains(&Rule::Graph(graph, property));
        let rises = |plus| {
            self.rules[graph.from + 1].contains(&Rule::AtLeast(
                graph.from + 1,
                Operand::Slot(graph.from),
                plus,
            ))
        };
        let (ascending, acyclic) = (rises(0) || rises(1), has(Property::Acyclic));
        GraphKind {
            directed: !ascending && (acyclic || !has(Property::Simple)),
            connected: has(Property::Connected),
            acyclic: acyclic && !ascending,
            loops: !has(Property::NoLoops) && !acyclic && !rises(1),
            multi: !has(Property::NoRepeats) && !has(Property::Simple),
            ascending,
        }
    }

    /// Keeps the edges if they make such a graph, and otherwise draws them all anew.
    fn graph(&mut self, graph: Graph, rows: &mut [Tree]) -> Option<()> {
        let vertices = usize::try_from(self.latest[graph.vertices]).ok().filter(|&n| n > 0)?;
        // Vertices that cost no rows may be far too many to list.
        let vertices = vertices.min(2 * rows.len() + 100_000);
        let weights = Span { low: 0, high: 0 };
        let edges = Edges {
            first: graph.first,
            vertices,
            count: rows.len(),
            kind: self.graph_kind(graph),
            weights,
        };
        let end = |row: &Tree, slot| {
            get(row, slot)
                .map(|end| end - graph.first)
                .filter(|end| (0..vertices as i64).contains(end))
        };
        let old: Option<Vec<_>> = rows
            .iter()
            .map(|row| Some([end(row, graph.from)?, end(row, graph.from + 1)?, 0]))
            .collect();
        if old.is_some_and(|old| edges.admits(old.as_flattened())) {
            return Some(());
        }
        edges.is_possible().then_some(())?;
        let random = &mut *self.style.random;
        let shape = if one_in(8, random) { random.below(2) } else { random.word() };
        for (row, (from, to)) in rows.iter_mut().zip(graph_ends(&edges, shape, random)) {
            set(row, graph.from, graph.first + from as i64);
            set(row, graph.from + 1, graph.first + to as i64);
        }
        Some(())
    }
}
