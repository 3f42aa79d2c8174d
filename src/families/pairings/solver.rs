//! The verbs, and an answer's forms.

use std::borrow::Cow;
use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::blossom::{Matching, Obstacle};
use super::part::{Method, Part};
use super::plan::{self, Plan};
use super::tree::PairTree;
use super::walk::Walk;
use super::{Pair, Pairings, as_cover, sample};
use crate::cover::{self, Engine};
use crate::families::digits::push_decimal;
use crate::families::pace::Pace;
use crate::families::{Answer, Solver, Terms, Visit};
use crate::search::run::{self, Fingerprint, Shard};
use crate::search::{Order, Picture, Random, Run, Stop, Tree};

/// Walking past this many answers is quicker than counting a way past them.
const SHORT_SKIP: u32 = if cfg!(test) { 1 } else { 1 << 20 };

impl Pairings {
    /// A pairing, or `None` with the reason remarked.
    fn matching<'a>(&'a self, run: &'a Run) -> Result<Option<Matching<'a>>, Stop> {
        self.graph.remarks().iter().for_each(|remark| run.meter().remark(remark));
        let loner = self.graph.vertices().find(|&vertex| self.graph.neighbours(vertex).is_empty());
        let reason = match loner {
            Some(loner) => format!("{} is in no allowed pair", self.graph.name(loner)),
            None if self.graph.len() % 2 == 1 => {
                format!("{} people are an odd number", self.graph.len())
            }
            None => match Matching::find(&self.graph, run)? {
                Ok(matching) => return Ok(Some(matching)),
                Err(obstacle) => self.explain(obstacle),
            },
        };
        run.meter().remark(reason);
        Ok(None)
    }

    fn explain(&self, Obstacle { barrier, stranded }: Obstacle) -> String {
        let list = |mut vertices: Vec<u32>| {
            vertices.sort_unstable();
            let names: Vec<String> =
                vertices.iter().take(6).map(|&vertex| self.graph.name(vertex)).collect();
            let more = vertices.len() - names.len();
            names.join(", ") + &if more > 0 { format!(" and {more} more") } else { String::new() }
        };
        match barrier.len() {
            0 => format!("{} are an odd group with no friend outside it", list(stranded)),
            few => format!(
                "{} need {} partners from outside, and have only {}",
                list(stranded),
                few + 1,
                list(barrier)
            ),
        }
    }

    /// Visits `pairs`, put in order.
    fn offer(&self, pairs: &mut [Pair], visit: Visit) -> ControlFlow<()> {
        pairs.iter_mut().for_each(|pair| pair.sort_unstable());
        pairs.sort_unstable();
        visit(&Paired { family: self, pairs })
    }

    pub(super) fn picture(&self, chosen: &[Pair]) -> Picture {
        let edge = |[a, b]: Pair| (a as usize, b as usize);
        Picture::Graph {
            names: self.graph.vertices().map(|vertex| self.graph.name(vertex)).collect(),
            edges: self.graph.edges().map(edge).collect(),
            chosen: chosen.iter().copied().map(edge).collect(),
        }
    }
}

impl Solver for Pairings {
    fn count_answers(&self, run: &Run) -> Result<BigUint, Stop> {
        match (self.matching(run)?, self.engine) {
            (None, _) => Ok(BigUint::ZERO),
            (Some(_), Engine::Auto) => plan::count(&self.graph, run),
            (Some(_), engine) => cover::count(&as_cover(&self.graph), engine, run),
        }
    }

    fn count_shard(&self, run: &Run, shard: Shard) -> Result<run::Part, Stop> {
        match (self.matching(run)?, self.engine) {
            (None, _) => Ok(run::Part::new(BigUint::ZERO, "nothing")),
            (Some(_), Engine::Auto) => plan::count_shard(&self.graph, shard, run),
            (Some(_), engine) => cover::count_shard(&as_cover(&self.graph), engine, run, shard),
        }
    }

