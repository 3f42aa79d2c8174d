use std::io::Write;
use std::path::PathBuf;

use clap::Args;

use crate::exit::{Done, Outcome};
use crate::run_flags::RunFlags;
use wantam::contest::Judge;
use wantam::text::Source;

/// Print the right output for a judge's input
#[derive(Args)]
#[command(after_help = "Example:\n  echo '1  4 4  0 1  1 2  2 3  3 0' | wantam oracle picnic")]
pub(crate) struct Oracle {
    /// boggle, picnic, boardcover or guess
    problem: String,

    /// The judge's input
    #[arg(default_value = "-")]
    file: PathBuf,

    #[command(flatten)]
    flags: RunFlags,
}

impl Oracle {
    pub fn run(self) -> Outcome {
        let cases = self.problem.parse::<Judge>()?.read(&Source::open(&self.file)?)?;
        let output = self.flags.perform(|run| Ok(cases.output(run)?))?;
        std::io::stdout().write_all(output.as_bytes())?;
        Ok(Done::Success)
    }
}
