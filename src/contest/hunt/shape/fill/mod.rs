//! Making a tree fit its shape: each repeat gets the rows that its count calls for, missing values
//! are drawn, and rules are imposed. What fits already is left alone.

mod columns;

use rustc_hash::FxHashSet;
use std::hash::BuildHasher;

use super::rules::{Graph, Operand, Property, Rule};
use super::style::Style;
use super::{
    Kind, LARGEST, Node, Part, Repeat, Shape, SlotId, Tree, column, first_slot, own_slots,
};
use crate::contest::hunt::sample::pick;
use crate::families::inputs::domain::Span;
use crate::search::Random;

/// The most values and rows of one input.
const MAX_NODES: u64 = 3_000_000;
const ANYTHING: Span = Span { low: -LARGEST, high: LARGEST };

pub(super) struct Filler<'a> {
    shape: &'a Shape,
    /// For each slot, the rules that bear on it.
    rules: Vec<Vec<Rule>>,
    pub style: Style<'a>,
    /// Where a repeat loses or gains rows; past its end means at its end.
    pub place: usize,
    /// Whether new rows are copies of old ones.
    pub copies: bool,
    latest: Vec<i64>,
    /// For the slots that names are taken from, the values so far.
    names: Vec<Vec<i64>>,
    room: u64,
}

/// Where a block stands.
#[derive(Clone, Copy, Default)]
struct Position<'t> {
    row: usize,
    previous: &'t [Node],
    /// The product of the numbers of rows around it; 0 outside all.
    share: u64,
}

fn get(row: &[Node], slot: SlotId) -> Option<i64> {
    row.iter().find_map(|node| {
        if let &Node::Value(own, value) = node
            && own == slot
        {
            value
        } else {
            None
        }
    })
}

fn set(row: &mut [Node], slot: SlotId, value: i64) {
    for node in row.iter_mut().filter(|node| matches!(node, Node::Value(own, _) if *own == slot)) {
        *node = Node::Value(slot, Some(value));
    }
}

fn blank(parts: &[Part]) -> Tree {
    let node = |part: &Part| match part {
        Part::Text(_) => None,
        Part::Value(slot) => Some(Node::Value(*slot, None)),
        Part::Repeat(repeat) => Some(Node::Rows(first_slot(&repeat.body), Vec::new())),
        Part::Arms(slot, _) => Some(Node::Rows(*slot, Vec::new())),
    };
    parts.iter().filter_map(node).collect()
}

impl Shape {
    /// Fits a tree the same way every time.
    pub(super) fn refit(&self, tree: Tree, rules: &[Rule]) -> Option<Tree> {
        Filler::new(self, rules, Style::plain(&mut Random::new(0))).fill(tree)
    }
}

impl<'a> Filler<'a> {
    pub fn new(shape: &'a Shape, rules: &[Rule], style: Style<'a>) -> Self {
        let slots = shape.slots.len();
        let mut by_slot = vec![Vec::new(); slots];
        for &rule in rules {
            by_slot[rule.slot()].push(rule);
            if let Rule::Graph(Graph { edges: Some(edges), .. }, _) = rule {
                by_slot[edges].push(rule);
            }
        }
        let (latest, names) = (vec![0; slots], vec![Vec::new(); slots]);
        Self {
            shape,
            rules: by_slot,
            style,
            place: usize::MAX,
            copies: false,
            latest,
            names,
            room: MAX_NODES,
        }
    }

    /// An empty tree is filled from nothing. `None` if the input would be too long, or cannot be.
    pub fn fill(mut self, mut tree: Tree) -> Option<Tree> {
        self.block(&self.shape.parts, &mut tree, Position::default())?;
        for rule in self.rules.concat() {
            match rule {
                Rule::Once(slot, letter) => self.place_once(&mut tree, slot, letter)?,
                Rule::Symmetric(slot) | Rule::Diagonal(slot, _) => {
                    let mut cells = column(&mut tree, slot);
                    let side = cells.len().isqrt();
                    for (row, column) in
                        (0..side).flat_map(|row| (0..=row).map(move |column| (row, column)))
                    {
                        *cells[row * side + column] = match rule {
                            Rule::Diagonal(_, value) if row == column => Some(value),
                            Rule::Diagonal(..) => continue,
                            _ => *cells[column * side + row],
                        };
                    }
                }
                _ => {}
            }
        }
        Some(tree)
    }

