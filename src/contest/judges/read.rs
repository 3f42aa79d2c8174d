//! Reads each judge's input.

use super::tokens::Tokens;
use super::{Case, Cases, Judge};
use crate::text::{InputError, Source};

const BOGGLE_SIDE: usize = 5;

impl Judge {
    /// Reads an input in this judge's format. Sizes past the judge's own limits are allowed.
    pub fn read(self, source: &Source) -> Result<Cases, InputError> {
        let mut tokens = Tokens::new(source);
        let read_case = match self {
            Self::Boggle => boggle,
            Self::Picnic => picnic,
            Self::Boardcover => boardcover,
            Self::Guess => return Ok(Cases(vec![guess(&mut tokens)?])),
        };
        let (count, _) = tokens.number("the number of cases")?;
        let numbered = |number| {
            read_case(&mut tokens).map_err(|error| error.context(format_args!("case {number}")))
        };
        let cases = (1..=count).map(numbered).collect::<Result<_, _>>()?;
        match tokens.next() {
            Some(extra) => Err(source.error_at(
                extra,
                format!("after case {count}: more input than the headers promise"),
            )),
            None => Ok(Cases(cases)),
        }
    }
}

fn boggle(tokens: &mut Tokens) -> Result<Case, InputError> {
    let row = |number| tokens.row(number, BOGGLE_SIDE, "a letter", char::is_alphabetic);
    let rows = (1..=BOGGLE_SIDE).map(row).collect::<Result<_, _>>()?;
    let (count, _) = tokens.number("the number of words")?;
    let word = |number| {
        let what = format_args!("word {number} of {count}");
        match tokens.expect(what)? {
            word if word.chars().all(char::is_alphabetic) => Ok(word.into()),
            other => Err(tokens.unexpected(other, what)),
        }
    };
    Ok(Case::Boggle { rows, words: (1..=count).map(word).collect::<Result<_, _>>()? })
}

fn picnic(tokens: &mut Tokens) -> Result<Case, InputError> {
    let (students, _) = tokens.number("the number of students")?;
    let (count, _) = tokens.number("the number of pairs")?;
    let pair = |number| {
        let mut student =
            || match tokens.number(format_args!("a student of pair {number} of {count}"))? {
                (student, token) if student >= students => {
                    let cause = format!(
                        "student {student} is out of range: there are {students}, numbered from 0"
                    );
                    Err(tokens.source.error_at(token, cause))
                }
                read => Ok(read),
            };
        match (student()?, student()?) {
            ((a, _), (b, token)) if a == b => {
                Err(tokens.source.error_at(token, format!("student {a} is paired with itself")))
            }
            ((a, _), (b, _)) => Ok((a, b)),
        }
    };
    Ok(Case::Picnic { students, pairs: (1..=count).map(pair).collect::<Result<_, _>>()? })
}

fn boardcover(tokens: &mut Tokens) -> Result<Case, InputError> {
    let (height, _) = tokens.number("the board's height")?;
    let (width, _) = tokens.number("the board's width")?;
    let row = |number| tokens.row(number, width, "# or .", |cell| cell == '#' || cell == '.');
    let rows = (1..=height).take_while(|_| width > 0).map(row).collect::<Result<_, _>>()?;
    Ok(Case::Boardcover { rows })
}

fn guess(tokens: &mut Tokens) -> Result<Case, InputError> {
    let (length, _) = tokens.number("the length of the sequence")?;
    let needed = length as u128 * (length as u128 + 1) / 2;
    let mut signs = String::new();
    while let Some(token) = tokens.next() {
        if let Some(stray) = token.matches(|sign| !"+-0−".contains(sign)).next() {
            return Err(tokens.unexpected(stray, "+, - or 0"));
        }
        signs += &token.replace('−', "-");
    }
    if signs.len() as u128 != needed {
        let cause = format!("{length} values have {needed} signs, but there are {}", signs.len());
        return Err(tokens.source.error_at_end(cause));
    }
    Ok(Case::Guess { signs })
}
