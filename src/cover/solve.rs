//! The front door: preprocess, choose an engine for each part, and put their results together.

use std::ops::ControlFlow;

use num_bigint::BigUint;
use num_traits::Zero;

use super::choice::{self, Choice, Counting};
use super::product::{self, Wheel};
use super::reduce::{Part, Reduced, reduce};
use super::rows::Rows;
use super::sweep::Sweep;
use super::walk::WalkTree;
use super::{Cover, Engine, Visit, plain};
use crate::search::{Random, Run, Stop, Tree};

/// The options that the samples of independent parts may hold while they wait for each other.
const SAMPLE_OPTIONS: usize = if cfg!(test) { 200 } else { 1 << 23 };

fn note(run: &Run, choice: &Choice, why: &str) {
    let (engine, vectors) = match choice {
        Choice::Sweep(_) => ("sweep", None),
        Choice::Walk(walk) => walk.describe(),
    };
    run.meter().note("engine", engine);
    run.meter().note("why", why);
    if let Some(vectors) = vectors {
        run.meter().note("vector code", vectors);
    }
}

/// Why the cover goes to the sweep as it is, if it does.
fn reason_to_sweep(cover: &Cover, engine: Engine) -> Option<&'static str> {
    match engine {
        Engine::Sweep => Some(choice::FORCED),
        Engine::Auto if choice::is_narrow(cover) => Some(choice::NARROW),
        _ => None,
    }
}

/// The sweep of the whole cover, if there is no need to preprocess or to choose.
fn direct_sweep<'a>(cover: &'a Cover, engine: Engine, run: &Run) -> Option<Sweep<'a>> {
    let why = reason_to_sweep(cover, engine)?;
    run.meter().note("engine", "sweep");
    run.meter().note("why", why);
    Some(Sweep::new(cover))
}

/// Preprocesses, leaving a note in case nothing is left for an engine to do.
fn preprocess<'a>(cover: &'a Cover, run: &Run) -> Result<Option<Reduced<'a>>, Stop> {
    run.meter().note("engine", "none");
    run.meter().note("why", "preprocessing settled it");
    reduce(cover, run)
}

fn note_plain(run: &Run) {
    run.meter().note("engine", "plain");
    run.meter().note("why", choice::FORCED);
}

impl Reduced<'_> {
    fn each_part(&self) -> Vec<Part<'_>> {
        self.parts.iter().map(|options| self.rest.part(options)).collect()
    }
}

pub(crate) fn count(cover: &Cover, engine: Engine, run: &Run) -> Result<BigUint, Stop> {
    if engine == Engine::Plain {
        note_plain(run);
        return plain::count(cover, run);
    }
    if let Some(sweep) = direct_sweep(cover, engine, run) {
        let counted = sweep.count(run);
        return if engine == Engine::Auto { or_walk(counted, cover, run) } else { counted };
    }
    let Some(reduced) = preprocess(cover, run)? else { return Ok(BigUint::ZERO) };
    let parts = reduced.each_part();
    // Cheap parts first: one with no answer spares the others.
    let (mut product, mut dear) = (BigUint::from(1u32), Vec::new());
    for part in &parts {
        let counting = choice::for_count(&part.cover, engine, run)?;
        if counting.work > 0.0 {
            dear.push((part, counting));
        } else {
            product *= count_part(&part.cover, counting, run)?;
        }
        if product.is_zero() {
            return Ok(product);
        }
    }
    dear.sort_by(|a, b| a.1.work.total_cmp(&b.1.work));
    for (part, counting) in dear {
        if !product.is_zero() {
            product *= count_part(&part.cover, counting, run)?;
        }
    }
    Ok(product)
}

fn count_part(cover: &Cover, counting: Counting, run: &Run) -> Result<BigUint, Stop> {
    note(run, &counting.choice, &counting.why);
    let sweep = match counting.choice {
        Choice::Sweep(sweep) => sweep,
        Choice::Walk(walk) => match walk.count(counting.start, counting.patience, run)? {
            Some(count) => return Ok(count.into()),
            None => {
                run.meter().note("engine", "sweep");
                run.meter().note("why", "a walk took far longer than its forecast");
                Sweep::new(cover)
            }
        },
    };
    or_walk(sweep.count(run), cover, run)
}

/// A sweep's count, or a walk's if the sweep met a limit and the walk would finish.
fn or_walk(swept: Result<BigUint, Stop>, cover: &Cover, run: &Run) -> Result<BigUint, Stop> {
    let Err(stop @ (Stop::Memory { .. } | Stop::Limit(_))) = swept else { return swept };
    let Some((walk, start)) = choice::fallback(cover, run)? else { return Err(stop) };
    run.meter().note("engine", walk.describe().0);
    run.meter().note("why", format!("a sweep stopped: {stop}"));
    Ok(walk.count(start, u64::MAX, run)?.expect("its patience has no end").into())
}

