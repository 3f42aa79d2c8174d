use clap::Args;
use wantam::families::Puzzle;

use super::answers::{fresh_seed, unless_none};
use crate::exit::{Done, Outcome, say};
use crate::output::{OutputFlags, Printer};
use crate::subject::{Problem, Subject};

/// Print a puzzle: some of one answer's choices that no other answer has, none of which can be left out
#[derive(Args)]
#[command(after_help = "\
A puzzle is in its family's own input form: a sudoku, a board with pieces placed, queens for --placed, \
or a cover's file. Its grade, on stderr, is the guesses that a search of it makes.

Examples:
  wantam clues sudoku 9x9
  wantam clues tilings 6x10 --pieces pentominoes --once -n 20 --format sheets > cards.html")]
pub(crate) struct Clues {
    /// How many different puzzles, the easiest first
    #[arg(short = 'n', global = true, value_name = "K", default_value_t = 1)]
    puzzles: u64,

    /// Make the same puzzles again [default: a fresh seed, which --stats shows]
    #[arg(long, global = true, value_name = "S")]
    seed: Option<u64>,

    /// Print their solutions after them. JSON and sheets always have those
    #[arg(long, global = true)]
    solutions: bool,

    #[command(flatten)]
    output: OutputFlags,

    #[command(flatten)]
    subject: Subject,
}

impl Clues {
    pub fn run(self) -> Outcome {
        let seed = self.seed.unwrap_or_else(fresh_seed);
        let (title, mut found, mut summary) = (self.subject.title(), false, None);
        self.subject.perform_each(false, |problem @ Problem { family, number, .. }, run| {
            let mut printer = Printer::begin(&self.output, &problem, &title)?;
            let pack = family.clues(run, self.puzzles, seed)?;
            let _ = printer.print_pack(&pack, self.solutions);
            found |= !pack.is_empty();
            summary = grades(&pack).filter(|_| number.is_none() && self.output.is_bare());
            Ok(printer.finish()?)
        })?;
        summary.inspect(|summary| say(&format!("wantam: {summary}")));
        Ok(if self.puzzles == 0 { Done::Success } else { unless_none(found) })
    }
}

/// Text has no place for them, since it must read back.
fn grades(pack: &[Puzzle]) -> Option<String> {
    let alike = |same: &[Puzzle]| match same.len() {
        1 => same[0].grade().to_string(),
        many => format!("{} ({many} times)", same[0].grade()),
    };
    let grades = Vec::from_iter(pack.chunk_by(|a, b| a.grade() == b.grade()).map(alike));
    match pack {
        [] => None,
        [only] => Some(only.caption()),
        _ => Some(format!("grades, in order: {}", grades.join(", "))),
    }
}
