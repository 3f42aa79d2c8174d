//! The engines, for the page's worker: a request in JSON, and its reply.
#![cfg(target_family = "wasm")]

use std::error::Error;
use std::io::Cursor;
use std::ops::ControlFlow;
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};
use wantam::BigUint;
use wantam::contest::Judge;
use wantam::families::{Answer, Arguments, Family, Puzzle, SIGNATURES, Selection, Terms};
use wantam::render::pictures::{self, Booklet, Card};
use wantam::render::trace::Trace;
use wantam::search::{Goal, Monitor, Picture, Run, Stop};
use wantam::text::{InputError, Source};
use wasm_bindgen::prelude::wasm_bindgen;

/// The nodes of a trace: enough to explore, and quick to make.
const TRACED_NODES: u64 = 5_000;
/// The best answers and a pack of puzzles are all drawn at once, and a file is shown whole.
const MOST_BEST: u64 = 1000;
const MOST_FILE_BYTES: usize = 2_000_000;

#[wasm_bindgen]
extern "C" {
    /// The worker's own function, which takes a line of progress and the share done. It says
    /// whether the search is asked to stop.
    #[wasm_bindgen(js_name = showProgress)]
    fn show_progress(line: &str, fraction: Option<f64>) -> bool;

    /// The worker's own function, which takes a line of a b-file.
    #[wasm_bindgen(js_name = showTerm)]
    fn show_term(line: &str);
}

#[derive(Deserialize)]
struct Request {
    #[serde(flatten)]
    verb: Verb,
    /// A family, or a judge's problem.
    #[serde(default)]
    name: String,
    #[serde(default)]
    given: Vec<Given>,
    /// With a paper, the answers come as one file of sheets to print.
    paper: Option<String>,
}

#[derive(Deserialize)]
#[serde(tag = "verb", rename_all = "lowercase")]
enum Verb {
    Signatures,
    Count {
        modulus: Option<String>,
        limit: Option<String>,
        by: Option<String>,
        having: Option<String>,
    },
    Best {
        most: bool,
        answers: String,
    },
    Clues {
        puzzles: String,
        seed: u64,
    },
    Terms {
        range: String,
    },
    Recurrence,
    Export,
    List {
        skip: String,
        limit: u64,
    },
    Find {
        seed: Option<u64>,
    },
    Sample {
        seed: u64,
        limit: u64,
    },
    Estimate,
    Trace {
        title: String,
    },
    Oracle,
}

/// A switch has no value. A `file` is the name that stands for the value's text.
#[derive(Deserialize)]
struct Given {
    name: String,
    value: Option<String>,
    file: Option<String>,
}

/// The page's builder sends every failed check here: see `examples/site/checks.rs`.
#[wasm_bindgen]
pub fn failed_check() {
    wasm_bindgen::throw_str(
        "a number is out of range. The problem may be too large for a browser's 32 bits: try the \
         command below",
    );
}

/// The reply has `result`, `warnings` and `remarks`; or else `error`, and its `kind`.
#[wasm_bindgen]
pub fn perform(request: &str) -> String {
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
    let (run, mut warnings) = (Run::new(), Vec::new());
    let (mut monitor, watched) = (Monitor::new(&run), run.clone());
    let look = move || {
        if show_progress(&monitor.line(), watched.progress().fraction) {
            watched.canceller().cancel();
        }
    };
    let run = run.watch(Duration::from_millis(200), look);
    match result(request, &run, &mut warnings) {
        Ok(result) => json!({ "result": result, "warnings": warnings, "remarks": run.remarks() }),
        Err(error) => {
            let kind = match error.downcast_ref() {
                Some(Stop::Memory { .. }) => "memory",
                Some(Stop::Refused(_)) | None => "input",
                Some(Stop::Cancelled) => "cancelled",
                Some(_) => "limit",
            };
            json!({ "error": format!("{error:#}"), "kind": kind })
        }
    }
    .to_string()
}