    fn place_once(&mut self, tree: &mut Tree, slot: SlotId, letter: i64) -> Option<()> {
        let is_free = |other: &i64| !self.rules[slot].contains(&Rule::Once(slot, *other));
        let free = self.shape.slots[slot].symbols.iter().copied().find(is_free);
        let mut cells = column(tree, slot);
        self.style.random.shuffle(&mut cells);
        cells.sort_by_key(|cell| (**cell != Some(letter), !cell.as_ref().is_some_and(is_free)));
        let (first, others) = cells.split_first_mut()?;
        **first = Some(letter);
        for cell in others.iter_mut().filter(|cell| ***cell == Some(letter)) {
            **cell = Some(free?);
        }
        Some(())
    }

    fn block(&mut self, parts: &[Part], tree: &mut Tree, at: Position) -> Option<()> {
        let parts_with_nodes = || parts.iter().filter(|part| !matches!(part, Part::Text(_)));
        let fits = |(part, node): (&Part, &Node)| match (part, node) {
            (Part::Value(slot), Node::Value(own, _)) => slot == own,
            (part, node) => !matches!(part, Part::Value(_)) && matches!(node, Node::Rows(..)),
        };
        if tree.len() != parts_with_nodes().count() || !parts_with_nodes().zip(&*tree).all(fits) {
            *tree = blank(parts);
        }
        self.room = self.room.checked_sub(tree.len() as u64 + 1)?;
        for (part, node) in parts_with_nodes().zip(tree) {
            match (part, node) {
                (_, Node::Value(slot, value)) => *value = Some(self.value(*slot, *value, at)?),
                (Part::Repeat(repeat), Node::Rows(_, rows)) => self.rows(repeat, rows, at)?,
                (Part::Arms(slot, arms), Node::Rows(_, rows)) => {
                    let (_, arm) = arms.iter().find(|(word, _)| *word == self.latest[*slot])?;
                    rows.resize(1, Tree::new());
                    self.block(arm, &mut rows[0], Position { previous: &[], ..at })?;
                }
                _ => return None,
            }
        }
        Some(())
    }

    fn operand(&self, operand: Operand, at: Position) -> Option<i64> {
        match operand {
            Operand::Slot(slot) => Some(self.latest[slot]),
            Operand::Negated(slot) => Some(-self.latest[slot]),
            Operand::Previous(slot) => get(at.previous, slot),
            Operand::Row => Some(at.row as i64),
            Operand::Constant(value) => Some(value),
        }
    }

    /// What the rules allow a value here.
    fn bounds(&self, slot: SlotId, at: Position) -> Option<Span> {
        let Span { mut low, mut high } = ANYTHING;
        for &rule in &self.rules[slot] {
            match rule {
                Rule::AtMost(_, other, plus) => {
                    high = self.operand(other, at).map_or(high, |other| high.min(other + plus))
                }
                Rule::AtLeast(_, other, plus) => {
                    low = self.operand(other, at).map_or(low, |other| low.max(other + plus))
                }
                Rule::Graph(graph, property)
                    if graph.edges == Some(slot) && graph.vertices < slot =>
                {
                    let vertices = self.latest[graph.vertices].clamp(0, 1 << 30);
                    match property {
                        Property::Connected => low = low.max(vertices - 1),
                        Property::NoRepeats => {
                            high =
                                high.min(self.graph_kind(graph).capacity(vertices as usize) as i64);
                        }
                        _ => {}
                    }
                }
                _ => {}
            }
        }
        Span::new(low, high)
    }

