//! Checking a count by walking the family's own tree, for families that have no second engine.

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::Solver;
use crate::search::{Order, Run, Stop, Tree};

/// Counts, then counts again by another route unless the engine that counted already has.
pub(crate) fn verified_count(family: &dyn Solver, run: &Run) -> Result<BigUint, Stop> {
    let run = &run.clone().verifying()?;
    let count = family.count_answers(run)?;
    if run.meter().notes().iter().all(|&(name, _)| name != Run::VERIFIED) {
        let mut tree = family.tree(Order::Canonical).ok_or_else(no_second_route)?;
        let prime = run.prime();
        let remainder = count_modulo(&mut *tree, prime, &run.aside())?;
        run.compare(&count, remainder, prime, "a plain walk")?;
    }
    Ok(count)
}

fn no_second_route() -> Stop {
    Stop::Refused("there is no second way to count this problem".into())
}

struct Frame {
    key: Option<Vec<u64>>,
    /// The branches not yet taken. They are taken last first.
    branches: usize,
    answers: u64,
}

fn count_modulo(tree: &mut dyn Tree, prime: u64, run: &Run) -> Result<u64, Stop> {
    let mut known: FxHashMap<Vec<u64>, u64> = FxHashMap::default();
    let mut held = run.reserve(0)?;
    let mut stack: Vec<Frame> = Vec::new();
    loop {
        run.check()?;
        let key = tree.key();
        stack.push(match key.as_ref().and_then(|key| known.get(key)) {
            Some(&answers) => Frame { key: None, branches: 0, answers },
            None => Frame { key, answers: tree.is_answer().into(), branches: tree.branches() },
        });
        while let Some(Frame { key, answers, .. }) = stack.pop_if(|frame| frame.branches == 0) {
            let Some(parent) = stack.last_mut() else { return Ok(answers % prime) };
            parent.answers = (parent.answers + answers) % prime;
            // Without room to remember, the walk is only slower.
            let has_room =
                |key: &Vec<u64>| held.resize(held.bytes() + 8 * key.len() as u64 + 128).is_ok();
            known.extend(key.filter(has_room).map(|key| (key, answers)));
            tree.ascend();
        }
        let frame = stack.last_mut().expect("the root is the last to end");
        frame.branches -= 1;
        tree.branches();
        tree.descend(frame.branches);
    }
}