    fn find_answer(&self, run: &Run, visit: Visit) -> Result<(), Stop> {
        if let Some(matching) = self.matching(run)? {
            let pairs = self.graph.vertices().map(|vertex| [vertex, matching.mate(vertex)]);
            let _ = self.offer(&mut pairs.filter(|[a, b]| a < b).collect::<Vec<_>>(), visit);
        }
        Ok(())
    }

    fn list_answers(&self, run: &Run, visit: Visit) -> Result<(), Stop> {
        self.list_from(run, &BigUint::ZERO, visit)
    }

    fn list_from(&self, run: &Run, skip: &BigUint, visit: Visit) -> Result<(), Stop> {
        let Some(matching) = self.matching(run)? else { return Ok(()) };
        let (jump, mut steps) = match u32::try_from(skip) {
            Ok(steps) if steps <= SHORT_SKIP => (BigUint::ZERO, steps),
            _ if *skip >= plan::count(&self.graph, run)? => return Ok(()),
            _ => (skip.clone(), 0),
        };
        let (mut walk, mut pace) = (Walk::new(&self.graph, matching, jump, run)?, Pace::new(run));
        while (steps > 0 || visit(&Paired { family: self, pairs: walk.pairs() }).is_continue())
            && walk.advance()?
        {
            steps = steps.saturating_sub(1);
            pace.answer(1)?;
        }
        Ok(())
    }

    fn sample_answers(
        &self,
        run: &Run,
        draws: u64,
        random: &mut Random,
        visit: Visit,
    ) -> Result<(), Stop> {
        let drawn = &mut |pairs: &mut [Pair]| self.offer(pairs, visit);
        match (self.matching(run)?, self.engine) {
            (None, _) => Ok(()),
            (Some(_), Engine::Auto) => sample::sample(&self.graph, draws, random, run, drawn),
            (Some(_), engine) => sample::by_engine(&self.graph, engine, draws, random, run, drawn),
        }
    }

    fn fingerprint(&self) -> Fingerprint {
        self.graph
            .names()
            .iter()
            .fold(self.graph.fingerprint("pairings"), |print, name| print.text(name))
    }

    fn tree(&self, order: Order) -> Option<Box<dyn Tree + '_>> {
        Some(Box::new(PairTree::new(self, order)))
    }

    fn terms(&self, run: &Run) -> Result<Terms<'_>, Stop> {
        let is_swept = |part: &Part| matches!(part.method, Method::Cover(..));
        let is_small = |part: &Part| part.graph.len() <= 16;
        let is_cover = self.engine != Engine::Auto
            || (self.matching(run)?.is_some() && {
                let parts = Plan::new(&self.graph, run)?.parts;
                parts.iter().any(is_swept)
                    && parts.iter().all(|part| is_swept(part) || is_small(part))
            });
        Ok(Terms::of(is_cover.then(|| Cow::Owned(as_cover(&self.graph)))))
    }

    fn engine(&self) -> Engine {
        self.engine
    }
}

struct Paired<'a> {
    family: &'a Pairings,
    pairs: &'a [Pair],
}

impl Answer for Paired<'_> {
    fn write_text(&self, out: &mut Vec<u8>) {
        for (at, &vertex) in self.pairs.as_flattened().iter().enumerate() {
            if at > 0 && at % 2 == 0 {
                out.push(b',');
            }
            if at > 0 {
                out.push(b' ');
            }
            match self.family.graph.names().get(vertex as usize) {
                None => push_decimal(out, vertex.into()),
                Some(name) if name.bytes().any(|byte| b" ,\"".contains(&byte)) => {
                    out.extend_from_slice(format!("\"{}\"", name.replace('"', "\"\"")).as_bytes());
                }
                Some(name) => out.extend_from_slice(name.as_bytes()),
            }
        }
        out.push(b'\n');
    }

    fn json(&self) -> String {
        let named = self.pairs.iter().map(|pair| pair.map(|vertex| self.family.graph.name(vertex)));
        serde_json::json!({ "pairs": named.collect::<Vec<_>>() }).to_string()
    }

    fn picture(&self) -> Option<Picture> {
        Some(self.family.picture(self.pairs))
    }
}