fn result(request: &str, run: &Run, warnings: &mut Vec<String>) -> Result<Value, Box<dyn Error>> {
    let Request { verb, name, given, paper } = serde_json::from_str(request)?;
    let arguments = || given.iter().fold(Arguments::new(&name), give);
    let mut family = || -> Result<Box<dyn Family>, InputError> {
        let family = arguments().read()?;
        warnings.extend(family.warnings().iter().map(ToString::to_string));
        Ok(family)
    };
    let sheets = |family: &dyn Family, selection: &Selection, skip: BigUint, paper: &str| {
        let booklet = Booklet::new(arguments().to_string()).paper(paper.parse()?);
        sheets(family, run, selection, booklet.numbered_from(skip + 1u32))
    };
    let answers = |family: &dyn Family, selection: &Selection, skip| match &paper {
        Some(paper) => sheets(family, selection, skip, paper),
        None => Ok(answers(family, run, selection)?),
    };
    Ok(match verb {
        Verb::Signatures => serde_json::to_value(SIGNATURES)?,
        Verb::Count { modulus: Some(modulus), .. } => {
            let run = run.clone().modulo(modulus.parse()?);
            family()?.count(&run)?.to_string().into()
        }
        Verb::Count { limit: Some(limit), .. } => {
            let fault = |_| format!("the limit `{limit}` is not a whole number");
            family()?.count_up_to(run, &limit.parse().map_err(fault)?)?.to_string().into()
        }
        Verb::Count { by: Some(what), having, .. } => {
            let rows = match having {
                Some(having) => family()?.count_by_having(run, &what, &having.parse()?)?,
                None => family()?.count_by(run, &what)?,
            };
            rows.into_iter().map(|(value, count)| json!([value, count.to_string()])).collect()
        }
        Verb::Count { .. } => family()?.count(run)?.to_string().into(),
        Verb::Best { most, answers: typed } => {
            let wanted = typed.parse().ok().filter(|wanted| (1..=MOST_BEST).contains(wanted));
            let fault =
                || format!("the page shows from 1 to {MOST_BEST} of the best, not `{typed}`");
            let goal = if most { Goal::most() } else { Goal::least() };
            let selection = Selection::best(goal.answers(wanted.ok_or_else(fault)?));
            match paper {
                Some(_) => answers(&*family()?, &selection, BigUint::ZERO)?,
                None => best(&*family()?, run, &selection)?,
            }
        }
        Verb::Clues { puzzles: typed, seed } => {
            let wanted = typed.parse().ok().filter(|wanted| (1..=MOST_BEST).contains(wanted));
            let fault = || format!("the page makes from 1 to {MOST_BEST} puzzles, not `{typed}`");
            let pack = family()?.clues(run, wanted.ok_or_else(fault)?, seed)?;
            let Some(paper) = &paper else { return Ok(pack.iter().map(posed).collect()) };
            let mut booklet = Booklet::new(arguments().to_string()).paper(paper.parse()?);
            pack.iter().try_for_each(|puzzle| booklet.add(&Card::of_puzzle(puzzle)))?;
            (!booklet.is_empty()).then(|| booklet.to_string()).into()
        }
        Verb::Terms { range } => terms(arguments().terms(range.parse()?, run)?)?,
        Verb::Recurrence => format!("{}\n", arguments().recurrence(run)?).into(),
        Verb::Export => export(&*family()?, run)?.into(),
        Verb::List { skip, limit } => {
            let skip = skip.parse::<BigUint>()?;
            answers(&*family()?, &Selection::all().skip(skip.clone()).limit(limit), skip)?
        }
        Verb::Find { seed } => {
            answers(&*family()?, &seed.map_or_else(Selection::one, Selection::any), BigUint::ZERO)?
        }
        Verb::Sample { seed, limit } => {
            answers(&*family()?, &Selection::sample(limit, seed), BigUint::ZERO)?
        }
        Verb::Estimate => {
            let estimate = family()?.estimate(run, Duration::from_secs(1))?;
            let figures = [&estimate.answers, &estimate.seconds].map(|figure| figure.log10());
            json!({
                "log10Answers": figures[0],
                "log10Seconds": figures[1],
                "isFloor": estimate.seconds.high().is_infinite(),
                "isOutOfReach": estimate.is_out_of_reach(),
            })
        }
        Verb::Trace { title } => {
            let family = family()?;
            let trace = Trace::of_family(&*family).ok_or("this problem has no search to trace")?;
            trace.title(title).limit(TRACED_NODES).html(run)?.into()
        }
        Verb::Oracle => {
            let text = given.first().and_then(|given| given.value.as_deref()).unwrap_or_default();
            name.parse::<Judge>()?.read(&Source::new("input", text))?.output(run)?.into()
        }
    })
}