pub(crate) fn list(cover: &Cover, engine: Engine, run: &Run, visit: Visit) -> Result<(), Stop> {
    if engine == Engine::Plain {
        note_plain(run);
        return plain::list(cover, run, visit);
    }
    if let Some(sweep) = direct_sweep(cover, engine, run) {
        return sweep.list(run, visit);
    }
    let Some(reduced) = preprocess(cover, run)? else { return Ok(()) };
    let parts = reduced.each_part();
    // One search leads, and the other parts turn for each of its answers. Sweeps cannot be paused,
    // so the parts to be swept lead together; if there are none, the largest part leads.
    let (mut lead, mut swept, mut wheels) = (None, Vec::new(), Vec::new());
    for (number, part) in parts.iter().enumerate() {
        let (choice, why) = choice::for_list(&part.cover, engine, run)?;
        note(run, &choice, why);
        match choice {
            _ if number + 1 == parts.len() && swept.is_empty() => lead = Some((part, choice)),
            Choice::Sweep(_) => swept.extend(&reduced.parts[number]),
            Choice::Walk(walk) => match Wheel::new(part, walk, run)? {
                Some(wheel) => wheels.push(wheel),
                None => return Ok(()),
            },
        }
    }
    swept.sort_unstable();
    let swept = reduced.rest.part(&swept);
    let (part, choice) = lead.unwrap_or_else(|| (&swept, Choice::Sweep(Sweep::new(&swept.cover))));

    let (mut answer, mut outcome) = (reduced.forced.clone(), Ok(()));
    let relay = &mut |options: &[u32]| {
        answer.truncate(reduced.forced.len());
        answer.extend(part.originals(options));
        product::extend(&mut answer, &mut wheels, run, visit).unwrap_or_else(|stop| {
            outcome = Err(stop);
            ControlFlow::Break(())
        })
    };
    match choice {
        Choice::Sweep(sweep) => sweep.list(run, relay)?,
        Choice::Walk(walk) => walk.list(run, relay)?,
    }
    outcome
}

/// Visits `draws` independent, exactly uniform answers, or none if there are none.
pub(crate) fn sample(
    cover: &Cover,
    engine: Engine,
    run: &Run,
    draws: u64,
    random: &mut Random,
    visit: Visit,
) -> Result<(), Stop> {
    if engine == Engine::Plain {
        note_plain(run);
        return sample_plainly(cover, run, draws, random, visit);
    }
    if let Some(sweep) = direct_sweep(cover, engine, run) {
        return sweep.sample(run, draws, random, visit);
    }
    let Some(reduced) = preprocess(cover, run)? else { return Ok(()) };
    let parts = reduced.each_part();
    let choose = |part| choice::for_count(Part::cover(part), engine, run);
    let countings = parts.iter().map(choose).collect::<Result<Vec<_>, _>>()?;
    let mut draw = |counting: &Counting, draws, visit: Visit| {
        note(run, &counting.choice, &counting.why);
        match &counting.choice {
            Choice::Sweep(sweep) => sweep.sample(run, draws, random, visit),
            Choice::Walk(walk) => walk.sample(run, draws, random, visit),
        }
    };
    let mut answer = reduced.forced.clone();
    if let ([part], [counting]) = (&parts[..], &countings[..]) {
        return draw(counting, draws, &mut |options| {
            answer.truncate(reduced.forced.len());
            answer.extend(part.originals(options));
            visit(&answer)
        });
    }
    let batch = (SAMPLE_OPTIONS / (reduced.rest.cover.longest_answer() + 8)).max(1);
    for done in (0..draws).step_by(batch) {
        let draws = (draws - done).min(batch as u64);
        let mut drawn = Vec::new();
        for (part, counting) in parts.iter().zip(&countings) {
            let mut answers = Rows::new();
            draw(counting, draws, &mut |options| {
                answers.push(part.originals(options));
                ControlFlow::Continue(())
            })?;
            if answers.len() == 0 {
                return Ok(());
            }
            drawn.push(answers);
        }
        run.spend(draws)?;
        for number in 0..draws as u32 {
            answer.truncate(reduced.forced.len());
            answer.extend(drawn.iter().flat_map(|answers| &answers[number]));
            if visit(&answer).is_break() {
                return Ok(());
            }
        }
    }
    Ok(())
}

/// Counts, then lists up to each rank drawn.
fn sample_plainly(
    cover: &Cover,
    run: &Run,
    draws: u64,
    random: &mut Random,
    visit: Visit,
) -> Result<(), Stop> {
    let total = u64::try_from(plain::count(cover, run)?).expect("it met them one by one");
    let mut flow = ControlFlow::Continue(());
    for _ in (0..draws).take_while(|_| total > 0) {
        let mut earlier = 0..random.below(total);
        plain::list(cover, run, &mut |options| {
            if earlier.next().is_some() {
                return ControlFlow::Continue(());
            }
            flow = visit(options);
            ControlFlow::Break(())
        })?;
        if flow.is_break() {
            break;
        }
    }
    Ok(())
}

/// How one independent part would be counted.
pub(crate) enum Outlook {
    Sweep(Cover),
    Walk(Box<dyn Tree>),
}

/// What [`count`] would do with each part. The count is the product of theirs.
pub(crate) fn outlook(cover: &Cover, engine: Engine, run: &Run) -> Result<Vec<Outlook>, Stop> {
    let whole_walk = || Ok(vec![Outlook::Walk(Box::new(WalkTree::new(cover, ())?))]);
    if reason_to_sweep(cover, engine).is_some() {
        return Ok(vec![Outlook::Sweep(cover.clone())]);
    }
    if engine == Engine::Plain {
        return whole_walk();
    }
    let Some(reduced) = reduce(cover, run)? else {
        return Ok(vec![Outlook::Sweep(Cover::with_items(vec![super::Bounds::ONCE], 0))]);
    };
    let outlook = |part: &Part| {
        Ok(match choice::for_count(&part.cover, engine, run)?.choice {
            Choice::Sweep(_) => Outlook::Sweep(part.cover().clone()),
            Choice::Walk(walk) => Outlook::Walk(Box::new(WalkTree::over(walk, ()))),
        })
    };
    reduced.each_part().iter().map(outlook).collect()
}
