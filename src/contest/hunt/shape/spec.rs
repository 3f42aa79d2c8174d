//! A shape as the text of a spec, for the user to correct.

use super::rules::{Graph, Operand, Property, Rule, is_chained};
use super::{Count, Formula, Kind, Part, Repeat, Shape, SlotId, first_slot, own_slots};

impl Shape {
    pub fn spec(&self) -> String {
        self.block(&self.parts).into_iter().map(|line| line + "\n").collect()
    }

    fn name(&self, slot: SlotId) -> String {
        let class = |slot: SlotId| match self.slots[slot].kind {
            Kind::Implied => "",
            kind if kind.is_symbol() => "stw",
            _ if self.is_length(slot) => "nmkq",
            _ => "abcdefghxyz",
        };
        let (letters, rank) =
            (class(slot), (0..slot).filter(|&other| class(other) == class(slot)).count());
        letters.get(rank..=rank).map_or_else(|| format!("v{slot}"), Into::into)
    }

    fn number(&self, slot: SlotId, value: i64) -> String {
        let Kind::Number { decimals, .. } = self.slots[slot].kind else { return value.to_string() };
        let mut text = String::new();
        self.write_value(Kind::Number { decimals, shown: 0, width: 0 }, value, &mut text);
        text
    }

    fn range(&self, slot: SlotId) -> String {
        let span = self.slots[slot].span;
        let (mut lows, mut highs) = (Vec::new(), Vec::new());
        let (mut low, mut high) = (Some(span.low), Some(span.high));
        for &rule in &self.rules {
            let (is_high, operand, plus) = match rule {
                Rule::AtMost(own, operand, plus)
                    if own == slot
                        && !self.rules.contains(&Rule::AtMost(own, operand, plus - 1)) =>
                {
                    (true, operand, plus)
                }
                Rule::AtLeast(own, operand, plus)
                    if own == slot
                        && !self.rules.contains(&Rule::AtLeast(own, operand, plus + 1)) =>
                {
                    (false, operand, plus)
                }
                Rule::Graph(graph, Property::EndsAreVertices) if graph.has_end(slot) => {
                    (true, Operand::Slot(graph.vertices), graph.first - 1)
                }
                Rule::Graph(graph, Property::Connected)
                    if graph.edges == Some(slot) && graph.vertices < slot =>
                {
                    (false, Operand::Slot(graph.vertices), -1)
                }
                _ => continue,
            };
            let name = match operand {
                Operand::Slot(other) => {
                    let theirs = self.slots[other].span;
                    // A constant that the other value's own range implies is left out.
                    if is_high {
                        high.take_if(|high| *high >= theirs.high + plus)
                    } else {
                        low.take_if(|low| *low <= theirs.low + plus)
                    };
                    self.name(other)
                }
                Operand::Negated(other) => {
                    low.take_if(|low| *low <= -self.slots[other].span.high);
                    format!("-{}", self.name(other))
                }
                Operand::Previous(other) if other != slot => format!(
                    "previous({}, {})",
                    self.name(other),
                    self.number(slot, if is_high { span.high } else { span.low } - plus)
                ),
                _ => continue,
            };
            let term = if plus == 0 {
                name
            } else {
                format!(
                    "{name}{}{}",
                    if plus > 0 { '+' } else { '-' },
                    self.number(slot, plus.abs())
                )
            };
            let terms = if is_high { &mut highs } else { &mut lows };
            if !terms.contains(&term) {
                terms.push(term);
            }
        }
        let end = |function: &str, constant: Option<i64>, mut terms: Vec<String>| {
            terms.extend(constant.map(|value| self.number(slot, value)));
            terms
                .into_iter()
                .reduce(|all, term| format!("{function}({all}, {term})"))
                .unwrap_or_default()
        };
        format!("{}..{}", end("max", low, lows), end("min", high, highs))
    }

    fn count(&self, Count { slot, formula }: Count) -> String {
        let n =
            if self.slots[slot].kind == Kind::Implied { self.range(slot) } else { self.name(slot) };
        match formula {
            Formula::Linear { times, plus } => {
                let times = if times == 1 { String::new() } else { format!("{times}*") };
                if plus == 0 { format!("{times}{n}") } else { format!("{times}{n}{plus:+}") }
            }
            Formula::Times(other) => format!("{n}*{}", self.name(other)),
            Formula::Pairs => format!("{n}*({n}-1)/2"),
            Formula::Subsets => format!("2^{n}"),
            Formula::Rising { plus: 0 } => "i".into(),
            Formula::Rising { plus } => format!("i{plus:+}"),
            Formula::Falling { plus: 0 } => format!("{n}-i"),
            Formula::Falling { plus } => format!("{n}-i{plus:+}"),
        }
    }

