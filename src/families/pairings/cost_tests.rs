//! `best` and counts by cost, beside plain enumeration.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use itertools::Itertools;
use num_bigint::BigUint;

use super::{FirstLine, Pairings};
use crate::families::{Answer, Describe, Family, Selection};
use crate::search::{Cost, Goal, Random, Run, Stop};
use crate::text::Source;

/// Each edge's cost, in hundredths.
type Edges = BTreeMap<(u32, u32), i64>;

/// Each pairing's text and cost.
fn enumerate(edges: &Edges, vertices: &[u32]) -> Vec<(Vec<String>, i64)> {
    let &[first, ref others @ ..] = vertices else { return vec![(vec![], 0)] };
    let mut pairings = Vec::new();
    for &other in others {
        let Some(cost) = edges.get(&(first, other)) else { continue };
        let rest = others.iter().copied().filter(|&vertex| vertex != other).collect_vec();
        for (pairs, total) in enumerate(edges, &rest) {
            pairings.push(([vec![format!("{first} {other}")], pairs].concat(), total + cost));
        }
    }
    pairings
}

fn read(text: &str) -> Pairings {
    Pairings::read(&Source::new("file", text), FirstLine::Data).unwrap()
}

fn best(pairings: &Pairings, goal: Goal) -> Result<Vec<(String, Cost)>, Stop> {
    let mut found = Vec::new();
    pairings.select(&Run::new(), &Selection::best(goal), &mut |answer: &dyn Answer| {
        found.push((answer.text().lines().nth(1).unwrap().into(), answer.cost().unwrap()));
        ControlFlow::Continue(())
    })?;
    Ok(found)
}

#[test]
fn costs_agree_with_plain_enumeration() {
    let mut random = Random::new(1);
    for case in 0..200 {
        let (vertices, percent) = (2 + 2 * (case % 5), 40 + random.below(61));
        let (spread, unit) = [(1, 100), (2, 100), (40, 25), (900, 1)][case as usize % 4];
        let mut edges = Edges::new();
        for (a, b) in (0..vertices).flat_map(|b| (0..b).map(move |a| (a, b))) {
            if random.below(100) < percent {
                edges.insert((a, b), (random.below(2 * spread + 1) as i64 - spread as i64) * unit);
            }
        }
        let lines = edges.iter().map(|((a, b), &cost)| format!("{b} {a} {}\n", Cost::new(cost, 2)));
        let people = (0..vertices).map(|vertex| format!("{vertex}\n"));
        let pairings = read(&lines.rev().chain(people).join(""));

        let all = enumerate(&edges, &(0..vertices).collect_vec());
        let cost_of: BTreeMap<String, Cost> =
            all.iter().map(|(pairs, cost)| (pairs.join(", "), Cost::new(*cost, 2))).collect();
        let rising = cost_of.values().copied().sorted().collect_vec();
        let rows = rising.iter().dedup_with_count();
        let rows = rows.map(|(count, cost)| (cost.to_string(), BigUint::from(count))).collect_vec();
        assert_eq!(pairings.count_by(&Run::new(), "cost").unwrap(), rows, "{edges:?}");
        let sizes = (!all.is_empty()).then(|| ((vertices / 2).to_string(), all.len().into()));
        assert_eq!(pairings.count_by(&Run::new(), "size").unwrap(), Vec::from_iter(sizes));

        let (wanted, falling) = (1 + random.below(6), rising.iter().rev().copied().collect_vec());
        for (goal, expected) in [(Goal::least(), rising), (Goal::most(), falling)] {
            let found = best(&pairings, goal.answers(wanted)).unwrap();
            assert!(found.iter().all_unique());
            assert!(found.iter().all(|(text, cost)| cost_of[text] == *cost));
            let costs = found.iter().map(|(_, cost)| *cost).collect_vec();
            assert_eq!(costs, expected[..expected.len().min(wanted as usize)], "{edges:?}");
        }
    }
}

#[test]
fn bad_costs_refuse_only_what_needs_them() {
    let (bad, run) = (read("a b 1\nc d 2\nb a 3"), Run::new());
    assert_eq!(bad.fingerprint().value(), read("a b\nc d").fingerprint().value());
    assert_eq!(bad.count(&run).unwrap(), 1u32.into());
    assert_eq!(bad.count_by(&run, "size").unwrap(), [("2".into(), 1u32.into())]);
    assert_eq!(bad.count_by(&run, "a").unwrap(), [("1".into(), 1u32.into())]);
    bad.export(&run, &mut Vec::new()).unwrap();
    for stop in [best(&bad, Goal::least()).unwrap_err(), bad.count_by(&run, "cost").unwrap_err()] {
        assert!(matches!(&stop, Stop::Refused(cause) if cause.starts_with("file:3:")), "{stop}");
    }
}
