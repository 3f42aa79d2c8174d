use std::io::Write;

use clap::Args;

use crate::cli::exit::{Done, Outcome};
use crate::cli::families::Subject;

/// Print the exact number of answers
#[derive(Args)]
#[command(after_help = "Example:\n  wantam count tilings 6x8 --pieces L3")]
pub(in crate::cli) struct Count {
    /// Print {"count": "…"}
    #[arg(long, global = true)]
    json: bool,

    #[command(flatten)]
    subject: Subject,
}

impl Count {
    pub fn run(self) -> Outcome {
        let count = self.subject.perform(|family, run| Ok(family.count_answers(run)?))?;
        let line = if self.json { format!(r#"{{"count":"{count}"}}"#) } else { count.to_string() };
        writeln!(std::io::stdout(), "{line}")?;
        Ok(Done::Success)
    }
}
