//! The engines, for the page's worker: a request in JSON, and its reply.
#![cfg(target_family = "wasm")]

use std::error::Error;
use std::ops::ControlFlow;
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};
use wantam::BigUint;
use wantam::contest::Judge;
use wantam::families::{Answer, Arguments, Family, SIGNATURES, Selection};
use wantam::render::pictures;
use wantam::render::trace::Trace;
use wantam::search::{Monitor, Picture, Run, Stop};
use wantam::text::{InputError, Source};
use wasm_bindgen::prelude::wasm_bindgen;

/// The nodes of a trace: enough to explore, and quick to make.
const TRACED_NODES: u64 = 5_000;

#[wasm_bindgen]
extern "C" {
    /// The worker's own function, which takes a line of progress and the share done.
    #[wasm_bindgen(js_name = showProgress)]
    fn show_progress(line: &str, fraction: Option<f64>);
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
}

#[derive(Deserialize)]
#[serde(tag = "verb", rename_all = "lowercase")]
enum Verb {
    Signatures,
    Count,
    List { skip: String, limit: u64 },
    Find,
    Sample { seed: u64 },
    Estimate,
    Trace { title: String },
    Oracle,
}

/// A switch has no value. A `file` is the name that stands for the value's text.
#[derive(Deserialize)]
struct Given {
    name: String,
    value: Option<String>,
    file: Option<String>,
}

/// The reply has `result`, `warnings` and `remarks`; or else `error`, and its `kind`.
#[wasm_bindgen]
pub fn perform(request: &str) -> String {
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
    let (run, mut warnings) = (Run::new(), Vec::new());
    let (mut monitor, watched) = (Monitor::new(&run), run.clone());
    let look = move || show_progress(&monitor.line(), watched.progress().fraction);
    let run = run.watch(Duration::from_millis(200), look);
    match result(request, &run, &mut warnings) {
        Ok(result) => json!({ "result": result, "warnings": warnings, "remarks": run.remarks() }),
        Err(error) => {
            let kind = match error.downcast_ref() {
                Some(Stop::Memory { .. }) => "memory",
                Some(Stop::Refused(_)) | None => "input",
                Some(_) => "limit",
            };
            json!({ "error": format!("{error:#}"), "kind": kind })
        }
    }
    .to_string()
}

fn result(request: &str, run: &Run, warnings: &mut Vec<String>) -> Result<Value, Box<dyn Error>> {
    let Request { verb, name, given } = serde_json::from_str(request)?;
    let mut family = || -> Result<Box<dyn Family>, InputError> {
        let family = given.iter().fold(Arguments::new(&name), give).read()?;
        warnings.extend(family.warnings().iter().map(ToString::to_string));
        Ok(family)
    };
    Ok(match verb {
        Verb::Signatures => serde_json::to_value(SIGNATURES)?,
        Verb::Count => family()?.count(run)?.to_string().into(),
        Verb::List { skip, limit } => answers(
            &*family()?,
            run,
            &Selection::all().skip(skip.parse::<BigUint>()?).limit(limit),
        )?,
        Verb::Find => answers(&*family()?, run, &Selection::one())?,
        Verb::Sample { seed } => answers(&*family()?, run, &Selection::sample(1, seed))?,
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

/// Each answer's text and SVG. One that has no drawing of its own is drawn as its text.
fn answers(family: &dyn Family, run: &Run, selection: &Selection) -> Result<Value, Stop> {
    let mut answers = Vec::new();
    family.select(run, selection, &mut |answer: &dyn Answer| {
        let (text, picture) = (answer.text(), answer.picture().filter(pictures::is_drawable));
        let is_drawn = picture.is_some();
        let svg = pictures::svg(&picture.unwrap_or_else(|| Picture::Text(text.clone())));
        answers.push(json!({ "text": text, "svg": svg, "isDrawn": is_drawn }));
        ControlFlow::Continue(())
    })?;
    Ok(answers.into())
}
