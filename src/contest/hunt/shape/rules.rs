//! What inputs may obey besides their layout and their ranges.
//!
//! A rule means what `fill` does to impose it, so an input obeys a rule just if filling leaves it
//! as it is.

use super::{Kind, Node, Part, Shape, SlotId, Tree, column, own_slots};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Rule {
    /// `slot <= other + plus`
    AtMost(SlotId, Operand, i64),
    /// `slot >= other + plus`
    AtLeast(SlotId, Operand, i64),
    Differs(SlotId, SlotId),
    /// No two rows are the same in this many nodes, from this slot's on.
    Distinct(SlotId, usize),
    /// The rows add up to this.
    Total(SlotId, Operand),
    /// The input has this letter exactly once.
    Once(SlotId, i64),
    /// Each value is one that this earlier slot has had.
    Among(SlotId, SlotId),
    /// The slot's values make a square that equals its transpose.
    Symmetric(SlotId),
    /// They make a square with this value on its diagonal.
    Diagonal(SlotId, i64),
    Graph(Graph, Property),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Operand {
    Slot(SlotId),
    /// Minus this slot's value.
    Negated(SlotId),
    /// This slot's value in the row before.
    Previous(SlotId),
    /// The row's number, from 0.
    Row,
    Constant(i64),
}

/// Rows that are edges. Their second ends are in the slot after `from`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Graph {
    pub from: SlotId,
    pub vertices: SlotId,
    /// The slot that counts the edges, if they have one of their own.
    pub edges: Option<SlotId>,
    /// What the first vertex is called.
    pub first: i64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Property {
    EndsAreVertices,
    NoLoops,
    /// No edge is there twice in one direction.
    NoRepeats,
    /// Nor in opposite directions.
    Simple,
    Connected,
    Acyclic,
}

impl Graph {
    /// Whether the slot has one end of each edge.
    pub fn has_end(self, slot: SlotId) -> bool {
        slot == self.from || slot == self.from + 1
    }
}

impl Rule {
    pub fn graph(&self) -> Option<Graph> {
        if let Self::Graph(graph, _) = *self { Some(graph) } else { None }
    }

    /// The slot that the rule binds.
    pub fn slot(self) -> SlotId {
        match self {
            Self::AtMost(slot, ..)
            | Self::AtLeast(slot, ..)
            | Self::Differs(slot, _)
            | Self::Distinct(slot, _)
            | Self::Total(slot, _)
            | Self::Once(slot, _)
            | Self::Symmetric(slot)
            | Self::Diagonal(slot, _)
            | Self::Among(slot, _) => slot,
            Self::Graph(graph, _) => graph.from,
        }
    }

    /// Whether breaking this rule may mean breaking the other too.
    pub fn is_like(self, other: Self) -> bool {
        match (self, other) {
            (Self::AtMost(slot, operand, plus), Self::AtMost(own, theirs, more)) => {
                (slot, operand) == (own, theirs) && plus <= more
            }
            (Self::AtLeast(slot, operand, plus), Self::AtLeast(own, theirs, less)) => {
                (slot, operand) == (own, theirs) && plus >= less
            }
            (Self::Graph(graph, Property::Simple), Self::Graph(own, Property::NoRepeats)) => {
                graph == own
            }
            _ => self == other,
        }
    }

    /// The slots whose values may break it.
    pub fn slots(self) -> Vec<SlotId> {
        match self {
            Self::AtMost(slot, Operand::Slot(other), _)
            | Self::AtLeast(slot, Operand::Slot(other), _)
            | Self::Differs(slot, other) => vec![slot, slot, other],
            Self::Distinct(slot, nodes) => (slot..slot + nodes).collect(),
            Self::Graph(graph, Property::Connected) => {
                vec![graph.from, graph.from + 1, graph.vertices]
            }
            Self::Graph(graph, _) => vec![graph.from, graph.from + 1],
            _ => vec![self.slot()],
        }
    }
}

/// Whether each row starts, in this slot, where the last has ended in the next slot, or later.
pub(super) fn is_chained(rules: &[Rule], slot: SlotId) -> bool {
    rules.contains(&Rule::AtLeast(slot, Operand::Previous(slot + 1), 0))
}

impl Shape {
    /// Every rule that the trees all obey. The ranges must be known.
    pub(super) fn guess_rules(&mut self, trees: &mut [Tree]) {
        let mut rules = Vec::new();
        self.suggest(&self.parts, &mut Vec::new(), None, &mut rules);
        for (slot, own) in self.slots.iter().enumerate() {
            if matches!(own.kind, Kind::Letter { .. }) && own.symbols.len() <= 8 {
                rules.extend(own.symbols.iter().map(|&letter| Rule::Once(slot, letter)));
            }
            let is_square = |part: &Part| matches!(part, Part::Repeat(rows) if matches!(&rows.body[..], [Part::Repeat(row), _] if row.count == rows.count && row.body == [Part::Value(slot)]));
            if self.parts.iter().any(is_square) {
                rules.push(Rule::Symmetric(slot));
                rules.extend(
                    column(&mut trees[0], slot)
                        .first()
                        .and_then(|corner| **corner)
                        .map(|corner| Rule::Diagonal(slot, corner)),
                );
            }
            let total = column(&mut trees[0], slot)
                .iter()
                .filter_map(|value| **value)
                .try_fold(0, i64::checked_add);
            let is_round = |total: &i64| {
                [1, 100].contains(&(total / own.kind.unit())) && total % own.kind.unit() == 0
            };
            let is_summed = rules.contains(&Rule::Distinct(slot, 1)) && !own.kind.is_symbol();
            rules.extend(
                total
                    .filter(is_round)
                    .filter(|_| is_summed)
                    .map(|total| Rule::Total(slot, Operand::Constant(total))),
            );
        }
        rules.retain(|&rule| trees.iter().all(|tree| self.obeys(tree, rule)));
        // One pair of slots makes one graph: that on the fewest vertices, numbered from 1 if it can be.
        let graphs: Vec<Graph> = rules.iter().filter_map(Rule::graph).collect();
        let is_best = |graph: &Graph| {
            let rivals = graphs.iter().filter(|rival| rival.from.abs_diff(graph.from) <= 1);
            let size = |rival: &&Graph| {
                (
                    rival.from,
                    rival.edges == Some(rival.vertices),
                    self.slots[rival.vertices].span.high,
                    -rival.first,
                )
            };
            rivals.min_by_key(size) == Some(graph)
        };
        rules.retain(|rule| rule.graph().as_ref().is_none_or(is_best));
        self.keep_rules(rules);
    }

    /// Pairs of which nothing is known but their range are no graph.
    pub(super) fn keep_rules(&mut self, rules: Vec<Rule>) {
        let is_bare = |graph| {
            !rules.iter().any(|rule| matches!(*rule, Rule::Graph(own, property) if own == graph && property != Property::EndsAreVertices))
        };
        self.rules = rules
            .iter()
            .copied()
            .filter(|rule| !matches!(*rule, Rule::Graph(graph, _) if is_bare(graph)))
            .collect();
    }

    /// `outer` has the slots that are in sight, and `counter` the one that counts these rows.
    fn suggest(
        &self,
        parts: &[Part],
        outer: &mut Vec<SlotId>,
        rows: Option<Option<SlotId>>,
        rules: &mut Vec<Rule>,
    ) {
        let (start, own) = (outer.len(), own_slots(parts).collect::<Vec<_>>());
        let kind = |slot: SlotId| self.slots[slot].kind;
        let is_number = |slot| matches!(kind(slot), Kind::Number { .. });
        let are_alike = |slot, other| {
            is_number(slot) && is_number(other) && kind(slot).unit() == kind(other).unit()
        };
        for part in parts {
            let slot = match part {
                Part::Text(_) => continue,
                Part::Repeat(repeat) => {
                    let is_plain = repeat.count == super::Count::of(repeat.count.slot);
                    self.suggest(
                        &repeat.body,
                        outer,
                        Some(is_plain.then_some(repeat.count.slot)),
                        rules,
                    );
                    continue;
                }
                Part::Arms(_, arms) => {
                    arms.iter().for_each(|(_, arm)| self.suggest(arm, outer, None, rules));
                    continue;
                }
                &Part::Value(slot) => slot,
            };
            let mut operands = Vec::new();
            for (place, &other) in outer.iter().enumerate() {
                if are_alike(slot, other) {
                    operands.push(Operand::Slot(other));
                    let is_mirrored =
                        self.slots[slot].span.low < 0 && self.slots[other].span.low > 0;
                    rules.extend(is_mirrored.then_some(Rule::AtLeast(
                        slot,
                        Operand::Negated(other),
                        0,
                    )));
                }
                if place >= start
                    && other + 1 == slot
                    && kind(slot) == kind(other)
                    && rows.is_some()
                {
                    rules.push(Rule::Differs(slot, other));
                }
            }
            let is_name = |other: &SlotId| kind(slot) == Kind::Word && kind(*other) == Kind::Word;
            rules.extend((0..slot).filter(is_name).take(1).map(|other| Rule::Among(slot, other)));
            if let Some(counter) = rows {
                let earlier = own
                    .iter()
                    .filter(|&&other| other >= slot && other <= slot + 1 && are_alike(slot, other));
                operands.extend(earlier.map(|&other| Operand::Previous(other)));
                rules.extend(
                    [0, 1]
                        .map(|plus| Rule::AtMost(slot, Operand::Row, plus))
                        .into_iter()
                        .filter(|_| kind(slot) == Kind::INTEGER),
                );
                let has_more = kind(slot) == Kind::Implied || own.contains(&(slot + 1));
                rules.extend((kind(slot) != Kind::Implied).then_some(Rule::Distinct(slot, 1)));
                rules.extend(has_more.then_some(Rule::Distinct(slot, 2)));
                for &other in outer[..start].iter().filter(|&&other| are_alike(slot, other)) {
                    rules.push(Rule::Total(slot, Operand::Slot(other)));
                    let is_pair = own.contains(&(slot + 1))
                        && [slot, slot + 1].map(kind) == [Kind::INTEGER; 2];
                    for first in
                        (0..=1).filter(|_| is_pair && self.slots[other].span.high < 1 << 16)
                    {
                        use Property::{
                            Acyclic, Connected, EndsAreVertices, NoLoops, NoRepeats, Simple,
                        };
                        let graph = Graph { from: slot, vertices: other, edges: counter, first };
                        let properties =
                            [EndsAreVertices, NoLoops, NoRepeats, Simple, Connected, Acyclic];
                        // Nothing could show that the edges of a tree may lead either way.
                        let properties = properties
                            .into_iter()
                            .filter(|&property| property != Acyclic || counter.is_some());
                        rules.extend(properties.map(|property| Rule::Graph(graph, property)));
                    }
                }
            }
            for operand in operands {
                rules.extend([0, -1].map(|plus| Rule::AtMost(slot, operand, plus)));
                // That all the rows are above some length is nearly always chance.
                let is_chance = matches!(operand, Operand::Slot(other) if self.slots[other].is_length && !own.contains(&other));
                rules.extend(
                    [0, 1]
                        .map(|plus| Rule::AtLeast(slot, operand, plus))
                        .into_iter()
                        .filter(|_| !is_chance),
                );
            }
            // A line of many numbers would give more rules than could be tried.
            if outer.len() < 10 {
                outer.push(slot);
            }
        }
        outer.truncate(start);
    }

    pub(super) fn obeys(&self, tree: &[Node], rule: Rule) -> bool {
        self.refit(tree.into(), &[rule]).is_some_and(|fitted| fitted == tree)
    }

    pub(super) fn rules_where(&self, is_kept: impl Fn(Rule) -> bool) -> Vec<Rule> {
        self.rules.iter().copied().filter(|&rule| is_kept(rule)).collect()
    }

    /// The other slots that bound `slot` from above.
    pub(super) fn ceilings(&self, slot: SlotId) -> Vec<SlotId> {
        let ceiling = |rule: &Rule| match *rule {
            Rule::AtMost(own, Operand::Slot(other), _) | Rule::Total(own, Operand::Slot(other))
                if own == slot =>
            {
                Some(other)
            }
            Rule::Graph(graph, Property::NoRepeats) if graph.edges == Some(slot) => {
                Some(graph.vertices)
            }
            Rule::Graph(graph, Property::EndsAreVertices) if graph.has_end(slot) => {
                Some(graph.vertices)
            }
            _ => None,
        };
        self.rules.iter().filter_map(ceiling).filter(|&other| other != slot).collect()
    }

    /// The first of those that is a length, as a number of vertices is for the end of an edge.
    pub(super) fn length_above(&self, slot: SlotId) -> Option<SlotId> {
        self.ceilings(slot).into_iter().find(|&other| self.is_length(other))
    }

    /// Whether the slot has numbers that are no lengths.
    pub(super) fn is_quantity(&self, slot: SlotId) -> bool {
        !self.is_length(slot) && !self.slots[slot].kind.is_symbol()
    }

    /// Whether the slot is within no repeat.
    pub(super) fn is_scalar(&self, slot: SlotId) -> bool {
        own_slots(&self.parts).any(|own| own == slot)
    }

    pub(super) fn is_length(&self, slot: SlotId) -> bool {
        let counts_vertices = |rule: &Rule| matches!(rule, Rule::Graph(graph, Property::Connected) if graph.vertices == slot);
        self.slots[slot].is_length || self.rules.iter().any(counts_vertices)
    }
}