fn give(arguments: Arguments, Given { name, value, file }: &Given) -> Arguments {
    match (value, file) {
        (None, _) => arguments.switch(name),
        (Some(typed), None) => arguments.with(name, typed),
        (Some(text), Some(file)) => arguments.with_source(name, Source::new(file, text)),
    }
}

fn export(family: &dyn Family, run: &Run) -> Result<String, Stop> {
    let mut file = Cursor::new(vec![0; MOST_FILE_BYTES].into_boxed_slice());
    let too_long = |_| Stop::Limit("the file is past the page's limit of 2 MB".into());
    family.export(run, &mut file).map_err(|error| error.downcast().unwrap_or_else(too_long))?;
    Ok(String::from_utf8_lossy(&file.get_ref()[..file.position() as usize]).into())
}

fn answers(family: &dyn Family, run: &Run, selection: &Selection) -> Result<Value, Stop> {
    let (answers, outcome) = shown(family, run, selection);
    outcome.map(|()| answers.into())
}

fn sheets(
    family: &dyn Family,
    run: &Run,
    selection: &Selection,
    mut booklet: Booklet,
) -> Result<Value, Box<dyn Error>> {
    let mut added = Ok(());
    family.select(run, selection, &mut |answer: &dyn Answer| {
        added = booklet.add(&Card::of(answer));
        if added.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    added?;
    Ok((!booklet.is_empty()).then(|| booklet.to_string()).into())
}

/// A search that was stopped gives what it had, with the reason and its bound.
fn best(family: &dyn Family, run: &Run, selection: &Selection) -> Result<Value, Stop> {
    match shown(family, run, selection) {
        (answers, Err(stop)) if answers.is_empty() => Err(stop),
        (answers, outcome) => Ok(json!({
            "answers": answers,
            "stop": outcome.err().map(|stop| stop.to_string()),
            "bound": run.progress().bound.map(|bound| bound.to_string()),
        })),
    }
}

fn shown(family: &dyn Family, run: &Run, selection: &Selection) -> (Vec<Value>, Result<(), Stop>) {
    let mut answers = Vec::new();
    let outcome = family.select(run, selection, &mut |answer: &dyn Answer| {
        answers.push(drawn(answer));
        ControlFlow::Continue(())
    });
    (answers, outcome)
}

/// An answer's text and SVG. One that has no drawing of its own is drawn as its text.
fn drawn(answer: &dyn Answer) -> Value {
    let (text, picture) = (answer.text(), answer.picture().filter(pictures::is_drawable));
    let is_drawn = picture.is_some();
    let svg = pictures::svg(&picture.unwrap_or_else(|| Picture::Text(text.clone())));
    let (cost, is_proven) = (answer.cost().map(|cost| cost.to_string()), answer.is_proven());
    json!({ "text": text, "svg": svg, "isDrawn": is_drawn, "cost": cost, "isProven": is_proven })
}

fn posed(puzzle: &Puzzle) -> Value {
    let mut posed = drawn(puzzle);
    (posed["clues"], posed["grade"]) = (puzzle.clues().into(), puzzle.grade().into());
    posed["solution"] = drawn(puzzle.solution());
    posed
}

/// Shows each term as it is finished.
fn terms(terms: Terms) -> Result<Value, Stop> {
    let mut bytes = 0;
    for term in terms {
        let line = format!("{}\n", term?);
        bytes += line.len();
        if bytes > MOST_FILE_BYTES {
            return Err(Stop::Limit("the page shows 2 MB of terms; the command prints all".into()));
        }
        show_term(&line);
    }
    Ok(Value::Null)
}