    /// The slot's range, as far as the bounds allow. Where the two clash, the bounds win.
    fn draw(&mut self, slot: SlotId, bounds: Span, share: u64) -> i64 {
        let own = &self.shape.slots[slot];
        let span = Span { low: bounds.clamp(own.span.low), high: bounds.clamp(own.span.high) };
        if self.shape.is_length(slot) {
            self.style.length(span, self.room / 4 / share.max(1), share == 0)
        } else {
            self.style.value(slot, own, span)
        }
    }

    fn value(&mut self, slot: SlotId, old: Option<i64>, at: Position) -> Option<i64> {
        let bounds = self.bounds(slot, at)?;
        let mut value =
            old.map_or_else(|| self.draw(slot, bounds, at.share), |old| bounds.clamp(old));
        for index in 0..self.rules[slot].len() {
            match self.rules[slot][index] {
                Rule::Among(_, source) if !self.names[source].contains(&value) => {
                    let names = Some(&self.names[source]).filter(|names| !names.is_empty())?;
                    value = *pick(names, self.style.random)?;
                }
                Rule::Differs(_, other) if value == self.latest[other] => {
                    let own = &self.shape.slots[slot];
                    let source = self.shape.rules.iter().find_map(|rule| match *rule {
                        Rule::Among(bound, source) if bound == slot => Some(&self.names[source]),
                        _ => None,
                    });
                    value = match source.unwrap_or(&own.symbols) {
                        symbols if own.kind.is_symbol() => {
                            *symbols.iter().find(|&&symbol| symbol != value)?
                        }
                        _ if value < bounds.high.min(own.span.high) => value + 1,
                        _ => value - 1,
                    };
                }
                _ => {}
            }
        }
        if self.shape.slots[slot].kind == Kind::Word && self.names[slot].len() < 1000 {
            self.names[slot].push(value);
        }
        self.latest[slot] = value;
        Some(value)
    }

    fn rows(&mut self, repeat: &Repeat, rows: &mut Vec<Tree>, at: Position) -> Option<()> {
        let wanted =
            repeat.count.rows(&self.latest, at.row).filter(|&rows| rows as u64 <= self.room / 2)?;
        let (had, place) = (rows.len(), self.place.min(rows.len()).min(wanted));
        if wanted < had {
            rows.drain(place..place + had - wanted);
        } else if wanted > had {
            let new = |index: usize| match had {
                1.. if self.copies => {
                    rows[(place + index + had - (wanted - had) % had) % had].clone()
                }
                _ => blank(&repeat.body),
            };
            let added: Vec<_> = (0..wanted - had).map(new).collect();
            rows.splice(place..place, added);
        }
        let share = at.share.max(1) * wanted as u64;
        let mut keys = Vec::new();
        for slot in own_slots(&repeat.body).filter(|_| wanted > 0) {
            self.column(slot, rows, share)?;
            keys.extend(self.rules[slot].iter().filter_map(|&rule| match rule {
                Rule::Distinct(_, nodes @ 2..) => Some((slot, nodes, FxHashSet::default())),
                _ => None,
            }));
        }
        for row in 0..wanted {
            let (done, rest) = rows.split_at_mut(row);
            let at = Position { row, previous: done.last().map_or(&[], Vec::as_slice), share };
            self.block(&repeat.body, &mut rest[0], at)?;
            for (slot, nodes, seen) in &mut keys {
                let start = rest[0]
                    .iter()
                    .position(|node| matches!(node, Node::Value(own, _) if own == slot))?;
                let key = start..(start + *nodes).min(rest[0].len());
                for attempt in 0.. {
                    if seen.insert(rustc_hash::FxBuildHasher.hash_one(&rest[0][key.clone()])) {
                        break;
                    }
                    (attempt < 30).then_some(())?;
                    self.style.spread(attempt);
                    rest[0][key.clone()].clone_from_slice(&blank(&repeat.body)[key.clone()]);
                    self.block(&repeat.body, &mut rest[0], at)?;
                }
            }
        }
        Some(())
    }
}