    /// A value, or with `lengths` such as `[n]` an array of them.
    fn value(&self, slot: SlotId, lengths: &str) -> String {
        let (own, name) = (&self.slots[slot], self.name(slot));
        let mut item = match own.kind {
            Kind::Letter { .. } => {
                format!("{name}{lengths} of {}", quoted(&alphabet(&own.symbols)))
            }
            Kind::Word if own.symbols.len() > 40 => format!("{name}{lengths}[1..10] of \"a-z\""),
            Kind::Word => {
                let words: Vec<_> =
                    own.symbols.iter().map(|&word| quoted(&self.words[word as usize])).collect();
                format!("{name}{lengths} of [{}]", words.join(", "))
            }
            Kind::Number { decimals: decimals @ 1.., .. } => {
                format!("{name}{lengths} in {} decimals {decimals}", self.range(slot))
            }
            Kind::Number { width: width @ 2.., .. } => {
                format!("{name}{lengths} in {} digits {width}", self.range(slot))
            }
            _ => format!("{name}{lengths} in {}", self.range(slot)),
        };
        let (has, before) = (|rule| self.rules.contains(&rule), Operand::Previous(slot));
        let options = [
            (Rule::AtLeast(slot, before, 1), " increasing"),
            (Rule::AtMost(slot, before, -1), " decreasing"),
            (Rule::AtLeast(slot, before, 0), " sorted"),
            (Rule::AtMost(slot, before, 0), " descending"),
            (Rule::Distinct(slot, 1), " distinct"),
        ];
        item += options.into_iter().find(|&(rule, _)| has(rule)).map_or("", |(_, option)| option);
        item
    }

    /// The items of a line.
    fn items(&self, parts: &[Part]) -> String {
        let (mut text, mut joint) = (String::new(), "");
        for part in parts {
            let item = match part {
                Part::Text(space) if space == " " => {
                    joint = ", ";
                    continue;
                }
                Part::Value(slot) if self.slots[*slot].kind == Kind::Implied => continue,
                Part::Arms(..) => continue,
                Part::Text(fixed) => quoted(fixed.trim_end()),
                Part::Value(slot) => self.value(*slot, ""),
                Part::Repeat(Repeat { count, body, is_spaced }) => match body[..] {
                    [Part::Value(slot)] => {
                        let is_letter = matches!(self.slots[slot].kind, Kind::Letter { .. });
                        self.value(slot, &format!("[{}]", self.count(*count)))
                            + if is_letter && *is_spaced { " spaced" } else { "" }
                    }
                    _ => format!("(repeat {}: {})", self.count(*count), self.items(body)),
                },
            };
            text = text + joint + &item;
            joint = " & ";
        }
        text
    }

    /// A graph that takes whole lines, if these rows are one and no more.
    fn graph(&self, repeat: &Repeat) -> Option<String> {
        let slots: Vec<_> = own_slots(&repeat.body).collect();
        let graph = self
            .rules
            .iter()
            .filter_map(Rule::graph)
            .find(|graph| slots.first() == Some(&graph.from))?;
        let is_plain = slots.len() <= 3
            && repeat.body.len() == 2 * slots.len()
            && slots.iter().all(|&slot| self.slots[slot].kind == Kind::INTEGER);
        let has = |property| self.rules.contains(&Rule::Graph(graph, property));
        let Graph { vertices, first, from, .. } = graph;
        let mut text = format!(
            "graph on {first}..{}{} with {} edges",
            self.name(vertices),
            if first == 0 { "-1" } else { "" },
            self.count(repeat.count)
        );
        let is_ascending = self.rules.contains(&Rule::AtLeast(from + 1, Operand::Slot(from), 0));
        let is_acyclic = has(Property::Acyclic) && !is_ascending;
        let options = [
            (has(Property::Connected), " connected"),
            (is_ascending, " ascending"),
            (is_acyclic, " directed acyclic"),
            (
                !is_ascending && !is_acyclic && has(Property::NoRepeats) && !has(Property::Simple),
                " directed",
            ),
            (!has(Property::NoLoops) && !is_acyclic, " loops"),
            (!has(Property::NoRepeats), " multi"),
        ];
        text.extend(options.into_iter().filter(|(holds, _)| *holds).map(|(_, option)| option));
        text.extend(slots.get(2).map(|&weight| format!(" weights {}", self.range(weight))));
        (is_plain && !is_chained(&self.rules, from)).then_some(text)
    }

