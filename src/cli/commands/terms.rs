use std::collections::BTreeMap;
use std::io::{self, IsTerminal, Write, stderr, stdout};

use clap::Args;
use serde_json::value::{RawValue, to_raw_value};
use wantam::families::{Term, TermRange};
use wantam::search::{Modulus, Run};
use wantam::text::InputError;

use crate::exit::{Done, Failure, Outcome, say};
use crate::subject::Subject;

const EXAMPLES: &str = "\
A size may be n, 2n+1, n^2 and the like.

Examples:
  wantam terms queens n --n 1..12
  wantam terms tilings 4xn --pieces tetrominoes --n 0..100
  wantam terms tilings 3x2n --pieces domino --recurrence";

/// Print the count for each n, as an OEIS b-file, or a strip's recurrence
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Terms {
    /// The values of n, both ends included
    #[arg(long = "n", global = true, value_name = "LO..HI", allow_hyphen_values = true)]
    range: Option<TermRange>,

    /// Prove a strip's shortest linear recurrence, and print it with its generating function
    #[arg(long, global = true)]
    recurrence: bool,

    /// Print the counts modulo M, which is from 2 to 2^63
    #[arg(long = "mod", global = true, value_name = "M", allow_hyphen_values = true)]
    modulus: Option<Modulus>,

    /// Print {"n": …, "count": "…"} a line, or one object for a recurrence
    #[arg(long, global = true)]
    json: bool,

    #[command(flatten)]
    subject: Subject,
}

impl Terms {
    pub fn run(self) -> Outcome {
        let fault = match self {
            _ if self.subject.long.is_for_one_problem() => {
                "terms takes neither --checkpoint nor --shard: each term is printed as it is \
                 finished, so resume or divide the work with --n"
            }
            Self { recurrence: true, modulus: Some(_), .. } => {
                "--recurrence cannot be used with --mod: it is exact, and so holds modulo every M"
            }
            Self { recurrence: false, range: None, .. } => "terms needs --n LO..HI or --recurrence",
            _ => return self.subject.flags.perform(|run| self.print(run)).map(|()| Done::Success),
        };
        Err(InputError::new(fault).into())
    }

    fn print(&self, run: &Run) -> Result<(), Failure> {
        let run = self.modulus.into_iter().fold(self.subject.long.apply(run)?, Run::modulo);
        if !self.recurrence {
            return self.each_term(&run, &mut |term| match self.json {
                true => print_line(term.json()),
                false => print_line(term.to_string()),
            });
        }
        let recurrence = self.subject.arguments().recurrence(&run)?;
        match (self.json, self.range) {
            (false, None) => print_line(recurrence.to_string()),
            (true, None) => print_line(recurrence.json()),
            // A b-file may start with comments.
            (false, Some(_)) => {
                print_line(format!("# {}", recurrence.to_string().replace('\n', "\n# ")))?;
                self.each_term(&run, &mut |term| print_line(term.to_string()))
            }
            (true, Some(_)) => {
                let mut terms = Vec::new();
                self.each_term(&run, &mut |term| {
                    terms.push(RawValue::from_string(term.json()).map_err(io::Error::from)?);
                    Ok(())
                })?;
                print_line(with_terms(&recurrence.json(), &terms).map_err(io::Error::from)?)
            }
        }
    }

    fn each_term(
        &self,
        run: &Run,
        visit: &mut dyn FnMut(Term) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let Some(range) = self.range else { return Ok(()) };
        let (mut terms, is_watched) =
            (self.subject.arguments().terms(range, run)?, stderr().is_terminal());
        while let Some(term) = terms.next() {
            visit(term?)?;
            if let Some(forecast) = terms.forecast().filter(|_| is_watched) {
                // It is as wide as the progress line that it may be written over.
                say(&format!("wantam: {forecast:70}"));
            }
        }
        Ok(())
    }
}

fn with_terms(object: &str, terms: &[Box<RawValue>]) -> serde_json::Result<String> {
    let mut object: BTreeMap<&str, Box<RawValue>> = serde_json::from_str(object)?;
    object.insert("terms", to_raw_value(terms)?);
    serde_json::to_string(&object)
}

/// Stdout is flushed at every newline.
fn print_line(line: String) -> Result<(), Failure> {
    Ok(stdout().write_all((line + "\n").as_bytes())?)
}
