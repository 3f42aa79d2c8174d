//! The four problems that need no spec or reference from the user. Each has a spec like any
//! other, and a way to plant an answer in a random case.

mod boardcover;
mod boggle;
pub(super) mod guess;
mod picnic;

use std::ops::ControlFlow;

use super::sample::{Scale, below};
use crate::contest::judges::{self, Case, Cases, Judge};
use crate::families::Family;
use crate::families::inputs::Inputs;
use crate::search::{Picture, Random, Run, Stop};
use crate::text::Source;

/// The most answers drawn for one case.
const PICTURES: usize = 4;

pub(super) struct Builtin {
    spec: &'static str,
    /// A valid case that has an answer, or nearly has.
    pub plant: fn(Scale, &mut Random) -> String,
    /// Turns a case into the judge's input, where the spec describes the answer instead.
    pub to_input: Option<fn(&str) -> String>,
}

pub(super) fn of(judge: Judge) -> &'static Builtin {
    match judge {
        Judge::Boardcover => &boardcover::BUILTIN,
        Judge::Boggle => &boggle::BUILTIN,
        Judge::Guess => &guess::BUILTIN,
        Judge::Picnic => &picnic::BUILTIN,
    }
}

pub(super) fn inputs(judge: Judge) -> Inputs {
    Inputs::read(&Source::new(judge.name(), of(judge).spec)).expect("a valid spec")
}

fn read(judge: Judge, input: &[u8]) -> Result<Cases, Stop> {
    let cases = Source::decode("the input", input).and_then(|source| judge.read(&source));
    cases.map_err(|error| Stop::Refused(error.to_string()))
}

pub(super) fn right_output(judge: Judge, input: &[u8], run: &Run) -> Result<Vec<u8>, Stop> {
    Ok(read(judge, input)?.output(run)?.into())
}

/// Some right answers of the input's last case, drawn; and whether there are more.
pub(super) fn pictures(
    judge: Judge,
    input: &[u8],
    run: &Run,
) -> Result<(Vec<Picture>, bool), Stop> {
    let mut pictures = match read(judge, input)?.0.last() {
        None => Vec::new(),
        Some(Case::Boggle { rows, words }) => {
            // One path shows that a word is there.
            let words = judges::boggle(rows, words)?;
            words.iter().map(|paths| draw(paths, 1, run)).collect::<Result<Vec<_>, _>>()?.concat()
        }
        Some(Case::Picnic { students, pairs }) => {
            draw(&judges::picnic(*students, pairs)?, PICTURES + 1, run)?
        }
        Some(Case::Boardcover { rows }) => draw(&judges::boardcover(rows)?, PICTURES + 1, run)?,
        Some(case @ Case::Guess { .. }) => vec![guess::picture(&case.output(run)?)],
    };
    let has_more = pictures.len() > PICTURES;
    pictures.truncate(PICTURES);
    Ok((pictures, has_more))
}

fn draw(family: &impl Family, most: usize, run: &Run) -> Result<Vec<Picture>, Stop> {
    let mut pictures = Vec::new();
    family.list(run, |answer| {
        pictures.push(answer.picture().unwrap_or_else(|| Picture::Text(answer.text())));
        if pictures.len() < most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    Ok(pictures)
}

/// Uniform in `low..=high`.
fn between(low: usize, high: usize, random: &mut Random) -> usize {
    low + below(high - low + 1, random)
}

/// The cells of a board as lines of text.
fn lines(cells: &[u8], columns: usize) -> String {
    cells
        .chunks(columns)
        .flat_map(|row| row.iter().map(|&cell| char::from(cell)).chain(['\n']))
        .collect()
}