    fn conditions(&self, parts: &[Part]) -> Vec<String> {
        let slots: Vec<_> =
            own_slots(parts).filter(|&slot| self.slots[slot].kind != Kind::Implied).collect();
        let condition = |rule: &Rule| match *rule {
            Rule::Distinct(slot, 2)
                if ![slot, slot + 1]
                    .iter()
                    .any(|&one| self.rules.contains(&Rule::Distinct(one, 1))) =>
            {
                Some(format!("where distinct({}, {})", self.name(slot), self.name(slot + 1)))
            }
            Rule::Total(slot, Operand::Slot(total)) => {
                Some(format!("where sum({}) == {}", self.name(slot), self.name(total)))
            }
            Rule::Total(slot, Operand::Constant(total)) => {
                Some(format!("where sum({}) == {}", self.name(slot), self.number(slot, total)))
            }
            _ => None,
        };
        self.rules
            .iter()
            .filter(|rule| slots.contains(&rule.slot()))
            .filter_map(condition)
            .collect()
    }

    fn block(&self, parts: &[Part]) -> Vec<String> {
        let (mut lines, mut start) = (Vec::new(), 0);
        let indented = |lines: Vec<String>| lines.into_iter().map(|line| format!("    {line}"));
        for (index, part) in parts.iter().enumerate() {
            let line = &parts[start..index];
            match part {
                Part::Text(end) if end == "\n" => {
                    if let [_, Part::Arms(_, arms)] = line {
                        let arm = |(word, parts): &(i64, Vec<Part>)| {
                            quoted(&self.words[*word as usize]) + &self.items(parts)
                        };
                        lines.push("one of:".into());
                        lines.extend(indented(arms.iter().map(arm).collect()));
                    } else {
                        lines.push(
                            Some(self.items(line))
                                .filter(|items| !items.is_empty())
                                .unwrap_or("\"\"".into()),
                        );
                    }
                    for slot in own_slots(line).filter(|&slot| {
                        slot > 0 && self.rules.contains(&Rule::Differs(slot, slot - 1))
                    }) {
                        let is_implied = |rule: &Rule| matches!(*rule, Rule::AtLeast(own, Operand::Slot(other), 1) | Rule::AtMost(own, Operand::Slot(other), -1) if (own, other) == (slot, slot - 1));
                        if !self.rules.iter().any(is_implied)
                            && self.slots[slot].kind != Kind::Implied
                        {
                            lines.push(format!(
                                "where {} != {}",
                                self.name(slot - 1),
                                self.name(slot)
                            ));
                        }
                    }
                    for part in line {
                        if let Part::Repeat(repeat) = part {
                            lines.extend(self.conditions(&repeat.body));
                        }
                    }
                }
                Part::Text(mark) if mark.ends_with('\n') => lines.push(quoted(mark.trim_end())),
                Part::Repeat(Repeat { count, body, .. })
                    if [Rule::Symmetric(first_slot(body)), Rule::Diagonal(first_slot(body), 0)]
                        .iter()
                        .all(|rule| self.rules.contains(rule)) =>
                {
                    lines.push(
                        self.value(first_slot(body), &format!("[{0}][{0}]", self.count(*count)))
                            + " symmetric",
                    );
                }
                Part::Repeat(repeat) if has_lines(&repeat.body) => match self.graph(repeat) {
                    Some(graph) => lines.push(graph),
                    None => {
                        let index = if is_triangle(&repeat.body) { "i in 1.." } else { "" };
                        lines.push(format!("repeat {index}{}:", self.count(repeat.count)));
                        lines.extend(
                            indented(self.block(&repeat.body)).chain(self.conditions(&repeat.body)),
                        );
                    }
                },
                _ => continue,
            }
            start = index + 1;
        }
        lines
    }
}

fn has_lines(parts: &[Part]) -> bool {
    parts.iter().any(|part| match part {
        Part::Text(text) => text.ends_with('\n'),
        Part::Repeat(repeat) => has_lines(&repeat.body),
        _ => false,
    })
}

fn is_triangle(row: &[Part]) -> bool {
    row.iter().any(|part| {
        matches!(part, Part::Repeat(Repeat { count, .. })
            if matches!(count.formula, Formula::Rising { .. } | Formula::Falling { .. }))
    })
}

fn quoted(text: &str) -> String {
    if text.contains('"') { format!("'{text}'") } else { format!("\"{text}\"") }
}

/// With runs of letters or digits as ranges, and a dash last.
fn alphabet(codes: &[i64]) -> String {
    let letters: Vec<char> = codes
        .iter()
        .filter_map(|&code| char::from_u32(code as u32))
        .filter(|&c| c != '-')
        .collect();
    let is_next = |a: &char, b: &char| {
        a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric() && *a as u32 + 1 == *b as u32
    };
    let run = |run: &[char]| match run {
        [first, _, _, .., last] => format!("{first}-{last}"),
        _ => run.iter().collect(),
    };
    letters.chunk_by(is_next).map(run).collect::<String>()
        + if codes.contains(&i64::from(b'-')) { "-" } else { "" }
}
