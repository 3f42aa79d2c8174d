//! The judges' input and output formats. Each case is a problem of one of the families.

mod read;
#[cfg(test)]
mod tests;
mod tokens;

use std::str::FromStr;
use std::sync::LazyLock;

use crate::families::Family;
use crate::families::pairings::Pairings;
use crate::families::signs::Signs;
use crate::families::tilings::{self, Pieces, Tilings};
use crate::families::words::{self, Paths};
use crate::search::{Run, Stop};
use crate::text::{InputError, Source, nearest};

/// An online judge's problem that wantam can answer. It parses from its name, such as `picnic`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Judge {
    /// Algospot BOGGLE: whether words can be spelled on a board.
    Boggle,
    /// Algospot PICNIC: the ways to pair up friends.
    Picnic,
    /// Algospot BOARDCOVER: the ways to cover a board with L-trominoes.
    Boardcover,
    /// Baekjoon 1248: a sequence whose range sums have the given signs.
    Guess,
}

impl Judge {
    const ALL: [Self; 4] = [Self::Boggle, Self::Picnic, Self::Boardcover, Self::Guess];

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Boggle => "boggle",
            Self::Picnic => "picnic",
            Self::Boardcover => "boardcover",
            Self::Guess => "guess",
        }
    }
}

impl FromStr for Judge {
    type Err = InputError;

    fn from_str(name: &str) -> Result<Self, InputError> {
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

/// The cases of one input, as [`Judge::read`] gives them.
#[derive(Clone, Debug)]
pub struct Cases(pub(super) Vec<Case>);

#[derive(Clone, Debug)]
pub(super) enum Case {
    Boggle { rows: Vec<String>, words: Vec<String> },
    Picnic { students: usize, pairs: Vec<(usize, usize)> },
    Boardcover { rows: Vec<String> },
    Guess { signs: String },
}

impl Cases {
    /// What the judge expects for all the cases. A stop names the case that it was in.
    pub fn output(&self, run: &Run) -> Result<String, Stop> {
        let output = |(case, number): (&Case, u64)| {
            case.output(run).map_err(|stop| match stop {
                Stop::Refused(cause) => Stop::Refused(format!("case {number}: {cause}")),
                Stop::Limit(cause) => Stop::Limit(format!("case {number}: {cause}")),
                other => other,
            })
        };
        self.0.iter().zip(1..).map(output).collect()
    }
}

impl Case {
    /// What the judge expects, with its closing newline.
    pub fn output(&self, run: &Run) -> Result<String, Stop> {
        // Why a count is 0 is no news to somebody who only wants the judge's output.
        let run = &run.aside();
        match self {
            Self::Boggle { rows, words } => {
                let verdict = |(word, paths): (&String, Paths)| {
                    Ok(format!("{word} {}\n", if paths.exists(run)? { "YES" } else { "NO" }))
                };
                words.iter().zip(boggle(rows, words)?).map(verdict).collect()
            }
            Self::Picnic { students, pairs } => {
                Ok(format!("{}\n", picnic(*students, pairs)?.count(run)?))
            }
            Self::Boardcover { rows } => Ok(format!("{}\n", boardcover(rows)?.count(run)?)),
            Self::Guess { signs } => {
                let signs = Signs::read(&Source::new("signs", signs)).map_err(refusal)?;
                signs.find(run)?.ok_or_else(|| {
                    Stop::Refused(format!("no sequence fits: {}", run.meter().remarks().join("; ")))
                })
            }
        }
    }
}

fn refusal(error: InputError) -> Stop {
    Stop::Refused(error.cause().into())
}

/// The paths of each word.
pub(super) fn boggle(rows: &[String], words: &[String]) -> Result<Vec<Paths>, Stop> {
    // Spaced out, so that Q and U stay two cells.
    let spaced: String = rows
        .iter()
        .flat_map(|row| row.chars().flat_map(|letter| [letter, ' ']).chain(['/']))
        .collect();
    let board = words::Board::read(&Source::new("board", &spaced)).map_err(refusal)?;
    let paths = |word: &String| Ok(Paths::new(board.clone(), word).map_err(refusal)?.reuse(true));
    words.iter().map(paths).collect()
}

pub(super) fn picnic(students: usize, pairs: &[(usize, usize)]) -> Result<Pairings, Stop> {
    Pairings::new(students, pairs.iter().copied()).map_err(refusal)
}

pub(super) fn boardcover(rows: &[String]) -> Result<Tilings, Stop> {
    static TROMINO: LazyLock<Pieces> =
        LazyLock::new(|| Pieces::parse("L3").expect("a known piece"));
    let is_cell = |row: usize, column: usize| rows[row].as_bytes()[column] == b'.';
    let board = tilings::Board::from_fn(rows.len(), rows.first().map_or(0, String::len), is_cell);
    Ok(Tilings::new(board.map_err(refusal)?, &TROMINO))
}
