//! The judges' input and output formats: Algospot's BOGGLE, PICNIC and BOARDCOVER, and
//! Baekjoon 1248. Each case is a problem of one of the families.

mod read;
#[cfg(test)]
mod tests;
mod tokens;
mod trominoes;

use std::sync::LazyLock;

use crate::families::pairings::Pairings;
use crate::families::signs::Signs;
use crate::families::tilings::{self, Pieces, Tilings};
use crate::families::words::{self, Paths};
use crate::families::{Family, Solver};
use crate::search::{Run, Stop};
use crate::text::{InputError, Source, nearest};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Judge {
    Boggle,
    Picnic,
    Boardcover,
    Guess,
}

impl Judge {
    const ALL: [Self; 4] = [Self::Boggle, Self::Picnic, Self::Boardcover, Self::Guess];

    pub fn name(self) -> &'static str {
        match self {
            Self::Boggle => "boggle",
            Self::Picnic => "picnic",
            Self::Boardcover => "boardcover",
            Self::Guess => "guess",
        }
    }

    pub fn named(name: &str) -> Result<Self, InputError> {
        let names = Self::ALL.map(Self::name);
        Self::ALL.into_iter().find(|judge| judge.name().eq_ignore_ascii_case(name)).ok_or_else(
            || {
                InputError::new(match nearest(name, names) {
                    Some(meant) => format!("there is no problem {name}; did you mean {meant}?"),
                    None => format!("there is no problem {name}; they are {}", names.join(", ")),
                })
            },
        )
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Case {
    Boggle { rows: Vec<String>, words: Vec<String> },
    Picnic { students: usize, pairs: Vec<(usize, usize)> },
    Boardcover { rows: Vec<String> },
    Guess { signs: String },
}

/// What the judge expects for all the cases. A stop names the case that it was in.
pub(crate) fn right_output(cases: &[Case], run: &Run) -> Result<String, Stop> {
    let output = |(case, number): (&Case, u64)| {
        case.output(run).map_err(|stop| match stop {
            Stop::Refused(cause) => Stop::Refused(format!("case {number}: {cause}")),
            Stop::Limit(cause) => Stop::Limit(format!("case {number}: {cause}")),
            other => other,
        })
    };
    cases.iter().zip(1..).map(output).collect()
}

impl Case {
    /// What the judge expects, with its closing newline.
    fn output(&self, run: &Run) -> Result<String, Stop> {
        // Why a count is 0 is no news to somebody who only wants the judge's output.
        let run = &run.aside();
        let counted = || Ok(format!("{}\n", self.families()?[0].count_answers(run)?));
        match self {
            Self::Boggle { rows, words } => {
                let verdict = |(word, paths): (&String, Paths)| {
                    Ok(format!("{word} {}\n", if paths.exists(run)? { "YES" } else { "NO" }))
                };
                words.iter().zip(boggle_paths(rows, words).map_err(refusal)?).map(verdict).collect()
            }
            Self::Guess { signs } => guess(signs).map_err(refusal)?.find(run)?.ok_or_else(|| {
                Stop::Refused(format!("no sequence fits: {}", run.meter().remarks().join("; ")))
            }),
            Self::Picnic { .. } => counted(),
            Self::Boardcover { rows } => {
                trominoes::count_small(rows).map_or_else(counted, |count| Ok(format!("{count}\n")))
            }
        }
    }

    /// The problems behind the output: one, or for Boggle the paths of each word.
    pub fn families(&self) -> Result<Vec<Box<dyn Solver>>, Stop> {
        fn boxed(family: impl Solver + 'static) -> Box<dyn Solver> {
            Box::new(family)
        }
        let families = match self {
            Self::Boggle { rows, words } => {
                boggle_paths(rows, words).map(|paths| paths.into_iter().map(boxed).collect())
            }
            Self::Picnic { students, pairs } => {
                Pairings::new(*students, pairs.iter().copied()).map(|group| vec![boxed(group)])
            }
            Self::Boardcover { rows } => boardcover(rows).map(|tilings| vec![boxed(tilings)]),
            Self::Guess { signs } => guess(signs).map(|signs| vec![boxed(signs)]),
        };
        families.map_err(refusal)
    }
}

fn refusal(error: InputError) -> Stop {
    Stop::Refused(error.cause().into())
}

fn boggle_paths(rows: &[String], words: &[String]) -> Result<Vec<Paths>, InputError> {
    // Spaced out, so that Q and U stay two cells.
    let spaced: String = rows
        .iter()
        .flat_map(|row| row.chars().flat_map(|letter| [letter, ' ']).chain(['/']))
        .collect();
    let board = words::Board::read(&Source::new("board", &spaced))?;
    words.iter().map(|word| Ok(Paths::new(board.clone(), word)?.reuse(true))).collect()
}

fn boardcover(rows: &[String]) -> Result<Tilings, InputError> {
    static TROMINO: LazyLock<Pieces> =
        LazyLock::new(|| Pieces::parse("L3").expect("a known piece"));
    let is_cell = |row: usize, column: usize| rows[row].as_bytes()[column] == b'.';
    let board = tilings::Board::from_fn(rows.len(), rows.first().map_or(0, String::len), is_cell)?;
    Ok(Tilings::new(board, &TROMINO))
}

fn guess(signs: &str) -> Result<Signs, InputError> {
    Signs::read(&Source::new("signs", signs))
}
