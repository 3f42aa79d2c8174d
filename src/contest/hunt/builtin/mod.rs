//! The four problems that need no spec or reference from the user. Each has a spec like any
//! other, and a way to plant an answer in a random case.

mod boardcover;
mod boggle;
pub(super) mod guess;
mod picnic;

use std::ops::ControlFlow;

use super::varied::Scale;
use crate::contest::judges::{self, Case, Judge};
use crate::search::{Picture, Random, Run, Stop};
use crate::text::Source;

/// The most answers drawn for one case.
const PICTURES: usize = 4;

pub(super) struct Builtin {
    pub spec: &'static str,
    /// A valid case that has an answer, or nearly has.
    pub plant: fn(Scale, &mut Random) -> String,
    /// Turns a case into the judge's input, where the spec describes the answer instead.
    pub pose: Option<fn(&str) -> String>,
}

pub(super) fn of(judge: Judge) -> &'static Builtin {
    match judge {
        Judge::Boardcover => &boardcover::BUILTIN,
        Judge::Boggle => &boggle::BUILTIN,
        Judge::Guess => &guess::BUILTIN,
        Judge::Picnic => &picnic::BUILTIN,
    }
}

fn read(judge: Judge, input: &[u8]) -> Result<Vec<Case>, Stop> {
    let cases = Source::decode("the input", input).and_then(|source| judge.read(&source));
    cases.map_err(|error| Stop::Refused(error.to_string()))
}

pub(super) fn right_output(judge: Judge, input: &[u8], run: &Run) -> Result<Vec<u8>, Stop> {
    Ok(judges::right_output(&read(judge, input)?, run)?.into())
}

/// Some right answers of the input's last case, drawn; and whether there are more.
pub(super) fn pictures(
    judge: Judge,
    input: &[u8],
    run: &Run,
) -> Result<(Vec<Picture>, bool), Stop> {
    if judge == Judge::Guess {
        let sequence = right_output(judge, input, run)?;
        return Ok((vec![guess::picture(&String::from_utf8_lossy(&sequence))], false));
    }
    let mut pictures = Vec::new();
    let families = read(judge, input)?.last().map_or(Ok(Vec::new()), Case::families)?;
    // One path shows that a word is there.
    let each = if judge == Judge::Boggle { 1 } else { PICTURES + 1 };
    for family in families {
        let mut left = each;
        family.list_answers(run, &mut |answer| {
            pictures.push(answer.picture().unwrap_or_else(|| Picture::Text(answer.text())));
            left -= 1;
            if left == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
    }
    let has_more = pictures.len() > PICTURES;
    pictures.truncate(PICTURES);
    Ok((pictures, has_more))
}

/// Uniform in `low..=high`.
fn between(low: usize, high: usize, random: &mut Random) -> usize {
    low + random.below((high - low + 1) as u64) as usize
}

/// The cells of a board as lines of text.
fn lines(cells: &[u8], columns: usize) -> String {
    cells
        .chunks(columns)
        .flat_map(|row| row.iter().map(|&cell| char::from(cell)).chain(['\n']))
        .collect()
}
